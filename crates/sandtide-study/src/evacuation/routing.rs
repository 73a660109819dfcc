//! Giving everyone a route: the one that stays open longest, or the quickest to the nearest refuge.

use sandtide::Engine;

use crate::capacity::demand::Demand;
use crate::capacity::sharing::share_out;
use crate::error::Result;
use crate::evacuation::itinerary::Itinerary;
use crate::evacuation::outcome::Outcome;
use crate::evacuation::paths::Paths;
use crate::exposure::exposed::Walk;
use crate::pace::Pace;
use crate::scene::{Cohort, Scene};
use crate::search::answers::{Routes, Search};
use crate::units::Minutes;

/// Everyone on the routes of one search for each cohort.
pub(crate) struct Sent<'a> {
    scene: &'a Scene,
    /// One for each group.
    pub outcomes: Vec<Outcome>,
    pub paths: Paths<'a>,
}

impl<'a> Sent<'a> {
    /// On the routes that stay open longest. Also gives the last cohort's.
    pub fn guided(
        scene: &'a Scene,
        search: &dyn Search,
        cohorts: &[Cohort],
    ) -> Result<(Self, Routes)> {
        Self::along(scene, cohorts, &|pace| search.routes(Walk::at(pace)))
    }

    /// The same on the quickest. Their deadlines mean nothing until they are [retimed](Itinerary::retime).
    pub fn unguided(
        scene: &'a Scene,
        search: &dyn Search,
        cohorts: &[Cohort],
    ) -> Result<(Self, Routes)> {
        let (mut sent, routes) = Self::along(scene, cohorts, &|pace| search.nearest(pace))?;
        for (outcome, person) in sent.outcomes.iter_mut().zip(&scene.persons) {
            outcome.walk = match outcome.first_stop {
                _ if person.shelter.is_some() => Minutes::ZERO,
                Some(_) => outcome.route_minutes,
                None => Minutes::INFINITY,
            };
        }
        Ok((sent, routes))
    }

    fn along(
        scene: &'a Scene,
        cohorts: &[Cohort],
        routes_at: &dyn Fn(Pace) -> Result<Routes>,
    ) -> Result<(Self, Routes)> {
        let mut outcomes = vec![Outcome::default(); scene.groups().len()];
        let mut paths = Paths::new(scene);
        let mut send = |Cohort { pace, members }: &Cohort| {
            let routes = routes_at(*pace)?;
            paths.send(members, &routes, Walk::at(*pace), |index, own| {
                outcomes[members[index]] = own
            });
            Result::Ok(routes)
        };
        let (last, others) = cohorts.split_last().expect("the usual pace has a cohort");
        for cohort in others {
            send(cohort)?;
        }
        let routes = send(last)?;
        Ok((Self { scene, outcomes, paths }, routes))
    }

    /// As if refuges had room for all.
    pub fn itinerary(self) -> Itinerary {
        Itinerary::of_groups(self.scene, &self.outcomes, self.paths.stops)
    }

    /// With the refuges shared out, if they have capacities.
    pub fn shared_out(
        mut self,
        search: &dyn Search,
        cohorts: &[Cohort],
        engine: &Engine,
    ) -> Result<Itinerary> {
        if !self.scene.has_capacities() {
            return Ok(self.itinerary());
        }
        let demand = Demand { scene: self.scene, search, cohorts, outcomes: &self.outcomes };
        let parts = share_out(demand, &mut self.paths, engine)?;
        Ok(Itinerary { stops: self.paths.stops, parts })
    }
}
