"""Small studies to work out by hand. Cells are 10 m, and people walk one cell a minute."""

import csv
import itertools
from pathlib import Path

import numpy as np

PACE = f"--speed {10 / 60}"


class Study:
    def __init__(self, shop, *flags):
        self.summary = shop.json("evacuate --hazard hazard.tif -o study", PACE, *flags)
        self.warnings = " ".join(self.summary["warnings"])
        self.deadline, self.walk, self.status, self.needed = (
            shop.read(f"study/{name}.tif")
            for name in ["deadline", "walk", "status", "needed-speed"]
        )
        people = Path("study/people.csv")
        self.people = (
            list(csv.DictReader(people.read_text().splitlines())) if people.exists() else []
        )
        self.deadlines = [float(row["deadline"]) for row in self.people]


def points(shop, path, *spots, column="people", values=None):
    """A CSV of (column, row) positions."""
    rows = [
        (*shop.utm * spot, value)
        for spot, value in zip(spots, values or [1] * len(spots), strict=True)
    ]
    Path(path).write_text(f"x,y,{column}\n" + "".join("{},{},{}\n".format(*row) for row in rows))
    return path


def calm(shop, rows, cols):
    shop.write("hazard.tif", np.full((rows, cols), 100.0))


def random_town(shop, seed, *, has_roads, homes=25):
    """A wave from the west over 14 x 18 cells. Gives the flags, and the streets' lines."""
    rng = np.random.default_rng(seed)
    shop.write("hazard.tif", 3 + 0.9 * np.arange(18) + rng.uniform(0, 3, (14, 18)))
    shop.write("heights.tif", rng.uniform(0, 2, (14, 18)))
    corners = np.stack(np.meshgrid(np.arange(1.5, 18, 5), np.arange(1.5, 14, 5)), -1)
    corners += rng.uniform(-1, 1, corners.shape)
    pairs = [*zip(corners[:, :-1], corners[:, 1:], strict=True)]
    pairs += itertools.pairwise(corners)
    lines = [[a.tolist(), b.tolist()] for ends in pairs for a, b in zip(*ends, strict=True)]
    shop.features("roads.json", *[("LineString", line) for line in lines])
    spots = rng.uniform((0.5, 0.5), (15, 13), (homes, 2))
    points(shop, "people.csv", *map(tuple, spots), values=rng.integers(1, 9, homes).tolist())
    points(shop, "safe.csv", *map(tuple, corners[:, -1]), column="name", values="ABC")
    ground = "--roads roads.json" if has_roads else "--barriers cell:6,8 --barriers cell:7,8"
    return f"--people people.csv --elevation heights.tif {ground}", lines


def streets(shop, *roads, minute=30):
    """Flags for roads, each its columns and then its places. The hazard takes the first 1,000 m."""
    shop.write("hazard.tif", np.where(np.arange(300) < 100, minute, np.inf) * np.ones((100, 1)))
    lines = [("LineString", places) for _, *places in roads]
    shop.features("roads.json", *lines, properties=[columns for columns, *_ in roads])
    return "--hazard hazard.tif --roads roads.json"


def refuges(shop, *spots):
    return " ".join("--safe={},{}".format(*shop.utm * spot) for spot in spots)


def crowd(shop, *homes):
    """The flag for homes, each a column, a row and its people."""
    spots, counts = [home[:2] for home in homes], [home[2] for home in homes]
    return "--people " + points(shop, "people.csv", *spots, values=counts)


def table(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))
