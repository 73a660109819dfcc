//! Walking from cell to cell: on open ground, and on roads that are rasters or areas.

mod factors;
mod shore;

use geo::Polygon;
use rayon::prelude::*;
use sandtide::unit::Mask;
use sandtide::{Cell, Engine, Grid, Ground, Shape};
use sandtide_geo::{Part, Pixel, Raster, burn};

use crate::refuges::{Candidate, Candidates, Entry, Refuges, Safe, nearest_from};
use crate::roads::Roads;
use crate::site::Site;
use crate::ways::{
    Approach, Exit, Foothold, Move, Moves, NONE, Routes, Spot, Stop, Trip, Walk, Ways,
};
use crate::{LandCover, Note, Result, Runs, Span};
use factors::Surface;
use shore::Shore;

pub(crate) struct GridWays {
    shape: Shape,
    pub surface: Surface,
    shore: Shore,
    pub refuges: Refuges,
    /// The walkable cells of the refuges.
    safe: Mask,
    every_cell: Runs,
}

impl GridWays {
    pub fn new(
        site: &mut Site,
        roads: Option<Roads>,
        cover: Option<LandCover>,
        elevation: Option<Raster<f64>>,
        safe: &[Safe],
        notes: &mut Vec<Note>,
    ) -> Result<Self> {
        let (surface, closes) = Surface::new(site, roads, cover, elevation, notes)?;
        let (site, shape, factors) = (&*site, site.frame.shape, &surface.factors);
        let shore = Shore::default();
        let meters_to_ground =
            |from, limit| Some(shore.nearest(site, factors, from, limit, |_| true)?.1);
        site.barriers.note_idle(&closes, meters_to_ground, notes);

        let candidates = Candidates::new(safe, site, true, notes)?;
        let entry = |candidate: &Candidate| {
            let mut cells = candidate.spans.iter().flat_map(Span::cells);
            if cells.any(|cell| factors[cell] > 0.0) {
                return Entry::Direct;
            }
            let own = Runs::new(shape, candidate.spans.clone(), &[]);
            let positions: Vec<Pixel> = match candidate.parts[..] {
                _ if candidate.is_spared => Vec::new(),
                [Part::Point(point)] => vec![point.into()],
                _ => own.rim(own.spans()).map(Pixel::center_of).collect(),
            };
            let search = |from, limit| {
                shore.nearest(site, factors, from, limit, |to| site.barriers.allow(from, to))
            };
            nearest_from(positions.into_iter(), site.settings.snap, search).map_or(
                Entry::None,
                |(cell, meters)| Entry::Moved { to: Pixel::center_of(cell), meters },
            )
        };
        let entries: Vec<Entry> = candidates.items.par_iter().map(entry).collect();
        let refuges = candidates.settle(&entries, site, 2.0 * site.plane.cell.longer(), notes)?;
        let in_refuges = refuges.cells.spans().iter().flat_map(Span::cells);
        let safe = Mask::from_cells(shape, in_refuges.filter(|&cell| factors[cell] > 0.0))?;

        let whole_row =
            |row| Span { row, cols: 0..shape.cols(), value: (row * shape.cols()) as u32 };
        let every_cell = Runs::from_sorted(shape, (0..shape.rows()).map(whole_row).collect());
        Ok(Self { shape, surface, shore, refuges, safe, every_cell })
    }

    fn cell(&self, spot: Spot) -> Cell {
        self.shape.cell_at(spot as usize)
    }

    fn foothold(&self, cell: Cell) -> Foothold {
        Foothold { way: self.shape.index_of(cell) as u32, along: 0.0 }
    }

    /// Minutes for each meter.
    fn costs(&self, speed: f64) -> Result<Grid<f64>> {
        Ok(self.surface.factors.view().map(|factor| 1.0 / (60.0 * speed * factor))?)
    }

