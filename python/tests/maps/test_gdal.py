"""What GDAL would make of a file, and the GDAL commands that sandtide suggests."""

import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import geopandas
import numpy as np
import pyproj
import pytest
import rasterio
import xarray as xr
from numpy import nan
from numpy.testing import assert_allclose, assert_array_equal
from rasterio import Affine
from rasterio.control import GroundControlPoint

needs_gdal = pytest.mark.skipif(not shutil.which("ogr2ogr"), reason="needs GDAL's commands")
VALUES = np.arange(1, 13, dtype="u1").reshape(3, 4)
LEAST = float(np.finfo("f4").min)


def follow_advice(shop, *words, which=0):
    """Runs the suggested line as a user would, in a shell."""
    shop.status(*words)
    lines = re.findall("`((?:gdal|ogr)[^`]*)`", shop.err)
    assert lines, shop.err
    subprocess.run(lines[which], shell=True, check=True)


@needs_gdal
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("it's a $map.img", "-of HFA"),
        ("a.bil", "-of EHdr -ot Float32"),
        ("a.vrt", "-of VRT"),
        ("a.grd", "-of GSAG"),
        ("a.grd", "-of GS7BG"),
        ("a.xyz", "-of XYZ"),
        ("a.xyz", "-of XYZ -co ADD_HEADER_LINE=YES -co COLUMN_SEPARATOR=,"),
        ("a.gpkg", "-of GPKG -ot Float32"),
        ("a.grb2", "-of GRIB"),
        ("a.jp2", "-of JP2OpenJPEG -co REVERSIBLE=YES -co QUALITY=100"),
        ("a.jpg", "-of JPEG -co QUALITY=100"),
        ("b.tif", "-co COMPRESS=JPEG -co JPEG_QUALITY=100"),
        ("b.tif", "-ot CFloat32"),
    ],
)
def test_the_advice_for_a_raster_works(shop, name, options):
    shop.write("a.tif", VALUES)
    subprocess.run(["gdal_translate", *options.split(), "a.tif", name], check=True)
    follow_advice(shop, "info", Path(name))
    assert_allclose(shop.as_read("converted.tif"), VALUES, atol=1 if "JPEG" in options else 0)
    assert_allclose(shop.json("info converted.tif")["bounds"], shop.json("info a.tif")["bounds"])


@needs_gdal
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("my places.fgb", ""),
        ("a.gml", ""),
        ("a.gpx", "-t_srs EPSG:4326 -dsco GPX_USE_EXTENSIONS=YES"),
        ("a.tab", ""),
        ("a.mif", "-sql 'SELECT 1 AS id FROM a'"),
        ("a.dxf", ""),
        ("a.sqlite", "-dsco SPATIALITE=YES"),
        ("a.geojsons", ""),
        ("a.geojsonl", ""),
        ("a.gdb", "-f OpenFileGDB"),
    ],
)
def test_the_advice_for_shapes_works(shop, name, options):
    shop.write("a.tif", VALUES)
    shop.features("a.json", ("Point", (2.5, 1.5)), ("Point", (0.5, 2.5)))
    subprocess.run(["ogr2ogr", *shlex.split(options), name, "a.json"], check=True)
    follow_advice(shop, "spread a.tif -o out.tif --from", Path(name), which=-1)
    layer = ":waypoints" if name == "a.gpx" else ""
    times = shop.result(f"spread a.tif --from converted.gpkg{layer}")
    assert np.argwhere(times == 0).tolist() == [[1, 2], [2, 0]]


@needs_gdal
def test_the_advice_for_curves_and_zipped_files_works(shop):
    shop.write("a.tif", np.ones((3, 4)))
    x, y = shop.utm * (1.5, 1.5)
    Path("a.csv").write_text(
        f'id,WKT\n1,"CURVEPOLYGON(CIRCULARSTRING({x - 11} {y},{x + 11} {y},{x - 11} {y}))"'
    )
    subprocess.run(["ogr2ogr", "-a_srs", "EPSG:32610", "a.gpkg", "a.csv"], check=True)
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.write("a.gpkg", "folder/a.gpkg")
    follow_advice(shop, "spread a.tif -o out.tif --from a.zip")
    assert (shop.result("spread a.tif --from converted.gpkg") == 0).sum() == 5


