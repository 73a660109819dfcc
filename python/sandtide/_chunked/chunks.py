"""The geometry of chunks, and the cells along their seams."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import chain, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Index = tuple[int, int]
Cells = tuple[NDArray[np.intp], NDArray[np.intp]]
"""Rows and columns, as NumPy indexes by them."""


class Box(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int

    @property
    def shape(self) -> tuple[int, int]:
        return self.bottom - self.top, self.right - self.left

    def around(self, inner: "Box") -> Cells:
        """Its cells that are outside `inner`."""
        across, beside = np.arange(self.left, self.right), np.arange(inner.top, inner.bottom)
        full_rows = np.array([*range(self.top, inner.top), *range(inner.bottom, self.bottom)], int)
        side_cols = np.array([*range(self.left, inner.left), *range(inner.right, self.right)], int)
        rows = [full_rows.repeat(len(across)), np.tile(beside, len(side_cols))]
        cols = [np.tile(across, len(full_rows)), side_cols.repeat(len(beside))]
        return np.concatenate(rows), np.concatenate(cols)

    def local(self, cells: Cells) -> Cells:
        return cells[0] - self.top, cells[1] - self.left

    def holds(self, pairs: NDArray[np.intp]) -> NDArray[np.bool_]:
        rows, cols = pairs.T
        inside: NDArray[np.bool_] = (rows >= self.top) & (rows < self.bottom)
        inside &= (cols >= self.left) & (cols < self.right)
        return inside

    def within(self, outer: "Box") -> tuple[slice, slice]:
        top, left = self.top - outer.top, self.left - outer.left
        return slice(top, top + self.shape[0]), slice(left, left + self.shape[1])


class Chunk(NamedTuple):
    box: Box
    window: Box
    """The box and its frame. Where the grid wraps, its columns count on past the edge."""
    reach: int
    """The width of a whole frame."""

    def frame(self) -> Cells:
        return self.window.around(self.box)

    def rim(self) -> Cells:
        """Its own outermost cells, which are in its neighbors' frames."""
        top, left, bottom, right = self.box
        top, left = min(top + self.reach, bottom), min(left + self.reach, right)
        return self.box.around(
            Box(top, left, max(bottom - self.reach, top), max(right - self.reach, left))
        )


class Layout:
    """The chunks of a grid. It numbers the cells of all rims, so that one array can hold them."""

    def __init__(self, sizes: tuple[tuple[int, ...], ...], reach: int, wraps: bool) -> None:
        self._reach, self._wraps = reach, wraps
        self._edges = [np.cumsum([0, *axis]).tolist() for axis in sizes]
        self._counts = [len(axis) for axis in sizes]
        self.shape = rows, cols = self._edges[0][-1], self._edges[1][-1]
        self._row_slots, self._col_slots = (_number_seams(edges, reach) for edges in self._edges)
        self._row_slot_count = (int(self._row_slots.max()) + 1) * cols
        self.slot_count = self._row_slot_count + (int(self._col_slots.max()) + 1) * rows

    def __iter__(self) -> Iterator[Index]:
        return product(range(self._counts[0]), range(self._counts[1]))

    def __getitem__(self, index: Index) -> Chunk:
        (top, bottom), (left, right) = (
            e[i : i + 2] for e, i in zip(self._edges, index, strict=True)
        )
        (rows, cols), reach = self.shape, self._reach
        window = Box(max(top - reach, 0), left - reach, min(bottom + reach, rows), right + reach)
        if not self._wraps:
            window = window._replace(left=max(window.left, 0), right=min(window.right, cols))
        return Chunk(Box(top, left, bottom, right), window, reach)

    def neighbors(self, index: Index) -> list[Index]:
        """The chunks that its window covers. Where the grid wraps, it may be its own neighbor."""
        box, window, _ = self[index]
        spans = [
            (window.top, box.top, box.bottom, window.bottom),
            (window.left, box.left, box.right, window.right),
        ]
        near = []
        for edges, own, (first, start, end, last) in zip(self._edges, index, spans, strict=True):
            frame = (line % edges[-1] for line in chain(range(first, start), range(end, last)))
            near.append(sorted({own, *(bisect_right(edges, line) - 1 for line in frame)}))
        return [other for other in product(near[0], near[1]) if other != index or self._wraps]

    def slots(self, cells: Cells) -> NDArray[np.intp]:
        """The numbers of cells of rims or frames."""
        rows, cols = cells[0], cells[1] % self.shape[1]
        by_row = self._row_slots[rows] * self.shape[1] + cols
        by_col = self._row_slot_count + self._col_slots[cols] * self.shape[0] + rows
        slots: NDArray[np.intp] = np.where(by_row >= 0, by_row, by_col)
        return slots


def _number_seams(edges: list[int], reach: int) -> NDArray[np.intp]:
    """Numbers the first and last lines of each chunk from 0. The other lines get -1."""
    lines = np.unique(np.add.outer(edges, np.arange(-reach, reach)).clip(0, edges[-1] - 1))
    numbers = np.full(edges[-1], -1, np.intp)
    numbers[lines] = np.arange(len(lines))
    return numbers
