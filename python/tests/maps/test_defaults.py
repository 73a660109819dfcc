"""What a file declares is used, what is ambiguous is refused, and silence takes the safe side."""

import json
from pathlib import Path

import numpy as np
import pyproj
import pytest
import rasterio
import rioxarray
import xarray
from affine import Affine
from numpy import inf, nan
from numpy.testing import assert_allclose
from scenes import Study, points

import sandtide

EVACUATE = "evacuate --hazard hazard.tif -o study"
GEOD = pyproj.Geod(ellps="WGS84")
GROUNDS = pytest.mark.parametrize("roads", ["", "--roads road.json"])


def declare(path, unit):
    with rasterio.open(path, "r+") as file:
        file.units = [unit]


def strip(shop):
    """The hazard takes the west 30 of 40 columns at minute 10, and spares a hectare."""
    shop.write("hazard.tif", np.tile(np.where(np.arange(40) < 30, 10, inf), (10, 1)))


def minutes_of(shop, name, *flags):
    return shop.json("evacuate --safe cell:0,0 -o s --hazard", Path(name), *flags)[
        "hazard_range_min"
    ]


def test_a_hazards_own_unit_is_used_and_cannot_be_contradicted(shop):
    shop.write("hazard.tif", [[60.0, 120]])
    declare("hazard.tif", "Seconds")
    assert minutes_of(shop, "hazard.tif") == minutes_of(shop, "hazard.tif", "--hazard-unit s")
    assert minutes_of(shop, "hazard.tif") == [1, 2]
    shop.refuses(EVACUATE, "--hazard-unit min", saying="leave out --hazard-unit")
    declare("hazard.tif", "time (s)")
    assert minutes_of(shop, "hazard.tif") == [1, 2]
    for unit in "m", "Julian day", "ms":
        declare("hazard.tif", unit)
        shop.refuses(EVACUATE, saying="no unit of time")
    shop.write("tagged.tif", [[60.0, 120]])
    with rasterio.open("tagged.tif", "r+") as file:
        file.update_tags(1, units="s")
    assert minutes_of(shop, "tagged.tif") == [1, 2]


@pytest.mark.parametrize("name", ["Arrival Time (0.1ft hrs).Terrain.tif", "run.inittm"])
def test_a_models_own_name_gives_its_unit(shop, name):
    shop.write(name, [[0.5, 2]], driver="GTiff")
    assert minutes_of(shop, name) == [30, 120]


@pytest.mark.parametrize("name", ["fire_24_hours.tif", "ArrivalSeconds.tif", "arrival_s.tif"])
def test_a_unit_in_any_other_name_must_be_confirmed(shop, name):
    shop.write(name, [[30.0, 120]])
    shop.refuses("evacuate -o s --hazard", name, saying="--hazard-unit")
    assert minutes_of(shop, name, "--hazard-unit min") == [30, 120]


def test_a_rates_own_unit_is_used_at_any_angle(shop):
    shop.write("rate.tif", np.full((5, 5), 3.0))
    declare("rate.tif", "Chains/Hr")
    expected = 50 / (3 * 20.1168 / 60)
    assert shop.result("spread rate.tif --from cell:0,0")[3, 4] == pytest.approx(expected)
    shop.refuses("spread rate.tif --rate m/min --from cell:0,0 -o o.tif", saying="Chains/Hr")
    rate = rioxarray.open_rasterio("rate.tif").assign_attrs(units="Chains/Hr")
    assert sandtide.spread(rate, [(0, 0)]).values[0, 3, 4] == pytest.approx(expected)
    with pytest.raises(ValueError, match="leave out rate="):
        sandtide.spread(rate, [(0, 0)], rate="m/min")


def test_headings_in_radians_must_say_so(shop):
    shop.write("rate.tif", np.ones((21, 21)))
    shop.write("heading.tif", np.full((21, 21), np.pi / 2))
    line = "spread rate.tif --rate m/min --from cell:10,10 --elongation 2.5 --heading heading.tif"
    shop.refuses(line, "-o o.tif", saying="-units radians")
    declare("heading.tif", "Radians")
    assert shop.result(line)[10, 20] == pytest.approx(100)
    rate, heading = (rioxarray.open_rasterio(name) for name in ("rate.tif", "heading.tif"))
    fire = sandtide.spread(
        rate, [(10, 10)], heading=heading.assign_attrs(units="rad"), elongation=2.5
    )
    assert fire.values[0, 10, 20] == pytest.approx(100)


