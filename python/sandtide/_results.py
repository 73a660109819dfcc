"""What a result takes over from a DataArray: where it lies, but not what it holds."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _systems
from ._values import NODATA

if TYPE_CHECKING:
    from xarray import DataArray

# How the names of attributes begin, in lower case. These would make a reader mask or rescale times.
_ABOUT_STORAGE = (
    *(key.lower() for key in NODATA),
    *("scale", "add_offset", "offsets", "valid_", "actual_range", "statistics_", "_unsigned"),
)
# And these would call the times something that they are not.
_ABOUT_QUANTITY = (
    *("unit", "long_name", "standard_name", "short_name", "name", "original_", "netcdf_varname"),
    *("description", "comment", "title", "summary", "var_desc", "parameter", "grib_", "datatype"),
    *("cell_methods", "ancillary_variables", "flag_", "positive", "vertical", "vdatum", "color"),
)


class Labels(NamedTuple):
    """All of a result but its values."""

    shape: tuple[int, ...]
    dims: tuple[Hashable, ...]
    coords: Any
    attrs: dict[Any, Any]
    encoding: dict[Any, Any]

    def put_on(self, values: Any) -> "DataArray":
        from xarray import DataArray

        result = DataArray(values.reshape(self.shape), self.coords, self.dims, attrs=self.attrs)
        # A Dask array would lend it the name of its tasks.
        result.name, result.encoding = None, self.encoding
        return result


def labels_of(name: str, array: "DataArray") -> Labels:
    attributes = {key: value for key, value in array.attrs.items() if _is_inherited(key)}
    encoding = {}
    if (key := _systems.mapping_name(name, array)) is not None:
        mapping = array.coords[key].variable.copy()
        mapping.attrs = _systems.without_vertical_part(name, mapping.attrs)
        array = array.assign_coords({key: mapping})
        if "grid_mapping" not in attributes:
            encoding["grid_mapping"] = array.encoding.get("grid_mapping", key)
    attributes = _systems.without_vertical_part(name, attributes)
    return Labels(array.shape, array.dims, array.coords.to_dataset().coords, attributes, encoding)


def _is_inherited(key: Hashable) -> bool:
    # GDAL writes a NetCDF attribute as "variable#attribute".
    own_name = str(key).rpartition("#")[2].lower()
    return not own_name.startswith(_ABOUT_STORAGE + _ABOUT_QUANTITY)
