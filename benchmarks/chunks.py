"""Measures Dask arrays on a local cluster. Prints the table of docs/performance.md."""

import argparse
import statistics
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from resource import RUSAGE_SELF, getrusage
from typing import Any

import dask.array
import numpy as np
import xarray
import zarr
from distributed import Client, LocalCluster
from xrspatial import cost_distance

import sandtide
import terrains
from tables import heading, row, seconds


def peak_megabytes() -> int:
    return getrusage(RUSAGE_SELF).ru_maxrss // 1000


def store_hills(path: Path, side: int, chunk: int, seed: int) -> None:
    cost = terrains.hills(side, np.random.default_rng(seed)).astype(np.float32)
    zarr.create_array(path, data=cost, chunks=(chunk, chunk))


def in_memory(source: Path, target: Path) -> tuple[float, float]:
    """Seconds for the whole job, and for `spread` alone."""
    stored, solving = zarr.open_array(source), []

    def job() -> None:
        cost, fields = stored[:], []
        spread = partial(sandtide.spread, cost, [terrains.middle(len(cost))], dtype="f4")
        solving.append(seconds(lambda: fields.append(spread())))
        zarr.create_array(target, data=fields[0], chunks=stored.chunks, overwrite=True)

    return seconds(job), solving[0]


def in_chunks(source: Path, target: Path) -> None:
    cost = dask.array.from_zarr(source)
    times = sandtide.spread(cost, [terrains.middle(len(cost))], dtype="f4")
    times.to_zarr(target, overwrite=True)


def zarr_to_zarr(client: Client, folder: Path, side: int, seed: int) -> None:
    cost, whole, chunked = (folder / f"{name}.zarr" for name in ("cost", "whole", "chunked"))
    # Whatever holds the whole raster runs elsewhere, so that this process's peak is the client's.
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        pool.submit(store_hills, cost, side, 2048, seed).result()
        runs = [
            (
                *pool.submit(in_memory, cost, whole).result(),
                seconds(partial(in_chunks, cost, chunked)),
            )
            for _ in range(3)
        ]
    peaks = peak_megabytes(), max(client.run(peak_megabytes).values())
    assert (dask.array.from_zarr(whole) == dask.array.from_zarr(chunked)).all().compute()
    theirs, solving, ours = map(statistics.median, zip(*runs, strict=True))
    job = f"{side} x {side} from Zarr to Zarr, over the same in memory"
    row(
        job,
        f"{ours:.1f} s",
        f"{theirs:.1f} s ({solving:.1f} s in `spread`)",
        f"{ours / theirs:.1f}",
    )
    row("Peak memory of the client, and of a worker", *(f"{peak} MB" for peak in peaks), "")


def beside_xarray_spatial(setting: str, cost: Any) -> None:
    def labeled(values: Any) -> Any:
        axis = np.arange(len(values), dtype=float)
        return xarray.DataArray(values, coords={"y": axis, "x": axis}, dims=("y", "x"))

    def calls(cost: Any) -> list[Any]:
        def marks(block: Any, block_info: Any) -> Any:
            (top, _), (left, _) = block_info[0]["array-location"]
            marked, (row, col) = np.zeros_like(block), terrains.middle(side)
            if 0 <= row - top < len(block) and 0 <= col - left < block.shape[1]:
                marked[row - top, col - left] = 1
            return marked

        side = len(cost)
        source = labeled(cost.map_blocks(marks, dtype=cost.dtype))
        return [
            lambda: cost_distance(source, labeled(cost)).values,
            lambda: sandtide.spread(labeled(cost), source, corners="any", dtype="f4").values,
        ]

    for warm_up in calls(dask.array.ones((64, 64), chunks=16, dtype="f4")):
        warm_up()  # xarray-spatial compiles on first use.
    theirs, ours = calls(cost)
    np.testing.assert_allclose(ours(), theirs(), rtol=1e-4)
    runs = [(seconds(theirs), seconds(ours)) for _ in range(3)]
    slow, quick = map(statistics.median, zip(*runs, strict=True))
    job = f"xarray-spatial over sandtide, {setting}"
    row(job, f"{slow:.1f} s", f"{quick:.2f} s", f"{slow / quick:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=20000)
    parser.add_argument("--peer-side", type=int, default=4096)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    workers = {"n_workers": 2, "threads_per_worker": 1, "memory_limit": "1GB"}
    with (
        tempfile.TemporaryDirectory() as folder,
        LocalCluster(host="127.0.0.1", dashboard_address=None, **workers) as cluster,
        Client(cluster) as client,
    ):
        heading("Job", "First", "Second", "Ratio")
        zarr_to_zarr(client, Path(folder), arguments.side, arguments.seed)
        small = Path(folder, "small.zarr")
        store_hills(small, arguments.peer_side, arguments.peer_side // 4, arguments.seed)
        cost = dask.array.from_zarr(small)
        with dask.config.set(scheduler="threads"):
            beside_xarray_spatial("on Dask's threads, with the chunks in memory", cost.persist())
            beside_xarray_spatial("on Dask's threads, from Zarr", cost)
        beside_xarray_spatial("on the workers, from Zarr", cost)
        beside_xarray_spatial("on the workers, with the chunks in memory", cost.persist())


if __name__ == "__main__":
    main()
