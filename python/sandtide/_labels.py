"""DataArrays in, a DataArray out. The functions themselves see only bare grids."""

import functools
import inspect
import sys
from collections.abc import Callable
from math import inf
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

import numpy as np

from . import _georeference
from ._arrays import Field
from ._routes import Route, Routes

if TYPE_CHECKING:
    from xarray import DataArray

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")

_GRIDS = ("strength", "cost", "elevation", "hazard", "sources", "safe", "start_times")
_NODATA = ("_FillValue", "missing_value", "nodata", "nodatavals")
# On a result, these would make a reader mask or rescale the times.
_ABOUT_STORAGE = (
    *_NODATA,
    "scale",
    "add_offset",
    "offsets",
    "valid_",
    "actual_range",
    "STATISTICS_",
)


def takes_labels(function: Callable[_Parameters, _Result]) -> Callable[_Parameters, _Result]:
    signature = inspect.signature(function)

    @functools.wraps(function)
    def call(*args: _Parameters.args, **kwargs: _Parameters.kwargs) -> Any:
        if not any(map(_is_labeled, (*args, *kwargs.values()))):
            return function(*args, **kwargs)
        bound = signature.bind(*args, **kwargs)
        bound.apply_defaults()
        template = _strip(bound.arguments)
        result = function(*bound.args, **bound.kwargs)
        if template is None or result is None or isinstance(result, Route):
            return result
        label = functools.partial(_label, template)
        return result._labeled(label) if isinstance(result, Routes) else label(result)

    return call


def _is_labeled(value: object) -> bool:
    return "xarray" in sys.modules and isinstance(value, sys.modules["xarray"].DataArray)


def _strip(arguments: dict[str, Any]) -> "DataArray | None":
    """Replaces each DataArray by its values, fills in the cell size, and gives the first grid."""
    labeled = {name: value for name, value in arguments.items() if _is_labeled(value)}
    arguments.update({name: value.data for name, value in labeled.items()})
    planes = {
        name: _plane(name, value)
        for name, value in labeled.items()
        if name in _GRIDS and value.ndim >= 2
    }
    if not planes:
        return None
    first_name, first = next(iter(planes.items()))
    for name, plane in planes.items():
        if set(plane.dims) == set(first.dims):
            plane = plane.transpose(*first.dims)
        _georeference.require_lined_up(name, plane, first_name, first)
        arguments[name] = _decoded(name, plane)
    # `erode` has no cell size, and a flood without a speed does not use it.
    is_instant = np.array_equal(arguments.get("speed", 0), inf)
    if arguments.get("cell_size", 1) is None and not is_instant:
        arguments["cell_size"] = _georeference.cell_size(planes)
    return _georeference.with_system_of(planes.values(), labeled[first_name])


def _plane(name: str, array: "DataArray") -> "DataArray":
    """Drops a band, or the like, of length one."""
    spare = sorted(array.dims, key=lambda dim: _georeference.axis_of(array, dim) is not None)
    spare = [dim for dim in spare if array.sizes[dim] == 1][: array.ndim - 2]
    if array.ndim - len(spare) != 2:
        raise ValueError(f"{name} has the dimensions {dict(array.sizes)}; select one band or time")
    return array.squeeze(spare)


def _decoded(name: str, plane: "DataArray") -> Any:
    """The values, with nodata as NaN and any scale applied, if the reader has not done that."""
    values = plane.data
    if values.dtype.kind not in "iuf":
        return values
    markers = [mark for key in _NODATA for mark in np.ravel(plane.attrs.get(key, []))]
    for marker in markers:
        if isinstance(marker, np.number) and not np.isnan(marker):
            # A float32 grid holds its marker rounded, and a small integer fits a float32.
            floating = np.promote_types(values.dtype, np.float32).type
            with np.errstate(over="ignore"):
                values = np.where(values == floating(marker), floating(np.nan), values)
    scale, offset = plane.attrs.get("scale_factor", 1), plane.attrs.get("add_offset", 0)
    if (scale, offset) == (1, 0):
        return values
    # Arithmetic keeps the attributes, but drops the encoding that a reader leaves.
    if not plane.encoding.keys() & {"source", "rasterio_dtype"}:
        raise ValueError(
            f"{name} has the scale_factor {scale} and add_offset {offset}, which it may only have "
            "inherited; open the file with mask_and_scale=True, or delete those attributes"
        )
    return values.astype(np.float64) * scale + offset


def _label(template: "DataArray", values: Any) -> Field:
    result = template.copy(deep=False, data=values.reshape(template.shape))
    attributes = template.attrs.items()
    result.attrs = {
        key: value for key, value in attributes if not str(key).startswith(_ABOUT_STORAGE)
    }
    result.encoding = {
        key: value for key, value in template.encoding.items() if key == "grid_mapping"
    }
    return result
