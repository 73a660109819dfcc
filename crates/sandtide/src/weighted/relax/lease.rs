//! How threads write to one field without a lock.

use std::marker::PhantomData;
use std::ops::Range;

use super::tiling::Span;
use crate::Grid;
use crate::weighted::number::Float;

/// A field in which threads work side by side.
pub(super) struct SharedField<'a, F> {
    values: *mut F,
    cols: usize,
    borrowed: PhantomData<&'a mut [F]>,
}

// SAFETY: the values are plain numbers, and are reached only through leases, which never conflict.
unsafe impl<F: Float> Sync for SharedField<'_, F> {}

impl<'a, F> SharedField<'a, F> {
    pub fn new(times: &'a mut Grid<F>) -> Self {
        let cols = times.shape().cols();
        Self { values: times.values_mut().as_mut_ptr(), cols, borrowed: PhantomData }
    }

    /// Where the times lie, for prefetching.
    pub fn address(&self) -> *const F {
        self.values
    }

    /// # Safety
    ///
    /// The `window` must be that of a tile of this grid, and while the lease lives there may be no
    /// other for that tile or one that touches it.
    pub unsafe fn lease(&self, window: [Span; 2]) -> Lease<'_, F> {
        debug_assert!(window[1].cells.end <= self.cols);
        Lease { field: self, window }
    }
}

/// The right to read a running tile's window, and to write its own cells. The schedule never runs
/// two tiles that touch, so no other thread writes this window or reads these cells.
pub(super) struct Lease<'a, F> {
    field: &'a SharedField<'a, F>,
    window: [Span; 2],
}

impl<F> Lease<'_, F> {
    /// The rows and the columns of the window.
    #[inline(always)]
    pub fn window(&self) -> &[Span; 2] {
        &self.window
    }

    /// The times in one of the window's rows of the grid.
    #[inline(always)]
    pub fn row(&self, row: usize) -> &[F] {
        let [rows, Span { cells: Range { start, end }, .. }] = &self.window;
        assert!(rows.cells.contains(&row));
        // SAFETY: spans lie on the grid, and the lease keeps writers out of the window.
        unsafe {
            std::slice::from_raw_parts(
                self.field.values.add(row * self.field.cols + start),
                end - start,
            )
        }
    }

    /// The tile's own cells in a line of the window.
    #[inline(always)]
    pub fn own_cells(&mut self, line: usize) -> &mut [F] {
        let [rows, cols] = &self.window;
        assert!(rows.own().contains(&line));
        let first = rows.cell_at(line) * self.field.cols + cols.cell_at(cols.own().start);
        // SAFETY: these cells lie on the grid, and the lease keeps every other thread from them.
        unsafe { std::slice::from_raw_parts_mut(self.field.values.add(first), cols.own().len()) }
    }
}
