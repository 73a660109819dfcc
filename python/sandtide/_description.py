"""The keywords of `evacuate` and `travel`, as the description that the native module takes."""

import json
import numbers
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, get_args

from numpy.typing import NDArray

from . import _arguments, _layers, _native
from ._arguments import Corners, Duration, HasShapes, minutes, number
from ._layers import Layer, Table

if TYPE_CHECKING:
    from xarray import DataArray

PathLike: TypeAlias = str | os.PathLike[str]
RasterLike: TypeAlias = "PathLike | DataArray | NDArray[Any]"
LayerLike: TypeAlias = "RasterLike | HasShapes | Mapping[str, Any] | Sequence[HasShapes]"
PlacesLike: TypeAlias = "LayerLike | Sequence[LayerLike]"
DelayLike: TypeAlias = (
    "Duration | PathLike | Mapping[Any, float] | Sequence[tuple[Duration, float]]"
)
SpeedsLike: TypeAlias = PathLike | Mapping[str, float] | Mapping[int, float]
_Input: TypeAlias = str | Layer | Table | None
"""None stands for the study's own roads."""


class Request(NamedTuple):
    settings: dict[str, object]
    inputs: dict[str, Sequence[_Input]]


def _text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be text, not {type(value).__name__}")
    return value


def _count(name: str, value: object) -> int:
    if not (isinstance(value, numbers.Integral) and 1 <= int(value) < 1 << 32):
        raise ValueError(f"{name} must be a whole number from 1, not {value!r}")
    return int(value)


