"""The least travel time to each cell."""

from math import inf
from typing import Any, Unpack, get_args, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _arguments, _arrays, _native, _wind
from ._arguments import CellSizeLike, Corners, Course, Duration, PlacesLike
from ._arrays import Floats
from ._labels import takes_labels
from ._routes import Routes
from ._typing import SpreadOptions, Wrapped

_FLOAT32_COUNTS_TO = 2**24


@overload
def spread(cost: Wrapped, sources: PlacesLike, **options: Unpack[SpreadOptions]) -> Wrapped: ...
@overload
def spread(cost: ArrayLike, sources: Wrapped, **options: Unpack[SpreadOptions]) -> Wrapped: ...
@overload
def spread(cost: ArrayLike, sources: PlacesLike, **options: Unpack[SpreadOptions]) -> Floats: ...
@takes_labels
def spread(
    cost: ArrayLike,
    sources: PlacesLike,
    *,
    start_times: ArrayLike = 0,
    hazard: ArrayLike | None = None,
    limit: Duration = inf,
    rate: str | None = None,
    any_angle: bool = False,
    heading: ArrayLike | None = None,
    elongation: ArrayLike | None = None,
    inward: bool = False,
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
        Later times count as never. With `rate`, also a timedelta or text such as "48h".
    rate : {"m/s", "m/min", "km/h", "ft/min", "ch/h"}, optional
        `cost` is a rate of spread in this unit, which a DataArray may also declare. Zero is a wall,
        and the result is in minutes. Without a `hazard`, it implies `any_angle`.
    any_angle : bool
        The front crosses cells in any direction, so that it is a circle and not an octagon.
        Results then agree between machines to 1e-9, and not always to the bit.
    heading, elongation : float or array_like, optional
        The front is an ellipse that runs fastest toward `heading`, in degrees clockwise, and is
        `elongation` times as long as it is broad, from 1 to 8. The cost is that of its head. They
        imply `any_angle`. On a map, a number counts from true north and a grid from the map's own.
        On a bare array, both count from row 0.
    inward : bool
        Gives the time to the sources, which differs with wind or slope.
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
    >>> sandtide.spread(np.ones((4, 5)), [(0, 0)], any_angle=True)[3, 3:].round(2)
    array([4.24, 5.  ])
    """
    working = _arguments.precision(dtype)
    limit = _arguments.limit(limit, rate)
    course = _wind.course(inward, any_angle, heading, elongation, hazard, rate)
    cost = _wind.costs(cost, rate, elevation, working)
    if any(
        map(_arrays.is_dask, (cost, sources, start_times, hazard, elevation, heading, elongation))
    ):
        from . import _chunked

        grids = {"cost": cost, "elevation": elevation, "hazard": hazard}
        rules = _chunked.Rules(working, connectivity, corners, threads)
        return _chunked.spread(grids, sources, start_times, limit, course, cell_size, rules)
    cost = _arrays.grid("cost", cost)
    plain = (
        (start_times, 0),
        (limit, inf),
        (1 if cell_size is None else cell_size, 1),
        (connectivity, 4),
    )
    counts_steps = (
        cost.dtype.kind == "b"
        and not course.any_angle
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
        question = _spread(ground, sources, start_times, hazard, limit, course)
        times, on_walls, overflow = _native.spread(question, False, _arguments.threads(threads))
        _arguments.warn_of_overflow(overflow)
    _arguments.warn_of_walls("sources", on_walls)
    return times


@overload
def spread_routes(
    cost: Wrapped, sources: PlacesLike, **options: Unpack[SpreadOptions]
) -> Routes[Wrapped]: ...
@overload
def spread_routes(
    cost: ArrayLike, sources: Wrapped, **options: Unpack[SpreadOptions]
) -> Routes[Wrapped]: ...
@overload
def spread_routes(
    cost: ArrayLike, sources: PlacesLike, **options: Unpack[SpreadOptions]
) -> Routes[Floats]: ...
@takes_labels
def spread_routes(
    cost: ArrayLike,
    sources: PlacesLike,
    *,
    start_times: ArrayLike = 0,
    hazard: ArrayLike | None = None,
    limit: Duration = inf,
    rate: str | None = None,
    any_angle: bool = False,
    heading: ArrayLike | None = None,
    elongation: ArrayLike | None = None,
    inward: bool = False,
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
    course = _wind.course(inward, any_angle, heading, elongation, hazard, rate)
    cost = _wind.costs(cost, rate, elevation, working)
    ground = _arguments.ground(cost, elevation, cell_size, connectivity, corners, working)
    question = _spread(ground, sources, start_times, hazard, _arguments.limit(limit, rate), course)
    routes, on_walls, overflow = _native.spread(question, True, _arguments.threads(threads))
    _arguments.warn_of_overflow(overflow)
    _arguments.warn_of_walls("sources", on_walls)
    return Routes(routes)


def _spread(
    ground: _arguments.Ground,
    sources: PlacesLike,
    start_times: ArrayLike,
    hazard: ArrayLike | None,
    limit: float,
    course: Course,
) -> _arguments.Spread:
    shape, dtype = ground.cost.shape, ground.cost.dtype
    places = _arguments.places("sources", sources, shape)
    return _arguments.Spread(
        ground,
        places,
        _arguments.start_times(start_times, places, shape, dtype),
        None if hazard is None else _arguments.hazard(hazard, shape, dtype),
        limit,
        course._replace(wind=_wind.values(course.wind, shape, dtype)),
    )
