"""Paths, arrays and shapes, in the form that the native module takes a layer."""

import os
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _georeference, _units, _values
from ._georeference import Location

if TYPE_CHECKING:
    from xarray import DataArray

LIMIT = "SANDTIDE_LIMIT"
"""The attribute that holds the time at which a spread was stopped."""

_CUT_SHORT = "exceededTransferLimit"

_Part = tuple[str, Any]
"""A point, a line or a polygon: its type and coordinates, as GeoJSON has them."""


class Grid(NamedTuple):
    name: str
    values: NDArray[np.floating[Any]]
    location: Location | None = None
    is_single: bool = False
    unit: str | None = None
    limit: float | None = None
    standard_name: str = ""


class Shapes(NamedTuple):
    name: str
    features: list[list[_Part]]
    system: str | None
    columns: list[tuple[str, list[str]]]


class Table(NamedTuple):
    name: str
    rows: list[tuple[str, str, float | None]]
    """A class, its value as text, and the same as a number if it is one."""


Layer = Path | Grid | Shapes


def is_labeled(value: object) -> bool:
    xarray = sys.modules.get("xarray")
    return xarray is not None and isinstance(value, xarray.DataArray)


def has_shapes(value: object) -> bool:
    """Asking a GeoDataFrame itself would make it build all of its GeoJSON."""
    if isinstance(value, list | tuple):
        return len(value) > 0 and has_shapes(value[0]) and all(map(has_shapes, value))
    if isinstance(value, Mapping):
        return "type" in value
    own = getattr(value, "__dict__", ())
    return hasattr(type(value), "__geo_interface__") or "__geo_interface__" in own


def layer(name: str, value: Any) -> Layer:
    if isinstance(value, str | os.PathLike):
        return Path(value)
    return shapes(name, value) if has_shapes(value) else grid(name, value)


def places(name: str, value: Any) -> list[str | Layer]:
    """One place or several. Text may spell one out, as the command's flags do."""
    if value is None:
        return []
    is_several = isinstance(value, list | tuple) and not has_shapes(value)
    given = value if is_several else [value]
    for one in given:
        if isinstance(one, list | tuple | int | float) and not has_shapes(one):
            raise TypeError(f'{name} takes no bare numbers; write "X,Y" or "cell:ROW,COL"')
    return [one if isinstance(one, str) else layer(name, one) for one in given]


def grid(name: str, value: Any) -> Grid:
    if not is_labeled(value):
        return Grid(name, _arrays.floats(name, _arrays.grid(name, value), np.float64))
    plane = _georeference.plane_of(name, value)
    unit: str | None = _units.declared(plane)
    standard_name = str(plane.attrs.get("standard_name", ""))
    if name == "elevation":
        values, unit, standard_name = _values.heights(name, plane).meters, "m", ""
    elif plane.dtype.kind == "m":
        raise TypeError(f'{name} holds durations; divide it by np.timedelta64(1, "m")')
    else:
        values = _values.decoded(name, plane)
    limit = plane.attrs.get(LIMIT)
    return Grid(
        name,
        _arrays.floats(name, _arrays.grid(name, np.asarray(values)), np.float64),
        _georeference.locate(name, plane),
        plane.dtype == np.float32,
        unit or None,
        None if limit is None else float(limit),
        standard_name,
    )


def shapes(name: str, value: Any, *, has_columns: bool = True) -> Shapes:
    """Without a `crs`, they are taken to be in the grid's system."""
    system = getattr(value, "crs", None)
    system = system.to_wkt() if system is not None and hasattr(system, "to_wkt") else system
    if _is_geopandas(value):
        geometries = [{"geometry": geometry} for geometry in value.geometry]
        table = own_columns(value) if has_columns else None
        columns = [] if table is None else [(str(key), _texts(one)) for key, one in table.items()]
    else:
        geometries = _features(value)
        rows = [feature.get("properties") or {} for feature in geometries if has_columns]
        keys = dict.fromkeys(key for row in rows for key in row)
        columns = [(str(key), [_text(row.get(key)) for row in rows]) for key in keys]
    features = [list(_parts(name, feature.get("geometry"))) for feature in geometries]
    return Shapes(name, features, str(system) if system else None, columns)


def own_columns(value: Any) -> Any:
    """A GeoDataFrame without its geometries, or None for anything else."""
    if not (_is_geopandas(value) and value.ndim == 2):
        return None
    return value.select_dtypes(exclude="geometry")


def _is_geopandas(value: object) -> bool:
    module = sys.modules.get("geopandas")
    return module is not None and isinstance(value, module.GeoDataFrame | module.GeoSeries)


def _mapping(value: Any) -> Mapping[str, Any]:
    found: Mapping[str, Any] = value if isinstance(value, Mapping) else value.__geo_interface__
    return found


def _features(value: Any) -> list[Any]:
    if isinstance(value, list | tuple):
        return [feature for one in value for feature in _features(one)]
    given = _mapping(value)
    if given["type"] == "FeatureCollection":
        if any(part.get(_CUT_SHORT) for part in (given, given.get("properties") or {})):
            raise ValueError(f"the shapes say {_CUT_SHORT}, so their server left features out")
        return [_mapping(feature) for feature in given["features"]]
    return [given if given["type"] == "Feature" else {"geometry": given}]


def _parts(name: str, geometry: Any) -> Iterator[_Part]:
    if geometry is None:
        return
    given = _mapping(geometry)
    kind = given["type"].replace("LinearRing", "LineString")
    if kind == "GeometryCollection":
        yield from (part for inner in given["geometries"] for part in _parts(name, inner))
    elif kind.removeprefix("Multi") in ("Point", "LineString", "Polygon"):
        each = given["coordinates"] if kind.startswith("Multi") else [given["coordinates"]]
        yield from ((kind.removeprefix("Multi"), one) for one in each if len(one) > 0)
    else:
        raise ValueError(f"{name} has a geometry of the unknown type {kind!r}")


def _texts(column: Any) -> list[str]:
    return ["" if is_blank else _text(v) for v, is_blank in zip(column, column.isna(), strict=True)]


def _text(value: object) -> str:
    if isinstance(value, float):
        return "" if np.isnan(value) else repr(float(value)).removesuffix(".0")
    return "" if value is None else str(value)


def bands(name: str, value: Any) -> list[Layer]:
    """A picture's file, or its bands."""
    if value is None:
        return []
    picture: DataArray = value
    if is_labeled(value) and picture.sizes.get("band", 1) > 1:
        return [grid(name, picture.isel(band=band)) for band in range(picture.sizes["band"])]
    return [layer(name, value)]
