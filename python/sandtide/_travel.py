"""Travel times without a hazard, by the command's own code."""

from collections.abc import Iterable, Mapping

from . import _arguments, _description, _layers, _native
from ._arguments import Corners, Duration
from ._description import DEFAULT, LayerLike, PathLike, PlacesLike, RasterLike, SpeedsLike
from ._study_results import Travel
from ._typing import plain_signature

_BANDS = tuple(DEFAULT["bands"])


@plain_signature
def travel(
    to: PlacesLike,
    *,
    people: "LayerLike | None" = None,
    bands: Iterable[Duration] = _BANDS,
    roads: "LayerLike | None" = None,
    drive: bool | float | None = None,
    per_car: float = DEFAULT["per_car"],
    road_speeds: SpeedsLike | None = None,
    road_column: str | None = None,
    barriers: "PlacesLike | None" = None,
    elevation: "RasterLike | None" = None,
    land_cover: "RasterLike | None" = None,
    classes: PathLike | Mapping[int, float | str] | None = None,
    speed: float = DEFAULT["speed"],
    people_column: str | None = None,
    off_road: float | None = None,
    corners: Corners = DEFAULT["corners"],
    cell_size: float | None = None,
    snap: float = DEFAULT["snap"],
    title: str | None = None,
    credit: str | None = None,
    basemap: "RasterLike | None" = None,
    show_homes: bool = False,
    band: int | None = None,
    variable: str | None = None,
    crs: str | int | None = None,
    threads: int | None = None,
) -> Travel:
    """Find the time from everywhere to the nearest of some places, with no hazard.

    This is ``sandtide travel``. The keywords are its flags, and the results are equal.

    Parameters
    ----------
    to : layer or text, or a list of them
        Where people go, given like the `safe` of `evacuate`.
    bands : durations
        The people and the ground within each of these times are counted.
    road_speeds, road_column : a path or a dict, and str
        Each class of road with its speed, and the roads' column that holds their classes. A dict
        is in meters a second, and a file's heading may name another unit.
    people, roads, barriers, elevation, land_cover, classes, speed, people_column, off_road
        As in `evacuate`.
    drive, per_car
        As in `evacuate`. The streets are empty.
    corners, cell_size, snap, title, credit, basemap, show_homes, band, variable, crs, threads
        As in `evacuate`.

    Returns
    -------
    Travel

    Examples
    --------
    >>> import numpy as np
    >>> homes = np.array([[5, 3, 0]])
    >>> trips = sandtide.travel("cell:0,2", people=homes, cell_size=600, speed=1, bands=[15])
    >>> trips.summary["within"][0]["people"]
    3
    """
    if to is None:
        raise TypeError("to must be a place, not None")
    trips, notes = _native.travel(_description.request(locals()), _arguments.threads(threads))
    for note in notes:
        _arguments.warn(note)
    return Travel(trips, _layers.own_columns(people))
