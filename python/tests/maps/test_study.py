"""Small scenes worked out by hand. Cells are 10 m, and people walk one cell a minute."""

import csv
import json
import shlex
from pathlib import Path

import numpy as np
import pytest
import rasterio
from affine import Affine
from numpy import inf, nan
from numpy.testing import assert_allclose, assert_array_equal
from scenes import PACE, Study, calm, points


def test_a_route_that_is_cut_ahead_and_a_dry_cell_that_loses_its_way_out(shop):
    shop.write("hazard.tif", [[inf, 50, 50, 6, 50, 0]])
    people = points(shop, "p.csv", (0.5, 0.5), (4.5, 0.5), (5.5, 0.5), values=[2, 3, 4])
    study = Study(shop, "--safe cell:0,5 --delay 3min --people", people)
    assert_allclose(study.deadline, [[2.5, 3.5, 4.5, 5.5, 49.5, inf]])
    assert_allclose(study.walk, [[5, 4, 3, 2, 1, 0]])
    assert_array_equal(study.status, [[4, 3, 3, 3, 3, 1]])
    assert [row["status"] for row in study.people] == ["trapped", "gets out", "safe"]
    summary = study.summary
    assert (summary["format"], summary["people"], summary["trapped"]) == (1, 9, 2)
    curve = {point["delay_min"]: point["people"] for point in summary["trapped_by_delay"]}
    assert [curve[delay] for delay in (2, 3, 49, 50)] == [0, 2, 2, 5]
    assert summary["people_by_refuge"] == [{"refuge": "1", "people": 7}]
    assert summary["area_m2_by_status"]["gets_out"] == 400
    assert json.loads(Path("study/summary.json").read_text()) == summary
    with rasterio.open("study/status.tif") as file:
        assert file.colormap(1)[4] == (213, 94, 0, 255)


def test_a_walker_outruns_the_front(shop):
    # The shortcut, arrival less the walk, would give 2 - 5 and doom the first cell.
    shop.write("hazard.tif", np.array([[2, 4, 6, 8, 10, 12]]) * 60)
    study = Study(shop, "--safe cell:0,5 --hazard-unit s --margin 30s")
    assert study.deadline[0, 0] == pytest.approx(1)
    assert study.summary["hazard_range_min"] == [2, 12]


def test_needed_speed_and_the_slow_walker(shop):
    # The third cell is 5 m from being left, and each to its left is 10 m more.
    shop.write("hazard.tif", [[inf, inf, 10 + 10 / 60, inf]])
    people = points(shop, "p.csv", (0.5, 0.5), (1.5, 0.5), (2.5, 0.5))
    study = Study(shop, "--safe cell:0,3 --delay 10 --people", people)
    assert_array_equal(study.needed, [[2.68, 1.52, 0.91, 0.91]])
    assert study.summary["trapped_if_slow"] == 2
    assert Study(shop, "--safe cell:0,3 --delay 11").needed[0, 0] == inf
    assert not Path("study/people.csv").exists()


def test_roads_bridge_water_and_barriers_break_them(shop):
    calm(shop, 2, 5)
    shop.write("cover.tif", [[1, 1, 2, 1, 1], [3, 3, 2, 3, 3]])
    Path("classes.csv").write_text("Class;Factor\n1;Developed\n2;water\n3;0,5\n")
    shop.features("road.json", ("LineString", [(1.5, 0.5), (3.5, 0.5)]))
    cover, roads = (
        "--safe cell:0,3 --land-cover cover.tif --classes classes.csv",
        "--roads road.json",
    )
    assert_allclose(Study(shop, cover).walk[0], [inf, inf, nan, 0, 1 / 0.9091])
    on_roads = Study(shop, cover, roads)
    assert_allclose(on_roads.walk, [[nan, 2, 1, 0, nan], [nan] * 5])
    assert "--off-road" in on_roads.warnings
    assert Study(shop, cover, roads, "--off-road 0.5").walk[1, 3] == pytest.approx((1 + 4) / 2)
    assert Study(shop, cover, roads, "--barriers cell:0,2").status[0, 1] == 5
    Path("classes.csv").write_text("1,1\n")
    shop.refuses(
        "evacuate --hazard hazard.tif -o study", cover, saying="classes in cover.tif: 2, 3"
    )


def test_slope_is_charged_the_way_people_walk(shop):
    calm(shop, 1, 2)
    shop.write("land.tif", [[0.0, 2.0]])
    assert Study(shop, "--safe cell:0,1 --elevation land.tif").walk[0, 0] == pytest.approx(
        np.exp(0.7)
    )


