"""Writing results harms no other file."""

import os
import stat
import subprocess
import sys
from pathlib import Path

import geopandas
import numpy as np
import pytest
from scenes import calm, points
from shapely import Point


@pytest.fixture
def study(shop):
    calm(shop, 40, 40)
    return f"evacuate --hazard hazard.tif --safe cell:0,0 --people {points(shop, 'p.csv', (9, 9))}"


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in Path(folder).iterdir()}


def test_a_shapefiles_system_outlives_a_grid_of_the_same_name(shop):
    geopandas.GeoSeries([Point(-123, 45)], crs=4326).to_file("site.shp")
    before = Path("site.prj").read_bytes()
    shop.write("cost.tif", [[1.0, 1]])
    Path("bare.csv").write_text("1,1\n1,1\n")
    shop.refuses("spread cost.tif --from cell:0,0 -o site.asc", saying="site.prj")
    shop.run("spread bare.csv --from cell:0,0 -o site.asc")
    assert "will take site.prj for it" in shop.err
    assert Path("site.prj").read_bytes() == before


@pytest.mark.parametrize("name", ["people.csv", "report.html", "summary.json", "walk.tif"])
def test_a_users_own_file_is_not_replaced(shop, study, name):
    Path(name).write_text("name,phone\nA,1\n")
    before = contents(".")
    for line in study, "demo":
        shop.refuses(line, "-o .", saying=name)
        assert contents(".") == before


def test_a_study_without_people_leaves_a_users_table(shop, study):
    Path("people.csv").write_text("name,phone\nA,1\n")
    shop.run("evacuate --hazard hazard.tif --safe cell:0,0 -o .")
    assert Path("people.csv").read_text() == "name,phone\nA,1\n"


def test_a_private_result_stays_private(shop, study):
    shop.run(study, "-o s")
    os.chmod("s/people.csv", 0o600)
    shop.run(study, "-o s")
    assert stat.S_IMODE(os.stat("s/people.csv").st_mode) == 0o600


def test_runs_into_one_folder_do_not_mix(shop, study):
    lines = [f"{study} --speed {speed} -o" for speed in (1, 2, 3)]
    for number, line in enumerate(lines):
        shop.run(line, number)
    for _ in range(8):
        command = [sys.executable, "-m", "sandtide"]
        runs = [subprocess.Popen([*command, *line.split(), "s"]) for line in lines]
        assert [run.wait() for run in runs] == [0] * len(runs)
        assert contents("s") in [contents(str(number)) for number in range(len(lines))]


def test_a_result_that_cannot_be_replaced_leaves_all_the_earlier_ones(shop, study):
    shop.run(study, "-o s")
    Path("s/walk.tif").unlink()
    Path("s/walk.tif").mkdir()
    before = contents("s")
    shop.refuses(study, "--speed 2 -o s", saying="walk.tif")
    assert contents("s") == before


def test_like_warnings_are_summed_up_and_steer_no_terminal(shop):
    calm(shop, 9, 500)
    shop.write("roads.tif", np.eye(9, 1, dtype="u1").repeat(500, 1))
    refuges = [("Point", (col + 0.5, 8.5)) for col in range(500)]
    shop.features("safe.json", *refuges, properties=[{"name": f"\x1b[2J{n}"} for n in range(500)])
    shop.run("evacuate --hazard hazard.tif --roads roads.tif --safe safe.json -o s")
    assert shop.err.count("\n") == 1 and "500 refuges lie off walkable ground" in shop.err
    assert "\x1b" not in shop.err
