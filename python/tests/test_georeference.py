"""Where a DataArray lies, and the unit of its heights: read rightly, or refused."""

import sys

import numpy as np
import pyproj
import pytest
import rasterio
import rioxarray
import xarray as xr
from numpy.testing import assert_allclose, assert_array_equal
from rasterio import Affine

import sandtide
from sandtide._georeference import locate

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
SIX = np.arange(6.0)
SURVEY_FOOT = 1200 / 3937
UTM = {"y": 5e6 - 10 * SIX, "x": 5e5 + 10 * SIX}


def ones(**coordinates):
    sizes = xr.Dataset(coords=coordinates).sizes
    return xr.DataArray(np.ones((sizes["y"], sizes["x"])), coordinates, ("y", "x"))


def in_unit(unit, **coordinates):
    return {dim: (dim, values, {"units": unit}) for dim, values in coordinates.items()}


def steps(grid):
    """The first cell's height and width."""
    times = sandtide.spread(grid, [(0, 0)]).squeeze()
    return [float(times[1, 0]), float(times[0, 1])]


def opened(path, values, crs, transform, scale=1):
    height, width = values.shape
    with rasterio.open(path, "w", "GTiff", width, height, 1, crs, transform, "float64") as file:
        file.write(values, 1)
        file.scales = [scale]
    return rioxarray.open_rasterio(path, mask_and_scale=True)


@pytest.mark.parametrize(
    "mapping",
    [pyproj.CRS(3857).to_cf(), {"epsg_code": "EPSG:3857"}, {"epsg": 3857}, {"crs": "EPSG:3857"}],
)
def test_a_grid_mapping_of_any_name_is_found(mapping):
    grid = 1 / ones(y=8400000 - 30 * SIX, x=30 * SIX, mercator=((), 0, mapping))
    assert_allclose(steps(grid), 15.03, rtol=2e-3)


def test_two_grid_mappings_need_a_choice():
    grid = ones(**UTM, a=((), 0, {"epsg": 32610}), b=((), 0, {"epsg": 32611}))
    with pytest.raises(ValueError, match=r"grid mappings \['a', 'b'\]"):
        steps(grid)
    assert locate("cost", grid.assign_attrs(grid_mapping="b: x y")).system == "EPSG:32611"


def test_cf_parameters_need_no_text_and_follow_the_unit_of_the_coordinates():
    mapping = {
        "grid_mapping_name": "transverse_mercator",
        "longitude_of_central_meridian": np.float32(-123),
        "latitude_of_projection_origin": 0,
        "scale_factor_at_central_meridian": 0.9996,
        "false_easting": 500,
    }
    grid = ones(**in_unit("km", y=5000 - SIX, x=500 + SIX), tm=((), 0, mapping))
    placement, system = locate("cost", grid)
    assert placement == [[499500, 5000500], [1000, 0], [0, -1000]]
    to_degrees = pyproj.Transformer.from_crs(system, 4326, always_xy=True)
    assert_allclose(to_degrees.transform(5e5, 5e6), (-123, 45.153477))
    assert steps(grid) == [1000, 1000]
    with pytest.raises(ValueError, match="grid mapping cannot be read"):
        steps(ones(**UTM, tm=((), 0, {"grid_mapping_name": "dymaxion"})))


def test_a_rotated_pole_is_measured_on_its_sphere():
    mapping = {
        "grid_mapping_name": "rotated_latitude_longitude",
        "grid_north_pole_latitude": 39.25,
        "grid_north_pole_longitude": -162,
        "earth_radius": 6371000,
    }
    grid = ones(**in_unit("degrees", y=SIX / 100, x=SIX / 100), pole=((), 0, mapping))
    assert_allclose(steps(grid), np.radians(0.01) * 6371000, rtol=1e-6)


