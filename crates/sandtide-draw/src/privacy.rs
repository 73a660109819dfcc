//! What a page may tell of where people live. One that is sent on shows no group under 10.

use sandtide_study::{Evacuation, Zone};

/// In people.
pub const LEAST_GROUP: f64 = 10.0;
/// No group is placed more finely than this many meters.
const SQUARE: f64 = 100.0;
/// Counts add up with a little rounding.
const ROUNDING: f64 = 1e-6;

/// Whom some words or a page are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// Anyone.
    Public,
    /// Those who may know of single homes.
    Planner,
}

impl Audience {
    /// As `--show-homes` has it.
    pub fn new(shows_homes: bool) -> Self {
        if shows_homes { Self::Planner } else { Self::Public }
    }

    pub(crate) fn of_report(evacuation: &Evacuation) -> Self {
        Self::new(evacuation.scene.description.report.show_homes)
    }

    /// Whether they may be told of the place of so many people.
    pub(crate) fn may_know(self, people: f64) -> bool {
        self == Self::Planner || is_group(people)
    }

    /// For each part of a known whole, whether they may be told of it. Those that are withheld make a group
    /// together, or else the whole less the others would give them away.
    pub(crate) fn may_know_each(self, parts: impl Iterator<Item = f64>) -> Vec<bool> {
        let parts = Vec::from_iter(parts);
        let mut is_told = Vec::from_iter(parts.iter().map(|&own| own == 0.0 || self.may_know(own)));
        let withheld: f64 =
            (0..parts.len()).filter(|&own| !is_told[own]).map(|own| parts[own]).sum();
        let others = (0..parts.len()).filter(|&own| is_told[own] && parts[own] > 0.0);
        let smallest = others.min_by(|&a, &b| parts[a].total_cmp(&parts[b]));
        if let Some(smallest) = smallest.filter(|_| withheld > 0.0 && !is_group(withheld)) {
            is_told[smallest] = false;
        }
        is_told
    }

    /// The zones whose counts they may be told.
    pub(crate) fn zones(self, zones: &[Zone]) -> impl DoubleEndedIterator<Item = &Zone> {
        let is_told = self.may_know_each(zones.iter().map(|zone| zone.people));
        zones.iter().zip(is_told).filter_map(|(zone, is_told)| is_told.then_some(zone))
    }
}

pub(crate) fn is_group(people: f64) -> bool {
    people > LEAST_GROUP - ROUNDING
}

/// Some people, and where they are.
#[derive(Clone, Copy, Default)]
pub(crate) struct Gathering {
    /// In meters across and down the map.
    pub at: [f64; 2],
    pub people: f64,
    pub trapped: f64,
    pub without_place: f64,
}

impl Gathering {
    fn take_in(&mut self, other: Self) {
        self.people += other.people;
        self.trapped += other.trapped;
        self.without_place += other.without_place;
        for axis in 0..2 {
            self.at[axis] += (other.at[axis] - self.at[axis]) * other.people / self.people;
        }
    }

    fn distance(&self, other: &Self) -> f64 {
        (self.at[0] - other.at[0]).hypot(self.at[1] - other.at[1])
    }
}

/// Groups of at least 10, each at the center of a square. Fewer than 10 in all make none.
///
/// A square with too few joins those beside it, in a quadtree. What is shown depends only on how many are in
/// each square, so no home's place within its own can be worked out.
pub(crate) fn gather(homes: impl Iterator<Item = Gathering>) -> Vec<Gathering> {
    let homes = homes.filter(|home| home.people > 0.0).map(in_its_square);
    let mut squares = Vec::from_iter(homes.map(|home| (z_order(home.at), home)));
    squares.sort_by_key(|&(key, _)| key);
    let mut groups = Vec::new();
    gather_within(&squares, &mut groups);
    groups.into_iter().map(in_its_square).collect()
}

fn in_its_square(own: Gathering) -> Gathering {
    Gathering { at: own.at.map(|meters| ((meters / SQUARE).floor() + 0.5) * SQUARE), ..own }
}

/// The bits of a square's column and row in turns, so that each quarter of the map sorts together.
fn z_order(at: [f64; 2]) -> u64 {
    let [col, row] = at.map(|meters| (meters / SQUARE) as u64);
    let mut key = 0;
    for bit in 0..u64::BITS - (col | row).leading_zeros().max(32) {
        key |= (col >> bit & 1) << (2 * bit) | (row >> bit & 1) << (2 * bit + 1);
    }
    key
}

/// Adds the groups among some squares. Gives those who are left over, if they make no group at all.
fn gather_within(squares: &[(u64, Gathering)], groups: &mut Vec<Gathering>) -> Option<Gathering> {
    let differing = squares.first()?.0 ^ squares.last()?.0;
    let first_group = groups.len();
    let rest = match differing.checked_ilog2() {
        None => Vec::from_iter(squares.iter().map(|square| square.1)),
        Some(bit) => {
            let quarter = |square: &(u64, Gathering)| square.0 >> (bit & !1);
            let quarters = squares.chunk_by(|a, b| quarter(a) == quarter(b));
            quarters.filter_map(|own| gather_within(own, groups)).collect()
        }
    };
    let mut pooled = *rest.first()?;
    for &other in &rest[1..] {
        pooled.take_in(other);
    }
    if is_group(pooled.people) {
        groups.push(pooled);
        return None;
    }
    if groups.len() == first_group {
        return Some(pooled);
    }
    for few in rest {
        let own = groups[first_group..].iter_mut();
        own.min_by(|a, b| a.distance(&few).total_cmp(&b.distance(&few)))?.take_in(few);
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn homes(seed: u64, moved_by: f64) -> Vec<Gathering> {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let side = rng.u32(1..60);
        let home = |_| Gathering {
            at: [0; 2].map(|_| f64::from(rng.u32(..side)) * SQUARE + moved_by),
            people: 4.0 * rng.f64(),
            trapped: 0.0,
            without_place: 0.0,
        };
        (0..seed * 7).map(home).collect()
    }

    #[test]
    fn everyone_is_in_a_group_of_ten_wherever_in_their_square_they_are() {
        for seed in 0..100 {
            let all: f64 = homes(seed, 0.0).iter().map(|home| home.people).sum();
            let [groups, moved] = [3.0, 96.0].map(|by| gather(homes(seed, by).into_iter()));
            let gathered: f64 = groups.iter().map(|group| group.people).sum();
            assert!((gathered - if all < 10.0 { 0.0 } else { all }).abs() < 1e-6, "seed {seed}");
            assert!(groups.iter().all(|group| group.people >= 10.0), "seed {seed}");
            assert!(groups.iter().map(|own| own.at).eq(moved.iter().map(|own| own.at)));
        }
    }
}
