//! Who needs which refuge, and who finds room.

use std::collections::BTreeMap;

use rayon::prelude::*;
use sandtide::Engine;
use sandtide_geo::Pixel;

use crate::assignment::{Assignment, Choice, DEAREST};
use crate::departures::Cohort;
use crate::evacuation::Part;
use crate::paths::Paths;
use crate::ways::Walk;
use crate::{Departure, Outcome, Result, Scene};

/// Time to spare counts in tenths of a second, and no hurry as this many minutes.
const MOST_SPARE: f64 = 1e5;
/// Of two refuges with as much to spare, the nearer is preferred, in steps of 10 m up to so many.
const DISTANCES: i64 = 10_000;
/// A choice, and its entry among the moves.
const BYTES_PER_CHOICE: f64 = 48.0;
/// A smaller part of a group is only rounding.
const LEAST_PART: f64 = 1e-9;

/// One evacuation, before refuges are shared out.
#[derive(Clone, Copy)]
pub(crate) struct Demand<'a> {
    pub scene: &'a Scene,
    pub departure: Departure,
    pub cohorts: &'a [Cohort],
    pub outcomes: &'a [Outcome],
    pub engine: &'a Engine,
}

impl Demand<'_> {
    /// Those who get out, and could also reach one of the `open` refuges in time, each with their minutes to spare.
    fn reaching(self, open: &[bool]) -> Result<Vec<(usize, f64)>> {
        let (Self { scene, departure, .. }, mut found) = (self, Vec::new());
        let gets_out = |&index: &usize| self.outcomes[index].status.survives();
        for cohort in self.cohorts.iter().filter(|cohort| cohort.members.iter().any(gets_out)) {
            let walk = Walk { speed: cohort.speed, open: Some(open) };
            let deadlines = scene.ways().deadlines(&scene.site, walk, self.engine)?;
            found.par_extend(cohort.members.par_iter().copied().filter(gets_out).filter_map(
                |index| {
                    let group = &scene.groups()[index];
                    let spare = group.deadline(&deadlines, walk, &scene.site, scene.ways())
                        - scene.departure_of(group, departure).delay;
                    (spare > 0.0).then_some((index, spare))
                },
            ));
        }
        Ok(found)
    }

    /// For each refuge, the people who can reach it in time, and no other. Any two refuges differ in some bit of
    /// their numbers, so two searches for each bit tell who has another.
    pub fn without_another(self) -> Result<Vec<f64>> {
        let refuges = self.scene.refuge_names().len();
        let own = |index: usize| {
            self.outcomes[index].refuge.filter(|_| self.outcomes[index].status.survives())
        };
        let mut needs: Vec<Option<u32>> = (0..self.outcomes.len()).map(own).collect();
        for (bit, value) in
            (0..refuges.next_power_of_two().ilog2()).flat_map(|bit| [(bit, 0), (bit, 1)])
        {
            let open: Vec<bool> = (0..refuges).map(|refuge| (refuge >> bit) & 1 == value).collect();
            if needs.iter().flatten().any(|&refuge| !open[refuge as usize]) {
                for (index, _) in self.reaching(&open)? {
                    needs[index].take_if(|refuge| !open[*refuge as usize]);
                }
            }
        }
        let mut people = vec![0.0; refuges];
        for (group, refuge) in self.scene.groups().iter().zip(needs) {
            refuge.into_iter().for_each(|refuge| people[refuge as usize] += group.count);
        }
        Ok(people)
    }

    /// Places as many as possible, and then gives them the most time to spare in all. Their routes join `paths`.
    pub fn share_out(self, paths: &mut Paths) -> Result<Vec<Part>> {
        let (scene, capacities) = (self.scene, self.scene.capacities());
        // Each refuge with a limit is a destination of its own, and all the others are one.
        let mut destinations: Vec<Option<usize>> = (0..capacities.len())
            .filter(|&refuge| capacities[refuge].is_some())
            .map(Some)
            .collect();
        destinations.extend(capacities.contains(&None).then_some(None));
        let open = |destination: u32| {
            let destination = destinations[destination as usize];
            Vec::from_iter((0..capacities.len()).map(|refuge| {
                destination.map_or(capacities[refuge].is_none(), |own| own == refuge)
            }))
        };
        let mut assignment = Assignment::new(
            destinations
                .iter()
                .map(|own| own.and_then(|refuge| capacities[refuge]).unwrap_or(f64::INFINITY)),
        );
        for (index, (group, choices)) in
            scene.groups().iter().zip(self.choices(&destinations, open)?).enumerate()
        {
            if index % 1024 == 0 {
                self.engine.report(index as f64 / self.outcomes.len() as f64)?;
            }
            assignment.add(
                if self.outcomes[index].status.survives() { group.count } else { 0.0 },
                choices,
            );
        }

        let (mut parts, mut sent) = (Vec::new(), BTreeMap::<(u64, u32), Vec<usize>>::new());
        for (index, mut shares) in assignment.into_shares().enumerate() {
            let (group, outcome) = (&scene.groups()[index], self.outcomes[index]);
            shares.retain(|&(_, count)| count >= LEAST_PART * group.count);
            shares.sort_by_key(|&(destination, _)| destination.unwrap_or(u32::MAX));
            parts.extend(shares.is_empty().then_some(Part {
                group: index as u32,
                count: group.count,
                outcome,
            }));
            for (destination, count) in shares {
                let speed = scene.departure_of(group, self.departure).speed;
                destination.into_iter().for_each(|to| {
                    sent.entry((speed.to_bits(), to)).or_default().push(parts.len())
                });
                let outcome = Outcome {
                    has_no_place: destination.is_none(),
                    refuge: None,
                    first_stop: None,
                    ..outcome
                };
                parts.push(Part { group: index as u32, count, outcome });
            }
        }
        for ((speed, destination), positions) in sent {
            let open = open(destination);
            self.send(
                Walk { speed: f64::from_bits(speed), open: Some(&open) },
                &positions,
                &mut parts,
                paths,
            )?;
        }
        Ok(parts)
    }

    /// For each group.
    fn choices(
        self,
        destinations: &[Option<usize>],
        open: impl Fn(u32) -> Vec<bool>,
    ) -> Result<Vec<Vec<Choice>>> {
        let (scene, markers) = (self.scene, self.scene.refuge_markers());
        let (mut choices, mut count) = (vec![Vec::new(); self.outcomes.len()], 0);
        for (number, destination) in (0..).zip(destinations) {
            let (open, marker) = (open(number), destination.map(|refuge| markers[refuge].0));
            let reaching = self.reaching(&open)?;
            count += reaching.len();
            scene.settings().budget.require(count as f64 * BYTES_PER_CHOICE, || {
                format!("{count} choices of a refuge")
            })?;
            for (index, spare) in reaching {
                let home = scene.frame().to_pixel(scene.groups()[index].position);
                let steps = |marker: Pixel| {
                    (1 + (scene.sizes().distance(home, marker) / 10.0) as i64).min(DISTANCES - 1)
                };
                let is_own =
                    self.outcomes[index].refuge.is_some_and(|refuge| open[refuge as usize]);
                let distance = if is_own { 0 } else { marker.map_or(DISTANCES - 1, steps) };
                let cost =
                    ((MOST_SPARE - spare.min(MOST_SPARE)) * 600.0) as i64 * DISTANCES + distance;
                debug_assert!(cost < DEAREST);
                choices[index].push(Choice { refuge: number, cost });
            }
        }
        Ok(choices)
    }

    /// Gives the parts at some `positions` the deadlines and the routes of a walk.
    fn send(
        self,
        walk: Walk,
        positions: &[usize],
        parts: &mut [Part],
        paths: &mut Paths,
    ) -> Result<()> {
        let (site, ways) = (&self.scene.site, self.scene.ways());
        let routes = ways.routes(site, walk, self.engine)?;
        paths.start_tree();
        for &position in positions {
            let (group, outcome) = (
                &self.scene.groups()[parts[position].group as usize],
                &mut parts[position].outcome,
            );
            (outcome.deadline, outcome.status) =
                self.scene.fate(group, &routes.deadlines, walk, self.departure);
            paths.follow(group, outcome, (&routes, walk), site, ways);
        }
        Ok(())
    }
}
