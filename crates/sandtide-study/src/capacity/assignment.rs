//! Places groups in refuges of limited room: a flow of least cost, by successive shortest paths.
//!
//! Having no place is one more refuge, without a limit, and dearer than any chain of moves between the others.
//! So the cheapest plan also places the most people. Paths run over the refuges alone: a step from one to another
//! moves the group to which that matters least.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

/// No choice costs more.
pub(crate) const DEAREST: i64 = 1 << 40;

/// Costs, each with a group.
type CheapestFirst = BinaryHeap<Reverse<(i64, u32)>>;

/// A refuge that a group can reach, and what it costs to send one of them there.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Choice {
    pub refuge: u32,
    pub cost: i64,
}

pub(crate) struct Assignment {
    /// For each refuge, and last for having no place.
    room: Vec<f64>,
    /// What a place in each full refuge is worth. With these added, no move gains anything.
    prices: Vec<i64>,
    /// For each refuge and each other, its groups by the cost of moving there. Some have left since.
    moves: Vec<BTreeMap<u32, CheapestFirst>>,
    groups: Vec<Group>,
}

struct Group {
    choices: Vec<Choice>,
    /// Refuges, each with the people who go there.
    shares: Vec<(u32, f64)>,
}

/// The cheapest known way to one more place in a refuge: its cost, and the refuge and the group that it is moved from.
type Way = (i64, Option<(u32, u32)>);

impl Assignment {
    pub fn new(capacities: impl Iterator<Item = f64>) -> Self {
        let room: Vec<f64> = capacities.chain([f64::INFINITY]).collect();
        Self {
            prices: vec![0; room.len()],
            moves: vec![BTreeMap::new(); room.len()],
            room,
            groups: Vec::new(),
        }
    }

    /// Adds a group, and moves others if that is better.
    pub fn add(&mut self, mut count: f64, mut choices: Vec<Choice>) {
        choices.push(Choice {
            refuge: self.room.len() as u32 - 1,
            cost: DEAREST * self.room.len() as i64,
        });
        let group = self.groups.len() as u32;
        self.groups.push(Group { choices, shares: Vec::new() });
        while count > 0.0 {
            let (ways, end) = self.cheapest_way(group);
            let moves = || {
                std::iter::successors(Some(end), |refuge| Some(ways[refuge].1?.0))
                    .map(|to| (to, ways[&to].1))
            };
            let movable =
                moves().filter_map(|(_, from)| from).map(|(from, moved)| self.share(moved, from));
            let amount = movable.fold(count.min(self.room[end as usize]), f64::min);
            for (to, from) in moves() {
                if let Some((from, moved)) = from {
                    self.change(moved, from, -amount);
                }
                self.change(from.map_or(group, |(_, moved)| moved), to, amount);
            }
            self.room[end as usize] -= amount;
            count -= amount;
        }
    }

    /// For each group in the order of adding, its refuges with their people. `None` is having no place.
    pub fn into_shares(self) -> impl Iterator<Item = Vec<(Option<u32>, f64)>> {
        let nowhere = self.room.len() as u32 - 1;
        let named =
            move |(refuge, count)| (Some(refuge).filter(|&refuge| refuge != nowhere), count);
        self.groups.into_iter().map(move |group| group.shares.into_iter().map(named).collect())
    }

