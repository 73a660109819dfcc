"""What planners bring to a study, and what it tells them that it assumed."""

from pathlib import Path

import numpy as np
import pytest
from numpy import inf
from numpy.testing import assert_allclose
from scenes import PACE, Study, calm, points

EVACUATE = "evacuate --hazard hazard.tif -o study"


def strip(shop):
    """The hazard takes the west 30 of 40 columns at minute 10, and spares a hectare."""
    shop.write("hazard.tif", np.tile(np.where(np.arange(40) < 30, 10, inf), (10, 1)))


def rectangle(left, top, right, bottom):
    return "Polygon", [[(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]]


def test_a_barrier_on_the_grid_that_closes_nothing_says_how_far_off_it_is(shop):
    calm(shop, 4, 4)
    shop.write("roads.tif", np.eye(4, 1, dtype="u1").repeat(4, 1))
    flags = "--roads roads.tif --safe cell:0,0 --barriers"
    assert (
        "closes nothing: the nearest walkable ground is 20.0 m"
        in Study(shop, flags, "cell:2,2").warnings
    )
    assert "closes nothing" not in Study(shop, flags, "cell:0,2").warnings


def test_the_table_of_people_ends_with_their_own_columns(shop):
    strip(shop)
    own = [{"GEOID": "007", "status": "=2+2", "debt": -3}]
    shop.features("p.json", ("Point", (25.5, 0.5)), properties=own)
    (person,) = Study(shop, "--people p.json").people
    assert list(person)[7:9] == ["walk_min", "needed_speed"]
    assert (float(person["walk_min"]), person["needed_speed"]) == (pytest.approx(5), "0.91")
    assert [person[key] for key in ("GEOID", "input_status", "debt")] == ["007", "'=2+2", "-3"]


def test_the_trapped_on_dry_land_are_counted_apart(shop):
    strip(shop)
    people = "--delay 5 --people", points(shop, "p.csv", (0.5, 0.5), (15.5, 0.5), (35.5, 0.5))
    assert "1 is on ground that the hazard never reaches" in shop.run(
        EVACUATE, PACE, "--safe cell:0,0", *people
    )
    tower, both = (Study(shop, "--safe cell:0,0", more, *people) for more in ("", "--safe spared"))
    assert (tower.summary["trapped"], tower.summary["trapped_on_spared_ground"]) == (2, 1)
    assert (both.summary["trapped"], both.summary["trapped_on_spared_ground"]) == (1, 0)


def test_a_slow_walk_is_only_named_beside_a_faster_one(shop):
    strip(shop)
    line = EVACUATE, "--people", points(shop, "p.csv", (5, 5))
    assert "slow walk" in shop.run(*line) and "slow walk" not in shop.run(*line, "--speed 0.9")


@pytest.mark.parametrize("roads", ["", "--roads road.json"])
@pytest.mark.parametrize("zone", ["zone.json", "zone.tif"])
def test_a_zone_is_taken_at_one_time(shop, zone, roads):
    shop.features("zone.json", rectangle(0, -20, 30, 30))
    shop.write("zone.tif", np.tile(np.where(np.arange(31) < 30, 7, 0).astype("u1"), (10, 1)))
    shop.features("road.json", ("LineString", [(0.5, 5.5), (35.5, 5.5)]))
    people = points(shop, "p.csv", (15.5, 5.5), (25.5, 5.5))
    line = (
        f"evacuate --hazard {zone} -o study",
        roads,
        PACE,
        "--people",
        people,
        "--safe",
        points(shop, "s.csv", (35.5, 5.5)),
    )
    assert shop.json(*line, "--hazard-time 10min")["trapped"] == 1
    rows = Path("study/people.csv").read_text().splitlines()[1:]
    assert_allclose([float(row.split(",")[3]) for row in rows], [-4.5, 5.5])
    if zone == "zone.json":
        shop.refuses(*line, saying="--hazard-time")


@pytest.mark.parametrize(
    ("ground", "trapped"),
    [("", 750), ("--barriers lake.json", 500), ("--roads road.json", 750)],
)
def test_a_block_is_spread_over_its_walkable_ground(shop, ground, trapped):
    strip(shop)
    shop.features("block.json", rectangle(0, 0, 40, 10), properties=[{"population": 1000}])
    shop.features("lake.json", rectangle(0, 0, 19.9, 10))
    shop.features("road.json", ("LineString", [(0, 5.5), (40, 5.5)]))
    study = Study(shop, ground, "--people block.json --delay 1h")
    assert [study.summary["people"], study.summary["trapped"]] == pytest.approx([1000, trapped])
    counts = {row["status"]: float(row["count"]) for row in study.people}
    assert counts == pytest.approx({"trapped": trapped, "safe": 1000 - trapped})
