"""Shapes as the cells of a georeferenced grid."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _arguments, _georeference, _layers, _native

if TYPE_CHECKING:
    from xarray import DataArray


def burn(arguments: dict[str, Any], planes: Mapping[str, "DataArray"]) -> NDArray[np.intp] | None:
    """Replaces shapes by cells. If the places were shapes, gives each cell's feature."""
    owners = None
    for name in "sources", "safe", "start":
        if not _layers.has_shapes(arguments.get(name)):
            continue
        shapes = _layers.shapes(name, arguments[name], has_columns=False)
        cells, features = _cells_of(shapes, planes)
        if name == "start":
            if len(cells) != 1:
                raise ValueError(f"start must be one point, but it covers {len(cells)} cells")
            arguments[name] = cells[0]
            continue
        # On a grid of two columns, only tuples are surely cells.
        is_narrow = next(iter(planes.values())).shape[1] == 2
        arguments[name], owners = list(map(tuple, cells)) if is_narrow else cells, features
        if np.shape(arguments.get("start_times", 0)) == (len(shapes.features),):
            arguments["start_times"] = np.asanyarray(arguments["start_times"])[features]
    return owners


def _cells_of(
    shapes: _layers.Shapes, planes: Mapping[str, "DataArray"]
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    for name, plane in planes.items():
        if location := _georeference.locate(
            name, _georeference.with_system_of(planes, name, plane)
        ):
            found, notes = _native.cells_of(shapes, name, plane.shape, location)
            for note in notes:
                _arguments.warn(note)
            rows = found.astype(np.intp).reshape(-1, 3)
            return rows[:, :2], rows[:, 2]
    raise ValueError(
        f"{shapes.name} is given as shapes, so a grid must be a DataArray with coordinates"
    )
