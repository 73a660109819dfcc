//! What passed each link, and what stood on it.

use crate::traffic::queues::Watch;

/// The record of one link, in cars or walkers.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    pub passed: f64,
    pub longest_queue: f64,
    /// The first minute at which the queue was that long.
    pub longest_at: f64,
    /// For each step of time in which anything happened, in order.
    pub moments: Vec<Moment>,
}

/// One step of time on a link, in cars or walkers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moment {
    /// Its number from 0.
    pub step: u32,
    /// Those who enter the link in it.
    pub entering: f32,
    /// The longest queue in it.
    pub queue: f32,
    /// The queue at its end.
    pub queue_after: f32,
}

/// A tally for each channel.
pub(crate) struct Tallies {
    pub items: Vec<Tally>,
    /// The minutes in a step.
    pub step: f64,
}

impl Tallies {
    fn moment(&mut self, channel: usize, time: f64) -> &mut Moment {
        let (moments, step) = (&mut self.items[channel].moments, (time / self.step) as u32);
        if moments.last().is_none_or(|last| last.step < step) {
            let queue = moments.last().map_or(0.0, |last| last.queue_after);
            moments.push(Moment { step, entering: 0.0, queue, queue_after: queue });
        }
        moments.last_mut().expect("there is one now")
    }
}

impl Watch for Tallies {
    fn entered(&mut self, channel: usize, time: f64, amount: f64) {
        self.moment(channel, time).entering += amount as f32;
    }

    fn left(&mut self, channel: usize, _time: f64, amount: f64, caught: bool) {
        self.items[channel].passed += if caught { 0.0 } else { amount };
    }

    fn queued(&mut self, channel: usize, time: f64, before: f64, after: f64) {
        let moment = self.moment(channel, time);
        (moment.queue, moment.queue_after) = (moment.queue.max(before as f32), after as f32);
        let tally = &mut self.items[channel];
        if before > tally.longest_queue + 1e-6 {
            (tally.longest_queue, tally.longest_at) = (before, time);
        }
    }
}
