"""Measures `spread` at any angle: errors against closed forms, and time beside eikonalfm's."""

import statistics
from functools import partial
from typing import Any

import eikonalfm
import numpy as np
from numpy.typing import NDArray

import sandtide
import terrains
from tables import heading, row, seconds

HALF, SIDE = 300, 2048
SOUTH, EAST = np.mgrid[-HALF : HALF + 1, -HALF : HALF + 1].astype(float)
AWAY, EVEN = np.hypot(SOUTH, EAST), np.ones(SOUTH.shape)


def errors(exact: NDArray[Any], nearest: int = 1, cost: Any = EVEN, **options: Any) -> NDArray[Any]:
    """In percent, out to where rays may leave the grid. Above 0 is late."""
    found = sandtide.spread(cost, [(HALF, HALF)], any_angle=True, **options)
    scored = (nearest <= AWAY) & (AWAY <= 280)
    percent: NDArray[Any] = 100 * (found[scored] / exact[scored] - 1)
    return percent


def in_wind(degrees: float, elongation: float, nearest: int) -> NDArray[Any]:
    e, angle = np.sqrt(1 - elongation**-2), np.radians(degrees)
    exact = (AWAY - e * (EAST * np.sin(angle) - SOUTH * np.cos(angle))) / (1 - e)
    return errors(exact, nearest, heading=degrees, elongation=elongation)


def on_slope(degrees: float, grade: float) -> NDArray[Any]:
    rise = grade * (EAST * np.sin(np.radians(degrees)) - SOUTH * np.cos(np.radians(degrees)))
    return errors(AWAY * np.exp(3.5 * (abs(rise / AWAY.clip(1) + 0.05) - 0.05)), 20, elevation=rise)


def accuracy() -> None:
    speed, turns = 1 + SOUTH / 600, np.arange(0, 45.1, 1.5).tolist()
    cases = {
        "Even": errors(AWAY),
        "A gradient of speed": errors(
            600 * np.arccosh(1 + (AWAY / 600) ** 2 / (2 * speed)), cost=1 / speed
        ),
        "Cells of 2 by 1": errors(np.hypot(2 * SOUTH, EAST), cell_size=(2, 1)),
        "A plane that rises 10%, past 20 cells": np.concatenate(
            [on_slope(turn, 0.1) for turn in turns]
        ),
    }
    for elongation, nearest in (2, 1), (4, 1), (4, 200), (8, 1), (8, 200):
        name = f"Elongation {elongation}" + (f", past {nearest} cells" if nearest > 1 else "")
        cases[name] = np.concatenate([in_wind(turn, elongation, nearest) for turn in turns])
    heading("Ground", "Earliest, %", "Latest, %", "Mean error, %")
    for name, found in cases.items():
        row(
            name, *(f"{round(x, 2) + 0:.2f}" for x in (found.min(), found.max(), abs(found).mean()))
        )


def speed() -> None:
    heading("Terrain", "eikonalfm", "Any angle", "Ratio", "Wind", "Ratio")
    rng, source = np.random.default_rng(1), (SIDE // 2, SIDE // 2)
    headings = 100 + 15 * terrains.hills(SIDE, rng)
    for terrain in terrains.hills, terrains.noise:
        cost = terrain(SIDE, rng)
        calls = [
            partial(eikonalfm.fast_marching, 1 / cost, source, (1.0, 1.0), 1),
            partial(sandtide.spread, cost, [source], any_angle=True),
            partial(sandtide.spread, cost, [source], heading=headings, elongation=3),
        ]
        runs = [[1e9 * seconds(call) / cost.size for call in calls] for _ in range(3)]
        theirs, calm, wind = map(statistics.median, zip(*runs, strict=True))
        row(
            terrain.__name__,
            *(f"{x:.1f}" for x in (theirs, calm, theirs / calm, wind, theirs / wind)),
        )


if __name__ == "__main__":
    accuracy()
    speed()
