"""Any angle, wind, rates of spread, and grids that go round the globe."""

import datetime
import json
import pickle
from pathlib import Path

import dask.array
import numpy as np
import pytest
import rasterio
import rioxarray
from affine import Affine
from numpy import inf, nan
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

import sandtide

SOUTH, EAST = np.mgrid[-20:21, -20:21] * 10.0
GLOBE = Affine(10, 0, -180, 0, -10, 45)


def ellipse(heading, elongation):
    e, angle = np.sqrt(1 - elongation**-2), np.radians(heading)
    return (np.hypot(SOUTH, EAST) - e * (EAST * np.sin(angle) - SOUTH * np.cos(angle))) / (1 - e)


def opened(name):
    return rioxarray.open_rasterio(name).squeeze()


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"any_angle": True}, np.hypot(SOUTH, EAST)),
        ({"heading": 70, "elongation": 3}, ellipse(70, 3)),
        ({"heading": 70, "elongation": 3, "inward": True}, ellipse(250, 3)),
        ({"heading": "heading.tif", "elongation": "ratio.tif"}, ellipse(-20, 2)),
    ],
)
def test_the_command_and_python_give_circles_and_ellipses(shop, options, expected):
    for name, value in {"cost": 1.0, "heading": 340.0, "ratio": 2.0}.items():
        # On the zone's middle meridian, the map's north is the true one.
        grid = shop.utm * Affine.translation(-20.5, 0)
        shop.write(f"{name}.tif", np.full(SOUTH.shape, value), grid)
    flags = [
        f"--{key.replace('_', '-')} {value}".removesuffix("True") for key, value in options.items()
    ]
    assert_allclose(shop.result("spread cost.tif --from cell:20,20", *flags), expected)
    grids = {
        key: opened(value) if isinstance(value, str) else value for key, value in options.items()
    }
    assert_allclose(sandtide.spread(opened("cost.tif"), [(20, 20)], **grids), expected)


@pytest.mark.parametrize("turn", [Affine.scale(1, -1), Affine.scale(-1, 1), Affine.rotation(90)])
def test_north_is_the_maps_however_the_grid_is_stored(shop, turn):
    grid = shop.utm * turn * Affine.translation(-20.5, -20.5)
    shop.write("cost.tif", np.ones(SOUTH.shape), grid)
    times = shop.result("spread cost.tif --from cell:20,20 --heading 90 --elongation 4")
    col, row = ~grid * (shop.utm.c + 100, shop.utm.f)
    assert times[int(row), int(col)] == pytest.approx(100)
    assert_allclose(
        sandtide.spread(opened("cost.tif"), [(20, 20)], heading=90, elongation=4), times
    )


@pytest.mark.parametrize(
    ("unit", "meters_a_minute"),
    [("m/s", 60), ("m/min", 1), ("km/h", 1000 / 60), ("ft/min", 0.3048), ("ch/h", 20.1168 / 60)],
)
def test_a_rate_gives_minutes_and_zero_is_a_wall(shop, unit, meters_a_minute):
    shop.write("rate.tif", [[2.0, 2, 2, 0, 2]])
    step = 5 / meters_a_minute
    assert_allclose(
        shop.result("spread rate.tif --from cell:0,0 --rate", unit), [[0, step, 2 * step, nan, inf]]
    )
    limit = f"{90 * step}s"
    assert (
        shop.json("spread rate.tif --from cell:0,0 -o o.tif --rate", unit, "--limit", limit)[
            "reached"
        ]
        == 2
    )
    for limit in f"{90 * step}s", datetime.timedelta(minutes=1.5 * step):
        times = sandtide.spread(
            rioxarray.open_rasterio("rate.tif"), [(0, 0)], rate=unit, limit=limit
        )[0]
        assert_allclose(times, [[0, step, inf, inf, inf]])
        assert times.units == "min"


@pytest.mark.parametrize(
    ("flags", "options", "saying"),
    [
        ("--rate m/s --elevation a.tif", {"rate": "m/s", "elevation": [[0, 0]]}, "a walker's"),
        (
            "--heading 0 --elongation 2 --elevation a.tif",
            {"heading": 0, "elongation": 2, "elevation": [[0, 0]]},
            "a walker's",
        ),
        ("--heading 0 --elongation 9", {"heading": 0, "elongation": 9}, "from 1 to 8"),
        (
            "--heading gap.tif --elongation 2",
            {"heading": [[0, nan]], "elongation": 2},
            "heading must be",
        ),
        ("--heading 0", {"heading": 0}, "elongation"),
        ("--any-angle --connectivity 4", {"any_angle": True, "connectivity": 4}, "4 neighbors"),
        ("--limit 2h", {"limit": "2h"}, "rate"),
        ("--rate knots", {"rate": "knots"}, "not a unit of speed"),
    ],
)
def test_what_cannot_be_is_refused(shop, flags, options, saying):
    shop.write("a.tif", [[1.0, 1]])
    shop.write("gap.tif", [[0, nan]])
    shop.refuses("spread a.tif --from cell:0,0 -o o.tif", flags, saying=saying)
    with pytest.raises((ValueError, TypeError), match=saying):
        sandtide.spread([[1, 1]], [(0, 0)], **options)


def test_a_hazard_is_refused_with_the_reason():
    with pytest.raises(ValueError, match="a route is its own proof"):
        sandtide.spread([[1, 1]], [(0, 0)], hazard=[[9, 9]], any_angle=True)


