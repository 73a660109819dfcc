//! Parcels of cars or walkers on their way through links, first come, first served.
//!
//! This is MATSim's queue model, with Newell's rule for where in a queue someone stands. A link lets no more in
//! or out than its capacity, and holds no more than its storage. A gap takes time to run back from its end to
//! its start. Whoever the hazard catches is taken off the road at the end of that link.
//!
//! Times are minutes, and amounts are cars or walkers. They are bare numbers, since this is the inner loop.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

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
    /// When it could begin that passage.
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

/// Is told of all that happens on each channel.
pub(crate) trait Watch {
    fn entered(&mut self, _channel: usize, _time: f64, _amount: f64) {}

    /// Whether they were `caught`, or go on.
    fn left(&mut self, _channel: usize, _time: f64, _amount: f64, _caught: bool) {}

    /// How many stand on it or wait at home to enter it, just before some move on, and just after.
    fn queued(&mut self, _channel: usize, _time: f64, _before: f64, _after: f64) {}
}

impl Watch for () {}

impl Channel {
    fn gap_minutes(&self) -> f64 {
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
}

/// A time that sorts. Those here are not negative, so their bits keep their order.
fn bits(time: f64) -> u64 {
    debug_assert!(time >= 0.0);
    time.to_bits()
}

/// Ties go by the parcel, so that the numbers of the channels do not matter.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Event {
    time: u64,
    parcel: u32,
    /// Twice the channel, and one more for its entrance than for its end.
    place: u32,
}

/// A parcel that waits to enter a channel. The one that was ready first goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Waiter {
    ready: u64,
    parcel: u32,
    /// The channel at whose end it stands, unless it is at home.
    from: Option<u32>,
}

/// A channel while it is in use.
#[derive(Default)]
struct Queue {
    storage: f64,
    /// Each parcel on it, with the time at which it would reach its end alone. The earliest comes first.
    on: VecDeque<(f64, u32)>,
    /// How many of those are known to be held up, and their amount.
    held: (usize, f64),
    waiters: BinaryHeap<Reverse<Waiter>>,
    at_home: f64,
    entered: f64,
    left: f64,
    /// All that had left after each of the latest parcels, and when that was.
    log: VecDeque<(f64, f64)>,
    entrance_free: f64,
    end_free: f64,
    /// Whether its first parcel waits for the next channel.
    is_blocked: bool,
    /// The events that are still to be heeded. Others in the heap are outdated.
    entrance_due: Option<Event>,
    end_due: Option<Event>,
}

impl Queue {
    /// When so much had left it, if it has. For nothing, that is always.
    fn time_of(&self, amount: f64) -> Option<f64> {
        if amount <= INSTANT {
            return Some(f64::NEG_INFINITY);
        }
        let found = self.log.partition_point(|&(left, _)| left < amount - INSTANT);
        self.log.get(found).map(|&(_, time)| time)
    }
}

struct Run<'a, W> {
    channels: &'a [Channel],
    passages: &'a [Passage],
    parcels: Vec<Parcel>,
    journeys: Vec<Journey>,
    queues: Vec<Queue>,
    events: BinaryHeap<Reverse<Event>>,
    watch: &'a mut W,
}

/// Sends the parcels on their ways. That takes O(log n) for each passage of each.
pub(crate) fn run(
    channels: &[Channel],
    passages: &[Passage],
    parcels: Vec<Parcel>,
    watch: &mut impl Watch,
) -> Vec<Journey> {
    let largest = parcels.iter().map(|parcel| parcel.amount).fold(0.0, f64::max);
    let queue = |channel: &Channel| Queue { storage: channel.storage(largest), ..Queue::default() };
    let stuck =
        Journey { end: f64::INFINITY, spare: f64::INFINITY, has_waited: false, is_stuck: true };
    let mut starts = Vec::from_iter(parcels.iter().map(|parcel| bits(parcel.ready)).zip(0u32..));
    starts.sort_unstable();
    let mut run = Run {
        channels,
        passages,
        journeys: vec![stuck; parcels.len()],
        parcels,
        queues: channels.iter().map(queue).collect(),
        events: BinaryHeap::new(),
        watch,
    };
    for (time, parcel) in starts {
        run.advance_to((time, parcel));
        run.set_out(parcel);
    }
    run.advance_to((u64::MAX, u32::MAX));
    run.journeys
}

