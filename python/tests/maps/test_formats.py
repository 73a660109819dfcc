"""Reading and writing rasters, against rasterio."""

import shutil
import struct
import sys
from pathlib import Path

import numpy as np
import pyproj
import pytest
import rasterio
import shapefile
from affine import Affine
from numpy import inf, nan
from numpy.testing import assert_allclose, assert_array_equal
from skimage.io import imsave

ALBERS_FEET = "+proj=aea +lat_0=23 +lon_0=-96.3 +lat_1=29.5 +lat_2=45.5 +datum=WGS84 +units=us-ft"
TILED = {"tiled": True, "blockxsize": 32, "blockysize": 16}


def assert_same_place(ours, theirs):
    with rasterio.open(ours) as a, rasterio.open(theirs) as b:
        assert_allclose(a.transform, b.transform, rtol=1e-12, atol=1e-9)
        # GDAL invents a nameless system for a file whose only key says PixelIsPoint.
        expected = None if 'LOCAL_CS["unnamed"' in str(b.crs) else b.crs
        if expected and expected.to_wkt().startswith("COMPD_CS"):
            expected = rasterio.CRS.from_user_input(pyproj.CRS(expected).sub_crs_list[0])
        assert a.crs == expected


@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f4", "f8"])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"compress": "deflate", "predictor": 2, "endianness": "big", **TILED},
        {"compress": "lzw", "bigtiff": "yes", "blockysize": 7},
        {"compress": "zstd", "interleave": "band", **TILED},
        {"compress": "packbits"},
    ],
)
def test_every_type_and_codec(shop, rng, dtype, options):
    lowest = 0 if dtype[0] == "u" else -100
    shop.write("in.tif", rng.integers(lowest, 100, (2, 50, 70)).astype(dtype), nodata=7, **options)
    assert_array_equal(shop.as_read("in.tif", "--band 2"), shop.read("in.tif", 2))


@pytest.mark.parametrize(
    "options",
    [
        {"compress": "deflate", "predictor": 3},
        {"compress": "lerc"},
        {"driver": "COG", "blocksize": 128},
        {"sparse_ok": True, **TILED},
    ],
)
def test_floats_with_a_nodata_that_single_precision_rounds(shop, rng, options):
    values = rng.random((900, 700), "f4")
    values[:40] = -9999.9
    shop.write("in.tif", values, nodata=-9999.9, **options)
    assert_array_equal(shop.as_read("in.tif"), np.where(values < 0, nan, values))


def test_masks_alpha_scale_palettes_and_single_bits(shop, rng):
    values = rng.integers(0, 2, (20, 37), "u1")
    shop.write("bits.tif", values, nbits=1)
    shop.write("alpha.tif", [values + 3, values * 255], alpha="yes")
    for name in ["masked.tif", "palette.tif"]:
        shop.write(name, values + 1)
    with rasterio.open("masked.tif", "r+") as file:
        file.write_mask(rng.random(values.shape) < 0.7)
        file.scales, file.offsets = [0.5], [-3]
    with rasterio.open("palette.tif", "r+") as file:
        file.write_colormap(1, {1: (9, 9, 9, 255), 2: (200, 0, 0, 255)})
    for name in ["bits.tif", "alpha.tif", "masked.tif", "palette.tif"]:
        assert_array_equal(shop.as_read(name), shop.read(name))


@pytest.mark.parametrize("crs", ["EPSG:32610", "EPSG:2263", ALBERS_FEET, None])
@pytest.mark.parametrize("turn", [Affine.identity(), Affine.rotation(30), Affine.scale(1, -1)])
@pytest.mark.parametrize("anchor", ["Area", "Point"])
def test_georeferencing_is_kept(shop, crs, turn, anchor):
    shop.write("in.tif", np.ones((3, 4)), shop.utm * turn, crs)
    with rasterio.open("in.tif", "r+") as file:
        file.update_tags(AREA_OR_POINT=anchor)
    shop.run("spread in.tif --from edge -o out.tif")
    assert_same_place("out.tif", "in.tif")


def declare_meters(path):
    """Heights on a grid in feet must say what they are in."""
    band = '<PAMRasterBand band="1"><UnitType>m</UnitType></PAMRasterBand>'
    Path(f"{path}.aux.xml").write_text(f"<PAMDataset>{band}</PAMDataset>")


@pytest.mark.parametrize("crs", ["EPSG:32610", "EPSG:4326", "EPSG:2263", "EPSG:4269", ALBERS_FEET])
def test_a_system_survives_a_round_trip_through_every_format(shop, crs):
    shop.write("in.asc", [[1.5, 2.5]], Affine(2, 0, 10, 0, -3, 40), crs, driver="AAIGrid")
    for source, target in [("in.asc", "a.npy"), ("a.npy", "b.tif"), ("b.tif", "c.asc")]:
        declare_meters(source)
        shop.run("flood", source, "--from edge -o", target)
    for name in ["b.tif", "c.asc"]:
        with rasterio.open(name) as ours, rasterio.open("in.asc") as theirs:
            assert (ours.transform, ours.crs.to_dict()) == (theirs.transform, theirs.crs.to_dict())
        assert_array_equal(shop.read(name), [[1.5, 2.5]])