@needs_gdal
@pytest.mark.parametrize("kind", ["control points", "curvilinear", "rotated pole"])
def test_the_advice_for_cells_off_a_grid_works(shop, kind):
    row, col = np.mgrid[:20, :20] / 100
    name, z = "a.nc", xr.DataArray(np.full((20, 20), 7.0), dims=("y", "x"), name="z")
    if kind == "control points":
        points = [
            GroundControlPoint(r, c, 10 + c / 100, 45 - r / 100)
            for r, c in [(0, 0), (0, 20), (20, 0)]
        ]
        shop.write(name := "a.tif", z.values, None, "EPSG:4326", gcps=points)
    elif kind == "curvilinear":
        lon = (z.dims, 10 + col + 3 * row**2, {"units": "degrees_east"})
        z.assign_coords(lon=lon, lat=(z.dims, 45 + row, {"units": "degrees_north"})).to_netcdf(name)
    else:
        pole = {"grid_north_pole_latitude": 45.0, "grid_north_pole_longitude": -170.0}
        axes = {
            axis: (
                axis,
                col[0],
                {"standard_name": f"grid_{angle}", "units": "degrees", "axis": axis.upper()},
            )
            for axis, angle in [("x", "longitude"), ("y", "latitude")]
        }
        mapping = ((), 0, {"grid_mapping_name": "rotated_latitude_longitude", **pole})
        z.assign_attrs(grid_mapping="pole").assign_coords(axes).to_dataset().assign(
            pole=mapping
        ).to_netcdf(name)
    follow_advice(shop, "info", name)
    info = shop.json("info converted.tif")
    assert info["min"] == info["max"] == 7
    assert_allclose(info["bounds"][:2], [10, 45], atol=0.25)


def mislabeled(shop):
    shop.write("a.tif", np.ones((3, 4)), Affine(0.001, 0, 10, 0, -0.001, 45), "EPSG:32610")


def sheared(shop):
    shop.write("a.tif", np.ones((9, 9)), Affine(10, 4, 500_000, 0, -10, 5_000_000))


def distorted(shop):
    shop.write("a.tif", np.ones((9, 9)), Affine(3e5, 0, 5e5, 0, -1e4, 5e6))


def in_feet(shop):
    shop.write("a.tif", np.ones((3, 4)), Affine(30, 0, 6e6, 0, -30, 2e6), "EPSG:2227")


def in_radians(shop):
    shop.write("a.tif", np.linspace(0.1, 6.2, 400).reshape(20, 20))


def undeclared(shop):
    shop.write("a.tif", [[5.0, -9999, np.inf]])


def in_a_rare_projection(shop):
    shop.write("h.tif", np.full((40, 40), 9.0))
    place = geopandas.points_from_xy([500_200], [4_999_800], crs=32610).to_crs("ESRI:54042")
    around = Affine(20, 0, place[0].x - 1000, 0, -20, place[0].y + 1000)
    shop.write("a.tif", np.ones((100, 100)), around, "ESRI:54042")
    geopandas.GeoDataFrame(geometry=place).to_file("a.gpkg")


@needs_gdal
@pytest.mark.parametrize(
    ("write", "line", "made"),
    [
        (sheared, "spread a.tif --from edge", "upright.tif"),
        (distorted, "spread a.tif --from edge", "warped.tif"),
        (in_feet, "spread a.tif --from edge --elevation a.tif", "a.tif"),
        (in_radians, "spread a.tif --from edge --rate m/s --heading a.tif --elongation 3", "a.tif"),
        (undeclared, "evacuate --hazard a.tif --safe edge", "declared.tif"),
        (
            in_a_rare_projection,
            "evacuate --hazard h.tif --safe edge --elevation a.tif",
            "warped.tif",
        ),
        (in_a_rare_projection, "evacuate --hazard h.tif --safe a.gpkg", "converted.gpkg"),
        (mislabeled, "spread a.tif --from edge", "degrees.tif"),
    ],
)
def test_the_advice_for_a_doubtful_layer_works(shop, write, line, made):
    write(shop)
    output = "-o s" if line.startswith("evacuate") else "-o out.tif"
    follow_advice(shop, line, output)
    shop.run(re.sub(r"a\.(tif|gpkg)", made, line), output)


