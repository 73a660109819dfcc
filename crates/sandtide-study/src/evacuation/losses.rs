//! Only the counts of a study, for questions that run many.

use sandtide::Engine;

use crate::capacity::demand::Demand;
use crate::capacity::sharing::count_without_place;
use crate::error::Result;
use crate::evacuation::itinerary::Itinerary;
use crate::evacuation::outcome::Outcome;
use crate::evacuation::paths::fate;
use crate::evacuation::routing::Sent;
use crate::exposure::exposed::Walk;
use crate::scene::Scene;
use crate::summary::study::Summary;
use crate::traffic::play::{Batch, Traffic};

/// Those who end up in no refuge.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Losses {
    /// On empty streets.
    pub late: f64,
    /// Those whom only the queues trap.
    pub caught: f64,
    pub without_place: f64,
}

impl Losses {
    /// A whole study's.
    pub fn of_scene(scene: &Scene, engine: &Engine) -> Result<Self> {
        let search = &*scene.search(engine);
        let cohorts = &scene.cohorts();
        if scene.ground().walks_lines() {
            let (sent, _) = Sent::guided(scene, search, cohorts)?;
            return Ok(Self::of(scene, &sent.shared_out(search, cohorts, engine)?));
        }
        // Without queues the routes do not matter, and the deadlines alone are quicker to find.
        let mut losses = Self::default();
        let mut outcomes = vec![Outcome::default(); scene.groups().len()];
        for cohort in cohorts {
            let deadlines = search.deadlines(Walk::at(cohort.pace))?;
            for &group in &cohort.members {
                outcomes[group] = fate(scene, group, &deadlines, Walk::at(cohort.pace));
                losses.late += scene.groups()[group].count * outcomes[group].chance_trapped;
            }
        }
        if scene.has_capacities() {
            let demand = Demand { scene, search, cohorts, outcomes: &outcomes };
            losses.without_place = count_without_place(demand, engine)?;
        }
        Ok(losses)
    }

    /// If everyone keeps to an itinerary.
    pub fn of(scene: &Scene, itinerary: &Itinerary) -> Self {
        if !scene.ground().walks_lines() {
            return Self::after(itinerary, &[]);
        }
        let traffic = Traffic::new(scene, itinerary);
        Self::after(itinerary, &traffic.play(&traffic.usual_timing()))
    }

    /// The same, once it has been played.
    pub fn after(itinerary: &Itinerary, batches: &[Batch]) -> Self {
        let mut losses = Self::default();
        for part in &itinerary.parts {
            let late = part.count * part.outcome.chance_trapped;
            losses.late += late;
            losses.without_place += if part.outcome.has_no_place { part.count - late } else { 0.0 };
        }
        for batch in batches.iter().filter(|batch| batch.is_lost_to_queues()) {
            losses.caught += batch.people;
        }
        losses
    }

    pub fn of_summary(summary: &Summary) -> Self {
        let late = summary.trapped_without_queues.unwrap_or(0.0);
        Self {
            late,
            caught: summary.trapped() - late,
            without_place: summary.without_place.unwrap_or(0.0),
        }
    }

    pub fn add(&mut self, other: Self, weight: f64) {
        self.late += weight * other.late;
        self.caught += weight * other.caught;
        self.without_place += weight * other.without_place;
    }

    pub fn trapped(self) -> f64 {
        self.late + self.caught
    }

    /// The trapped, and those who find no room.
    pub fn all(self) -> f64 {
        self.trapped() + self.without_place
    }
}

/// Adds those whom the queues trap to the parts' chances.
pub(crate) fn charge(itinerary: &mut Itinerary, batches: &[Batch]) {
    for alike in batches.chunk_by(|a, b| a.part == b.part) {
        let caught: f64 =
            alike.iter().filter(|own| own.is_lost_to_queues()).map(|own| own.people).sum();
        let part = &mut itinerary.parts[alike[0].part];
        if caught > 0.0 {
            // Batches add up to their part with a little rounding.
            let chance = part.outcome.chance_trapped + caught / part.count;
            part.outcome.set_chance(if chance > 1.0 - 1e-9 { 1.0 } else { chance });
        }
    }
}

/// For each refuge, after all who get there when these are played. It is negative for one that is overfilled.
pub(crate) fn room_left(scene: &Scene, itinerary: &Itinerary, batches: &[Batch]) -> Vec<f64> {
    let capacities = scene.refuges().iter().map(|own| own.capacity.unwrap_or(f64::INFINITY));
    let mut room = Vec::from_iter(capacities);
    for part in &itinerary.parts {
        if let Some(refuge) = part.outcome.refuge {
            room[refuge] -= part.count * (1.0 - part.outcome.chance_trapped);
        }
    }
    for batch in batches.iter().filter(|batch| batch.is_lost_to_queues()) {
        if let Some(refuge) = itinerary.parts[batch.part].outcome.refuge {
            room[refuge] += batch.people;
        }
    }
    room
}

/// Those who get to a refuge, and find it full.
pub(crate) fn beyond_room(scene: &Scene, itinerary: &Itinerary, batches: &[Batch]) -> f64 {
    let overfilled = room_left(scene, itinerary, batches).into_iter().filter(|&room| room < -1e-6);
    overfilled.fold(0.0, |sum, room| sum - room)
}
