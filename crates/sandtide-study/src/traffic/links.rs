//! The streets as queues see them: cut wherever routes can meet or end, with what each piece carries.

use std::ops::Range;

use crate::exposure::exposed::{Exposure, Location, Walk};
use crate::exposure::person::Person;
use crate::exposure::stretches::Step;
use crate::pace::{Mode, Pace};
use crate::support::ids::{PieceId, StreetId, StretchId, Waypoint};
use crate::traffic::channel::Channel;
use crate::units::{Meters, Minutes, Speed};

/// MATSim's: the meters of a standing car, and the meters a minute at which a gap runs back through a queue.
const CAR_LENGTH: f64 = 7.5;
const GAP_AMONG_CARS: f64 = 15_000.0 / 60.0;
/// People through a meter of width in a minute, from IMO MSC.1/Circ.1238.
pub(crate) const WALKERS_A_MINUTE: f64 = 1.3 * 60.0;
/// Weidmann's people on a square meter at a standstill, and the speed of a gap that goes with that flow.
const DENSEST_CROWD: f64 = 5.4;
const GAP_AMONG_WALKERS: f64 = 0.3 * 60.0;
/// Those who live along a link take their turn at its entrance, so that must not be far from them.
const LONGEST_WITH_HOMES: Meters = Meters(200.0);

pub(crate) struct Links {
    pub pieces: Vec<Piece>,
    /// For each stretch.
    piece_of: Vec<PieceId>,
}

pub(crate) struct Piece {
    pub street: StreetId,
    pub ends: [Waypoint; 2],
    stretches: Range<usize>,
}

/// A piece in one direction, for one mode. Cars and walkers do not hinder each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Link {
    pub piece: PieceId,
    pub is_reversed: bool,
    pub mode: Mode,
}

impl Link {
    /// Its position among all.
    pub fn index(self) -> usize {
        4 * self.piece.index() + 2 * usize::from(self.is_reversed) + self.mode as usize
    }

    pub fn opposite(self) -> Self {
        Self { is_reversed: !self.is_reversed, ..self }
    }
}

impl Links {
    /// `None` on the grid.
    pub fn new(exposure: &Exposure, persons: &[Person]) -> Option<Self> {
        let (_, stretches) = exposure.roads()?;
        let mut is_goal = vec![false; stretches.waypoint_count()];
        for &mode in exposure.ground.modes {
            for goal in exposure.goals(Walk::at(Pace { mode, speed: Speed(1.0) })) {
                is_goal[goal.waypoint] = true;
            }
        }
        let mut has_homes = vec![false; stretches.items.len()];
        for approach in persons.iter().filter_map(|person| person.approach) {
            let Location { way, share } = approach.location;
            has_homes[way as usize] |= 0.0 < share && share < 1.0;
        }
        let mut length = Meters::ZERO;
        let mut is_settled = false;
        let mut links = Self { pieces: Vec::new(), piece_of: Vec::new() };
        for (index, stretch) in stretches.items.iter().enumerate() {
            let [start, end] = stretch.ends;
            let is_long =
                (is_settled || has_homes[index]) && length + stretch.length > LONGEST_WITH_HOMES;
            let goes_on = !stretches.is_node(start) && !is_goal[start] && !is_long;
            length = if goes_on { length + stretch.length } else { stretch.length };
            is_settled = goes_on && is_settled || has_homes[index];
            match links.pieces.last_mut().filter(|_| goes_on) {
                Some(piece) => (piece.ends[1], piece.stretches.end) = (end, index + 1),
                None => links.pieces.push(Piece {
                    street: stretch.street,
                    ends: stretch.ends,
                    stretches: index..index + 1,
                }),
            }
            links.piece_of.push(PieceId::new(links.pieces.len() - 1));
        }
        Some(links)
    }

    /// Their indices are below this.
    pub fn count(&self) -> usize {
        4 * self.pieces.len()
    }

