//! The time to the nearest place, with no hazard.

use std::sync::Arc;

use sandtide::Engine;
use sandtide_geo::{Rows, Statistics};

use crate::evacuation::CellValues;
use crate::paths::Paths;
use crate::ways::{NONE, Routes, Walk};
use crate::{Departure, Error, Evacuation, Note, Plan, Result, Scene, Summary};

/// The minutes by which people and ground are counted, unless others are given.
pub const BANDS: [f64; 3] = [15.0, 30.0, 60.0];
const MOST_BANDS: usize = 12;

/// How far everyone is from the nearest of some places.
pub struct Travel {
    /// An evacuation from no hazard, whose refuges are the places and whose walks are the times.
    pub trips: Evacuation,
    /// The shortest first.
    pub bands: Vec<Band>,
    /// For each drawn cell, the position of its place.
    places: Vec<u32>,
}

/// What lies within some time of a place.
#[derive(Clone, Copy, Debug)]
pub struct Band {
    /// The most that it takes.
    pub minutes: f64,
    /// Those who need no more.
    pub people: f64,
    /// The same for walkable ground, in square meters.
    pub area: f64,
}

impl Scene {
    /// Finds the time from everywhere to the nearest of its safe places, in one search.
    pub fn travel(
        self: &Arc<Self>,
        speed: f64,
        bands: &[f64],
        engine: &Engine,
        notes: &mut Vec<Note>,
    ) -> Result<Travel> {
        let (site, ways, departure, walk) =
            (&self.site, self.ways(), Departure { delay: 0.0, speed }, Walk::at(speed));
        departure.check()?;
        let bands = checked(bands)?;
        let (walks, next) = ways.nearest(site, speed, engine)?;
        let is_reached = |&minutes: &f64| {
            if minutes < f64::INFINITY { f64::INFINITY } else { f64::NEG_INFINITY }
        };
        let routes = Routes { deadlines: walks.iter().map(is_reached).collect(), walks, next };
        let (mut paths, mut outcomes) =
            (Paths::new(ways.spot_count()), vec![crate::Outcome::default(); self.groups().len()]);
        self.send(
            &Vec::from_iter(0..outcomes.len()),
            (&routes, walk),
            departure,
            &mut outcomes,
            &mut paths,
        );
        self.time_walks(&routes.walks, departure, &mut outcomes);
        self.note_no_route(&outcomes, notes);

        let mut cells = self.draw(&routes, walk);
        let places = self.nearest_places(&routes, &cells, walk);
        let Routes { deadlines, walks, next } = routes;
        cells.deadlines = ways
            .draw(deadlines, &|deadlines, foothold| ways.deadline_at(deadlines, foothold, walk));
        cells.walks = ways.draw(walks, &|walks, foothold| ways.walk_at(walks, foothold, speed));
        cells.needed_speeds = vec![None; cells.walks.len()];
        let summary = Summary::new(self, departure, &outcomes, &cells);
        let trips = Evacuation {
            scene: Arc::clone(self),
            departure,
            outcomes,
            summary,
            streets: Vec::new(),
            plan: Plan::default(),
            parts: None,
            stops: paths.stops,
            cells,
            next,
        };
        Ok(Travel {
            bands: bands.into_iter().map(|minutes| trips.band(minutes)).collect(),
            trips,
            places,
        })
    }

    /// Follows each cell's route only as far as a spot whose place is known.
    fn nearest_places(&self, routes: &Routes, cells: &CellValues, walk: Walk) -> Vec<u32> {
        let (ways, mut passed) = (self.ways(), Vec::new());
        let mut places = vec![NONE; ways.spot_count()];
        for start in (0..places.len()).filter(|&spot| routes.walks[spot] < f64::INFINITY) {
            let mut spot = start;
            while places[spot] == NONE && routes.next[spot] != NONE {
                passed.push(spot);
                spot = routes.next[spot] as usize;
            }
            let place = if places[spot] == NONE {
                ways.refuge_of(spot as u32, walk).unwrap_or(NONE)
            } else {
                places[spot]
            };
            passed.drain(..).chain([spot]).for_each(|spot| places[spot] = place);
        }
        if self.walks_lines() {
            cells.first_spots.iter().map(|&spot| places[spot as usize]).collect()
        } else {
            places
        }
    }
}

fn checked(bands: &[f64]) -> Result<Vec<f64>> {
    if let Some(&value) = bands.iter().find(|minutes| !(0.0..1e12).contains(*minutes)) {
        return Err(Error::BadSetting { name: "band", value });
    }
    if !(1..=MOST_BANDS).contains(&bands.len()) {
        return Err(Error::BadSetting {
            name: "number of bands, which is from 1 to 12,",
            value: bands.len() as f64,
        });
    }
    let mut bands = bands.to_vec();
    bands.sort_by(f64::total_cmp);
    bands.dedup();
    Ok(bands)
}

impl Evacuation {
    fn band(&self, minutes: f64) -> Band {
        let people = self
            .people()
            .filter(|(_, outcome)| outcome.walk <= minutes)
            .fold(0.0, |sum, (group, _)| sum + group.count);
        let cells = self.cells().filter(|(_, own)| own.walk <= minutes);
        Band {
            minutes,
            people,
            area: cells
                .fold(0.0, |sum, (cell, _)| sum + self.scene.sizes().in_row(cell.row).area()),
        }
    }
}

impl Travel {
    /// For each cell, the number from 1 of its nearest place. Nodata where there is none.
    pub fn nearest(&self) -> impl Rows<f64> {
        self.trips.drawn(|index| self.number_at(index))
    }

    /// Of that raster's values.
    pub fn statistics_of_nearest(&self) -> Statistics {
        Statistics::of_each(self.places.len(), |index| self.number_at(index))
    }

    fn number_at(&self, index: usize) -> f64 {
        if self.places[index] == NONE { f64::NAN } else { f64::from(self.places[index] + 1) }
    }

    /// The position among the bands of the first that holds a time, or their count.
    pub fn band_of(&self, minutes: f64) -> usize {
        self.bands.partition_point(|band| band.minutes < minutes)
    }
}
