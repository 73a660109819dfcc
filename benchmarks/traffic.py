"""Sets the queues beside UXsim's and SUMO's on the same routes, and measures how they grow."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import geopandas
import numpy as np
import pandas
import rasterio
import shapely
import uxsim

from tables import heading, row, seconds

WEST, SOUTH = 400_000, 5_000_000
SPEED = 30 / 3.6
CAPACITIES = {"narrow": 300, "usual": 600, "wide": 1000}
STUDY = (
    "evacuate --hazard hazard.tif --roads roads.gpkg --road-speeds speeds.csv --safe safe.csv "
    "--people people.csv --delay-column delay --drive --per-car 1 --json -o study"
)
Spot = tuple[int, int]


class Town(NamedTuple):
    """Places are in meters. Each home has its cars and its delay in seconds."""

    roads: list[tuple[Spot, Spot, str]]
    homes: list[tuple[Spot, int, float]]
    refuges: list[tuple[Spot, int | None]]


class Link(NamedTuple):
    start: Spot
    end: Spot
    meters: float
    capacity: float


def merge() -> Town:
    middle, end = (1000, 500), (2500, 500)
    roads = [((0, 0), middle, "usual"), ((0, 900), middle, "narrow"), (middle, end, "usual")]
    return Town(roads, [((0, 0), 300, 0), ((0, 900), 250, 120)], [(end, None)])


def spillback() -> Town:
    """Those bound for the narrow road fill the shared one, and hold up the others."""
    start, fork, near, far = (0, 0), (600, 0), (900, 300), (2000, 0)
    bend = (750, 150)
    roads = [(start, fork, "wide"), (fork, bend, "wide"), (bend, near, "narrow")]
    homes = [(start, 1, 4.0 * car) for car in range(400)]
    return Town([*roads, (fork, far, "wide")], homes, [(near, 200), (far, 200)])


def grid(side: int, cars: int, exits: int) -> Town:
    """Blocks are about 200 m. The ways out are spread along the east edge."""
    rng = np.random.default_rng(1)
    at = 200 * np.indices((side, side)).T + rng.integers(0, 40, (side, side, 2))
    spots = [[(int(x), int(y)) for x, y in line] for line in at]
    roads = [(line[col], line[col + 1], "usual") for line in spots for col in range(side - 1)]
    roads += [
        (a, b, "usual") for n in range(side - 1) for a, b in zip(*spots[n : n + 2], strict=True)
    ]
    gates = [line[-1] for line in spots[:: side // exits]]
    roads += [(gate, (gate[0] + 300, gate[1]), "wide") for gate in gates]
    counts = rng.multinomial(cars, np.full(side * side, 1 / side**2))
    everywhere = [spot for line in spots for spot in line]
    homes = [
        (spot, int(own), rng.uniform(0, 600)) for spot, own in zip(everywhere, counts, strict=True)
    ]
    return Town(roads, homes, [((x + 300, y), None) for x, y in gates])


def write(town: Town) -> None:
    """The hazard comes after three days, so that everyone gets out."""
    lines = [shapely.LineString(np.add([a, b], [WEST, SOUTH])) for a, b, _ in town.roads]
    kinds = [kind for *_, kind in town.roads]
    geopandas.GeoDataFrame({"highway": kinds}, geometry=lines, crs=32610).to_file("roads.gpkg")
    speeds = [f"{kind},30,{cars}\n" for kind, cars in CAPACITIES.items()]
    Path("speeds.csv").write_text("highway,speed (km/h),capacity\n" + "".join(speeds))
    homes = [f"{WEST + x},{SOUTH + y},{cars},{delay}s\n" for (x, y), cars, delay in town.homes]
    Path("people.csv").write_text("x,y,people,delay\n" + "".join(homes))
    refuges = [f"{WEST + x},{SOUTH + y},{room or ''}\n" for (x, y), room in town.refuges]
    has_room = any(room for _, room in town.refuges)
    Path("safe.csv").write_text(f"x,y,{'capacity' if has_room else 'note'}\n" + "".join(refuges))
    cells = max(max(end) for _, end, _ in town.roads) // 100 + 2
    placement = rasterio.transform.from_origin(WEST - 50, SOUTH - 50 + 100 * cells, 100, 100)
    layout = (cells, cells, 1, "EPSG:32610", placement, "float32")
    with rasterio.open("hazard.tif", "w", None, *layout) as file:
        file.write(np.full((cells, cells), 4320.0), 1)


def study(binary: Path) -> dict[str, Any]:
    done = subprocess.run([binary, *STUDY.split()], check=True, capture_output=True)
    summary: dict[str, Any] = json.loads(done.stdout)
    assert summary["trapped"] == 0
    return summary


def spot_of(x: float, y: float) -> Spot:
    return round(x - WEST), round(y - SOUTH)


def used_links() -> list[Link]:
    table = geopandas.read_file("study/study.gpkg", layer="links")
    return [
        Link(spot_of(*line.coords[0]), spot_of(*line.coords[-1]), line.length, capacity)
        for line, capacity in zip(table.geometry, table.capacity, strict=True)
    ]


def trips(town: Town) -> Iterator[tuple[Spot, Spot, float]]:
    """Each car's home, refuge and delay, as the study has them."""
    for home in pandas.read_csv("study/people.csv").itertuples():
        refuge, _ = town.refuges[home.refuge - 1]
        trip = spot_of(home.x, home.y), refuge, float(home.delay.removesuffix("s"))
        yield from [trip] * round(home.count)


