//! What a hazard means for a place, a straight walk, or the foot of a refuge.

use std::sync::Arc;

use sandtide_geo::Pixel;

use crate::geometry::shapes::pieces_between;
use crate::ground::barriers::Barriers;
use crate::ground::position::Leg;
use crate::hazard::gates::Gates;
use crate::units::{Meters, Minutes, Speed};

#[derive(Clone)]
pub(crate) struct Threat {
    /// Travel has none.
    pub gates: Option<Arc<Gates>>,
    /// The time that it takes to get up a refuge. With none, the hazard never takes one.
    pub climb: Minutes,
    /// Whether the grid is walked. The cell in which a straight walk ends then has its own rule.
    pub is_on_cells: bool,
    /// Ground that is closed from the start, though the routes were chosen without knowing that.
    pub surprise: Option<Arc<Barriers>>,
}

impl Threat {
    /// The minute by which one must have left a position, or +∞.
    pub fn gate_at(&self, pixel: Pixel) -> Minutes {
        if self.surprise.as_ref().is_some_and(|barriers| barriers.cover(pixel)) {
            return Minutes::NEG_INFINITY;
        }
        self.gates.as_ref().map_or(Minutes::INFINITY, |gates| gates.at(pixel))
    }

    /// The earliest on a straight piece of road of so many meters.
    pub fn gate_along(&self, from: Pixel, to: Pixel, length: Meters) -> Minutes {
        let mut cuts = Vec::new();
        if let Some(gates) = &self.gates {
            gates.cut(from, to, &mut cuts);
        }
        if let Some(barriers) = &self.surprise {
            barriers.cut(from, to, &mut cuts);
        }
        let middles = pieces_between(cuts, length.0)
            .map(|piece| from.toward(to, (piece.start + piece.end) / 2.0));
        middles.map(|pixel| self.gate_at(pixel)).fold(Minutes::INFINITY, Minutes::min)
    }

    /// The minute before which one must be at a refuge, given the `gate` of the ground that it stands on.
    pub fn at_foot(&self, gate: impl FnOnce() -> Minutes) -> Minutes {
        if self.climb > Minutes::ZERO { gate() - self.climb } else { Minutes::INFINITY }
    }

    /// Visits each place where the hazard could stop a straight walk: its share of the walk, and the minute by
    /// which one must be past it.
    pub fn visit_gates(&self, leg: Leg, mut visit: impl FnMut(f64, Minutes)) {
        if let Some(gates) = &self.gates
            && leg.meters > Meters::ZERO
        {
            gates.along(leg.from, leg.to, |gate, passage| {
                if !self.is_on_cells || passage.end < 1.0 {
                    visit(passage.end, gate);
                }
            });
        }
        if self.surprise.as_ref().is_some_and(|own| !own.allow(leg.from, leg.to)) {
            visit(1.0, Minutes::NEG_INFINITY);
        }
    }

    /// The minute before which one must set out on a straight walk.
    pub fn deadline_of(&self, leg: Leg, speed: Speed) -> Minutes {
        let minutes = leg.meters / speed;
        let mut deadline = Minutes::INFINITY;
        self.visit_gates(leg, |share, gate| deadline = deadline.min(gate - minutes * share));
        deadline
    }

    /// The same for one that ends at a refuge.
    pub fn deadline_into_refuge(&self, leg: Leg, speed: Speed) -> Minutes {
        let by_climb = self.at_foot(|| self.gate_at(leg.to)) - leg.meters / speed;
        self.deadline_of(leg, speed).min(by_climb)
    }
}