def test_a_wind_that_says_where_it_comes_from_is_turned_round(shop):
    shop.write("rate.tif", np.ones((21, 21)))
    shop.write("wind.tif", np.full((21, 21), 270.0))
    with rasterio.open("wind.tif", "r+") as file:
        file.update_tags(1, standard_name="wind_from_direction")
    line = "spread rate.tif --from cell:10,10 --elongation 2 --heading wind.tif"
    assert shop.result(line)[10, 20] == pytest.approx(100)
    rate, wind = (rioxarray.open_rasterio(name) for name in ("rate.tif", "wind.tif"))
    fire = sandtide.spread(rate, [(10, 10)], heading=wind, elongation=2)
    assert fire.values[0, 10, 20] == pytest.approx(100)


def test_a_heading_as_a_number_counts_from_true_north(shop):
    grid = Affine(30, 0, 1_837_200, 0, -30, 2_605_290)
    shop.write("rate.tif", np.ones((61, 61)), grid, "EPSG:5070")
    times = shop.result("spread rate.tif --from cell:30,30 --heading 90 --elongation 4")
    ring = np.argwhere(abs(np.hypot(*np.mgrid[-30:31, -30:31]) - 28) < 0.5)
    row, col = ring[np.argmin(times[tuple(ring.T)] / np.hypot(*(ring - 30).T))]
    back = pyproj.Transformer.from_crs(5070, 4326, always_xy=True).transform
    ends = *back(*grid * (30.5, 30.5)), *back(*grid * (col + 0.5, row + 0.5))
    assert GEOD.inv(*ends)[0] == pytest.approx(90, abs=2)
    rate = rioxarray.open_rasterio("rate.tif")
    assert_allclose(sandtide.spread(rate, [(30, 30)], heading=90, elongation=4)[0], times, 1e-3)


def test_a_flood_with_a_speed_is_a_circle(shop):
    shop.write("land.tif", -np.ones((81, 81)))
    line = "flood land.tif --from cell:0,0 --level 1 --speed 1"
    assert shop.result(line)[33, 80] == pytest.approx(np.hypot(330, 800) / 60, rel=0.003)
    shop.refuses(line, "--connectivity 4 -o o.tif", saying="41% late")


def test_units_in_the_headings_of_columns_count(shop):
    strip(shop)
    points(shop, "p.csv", (20.5, 5.5), column="speed (km/h)", values=[0.6])
    own = Study(shop, "--people p.csv --speed-column speed")
    assert own.deadlines == pytest.approx([0.5])
    for column in "delay_h", "hours_delay":
        points(shop, "p.csv", (25.5, 5.5), column=column, values=[1])
        assert Study(shop, "--people p.csv --delay-column", column).summary["trapped"] == 1
    points(shop, "p.csv", (25.5, 5.5), column="speed", values=[33])
    shop.refuses(EVACUATE, "--people p.csv --speed-column speed", saying="name the unit")
    points(shop, "p.csv", (25.5, 5.5), column="speed (knots)")
    shop.refuses(EVACUATE, "--people p.csv --speed-column speed", saying="names no unit")


def test_a_bed_that_is_positive_down_is_turned_over(shop):
    place = {"y": [15.0, 5], "x": [5.0, 15, 25]}
    bed = xarray.DataArray([[5.0, -2, -8]] * 2, place, name="z", attrs={"positive": "down"})
    bed.to_netcdf("bed.nc")
    assert shop.result("flood bed.nc --from cell:0,0")[0].tolist() == [-5, 2, 8]
    assert sandtide.flood(bed, [(0, 0)]).values[0].tolist() == [-5, 2, 8]


def test_a_water_surface_is_no_depth(shop):
    place = {"time": ("time", [0, 60], {"units": "s"}), "y": [15.0, 5], "x": [5.0, 15]}
    name = {"standard_name": "sea_surface_height_above_mean_sea_level"}
    levels = xarray.DataArray(np.ones((2, 2, 2)), place, ("time", "y", "x"), "zs", name)
    levels.to_netcdf("levels.nc")
    shop.refuses("arrival levels.nc --threshold 0.5 -o o.tif", saying="no depth")
    with pytest.raises(ValueError, match="no depth"):
        sandtide.arrival(levels, 0.5)


def test_arrival_lies_between_two_steps_and_counts_from_time_zero(shop):
    shop.write("d_100min.tif", [[0, 0.25, nan, nan, 1]])
    shop.write("d_160min.tif", [[2, 0.25, 1, nan, 0]])
    line = "arrival d_100min.tif d_160min.tif --threshold 0.5"
    shop.refuses(line, "-o o.tif", saying="--time-zero")
    assert_allclose(shop.result(line, "--time-zero 100min")[0], [15, inf, 30, nan, 0])
    assert_allclose(shop.result(line, "--time-zero 0")[0], [115, inf, 130, nan, 50])


