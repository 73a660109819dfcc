"""Measures `sandtide spread` from GeoTIFF to GeoTIFF: time beside GRASS, and memory."""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import rasterio
from numpy.typing import NDArray

import terrains

SIDE, CELL, WEST, NORTH = 2048, 10, 400_000, 5_000_000
SOURCE = f"{WEST + 10_245},{NORTH - 10_245}"
GRASS_SCRIPT = f"""
r.in.gdal input=cost.tif output=cost && g.region raster=cost &&
r.cost input=cost output=time start_coordinates={SOURCE} memory=4000 &&
r.out.gdal -c input=time output=grass.tif createopt=COMPRESS=DEFLATE,TILED=YES --overwrite
"""


def write(path: str, patch: NDArray[np.floating], rows: int, cols: int) -> None:
    """Repeats the patch, a band of rows at a time."""
    transform = rasterio.transform.from_origin(WEST, NORTH, CELL, CELL)
    layout = {"height": rows, "width": cols, "count": 1, "dtype": patch.dtype, "tiled": True}
    with rasterio.open(
        path, "w", crs="EPSG:32610", transform=transform, compress="deflate", **layout
    ) as file:
        band = patch[:, np.arange(cols) % SIDE]
        for top in range(0, rows, SIDE):
            bottom = min(top + SIDE, rows)
            file.write(band[: bottom - top], 1, window=((top, bottom), (0, cols)))


def seconds(*command: str | Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    spread = [parser.parse_args().binary.resolve(), "spread", "--from", SOURCE, "-o", "ours.tif"]
    hills = terrains.hills(SIDE, np.random.default_rng(1))
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        write("cost.tif", hills, SIDE, SIDE)
        grass = ["grass", "--tmp-location", "EPSG:32610", "--exec", "sh", "-c", GRASS_SCRIPT]
        runs = [
            (seconds(*grass), seconds(*spread, "cost.tif", "--corners", "any")) for _ in range(3)
        ]
        with rasterio.open("grass.tif") as theirs, rasterio.open("ours.tif") as ours:
            # GRASS counts in cells.
            np.testing.assert_allclose(ours.read(1), theirs.read(1) * CELL, rtol=1e-6)
        medians = [statistics.median(times) for times in zip(*runs, strict=True)]
        print(
            "GRASS {:.2f} s, sandtide {:.2f} s".format(*medians),
            f"({medians[0] / medians[1]:.0f}x)",
        )

        write("large.tif", hills.astype(np.float32), 18000, 12000)
        elapsed = seconds("time", "-f", "%M", "-o", "peak", *spread, "large.tif", "--float32")
        peak = int(Path("peak").read_text()) * 1024 / (18000 * 12000)
        print(f"18000 x 12000 with --float32: {elapsed:.1f} s, {peak:.1f} bytes a cell")


if __name__ == "__main__":
    main()
