//! What a link is to those who pass it, and how far ahead of the hazard they stay.
//!
//! This is MATSim's queue model, with Newell's rule for where in a queue someone stands. A link lets no more in
//! or out than its capacity, and holds no more than its storage. A gap takes time to run back from its end to
//! its start. Whoever the hazard catches is taken off the road at the end of that link.
//!
//! Times are minutes, and amounts are cars or walkers. They are bare numbers, since this is the inner loop.

use std::collections::VecDeque;

/// A shorter wait is only rounding.
pub(crate) const INSTANT: f64 = 1e-9;

/// What a link is to its queue.
#[derive(Clone, Debug)]
pub(crate) struct Channel {
    /// In a minute.
    pub capacity: f64,
    pub meters: f64,
    /// When it is empty, at the usual speed.
    pub minutes: f64,
    /// On a meter, at a standstill.
    pub density: f64,
    /// In meters a minute.
    pub gap_speed: f64,
    /// Meters before its end, each with the minute by which one must be past there. The nearest comes first.
    pub gates: Vec<(f64, f64)>,
}

/// The part of a route that lies on one link. It always runs to that link's end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Passage {
    pub channel: u32,
    pub next: Option<u32>,
    pub meters: f64,
    /// When the link is empty.
    pub minutes: f64,
    /// One must then begin it before this.
    pub latest: f64,
    /// One must be at its end before this, for the sake of the way into a refuge.
    pub end_by: f64,
}

/// Some who travel together.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Parcel {
    pub passage: u32,
    pub amount: f64,
    /// When it could leave its home, or once it is on a passage, the end of that.
    pub ready: f64,
    /// It must have left home before this.
    pub leave_by: f64,
    /// Whether it goes on when it is caught, so that its spare time tells by how much it is late.
    pub is_traced: bool,
}

/// How a parcel fared.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Journey {
    /// When it left its last link, or +∞ if it never did.
    pub end: f64,
    /// The least by which it was ahead of the hazard.
    pub spare: f64,
    pub has_waited: bool,
    /// Whether it stands in a ring of queues that block each other.
    pub is_stuck: bool,
}

/// Is told of all that happens on each channel. Each kind of event on one channel comes in the order of time.
pub(crate) trait Watch {
    /// Whether it is worth counting queues for.
    const HEEDS_QUEUES: bool = true;

    fn entered(&mut self, _channel: usize, _time: f64, _amount: f64) {}

    /// Whether they were `caught`, or go on.
    fn left(&mut self, _channel: usize, _time: f64, _amount: f64, _caught: bool) {}

    /// How many stand on it or wait at home to enter it, just before some move on, and just after.
    fn queued(&mut self, _channel: usize, _time: f64, _before: f64, _after: f64) {}

    /// It will all be told again.
    fn forget(&mut self) {}
}

impl Watch for () {
    const HEEDS_QUEUES: bool = false;
}

/// Those who have left a channel.
#[derive(Default)]
pub(crate) struct Exits {
    pub amount: f64,
    /// All that had left after each of the latest parcels, and when that was.
    pub log: VecDeque<(f64, f64)>,
}

impl Exits {
    pub fn add(&mut self, amount: f64, time: f64) {
        self.amount += amount;
        self.log.push_back((self.amount, time));
    }

    /// When so much had left, if it has. For nothing, that is always.
    pub fn time_of(&self, amount: f64) -> Option<f64> {
        if amount <= INSTANT {
            return Some(f64::NEG_INFINITY);
        }
        let least = amount - INSTANT;
        if least > self.amount {
            return None;
        }
        self.guess(least).or_else(|| self.search(least))
    }

    /// Parcels are mostly of one size, and then the place in the log follows from the amount.
    fn guess(&self, least: f64) -> Option<f64> {
        let &(oldest, _) = self.log.front()?;
        let steps = (self.log.len() - 1) as f64;
        let before = ((least - oldest) * steps / (self.amount - oldest)) as usize;
        let &(left_before, _) = self.log.get(before)?;
        let &(left, time) = self.log.get(before.checked_add(1)?)?;
        (left_before < least && least <= left).then_some(time)
    }

