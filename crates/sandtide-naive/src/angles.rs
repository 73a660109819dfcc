//! A front at any angle: every way through every wedge is searched for, until no cell improves.

use std::collections::{HashMap, VecDeque};

use crate::search::World;
use crate::waves::{At, Table, map};

const INF: f64 = f64::INFINITY;
const DISC: isize = 32;

/// Rows down and columns to the right.
type Move = (isize, isize);

/// A world, and what drives its front.
#[derive(Clone, Debug)]
pub struct Front {
    /// It has no hazard.
    pub world: World,
    /// Each cell's heading and elongation.
    pub wind: Option<[Table<f64>; 2]>,
    /// Whether the times are those of the way to the sources.
    pub inward: bool,
    /// For each cell, the time before which the front cannot enter it.
    pub floors: Option<Table<f64>>,
}

/// A ray's own pace and its sum of paces, each as an even part and a drift, and its height.
type Ray = [f64; 7];

impl Front {
    /// The earliest time at each cell.
    pub fn spread(&self, sources: &[(At, f64)]) -> Table<f64> {
        let world = &self.world;
        let sources: Vec<_> =
            sources.iter().filter(|&&(at, time)| !world.is_wall(at) && time < INF).collect();
        let cells: Vec<At> = sources.iter().map(|source| source.0).collect();
        let mut times = map(&world.cost, |_| INF);
        let mut offers = VecDeque::from_iter(sources.iter().map(|&&source| source));
        for &&(source, start) in &sources {
            let mut rays = HashMap::new();
            for away in
                (-DISC..=DISC).flat_map(|down| (-DISC..=DISC).map(move |right| (down, right)))
            {
                if let Some(ray) =
                    self.ray(source, away, &cells, &mut rays).filter(|_| away != (0, 0))
                {
                    let duration = self.duration(ray, source, away);
                    offers.push_back((
                        world.moved(source, away).unwrap(),
                        world.round(start + duration),
                    ));
                }
            }
        }
        let (moves, mut waiting) = (self.moves(), VecDeque::new());
        let mut is_waiting = map(&times, |_| false);
        loop {
            while let Some((at, time)) = offers.pop_front() {
                if time < times[at.0][at.1] {
                    times[at.0][at.1] = time;
                    let near = moves.iter().filter_map(|&away| world.moved(at, away));
                    waiting.extend(
                        near.filter(|near| {
                            !std::mem::replace(&mut is_waiting[near.0][near.1], true)
                        }),
                    );
                }
            }
            let Some(at) = waiting.pop_front() else { return times };
            is_waiting[at.0][at.1] = false;
            let wedges =
                (0..moves.len()).map(|index| [moves[index], moves[(index + 1) % moves.len()]]);
            let best = wedges.map(|wedge| self.through(at, wedge, &times)).fold(INF, f64::min);
            let best = best.max(self.floor(at));
            // The search below is only good to about this much.
            if best + 1e-14 * best.abs() < times[at.0][at.1] {
                offers.push_back((at, world.round(best)));
            }
        }
    }

    /// In order round the compass.
    fn moves(&self) -> Vec<Move> {
        let all = (-2..=2isize).flat_map(|down| (-2..=2isize).map(move |right| (down, right)));
        let is_step = |&(down, right): &Move| {
            rings((down, right)) == 1.0 || self.wind.is_some() && (down * right).abs() == 2
        };
        let mut moves: Vec<Move> = all.filter(is_step).collect();
        let angle = |&(down, right): &Move| (down as f64).atan2(right as f64);
        moves.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
        moves
    }

    /// A move on the ground.
    fn vector(&self, from: At, (down, right): Move) -> [f64; 2] {
        let mean = |sizes: &[f64]| {
            let rows = from.0.min(from.0.wrapping_add_signed(down))
                ..from.0.max(from.0.wrapping_add_signed(down));
            if down == 0 {
                sizes[from.0]
            } else {
                rows.map(|row| sizes[row] + sizes[row + 1]).sum::<f64>() / 2.0 / down.abs() as f64
            }
        };
        [down as f64 * mean(&self.world.heights), right as f64 * mean(&self.world.widths)]
    }

    /// At a cost of 1, a move v takes the first × |v|, less the others · v.
    fn pace(&self, at: At) -> [f64; 3] {
        let Some([heading, elongation]) = &self.wind else { return [1.0, 0.0, 0.0] };
        let e = (1.0 - elongation[at.0][at.1].powi(-2)).sqrt();
        let (east, north) =
            (heading[at.0][at.1] + if self.inward { 180.0 } else { 0.0 }).to_radians().sin_cos();
        [1.0, -e * north, e * east].map(|part| part / (1.0 - e))
    }

    fn height(&self, at: At) -> f64 {
        self.world.elevation.as_ref().map_or(0.0, |heights| heights[at.0][at.1])
    }

    fn floor(&self, at: At) -> f64 {
        self.floors.as_ref().map_or(-INF, |floors| floors[at.0][at.1])
    }

    /// The time that a ray takes from its source.
    fn duration(&self, ray: Ray, source: At, away: Move) -> f64 {
        let [down, right] = self.vector(source, away).map(|part| part / rings(away));
        ray[3] * down.hypot(right) - ray[4] * down - ray[5] * right
    }

    fn tobler(&self, rise: f64, length: f64) -> f64 {
        let slope = if self.inward { -rise } else { rise } / length;
        (3.5 * ((slope + 0.05).abs() - 0.05)).exp()
    }

