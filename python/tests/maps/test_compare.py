"""Saved studies side by side."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from scenes import PACE, points

import sandtide

RELEASED = Path(__file__).parent / "format-1"
"""What the first release wrote for `evacuate` below, with the refuge at cell:0,0."""
WITH_A_PLAN = RELEASED.with_name("format-1-plan")
"""The second release's, along a road to a refuge for 100 in the east, with every part of a plan."""


def evacuate(shop, folder, *flags):
    shop.write("hazard.tif", np.full((1, 12), 4.5))
    points(shop, "people.csv", (1.5, 0.5), (6.5, 0.5), (10.5, 0.5), values=[1, 20, 300])
    shop.run("evacuate --hazard hazard.tif --people people.csv", PACE, *flags, "-o", Path(folder))


def test_it_tells_what_differs_and_who_is_saved_or_lost(shop, visit):
    evacuate(shop, "west", "--safe cell:0,0")
    evacuate(shop, "<east>", "--safe cell:0,11 --delay 1")
    found = shop.json("compare west <east> west -o page.html --show-homes")
    assert [(one["trapped"], one["saved"], one["lost"]) for one in found["studies"]] == [
        (320, None, None),
        (21, 300, 1),
        (320, 0, 0),
    ]
    assert found["differences"] == [
        {"name": "safe", "values": [["cell:0,0"], ["cell:0,11"], ["cell:0,0"]]},
        {"name": "delay_min", "values": [0, 1, 0]},
    ]
    assert sandtide.compare("west", "<east>", Path("west")) == found
    assert ["trapped", "320", "21"] in [
        line.split() for line in shop.run("compare west <east>").splitlines()
    ]
    page = visit("page.html", script="onload = () => document.body.classList.add('ready')")
    assert "From west to <east>: 300 saved, 1 lost" in page.inner_text("main")
    assert [page.locator(kind).count() for kind in ["polyline", "circle.saved", "circle.lost"]] == [
        3,
        1,
        1,
    ]


def test_a_study_of_the_first_release_opens_and_can_be_replaced(shop):
    shutil.copytree(RELEASED, "old")
    evacuate(shop, "new", "--safe cell:0,0 --safe cell:0,11 --cell-size 5")
    found = shop.json("compare old new -o page.html")
    assert [(one["trapped"], one["saved"]) for one in found["studies"]] == [(320, None), (20, 300)]
    names = [one["name"] for one in found["differences"]]
    assert names == ["safe", "closes_nodata", "cell_size_m", "cols", "rows"]
    evacuate(shop, "old", "--safe cell:0,0")
    assert Path("old/study.gpkg").exists()


def test_a_study_of_the_second_release_opens_with_its_plan(shop):
    evacuate(shop, "new", "--safe cell:0,11")
    found = shop.json("compare", WITH_A_PLAN, "-o page.html new", RELEASED)
    totals = [(one["trapped"], one["without_place"], one["saved"]) for one in found["studies"]]
    assert totals == [(21, 200, None), (21, None, 200), (320, None, 1)]
    differences = {one["name"]: one["values"] for one in found["differences"]}
    assert differences["capacity_column"] == ["room", None, None]
    assert differences["walked_along"] == ["lines", "cells", "cells"]
    assert not differences.keys() & {"hazard_content", "without_refuge", "climb_min"}


def test_an_edited_file_and_a_refuge_left_out_are_differences(shop):
    points(shop, "safe.csv", (0.5, 0.5), (11.5, 0.5), column="name", values=["West", "East"])
    evacuate(shop, "both", "--safe safe.csv")
    evacuate(shop, "one", "--safe safe.csv --without-refuge East")
    points(shop, "safe.csv", (0.5, 0.5), (9.5, 0.5), column="name", values=["West", "East"])
    evacuate(shop, "moved", "--safe safe.csv")
    assert shop.json("compare both one")["differences"] == [
        {"name": "without_refuge", "values": [[], ["East"]]}
    ]
    assert [one["name"] for one in shop.json("compare both moved")["differences"]] == [
        "safe_content"
    ]


def test_an_edited_array_is_a_difference_too(shop):
    for folder, last in ("first", 9), ("again", 9), ("edited", 8):
        sandtide.evacuate(np.array([[5.0, last]]), safe="cell:0,0", cell_size=1).save(folder)
    assert sandtide.compare("first", "again")["differences"] == []
    assert sandtide.compare("first", "edited")["differences"][0]["name"] == "hazard_content"


def test_a_table_that_was_cut_anywhere_is_refused_or_still_whole(shop):
    evacuate(shop, "one", "--safe cell:0,0")
    table = Path("one/people.csv")
    whole = table.read_bytes()
    for length in range(whole.rindex(b"trapped") + len("trapped")):
        table.write_bytes(whole[:length])
        shop.refuses("compare one one", saying="people.csv")
    table.write_bytes(b"".join(whole.splitlines(keepends=True)[:-1]))
    shop.refuses("compare one one", saying="it lists 21 of the study's 321 people")


def test_other_people_are_not_matched(shop):
    evacuate(shop, "one", "--safe cell:0,0")
    points(shop, "others.csv", (2.5, 0.5))
    shop.run("evacuate --hazard hazard.tif --people others.csv --safe cell:0,0 -o two")
    assert shop.json("compare one two -o page.html")["studies"][1]["saved"] is None
    assert "only the ground is compared" in Path("page.html").read_text()


def test_what_cannot_be_compared_is_refused(shop):
    evacuate(shop, "one", "--safe cell:0,0")
    shop.refuses("compare one .", saying="not the folder of an evacuation study")
    shop.refuses("compare one one -o one/report.html", saying="one of the inputs")
    shop.refuses("compare one one -o people.csv", saying="must end in .html")
    with pytest.raises(ValueError, match="from 2 to 12 studies"):
        sandtide.compare("one")
    summary = Path("one/summary.json")
    summary.write_text(json.dumps(json.loads(summary.read_text()) | {"format": 2}))
    shop.refuses("compare one one", saying="a later version")
