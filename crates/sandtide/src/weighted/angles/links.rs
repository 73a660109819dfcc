//! Links between the cells of a field that was spread at any angle.
//!
//! The front comes to most cells from between two steps. Each cell takes one of the two, by a threshold that
//! is evenly scattered along any route. So a chain of links keeps within a cell or two of the front's own path.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Angles;
use super::around::Around;
use super::fan::{Measure, Stride};
use super::rule::{self, Fan};
use crate::unit::Mask;
use crate::weighted::links::{self, ORIGIN, UNREACHED, link_of, offset_of};
use crate::weighted::number::Float;
use crate::weighted::origins::Origins;
use crate::weighted::relax::{Key, Seed};
use crate::{Cell, Engine, Grid, Result, memory};

/// Its multiples are spread over 0 to 1 as evenly as any number's.
const GOLDEN: f64 = 0.618_033_988_749_894_9;

pub(in crate::weighted) fn derive<F: Float>(
    angles: &Angles<'_, F>,
    times: &Grid<F>,
    seeds: &mut dyn Iterator<Item = Seed<F>>,
    engine: &Engine,
) -> Result<(Grid<u8>, Origins)> {
    let (mut links, origins) =
        links::first_links(times, seeds, engine, |cell| preferred(angles, times, cell))?;
    let rooted = rooted(angles, &links)?;
    untangle(angles, times, &mut links, rooted, engine)?;
    Ok((links, origins))
}

fn preferred<F: Float>(angles: &Angles<'_, F>, times: &Grid<F>, cell: Cell) -> u8 {
    let model = angles.model;
    let mut best = (f64::INFINITY, (0, 1));
    let mut offer =
        |arrival: f64, step| best = if arrival < best.0 { (arrival, step) } else { best };
    for fan in Around::fans(angles, times, cell) {
        let straight = rule::arm(&fan, model, 1, Stride::Straight);
        offer(straight.arrival, fan.on_grid(Stride::Straight.start(1)));
        for side in [-1, 1] {
            let mut inner = straight;
            for &[inside, stride] in model.strides().array_windows() {
                let outer = rule::arm(&fan, model, side, stride);
                let steps = [inside, stride].map(|stride| fan.on_grid(stride.start(side)));
                offer(outer.arrival, steps[1]);
                let blend = rule::blend(&fan, model, side, stride, [inner, outer]);
                if blend.arrival < outer.arrival {
                    let (sine, measure) =
                        (blend.gradient / blend.rate, |measure| fan.measure(side, stride, measure));
                    let along = measure(Measure::Altitude) * sine / (1.0 - sine * sine).sqrt();
                    let share = (along - measure(Measure::Foot)) * measure(Measure::PerEdge);
                    offer(blend.arrival, steps[usize::from(share > threshold(cell, steps))]);
                }
                inner = outer;
            }
        }
    }
    link_of(best.1)
}

/// From 0 to 1. It follows a count that either of the two steps changes by one.
fn threshold(cell: Cell, [inner, outer]: [(isize, isize); 2]) -> f64 {
    let count = cell.row as isize * (outer.1 - inner.1) - cell.col as isize * (outer.0 - inner.0);
    (count as f64 * GOLDEN).rem_euclid(1.0)
}

/// The cells whose links lead to a source. Others may lead into a loop, since with wind a link can lead to a
/// later cell, and where ground costs nothing, to an equal one.
fn rooted<F: Float>(angles: &Angles<'_, F>, links: &Grid<u8>) -> Result<Mask> {
    let (mut seen, mut rooted) = (Mask::new(links.shape())?, Mask::new(links.shape())?);
    let next = |&cell: &Cell| angles.terrain.moved(cell, offset_of(links[cell])?);
    for start in links.shape().cells().filter(|&cell| links[cell] != UNREACHED) {
        let (mut last, mut steps) = (start, 0);
        for cell in std::iter::successors(Some(start), next) {
            (last, steps) = (cell, steps + 1);
            if seen.contains(cell) {
                break;
            }
            seen.insert(cell);
        }
        if links[last] == ORIGIN || rooted.contains(last) {
            std::iter::successors(Some(start), next)
                .take(steps)
                .for_each(|cell| rooted.insert(cell));
        }
    }
    Ok(rooted)
}

/// Roots the other cells: by their own links where that will do, and else by the step that arrives first.
fn untangle<F: Float>(
    angles: &Angles<'_, F>,
    times: &Grid<F>,
    links: &mut Grid<u8>,
    mut rooted: Mask,
    engine: &Engine,
) -> Result<()> {
    let (terrain, shape, mut pulse) = (angles.terrain, times.shape(), engine.pulse());
    let (mut heap, mut offered) = (BinaryHeap::new(), 0u64);
    let mut look_from = |cell: Cell, own_link: u8, rooted: &Mask, heap: &mut BinaryHeap<_>| {
        let mut best = None;
        for fan in Around::fans(angles, times, cell) {
            for (side, &stride) in [-1, 1]
                .into_iter()
                .flat_map(|side| angles.model.strides().iter().map(move |stride| (side, stride)))
            {
                let step = fan.on_grid(stride.start(side));
                if !terrain.moved(cell, step).is_some_and(|near| rooted.contains(near)) {
                    continue;
                }
                let arrival = rule::arm(&fan, angles.model, side, stride).arrival;
                if arrival == f64::INFINITY {
                    continue;
                }
                let offer = (
                    Key::new(if link_of(step) == own_link { f64::NEG_INFINITY } else { arrival }),
                    link_of(step),
                );
                best = Some(best.map_or(offer, |best| offer.min(best)));
            }
        }
        // Of equal offers the oldest goes first, which links level ground breadth first.
        offered += 1;
        best.map_or(Ok(()), |(key, link)| {
            memory::push_on_heap(heap, Reverse((key, offered, shape.index_of(cell), link)))
        })
    };
    for cell in shape.cells().filter(|&cell| links[cell] != UNREACHED && !rooted.contains(cell)) {
        look_from(cell, links[cell], &rooted, &mut heap)?;
    }
    while let Some(Reverse((_, _, index, link))) = heap.pop() {
        let cell = shape.cell_at(index);
        if rooted.contains(cell) {
            continue;
        }
        pulse.beat(|| 1.0)?;
        rooted.insert(cell);
        links[cell] = link;
        for near in links::STEPS[..8 * angles.model.reach()]
            .iter()
            .filter_map(|&step| terrain.moved(cell, step))
        {
            if links[near] != UNREACHED && !rooted.contains(near) {
                look_from(near, links[near], &rooted, &mut heap)?;
            }
        }
    }
    debug_assert!(shape.cells().all(|cell| links[cell] == UNREACHED || rooted.contains(cell)));
    Ok(())
}