@pytest.mark.parametrize(
    ("dtype", "nodata", "values"),
    [
        ("f4", -3.40282306073709653e38, [1, -3.40282306073709653e38, LEAST, -1e30]),
        ("f4", LEAST, [1, -3.40282306073709653e38, LEAST, -1e30]),
        ("f4", -9999, [1, -9999, -9999.001, -9999.1]),
        ("f8", -9999.9, [1, -9999.9, float(np.float32(-9999.9)), -9999.8]),
        ("f8", 0, [1, 0, 1e-300]),
        ("i4", 2**31 - 1, [1, 2**31 - 1, 2**31 - 2]),
        ("i2", 7.5, [1, 7, 8]),
    ],
)
def test_nodata_is_what_gdal_masks(shop, dtype, nodata, values):
    shop.write("a.tif", np.array([values], dtype), nodata=nodata)
    assert_array_equal(shop.as_read("a.tif"), shop.read("a.tif"))


@pytest.mark.parametrize(("name", "driver"), [("a.tif", "GTiff"), ("a.png", "PNG")])
def test_an_aux_xml_is_applied(shop, name, driver):
    shop.write(name, VALUES, driver=driver)
    Path(f"{name}.aux.xml").write_text(f"""<PAMDataset>
        <SRS>{pyproj.CRS(32633).to_wkt("WKT1_GDAL")}</SRS>
        <GeoTransform> 4.0e+05, 2, 0, 6e6, 0, -3</GeoTransform>
        <PAMRasterBand band="1"><NoDataValue>2.0E+00</NoDataValue>
        <Scale>0.1</Scale><Offset>5</Offset>
        <Histograms><HistItem><HistMin>0</HistMin></HistItem></Histograms></PAMRasterBand>
        <PAMRasterBand band="2"><Scale>7</Scale></PAMRasterBand></PAMDataset>""")
    assert_array_equal(shop.as_read(name), np.where(VALUES == 2, nan, VALUES * 0.1 + 5))
    with rasterio.open("out.tif") as ours, rasterio.open(name) as theirs:
        assert (ours.transform, ours.crs) == (theirs.transform, theirs.crs)
    Path(f"{name}.aux.xml").write_text("<PAMDataset><PAMRasterBand")
    shop.refuses("info", name, saying=f"{name}.aux.xml: ")


def test_a_bands_unit_converts_heights(shop):
    shop.write("z.tif", [[0.0, 10]])
    with rasterio.open("z.tif", "r+") as file:
        file.units = ["ft"]
    xr.DataArray([[0.0, 10]], attrs={"units": "feet"}).to_netcdf("z.nc")
    for name in ["z.tif", "z.nc"]:
        assert_allclose(shop.result("flood", name, "--from cell:0,0"), [[0, 3.048]])


def test_an_unreadable_prj_gives_way_to_the_flag(shop):
    shop.write("a.asc", VALUES, driver="AAIGrid")
    Path("a.prj").write_text("Projection UTM\nZone 10\nUnits METERS\n")
    shop.refuses("info a.asc", saying="--crs")
    assert "EPSG:32611" in shop.run("info a.asc --crs EPSG:32611") and "a.prj" in shop.err


def test_a_matrix_that_may_be_something_else_is_noticed(shop, rng):
    Path("a.csv").write_text("0,1,2\n5.5,5.5,5.5\n")
    assert shop.json("info a.csv")["rows"] == 2 and "like a header" in shop.err
    np.savetxt("a.csv", rng.random((100, 3)))
    assert shop.json("info a.csv")["rows"] == 100 and "x y z" in shop.err
    for values in [np.ones((9, 3)), np.arange(1, 28).reshape(9, 3)]:
        np.savetxt("a.csv", values)
        assert shop.json("info a.csv")["rows"] == 9 and shop.err == ""


@pytest.mark.parametrize(
    "shape", ["(" * 5000 + "1" + ",)" * 5000, "(" * 40, "(1," + " " * 20_000 + "1)"], ids=len
)
def test_an_endless_npy_header_is_refused(shop, shape):
    header = f"{{'descr':'<f8','fortran_order':False,'shape':{shape}}}\n".encode()
    Path("a.npy").write_bytes(b"\x93NUMPY\1\0" + len(header).to_bytes(2, "little") + header)
    shop.refuses("info a.npy", saying="its header is longer than")


@pytest.mark.skipif(sys.platform != "linux", reason="reads /dev/stdin")
def test_a_pipe_is_read_whole(shop):
    command = [sys.executable, "-m", "sandtide", "info", "/dev/stdin", "--json"]
    assert b'"rows":9000' in subprocess.check_output(command, input=b"1,5,1,1\n" * 9000).replace(
        b" ", b""
    )