    fn ground<'a>(&'a self, site: &'a Site, costs: &'a Grid<f64>) -> Ground<'a, f64> {
        let ground = Ground::new(costs)
            .elevation(self.surface.heights.as_ref().map(|heights| heights.values.view()));
        ground
            .cell_size(site.sizes.cell_size())
            .wraps(site.sizes.wraps())
            .corners(site.settings.corners)
    }

    /// The walkable cells of the refuges that count, or `None` if all do.
    fn safe_for(&self, walk: Walk) -> Result<Option<Mask>> {
        let cells = self
            .refuges
            .spans
            .iter()
            .filter(|span| walk.may_end_in(span.value))
            .flat_map(Span::cells);
        Ok(walk
            .open
            .map(|_| Mask::from_cells(self.shape, cells.filter(|&cell| self.safe.contains(cell))))
            .transpose()?)
    }

    fn deadline<'a>(
        &'a self,
        site: &'a Site,
        costs: &'a Grid<f64>,
        safe: &'a Mask,
    ) -> sandtide::Deadline<'a> {
        let question =
            sandtide::deadline(self.ground(site, costs), safe, &site.hazard.raster.values);
        question.margin(site.settings.margin).climb(site.settings.climb)
    }

    fn walks_and_next(&self, routes: sandtide::Routes<f64>) -> Result<(Vec<f64>, Vec<Spot>)> {
        let next = Grid::from_fn(self.shape, |cell| {
            routes.next(cell).map_or(NONE, |next| self.foothold(next).way)
        })?;
        Ok((routes.into_field().times.into_values(), next.into_values()))
    }

    /// The nearest refuge may be the one that is reached too late to climb, so the search does not stop there.
    fn quickest_with_climb(
        &self,
        site: &Site,
        start: Cell,
        depart: f64,
        costs: &Grid<f64>,
        engine: &Engine,
    ) -> Result<Option<Trip>> {
        let gates = site
            .hazard
            .raster
            .values
            .view()
            .map(|time| time.min(f64::INFINITY) - site.settings.margin)?;
        let start = [start];
        let spread = sandtide::spread(self.ground(site, costs), &start)
            .start_times(sandtide::StartTimes::Same(depart));
        let routes = spread.hazard(&gates).routes(engine)?;
        let times = &routes.field().times;
        let in_time =
            self.safe.cells().filter(|&cell| times[cell] < gates[cell] - site.settings.climb);
        let end = in_time.min_by(|&a, &b| times[a].total_cmp(&times[b]));
        let Some(route) = end.map(|end| routes.route(end)).transpose()?.flatten() else {
            return Ok(None);
        };
        let halfway = route.times.array_windows().map(|[from, to]| (from + to) / 2.0);
        let left = halfway.chain([route.arrival() + site.settings.climb]);
        let spares =
            route.cells.iter().zip(left).map(|(&cell, left)| gates[cell] - left).enumerate();
        Ok(Some(self.trip(
            &route,
            spares.filter(|(_, spare)| spare.is_finite()).min_by(|a, b| a.1.total_cmp(&b.1)),
        )))
    }

    fn trip(&self, route: &sandtide::Route, tightest: Option<(usize, f64)>) -> Trip {
        let stop = |(&cell, &time)| Stop { pixel: Pixel::center_of(cell), time };
        let stops = route.cells.iter().zip(&route.times).map(stop).collect();
        Trip { stops, tightest, end: self.foothold(route.cells[route.cells.len() - 1]).way }
    }
}

impl Ways for GridWays {
    fn spot_count(&self) -> usize {
        self.shape.cell_count()
    }

    fn position(&self, spot: Spot) -> Pixel {
        Pixel::center_of(self.cell(spot))
    }

    fn position_of(&self, foothold: Foothold) -> Pixel {
        self.position(foothold.way)
    }

    fn refuge_of(&self, spot: Spot, walk: Walk) -> Option<u32> {
        let cell = self.cell(spot);
        let first = self.refuges.cells.get(cell)?;
        let overlapping = self
            .refuges
            .spans
            .iter()
            .filter(|span| span.row == cell.row && span.cols.contains(&cell.col));
        [first]
            .into_iter()
            .chain(overlapping.map(|span| span.value))
            .find(|&refuge| walk.may_end_in(refuge))
    }

    fn refuge_at(&self, site: &Site, pixel: Pixel) -> Option<u32> {
        self.refuges.cells.get(site.frame.cell_at_pixel(pixel)?)
    }

    fn approach(&self, site: &Site, from: Pixel) -> Option<Approach> {
        let is_allowed = |to| site.barriers.allow(from, to);
        let (cell, meters) = self.shore.nearest(
            site,
            &self.surface.factors,
            from,
            site.settings.snap,
            is_allowed,
        )?;
        Some(Approach { foothold: self.foothold(cell), meters })
    }

