//! Gives each cell the label of the place that its links lead to.

use super::links::{UNREACHED, offset_of};
use crate::Grid;

/// The places must have their `labels`, and all other cells `none`.
pub(super) fn hand_down<T: Copy + Eq>(links: &Grid<u8>, wraps: bool, labels: &mut [T], none: T) {
    let (shape, links) = (links.shape(), links.values());
    let offsets: [_; 256] = std::array::from_fn(|link| offset_of(link as u8).unwrap_or_default());
    let strides = offsets.map(|(down, right)| down * shape.cols() as isize + right);
    if wraps {
        let next = |index: usize| {
            let near = shape.step(shape.cell_at(index), offsets[usize::from(links[index])], true);
            shape.index_of(near.expect("links stay on the grid"))
        };
        follow(links, labels, none, next);
    } else {
        let next = |index: usize| index.wrapping_add_signed(strides[usize::from(links[index])]);
        follow(links, labels, none, next);
    }
}

/// Each walk stops at the first label, so no cell is walked over more than twice.
#[inline(always)]
fn follow<T: Copy + Eq>(links: &[u8], labels: &mut [T], none: T, next: impl Fn(usize) -> usize) {
    // Most cells lead to one that has its label already, if rows are taken in the right order. So cells
    // whose links lead down wait for the way back up.
    for start in 0..links.len() {
        if labels[start] == none && links[start] != UNREACHED && next(start) <= start + 1 {
            walk(start, labels, none, &next);
        }
    }
    for start in (0..links.len()).rev() {
        if labels[start] == none && links[start] != UNREACHED {
            walk(start, labels, none, &next);
        }
    }
}

#[inline(always)]
fn walk<T: Copy + Eq>(start: usize, labels: &mut [T], none: T, next: impl Fn(usize) -> usize) {
    let mut end = next(start);
    while labels[end] == none {
        end = next(end);
    }
    let (mut at, label) = (start, labels[end]);
    while at != end {
        labels[at] = label;
        at = next(at);
    }
}
