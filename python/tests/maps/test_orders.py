"""Orders and their bound, against an independent maximum flow and against brute force."""

import itertools
import math
import re
from pathlib import Path

import numpy as np
import pyogrio
import pytest
from scenes import crowd, points, refuges, streets, table
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_flow

import sandtide

WEST = (0.5, 50.5)
BY_CAR = "evacuate -o study --drive --per-car 1 --orders"


def street(name, **tags):
    return {"highway": "residential", "name": name, **tags}


@pytest.fixture
def fork(shop):
    """Two streets lead out, each of which takes 280 cars in time."""
    north = (street("North"), WEST, (0.5, 49.5), (150.5, 49.5))
    south = (street("South <b>"), WEST, (0.5, 53.5), (150.5, 53.5))
    safe = refuges(shop, (150.5, 49.5), (150.5, 53.5))
    return f"{streets(shop, north, south)} {safe} {crowd(shop, (*WEST, 800))}"


def test_orders_use_both_streets(shop, fork):
    found = shop.json(BY_CAR, fork)
    assert found["trapped"] == pytest.approx(520, abs=2)
    assert 232 < found["trapped_at_least"] <= found["trapped_with_orders"] < 255
    lanes = {road["name"]: road["one_more_lane_saves"] for road in found["bottlenecks"]}
    assert lanes == pytest.approx({"North": 240, "South <b>": 240}, abs=4)
    assert all(road["can_reverse"] for road in found["bottlenecks"])
    orders = table("study/orders.csv")
    assert sum(float(order["people"]) for order in orders) == 800
    assert sum(float(order["trapped"]) for order in orders) == found["trapped_with_orders"]
    assert {order["route"] for order in orders} == {
        "east on North for 1.5 km; into refuge 1",
        "east on South <b> for 1.5 km; into refuge 2",
    }
    assert len(pyogrio.read_dataframe("study/study.gpkg", layer="orders")) == len(orders)


def test_python_has_the_orders_and_a_rerun_without_them_removes_their_files(shop, fork):
    found = shop.json(BY_CAR, fork)
    safe = re.findall(r"--safe=(\S+)", fork)
    layers = {"roads": "roads.json", "people": "people.csv", "safe": safe}
    own = sandtide.evacuate("hazard.tif", **layers, drive=True, per_car=1, orders=True)
    assert own.summary == found
    assert list(own.orders.route) == [order["route"] for order in table("study/orders.csv")]
    shop.run("evacuate -o study", fork)
    assert not Path("study/orders.csv").exists() and not Path("study/handouts.html").exists()


def test_each_order_has_one_printed_page(shop, fork, visit):
    shop.run(BY_CAR, fork)
    orders = table("study/orders.csv")
    page = visit("study/handouts.html", script="onload = () => document.body.className = 'ready'")
    for order, sheet in zip(orders, page.locator("article").all(), strict=True):
        text = sheet.inner_text()
        assert f"{order['name']}: drive to refuge {order['refuge']}" in text
        assert f"Drive {order['route'].split(';')[0]}." in text and "from minute 30" in text
    for paper in ["A4", "Letter"]:
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == len(orders)


def test_a_zone_says_when_to_leave_and_is_not_split_in_vain(shop):
    """The last of 100 cars enters after 10 minutes, and needs 2 more to be clear by minute 30."""
    flags = streets(shop, (street("Main"), WEST, (150.5, 50.5))), refuges(shop, (150.5, 50.5))
    ring = [(0, 0), (100, 0), (100, 100), (0, 100), (0, 0)]
    shop.features("zones.json", ("Polygon", [ring]), properties=[{"name": "Shore"}])
    found = shop.json(BY_CAR, *flags, crowd(shop, (*WEST, 100)), "--zones zones.json")
    assert found["zones"][0]["leave_by_min"] == pytest.approx(18.1, abs=0.15)
    assert [order["name"] for order in table("study/orders.csv")] == ["Shore"]