    fn exits(&self, foothold: Foothold, _: Walk) -> [Exit; 2] {
        self.entrances(foothold)
    }

    fn entrances(&self, foothold: Foothold) -> [Exit; 2] {
        [Exit { spot: foothold.way, meters: 0.0, gate: f64::INFINITY }; 2]
    }

    fn between(&self, _: Foothold, _: Foothold) -> (f64, f64) {
        (0.0, f64::INFINITY)
    }

    fn shelters(&self, site: &Site, refuge: Pixel, person: Pixel) -> bool {
        site.frame.floor(refuge) == site.frame.floor(person)
    }

    fn with_moves(
        &self,
        site: &Site,
        speed: f64,
        engine: &Engine,
        work: &mut dyn FnMut(&Moves<'_>) -> Result<()>,
    ) -> Result<()> {
        let costs = self.costs(speed)?;
        let question = self.deadline(site, &costs, &self.safe);
        let steps = question.steps(engine)?;
        let as_move = |(to, minutes, latest)| Move { to: self.foothold(to).way, minutes, latest };
        work(&|spot, moves| moves.extend(steps.from(self.cell(spot)).map(as_move)))
    }

    fn cover(&self, site: &Site, polygon: &Polygon) -> Vec<(Foothold, f64)> {
        let inside = burn::polygon(&site.frame, polygon)
            .into_iter()
            .flat_map(|(row, cols)| Span { row, cols, value: 0 }.cells());
        let walkable = inside.filter(|&cell| self.surface.factors[cell] > 0.0);
        walkable.map(|cell| (self.foothold(cell), site.sizes.in_row(cell.row).area())).collect()
    }

    fn deadlines(&self, site: &Site, walk: Walk, engine: &Engine) -> Result<Vec<f64>> {
        let open = self.safe_for(walk)?;
        let safe = open.as_ref().unwrap_or(&self.safe);
        if safe.count() == 0 {
            return Ok(vec![f64::NEG_INFINITY; self.spot_count()]);
        }
        Ok(self.deadline(site, &self.costs(walk.speed)?, safe).field(engine)?.times.into_values())
    }

    fn routes(&self, site: &Site, walk: Walk, engine: &Engine) -> Result<Routes> {
        let open = self.safe_for(walk)?;
        let (field, routes) = self
            .deadline(site, &self.costs(walk.speed)?, open.as_ref().unwrap_or(&self.safe))
            .routes(engine)?;
        let (walks, next) = self.walks_and_next(routes)?;
        Ok(Routes { deadlines: field.times.into_values(), walks, next })
    }

    fn walks(&self, site: &Site, speed: f64, engine: &Engine) -> Result<Vec<f64>> {
        let costs = self.costs(speed)?;
        Ok(sandtide::spread(self.ground(site, &costs), &self.safe)
            .inward()
            .field(engine)?
            .times
            .into_values())
    }

    fn quickest(
        &self,
        site: &Site,
        from: Foothold,
        depart: f64,
        speed: f64,
        engine: &Engine,
    ) -> Result<Option<Trip>> {
        let (costs, hazard) = (self.costs(speed)?, &site.hazard.raster.values);
        if site.settings.climb > 0.0 {
            return self.quickest_with_climb(site, self.cell(from.way), depart, &costs, engine);
        }
        let escape =
            sandtide::escape(self.ground(site, &costs), self.cell(from.way), &self.safe, hazard);
        let escaped = escape.margin(site.settings.margin).depart(depart).run(engine)?;
        Ok(escaped.route.map(|route| self.trip(&route, escaped.tightest)))
    }

    fn nearest(&self, site: &Site, speed: f64, engine: &Engine) -> Result<(Vec<f64>, Vec<Spot>)> {
        let costs = self.costs(speed)?;
        self.walks_and_next(
            sandtide::spread(self.ground(site, &costs), &self.safe).inward().routes(engine)?,
        )
    }

    fn drawn_cells(&self) -> &Runs {
        &self.every_cell
    }

    fn drawn_footholds(&self) -> &[Foothold] {
        &[]
    }

    fn draw(&self, mut values: Vec<f64>, _: &(dyn Fn(&[f64], Foothold) -> f64 + Sync)) -> Vec<f64> {
        for (value, &factor) in values.iter_mut().zip(self.surface.factors.values()) {
            *value = if factor > 0.0 { *value } else { f64::NAN };
        }
        values
    }
}
