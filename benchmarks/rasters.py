"""Measures the Python package. Prints the tables of docs/performance.md."""

import argparse
import resource
import statistics
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from multiprocessing import get_context

import dijkstra3d
import numpy as np
import surtgis
import tcod
import xarray
from skimage.graph import MCP_Geometric
from skimage.morphology import reconstruction
from xrspatial import cost_distance

import sandtide
import terrains
from tables import Call, heading, row, seconds
from terrains import Raster


def peer_calls(cost: Raster, source: tuple[int, int]) -> dict[str, Call]:
    """Each peer gets its input ready-made. The last two charge only a step's second cell."""
    is_wall = np.isinf(cost)
    is_source = np.zeros(cost.shape)
    is_source[source] = 1
    axis = np.arange(len(cost), dtype=float)
    labeled = partial(xarray.DataArray, coords={"y": axis, "x": axis}, dims=("y", "x"))
    blanked = np.where(is_wall, np.nan, cost)
    tenths = np.where(is_wall, 0, 10 * cost).astype(np.int32)
    unreached = np.full(cost.shape, np.iinfo(np.int32).max, np.int32)
    unreached[source] = 0
    single = np.asfortranarray(cost.clip(max=1e30), np.float32)
    return {
        "scikit-image": lambda: MCP_Geometric(cost).find_costs([source])[0],
        "xarray-spatial": partial(cost_distance, labeled(is_source), labeled(blanked)),
        "surtgis": partial(surtgis.cost_distance_compute, blanked, 1.0, *source),
        "tcod": partial(tcod.path.dijkstra2d, unreached, tenths, 70, 99, out=None),
        "dijkstra3d": partial(dijkstra3d.distance_field, single, source),
    }


def peers(side: int, seed: int) -> None:
    warm_up = peer_calls(np.ones((8, 8)), (0, 0))
    warm_up["xarray-spatial"]()  # It compiles on first use.
    heading("Terrain", *warm_up, "sandtide", "Ratio", "float32", "float32's error")
    ratios = []
    for terrain in terrains.ALL:
        cost, source = terrain(side, np.random.default_rng(seed)), terrains.middle(side)
        calls = peer_calls(cost, source)
        theirs = [seconds(call) for call in calls.values()]
        double = partial(sandtide.spread, cost, [source], corners="any")
        single = partial(sandtide.spread, cost.astype("f4"), [source], corners="any", dtype="f4")
        ours = [statistics.median(seconds(call) for _ in range(5)) for call in (double, single)]
        exact = double()
        np.testing.assert_allclose(exact, calls["scikit-image"](), rtol=1e-9)
        reached = np.isfinite(exact) & (exact > 0)
        error = np.abs(single()[reached] / exact[reached] - 1).max()
        ratios.append(min(theirs) / ours[0])
        ns = [f"{s * 1e9 / cost.size:.{int(s in ours)}f}" for s in theirs + ours]
        row(terrain.__name__, *ns[:-1], f"{ratios[-1]:.2g}", ns[-1], f"{error:.0e}")
    print(f"\nGeometric mean of the ratios: {statistics.geometric_mean(ratios):.0f}")


def features(side: int, seed: int) -> None:
    rng = np.random.default_rng(seed)
    cost, source = terrains.hills(side, rng), terrains.middle(side)
    land = 300 * terrains.relief(side, rng)
    plain = partial(sandtide.spread, cost, [source])
    routes = partial(sandtide.spread_routes, cost, [source])
    # It sweeps the grid from the corner opposite the refuge, at half the walker's mean speed.
    hazard = sandtide.spread(np.full(cost.shape, 2 * cost.mean()), [(side - 1, side - 1)])
    dry = np.full(land.shape, land.max())
    dry[source] = land[source]
    pairs: dict[str, tuple[Call, Call]] = {
        "Default corners, over `any`": (plain, partial(plain, corners="any")),
        "`deadline`, over `spread`": (partial(sandtide.deadline, cost, [(0, 0)], hazard), plain),
        "Slope, over none": (partial(plain, elevation=land, cell_size=10), plain),
        "One route, over `spread`": (lambda: routes().route((0, 0)), plain),
        "Each cell's nearest source, over `spread`": (lambda: routes().nearest(), plain),
        "One thread, over two": (partial(plain, threads=1), partial(plain, threads=2)),
        "Two one-thread calls in a row, over side by side": (
            lambda: [plain(threads=1) for _ in range(2)],
            lambda: list(ThreadPoolExecutor(2).map(lambda _: plain(threads=1), range(2))),
        ),
        "scikit-image's `reconstruction`, over `flood`": (
            partial(reconstruction, dry, land, "erosion"),
            partial(sandtide.flood, land, [source]),
        ),
    }
    heading("Time of", "Ratio")
    for name, (first, second) in pairs.items():
        runs = 3 if "scikit" in name else 31
        row(name, f"{statistics.median(seconds(first) / seconds(second) for _ in range(runs)):.2f}")


def measure_large(shape: tuple[int, int], seed: int) -> tuple[float, float]:
    """Nanoseconds and peak bytes a cell. The peak counts from before the input exists."""
    patch = terrains.hills(600, np.random.default_rng(seed)).astype(np.float32)
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    cost = np.empty(shape, np.float32)
    for index, line in enumerate(cost):
        line[:] = np.resize(patch[index % len(patch)], len(line))
    call = partial(sandtide.spread, cost, [(shape[0] // 2, shape[1] // 2)], dtype=np.float32)
    typical = statistics.median(seconds(call) for _ in range(5))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
    return typical * 1e9 / cost.size, peak * 1024 / cost.size


def large(_side: int, seed: int) -> None:
    heading("float32 grid", "ns a cell", "Peak bytes a cell")
    for shape in [(5692, 3795), (18000, 12000)]:
        # A fresh process, so that the peak is this grid's alone.
        with ProcessPoolExecutor(1, get_context("forkserver")) as pool:
            ns, peak = pool.submit(measure_large, shape, seed).result()
        row(f"{shape[0]} x {shape[1]}", f"{ns:.1f}", f"{peak:.1f}")


def main() -> None:
    parts = {part.__name__: part for part in (peers, features, large)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--side", type=int, default=2048)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    for name in [arguments.only] if arguments.only else parts:
        parts[name](arguments.side, arguments.seed)


if __name__ == "__main__":
    main()
