"""Cars, queues and curves of departure, in cases that can be worked by hand."""

from pathlib import Path

import numpy as np
import pyogrio
import pytest
from scenes import crowd, refuges, streets, table
from scipy import stats

import sandtide

WEST, EAST = (0.5, 50.5), (150.5, 50.5)
STREET = {"highway": "residential", "name": "Main"}


def study(shop, *flags):
    return shop.json("evacuate -o study", *flags)


@pytest.mark.parametrize(
    ("tags", "minutes"),
    [
        ({"highway": "footway"}, 4.6),
        ({"highway": "residential", "oneway": "-1"}, 4.6),
        ({"highway": "residential", "motor_vehicle": "no"}, 4.6),
        ({"highway": "residential", "oneway": "yes"}, 3),
        ({"highway": "motorway", "maxspeed": "90"}, 1),
        ({"highway": "primary", "maxspeed": "28 mph"}, 1.5 / 28 / 1.609344 * 60),
    ],
)
def test_cars_keep_to_the_ways_that_are_open_to_them(shop, tags, minutes):
    streets(shop, (STREET, WEST, (0.5, 10.5), (150.5, 10.5), EAST), (tags, WEST, EAST))
    to = refuges(shop, EAST).replace("safe", "to")
    shop.run("travel --drive --roads roads.json -o trips", to, crowd(shop, (*WEST, 1)))
    assert float(table("trips/people.csv")[0]["minutes"]) == pytest.approx(minutes, rel=2e-3)


@pytest.mark.parametrize(("lanes", "trapped"), [({}, 640), ({"lanes": 2, "oneway": "yes"}, 80)])
def test_a_lane_takes_600_cars_an_hour(shop, lanes, trapped):
    """The last car that gets out enters two minutes before the hazard comes."""
    flags = streets(shop, (STREET | lanes, WEST, EAST)), refuges(shop, EAST)
    found = study(shop, *flags, "--drive", crowd(shop, (*WEST, 1200)))
    assert found["trapped_without_queues"] == 0
    assert found["trapped"] == pytest.approx(trapped, abs=3)
    assert found["clearance_min"]["100"] == pytest.approx(31, abs=0.15)
    (home,) = table("study/people.csv")
    assert float(home["chance_trapped"]) == pytest.approx(found["trapped"] / 1200)
    links = pyogrio.read_dataframe("study/study.gpkg", layer="links")
    assert links.longest_queue.max() == pytest.approx(599) and set(links.name) == {"Main"}


def test_a_queue_backs_up_into_the_hazard(shop):
    """The narrow lane is on safe ground, and only 300 m of the wide road are."""
    wide, lane = {"highway": "primary", "maxspeed": 60}, {"highway": "living_street"}
    flags = streets(shop, (wide, WEST, (130, 50.5)), (lane, (130, 50.5), (200.5, 50.5)))
    people = crowd(shop, (*WEST, 600))
    found = study(shop, flags, refuges(shop, (200.5, 50.5)), people, "--drive --per-car 1")
    assert found["trapped"] == pytest.approx(600 - 144 - 34, abs=12)


def test_a_table_gives_a_footbridge_its_width(shop):
    """They have 9 minutes to get onto it, at 78 people a meter."""
    flags = streets(shop, ({"highway": "path"}, (92.5, 50.5), (110.5, 50.5)), minute=10)
    Path("speeds.csv").write_text("highway,speed (m/s),width\npath,1.25,1\n")
    flags += f" --road-speeds speeds.csv --speed 1.25 {refuges(shop, (110.5, 50.5))}"
    found = study(shop, flags, crowd(shop, (92.5, 50.5, 1000)))
    assert found["trapped"] == pytest.approx(1000 - 9 * 78, abs=2)


def test_a_table_s_capacity_may_be_headed_as_people_say_it(shop):
    flags = streets(shop, (STREET, WEST, EAST)), refuges(shop, EAST), crowd(shop, (*WEST, 600))
    counts = []
    for heading in ["capacity", "Cars per hour", "veh/h/lane", "load"]:
        Path("speeds.csv").write_text(f"highway,speed (km/h),{heading}\nresidential,30,300\n")
        found = study(shop, *flags, "--drive --per-car 1 --road-speeds speeds.csv")
        counts.append(found["trapped"])
        assert ("not used: load" in " ".join(found["warnings"])) == (heading == "load")
    assert counts[0] == counts[1] == counts[2] > counts[3]


def test_a_share_drives_and_the_rest_walk(shop):
    flags = streets(shop, (STREET, WEST, EAST), minute=5), refuges(shop, EAST)
    found = study(shop, *flags, "--drive 25%", crowd(shop, (*WEST, 8)))
    assert found["trapped"] == 6
    rows = [(row["travels_by"], row["count"], row["status"]) for row in table("study/people.csv")]
    assert rows == [("foot", "6", "trapped"), ("car", "2", "gets out")]


