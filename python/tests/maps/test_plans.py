"""Where to build, how large, and which bridge matters, each against reruns or another solver."""

import csv
import itertools
import json
import re
import subprocess
from pathlib import Path

import numpy as np
import pyogrio
import pytest
import rasterio
from scenes import PACE, Study, calm, points, random_town
from scipy.optimize import linprog
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_flow

import sandtide

on_both = pytest.mark.parametrize("has_roads", [False, True])
SURVIVING = ("safe", "no hurry", "gets out")


def column(study, name):
    return np.array([float(row[name]) for row in study.people])


def survivors(study):
    return np.array([row["status"] in SURVIVING for row in study.people])


def trapped(shop, *flags):
    return shop.json("evacuate --hazard hazard.tif -o rerun", PACE, *flags)["trapped"]


@on_both
@pytest.mark.parametrize(("seed", "climb"), [(1, 0), (2, 0), (3, 1.5)])
def test_the_site_map_is_what_reruns_give(shop, seed, climb, has_roads):
    flags = (
        random_town(shop, seed, has_roads=has_roads)[0],
        f"--safe safe.csv --delay 4 --climb {climb}",
    )
    # The map is for empty streets, so these people are too few to make a queue.
    Path("people.csv").write_text(re.sub(r"(\d)\n", r"\1e-3\n", Path("people.csv").read_text()))
    summary = Study(shop, *flags, "--add-refuges 1").summary
    with rasterio.open("study/saves.tif") as file:
        saves, placement = file.read(1), file.transform
    cells = np.argwhere(~np.isnan(saves))
    for row, col in np.random.default_rng(seed).permutation(cells)[:30]:
        x, y = placement * (col + 0.5, row + 0.5)
        saved = summary["trapped"] - trapped(shop, *flags, f"--safe {x},{y}")
        assert saved == pytest.approx(saves[row, col], abs=2e-6)
    [site] = summary["sites"]
    assert site["saves"] == np.nanmax(saves) == summary["sites_save_at_most"] > 0
    built = trapped(shop, *flags, "--safe {x},{y}".format(**site))
    assert built == pytest.approx(summary["trapped"] - site["saves"], abs=2e-6)


@on_both
@pytest.mark.parametrize("seed", range(3))
def test_several_sites_are_as_good_as_brute_force(shop, seed, has_roads):
    flags = random_town(shop, seed, has_roads=has_roads, homes=60)[0], "--safe safe.csv --delay 3"
    spots = [tuple(spot) for spot in np.random.default_rng(seed).integers(1, 13, (10, 2)) + 0.5]
    plain = Study(shop, *flags)
    saved = [
        survivors(Study(shop, *flags, "--safe {},{}".format(*shop.utm * spot))) & ~survivors(plain)
        for spot in spots
    ]
    for count in (2, 3):
        best = max(
            column(plain, "count") @ np.any(some, 0)
            for some in itertools.combinations(saved, count)
        )
        summary = Study(
            shop, *flags, f"--add-refuges {count} --candidates", points(shop, "c.csv", *spots)
        ).summary
        assert (
            sum(site["saves"] for site in summary["sites"]) == best <= summary["sites_save_at_most"]
        )
        built = ["--safe {x},{y}".format(**site) for site in summary["sites"]]
        assert (
            trapped(shop, *flags, *built)
            == summary["trapped"] - best
            == plain.summary["trapped"] - best
        )


