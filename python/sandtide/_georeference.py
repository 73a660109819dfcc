"""Where a DataArray lies, from its coordinates and its coordinate system."""

import contextlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from . import _arguments, _coordinates, _native, _systems, _units
from ._coordinates import Coordinate, Pair, Spacing

if TYPE_CHECKING:
    from xarray import DataArray


class Location(NamedTuple):
    placement: list[list[float]]
    """The first cell's outer corner, and the moves to the next column and row, each as x, y.

    They are in the system's own unit, or in meters if there is no system.
    """
    system: str | None
    """Well-known text or a code, without a vertical part."""


def plane_of(name: str, array: "DataArray") -> "DataArray":
    """Drops a band, or the like, of length one."""
    spare = sorted(array.dims, key=lambda dim: _coordinates.axis_of(array, dim) is not None)
    spare = [dim for dim in spare if array.sizes[dim] == 1][: array.ndim - 2]
    if array.ndim - len(spare) != 2:
        raise ValueError(f"{name} has the dimensions {dict(array.sizes)}; select one band or time")
    return array.squeeze(spare)


def locate(name: str, plane: "DataArray") -> Location | None:
    """Where a two-dimensional array lies. None if it does not say; an error if it is unclear."""
    pair, stored = _coordinates.find(plane), _stored_spacings(name, plane)
    system = _systems.horizontal(name, plane)
    if pair is None:
        if stored is None and any(coordinate.ndim == 2 for coordinate in plane.coords.values()):
            raise ValueError(f"{name} is not on a regular grid; resample it")
        return None if stored is None else Location(_placement(*stored), system)
    system = _system_of(name, plane, pair, system)
    if _is_angular(pair):
        pair = pair._replace(x=_unwrapped(pair.x))
    x, y = (
        _spacing(name, plane, coordinate, _to_system_unit(name, coordinate, system), hint)
        for coordinate, hint in zip(pair, stored or (None, None), strict=True)
    )
    if x.across * y.down == x.down * y.across:
        raise ValueError(f"{name} has no evenly spaced coordinates to measure; resample it")
    return Location(_placement(x, y), system)


def cell_size(planes: Mapping[str, "DataArray"]) -> _arguments.CellSizeLike:
    """Meters on the ground, from grids that line up. None if they lie nowhere."""
    try:
        for name, plane in planes.items():
            if location := locate(name, with_system_of(planes, name, plane)):
                return _ground_sizes(name, plane, location)
    except ValueError as error:
        raise ValueError(f"{error}, or pass cell_size") from None
    return None


def location_if_clear(planes: Mapping[str, "DataArray"]) -> Location | None:
    """A caller who gives a cell size may do so because the coordinates are of no use."""
    for name, plane in planes.items():
        with contextlib.suppress(ValueError):
            if location := locate(name, with_system_of(planes, name, plane)):
                system = location.system and _systems.for_measuring(name, location.system)
                located = location._replace(system=system)
                _native.compass(located)
                return located
    return None


def with_system_of(planes: Mapping[str, "DataArray"], name: str, array: "DataArray") -> "DataArray":
    """Gives `array` the system of the first plane that has one, if it has none itself."""
    if _systems.is_declared(name, array):
        return array
    for lender, plane in planes.items():
        if not _systems.is_declared(lender, plane):
            continue
        key = _systems.mapping_name(lender, plane)
        if key is None:
            return array.assign_attrs(crs=_systems.declared(lender, plane))
        array = array.assign_coords({key: plane.coords[key].variable})
        array.attrs = {k: value for k, value in array.attrs.items() if k != "grid_mapping"}
        array.encoding["grid_mapping"] = key
        break
    return array


def require_lined_up(name: str, plane: "DataArray", first_name: str, first: "DataArray") -> None:
    if difference := _difference(name, plane, first_name, first):
        advice = f"`{name}.rio.reproject_match({first_name})` puts it on the same grid"
        raise ValueError(f"{name} does not line up with {first_name}: {difference}; {advice}")


