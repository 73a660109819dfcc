"""A coast, of which only the elevation is known."""

import numpy as np
import pytest
from numpy.testing import assert_allclose


@pytest.fixture
def coast(shop):
    shop.write("land.tif", np.tile([-9.0, -5, -1, 0, 1, 2, 9, 9], (3, 1)))
    return shop


def test_below_names_the_sea(coast):
    times = coast.result("flood land.tif --from below:0 --level 0:0,30:3 --speed 100")
    assert_allclose(times[1], [0, 0, 0, 10 / 6000, 10, 20, np.inf, np.inf])
    study = "escape --hazard out.tif --elevation land.tif --min-refuge 0 --start cell:1,4"
    assert "37% of the walkable ground is below 0" in coast.json(study)["warnings"][0]
    assert coast.json(study, "--barriers below:0")["warnings"] == []


def test_below_needs_low_ground(coast):
    coast.refuses("flood land.tif --from below:-9 -o out.tif", saying="no cell of land.tif lies")
    coast.refuses("flood land.tif --from below:sea -o out.tif", saying="below:HEIGHT")
    coast.write("cost.tif", np.ones((3, 8)))
    coast.refuses("spread cost.tif --from below:0 -o out.tif", saying="needs --elevation")
    assert coast.result("spread cost.tif --elevation land.tif --from below:0")[1, 2] == 0


def test_a_flood_from_high_ground_warns(coast):
    coast.run("flood land.tif --from cell:0,7 --level 0:0,30:3 -o out.tif")
    assert "nothing floods" in coast.err


def test_a_sea_of_nodata_floods_its_shore(shop):
    shop.write("land.tif", [[-9.0, 2, 1, 3, -9, 5]], nodata=-9)
    assert shop.result("flood land.tif --from nodata")[0, [1, 2, 3, 5]].tolist() == [2, 2, 3, 5]