@on_both
@pytest.mark.parametrize("seed", range(4))
def test_capacities_place_the_maximum_flow_with_the_most_time_to_spare(shop, seed, has_roads):
    flags = random_town(shop, seed, has_roads=has_roads, homes=40)[0], "--delay 0.5"
    header, *refuges = Path("safe.csv").read_text().splitlines()
    limits = np.random.default_rng(seed).integers(5, 40, 3)
    rows = [f"{refuge},{limit}" for refuge, limit in zip(refuges, limits, strict=True)]
    Path("sized.csv").write_text("\n".join([header + ",Beds", *rows]))
    plan = Study(shop, *flags, "--safe sized.csv --capacity-column beds")
    spare = []
    for refuge in refuges:
        Path("one.csv").write_text(f"{header}\n{refuge}")
        alone = Study(shop, *flags, "--safe one.csv")
        spare.append(column(alone, "deadline") - 0.5)
    spare, counts = np.array(spare).T, column(alone, "count")
    reaches, homes = spare > 0, len(counts)

    graph = np.zeros((homes + 5, homes + 5), np.int32)
    graph[-2, :homes], graph[homes:-2, -1] = counts, limits
    graph[:homes, homes:-2] = reaches * counts[:, None]
    placed = maximum_flow(csr_array(graph), homes + 3, homes + 4).flow_value
    summary = plan.summary
    assert summary["without_place"] == counts @ reaches.any(1) - placed > 0
    assert summary["trapped"] == counts @ ~reaches.any(1)
    assert [refuge["no_other"] for refuge in summary["refuges"]] == list(
        counts * (reaches.sum(1) == 1) @ reaches
    )
    for refuge, listed, limit in zip(
        summary["refuges"], summary["people_by_refuge"], limits, strict=True
    ):
        sent = sum(
            float(row["count"])
            for row in plan.people
            if row["refuge"] == refuge["name"] and row["status"] in SURVIVING
        )
        assert sent == refuge["people"] == listed["people"] <= limit == refuge["capacity"]
        assert refuge["floor_area_m2"] == pytest.approx(0.93 * sent)

    if np.isfinite(spare[reaches]).all():
        each = np.vstack([np.kron(np.eye(homes), np.ones(3)), np.tile(np.eye(3), homes)])
        bounds = [(0, None if can else 0) for can in reaches.flat]
        best = linprog(
            -np.where(reaches, spare, 0).ravel(),
            each,
            [*counts, *limits],
            np.ones((1, 3 * homes)),
            [placed],
            bounds,
        )
        own = column(plan, "count")[survivors(plan)] @ (
            column(plan, "deadline")[survivors(plan)] - 0.5
        )
        assert own == pytest.approx(-best.fun, rel=1e-4)


def test_a_blank_capacity_is_no_limit(shop):
    calm(shop, 1, 9)
    points(shop, "s.csv", (0.5, 0.5), (8.5, 0.5), column="room", values=[3, ""])
    study = Study(
        shop,
        "--safe s.csv --capacity-column room --people",
        points(shop, "p.csv", (1.5, 0.5), values=[10]),
    )
    assert [(row["count"], row["refuge"]) for row in study.people] == [("3", "1"), ("7", "2")]
    assert study.summary["without_place"] == 0
    points(shop, "s.csv", (0.5, 0.5), column="room", values=["many"])
    flags = "evacuate --hazard hazard.tif -o study --safe s.csv --people p.csv --capacity-column"
    shop.refuses(flags, "room", saying="`many` for its capacity")
    shop.refuses(flags, "beds", saying="no column `beds`")


@on_both
@pytest.mark.parametrize("seed", range(2))
def test_closures_are_what_barriers_give(shop, seed, has_roads):
    flags, lines = random_town(shop, seed, has_roads=has_roads)
    flags += " --safe safe.csv"
    shapes = [("Point", np.mean(line, 0).tolist()) for line in lines[::3]] + [
        ("LineString", [(9, 0), (9, 9)])
    ]
    shop.features(
        "bridges.json", *shapes, properties=[{"Name": f"b{n}"} for n in range(len(shapes))]
    )
    closures = Study(shop, flags, "--closures bridges.json").summary["closures"]
    found = [closure["trapped"] for closure in closures]
    assert (
        found == sorted(found, reverse=True) and len(found) == len(shapes) and found[0] > found[-1]
    )
    for closure in closures:
        shop.features("one.json", shapes[int(closure["name"][1:])])
        assert closure["trapped"] == trapped(shop, flags, "--barriers one.json")


