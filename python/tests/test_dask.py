"""Chunked results equal those in memory, to the bit."""

import gc
import logging
import os
import signal
from pathlib import Path

import dask
import dask.array as da
import numpy as np
import pytest
import xarray as xr
from distributed import Client, LocalCluster

import sandtide


@pytest.fixture(scope="module")
def cluster():
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", scheduler_kwargs={"dashboard": False}, **options) as local:
        yield local


@pytest.fixture
def client(cluster):
    with Client(cluster) as connected:
        connected.wait_for_workers(2)
        yield connected


@pytest.fixture
def in_process():
    with dask.config.set(scheduler="synchronous"):
        yield


def assert_same(function, chunks, **arguments):
    """Calls `function` with the grids as they are, and in chunks."""
    grids = {k: v for k, v in arguments.items() if isinstance(v, np.ndarray) and v.ndim == 2}
    chunked = function(**arguments | {k: da.from_array(v, chunks) for k, v in grids.items()})
    assert isinstance(chunked, da.Array)
    ours, expected = chunked.compute(), function(**arguments)
    if arguments.get("speed", np.inf) < np.inf:
        # Such a flood runs at any angle, where the order of work shows in the last digits.
        digits = np.finfo(expected.dtype).resolution
        np.testing.assert_allclose(ours, expected, rtol=max(digits, 1e-9), strict=True)
    else:
        np.testing.assert_array_equal(ours, expected, strict=True)
        assert ours.tobytes() == expected.tobytes()
    return ours


def spiral(side):
    cost = np.full((side, side), np.inf)
    row, col, down, right = 0, 0, 0, 1
    for length in [side - 1, *np.repeat(np.arange(side - 1, 0, -2), 2)]:
        for _ in range(length):
            cost[row, col], row, col = 1 + 0.1 * (row % 3), row + down, col + right
        down, right = right, -down
    return cost


def random_question(rng):
    shape = tuple(rng.integers(3, 26, 2))
    cuts = [np.unique([0, side, *rng.integers(0, side, 3)]) for side in shape]
    cost = rng.choice([0, 1, 2.7, np.inf], shape, p=[0.05, 0.4, 0.35, 0.2]) * rng.uniform(
        1, 2, shape
    )
    places = rng.random(shape) < rng.choice([0.02, 0.02, 0.02, 0.95])
    places[1, 1], cost[1, 1] = True, 1
    listed = [tuple(cell) for cell in np.argwhere(places)]
    land = rng.uniform(0, 1, shape)
    hazard = np.where(rng.random(shape) < 0.3, np.nan, rng.uniform(5, 60, shape))
    sizes = [1.5, (2, 0.7), (rng.uniform(1, 2, shape[0]), rng.uniform(1, 2, shape[0]))]

    def one_of(*options):
        return options[rng.integers(len(options))]

    common = {"cell_size": one_of(*sizes), "connectivity": one_of(4, 8, 8)}
    ground = common | {
        "elevation": one_of(None, land),
        "corners": one_of("any", "one-open", "both-open"),
    }
    dtype, given = one_of("f4", "f8"), one_of(places, listed)
    starts = one_of(0, -2.5, 9 * land, rng.uniform(0, 9, len(listed)) if given is listed else 1)
    spread = {"start_times": starts, "hazard": one_of(None, hazard), "limit": one_of(np.inf, 15)}
    speed = one_of(np.inf, 0.8) if common["connectivity"] == 8 else np.inf
    tide = {"level": [(0, 0), (9, 0.5), (30, 0.9)], "speed": speed}
    flood = {"elevation": np.where(np.isinf(cost), np.nan, land)} | one_of({}, tide)
    function, arguments = one_of(
        (sandtide.spread, ground | spread | {"cost": cost, "sources": given, "dtype": dtype}),
        (sandtide.flood, common | flood | {"sources": given, "dtype": dtype}),
        (sandtide.deadline, ground | {"cost": cost, "safe": given, "hazard": hazard, "margin": 1}),
    )
    return function, tuple(tuple(np.diff(axis).tolist()) for axis in cuts), arguments


@pytest.mark.filterwarnings("ignore:.*left out")
@pytest.mark.parametrize(("scheduler", "count"), [("in_process", 300), ("client", 20)])
def test_every_option_holds_across_uneven_seams(request, rng, scheduler, count):
    request.getfixturevalue(scheduler)
    for _ in range(count):
        function, chunks, arguments = random_question(rng)
        assert_same(function, chunks, **arguments)