@pytest.mark.parametrize(
    ("unit", "code", "corner", "meters"),
    [
        ("km", 5070, (0, 2000), 1000),
        ("kilometres", None, (0, 0), 1000),
        ("m", 2227, (2e6, 6e5), 1),
        ("US_survey_foot", 2227, (6e6, 2e6), SURVEY_FOOT),
        ("ft", 32610, (16e5, 16e6), 0.3048),
    ],
)
def test_coordinates_are_in_their_own_unit(unit, code, corner, meters):
    grid = ones(**in_unit(unit, y=corner[1] - SIX, x=corner[0] + SIX))
    assert_allclose(steps(grid.rio.write_crs(code) if code else grid), meters, rtol=1e-8)


def test_layers_line_up_across_units_and_rounding():
    cost = ones(**in_unit("m", **UTM))
    in_km = ones(**in_unit("km", y=UTM["y"] / 1000, x=UTM["x"] / 1000))
    assert sandtide.spread(cost, [(0, 0)], elevation=in_km)[0, 1] == 10
    with pytest.raises(ValueError, match="coordinates differ"):
        sandtide.spread(cost, [(0, 0)], elevation=ones(**in_unit("km", **UTM)))
    with pytest.raises(ValueError, match="coordinates differ"):
        sandtide.spread(cost, [(0, 0)], elevation=ones(y=UTM["y"] + 0.2, x=UTM["x"]))


LAT, LON = 45 - SIX / 100, 10 + SIX / 100
LONS, LATS = np.meshgrid(LON, LAT)


@pytest.mark.parametrize(
    "coordinates",
    [
        {"lat": ("y", LAT), "lon": ("x", LON)},
        {"lat": ("y", LAT), "lon": ("x", LON), "y": 2 * SIX, "x": 2 * SIX},
        {"a": ("y", LAT, {"units": "degrees_north"}), "b": ("x", LON, {"units": "degrees_east"})},
        {"XLAT": (("y", "x"), LATS), "XLONG": (("x", "y"), LONS.T)},
        {"lat": ("y", LAT), "lon": ("x", [179.995, *(SIX[:5] / 100 - 179.995)])},
    ],
)
def test_latitudes_need_not_be_a_dimension(coordinates):
    assert_allclose(steps(ones(**coordinates)), [1111.3, 788.5], rtol=1e-4)


def test_such_latitudes_must_line_up_and_be_regular():
    cost = ones(lat=("y", LAT), lon=("x", LON))
    with pytest.raises(ValueError, match="its lat coordinates differ"):
        sandtide.deadline(cost, [(0, 0)], cost[::-1])
    curved = ones(lat=(("y", "x"), LATS + 20 * (LONS - 10) ** 2), lon=("x", LON), y=SIX, x=SIX)
    with pytest.raises(ValueError, match="lat is uneven"):
        steps(curved)


@pytest.mark.parametrize("digits", [3, 4, 5])
@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_rounded_coordinates_are_even(digits, dtype):
    along = (np.arange(200) + 0.5) / 120
    lat, lon = 45 - along, 100 + along
    exact = ones(y=lat, x=lon).rio.write_crs(4326)
    rounded = exact.assign_coords(
        y=lat.round(digits).astype(dtype), x=lon.round(digits).astype(dtype)
    )
    assert_allclose(steps(rounded), steps(exact), rtol=5e-5)
    assert sandtide.spread(exact, [(0, 0)], elevation=rounded).shape == exact.shape


def test_a_rotated_grid_is_measured_as_it_is_sliced(tmp_path):
    turned = Affine(8, 12, 500000, 6, -16, 5000000)
    cost = opened(tmp_path / "cost.tif", np.ones((12, 12)), "EPSG:32610", turned)[0]
    assert_allclose(steps(cost[::3, ::-2]), [60, 20])
    assert_allclose(steps(cost.T), [10, 20])
    assert_allclose(locate("cost", cost[2:, 1:]).placement, [turned * (1, 2), [8, 6], [12, -16]])
    with pytest.raises(ValueError, match="coordinates differ"):
        sandtide.deadline(cost[1:], [(0, 0)], cost[:-1])


