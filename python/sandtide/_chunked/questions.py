"""Checks the arguments of `spread`, `flood` and `deadline`, and puts each to one window."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import dask.array
import numpy as np
from numpy.typing import ArrayLike

from .. import _arguments, _arrays, _native, _wind
from .._arguments import CellSizeLike, Corners, Course
from .._arrays import Floats, Shape
from .rounds import Problem, Rounds
from .work import Listed, Solved, Window

# Past this many cells, a grid whose chunks are mostly rim is worth a warning.
_LARGE_GRID = 10**7
_NARROW_CHUNK = 100


@dataclass(frozen=True)
class Rules:
    dtype: np.dtype[Any]
    connectivity: int
    corners: Corners
    threads: int | None

    def ground(self, window: Window) -> _arguments.Ground:
        cost, elevation = window.grids["cost"], window.grids.get("elevation")
        return _arguments.ground(
            cost, elevation, window.cell_size, self.connectivity, self.corners, self.dtype
        )

    def task_threads(self) -> int:
        # Dask already keeps each core busy with a chunk of its own.
        return _arguments.threads(self.threads) or 1


def spread(
    grids: Mapping[str, Any],
    sources: Any,
    start_times: Any,
    limit: float,
    course: Course,
    cell_size: CellSizeLike,
    rules: Rules,
) -> Any:
    wind = dict(zip(_wind.NAMES, course.wind or (), strict=False))
    same_wind = {name: given for name, given in wind.items() if np.ndim(given) == 0}
    wind_grids = {name: given for name, given in wind.items() if name not in same_wind}
    layers, listed = _gather({**grids, **wind_grids}, "sources", sources)
    shape, same_start = layers["cost"].shape, None
    if _arrays.is_dask(start_times):
        layers["start_times"] = _grid("start_times", start_times, shape)
    else:
        places = np.empty(0, np.uint8) if listed is None else listed.pairs.astype(np.uintp)
        times = _arguments.start_times(start_times, places, shape, rules.dtype)
        if times.ndim == 2:
            layers["start_times"] = times
        elif times.ndim == 1 and listed is not None:
            listed = Listed(listed.pairs, times)
        else:
            same_start = times
    ask = partial(_ask_spread, rules, same_start, limit, course._replace(wind=None), same_wind)
    if not course.any_angle:
        return _solve("spread", layers, listed, cell_size, rules, ask)
    times = _solve("spread", layers, listed, cell_size, rules, ask, _native.ANY_ANGLE_REACH)
    return times if limit == np.inf else times.map_blocks(_cut_at, limit, meta=times._meta)


def _cut_at(times: Floats, limit: float) -> Floats:
    """Windows at any angle keep later times, which their neighbors need."""
    return np.where(times.astype(np.float64) <= limit, times, times.dtype.type(np.inf))


def flood(
    elevation: Any,
    sources: Any,
    level: Floats | None,
    speed: float,
    cell_size: CellSizeLike,
    rules: Rules,
) -> Any:
    layers, listed = _gather({"elevation": elevation}, "sources", sources)
    reach = 1 if speed == np.inf else _native.ANY_ANGLE_REACH
    ask = partial(_ask_flood, rules, level, speed)
    return _solve("flood", layers, listed, cell_size, rules, ask, reach)


def deadline(
    grids: Mapping[str, Any], safe: Any, margin: float, cell_size: CellSizeLike, rules: Rules
) -> Any:
    layers, listed = _gather(grids, "safe", safe)
    layers["hazard"] = _grid("hazard", grids["hazard"], layers["cost"].shape)
    ask = partial(_ask_deadline, rules, _arguments.number("margin", margin))
    return _solve("deadline", layers, listed, cell_size, rules, ask)


def _ask_spread(
    rules: Rules,
    same_start: Any,
    limit: float,
    course: Course,
    same_wind: dict[str, Any],
    window: Window,
) -> Solved:
    ground, wind = rules.ground(window), same_wind | window.grids
    if "heading" in wind:
        given = wind["heading"], wind["elongation"]
        course = course._replace(wind=_wind.values(given, ground.cost.shape, rules.dtype))
    start_times = same_start if window.start_times is None else window.start_times
    hazard = window.grids.get("hazard")
    question = _arguments.Spread(
        ground, window.places, start_times, hazard, limit, course, window.known
    )
    times, _, overflow = _native.spread(question, False, rules.task_threads())
    return times, overflow


def _ask_flood(rules: Rules, level: Floats | None, speed: float, window: Window) -> Solved:
    connectivity = _arguments.choice("connectivity", rules.connectivity, (4, 8))
    question = _arguments.Flood(
        window.grids["elevation"],
        window.places,
        level,
        speed,
        _arguments.cell_size(window.cell_size, len(window.grids["elevation"])),
        connectivity,
        window.known,
    )
    return _native.flood(question, rules.task_threads())[0], None


def _ask_deadline(rules: Rules, margin: float, window: Window) -> Solved:
    hazard = window.grids["hazard"]
    question = _arguments.Evacuation(
        rules.ground(window), window.places, hazard, margin, window.known
    )
    return _native.deadline(question, False, rules.task_threads())[0], None


def _gather(
    grids: Mapping[str, Any], name: str, places: ArrayLike
) -> tuple[dict[str, Any], Listed | None]:
    """The grids that were given, all of one shape, with the places among them unless listed."""
    first_name, first = next(iter(grids.items()))
    layers = {first_name: _grid(first_name, first)}
    shape = layers[first_name].shape
    layers |= {
        n: _grid(n, grid, shape)
        for n, grid in grids.items()
        if grid is not None and n != first_name
    }
    if _arrays.is_dask(places):
        return layers | {"places": _grid(name, places, shape)}, None
    given: Any = _arguments.places(name, places, shape)
    return (
        (layers, Listed(given.astype(np.intp), None))
        if given.dtype == np.uintp
        else (layers | {"places": given}, None)
    )


def _grid(name: str, value: Any, shape: Shape | None = None) -> Any:
    if not _arrays.is_dask(value):
        return _arrays.grid(name, value, shape)
    if not isinstance(value, dask.array.Array):
        raise TypeError(f"{name} must be an array, not {type(value).__name__}")
    if np.isnan(value.shape).any():
        raise ValueError(f"{name} has chunks of unknown size; call .compute_chunk_sizes() on it")
    _arrays.require_grid(name, value.shape, shape)
    return value


def _solve(
    name: str,
    layers: dict[str, Any],
    listed: Listed | None,
    cell_size: CellSizeLike,
    rules: Rules,
    ask: Callable[[Window], Solved],
    reach: int = 1,
) -> Any:
    model = next(filter(_arrays.is_dask, layers.values()))
    chunks = tuple(tuple(size for size in axis if size > 0) for axis in model.chunks)
    if model.size > _LARGE_GRID and any(
        len(axis) > 1 and max(axis) < _NARROW_CHUNK for axis in chunks
    ):
        _arguments.warn(f"chunks of {model.chunksize} need many rounds; try .rechunk(2048)")
    grids = {
        key: grid.rechunk(chunks)
        if _arrays.is_dask(grid)
        else dask.array.from_array(grid, chunks, name=False)
        for key, grid in layers.items()
    }
    places_name, sign = ("safe", -1) if name == "deadline" else ("sources", 1)
    sizes = _arguments.cell_size(cell_size, model.shape[0])
    return Rounds(
        Problem(name, grids, places_name, listed, sizes, rules.dtype, ask, reach, sign)
    ).solve()
