"""Routes survive pickling, and damaged ones are refused."""

import copy
import pickle

import numpy as np
import pytest
import xarray as xr
from numpy.testing import assert_array_equal

import sandtide

UP, LEFT, RIGHT, ORIGIN, UNREACHED = 0, 1, 2, 8, 9


@pytest.mark.parametrize("protocol", [2, pickle.HIGHEST_PROTOCOL])
def test_pickled_routes_give_the_same_answers(rng, protocol):
    cost = rng.choice([0, 1, 3, np.inf], (9, 11))
    places, hazard = np.isfinite(cost) & (rng.random(cost.shape) < 0.2), 9 * rng.random(cost.shape)
    for routes in [
        sandtide.spread_routes(cost, places),
        sandtide.spread_routes(cost, np.argwhere(places)[::-1], dtype="f4", limit=2),
        sandtide.deadline_routes(cost, places, hazard),
    ]:
        restored = pickle.loads(pickle.dumps(routes, protocol))
        assert_array_equal(restored.times, routes.times, strict=True)
        assert_array_equal(restored.nearest(), routes.nearest(), strict=True)
        for cell in np.ndindex(cost.shape):
            np.testing.assert_equal(restored.route(cell), routes.route(cell))


def test_labels_are_pickled_but_not_the_input():
    along = 10.0 * np.arange(100)
    cost = xr.DataArray(np.ones((100, 100)), {"y": along, "x": along}, attrs={"survey": 2024})
    routes = sandtide.spread_routes(cost, [(0, 0)])
    assert len(pickle.dumps(routes)) < 10 * cost.size
    for restored in pickle.loads(pickle.dumps(routes)), copy.deepcopy(routes):
        xr.testing.assert_identical(restored.times, routes.times)
        xr.testing.assert_identical(restored.nearest(), routes.nearest())


@pytest.mark.parametrize(
    "damage",
    [
        {"links": [[ORIGIN, RIGHT, LEFT]]},
        {"links": [[ORIGIN, LEFT, RIGHT]]},
        {"links": [[ORIGIN, UP, LEFT]]},
        {"links": [[ORIGIN, LEFT, 200]]},
        {"links": [[ORIGIN, LEFT, ORIGIN]]},
        {"links": [[ORIGIN, LEFT, UNREACHED]]},
        {"links": [[ORIGIN, UNREACHED, LEFT]], "times": [[0, np.inf, 2]]},
        {"links": [[ORIGIN], [UP], [UP]]},
        {"times": [[0, np.nan, 2]]},
        {"origins": []},
        {"origins": [0, 0]},
        {"origins": [3, 0, 1]},
        {"origins": [0, 2**32 - 1, 1]},
        {"origins": [0, 0, 2**32 - 1]},
        {"origins": [0, 0, 1, 0, 1, 1]},
    ],
)
def test_damaged_routes_are_refused(damage):
    restore, stored = sandtide.spread_routes([[1, 1, 1]], [(0, 0)]).__reduce__()
    parts = zip(("times", "links", "origins"), stored, strict=False)
    damaged = [np.array(damage.get(name, part), part.dtype) for name, part in parts]
    with pytest.raises(ValueError, match="routes are damaged"):
        restore(*damaged, *stored[3:])
