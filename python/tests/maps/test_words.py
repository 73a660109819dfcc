"""The report's sentences agree with its summary and with each other, and name places."""

import html
import itertools
import re
from pathlib import Path

import pytest
from scenes import crowd, refuges, streets

ROADS = [
    ({"name": "Broadway"}, (0.5, 50.5), (40.5, 50.5)),
    ({"name": "Broadway"}, (40.5, 50.5), (80.5, 50.5)),
    ({"name": "Broadway"}, (80.5, 50.5), (150.5, 50.5)),
    ({"name": "Roosevelt Drive"}, (40.5, 20.5), (40.5, 50.5)),
    ({"name": "Roosevelt Drive"}, (40.5, 50.5), (40.5, 80.5)),
    ({"name": "Back Road"}, (40.5, 80.5), (150.5, 80.5)),
]
SHELTERS = [(50.5, "School,200"), (80.5, "Church,100")]
GROUNDS = ["", "--drive", "--drive 0.5 --orders", "--off-road 0.5"]
DELAYS = ["--delay 0", "--delay 14", "--delay rayleigh:5,6"]
FLAGS = ["--add-refuges 1", "--closures roads", "--capacity-column room", "--zones zones.json"]


@pytest.fixture
def town(shop):
    streets(shop, *ROADS, minute=22)
    rows = ["{},{},{}".format(*shop.utm * (150.5, row), rest) for row, rest in SHELTERS]
    Path("safe.csv").write_text("\n".join(["x,y,name,room", *rows]))
    ring = [(0, 0), (50, 0), (50, 60), (0, 60), (0, 0)]
    shop.features("zones.json", ("Polygon", [ring]), properties=[{"name": "Shore"}])
    Path("cases.csv").write_text("name,hazard,weight,delay\na,hazard.tif,1,\nb,hazard.tif,2,16\n")
    people = crowd(shop, (0.5, 50.5, 300.4), (40.5, 20.5, 150), (60.5, 50.5, 90), (9.5, 130, 0.6))
    return f"evacuate --roads roads.json --safe safe.csv {people} -o study"


def told(people):
    return round(max(people, 1)) if people > 0 else 0


def sentences():
    page = Path("study/report.html").read_text()
    opening = re.findall(r"<span>(.*?)</span>", re.search('id="opening">(.*?)</p>', page, re.S)[1])
    others = re.findall(r"<li>(.*?)</li>", page.split("<h2>Inputs")[0])
    return [re.search('id="finding">(.*?)<', page)[1], *opening], others


def check(summary, opening, others):
    text = html.unescape(" ".join(opening + others))
    text = re.sub(r"(?<=\d),(?=\d{3})", "", text)

    def number(pattern):
        found = re.search(pattern.replace("#", r"(\d+)"), text)
        return int(found[1]) if found else None

    assert 1 < len(opening) <= 5 and not any(re.search(r"\. [A-Z]", own) for own in opening)
    no_place = summary["without_place"] or 0
    headline = summary["trapped_on_one_plan"] if summary["scenarios"] else summary["trapped"]
    trapped, lost = told(headline), told(summary["trapped"] + no_place)
    assert number(r"# of \d+ people") == trapped
    assert (
        (number("refuge for another #") or 0) == told(no_place) == (number("room for # more") or 0)
    )
    assert not (no_place and "have room for all" in text)
    assert ("no queues are counted" in text) == (not summary["settings"]["queues"])
    if not summary["scenarios"]:
        causes = [number(f"# {cause}") for cause in ["leaves? too", "ha\\w+ no route", "\\w+ held"]]
        assert sum(filter(None, causes)) == trapped
        assert not (causes[2] and re.search("(?i)queues trap no one", text))
        assert (number("would let # of") or 0) <= trapped
        assert number("(?:all|\\d+) of the # trapped(?: or|\\.)") in (None, lost)
        if more := number("which is # more"):
            assert number("without it # ") == lost + more
    if saved := number("they would save #, and"):
        assert saved + number("and leave #") == told(headline + no_place)
    if summary["trapped_with_orders"] is not None:
        assert (number("fewer than #") or 0) <= told(summary["trapped_with_orders"])
    if unguided := number("refuge, # would be trapped: signs"):
        assert unguided > trapped
    assert not re.search(r"\b[01] (are|have|leave)\b|-\d|\d{6}", text.replace("0 are trapped", ""))


@pytest.mark.parametrize("hazard", ["--hazard hazard.tif", "--scenarios cases.csv"])
@pytest.mark.parametrize("ground", GROUNDS)
def test_no_flags_make_sentences_that_disagree(shop, town, hazard, ground):
    subsets = itertools.product(*[["", flag] for flag in FLAGS])
    for flags, delay in itertools.product(subsets, DELAYS):
        summary = shop.json(town, hazard, ground, delay, *flags, "--cell-size 50")
        check(summary, *sentences())


def test_places_are_named_and_a_street_is_one_row(shop, town):
    site = refuges(shop, (40.5, 50.5)).replace("safe", "candidates")
    said = shop.run(town, "--hazard hazard.tif --delay 12 --closures roads --add-refuges 1", site)
    assert re.search("Build a refuge on (Broadway at Roosevelt Drive|Roosevelt Drive at Br)", said)
    assert said.count("trapped without Broadway") == 1
    closures = Path("study/report.html").read_text().split("If this is lost")[1].split("</table")[0]
    assert closures.count("<td>Broadway") == 1


def test_far_from_named_streets_a_place_is_told_by_a_refuge(shop):
    flags = streets(shop, ({}, (0.5, 50.5), (150.5, 50.5)), minute=5), refuges(shop, (150.5, 50.5))
    site = refuges(shop, (0.5, 50.5)).replace("safe", "candidates")
    said = shop.run("evacuate -o s --add-refuges 1", *flags, site, crowd(shop, (0.5, 50.5, 20)))
    assert "Build a refuge 1.5 km west of refuge 1:" in said


def test_compare_says_what_changed_and_who_gained(shop, town):
    for folder, delay in [("late", 14), ("early", 0)]:
        flags = f"--hazard hazard.tif --zones zones.json --delay {delay}"
        shop.run(town.replace("-o study", f"-o {folder}"), flags)
    story = shop.run("compare late early -o page.html").splitlines()[0]
    assert story.startswith("In early, “delay” is 0 min in place of 14. 1 is trapped, which is 450")
    assert "450 are saved (" in story and "Shore gains the most, with 450 fewer lost" in story
    assert story in html.unescape(Path("page.html").read_text())
