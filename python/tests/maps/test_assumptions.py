"""What planners bring to a study, and what it tells them that it assumed."""

from pathlib import Path

import numpy as np
import pytest
from numpy import inf, nan
from numpy.testing import assert_allclose
from scenes import PACE, Study, calm, points

EVACUATE = "evacuate --hazard hazard.tif -o study"


def strip(shop):
    """The hazard takes the west 30 of 40 columns at minute 10, and spares a hectare."""
    shop.write("hazard.tif", np.tile(np.where(np.arange(40) < 30, 10, inf), (10, 1)))


def rectangle(left, top, right, bottom):
    return "Polygon", [[(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]]


@pytest.mark.parametrize("roads", ["", "--roads road.json"])
def test_a_road_through_a_fire_is_noticed_and_can_be_closed(shop, roads):
    burning = [1, 2, 3, 4, 5, 6, inf, inf]
    shop.write("hazard.tif", [burning, [nan] * 6 + [inf] * 2, burning])
    shop.features("road.json", ("LineString", [(0.5, 1.5), (7.5, 1.5)]))
    flags = roads, "--safe cell:1,7 --delay 1h --people", points(shop, "p.csv", (1.5, 1.5))
    unbuffered, buffered = Study(shop, *flags), Study(shop, *flags, "--hazard-buffer 10")
    assert unbuffered.summary["trapped"] == 0 and "--hazard-buffer" in unbuffered.warnings
    assert buffered.summary["trapped"] == 1 and buffered.warnings == ""


def test_a_barrier_on_the_grid_that_closes_nothing_says_how_far_off_it_is(shop):
    calm(shop, 4, 4)
    shop.write("roads.tif", np.eye(4, 1, dtype="u1").repeat(4, 1))
    flags = "--roads roads.tif --safe cell:0,0 --barriers"
    assert (
        "closes nothing: the nearest walkable ground is 20.0 m"
        in Study(shop, flags, "cell:2,2").warnings
    )
    assert "closes nothing" not in Study(shop, flags, "cell:0,2").warnings


def test_rows_count_as_one_only_with_a_word(shop):
    strip(shop)
    points(shop, "p.csv", (1, 1), (2, 2), column="POP20", values=[250, 750])
    assert shop.json(EVACUATE, "--people p.csv")["people"] == 2
    assert "`POP20` may be a count; --people-column" in shop.err
    assert shop.json(EVACUATE, "--people p.csv --people-column pop20")["people"] == 1000
    assert shop.err.count("\n") == 1 and "assumes no crowding" in shop.err
    shop.refuses(EVACUATE, "--people p.csv --people-column POP10", saying="it has x, y, POP20")
    points(shop, "p.csv", (1, 1), (2, 2), column="id")
    shop.run(EVACUATE, "--people p.csv")
    assert "counts as one person" in shop.err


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


def test_zeros_for_dry_ground_and_a_spread_cut_short_are_noticed(shop):
    shop.write("hazard.tif", [[5.0, 6, 0, 0]])
    assert "if 0 means dry" in Study(shop, "--safe cell:0,3").warnings
    shop.write("cost.tif", np.ones((20, 20)))
    shop.run("spread cost.tif --from cell:0,0 --limit 50 -o hazard.tif")
    assert "stopped at its limit, minute 50" in Study(shop).warnings
    shop.run("spread cost.tif --from cell:0,0 -o hazard.tif")
    assert Study(shop, "--safe cell:9,9").warnings == ""


def test_a_slow_walk_is_only_named_beside_a_faster_one(shop):
    strip(shop)
    line = EVACUATE, "--people", points(shop, "p.csv", (5, 5))
    assert "slow walk" in shop.run(*line) and "slow walk" not in shop.run(*line, "--speed 0.9")


@pytest.mark.parametrize("roads", ["", "--roads road.json"])
@pytest.mark.parametrize("zone", ["zone.json", "zone.tif"])
def test_a_zone_is_taken_at_one_time(shop, zone, roads):
    shop.features("zone.json", rectangle(0, -20, 30, 30))
    shop.write("zone.tif", np.full((10, 30), 7, "u1"))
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
