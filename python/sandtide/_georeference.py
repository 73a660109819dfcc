"""Where a DataArray lies, from its coordinates and the CF attributes that rioxarray writes."""

from collections.abc import Hashable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _arguments, _native

if TYPE_CHECKING:
    from xarray import DataArray

_AXES = {
    "x": ("x", "lon", "longitude", "easting", "projection_x_coordinate"),
    "y": ("y", "lat", "latitude", "northing", "projection_y_coordinate"),
}
_METERS = ("", "m", "meter", "meters", "metre", "metres")
_WAY_OUT = "or pass cell_size"


def axis_of(array: "DataArray", dim: Hashable) -> str | None:
    attributes = array[dim].attrs
    names = (dim, attributes.get("axis"), attributes.get("standard_name"))
    return next((axis for axis in _AXES for n in names if str(n).lower() in _AXES[axis]), None)


def require_lined_up(name: str, plane: "DataArray", first_name: str, first: "DataArray") -> None:
    def refuse(difference: str) -> ValueError:
        advice = f"`{name}.rio.reproject_match({first_name})` puts it on the same grid"
        return ValueError(f"{name} does not line up with {first_name}: {difference}; {advice}")

    if plane.shape != first.shape:
        raise refuse(f"it has shape {plane.shape}, not {first.shape}")
    for dim, first_dim in zip(plane.dims, first.dims, strict=True):
        if {axis_of(plane, dim), axis_of(first, first_dim)} == {"x", "y"}:
            raise refuse("its rows are the other's columns")
        ours, theirs = _centers(plane, dim), _centers(first, first_dim)
        if ours is not None and theirs is not None:
            slack = max(_slack(ours), _slack(theirs))
            if not np.allclose(ours, theirs, rtol=0, atol=slack):
                span = f"{ours[0]} to {ours[-1]}, against {theirs[0]} to {theirs[-1]}"
                raise refuse(f"its {dim} coordinates differ ({span})")
    system, first_system = _system(plane), _system(first)
    if system is not None and first_system is not None and system != first_system:
        corner = {axis_of(first, dim): float(first[dim][0]) for dim in first.dims}
        if not _native.is_same_system(system, first_system, [corner.get(a, 0.0) for a in "xy"]):
            raise refuse("it has another coordinate system")


def cell_size(planes: Mapping[str, "DataArray"]) -> _arguments.CellSizeLike:
    """Meters on the ground, from grids that line up. None if they lie nowhere."""
    system = next(filter(None, map(_system, planes.values())), None)
    for name, plane in planes.items():
        placement = _placement(name, plane)
        if placement is None:
            continue
        system = system or _implied_system(name, plane)
        try:
            heights, widths, warnings = _native.ground_sizes(name, plane.shape, placement, system)
        except ValueError as error:
            # What follows the cause is advice for the command line.
            cause = str(error).split(";")[0]
            advice = "give it its system, as with `.rio.write_crs(4326)`"
            if axis_of(plane, plane.dims[0]) == "x":
                advice = "transpose it, so that latitude comes first"
            raise ValueError(f"{cause}; {advice}, {_WAY_OUT}") from None
        for warning in warnings:
            _arguments.warn(warning)
        return [rows[0] if len(set(rows)) == 1 else rows for rows in (heights, widths)]
    return None


def with_system_of(planes: Iterable["DataArray"], array: "DataArray") -> "DataArray":
    """Gives `array` the system of the first plane that has one, if it has none itself."""
    for plane in planes if _system(array) is None else ():
        if (name := _mapping_name(plane)) is not None and _system(plane) is not None:
            array = array.assign_coords({name: plane.coords[name].variable})
            array.encoding["grid_mapping"] = name
            break
    return array


def _centers(plane: "DataArray", dim: Hashable) -> NDArray[Any] | None:
    return plane[dim].values if dim in plane.coords and plane[dim].dtype.kind in "iuf" else None


def _slack(centers: NDArray[Any]) -> float:
    """A thousandth of a cell, and the rounding of the type that holds the coordinates."""
    step = abs(float(centers[-1]) - float(centers[0])) / max(len(centers) - 1, 1)
    rounding = np.spacing(np.abs(centers).max()) if centers.dtype.kind == "f" else 0
    return step / 1000 + 2 * float(rounding)


def _mapping_name(plane: "DataArray") -> Hashable | None:
    given = plane.encoding.get("grid_mapping", plane.attrs.get("grid_mapping"))
    return next((name for name in (given, "spatial_ref", "crs") if name in plane.coords), None)


def _mapping(plane: "DataArray") -> Mapping[Any, Any]:
    name = _mapping_name(plane)
    return {} if name is None else plane.coords[name].attrs


def _system(plane: "DataArray") -> str | None:
    """Well-known text, or a code."""
    mapping = _mapping(plane)
    given = mapping.get("crs_wkt") or mapping.get("spatial_ref") or plane.attrs.get("crs")
    return None if given is None else str(given).removeprefix("+init=")


def _implied_system(name: str, plane: "DataArray") -> str | None:
    units = {str(plane[dim].attrs.get("units", "")).lower() for dim in plane.dims}
    has_latitude = any(str(dim).lower() in ("lat", "latitude") for dim in plane.dims)
    if has_latitude or all(unit.startswith("degree") for unit in units):
        return "EPSG:4326"
    if "grid_mapping" in plane.attrs and _mapping_name(plane) is None:
        advice = 'open its file with decode_coords="all"'
        raise ValueError(f"{name} has lost its coordinate system; {advice}, {_WAY_OUT}")
    if not units.issubset(_METERS):
        raise ValueError(
            f"{name} has coordinates in {max(units)}; convert them to meters, {_WAY_OUT}"
        )
    return None


def _placement(name: str, plane: "DataArray") -> list[list[float]] | None:
    """The first cell's outer corner, and the moves to the next column and row, each as x, y."""
    stored = [float(term) for term in str(_mapping(plane).get("GeoTransform", "")).split()]
    west, x_across, x_down, north, y_across, y_down = stored if len(stored) == 6 else [0.0] * 6
    centers = [_centers(plane, dim) for dim in plane.dims]
    if centers[0] is None or centers[1] is None:
        if len(stored) == 6:
            return [[west, north], [x_across, y_across], [x_down, y_down]]
        if any(coordinate.ndim == 2 for coordinate in plane.coords.values()):
            raise ValueError(f"{name} is not on a regular grid; resample it, {_WAY_OUT}")
        return None
    is_transposed = axis_of(plane, plane.dims[0]) == "x"
    ys, xs = (centers[1], centers[0]) if is_transposed else (centers[0], centers[1])
    (x, dx), (y, dy) = (
        _edge_and_step(name, xs, west, x_across),
        _edge_and_step(name, ys, north, y_down),
    )
    return [[x, y], [0, dy], [dx, 0]] if is_transposed else [[x, y], [dx, 0], [0, dy]]


def _edge_and_step(
    name: str, centers: NDArray[Any], edge: float, step: float
) -> tuple[float, float]:
    """The stored edge and step are exact, but go stale when an array is sliced or thinned."""
    first, count = float(centers[0]), len(centers)
    measured = (float(centers[-1]) - first) / max(count - 1, 1)
    for start, pitch in (edge, step), (first - step / 2, step), (first - measured / 2, measured):
        regular = start + pitch * (np.arange(count) + 0.5)
        if pitch != 0 and np.allclose(centers, regular, rtol=0, atol=_slack(centers)):
            return start, pitch
    raise ValueError(f"{name} has no evenly spaced coordinates to measure; resample it, {_WAY_OUT}")