@pytest.mark.parametrize("flags", ["", "--off-road 0.5"])
@pytest.mark.parametrize("seed", range(2))
def test_closing_each_road_is_what_leaving_it_out_gives(shop, seed, flags):
    town, lines = random_town(shop, seed, has_roads=True, homes=0)
    flags += f" {town} --safe safe.csv --cell-size 10"
    ends = [tuple(end) for line in lines for end in line]
    points(shop, "people.csv", *ends, values=list(range(1, len(ends) + 1)))
    closures = Study(shop, flags, "--closures roads").summary["closures"]
    assert len(closures) == len(lines) and closures[0]["trapped"] > closures[-1]["trapped"]
    for closure in closures:
        others = [line for number, line in enumerate(lines, 1) if str(number) != closure["name"]]
        shop.features("roads.json", *[("LineString", line) for line in others])
        assert closure["trapped"] == trapped(shop, flags)


@on_both
def test_own_delays_and_speeds_are_what_separate_studies_give(shop, has_roads):
    flags = random_town(shop, 5, has_roads=has_roads)[0] + " --safe safe.csv"
    kinds = [("", ""), ("90s", 0.25), (3, ""), ("", 0.1)]
    header, *rows = Path("people.csv").read_text().splitlines()
    own = ["{},{},{}".format(row, *kinds[number % 4]) for number, row in enumerate(rows)]
    Path("people.csv").write_text("\n".join([header + ",Wait,Pace", *own]))
    study = Study(shop, flags, "--delay 1 --delay-column wait --speed-column pace")
    assert "their own" in Path("study/report.html").read_text()
    for first, (delay, speed) in enumerate(kinds):
        shop.run(
            "evacuate --hazard hazard.tif -o one",
            flags,
            f"--delay {delay or 1} --speed {speed or 10 / 60}",
        )
        alone = list(csv.DictReader(Path("one/people.csv").read_text().splitlines()))
        for ours, theirs in zip(study.people[first::4], alone[first::4], strict=True):
            assert float(ours.pop("walk_min")) == pytest.approx(float(theirs.pop("walk_min")))
            assert ours == theirs


def test_many_speeds_are_rounded_down(shop):
    calm(shop, 1, 9)
    speeds = 1 + np.arange(30) / 100
    points(shop, "p.csv", *[(0.5, 0.5)] * 30, column="pace", values=speeds.tolist())
    study = Study(shop, "--people p.csv --speed-column pace --safe cell:0,6")
    assert 1 / column(study, "walk_min") == pytest.approx(
        np.repeat([1, 1.05, 1.1, 1.15, 1.2, 1.25], 5)
    )
    assert "rounded down to a multiple of 0.05" in shop.err


def box(left, right):
    return "Polygon", [[(left, 0), (right, 0), (right, 1), (left, 1), (left, 0)]]


@pytest.fixture
def street(shop):
    """Flags for a street with a refuge at its east end. Those who are 8 cells away are trapped."""
    shop.write("hazard.tif", np.full((1, 12), 7.5))
    shop.features("roads.json", ("LineString", [(0.5, 0.5), (11.5, 0.5)]))
    Path("p.csv").write_text(
        "x,y,people,block,fid\n"
        + "".join(
            "{},{},".format(*shop.utm * (col, 0.5)) + rest
            for col, rest in [(3.5, "7,007,1\n"), (5.5, "300,8,2.50\n"), (8.5, "40,9,\n")]
        )
    )
    shop.features(
        "zones.json", box(6, 12), box(0, 6), properties=[{"name": "<East>"}, {"name": "West"}]
    )
    return "--roads roads.json --people p.csv --zones zones.json --safe 500115,4999995"


