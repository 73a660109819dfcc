"""DataArrays in, a DataArray out. The functions themselves see only bare grids."""

import functools
import inspect
from collections.abc import Callable
from math import inf
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

import numpy as np

from . import _arguments, _georeference, _native, _places, _units, _values
from ._layers import LIMIT, has_shapes, is_labeled
from ._results import Labels, labels_of
from ._routes import Route, Routes
from ._typing import plain_signature

if TYPE_CHECKING:
    from xarray import DataArray

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")

_GRIDS = (
    "strength",
    "cost",
    "elevation",
    "hazard",
    "sources",
    "safe",
    "start_times",
    "heading",
    "elongation",
)


def takes_labels(function: Callable[_Parameters, _Result]) -> Callable[_Parameters, _Result]:
    signature = inspect.signature(function)

    @plain_signature
    @functools.wraps(function)
    def call(*args: _Parameters.args, **kwargs: _Parameters.kwargs) -> Any:
        if not any(is_labeled(given) or has_shapes(given) for given in (*args, *kwargs.values())):
            return function(*args, **kwargs)
        bound = signature.bind(*args, **kwargs)
        bound.apply_defaults()
        planes, labels = _strip(bound.arguments)
        owners = _places.burn(bound.arguments, planes)
        result = function(*bound.args, **bound.kwargs)
        if labels is None or result is None or isinstance(result, Route):
            return result
        rate = bound.arguments.get("rate")
        if (limit := _arguments.limit(bound.arguments.get("limit", inf), rate)) < inf:
            labels.attrs[LIMIT] = limit
        if rate is not None:
            labels.attrs["units"] = "min"
        return (
            result._labeled(labels, owners) if isinstance(result, Routes) else labels.put_on(result)
        )

    return call


def _strip(arguments: dict[str, Any]) -> tuple[dict[str, "DataArray"], Labels | None]:
    """Replaces each DataArray by its values, and fills in the cell size.

    Gives the grids as they were, and the result's labels.
    """
    labeled = {name: value for name, value in arguments.items() if is_labeled(value)}
    arguments.update({name: value.data for name, value in labeled.items()})
    planes = {
        name: _georeference.plane_of(name, value)
        for name, value in labeled.items()
        if name in _GRIDS and value.ndim >= 2
    }
    if not planes:
        return planes, None
    first_name, first = next(iter(planes.items()))
    model = _georeference.with_system_of(planes, first_name, labeled[first_name])
    labels = labels_of(first_name, model)
    for name, plane in planes.items():
        if set(plane.dims) == set(first.dims):
            planes[name] = plane = plane.transpose(*first.dims)
        if name != first_name:
            _georeference.require_lined_up(name, plane, first_name, first)
        if name == "elevation":
            _hand_over_elevation(plane, arguments, labels)
        elif name == "cost":
            _hand_over_cost(plane, arguments)
        elif name == "heading":
            arguments[name] = _in_degrees(plane)
        else:
            arguments[name] = _values.decoded(name, plane)
    # `erode` has no cell size, and a flood without a speed does not use it.
    is_instant = np.array_equal(arguments.get("speed", 0), inf)
    if arguments.get("cell_size", 1) is None and not is_instant:
        arguments["cell_size"] = _georeference.cell_size(planes)
    if "cell_size" in arguments and (location := _georeference.location_if_clear(planes)):
        if _native.wraps(first.shape[1], location):
            arguments["cell_size"] = _arguments.RoundTheGlobe(arguments["cell_size"])
        if arguments.get("heading") is not None:
            arguments["heading"] = _on_grid(arguments["heading"], first.shape, location)
    return planes, labels


def _hand_over_cost(plane: "DataArray", arguments: dict[str, Any]) -> None:
    """A cost that declares a unit of speed is a rate of spread."""
    arguments["cost"], unit = _values.decoded("cost", plane), _units.declared(plane)
    given = arguments.get("rate", False)
    if isinstance(given, str | None) and _native.declares_rate("cost", unit, given):
        arguments["rate"] = unit


def _in_degrees(plane: "DataArray") -> Any:
    headings, unit = _values.decoded("heading", plane), _units.declared(plane)
    is_clear = _units.is_degrees(unit)
    largest = 0.0 if is_clear else float(np.nanmax(np.abs(headings)))
    degrees = _native.degrees_in_heading("heading", unit, largest)
    turn = _native.turn_of_heading(str(plane.attrs.get("standard_name", "")))
    if (degrees, turn) == (1, 0):
        return headings
    return np.multiply(headings, degrees, dtype=float) + turn


def _on_grid(heading: Any, shape: tuple[int, ...], location: _georeference.Location) -> Any:
    """A number counts from true north, and a grid from the map's own, as a fire model's does."""
    if np.ndim(heading) == 0:
        heading = np.add(heading, _native.true_north(shape, location))
    north, beside = _native.compass(location)
    if (north, beside) == (0, 1):
        return heading
    return np.add(north, np.multiply(round(beside - north), heading, dtype=float))


def _hand_over_elevation(plane: "DataArray", arguments: dict[str, Any], labels: Labels) -> None:
    """Heights become meters, unless they are for slopes over a cell size of the caller's."""
    is_flood = "level" in arguments
    if not is_flood and arguments["cell_size"] is not None:
        arguments["elevation"] = _values.upward("elevation", plane)
        if _values.declares_other_than_meters("elevation", plane):
            _arguments.warn(
                "elevation is not in meters, and is not converted, since it must be in the unit "
                "of the cell_size that is given"
            )
        return
    arguments["elevation"], unit = _values.heights("elevation", plane)
    if not is_flood or unit is None:
        return
    if arguments["level"] is None:
        labels.attrs["units"] = "m"
    elif unit != 1:
        _arguments.warn("elevation is converted to meters, so `level` must be in meters too")
