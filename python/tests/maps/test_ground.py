"""Distances, places, alignment, and the commands' own options."""

import json
from pathlib import Path

import numpy as np
import pyproj
import pytest
import rasterio
import shapefile
from affine import Affine
from numpy import inf, nan
from numpy.testing import assert_allclose, assert_array_equal
from skimage.graph import MCP_Geometric
from skimage.morphology import reconstruction

TO_LONLAT = pyproj.Transformer.from_crs(32610, 4326, always_xy=True).transform


def marked(shop, places, raster="in.tif"):
    return np.argwhere(shop.result("spread", raster, "--from", places) == 0).tolist()


@pytest.fixture
def flat(shop):
    shop.write("in.tif", np.ones((6, 8)))
    return shop


@pytest.mark.parametrize(
    ("crs", "transform"),
    [
        (4326, Affine(0.001, 0, 10, 0, -0.001, 60)),
        (4326, Affine(0.002, 0, 204.9, 0, 0.001, -35)),
        (3857, Affine(50, 0, 1e6, 0, -50, 8e6)),
        (2263, Affine(100, 0, 1e6, 0, -100, 2e5)),
        ("+proj=utm +zone=10 +datum=WGS84 +units=km", Affine(0.1, 0, 500, 0, -0.1, 5000)),
    ],
)
def test_distances_are_geodesic(shop, crs, transform):
    shop.write("in.tif", np.ones((101, 101)), transform, rasterio.CRS.from_user_input(crs))
    meters = shop.result("spread in.tif --from cell:0,0")
    assert shop.err == ""
    to_lonlat = pyproj.Transformer.from_crs(crs, 4326, always_xy=True).transform
    for row, col in [(0, 100), (100, 0), (100, 100)]:
        ends = [
            *to_lonlat(*transform * (0.5, 0.5)),
            *to_lonlat(*transform * (col + 0.5, row + 0.5)),
        ]
        assert meters[row, col] == pytest.approx(pyproj.Geod(ellps="WGS84").inv(*ends)[2], rel=1e-3)


def test_doubtful_distances_are_refused_or_noted(shop):
    shop.write("degrees.tif", np.ones((2, 2)), Affine(1e-4, 0, 204.9, 0, -1e-4, 19.7), None)
    shop.refuses("spread degrees.tif --from edge -o out.tif", saying="--crs EPSG:4326")
    assert shop.json("info degrees.tif")["crs"] is None
    assert marked(shop, "lonlat:-155.09985,19.69995 --crs EPSG:4326", "degrees.tif") == [[0, 1]]
    shop.write("meters.tif", np.ones((2, 2)), crs=None)
    assert shop.result("spread meters.tif --from cell:0,0")[0, 1] == 10
    assert "taken as meters" in shop.err
    shop.refuses("spread meters.tif --from edge --crs EPSG:4326 -o out.tif", saying="not latitudes")


def test_every_way_to_name_a_cell(flat):
    x, y = flat.utm * (2.5, 1.5)
    lon, lat = TO_LONLAT(x, y)
    Path("xy.csv").write_text(f"name,X,Y\nhome,{x},{y}\n")
    Path("ll.csv").write_text(f"Homes\nLatitude;Longitude\n{lat};{lon}\n".replace(".", ","))
    Path("ll.json").write_text(json.dumps({"type": "Point", "coordinates": [lon, lat]}))
    with shapefile.Writer("ll") as file:
        file.field("name")
        file.point(lon, lat)
        file.record("home")
    Path("ll.prj").write_text(pyproj.CRS(4326).to_wkt("WKT1_ESRI"))
    flat.write(
        "fine.tif",
        [[0, 0], [0, 7]],
        flat.utm * Affine.translation(2, 1) * Affine.scale(0.25),
        nodata=-1,
    )
    corner = "{},{}".format(*flat.utm * (2, 1))
    files = ["xy.csv", "ll.csv", "ll.json", "ll.shp", "fine.tif"]
    for place in [f"{x},{y}", corner, f"lonlat:{lon},{lat}", "cell:1,2", *files]:
        assert marked(flat, place) == [[1, 2]], place
    assert len(marked(flat, "edge --from cell:2,2")) == 25


def test_negative_coordinates_and_a_south_up_edge(shop):
    shop.write("in.tif", np.ones((3, 3)), Affine(10, 0, -1000, 0, 10, -1000))
    assert marked(shop, "-990,-990") == [[0, 1]]