def test_a_spiral_crosses_the_seams_again_and_again(client, caplog):
    caplog.set_level(logging.INFO, "sandtide")
    cost = spiral(41)
    times = assert_same(sandtide.spread, (21, 20), cost=cost, sources=[(0, 0)])
    assert np.isfinite(times).sum() == np.isfinite(cost).sum() > 800
    assert len([record for record in caplog.records if record.name == "sandtide"]) > 40


@pytest.mark.parametrize(
    ("corners", "open_sides", "arrives"),
    [("any", 0, True), ("one-open", 0, False), ("one-open", 1, True), ("both-open", 1, False)],
)
def test_a_diagonal_step_across_the_corner_of_four_chunks(client, corners, open_sides, arrives):
    cost = np.where(np.eye(4), 1, np.inf)
    cost[0, 1] = cost[1, 0] = cost[2, 3] = cost[3, 2] = 1
    cost[1, 2] = 1000 if open_sides else np.inf
    times = assert_same(sandtide.spread, 2, cost=cost, sources=[(0, 0)], corners=corners)
    assert (times[3, 3] < 5) == arrives


def test_a_worker_may_die_in_the_middle(client):
    victim = min(client.run(os.getpid).values())

    class Killer(logging.Handler):
        def emit(self, record):
            if record.args[0] == 5:
                os.kill(victim, signal.SIGKILL)

    cost, log, killer = spiral(21), logging.getLogger("sandtide"), Killer()
    held = da.from_array(cost, 7).map_blocks(np.copy).persist()
    log.setLevel(logging.INFO)
    log.addHandler(killer)
    try:
        times = sandtide.spread(held, [(0, 0)]).compute()
    finally:
        log.removeHandler(killer)
        log.setLevel(logging.NOTSET)
    np.testing.assert_array_equal(times, sandtide.spread(cost, [(0, 0)]))
    client.wait_for_workers(2)
    assert victim not in client.run(os.getpid).values()


def traffic(client):
    """The bytes that have passed between workers, and the tasks that idle ones took from others."""

    def received(dask_worker):
        return sum(transfer["total"] for transfer in dask_worker.transfer_incoming_log)

    thefts = [event for _, event in client.get_events("stealing") if event[0] == "confirm"]
    return np.array([sum(client.run(received).values()), len(thefts)])


@pytest.mark.parametrize("is_held", [False, True])
def test_a_chunk_passes_between_workers_only_with_a_stolen_task(client, monkeypatch, is_held):
    monkeypatch.setattr("sandtide._chunked.tasks._MOST_HELD", 2**28 if is_held else 0)
    cost, hazard = (da.random.default_rng(n).uniform(1, 9, (900, 900), chunks=300) for n in (1, 2))
    before = traffic(client)
    assert sandtide.deadline(cost, [(0, 0)], 1000 * hazard).max().compute() == np.inf
    passed, thefts = traffic(client) - before
    # A grid that is not held is made anew by whoever runs the task.
    stolen = thefts * 2 * cost.blocks[0, 0].nbytes if is_held else 0
    assert passed < stolen + 300 * 300


def test_the_result_keeps_its_inputs_alive_and_shared_steps_shared(client, rng):
    cost = rng.uniform(1, 2, (8, 8))
    held = da.from_array(cost, 4).map_blocks(np.copy).persist()
    times = sandtide.spread(held / held.max(), [(0, 0)])
    del held
    gc.collect()
    client.submit(abs, 0).result()
    np.testing.assert_array_equal(times, sandtide.spread(cost / cost.max(), [(0, 0)]))


@pytest.mark.parametrize(("most_held", "again"), [(19_999, [(0, 0), (0, 1)]), (20_000, [])])
def test_only_large_grids_chunks_with_news_are_read_again(
    in_process, monkeypatch, most_held, again
):
    monkeypatch.setattr("sandtide._chunked.tasks._MOST_HELD", most_held)
    reads = []

    def read(block_id):
        reads.append(block_id)
        return np.ones((10, 10))

    cost = da.map_blocks(read, chunks=((10,) * 5,) * 2, meta=np.empty((0, 0)))
    sandtide.spread(cost, [(2, 5)], limit=5.5)
    assert len(set(reads[:25])) == 25 and sorted(reads[25:]) == again


