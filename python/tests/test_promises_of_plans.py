"""The promises of results that the demo does not ask for: plans, `compare` and `travel`."""

import csv
import inspect
import json
import re
import sqlite3
from contextlib import closing

import pytest
from test_promises import STUDY, assert_kept, keys, run

import sandtide

PLAN = "--delay 8min --add-refuges 1 --closures roads --zones zones.geojson --capacity-column room"
TRAVEL = "--to refuges.csv --roads roads.geojson --elevation elevation.tif --people residents.csv"


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    folder = tmp_path_factory.mktemp("town")
    run(["demo", "-o", "."], folder)
    header, *refuges = (folder / "refuges.csv").read_text().splitlines()
    (folder / "refuges.csv").write_text(f"{header},room\n" + ",300\n".join([*refuges, ""]))
    ring = [[-130, 40], [-120, 40], [-120, 50], [-130, 50], [-130, 40]]
    (folder / "zones.geojson").write_text(json.dumps({"type": "Polygon", "coordinates": [ring]}))
    run(f"evacuate {STUDY} --people residents.csv {PLAN} -o plan".split(), folder)
    return folder


def contents(folder):
    yield from (path.name for path in folder.iterdir())
    yield from keys(json.loads((folder / "summary.json").read_text()), "summary")
    with open(folder / "people.csv") as people:
        yield from (f"people.csv {at}: {name}" for at, name in enumerate(next(csv.reader(people))))
    for path in folder.glob("*.gpkg"):
        with closing(sqlite3.connect(path)) as package:
            query = (
                "SELECT table_name, name, type FROM gpkg_contents, pragma_table_info(table_name)"
            )
            yield from (" ".join([path.name, *column]) for column in package.execute(query))


def test_a_plans_files(town):
    assert_kept("plan.txt", contents(town / "plan"))


def test_the_files_of_travel(town):
    run(f"travel {TRAVEL} -o trips".split(), town)
    assert_kept("travel.txt", contents(town / "trips"))


def test_the_keys_of_compare(town):
    comparison = json.loads(run(["compare", ".", "plan", "--json"], town))
    assert_kept("compare.txt", keys(comparison, "compare"))


def test_the_members_of_results_in_python():
    lines = []
    for results in [sandtide.Study, sandtide.Travel]:
        for name, member in inspect.getmembers(results):
            if not name.startswith("_"):
                parameters = inspect.signature(member).parameters if callable(member) else []
                lines.append(" ".join([f"{results.__name__}.{name}", *parameters]))
    assert_kept("results.txt", lines)


def test_progress_as_lines(town, monkeypatch, capfd):
    monkeypatch.chdir(town)
    monkeypatch.setenv("SANDTIDE_PROGRESS", "lines")
    assert sandtide._native.command_line(f"sandtide travel {TRAVEL} -o lines".split()) == 0
    assert re.match(r"progress: 0% Reading\n", capfd.readouterr().err)


def test_the_files_of_orders_and_scenarios(town):
    (town / "cases.csv").write_text("name,hazard,rate\nusual,arrival.tif,0.01\n")
    flags = STUDY.replace("--hazard arrival.tif", "--scenarios cases.csv")
    asked = "--people residents.csv --drive --delay 8min --orders --capacity-column none"
    run(f"evacuate {flags} {asked} -o cases".split(), town)
    header = (town / "cases" / "orders.csv").read_text().splitlines()[0]
    assert_kept("orders.txt", [*contents(town / "cases"), f"orders.csv {header}"])