def _difference(name: str, plane: "DataArray", first_name: str, first: "DataArray") -> str | None:
    if plane.shape != first.shape:
        return f"it has shape {plane.shape}, not {first.shape}"
    for dim, first_dim in zip(plane.dims, first.dims, strict=True):
        if {_coordinates.axis_of(plane, dim), _coordinates.axis_of(first, first_dim)} == {"x", "y"}:
            return "its rows are the other's columns"
    system, first_system = _systems.horizontal(name, plane), _systems.horizontal(first_name, first)
    for ours, theirs in _counterparts(plane, first):
        slacks = np.array([_coordinates.slack(ours), _coordinates.slack(theirs)])
        if _native.meters_in(ours.unit) != _native.meters_in(theirs.unit):
            factors = [_to_system_unit(name, c, system or first_system) for c in (ours, theirs)]
            ours, theirs, slacks = (
                ours.scaled(factors[0]),
                theirs.scaled(factors[1]),
                slacks * factors,
            )
        if not np.allclose(ours.centers, theirs.centers, rtol=0, atol=slacks.max(), equal_nan=True):
            return f"its {ours.name} coordinates differ ({_span(ours)}, against {_span(theirs)})"
    pair = _coordinates.find(first)
    if pair is None and _coordinates.find(plane) is None:
        stored, first_stored = _stored_spacings(name, plane), _stored_spacings(first_name, first)
        if stored and first_stored and not np.allclose(stored, first_stored, rtol=1e-12, atol=0):
            return "it has another GeoTransform"
    if system is not None and first_system is not None and system != first_system:
        near = [c.centers[0, 0] * _to_system_unit(first_name, c, first_system) for c in pair or ()]
        if not _native.is_same_system(system, first_system, near or [0.0, 0.0]):
            return "it has another coordinate system"
    return None


def _counterparts(plane: "DataArray", first: "DataArray") -> list[tuple[Coordinate, Coordinate]]:
    """The coordinates that have to be equal."""
    by_dimension = [
        (ours, theirs)
        for dim, first_dim in zip(plane.dims, first.dims, strict=True)
        if (ours := _coordinates.of_dimension(plane, dim))
        and (theirs := _coordinates.of_dimension(first, first_dim))
    ]
    pair, first_pair = _coordinates.find(plane), _coordinates.find(first)
    if pair is None or first_pair is None:
        return by_dimension
    both_use_others = pair.x.name not in plane.dims and first_pair.x.name not in first.dims
    if len(by_dimension) == 2 and not both_use_others:
        return by_dimension
    return list(zip(pair, first_pair, strict=True))


def _span(coordinate: Coordinate) -> str:
    return f"{coordinate.centers[0, 0]} to {coordinate.centers[-1, -1]}"


def _ground_sizes(name: str, plane: "DataArray", location: Location) -> _arguments.CellSizeLike:
    system = location.system and _systems.for_measuring(name, location.system)
    try:
        heights, widths, notes = _native.ground_sizes(
            name, plane.shape, location._replace(system=system)
        )
    except ValueError as error:
        _, (x_across, _), (_, y_down) = location.placement
        advice = "give it its system, as with `.rio.write_crs(4326)`"
        if system is not None and x_across == y_down == 0:
            advice = "transpose it, so that latitude comes first"
        elif system is not None:
            advice = "check its system, resample it with `.rio.reproject`"
        raise ValueError(f"{error}; {advice}") from None
    for note in notes:
        _arguments.warn(note)
    return [rows[0] if len(set(rows)) == 1 else rows for rows in (heights, widths)]


def _is_angular(pair: Pair) -> bool:
    """Names outlive a change of values, so the values have to be possible too."""
    says_so = pair.y.is_angle or all(_units.is_degrees(coordinate.unit) for coordinate in pair)
    return says_so and not any((np.abs(coordinate.centers) > 720).any() for coordinate in pair)


