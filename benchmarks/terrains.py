"""Rasters to measure on. Each is a function of its shape and a seed."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Raster = NDArray[np.float64]


def relief(side: int, rng: np.random.Generator) -> Raster:
    """Fractal land from 0 to 1: white noise, with its short waves damped."""
    frequency = np.hypot(np.fft.fftfreq(side)[:, None], np.fft.rfftfreq(side))
    spectrum = np.fft.rfft2(rng.normal(size=(side, side))) / np.maximum(frequency, 2 / side) ** 1.7
    land = np.fft.irfft2(spectrum, (side, side))
    scaled: Raster = (land - land.min()) / np.ptp(land)
    return scaled


def hills(side: int, rng: np.random.Generator) -> Raster:
    return 1 + 4 * relief(side, rng)


def noise(side: int, rng: np.random.Generator) -> Raster:
    return 1 + 9 * rng.random((side, side))


def roads(side: int, rng: np.random.Generator) -> Raster:
    """Slow country, crossed both ways by wandering fast lines."""
    cost = 10 + 30 * relief(side, rng)
    for view in (cost, cost.T):
        drift = rng.integers(-1, 2, (side // 64, side)).cumsum(axis=1)
        view[(rng.integers(side, size=(len(drift), 1)) + drift) % side, np.arange(side)] = 1
    return cost


def city(side: int, rng: np.random.Generator) -> Raster:
    """Buildings, gardens and yards between a grid of streets."""
    row, col = np.ogrid[:side, :side]
    lots = rng.random((side // 6 + 1,) * 2)[row // 6, col // 6]
    cost = np.select([lots < 0.45, lots < 0.8], [np.inf, 3.0], 1.0)
    return np.where((row % 32 < 2) | (col % 48 < 2), 1.0, cost)


def maze(side: int, rng: np.random.Generator) -> Raster:
    """Passages one cell wide, each a run along a row with one way up, so that the front is long."""
    rooms = (side + 1) // 2
    dug = np.zeros((2 * rooms, 2 * rooms), bool)
    dug[::2, ::2] = dug[0] = True
    for row in range(2, 2 * rooms, 2):
        ends = np.append(np.flatnonzero(rng.random(rooms - 1) < 0.3), rooms - 1)
        dug[row, 1::2] = ~np.isin(np.arange(rooms), ends)
        starts = np.append(0, ends[:-1] + 1)
        dug[row - 1, 2 * rng.integers(starts, ends + 1)] = True
    return np.where(dug[:side, :side], 1.0, np.inf)


def labyrinth(side: int, rng: np.random.Generator) -> Raster:
    """Passages one cell wide, dug depth first, so that they are long and winding."""
    dug = np.zeros((side, side), bool)
    dug[0, 0], trail = True, [(0, 0)]
    while trail:
        row, col = trail[-1]
        around = [(row - 2, col), (row + 2, col), (row, col - 2), (row, col + 2)]
        fresh = [(r, c) for r, c in around if 0 <= r < side and 0 <= c < side and not dug[r, c]]
        if fresh:
            r, c = fresh[int(rng.random() * len(fresh))]
            dug[r, c] = dug[(r + row) // 2, (c + col) // 2] = True
            trail.append((r, c))
        else:
            trail.pop()
    return np.where(dug, 1.0, np.inf)


ALL: list[Callable[[int, np.random.Generator], Raster]] = [
    hills,
    noise,
    roads,
    city,
    maze,
    labyrinth,
]


def middle(side: int) -> tuple[int, int]:
    """A cell near the middle that is open in every terrain."""
    return side // 64 * 32, side // 4 * 2
