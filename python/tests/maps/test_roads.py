"""Walking along the roads' lines. Positions are in cells of 10 m, and people walk one a minute."""

import json
from pathlib import Path

import numpy as np
import pytest
import shapely
from affine import Affine
from numpy import inf
from numpy.testing import assert_allclose
from scenes import PACE, Study, calm, points


def roads(shop, *lines, properties=None):
    shop.features("roads.json", *[("LineString", line) for line in lines], properties=properties)
    return "--roads roads.json"


def walks(shop, *flags, people, safe):
    study = Study(
        shop,
        *flags,
        "--people",
        points(shop, "p.csv", *people),
        "--safe",
        points(shop, "s.csv", safe),
    )
    return [float(row["walk_min"]) for row in study.people], study


@pytest.mark.parametrize("cell_size", [1, 10, 37])
def test_a_slanted_road_has_its_true_length_on_any_cells(shop, cell_size):
    calm(shop, 20, 30)
    road = roads(shop, [(1, 1), (25, 11)])
    found, study = walks(
        shop, road, f"--cell-size {cell_size}", people=[(1, 1), (13, 6)], safe=(25, 11)
    )
    assert_allclose(found, [26, 13])
    assert_allclose(study.deadlines, [74, 87])
    assert study.summary["settings"]["walked_along"] == "lines"


@pytest.mark.parametrize(
    ("tags", "is_joined"),
    [
        ({}, True),
        ({"bridge": "no"}, True),
        ({"Layer": "3"}, True),
        ({"bridge": "yes"}, False),
        ({"tunnel": "T"}, False),
        ({"layer": -1}, False),
        ({"other_tags": '"bridge"=>"viaduct","layer"=>"1"'}, False),
    ],
)
def test_lines_that_cross_are_joined_unless_one_passes_over(shop, tags, is_joined):
    calm(shop, 20, 20)
    road = roads(shop, [(1, 10), (19, 10)], [(10, 1), (10, 19)], properties=[{}, tags])
    found, study = walks(shop, road, people=[(1, 10)], safe=(10, 19))
    assert found == [pytest.approx(18) if is_joined else inf]
    assert ("joined to no refuge" in study.warnings) != is_joined


@pytest.mark.parametrize(("gap", "walk"), [(0.02, 18), (0.9, 18), (1.2, inf)])
def test_a_small_gap_is_walked_across(shop, gap, walk):
    calm(shop, 20, 20)
    road = roads(shop, [(1, 10), (10 - gap, 10)], [(10, 1), (10, 19)])
    assert_allclose(walks(shop, road, people=[(1, 10)], safe=(10, 19))[0], [walk])


def test_slope_is_read_along_the_line(shop):
    calm(shop, 3, 12)
    shop.write("land.tif", np.tile(2.0 * np.arange(12), (3, 1)))
    road = roads(shop, [(1, 1.5), (11, 1.5)]), "--elevation land.tif"
    assert_allclose(walks(shop, *road, people=[(1, 1.5)], safe=(11, 1.5))[0], 10 * np.exp(0.7))
    assert_allclose(walks(shop, *road, people=[(11, 1.5)], safe=(1, 1.5))[0], 10 * np.exp(0.35))


def test_a_barrier_closes_its_bridge_or_says_how_far_off_it_is(shop):
    calm(shop, 9, 20)
    road = roads(shop, [(1, 4), (19, 4)])
    for row, walk, warning in [(4.4, inf, "joined to no refuge"), (4.8, 18, "is 8.0 m away")]:
        barrier = "--barriers {},{}".format(*shop.utm * (10, row))
        found, study = walks(shop, road, barrier, people=[(1, 4)], safe=(19, 4))
        assert_allclose(found, [walk])
        assert warning in study.warnings