def test_results_feed_further_questions_and_keep_their_labels(client, rng):
    axis = {"y": 10.0 * np.arange(30), "x": 20.0 * np.arange(40)}
    land = xr.DataArray(rng.uniform(0, 9, (30, 40)), axis, ("y", "x"), attrs={"place": "here"})

    def study(land, pace):
        water = sandtide.flood(land, land < 0.1, level=[(0, 0), (60, 8)], speed=5)
        return sandtide.deadline(pace, land > 8.9, water, elevation=land)

    chunked = study(land.chunk(x=15, y=12), da.full((30, 40), 0.01, chunks=25))
    assert isinstance(chunked.data, da.Array)
    xr.testing.assert_identical(chunked.compute(), study(land, np.full((30, 40), 0.01)))


def test_the_manuals_way_to_a_cluster(cluster, tmp_path):
    da.ones((40, 40), chunks=16).to_zarr(tmp_path / "cost.zarr")
    page = (Path(__file__).parents[2] / "docs" / "python.md").read_text()
    names = {"sandtide": sandtide, "address": cluster.scheduler_address, "folder": tmp_path}
    exec(page.split("```python\n")[1].split("```")[0], names)
    assert da.from_zarr(tmp_path / "times.zarr")[20, 0].compute() == 30


def test_masked_boolean_and_in_memory_grids_mix(in_process, rng):
    is_open = np.ma.masked_array(rng.random((9, 9)) < 0.9, rng.random((9, 9)) < 0.1)
    is_open[0, 0] = True
    assert_same(sandtide.spread, 4, cost=is_open, sources=[(0, 0)], connectivity=4)
    hazard = rng.uniform(5, 20, (9, 9))
    mixed = sandtide.deadline(is_open, [(0, 0)], da.from_array(hazard, ((4, 0, 5), (9,))))
    np.testing.assert_array_equal(mixed, sandtide.deadline(is_open, [(0, 0)], hazard))


@pytest.mark.parametrize(
    "change",
    [
        {"cost": np.where(np.arange(36).reshape(6, 6) == 28, -2.0, 1)},
        {"cost": np.full((6, 6), np.nan)},
        {"cost": np.full((6, 6), np.nan), "sources": np.eye(6)},
        {"cost": np.ones((6, 6), complex)},
        {"cost": np.ones((1, 6, 6))},
        {"sources": np.zeros((6, 6))},
        {"sources": [(6, 0)]},
        {"hazard": np.ones((6, 5))},
        {"hazard": np.ones((6, 6), bool)},
        {"start_times": np.nan},
        {"limit": np.nan},
        {"corners": "none"},
        {"cell_size": (1, [1, 2])},
    ],
)
def test_bad_input_gets_the_same_error(in_process, change):
    arguments = {"cost": np.ones((6, 6)), "sources": [(4, 5)]} | change
    with pytest.raises((ValueError, TypeError)) as plain:
        sandtide.spread(**arguments)
    with pytest.raises(plain.type) as chunked:
        sandtide.spread(**arguments | {"cost": da.from_array(arguments["cost"], 3)})
    assert str(chunked.value) == str(plain.value)


def test_sources_on_walls_are_reported_once(in_process):
    cost = da.from_array(np.where(np.eye(4), np.inf, 1), 2)
    with pytest.warns(UserWarning, match=r"2 cells are walls, from \(1, 1\)") as caught:
        sandtide.spread(cost, [(0, 1), (1, 1), (2, 2)])
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.parametrize("wrap", [lambda array: array, xr.DataArray])
def test_the_other_functions_refuse_without_loading(wrap):
    grid = wrap(da.map_blocks(pytest.fail, chunks=((3,), (3,)), meta=np.empty((0, 0))))
    ones = np.ones((3, 3))
    for call in [
        lambda: sandtide.erode(grid),
        lambda: sandtide.escape(grid, (0, 0), [(1, 1)], ones),
        lambda: sandtide.escape(ones, (0, 0), grid, ones),
        lambda: sandtide.spread_routes(grid, [(0, 0)]),
        lambda: sandtide.deadline_routes(ones, [(0, 0)], grid),
    ]:
        with pytest.raises(TypeError, match="is a Dask array"):
            call()
