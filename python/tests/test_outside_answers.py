"""Against scikit-image and the Moving AI benchmarks."""

import numpy as np
import pytest
from skimage.graph import MCP_Geometric
from skimage.morphology import reconstruction

import sandtide


@pytest.mark.parametrize("connectivity", [4, 8])
@pytest.mark.parametrize("cell_size", [(1, 1), (30, 12.5)])
@pytest.mark.parametrize("shape", [(1, 300), (300, 1), (211, 157)])
def test_spread_equals_mcp_geometric(rng, shape, cell_size, connectivity):
    cost = rng.uniform(0.1, 10, shape)
    cost[rng.random(shape) < (0.25 if min(shape) > 1 else 0.005)] = np.inf
    sources = [tuple(cell) for cell in rng.choice(np.argwhere(np.isfinite(cost)), 3)]
    peer = MCP_Geometric(cost, fully_connected=connectivity == 8, sampling=cell_size)
    ours = sandtide.spread(
        cost, sources, cell_size=cell_size, connectivity=connectivity, corners="any"
    )
    np.testing.assert_allclose(ours, peer.find_costs(sources)[0], rtol=1e-12)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("connectivity", [4, 8])
def test_flood_equals_reconstruction(rng, connectivity, dtype):
    elevation = rng.normal(size=(190, 230)).cumsum(axis=1).astype(dtype)
    sea = rng.random(elevation.shape) < 0.0005
    footprint = (
        np.ones((3, 3)) if connectivity == 8 else np.array([[0, 1, 0], [1, 1, 1], [0, 1, 0]])
    )
    seed = np.where(sea, elevation, elevation.max())
    expected = reconstruction(seed, elevation, "erosion", footprint)
    np.testing.assert_array_equal(
        sandtide.flood(elevation, sea, connectivity=connectivity, dtype=dtype), expected
    )


@pytest.mark.parametrize("name", ["arena", "Berlin_0_256", "maze512-32-0"])
def test_moving_ai_optimal_lengths(data, name):
    rows = (data / "movingai" / f"{name}.map").read_text().splitlines()[4:]
    is_open = np.array([[cell in ".GS" for cell in row] for row in rows])
    scenarios = (data / "movingai" / f"{name}.map.scen").read_text().splitlines()[1:]
    calm = np.full(is_open.shape, np.inf)
    assert scenarios
    for scenario in scenarios[:: max(1, len(scenarios) // 400)]:
        *ends, length = scenario.split()[4:]
        x0, y0, x1, y1 = map(int, ends)
        route = sandtide.escape(is_open, (y0, x0), [(y1, x1)], calm, corners="both-open")
        assert route.arrival == pytest.approx(float(length), rel=1e-5)
        assert np.hypot(*np.diff(route.cells, axis=0).T).sum() == pytest.approx(route.arrival)