impl<W: Watch> Run<'_, W> {
    fn advance_to(&mut self, limit: (u64, u32)) {
        while let Some(&Reverse(event)) =
            self.events.peek().filter(|next| (next.0.time, next.0.parcel) < limit)
        {
            self.events.pop();
            let (channel, time) = (event.place as usize / 2, f64::from_bits(event.time));
            let queue = &mut self.queues[channel];
            if queue.end_due.take_if(|due| *due == event).is_some() {
                self.reach_end(channel, time);
            } else if queue.entrance_due.take_if(|due| *due == event).is_some() {
                self.open_entrance(channel, time);
            }
        }
    }

    fn set_out(&mut self, number: u32) {
        let parcel = self.parcels[number as usize];
        let channel = self.passages[parcel.passage as usize].channel as usize;
        let waiter = Waiter { ready: bits(parcel.ready), parcel: number, from: None };
        if !self.is_caught(waiter, parcel.ready) {
            self.queues[channel].at_home += parcel.amount;
            self.ask(channel, waiter, parcel.ready);
        }
    }

    /// The first parcel on a channel is at its end, and may leave it.
    fn reach_end(&mut self, channel: usize, now: f64) {
        let (ready, number) = self.queues[channel].on[0];
        let waiter = Waiter { ready: bits(ready), parcel: number, from: Some(channel as u32) };
        if let Some(next) = self.passages[self.parcels[number as usize].passage as usize].next {
            self.queues[channel].is_blocked = true;
            return self.ask(self.passages[next as usize].channel as usize, waiter, now);
        }
        let is_caught = self.is_caught(waiter, now);
        if !is_caught {
            let journey = &mut self.journeys[number as usize];
            (journey.end, journey.is_stuck) = (now, false);
        }
        self.leave(channel, now, is_caught);
    }

    fn ask(&mut self, channel: usize, waiter: Waiter, now: f64) {
        let is_free = self.queues[channel].waiters.is_empty()
            && self.opening(channel, waiter).is_some_and(|time| time <= now + INSTANT);
        if is_free {
            return self.admit(channel, waiter, now);
        }
        self.queues[channel].waiters.push(Reverse(waiter));
        self.plan_entrance(channel, now);
    }

    /// When a parcel can enter a channel. `None` means only after more have left it.
    fn opening(&self, channel: usize, waiter: Waiter) -> Option<f64> {
        let queue = &self.queues[channel];
        let to_leave = queue.entered + self.parcels[waiter.parcel as usize].amount - queue.storage;
        Some(
            queue
                .entrance_free
                .max(queue.time_of(to_leave)? + self.channels[channel].gap_minutes()),
        )
    }

    fn plan_entrance(&mut self, channel: usize, now: f64) {
        let Some(&Reverse(first)) = self.queues[channel].waiters.peek() else { return };
        let place = 2 * channel as u32 + 1;
        let event = |time: f64| Event { time: bits(time.max(now)), parcel: first.parcel, place };
        let due = self.opening(channel, first).map(event);
        if std::mem::replace(&mut self.queues[channel].entrance_due, due) != due {
            self.events.extend(due.map(Reverse));
        }
    }

    fn plan_end(&mut self, channel: usize, now: f64) {
        let queue = &mut self.queues[channel];
        let Some(&(ready, parcel)) = queue.on.front().filter(|_| !queue.is_blocked) else { return };
        let time = if queue.end_free > ready + INSTANT { queue.end_free } else { ready };
        let due = Event { time: bits(time.max(now)), parcel, place: 2 * channel as u32 };
        if queue.end_due.replace(due) != Some(due) {
            self.events.push(Reverse(due));
        }
    }

    fn open_entrance(&mut self, channel: usize, now: f64) {
        let Reverse(first) = self.queues[channel].waiters.pop().expect("its event was due");
        self.admit(channel, first, now);
        self.plan_entrance(channel, now);
    }

    /// It is a parcel's turn, unless the hazard has come first.
    fn admit(&mut self, channel: usize, waiter: Waiter, now: f64) {
        let is_caught = self.is_caught(waiter, now);
        let Parcel { amount, passage, ready, .. } = self.parcels[waiter.parcel as usize];
        let mut passage = passage;
        match waiter.from {
            Some(from) => {
                self.leave(from as usize, now, is_caught);
                passage = self.passages[passage as usize].next.expect("it asked to go on");
            }
            None => {
                let before = self.standing(channel, now);
                self.queues[channel].at_home -= amount;
                if now > ready + INSTANT {
                    self.watch.queued(channel, now, before, before - amount);
                }
            }
        }
        if is_caught {
            return;
        }
        let ready = now + self.passages[passage as usize].minutes;
        let parcel = &mut self.parcels[waiter.parcel as usize];
        (parcel.passage, parcel.ready) = (passage, ready);

        let queue = &mut self.queues[channel];
        queue.entered += amount;
        queue.entrance_free = now + amount / self.channels[channel].capacity;
        // The quick overtake the slow, and those who join halfway are ahead of those behind that place.
        let overtaken = queue.on.iter().rev().take_while(|other| other.0 > ready).count();
        queue.on.insert(queue.on.len() - overtaken, (ready, waiter.parcel));
        self.watch.entered(channel, now, amount);
        self.plan_end(channel, now);
    }

    /// How many are held up on a channel, or at home beside it.
    fn standing(&mut self, channel: usize, now: f64) -> f64 {
        let queue = &mut self.queues[channel];
        while let Some(&(_, parcel)) =
            queue.on.get(queue.held.0).filter(|own| own.0 + INSTANT < now)
        {
            queue.held = (queue.held.0 + 1, queue.held.1 + self.parcels[parcel as usize].amount);
        }
        queue.held.1 + queue.at_home
    }

    /// Takes the first parcel off a channel.
    fn leave(&mut self, channel: usize, now: f64, is_caught: bool) {
        let before = self.standing(channel, now);
        let queue = &mut self.queues[channel];
        let (_, parcel) = queue.on.pop_front().expect("one is first");
        let amount = self.parcels[parcel as usize].amount;
        if queue.held.0 > 0 {
            queue.held = (queue.held.0 - 1, queue.held.1 - amount);
            self.watch.queued(channel, now, before, before - amount);
        }
        queue.is_blocked = false;
        queue.left += amount;
        queue.log.push_back((queue.left, now));
        while queue
            .log
            .front()
            .is_some_and(|oldest| oldest.0 < queue.left - queue.storage - INSTANT)
        {
            queue.log.pop_front();
        }
        if !is_caught {
            queue.end_free = now + amount / self.channels[channel].capacity;
        }
        self.watch.left(channel, now, amount, is_caught);
        self.plan_end(channel, now);
        self.plan_entrance(channel, now);
    }

    /// Notes a parcel's spare time as it leaves its home or a channel, and tells whether that is its end.
    fn is_caught(&mut self, waiter: Waiter, now: f64) -> bool {
        let parcel = &self.parcels[waiter.parcel as usize];
        let known = self.journeys[waiter.parcel as usize].spare;
        let spare = match waiter.from {
            Some(channel) => self.spare_on(channel as usize, parcel, now, known),
            None => parcel.leave_by - now,
        };
        let journey = &mut self.journeys[waiter.parcel as usize];
        journey.spare = known.min(spare);
        journey.has_waited |= now > parcel.ready + INSTANT;
        // Without a wait, a near tie is for the parcel's deadline to decide.
        let least = if journey.has_waited { 0.0 } else { -INSTANT };
        let is_caught = journey.spare <= least && !parcel.is_traced;
        journey.is_stuck &= !is_caught;
        is_caught
    }

    /// The least by which a parcel that leaves a channel now was ahead of the hazard on it, if that is below the `known`.
    fn spare_on(&self, channel: usize, parcel: &Parcel, now: f64, known: f64) -> f64 {
        let passage = &self.passages[parcel.passage as usize];
        let alone = (passage.latest + passage.minutes - parcel.ready).min(passage.end_by - now);
        let if_held_at_start = alone - (now - parcel.ready);
        if now <= parcel.ready + INSTANT || if_held_at_start >= known {
            return alone;
        }
        let (queue, channel) = (&self.queues[channel], &self.channels[channel]);
        let density = channel.density.max(channel.flowing() / channel.meters);
        let mut in_queue = f64::INFINITY;
        for &(meters, gate) in channel.gates.iter().take_while(|gate| gate.0 < passage.meters) {
            // It gets this near the end only when the gap arrives that lets it.
            let to_leave = queue.left + parcel.amount - density * meters;
            let passed = queue.time_of(to_leave).unwrap_or(now) + meters / channel.gap_speed;
            let at_full_speed = now - passage.minutes * meters / passage.meters;
            in_queue = in_queue.min(gate - passed.min(at_full_speed));
        }
        alone.min(in_queue.max(if_held_at_start))
    }
}
