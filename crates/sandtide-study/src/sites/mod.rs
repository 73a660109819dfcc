//! Where new refuges would save the most people.
//!
//! Each of the trapped can reach some region ahead of the hazard, and a refuge saves those whose regions hold it.

mod choice;
mod doors;

use std::ops::Range;

use geo::Coord;
use rayon::prelude::*;
use sandtide::Engine;

use crate::queue::Queue;
use crate::settings::minutes_for;
use crate::ways::{Move, Moves, Spot, Walk};
use crate::{Departure, Evacuation, Group, Result};
use choice::Coverage;
use doors::Doors;

/// Groups between two reports of progress.
const BATCH: usize = 128;

/// Some of the [`Doors`], by their numbers in order.
type Region = Vec<Range<u32>>;

/// The best places for some new refuges.
#[derive(Clone, Debug)]
pub struct Sites {
    /// Each saves the most after those before it. One that would save no one is left out.
    pub chosen: Vec<Site>,
    /// No choice of as many saves more people. If the chosen ones save this many, they are the best.
    pub bound: f64,
    /// For each drawn cell, the people whom one refuge there would save.
    pub(crate) saves: Vec<f64>,
}

/// A place for a new refuge.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    /// In the hazard's system.
    pub position: Coord,
    /// The people whom it saves, and no earlier site does.
    pub saves: f64,
}

impl Sites {
    /// The people whom they save together.
    pub fn saved(&self) -> f64 {
        self.chosen.iter().fold(0.0, |sum, site| sum + site.saves)
    }
}

impl Evacuation {
    pub(crate) fn sites(
        &self,
        count: usize,
        engine: &Engine,
        notes: &mut Vec<crate::Note>,
    ) -> Result<Sites> {
        let (scene, doors) = (&self.scene, Doors::new(&self.scene, notes)?);
        let (mut regions, mut weights, mut bytes) = (Vec::<Region>::new(), Vec::new(), 0);
        let is_trapped = |&&index: &&usize| {
            !self.outcomes[index].status.survives() && scene.groups()[index].count > 0.0
        };
        let all = Vec::from_iter(0..self.outcomes.len()).iter().filter(is_trapped).count();
        let mut searches: Vec<Search> =
            (0..rayon::current_num_threads()).map(|_| Search::new(&doors)).collect();
        for cohort in scene.cohorts(self.departure) {
            let trapped: Vec<&Group> = cohort
                .members
                .iter()
                .filter(is_trapped)
                .map(|&index| &scene.groups()[index])
                .collect();
            weights.extend(trapped.iter().map(|group| group.count));
            scene.ways().with_moves(&scene.site, cohort.speed, engine, &mut |moves| {
                for batch in trapped.chunks(BATCH) {
                    engine.report(regions.len() as f64 / all as f64)?;
                    let shares =
                        batch.par_chunks(batch.len().div_ceil(searches.len())).zip(&mut searches);
                    regions.par_extend(shares.flat_map_iter(|(groups, search)| {
                        groups
                            .iter()
                            .map(|group| {
                                search.region(
                                    group,
                                    scene.departure_of(group, self.departure),
                                    moves,
                                )
                            })
                            .collect::<Vec<_>>()
                    }));
                    bytes += regions
                        .iter()
                        .rev()
                        .take(batch.len())
                        .map(|region| size_of_val(&region[..]))
                        .sum::<usize>();
                    scene.settings().budget.require(bytes as f64, || {
                        format!("the ground within reach of {all} trapped groups")
                    })?;
                }
                Ok(())
            })?;
        }
        let coverage = Coverage { regions: &regions, weights: &weights, allowed: &doors.allowed };
        let (chosen, bound) = coverage.choose(count, engine)?;
        let chosen = chosen
            .into_iter()
            .map(|(door, saves)| Site { position: doors.position(door), saves })
            .collect();
        let mut saves = coverage.gains(&weights);
        saves.truncate(doors.drawn);
        // Sums of fractions leave a little rounding.
        saves.iter_mut().for_each(|people| *people = (*people * 1e6).round() / 1e6 + 0.0);
        Ok(Sites { chosen, bound, saves })
    }
}

