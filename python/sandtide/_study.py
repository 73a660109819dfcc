"""The evacuation study, by the command's own code."""

import numbers
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, get_args

from numpy.typing import NDArray

from . import _arguments, _layers, _native
from ._arguments import Corners, Duration, HasShapes
from ._layers import Layer
from ._study_results import Study
from ._typing import plain_signature

if TYPE_CHECKING:
    from xarray import DataArray

_Path: TypeAlias = str | os.PathLike[str]
_Raster: TypeAlias = "_Path | DataArray | NDArray[Any]"
_Layer: TypeAlias = "_Raster | HasShapes | Mapping[str, Any] | Sequence[HasShapes]"
_Places: TypeAlias = "_Layer | Sequence[_Layer]"
_Classes = Path | list[tuple[int, str, float | None]]

_DEFAULT = _native.study_defaults()


class Question(NamedTuple):
    hazard: Layer
    safe: list[str | Layer]
    roads: Layer | None
    barriers: list[str | Layer]
    elevation: Layer | None
    land_cover: tuple[Layer, _Classes] | None
    people: Layer | None
    basemap: list[Layer]
    hazard_unit: str
    hazard_time: float | None
    hazard_buffer: float
    delay: float
    speed: float
    margin: float
    min_refuge: float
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


@plain_signature
def evacuate(
    hazard: _Layer,
    *,
    people: "_Layer | None" = None,
    safe: "_Places | None" = None,
    roads: "_Layer | None" = None,
    barriers: "_Places | None" = None,
    elevation: "_Raster | None" = None,
    land_cover: "_Raster | None" = None,
    classes: _Path | Mapping[int, float | str] | None = None,
    delay: Duration = _DEFAULT["delay"],
    speed: float = _DEFAULT["speed"],
    margin: Duration = _DEFAULT["margin"],
    hazard_unit: str = _DEFAULT["hazard_unit"],
    hazard_time: Duration | None = None,
    hazard_buffer: float = _DEFAULT["hazard_buffer"],
    people_column: str | None = None,
    min_refuge: float = _DEFAULT["min_refuge"],
    off_road: float | None = None,
    corners: Corners = _DEFAULT["corners"],
    cell_size: float | None = None,
    snap: float = _DEFAULT["snap"],
    title: str | None = None,
    credit: str | None = None,
    basemap: "_Raster | None" = None,
    band: int | None = None,
    variable: str | None = None,
    crs: str | int | None = None,
    threads: int | None = None,
) -> Study:
    """Find who gets out ahead of a hazard, where they go, and how late they can leave.

    This is ``sandtide evacuate``. The keywords are its flags, and the results are equal. A layer is
    a path, a DataArray, or anything with ``__geo_interface__``, in any coordinate system. Shapes
    with no ``crs`` are in the hazard's. A duration is minutes, a timedelta, or text such as "90s".

    Parameters
    ----------
    hazard : layer
        When each cell is taken. ``inf`` and nodata mean never.
    people : layer
        Points or polygons, each one person or with a column of counts, or a raster of counts.
    safe, barriers : layer or text, or a list of them
        Refuges, and ground that no one can enter. Text is a path, or a place such as "X,Y",
        "lonlat:LON,LAT" or "below:0". By default, safety is the ground that is "spared".
    roads : layer
        People keep to these, unless `off_road` is given.
    elevation : layer
        Heights, to make slopes slower.
    land_cover, classes : layer, and a path or a dict
        Classes of ground, and each one's speed factor, or a name such as "sand" or "water".
    delay, margin : duration
        How long after time 0 people leave, and how much sooner the hazard is taken to come.
    speed : float
        Meters a second, on a flat road.
    hazard_unit : {"s", "min", "h"}
        The unit of the hazard's times.
    hazard_time : duration
        The hazard is a zone, as polygons or as the cells that are not 0, all taken at this time.
    hazard_buffer : float
        The hazard takes all ground within this many meters of it.
    people_column : str
        The column of counts. By default, one named people, population or count.
    min_refuge : float
        The least area of spared ground that counts as a refuge, in square meters.
    off_road : float
        Lets people leave the roads, at this share of their speed.
    corners : {"one-open", "both-open", "any"}
        The rule for diagonal steps.
    cell_size : float
        In meters. By default the finest raster's, and at most 10 with vector roads or barriers.
    snap : float
        How many meters a person or a refuge may be moved to reach walkable ground.
    title, credit, basemap : str, str, layer
        The report's heading, whom it credits, and a picture to put beneath its map.
    band, variable : int, str
        What to read from files that have several.
    crs : str or int
        The coordinate system of the layers that lack one, such as "EPSG:4326".
    threads : int
        As in `spread`.

    Returns
    -------
    Study

    Examples
    --------
    >>> import numpy as np
    >>> hazard, homes = np.array([[9, 2, np.inf]]), np.array([[5, 3, 0]])
    >>> study = sandtide.evacuate(hazard, people=homes, cell_size=100, delay="1min")
    >>> study.summary["trapped"]
    5
    """
    if (land_cover is None) != (classes is None):
        raise ValueError("land_cover and classes must be given together")
    if off_road is not None and roads is None:
        raise ValueError("off_road needs roads")
    if people_column is not None and people is None:
        raise ValueError("people_column needs people")
    if band is not None and not (isinstance(band, numbers.Integral) and band >= 1):
        raise ValueError(f"band must be a whole number from 1, not {band!r}")
    question = Question(
        hazard=_layers.layer("hazard", hazard, has_columns=False),
        safe=_some_places("safe", safe),
        roads=_optional_layer("roads", roads),
        barriers=_layers.places("barriers", barriers),
        elevation=_optional_layer("elevation", elevation),
        land_cover=None if classes is None else _land_cover(land_cover, classes),
        people=_optional_layer("people", people),
        basemap=_layers.bands("basemap", basemap),
        hazard_unit=_text("hazard_unit", hazard_unit),
        hazard_time=None if hazard_time is None else _arguments.minutes("hazard_time", hazard_time),
        hazard_buffer=_arguments.number("hazard_buffer", hazard_buffer),
        delay=_arguments.minutes("delay", delay),
        speed=_arguments.number("speed", speed),
        margin=_arguments.minutes("margin", margin),
        min_refuge=_arguments.number("min_refuge", min_refuge),
        off_road=None if off_road is None else _arguments.number("off_road", off_road),
        people_column=_optional_text("people_column", people_column),
        corners=_arguments.choice("corners", corners, get_args(Corners)),
        cell_size=None if cell_size is None else _arguments.number("cell_size", cell_size),
        snap=_arguments.number("snap", snap),
        title=_optional_text("title", title),
        credit=_optional_text("credit", credit),
        band=band,
        variable=_optional_text("variable", variable),
        crs=None if crs is None else str(crs),
    )
    study, notes = _native.evacuate(question, _arguments.threads(threads))
    for note in notes:
        _arguments.warn(note)
    return Study(study, _layers.own_columns(people))


def _optional_layer(name: str, value: Any) -> Layer | None:
    return None if value is None else _layers.layer(name, value)


def _some_places(name: str, value: Any) -> list[str | Layer]:
    """An empty list must not pass for the default, which is all spared ground."""
    found = _layers.places(name, value)
    if value is not None and not found:
        raise ValueError(f"{name}: no place is given")
    return found


def _land_cover(raster: Any, classes: _Path | Mapping[int, float | str]) -> tuple[Layer, _Classes]:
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


def _text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be text, not {type(value).__name__}")
    return value


def _optional_text(name: str, value: object) -> str | None:
    return None if value is None else _text(name, value)
