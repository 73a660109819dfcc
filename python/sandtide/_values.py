"""What a DataArray's numbers stand for: nodata, scale and the unit of heights."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import _arguments, _native, _systems, _units

if TYPE_CHECKING:
    from xarray import DataArray

NODATA = ("_FillValue", "missing_value", "nodata", "nodatavals")
_SAY_WHICH = 'say what they are in, as with `.assign_attrs(units="ft")`'


class Heights(NamedTuple):
    meters: Any
    declared_unit: float | None
    """In meters. None if there was none, and meters were assumed."""


def decoded(name: str, plane: "DataArray") -> Any:
    """The values, with nodata as NaN and any scale applied. A Dask array stays one."""
    values = plane.data
    if values.dtype.kind not in "iuf":
        return values
    markers = [mark for key in NODATA for mark in np.ravel(plane.attrs.get(key, []))]
    for marker in markers:
        if isinstance(marker, np.number) and not np.isnan(marker):
            # A float32 grid holds its marker rounded, and a small integer fits a float32.
            floating = np.promote_types(values.dtype, np.float32).type
            with np.errstate(over="ignore"):
                values = np.where(values == floating(marker), floating(np.nan), values)
    scale, offset = plane.attrs.get("scale_factor", 1), plane.attrs.get("add_offset", 0)
    if (scale, offset) == (1, 0):
        return values
    if not _is_as_read(plane):
        raise ValueError(
            f"{name} has the scale_factor {scale} and add_offset {offset}, which it may only have "
            "inherited; open the file with mask_and_scale=True, or delete those attributes"
        )
    return values.astype(np.float64) * scale + offset


def upward(name: str, plane: "DataArray") -> Any:
    """The `decoded` values of an elevation, turned over if they are the depths of a bed."""
    values = decoded(name, plane)
    attributes = (str(plane.attrs.get(key, "")) for key in ("positive", "standard_name"))
    return 0.0 - values if _native.grows_downward(*attributes) else values


def heights(name: str, plane: "DataArray") -> Heights:
    """The `upward` values of an elevation, converted to meters."""
    values, unit = upward(name, plane), _meters_in_height(name, plane)
    if unit is None or unit == 1:
        return Heights(values, unit)
    if not _is_as_read(plane):
        _arguments.warn(
            f"{name} declares heights in units of {unit:.6g} m, and is converted to meters; "
            'if you have done that already, say so with `.assign_attrs(units="m")`'
        )
    return Heights(values.astype(np.float64) * unit, unit)


def declares_other_than_meters(name: str, plane: "DataArray") -> bool:
    unit = _native.meters_in(_units.declared(plane)) or _systems.meters_in_height(name, plane)
    return unit not in (None, 1)


def _meters_in_height(name: str, plane: "DataArray") -> float | None:
    """The unit of the heights, once their scale is applied. None if it is not declared."""
    unit = _units.declared(plane)
    by_system = _systems.meters_in_height(name, plane)
    scale = plane.attrs.get("scale_factor", plane.encoding.get("scale_factor", 1))
    meters = _native.height_unit(name, unit, by_system, float(scale))
    own = _native.meters_in(unit)
    if own and by_system and _native.coordinate_factor(own, by_system) != 1:
        # Whoever converts heights can mend the attribute far more easily than the system.
        if _is_as_read(plane):
            _arguments.warn(f"{name}: its heights are taken as {unit}, though its system disagrees")
    elif meters is None and unit.lower() not in ("", "1", "unknown"):
        raise ValueError(f"{name} is in {unit}, which is no known length; {_SAY_WHICH}")
    elif meters is None and _systems.is_in_feet(name, plane):
        raise ValueError(f"{name} has a grid in feet, but no unit for its heights; {_SAY_WHICH}")
    return meters


def _is_as_read(plane: "DataArray") -> bool:
    """Arithmetic keeps the attributes, but drops the encoding that a reader leaves."""
    return bool(plane.encoding.keys() & {"source", "rasterio_dtype"})