/// One thread's scratch space. It is left clean, so that a search costs only what it reaches.
struct Search<'a> {
    doors: &'a Doors<'a>,
    times: Vec<f64>,
    reached: Vec<Spot>,
    /// A bit for each door, and the words that have any.
    bits: Vec<u64>,
    words: Vec<u32>,
}

impl<'a> Search<'a> {
    fn new(doors: &'a Doors<'a>) -> Self {
        let times = vec![f64::INFINITY; doors.scene.ways().spot_count()];
        Self {
            doors,
            times,
            reached: Vec::new(),
            bits: vec![0; doors.allowed.len().div_ceil(64)],
            words: Vec::new(),
        }
    }

    /// The doors at which a group can be in time.
    fn region(
        &mut self,
        group: &Group,
        Departure { delay, speed }: Departure,
        moves: &Moves<'_>,
    ) -> Region {
        let (doors, site, ways) = (self.doors, &self.doors.scene.site, self.doors.scene.ways());
        doors.sheltering(group, delay).for_each(|door| self.mark(door));
        let approach = group
            .approach
            .filter(|&approach| delay < group.deadline_of_approach(approach, speed, site, ways));
        if let Some(approach) = approach {
            let start = delay + minutes_for(approach.meters, speed);
            let is_in_time = |door, time: f64, (meters, gate): (f64, f64)| {
                time + minutes_for(meters, speed) < gate.min(doors.deadline(door))
            };
            let exits = ways.exits(approach.foothold, Walk::at(speed));
            let arrivals =
                exits.map(|exit| (exit.spot, start + minutes_for(exit.meters, speed), exit.gate));
            self.spread(
                arrivals
                    .into_iter()
                    .filter(|&(_, time, gate)| time < gate)
                    .map(|(spot, time, _)| (spot, time)),
                moves,
            );
            for (door, foothold) in doors
                .beside(exits[0].spot)
                .filter(|(_, foothold)| foothold.way == approach.foothold.way)
            {
                if is_in_time(door, start, ways.between(approach.foothold, foothold)) {
                    self.mark(door);
                }
            }
            while let Some(spot) = self.reached.pop() {
                let time = std::mem::replace(&mut self.times[spot as usize], f64::INFINITY);
                for (door, foothold) in doors.beside(spot) {
                    if ways.entrances(foothold).iter().any(|way| {
                        way.spot == spot && is_in_time(door, time, (way.meters, way.gate))
                    }) {
                        self.mark(door);
                    }
                }
            }
        }
        self.take_marked()
    }

    fn spread(&mut self, starts: impl Iterator<Item = (Spot, f64)>, moves: &Moves<'_>) {
        let (mut queue, mut onward) = (Queue::default(), Vec::new());
        starts.for_each(|(spot, time)| self.arrive(spot, time, &mut queue));
        while let Some((spot, time)) = queue.pop() {
            if time == self.times[spot as usize] {
                moves(spot, &mut onward);
                for Move { to, minutes, .. } in onward.drain(..).filter(|step| time < step.latest) {
                    self.arrive(to, time + minutes, &mut queue);
                }
            }
        }
    }

    fn arrive(&mut self, spot: Spot, time: f64, queue: &mut Queue) {
        let known = &mut self.times[spot as usize];
        if time < *known {
            self.reached.extend((*known == f64::INFINITY).then_some(spot));
            *known = time;
            queue.push(spot, time);
        }
    }

    fn mark(&mut self, door: u32) {
        let word = &mut self.bits[door as usize / 64];
        self.words.extend((*word == 0).then_some(door / 64));
        *word |= 1 << (door % 64);
    }

    fn take_marked(&mut self) -> Region {
        self.words.sort_unstable();
        let mut region = Region::new();
        for word in self.words.drain(..) {
            let mut bits = std::mem::take(&mut self.bits[word as usize]);
            while bits != 0 {
                let (first, count) =
                    (bits.trailing_zeros(), (bits >> bits.trailing_zeros()).trailing_ones());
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
