"""Measures how `sandtide evacuate` grows: with a county's roads, and with the work of snapping."""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from numpy.typing import NDArray

from tables import heading, row

WEST, NORTH = 400_000, 5_000_000
QUESTIONS = "--add-refuges 3 --capacity-column room --closures roads"
Case = Callable[[float], str]
"""Writes its inputs at a share of its full size, and gives their flags."""


def placed(meters: Any) -> NDArray[np.float64]:
    return np.asarray(np.multiply(meters, [1, -1]) + np.array([WEST, NORTH])).round(2)


def write_shapes(path: str, kind: str, shapes: Iterable[Any]) -> None:
    geometries = ({"type": kind, "coordinates": placed(shape).tolist()} for shape in shapes)
    features = [{"type": "Feature", "properties": {}, "geometry": own} for own in geometries]
    crs = {"type": "name", "properties": {"name": "EPSG:32610"}}
    Path(path).write_text(
        json.dumps({"type": "FeatureCollection", "crs": crs, "features": features})
    )


def write_people(meters: Any) -> None:
    np.savetxt("people.csv", placed(meters), "%.2f", ",", header="x,y", comments="")


def write_hazard(side: float, cell: float) -> None:
    """It crosses the ground from the west at 2 m/s, and spares the last tenth."""
    east = np.arange(0, side, cell)
    minutes = np.tile(np.where(east < 0.9 * side, 10 + east / 120, np.inf), (len(east), 1))
    grid = rasterio.transform.from_origin(WEST, NORTH, cell, cell)
    layout = (len(east), len(east), 1, "EPSG:32610", grid, "float32")
    with rasterio.open("hazard.tif", "w", None, *layout) as file:
        file.write(minutes, 1)


def square(x: float, y: float, reach: float) -> list[list[tuple[float, float]]]:
    return [
        [(x + a * reach, y + b * reach) for a, b in [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]]
    ]


def county(share: float) -> str:
    """200,000 segments of about 100 m in a crooked grid, and 500,000 people."""
    rng, blocks = np.random.default_rng(1), round((100_000 * share) ** 0.5)
    corners = 100 * np.indices((blocks + 1, blocks + 1)).T + rng.uniform(
        20, 80, (blocks + 1,) * 2 + (2,)
    )
    ends = [(corners[:-1, :-1], corners[1:, :-1]), (corners[:-1, :-1], corners[:-1, 1:])]
    write_shapes(
        "roads.json", "LineString", np.stack([np.stack(pair, 2) for pair in ends]).reshape(-1, 2, 2)
    )
    write_people(rng.uniform(0, 100 * blocks, (round(500_000 * share), 2)))
    write_hazard(100 * (blocks + 1), 30)
    return "--roads roads.json --delay 10min"


def plan(share: float) -> str:
    """100,000 people in such a county, with three sites, capacities and every closure."""
    side = 100 * round((20_000 * share) ** 0.5)
    county(share / 5)
    towers = placed([(0.6 * side, (0.1 + 0.2 * tower) * side) for tower in range(5)])
    rows = np.column_stack([towers, np.full(5, 5000 * share)])
    np.savetxt("towers.csv", rows, "%.2f", ",", header="x,y,room", comments="")
    return f"--roads roads.json --delay 10min --safe spared --safe towers.csv {QUESTIONS}"


def orders(share: float) -> str:
    """100,000 people in such a county, by car and with orders."""
    return f"{county(share / 5)} --drive --orders"


def buildings(share: float) -> str:
    """100,000 people on open ground, each inside a barrier."""
    across = round((100_000 * share) ** 0.5)
    homes = 25 + 30 * np.indices((across, across)).T.reshape(-1, 2)
    write_shapes("houses.json", "Polygon", (square(x, y, 3) for x, y in homes))
    write_people(homes)
    write_hazard(30 * across + 50, 10)
    return "--barriers houses.json"


def river(share: float) -> str:
    """2,000 people across a river from the only road, on cells of 5 m."""
    write_shapes("road.json", "LineString", [[(5, 300), (2995, 300)]])
    write_shapes("river.json", "LineString", [[(0, 330), (3000, 330)]])
    write_people(np.random.default_rng(1).uniform((0, 350), (2600, 600), (round(2000 * share), 2)))
    write_hazard(3000, 5)
    return "--roads road.json --barriers river.json"


def park(share: float) -> str:
    """A refuge of 40,000 cells that no road enters."""
    write_shapes("road.json", "LineString", [[(5, 5), (2995, 5)]])
    write_shapes("park.json", "Polygon", [square(1500, 100 + 500 * share**0.5, 500 * share**0.5)])
    write_people([(5, 5)])
    write_hazard(3000, 5)
    return "--roads road.json --safe park.json"


def measure(binary: Path, flags: str) -> tuple[float, float]:
    """The seconds and the peak megabytes of one run."""
    study = ["evacuate", "--hazard", "hazard.tif", "--people", "people.csv", "-o", "study"]
    timed: list[str | Path] = ["time", "-f", "%e %M", "-o", "used", binary, *study, *flags.split()]
    subprocess.run(timed, check=True, capture_output=True)
    seconds, kilobytes = map(float, Path("used").read_text().split())
    return seconds, kilobytes / 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    binary = parser.parse_args().binary.resolve()
    heading("Case", "A tenth, s", "Whole, s", "Ratio", "A tenth, MB", "Whole, MB", "Ratio")
    cases: list[Case] = [county, plan, orders, buildings, river, park]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for case in cases:
            runs = [[measure(binary, flags) for _ in range(3)] for flags in map(case, (0.1, 1))]
            cells = []
            for index, digits in enumerate((2, 0)):
                small, large = (statistics.median(run[index] for run in own) for own in runs)
                cells += [f"{small:.{digits}f}", f"{large:.{digits}f}", f"{large / small:.1f}"]
            row(case.__name__, *cells)


if __name__ == "__main__":
    main()