def test_lines_touch_and_polygons_keep_their_holes(flat):
    flat.features("line.json", ("LineString", [(0.5, 0.2), (2.5, 1.6), (2.5, -9)]))
    assert marked(flat, "line.json") == [[0, 0], [0, 1], [0, 2], [1, 1], [1, 2]]
    outer = [(0.5, 0.5), (3.5, 0.5), (3.5, 3.5), (0.5, 3.5), (0.5, 0.5)]
    hole = [(1.2, 1.2), (1.8, 1.2), (1.8, 1.8), (1.2, 1.8), (1.2, 1.2)]
    speck = [(6.1, 4.1), (6.2, 4.1), (6.2, 4.2), (6.1, 4.1)]
    flat.features("area.json", ("MultiPolygon", [[outer, hole], [speck]]))
    ring = [[row, col] for row in range(3) for col in range(3) if (row, col) != (1, 1)]
    assert marked(flat, "area.json") == [*ring, [4, 6]]


def test_bad_places(flat):
    lon, lat = TO_LONLAT(500_005, 4_999_995)
    Path("bare.csv").write_text("500005,4999995\n")
    Path("cut.shp").write_bytes(b"\0\0\x27\x0a" + b"\1" * 120)
    flat.write("nad27.tif", np.ones((2, 2)), crs="EPSG:2343")
    flat.write("holes.tif", [[1.0, -1, -2]], nodata=-1)
    for arguments, cause in [
        ("in.tif --from 1,2", "spans x 500000 to 500080, y 4999940 to 5000000 in EPSG:32610"),
        ("in.tif --from 4999995,500005", "swapped"),
        (f"in.tif --from lonlat:{lat},{lon}", "swapped"),
        ("in.tif --from cell:6,0", "6 x 8 cells"),
        ("in.tif --from bare.csv", "needs a header"),
        ("in.tif --from cut.shp", "cut short"),
        (
            "in.tif --from nad27.tif",
            "gdalwarp -t_srs EPSG:32610 -ot Float32 -dstnodata nan nad27.tif",
        ),
        (f"nad27.tif --from lonlat:{lon},{lat}", "datum shift"),
        ("holes.tif --from edge", "holes.tif: the cost at row 0, column 2 is negative"),
    ]:
        flat.refuses("spread", arguments, "-o out.tif", saying=cause)
    flat.refuses("flood holes.tif --from cell:0,1 -o out.tif", saying="is on nodata")
    assert "left out: 1" in flat.json("flood holes.tif --from edge -o out.tif")["warnings"][0]


@pytest.mark.parametrize(
    ("crs", "x", "y"), [(27700, 4e5, 3e5), (26710, 5e5, 5e6), (2263, 1e6, 2e5), (3035, 4e6, 3e6)]
)
def test_esri_text_and_a_code_are_one_system(shop, crs, x, y):
    transform = Affine(10, 0, x, 0, -10, y)
    shop.write("in.tif", np.ones((2, 2)), transform, f"EPSG:{crs}")
    shop.write("from.asc", [[0.0, 1], [0, 0]], transform, f"EPSG:{crs}", driver="AAIGrid")
    assert marked(shop, "from.asc") == [[0, 1]]


def test_a_datum_shift_is_applied(shop):
    shop.write(
        "in.asc", np.ones((9, 9)), Affine(20, 0, 4e5, 0, -20, 3e5), "EPSG:27700", driver="AAIGrid"
    )
    lon, lat = pyproj.Transformer.from_crs(27700, 4326, always_xy=True).transform(400_090, 299_910)
    assert marked(shop, f"lonlat:{lon},{lat}", "in.asc") == [[4, 4]]


def test_elevation_on_another_grid_is_interpolated(flat):
    ramp = np.tile(np.arange(5) * 3.0, (4, 1))
    flat.write("ramp.tif", ramp, flat.utm * Affine.translation(-3, -3) * Affine.scale(3))
    times = flat.result("spread in.tif --from cell:0,0 --elevation ramp.tif")
    assert_allclose(times[0], np.arange(8) * 10 * np.exp(0.35))


def test_routes_and_nearest_sources(flat):
    ends = "--from cell:0,0 --from cell:0,7 --to cell:2,2 --to cell:5,0"
    flat.run("spread in.tif", ends, "--limit 45 --route r.json --nearest near.npy -o out.tif")
    assert_array_equal(np.load("near.npy")[[0, 5]], [[1] * 4 + [2] * 4, [nan] * 8])
    found, missing = json.loads(Path("r.json").read_text())["features"]
    diagonal = [TO_LONLAT(*flat.utm * (at, at)) for at in (0.5, 1.5, 2.5)]
    assert_allclose(found["geometry"]["coordinates"], diagonal, atol=1e-7, rtol=0)
    assert [found["properties"][key] for key in ("length", "time")] == pytest.approx([800**0.5] * 2)
    assert (missing["geometry"], missing["properties"]["status"]) == (None, "no route")
    flat.write("bare.tif", np.ones((1, 2)), crs=None)
    flat.run("spread bare.tif --from cell:0,0 --to cell:0,1 --route r.json -o out.tif")
    assert "raster's own coordinates" in flat.err and "500015" in Path("r.json").read_text()


