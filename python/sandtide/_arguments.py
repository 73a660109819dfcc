"""Checks each argument, and gathers them into the questions that the native module takes."""

import datetime
import inspect
import numbers
import operator
import warnings
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, Protocol, TypeVar, get_args

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _arrays, _native
from ._arrays import Floats, Shape


class HasShapes(Protocol):
    @property
    def __geo_interface__(self) -> Any: ...


PlacesLike = ArrayLike | HasShapes | Sequence[HasShapes]
Corners = Literal["one-open", "both-open", "any"]
CellSizeLike = float | Sequence[ArrayLike] | NDArray[Any] | None
Duration = float | str | datetime.timedelta
Places = NDArray[np.uint8] | NDArray[np.uintp]
"""Flags in the grid's shape, or rows of (row, column)."""
Known = tuple[NDArray[np.uintp], Floats]
"""Cells and their times from outside, when the grid is a window on a larger one."""

_Choice = TypeVar("_Choice")


class CellSize(NamedTuple):
    height: float | Floats
    width: float | Floats
    wraps: bool = False
    """Whether the last column lies beside the first."""


class RoundTheGlobe(NamedTuple):
    """Stands for the `cell_size` of a grid that wraps."""

    cell_size: CellSizeLike


class Course(NamedTuple):
    inward: bool = False
    any_angle: bool = False
    wind: tuple[Floats, Floats] | None = None
    """The heading and the elongation."""


class Ground(NamedTuple):
    cost: Floats
    elevation: Floats | None
    cell_size: CellSize
    connectivity: int
    corners: str


class Spread(NamedTuple):
    ground: Ground
    sources: Places
    start_times: Floats
    hazard: Floats | None
    limit: float
    course: Course = Course()
    known: Known | None = None


class Flood(NamedTuple):
    elevation: Floats
    sources: Places
    level: Floats | None
    speed: float
    cell_size: CellSize
    connectivity: int
    known: Known | None = None


class Evacuation(NamedTuple):
    ground: Ground
    safe: Places
    hazard: Floats
    margin: float
    known: Known | None = None


def choice(name: str, value: object, allowed: Sequence[_Choice]) -> _Choice:
    for option in allowed:
        if isinstance(value, str | numbers.Real) and value == option:
            return option
    raise ValueError(f"{name} must be one of {', '.join(map(repr, allowed))}, not {value!r}")


def number(name: str, value: object) -> float:
    if isinstance(value, np.ndarray) and value.ndim == 0 and not np.ma.is_masked(value):
        value = value.item()
    if not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {type(value).__name__}")
    try:
        return float(value)
    except OverflowError:
        raise ValueError(f"{name} is too large") from None


def minutes(name: str, duration: Duration) -> float:
    if isinstance(duration, datetime.timedelta):
        return duration / datetime.timedelta(minutes=1)
    if not isinstance(duration, str):
        # NumPy's own timedelta passes for an integer, of whatever its unit is.
        if getattr(getattr(duration, "dtype", None), "kind", "") == "m":
            raise TypeError(f"{name} must be minutes, text or a datetime.timedelta")
        return number(name, duration)
    try:
        return _native.minutes_in(duration)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


def limit(value: Duration, rate: str | None) -> float:
    """Only a rate makes the result a time in a known unit."""
    if rate is None and isinstance(value, str | datetime.timedelta):
        raise TypeError(f"limit must be a number, not {type(value).__name__}, unless rate is given")
    return minutes("limit", value)


def flag(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name} must be True or False, not {type(value).__name__}")
    return bool(value)


def threads(value: int | None) -> int | None:
    if value is None:
        return None
    if not isinstance(value, numbers.Integral):
        raise TypeError(f"threads must be a whole number or None, not {value!r}")
    if value < 1:
        raise ValueError(f"threads must be at least 1, or None for every core, not {value}")
    return min(operator.index(value), 1 << 16)


def precision(dtype: DTypeLike) -> np.dtype[Any]:
    try:
        working = np.dtype(dtype)
    except TypeError:
        raise TypeError(f"dtype must be float64 or float32, not {dtype!r}") from None
    if working not in (np.float64, np.float32):
        raise ValueError(f"dtype must be float64 or float32, not {working}")
    return working


def cell_size(value: CellSizeLike, rows: int) -> CellSize:
    def extent(given: ArrayLike) -> float | Floats:
        extents = _arrays.floats("cell_size", _arrays.real("cell_size", given), np.float64)
        if extents.shape not in ((), (rows,)):
            raise ValueError(f"cell_size needs one value or {rows}, not shape {extents.shape}")
        return extents if extents.ndim else float(extents)

    pair: Any = 1 if value is None else value
    if isinstance(pair, RoundTheGlobe):
        return cell_size(pair.cell_size, rows)._replace(wraps=True)
    if not isinstance(pair, tuple | list) and np.ndim(pair) == 0:
        side = number("cell_size", pair)
        return CellSize(side, side)
    if len(pair) != 2:
        raise ValueError("cell_size must be a number or (height, width)")
    return CellSize(extent(pair[0]), extent(pair[1]))


