//! How many people each street must carry.

use std::collections::HashMap;

use crate::paths::Paths;
use crate::ways::{NONE, Spot};

/// The people that pass through a meter of width in a second, at most.
const FLOW: f64 = 1.3;
/// Only so many of the busiest are kept. On open ground every cell with people can start one.
const MOST_STREETS: usize = 200_000;
/// Stands for several spots, as [`NONE`] does for none.
const MANY: Spot = NONE - 1;

/// A stretch between two places where routes meet or part, in one direction.
#[derive(Clone, Debug)]
pub struct Street {
    /// In the order in which they are walked.
    pub spots: Vec<Spot>,
    /// Those who pass its end.
    pub people: f64,
    /// The most of them in any 60 seconds.
    pub peak: f64,
}

/// People who follow a route from its `stop`, and the minute at which they reach its end.
pub(crate) struct Walkers {
    pub stop: u32,
    pub count: f64,
    pub arrival: f64,
}

/// Seconds, each with the people who pass in it.
type Passings = Vec<(i64, f64)>;

impl Street {
    /// The meters that its busiest minute needs.
    pub fn width(&self) -> f64 {
        self.peak / 60.0 / FLOW
    }
}

/// For each spot, the only one that walkers come from, and the only one that they go on to.
struct Forks {
    before: Vec<Spot>,
    after: Vec<Spot>,
}

impl Forks {
    fn new(paths: &Paths, people: &[f64], spot_count: usize) -> Self {
        let mut forks = Self { before: vec![NONE; spot_count], after: vec![NONE; spot_count] };
        let note = |known: &mut Spot, spot: Spot| {
            *known = if [NONE, spot].contains(known) { spot } else { MANY }
        };
        for (stop, _) in paths.stops.iter().zip(people).filter(|&(_, &people)| people > 0.0) {
            let next = stop.next().map(|next| paths.stops[next as usize].spot);
            note(&mut forks.after[stop.spot as usize], next.unwrap_or(MANY));
            next.into_iter().for_each(|next| note(&mut forks.before[next as usize], stop.spot));
        }
        forks
    }

    fn is_at(&self, spot: Spot) -> bool {
        self.before[spot as usize] >= MANY || self.after[spot as usize] >= MANY
    }

    /// The spots of the street that ends with this step.
    fn street(&self, [last_but_one, last]: [Spot; 2]) -> Vec<Spot> {
        let back = |&spot: &Spot| (!self.is_at(spot)).then(|| self.before[spot as usize]);
        let mut spots: Vec<Spot> =
            [last].into_iter().chain(std::iter::successors(Some(last_but_one), back)).collect();
        spots.reverse();
        spots
    }
}

/// The busiest first. Lists of passings are handed down the routes, the shorter into the longer, so the work
/// follows the stops and the seconds that the evacuation takes, and not the length of each person's route.
pub(crate) fn streets(paths: &Paths, walkers: &[Walkers], spot_count: usize) -> Vec<Street> {
    let stops = &paths.stops;
    let mut people = vec![0.0; stops.len()];
    walkers.iter().for_each(|own| people[own.stop as usize] += own.count);
    for (index, stop) in stops.iter().enumerate().rev() {
        stop.next().into_iter().for_each(|next| people[next as usize] += people[index]);
    }
    let forks = Forks::new(paths, &people, spot_count);
    let last_step = |index: usize| {
        let next = stops[stops[index].next()? as usize].spot;
        (people[index] > 0.0 && forks.is_at(next)).then_some([stops[index].spot, next])
    };
    let mut streets = busiest(
        (0..stops.len()).filter_map(|index| Some((last_step(index)?, people[index]))).collect(),
    );
    let position: HashMap<[Spot; 2], usize> =
        streets.iter().enumerate().map(|(position, &(step, _))| (step, position)).collect();
    let (mut peaks, mut shared) = (vec![0.0; streets.len()], vec![Passings::new(); streets.len()]);

    let mut passing: HashMap<u32, Passings> = HashMap::new();
    walkers.iter().for_each(|own| {
        passing.entry(own.stop).or_default().push((second(own.arrival), own.count))
    });
    for (index, stop) in stops.iter().enumerate().rev() {
        let (Some(mut own), Some(next)) = (passing.remove(&(index as u32)), stop.next()) else {
            continue;
        };
        if let Some(&street) = last_step(index).and_then(|step| position.get(&step)) {
            tidy(&mut own);
            let all = &mut shared[street];
            all.extend(
                own.iter().map(|&(at, count)| (at - second(stops[next as usize].minutes), count)),
            );
            tidy(all);
            peaks[street] = peak(all);
            if paths.trees == 1 {
                *all = Passings::new();
            }
        }
        let onward = passing.entry(next).or_default();
        if own.len() > onward.len() {
            std::mem::swap(&mut own, onward);
        }
        onward.extend(own);
    }
    streets
        .drain(..)
        .zip(peaks)
        .map(|((step, people), peak)| Street { spots: forks.street(step), people, peak })
        .collect()
}

/// Adds up the people of each step, and keeps those with the most.
fn busiest(mut steps: Vec<([Spot; 2], f64)>) -> Vec<([Spot; 2], f64)> {
    tidy(&mut steps);
    steps.sort_by(|a, b| b.1.total_cmp(&a.1));
    steps.truncate(MOST_STREETS);
    steps
}

fn second(minute: f64) -> i64 {
    (minute * 60.0).round() as i64
}

/// Sorts amounts by their keys, and adds up those with the same.
fn tidy<Key: Copy + Ord>(amounts: &mut Vec<(Key, f64)>) {
    amounts.sort_by_key(|&(key, _)| key);
    amounts.dedup_by(|next, kept| {
        kept.1 += if next.0 == kept.0 { next.1 } else { 0.0 };
        next.0 == kept.0
    });
}

fn peak(passings: &Passings) -> f64 {
    let (mut first, mut within, mut most) = (0, 0.0, 0f64);
    for &(at, count) in passings {
        within += count;
        while passings[first].0 <= at - 60 {
            (within, first) = (within - passings[first].1, first + 1);
        }
        most = most.max(within);
    }
    most
}
