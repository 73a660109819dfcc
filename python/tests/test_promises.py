"""What has been released stays. Each file in `promises` has a line for each promised thing."""

import csv
import inspect
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import sandtide

STUDY = "--hazard arrival.tif --roads roads.geojson --safe refuges.csv"
# A command may need several runs to show all its keys.
JSON_RUNS = [
    "demo -o .",
    "puzzles",
    "solve hedgehog hedgehog.txt",
    "check hedgehog --time-limit 100ms -- sleep 9",
    "info elevation.tif",
    "erode land-cover.tif -o out.tif",
    "spread land-cover.tif --from cell:9,99 --to cell:20,99 --route out.geojson -o out.tif",
    "flood elevation.tif --from edge -o out.tif",
    "arrival depth_1.csv --threshold 1 --time-unit s -o out.tif",
    f"escape {STUDY} --start cell:60,60 -o route.geojson",
    f"escape {STUDY} --start cell:60,60 --delay 2h",
]


def run(words, folder=None):
    command = [sys.executable, "-m", "sandtide", *words]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode < 2, done.stderr
    return done.stdout


def assert_kept(name, lines):
    promised = set((Path(__file__).parent / "promises" / name).read_text().splitlines())
    found = set(lines)
    assert not promised - found, "released, and now gone:\n" + "\n".join(sorted(promised - found))
    assert not found - promised, f"add to {name}:\n" + "\n".join(sorted(found - promised))


def keys(value, path):
    """The path to each value, with its JSON type."""
    if isinstance(value, dict):
        return [line for key, inner in value.items() for line in keys(inner, f"{path}.{key}")]
    if isinstance(value, list) and value:
        return [line for inner in value for line in keys(inner, f"{path}[]")]
    kinds = {str: "string", int: "number", float: "number", bool: "boolean"}
    return [f"{path} {kinds.get(type(value), json.dumps(value))}"]


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    folder = tmp_path_factory.mktemp("town")
    run(["demo", "-o", "."], folder)
    (folder / "hedgehog.txt").write_text("1 2\nSD\n")
    (folder / "depth_1.csv").write_text("0,2\n")
    return folder


def test_commands_and_flags():
    lines = []
    for command in re.findall(r"^  ([a-z]+)  ", run(["-h"]), re.MULTILINE)[:-1]:
        usage, entries = run([command, "--help"]).split("Usage: ")[1].split("\n\n", 1)
        lines += [line.strip() for line in usage.splitlines()]
        for entry in re.split(r"\n(?= {2,6}[-<\[])", entries.split("\n\nExample")[0])[1:]:
            name, meaning = re.split(r"\s{2,}", entry.strip(), maxsplit=1)
            for value in re.findall(r"^ +- ([\w-]+)", meaning, re.MULTILINE):
                lines += [f"{command} {name} may be {value}"]
            meaning = " ".join(meaning.split())
            lines += [f"{command} {name}"]
            lines += [f"{command} {name} = {v}" for v in re.findall(r"\[default: (\S+)\]", meaning)]
            for values in re.findall(r"\[possible values: (.*?)\]", meaning):
                lines += [f"{command} {name} may be {value}" for value in values.split(", ")]
    for puzzle in json.loads(run(["puzzles", "--json"]))["puzzles"]:
        lines += [f"puzzle {puzzle['name']} is {name}" for name in puzzle["aliases"]]
    assert_kept("command.txt", lines)


def test_python_signatures():
    def describe(name, function):
        for place, parameter in enumerate(inspect.signature(function).parameters.values()):
            position = "keyword" if parameter.kind == parameter.KEYWORD_ONLY else place
            yield f"{name} {position}: {parameter.replace(annotation=parameter.empty)}"

    functions = {name: getattr(sandtide, name) for name in sandtide.__all__ if name[0].islower()}
    functions |= {f"Routes.{n}": f for n, f in vars(sandtide.Routes).items() if n[0] != "_"}
    functions["Route"] = sandtide.Route
    lines = [line for name, function in functions.items() for line in describe(name, function)]
    assert_kept("python.txt", [*sandtide.__all__, *lines])


def test_summary_format_1_and_the_files_beside_it(town):
    summary = json.loads((town / "summary.json").read_text())
    assert summary["format"] == 1
    with open(town / "people.csv") as people:
        columns = [f"people.csv {at}: {name}" for at, name in enumerate(next(csv.reader(people)))]
    run(f"evacuate {STUDY} --people residents.csv -o again".split(), town)
    files = [path.name for path in (town / "again").iterdir()]
    assert_kept("study.txt", [*files, *columns, *keys(summary, "summary")])


def test_json_keys(town):
    lines = []
    for line in JSON_RUNS:
        command, *rest = line.split()
        lines += keys(json.loads(run([command, "--json", *rest], town)), command)
    lines += keys(json.loads((town / "route.geojson").read_text()), "escape's route")
    lines += keys(json.loads((town / "out.geojson").read_text()), "spread's route")
    assert_kept(
        "json.txt", [line for line in lines if not re.match(r"demo\.(study|orders)\.", line)]
    )