    fn search(&self, least: f64) -> Option<f64> {
        let found = self.log.partition_point(|&(left, _)| left < least);
        self.log.get(found).map(|&(_, time)| time)
    }
}

impl Journey {
    /// That of a parcel that has not moved.
    pub const UNBEGUN: Self =
        Self { end: f64::INFINITY, spare: f64::INFINITY, has_waited: false, is_stuck: true };

    /// Notes the time that its parcel has to `spare` as it moves on. Tells whether the hazard has caught it.
    pub fn note(&mut self, parcel: &Parcel, now: f64, spare: f64) -> bool {
        if spare < self.spare {
            self.spare = spare;
        }
        self.has_waited |= now > parcel.ready + INSTANT;
        // Without a wait, a near tie is for the parcel's deadline to decide.
        let least = if self.has_waited { 0.0 } else { -INSTANT };
        let is_caught = self.spare <= least && !parcel.is_traced;
        self.is_stuck &= !is_caught;
        is_caught
    }

    pub fn finish(&mut self, now: f64) {
        self.end = now;
        self.is_stuck = false;
    }
}

impl Channel {
    pub fn gap_minutes(&self) -> f64 {
        self.meters / self.gap_speed
    }

    /// It is never too little for a flow at capacity, however short the link is, or however large a parcel.
    pub fn storage(&self, largest: f64) -> f64 {
        (self.density * self.meters).max(self.flowing() + 2.0 * largest)
    }

    /// What is on it at capacity, with the gaps that are still running back.
    fn flowing(&self) -> f64 {
        self.capacity * (self.minutes + self.gap_minutes())
    }

    /// The least by which a parcel that leaves it now was ahead of the hazard on it, if that is below the `known`.
    #[inline]
    pub fn spare(
        &self,
        passage: &Passage,
        parcel: &Parcel,
        exits: &Exits,
        now: f64,
        known: f64,
    ) -> f64 {
        let alone = (passage.latest + passage.minutes - parcel.ready).min(passage.end_by - now);
        let if_held_at_start = alone - (now - parcel.ready);
        if now <= parcel.ready + INSTANT || if_held_at_start >= known {
            return alone;
        }
        alone.min(self.spare_in_queue(passage, parcel, exits, now).max(if_held_at_start))
    }

    fn spare_in_queue(&self, passage: &Passage, parcel: &Parcel, exits: &Exits, now: f64) -> f64 {
        let density = self.density.max(self.flowing() / self.meters);
        let mut spare = f64::INFINITY;
        for &(meters, gate) in self.gates.iter().take_while(|gate| gate.0 < passage.meters) {
            // It gets this near the end only when the gap arrives that lets it.
            let to_leave = exits.amount + parcel.amount - density * meters;
            let passed = exits.time_of(to_leave).unwrap_or(now) + meters / self.gap_speed;
            let at_full_speed = now - passage.minutes * meters / passage.meters;
            spare = spare.min(gate - passed.min(at_full_speed));
        }
        spare
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_of_an_amount_is_that_of_the_first_exit_that_reaches_it() {
        let rng = &mut fastrand::Rng::with_seed(3);
        for _ in 0..500 {
            let sizes = [1.0, *rng.choice(&[1.0, 0.5, 0.37]).unwrap()];
            let mut exits = Exits::default();
            for minute in 0..rng.u32(0..30) {
                exits.add(sizes[rng.usize(0..2)], minute.into());
            }
            exits.log.drain(..exits.log.len() / 3);
            for quarters in 1..130 {
                let amount = f64::from(quarters) / 4.0;
                let first = exits.log.iter().find(|exit| exit.0 >= amount - INSTANT);
                assert_eq!(exits.time_of(amount), first.map(|exit| exit.1));
            }
        }
    }
}
