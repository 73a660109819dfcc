"""The study from Python is the command's."""

import datetime
import inspect
import re
import subprocess
import sys
from pathlib import Path

import geopandas
import numpy as np
import pandas as pd
import pytest
import rioxarray
import xarray as xr
from numpy import inf, nan
from numpy.testing import assert_allclose, assert_array_equal
from shapely import LineString, Point, box

import sandtide

FILES = {"roads": "roads.geojson", "safe": "refuges.csv", "people": "residents.csv"}
OPEN_GROUND = {
    "off_road": 0.5,
    "elevation": "elevation.tif",
    "land_cover": "land-cover.tif",
    "classes": "classes.csv",
}
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture
def town(shop):
    shop.run("demo -o .")
    return shop


def flags(options):
    return [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]


def table(path):
    rows = pd.read_csv(path)
    return geopandas.GeoDataFrame(
        rows, geometry=geopandas.points_from_xy(rows.pop("x"), rows.pop("y"))
    )


def test_every_flag_is_a_keyword(shop):
    names = set(re.findall(r"^ +(?:-\w, )?--([a-z-]+)", shop.run("evacuate --help"), re.M))
    keywords = {name.replace("_", "-") for name in inspect.signature(sandtide.evacuate).parameters}
    assert names - keywords == {"help", "json", "output"} and keywords <= names


@pytest.mark.parametrize(
    "more",
    [
        {},
        OPEN_GROUND,
        {"margin": "90s", "hazard_buffer": 25, "title": "A", "basemap": "elevation.tif"},
    ],
)
def test_paths_give_the_commands_own_files(town, more):
    options = FILES | {"delay": "8min"} | more
    summary = town.json("evacuate --hazard arrival.tif -o command", *flags(options))
    study = sandtide.evacuate("arrival.tif", **options)
    study.save("python")
    assert study.summary == summary
    for path in Path("command").iterdir():
        assert path.read_bytes() == Path("python", path.name).read_bytes(), path
    for name in "deadline", "walk", "status", "needed_speed":
        written = rioxarray.open_rasterio(f"command/{name.replace('_', '-')}.tif").squeeze()
        own = getattr(study, name)
        assert_array_equal(own, written)
        assert (own.rio.crs, own.rio.transform()) == (written.rio.crs, written.rio.transform())
    written = pd.read_csv("command/people.csv", dtype={"one_way_out": object})
    pd.testing.assert_frame_equal(study.people, written, check_dtype=False, atol=0.051)


def test_objects_in_any_system_give_what_their_files_do(town):
    expected = sandtide.evacuate("arrival.tif", **FILES, delay=8)
    hazard = rioxarray.open_rasterio("arrival.tif")
    people = table("residents.csv").set_crs(hazard.rio.crs).to_crs(3857)
    people = people.assign(day=datetime.date(2020, 1, 1)).set_axis(people.index + 100)
    study = sandtide.evacuate(
        hazard,
        roads=geopandas.read_file("roads.geojson"),
        safe=table("refuges.csv").__geo_interface__,
        people=people,
        delay=datetime.timedelta(minutes=8),
    )
    assert study.summary["people_by_refuge"] == expected.summary["people_by_refuge"]
    assert_allclose(study.people.deadline, expected.people.deadline, atol=1e-5)
    assert study.people.index.equals(people.index) and study.people.day.equals(people.day)


@pytest.mark.parametrize(
    ("options", "kind", "saying"),
    [
        ({"hazard": "missing.tif"}, FileNotFoundError, "missing.tif"),
        ({"delay": "soon"}, ValueError, "delay"),
        ({"speed": 0}, ValueError, "speed"),
        ({"safe": []}, ValueError, "no place"),
        ({"safe": (3, 4)}, TypeError, "bare numbers"),
        ({"min_refuge": 1e12}, ValueError, "lower min_refuge"),
        ({"hazard": box(0, 0, 9, 9)}, ValueError, "hazard_time"),
        ({"people": "residents.csv", "people_column": "age"}, ValueError, "no column `age`"),
    ],
)
def test_errors_speak_pythons_words(town, options, kind, saying):
    with pytest.raises(kind, match=saying) as error:
        sandtide.evacuate(**{"hazard": "arrival.tif"} | options)
    assert "--" not in str(error.value)


def test_warnings_are_pythons_and_saving_spares_other_files(town):
    with pytest.warns(UserWarning, match="add off_road=1"):
        study = sandtide.evacuate(
            "arrival.tif",
            **FILES,
            land_cover="land-cover.tif",
            classes=dict.fromkeys(range(9), "sand"),
        )
    Path("people.csv").write_text("mine")
    with pytest.raises(FileExistsError, match=r"people\.csv"):
        study.save(".")


def test_a_study_needs_no_optional_package(town):
    program = """
import sys
sys.modules.update(dict.fromkeys(["pandas", "xarray", "geopandas", "pyproj", "shapely"]))
import sandtide
study = sandtide.evacuate("arrival.tif", people="residents.csv")
study.save("bare")
study.people
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (
        "ImportError: Study.people needs pandas" in done.stderr
        and Path("bare/report.html").exists()
    )


@pytest.mark.parametrize(
    ("times", "unit"),
    [
        (pd.date_range("2020-01-01", periods=3, freq="90s"), None),
        (pd.to_timedelta([0, 90, 180], "s"), None),
        ([0, 90, 180], "s"),
    ],
)
def test_arrival_takes_a_series(shop, times, unit):
    shop.write("a.tif", np.zeros((2, 2)))
    grid = rioxarray.open_rasterio("a.tif").squeeze(drop=True)
    steps = [[[1, 0], [0, nan]], [[0, 0.5], [0.4, nan]], [[0, 0], [0.4, nan]]]
    depths = xr.concat([grid.copy(data=step) for step in steps], pd.Index(times, name="time"))
    found = sandtide.arrival(depths[::-1].transpose("y", "time", "x"), 0.5, time_unit=unit)
    assert_array_equal(found, [[0, 1.5], [inf, nan]])
    assert (found.rio.crs, found.interval_min) == (grid.rio.crs, 1.5)
    if unit:
        with pytest.raises(ValueError, match="time_unit"):
            sandtide.arrival(depths, 0.5)


def test_shapes_are_places_on_a_georeferenced_grid(shop):
    shop.write("cost.tif", np.ones((3, 4)))
    cost = rioxarray.open_rasterio("cost.tif").squeeze()
    west = LineString([shop.utm * (0.5, 0.5), shop.utm * (0.5, 2.5)])
    home = Point(shop.utm * (3.5, 1.5))
    in_degrees = geopandas.GeoSeries([west, home], crs=32610).to_crs(4326)
    assert_allclose(sandtide.spread(cost, west)[1], [0, 10, 20, 30])
    assert_allclose(sandtide.spread(cost, in_degrees, start_times=[0, 5])[1], [0, 10, 15, 5])
    assert_array_equal(sandtide.spread_routes(cost, in_degrees).nearest()[1], [0, 0, 1, 1])
    assert sandtide.escape(cost, home, west, cost * 99).arrival == pytest.approx(30)
    with pytest.raises(ValueError, match="must be a DataArray"):
        sandtide.spread(cost.values, west)