def test_a_lost_dead_end_cuts_off_its_cars(shop):
    close = ({"highway": "residential", "name": "Close"}, (50.5, 50.5), (50.5, 30.5))
    flags = streets(shop, (STREET, WEST, EAST), close), refuges(shop, EAST)
    found = study(shop, *flags, "--drive --closures roads", crowd(shop, (50.5, 30.5, 3)))
    assert (found["trapped"], found["one_way_out"]) == (0, 3)
    assert {road["name"]: road["trapped"] for road in found["closures"]}["Close"] == 3


def test_a_cars_speed_is_no_walk(shop):
    flags = streets(shop, (STREET, WEST, EAST)), refuges(shop, EAST)
    shop.refuses("evacuate -o study --speed 11", *flags, saying="--drive")


@pytest.mark.parametrize(
    ("curve", "share_by"),
    [
        ("rayleigh:10min,8min", stats.rayleigh(10, 8).cdf),
        ("lognormal:20min,0.5", stats.lognorm(0.5, scale=20).cdf),
        ("0:0,5min:0.04,30min:1", lambda minute: np.interp(minute, [0, 5, 30], [0, 0.04, 1])),
        ("curve.csv", lambda minute: np.interp(minute, [0, 10, 40], [0, 0.5, 1])),
    ],
)
def test_a_curve_gives_the_expected_count(shop, curve, share_by):
    Path("curve.csv").write_text("time (s);share\n0;0\n600;0,5\n2400;1\n")
    flags = streets(shop, (STREET, WEST, EAST)), refuges(shop, EAST)
    found = study(shop, *flags, "--delay", curve, crowd(shop, (*WEST, 3), (60.5, 50.5, 2)))
    rows = table("study/people.csv")
    chances = [1 - share_by(float(row["deadline"])) for row in rows]
    assert [float(row["chance_trapped"]) for row in rows] == pytest.approx(chances, abs=1e-4)
    assert found["trapped"] == pytest.approx(np.dot(chances, [3, 2]), abs=1e-3)


def test_a_spread_of_speeds_gives_the_expected_count(shop):
    """One must walk 995 m in 15 minutes."""
    flags = streets(shop, (STREET, WEST, EAST), minute=15), refuges(shop, EAST)
    found = study(shop, *flags, "--speed-sd 0.2", crowd(shop, (*WEST, 10)))
    assert found["trapped"] == pytest.approx(10 * stats.norm(1.22, 0.2).cdf(995 / 900), abs=0.6)


def test_the_nearest_refuge_may_lie_behind_the_hazard(shop):
    flags = streets(shop, (STREET, WEST, EAST)), refuges(shop, WEST, EAST)
    shop.write("hazard.tif", np.where(np.arange(300) == 20, 1, 60.0) * np.ones((100, 1)))
    found = study(shop, *flags, crowd(shop, (40.5, 50.5, 7)))
    assert (found["trapped"], found["trapped_unguided"]) == (0, 7)


def test_a_site_is_found_for_those_whom_only_queues_trap(shop):
    wide, lane = {"highway": "primary"}, {"highway": "living_street"}
    roads = (wide, WEST, (50.5, 50.5)), (lane, (50.5, 50.5), EAST)
    flags = streets(shop, *roads), refuges(shop, EAST), crowd(shop, (*WEST, 900)), "--drive"
    found = study(shop, *flags, "--add-refuges 1")
    (site,) = found["sites"]
    assert found["trapped_without_queues"] == 0 and site["saves"] > 500
    rerun = study(shop, *flags, "--safe={x},{y}".format(**site))
    assert rerun["trapped"] == pytest.approx(found["trapped"] - site["saves"])


def test_python_drives_the_same(shop):
    flags = streets(shop, (STREET, WEST, EAST)), refuges(shop, EAST), crowd(shop, (*WEST, 900))
    found = study(shop, *flags, "--drive 0.9 --per-car 1.5 --delay 0:0,20:1 --speed-sd 0.1")
    own = sandtide.evacuate(
        "hazard.tif",
        roads="roads.json",
        safe=flags[1].removeprefix("--safe="),
        people="people.csv",
        drive=0.9,
        per_car=1.5,
        delay=[(0, 0), (20, 1)],
        speed_sd=0.1,
    )
    assert own.summary == found and found["trapped"] > found["trapped_without_queues"]


def test_many_people_keep_the_order_of_their_file(shop, rng):
    """Past 2,000 rows, a study goes through them square by square."""
    flags = streets(shop, (STREET, WEST, EAST)), refuges(shop, EAST), "--drive 0.5"
    homes = [(col, 50.5, 0.001) for col in rng.uniform(1, 149, 2500)]
    rows = []
    for some in [homes[:1250], homes[1250:], homes]:
        study(shop, *flags, crowd(shop, *some))
        rows.append(
            [(row["x"], row["travels_by"], row["deadline"]) for row in table("study/people.csv")]
        )
    assert rows[0] + rows[1] == rows[2]