    /// Dijkstra's search to the first refuge with room, which is returned too. It brings the prices up to date.
    fn cheapest_way(&mut self, group: u32) -> (BTreeMap<u32, Way>, u32) {
        let start = |choice: &Choice| {
            Reverse((choice.cost + self.prices[choice.refuge as usize], choice.refuge, None))
        };
        let mut queue: BinaryHeap<_> =
            self.groups[group as usize].choices.iter().map(start).collect();
        let mut ways = BTreeMap::<u32, Way>::new();
        loop {
            let Reverse((cost, refuge, from)) =
                queue.pop().expect("having no place is always possible");
            if ways.contains_key(&refuge) {
                continue;
            }
            ways.insert(refuge, (cost, from));
            if self.room[refuge as usize] > 0.0 {
                for (&passed, &(own, _)) in &ways {
                    self.prices[passed as usize] += cost - own;
                }
                return (ways, refuge);
            }
            for (&to, groups) in &mut self.moves[refuge as usize] {
                let has_left = |moved: u32| {
                    self.groups[moved as usize].shares.iter().all(|share| share.0 != refuge)
                };
                while groups.peek().is_some_and(|&Reverse((_, moved))| has_left(moved)) {
                    groups.pop();
                }
                if let Some(&Reverse((more, moved))) =
                    groups.peek().filter(|_| !ways.contains_key(&to))
                {
                    let by_prices = self.prices[to as usize] - self.prices[refuge as usize];
                    queue.push(Reverse((cost + more + by_prices, to, Some((refuge, moved)))));
                }
            }
        }
    }

    fn share(&self, group: u32, refuge: u32) -> f64 {
        self.groups[group as usize]
            .shares
            .iter()
            .find(|share| share.0 == refuge)
            .map_or(0.0, |share| share.1)
    }

    fn change(&mut self, group: u32, refuge: u32, by: f64) {
        let before = self.share(group, refuge);
        let Group { choices, shares } = &mut self.groups[group as usize];
        shares.retain(|share| share.0 != refuge);
        shares.extend((before + by > 0.0).then_some((refuge, before + by)));
        // No one need ever be moved out of a refuge without a limit.
        if before == 0.0 && self.room[refuge as usize].is_finite() {
            let own =
                choices.iter().find(|choice| choice.refuge == refuge).expect("it was chosen").cost;
            for other in choices.iter().filter(|choice| choice.refuge != refuge) {
                self.moves[refuge as usize]
                    .entry(other.refuge)
                    .or_default()
                    .push(Reverse((other.cost - own, group)));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The fewest without a place, and then the least cost, by trying every refuge for every person.
    fn best(people: &[&Vec<Choice>], room: &mut [u32]) -> (u32, i64) {
        let Some((first, rest)) = people.split_first() else { return (0, 0) };
        let (lost, cost) = best(rest, room);
        let mut least = (lost + 1, cost);
        for choice in *first {
            if room[choice.refuge as usize] > 0 {
                room[choice.refuge as usize] -= 1;
                let (lost, cost) = best(rest, room);
                room[choice.refuge as usize] += 1;
                least = least.min((lost, cost + choice.cost));
            }
        }
        least
    }

    #[test]
    fn it_places_the_most_people_at_the_least_cost() {
        for seed in 0..400 {
            let rng = &mut fastrand::Rng::with_seed(seed);
            let mut room = [(); 4].map(|()| rng.u32(..4));
            let mut group = |_| {
                let choices = (0..4).filter_map(|refuge| {
                    let cost = rng.i64(0..9) * (DEAREST / 8);
                    rng.bool().then_some(Choice { refuge, cost })
                });
                (choices.collect::<Vec<_>>(), rng.usize(1..3))
            };
            let groups: Vec<_> = (0..6).map(&mut group).collect();
            let mut assignment = Assignment::new(room.into_iter().map(f64::from));
            for (choices, count) in &groups {
                assignment.add(*count as f64, choices.clone());
            }
            let mut lost = 0;
            let mut cost = 0;
            for ((choices, _), shares) in groups.iter().zip(assignment.into_shares()) {
                for (refuge, count) in shares {
                    match choices.iter().find(|choice| Some(choice.refuge) == refuge) {
                        Some(choice) => cost += choice.cost * count as i64,
                        None => lost += count as u32,
                    }
                }
            }
            let people: Vec<_> = groups
                .iter()
                .flat_map(|(choices, count)| std::iter::repeat_n(choices, *count))
                .collect();
            assert_eq!((lost, cost), best(&people, &mut room), "seed {seed}");
        }
    }
}
