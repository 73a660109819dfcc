//! The question for everyone at once.

use std::sync::Arc;

use rayon::prelude::*;
use sandtide::Engine;
use sandtide_geo::tidy;

use crate::evacuation::CellValues;
use crate::settings::minutes_for;
use crate::ways::{NONE, Routes, Spot};
use crate::{Departure, Evacuation, Group, Note, Outcome, Result, SPEEDS, Scene, Status, Summary};

impl Scene {
    /// Finds every place's deadline, and what becomes of the people. It takes eight searches of the ways,
    /// or nine at a speed that is not one of the [`SPEEDS`].
    pub fn evacuate(
        self: &Arc<Self>,
        departure: Departure,
        engine: &Engine,
        notes: &mut Vec<Note>,
    ) -> Result<Evacuation> {
        departure.check()?;
        let (site, ways, speed) = (&self.site, self.ways(), departure.speed);
        let routes = ways.routes(site, speed, engine)?;
        let mut outcomes: Vec<Outcome> = self
            .groups()
            .par_iter()
            .map(|group| self.outcome_by(group, &routes, departure))
            .collect();
        self.follow(&routes, &mut outcomes, notes);
        let footholds = ways.drawn_footholds().par_iter();
        let first_spots = footholds.map(|&at| ways.first_spot(&routes, at, speed)).collect();
        let Routes { deadlines, next, .. } = routes;
        let deadlines = ways
            .draw(deadlines, &|deadlines, foothold| ways.deadline_at(deadlines, foothold, speed));

        let walks = ways.walks(site, speed, engine)?;
        for (group, outcome) in self.groups().iter().zip(&mut outcomes) {
            if let (None, Some(approach)) = (group.shelter, group.approach) {
                outcome.walk = minutes_for(approach.meters, speed)
                    + ways.walk_at(&walks, approach.foothold, speed);
            }
        }
        let walks = ways.draw(walks, &|walks, foothold| ways.walk_at(walks, foothold, speed));

        let needed_speeds = self.needed_speeds(departure, &deadlines, &mut outcomes, engine)?;
        let cells = CellValues { deadlines, walks, needed_speeds, first_spots };
        self.note_no_route(&outcomes, notes);
        let summary = Summary::new(self, departure, &outcomes, &cells);
        Ok(Evacuation { scene: Arc::clone(self), departure, outcomes, summary, cells, next })
    }

    pub(crate) fn groups(&self) -> &[Group] {
        self.people.as_ref().map_or(&[], |people| &people.groups)
    }

    /// What the routes alone tell of a group.
    fn outcome_by(&self, group: &Group, routes: &Routes, departure: Departure) -> Outcome {
        let deadline = group.deadline(&routes.deadlines, departure.speed, &self.site, self.ways());
        let approach =
            group.approach.filter(|_| group.shelter.is_none() && deadline > f64::NEG_INFINITY);
        Outcome {
            deadline,
            walk: if group.shelter.is_some() { 0.0 } else { f64::INFINITY },
            status: Status::of(group.shelter.is_some(), deadline, departure.delay),
            needed_speed: None,
            refuge: group.shelter,
            first_spot: approach
                .map(|approach| self.ways().first_spot(routes, approach.foothold, departure.speed)),
        }
    }

    /// Follows each route to its refuge, passing each spot once, and warns of the ground on the way. Without
    /// people, every route counts.
    fn follow(&self, routes: &Routes, outcomes: &mut [Outcome], notes: &mut Vec<Note>) {
        let ways = self.ways();
        let mut leads_to = vec![NONE; if self.people.is_some() { ways.spot_count() } else { 0 }];
        let mut passed = Vec::new();
        for outcome in outcomes {
            let Some(mut spot) = outcome.first_spot else { continue };
            while leads_to[spot as usize] == NONE && routes.next[spot as usize] != NONE {
                passed.push(spot);
                spot = routes.next[spot as usize];
            }
            outcome.refuge = Some(leads_to[spot as usize])
                .filter(|&refuge| refuge != NONE)
                .or_else(|| ways.refuge_of(spot));
            passed
                .drain(..)
                .chain([spot])
                .for_each(|spot| leads_to[spot as usize] = outcome.refuge.unwrap_or(NONE));
        }
        let is_used = |&spot: &Spot| match leads_to.get(spot as usize) {
            Some(&refuge) => refuge != NONE,
            None => routes.deadlines[spot as usize] > f64::NEG_INFINITY,
        };
        let used = (0..ways.spot_count() as Spot)
            .filter(is_used)
            .map(|spot| (ways.position(spot), routes.next[spot as usize] == NONE));
        self.site.hazard.note_unknown_ground(used, self.frame(), notes);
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
            let solved = (speed != departure.speed)
                .then(|| ways.deadlines(site, speed, engine))
                .transpose()?;
            let undecided = self
                .groups()
                .par_iter()
                .zip(&mut *outcomes)
                .filter(|(_, outcome)| outcome.needed_speed.is_none());
            undecided.for_each(|(group, outcome)| {
                let deadline = solved
                    .as_ref()
                    .map_or(outcome.deadline, |solved| group.deadline(solved, speed, site, ways));
                outcome.needed_speed = (departure.delay < deadline).then_some(index);
            });
            let drawn = solved.map(|solved| {
                ways.draw(solved, &|solved, foothold| ways.deadline_at(solved, foothold, speed))
            });
            for (needed, &deadline) in needed.iter_mut().zip(drawn.as_deref().unwrap_or(own)) {
                *needed = needed.or((departure.delay < deadline).then_some(index));
            }
        }
        Ok(needed)
    }

    fn note_no_route(&self, outcomes: &[Outcome], notes: &mut Vec<Note>) {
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
                people: total(&cut_off),
                x: tidy(first.position.x),
                y: tidy(first.position.y),
            });
        }
    }
}
