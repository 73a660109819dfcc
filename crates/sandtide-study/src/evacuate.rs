//! The question for everyone at once.

use std::sync::Arc;

use rayon::prelude::*;
use sandtide::Engine;
use sandtide_geo::tidy;

use crate::capacity::demand::Demand;
use crate::closures::each::close_each;
use crate::description::options::SPEEDS;
use crate::description::study::Question;
use crate::error::{Error, Result};
use crate::evacuation::answer::Evacuation;
use crate::evacuation::cells::{CellValues, draw_deadlines, draw_first_waypoints, draw_walks};
use crate::evacuation::crowds::{Curve, clearance};
use crate::evacuation::itinerary::Itinerary;
use crate::evacuation::leave_by::leave_by;
use crate::evacuation::loads::{Load, Walkers, loads};
use crate::evacuation::losses::{Losses, charge};
use crate::evacuation::one_way::only_ways_out;
use crate::evacuation::outcome::Outcome;
use crate::evacuation::routing::Sent;
use crate::evacuation::totals;
use crate::exposure::exposed::Walk;
use crate::note::Note;
use crate::pace::{Mode, Pace};
use crate::scene::{Cohort, Scene};
use crate::search::answers::{RouteTree, Routes, Search};
use crate::sites::best::best_sites;
use crate::summary::study::{AtDelay, Clearance, Summary};
use crate::support::ids::RefugeId;
use crate::support::rank::Rank;
use crate::traffic::flows::{Flow, flows};
use crate::traffic::play::{Batch, Fate, Traffic};
use crate::units::{Meters, Minutes};

/// On open ground, a way that must be wider than this gets a warning.
const USUAL_WIDTH: Meters = Meters(3.0);

/// Everyone on the route that stays open longest.
struct Guided {
    /// These three still lack their walks.
    outcomes: Vec<Outcome>,
    itinerary: Itinerary,
    cells: CellValues,
    tree: RouteTree,
    /// On empty streets, at the slowest of the usual speeds.
    late_if_slow: f64,
    /// For each group, the one that it can reach in time, if there is no other.
    only_refuges: Vec<Option<RefugeId>>,
    played: Played,
}

/// What comes of everyone's being on the way together.
struct Played {
    batches: Vec<Batch>,
    flows: Vec<Flow>,
    loads: Vec<Load>,
    trapped_by_delay: Vec<AtDelay>,
    clearance_min: Option<Clearance>,
    leave_by: Vec<Option<Minutes>>,
}

