//! The question for everyone at once.

use std::sync::Arc;

use rayon::prelude::*;
use sandtide::Engine;
use sandtide_geo::tidy;

use crate::capacity::Demand;
use crate::evacuation::CellValues;
use crate::loads::{self, Walkers};
use crate::paths::Paths;
use crate::settings::minutes_for;
use crate::ways::{NONE, Routes, Spot, Walk};
use crate::{
    Departure, Error, Evacuation, Group, Note, Outcome, Plan, Result, SPEEDS, Scene, Status,
    Summary,
};

/// A way that must be wider than this many meters gets a warning.
const USUAL_WIDTH: f64 = 3.0;

impl Scene {
    /// Finds every place's deadline, and what becomes of the people. That takes eight searches of the ways,
    /// and two for each doubling of the refuges. People's own speeds and refuges' capacities take more.
    pub fn evacuate(
        self: &Arc<Self>,
        departure: Departure,
        engine: &Engine,
        notes: &mut Vec<Note>,
    ) -> Result<Evacuation> {
        departure.check()?;
        self.require_people()?;
        let (site, ways, usual) = (&self.site, self.ways(), Walk::at(departure.speed));
        let (cohorts, mut outcomes) =
            (self.cohorts(departure), vec![Outcome::default(); self.groups().len()]);
        let mut paths = Paths::new(if self.people.is_some() { ways.spot_count() } else { 0 });
        for cohort in &cohorts[1..] {
            let walk = Walk::at(cohort.speed);
            self.send(
                &cohort.members,
                (&ways.routes(site, walk, engine)?, walk),
                departure,
                &mut outcomes,
                &mut paths,
            );
        }
        let routes = ways.routes(site, usual, engine)?;
        self.send(&cohorts[0].members, (&routes, usual), departure, &mut outcomes, &mut paths);
        let mut cells = self.draw(&routes, usual);
        let Routes { deadlines, next, .. } = routes;
        if self.people.is_none() {
            let used = (0..).zip(&deadlines).filter(|&(_, &deadline)| deadline > f64::NEG_INFINITY);
            self.note_unknown_ground(
                used.map(|(spot, _)| (spot, next[spot as usize] == NONE)),
                notes,
            );
        }
        cells.deadlines = ways
            .draw(deadlines, &|deadlines, foothold| ways.deadline_at(deadlines, foothold, usual));

        let walks = ways.walks(site, usual.speed, engine)?;
        self.time_walks(&walks, departure, &mut outcomes);
        cells.walks =
            ways.draw(walks, &|walks, foothold| ways.walk_at(walks, foothold, usual.speed));
        cells.needed_speeds =
            self.needed_speeds(departure, &cells.deadlines, &mut outcomes, engine)?;

        let demand =
            Demand { scene: self, departure, cohorts: &cohorts, outcomes: &outcomes, engine };
        let parts = site
            .settings
            .capacity_column
            .as_ref()
            .map(|_| demand.share_out(&mut paths))
            .transpose()?;
        let summary = Summary {
            without_another: demand.without_another()?,
            ..Summary::new(self, departure, &outcomes, &cells)
        };
        self.note_unknown_ground(
            paths.stops.iter().map(|stop| (stop.spot, stop.next().is_none())),
            notes,
        );
        self.note_no_route(&outcomes, notes);
        let (streets, stops, plan) = (Vec::new(), Vec::new(), Plan::default());
        Ok(Evacuation {
            scene: Arc::clone(self),
            departure,
            outcomes,
            summary,
            streets,
            plan,
            parts,
            stops,
            cells,
            next,
        }
        .completed(paths, notes))
    }

    pub(crate) fn groups(&self) -> &[Group] {
        self.people.as_ref().map_or(&[], |people| &people.groups)
    }

    fn require_people(&self) -> Result<()> {
        let asked = [
            (self.zones.is_some(), "a zone"),
            (self.settings().capacity_column.is_some(), "a capacity"),
        ];
        asked
            .into_iter()
            .find(|&(is_asked, _)| is_asked && self.people.is_none())
            .map_or(Ok(()), |(_, what)| Err(Error::NeedsPeople(what)))
    }

    /// A group's deadline, and its status at its own delay.
    pub(crate) fn fate(
        &self,
        group: &Group,
        deadlines: &[f64],
        walk: Walk,
        usual: Departure,
    ) -> (f64, Status) {
        let deadline = group.deadline(deadlines, walk, &self.site, self.ways());
        let is_safe = group.deadline_in_shelter(walk, &self.site) == f64::INFINITY;
        (deadline, Status::of(is_safe, deadline, self.departure_of(group, usual).delay))
    }

    /// Gives some groups what the routes of one search tell of them.
    pub(crate) fn send(
        &self,
        members: &[usize],
        (routes, walk): (&Routes, Walk),
        usual: Departure,
        outcomes: &mut [Outcome],
        paths: &mut Paths,
    ) {
        let fates: Vec<_> = members
            .par_iter()
            .map(|&index| self.fate(&self.groups()[index], &routes.deadlines, walk, usual))
            .collect();
        paths.start_tree();
        for (&index, fate) in members.iter().zip(fates) {
            (outcomes[index].deadline, outcomes[index].status) = fate;
            paths.follow(
                &self.groups()[index],
                &mut outcomes[index],
                (routes, walk),
                &self.site,
                self.ways(),
            );
        }
    }

