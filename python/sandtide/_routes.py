"""Routes through a finished field."""

from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _native
from ._arrays import Floats
from ._results import Labels
from ._typing import Wrapped, plain_signature

if TYPE_CHECKING:
    import typing_extensions

    # The default lets a bare `Routes` be an annotation.
    _Times = typing_extensions.TypeVar("_Times", default=Any)
else:
    _Times = TypeVar("_Times")


class Route(NamedTuple):
    """A walk from cell to cell.

    Attributes
    ----------
    cells : ndarray of int, shape (n, 2)
        Rows and columns in the order that they are walked, both ends included.
        ``grid[tuple(route.cells.T)]`` gives a grid's values along the route. At any angle they are
        only its corners, with straight lines between them.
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


class Routes(Generic[_Times]):
    """A route for every cell that has one. `spread_routes` and `deadline_routes` make these.

    They can be pickled.

    Attributes
    ----------
    times : ndarray
        What `spread` or `deadline` gives for the same arguments. Treat it as read-only.
    """

    times: _Times

    @plain_signature
    def __init__(self, routes: _native.Routes, deadlines: Floats | None = None) -> None:
        self._routes, self._deadlines = routes, deadlines
        self._shape = routes.times().shape
        self._labeled(None)

    def _labeled(
        self, labels: Labels | None, owners: NDArray[np.intp] | None = None
    ) -> "Routes[Any]":
        """Makes its grids DataArrays, if there are labels. `owners` are each place's feature."""
        self._labels, self._owners = labels, owners
        times = self._routes.times() if self._deadlines is None else self._deadlines
        self.times = self._label(times)
        return self

    def _label(self, values: NDArray[Any]) -> Any:
        return values if self._labels is None else self._labels.put_on(values)

    def __reduce__(self) -> tuple[Any, ...]:
        routes = self._routes
        return _restore, (
            routes.times(),
            *routes.links(),
            self._deadlines,
            self._labels,
            self._owners,
        )

    @plain_signature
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

    @overload
    def nearest(self: "Routes[Wrapped]") -> Wrapped: ...  # type: ignore[overload-overlap]
    @overload
    def nearest(self) -> NDArray[np.intp]: ...
    @plain_signature
    def nearest(self) -> Any:
        """Find the source, or the safe cell, at the other end of each cell's route.

        Returns
        -------
        ndarray of int
            Its position in the list that was given, or in ``np.argwhere`` of the mask. For
            shapes, its feature's position. −1 where there is no route.
        """
        places = self._routes.nearest()
        return self._label(places if self._owners is None else np.append(self._owners, -1)[places])


def _restore(
    times: Floats,
    links: NDArray[np.uint8],
    origins: NDArray[np.uint32],
    is_inward: bool,
    wraps: bool,
    costs: Floats | None,
    deadlines: Floats | None,
    labels: Labels | None,
    owners: NDArray[np.intp] | None,
) -> Routes[Any]:
    """Pickles name this function, so its name and parameters stay. The engine checks the links."""
    # A pickle may come from a machine of another byte order, or lend its buffers unaligned.
    times, links, origins = (
        np.require(array, array.dtype.newbyteorder("="), ["C", "A"])
        for array in (times, links, origins)
    )
    costs = None if costs is None else np.require(costs, np.float32, ["C", "A"])
    if deadlines is not None and deadlines.shape != times.shape:
        raise ValueError("the stored routes are damaged: their deadlines are of another grid")
    return Routes(
        _native.Routes(times, links, origins, is_inward, wraps, costs), deadlines
    )._labeled(labels, owners)
