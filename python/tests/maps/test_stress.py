"""Past a limit, the command refuses. Whatever stops a write, the earlier result stays."""

import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import rasterio

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's limits and devices")
MEMORY_CAP = 1_500_000_000


def start(line, prepare=None, **options):
    command = [sys.executable, "-m", "sandtide", *line.split()]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    return subprocess.Popen(command, preexec_fn=prepare, env=environment, **options)


def refusal_under_cap(line):
    process = start(line, lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP,) * 2))
    out, err = process.communicate()
    assert (process.returncode, out) == (2, ""), err
    return err


def sparse(shop, name, side):
    """A GeoTIFF of zeros that takes no room on disk."""
    layout = {"height": side, "width": side, "count": 1, "dtype": "uint8", "crs": "EPSG:32610"}
    blocks = {"tiled": True, "blockxsize": 2048, "blockysize": 2048, "sparse_ok": True}
    rasterio.open(name, "w", transform=shop.utm, **layout, **blocks).close()


@pytest.mark.parametrize(
    ("side", "line", "cause"),
    [
        (63_246, "info in.tif", "over the limit of 4000000000 cells"),
        (63_245, "info in.tif", "GB"),
        (10_000, "spread in.tif --from edge -o out.tif", "GB"),
        (10_000, "flood in.tif --from edge -o out.tif", "GB"),
        (12_000, "erode in.tif -o out.tif", "GB"),
        (12_000, "arrival in.tif at_2.tif --threshold 1 --time-unit s -o out.tif", "GB"),
        (7_000, "spread in.tif --from edge --nearest near.tif -o out.tif", "GB"),
        (4_000, "evacuate --hazard in.tif --safe cell:0,0 -o study", "GB"),
        (100, "escape --hazard in.tif --start cell:1,1 --safe cell:0,0 --cell-size 0.001", "cells"),
    ],
)
def test_a_raster_past_a_limit_is_refused(shop, side, line, cause):
    sparse(shop, "at_1.tif", side)
    sparse(shop, "at_2.tif", side)
    assert cause in refusal_under_cap(line.replace("in.tif", "at_1.tif"))
    assert sorted(os.listdir()) == ["at_1.tif", "at_2.tif"]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("ncols 70000\nnrows 70000\nxllcorner 0\nyllcorner 0\ncellsize 1\n1", "info", "limit"),
        ("ncols 60000\nnrows 60000\nxllcorner 0\nyllcorner 0\ncellsize 1\n1", "info", "promises"),
        ("2 2000000001\n.", "solve sandcastle", "limit"),
        ("60000 60000\nSD", "solve hedgehog", "header"),
        ("2 1000000001\nMD\nHG", "solve mecho", "speed"),
    ],
)
def test_a_header_past_a_limit_is_refused(shop, text, line, cause):
    Path("in.txt").write_text(text)
    assert cause in refusal_under_cap(f"{line} in.txt")


def test_more_people_than_fit_are_refused(shop):
    shop.write("ones.tif", np.ones((2600, 2600), "uint8"))
    line = "evacuate --hazard ones.tif --people ones.tif --safe cell:0,0 -o study"
    assert "people in 6760000 places need" in refusal_under_cap(line)


@pytest.fixture
def earlier(shop, rng):
    """A slow write, and the result that it would replace."""
    np.save("cost.npy", rng.uniform(1, 2, (2000, 2000)))
    Path("out.asc").write_text("earlier")
    return "spread cost.npy --from cell:0,0 -o out.asc"


def wait_for_writing(process):
    while not any(name.endswith(".partial") for name in os.listdir()):
        assert process.poll() is None
        time.sleep(0.001)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_write_loses_nothing(earlier, stop):
    process = start(earlier, lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    wait_for_writing(process)
    process.send_signal(stop)
    assert (process.communicate(), process.returncode) == (("", ""), -stop)
    assert Path("out.asc").read_text() == "earlier"
    assert len(os.listdir()) == (3 if stop == signal.SIGKILL else 2)


def test_under_nohup_a_hangup_changes_nothing(earlier):
    process = start(earlier, lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
    wait_for_writing(process)
    process.send_signal(signal.SIGHUP)
    assert "Wrote out.asc" in process.communicate()[0]


def test_a_study_that_does_not_fit_on_the_disk_replaces_no_file(shop):
    shop.run("demo -o .")
    before = {path: path.read_bytes() for path in Path().rglob("*.*")}
    study = "--hazard arrival.tif --roads roads.geojson --off-road 0.7 --elevation elevation.tif"
    limit = resource.RLIMIT_FSIZE, (len(before[Path("deadline.tif")]) // 2,) * 2
    process = start(f"evacuate {study} -o .", lambda: resource.setrlimit(*limit))
    assert "too large" in process.communicate()[1]
    assert {path: path.read_bytes() for path in Path().rglob("*.*")} == before


@pytest.mark.parametrize(
    "line",
    ["puzzles", "generate mecho --seed 1", "demo", "completions zsh", "check oranges -- true"],
)
def test_a_closed_pipe_is_quiet_and_a_full_device_is_an_error(shop, line):
    reader, writer = os.pipe()
    os.close(reader)
    process = start(line, stdout=writer)
    os.close(writer)
    assert (process.communicate()[1], process.returncode) == ("", line.startswith("check"))
    with open("/dev/full", "w") as full:
        process = start(line, stdout=full)
    assert "No space left" in process.communicate()[1]
    assert process.returncode == 2


def test_a_study_that_only_just_lacks_memory_is_refused(shop):
    """Its peak is the copy of the GeoPackage, which a wide column makes large."""
    shop.write("hazard.tif", np.array([[9, 9, np.inf]]))
    Path("homes.csv").write_text("x,y,note\n" + f"500005,4999995,{'a' * 3000}\n" * 40_000)
    line = "evacuate --hazard hazard.tif --people homes.csv --safe cell:0,2 --threads 1 -o study"
    statuses, too_little, enough = set(), 300_000_000, MEMORY_CAP
    while enough - too_little > 20_000_000:
        cap = (too_little + enough) // 2
        process = start(line, lambda cap=cap: resource.setrlimit(resource.RLIMIT_AS, (cap, cap)))
        errors = process.communicate()[1]
        assert process.returncode in (0, 2), errors
        statuses.add(process.returncode)
        too_little, enough = (cap, enough) if process.returncode else (too_little, cap)
    assert statuses == {0, 2}
