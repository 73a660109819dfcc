//! The candidates that one of the trapped can reach ahead of the hazard.

use crate::exposure::exposed::{Hop, Location};
use crate::pace::Pace;
use crate::search::answers::{Arrivals, Reach};
use crate::sites::candidates::{Candidates, Doors};
use crate::sites::choice::Region;
use crate::units::Minutes;

/// One thread's scratch space. It is left clean, so that a search costs only what it reaches.
pub(super) struct Scout<'a> {
    candidates: &'a Candidates<'a>,
    arrivals: Arrivals,
    found: Marks,
}

/// A bit for each candidate, and the words that have any.
struct Marks {
    bits: Vec<u64>,
    words: Vec<u32>,
}

impl<'a> Scout<'a> {
    pub fn new(candidates: &'a Candidates<'a>) -> Self {
        Self {
            candidates,
            arrivals: Arrivals::new(candidates.scene.exposure.waypoint_count()),
            found: Marks {
                bits: vec![0; candidates.allowed.len().div_ceil(64)],
                words: Vec::new(),
            },
        }
    }

    /// `doors` are those at the group's pace.
    pub fn region(
        &mut self,
        group: usize,
        delay: Minutes,
        doors: &Doors,
        reach: &Reach<'_>,
    ) -> Region {
        let scene = self.candidates.scene;
        let person = &scene.persons[group];
        let pace @ Pace { speed, .. } = scene.pace_of(group);
        for number in self.candidates.sheltering(person, delay) {
            self.found.mark(number);
        }
        if let Some(approach) = person.approach
            && delay < person.deadline_of_approach(approach, speed, &scene.exposure)
        {
            self.set_out(approach.location, delay + approach.meters / speed, pace, doors, reach);
        }
        self.found.take()
    }

    fn set_out(
        &mut self,
        from: Location,
        start: Minutes,
        pace: Pace,
        doors: &Doors,
        reach: &Reach<'_>,
    ) {
        let candidates = self.candidates;
        let exposure = &self.candidates.scene.exposure;
        let is_in_time = |number: u32, time: Minutes, hop: Hop| {
            time + hop.minutes < hop.gate.min(doors.deadlines[number as usize])
        };
        let hops = exposure.hops_from(from, pace);
        for (number, to) in candidates.beside(hops[0].waypoint).filter(|(_, to)| to.way == from.way)
        {
            if is_in_time(number, start, exposure.between(from, to, pace)) {
                self.found.mark(number);
            }
        }
        for hop in hops {
            let time = start + hop.minutes;
            if time < hop.gate {
                self.arrivals.arrive(hop.waypoint, time);
            }
        }
        reach(&mut self.arrivals);
        while let Some((waypoint, time)) = self.arrivals.pop() {
            for door in &doors.from_waypoint[waypoint.index()] {
                if time + door.minutes < door.closes {
                    self.found.mark(door.candidate);
                }
            }
        }
    }
}

impl Marks {
    fn mark(&mut self, number: u32) {
        let word = &mut self.bits[number as usize / 64];
        if *word == 0 {
            self.words.push(number / 64);
        }
        *word |= 1 << (number % 64);
    }

    fn take(&mut self) -> Region {
        self.words.sort_unstable();
        let mut region = Region::new();
        for word in self.words.drain(..) {
            let mut bits = std::mem::take(&mut self.bits[word as usize]);
            while bits != 0 {
                let first = bits.trailing_zeros();
                let count = (bits >> first).trailing_ones();
                bits &= u64::MAX.unbounded_shl(first + count);
                let run = 64 * word + first..64 * word + first + count;
                match region.last_mut() {
                    Some(last) if last.end == run.start => last.end = run.end,
                    _ => region.push(run),
                }
            }
        }
        region.shrink_to_fit();
        region
    }
}