def test_the_bound_respects_the_refuges_capacities(shop, fork):
    rows = ["{},{},100".format(*shop.utm * (150.5, row)) for row in (49.5, 53.5)]
    Path("safe.csv").write_text("\n".join(["x,y,capacity", *rows]))
    found = shop.json(BY_CAR, re.sub(r"--safe=\S+", "", fork), "--safe safe.csv")
    assert found["trapped_at_least"] == pytest.approx(600) == found["trapped_with_orders"]


@pytest.mark.parametrize("seed", range(4))
def test_the_bound_is_that_of_trying_every_split(shop, seed):
    rng = np.random.default_rng(seed)
    speeds, minute = rng.choice([20, 30, 40, 60], 3).tolist(), int(rng.integers(4, 8))
    rows = [48.5, 50.5, 53.5]
    roads = [
        (street(str(row), maxspeed=speed), WEST, (2.5, row), (150.5, row))
        for row, speed in zip(rows, speeds, strict=True)
    ]
    flags = streets(shop, *roads, minute=minute), refuges(shop, *[(150.5, row) for row in rows])
    found = shop.json(BY_CAR, *flags, crowd(shop, (*WEST, 200)))
    meters = [math.dist(WEST, (2.5, row)) * 10 + 975 for row in rows]
    latest = [minute - length / speed * 0.06 for length, speed in zip(meters, speeds, strict=True)]
    in_time = [np.cumsum([0, *(np.arange(200) / 10 < last)]) for last in latest]
    splits = (cars for cars in itertools.product(range(201), repeat=2) if sum(cars) <= 200)
    best = max(in_time[0][a] + in_time[1][b] + in_time[2][200 - a - b] for a, b in splits)
    assert 200 - best - 8 <= found["trapped_at_least"] <= 200 - best
    assert 200 - best <= found["trapped_with_orders"] <= found["trapped"]


def most_that_flow_out(links, people, exits, closing, steps_a_minute=20):
    """On a copy of each junction for each step, with every rounding against the plan."""
    steps, nodes = int(max(closing) * steps_a_minute) + 200, len(people)
    source, sink = nodes * steps, nodes * steps + 1
    pipes = [(source, node * steps, 10 * count) for node, count in enumerate(people)]
    pipes += [((node + 1) * steps - 1, sink, 10**6) for node in exits]
    pipes += [(at, at + 1, 10**6) for at in range(nodes * steps) if (at + 1) % steps]
    for (start, end), minutes, cars in links:
        takes = math.ceil(minutes * steps_a_minute - 1e-9)
        last = int(min(closing[start], closing[end]) * steps_a_minute) - takes
        each = 10 * cars // 60 // steps_a_minute
        pipes += [(start * steps + at, end * steps + at + takes, each) for at in range(last)]
    starts, ends, sizes = np.array(pipes, np.int32).T
    graph = csr_array((sizes, (starts, ends)), (sink + 1,) * 2)
    return maximum_flow(graph, source, sink).flow_value / 10


