//! The places where a new refuge could stand, each with the way in which it would be entered.

use std::collections::BTreeMap;

use geo::Coord;
use rayon::prelude::*;
use sandtide::Cell;
use sandtide_geo::{Outline, Part, Pixel, Region};

use crate::error::{Error, Result};
use crate::exposure::exposed::Location;
use crate::exposure::person::Person;
use crate::geometry::runs::Span;
use crate::geometry::shapes::HALF_STREET;
use crate::ground::position::Leg;
use crate::note::Note;
use crate::pace::Pace;
use crate::refuges::entries::Entrance;
use crate::scene::Scene;
use crate::support::ids::Waypoint;
use crate::support::lists::Lists;
use crate::units::{Meters, Minutes, Speed};

/// With the searches' scratch space and the sums.
const BYTES_PER_CANDIDATE: f64 = 260.0;

/// They are numbered: first the center of each drawn cell, and then the given points.
pub(crate) struct Candidates<'a> {
    pub scene: &'a Scene,
    /// How many are cells.
    pub drawn: usize,
    /// Whether each may be chosen.
    pub allowed: Vec<bool>,
    pixels: Vec<Pixel>,
    ways_in: Vec<Option<WayIn>>,
    /// For each waypoint, those that are entered from beside it.
    by_waypoint: Lists<u32>,
    /// The given points in each cell.
    points: BTreeMap<Cell, Vec<u32>>,
}

/// Where one leaves the ways for a candidate, and how far off that lies.
#[derive(Clone, Copy)]
struct WayIn {
    location: Location,
    from: Pixel,
    meters: Meters,
}

/// The ways into the candidates at one pace.
pub(crate) struct Doors {
    pub from_waypoint: Lists<Door>,
    /// For each candidate, the minute before which one must be where it is entered from.
    pub deadlines: Vec<Minutes>,
}

/// The way from a waypoint to where a candidate is entered from.
#[derive(Clone, Copy, Default)]
pub(crate) struct Door {
    pub candidate: u32,
    pub minutes: Minutes,
    /// It must be over before this minute.
    pub closes: Minutes,
}

impl<'a> Candidates<'a> {
    pub fn new(scene: &'a Scene, notes: &mut Vec<Note>) -> Result<Self> {
        let cells = scene.ground().drawing().cells.spans();
        let drawn: usize = cells.iter().map(|span| span.cols.len()).sum();
        let bytes = drawn as f64 * BYTES_PER_CANDIDATE;
        scene.description.budget.require(bytes, || format!("{drawn} sites for a refuge"))?;
        let mut all = Self {
            scene,
            drawn,
            allowed: vec![scene.town.candidates.is_empty(); drawn],
            pixels: cells.iter().flat_map(Span::cells).map(Pixel::center_of).collect(),
            ways_in: Vec::new(),
            by_waypoint: Lists::new(0, std::iter::empty()),
            points: BTreeMap::new(),
        };
        for region in &scene.town.candidates {
            all.allow(region, notes)?;
        }
        all.ways_in =
            (0..all.pixels.len()).into_par_iter().map(|number| all.way_in(number)).collect();
        for (allowed, way_in) in all.allowed.iter_mut().zip(&all.ways_in) {
            *allowed &= way_in.is_some();
        }
        if !all.allowed.contains(&true) {
            return Err(Error::NoCandidates);
        }
        let entered = (0..)
            .zip(&all.ways_in)
            .filter_map(|(number, way_in)| Some((number, (*way_in)?.location)));
        let beside = entered.flat_map(|(number, location)| {
            let [back, on] = scene
                .exposure
                .hops_to(location, scene.usual_pace())
                .map(|hop| hop.waypoint.index());
            [(back, number), (on, number)].into_iter().skip(usize::from(back == on))
        });
        all.by_waypoint = Lists::new(scene.exposure.waypoint_count(), beside);
        Ok(all)
    }

    /// A lone point is a candidate of its own. Any other shape allows its drawn cells.
    fn allow(&mut self, region: &Region, notes: &mut Vec<Note>) -> Result<()> {
        let frame = self.scene.frame();
        let drawn = &self.scene.ground().drawing().cells;
        let parts =
            |label: f64| region.features().map_or(&[][..], |all| all.parts_of(label as usize - 1));
        region.cells(frame, Outline::IfNeeded, notes, |row, cols, label| {
            if !matches!(parts(label), [Part::Point(_)]) {
                for number in cols.filter_map(|col| drawn.number_of(Cell::new(row, col))) {
                    self.allowed[number] = true;
                }
            }
        })?;
        for parts in region.features().iter().flat_map(|features| features.iter()) {
            if let &[Part::Point(point)] = parts
                && let Some(cell) = frame.cell_at(point)
            {
                self.points.entry(cell).or_default().push(self.pixels.len() as u32);
                self.pixels.push(frame.to_pixel(point));
                self.allowed.push(true);
            }
        }
        Ok(())
    }

