//! The question for one person.

use geo::Coord;
use sandtide::Engine;
use sandtide_geo::Pixel;

use crate::settings::minutes_for;
use crate::ways::{Approach, Stop, Trip, Walk};
use crate::{Departure, Error, Group, Note, Result, Scene, Status};

/// What becomes of one person.
#[derive(Debug)]
pub struct Escape {
    /// Where they stand, on the study's grid.
    pub start: Pixel,
    /// [`Status::NoRoute`] means walled in, and [`Status::Trapped`] cut off.
    pub status: Status,
    /// They must leave before this minute.
    pub deadline: f64,
    /// The meters of their straight walk to walkable ground, or `None` if there is none within reach.
    pub moved: Option<f64>,
    /// The quickest way out, if they get out.
    pub way: Option<Way>,
}

/// A route to a refuge.
#[derive(Clone, Debug)]
pub struct Way {
    /// From where they stand.
    pub stops: Vec<Stop>,
    /// In meters.
    pub length: f64,
    /// The refuge's name.
    pub refuge: String,
    /// `None` if the hazard never comes to this route.
    pub tightest: Option<Tightest>,
}

/// Where a route is least ahead of the hazard.
#[derive(Clone, Copy, Debug)]
pub struct Tightest {
    /// In the hazard's system.
    pub position: Coord,
    /// The minute at which they are there.
    pub time: f64,
    /// The minutes to spare.
    pub spare: f64,
}

impl Scene {
    /// The position of its people, if they are all at one point.
    pub fn only_point(&self) -> Result<Coord> {
        match self.groups() {
            [only] => Ok(only.position),
            groups => Err(Error::NotOnePoint {
                layer: self.names.people.clone().unwrap_or_default(),
                count: groups.len(),
            }),
        }
    }

    /// Finds the quickest way out from a position in the hazard's system. The deadline and the status are
    /// those that [`evacuate`](Self::evacuate) gives someone there.
    pub fn escape(
        &self,
        start: Coord,
        departure: Departure,
        engine: &Engine,
        notes: &mut Vec<Note>,
    ) -> Result<Escape> {
        departure.check()?;
        let (site, ways) = (&self.site, self.ways());
        let (person, start) = (Group::placed(start, site, ways), self.frame().to_pixel(start));
        let walk = Walk::at(departure.speed);
        let deadline = person.deadline(&ways.deadlines(site, walk, engine)?, walk, site, ways);
        let in_shelter = person.deadline_in_shelter(walk, site);
        let status = Status::of(in_shelter == f64::INFINITY, deadline, departure.delay);
        let way = match (
            person.shelter.filter(|_| departure.delay < in_shelter),
            person.approach.filter(|_| status.survives()),
        ) {
            (Some(refuge), _) => {
                Some(self.way(vec![Stop { pixel: start, time: departure.delay }], refuge, None))
            }
            (None, Some(approach)) => self.quickest(&person, approach, departure, engine)?,
            (None, None) => None,
        };
        if let Some(Way { stops, .. }) = &way {
            let used = stops
                .iter()
                .enumerate()
                .map(|(index, stop)| (stop.pixel, index + 1 == stops.len()));
            site.hazard.note_unknown_ground(used, self.frame(), notes);
        }
        Ok(Escape { start, status, deadline, moved: person.moved(), way })
    }

    fn quickest(
        &self,
        person: &Group,
        approach: Approach,
        departure: Departure,
        engine: &Engine,
    ) -> Result<Option<Way>> {
        let (site, ways, walk) =
            (&self.site, self.ways(), minutes_for(approach.meters, departure.speed));
        let search =
            |depart| ways.quickest(site, approach.foothold, depart, departure.speed, engine);
        // The status comes from the deadline, and the two searches may round a near tie differently.
        let depart = departure.delay + walk;
        let trip = search(depart)?
            .map_or_else(|| search(depart - 1e-9 * (1.0 + depart)), |trip| Ok(Some(trip)))?;
        let Some(Trip { mut stops, tightest, end }) = trip else { return Ok(None) };
        let mut tight = Vec::from_iter(tightest.map(|(index, spare)| (stops[index], spare)));
        let home = Stop { pixel: self.frame().to_pixel(person.position), time: departure.delay };
        for (share, gate) in person.gates(approach, site, ways) {
            let stop = Stop {
                pixel: home.pixel.toward(stops[0].pixel, share),
                time: home.time + share * walk,
            };
            tight.extend(gate.is_finite().then_some((stop, gate - stop.time)));
        }
        if approach.meters > 0.0 {
            stops.insert(0, home);
        }
        stops.dedup_by_key(|stop| stop.pixel);
        let tightest = tight.into_iter().min_by(|a, b| a.1.total_cmp(&b.1));
        Ok(ways
            .refuge_of(end, Walk::at(departure.speed))
            .map(|refuge| self.way(stops, refuge, tightest)))
    }

    fn way(&self, stops: Vec<Stop>, refuge: u32, tightest: Option<(Stop, f64)>) -> Way {
        Way {
            length: self.sizes().length(stops.iter().map(|stop| stop.pixel)),
            refuge: self.refuge_names()[refuge as usize].clone(),
            tightest: tightest.map(|(stop, spare)| Tightest {
                position: self.frame().to_coord(stop.pixel),
                time: stop.time,
                spare,
            }),
            stops,
        }
    }
}
