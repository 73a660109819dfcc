"""Many scenarios, against each one's own study."""

from pathlib import Path

import numpy as np
import pytest
import rioxarray
import xarray as xr
from scenes import PACE, crowd, random_town, refuges, streets, table

import sandtide


@pytest.fixture(params=[False, True], ids=["open", "roads"])
def town(shop, request):
    """Its flags, and those of each scenario in `cases/all.csv`."""
    flags, lines = random_town(shop, 3, has_roads=request.param)
    hazard = shop.read("hazard.tif")
    Path("cases").mkdir()
    for name, times in {"usual": hazard, "quick": hazard * 0.6, "south": hazard[::-1]}.items():
        shop.write(f"cases/{name}.tif", times)
    shop.features("cases/bridge.json", ("Point", np.mean(lines[2], 0).tolist()))
    Path("cases/all.csv").write_text(
        "Name;Hazard;Rate;Barriers;Delay\n"
        "usual;usual.tif;0,01;;\nquick;quick.tif;0,002;;30s\n\nsouth;south.tif;0,008;bridge.json;\n"
    )
    each = [
        "--hazard cases/usual.tif --delay 1",
        "--hazard cases/quick.tif --delay 30s",
        "--hazard cases/south.tif --delay 1 --barriers cases/bridge.json",
    ]
    return f"{flags} --safe safe.csv --cell-size 10 {PACE}", each


def test_each_scenario_is_its_own_study(shop, town):
    flags, each = town
    found = shop.json("evacuate --scenarios cases/all.csv --delay 1 -o all", flags)
    trapped, chances, cells = [], [], []
    for own in each:
        trapped.append(shop.json("evacuate -o own", flags, own)["trapped"])
        chances.append([float(row["chance_trapped"]) for row in table("own/people.csv")])
        cells.append(~np.isin(shop.read("own/status.tif"), [1, 2, 3]))
    rates = [0.01, 0.002, 0.008]
    assert [own["trapped"] for own in found["scenarios"]] == trapped and len(set(trapped)) == 3
    assert found["trapped"] == pytest.approx(np.average(trapped, weights=rates))
    assert found["trapped_a_year"] == pytest.approx(np.dot(trapped, rates))
    assert found["trapped_on_one_plan"] >= found["trapped"]
    own = [float(row["chance_trapped"]) for row in table("all/people.csv")]
    assert own == pytest.approx(np.average(chances, 0, rates))
    chance = shop.read("all/chance.tif")
    is_walkable = ~np.isnan(chance)
    assert chance[is_walkable] == pytest.approx(np.average(cells, 0, rates)[is_walkable])


def test_sites_and_closures_are_ranked_across_all(shop, town):
    flags = f"evacuate --scenarios cases/all.csv --delay 1 -o all {town[0]}"
    found = shop.json(flags, "--add-refuges 1 --closures cases/bridge.json")
    (site,), (closure,) = found["sites"], found["closures"]
    built = shop.json(flags, "--safe={x},{y}".format(**site))
    assert built["trapped"] == pytest.approx(found["trapped"] - site["saves"]) and site["saves"] > 0
    closed = shop.json(flags, "--barriers cases/bridge.json")
    assert closed["trapped"] == pytest.approx(closure["trapped"])


@pytest.fixture
def either_way(shop):
    """Each scenario cuts one of two ways out."""
    streets(shop, ({}, (0.5, 50.5), (200.5, 50.5)))
    for name, cut in [("west", 50), ("east", 150)]:
        shop.write(f"{name}.tif", np.where(np.arange(300) == cut, 1, 60.0) * np.ones((100, 1)))
    Path("both.csv").write_text("name,hazard,weight\nwest,west.tif,1\n<east>,east.tif,3\n")
    safe = refuges(shop, (0.5, 50.5), (200.5, 50.5))
    return f"--roads roads.json {safe} {crowd(shop, (100.5, 50.5, 40))}"


def test_the_finding_leads_with_one_plan_for_all(shop, either_way, visit):
    said = shop.run("evacuate --scenarios both.csv --orders -o study", either_way)
    assert "10 of 40 people are trapped on average" in said.splitlines()[0]
    assert "The worst is west, which traps 40." in said and ", 0 would be trapped" in said
    assert {order["refuge"] for order in table("study/orders.csv")} == {"1"}
    page = visit("study/report.html")
    assert page.inner_text("#trapped") == "10"
    assert "<east>\t75.0%\t0\t0" in page.inner_text("#scenarios table")
    assert page.inner_text("#legend-title").startswith("Chance of being trapped")


@pytest.mark.parametrize(
    ("row", "cause"),
    [("b,none.tif,1", "none.tif"), ("b,east.tif,-1", "from 0"), ("b,east.tif,", "weight")],
)
def test_a_bad_row_is_refused_with_its_line(shop, either_way, row, cause):
    Path("bad.csv").write_text(f"name,hazard,weight\na,west.tif,1\n{row}\n")
    shop.refuses("evacuate --scenarios bad.csv -o study", either_way, saying="line 3")
    assert cause in shop.err and not Path("study").exists()


@pytest.mark.parametrize("chunks", [None, {"scenario": 1}])
def test_scenarios_may_be_a_dimension(shop, either_way, chunks):
    found = shop.json("evacuate --scenarios both.csv -o study", either_way)
    both = xr.concat([rioxarray.open_rasterio(f"{n}.tif")[0] for n in ("west", "east")], "scenario")
    both = both.assign_coords(scenario=["west", "<east>"], weight=("scenario", [1, 3]))
    safe = [flag.removeprefix("--safe=") for flag in either_way.split() if "safe" in flag]
    hazard = both.chunk(chunks) if chunks else both
    own = sandtide.evacuate(hazard, roads="roads.json", people="people.csv", safe=safe)
    assert own.summary["scenarios"] == found["scenarios"]
    np.testing.assert_array_equal(own.chance, shop.read("study/chance.tif"))


@pytest.mark.parametrize(("heading", "time"), [("Delay (h)", 0.05), ("delay_s", 180), ("Delay", 3)])
def test_a_delay_is_in_the_unit_of_its_heading(shop, town, heading, time):
    Path("one.csv").write_text(f"hazard,weight,{heading}\ncases/usual.tif,1,{time}\n")
    own = shop.json("evacuate --hazard cases/usual.tif --delay 3 -o own", town[0])
    assert shop.json("evacuate --scenarios one.csv -o all", town[0])["trapped"] == own["trapped"]
    for column in ["walk_min", "needed_speed"]:
        ours, theirs = (
            [row[column] for row in table(f"{name}/people.csv")] for name in ["all", "own"]
        )
        assert ours == theirs


@pytest.mark.parametrize("headings", ["rate,delay (ticks)", "rate (per 1000 years),delay"])
def test_a_heading_with_another_unit_is_refused(shop, town, headings):
    Path("one.csv").write_text(f"hazard,{headings}\ncases/usual.tif,1,1\n")
    shop.refuses("evacuate --scenarios one.csv -o all", town[0], saying="the heading")


def test_studies_of_scenarios_can_be_compared(shop, town):
    flags, each = town
    found = shop.json("evacuate --scenarios cases/all.csv --delay 1 -o all", flags)
    own = shop.json("evacuate -o own", flags, each[0])
    change = shop.json("compare own all")["studies"][1]
    assert change["lost"] - change["saved"] == pytest.approx(
        found["trapped"] - own["trapped"], abs=1e-4
    )