def test_the_grid_is_aligned_fine_enough_and_grown(shop):
    shop.write("hazard.tif", [[5.0, 7.0]], shop.utm * Affine.scale(3))
    shop.features("road.json", ("LineString", [(-1.5, 0.5), (8.5, 0.5)]))
    ground = "--roads road.json --safe", points(shop, "safe.csv", (8.5, 0.5))
    study = Study(shop, *ground)
    with rasterio.open("study/walk.tif") as file:
        assert (file.transform, file.shape) == (shop.utm * Affine.translation(-2, 0), (3, 11))
    assert_allclose(study.deadline[0], [*np.arange(-3, 7), inf], atol=1e-9)
    assert "merge streets" in Study(shop, *ground, "--cell-size 30 --off-road 0.5").warnings
    assert "merge streets" not in Study(shop, *ground, "--cell-size 30").warnings
    shop.refuses(
        "evacuate --hazard hazard.tif -o s --cell-size 0.0001", *ground, saying="would fit"
    )
    shop.refuses("evacuate --hazard hazard.tif -o s --safe 4999995,500005", saying="swapped")


def test_a_coarsened_hazard_keeps_its_earliest_time(shop):
    shop.write("hazard.tif", [[9.0, 9, 9, 9], [9, 4, 9, 9]])
    assert Study(shop, "--safe cell:0,3 --cell-size 20").deadline[0, 0] == pytest.approx(4 - 1)


def test_safety_is_large_modeled_ground_that_is_spared(shop):
    shop.write("hazard.tif", [[nan, nan, 50, inf, 50, inf, inf]])
    assert_array_equal(Study(shop, "--min-refuge 200").status, [[3, 3, 3, 3, 3, 1, 1]])
    shop.refuses("evacuate --hazard hazard.tif -o study", saying="no safe ground")
    shop.write("hazard.tif", [[nan, nan, nan, 50, nan, nan]])
    people = points(shop, "p.csv", (7.5, 0.5))
    study = Study(shop, "--safe spared --min-refuge 200 --people", people)
    assert_array_equal(study.status, [[1, 1, 3, 3, 3, 3, 3, 3]])


def test_people_are_moved_but_never_across_a_barrier(shop):
    hazard = np.full((6, 3), 100.0)
    hazard[2, 0] = 7
    shop.write("hazard.tif", hazard)
    shop.features("road.json", ("LineString", [(0.5, 0.5), (2.5, 0.5)]))
    shop.features("fence.json", ("LineString", [(-1, 4.5), (4, 4.5)]))
    people = points(shop, "p.csv", (1.5, 3.5), (0.5, 2.5), (1.5, 4.4), (1.5, 4.6), (1.5, 5.5))
    ground = "--roads road.json --barriers fence.json --people", people
    study = Study(shop, *ground, "--safe cell:0,2")
    assert study.deadlines == pytest.approx([99 - 3, 7 - 0.5, 99 - 3.9, -inf, -inf])
    assert study.summary["moved_people"] == {"count": 3, "mean_m": 29.666667, "max_m": 39}
    assert sum(study.summary["people_by_status"].values()) == 5
    assert Study(shop, *ground, "--safe cell:0,2 --snap 25").summary["trapped"] == 4
    assert "refuge 1 lies 30 m" in Study(shop, *ground, "--safe cell:3,2").warnings
    shop.refuses(
        "evacuate --hazard hazard.tif -o s --safe cell:5,2", *ground, saying="refuge 1 is not"
    )


@pytest.mark.parametrize("cell_size", [3, 10, 17, 45])
def test_a_raster_of_people_keeps_its_total(shop, rng, cell_size):
    calm(shop, 6, 6)
    counts = rng.random((4, 5)) * 9
    shop.write("people.tif", counts, shop.utm * Affine.translation(-0.7, 0.4) * Affine.scale(2.1))
    summary = Study(shop, "--safe cell:0,0 --people people.tif --cell-size", cell_size).summary
    assert summary["people"] == pytest.approx(counts.sum())
    assert sum(summary["people_by_status"].values()) == pytest.approx(counts.sum())


