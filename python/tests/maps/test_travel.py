"""Travel time without a hazard. Positions are in cells of 10 m."""

import csv
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scenes import PACE, Study, points, random_town

import sandtide


def rows(folder):
    return list(csv.DictReader(Path(folder, "people.csv").read_text().splitlines()))


@pytest.mark.parametrize("has_roads", [False, True])
def test_times_are_a_study_s_walks_and_each_goes_to_the_nearest(shop, has_roads):
    flags = random_town(shop, 1, has_roads=has_roads)[0]
    # A study also cuts a road at the hazard's cells, and so reads rough ground at other points.
    shop.write("heights.tif", np.zeros((14, 18)) if has_roads else shop.read("heights.tif"))
    summary = shop.json("travel --to safe.csv --bands 10,5,300s -o trips", PACE, flags)
    minutes, counts = (
        np.array([float(row[name]) for row in rows("trips")]) for name in ["minutes", "count"]
    )
    study = Study(shop, flags, "--safe safe.csv")
    assert_allclose(minutes, [float(row["walk_min"]) for row in study.people])
    assert_allclose(shop.read("trips/time.tif"), study.walk)
    assert [(band["minutes"], band["people"]) for band in summary["within"]] == [
        (most, counts @ (minutes <= most)) for most in (5, 10)
    ]
    header, *places = Path("safe.csv").read_text().splitlines()
    nearest, time = shop.read("trips/nearest.tif"), shop.read("trips/time.tif")
    for number, (place, listed) in enumerate(
        zip(places, summary["people_by_place"], strict=True), 1
    ):
        Path("one.csv").write_text(f"{header}\n{place}")
        shop.run("travel --to one.csv -o one", PACE, flags)
        goes = np.array([row["place"] == listed["place"] for row in rows("trips")])
        assert counts @ goes == listed["people"]
        assert_allclose(
            np.array([float(row["minutes"]) for row in rows("one")])[goes], minutes[goes]
        )
        assert (nearest == number).any()
        assert_allclose(shop.read("one/time.tif")[nearest == number], time[nearest == number])


@pytest.fixture
def drive(shop):
    """A direct lane of 1 km, and a highway of 3 km round it."""
    lines = [[(0, 0), (100, 0)], [(0, 0), (0, 100), (100, 100), (100, 0)]]
    shop.features(
        "roads.json",
        *[("LineString", line) for line in lines],
        properties=[{"Kind": "Lane"}, {"Kind": "highway"}],
    )
    points(shop, "p.csv", (0, 0))
    speeds = "--road-column kind --road-speeds speeds.csv"
    return f"travel --to 501000,5000000 --roads roads.json --people p.csv {speeds} -o trips"


@pytest.mark.parametrize(
    ("table", "minutes"),
    [
        ("class,speed\nlane,2.5\nhighway,5", 1000 / 150),
        ("lane,2.5\nhighway,25 m/s", 2),
        ("class,speed (km/h)\nlane,9\nhighway,90", 2),
        ("Speeds of 2024\n\nSpeed_kmh;Note;KIND\r\n9,5;;LANE\r\n\r\n90;fast;Highway\r\n", 2),
        ("class\tmph\nlane\t1\nhighway\t60", 3000 / 1609.344),
        ("class,speed\uff08km/h\uff09\nlane,9\nhighway,9.0E+01", 2),
        ("class,speed\nlane,0\nhighway,18 km/h", 10),
    ],
)
def test_roads_have_the_speeds_of_their_classes(shop, drive, table, minutes):
    Path("speeds.csv").write_text(table)
    shop.run(drive)
    assert float(rows("trips")[0]["minutes"]) == pytest.approx(minutes)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("class,speed\nlane,2", "lacks 1 of the classes in roads.json: `highway`"),
        ("class,speed\nlane,30\nhighway,90", "30 may not be meters a second"),
        ("class,speed (knots)\nlane,3\nhighway,9", "no known unit of speed"),
        ("class,speed\nlane,3\nhighway,fast", "line 3: the speed must be a number"),
        ("class,speed\nlane,3\nLane,4\nhighway,1", "line 3: the class `Lane` already has"),
    ],
)
def test_a_bad_table_of_speeds_is_refused(shop, drive, table, cause):
    Path("speeds.csv").write_text(table)
    shop.refuses(drive, saying=cause)


def test_python_travels_the_same(shop, drive):
    Path("speeds.csv").write_text("class,m/s\nlane,2\nhighway,25")
    summary = shop.json(drive)
    speeds = {"lane": 2, "highway": 25}
    trips = sandtide.travel(
        "501000,5000000", roads="roads.json", people="p.csv", road_speeds=speeds, road_column="kind"
    )
    summary["inputs"]["road_speeds"] = "road_speeds"
    # A file and a dict have other hashes.
    assert trips.summary["hashes"][:-1] == summary["hashes"][:-1]
    assert trips.summary | {"hashes": None} == summary | {"hashes": None}
    assert_array_equal(trips.time, shop.read("trips/time.tif"))
    assert_array_equal(trips.nearest, shop.read("trips/nearest.tif"))
    assert list(trips.people.minutes) == [pytest.approx(2)]
    assert repr(trips) == "<sandtide.Travel: 1 of 1 person is within 15 minutes of a place.>"


def test_travel_and_a_study_do_not_share_a_folder(shop):
    flags = random_town(shop, 1, has_roads=True)[0]
    Study(shop, flags, "--safe safe.csv")
    shop.refuses("travel --to safe.csv -o study", flags, saying="holds an evacuation study")
    for _ in range(2):
        shop.run("travel --to safe.csv -o trips", flags)
    shop.refuses("evacuate --hazard hazard.tif -o trips", flags, saying="holds travel times")


def test_the_report_tells_of_no_hazard(shop, visit):
    shop.run("travel --to safe.csv -o trips", PACE, random_town(shop, 1, has_roads=False)[0])
    page = visit("trips/report.html")
    page.click("#map")
    assert "The nearest place, " in page.inner_text("#picked")
    assert not {"hazard", "trapped", "refuge"} & set(page.inner_text("main").lower().split())
