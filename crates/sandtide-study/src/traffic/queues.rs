//! Parcels of cars or walkers on their way through links, first come, first served, one event at a time.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use crate::traffic::channel::{Channel, Exits, INSTANT, Journey, Parcel, Passage, Watch};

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
    exits: Exits,
    entrance_free: f64,
    end_free: f64,
    /// Whether its first parcel waits for the next channel.
    is_blocked: bool,
    /// The events that are still to be heeded. Others in the heap are outdated.
    entrance_due: Option<Event>,
    end_due: Option<Event>,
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
    let mut starts = Vec::from_iter(parcels.iter().map(|parcel| bits(parcel.ready)).zip(0u32..));
    starts.sort_unstable();
    let mut run = Run {
        channels,
        passages,
        journeys: vec![Journey::UNBEGUN; parcels.len()],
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
            let channel = event.place as usize / 2;
            let time = f64::from_bits(event.time);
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
            self.journeys[number as usize].finish(now);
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
        let has_room = queue.exits.time_of(to_leave)? + self.channels[channel].gap_minutes();
        Some(queue.entrance_free.max(has_room))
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
        parcel.passage = passage;
        parcel.ready = ready;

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
        if !W::HEEDS_QUEUES {
            return 0.0;
        }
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
        queue.exits.add(amount, now);
        let long_gone = queue.exits.amount - queue.storage - INSTANT;
        while queue.exits.log.front().is_some_and(|oldest| oldest.0 < long_gone) {
            queue.exits.log.pop_front();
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
        let journey = &mut self.journeys[waiter.parcel as usize];
        let spare = match waiter.from.map(|channel| channel as usize) {
            Some(channel) => {
                let passage = &self.passages[parcel.passage as usize];
                let exits = &self.queues[channel].exits;
                self.channels[channel].spare(passage, parcel, exits, now, journey.spare)
            }
            None => parcel.leave_by - now,
        };
        journey.note(parcel, now, spare)
    }
}
