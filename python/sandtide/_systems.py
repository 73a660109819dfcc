"""A DataArray's coordinate system. Whatever has to look inside one is left to pyproj."""

import functools
import importlib.util
import re
from collections.abc import Hashable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _native, _units

if TYPE_CHECKING:
    from xarray import DataArray

_WKT_KEYS = ("crs_wkt", "spatial_ref", "esri_pe_string", "wkt")
_CODE_KEYS = ("crs", "proj:code", "proj:epsg", "epsg_code", "epsg")
_PROJ_KEYS = ("proj4", "proj4text", "proj4string", "proj4_params", "pyproj_srs")
_TEXT_KEYS = (*_WKT_KEYS, *_CODE_KEYS, *_PROJ_KEYS)
_VERTICAL_KEYS = ("geopotential_datum_name", "geoid_name")
_HAS_VERTICAL_PART = re.compile(
    r"VERT_?CS|VERTCRS|CS\[\w+, ?3\]|^EPSG:\d+\+|\+vunits|\+vto_meter", re.I
)
_HAS_OTHER_LENGTHS = re.compile(r"foot|feet|kilomet", re.I)


def mapping_name(name: str, plane: "DataArray") -> Hashable | None:
    """The coordinate that is the grid mapping. Arithmetic keeps it, but not what points to it."""
    given = str(plane.encoding.get("grid_mapping", plane.attrs.get("grid_mapping", "")))
    # CF's long form is "crs: x y", and may go on to a mapping for latitude and longitude.
    usual = [key for key in (given.split(":")[0], "spatial_ref", "crs") if key in plane.coords]
    found = [
        key
        for key, coordinate in plane.coords.items()
        if coordinate.ndim == 0 and coordinate.attrs.keys() & {"grid_mapping_name", *_TEXT_KEYS}
    ]
    if chosen := [key for key in usual if key in found]:
        return chosen[0]
    if len({str(plane.coords[key].attrs) for key in found}) > 1:
        raise ValueError(f"{name} has the grid mappings {found}; drop those that do not apply")
    return next(iter([*found, *usual]), None)


def mapping(name: str, plane: "DataArray") -> Mapping[Any, Any]:
    key = mapping_name(name, plane)
    return {} if key is None else plane.coords[key].attrs


def is_declared(name: str, plane: "DataArray") -> bool:
    attributes = mapping(name, plane)
    text = _text_in(attributes, _TEXT_KEYS) or _text_in(plane.attrs, _TEXT_KEYS)
    return text is not None or "grid_mapping_name" in attributes


def declared(name: str, plane: "DataArray") -> str | None:
    """The whole system, with any vertical part: well-known text, a code or a PROJ string."""
    attributes = mapping(name, plane)
    if "grid_mapping_name" in attributes and _text_in(attributes, _WKT_KEYS) is None:
        return _text_in(attributes, _CODE_KEYS) or _from_parameters(name, plane, attributes)
    return _text_in(attributes, _TEXT_KEYS) or _text_in(plane.attrs, _TEXT_KEYS)


def horizontal(name: str, plane: "DataArray") -> str | None:
    """Well-known text or a code, without a vertical part."""
    system = declared(name, plane)
    if system is None:
        return None
    if _HAS_VERTICAL_PART.search(system) or "+proj" in system.partition("[")[0]:
        return str(_parsed(name, system).to_2d().to_wkt())
    return system


def meters_in_height(name: str, plane: "DataArray") -> float | None:
    """The unit of the vertical part, if there is one."""
    system = declared(name, plane)
    if system is None or not _HAS_VERTICAL_PART.search(system):
        return None
    axes = _parsed(name, system).axis_info
    return next((a.unit_conversion_factor for a in axes if a.direction in ("up", "down")), None)


def meters_in_unit(name: str, system: str) -> float | None:
    """The unit of the coordinates. None if they are angles."""
    if not _has_pyproj() and not _HAS_OTHER_LENGTHS.search(system):
        # The usual systems work without pyproj.
        if re.match(r"\s*(PROJCS|PROJCRS)", system):
            return 1.0
        if re.match(r"\s*(GEOGCS|GEOGCRS|EPSG:4326$)", system):
            return None
    crs = _parsed(name, system)
    return None if crs.is_geographic else float(crs.axis_info[0].unit_conversion_factor)


def is_in_feet(name: str, plane: "DataArray") -> bool:
    """As far as can be told: this only serves a warning, so it never fails."""
    try:
        system = declared(name, plane)
        return system is not None and 0.3 < (meters_in_unit(name, system) or 1) < 0.31
    except ValueError:
        return False


def in_degrees(name: str, system: str) -> str:
    """The latitudes and longitudes that a projection is based on."""
    return str(_parsed(name, system).geodetic_crs.to_wkt())


def for_measuring(name: str, system: str) -> str:
    """Moving the pole changes no distance, so such a grid is measured as if it had not moved."""
    is_rotated = re.match(r"\s*GEOGCRS.*DERIVINGCONVERSION", system, re.S)
    return str(_parsed(name, system).source_crs.to_wkt()) if is_rotated else system


def without_vertical_part(name: str, attributes: Mapping[Any, Any]) -> dict[Any, Any]:
    """The attributes of a grid mapping, or of an array."""
    kept = {key: value for key, value in attributes.items() if key not in _VERTICAL_KEYS}
    for key in kept.keys() & _TEXT_KEYS:
        if _HAS_VERTICAL_PART.search(str(kept[key])):
            kept[key] = _parsed(name, str(kept[key])).to_2d().to_wkt()
    return kept


def _text_in(attributes: Mapping[Any, Any], keys: tuple[str, ...]) -> str | None:
    texts = (str(attributes[key]).strip() for key in keys if attributes.get(key) is not None)
    text = next(filter(None, texts), "").removeprefix("+init=")
    return f"EPSG:{text}" if text.isdecimal() else text or None


def _from_parameters(name: str, plane: "DataArray", attributes: Mapping[Any, Any]) -> str:
    """Well-known text for a CF grid mapping that has none."""
    if attributes["grid_mapping_name"] == "latitude_longitude" and not _has_pyproj():
        return "EPSG:4326"
    pyproj = _pyproj(name)
    parameters = {key: np.asarray(value).tolist() for key, value in attributes.items()}
    # CF gives these in the unit of the coordinates, and pyproj takes them as meters.
    meters = _native.meters_in(_units.declared(plane[plane.dims[-1]])) or 1
    try:
        for key in parameters.keys() & {"false_easting", "false_northing"}:
            parameters[key] = float(parameters[key]) * meters
        # Looking up the default meridian by its name takes pyproj a long time.
        parameters.setdefault("longitude_of_prime_meridian", 0.0)
        return str(pyproj.CRS.from_cf(parameters).to_wkt())
    except (pyproj.exceptions.CRSError, KeyError, TypeError, ValueError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        advice = "give it its system with `.rio.write_crs`"
        raise ValueError(f"{name}: its grid mapping cannot be read ({cause}); {advice}") from None


@functools.lru_cache(maxsize=16)
def _parsed(name: str, system: str) -> Any:
    pyproj = _pyproj(name)
    try:
        return pyproj.CRS(system)
    except pyproj.exceptions.CRSError as error:
        raise ValueError(f"{name}: its coordinate system cannot be read ({error})") from None


def _has_pyproj() -> bool:
    return importlib.util.find_spec("pyproj") is not None


def _pyproj(name: str) -> Any:
    if not _has_pyproj():
        raise ValueError(f"{name}: reading its coordinate system needs `pip install pyproj`")
    return importlib.import_module("pyproj")
