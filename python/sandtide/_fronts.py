"""When each cell falls to an advancing front."""

from math import inf
from typing import Any, Literal, Unpack, get_args, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _arguments, _arrays, _native
from ._arguments import CellSizeLike, Corners
from ._arrays import Floats
from ._labels import takes_labels
from ._routes import Routes
from ._typing import ErodeOptions, FloodOptions, SpreadOptions, Wrapped

_UNBREAKABLE = 9
_FLOAT32_COUNTS_TO = 2**24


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
def spread(cost: Wrapped, sources: ArrayLike, **options: Unpack[SpreadOptions]) -> Wrapped: ...
@overload
def spread(cost: ArrayLike, sources: Wrapped, **options: Unpack[SpreadOptions]) -> Wrapped: ...
@overload
def spread(cost: ArrayLike, sources: ArrayLike, **options: Unpack[SpreadOptions]) -> Floats: ...
@takes_labels
def spread(
    cost: ArrayLike,
    sources: ArrayLike,
    *,
    start_times: ArrayLike = 0,
    hazard: ArrayLike | None = None,
    limit: float = inf,
    dtype: DTypeLike = np.float64,
    elevation: ArrayLike | None = None,
    cell_size: CellSizeLike = None,
    connectivity: int = 8,
    corners: Corners = "one-open",
    threads: int | None = None,
) -> Any:
    """Find the least travel time from any source to each cell: cost distance.

    A step from a to b takes ``length × (cost[a] + cost[b]) / 2 × slope factor``.

    Parameters
    ----------
    cost : array_like, 2-D
        Time for each unit of length, at least 0. ``inf``, NaN and masked cells are walls. In a
        boolean array, True is open ground of cost 1.
    sources : list of (row, column), or array_like
        In an array of the grid's shape, the cells that are not 0, NaN or masked. Sources on walls
        are left out with a warning; if none is left, that is an error.
    start_times : float or array_like
        One time for all, one for each listed source, or a grid.
    hazard : array_like, optional
        When each cell closes; see `escape`. ``inf``, NaN and masked mean never.
    limit : float
        Later times count as never, and are not searched.
    dtype : {float64, float32}
        The precision of the work and of the result. A C-ordered input of this type is not copied.
    elevation : array_like, optional
        Adds Tobler's slope factor, which is 1 on the flat. In the unit of `cell_size`; without
        one, a DataArray's declared unit is converted to meters. A cell without a finite elevation
        is a wall.
    cell_size : float or (height, width), optional
        Height and width are each a number, or one for each row. By default, meters on the ground
        for a DataArray with coordinates, and otherwise 1.
    connectivity : {8, 4}
    corners : {"one-open", "both-open", "any"}
        How many of the two cells that a diagonal step passes between must be open.
        ``"any"`` matches scikit-image, and lets a diagonal wall leak.
    threads : int, optional
        The most threads to use. By default, one for each core.

    Returns
    -------
    ndarray of `dtype`
        The time at each cell. Walls and cells that are never reached hold ``inf``. If a grid is a
        DataArray or a Dask array, so is the result.

    See Also
    --------
    spread_routes : The same, with routes and nearest sources.

    Examples
    --------
    >>> sandtide.spread([[1, 3, np.inf, 1]], [(0, 0)], cell_size=10)
    array([[ 0., 20., inf, inf]])
    """
    working = _arguments.precision(dtype)
    if any(map(_arrays.is_dask, (cost, sources, start_times, hazard, elevation))):
        from . import _chunked

        grids = {"cost": cost, "elevation": elevation, "hazard": hazard}
        rules = _chunked.Rules(working, connectivity, corners, threads)
        return _chunked.spread(grids, sources, start_times, limit, cell_size, rules)
    cost = _arrays.grid("cost", cost)
    plain = (
        (start_times, 0),
        (limit, inf),
        (1 if cell_size is None else cell_size, 1),
        (connectivity, 4),
    )
    counts_steps = (
        cost.dtype.kind == "b"
        and hazard is None
        and elevation is None
        and all(isinstance(given, int | float) and given == usual for given, usual in plain)
        and (working == np.float64 or cost.size <= _FLOAT32_COUNTS_TO)
    )
    times: Floats
    if counts_steps:
        _arguments.choice("corners", corners, get_args(Corners))
        places = _arguments.places("sources", sources, cost.shape)
        steps, on_walls = _native.spread_open(
            _arrays.flags(cost), places, _arguments.threads(threads)
        )
        times = steps.astype(working, copy=False)
    else:
        ground = _arguments.ground(cost, elevation, cell_size, connectivity, corners, working)
        question = _spread(ground, sources, start_times, hazard, limit)
        times, on_walls = _native.spread(question, False, _arguments.threads(threads))
    _arguments.warn_of_walls("sources", on_walls)
    return times


@overload
def spread_routes(
    cost: Wrapped, sources: ArrayLike, **options: Unpack[SpreadOptions]
) -> Routes[Wrapped]: ...
@overload
def spread_routes(
    cost: ArrayLike, sources: Wrapped, **options: Unpack[SpreadOptions]
) -> Routes[Wrapped]: ...
@overload
def spread_routes(
    cost: ArrayLike, sources: ArrayLike, **options: Unpack[SpreadOptions]
) -> Routes[Floats]: ...
@takes_labels
def spread_routes(
    cost: ArrayLike,
    sources: ArrayLike,
    *,
    start_times: ArrayLike = 0,
    hazard: ArrayLike | None = None,
    limit: float = inf,
    dtype: DTypeLike = np.float64,
    elevation: ArrayLike | None = None,
    cell_size: CellSizeLike = None,
    connectivity: int = 8,
    corners: Corners = "one-open",
    threads: int | None = None,
) -> Routes[Any]:
    """Run `spread` with the same parameters, and keep a quickest route to each cell.

    Returns
    -------
    Routes

    Examples
    --------
    >>> routes = sandtide.spread_routes([[1, 1, 1, 5]], [(0, 0), (0, 3)])
    >>> routes.nearest()
    array([[0, 0, 0, 1]])
    >>> routes.route((0, 2)).cells.tolist()
    [[0, 0], [0, 1], [0, 2]]
    """
    working = _arguments.precision(dtype)
    ground = _arguments.ground(cost, elevation, cell_size, connectivity, corners, working)
    question = _spread(ground, sources, start_times, hazard, limit)
    routes, on_walls = _native.spread(question, True, _arguments.threads(threads))
    _arguments.warn_of_walls("sources", on_walls)
    return Routes(routes)


def _spread(
    ground: _arguments.Ground,
    sources: ArrayLike,
    start_times: ArrayLike,
    hazard: ArrayLike | None,
    limit: float,
) -> _arguments.Spread:
    shape, dtype = ground.cost.shape, ground.cost.dtype
    places = _arguments.places("sources", sources, shape)
    return _arguments.Spread(
        ground,
        places,
        _arguments.start_times(start_times, places, shape, dtype),
        None if hazard is None else _arguments.hazard(hazard, shape, dtype),
        _arguments.number("limit", limit),
    )


@overload
def flood(elevation: Wrapped, sources: ArrayLike, **options: Unpack[FloodOptions]) -> Wrapped: ...
@overload
def flood(elevation: ArrayLike, sources: Wrapped, **options: Unpack[FloodOptions]) -> Wrapped: ...
@overload
def flood(elevation: ArrayLike, sources: ArrayLike, **options: Unpack[FloodOptions]) -> Floats: ...
@takes_labels
def flood(
    elevation: ArrayLike,
    sources: ArrayLike,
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
        minutes. It needs `level`.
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
