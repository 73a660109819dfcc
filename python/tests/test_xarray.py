"""A DataArray gives what the command gives for its file."""

import subprocess
import sys

import numpy as np
import pytest
import rasterio
import rioxarray
import xarray as xr
from numpy.testing import assert_allclose, assert_array_equal
from rasterio import Affine

import sandtide

UTM = "EPSG:32610", Affine(30, 0, 400000, 0, -20, 5000000)
DEGREES = "EPSG:4326", Affine(1 / 3600, 0, 10.1, 0, -1 / 1200, 60.3)
FRAMES = [
    UTM,
    DEGREES,
    ("EPSG:3857", Affine(100, 0, 1e6, 0, -100, 8e6)),
    ("EPSG:2227", Affine(10, 0, 6e6, 0, -10, 2e6)),
    ("EPSG:32610", Affine(8, 6, 400000, 6, -8, 5000000)),
    ("+proj=laea +lat_0=45 +lon_0=7 +ellps=GRS80 +units=km", Affine(0.5, 0, 0, 0, -0.5, 0)),
]


@pytest.fixture
def save(tmp_path, rng):
    def save(crs, transform):
        values = rng.integers(1, 200, (12, 17), dtype="i2")
        values[3, 2:9] = -99
        profile = {"height": 12, "width": 17, "count": 1, "dtype": "int16", "nodata": -99}
        with rasterio.open(
            tmp_path / "cost.tif", "w", crs=crs, transform=transform, **profile
        ) as file:
            file.write(values, 1)
            file.scales, file.offsets = [0.25], [1]
            file.update_tags(survey="2024")
        return tmp_path / "cost.tif"

    return save


def labeled(values, **coordinates):
    return xr.DataArray(np.asarray(values, float), coordinates, tuple(coordinates))


@pytest.mark.parametrize("options", [{}, {"mask_and_scale": True}, {"chunks": {"x": 6, "y": 5}}])
@pytest.mark.parametrize(("crs", "transform"), FRAMES)
def test_from_file_to_file_as_the_command_does(save, tmp_path, crs, transform, options):
    path, ours, theirs = save(crs, transform), tmp_path / "ours.tif", tmp_path / "theirs.tif"
    command = ["spread", path, "--from", "cell:1,2", "-o", theirs]
    subprocess.run([sys.executable, "-m", "sandtide", *command], check=True, capture_output=True)
    cost = rioxarray.open_rasterio(path, **options)
    times = sandtide.spread(cost, [(1, 2)])
    assert (times.dims, times.attrs["survey"]) == (cost.dims, 2024)
    times.rio.to_raster(ours)
    with rasterio.open(ours) as found, rasterio.open(theirs) as expected:
        assert (found.crs, found.scales, found.offsets) == (expected.crs, (1,), (0,))
        assert found.transform.almost_equals(transform)
        assert_array_equal(found.read(), expected.read(masked=True).filled(np.inf))


def test_a_slice_is_measured_by_its_own_coordinates(save):
    cost = xr.ones_like(rioxarray.open_rasterio(save(*UTM), mask_and_scale=True))
    assert sandtide.spread(cost[:, ::3, ::-2], [(0, 0)])[0, 1, 1] == np.hypot(60, 60)
    assert sandtide.spread(cost[:, 4:5, 2:], [(0, 0)])[0, 0, 1] == 30
    assert sandtide.spread(cost[0].T, [(0, 0)])[1, 0] == 30
    assert sandtide.spread(cost, [(0, 0)], cell_size=1)[0, 0, 1] == 1


def test_latitude_and_longitude_need_no_system():
    lat, lon = np.float32([60.001, 60, 59.999]), np.float32([120, 120.001, 120.002])
    times = sandtide.spread(labeled(np.ones((3, 3)), lat=lat, lon=lon), [(1, 1)])
    assert_allclose([times[0, 1], times[1, 0]], [111.4, 55.8], rtol=0.01)