def test_a_raster_of_headings_gets_a_note_where_north_is_turned(shop):
    albers = Affine(30, 0, -2_000_000, 0, -30, 2_000_000), "EPSG:5070"
    shop.write("a.tif", [[1.0, 50]], *albers)
    shop.run("spread a.tif --from cell:0,0 --heading a.tif --elongation 2 -o o.tif")
    assert "true north lies 14 degrees off" in shop.err


def test_a_route_bends_only_round_the_wall(shop):
    cost = np.ones((60, 90))
    cost[:40, 45] = nan
    shop.write("cost.tif", cost)
    line = "spread cost.tif --any-angle --from cell:5,5 --to cell:12,80 --route r.json -o o.tif"
    (route,) = shop.json(line)["routes"]
    shortest = 10 * (np.hypot(34.5, 39.5) + 1 + np.hypot(27.5, 34.5))
    assert shortest <= route["length"] <= route["time"] < 1.015 * shortest
    routes = pickle.loads(pickle.dumps(sandtide.spread_routes(cost, [(5, 5)], any_angle=True)))
    assert len(routes.route((12, 80)).cells) <= 5


@pytest.mark.parametrize("dtype", ["f8", "f4"])
@pytest.mark.parametrize("seed", range(6))
def test_chunks_give_the_same_field(seed, dtype):
    rng = np.random.default_rng(seed)
    cost = np.where(rng.random((90, 130)) < 0.03 * (seed % 2), inf, rng.uniform(1, 2, (90, 130)))
    cost[[44, 80], [59, 3]] = 1
    options = [
        {"any_angle": True, "start_times": [0, 9], "cell_size": (np.linspace(1, 2, 90), 1.5)},
        {"any_angle": True, "elevation": rng.random(cost.shape) / 5, "inward": True, "limit": 70},
        {"heading": rng.normal(60, 20, cost.shape), "elongation": 5, "limit": 400},
    ][seed % 3]
    chunks = ((45, 3, 42), (60, 1, 69))
    whole = sandtide.spread(cost, [(44, 59), (80, 3)], dtype=dtype, **options)
    parts = sandtide.spread(
        dask.array.from_array(cost, chunks), [(44, 59), (80, 3)], dtype=dtype, **options
    )
    assert_allclose(parts.compute(), whole, rtol=1e-12, strict=True)


@pytest.mark.parametrize("flags", ["", "--any-angle"])
def test_a_global_grid_wraps(shop, flags):
    shop.write("cost.tif", np.ones((9, 36)), GLOBE, "EPSG:4326")
    line = "spread cost.tif --from lonlat:175,0 --to lonlat:-165,0 --route r.json", flags
    (route,) = shop.json(*line, "-o times.tif")["routes"]
    assert route["length"] == pytest.approx(route["time"]) == pytest.approx(40_075_017 / 18)
    (feature,) = json.loads(Path("r.json").read_text())["features"]
    assert [point[0] for point in feature["geometry"]["coordinates"]][:: 1 if flags else 2] == [
        175,
        195,
    ]
    cost, times = opened("cost.tif"), shop.read("times.tif")
    assert_allclose(np.roll(times, 19, axis=1)[:, 1:], np.roll(times, 19, axis=1)[:, :0:-1])
    for grid in cost, cost.chunk(36), cost.chunk({"x": 7, "y": 5}):
        assert_allclose(sandtide.spread(grid, [(4, 35)], any_angle=bool(flags)), times)


def test_floods_and_deadlines_wrap_too(shop):
    land = np.zeros((1, 36))
    land[0, 18] = 9
    shop.write("land.tif", land, GLOBE, "EPSG:4326")
    assert_array_equal(shop.result("flood land.tif --from cell:0,0"), land)
    grid = rioxarray.open_rasterio("land.tif")
    assert_array_equal(sandtide.flood(grid, [(0, 0)])[0], land)
    assert sandtide.deadline(grid + 1, [(0, 0)], grid + 5, cell_size=1)[0, 0, 35] == 4.5


def test_a_sum_that_overflows_is_a_warning(shop):
    cost = np.full((1, 9), 1e37, "f4")
    shop.write("cost.tif", cost)
    shop.run("spread cost.tif --from cell:0,0 --float32 -o o.tif")
    assert "too large to hold, first at row 0, column 4" in shop.err
    for grid in cost, dask.array.from_array(cost, 3):
        with pytest.warns(UserWarning, match=r"too large to hold, first at cell \(0, 4\)"):
            sandtide.spread(grid, [(0, 0)], cell_size=10, dtype="f4")


def test_pictures_mark_the_sources_and_keep_the_sea_off_the_scale(shop):
    def count(name, color):
        return (np.array(Image.open(name).convert("RGB")) == color).all(axis=2).sum()

    shop.write("land.tif", np.tile(np.r_[-4000:-1:10j, 1:5:10j], (20, 1)))
    shop.run("flood land.tif --from below:0 -o flood.png")
    assert count("flood.png", [158, 202, 232]) > 200 * 30**2
    shop.write("cost.tif", np.ones((20, 20)))
    shop.run("spread cost.tif --from cell:3,3 -o one.png")
    shop.run("spread cost.tif --from edge -o many.png")
    assert (
        100 < count("one.png", [213, 94, 0]) < 400 and count("many.png", [213, 94, 0]) > 76 * 30**2
    )


def test_landfire_burns_only_what_can_burn(shop, data):
    rate = data / "landfire" / "ROS_ch_hr.tif"
    with rasterio.open(rate) as file:
        rates = file.read(1)
    row, col = np.unravel_index(rates.argmax(), rates.shape)
    times = shop.result(
        "spread", rate, f"--rate ch/h --heading 45 --elongation 2 --from cell:{row},{col}"
    )
    assert np.isnan(times[rates == 0]).all() and np.isfinite(times).sum() > 1000
