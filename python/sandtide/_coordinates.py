"""Which of a DataArray's coordinates place its cells, and whether they are evenly spaced."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _native, _units

if TYPE_CHECKING:
    from xarray import DataArray

# Shares of a cell: what is too little to matter, and the most that is put down to rounding.
_NEGLIGIBLE = 1 / 1000
_MOST_BINARY_ROUNDING = 1 / 4


class Coordinate(NamedTuple):
    name: Hashable
    centers: NDArray[np.float64]
    """By row and column, with a length of 1 where it does not vary."""
    unit: str
    is_angle: bool
    """Whether it is called a latitude or a longitude."""
    is_float32: bool

    def scaled(self, factor: float) -> "Coordinate":
        return self._replace(centers=self.centers * factor)


class Pair(NamedTuple):
    x: Coordinate
    y: Coordinate


class Spacing(NamedTuple):
    """One coordinate on a regular grid: at the outer corner, and its change by column and row."""

    corner: float
    across: float
    down: float

    def misfit(self, centers: NDArray[np.float64]) -> float:
        rows, cols = np.ogrid[: centers.shape[0], : centers.shape[1]]
        regular = self.corner + self.across * (cols + 0.5) + self.down * (rows + 0.5)
        return float(np.abs(centers - regular).max())

    def through(self, first: float) -> "Spacing":
        """The same steps, from a first cell with this center."""
        return self._replace(corner=first - (self.across + self.down) / 2)

    def step(self) -> float:
        return float(np.hypot(self.across, self.down))


def axis_of(array: "DataArray", key: Hashable) -> str | None:
    """Whether a dimension or a coordinate is "x" or "y"."""
    return _role(array, key)[0]


def of_dimension(plane: "DataArray", dim: Hashable) -> Coordinate | None:
    return _read(plane, dim) if dim in plane.coords and plane[dim].dtype.kind in "iuf" else None


def find(plane: "DataArray") -> Pair | None:
    """The dimensions' own coordinates, unless others say more about where the cells lie."""
    rows, cols = (of_dimension(plane, dim) for dim in plane.dims)
    if rows is None or cols is None:
        return _named_pair(plane)
    own = Pair(rows, cols) if is_transposed(plane) else Pair(cols, rows)
    if any(coordinate.is_angle or _native.meters_in(coordinate.unit) for coordinate in own):
        return own
    other = _named_pair(plane, skipped=plane.dims)
    if other is None:
        return own
    only_count = all((np.abs(np.diff(c.centers.ravel())) == 1).all() for c in own)
    follows_dimensions = all(1 in coordinate.centers.shape for coordinate in other)
    return other if only_count or follows_dimensions else own


def is_transposed(plane: "DataArray") -> bool:
    return axis_of(plane, plane.dims[0]) == "x" or axis_of(plane, plane.dims[1]) == "y"


def spacing(centers: NDArray[np.float64]) -> Spacing:
    """The regular spacing that is nearest to these centers."""
    first, across, down, _ = _native.spacing(np.ascontiguousarray(centers))
    return Spacing(0, across, down).through(first)


def is_even(coordinate: Coordinate) -> bool:
    """Whether its centers are regular, but for rounding."""
    return _native.spacing(np.ascontiguousarray(coordinate.centers))[3]


def slack(coordinate: Coordinate) -> float:
    """How far another's centers may be from these, and still be the same."""
    nearest = spacing(coordinate.centers)
    seen = nearest.misfit(coordinate.centers) if is_even(coordinate) else 0
    step = nearest.step()
    unseen = _binary_rounding(coordinate.centers, step) if coordinate.is_float32 or not step else 0
    return step * _NEGLIGIBLE + max(2 * seen, unseen)


def _is_single(centers: NDArray[np.float64]) -> bool:
    """Values that have been float32 may no longer be of that type."""
    with np.errstate(over="ignore"):
        return bool((centers == centers.astype(np.float32)).all())


def _noise(centers: NDArray[np.float64]) -> float:
    return 2.0**-23 if _is_single(centers) else 2.0**-50


def _binary_rounding(centers: NDArray[np.float64], step: float) -> float:
    rounding = float(np.abs(centers).max()) * _noise(centers)
    return min(rounding, step * _MOST_BINARY_ROUNDING) if step else rounding


def _role(array: "DataArray", key: Hashable) -> tuple[str | None, bool]:
    units, standard_name, axis = (
        str(array[key].attrs.get(name, "")) for name in ("units", "standard_name", "axis")
    )
    return _native.axis_role(units, standard_name, str(key), axis)


def _named_pair(plane: "DataArray", skipped: tuple[Hashable, ...] = ()) -> Pair | None:
    """An x and a y of one kind: lengths if there are such, or else angles."""
    found = {
        (axis, _is_angle(plane, key)): key
        for key, coordinate in plane.coords.items()
        if key not in skipped and coordinate.ndim > 0 and coordinate.dtype.kind in "iuf"
        if (axis := axis_of(plane, key))
    }
    for is_angle in False, True:
        if ("x", is_angle) in found and ("y", is_angle) in found:
            return Pair(*(_read(plane, found[axis, is_angle]) for axis in "xy"))
    return None


def _is_angle(plane: "DataArray", key: Hashable) -> bool:
    return _role(plane, key)[1]


def _read(plane: "DataArray", key: Hashable) -> Coordinate:
    centers = np.asarray(plane[key].variable.set_dims(plane.dims).values, np.float64)
    if (centers == centers[:1]).all():
        centers = centers[:1]
    if (centers == centers[:, :1]).all() and plane[key].ndim == 2:
        centers = centers[:, :1]
    unit, is_float32 = _units.declared(plane[key]), plane[key].dtype == np.float32
    return Coordinate(key, centers, unit, _is_angle(plane, key), is_float32)