/// Everyone on the quickest way to the nearest refuge.
struct Unguided {
    /// The time that it takes each group, and someone in each drawn cell.
    walks: Vec<Minutes>,
    cells: Vec<Minutes>,
    trapped: f64,
}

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
        if self.description.plan.orders {
            self.add_orders(&mut evacuation, engine)?;
        }
        if let Some((closures, makings)) =
            self.town.closures.as_ref().zip(self.town.makings.as_ref())
        {
            let mut closures = close_each(&evacuation, closures, makings, engine, notes)?;
            closures.most_first(|closure| closure.lost());
            evacuation.summary.closures = Some(closures);
        }
        Ok(evacuation)
    }

    fn add_orders(&self, evacuation: &mut Evacuation, engine: &Engine) -> Result<()> {
        let summary = &mut evacuation.summary;
        let losses = Losses::of_summary(summary);
        let bound = self.least_lost(&evacuation.outcomes, losses, true)?;
        let mut orders = self.orders(&evacuation.itinerary, Some(bound.lost), engine)?;
        // Splitting homes among neighborhoods can shift a curve's batches a little.
        if orders.losses.all() > losses.all() {
            orders = self.orders(&evacuation.itinerary, None, engine)?;
        }
        let with_orders = orders.losses.all().min(losses.all());
        summary.trapped_with_orders = Some(with_orders);
        summary.trapped_at_least = Some(bound.lost);
        summary.bottlenecks = Some(self.bottlenecks(&bound.narrows, &orders.flows));
        evacuation.orders = Some(orders);
        Ok(())
    }

    pub(crate) fn require_hazard_and_people(&self) -> Result<()> {
        let plan = &self.description.plan;
        match self.people() {
            _ if self.gates().is_none() => Err(Error::NoHazard),
            None if plan.capacity_column.is_some() => Err(Error::NeedsPeople("a capacity")),
            None if plan.add_refuges.is_some() => Err(Error::NeedsPeople("choosing sites")),
            None if plan.orders => Err(Error::NeedsPeople("giving orders")),
            _ if plan.orders && !self.ground().walks_lines() => Err(Error::NoRoadsToOrder),
            _ => Ok(()),
        }
    }

    pub(crate) fn find_who_gets_out(
        self: &Arc<Self>,
        engine: &Engine,
        notes: &mut Vec<Note>,
    ) -> Result<Evacuation> {
        let search = &*self.search(engine);
        let cohorts = &self.cohorts();
        // It is made on all threads, and one that waited for it could be among those.
        self.exposure.drawn();
        let quiet = &engine.quiet();
        let others = || {
            let for_contrast = self.side_by_side(
                || self.go_unguided(search, cohorts),
                || self.trapped_if_slow(search, quiet),
            );
            (for_contrast, only_ways_out(self))
        };
        let (guided, ((unguided, trapped_if_slow), (only_ways, only_way_of))) =
            self.side_by_side(|| self.go_guided(search, cohorts, engine), others);
        let Guided {
            mut outcomes,
            mut itinerary,
            mut cells,
            tree,
            late_if_slow,
            only_refuges,
            played,
        } = guided?;
        let unguided = unguided?;
        cells.walks = unguided.cells;
        for (outcome, &walk) in outcomes.iter_mut().zip(&unguided.walks) {
            outcome.walk = walk;
        }
        for part in &mut itinerary.parts {
            part.outcome.walk = unguided.walks[part.group];
        }

        let Played { batches, flows, loads, trapped_by_delay, clearance_min, leave_by } = played;
        let losses = Losses::after(&itinerary, &batches);
        let if_slow = trapped_if_slow?.unwrap_or(late_if_slow + losses.caught);
        self.note_no_route(&outcomes, notes);
        self.note_outside_zones(notes);
        note_gridlock(&batches, notes);
        charge(&mut itinerary, &batches);

        let mut evacuation = Evacuation {
            scene: Arc::clone(self),
            outcomes,
            summary: Summary::default(),
            loads,
            flows,
            orders: None,
            only_ways,
            only_way_of,
            leave_by,
            itinerary,
            delay: self.description.hazard.delay.median(),
            cells,
            routes: tree,
        };
        let of_people = |count: f64| self.people().map(|_| count);
        evacuation.summary = Summary {
            trapped_without_queues: of_people(losses.late),
            trapped_unguided: of_people(unguided.trapped),
            trapped_if_slow: of_people(if_slow),
            trapped_by_delay,
            clearance_min,
            ..totals::add_up(&evacuation, Question::Evacuation, Some(&only_refuges))
        };
        note_crowding(&evacuation, notes);
        Ok(evacuation)
    }

    /// On the grid they take turns, since each search there has all the threads, and takes much memory.
    fn side_by_side<A: Send, B: Send>(
        &self,
        one: impl FnOnce() -> A + Send,
        other: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        if self.ground().walks_lines() { rayon::join(one, other) } else { (one(), other()) }
    }

    fn go_guided(
        &self,
        search: &dyn Search,
        cohorts: &[Cohort],
        engine: &Engine,
    ) -> Result<Guided> {
        let usual = Walk::at(self.usual_pace());
        let (mut sent, routes) = Sent::guided(self, search, cohorts)?;
        let first_waypoints = draw_first_waypoints(&routes, usual, &self.exposure);
        let Routes { deadlines, tree, .. } = routes;
        let deadlines = draw_deadlines(deadlines, usual, &self.exposure);
        let (needed_speeds, late_if_slow) =
            self.needed_speeds(search, &deadlines, &mut sent.outcomes)?;
        let cells =
            CellValues { deadlines, needed_speeds, first_waypoints, ..CellValues::default() };

        let outcomes = sent.outcomes.clone();
        let only_refuges =
            Demand { scene: self, search, cohorts, outcomes: &outcomes }.only_refuges()?;
        let is_one_tree = sent.paths.trees == 1 && !self.has_capacities();
        let itinerary = sent.shared_out(search, cohorts, engine)?;
        let played = self.play(&itinerary, &outcomes, is_one_tree);
        Ok(Guided { outcomes, itinerary, cells, tree, late_if_slow, only_refuges, played })
    }

    fn play(&self, itinerary: &Itinerary, outcomes: &[Outcome], is_one_tree: bool) -> Played {
        let traffic = &Traffic::new(self, itinerary);
        let (batches, tallies) = traffic.play_and_tally(self.step_of_time());
        let curve = Curve { scene: self, itinerary, outcomes, traffic };
        let (trapped_by_delay, (loads, clearance_min)) = self.side_by_side(
            || self.people().map_or(Vec::new(), |_| curve.points(&batches)),
            || (self.loads(itinerary, &batches, is_one_tree), clearance(self, itinerary, &batches)),
        );
        let zones = self.town.zones.as_ref();
        let leave_by = zones.map_or(Vec::new(), |zones| leave_by(self, zones, itinerary, traffic));
        Played {
            batches,
            flows: flows(self, tallies),
            loads,
            trapped_by_delay,
            clearance_min,
            leave_by,
        }
    }

    fn go_unguided(&self, search: &dyn Search, cohorts: &[Cohort]) -> Result<Unguided> {
        let draw = |walks| draw_walks(walks, self.usual_pace(), &self.exposure);
        if self.people().is_none() {
            let cells = draw(search.walks(self.usual_pace())?);
            return Ok(Unguided { walks: Vec::new(), cells, trapped: 0.0 });
        }
        let (sent, Routes { walks, .. }) = Sent::unguided(self, search, cohorts)?;
        let cells = draw(walks);
        let walks = sent.outcomes.iter().map(|outcome| outcome.walk).collect();
        let mut itinerary = sent.itinerary();
        itinerary.retime(self);
        Ok(Unguided { walks, cells, trapped: Losses::of(self, &itinerary).trapped() })
    }

    /// Fills in the outcomes' needed speeds, and gives those of the drawn cells, whose `usual` deadlines are
    /// known. Also counts those who are late at the slowest.
    fn needed_speeds(
        &self,
        search: &dyn Search,
        usual: &[Minutes],
        outcomes: &mut [Outcome],
    ) -> Result<(Vec<Option<u8>>, f64)> {
        let delay = self.description.hazard.delay.median();
        let mut needed = vec![None; usual.len()];
        let mut late_if_slow = 0.0;
        for (index, speed) in (0..).zip(SPEEDS) {
            for &mode in self.ground().modes {
                let walk = Walk::at(Pace { mode, speed });
                let is_alike = |group: usize| self.groups()[group].mode == mode;
                let is_known = walk.pace == self.usual_pace()
                    && self.groups().iter().all(|group| group.mode != mode || group.speed == speed);
                let solved = if is_known { None } else { Some(search.deadlines(walk)?) };
                let undecided = outcomes.par_iter_mut().enumerate();
                let undecided =
                    undecided.filter(|(group, own)| is_alike(*group) && own.needed_speed.is_none());
                let late = undecided.map(|(group, outcome)| {
                    let deadline = solved.as_ref().map_or(outcome.deadline, |deadlines| {
                        self.persons[group].deadline(deadlines, walk, &self.exposure)
                    });
                    let in_time = self.delay_of(group).share_before(deadline);
                    outcome.needed_speed = (in_time > 0.5).then_some(index);
                    self.groups()[group].count * (1.0 - in_time)
                });
                let late: Vec<f64> = late.collect();
                if index == 0 {
                    late_if_slow += totals::total(late.into_iter());
                }
                if mode != self.usual_pace().mode {
                    continue;
                }
                let drawn = self.exposure.drawn();
                let cells = needed.par_iter_mut().zip(usual).enumerate();
                let undecided =
                    cells.filter(|(_, (needed, usual))| needed.is_none() && !usual.0.is_nan());
                undecided.for_each(|(cell, (needed, &usual))| {
                    let deadline = match (&solved, drawn.get(cell)) {
                        (None, _) => usual,
                        (Some(deadlines), Some(&at)) => {
                            self.exposure.deadline_at(at, deadlines, walk)
                        }
                        (Some(deadlines), None) => deadlines[cell],
                    };
                    *needed = (delay < deadline).then_some(index);
                });
            }
        }
        Ok((needed, late_if_slow))
    }

    /// At the slowest of the usual speeds. `None` if that speed has no bearing on any queue.
    fn trapped_if_slow(&self, search: &dyn Search, engine: &Engine) -> Result<Option<f64>> {
        let has_walkers = self.people().is_some() && self.ground().modes != [Mode::Car];
        if !has_walkers || !self.ground().walks_lines() {
            return Ok(None);
        }
        let cohort = |&mode: &Mode| Cohort {
            pace: Pace { mode, speed: SPEEDS[0] },
            members: (0..self.groups().len())
                .filter(|&own| self.groups()[own].mode == mode)
                .collect(),
        };
        let cohorts = &Vec::from_iter(self.ground().modes.iter().map(cohort));
        let (sent, _) = Sent::guided(self, search, cohorts)?;
        Ok(Some(Losses::of(self, &sent.shared_out(search, cohorts, engine)?).trapped()))
    }

    /// Of those who get out on foot, as they would pass on empty streets.
    fn loads(&self, itinerary: &Itinerary, batches: &[Batch], is_one_tree: bool) -> Vec<Load> {
        let mut walkers = Vec::new();
        for batch in batches.iter().filter(|batch| batch.fate == Fate::GetsOut) {
            let part = &itinerary.parts[batch.part];
            let Outcome { first_stop, behind, route_minutes, .. } = part.outcome;
            if let Some(stop) = first_stop.filter(|_| self.groups()[part.group].mode == Mode::Foot)
            {
                let arrival = batch.departure + route_minutes;
                walkers.push(Walkers { stop, behind, count: batch.people, arrival });
            }
        }
        if walkers.is_empty() {
            return Vec::new();
        }
        loads(&itinerary.stops, is_one_tree, walkers, self.exposure.waypoint_count())
    }

    fn note_outside_zones(&self, notes: &mut Vec<Note>) {
        let Some(zones) = &self.town.zones else { return };
        let mut outside = Vec::from_iter(self.groups().iter().map(|group| group.count));
        for zone in 0..zones.features.count() {
            for &group in &zones.members[zone] {
                outside[group] = 0.0;
            }
        }
        let people = totals::total(outside.into_iter());
        if people >= 0.5 {
            notes.push(Note::OutsideZones { layer: zones.features.name.clone(), people });
        }
    }

    pub(crate) fn note_no_route(&self, outcomes: &[Outcome], notes: &mut Vec<Note>) {
        let everyone = self.groups().iter().zip(outcomes);
        let lost = everyone
            .filter(|(group, outcome)| group.count > 0.0 && outcome.walk == Minutes::INFINITY);
        let (cut_off, stranded): (Vec<_>, Vec<_>) =
            lost.map(|(group, _)| group).partition(|group| group.snap.is_some());
        let limit = self.description.ground.snap.0;
        for &mode in self.ground().modes {
            let own = stranded.iter().filter(|group| group.mode == mode);
            match (mode, totals::total(own.map(|group| group.count))) {
                (_, 0.0) => {}
                (Mode::Foot, people) => {
                    notes.push(Note::Stranded { people: people.max(1.0), limit })
                }
                (Mode::Car, people) => {
                    notes.push(Note::CarsCutOff { people: people.max(1.0), limit })
                }
            }
        }
        if let Some(first) = cut_off.first() {
            let people = totals::total(cut_off.iter().map(|group| group.count)).max(1.0);
            let (x, y) = (tidy(first.position.x), tidy(first.position.y));
            notes.push(Note::CutOff { goal: self.goal(), people, x, y });
        }
    }
}

fn note_gridlock(batches: &[Batch], notes: &mut Vec<Note>) {
    let stuck = batches.iter().filter(|batch| batch.fate == Fate::Stuck);
    let people = totals::total(stuck.map(|batch| batch.people));
    if people > 0.0 {
        notes.push(Note::Gridlock { people: people.max(1.0) });
    }
}

fn note_crowding(evacuation: &Evacuation, notes: &mut Vec<Note>) {
    if let Some(street) =
        evacuation.summary.busiest_street.filter(|street| street.width_m > USUAL_WIDTH.0)
        && !evacuation.scene.ground().walks_lines()
    {
        notes.push(Note::Crowding {
            people: street.people_in_a_minute,
            meters: street.width_m,
            x: street.x,
            y: street.y,
        });
    }
}
