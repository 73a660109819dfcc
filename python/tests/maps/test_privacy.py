"""A page that is sent on holds no single home."""

import base64
import json
import re
import zlib
from pathlib import Path

import numpy as np
import pytest
from scenes import crowd, refuges, streets, table

STUDY = "evacuate --hazard arrival.tif --roads roads.geojson --safe refuges.csv --delay 8min"
# Everything in a page's data that people can change. The rest tells of the ground.
OF_PEOPLE = {"homes", "traffic", "stops", "refuges", "saves"}


def data_of(path):
    text = Path(path).read_text()
    return json.loads(re.search(r'<script id="data"[^>]*>(.*?)</script>', text, re.S)[1])


def floats(text):
    planes = np.frombuffer(zlib.decompress(base64.b64decode(text)), "u1")
    return planes.reshape(4, -1).T.copy().view("<f4").ravel()


def flattened(data):
    return {key: value for key, value in data.items() if key != "ground"} | data["ground"]


@pytest.fixture
def town(shop):
    shop.run("demo -o .")
    return np.array([[float(text) for text in row.values()] for row in table("residents.csv")])


def write_homes(homes):
    np.savetxt("homes.csv", homes, "%.2f", ",", header="x,y,people", comments="")
    return "--people homes.csv"


@pytest.mark.parametrize("flags", ["--off-road 0.8", "--drive 0.5 --orders --closures roads"])
def test_all_the_data_in_a_report_holds_no_group_under_ten(shop, town, flags):
    said = shop.run(STUDY, flags, write_homes(town), "--add-refuges 2 -o study")
    assert "The report is fit to send on" in said
    data = data_of("study/report.html")
    groups = {name: floats(text) for name, text in data["homes"].items()}
    assert groups.keys() == {"x", "y", "count", "tenthsTrapped", "tenthsWithoutPlace"}
    assert groups["count"].min() >= 10 and groups["count"].sum() == town[:, 2].sum()
    assert set(groups["x"] % 10) == set(groups["y"] % 10) == {5}
    assert set(groups["tenthsTrapped"]) <= set(range(11))
    saves = floats(data["ground"]["saves"])
    assert set(saves[~np.isnan(saves)] % 10) == {0}
    for reel in filter(None, map((data["traffic"] or {}).get, ["unordered", "ordered"])):
        assert floats(reel["people"]).min() >= 10

    shop.run(STUDY, flags, write_homes(town[::2]), "--add-refuges 2 -o others")
    ours, theirs = flattened(data), flattened(data_of("others/report.html"))
    assert {key for key in ours if ours[key] != theirs[key]} <= OF_PEOPLE


def test_a_home_may_move_within_its_square_and_the_groups_stay(shop, town):
    shop.run(STUDY, write_homes(town), "-o before")
    town[:, :2] = (town[:, :2] + np.array([0, -0.5])) // 100 * 100 + 37
    shop.run(STUDY, write_homes(town), "-o after")
    before, after = (data_of(f"{own}/report.html")["homes"] for own in ["before", "after"])
    assert all(before[key] == after[key] for key in ["x", "y", "count"])


@pytest.fixture
def lone_home(shop):
    """Three people live on a road that leads nowhere, and two on a dead end."""
    roads = [
        ({"name": "Main"}, (0.5, 50.5), (150.5, 50.5)),
        ({"name": "Hermit Lane"}, (50.5, 50.5), (50.5, 5.5)),
        ({"name": "Island"}, (10.5, 90.5), (20.5, 90.5)),
    ]
    ring = [(40, 0), (60, 0), (60, 10), (40, 10), (40, 0)]
    shop.features("zones.json", ("Polygon", [ring]), properties=[{"name": "Woods"}])
    people = crowd(shop, (0.5, 50.5, 50), (50.5, 5.5, 2), (12.3, 90.5, 3))
    plan = "--drive --orders --closures roads --add-refuges 1 --zones zones.json"
    return f"evacuate {streets(shop, *roads)} {refuges(shop, (150.5, 50.5))} {people} {plan}"


def test_no_word_of_a_report_points_to_a_few(shop, lone_home, visit):
    assert "500123,4999095" in shop.json(lone_home, "-o study")["warnings"][0]
    page = visit("study/report.html")
    text = page.inner_text("main")
    assert "500123" not in Path("study/report.html").read_text()
    assert "Hermit Lane" not in page.inner_text("#plan").replace("Main at Hermit Lane", "")
    assert "Island" not in text and "Woods\twithheld\t\t" in text
    assert page.locator("#private").count() == 0


def test_the_whole_less_the_other_zones_gives_no_one_away(shop, lone_home, visit):
    boxes = {"Woods": (40, 0, 60, 10), "Shore": (0, 40, 9, 60), "Hill": (90, 40, 99, 60)}
    rings = [[(a, b), (c, b), (c, d), (a, d), (a, b)] for a, b, c, d in boxes.values()]
    names = [{"name": name} for name in boxes]
    shop.features("zones.json", *[("Polygon", [ring]) for ring in rings], properties=names)
    crowd(shop, (0.5, 50.5, 50), (50.5, 5.5, 2), (95.5, 50.5, 20))
    shop.run(lone_home, "-o study")
    page = visit("study/report.html")
    for text in ["Shore\t50", "Hill\twithheld", "Woods\twithheld"]:
        assert text in page.inner_text("#plan")
    assert "Hill" not in page.inner_text("#orders") and "Shore" in page.inner_text("#orders")


def test_a_page_with_homes_says_so_at_its_top(shop, lone_home, visit):
    assert "No file is fit to send on" in shop.run(lone_home, "--show-homes -o study")
    assert "Do not send it on" in visit("study/report.html").inner_text("main > :first-child")
    assert sorted(floats(data_of("study/report.html")["homes"]["count"])) == [2, 3, 50]


def test_travel_and_compare_show_groups_too(shop, town):
    shop.run("travel --to refuges.csv --people residents.csv --elevation elevation.tif -o trips")
    assert floats(data_of("trips/report.html")["homes"]["count"]).min() >= 10
    shop.run(STUDY, "--people residents.csv --speed 0.9 -o slow")
    for flag, is_private in [("", True), ("--show-homes", False)]:
        shop.run("compare . slow -o page.html", flag)
        page = Path("page.html").read_text()
        dots = [int(people) for people in re.findall(r"<title>(\d+) (?:saved|lost)", page)]
        assert (min(dots) >= 10) == is_private == ("Do not send it on" not in page)