def test_the_walk_to_a_road_goes_round_buildings_but_not_through_water(shop):
    calm(shop, 12, 9)
    cover = np.ones((12, 9), "u1")
    cover[2:4] = 2
    shop.write("cover.tif", cover)
    road = roads(shop, [(8.5, 0.5), (0.5, 0.5), (0.5, 11.5)])
    for name, moved in [("building", 40), ("water", 60)]:
        Path("classes.csv").write_text(f"1,developed\n2,{name}\n")
        flags = road, "--land-cover cover.tif --classes classes.csv"
        _, study = walks(shop, *flags, people=[(6.5, 4.5)], safe=(0.5, 11.5))
        assert float(study.people[0]["moved_m"]) == moved


def plain_deadlines(lines, hazard, safe, step=0.02):
    """Chops the noded lines into short pieces, and applies the rule until nothing changes."""
    pieces = shapely.segmentize(shapely.node(shapely.MultiLineString(lines)), step).geoms
    ends = np.concatenate(
        [np.stack([xy[:-1], xy[1:]], 1) for xy in map(shapely.get_coordinates, pieces)]
    )
    nodes, edges = np.unique(ends.reshape(-1, 2).round(9), axis=0, return_inverse=True)
    edges = np.concatenate([edges.reshape(-1, 2), edges.reshape(-1, 2)[:, ::-1]])
    minutes = np.hypot(*(nodes[edges[:, 0]] - nodes[edges[:, 1]]).T)
    cols, rows = nodes[edges].mean(axis=1).astype(int).T
    deadlines = np.where(np.hypot(*(nodes - safe).T) < 1e-6, inf, -inf)
    while True:
        before = deadlines.copy()
        by_edge = np.minimum(deadlines[edges[:, 1]], hazard[rows, cols]) - minutes
        np.maximum.at(deadlines, edges[:, 0], by_edge)
        if np.array_equal(before, deadlines):
            return nodes, deadlines


@pytest.mark.parametrize("seed", range(6))
def test_random_towns_agree_with_a_plain_twin_and_with_escape(shop, seed):
    rng = np.random.default_rng(seed)
    hazard = np.where(rng.random((6, 6)) < 0.2, inf, rng.uniform(20, 70, (6, 6)))
    shop.write("hazard.tif", hazard, shop.utm * Affine.scale(5))
    # The lines run from rim to rim of a ring road, so that none has a gap to close.
    rim = np.array([(1, 1), (29, 1), (29, 29), (1, 29), (1, 1)], float)
    ends = rng.uniform(2, 28, (6, 2))
    lines = [
        rim.tolist(),
        *([(1, a), (29, b)] for a, b in ends[:3]),
        *([(a, 1), (b, 29)] for a, b in ends[3:]),
    ]
    nodes, expected = plain_deadlines(lines, hazard.repeat(5, 0).repeat(5, 1), (29, 29))
    # Within half a street of a refuge, one is in it.
    chosen = rng.choice(np.flatnonzero(np.hypot(*(nodes - 29).T) > 0.51), 200)
    road = roads(shop, *lines)
    _, study = walks(shop, road, people=list(map(tuple, nodes[chosen])), safe=(29, 29))
    assert_allclose(study.deadlines, expected[chosen], atol=0.03)

    for person in study.people[:4]:
        line = (
            "escape --hazard hazard.tif --safe s.csv",
            road,
            PACE,
            "--start {x},{y}".format(**person),
        )
        deadline = float(person["deadline"])
        if 1 < deadline < inf:
            in_time, late = (shop.json(*line, "--delay", deadline + by) for by in (-0.01, 0.01))
            assert in_time["deadline_min"] == pytest.approx(deadline, abs=2e-3)
            assert (in_time["arrival_min"] is not None, late["arrival_min"]) == (True, None)


def test_escape_gives_the_lines_own_corners(shop):
    calm(shop, 9, 9)
    road = roads(shop, [(1, 1), (4, 5), (8, 2)])
    start = "--start {},{}".format(*shop.utm * (1, 1))
    line = (
        "escape --hazard hazard.tif -o r.json",
        road,
        PACE,
        start,
        "--safe",
        points(shop, "s.csv", (8, 2)),
    )
    assert shop.json(*line)["length_m"] == pytest.approx(100)
    (route,) = json.loads(Path("r.json").read_text())["features"]
    assert any(time == pytest.approx(5) for time in route["properties"]["times_min"])
