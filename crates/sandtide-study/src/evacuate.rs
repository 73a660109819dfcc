//! The question for everyone at once.

use std::sync::Arc;

use rayon::prelude::*;
use sandtide::Engine;
use sandtide_geo::tidy;

use crate::capacity::demand::Demand;
use crate::capacity::sharing::share_out;
use crate::closures::each::close_each;
use crate::description::options::SPEEDS;
use crate::description::study::Question;
use crate::error::{Error, Result};
use crate::evacuation::answer::Evacuation;
use crate::evacuation::cells::{CellValues, draw_deadlines, draw_first_waypoints, draw_walks};
use crate::evacuation::loads::{Walkers, loads};
use crate::evacuation::outcome::Outcome;
use crate::evacuation::paths::Paths;
use crate::evacuation::totals;
use crate::exposure::exposed::Walk;
use crate::note::Note;
use crate::scene::Scene;
use crate::search::answers::{Routes, Search};
use crate::sites::best::best_sites;
use crate::summary::study::Summary;
use crate::units::{Meters, Minutes};

/// A way that must be wider than this gets a warning.
const USUAL_WIDTH: Meters = Meters(3.0);

impl Scene {
    /// Finds every place's deadline, what becomes of the people, and the answers of the plan that is asked
    /// for. The finding takes eight searches, and two for each doubling of the refuges. People's own speeds
    /// and refuges' capacities take more.
    pub fn evacuate(
        self: &Arc<Self>,
        engine: &Engine,
        notes: &mut Vec<Note>,
    ) -> Result<Evacuation> {
        self.require_hazard_and_people()?;
        let mut evacuation = self.find_who_gets_out(engine, notes)?;
        if let Some(count) = self.description.plan.add_refuges {
            let sites = best_sites(&evacuation, count, engine, notes)?;
            evacuation.summary.sites = Some(sites.chosen);
            evacuation.summary.sites_save_at_most = Some(sites.bound);
            evacuation.cells.saves = sites.saves;
        }
        if let Some((closures, makings)) = &self.town.closures {
            evacuation.summary.closures =
                Some(close_each(&evacuation, closures, makings, engine, notes)?);
        }
        Ok(evacuation)
    }

    fn require_hazard_and_people(&self) -> Result<()> {
        let plan = &self.description.plan;
        match self.people() {
            _ if self.gates().is_none() => Err(Error::NoHazard),
            None if plan.capacity_column.is_some() => Err(Error::NeedsPeople("a capacity")),
            None if plan.add_refuges.is_some() => Err(Error::NeedsPeople("choosing sites")),
            _ => Ok(()),
        }
    }

    fn find_who_gets_out(
        self: &Arc<Self>,
        engine: &Engine,
        notes: &mut Vec<Note>,
    ) -> Result<Evacuation> {
        let search = &*self.search(engine);
        let usual = Walk::at(self.description.ground.speed);
        let cohorts = self.cohorts();
        let mut outcomes = vec![Outcome::default(); self.groups().len()];
        let mut paths = Paths::new(self);
        let mut send = |members: &[usize], routes: &Routes, walk| {
            paths.send(members, routes, walk, |index, outcome| outcomes[members[index]] = outcome);
        };
        for cohort in &cohorts[1..] {
            let walk = Walk::at(cohort.speed);
            send(&cohort.members, &search.routes(walk)?, walk);
        }
        let routes = search.routes(usual)?;
        send(&cohorts[0].members, &routes, usual);

        let first_waypoints = draw_first_waypoints(&routes, usual, &self.exposure);
        let Routes { deadlines, tree, walks } = routes;
        drop(walks);
        let deadlines = draw_deadlines(deadlines, usual, &self.exposure);
        let walks = search.walks(usual.speed)?;
        self.time_walks(&walks, &mut outcomes);
        let walks = draw_walks(walks, usual.speed, &self.exposure);
        let needed_speeds = self.needed_speeds(search, &deadlines, &mut outcomes)?;
        let cells =
            CellValues { deadlines, walks, needed_speeds, first_waypoints, saves: Vec::new() };

        let demand = Demand { scene: self, search, cohorts: &cohorts, outcomes: &outcomes };
        let has_capacities = self.description.plan.capacity_column.is_some();
        let parts = has_capacities.then(|| share_out(demand, &mut paths, engine)).transpose()?;
        let without_another = demand.without_another()?;
        self.note_no_route(&outcomes, notes);

        let mut evacuation = Evacuation {
            scene: Arc::clone(self),
            outcomes,
            summary: Summary::default(),
            loads: Vec::new(),
            stops: paths.stops,
            parts,
            cells,
            routes: tree,
        };
        if self.people().is_some() {
            let walkers = walkers(&evacuation);
            evacuation.loads =
                loads(&evacuation.stops, paths.trees == 1, walkers, evacuation.waypoint_count());
        }
        evacuation.summary =
            totals::add_up(&evacuation, Question::Evacuation, Some(&without_another));
        note_crowding(&evacuation, notes);
        Ok(evacuation)
    }

