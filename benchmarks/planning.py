"""Measures what a plan costs over the plain study, at Seaside."""

import argparse
import statistics
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import geopandas
import numpy as np
import rasterio

from tables import heading, row, seconds

ON_FOOT = "--hazard a.tif --delay 25min"
BY_CAR = "--hazard a.tif --delay 10min --drive"
SCENARIOS = 200
# Each with its plain study.
PLANS = [
    (f"{ON_FOOT} --add-refuges 3", ON_FOOT),
    (f"{ON_FOOT} --capacity-column room", ON_FOOT),
    (f"{ON_FOOT} --closures roads", ON_FOOT),
    (f"{ON_FOOT} --add-refuges 3 --capacity-column room --closures roads", ON_FOOT),
    (f"{ON_FOOT} --orders", ON_FOOT),
    (f"{BY_CAR} --orders", BY_CAR),
    ("--scenarios all.csv --delay 25min", ON_FOOT),
]


def write_scenarios(folder: Path) -> None:
    """The same wave, from a fifth sooner to a fifth later."""
    with rasterio.open(folder / "a.tif") as file:
        profile, minutes = file.profile, file.read()
    rows = ["name,hazard,weight"]
    for number, factor in enumerate(np.linspace(0.8, 1.2, SCENARIOS)):
        with rasterio.open(folder / f"{number}.tif", "w", **profile) as file:
            file.write(minutes * factor)
        rows.append(f"{number},{number}.tif,1")
    (folder / "all.csv").write_text("\n".join(rows))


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
        write_scenarios(Path(folder))
        study = "evacuate --roads road.shp --safe shelter.shp --people population.shp -o study"
        heading("Asked", "Seconds", "Over the plain study")
        for plan, plain in PLANS:
            calls = [partial(run, f"{study} {flags}") for flags in (plan, plain)]
            runs = [[seconds(call) for call in calls] for _ in range(3)]
            own = statistics.median(a for a, _ in runs)
            ratio = statistics.median(a / b for a, b in runs)
            row(f"`{plan}`", f"{own:.2f}", f"{ratio:.1f}")


if __name__ == "__main__":
    main()
