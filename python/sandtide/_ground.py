"""The arguments that `evacuate` and `travel` share, in the form that the native module takes."""

import numbers
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, get_args

from numpy.typing import NDArray

from . import _arguments, _layers, _native
from ._arguments import Corners, HasShapes
from ._layers import Layer

if TYPE_CHECKING:
    from xarray import DataArray

PathLike: TypeAlias = str | os.PathLike[str]
RasterLike: TypeAlias = "PathLike | DataArray | NDArray[Any]"
LayerLike: TypeAlias = "RasterLike | HasShapes | Mapping[str, Any] | Sequence[HasShapes]"
PlacesLike: TypeAlias = "LayerLike | Sequence[LayerLike]"
_Classes = Path | list[tuple[int, str, float | None]]

DEFAULT = _native.study_defaults()


class Ground(NamedTuple):
    safe: list[str | Layer]
    roads: Layer | None
    barriers: list[str | Layer]
    elevation: Layer | None
    land_cover: tuple[Layer, _Classes] | None
    people: Layer | None
    basemap: list[Layer]
    speed: float
    off_road: float | None
    people_column: str | None
    corners: str
    cell_size: float | None
    snap: float
    title: str | None
    credit: str | None
    band: int | None
    variable: str | None
    crs: str | None


def ground(safe: list[str | Layer], given: Mapping[str, Any]) -> Ground:
    """`given` has the caller's arguments by their names."""
    if (given["land_cover"] is None) != (given["classes"] is None):
        raise ValueError("land_cover and classes must be given together")
    require(given, off_road="roads", people_column="people")
    band, classes = given["band"], given["classes"]
    if band is not None and not (isinstance(band, numbers.Integral) and int(band) >= 1):
        raise ValueError(f"band must be a whole number from 1, not {band!r}")
    return Ground(
        safe=safe,
        roads=optional_layer("roads", given["roads"]),
        barriers=_layers.places("barriers", given["barriers"]),
        elevation=optional_layer("elevation", given["elevation"]),
        land_cover=None if classes is None else _land_cover(given["land_cover"], classes),
        people=optional_layer("people", given["people"]),
        basemap=_layers.bands("basemap", given["basemap"]),
        speed=_arguments.number("speed", given["speed"]),
        off_road=_optional_number("off_road", given["off_road"]),
        people_column=optional_text("people_column", given["people_column"]),
        corners=_arguments.choice("corners", given["corners"], get_args(Corners)),
        cell_size=_optional_number("cell_size", given["cell_size"]),
        snap=_arguments.number("snap", given["snap"]),
        title=optional_text("title", given["title"]),
        credit=optional_text("credit", given["credit"]),
        band=given["band"],
        variable=optional_text("variable", given["variable"]),
        crs=None if given["crs"] is None else str(given["crs"]),
    )


def require(given: Mapping[str, Any], **needs: str) -> None:
    """Each keyword is an argument that means nothing without the other."""
    for name, other in needs.items():
        if given[name] is not None and given[other] is None:
            raise ValueError(f"{name} needs {other}")


def _optional_number(name: str, value: object) -> float | None:
    return None if value is None else _arguments.number(name, value)


def optional_layer(name: str, value: Any) -> Layer | None:
    return None if value is None else _layers.layer(name, value)


def some_places(name: str, value: Any) -> list[str | Layer]:
    """An empty list must not pass for the default."""
    found = _layers.places(name, value)
    if value is not None and not found:
        raise ValueError(f"{name}: no place is given")
    return found


def _land_cover(
    raster: Any, classes: PathLike | Mapping[int, float | str]
) -> tuple[Layer, _Classes]:
    layer = _layers.layer("land_cover", raster)
    if not isinstance(classes, Mapping):
        return layer, Path(classes)
    if not all(isinstance(key, numbers.Real) and key == int(key) for key in classes):
        raise ValueError("the keys of classes must be whole numbers")
    return layer, [
        (
            int(key),
            str(value),
            None if isinstance(value, str) else _arguments.number("classes", value),
        )
        for key, value in classes.items()
    ]


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be text, not {type(value).__name__}")
    return value


def optional_text(name: str, value: object) -> str | None:
    return None if value is None else text(name, value)
