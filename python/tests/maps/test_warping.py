"""Rasters in another system or another unit than the rest."""

import numpy as np
import pyproj
import pytest
import rasterio
from affine import Affine
from numpy.testing import assert_allclose, assert_array_equal
from scenes import Study, calm

DEGREES = Affine(1e-4, 0, -123.01, 0, -1e-4, 45.16)
FOOT = 1200 / 3937


def columns_of_the_usual_grid(shop):
    """For each of 300 x 300 cells in degrees, how many of its columns lie to the west."""
    lon, lat = DEGREES * np.meshgrid(np.arange(300) + 0.5, np.arange(300) + 0.5)
    return (~shop.utm * pyproj.Transformer.from_crs(4326, 32610).transform(lat, lon))[0]


def test_heights_are_reprojected_smoothly(shop):
    shop.write("cost.tif", np.ones((50, 50)))
    shop.write("land.tif", columns_of_the_usual_grid(shop), DEGREES, "EPSG:4326")
    times = shop.result("spread cost.tif --elevation land.tif --from cell:25,0")
    assert_allclose(times[25], 10 * np.arange(50) * np.exp(0.35), rtol=1e-3)


def test_classes_are_reprojected_by_the_nearest(shop):
    calm(shop, 9, 20)
    shop.write(
        "cover.tif",
        np.where(columns_of_the_usual_grid(shop) < 10, 1, 9).astype("u1"),
        DEGREES,
        "EPSG:4326",
    )
    with open("classes.csv", "w") as table:
        table.write("1,road\n9,water\n")
    study = Study(
        shop, "--safe cell:0,0 --land-cover cover.tif --classes classes.csv --cell-size 10"
    )
    assert_array_equal(np.isfinite(study.walk), np.tile(np.arange(20) < 10, (9, 1)))


@pytest.mark.parametrize("side", [2e-5, 1e-3])
def test_people_keep_their_total_in_another_system(shop, side):
    calm(shop, 200, 200)
    counts = np.arange(25.0).reshape(5, 5)
    shop.write("people.tif", counts, Affine(side, 0, -122.995, 0, -side, 45.15), "EPSG:4326")
    assert Study(shop, "--safe edge --people people.tif").summary["people"] == pytest.approx(300)


@pytest.mark.parametrize("scale", [1, 0.3048])
def test_heights_in_feet_are_converted_once(shop, scale):
    shop.write("land.tif", [[0.0, 10]], crs="EPSG:32610+6360")
    with rasterio.open("land.tif", "r+") as file:
        file.scales = [scale]
    assert_allclose(shop.result("flood land.tif --from cell:0,0"), [[0, 10 * FOOT]], rtol=1e-5)


def test_degrees_that_are_labeled_as_meters_are_noticed(shop):
    shop.write("cost.tif", [[1.0, 1]], Affine(1 / 1200, 0, 36.87, 0, -1 / 1200, -0.35))
    shop.status("spread cost.tif --from cell:0,0 -o out.tif")
    assert "degrees" in shop.err