def _is_projected(name: str, system: str) -> bool:
    return _systems.meters_in_unit(name, system) is not None


def _system_of(name: str, plane: "DataArray", pair: Pair, declared: str | None) -> str | None:
    """The system that these coordinates are in."""
    if declared is not None:
        if not (_is_angular(pair) and _is_projected(name, declared)):
            return declared
        if pair.y.name in plane.dims:
            raise ValueError(f"{name} has coordinates in degrees, but a projected system; mend one")
        return _systems.in_degrees(name, declared)
    if pair.y.is_angle or _is_angular(pair):
        return "EPSG:4326"
    if "grid_mapping" in plane.attrs and _systems.mapping_name(name, plane) is None:
        advice = 'open its file with decode_coords="all"'
        raise ValueError(f"{name} has lost its coordinate system; {advice}")
    return None


def _to_system_unit(name: str, coordinate: Coordinate, system: str | None) -> float:
    unit = coordinate.unit
    if unit.lower() in ("", "unknown") or (system is not None and _units.is_degrees(unit)):
        return 1
    meters = _native.meters_in(unit)
    system_meters = 1 if system is None else _systems.meters_in_unit(name, system)
    if meters is None or system_meters is None:
        wanted = "degrees, as its system is" if system_meters is None else "meters"
        raise ValueError(f"{name} has coordinates in {unit}; convert them to {wanted}")
    return _native.coordinate_factor(meters, system_meters)


def _unwrapped(longitude: Coordinate) -> Coordinate:
    """Goes on past 180 or 360, where the values start again."""
    centers = longitude.centers
    for axis in 0, 1:
        centers = np.unwrap(centers, period=360, axis=axis)
    return longitude._replace(centers=centers)


def _stored_spacings(name: str, plane: "DataArray") -> tuple[Spacing, Spacing] | None:
    """GDAL's GeoTransform, for x and for y."""
    text = str(_systems.mapping(name, plane).get("GeoTransform", ""))
    try:
        terms = [float(term) for term in text.replace(",", " ").strip("[]()").split()]
    except ValueError:
        raise ValueError(f"{name} has the GeoTransform {text!r}; make it six numbers") from None
    if len(terms) != 6:
        return None
    x, y = Spacing(*terms[:3]), Spacing(*terms[3:])
    if _coordinates.is_transposed(plane):
        return Spacing(x.corner, x.down, x.across), Spacing(y.corner, y.down, y.across)
    return x, y


def _spacing(
    name: str, plane: "DataArray", coordinate: Coordinate, factor: float, stored: Spacing | None
) -> Spacing:
    """The stored spacing is exact, but goes stale when an array is sliced or thinned."""
    if not (np.isfinite(coordinate.centers).all() and _coordinates.is_even(coordinate)):
        cause = f"has no evenly spaced coordinates to measure ({coordinate.name} is uneven)"
        raise ValueError(f"{name} {cause}; resample it")
    centers, slack = coordinate.centers * factor, _coordinates.slack(coordinate) * factor
    measured = _coordinates.spacing(centers)
    if stored is None:
        return measured
    # A single row or column has no step of its own.
    (rows, cols), first = plane.shape, float(centers[0, 0])
    if rows == 1 or cols == 1:
        across, down = (
            (stored if cols == 1 else measured).across,
            (stored if rows == 1 else measured).down,
        )
        measured = Spacing(0, across, down).through(first)
    for exact in stored, stored.through(first):
        drift = abs(exact.across - measured.across) * cols + abs(exact.down - measured.down) * rows
        if exact.misfit(centers) <= slack and drift <= 4 * slack:
            return exact
    return measured


def _placement(x: Spacing, y: Spacing) -> list[list[float]]:
    return [list(terms) for terms in zip(x, y, strict=True)]
