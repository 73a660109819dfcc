//! The queues link by link, from the homes down to the refuges, with no heap of events.
//!
//! Where routes only merge, all that comes to a link is known once the links before it are done. That holds
//! unless a link fills up and holds those back, which is checked afterwards.

use crate::support::lists::Lists;
use crate::traffic::channel::{Channel, Exits, INSTANT, Journey, Parcel, Passage, Watch};

#[derive(Clone, Copy)]
struct Traveler {
    parcel: Parcel,
    journey: Journey,
    number: u32,
}

/// A time in which some stand still.
#[derive(Clone, Copy)]
struct Wait {
    from: f64,
    until: f64,
    amount: f64,
}

/// All who are to leave a channel, or the homes along one, in the order in which they are ready.
#[derive(Default)]
struct Line {
    /// `None` for homes.
    channel: Option<usize>,
    travelers: Vec<Traveler>,
    /// How many of them have left.
    gone: usize,
    /// When the next can leave. It is +∞ once all have.
    next_at: f64,
    end_free: f64,
    exits: Exits,
    /// For each who entered after its storage was used up once: how much had to have left, and by when.
    claims: Vec<(f64, f64)>,
    waits: Vec<Wait>,
}

struct Sweep<'a, W> {
    channels: &'a [Channel],
    passages: &'a [Passage],
    largest: f64,
    journeys: Vec<Journey>,
    watch: &'a mut W,
}

/// What [`run`](super::queues::run) gives, in O(1) for each passage of each parcel. `None` if routes part, or
/// a queue backs up.
pub(crate) fn sweep<W: Watch>(
    channels: &[Channel],
    passages: &[Passage],
    parcels: &[Parcel],
    watch: &mut W,
) -> Option<Vec<Journey>> {
    let onward = onward_channels(channels.len(), passages)?;
    let steps = (0..channels.len()).filter_map(|own| Some((onward[own]?, own)));
    let feeders = Lists::new(channels.len(), steps);
    let first_channel = |parcel: &Parcel| passages[parcel.passage as usize].channel as usize;
    let residents = Lists::new(channels.len(), parcels.iter().map(first_channel).zip(0u32..));
    let largest = parcels.iter().map(|parcel| parcel.amount).fold(0.0, f64::max);
    let journeys = vec![Journey::UNBEGUN; parcels.len()];
    let mut sweep = Sweep { channels, passages, largest, journeys, watch };

    let mut lines: Vec<Option<Box<Line>>> = channels.iter().map(|_| None).collect();
    for channel in (0..channels.len()).rev() {
        let before = feeders[channel].iter().filter_map(|&feeder| lines[feeder].take());
        let mut sources = Vec::from_iter(before.map(|line| *line));
        if !residents[channel].is_empty() {
            sources.push(sweep.at_home(&residents[channel], parcels));
        }
        let mut line = sweep.merge(&mut sources, channel);
        for mut source in sources {
            match source.channel {
                Some(_) => sweep.close(source)?,
                None => line.waits.append(&mut source.waits),
            }
        }
        if onward[channel].is_some() {
            lines[channel] = Some(Box::new(line));
        } else {
            sweep.arrive(&mut line);
            sweep.close(line)?;
        }
    }
    Some(sweep.journeys)
}

/// For each channel, the one that all its routes go on to. That must come before it.
fn onward_channels(count: usize, passages: &[Passage]) -> Option<Vec<Option<usize>>> {
    let mut onward = vec![None; count];
    for passage in passages {
        let own = passage.channel as usize;
        let next = passage.next.map(|next| passages[next as usize].channel as usize);
        if *onward[own].get_or_insert(next) != next || next.is_some_and(|next| next >= own) {
            return None;
        }
    }
    Some(onward.into_iter().map(Option::flatten).collect())
}

/// When one who is `ready` can pass a place that is `free` from some time on.
fn turn(ready: f64, free: f64) -> f64 {
    if free > ready + INSTANT { free } else { ready }
}

impl Line {
    fn look_at_next(&mut self) {
        let next = self.travelers.get(self.gone);
        self.next_at = next.map_or(f64::INFINITY, |next| turn(next.parcel.ready, self.end_free));
    }

    fn next(&self) -> &Traveler {
        &self.travelers[self.gone]
    }

    /// Of two who could enter a channel at once, the one with the lesser goes first.
    fn precedence(&self) -> (f64, u32) {
        (self.next().parcel.ready, self.next().number)
    }
}

