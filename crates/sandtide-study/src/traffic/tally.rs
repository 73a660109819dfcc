//! What passed each link, and what stood on it.

use crate::traffic::channel::Watch;

/// The record of one link, in cars or walkers.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    pub passed: f64,
    pub longest_queue: f64,
    /// The first minute at which the queue was that long.
    pub longest_at: f64,
    /// The steps of time in which any entered, in order, each with how many.
    pub entering: Vec<(u32, f32)>,
    /// Those in which a queue moved.
    pub standing: Vec<Standing>,
}

/// A queue in one step of time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Standing {
    pub step: u32,
    pub longest: f32,
    /// At the step's end.
    pub after: f32,
}

/// A tally for each channel.
pub(crate) struct Tallies {
    pub items: Vec<Tally>,
    pub steps_a_minute: f64,
}

impl Watch for Tallies {
    #[inline]
    fn entered(&mut self, channel: usize, time: f64, amount: f64) {
        let step = (time * self.steps_a_minute) as u32;
        let entering = &mut self.items[channel].entering;
        match entering.last_mut().filter(|last| last.0 >= step) {
            Some((_, sum)) => *sum += amount as f32,
            None => entering.push((step, amount as f32)),
        }
    }

    #[inline]
    fn left(&mut self, channel: usize, _time: f64, amount: f64, caught: bool) {
        self.items[channel].passed += if caught { 0.0 } else { amount };
    }

    fn queued(&mut self, channel: usize, time: f64, before: f64, after: f64) {
        let step = (time * self.steps_a_minute) as u32;
        let tally = &mut self.items[channel];
        let now = Standing { step, longest: before as f32, after: after as f32 };
        match tally.standing.last_mut().filter(|last| last.step >= step) {
            Some(last) => *last = Standing { longest: last.longest.max(now.longest), ..now },
            None => tally.standing.push(now),
        }
        if before > tally.longest_queue + 1e-6 {
            tally.longest_queue = before;
            tally.longest_at = time;
        }
    }

    fn forget(&mut self) {
        self.items.fill(Tally::default());
    }
}
