"""Visits chunks in rounds, until no frame improves. Only the cells along seams come here."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _arguments
from .._arguments import CellSize
from .._arrays import Floats
from . import work
from .chunks import Box, Index, Layout
from .tasks import Blocks, Tasks, bundled, held, joined
from .work import Listed, Solved, Survey, Visit, Window

_log = logging.getLogger("sandtide")


class Problem(NamedTuple):
    name: str
    grids: dict[str, Any]
    """Dask arrays with the same chunks."""
    places_name: str
    listed: Listed | None
    cell_size: CellSize
    dtype: np.dtype[Any]
    ask: Callable[[Window], Solved]
    reach: int
    """The width of a chunk's frame."""
    sign: int
    """1 if an earlier time is better, and -1 if a later one is."""


class Rounds:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._layout = Layout(
            next(iter(problem.grids.values())).chunks, problem.reach, problem.cell_size.wraps
        )
        # Places are mostly few, and then only the survey reads them.
        grids = dict(problem.grids)
        places = {"places": grids.pop("places")} if "places" in grids else {}
        self._held = held(grids)
        self._tasks = Tasks(joined(self._held, places))
        self._seams: Blocks = {}
        # Times here are multiplied by the sign, so that less is always better.
        self._best = np.full(self._layout.slot_count, np.inf, problem.dtype)
        self._last_frames: dict[Index, Floats] = {}

    def solve(self) -> Any:
        """Runs the rounds, and gives a lazy array that solves each chunk once more."""
        # Each waiting chunk, and the best of the times that it has not seen.
        waiting = dict.fromkeys(self._survey(), -np.inf)
        rounds, visits, overflows = 0, 0, {}
        while waiting:
            due = self._due(waiting)
            found = self._tasks.run("sandtide-visit", {at: self._visit(at).borders for at in due})
            for index, (rim, frame, overflow) in found.items():
                overflows[index] = overflow
                self._record(index, rim, frame)
                del waiting[index]
            for index in {near for at in due for near in self._layout.neighbors(at)}:
                if (news := self._news(index)) is not None:
                    waiting[index] = min(news, waiting.get(index, np.inf))
            rounds, visits = rounds + 1, visits + len(due)
            _log.info("round %d: solved %d chunks, %d in all", rounds, len(due), visits)
        _arguments.warn_of_overflow(min(filter(None, overflows.values()), default=None))
        finish = {index: self._visit(index).times for index in self._layout}
        # The result holds nothing on a cluster, so it can be computed after the client has closed.
        tasks = Tasks(bundled(self._problem.grids))
        return tasks.array(f"sandtide-{self._problem.name}", finish, self._problem.dtype)

    def _survey(self) -> list[Index]:
        """Gathers the inputs along the seams, and gives the chunks that the field grows from."""
        layout, dtype = self._layout, self._problem.dtype
        jobs = {
            at: partial(work.survey, layout[at], self._listed(layout[at].box), dtype)
            for at in layout
        }
        surveys = self._tasks.run("sandtide-survey", jobs)
        for index, survey in surveys.items():
            slots = layout.slots(layout[index].rim())
            for name, rim in survey.rims.items():
                if name not in self._seams:
                    self._seams[name] = np.zeros(layout.slot_count, rim.dtype)
                self._seams[name][slots] = rim
        _report_walls(self._problem.places_name, list(surveys.values()))
        places = [survey.few_places for survey in surveys.values() if survey.few_places is not None]
        if self._problem.listed is None and len(places) == len(surveys):
            self._list_places(np.concatenate(places))
        starts = [index for index, survey in surveys.items() if survey.has_open_place]
        # At any angle, a source also sets the cells near it in other chunks.
        beside = [near for at in starts if self._problem.reach > 1 for near in layout.neighbors(at)]
        return starts + beside

    def _list_places(self, pairs: NDArray[np.intp]) -> None:
        """Swaps a sparse mask for a list, so that no visit has to read it."""
        grids = {name: grid for name, grid in self._problem.grids.items() if name != "places"}
        self._problem = self._problem._replace(grids=grids, listed=Listed(pairs, None))
        self._tasks = Tasks(self._held)
        del self._seams["places"]

    def _due(self, waiting: dict[Index, float]) -> list[Index]:
        """A chunk lets a neighbor with better news go first, which spares it a second visit."""
        return [
            index
            for index, news in sorted(waiting.items())
            if all(news <= waiting.get(near, np.inf) for near in self._layout.neighbors(index))
        ]

    def _record(self, index: Index, rim: Floats, frame: Floats) -> None:
        chunk, sign = self._layout[index], self._problem.sign
        self._last_frames[index] = sign * frame
        slots = self._layout.slots(chunk.rim())
        self._best[slots] = np.minimum(self._best[slots], sign * rim)

    def _news(self, index: Index) -> float | None:
        """The best time on a chunk's frame that beats what its last visit found there."""
        best = self._best[self._layout.slots(self._layout[index].frame())]
        better = best[best < self._last_frames.get(index, np.inf)]
        return float(better.min()) if len(better) else None

    def _visit(self, index: Index) -> Visit:
        problem, chunk = self._problem, self._layout[index]
        slots, rows = (
            self._layout.slots(chunk.frame()),
            slice(chunk.window.top, chunk.window.bottom),
        )
        height, width = (e if isinstance(e, float) else e[rows] for e in problem.cell_size[:2])
        frames = {name: seams[slots] for name, seams in self._seams.items()}
        times = problem.sign * self._best[slots]
        return Visit(chunk, frames, times, self._listed(chunk.window), (height, width), problem.ask)

    def _listed(self, box: Box) -> Listed | None:
        listed = self._problem.listed
        if listed is None:
            return None
        cols = self._layout.shape[1]
        turns = range(box.left // cols, (box.right - 1) // cols + 1)
        moved = [listed._replace(pairs=listed.pairs + np.array([0, turn * cols])) for turn in turns]
        pairs, times = zip(*(own.select(box.holds(own.pairs)) for own in moved), strict=True)
        return Listed(np.concatenate(pairs), None if times[0] is None else np.concatenate(times))


def _report_walls(name: str, surveys: list[Survey]) -> None:
    count = sum(survey.places_on_walls for survey in surveys)
    first = min((survey.first_on_wall for survey in surveys if survey.first_on_wall), default=None)
    if any(survey.has_open_place for survey in surveys):
        _arguments.warn_of_walls(name, None if first is None else (count, first))
    elif count == 0:
        raise ValueError(f"{name}: no cell is given")
    elif count == 1:
        raise ValueError(f"{name}: cell {first} is a wall")
    else:
        raise ValueError(f"{name}: all {count} cells are walls, the first at {first}")