@pytest.mark.parametrize(("widths", "is_advancing"), [((1, 2, 3), True), ((1, 3, 3), False)])
def test_a_series_that_ends_while_the_water_advances_spares_nothing(shop, widths, is_advancing):
    depths = [np.tile(1.0 * (np.arange(20) < width), (10, 1)) for width in widths]
    for minute, depth in enumerate(depths):
        shop.write(f"d_{minute}min.tif", depth)
    shop.run("arrival d_0min.tif d_1min.tif d_2min.tif --threshold 0.5 -o hazard.tif")
    assert ("still advancing" in shop.err) == is_advancing
    assert shop.status(EVACUATE) == (2 if is_advancing else 0)
    series = xarray.DataArray(depths, {"time": [0, 1, 2]}, ("time", "y", "x"))
    limit = sandtide.arrival(series, 0.5, time_unit="min").attrs.get("SANDTIDE_LIMIT")
    assert limit == (2 if is_advancing else None)


def test_a_download_that_was_cut_short_is_refused(shop):
    strip(shop)
    shop.features("p.json", ("Point", (4, 4)))
    whole = json.loads(Path("p.json").read_text())
    for mark in {"exceededTransferLimit": True}, {"properties": {"exceededTransferLimit": True}}:
        Path("p.json").write_text(json.dumps(whole | mark))
        shop.refuses(EVACUATE, "--people p.json", saying="left features out")
        with pytest.raises(ValueError, match="left features out"):
            sandtide.evacuate("hazard.tif", people=whole | mark)


def test_a_likely_column_of_counts_must_be_settled(shop):
    strip(shop)
    points(shop, "p.csv", (1, 1), (2, 2), column="POP20", values=[250, 750])
    shop.refuses(EVACUATE, "--people p.csv", saying="`POP20` may be one; --people-column")
    assert shop.json(EVACUATE, "--people p.csv --people-column pop20")["people"] == 1000
    assert shop.json(EVACUATE, "--people p.csv --people-column none")["people"] == 2
    shop.refuses(EVACUATE, "--people p.csv --people-column POP10", saying="it has x, y, POP20")
    points(shop, "p.csv", (1, 1), (2, 2), column="person_id")
    assert shop.json(EVACUATE, "--people p.csv")["people"] == 2
    assert "counts as one person" in shop.err


def test_zeros_and_undeclared_nodata_must_be_settled(shop):
    shop.write("hazard.tif", [[5.0, 6, 0, 0]])
    flags = "--safe cell:0,3 --people", points(shop, "p.csv", (2.5, 0.5))
    shop.refuses(EVACUATE, *flags, saying="--hazard-zero")
    assert Study(shop, *flags, "--hazard-zero never").summary["trapped"] == 0
    assert Study(shop, *flags, "--hazard-zero start").summary["trapped"] == 1
    shop.write("hazard.tif", [[5.0, 6, -9999, -9999]])
    shop.refuses(EVACUATE, *flags, saying="-a_nodata")


@GROUNDS
def test_a_road_through_a_fire_closes_with_it(shop, roads):
    burning = [1, 2, 3, 4, 5, 6, inf, inf]
    shop.write("hazard.tif", [burning, [nan] * 6 + [inf] * 2, burning])
    shop.features("road.json", ("LineString", [(0.5, 1.5), (7.5, 1.5)]))
    flags = roads, "--safe cell:1,7 --delay 1h --people", points(shop, "p.csv", (1.5, 1.5))
    usual = Study(shop, *flags)
    assert (usual.summary["trapped"], usual.warnings) == (1, "")
    assert Study(shop, *flags, "--hazard-buffer 0").summary["trapped"] == 0


@pytest.mark.parametrize("ground", ["", "--off-road 0.01", "--hazard-buffer 5"])
@pytest.mark.parametrize("margin", [0, 3, 9])
def test_no_route_goes_round_the_edge_of_the_model(shop, ground, margin):
    times = np.tile(np.where(abs(np.arange(20) - 10) < 3, 30, inf), (5, 1))
    shop.write("hazard.tif", np.pad(times, ((0, margin), (0, 0)), constant_values=nan))
    shop.features("road.json", ("LineString", [(1.5, 2.5), (1.5, 9.5), (18.5, 9.5), (18.5, 2.5)]))
    people = points(shop, "p.csv", (1.5, 9.5))
    study = Study(shop, "--roads road.json --safe cell:2,18", ground, "--people", people)
    # The band is left after 11.5 minutes. Nodata beside it closes too, which adds up to a cell.
    assert 17.5 - 1e-6 <= study.deadlines[0] <= 18.5 + 1e-6