def test_each_takes_the_route_that_stays_open_longest_then_the_nearest(shop):
    safe = points(shop, "safe.csv", (0.5, 0.5), (6.5, 0.5), column="name", values=["=West", "East"])
    people = points(shop, "p.csv", (2.5, 0.5), (4.5, 0.5))
    for near_west, refuges in [(inf, ["'=West", "East"]), (9, ["East", "East"])]:
        shop.write("hazard.tif", [[inf, near_west, inf, inf, inf, inf, inf]])
        assert [
            row["refuge"] for row in Study(shop, "--safe", safe, "--people", people).people
        ] == refuges
    points(shop, people, (2.5, 0.5), values=["many"])
    shop.refuses(
        "evacuate --hazard hazard.tif -o s --safe", safe, "--people p.csv", saying="`many`"
    )


def test_escape_tells_the_route_or_why_there_is_none(shop):
    shop.write("hazard.tif", [[inf, 50, 6, 50, 0]])
    escape = "escape --hazard hazard.tif --start cell:0,0 --safe cell:0,4 -o r.json", PACE
    found = shop.json(*escape, "--delay 1")
    assert [found[key] for key in ("arrival_min", "deadline_min", "length_m")] == pytest.approx(
        [5, 3.5, 40]
    )
    assert found["tightest"] == pytest.approx(
        {"x": 500_025, "y": 4_999_995, "time_min": 3, "spare_min": 2.5}
    )
    (line,) = json.loads(Path("r.json").read_text())["features"]
    assert line["properties"]["times_min"] == pytest.approx([1, 2, 3, 4, 5])
    assert len(line["geometry"]["coordinates"]) == 5
    assert "cut off by the hazard. One had to leave before minute 3.5" in shop.run(
        *escape, "--delay 4"
    )
    assert json.loads(Path("r.json").read_text())["features"][0]["geometry"] is None
    assert "walled in" in shop.run(*escape, "--barriers cell:0,3")


def test_the_demo_is_redone_by_the_commands_that_it_prints(shop, monkeypatch):
    demo = shop.json("demo -o town")
    assert 0 < demo["study"]["trapped"] < demo["study"]["trapped_if_slow"] < demo["study"]["people"]
    assert all(refuge["people"] > 0 for refuge in demo["study"]["people_by_refuge"])
    change, *commands = map(shlex.split, demo["commands"])
    monkeypatch.chdir(change[1])
    before = Path("people.csv").read_text()
    for name in ["arrival.tif", "people.csv"]:
        Path(name).unlink()
    for command in commands:
        shop.run(*command[1:])
    assert Path("people.csv").read_text() == before


def test_seaside(shop, seaside):
    summary = shop.json("evacuate --delay 20min -o study", *seaside)
    curve = {point["delay_min"]: point["people"] for point in summary["trapped_by_delay"]}
    assert summary["people"] == 4502
    assert [curve[20], curve[25], curve[30]] == [356, 1504, 2840]
    people = Path("study/people.csv").read_text()
    shop.run("evacuate --delay 20min --cell-size 3 -o study", *seaside)
    fine, usual = (
        [float(row["deadline"]) for row in csv.DictReader(text.splitlines())]
        for text in (Path("study/people.csv").read_text(), people)
    )
    assert_allclose(fine, usual, atol=1e-6)


def test_no_row_of_people_is_dropped_or_misread(shop):
    calm(shop, 1, 2)
    evacuate = "evacuate --hazard hazard.tif --safe cell:0,0 --people p.csv -o s"
    rows = "# Homes\nname;x;y;Population\n# 1 Main St;500005,5;4999995;2,5\nB;500005;4999995;"
    Path("p.csv").write_text(rows + "1200\n")
    assert shop.json(evacuate)["people"] == 1202.5
    Path("p.csv").write_text(rows + "1.200\n")
    shop.refuses(evacuate, saying="1.200 (decimal or thousands?)")


def test_the_demo_replaces_only_its_own_files(shop):
    assert shop.run("demo -o town") == shop.run("demo -o town")
    Path("elevation.tif").write_text("mine")
    shop.refuses("demo -o .", saying="would replace ./elevation.tif")
    assert Path("elevation.tif").read_text() == "mine"


@pytest.mark.parametrize("flags", ["--cell-size 6", "--cell-size 9", "--safe flush.json"])
def test_rounding_the_grid_opens_no_lane_around_the_hazard(shop, flags):
    hazard = np.full((20, 40), 100.0)
    hazard[:, 20] = 1
    shop.write("hazard.tif", hazard)
    shop.features("flush.json", ("Polygon", [[(38, 0), (40, 0), (40, 20), (38, 20), (38, 0)]]))
    people = points(shop, "p.csv", (0.5, 10.5))
    assert Study(shop, "--safe cell:10,39 --people", people, flags).summary["trapped"] == 1