    /// Those that are open in a mode.
    pub fn open(&self, exposure: &Exposure, pace: Pace) -> impl Iterator<Item = Link> {
        let both_ways = move |piece| {
            [false, true].map(|is_reversed| Link { piece, is_reversed, mode: pace.mode })
        };
        let is_open = move |&link: &Link| {
            self.steps(link, exposure).take(1).all(|step| step.minutes(pace).is_finite())
        };
        PieceId::all(self.pieces.len()).flat_map(both_ways).filter(is_open)
    }

    pub fn piece_of(&self, stretch: StretchId) -> PieceId {
        self.piece_of[stretch]
    }

    pub fn of(&self, step: Step, mode: Mode) -> Link {
        Link { piece: self.piece_of[step.id], is_reversed: step.is_reversed, mode }
    }

    /// Where it begins, and where it ends.
    pub fn ends(&self, link: Link) -> [Waypoint; 2] {
        let [first, last] = self.pieces[link.piece].ends;
        if link.is_reversed { [last, first] } else { [first, last] }
    }

    /// In the order in which they are taken.
    pub fn steps<'a>(
        &self,
        link: Link,
        exposure: &'a Exposure,
    ) -> impl DoubleEndedIterator<Item = Step<'a>> + use<'a> {
        let (_, stretches) = exposure.roads().expect("there are links");
        let own = self.pieces[link.piece].stretches.clone();
        (0..own.len()).map(move |number| {
            let index = if link.is_reversed { own.end - 1 - number } else { own.start + number };
            stretches.step(StretchId::new(index), link.is_reversed)
        })
    }

    /// The time that it takes when it is empty, and the minute before which one must then enter it.
    pub fn timing(&self, link: Link, exposure: &Exposure, pace: Pace) -> (Minutes, Minutes) {
        let mut minutes = Minutes::ZERO;
        let mut latest = Minutes::INFINITY;
        for step in self.steps(link, exposure) {
            minutes = minutes + step.minutes(pace);
            latest = latest.min(step.stretch.gate.before(minutes));
        }
        (minutes, latest)
    }

    /// Its lanes, or for walkers its meters of width, and what each passes in a minute.
    pub fn breadth(&self, link: Link, exposure: &Exposure) -> (f64, f64) {
        let (network, _) = exposure.roads().expect("there are links");
        let street = self.pieces[link.piece].street;
        match (link.mode, network.streets[street].driving) {
            (Mode::Foot, _) => (network.road_of(street).width.0, WALKERS_A_MINUTE),
            (Mode::Car, Some(own)) => {
                (own.lanes[usize::from(link.is_reversed)], own.capacity / 60.0)
            }
            (Mode::Car, None) => (0.0, 0.0),
        }
    }

    /// In cars or walkers a minute.
    pub fn capacity(&self, link: Link, exposure: &Exposure) -> f64 {
        let (breadth, each) = self.breadth(link, exposure);
        breadth * each
    }

    /// All that its queue needs to know. `speed` is the usual one for walkers.
    pub fn channel(&self, link: Link, exposure: &Exposure, speed: Speed) -> Channel {
        let mut meters = Meters::ZERO;
        let mut gates: Vec<(f64, f64)> = Vec::new();
        for step in self.steps(link, exposure).rev() {
            // One is on this stretch before the next, so it matters only if it closes sooner.
            if step.stretch.gate.0 < gates.last().map_or(f64::INFINITY, |last| last.1) {
                gates.push((meters.0, step.stretch.gate.0));
            }
            meters = meters + step.stretch.length;
        }
        let (breadth, each) = self.breadth(link, exposure);
        let (density, gap_speed) = match link.mode {
            Mode::Foot => (breadth * DENSEST_CROWD, GAP_AMONG_WALKERS),
            Mode::Car => (breadth / CAR_LENGTH, GAP_AMONG_CARS),
        };
        let (Minutes(minutes), _) = self.timing(link, exposure, Pace { mode: link.mode, speed });
        Channel { capacity: breadth * each, meters: meters.0, minutes, density, gap_speed, gates }
    }
}
