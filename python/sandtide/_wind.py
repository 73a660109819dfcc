"""Rates of spread, and the wind that drives a front."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _arguments, _arrays, _native
from ._arguments import Course
from ._arrays import Floats, Shape

NAMES = ("heading", "elongation")


def course(
    inward: bool, any_angle: bool, heading: Any, elongation: Any, hazard: Any, rate: str | None
) -> Course:
    """The wind is left as it was given, since it may be in chunks.

    A rate of spread runs at any angle, unless it is that of someone who flees a hazard.
    """
    if (heading is None) != (elongation is None):
        raise ValueError("heading and elongation must be given together")
    wind = None if heading is None else (heading, elongation)
    if _arguments.flag("inward", inward) and hazard is not None:
        raise ValueError(
            "inward cannot go with a hazard; the way to safety ahead of one is `deadline`"
        )
    is_implied = wind is not None or (rate is not None and hazard is None)
    return Course(bool(inward), _arguments.flag("any_angle", any_angle) or is_implied, wind)


def values(
    wind: tuple[Any, Any] | None, shape: Shape, dtype: DTypeLike
) -> tuple[Floats, Floats] | None:
    def checked(name: str, given: ArrayLike) -> Floats:
        array = _arrays.real(name, given)
        return _arrays.floats(
            name, array if array.ndim == 0 else _arrays.grid(name, array, shape), dtype
        )

    return None if wind is None else (checked(NAMES[0], wind[0]), checked(NAMES[1], wind[1]))


def costs(cost: Any, rate: str | None, elevation: Any, dtype: np.dtype[Any]) -> Any:
    """Minutes a meter, if `cost` is a rate of spread."""
    if rate is None:
        return cost
    if not isinstance(rate, str):
        raise TypeError(f'rate must be a unit such as "m/min", not {type(rate).__name__}')
    if elevation is not None:
        raise ValueError(
            "elevation cannot go with rate: its slope is a walker's, who is slower uphill where a "
            "fire is faster, and a model's rate of spread already holds the slope"
        )
    invert = partial(_inverted, _native.meters_a_minute(rate), dtype)
    if _arrays.is_dask(cost):
        return cost.map_blocks(invert, meta=np.empty((0, 0), dtype))
    return invert(_arrays.grid("cost", cost))


def _inverted(unit: float, dtype: np.dtype[Any], given: NDArray[Any]) -> Floats:
    """A negative rate stays as it is, for the error to name."""
    rates = _arrays.floats("cost", _arrays.real("cost", given), np.float64)
    with np.errstate(divide="ignore", over="ignore"):
        inverted: Floats = np.where(rates < 0, rates, 1 / (np.abs(rates) * unit)).astype(
            dtype, copy=False
        )
    return inverted