def test_never_is_not_nodata(shop):
    shop.write("in.tif", [[1.0, 3.0, -1.0, 1.0]], nodata=-1)
    for name in ["out.tif", "out.npy", "out.asc"]:
        shop.run("spread in.tif --from cell:0,0 --float32 -o", name)
    assert "cannot tell never from nodata" in shop.err
    assert_array_equal(shop.read("out.tif"), [[0, 20, nan, inf]])
    assert_array_equal(np.load("out.npy"), np.float32([[0, 20, nan, inf]]), strict=True)
    assert_array_equal(shop.read("out.asc"), [[0, 20, nan, nan]])
    with rasterio.open("out.tif") as file:
        assert float(file.tags(1)["STATISTICS_MAXIMUM"]) == 20
        assert file.compression.name == "deflate"


ASC = (
    "ncols 3\nnrows 2\nxllcorner 500\nyllcorner 700\ncellsize 2\nNODATA_value -9\n1.5 2 -9\n4 5 6\n"
)


@pytest.mark.parametrize(
    "text",
    [
        ASC,
        "\ufeff" + ASC.upper().replace("\n", "\r\n"),
        ASC.replace("corner 500", "center 501").replace("corner 700", "center 701"),
        ASC.replace("cellsize 2", "dx 2,0\ndy 2").replace("1.5", "1,5"),
        ASC.replace("NODATA_value -9\n", "").replace("-9\n", "NaN "),
        "1.5,2,\n4,5,6",
        "1.5,2,#N/A,\n4,5,6,\n",
        '"1.5", 2, NA\n\n4, 5, 6\n',
        "sep=;\n1,5;2;\r\n4;5;6\r\n",
        "# saved by numpy\n 1.5e0  2 nan\n 4  5 6\n",
        "1,5\t2\t\n4\t5\t6\n",
        "1,5 2 nan\n4,0 5 6\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_text_is_recognized_by_its_contents(shop, text, encoding):
    Path("in.dat").write_text(
        text.lstrip("\ufeff") if encoding == "utf-16" else text, encoding, newline=""
    )
    assert_array_equal(shop.as_read("in.dat"), [[1.5, 2, nan], [4, 5, 6]])
    assert shop.json("info in.dat")["bounds"] == (
        [500, 700, 506, 704] if "ncols" in text.lower() else None
    )


def test_npy_png_and_moving_ai(shop):
    values = np.array([[0, 1, 200], [3, 4, 5]])
    for dtype in ["u1", ">i4", "f4"]:
        np.save("in.npy", np.asfortranarray(values.astype(dtype)))
        assert_array_equal(shop.as_read("in.npy"), values)
    for pixels in [values.astype("u1"), (values * 300).astype("u2")]:
        imsave("in.png", pixels, check_contrast=False)
        assert_array_equal(shop.as_read("in.png"), pixels)
    Path("in.map").write_text("type octile\nheight 1\nwidth 4\nmap\n.GT@\n")
    assert_array_equal(shop.as_read("in.map"), [[1, 1, nan, nan]])


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"", "the file is empty"),
        (b"GRIB", "GRIB is not supported; convert it with `gdal_translate"),
        (ASC[:-3].encode(), "promises 2 x 3 values, but there are 5"),
        (ASC.encode() + b"7", "but there are 7"),
        (ASC.replace("4 5", "4 five").encode(), "line 8: `five` is not a number"),
        (ASC.replace("nrows 2", "nrows 1000000000").encode(), "promises 1000000000 x 3"),
        (ASC.replace("cellsize 2\n", "").encode(), "the header lacks cellsize"),
        (b"1,2\n\n3\n4,5\n", "line 3 has 1 values, but line 1 has 2"),
        (b"a,b\n1,2\n", "line 1, field 1: `a` is not a number"),
        (b"#DIV/0!,2\n3,4\n", "`#DIV/0!` is not a number"),
        (b"1,2\n,\n", "line 2 has only separators"),
        (b",0,1\n0,5,5\n", "labels"),
        (b"1.5;1,234\n", "group thousands"),
    ],
)
def test_bad_files_are_refused_with_their_cause(shop, contents, cause):
    Path("bad").write_bytes(contents)
    shop.refuses("info bad", saying=cause)
    assert shop.err.startswith("error: bad: ")


