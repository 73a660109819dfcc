"""First-arrival times from a series of depths."""

import re
from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from . import _arguments, _coordinates, _layers, _native
from ._arguments import Duration
from ._georeference import plane_of
from ._results import labels_of
from ._typing import plain_signature

if TYPE_CHECKING:
    from xarray import DataArray

_ORIGIN = r"(?i)\s(?:since|after|from|ref)\s|@"


@plain_signature
def arrival(
    depths: "DataArray",
    threshold: float,
    *,
    time_unit: str | None = None,
    time_zero: Duration | None = None,
) -> "DataArray":
    """Find the minute at which the depth in each cell first reaches a threshold.

    The water is taken to rise evenly between two steps.

    Parameters
    ----------
    depths : DataArray
        Rows, columns and a time dimension, in any order. It is read one step at a time, so it may
        be lazy. Depths are meters, unless their ``units`` say otherwise.
    threshold : float
        The depth in meters from which a cell counts as reached.
    time_unit : str, optional
        The unit of the times, if they are numbers that do not say: "s", "min", "h" or "d", or the
        length of a numbered step, such as "600s". Dates count from the first.
    time_zero : duration, optional
        When the event begins, on the series' own clock. It is needed if the series begins more than
        one step after its own 0.

    Returns
    -------
    DataArray
        ``inf`` where it stays dry, and NaN where every step has no value. A sudden wave can come
        sooner by up to one interval of the series, which is the attribute ``interval_min``. Give
        that to `evacuate` as its `margin`.

    Examples
    --------
    >>> import xarray
    >>> steps = [[[1, 0, 0]], [[2, 1, 0]]]
    >>> series = xarray.DataArray(steps, {"time": [60, 120]}, ("time", "y", "x"))
    >>> sandtide.arrival(series, 0.5, time_unit="s").values
    array([[0.5, 1.5, inf]])
    """
    if not _layers.is_labeled(depths):
        raise TypeError(f"depths must be a DataArray, not {type(depths).__name__}")
    dim = _time_dimension(depths)
    minutes = _minutes(depths[dim], time_unit)

    def steps() -> Iterator[tuple[float, _layers.Grid]]:
        for index, minute in sorted(enumerate(minutes), key=lambda step: step[1]):
            yield minute, _layers.grid("depths", depths.isel({dim: index}))

    zero = None if time_zero is None else _arguments.minutes("time_zero", time_zero)
    times, interval, limit = _native.arrival(
        steps(), _arguments.number("threshold", threshold), zero
    )
    labels = labels_of("depths", plane_of("depths", depths.isel({dim: 0}, drop=True)))
    if limit is not None:
        labels.attrs[_layers.LIMIT] = limit
    return labels.put_on(times).assign_attrs(units="min", interval_min=interval)


def _time_dimension(depths: "DataArray") -> Hashable:
    def is_time(dim: Hashable) -> bool:
        names = (dim, depths[dim].attrs.get("axis"), depths[dim].attrs.get("standard_name"))
        return depths[dim].dtype.kind in "mM" or any(str(n).lower() in ("t", "time") for n in names)

    others = [dim for dim in depths.dims if _coordinates.axis_of(depths, dim) is None]
    found: list[Hashable] = [dim for dim in others if is_time(dim)]
    found = found or (others if depths.ndim == 3 else [])
    if len(found) != 1 or depths.ndim < 3:
        raise ValueError(f"depths has the dimensions {dict(depths.sizes)}; name one of them time")
    if found[0] not in depths.coords:
        raise ValueError(f"depths has no coordinate for {found[0]}, so its times are unknown")
    return found[0]


def _minutes(times: "DataArray", time_unit: str | None) -> list[float]:
    values = times.values
    if len(values) == 0:
        raise ValueError("depths has no steps")
    if values.dtype.kind in "mMO":
        spans = values if values.dtype.kind == "m" else values - values.min()
        minutes = (spans.astype("m8[us]") / np.timedelta64(1, "m")).tolist()
    else:
        stated, *since = re.split(_ORIGIN, str(times.attrs.get("units", "")), maxsplit=1)
        if not (unit := stated.strip() or time_unit):
            raise ValueError("the times of depths are bare numbers; give their time_unit")
        if time_unit and _native.to_minutes([1], time_unit) != _native.to_minutes([1], unit):
            raise ValueError(f"the times of depths are in {unit}, but time_unit is {time_unit}")
        minutes = _native.to_minutes((values - values.min() if since else values).tolist(), unit)
    if not np.isfinite(minutes).all() or len(set(minutes)) < len(minutes):
        raise ValueError("the times of depths must be finite, and all different")
    return list(minutes)