def test_every_function_takes_them():
    grid = labeled([[2, 2, 2]] * 2, y=[0, 10], x=[0, 10, 20])
    hazard, safe = 50 * grid, 0 * grid + grid.x == 20
    routes = sandtide.deadline_routes(grid, safe, hazard)
    for result in sandtide.erode(grid), sandtide.flood(grid, safe), routes.times, routes.nearest():
        xr.testing.assert_identical(result.x, grid.x)
    assert_array_equal(routes.times[0], [70, 90, np.inf])
    assert routes.route((0, 0)).arrival == sandtide.escape(grid, (0, 0), safe, hazard).arrival == 40
    assert sandtide.spread(grid.values, safe)[0, 0] == 40
    assert sandtide.spread(xr.DataArray(grid.values), [(0, 0)])[0, 2] == 4


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda grid: grid.assign_coords(x=grid.x + 15), "its x coordinates differ"),
        (lambda grid: grid[:, ::-1], "its y coordinates differ"),
        (lambda grid: grid[:, 1:], "it has shape"),
        (lambda grid: grid.rio.write_crs(32611), "it has another coordinate system"),
    ],
)
def test_layers_that_do_not_line_up_are_refused(save, change, cause):
    cost = rioxarray.open_rasterio(save(*UTM))
    with pytest.raises(ValueError, match=f"hazard does not line up with cost: {cause}"):
        sandtide.deadline(cost, [(0, 0)], change(cost))


def test_one_system_may_be_spelled_in_two_ways(save):
    cost = rioxarray.open_rasterio(save(*UTM))
    respelled = cost.rio.write_crs("+proj=utm +zone=10 +datum=WGS84")
    expected = sandtide.deadline(cost, [(0, 0)], cost)
    xr.testing.assert_equal(sandtide.deadline(cost, [(0, 0)], respelled), expected)


@pytest.mark.parametrize(
    ("grid", "cause"),
    [
        (labeled(np.ones((2, 2, 3)), band=[1, 2], y=[0, 5], x=[0, 5, 10]), "select one band"),
        (labeled(np.ones((2, 3)), y=[0, 5], x=[0, 5, 14]), "no evenly spaced coordinates"),
        (labeled(np.ones((2, 3)), y=[45, 45.1], x=[7, 7.1, 7.2]), "look like degrees.*write_crs"),
        (labeled(np.ones((2, 3)), y=("y", [0, 5], {"units": "rad"}), x=[0, 5, 10]), "in rad"),
    ],
)
def test_what_cannot_be_measured_is_refused(grid, cause):
    with pytest.raises(ValueError, match=cause):
        sandtide.spread(grid, [(0, 0)])


def test_the_extras_are_not_imported_unless_used():
    code = "import sys, sandtide; sandtide.spread([[1]], [(0, 0)]); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"xarray", "dask"}.intersection(modules)


def test_an_inherited_scale_is_never_applied(save):
    packed = rioxarray.open_rasterio(save(*UTM), masked=True)
    expected = sandtide.spread(packed.values[0] > 0, [(0, 0)], cell_size=(20, 30))
    assert_array_equal(
        sandtide.spread((packed > 0).assign_attrs(packed.attrs), [(0, 0)])[0], expected
    )
    for derived in xr.ones_like(packed), (2 * packed).assign_attrs(packed.attrs):
        with pytest.raises(ValueError, match="may only have inherited"):
            sandtide.spread(derived, [(0, 0)])


def test_a_system_is_borrowed_and_a_lost_one_is_noticed(save):
    land = rioxarray.open_rasterio(save(*UTM), mask_and_scale=True)
    cost = land.drop_vars("spatial_ref").drop_encoding()
    assert sandtide.spread(cost, [(0, 0)], elevation=land).rio.crs == land.rio.crs
    with pytest.raises(ValueError, match="decode_coords"):
        sandtide.spread(cost.assign_attrs(grid_mapping="spatial_ref"), [(0, 0)])
    with pytest.raises(TypeError, match="cost is not an array"):
        sandtide.spread(cost.to_dataset(name="cost"), [(0, 0)])
    with pytest.raises(ValueError, match="transpose it"):
        sandtide.spread(labeled(np.ones((2, 2)), lon=[7, 8], lat=[45, 46]), [(0, 0)])
