"""NetCDF, against xarray."""

from pathlib import Path

import netCDF4
import numpy as np
import pyproj
import pytest
import rasterio
import rasterio.shutil
import xarray as xr
from numpy import inf, nan
from numpy.testing import assert_allclose, assert_array_equal

KINDS = ["NETCDF3_CLASSIC", "NETCDF3_64BIT", "NETCDF4"]
VALUES = np.array([[1.5, 2, nan], [4, 5, 6.25]])
NORTH_UP = {"lat": [45.5, 44.5], "lon": [10.0, 12, 14]}
# One more cell floods at each step.
DEPTHS = np.tril(np.full((3, 4), 0.5, "f4")).reshape(3, 2, 2)


def grid(values=VALUES, **axes):
    axes = axes or NORTH_UP
    return xr.DataArray(values, axes, tuple(axes), name="z")


def series(times, **attributes):
    axes = {"time": ("time", times, attributes), "lat": [45.01, 45], "lon": [10, 10.01]}
    return grid(DEPTHS, **axes)


def arrival(shop, *words):
    return shop.result("arrival --threshold 0.5", *words).ravel().tolist()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "turn",
    [
        lambda z: z,
        lambda z: z[::-1],
        lambda z: z[:, ::-1].T,
        lambda z: z.expand_dims(level=[3.0], axis=1),
        lambda z: z.swap_dims(lat="j", lon="i"),
    ],
)
def test_north_is_up_however_the_grid_is_stored(shop, kind, turn):
    turn(grid()).to_netcdf("a.nc", format=kind)
    assert_array_equal(shop.as_read("a.nc"), VALUES)
    with rasterio.open("out.tif") as file:
        assert (tuple(file.bounds), file.crs) == ((9, 44, 15, 46), "EPSG:4326")


@pytest.mark.parametrize(
    "encoding",
    [
        {"dtype": "i2", "scale_factor": 0.25, "add_offset": 3, "_FillValue": -1000},
        {"dtype": "f4", "missing_value": -9999.9, "_FillValue": None},
        {"dtype": "i1", "_Unsigned": "true", "scale_factor": 1 / 32, "_FillValue": -1},
        {"zlib": True, "shuffle": True, "fletcher32": True, "chunksizes": (1, 2)},
    ],
)
def test_packing_and_missing_values(shop, encoding):
    z = grid()
    z.encoding = encoding
    z.to_netcdf("a.nc")
    assert_array_equal(shop.as_read("a.nc"), VALUES)


@pytest.mark.parametrize("dtype", ["i2", "f4", "f8"])
def test_cells_that_were_never_written_are_nodata(shop, dtype):
    with netCDF4.Dataset("a.nc", "w") as file:
        group = file.createGroup("results")
        for name, values in NORTH_UP.items():
            file.createDimension(name, len(values))
            file.createVariable(name, "f8", name)[:] = values
        z = group.createVariable("z", dtype, ("lat", "lon"))
        z.scale_factor = 0.5
        z[0] = [1, 2, 3]
    assert_array_equal(shop.as_read("a.nc"), [[1, 2, 3], [nan] * 3])


@pytest.mark.parametrize("code", [32610, 2263, 5070, 3035, 3395, 3413, 32661, 2154])
@pytest.mark.parametrize("has_text", [True, False])
def test_the_grid_mapping_places_coordinates_in_kilometers(shop, code, has_text):
    system = pyproj.CRS(code)
    mapping = {k: v for k, v in system.to_cf().items() if has_text or k != "crs_wkt"}
    unit = system.axis_info[0].unit_conversion_factor
    if not has_text:
        mapping |= {key: mapping[key] * unit for key in ["false_easting", "false_northing"]}
    west, south, east, north = system.area_of_use.bounds
    lon, lat = 0.6 * west + 0.4 * east, 0.3 * south + 0.7 * north
    x, y = pyproj.Transformer.from_crs(4326, system, always_xy=True).transform(lon, lat)
    steps = np.arange(-2, 3) / 100
    axes = {n: (n, at * unit / 1000 + steps, {"units": "km"}) for n, at in [("y", y), ("x", x)]}
    z = grid(np.ones((5, 5)), **axes).assign_attrs(grid_mapping="crs")
    z.to_dataset().assign(crs=((), 0, mapping)).to_netcdf("a.nc")
    # These two are measured on the ground, since their scale is over 1% off here.
    scale = pyproj.Proj(system).get_factors(lon, lat).parallel_scale if code in (3395, 3413) else 1
    meters = shop.result(f"spread a.nc --from lonlat:{lon},{lat}")[2]
    assert_allclose(meters * scale, [20, 10, 0, 10, 20])


def test_files_that_gdal_writes(shop):
    for crs, transform in [
        ("EPSG:32610", shop.utm),
        ("EPSG:4269", rasterio.Affine(1, 0, 5, 0, -1, 9)),
    ]:
        shop.write("a.tif", VALUES, transform, crs, nodata=nan)
        rasterio.shutil.copy("a.tif", "a.nc", driver="netCDF")
        assert_array_equal(shop.as_read("a.nc"), VALUES)
        with rasterio.open("out.tif") as file:
            assert (file.transform, file.crs) == (transform, crs)


def test_longitudes_may_be_rounded_or_cross_the_date_line(shop):
    grid(lat=[1, 0], lon=[179, -180, -179]).to_netcdf("a.nc")
    assert shop.json("info a.nc")["bounds"] == [178.5, -0.5, 181.5, 1.5]
    grid(lat=[1, 0], lon=np.float32([100, 100.0008, 100.0017])).to_netcdf("a.nc")
    assert shop.json("info a.nc")["cols"] == 3


