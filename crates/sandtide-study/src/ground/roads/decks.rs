//! The heights of bridges and tunnels, which run evenly between their ends and not along the ground.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use geo::{Coord, Line};

use crate::geometry::shapes::length_of;
use crate::ground::roads::junctions::{Chain, Junctions};
use crate::support::ids::NodeId;
use crate::support::lists::Lists;

pub(super) fn length_of_chain(chain: &Chain) -> f64 {
    chain.points.array_windows().map(|&[start, end]| length_of(Line::new(start, end))).sum()
}

/// The height at each end of a deck, if it is known. One that is off the ground lies on the slope between
/// the two nearest that are on it.
pub(super) fn heights(
    junctions: &Junctions,
    is_grounded: &[bool],
    ground_at: impl Fn(Coord) -> Option<f64>,
) -> Vec<Option<f64>> {
    let decks = junctions.chains.iter().enumerate().filter(|(_, chain)| chain.is_deck);
    let ends = decks.flat_map(|(number, chain)| chain.ends.map(|end| (end.index(), number)));
    let decks_at = Lists::new(junctions.nodes.len(), ends);

    let mut heights = vec![None; junctions.nodes.len()];
    // Meters so far as bits, which keep the order of numbers from 0; the node; and the abutment.
    let mut queue = BinaryHeap::new();
    for node in NodeId::all(heights.len()) {
        if is_grounded[node] && !decks_at[node.index()].is_empty() {
            heights[node] = ground_at(junctions.nodes[node]);
            queue.extend(heights[node].map(|_| Reverse((0, node, node))));
        }
    }
    let mut nearest: Vec<Vec<(NodeId, f64)>> = vec![Vec::new(); heights.len()];
    while let Some(Reverse((bits, node, abutment))) = queue.pop() {
        let known = &mut nearest[node];
        if known.len() == 2 || known.iter().any(|&(own, _)| own == abutment) {
            continue;
        }
        let meters = f64::from_bits(bits);
        known.push((abutment, meters));
        for &number in &decks_at[node.index()] {
            let chain = &junctions.chains[number];
            let further = (meters + length_of_chain(chain)).to_bits();
            for end in chain.ends.into_iter().filter(|&end| !is_grounded[end]) {
                queue.push(Reverse((further, end, abutment)));
            }
        }
    }
    for node in NodeId::all(heights.len()).filter(|&node| !is_grounded[node]) {
        heights[node] = match nearest[node][..] {
            [(first, near), (second, far)] if far > 0.0 => {
                let both = heights[first].zip(heights[second]);
                both.map(|(a, b)| a + (b - a) * near / (near + far))
            }
            [(only, _), ..] => heights[only],
            [] => None,
        };
    }
    heights
}
