"""Staying ahead of a hazard."""

from typing import Any, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _arrays, _native
from ._arguments import CellSizeLike, Corners
from ._labels import takes_labels
from ._routes import Route, Routes, as_route
from ._typing import DeadlineOptions, Wrapped


@takes_labels
def escape(
    cost: ArrayLike,
    start: ArrayLike,
    safe: ArrayLike,
    hazard: ArrayLike,
    *,
    depart: float = 0,
    margin: float = 0,
    elevation: ArrayLike | None = None,
    cell_size: CellSizeLike = None,
    connectivity: int = 8,
    corners: Corners = "one-open",
    threads: int | None = None,
) -> Route | None:
    """Find the quickest way to safety, ahead of a hazard.

    The walker may be in a cell only before the hazard takes it, and stays in a cell until half of
    the step out of it is done. A tie loses.

    Parameters
    ----------
    cost : array_like, 2-D
        As in `spread`.
    start : (row, column)
        It must not be a wall.
    safe : list of (row, column), or array_like
        The cells that end the walk, given as `spread` takes its sources. The hazard never takes
        them.
    hazard : array_like
        When each cell is taken, for good. ``inf``, NaN and masked mean never.
    depart : float
        When the walker leaves.
    margin : float
        Makes the hazard come this much sooner everywhere.
    elevation, cell_size, connectivity, corners, threads
        As in `spread`.

    Returns
    -------
    Route or None
        None if there is no way out.

    Examples
    --------
    >>> sandtide.escape([[2, 2, 2]], (0, 0), [(0, 2)], [[9, 5, 0]], depart=1).times
    array([1., 3., 5.])
    >>> print(sandtide.escape([[2, 2, 2]], (0, 0), [(0, 2)], [[9, 5, 0]], depart=2))
    None
    """
    ground = _arguments.ground(cost, elevation, cell_size, connectivity, corners, np.float64)
    arrays, on_walls = _native.escape(
        _evacuation(ground, safe, hazard, margin),
        _arguments.cell("start", start, ground.cost.shape),
        _arguments.number("depart", depart),
        _arguments.threads(threads),
    )
    _arguments.warn_of_walls("safe", on_walls)
    return as_route(arrays)


@overload
def deadline(
    cost: Wrapped, safe: ArrayLike, hazard: ArrayLike, **options: Unpack[DeadlineOptions]
) -> Wrapped: ...
@overload
def deadline(
    cost: ArrayLike, safe: Wrapped, hazard: ArrayLike, **options: Unpack[DeadlineOptions]
) -> Wrapped: ...
@overload
def deadline(
    cost: ArrayLike, safe: ArrayLike, hazard: Wrapped, **options: Unpack[DeadlineOptions]
) -> Wrapped: ...
@overload
def deadline(
    cost: ArrayLike, safe: ArrayLike, hazard: ArrayLike, **options: Unpack[DeadlineOptions]
) -> NDArray[np.float64]: ...
@takes_labels
def deadline(
    cost: ArrayLike,
    safe: ArrayLike,
    hazard: ArrayLike,
    *,
    margin: float = 0,
    elevation: ArrayLike | None = None,
    cell_size: CellSizeLike = None,
    connectivity: int = 8,
    corners: Corners = "one-open",
    threads: int | None = None,
) -> Any:
    """Find how late one can leave each cell.

    `escape` succeeds when it departs before the cell's deadline, and only then. Unlike "the
    hazard's time here, less my walk", this sees routes that are cut further along, and walkers who
    stay ahead of the front.

    Parameters
    ----------
    cost, safe, hazard, margin, elevation, cell_size, connectivity, corners, threads
        As in `escape`.

    Returns
    -------
    ndarray of float64
        ``inf`` means no hurry, ``-inf`` no route at any time (walls too), and 0 or less too late
        from the start.

    See Also
    --------
    deadline_routes : The same, with the route that stays open longest.

    Examples
    --------
    >>> sandtide.deadline([[2, 2, 2]], [(0, 2)], [[9, 5, 0]])
    array([[ 2.,  4., inf]])
    """
    if any(map(_arrays.is_dask, (cost, safe, hazard, elevation))):
        from . import _chunked

        grids = {"cost": cost, "elevation": elevation, "hazard": hazard}
        rules = _chunked.Rules(np.dtype(np.float64), connectivity, corners, threads)
        return _chunked.deadline(grids, safe, margin, cell_size, rules)
    ground = _arguments.ground(cost, elevation, cell_size, connectivity, corners, np.float64)
    question = _evacuation(ground, safe, hazard, margin)
    times, _, on_walls = _native.deadline(question, False, _arguments.threads(threads))
    _arguments.warn_of_walls("safe", on_walls)
    return times


@overload
def deadline_routes(
    cost: Wrapped, safe: ArrayLike, hazard: ArrayLike, **options: Unpack[DeadlineOptions]
) -> Routes[Wrapped]: ...
@overload
def deadline_routes(
    cost: ArrayLike, safe: Wrapped, hazard: ArrayLike, **options: Unpack[DeadlineOptions]
) -> Routes[Wrapped]: ...
@overload
def deadline_routes(
    cost: ArrayLike, safe: ArrayLike, hazard: Wrapped, **options: Unpack[DeadlineOptions]
) -> Routes[Wrapped]: ...
@overload
def deadline_routes(
    cost: ArrayLike, safe: ArrayLike, hazard: ArrayLike, **options: Unpack[DeadlineOptions]
) -> Routes[NDArray[np.float64]]: ...
@takes_labels
def deadline_routes(
    cost: ArrayLike,
    safe: ArrayLike,
    hazard: ArrayLike,
    *,
    margin: float = 0,
    elevation: ArrayLike | None = None,
    cell_size: CellSizeLike = None,
    connectivity: int = 8,
    corners: Corners = "one-open",
    threads: int | None = None,
) -> Routes[Any]:
    """Run `deadline` with the same parameters, and keep each cell's route that stays open longest.

    Where several steps keep the deadline, the route takes the one with the shortest walk.

    Returns
    -------
    Routes

    Examples
    --------
    >>> routes = sandtide.deadline_routes([[2, 2, 2]], [(0, 2)], [[9, 5, 0]])
    >>> routes.route((0, 0)).times
    array([0., 2., 4.])
    """
    ground = _arguments.ground(cost, elevation, cell_size, connectivity, corners, np.float64)
    question = _evacuation(ground, safe, hazard, margin)
    times, routes, on_walls = _native.deadline(question, True, _arguments.threads(threads))
    _arguments.warn_of_walls("safe", on_walls)
    return Routes(routes, times)


def _evacuation(
    ground: _arguments.Ground, safe: ArrayLike, hazard: ArrayLike, margin: float
) -> _arguments.Evacuation:
    return _arguments.Evacuation(
        ground,
        _arguments.places("safe", safe, ground.cost.shape),
        _arguments.hazard(hazard, ground.cost.shape, np.float64),
        _arguments.number("margin", margin),
    )