def test_erode_and_flood(shop):
    shop.write("in.tif", [[0, 1, 1, -1, 7]], nodata=-1)
    assert_array_equal(shop.result("erode in.tif"), [[0, 1, 2, nan, inf]])
    assert_array_equal(shop.result("erode in.tif --outside empty"), [[0, 1, 1, nan, 1]])
    shop.write("in.tif", [[0, 3, 1, 7]])
    Path("a.csv").write_text("level (m);time (s)\n0;0\n6,0;1800\n")
    Path("b.csv").write_text("0,0\n0.5h,6\n")
    for curve in ["0:0,30min:6", "a.csv", "b.csv"]:
        minutes = shop.result("flood in.tif --from cell:0,0 --speed 0.1 --level", curve)
        assert_allclose(minutes, [[0, 15, 15 + 10 / 6, inf]])


def test_arrival(shop):
    for seconds, depths in [(90, [0.7, 0.1, -1, 0, -1]), (120, [0, 2, 0.7, 0.6, -1])]:
        shop.write(f"depth_{seconds}.tif", np.float32([depths]), nodata=-1)
    series = "arrival --threshold 0.7 --time-unit s --time-zero 0 depth_120.tif depth_90.tif"
    assert_allclose(shop.result(series), [[1.5, 1.5 + 0.5 * 0.6 / 1.9, 2, inf, nan]])
    assert "--margin 1.5min" in shop.err
    shop.write("other_30.tif", np.ones((2, 2)))
    for name, cause in [
        ("last.tif", "no number"),
        ("run2_60.tif", "ambiguous"),
        ("d090.tif", "the same as"),
    ]:
        shop.write(name, np.ones((1, 5)))
        shop.refuses(series, name, "-o out.tif", saying=f"{name}: its ")
        assert cause in shop.err
    shop.refuses(series, "other_30.tif -o out.tif", saying="its grid is not")


def test_hilo_floods_as_scikit_image_reconstructs(shop, data):
    path = data / "hilo" / "hilo_grid_1_3_arsec.tif"
    land = shop.read(path)
    seed = np.pad(np.full(np.subtract(land.shape, 2), land.max()), 1, constant_values=-inf)
    expected = reconstruction(np.maximum(seed, land), land, "erosion")
    assert_array_equal(shop.result("flood", path, "--from edge --crs EPSG:4326"), expected)


def test_landfire_spreads_as_scikit_image_does(shop, data):
    path = data / "landfire" / "LC20_Elev_220.tif"
    cost = shop.read(path)
    expected = MCP_Geometric(np.nan_to_num(cost, nan=inf), sampling=(30, 30)).find_costs(
        [(200, 300)]
    )[0]
    ours = shop.result("spread", path, "--from cell:200,300 --corners any")
    assert_allclose(ours, np.where(np.isnan(cost), nan, expected), rtol=1e-12)


def test_seaside_arrival(shop, data):
    paths = (data / "seaside" / "tsunami_inundation").glob("[0-9]*.asc")
    paths = sorted(paths, key=lambda path: int(path.stem))
    depths = np.array([np.loadtxt(path, skiprows=6).clip(0) for path in paths])
    is_reached = (depths >= 0.5).any(0)
    step = (depths >= 0.5).argmax(0)[is_reached]
    before, after = (depths[(at, *is_reached.nonzero())] for at in (step - 1, step))
    minutes = shop.result("arrival", *paths, "--threshold 0.5 --time-unit s")
    assert_array_equal(np.isfinite(minutes), is_reached)
    # There is a step at the end of each half minute.
    assert_allclose(minutes[is_reached], (step + (0.5 - before) / (after - before)) / 2)


@pytest.mark.parametrize(
    ("first", "west", "columns"),
    [(0, -20, [0, 1, 34, 35]), (0, 160, [16, 17, 18, 19]), (-180, 160, [0, 1, 34, 35])],
)
@pytest.mark.parametrize("crs", ["EPSG:4326", "EPSG:4269"])
def test_a_polygon_across_a_global_grids_seam(shop, crs, first, west, columns):
    shop.write("in.tif", np.ones((18, 36)), Affine(10, 0, first, 0, -10, 90), crs)
    ring = [(west, 1), (west + 40, 1), (west + 40, 9), (west, 9), (west, 1)]
    Path("box.json").write_text(json.dumps({"type": "Polygon", "coordinates": [ring]}))
    assert marked(shop, "box.json") == [[8, col] for col in columns]
    assert shop.err == ""


def test_a_stated_unit_is_never_ignored(flat):
    Path("feet.csv").write_text("hours,level (ft)\n0,0\n1,4\n")
    flat.run("flood in.tif --from edge --level feet.csv -o out.tif")
    assert "levels in ft, so they are converted to meters" in flat.err
    flat.write("depth_90s.tif", [[1.0]])
    arrival = "arrival depth_90s.tif --threshold 1 --time-unit"
    flat.refuses(arrival, "h -o out.tif", saying="a time in s, but the unit of time is set to h")
    assert flat.result(arrival, "s")[0, 0] == 1.5
