"""Coordinate systems, against pyproj."""

import math
import random
import re
from collections import defaultdict
from functools import cache
from pathlib import Path

import geopandas
import numpy as np
import pyproj
import pytest
import rasterio
import shapefile
from affine import Affine
from numpy.testing import assert_allclose
from pyproj.database import query_crs_info
from pyproj.enums import PJType

UTM = pyproj.CRS(32610).to_wkt("WKT1_ESRI")
ONES = np.ones((3, 3), "uint8")


def middle(system):
    """The longitude and latitude of the middle of its area of use."""
    west, south, east, north = system.area_of_use.bounds
    east += 360 if east < west else 0
    return ((west + east) / 2 + 180) % 360 - 180, (south + north) / 2


def project(system, lonlat, **options):
    """Where pyproj puts a place, and the meters to which that is good, or None without a shift."""
    transformer = pyproj.Transformer.from_crs(4326, system, always_xy=True, **options)
    return transformer.transform(*lonlat), accuracy_of(transformer)


def accuracy_of(transformer):
    if transformer.name == "unknown":
        transformer = transformer.get_last_used_operation()
    return transformer.accuracy if transformer.accuracy >= 0 else None


@cache
def shift_onto(lonlat_code):
    return pyproj.Transformer.from_crs(4326, lonlat_code, always_xy=True)


def project_quickly(system, lonlat):
    """As `project`, but pyproj's slow search for shifts is done once for each datum."""
    base = system.geodetic_crs
    shift = shift_onto(base.to_json_dict()["id"]["code"])
    shifted = shift.transform(*lonlat)
    point = pyproj.Transformer.from_crs(base, system, always_xy=True).transform(*shifted)
    return point, accuracy_of(shift)


def grid_around(point, reach):
    """Of 3 x 3 cells, the middle one reaching this far from the point."""
    x, y = point
    return Affine(2 * reach, 0, x - 3 * reach, 0, -2 * reach, y + 3 * reach)


def write_ascii(grid, prj, cells="0 0 0\n0 1 0\n0 0 0"):
    x, y = grid.c, grid.f + 3 * grid.e
    header = f"ncols 3\nnrows 3\nxllcorner {x!r}\nyllcorner {y!r}\ncellsize {grid.a!r}"
    Path("grid.asc").write_text(f"{header}\n{cells}\n")
    Path("grid.prj").write_text(prj, encoding="utf8")


def write_shapefile(point, prj):
    for part in Path().glob("point.*"):
        part.unlink()
    with shapefile.Writer("point") as file:
        file.field("id", "N")
        file.point(*point)
        file.record(1)
    Path("point.prj").write_text(prj, encoding="utf8")


def outcome(shop, place, raster="in.tif"):
    """Whether the place is found in the middle one of 3 x 3 cells."""
    if shop.status("spread", raster, "--from", place, "-o out.npy") == 0:
        return "right" if np.argwhere(np.load("out.npy") == 0).tolist() == [[1, 1]] else "wrong"
    return "refused" if re.search("datum shift|cannot compute", shop.err) else "wrong"


def prj_of(system):
    """As ArcGIS writes it, if it can."""
    try:
        return system.to_wkt("WKT1_ESRI")
    except pyproj.exceptions.CRSError:
        return system.to_wkt()


def write_around(shop, system, point, accuracy):
    """A raster whose middle cell holds all that is right to this accuracy."""
    # Where pyproj knows no shift it applies none, which only a modern datum allows.
    meters = 2 if accuracy is None else max(accuracy, 0.01)
    grid = grid_around(point, meters / system.axis_info[0].unit_conversion_factor)
    shop.write("in.tif", ONES, grid, system.srs)
    return grid