def test_zones_keep_their_order_and_a_crowd_on_open_ground_is_a_warning(shop, street):
    study = Study(shop, street, "--off-road 0.5")
    keys = ["name", "people", "trapped", "without_place"]
    assert [[zone[key] for key in keys] for zone in study.summary["zones"]] == [
        ["<East>", 40, 0, None],
        ["West", 307, 7, None],
    ]
    busiest = study.summary["busiest_street"]
    assert (busiest["people"], busiest["people_in_a_minute"]) == (340, 300)
    assert busiest["width_m"] == pytest.approx(300 / 60 / 1.3)
    assert "300 people pass 500115,4999995 in one minute" in study.warnings
    page = Path("study/report.html").read_text()
    assert page.index("<td>West") < page.index("<td>&lt;East&gt;")


def test_the_geopackage_holds_the_plan(shop, street):
    summary = Study(shop, street, "--add-refuges 1 --closures roads").summary
    layers = {
        name: pyogrio.read_dataframe("study/study.gpkg", layer=name)
        for name, _ in pyogrio.list_layers("study/study.gpkg")
    }
    assert sorted(layers) == ["closures", "links", "people", "refuges", "routes", "sites", "zones"]
    assert {layer.crs.to_epsg() for layer in layers.values()} == {32610}
    people = layers["people"]
    assert list(people.status) == ["trapped", "gets out", "gets out"]
    assert list(people.block) == ["007", "8", "9"] and list(people.input_fid[:2]) == [1, 2.5]
    assert list(people.geometry.x) == [500035, 500055, 500085]
    assert layers["routes"].people.max() == layers["refuges"].people[0] == layers["links"].people[0]
    assert layers["refuges"].people[0] == 347 - summary["trapped"] < 340
    assert layers["sites"].geometry.x[0] == summary["sites"][0]["x"]
    assert list(layers["closures"].trapped) == [347] and list(layers["zones"].area) == [600, 600]
    assert trapped(shop, street, "--safe study/study.gpkg:sites") == 0


@pytest.mark.parametrize(
    "crs", ["EPSG:32610", None, "+proj=laea +y_0=5000000 +lon_0=2 +datum=WGS84"]
)
def test_gdal_s_validator_accepts_the_geopackage(shop, crs):
    validator = ["/usr/bin/python3", "-m", "osgeo_utils.samples.validate_gpkg"]
    if not Path("/usr/lib/python3/dist-packages/osgeo_utils").exists():
        pytest.skip("needs GDAL's Python utilities")
    shop.write("hazard.tif", np.full((1, 12), 7.5), crs=crs)
    points(shop, "p.csv", (0.5, 0.5), (8.5, 0.5))
    Study(shop, "--people p.csv --safe cell:0,11 --add-refuges 1 --closures p.csv")
    subprocess.run([*validator, "--extra", "--warning-as-error", "study/study.gpkg"], check=True)


def test_a_plan_s_files_replace_only_sandtide_s_own(shop, street):
    Study(shop, street, "--add-refuges 1")
    Path("study/study.gpkg-wal").write_text("left by a GIS")
    assert Study(shop, street).summary["sites"] is None
    assert not Path("study/saves.tif").exists() and not Path("study/study.gpkg-wal").exists()
    Path("study/saves.tif").write_text("mine")
    Study(shop, street)
    shop.refuses(
        "evacuate --hazard hazard.tif -o study --add-refuges 1",
        street,
        saying="saves.tif, which sandtide did not write",
    )
    assert Path("study/saves.tif").read_text() == "mine"
    Path("other").mkdir()
    Path("other/study.gpkg").write_text("mine")
    shop.refuses("evacuate --hazard hazard.tif -o other", street, saying="study.gpkg, which")


