//! Someone at home, under one hazard.

use sandtide_geo::Pixel;

use crate::exposure::exposed::{Exposure, Location, Walk};
use crate::ground::position::{Leg, Snap};
use crate::support::ids::RefugeId;
use crate::units::{Meters, Minutes, Speed};

#[derive(Clone, Copy)]
pub(crate) struct Person {
    pub pixel: Pixel,
    /// That of the ground that they stand on.
    pub gate: Minutes,
    /// The refuge that they stand in.
    pub shelter: Option<RefugeId>,
    /// `None` if there is no walkable ground within reach.
    pub approach: Option<Approach>,
}

/// Their straight walk to walkable ground.
#[derive(Clone, Copy)]
pub(crate) struct Approach {
    pub location: Location,
    pub to: Pixel,
    /// The walk on the flat that takes as long.
    pub meters: Meters,
    distance: Meters,
}

impl Person {
    pub fn new(pixel: Pixel, snap: Option<Snap>, exposure: &Exposure) -> Self {
        let approach = |Snap { position, meters: distance }| {
            let ground = &exposure.ground;
            let Leg { to, meters, .. } = ground.leg(pixel, ground.pixel_of(position), distance);
            Approach { location: exposure.locate(position), to, meters, distance }
        };
        Self {
            pixel,
            gate: exposure.threat.gate_at(pixel),
            shelter: exposure.refuges.holding(pixel, &exposure.ground),
            approach: snap.map(approach),
        }
    }

    pub fn leg(&self, approach: Approach) -> Leg {
        Leg { from: self.pixel, to: approach.to, meters: approach.meters }
    }

    /// How far they walk straight to walkable ground, or `None` if there is none within reach.
    pub fn moved(&self) -> Option<Meters> {
        if self.shelter.is_some() {
            Some(Meters::ZERO)
        } else {
            self.approach.map(|own| own.distance)
        }
    }

    /// The minute before which they must have gone in, if they stand in a refuge that counts.
    pub fn deadline_in_shelter(&self, walk: Walk, exposure: &Exposure) -> Minutes {
        match self.shelter {
            Some(refuge) if walk.may_end_in(refuge) => exposure.threat.at_foot(|| self.gate),
            _ => Minutes::NEG_INFINITY,
        }
    }

    /// The minute before which they must leave for the hazard not to stop their straight walk.
    pub fn deadline_of_approach(
        &self,
        approach: Approach,
        speed: Speed,
        exposure: &Exposure,
    ) -> Minutes {
        self.gate.min(exposure.threat.deadline_of(self.leg(approach), speed))
    }

    /// Given the waypoints' deadlines. They are charged their straight walk, and must stay ahead of the hazard on it.
    pub fn deadline(&self, deadlines: &[Minutes], walk: Walk, exposure: &Exposure) -> Minutes {
        let by_approach = |own| self.deadline_of_approach(own, walk.pace.speed, exposure);
        let by_approach = self.approach.map_or(Minutes::NEG_INFINITY, by_approach);
        self.deadline_within(by_approach, deadlines, walk, exposure)
    }

    /// The same if the deadline of their straight walk is known.
    pub fn deadline_within(
        &self,
        by_approach: Minutes,
        deadlines: &[Minutes],
        walk: Walk,
        exposure: &Exposure,
    ) -> Minutes {
        let in_shelter = self.deadline_in_shelter(walk, exposure);
        let Some(approach) = self.approach.filter(|_| in_shelter < Minutes::INFINITY) else {
            return in_shelter;
        };
        let by_ways = exposure.deadline_at(approach.location, deadlines, walk)
            - approach.meters / walk.pace.speed;
        by_ways.min(by_approach).max(in_shelter)
    }
}