    /// With only the first spots so far.
    pub(crate) fn draw(&self, routes: &Routes, walk: Walk) -> CellValues {
        let footholds = self.ways().drawn_footholds().par_iter();
        CellValues {
            first_spots: footholds
                .map(|&at| self.ways().first_exit(routes, at, walk).spot)
                .collect(),
            ..CellValues::default()
        }
    }

    /// `walks` are at the `usual` speed.
    pub(crate) fn time_walks(&self, walks: &[f64], usual: Departure, outcomes: &mut [Outcome]) {
        for (group, outcome) in self.groups().iter().zip(outcomes) {
            let by_ways = group.approach.map(|approach| {
                minutes_for(approach.meters, usual.speed)
                    + self.ways().walk_at(walks, approach.foothold, usual.speed)
            });
            let slower = usual.speed / self.departure_of(group, usual).speed;
            outcome.walk = if group.shelter.is_some() {
                0.0
            } else {
                by_ways.unwrap_or(f64::INFINITY) * slower
            };
        }
    }

    /// Each spot comes with whether a route ends there.
    fn note_unknown_ground(&self, used: impl Iterator<Item = (Spot, bool)>, notes: &mut Vec<Note>) {
        let positions = used.map(|(spot, is_end)| (self.ways().position(spot), is_end));
        self.site.hazard.note_unknown_ground(positions, self.frame(), notes);
    }

    /// Fills in the outcomes' needed speeds, and gives those of the cells, whose `own` deadlines are known.
    fn needed_speeds(
        &self,
        departure: Departure,
        own: &[f64],
        outcomes: &mut [Outcome],
        engine: &Engine,
    ) -> Result<Vec<Option<u8>>> {
        let (site, ways) = (&self.site, self.ways());
        let mut needed = vec![None; own.len()];
        for (index, speed) in (0..).zip(SPEEDS) {
            let (walk, is_known) =
                (Walk::at(speed), speed == departure.speed && site.settings.speed_column.is_none());
            let solved = (!is_known).then(|| ways.deadlines(site, walk, engine)).transpose()?;
            let undecided = self
                .groups()
                .par_iter()
                .zip(&mut *outcomes)
                .filter(|(_, outcome)| outcome.needed_speed.is_none());
            undecided.for_each(|(group, outcome)| {
                let deadline = solved
                    .as_ref()
                    .map_or(outcome.deadline, |solved| group.deadline(solved, walk, site, ways));
                outcome.needed_speed =
                    (self.departure_of(group, departure).delay < deadline).then_some(index);
            });
            let drawn = solved.map(|solved| {
                ways.draw(solved, &|solved, foothold| ways.deadline_at(solved, foothold, walk))
            });
            for (needed, &deadline) in needed.iter_mut().zip(drawn.as_deref().unwrap_or(own)) {
                *needed = needed.or((departure.delay < deadline).then_some(index));
            }
        }
        Ok(needed)
    }

    pub(crate) fn note_no_route(&self, outcomes: &[Outcome], notes: &mut Vec<Note>) {
        let lost = self
            .groups()
            .iter()
            .zip(outcomes)
            .filter(|(group, outcome)| group.count > 0.0 && outcome.walk == f64::INFINITY);
        let (cut_off, stranded): (Vec<&Group>, Vec<&Group>) =
            lost.map(|(group, _)| group).partition(|group| group.approach.is_some());
        let total =
            |groups: &[&Group]| groups.iter().map(|group| group.count).sum::<f64>().max(1.0);
        if !stranded.is_empty() {
            notes.push(Note::Stranded { people: total(&stranded), limit: self.settings().snap });
        }
        if let Some(first) = cut_off.first() {
            notes.push(Note::CutOff {
                goal: self.goal(),
                people: total(&cut_off),
                x: tidy(first.position.x),
                y: tidy(first.position.y),
            });
        }
    }
}

impl Evacuation {
    /// Adds what follows from where everyone goes.
    fn completed(mut self, paths: Paths, notes: &mut Vec<Note>) -> Self {
        let walkers =
            self.shares().filter(|share| share.outcome.status.survives()).filter_map(|share| {
                let arrival = self.scene.departure_of(share.group, self.departure).delay
                    + share.outcome.route_minutes;
                Some(Walkers { stop: share.outcome.first_stop?, count: share.count, arrival })
            });
        let walkers = Vec::from_iter(walkers);
        if self.scene.people.is_some() {
            self.streets = loads::streets(&paths, &walkers, self.spot_count());
        }
        if let Some(street) = self.most_crowded().filter(|street| street.width() > USUAL_WIDTH) {
            let at = self.end_of(street);
            notes.push(Note::Crowding {
                people: street.peak,
                meters: street.width(),
                x: tidy(at.x),
                y: tidy(at.y),
            });
        }
        self.stops = paths.stops;
        self.plan.zones = self.scene.zones.as_ref().map(|zones| self.zones(zones));
        if let Some(parts) = &self.parts {
            self.summary.follow(parts);
        }
        self
    }
}