def test_python_asks_the_same(shop, street):
    flags = "--add-refuges 2 --closures roads --climb 30s --off-road 0.5"
    summary = Study(shop, street, flags).summary
    with pytest.warns(UserWarning, match="no queues"):
        study = sandtide.evacuate(
            "hazard.tif",
            roads="roads.json",
            people="p.csv",
            zones="zones.json",
            safe="500115,4999995",
            speed=10 / 60,
            add_refuges=2,
            closures="roads",
            climb="30s",
            off_road=0.5,
        )
    assert study.summary == summary
    np.testing.assert_array_equal(study.saves, shop.read("study/saves.tif"))
    study.save("again")
    assert Path("again/study.gpkg").read_bytes() == Path("study/study.gpkg").read_bytes()
    with pytest.raises(ValueError, match="candidates needs add_refuges"):
        sandtide.evacuate("hazard.tif", people="p.csv", candidates="p.csv")


def test_the_report_opens_with_what_to_do(shop, street, visit):
    Path("s.csv").write_text("x,y,name,room\n500115,4999995,School,100")
    flags = street.replace("500115,4999995", "s.csv --capacity-column room")
    Study(shop, flags, "--add-refuges 1 --closures roads --delay-column fid --delay 0.5")
    page = visit("study/report.html")
    assert page.inner_text("#trapped") == "307"
    advice = page.inner_text("#advice")
    assert "would save all of the 307 trapped" in advice and "Start with West" in advice
    assert "without it 347 are trapped or without a place, which is 40 more" in advice
    page.check("[value=saves]")
    assert "a new refuge here would save" in page.inner_text("#legend-title")
    assert json.loads(page.inner_text("#data"))["refuges"][0]["name"] == "new site 1"


def test_seaside_s_plan(shop, seaside):
    summary = shop.json("evacuate", *seaside, "--delay 25 --add-refuges 3 -o study")
    assert sum(site["saves"] for site in summary["sites"]) == 1503
    assert summary["sites_save_at_most"] == summary["trapped"] == 1504
    Path("bridge.csv").write_text("x,y,name\n429059,5093693,Broadway")
    summary = shop.json("evacuate", *seaside, "--delay 20 --closures bridge.csv -o study")
    (closure,) = summary["closures"]
    assert (closure["name"], closure["trapped"]) == ("Broadway", 1395)
    assert closure["trapped_without_queues"] == 1385


@on_both
@pytest.mark.parametrize(("column", "name"), [("name", "B"), ("other", "refuge 2")])
def test_a_refuge_that_is_left_out_is_one_that_was_never_given(shop, has_roads, column, name):
    flags = random_town(shop, 1, has_roads=has_roads)[0], "--hazard hazard.tif --delay 1", PACE
    lines = Path("safe.csv").read_text().replace("name", column).splitlines(keepends=True)
    Path("all.csv").write_text("".join(lines))
    Path("rest.csv").write_text("".join(lines[:2] + lines[3:]))
    shop.run("evacuate", *flags, "--safe all.csv -o all")
    shop.run("evacuate", *flags, "--safe rest.csv -o rest")
    summary = shop.json(
        "evacuate", *flags, "--safe all.csv --without-refuge", Path(name), "-o less"
    )
    deadlines = {own: shop.read(f"{own}/deadline.tif") for own in ["all", "rest", "less"]}
    np.testing.assert_array_equal(deadlines["less"], deadlines["rest"])
    assert not np.array_equal(deadlines["less"], deadlines["all"], equal_nan=True)
    names = [refuge["name"] for refuge in summary["refuges"]]
    assert names == (["A", "C"] if column == "name" else ["1", "3"])


def test_only_refuges_that_are_there_can_be_left_out():
    hazard, safe = np.full((1, 5), 9.0), ["cell:0,0", "cell:0,4"]

    def study(*names):
        return sandtide.evacuate(hazard, safe=safe, cell_size=10, without_refuge=names).summary

    assert [refuge["name"] for refuge in study(1)["refuges"]] == ["2"]
    with pytest.raises(ValueError, match="no refuge `3` to leave out"):
        study(3)
    with pytest.raises(ValueError, match="every refuge is left out"):
        study(1, "2")
    with pytest.raises(TypeError, match="without_refuge must be names"):
        study(1.5)