    /// The mean cost on the way to a cell from the one that lies so far `away`.
    fn cost(&self, at: At, away: Move) -> f64 {
        let world = &self.world;
        let of = |away| {
            world
                .moved(at, away)
                .filter(|&at| !world.is_wall(at))
                .map_or(INF, |at| world.cost[at.0][at.1])
        };
        let ends = of((0, 0)) + of(away);
        match away {
            _ if ends == INF => INF,
            (down, right) if (down * right).abs() == 2 => {
                (ends + of((down / 2, right / 2)) + of((down.signum(), right.signum()))) / 4.0
            }
            _ if world.gate(world.moved(at, away).unwrap(), at) == -INF => INF,
            _ => ends / 2.0,
        }
    }

    /// The earliest arrival by the first of two steps, or from between them.
    fn through(&self, at: At, wedge: [Move; 2], times: &Table<f64>) -> f64 {
        let pace = self.pace(at);
        let [inner, outer] = wedge.map(|away| {
            let from = self
                .world
                .moved(at, away)
                .filter(|from| times[from.0][from.1] < INF && self.cost(at, away) < INF)?;
            let ([down, right], rise) =
                (self.vector(at, away), self.height(at) - self.height(from));
            let effort = (pace[0] * down.hypot(right) + pace[1] * down + pace[2] * right)
                * self.tobler(rise, down.hypot(right));
            let cost = self.cost(at, away);
            Some(Arm {
                arrival: times[from.0][from.1] + cost * effort,
                cost,
                effort,
                rise,
                vector: [down, right],
            })
        });
        let (Some(inner), Some(outer)) = (inner, outer) else {
            return inner.map_or(INF, |inner| inner.arrival);
        };
        let mix =
            |share: f64, of: &dyn Fn(&Arm) -> f64| of(&inner) + share * (of(&outer) - of(&inner));
        let straight =
            |share| mix(share, &|arm| arm.vector[0]).hypot(mix(share, &|arm| arm.vector[1]));
        let saved = |share| mix(share, &|arm| arm.vector[0].hypot(arm.vector[1])) - straight(share);
        let mut rate = inner.cost.min(outer.cost) * pace[0];
        if self.world.elevation.is_some() {
            let halfway = straight(0.5) * self.tobler(mix(0.5, &|arm| arm.rise), straight(0.5));
            rate *= (mix(0.5, &|arm| arm.effort) - halfway)
                .clamp(0.0, inner.effort.min(outer.effort) / 2.0)
                / saved(0.5);
        }
        let arrival = |share| mix(share, &|arm| arm.arrival) - rate * saved(share);
        let (mut low, mut high) = (0.0, 1.0);
        if inner.arrival.min(outer.arrival) - 2.0 * rate * saved(0.5) >= times[at.0][at.1] {
            return inner.arrival;
        }
        for _ in 0..45 {
            let [left, right] = [0.382, 0.618].map(|share| low + share * (high - low));
            (low, high) = if arrival(left) < arrival(right) { (low, right) } else { (left, high) };
        }
        inner.arrival.min(arrival(low.midpoint(high)))
    }

    fn ray(
        &self,
        source: At,
        away: Move,
        sources: &[At],
        known: &mut HashMap<Move, Option<Ray>>,
    ) -> Option<Ray> {
        if let Some(&ray) = known.get(&away) {
            return ray;
        }
        let ray = self.new_ray(source, away, sources, known);
        known.insert(away, ray);
        ray
    }

    fn new_ray(
        &self,
        source: At,
        away: Move,
        sources: &[At],
        known: &mut HashMap<Move, Option<Ray>>,
    ) -> Option<Ray> {
        let at = self.world.moved(source, away).filter(|&at| !self.world.is_wall(at))?;
        let own = self.pace(at).map(|part| part * self.world.cost[at.0][at.1]);
        let mut ray = [own[0], own[1], own[2], 0.0, 0.0, 0.0, self.height(at)];
        if away == (0, 0) {
            return Some(ray);
        }
        let (tall, wide) = (away.0.abs(), away.1.abs());
        let diagonal = (away.0 - away.0.signum(), away.1 - away.1.signum());
        let straight = if tall > wide { (diagonal.0, away.1) } else { (away.0, diagonal.1) };
        if sources.contains(&at)
            || tall == wide && self.cost(at, (-away.0.signum(), -away.1.signum())) == INF
        {
            return None;
        }
        let share = tall.min(wide) as f64 / rings(away);
        let mut behind = [0.0; 7];
        for (from, weight) in [(straight, 1.0 - share), (diagonal, share)]
            .into_iter()
            .filter(|&(_, weight)| weight > 0.0)
        {
            let other = self.ray(source, from, sources, known)?;
            (0..7).for_each(|part| behind[part] += weight * other[part]);
        }
        let [down, right] = self.vector(source, away);
        let slope = self.tobler(ray[6] - behind[6], down.hypot(right) / rings(away));
        (0..3).for_each(|part| {
            ray[3 + part] = behind[3 + part] + slope * (behind[part] + own[part]) / 2.0
        });
        // Over floors, a source starts at its own.
        (self.floor(source) + self.duration(ray, source, away) >= self.floor(at)).then_some(ray)
    }
}

#[derive(Clone, Copy)]
struct Arm {
    arrival: f64,
    cost: f64,
    effort: f64,
    rise: f64,
    vector: [f64; 2],
}

fn rings((down, right): Move) -> f64 {
    down.abs().max(right.abs()) as f64
}