def test_cut_and_inflated_files_are_refused(shop, rng):
    values = rng.integers(0, 255, (64, 48), "u1")
    shop.write("in.tif", values, compress="deflate")
    np.save("in.npy", values)
    imsave("in.png", values)
    for name in ["in.tif", "in.npy", "in.png"]:
        whole = Path(name).read_bytes()
        for length in [9, 60, 200, len(whole) - 30]:
            Path("cut").write_bytes(whole[:length])
            shop.refuses("info cut", saying="cut short")
    height = struct.pack("<HHI", 257, 3, 1)
    whole = Path("in.tif").read_bytes()
    Path("tall").write_bytes(whole.replace(height + struct.pack("<H", 64), height + b"\xff\xff"))
    shop.refuses("info tall", saying="promises 65535 x 48 cells")
    shop.write("photo.tif", values, compress="jpeg")
    shop.refuses("info photo.tif", saying="JPEG compression")


def test_an_output_never_harms_an_input_or_an_earlier_result(shop):
    shop.write("in.tif", [[1.0, 1.0]], shop.utm * Affine.rotation(30))
    Path("link.tif").symlink_to("in.tif")
    for name in ["old.asc", "old.tif"]:
        Path(name).write_text("earlier")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    spread = "spread in.tif --from edge -o"
    shop.refuses(spread, "link.tif", saying="one of the inputs")
    shop.refuses(spread, "old.asc --nearest old.tif", saying="rotated")
    shop.refuses(spread, "old.tif --nearest old.tif", saying="two outputs")
    shop.refuses(spread, "out.jpg", saying="must end in")
    shop.refuses(spread, "nowhere/out.tif", saying="folder does not exist")
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_outside_files_read_as_rasterio_reads_them(shop, data):
    paths = [p for p in sorted(data.glob("formats/*/*")) if p.suffix in (".tif", ".tiff", ".asc")]
    assert paths
    for path in paths:
        if path.name == "cogeo.tif":
            shop.refuses("info", path, saying="JPEG")
            continue
        if shop.status("flood", path, "--from edge -o out.tif") and "grid in feet" in shop.err:
            path = Path(shutil.copy(path, path.name))
            declare_meters(path)
        # A flood is in meters, and this file declares its heights in centimeters.
        expected = shop.read(path) * (0.01 if path.name == "test_esri_wkt.tif" else 1)
        assert shop.json("info", path)["valid"] == np.isfinite(expected).sum(), path
        if np.isfinite(expected).any():
            # GDAL reads text as single precision.
            tolerance = 1e-7 if path.suffix == ".asc" else 1e-15
            assert_allclose(shop.as_read(path), expected, rtol=tolerance, err_msg=str(path))
            if path.suffix != ".asc":
                assert_same_place("out.tif", path)


@pytest.mark.skipif(sys.platform != "linux", reason="limits file sizes with RLIMIT_FSIZE")
@pytest.mark.parametrize("name", ["out.tif", "out.asc", "out.npy"])
def test_a_write_that_runs_out_of_room_leaves_the_earlier_result(shop, rng, name):
    import resource

    shop.write("in.tif", rng.random((500, 500)))
    Path(name).write_text("earlier")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, limits[1]))
    try:
        shop.refuses("spread in.tif --from edge -o", name, saying=f"error: {name}: ")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert Path(name).read_text() == "earlier"
    assert sorted(path.name for path in Path().iterdir()) == ["in.tif", name]


def test_damaged_files_are_read_or_refused_but_never_crash(shop, rng):
    values = rng.integers(1, 200, (20, 20), "u1")
    shop.write("base.tif", values)
    shop.write("a.tif", values.astype("f4"), crs=ALBERS_FEET, compress="deflate", nodata=3, **TILED)
    shop.write("b.tif", values, crs="EPSG:4326", compress="lzw", predictor=2)
    np.save("c.npy", values)
    imsave("d.png", values)
    Path("e.asc").write_text(ASC)
    with shapefile.Writer("f") as file:
        file.field("people", "N")
        file.poly([[shop.utm * at for at in [(1, 1), (9, 1), (9, 9), (1, 1)]]])
        file.record(3)
    for name in ["a.tif", "b.tif", "c.npy", "d.png", "e.asc", "f.shp", "f.dbf"]:
        whole = Path(name).read_bytes()
        for _ in range(150):
            damaged = np.frombuffer(whole, "u1").copy()
            damaged[rng.integers(min(len(whole), 700), size=2)] = rng.choice(
                [0, 1, 57, 127, 255], 2
            )
            Path(name).write_bytes(damaged)
            inputs = "base.tif --from f.shp" if name[0] == "f" else f"{name} --from cell:0,0"
            assert shop.status("spread", inputs, "-o out.tif") in (0, 2)
        Path(name).write_bytes(whole)


def test_only_an_outputs_own_outdated_prj_is_removed(shop):
    shop.write("placed.tif", [[1.0]])
    shop.write("bare.tif", [[1.0]], crs=None)
    for name in ["placed.tif", "bare.tif"]:
        shop.run("flood", name, "--from edge -o out.asc")
        assert Path("out.prj").exists() == (name == "placed.tif")
    Path("roads.prj").write_text("a shapefile's")
    shop.run("flood bare.tif --from edge -o roads.asc")
    assert Path("roads.prj").read_text() == "a shapefile's" and "roads.prj" in shop.err