def by_uxsim(town: Town) -> list[float]:
    """The seconds to clear 50%, 90% and all. A car takes 7.5 m, and a gap runs back at 15 km/h."""
    world = uxsim.World(deltan=1, reaction_time=1.8, tmax=20_000, print_mode=0, random_seed=0)
    links = used_links()
    for spot in {end for link in links for end in link[:2]}:
        world.addNode(str(spot), *spot)
    for number, (start, end, meters, cars) in enumerate(links):
        limits = {"capacity_in": cars / 3600, "capacity_out": cars / 3600}
        # First come, first served shares a merge out by the capacities.
        limits["merge_priority"] = cars
        world.addLink(str(number), str(start), str(end), meters, SPEED, 1 / 7.5, **limits)
    for home, refuge, delay in trips(town):
        world.addVehicle(str(home), str(refuge), delay)
    world.exec_simulation()
    arrivals = [car.arrival_time * world.DELTAT for car in world.VEHICLES.values()]
    assert min(arrivals) > 0
    return [float(own) for own in np.quantile(arrivals, [0.5, 0.9, 1], method="inverted_cdf")]


def run(command: list[str]) -> None:
    subprocess.run(command, check=True, capture_output=True)


def sumo_command(town: Town) -> list[str]:
    """Writes its network and its routes, which is not timed."""
    tools, links = Path(sys.executable).parent, used_links()
    names = {spot: "n{}_{}".format(*spot) for link in links for spot in link[:2]}
    nodes = [f'<node id="{name}" x="{x}" y="{y}"/>' for (x, y), name in names.items()]
    edges = [
        f'<edge id="e{number}" from="{names[link.start]}" to="{names[link.end]}" speed="{SPEED}"/>'
        for number, link in enumerate(links)
    ]
    Path("n.xml").write_text(f"<nodes>{''.join(nodes)}</nodes>")
    Path("e.xml").write_text(f"<edges>{''.join(edges)}</edges>")
    flags = "-n n.xml -e e.xml -o net.xml --no-internal-links"
    run([str(tools / "netconvert"), *flags.split()])
    onward = {link.start: (f"e{number}", link.end) for number, link in enumerate(links)}
    routes = []
    for spot, name in names.items():
        steps = []
        while spot in onward:
            edge, spot = onward[spot]
            steps.append(edge)
        routes += [f'<route id="{name}" edges="{" ".join(steps)}"/>'] if steps else []
    cars = [
        f'<vehicle id="{number}" route="{names[home]}" depart="{delay:.2f}"/>'
        for number, (home, _, delay) in enumerate(sorted(trips(town), key=lambda trip: trip[2]))
    ]
    Path("r.xml").write_text(f"<routes>{''.join(routes + cars)}</routes>")
    flags = "-n net.xml -r r.xml --mesosim --time-to-teleport -1 --no-step-log"
    return [str(tools / "sumo"), *flags.split()]


def agreement(binary: Path) -> None:
    heading("Seconds to clear, beside UXsim's", "50%", "90%", "All", "Largest difference")
    towns = {"A merge": merge(), "A queue through a fork": spillback()}
    for name, town in (towns | {"A grid of 14 x 14": grid(14, 5000, 7)}).items():
        write(town)
        ours = [60 * study(binary)["clearance_min"][share] for share in ["50", "90", "100"]]
        pairs = list(zip(ours, by_uxsim(town), strict=True))
        worst = max(abs(a / b - 1) for a, b in pairs)
        row(name, *(f"{a:.0f}, {b:.0f}" for a, b in pairs), f"{worst:.1%}")


def speed(binary: Path) -> None:
    heading("Cars in a grid of 30 x 30", "Seconds", "MB", "SUMO, s", "Ratio")
    for cars in [40_000, 400_000, 1_000_000]:
        town = grid(30, cars, 30)
        write(town)
        timer = ["/usr/bin/time", "-f", "%M", str(binary), *STUDY.split()]
        peak = int(subprocess.run(timer, check=True, capture_output=True).stderr.split()[-1]) / 1e3
        calls: list[Callable[[], object]] = [partial(study, binary)]
        if cars == 40_000:
            calls.append(partial(run, sumo_command(town)))
        runs = [[seconds(call) for call in calls] for _ in range(3 if cars < 1e6 else 1)]
        ours, *theirs = map(statistics.median, zip(*runs, strict=True))
        peer = [f"{theirs[0]:.1f}", f"{theirs[0] / ours:.0f}"] if theirs else ["", ""]
        row(f"{cars:,}", f"{ours:.2f}", f"{peak:.0f}", *peer)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("part", choices=["agreement", "speed"])
    arguments = parser.parse_args()
    binary = arguments.binary.resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        {"agreement": agreement, "speed": speed}[arguments.part](binary)


if __name__ == "__main__":
    main()
