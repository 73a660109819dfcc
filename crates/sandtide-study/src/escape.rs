//! The question for one person.

use geo::Coord;
use sandtide::Engine;
use sandtide_geo::Pixel;

use crate::error::{Error, Result};
use crate::evacuation::outcome::Outcome;
use crate::evacuation::paths::fate;
use crate::evacuation::status::Status;
use crate::exposure::exposed::Walk;
use crate::exposure::person::{Approach, Person};
use crate::scene::Scene;
use crate::search::answers::{Search, Stop, Trip};
use crate::units::{Meters, Minutes};

/// What becomes of one person.
#[derive(Debug)]
pub struct Escape {
    /// Where they stand, on the study's grid.
    pub start: Pixel,
    /// [`Status::NoRoute`] means walled in, and [`Status::Trapped`] cut off.
    pub status: Status,
    /// They must leave before this.
    pub deadline: Minutes,
    /// The share of a curve of departures that is after that. The rest is for its median.
    pub chance_trapped: f64,
    /// Their straight walk to walkable ground, or `None` if there is none within reach.
    pub moved: Option<Meters>,
    /// The quickest way out, if they get out.
    pub way: Option<Way>,
}

/// A route to a refuge.
#[derive(Clone, Debug)]
pub struct Way {
    /// From where they stand.
    pub stops: Vec<Stop>,
    /// On the ground.
    pub length: Meters,
    /// The refuge's name.
    pub refuge: String,
    /// `None` if the hazard never comes to this route.
    pub tightest: Option<Tightest>,
}

/// Where a route is least ahead of the hazard.
#[derive(Clone, Copy, Debug)]
pub struct Tightest {
    /// In the study's system.
    pub position: Coord,
    /// When they are there.
    pub time: Minutes,
    /// How far ahead they are.
    pub spare: Minutes,
}

impl Scene {
    /// Finds the quickest way out for its people, who must all be at one point and have the streets to
    /// themselves. The deadline is the one that [`evacuate`](Self::evacuate) gives them.
    pub fn escape(&self, engine: &Engine) -> Result<Escape> {
        self.gates().ok_or(Error::NoHazard)?;
        if self.ground().modes.len() > 1 {
            return Err(Error::ShareOfOne);
        }
        let [person] = &self.persons[..] else {
            let layer = self.description.people.people.as_ref().map(|input| input.name.clone());
            return Err(Error::NotOnePoint {
                layer: layer.unwrap_or_default(),
                count: self.persons.len(),
            });
        };
        let delay = self.delay_of(0).median();
        let search = &*self.search(engine);
        let walk = Walk::at(self.pace_of(0));
        let Outcome { deadline, status, chance_trapped, .. } =
            fate(self, 0, &search.deadlines(walk)?, walk);
        let trip = match (person.shelter, person.approach) {
            (Some(refuge), _) if delay < person.deadline_in_shelter(walk, &self.exposure) => {
                Some(Trip {
                    stops: vec![Stop { pixel: person.pixel, time: delay }],
                    spares: Vec::new(),
                    refuge,
                })
            }
            (_, Some(approach)) if status.survives() => self.quickest(person, approach, search)?,
            _ => None,
        };
        let way = trip.map(|trip| self.way_of(trip));
        Ok(Escape {
            start: person.pixel,
            status,
            deadline,
            chance_trapped,
            moved: person.moved(),
            way,
        })
    }

    /// From their home.
    fn quickest(
        &self,
        person: &Person,
        approach: Approach,
        search: &dyn Search,
    ) -> Result<Option<Trip>> {
        let delay = self.delay_of(0).median();
        let pace = self.pace_of(0);
        let straight = approach.meters / pace.speed;
        let depart = delay + straight;
        let mut found = search.quickest(approach.location, depart, pace)?;
        if found.is_none() {
            // The status comes from the deadline, and the two searches may round a near tie differently.
            found = search.quickest(
                approach.location,
                Minutes(depart.0 - 1e-9 * (1.0 + depart.0)),
                pace,
            )?;
        }
        let Some(mut trip) = found else { return Ok(None) };
        let mut on_the_way = Vec::new();
        self.exposure
            .threat
            .visit_gates(person.leg(approach), |share, gate| on_the_way.push((share, gate)));
        for (share, gate) in [(0.0, person.gate)].into_iter().chain(on_the_way) {
            let stop = Stop {
                pixel: person.pixel.toward(approach.to, share),
                time: delay + straight * share,
            };
            trip.spares.extend(gate.is_finite().then_some((stop, gate - stop.time)));
        }
        if approach.meters > Meters::ZERO {
            trip.stops.insert(0, Stop { pixel: person.pixel, time: delay });
        }
        trip.stops.dedup_by_key(|stop| stop.pixel);
        Ok(Some(trip))
    }

    fn way_of(&self, Trip { stops, spares, refuge }: Trip) -> Way {
        let tightest = spares.into_iter().min_by(|a, b| a.1.total_cmp(&b.1));
        let tightest = tightest.map(|(stop, spare)| Tightest {
            position: self.frame().to_coord(stop.pixel),
            time: stop.time,
            spare,
        });
        Way {
            length: Meters(self.ground().sizes().length(stops.iter().map(|stop| stop.pixel))),
            refuge: self.refuges()[refuge].name.clone(),
            tightest,
            stops,
        }
    }
}