def test_500_random_systems(shop):
    codes = sorted(int(entry.code) for entry in query_crs_info("EPSG", PJType.PROJECTED_CRS))
    own_files, with_shift, without_shift = (defaultdict(list) for _ in range(3))
    for code in random.Random(0).sample(codes, 500):
        system = pyproj.CRS(code)
        lon, lat = middle(system)
        try:
            point, accuracy = project_quickly(system, (lon, lat))
        except pyproj.exceptions.ProjError:
            point, accuracy = (1000.0, 1000.0), None
        grid = write_around(shop, system, point, accuracy)
        write_ascii(grid, prj := prj_of(system))
        write_shapefile(point, prj)
        for place in ["point.shp", "grid.asc"]:
            own_files[outcome(shop, place)].append(code)
        result = outcome(shop, f"lonlat:{lon},{lat}")
        if accuracy is None and result == "wrong":
            # Just outside a shift's area, pyproj applies it only if it is made to.
            point, accuracy = project(system, (lon, lat), allow_ballpark=False)
            write_around(shop, system, point, accuracy)
            result = outcome(shop, f"lonlat:{lon},{lat}")
        if accuracy is None and result == "right":
            assert math.isclose(system.ellipsoid.semi_major_metre, 6378137, abs_tol=0.1), code
        (without_shift if accuracy is None else with_shift)[result].append(code)
    assert own_files["refused"] == own_files["wrong"] == []
    assert with_shift["wrong"] == without_shift["wrong"] == []
    assert len(with_shift["refused"]) <= 0.02 * sum(map(len, with_shift.values()))


@pytest.mark.parametrize("code", ["2100", "3405", "31370", "5514", "27572", "26910+5703"])
def test_a_shapefile_from_gdal_stays_put_in_its_own_system(shop, code):
    horizontal = pyproj.CRS(int(code.split("+")[0]))
    (x, y), _ = project(horizontal, middle(horizontal))
    shop.write("in.tif", ONES, grid_around((x, y), 0.001), horizontal.to_string())
    points = geopandas.points_from_xy([x], [y], crs=f"EPSG:{code}")
    geopandas.GeoDataFrame(geometry=points).to_file("point.shp")
    assert outcome(shop, "point.shp") == "right"


@pytest.mark.parametrize(
    "code",
    [
        *(9377, 22611),  # Recent
        *(3785, 2036),  # Deprecated
        *(27572, 31281, 20790, 4807),  # Not counted from Greenwich
        *(2048, 5513),  # With axes that run west and south
        *(2100, 2039),  # On GRS 80, yet far from WGS 84
        *(3857, 6933, 3031, 2056),
    ],
)
def test_unusual_codes(shop, code):
    system = pyproj.CRS(code)
    lon, lat = middle(system)
    point, _ = project(system, (lon, lat))
    grid = grid_around(point, 1e-6 if system.is_geographic else 0.1)
    shop.write("in.tif", ONES, grid, None)
    assert outcome(shop, f"lonlat:{lon},{lat} --crs EPSG:{code}") == "right"
    shop.run(f"spread in.tif --from edge --crs EPSG:{code} -o out.asc")
    written = pyproj.CRS(Path("out.prj").read_text())
    assert_allclose(project(written, (lon, lat))[0], point, atol=grid.a, rtol=0)


@pytest.mark.parametrize(
    "terms",
    [
        "+proj=moll +datum=WGS84",
        "+proj=sinu +lon_0=20 +datum=WGS84",
        "+proj=cea +lat_ts=30 +datum=WGS84",
        "+proj=eqdc +lat_0=30 +lat_1=43 +lat_2=62 +lon_0=10 +datum=WGS84",
        "+proj=aea +lat_0=40 +lat_1=43 +lat_2=62 +lon_0=10 +x_0=1e6 +datum=WGS84 +units=us-ft",
        "+proj=lcc +lat_0=46 +lat_1=46 +k_0=0.999 +lon_0=10 +y_0=1e5 +datum=WGS84",
        "+proj=merc +lat_ts=40 +lon_0=5 +datum=WGS84",
        "+proj=stere +lat_0=90 +lat_ts=70 +lon_0=-45 +datum=WGS84",
        "+proj=omerc +lat_0=46 +lonc=10 +alpha=30 +gamma=30 +k=0.9999 +datum=WGS84",
        "+proj=tmerc +lon_0=28 +pm=ferro +ellps=bessel +towgs84=577,90,463,5.1,1.5,5.3,2.4",
    ],
)
@pytest.mark.parametrize("dialect", ["GeoTIFF", "WKT1_GDAL", "WKT1_ESRI", "WKT2_2019"])
def test_custom_systems(shop, terms, dialect):
    system = pyproj.CRS(terms)
    grid = grid_around(project(system, (11, 47))[0], 0.02)
    if dialect == "GeoTIFF":
        shop.write(raster := "in.tif", ONES, grid, terms)
    else:
        write_ascii(grid, system.to_wkt(dialect), "1 " * 9)
        raster = "grid.asc"
    loses_shift = dialect == "WKT1_ESRI" and "towgs84" in terms
    if "moll" in terms or "sinu" in terms:
        # No distance is true on these, but they can still be read onto another grid.
        shop.refuses("spread", raster, "--from edge -o out.asc", saying="gdalwarp")
        shop.write("degrees.tif", ONES, grid_around((11, 47), 1e-6), "EPSG:4326")
        assert outcome(shop, raster, "degrees.tif") == "right"
    else:
        assert outcome(shop, "lonlat:11,47", raster) == ("refused" if loses_shift else "right")
    if not loses_shift:
        shop.run("erode", raster, "-o out.asc")
        with rasterio.open("out.asc") as file:
            written = project(pyproj.CRS(file.crs.to_wkt()), (11, 47))[0]
        assert_allclose(written, project(system, (11, 47))[0], atol=0.02, rtol=0)


