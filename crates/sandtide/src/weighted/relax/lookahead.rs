//! Fetches the next tile from memory while this one is being relaxed.
//!
//! A window's rows are far apart, so the processor does not see them coming by itself.

use super::tiling::{Span, WIDTH};

const CACHE_LINE: usize = 64;

/// The addresses are only ever hints: nothing is read through them.
pub(super) struct Lookahead<F> {
    /// The grids to fetch from, or null.
    grids: [*const F; 5],
    next: usize,
    stride: usize,
    rows_left: usize,
}

impl<F> Lookahead<F> {
    pub fn new(
        times: *const F,
        inputs: [Option<&[F]>; 4],
        stride: usize,
        window: Option<[Span; 2]>,
    ) -> Self {
        let [a, b, c, d] = inputs.map(|input| input.map_or(std::ptr::null(), <[F]>::as_ptr));
        let start = |[rows, cols]: [Span; 2]| {
            (rows.cells.start * stride + cols.cells.start, rows.cells.len())
        };
        let (next, rows_left) = window.map_or((0, 0), start);
        Self { grids: [times, a, b, c, d], next, stride, rows_left }
    }

    /// Asks for one more row.
    #[inline(always)]
    pub fn advance(&mut self) {
        if self.rows_left == 0 {
            return;
        }
        for grid in self.grids {
            if !grid.is_null() {
                for line in 0..=WIDTH * size_of::<F>() / CACHE_LINE {
                    prefetch(
                        grid.wrapping_add(self.next).wrapping_byte_add(line * CACHE_LINE).cast(),
                    );
                }
            }
        }
        (self.next, self.rows_left) = (self.next + self.stride, self.rows_left - 1);
    }
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(super) fn prefetch(address: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
    // SAFETY: every x86-64 processor has this instruction, and it never faults on any address.
    unsafe { _mm_prefetch::<_MM_HINT_T1>(address) }
}

#[cfg(not(target_arch = "x86_64"))]
pub(super) fn prefetch(_: *const i8) {}