    fn way_in(&self, number: usize) -> Option<WayIn> {
        let ground = self.scene.ground();
        let pixel = self.pixels[number];
        let is_walkable = ground.is_walkable(ground.frame().cell_at_pixel(pixel)?);
        if number < self.drawn && !is_walkable {
            return None;
        }
        let Entrance { position, leg, .. } = Entrance::to(pixel, ground)?;
        Some(WayIn {
            location: self.scene.exposure.locate(position),
            from: leg.from,
            meters: leg.meters,
        })
    }

    pub fn position(&self, number: u32) -> Coord {
        self.scene.frame().to_coord(self.pixels[number as usize])
    }

    /// The position of the nearest that may be chosen.
    pub fn nearest_to(&self, place: Pixel) -> Option<Coord> {
        let allowed = self.pixels.iter().zip(&self.allowed).filter(|(_, is_allowed)| **is_allowed);
        let (&nearest, _) =
            allowed.min_by(|a, b| a.0.distance(place).total_cmp(&b.0.distance(place)))?;
        Some(self.scene.frame().to_coord(nearest))
    }

    /// Those that are entered from beside a waypoint, each with the location at which it is.
    pub fn beside(&self, waypoint: Waypoint) -> impl Iterator<Item = (u32, Location)> {
        let located = |&number: &u32| Some((number, self.ways_in[number as usize]?.location));
        self.by_waypoint[waypoint.index()].iter().filter_map(located)
    }

    /// For each, the minute before which one must be at that location.
    fn deadlines(&self, speed: Speed) -> Vec<Minutes> {
        let deadline = |(way_in, &to): (&Option<WayIn>, &Pixel)| match *way_in {
            Some(WayIn { from, meters, .. }) => {
                self.scene.exposure.threat.deadline_into_refuge(Leg { from, to, meters }, speed)
            }
            None => Minutes::NEG_INFINITY,
        };
        self.ways_in.par_iter().zip(&self.pixels).map(deadline).collect()
    }

    /// All that a search at one pace needs to know of them.
    pub fn doors(&self, pace: Pace) -> Doors {
        let exposure = &self.scene.exposure;
        let deadlines = self.deadlines(pace.speed);
        let mut doors = Vec::new();
        for waypoint in Waypoint::all(exposure.waypoint_count()) {
            for (candidate, location) in self.beside(waypoint) {
                for hop in exposure.hops_to(location, pace) {
                    let closes = hop.gate.min(deadlines[candidate as usize]);
                    if hop.waypoint == waypoint {
                        doors.push((
                            waypoint.index(),
                            Door { candidate, minutes: hop.minutes, closes },
                        ));
                    }
                }
            }
        }
        Doors {
            from_waypoint: Lists::new(exposure.waypoint_count(), doors.iter().copied()),
            deadlines,
        }
    }

    /// Those that someone would already be in, and in time.
    pub fn sheltering(&self, person: &Person, delay: Minutes) -> Vec<u32> {
        let ground = self.scene.ground();
        let home = person.pixel;
        if delay >= self.scene.exposure.threat.at_foot(|| person.gate)
            || ground.barriers.cover(home)
        {
            return Vec::new();
        }
        let shape = ground.frame().shape;
        let cell = ground.layout.plane.cell;
        let around = |at: f64, side: f64, count: usize| {
            (at - HALF_STREET / side) as usize..((at + HALF_STREET / side) as usize + 1).min(count)
        };
        let mut near = Vec::new();
        for row in around(home.row, cell.height, shape.rows()) {
            for own in around(home.col, cell.width, shape.cols()).map(|col| Cell::new(row, col)) {
                near.extend(ground.drawing().cells.number_of(own).map(|number| number as u32));
                near.extend(self.points.get(&own).into_iter().flatten());
            }
        }
        let holds_home = |refuge: Pixel| match ground.walks_lines() {
            true => cell.distance(refuge, home) <= HALF_STREET,
            false => ground.frame().floor(refuge) == ground.frame().floor(home),
        };
        near.retain(|&number| {
            self.ways_in[number as usize].is_some() && holds_home(self.pixels[number as usize])
        });
        near
    }
}