def _switch(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return value


def _share(name: str, value: Any) -> float:
    """True stands for all, and False for none."""
    return float(value) if isinstance(value, bool) else number(name, value)


def _curve(name: str, value: Any) -> str:
    """As the command spells it."""
    if isinstance(value, str | os.PathLike):
        return os.fspath(value)
    points = value.items() if hasattr(value, "items") else value
    try:
        return ",".join(
            f"{minutes(name, time)!r}:{number(name, share)!r}" for time, share in points
        )
    except TypeError as error:
        raise TypeError(f"{name} must be a duration, or pairs of a time and a share") from error


def _is_curve(value: Any) -> bool:
    if isinstance(value, str):
        return _native.names_curve(value)
    return isinstance(value, os.PathLike | Mapping | list | tuple) or getattr(value, "ndim", 0) > 0


def _names(name: str, value: object) -> list[str]:
    names = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    if not all(isinstance(one, str | numbers.Integral) for one in names):
        raise TypeError(f"{name} must be names or whole numbers, not {value!r}")
    return [str(one) for one in names]


def _durations(name: str, value: Any) -> list[float]:
    if isinstance(value, str) or not isinstance(value, Iterable):
        raise TypeError(f"{name} must be a list of durations")
    return [minutes(name, one) for one in value]


def _layer(name: str, value: Any) -> list[Layer]:
    return [_layers.layer(name, value)]


def _some_places(name: str, value: Any) -> list[str | Layer]:
    """An empty list must not pass for the default."""
    found = _layers.places(name, value)
    if not found:
        raise ValueError(f"{name}: no place is given")
    return found


def _closures(name: str, value: Any) -> Sequence[Layer | None]:
    return [None] if isinstance(value, str) and value == "roads" else _layer(name, value)


def _classes(name: str, value: Any) -> list[Path | Table]:
    if not isinstance(value, Mapping):
        return [Path(value)]
    if not all(isinstance(key, numbers.Real) and float(key).is_integer() for key in value):
        raise ValueError("the keys of classes must be whole numbers")
    rows = [
        (str(int(key)), str(cover), None if isinstance(cover, str) else number(name, cover))
        for key, cover in value.items()
    ]
    return [Table(name, rows)]


def _road_speeds(name: str, value: Any) -> list[Path | Table]:
    if not isinstance(value, Mapping):
        return [Path(value)]
    rows = [(str(key), str(speed), number(name, speed)) for key, speed in value.items()]
    return [Table(name, [*rows])]


_ZEROS = ("never", "start")
# Each keyword with its key in the summary's settings, and what checks its value.
_SETTINGS: dict[str, tuple[str, Callable[[str, Any], object]]] = {
    "hazard_unit": ("hazard_unit", _text),
    "hazard_zero": ("hazard_zero", lambda name, meaning: _arguments.choice(name, meaning, _ZEROS)),
    "hazard_time": ("hazard_time_min", minutes),
    "hazard_buffer": ("hazard_buffer_m", number),
    "delay": ("delay_min", minutes),
    "margin": ("margin_min", minutes),
    "min_refuge": ("min_refuge_m2", number),
    "climb": ("climb_min", minutes),
    "speed": ("speed_m_s", number),
    "speed_sd": ("speed_sd_m_s", number),
    "drive": ("drive", _share),
    "per_car": ("per_car", number),
    "off_road": ("off_road", number),
    "corners": ("corners", lambda name, rule: _arguments.choice(name, rule, get_args(Corners))),
    "cell_size": ("asked_cell_size_m", number),
    "snap": ("snap_m", number),
    "people_column": ("people_column", _text),
    "delay_column": ("delay_column", _text),
    "speed_column": ("speed_column", _text),
    "capacity_column": ("capacity_column", _text),
    "add_refuges": ("add_refuges", _count),
    "without_refuge": ("without_refuge", _names),
    "orders": ("orders", _switch),
    "bands": ("bands_min", _durations),
    "road_column": ("road_column", _text),
    "title": ("title", _text),
    "credit": ("credit", _text),
    "show_homes": ("show_homes", _switch),
    "band": ("band", _count),
    "variable": ("variable", _text),
    "crs": ("assumed_crs", lambda _, system: str(system)),
}
_INPUTS: dict[str, Callable[[str, Any], Sequence[_Input]]] = {
    "hazard": _layer,
    "people": _layer,
    "safe": _some_places,
    "to": _some_places,
    "roads": _layer,
    "barriers": _layers.places,
    "elevation": _layer,
    "land_cover": _layer,
    "classes": _classes,
    "road_speeds": _road_speeds,
    "candidates": _some_places,
    "closures": _closures,
    "zones": _layer,
    "scenarios": lambda _, path: [Path(path)],
    "basemap": _layers.bands,
}
# Each of these means nothing without the other.
_NEEDS = [
    ("candidates", "add_refuges"),
    ("capacity_column", "safe"),
    ("delay_column", "people"),
    ("speed_column", "people"),
    ("people_column", "people"),
    ("off_road", "roads"),
    ("speed_sd", "people"),
    ("road_column", "road_speeds"),
    ("road_speeds", "roads"),
]

_BY_KEY = json.loads(_native.study_defaults())
DEFAULT: dict[str, Any] = {name: _BY_KEY[key] for name, (key, _) in _SETTINGS.items()}


def request(given: Mapping[str, Any]) -> Request:
    """`given` has the caller's arguments by their names."""
    if (given["land_cover"] is None) != (given["classes"] is None):
        raise ValueError("land_cover and classes must be given together")
    for name, other in _NEEDS:
        if given.get(name) is not None and given[other] is None:
            raise ValueError(f"{name} needs {other}")
    found = Request({}, {})
    for name, value in given.items():
        if name in _INPUTS and value is not None:
            found.inputs[name] = _INPUTS[name](name, value)
        elif name in _SETTINGS and not (value is None and DEFAULT[name] is None):
            key, checked = _SETTINGS[name]
            if name == "hazard_time" and isinstance(value, str) and _native.names_column(value):
                key, checked = "hazard_time_column", _text
            if name == "delay" and _is_curve(value):
                key, checked = "delay_curve", _curve
            found.settings[key] = checked(name, value)
    return found