def test_nodata_is_a_refuge_only_if_one_says_so(shop):
    shop.write("hazard.tif", np.tile(np.where(np.arange(45) < 30, 10, nan), (10, 1)))
    shop.refuses(EVACUATE, saying="--safe spared")
    assert Study(shop, "--safe spared").status[0].tolist().count(1) == 14


def test_ground_ahead_of_a_moving_front_closes_when_its_model_ends(shop):
    shop.write("hazard.tif", np.tile(np.where(np.arange(45) < 30, np.arange(45.0), nan), (10, 1)))
    people = "--people", points(shop, "p.csv", (35.5, 5.5))
    assert Study(shop, "--safe cell:5,44", *people).deadlines == pytest.approx([29 - 8.5])
    shop.refuses(EVACUATE, "--safe spared", saying="still moving when it ended, at minute 29")
    assert Study(shop, "--safe spared --hazard-buffer 0", *people).deadlines == [inf]


def test_ground_past_a_limit_is_not_spared_unless_it_is_walled_off(shop):
    cost = np.ones((20, 40))
    shop.write("cost.tif", cost)
    shop.run("spread cost.tif --from cell:0,0 --limit 50 -o hazard.tif")
    shop.refuses(EVACUATE, saying="spreading at its limit")
    people = "--people", points(shop, "p.csv", (35.5, 5.5))
    assert Study(shop, "--safe cell:5,39", *people).deadlines == pytest.approx([50 - 3.5])
    cost[:, 20] = nan
    shop.write("cost.tif", cost)
    shop.run("spread cost.tif --from cell:0,0 --limit 50 -o hazard.tif")
    assert Study(shop, *people).deadlines == [inf]


def test_distances_are_on_the_ground_or_refused(shop):
    def write_at(crs, place):
        x, y = pyproj.Transformer.from_crs(4326, crs, always_xy=True).transform(*place)
        shop.write("cost.tif", np.ones((21, 21)), Affine(100, 0, x, 0, -100, y), crs)
        return Affine(100, 0, x, 0, -100, y)

    grid = write_at("EPSG:3395", (10, 60))
    back = pyproj.Transformer.from_crs(3395, 4326, always_xy=True).transform
    meters = GEOD.inv(*back(*grid * (0.5, 0.5)), *back(*grid * (20.5, 20.5)))[2]
    assert shop.result("spread cost.tif --from cell:0,0")[20, 20] == pytest.approx(meters, 1e-3)
    write_at("ESRI:54009", (-123.9, 46))
    shop.refuses("spread cost.tif --from cell:0,0 -o o.tif", saying="gdalwarp")


@GROUNDS
def test_those_without_a_place_count_everywhere(shop, roads):
    """A near shelter has room for 30 of 100, and a far one, over a bridge, for 10."""
    shop.write("hazard.tif", np.full((1, 40), 100.0))
    lines = [(0.5, 0.5), (20.5, 0.5)], [(20.5, 0.5), (24.5, 0.5)], [(24.5, 0.5), (39.5, 0.5)]
    shop.features("road.json", *[("LineString", line) for line in lines])
    shop.features("bridge.json", ("Point", (22.5, 0.5)))
    shop.features("zone.json", ("Polygon", [[(0, 0), (9, 0), (9, 1), (0, 1), (0, 0)]]))
    points(shop, "p.csv", (1.5, 0.5), values=[100])
    points(shop, "s.csv", (10.5, 0.5), (35.5, 0.5), column="Max capacity", values=[30, 10])
    closures = "--closures roads" if roads else "--closures bridge.json"
    flags = roads, "--people p.csv --safe s.csv --zones zone.json --add-refuges 1", closures
    summary = Study(shop, *flags).summary
    assert [summary["people_by_status"][key] for key in ("gets_out", "no_place")] == [40, 60]
    assert summary["without_place"] == summary["zones"][0]["without_place"] == 60
    (site,) = summary["sites"]
    built = Study(shop, roads, "--people p.csv --safe s.csv", "--safe={x},{y}".format(**site))
    assert site["saves"] == 60
    assert site["floor_area_m2"] == built.summary["refuges"][2]["floor_area_m2"] >= 55.8
    bridge = next(lost for lost in summary["closures"] if lost["name"] == ("2" if roads else "1"))
    assert (bridge["trapped"], bridge["without_place"]) == (0, 70)
    assert "are trapped, and there is no room in a refuge for another 60." in shop.run(
        EVACUATE, *flags
    )
