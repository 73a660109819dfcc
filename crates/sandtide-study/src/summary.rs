//! A study's totals.

use crate::evacuation::{CellValues, Part};
use crate::{Departure, Outcome, SPEEDS, Scene, Status};

/// The trapped are counted at whole minutes, or at longer steps if that would give more points.
const MOST_DELAYS: f64 = 600.0;
/// Square meters for each person in a refuge, from FEMA P-646.
const FLOOR_AREA: f64 = 0.93;

/// How many were moved to walkable ground, and how far in meters.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Moves {
    /// People, or refuges.
    pub count: f64,
    /// 0 if none was moved.
    pub mean: f64,
    /// The longest move.
    pub max: f64,
}

/// The totals of an [`Evacuation`](crate::Evacuation). The trapped include those with no route.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// Everyone, or `None` if no people were given.
    pub people: Option<f64>,
    /// In the order of [`Status::ALL`]. They add up to everyone.
    pub people_by_status: [f64; 5],
    /// Square meters, in the same order.
    pub area_by_status: [f64; 5],
    /// Those of the trapped whose own ground the hazard never reaches.
    pub trapped_on_spared_ground: f64,
    /// Delays, each with the people who would be trapped.
    pub trapped_by_delay: Vec<(f64, f64)>,
    /// The same delays, each with the square meters of walkable ground on which one would be.
    pub trapped_area_by_delay: Vec<(f64, f64)>,
    /// In the order of [`SPEEDS`], and last those whom no speed saves.
    pub people_by_needed_speed: [f64; 7],
    /// For each of the scene's refuges, the people who end up there.
    pub people_by_refuge: Vec<f64>,
    /// For each, the people who can reach it in time, and no other.
    pub without_another: Vec<f64>,
    /// Those who could reach a refuge in time but find no room, or `None` without capacities.
    pub without_place: Option<f64>,
    /// People who did not stand on walkable ground.
    pub moved_people: Moves,
    /// Refuges that did not.
    pub moved_refuges: Moves,
}

impl Moves {
    fn of(moves: impl Iterator<Item = (f64, f64)>) -> Self {
        let moved = moves.filter(|&(count, meters)| count > 0.0 && meters > 0.0);
        let (count, total, max) =
            moved.fold((0.0, 0.0, 0f64), |(all, total, max), (count, meters)| {
                (all + count, total + count * meters, max.max(meters))
            });
        Self { count, mean: if count > 0.0 { total / count } else { 0.0 }, max }
    }
}

impl Summary {
    pub(crate) fn new(
        scene: &Scene,
        departure: Departure,
        outcomes: &[Outcome],
        cells: &CellValues,
    ) -> Self {
        let (people, delays) = (scene.groups().iter().zip(outcomes), delays(scene, departure));
        let area = |row| scene.sizes().in_row(row).area();
        let walkable = || cells.iter(scene.ways().drawn_cells());
        let mut summary = Self {
            trapped_area_by_delay: by_delay(
                &delays,
                walkable().map(|(cell, own)| (own.deadline, area(cell.row))),
            ),
            people_by_refuge: vec![0.0; scene.refuge_names().len()],
            moved_people: Moves::of(
                scene.groups().iter().map(|group| (group.count, group.moved().unwrap_or(0.0))),
            ),
            moved_refuges: Moves::of(scene.refuges().moves.iter().map(|&meters| (1.0, meters))),
            ..Self::default()
        };
        if scene.people.is_some() {
            summary.people =
                Some(scene.groups().iter().fold(0.0, |total, group| total + group.count));
            summary.trapped_by_delay = by_delay(
                &delays,
                people.clone().map(|(group, outcome)| (outcome.deadline, group.count)),
            );
        }
        for (group, outcome) in people {
            summary.people_by_status[outcome.status.index()] += group.count;
            summary.people_by_needed_speed
                [outcome.needed_speed.map_or(SPEEDS.len(), usize::from)] += group.count;
            match outcome.refuge.filter(|_| outcome.status.survives()) {
                Some(refuge) => summary.people_by_refuge[refuge as usize] += group.count,
                None if scene.site.hazard.gate_at(scene.frame().to_pixel(group.position))
                    == f64::INFINITY =>
                {
                    summary.trapped_on_spared_ground += group.count
                }
                None => {}
            }
        }
        let refuges = scene.refuge_cells();
        for (cell, own) in walkable().filter(|&(cell, _)| refuges.get(cell).is_none()) {
            summary.area_by_status[Status::of(false, own.deadline, departure.delay).index()] +=
                area(cell.row);
        }
        summary.area_by_status[Status::Safe.index()] = refuges
            .spans()
            .iter()
            .fold(0.0, |sum, span| sum + span.cols.len() as f64 * area(span.row));
        summary
    }

    /// Counts the people where a plan puts them.
    pub(crate) fn follow(&mut self, parts: &[Part]) {
        self.people_by_refuge.fill(0.0);
        let without_place = self.without_place.insert(0.0);
        for Part { count, outcome, .. } in
            parts.iter().filter(|part| part.outcome.status.survives())
        {
            *outcome.refuge.map_or(&mut *without_place, |refuge| {
                &mut self.people_by_refuge[refuge as usize]
            }) += count;
        }
    }

    /// The people who do not get out at the study's delay.
    pub fn trapped(&self) -> f64 {
        self.people_by_status[Status::Trapped.index()]
            + self.people_by_status[Status::NoRoute.index()]
    }

    /// The same at the slowest of the [`SPEEDS`].
    pub fn trapped_if_slow(&self) -> f64 {
        self.people_by_needed_speed[1..].iter().sum()
    }

    /// The square meters that a refuge needs for the people who end up there.
    pub fn floor_area(&self, refuge: usize) -> f64 {
        self.people_by_refuge[refuge] * FLOOR_AREA
    }

    /// The refuges that anyone reaches, each with its people, the most first.
    pub fn busiest_refuges(&self) -> Vec<(usize, f64)> {
        let mut refuges: Vec<_> = self
            .people_by_refuge
            .iter()
            .copied()
            .enumerate()
            .filter(|&(_, people)| people > 0.0)
            .collect();
        refuges.sort_by(|a, b| b.1.total_cmp(&a.1));
        refuges
    }
}

fn delays(scene: &Scene, departure: Departure) -> Vec<f64> {
    let last = scene.hazard_range().map_or(0.0, |[_, last]| last).max(departure.delay);
    let step = if last <= MOST_DELAYS { 1.0 } else { (last / MOST_DELAYS / 10.0).ceil() * 10.0 };
    let mut delays: Vec<f64> = (0..=(last / step).ceil() as u32)
        .map(|steps| f64::from(steps) * step)
        .chain([departure.delay])
        .collect();
    delays.sort_by(f64::total_cmp);
    delays.dedup();
    delays
}

/// For each delay, the sum of the amounts whose deadlines it misses.
fn by_delay(delays: &[f64], amounts: impl Iterator<Item = (f64, f64)>) -> Vec<(f64, f64)> {
    let mut newly_trapped = vec![0.0; delays.len() + 1];
    amounts.for_each(|(deadline, amount)| {
        newly_trapped[delays.partition_point(|&delay| delay < deadline)] += amount
    });
    let totals = newly_trapped.into_iter().scan(0.0, |total, amount| {
        *total += amount;
        Some(*total)
    });
    delays.iter().copied().zip(totals).collect()
}