    /// `walks` are the waypoints' at the usual speed.
    pub(crate) fn time_walks(&self, walks: &[Minutes], outcomes: &mut [Outcome]) {
        let usual = self.description.ground.speed;
        for (group, (person, outcome)) in self.persons.iter().zip(outcomes).enumerate() {
            outcome.walk = person.walk(walks, usual, &self.exposure)
                * (usual.0 / self.departure_of(group).speed.0);
        }
    }

    /// Fills in the outcomes' needed speeds, and gives those of the drawn cells, whose `usual` deadlines are known.
    fn needed_speeds(
        &self,
        search: &dyn Search,
        usual: &[Minutes],
        outcomes: &mut [Outcome],
    ) -> Result<Vec<Option<u8>>> {
        let description = &self.description;
        let mut needed = vec![None; usual.len()];
        for (index, speed) in (0..).zip(SPEEDS) {
            let walk = Walk::at(speed);
            let is_known =
                speed == description.ground.speed && description.plan.speed_column.is_none();
            let solved = if is_known { None } else { Some(search.deadlines(walk)?) };
            let undecided =
                outcomes.par_iter_mut().enumerate().filter(|(_, own)| own.needed_speed.is_none());
            undecided.for_each(|(group, outcome)| {
                let deadline = match &solved {
                    Some(deadlines) => {
                        self.persons[group].deadline(deadlines, walk, &self.exposure)
                    }
                    None => outcome.deadline,
                };
                outcome.needed_speed = (self.departure_of(group).delay < deadline).then_some(index);
            });
            let drawn = solved.map(|deadlines| draw_deadlines(deadlines, walk, &self.exposure));
            for (needed, &deadline) in needed.iter_mut().zip(drawn.as_deref().unwrap_or(usual)) {
                *needed = needed.or((description.hazard.delay < deadline).then_some(index));
            }
        }
        Ok(needed)
    }

    pub(crate) fn note_no_route(&self, outcomes: &[Outcome], notes: &mut Vec<Note>) {
        let everyone = self.groups().iter().zip(outcomes);
        let lost = everyone
            .filter(|(group, outcome)| group.count > 0.0 && outcome.walk == Minutes::INFINITY);
        let (cut_off, stranded): (Vec<_>, Vec<_>) =
            lost.map(|(group, _)| group).partition(|group| group.snap.is_some());
        if !stranded.is_empty() {
            let people = totals::total(stranded.iter().map(|group| group.count)).max(1.0);
            notes.push(Note::Stranded { people, limit: self.description.ground.snap.0 });
        }
        if let Some(first) = cut_off.first() {
            let people = totals::total(cut_off.iter().map(|group| group.count)).max(1.0);
            let (x, y) = (tidy(first.position.x), tidy(first.position.y));
            notes.push(Note::CutOff { goal: self.goal(), people, x, y });
        }
    }
}

/// Those who get out by a route.
fn walkers(evacuation: &Evacuation) -> Vec<Walkers> {
    let mut walkers = Vec::new();
    for (group, share) in evacuation.numbered_shares() {
        if let Some(stop) = share.outcome.first_stop.filter(|_| share.outcome.status.survives()) {
            let arrival = evacuation.scene.departure_of(group).delay + share.outcome.route_minutes;
            walkers.push(Walkers {
                stop,
                behind: share.outcome.behind,
                count: share.count,
                arrival,
            });
        }
    }
    walkers
}

fn note_crowding(evacuation: &Evacuation, notes: &mut Vec<Note>) {
    if let Some(street) =
        evacuation.summary.busiest_street.filter(|street| street.width_m > USUAL_WIDTH.0)
    {
        notes.push(Note::Crowding {
            people: street.people_in_a_minute,
            meters: street.width_m,
            x: street.x,
            y: street.y,
        });
    }
}
