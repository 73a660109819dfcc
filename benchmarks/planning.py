"""Measures what a plan costs over the plain study, at Seaside."""

import argparse
import statistics
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import geopandas

from tables import heading, row, seconds

PLANS = [
    "--add-refuges 3",
    "--capacity-column room",
    "--closures roads",
    "--add-refuges 3 --capacity-column room --closures roads",
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("seaside", type=Path, help="the folder that docs/evacuation.md describes")
    binary, town = (path.resolve() for path in vars(parser.parse_args()).values())
    with tempfile.TemporaryDirectory() as folder:

        def run(flags: str, *paths: Path) -> None:
            command: list[str | Path] = [binary, *flags.split(), *paths]
            subprocess.run(command, cwd=folder, check=True, capture_output=True)

        run("arrival --threshold 0.5 --time-unit s -o a.tif", *town.glob("tsunami*/[0-9]*.asc"))
        for name in "road", "shelter", "population":
            layer = geopandas.read_file(*town.glob(f"{name}*/*.shp"))
            (layer.assign(room=600) if name == "shelter" else layer).to_file(f"{folder}/{name}.shp")
        study = (
            "evacuate --hazard a.tif --roads road.shp --safe shelter.shp --people population.shp"
        )
        plain = f"{study} --delay 25min -o study"
        heading("Asked", "Seconds", "Over the plain study")
        for plan in PLANS:
            runs = [
                [seconds(partial(run, f"{plain} {flags}")) for flags in (plan, "")]
                for _ in range(5)
            ]
            own, ratio = (
                statistics.median(values)
                for values in zip(*[(a, a / b) for a, b in runs], strict=True)
            )
            row(f"`{plan}`", f"{own:.2f}", f"{ratio:.1f}")


if __name__ == "__main__":
    main()
