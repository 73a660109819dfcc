"""Small studies to work out by hand. Cells are 10 m, and people walk one cell a minute."""

import csv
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
