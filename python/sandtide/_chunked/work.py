"""What a worker does with one chunk."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _arguments, _arrays
from .._arguments import CellSizeLike, Known, Places
from .._arrays import Floats
from .chunks import Chunk
from .tasks import Blocks


class Listed(NamedTuple):
    """Places that were given as a list, and their start times if each has its own."""

    pairs: NDArray[np.intp]
    start_times: Floats | None

    def select(self, chosen: NDArray[np.bool_]) -> "Listed":
        return Listed(
            self.pairs[chosen], None if self.start_times is None else self.start_times[chosen]
        )


class Window(NamedTuple):
    """A chunk and its frame, as the engine takes them."""

    grids: Blocks
    places: Places
    start_times: Floats | None
    cell_size: CellSizeLike
    known: Known


Solved = tuple[Floats, tuple[int, int] | None]
"""A window's times, and the first cell at which one overflowed."""


class Survey(NamedTuple):
    rims: Blocks
    few_places: NDArray[np.intp] | None
    """Its places, unless they outnumber its rim."""
    has_open_place: bool
    places_on_walls: int
    first_on_wall: tuple[int, int] | None


class Visit(NamedTuple):
    """All that is needed to solve a chunk, but for its own blocks."""

    chunk: Chunk
    frames: Blocks
    frame_times: Floats
    listed: Listed | None
    cell_size: CellSizeLike
    ask: Callable[[Window], Solved]

    def borders(self, blocks: Blocks) -> tuple[Floats, Floats, tuple[int, int] | None]:
        """The times on its rim and on its frame, and where on the whole grid one overflowed."""
        chunk, (times, cell) = self.chunk, self._solve(blocks)
        overflow = cell and (chunk.window.top + cell[0], chunk.window.left + cell[1])
        rim, frame = (times[chunk.window.local(cells)] for cells in (chunk.rim(), chunk.frame()))
        return rim, frame, overflow

    def times(self, blocks: Blocks) -> Floats:
        return np.ascontiguousarray(
            self._solve(blocks)[0][self.chunk.box.within(self.chunk.window)]
        )

    def _solve(self, blocks: Blocks) -> Solved:
        box, window, _ = self.chunk
        frame, grids = window.local(self.chunk.frame()), {}
        for name, block in _converted(blocks, self.frame_times.dtype).items():
            grids[name] = np.empty(window.shape, block.dtype)
            grids[name][box.within(window)], grids[name][frame] = block, self.frames[name]
        known = np.stack(frame, axis=1).astype(np.uintp), self.frame_times
        if self.listed is None:
            places, start_times = grids["places"], None
        else:
            places = (self.listed.pairs - (window.top, window.left)).astype(np.uintp)
            start_times = self.listed.start_times
        return self.ask(
            Window(grids, places, grids.get("start_times", start_times), self.cell_size, known)
        )


def survey(chunk: Chunk, listed: Listed | None, dtype: np.dtype[Any], blocks: Blocks) -> Survey:
    """Checks a chunk, so that messages can name cells of the whole grid, and gives its rims."""
    box, grids = chunk.box, _converted(blocks, dtype)
    corner = np.array([box.top, box.left])
    if "cost" in grids and (is_negative := grids["cost"] < 0).any():
        first = np.unravel_index(is_negative.argmax(), box.shape)
        cell = tuple((corner + first).tolist())
        cost = np.format_float_positional(float(grids["cost"][first]), trim="-")
        raise ValueError(f"cost: cell {cell} is negative ({cost})")
    _check_wind(grids, corner)
    pairs = _marked(grids["places"]) if listed is None else listed.pairs - corner
    is_open = np.ones(len(pairs), bool)
    for name in grids.keys() & {"cost", "elevation"}:
        is_open &= np.isfinite(grids[name][tuple(pairs.T)])
    on_walls, rim = pairs[~is_open] + corner, box.local(chunk.rim())
    return Survey(
        {name: grid[rim] for name, grid in grids.items()},
        pairs + corner if len(pairs) <= len(rim[0]) else None,
        bool(is_open.any()),
        len(on_walls),
        tuple(on_walls[0].tolist()) if len(on_walls) else None,
    )


def _marked(mask: NDArray[np.bool_]) -> NDArray[np.intp]:
    """`np.argwhere`, many times as fast."""
    return np.stack(np.divmod(np.flatnonzero(mask), mask.shape[1]), axis=1)


def _check_wind(grids: Blocks, corner: NDArray[np.intp]) -> None:
    for name, (least, most) in {"heading": (-720, 720), "elongation": (1, 8)}.items():
        if name in grids:
            is_wrong = np.isfinite(grids["cost"]) & ~(
                (least <= grids[name]) & (grids[name] <= most)
            )
            for first in np.argwhere(is_wrong)[:1]:
                cell, value = tuple((corner + first).tolist()), grids[name][tuple(first)]
                raise ValueError(
                    f"{name} must be from {least} to {most}, but cell {cell} holds {value}"
                )


def _converted(blocks: Blocks, dtype: np.dtype[Any]) -> Blocks:
    def convert(name: str, block: NDArray[Any]) -> NDArray[Any]:
        match name:
            case "cost":
                return _arguments.costs(block, dtype)
            case "hazard":
                return _arguments.hazard(block, block.shape, dtype)
            case "places":
                return _arrays.flags(block)
            case _:
                return _arrays.floats(
                    name, block, dtype, np.inf if name == "start_times" else np.nan
                )

    return {name: convert(name, _arrays.real(name, block)) for name, block in blocks.items()}
