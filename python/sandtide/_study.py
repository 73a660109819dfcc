"""The evacuation study, by the command's own code."""

from collections.abc import Mapping, Sequence

from . import _arguments, _description, _layers, _native, _scenarios
from ._arguments import Corners, Duration
from ._description import (
    DEFAULT,
    DelayLike,
    LayerLike,
    PathLike,
    PlacesLike,
    RasterLike,
    SpeedsLike,
)
from ._study_results import Study
from ._typing import plain_signature


@plain_signature
def evacuate(
    hazard: "LayerLike | None" = None,
    *,
    people: "LayerLike | None" = None,
    safe: "PlacesLike | None" = None,
    roads: "LayerLike | None" = None,
    barriers: "PlacesLike | None" = None,
    elevation: "RasterLike | None" = None,
    land_cover: "RasterLike | None" = None,
    classes: PathLike | Mapping[int, float | str] | None = None,
    delay: DelayLike = DEFAULT["delay"],
    speed: float = DEFAULT["speed"],
    speed_sd: float | None = None,
    drive: bool | float | None = None,
    per_car: float = DEFAULT["per_car"],
    road_speeds: SpeedsLike | None = None,
    road_column: str | None = None,
    margin: Duration = DEFAULT["margin"],
    hazard_unit: str | None = None,
    hazard_zero: str | None = None,
    hazard_time: Duration | None = None,
    hazard_buffer: float | None = None,
    people_column: str | None = None,
    min_refuge: float = DEFAULT["min_refuge"],
    off_road: float | None = None,
    corners: Corners = DEFAULT["corners"],
    cell_size: float | None = None,
    snap: float = DEFAULT["snap"],
    delay_column: str | None = None,
    speed_column: str | None = None,
    add_refuges: int | None = None,
    candidates: "PlacesLike | None" = None,
    climb: Duration = DEFAULT["climb"],
    capacity_column: str | None = None,
    without_refuge: str | int | Sequence[str | int] = (),
    closures: "LayerLike | None" = None,
    zones: "LayerLike | None" = None,
    orders: bool = False,
    scenarios: PathLike | None = None,
    title: str | None = None,
    credit: str | None = None,
    basemap: "RasterLike | None" = None,
    show_homes: bool = False,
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
        When each cell is taken. ``inf`` means never. Nodata beside it closes with it. A DataArray
        may have the dimension "scenario", with the coordinate "weight" or a yearly "rate".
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
    delay : duration, or a curve
        How long after time 0 people leave. A curve is text such as "rayleigh:10min,8min" or
        "lognormal:20min,0.5", a CSV's path, or times with the share that has left by each.
    speed, speed_sd : float
        Meters a second on foot on a flat road, and the standard deviation of that.
    drive, per_car : True or float, and float
        Everyone or this share goes by car, with so many people in each.
    road_speeds, road_column : a path or a dict, and str
        Each class of road with its speed, and the roads' column that holds their classes. A dict
        is in meters a second. A file names its unit, and may have `capacity` and `width`.
    margin : duration
        How much sooner the hazard is taken to come.
    hazard_unit : {"s", "min", "h"}
        The unit of the hazard's times. By default the one that it declares, or else minutes.
    hazard_zero : {"never", "start"}
        What a time of 0 means. It is needed where much of the hazard is 0, and none is ``inf``.
    hazard_time : duration or str
        The hazard is a zone, as polygons or as the cells that are not 0, all taken at this time.
        Or it is perimeters, with their own times or dates in the column of this name.
    hazard_buffer : float
        The hazard takes all ground within this many meters of it. By default, only the nodata
        beside it.
    people_column : str
        The column of counts, or "none" for one each. By default, one named people, population or
        count.
    min_refuge : float
        The least area of spared ground that counts as a refuge, in square meters.
    off_road : float
        Lets people leave the roads, at this share of their speed.
    corners : {"one-open", "both-open", "any"}
        The rule for diagonal steps.
    cell_size : float
        In meters. By default the finest raster's, and at most 10 with vector roads or barriers.
    snap : float
        How many meters a person or a refuge may be from walkable ground.
    delay_column, speed_column : str
        The people's columns with their own delays and speeds. A blank is `delay` or `speed`.
    add_refuges, candidates : int, and places like `safe`
        Find the best sites for this many new refuges, by default on any walkable ground.
    climb : duration
        The time that it takes to get up a refuge, before the hazard reaches its foot.
    capacity_column : str
        The refuges' column with the people that each holds. A blank is no limit.
    without_refuge : str or int, or a list of them
        Leave out the refuges of these names. One that has no name goes by its number.
    closures : layer, or "roads"
        Count the trapped with each feature as a barrier, or without each road.
    zones : layer
        Count the people and the trapped in each of these polygons.
    orders : bool
        Find who should leave when and by which way, and how many no plan can save.
    scenarios : path
        In place of `hazard`, a table with `name`, `hazard`, `weight` or `rate`, and optionally
        `barriers` and `delay`.
    title, credit, basemap : str, str, layer
        The report's heading, whom it credits, and a picture to put beneath its map.
    show_homes : bool
        The report shows single homes, and is then not fit to send on. By default, it shows only
        groups of 10 or more.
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
    given = dict(locals())
    if (hazard is None) == (scenarios is None):
        raise TypeError("hazard must be a layer, or else scenarios a table")
    if _scenarios.are_in(hazard):
        request, hazards = _description.request(given | {"hazard": None}), given["hazard"]
        each = _scenarios.rows(hazards), _scenarios.Loader(hazards)
        study, notes = _native.evacuate_each(request, *each, _arguments.threads(threads))
    else:
        study, notes = _native.evacuate(_description.request(given), _arguments.threads(threads))
    for note in notes:
        _arguments.warn(note)
    return Study(study, _layers.own_columns(people))
