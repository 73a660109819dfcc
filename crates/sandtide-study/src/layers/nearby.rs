//! Which of a long list of refuges matter to a study.

use geo::{Coord, Line, Rect};

use crate::geometry::shapes::{at_share, length_of};

/// A route may go this many meters round, or to a refuge that is this much farther than the nearest.
pub(crate) const DETOUR: f64 = 2000.0;
/// Places along each side of a study from which the nearest refuges are looked for.
const SAMPLES: u32 = 32;

/// For each refuge, whether it is in or near the `core`, or about the nearest to some place there. A
/// refuge outside can only be the nearest to a place inside if it is so to a place on the rim. All are
/// bounds in meters.
pub(crate) fn matter(core: Rect, refuges: &[Rect]) -> Vec<bool> {
    let slack = DETOUR + core.width().max(core.height()) / f64::from(SAMPLES);
    let mut matter: Vec<bool> = refuges.iter().map(|own| gap(own.center(), core) == 0.0).collect();
    for side in core.to_lines() {
        for step in 0..SAMPLES {
            let place = at_share(side, f64::from(step) / f64::from(SAMPLES));
            let at_most =
                |own: &Rect| gap(place, *own) + length_of(Line::new(own.min(), own.max()));
            let nearest = refuges.iter().map(at_most).fold(f64::INFINITY, f64::min);
            for (matters, &own) in matter.iter_mut().zip(refuges) {
                *matters |= gap(place, own) <= nearest + slack;
            }
        }
    }
    matter
}

/// The meters from a point to some bounds.
pub(crate) fn gap(point: Coord, bounds: Rect) -> f64 {
    let x = point.x.clamp(bounds.min().x, bounds.max().x);
    let y = point.y.clamp(bounds.min().y, bounds.max().y);
    length_of(Line::new(point, Coord { x, y }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_refuge_to_any_place_matters_and_far_ones_do_not() {
        let rng = &mut fastrand::Rng::with_seed(1);
        let core = Rect::new((0.0, 0.0), (9e3, 4e3));
        for _ in 0..50 {
            let mut point = |span: f64| Coord { x: rng.f64() * span, y: rng.f64() * span };
            let shift = Coord { x: 1e5, y: 1e5 };
            let refuges: Vec<Rect> =
                (0..60).map(|_| point(2e5) - shift).map(|at| Rect::new(at, at)).collect();
            let matter = matter(core, &refuges);
            assert!(matter.iter().filter(|&&matters| matters).count() < 12);
            for place in (0..100).map(|_| point(4e3)) {
                let by_gap = |&a: &usize, &b: &usize| {
                    gap(place, refuges[a]).total_cmp(&gap(place, refuges[b]))
                };
                assert!(matter[(0..refuges.len()).min_by(by_gap).unwrap()]);
            }
        }
    }
}