def test_what_is_no_regular_grid_is_refused(shop):
    stations = {"time": ("time", [0, 1], {"units": "s"}), "lon": ("node", [1, 2, 3])}
    for z, cause in [
        (grid(lat=[1, 0], lon=[0, 1, 3]), "`lon` is not evenly spaced"),
        (xr.DataArray(VALUES, stations, ("time", "node")), "on a mesh"),
        (xr.DataArray(VALUES).assign_coords(lat=xr.DataArray(VALUES)), "curvilinear"),
        (xr.DataArray([1, 2]), "no variable on a grid"),
    ]:
        z.to_netcdf("a.nc")
        shop.refuses("info a.nc", saying=cause)


def test_several_variables_need_a_choice(shop):
    xr.Dataset({"depth": grid(), "speed": 2 * grid()}).to_netcdf("a.nc")
    shop.refuses("info a.nc", saying="several variables: depth, speed")
    assert "--variable" in shop.err
    shop.refuses("info a.nc --variable flow", saying="no variable `flow`")
    assert shop.json("info a.nc --variable speed")["max"] == 12.5
    assert shop.json("info a.nc:depth --variable speed")["max"] == 6.25


@pytest.mark.parametrize("kind", KINDS)
def test_a_series_counts_from_its_first_date(shop, kind):
    days = 43954.25 + np.array([0, 10, 90]) / 86400
    depth = series(days, units="days since 1900-01-01 00:00:0.0")[::-1]
    depth.to_netcdf("a.nc", format=kind, unlimited_dims="time")
    depth.transpose("lon", "time", "lat").to_netcdf("b.nc", format=kind)
    assert arrival(shop, "a.nc") == arrival(shop, "b.nc") == [0, 10 / 60, 1.5, inf]
    assert_array_equal(shop.as_read("a.nc", "--band 3"), DEPTHS[0])


def test_elapsed_times_stay_as_they_are(shop):
    series([60, 120, 180], units="seconds").to_netcdf("a.nc")
    assert arrival(shop, "a.nc") == [1, 2, 3, inf]
    series([1, 2, 3]).to_netcdf("a.nc")
    shop.refuses("arrival a.nc --threshold 0.5 -o out.tif", saying="--time-unit")
    assert arrival(shop, "a.nc --time-unit h") == [60, 120, 180, inf]


@pytest.mark.parametrize("calendar", ["standard", "julian", "noleap", "all_leap", "360_day"])
def test_files_may_count_from_different_dates(shop, calendar):
    dates = ["1500-02-27", "1900-02-27 06:00", "1900-03-01T00:00:00+02:00"]
    for step, date in enumerate(dates):
        depth = series([1, 1, 1], units=f"hours since {date}", calendar=calendar)
        (depth[step] if step else depth[:1]).to_netcdf(f"{step}.nc")
    moments = [netCDF4.num2date(1, f"hours since {date}", calendar) for date in dates]
    minutes = [(moment - moments[0]).total_seconds() / 60 for moment in moments]
    assert arrival(shop, "2.nc 0.nc 1.nc") == [*minutes, inf]


def test_a_series_that_is_not_one_is_refused(shop):
    for depth, cause in [
        (series([0, 1, 2], units="s").expand_dims(member=2), "`member` besides time"),
        (series([0, 1, 1], units="min"), "both at minute 1"),
        (series([0, 1, nan], units="min"), "step 3 has no time"),
        (series([0, 1, 2], units="months since 2020-01-01"), "`months`"),
    ]:
        depth.to_netcdf("a.nc")
        shop.refuses("arrival a.nc --threshold 0.5 -o out.tif", saying=cause)


def test_a_depth_that_is_packed_in_single_precision_reaches_its_threshold(shop):
    depth = series([0, 1, 2], units="min")
    depth.encoding = {"dtype": "i2", "scale_factor": np.float32(0.01), "_FillValue": -1}
    depth.to_netcdf("a.nc")
    assert arrival(shop, "a.nc") == [0, 1, 2, inf]


def test_outside_files_read_as_xarray_reads_them(shop, data):
    for path in [data / "agency" / f"indonesia_nc{version}.nc" for version in (3, 4)]:
        with xr.open_dataset(path) as file:
            for name in ["tcc", "t2m"]:
                ours = shop.result("flood", f"{path}:{name}", "--band 31 --from edge")
                assert_array_equal(ours[[0, -1]], file[name][30, [0, -1]])
            reached = (file.tcc >= 0.99).values
        minutes = shop.result("arrival", path, "--variable tcc --threshold 0.99")
        days = np.where(reached.any(0), reached.argmax(0), inf)
        assert_array_equal(np.ceil(minutes / 1440), days)


@pytest.mark.parametrize("kind", ["NETCDF3_CLASSIC", "NETCDF4"])
def test_damaged_files_are_read_or_refused_but_never_crash(shop, rng, kind):
    series([0, 1, 2], units="hours since 2020-01-01").to_netcdf("a.nc", format=kind)
    whole = np.fromfile("a.nc", "u1")
    for _ in range(300):
        damaged = whole.copy()
        damaged[rng.integers(len(whole), size=2)] = rng.choice([0, 1, 57, 127, 255], 2)
        damaged.tofile("a.nc")
        assert shop.status("arrival a.nc --threshold 0.5 -o out.tif") in (0, 2)
    Path("a.nc").write_bytes(whole[: len(whole) // 2])
    shop.refuses("arrival a.nc --threshold 0.5 -o out.tif", saying="cut short")