def _pairs(name: str, pairs: NDArray[Any], shape: Shape) -> NDArray[np.uintp]:
    if pairs.dtype.kind not in "iu" or np.ma.is_masked(pairs):
        raise TypeError(f"{name} must give rows and columns as integers, not {pairs.dtype}")
    outside = ((pairs < 0) | (pairs >= shape)).any(axis=1)
    if outside.any():
        first = tuple(pairs[outside.argmax()].tolist())
        raise ValueError(f"{name}: cell {first} is outside the {shape[0]} x {shape[1]} grid")
    return np.ascontiguousarray(pairs, np.uintp)


def cell(name: str, value: Any, shape: Shape) -> tuple[int, int]:
    pair = _arrays.real(name, value)
    if pair.shape != (2,):
        raise ValueError(f"{name} must be one (row, column), not of shape {pair.shape}")
    row, col = _pairs(name, pair[None], shape)[0].tolist()
    return row, col


def places(name: str, value: Any, shape: Shape) -> Places:
    if (
        isinstance(value, tuple)
        and len(value) == 2
        and all(isinstance(v, np.ndarray) for v in value)
    ):
        raise TypeError(f"{name} looks like the result of np.nonzero; use np.argwhere or the mask")
    array = _arrays.real(name, value)
    if array.size == 0:
        raise ValueError(f"{name}: no cell is given")
    is_listed = isinstance(value, list | tuple) and isinstance(value[0], tuple)
    may_be_pairs = array.shape[-1:] == (2,) and array.ndim <= 2 and array.dtype.kind != "b"
    if array.shape == shape and not (may_be_pairs and is_listed):
        if may_be_pairs and array.dtype.kind != "f":
            raise ValueError(
                f"{name} could be cells or a mask on a grid of 2 columns; "
                "pass a list of tuples, or a boolean array"
            )
        return _arrays.flags(array)
    if not may_be_pairs:
        raise ValueError(
            f"{name} must be a list of (row, column) or an array of shape {shape}, "
            f"not of shape {array.shape}"
        )
    return _pairs(name, array.reshape(-1, 2), shape)


def start_times(value: ArrayLike, sources: Places, shape: Shape, dtype: DTypeLike) -> Floats:
    times = _arrays.real("start_times", value)
    is_listed = sources.dtype == np.uintp
    if times.shape not in ((), shape) and not (is_listed and times.shape == (len(sources),)):
        raise ValueError(
            f"start_times must be a number, one for each listed source, or of shape {shape}, "
            f"not of shape {times.shape}"
        )
    return _arrays.floats("start_times", times, dtype, masked=np.inf)


def hazard(value: ArrayLike, shape: Shape, dtype: DTypeLike) -> Floats:
    times = _arrays.grid("hazard", value, shape)
    if times.dtype.kind == "b":
        raise TypeError("hazard must hold times, not booleans; try np.where(taken, 0, np.inf)")
    return _arrays.floats("hazard", times, dtype)


def level(value: ArrayLike | None) -> Floats | None:
    if value is None:
        return None
    curve = _arrays.floats("level", _arrays.real("level", value), np.float64)
    if curve.ndim != 2 or curve.shape[1] != 2:
        raise ValueError(f"level must be a list of (time, level), not of shape {curve.shape}")
    return curve


def costs(value: NDArray[Any], dtype: DTypeLike) -> Floats:
    if value.dtype.kind == "b":
        value = np.array([np.inf, 1], dtype)[_arrays.flags(value)]
    return _arrays.floats("cost", value, dtype)


def ground(
    cost: ArrayLike,
    elevation: ArrayLike | None,
    size: CellSizeLike,
    connectivity: int,
    corners: Corners,
    dtype: DTypeLike,
) -> Ground:
    grid = costs(_arrays.grid("cost", cost), dtype)
    heights = None
    if elevation is not None:
        heights = _arrays.floats(
            "elevation", _arrays.grid("elevation", elevation, grid.shape), dtype
        )
    return Ground(
        grid,
        heights,
        cell_size(size, len(grid)),
        choice("connectivity", connectivity, (4, 8)),
        choice("corners", corners, get_args(Corners)),
    )


def warn_of_walls(name: str, on_walls: tuple[int, tuple[int, int]] | None) -> None:
    if on_walls is not None:
        count, first = on_walls
        cells = (
            f"cell {first} is a wall" if count == 1 else f"{count} cells are walls, from {first}"
        )
        warn(f"{name}: {cells}, and left out")


def warn_of_overflow(cell: tuple[int, int] | None) -> None:
    if cell is not None:
        warn(
            f"times grow too large to hold, first at cell {cell}, and count as never from there on"
        )


def warn(message: str) -> None:
    """Blames the first caller outside this package."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__name__", "").startswith("sandtide."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)