@pytest.mark.parametrize("seed", range(4))
def test_the_bound_is_that_of_an_independent_maximum_flow(shop, seed):
    rng = np.random.default_rng(seed)
    spots = [(0.5 + 20 * col, 10.5 + 20 * row) for row in range(4) for col in range(4)]
    pairs = [
        (a, b)
        for a, b in itertools.combinations(range(16), 2)
        if math.dist(spots[a], spots[b]) == 20
    ]
    kinds = [("residential", 600), ("trunk", 2000 // 120 * 120), ("living_street", 240)]
    chosen = [kinds[kind] for kind in rng.integers(0, 3, len(pairs))]
    Path("speeds.csv").write_text(
        "highway,speed (km/h),capacity\n" + "".join(f"{kind},30,{cars}\n" for kind, cars in kinds)
    )
    roads = [
        ({"highway": kind}, spots[a], spots[b])
        for (a, b), (kind, _) in zip(pairs, chosen, strict=True)
    ]
    people, exits = rng.integers(20, 120, 16), [3, 15]
    people[exits] = 0
    flags = streets(shop, *roads, minute=12), refuges(shop, *[spots[node] for node in exits])
    homes = crowd(shop, *[(*spot, count) for spot, count in zip(spots, people, strict=True)])
    found = shop.json(BY_CAR, *flags, homes, "--road-speeds speeds.csv")
    links = [
        (ends, 0.4, cars)
        for pair, (_, cars) in zip(pairs, chosen, strict=True)
        for ends in (pair, pair[::-1])
    ]
    lost = people.sum() - most_that_flow_out(links, people, exits, [12] * 16)
    assert max(0, lost - 0.02 * people.sum()) <= found["trapped_at_least"] <= lost
    assert lost > 0


def test_zones_can_all_leave_at_their_last_minutes(shop):
    """Each needs 10 minutes of the one street, so both together must start by minute 8."""
    flags = streets(shop, (street("Main"), WEST, (150.5, 50.5))), refuges(shop, (150.5, 50.5))
    rings = [[(0, top), (9, top), (9, top + 2), (0, top + 2), (0, top)] for top in (48.5, 50.5)]
    shop.features("zones.json", *[("Polygon", [ring]) for ring in rings])
    homes = [(0.5, 50.4), (0.5, 50.6)]
    people = crowd(shop, *[(*home, 100) for home in homes], (90.5, 70.5, 3))
    study = "evacuate -o study --drive --per-car 1"
    found = shop.json(study, *flags, people, "--zones zones.json")
    starts = [zone["leave_by_min"] for zone in found["zones"]]
    assert 6 < min(starts) < 8.3
    assert "in no zone" in shop.err
    points(
        shop,
        "late.csv",
        *np.repeat(homes, 100, 0).tolist(),
        values=np.repeat(starts, 100).tolist(),
        column="delay",
    )
    assert shop.json(study, *flags, "--people late.csv --delay-column delay")["trapped"] == 0


@pytest.mark.parametrize("flags", ["--drive", "--drive 70% --delay rayleigh:6min,1min"])
def test_no_one_is_told_to_wait_and_then_trapped(shop, flags):
    shop.run("demo -o .")
    town = "--hazard arrival.tif --roads roads.geojson --safe refuges.csv --people residents.csv"
    found = shop.json(
        "evacuate --orders -o study --per-car 1",
        town,
        flags,
        *["--delay 6"] * ("--delay" not in flags),
    )
    assert 100 < found["trapped_with_orders"] < found["trapped"]
    held = [order for order in table("study/orders.csv") if float(order["leave_min"]) > 6]
    assert all(float(order["trapped"]) == 0 for order in held)


def test_orders_trade_places_in_full_refuges(shop):
    """Cars jam on the lane to the near refuge, where walkers would not."""
    lane = (street("Lane"), WEST, (0.5, 49.5), (100.5, 49.5))
    wide = (street("Avenue", highway="primary", lanes=4), WEST, (0.5, 53.5), (120.5, 53.5))
    Path("safe.csv").write_text(
        "x,y,capacity\n"
        + "".join(
            "{},{},{}\n".format(*shop.utm * spot, room)
            for spot, room in [((100.5, 49.5), 600), ((120.5, 53.5), 600)]
        )
    )
    flags = streets(shop, lane, wide), crowd(shop, (*WEST, 1200)), "--safe safe.csv"
    found = shop.json("evacuate -o study --drive 50% --per-car 1 --orders", *flags)
    assert found["trapped_with_orders"] < 60
    slow = shop.json("evacuate -o study --drive 50% --per-car 1 --speed 0.91", *flags)
    assert found["trapped_if_slow"] == pytest.approx(slow["trapped"])