def test_a_bound_system_has_its_own_unit(shop):
    bound = pyproj.CRS("+proj=utm +zone=10 +ellps=GRS80 +towgs84=0,0,0").to_wkt()
    write_ascii(grid_around((5e5, 5e6), 50), bound, "1 " * 9)
    assert_allclose(shop.result("spread grid.asc --from cell:0,0")[0], [0, 100, 200])


@pytest.mark.parametrize(
    ("prj", "cause"),
    [
        (UTM[: UTM.rindex(",UNIT[")], "cut short"),
        ('PROJCS["a",' * 3000 + "1" + "]" * 3000, "nested more than 32 deep"),
        ("Projection UTM\nZone 10\n", "not a coordinate system"),
    ],
    ids=["cut", "deep", "other"],
)
def test_a_bad_prj_is_refused(shop, prj, cause):
    write_ascii(grid_around((5e5, 5e6), 50), prj)
    shop.refuses("spread grid.asc --from cell:0,0 -o out.tif", saying=cause)


@pytest.mark.parametrize("code", [32610, 4326, 25832, 31467, 2263, 3857, 2048])
def test_esri_text_gets_its_code(shop, code):
    write_ascii(grid_around((10, 10), 1), pyproj.CRS(code).to_wkt("WKT1_ESRI"))
    shop.run("erode grid.asc -o out.tif")
    with rasterio.open("out.tif") as file:
        assert file.crs.to_wkt().endswith(f'AUTHORITY["EPSG","{code}"]]')


@pytest.mark.parametrize("horizontal", ["EPSG:26910", "+proj=laea +lat_0=45 +datum=WGS84"])
def test_an_output_has_no_vertical_system(shop, horizontal):
    parts = [pyproj.CRS(horizontal), pyproj.CRS(6360)]
    compound = pyproj.crs.CompoundCRS("with heights", parts)
    shop.write("in.tif", ONES, crs=compound.to_wkt())
    write_ascii(shop.utm, compound.to_wkt("WKT1_ESRI"), "1 " * 9)
    for source in ["in.tif", "grid.asc"]:
        for target in ["out.tif", "out.asc"]:
            shop.run("flood", source, "--from edge -o", target)
            with rasterio.Env(GTIFF_REPORT_COMPD_CS=True), rasterio.open(target) as file:
                assert "VERT" not in file.crs.to_wkt()
                assert file.crs.to_dict() == rasterio.CRS.from_user_input(horizontal).to_dict()


def test_a_projection_that_is_not_computed_is_kept(shop):
    grid = grid_around((2.5e6, 6e6), 5)
    shop.write("in.tif", ONES, grid, "EPSG:27200")
    write_shapefile((2.5e6, 6e6), pyproj.CRS(27200).to_wkt("WKT1_ESRI"))
    assert outcome(shop, "point.shp") == "right"
    assert outcome(shop, "lonlat:173,-41") == "refused"
    for target in ["out.tif", "out.asc"]:
        shop.run("spread in.tif --from edge -o", target)
        with rasterio.open(target) as file:
            assert file.crs.to_epsg() == 27200