@pytest.mark.parametrize(
    ("unit", "meters"),
    [
        ("ft", 0.3048),
        ("Feet above NAVD88", 0.3048),
        ("US survey foot", SURVEY_FOOT),
        ("ftUS", SURVEY_FOOT),
        ("cm", 0.01),
    ],
)
def test_declared_heights_become_meters(unit, meters):
    cost = ones(**UTM)
    land = (cost * np.arange(6) / meters).assign_attrs(units=unit)
    with pytest.warns(UserWarning, match="if you have done that already"):
        times = sandtide.spread(cost, [(0, 0)], elevation=land)
    assert_allclose(times[0, 5], 50 * np.exp(0.35), rtol=1e-12)
    with pytest.warns(UserWarning, match="is not converted"):
        times = sandtide.spread(cost, [(0, 0)], elevation=land, cell_size=10 / meters)
    assert_allclose(times[0, 5] * meters, 50 * np.exp(0.35), rtol=1e-12)


def test_a_vertical_system_gives_the_unit_and_is_not_inherited(tmp_path):
    feet, place = np.tile(SIX / SURVEY_FOOT, (6, 1)), Affine(10, 0, 5e5, 0, -10, 5e6)
    land = opened(tmp_path / "land.tif", feet, "EPSG:32610+6360", place)
    land.attrs.pop("units", None)
    cost = xr.ones_like(land).rio.write_crs(32610)
    assert_allclose(sandtide.spread(cost, [(0, 0)], elevation=land)[0, 0, 5], 50 * np.exp(0.35))
    levels = sandtide.flood(land, [(0, 0)])
    assert_allclose(levels[0, 0], SIX)
    assert (levels.units, levels.rio.crs) == ("m", "EPSG:32610")
    assert "NAVD" not in str(levels.spatial_ref.attrs) and "NAVD" in land.spatial_ref.crs_wkt
    with pytest.warns(UserWarning, match="`level` must be in meters"):
        assert_allclose(sandtide.flood(land, [(0, 0)], level=[(0, 0), (60, 6)])[0, 0], 10 * SIX)
    by_hand = (land * SURVEY_FOOT).assign_attrs(units="m")
    by_scale = opened(tmp_path / "scaled.tif", feet, "EPSG:32610+6360", place, scale=0.3048)
    for converted in by_hand, by_scale:
        assert_allclose(sandtide.flood(converted, [(0, 0)])[0, 0], SIX, rtol=1e-5)


def test_doubtful_heights_are_refused():
    with pytest.raises(ValueError, match="no known length"):
        sandtide.flood(ones(**UTM).assign_attrs(units="fathoms"), [(0, 0)])
    with pytest.raises(ValueError, match="has a grid in feet"):
        sandtide.flood(ones(**UTM).rio.write_crs(2227), [(0, 0)])


@pytest.mark.parametrize("is_chunked", [False, True])
def test_a_result_is_not_labeled_as_its_input(is_chunked):
    about = {"units": "m", "long_name": "height", "standard_name": "altitude", "z#units": "m"}
    land = ones(**UTM).rename("z").assign_attrs(about, survey=2024)
    times = sandtide.flood(land.chunk(3) if is_chunked else land, [(0, 0)], level=[(0, 0), (8, 2)])
    assert (times.name, times.attrs) == (None, {"survey": 2024})
    assert_array_equal(times, 4)


def test_without_pyproj_the_usual_works_and_the_rest_is_refused(monkeypatch):
    usual = ones(**in_unit("m", **UTM)).rio.write_crs(32610)
    compound = ones(**UTM, crs=((), 0, {"epsg_code": "EPSG:32611+5703"}))
    by_parameters = ones(**UTM, crs=((), 0, {"grid_mapping_name": "mercator"}))
    monkeypatch.setitem(sys.modules, "pyproj", None)
    assert steps(usual) == [10, 10]
    for grid in compound, by_parameters:
        with pytest.raises(ValueError, match="pip install pyproj"):
            steps(grid)
