"""When each cell crumbles, or floods."""

from math import inf
from typing import Any, Literal, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _arguments, _arrays, _native
from ._arguments import CellSizeLike, PlacesLike
from ._arrays import Floats
from ._labels import takes_labels
from ._typing import ErodeOptions, FloodOptions, Wrapped

_UNBREAKABLE = 9


@overload
def erode(strength: Wrapped, **options: Unpack[ErodeOptions]) -> Wrapped: ...
@overload
def erode(strength: ArrayLike, **options: Unpack[ErodeOptions]) -> NDArray[np.float64]: ...
@takes_labels
def erode(
    strength: ArrayLike,
    *,
    connectivity: int = 8,
    outside: Literal["solid", "empty"] = "solid",
    threads: int | None = None,
) -> Any:
    """Find the wave in which each cell falls.

    A cell of strength k falls in the wave after at least k of its neighbors are empty.

    Parameters
    ----------
    strength : array_like, 2-D
        0 is empty from the start. NaN, masked cells and strengths above the number of neighbors
        never fall.
    connectivity : {8, 4}
    outside : {"solid", "empty"}
        What lies beyond the edge.
    threads : int, optional
        The most threads to use. By default, one for each core.

    Returns
    -------
    ndarray of float64
        The wave, or ``inf`` for never.

    Examples
    --------
    >>> sandtide.erode([[0, 1, 1, 2]])
    array([[ 0.,  1.,  2., inf]])
    """
    given = _arrays.grid("strength", strength)
    values = np.ma.filled(given.astype(np.uint8) if given.dtype == bool else given, _UNBREAKABLE)
    if (values < 0).any():
        cell = tuple(np.argwhere(values < 0)[0].tolist())
        raise ValueError(f"strength: cell {cell} is negative ({values[cell]})")
    capped = np.fmin(np.ceil(values) if values.dtype.kind == "f" else values, _UNBREAKABLE)
    return _native.erode(
        np.ascontiguousarray(capped, np.uint8),
        _arguments.choice("connectivity", connectivity, (4, 8)),
        _arguments.choice("outside", outside, ("solid", "empty")) == "empty",
        _arguments.threads(threads),
    )


@overload
def flood(elevation: Wrapped, sources: PlacesLike, **options: Unpack[FloodOptions]) -> Wrapped: ...
@overload
def flood(elevation: ArrayLike, sources: Wrapped, **options: Unpack[FloodOptions]) -> Wrapped: ...
@overload
def flood(elevation: ArrayLike, sources: PlacesLike, **options: Unpack[FloodOptions]) -> Floats: ...
@takes_labels
def flood(
    elevation: ArrayLike,
    sources: PlacesLike,
    *,
    level: ArrayLike | None = None,
    speed: float = inf,
    cell_size: CellSizeLike = None,
    connectivity: int = 8,
    dtype: DTypeLike = np.float64,
    threads: int | None = None,
) -> Any:
    """Find the water level, or the time, at which each cell floods.

    Low ground behind a dike stays dry until the dike is overtopped.

    Parameters
    ----------
    elevation : array_like, 2-D
        Infinite, NaN and masked cells are walls. A DataArray that declares another unit is
        converted to meters, and then all levels are meters, in `level` and in the result.
    sources : list of (row, column), or array_like
        Where the water comes from, as in `spread`.
    level : list of (time, level), optional
        The water level over time: linear between the points, and constant after the last.
    speed : float
        How far the front moves in the unit of `level`'s times: meters a minute, if those are
        minutes. It needs `level` and 8 neighbors, and the front then runs at any angle.
    cell_size, connectivity, dtype, threads
        As in `spread`.

    Returns
    -------
    ndarray of `dtype`
        Without `level`, the least highest elevation on any path from a source. With it, the time
        at which the water arrives. ``inf`` means never.

    Examples
    --------
    >>> sandtide.flood([[0, 3, 1, 7]], [(0, 0)])
    array([[0., 3., 3., 7.]])
    >>> sandtide.flood([[0, 3, 1, 7]], [(0, 0)], level=[(0, 0), (30, 6)], speed=0.5)
    array([[ 0., 15., 17., inf]])
    """
    working = _arguments.precision(dtype)
    points, speed = _arguments.level(level), _arguments.number("speed", speed)
    if _arrays.is_dask(elevation) or _arrays.is_dask(sources):
        from . import _chunked

        rules = _chunked.Rules(working, connectivity, "any", threads)
        return _chunked.flood(elevation, sources, points, speed, cell_size, rules)
    heights = _arrays.grid("elevation", elevation)
    question = _arguments.Flood(
        _arrays.floats("elevation", heights, working),
        _arguments.places("sources", sources, heights.shape),
        points,
        speed,
        _arguments.cell_size(cell_size, len(heights)),
        _arguments.choice("connectivity", connectivity, (4, 8)),
    )
    times, on_walls = _native.flood(question, _arguments.threads(threads))
    _arguments.warn_of_walls("sources", on_walls)
    return times
