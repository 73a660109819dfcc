"""DataArrays in, a DataArray out. The functions themselves see only bare grids."""

import functools
import inspect
import sys
from collections.abc import Callable
from math import inf
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

import numpy as np

from . import _arguments, _coordinates, _georeference, _values
from ._results import Labels, labels_of
from ._routes import Route, Routes
from ._typing import plain_signature

if TYPE_CHECKING:
    from xarray import DataArray

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")

_GRIDS = ("strength", "cost", "elevation", "hazard", "sources", "safe", "start_times")


def takes_labels(function: Callable[_Parameters, _Result]) -> Callable[_Parameters, _Result]:
    signature = inspect.signature(function)

    @plain_signature
    @functools.wraps(function)
    def call(*args: _Parameters.args, **kwargs: _Parameters.kwargs) -> Any:
        if not any(map(_is_labeled, (*args, *kwargs.values()))):
            return function(*args, **kwargs)
        bound = signature.bind(*args, **kwargs)
        bound.apply_defaults()
        labels = _strip(bound.arguments)
        result = function(*bound.args, **bound.kwargs)
        if labels is None or result is None or isinstance(result, Route):
            return result
        return result._labeled(labels) if isinstance(result, Routes) else labels.put_on(result)

    return call


def _is_labeled(value: object) -> bool:
    return "xarray" in sys.modules and isinstance(value, sys.modules["xarray"].DataArray)


def _strip(arguments: dict[str, Any]) -> Labels | None:
    """Replaces each DataArray by its values, fills in the cell size, and gives result labels."""
    labeled = {name: value for name, value in arguments.items() if _is_labeled(value)}
    arguments.update({name: value.data for name, value in labeled.items()})
    planes = {
        name: plane_of(name, value)
        for name, value in labeled.items()
        if name in _GRIDS and value.ndim >= 2
    }
    if not planes:
        return None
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
        else:
            arguments[name] = _values.decoded(name, plane)
    # `erode` has no cell size, and a flood without a speed does not use it.
    is_instant = np.array_equal(arguments.get("speed", 0), inf)
    if arguments.get("cell_size", 1) is None and not is_instant:
        arguments["cell_size"] = _georeference.cell_size(planes)
    return labels


def plane_of(name: str, array: "DataArray") -> "DataArray":
    """Drops a band, or the like, of length one."""
    spare = sorted(array.dims, key=lambda dim: _coordinates.axis_of(array, dim) is not None)
    spare = [dim for dim in spare if array.sizes[dim] == 1][: array.ndim - 2]
    if array.ndim - len(spare) != 2:
        raise ValueError(f"{name} has the dimensions {dict(array.sizes)}; select one band or time")
    return array.squeeze(spare)


def _hand_over_elevation(plane: "DataArray", arguments: dict[str, Any], labels: Labels) -> None:
    """Heights become meters, unless they are for slopes over a cell size of the caller's."""
    is_flood = "level" in arguments
    if not is_flood and arguments["cell_size"] is not None:
        arguments["elevation"] = _values.decoded("elevation", plane)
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
