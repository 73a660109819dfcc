"""Routes through a finished field."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _native
from ._arrays import Field, Floats


class Route(NamedTuple):
    """A walk from cell to cell.

    Attributes
    ----------
    cells : ndarray of int, shape (n, 2)
        Rows and columns in the order that they are walked, both ends included.
        ``grid[tuple(route.cells.T)]`` gives a grid's values along the route.
    times : ndarray of float64, shape (n,)
        The time at the center of each cell.
    arrival : float
        The last of those times.
    """

    cells: NDArray[np.intp]
    times: NDArray[np.float64]
    arrival: float


def as_route(arrays: tuple[NDArray[np.intp], NDArray[np.float64]] | None) -> Route | None:
    return None if arrays is None else Route(*arrays, float(arrays[1][-1]))


class Routes:
    """A route for every cell that has one. `spread_routes` and `deadline_routes` make these.

    Attributes
    ----------
    times : ndarray
        What `spread` or `deadline` gives for the same arguments. Treat it as read-only.
    """

    def __init__(self, routes: _native.Routes, times: Floats) -> None:
        self._routes = routes
        self._shape = times.shape
        self._label: Callable[[NDArray[Any]], Field] = np.asarray
        self.times: Field = times

    def _labeled(self, label: Callable[[NDArray[Any]], Field]) -> "Routes":
        """Makes its grids DataArrays."""
        self._label, self.times = label, label(self.times)
        return self

    def route(self, cell: ArrayLike) -> Route | None:
        """Trace one cell's route.

        Parameters
        ----------
        cell : (row, column)

        Returns
        -------
        Route or None
            From `spread_routes`, the way from the nearest source to the cell, with the field's
            times. From `deadline_routes`, the way from the cell to safety, with times counted
            from leaving. None if the cell has no route.
        """
        return as_route(self._routes.route(_arguments.cell("cell", cell, self._shape)))

    def nearest(self) -> Field:
        """Find the source, or the safe cell, at the other end of each cell's route.

        Returns
        -------
        ndarray of int
            Its position in the list that was given, or in ``np.argwhere`` of the mask.
            −1 where there is no route.
        """
        return self._label(self._routes.nearest())