impl<W: Watch> Sweep<'_, W> {
    /// Without those whom the hazard catches before they are ready.
    fn at_home(&mut self, numbers: &[u32], parcels: &[Parcel]) -> Line {
        let mut line = Line::default();
        for &number in numbers {
            let parcel = parcels[number as usize];
            let journey = &mut self.journeys[number as usize];
            if !journey.note(&parcel, parcel.ready, parcel.leave_by - parcel.ready) {
                line.travelers.push(Traveler { parcel, journey: *journey, number });
            }
        }
        line.travelers.sort_by(|a, b| a.parcel.ready.total_cmp(&b.parcel.ready));
        line.look_at_next();
        line
    }

    /// Lets all of the `sources` enter a channel, each in their turn.
    fn merge(&mut self, sources: &mut [Line], channel: usize) -> Line {
        let own = &self.channels[channel];
        let storage = own.storage(self.largest);
        let count = sources.iter().map(|source| source.travelers.len()).sum();
        let mut line = Line { channel: Some(channel), ..Line::default() };
        line.travelers.reserve_exact(count);
        let mut entrance_free = 0.0;
        let mut entered = 0.0;
        let mut is_in_order = true;
        let mut last_ready = 0.0;
        for _ in 0..count {
            let (first, now) = first_in_turn(sources, entrance_free);
            // One whom the hazard has caught waits for room too, and is only then taken off the road.
            let needed = entered + sources[first].next().parcel.amount;
            if needed > storage {
                line.claims.push((needed - storage, now));
            }
            let Some(mut traveler) = self.release(&mut sources[first], now) else { continue };
            let parcel = &mut traveler.parcel;
            if sources[first].channel.is_some() {
                parcel.passage = self.passages[parcel.passage as usize].next.expect("it goes on");
            }
            parcel.ready = now + self.passages[parcel.passage as usize].minutes;
            is_in_order &= parcel.ready >= last_ready;
            last_ready = parcel.ready;
            entrance_free = now + parcel.amount / own.capacity;
            entered = needed;
            self.watch.entered(channel, now, parcel.amount);
            line.travelers.push(traveler);
        }
        // The quick overtake the slow, and those who join halfway are ahead of those behind that place.
        if !is_in_order {
            overtake(&mut line.travelers);
        }
        line.exits.log.reserve_exact(line.travelers.len());
        line.look_at_next();
        line
    }

    /// Lets all on a route's last channel into their refuge.
    fn arrive(&mut self, line: &mut Line) {
        while line.gone < line.travelers.len() {
            let now = line.next_at;
            if let Some(Traveler { mut journey, number, .. }) = self.release(line, now) {
                journey.finish(now);
                self.journeys[number as usize] = journey;
            }
        }
    }

    /// Takes the next off a line, and gives them unless the hazard has come first.
    #[inline(always)]
    fn release(&mut self, line: &mut Line, now: f64) -> Option<Traveler> {
        let mut traveler = line.travelers[line.gone];
        let Traveler { parcel, journey, number } = &mut traveler;
        let is_caught = match line.channel {
            Some(channel) => {
                let own = &self.channels[channel];
                let passage = &self.passages[parcel.passage as usize];
                let spare = own.spare(passage, parcel, &line.exits, now, journey.spare);
                let is_caught = journey.note(parcel, now, spare);
                line.exits.add(parcel.amount, now);
                line.end_free = if is_caught { now } else { now + parcel.amount / own.capacity };
                self.watch.left(channel, now, parcel.amount, is_caught);
                is_caught
            }
            None => journey.note(parcel, now, parcel.leave_by - now),
        };
        if W::HEEDS_QUEUES && now > parcel.ready + INSTANT {
            line.waits.push(Wait { from: parcel.ready, until: now, amount: parcel.amount });
        }
        line.gone += 1;
        line.look_at_next();
        if is_caught {
            self.journeys[*number as usize] = *journey;
            return None;
        }
        Some(traveler)
    }

    /// Tells of the queues on a channel that all have left. `None` if any entered it when it was full.
    fn close(&mut self, mut line: Line) -> Option<()> {
        let channel = line.channel.expect("homes are closed with their channel");
        let gap = self.channels[channel].gap_minutes();
        let mut exits = line.exits.log.iter().peekable();
        for &(to_leave, entered_at) in line.claims.iter().filter(|claim| claim.0 > INSTANT) {
            while exits.next_if(|exit| exit.0 < to_leave - INSTANT).is_some() {}
            if exits.peek()?.1 + gap > entered_at + INSTANT {
                return None;
            }
        }
        if !line.waits.is_empty() {
            self.tell_of_queues(channel, &mut line.waits);
        }
        Some(())
    }

    fn tell_of_queues(&mut self, channel: usize, waits: &mut [Wait]) {
        let mut starts = Vec::from_iter(waits.iter().map(|wait| (wait.from, wait.amount)));
        starts.sort_by(|a, b| a.0.total_cmp(&b.0));
        waits.sort_by(|a, b| a.until.total_cmp(&b.until));
        let mut starts = starts.into_iter().peekable();
        let mut standing = 0.0;
        for wait in waits {
            while let Some((_, amount)) = starts.next_if(|start| start.0 + INSTANT < wait.until) {
                standing += amount;
            }
            self.watch.queued(channel, wait.until, standing, standing - wait.amount);
            standing -= wait.amount;
        }
    }
}

/// The source whose next enters first, and when. One of them has someone left.
#[inline(always)]
fn first_in_turn(sources: &[Line], entrance_free: f64) -> (usize, f64) {
    let mut first = 0;
    let mut soonest = turn(sources[0].next_at, entrance_free);
    for (position, source) in sources.iter().enumerate().skip(1) {
        let time = turn(source.next_at, entrance_free);
        let is_tie = time == soonest && time < f64::INFINITY;
        if time < soonest || is_tie && source.precedence() < sources[first].precedence() {
            first = position;
            soonest = time;
        }
    }
    (first, soonest)
}

/// Sorts those who are nearly in order. No one passes more than are on the link with them.
fn overtake(travelers: &mut [Traveler]) {
    for position in 1..travelers.len() {
        let ready = travelers[position].parcel.ready;
        let passed =
            travelers[..position].iter().rev().take_while(|other| other.parcel.ready > ready);
        let first = position - passed.count();
        if first < position {
            travelers[first..=position].rotate_right(1);
        }
    }
}
