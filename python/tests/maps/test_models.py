"""What flood and weather models write."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pyproj
import pytest
import rasterio
import xarray as xr
from numpy import inf
from numpy.testing import assert_allclose

import sandtide

SECONDS = {"units": "seconds since 2020-05-05 00:00:00"}


def sheet(values, axis, dims):
    return dims, values, {"units": "m", "standard_name": f"projection_{axis}_coordinate"}


@pytest.mark.parametrize("degrees", [0, 27, 90, 200])
@pytest.mark.parametrize("dims", [("n", "m"), ("m", "n")])
def test_a_regular_grid_with_an_x_and_a_y_for_each_cell_keeps_its_place(shop, degrees, dims):
    rows, cols = np.mgrid[:4, :3] * 150.0
    place = 500_000 + 5e6j + (cols + 1j * rows) * np.exp(1j * np.radians(degrees))
    depth = np.zeros((2, 4, 3))
    depth[:, 0, 0] = depth[1, 2, 1] = 0.5
    x, y = sheet(place.real, "x", dims), sheet(place.imag, "y", dims)
    x[2]["grid_mapping"] = "crs"
    helpers = {"crs": ((), 0, {"epsg_code": "EPSG:32610"}), "inp": ((), 0, {"epsg": 32610})}
    variables = {"x": x, "y": y, "h": (("time", *dims), depth), **helpers}
    xr.Dataset(variables, {"time": ("time", [0.0, 3600], SECONDS)}).to_netcdf("map.nc")
    shop.run("arrival map.nc --threshold 0.5 -o out.tif")
    with rasterio.open("out.tif") as file:
        spots = [(place[cell].real, place[cell].imag) for cell in [(0, 0), (2, 1), (1, 2)]]
        assert np.ravel(list(file.sample(spots))).tolist() == [0, 60, inf]
        assert file.crs.to_epsg() == 32610


def test_a_grid_whose_place_is_unknown_gets_no_size(shop):
    np.save("h.npy", np.full((3, 3), 9.0))
    shop.refuses("evacuate --hazard h.npy --safe edge -o s", saying="--cell-size")
    shop.refuses("flood h.npy --from edge --level 10 --speed 1 -o o.tif", saying="is unknown")
    found = shop.json("evacuate --hazard h.npy --safe edge --cell-size 30 -o s")
    assert found["grid"]["cell_size_m"]["width"] == 30


def mapped(x, y, unit, **mapping):
    axes = {"x": sheet(x, "x", "x"), "y": sheet(y, "y", "y")}
    for axis in axes.values():
        axis[2]["units"] = unit
    cost = (("y", "x"), np.ones((len(y), len(x))), {"grid_mapping": "crs"})
    xr.Dataset({"cost": cost, "crs": ((), 0, mapping)}, axes).to_netcdf("c.nc")


def test_a_false_easting_is_in_the_unit_of_x(shop):
    zone = pyproj.CRS(32610).to_cf()
    zone = {key: zone[key] for key in zone if "_at_" in key or "_of_" in key}
    zone |= {"grid_mapping_name": "transverse_mercator", "false_easting": 500.0}
    mapped([499.0, 500, 501], [5000.0, 4999], "km", **zone)
    assert shop.result("spread c.nc --from lonlat:-123,45.153")[0, 1] == 0


def test_a_weather_models_sphere_takes_longitudes_and_latitudes(shop):
    cone = {
        "grid_mapping_name": "lambert_conformal_conic",
        "standard_parallel": [30.0, 60.0],
        "longitude_of_central_meridian": -97.0,
        "latitude_of_projection_origin": 40.0,
        "earth_radius": 6370000.0,
    }
    mapped([-1000.0, 0, 1000], [1000.0, 0, -1000], "m", **cone)
    assert shop.result("spread c.nc --from lonlat:-97,40")[1, 1] == 0


@pytest.mark.parametrize("limits", [np.float32([0, 30.5]), np.int16([0, 30500])])
def test_a_valid_range_may_be_packed_or_not(shop, limits):
    meaning = {"scale_factor": np.float32(0.001), "valid_range": limits}
    xr.Dataset({"z": (("y", "x"), np.int16([[2000, 31000, 5]]), meaning)}).to_netcdf("z.nc")
    assert_allclose(shop.as_read("z.nc"), [[2, np.nan, 0.005]], rtol=1e-6)


@pytest.mark.parametrize(
    "units",
    [
        "hours since 2020-5-5",
        "hr since 2020-05-05T00:00:00Z",
        "Hours since 2020-05-05 0:0:0.0 -6:00",
        "h after 2020-05-05",
    ],
)
def test_times_in_any_spelling(shop, units):
    depth = xr.DataArray([[[0.5, 0]], [[0.5, 0.5]]], dims=("time", "y", "x"), name="h")
    depth = depth.assign_coords(time=("time", [0.0, 1], {"units": units}))
    depth.to_netcdf("h.nc")
    assert shop.result("arrival h.nc --threshold 0.5").tolist() == [[0, 60]]
    assert sandtide.arrival(depth, threshold=0.5).values.tolist() == [[0, 60]]


@pytest.mark.skipif(not shutil.which("gdal_translate"), reason="needs GDAL's commands")
def test_a_scale_beside_a_vertical_system_is_applied(shop):
    shop.write("raw.tif", np.int16([[100, 250]]))
    line = "gdal_translate -q -a_srs EPSG:32610+5703 -a_scale 0.01 -a_offset 3 raw.tif z.tif"
    subprocess.run(line.split(), check=True)
    assert_allclose(shop.as_read("z.tif"), [[4, 5.5]])


@pytest.mark.parametrize(
    ("model", "variables", "attributes"),
    [
        ("TUFLOW", {"File Type": ((), "Xmdf")}, {}),
        ("ANUGA", {"x": ("p", [0.0]), "y": ("p", [0.0]), "volumes": (("v", "c"), [[0]])}, {}),
        ("UGRID", {"mesh": ((), 0, {"cf_role": "mesh_topology"})}, {}),
        ("HEC-RAS", {}, {"File Type": "HEC-RAS Results"}),
    ],
)
def test_a_mesh_is_called_one(shop, model, variables, attributes):
    depths = {"depth": (("step", "node"), np.ones((3, 8)))}
    xr.Dataset(variables | depths, attrs=attributes).to_netcdf("run.nc")
    shop.refuses("info run.nc --variable depth", saying="it is a mesh")
    assert model in shop.err and "Rasterize" in shop.err


def test_a_series_goes_by_the_number_that_changes(shop):
    for step, depths in enumerate([[0.5, 0], [0.5, 0.5]]):
        shop.write(f"run_3e8-{step:04}.tif", [depths])
    files = sorted(Path().glob("run*"))
    assert shop.result("arrival --threshold 0.5 --time-unit 600s", *files).tolist() == [[0, 10]]


def test_a_level_that_is_no_number_is_named(shop):
    shop.write("z.tif", [[0.0, 1]])
    Path("l.csv").write_text("time,level\n0,0\n1,nan\n2,3\n")
    shop.refuses("flood z.tif --from cell:0,0 --level l.csv -o o.tif", saying="line 3")


@pytest.mark.parametrize(("name", "variable"), [("turned", "zb"), ("venice", "h")])
def test_real_floods_keep_their_area(shop, data, name, variable):
    path = data / "agency" / f"sfincs_{name}.nc"
    with xr.open_dataset(path, decode_times=False) as run:
        known = int(run[variable].notnull().any(set(run[variable].dims) - {"m", "n"}).sum())
        steps = [np.hypot(run.x.diff(axis), run.y.diff(axis)).mean() for axis in run.x.dims]
    job = "flood --from edge" if variable == "zb" else "arrival --threshold 0.1"
    shop.run(job, "--variable", variable, "--crs EPSG:32633 -o out.tif", path)
    with rasterio.open("out.tif") as file:
        assert (~np.isnan(shop.read("out.tif"))).sum() == known
        assert abs(file.transform.determinant) == pytest.approx(np.prod(steps), rel=1e-3)


@pytest.mark.parametrize(
    ("meaning", "cause"),
    [
        ({"standard_name": "maximum of sea_surface_height_above_mean_sea_level"}, "surface"),
        ({"units": "m s-1"}, "holds speeds"),
    ],
)
def test_what_is_no_depth_gives_no_arrival(shop, meaning, cause):
    values = xr.DataArray(np.ones((2, 1, 2)), dims=("time", "y", "x"), name="v", attrs=meaning)
    values.assign_coords(time=("time", [0.0, 60], SECONDS)).to_netcdf("v.nc")
    shop.refuses("arrival v.nc --threshold 0.5 -o out.tif", saying=cause)
