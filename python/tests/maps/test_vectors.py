"""Vector formats and archives, on files that GDAL writes."""

import sqlite3
import struct
import zipfile
from pathlib import Path

import geopandas
import numpy as np
import pandas as pd
import pytest
import rasterio.features
import shapefile
import shapely
from numpy.testing import assert_array_equal
from shapely import GeometryCollection, LineString, MultiPoint, MultiPolygon, Point, box
from shapely.affinity import affine_transform

SHAPE = (20, 20)


@pytest.fixture(autouse=True)
def base(shop):
    shop.write("base.tif", np.full(SHAPE, 99.0))


def save(shop, path, shapes, crs=32610, columns=None, **options):
    """Shapes in columns and rows of the usual grid."""
    placed = [shape and affine_transform(shape, shop.utm.to_shapely()) for shape in shapes]
    frame = geopandas.GeoDataFrame(columns or {}, geometry=placed, crs=32610)
    if path.endswith(".kml"):
        options["driver"] = "KML"
    frame.to_crs(crs).to_file(path, **options)


def marked(shop, place):
    return shop.result("spread base.tif --from", Path(place)) == 0


def cells(shop, place):
    return np.argwhere(marked(shop, place)).tolist()


def people(shop, path):
    shop.run("evacuate --hazard base.tif --safe edge -o study --people", path)
    return pd.read_csv("study/people.csv", keep_default_na=False)


def pack(name, files):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        for inner, path in files.items():
            archive.write(path, inner)


@pytest.mark.parametrize("name", ["a.gpkg", "a.kml", "a.geojson", "a.shp", "a.shp.zip"])
@pytest.mark.parametrize("crs", [32610, 4326, 3857])
def test_polygons_mark_what_gdal_burns(shop, name, crs):
    island = box(3.2, 3.2, 4.8, 4.8)
    ring = box(0.2, 0.2, 8.2, 8.2) - box(2.2, 2.2, 6.2, 6.2)
    overlapping = [box(10.2, 10.2, 16.2, 16.2) - box(11.2, 11.2, 12.2, 12.2), box(13.2, 13, 19, 19)]
    parts = [ring, island, *overlapping]
    save(shop, name, [shapely.force_3d(MultiPolygon(parts), 7)], crs)
    assert_array_equal(marked(shop, name), rasterio.features.rasterize(parts, SHAPE))


@pytest.mark.parametrize("name", ["a.gpkg", "a.kml", "a.geojson"])
def test_mixed_and_missing_shapes(shop, name):
    nested = GeometryCollection([MultiPoint([(1.5, 1.5)]), LineString([(3.5, 2.5), (4.5, 2.5)])])
    save(shop, name, [Point(0.5, 0.5), None, nested])
    assert cells(shop, name) == [[0, 0], [1, 1], [2, 3], [2, 4]]


@pytest.mark.parametrize("name", ["a.gpkg", "a.kml", "a.geojson", "a.shp", "a.shp.zip"])
def test_attributes_are_read(shop, name):
    columns = {"name": ["Peñón & <co>", "대피소"], "people": [2.5, 40]}
    save(shop, name, [Point(5.5, 5.5), Point(7.5, 7.5)], columns=columns)
    table = people(shop, name)
    assert (list(table.name), list(table.people)) == (columns["name"], columns["people"])


def test_a_geopackage_with_several_layers_needs_a_choice(shop):
    for row, layer in enumerate(["roads", 'a "b": c']):
        save(shop, "all.gpkg", [Point(0.5, row + 0.5)], layer=layer)
    assert cells(shop, "all.gpkg:roads") == [[0, 0]]
    assert cells(shop, 'all.gpkg:a "b": c') == [[1, 0]]
    spread = "spread base.tif -o out.tif --from"
    shop.refuses(spread, "all.gpkg", saying='several layers: roads, a "b": c')
    shop.refuses(spread, "all.gpkg:rail", saying="no layer `rail`, only roads")
    shop.refuses(spread, "base.tif:roads", saying="no layers")
    pack("all.zip", {"data/all.gpkg": "all.gpkg"})
    assert cells(shop, "all.zip:roads") == cells(shop, "all.zip:all.gpkg:roads") == [[0, 0]]


def test_edits_in_a_geopackages_log_count_once_they_are_committed(shop):
    points = [Point(col + 0.5, 0.5) for col in range(3)]
    save(shop, "a.gpkg", points, columns={"note": list("abc")}, SPATIAL_INDEX="NO")
    editor = sqlite3.connect("a.gpkg", isolation_level=None)
    editor.executescript("PRAGMA journal_mode=WAL; PRAGMA cache_size=1; DELETE FROM a WHERE fid=1")
    editor.executescript("BEGIN; DELETE FROM a WHERE fid=2; UPDATE a SET note=zeroblob(900000)")
    assert Path("a.gpkg-wal").stat().st_size > 500_000
    assert cells(shop, "a.gpkg") == [[0, 1], [0, 2]]
    editor.close()
    assert cells(shop, "a.gpkg") == [[0, 1], [0, 2]]
    assert not Path("a.gpkg-wal").exists()


def test_a_geopackages_view_is_read_unless_it_never_ends(shop):
    save(shop, "a.gpkg", [Point(0.5, 0.5), Point(1.5, 0.5)])
    forever = "WITH RECURSIVE n(i) AS (SELECT 9 UNION ALL SELECT i FROM n) SELECT max(i) FROM n"
    editor = sqlite3.connect("a.gpkg", isolation_level=None)
    editor.execute("DELETE FROM gpkg_geometry_columns")
    editor.execute("INSERT INTO gpkg_geometry_columns VALUES ('v', 'geom', 'POINT', 32610, 0, 0)")
    editor.execute("CREATE VIEW v AS SELECT * FROM a WHERE fid = 2")
    assert cells(shop, "a.gpkg") == [[0, 1]]
    editor.executescript(f"DROP VIEW v; CREATE VIEW v AS SELECT * FROM a WHERE fid = ({forever})")
    editor.close()
    shop.refuses("spread base.tif --from a.gpkg -o out.tif", saying="takes too long")


def test_deep_nesting_is_refused(shop):
    save(shop, "deep.gpkg", [Point(0, 0)], SPATIAL_INDEX="NO")
    editor = sqlite3.connect("deep.gpkg", isolation_level=None)
    blob = b"GP\0\1\0\0\0\0" + struct.pack("<BII", 1, 7, 1) * 100_000
    editor.execute("UPDATE deep SET geom = ?", [blob])
    editor.close()
    Path("deep.kml").write_text("<kml>" + "<Folder>" * 100_000)
    Path("deep.osm").write_text("<osm>" + "<way>" * 100_000)
    collection = '{"type": "GeometryCollection", "geometries": ['
    Path("deep.json").write_text(collection * 2000 + "]}" * 2000)
    study = "evacuate --hazard base.tif --safe edge -o study --roads"
    for name in ["deep.gpkg", "deep.kml", "deep.osm"]:
        shop.refuses(study, name, saying="nested more than 64 deep")
    shop.refuses(study, "deep.json", saying="recursion limit")


def test_a_zip_gives_its_one_dataset_or_the_one_named(shop):
    save(shop, "p.shp", [Point(2.5, 1.5)], 4326)
    files = {f"a/b/P{path.suffix.upper()}": path for path in Path().glob("p.*")}
    files |= {"__MACOSX/a/b/._P.SHP": "p.dbf", "readme.txt": "p.prj", "preview.png": "p.prj"}
    pack("one.zip", files)
    assert cells(shop, "one.zip") == [[1, 2]]
    pack("two.zip", files | {"dem.tif": "base.tif"})
    shop.refuses("spread base.tif --from two.zip -o out.tif", saying="a/b/P.SHP, dem.tif")
    for name in ["P", "P.SHP", "a/b/P.SHP"]:
        assert cells(shop, f"two.zip:{name}") == [[1, 2]]
    assert shop.json("info two.zip")["max"] == 99
    shop.refuses("info two.zip:other", saying="holds no `other`")
    shop.refuses("info one.zip:P.SHP", saying="a raster is needed")


def test_a_zip_that_is_damaged_or_too_large_is_refused(shop):
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr("m.csv", "1,2\n3,4\n")
    whole = Path("a.zip").read_bytes()
    size = whole.index(b"PK\1\2") + 24
    for contents, cause in [
        (whole.replace(b"3,4", b"3,5"), "checksum"),
        (whole[:-30], "cut short"),
        (whole[:size] + struct.pack("<I", 4_200_000_000) + whole[size + 4 :], "limit of 4 GB"),
        (whole[:size] + struct.pack("<I", 4) + whole[size + 4 :], "larger than its declared"),
    ]:
        Path("a.zip").write_bytes(contents)
        shop.refuses("info a.zip", saying=cause)


def test_kml_as_google_earth_saves_it(shop):
    lon, lat = (
        geopandas.GeoSeries([Point(shop.utm * (2.5, 1.5))], crs=32610).to_crs(4326)[0].coords[0]
    )
    text = f"""<?xml version="1.0"?><kml xmlns="http://www.opengis.net/kml/2.2"><Document>
        <Style><IconStyle><scale>1,1</scale></IconStyle></Style>
        <Folder><name>Folder</name><Placemark><name><![CDATA[A & B]]></name>
        <LookAt><longitude>0</longitude></LookAt>
        <ExtendedData><Data name="people"><value>7</value></Data></ExtendedData>
        <Point><coordinates> {lon}, {lat}, 0 </coordinates></Point></Placemark></Folder>
        </Document></kml>"""
    Path("doc.kml").write_text(text, "utf-16")
    pack("a.kmz", {"doc.kml": "doc.kml", "files/icon.png": "base.tif"})
    assert cells(shop, "a.kmz") == [[1, 2]]
    assert people(shop, "a.kmz")[["name", "people"]].values.tolist() == [["A & B", 7]]
    Path("doc.kml").write_text(text.replace(f"{lon}", f"{lon}".replace(".", ",")))
    shop.refuses("spread base.tif --from doc.kml -o out.tif", saying="placemark 1")
    Path("doc.kml").write_text(text.replace("</Style>", "</Style><NetworkLink/>"))
    shop.refuses("spread base.tif --from doc.kml -o out.tif", saying="links to files outside")


@pytest.mark.parametrize(
    ("name", "codec", "cpg", "driver"),
    [
        ("Peñón", "latin1", "88591", 0),
        ("Łódź", "cp1250", "ANSI 1250", 0),
        ("대피소", "cp949", "CP949", 87),
        ("避難所", "cp932", None, 19),
        ("Школа", "cp866", None, 38),
        ("Peñón", "cp850", None, 2),
        ("Peñón", "utf8", None, 87),
        ("Peñón", "cp1252", None, 0),
    ],
)
def test_names_follow_the_code_page(shop, name, codec, cpg, driver):
    with shapefile.Writer("p", encoding=codec) as file:
        file.field("name", "C", 20)
        file.point(*shop.utm * (5.5, 5.5))
        file.record(name)
    table = bytearray(Path("p.dbf").read_bytes())
    table[29] = driver
    Path("p.dbf").write_bytes(table)
    if cpg:
        Path("p.cpg").write_text(cpg)
    assert list(people(shop, "p.shp").name) == [name]


def test_deleted_records_bad_unused_fields_and_a_missing_table(shop):
    columns = {"built": ["20200505"] * 2, "name": ["gone", "kept"], "people": [1, 2]}
    save(shop, "p.shp", [Point(4.5, 4.5), Point(5.5, 5.5)], columns=columns)
    whole = Path("p.dbf").read_bytes().replace(b" 20200505", b"*20200505", 1)
    for kind in b"DNML?":
        Path("p.dbf").write_bytes(whole[:43] + bytes([kind]) + whole[44:].replace(b"2020", b"0x/0"))
        assert cells(shop, "p.shp") == [[5, 5]] and shop.err == ""
        assert list(people(shop, "p.shp").people) == [2]
    Path("p.dbf").unlink()
    shop.refuses("evacuate --hazard base.tif -o study --people p.shp", saying="counts of people")
    assert len(people(shop, "p.shp --people-column none")) == 2


def test_unused_columns_of_text_are_not_read(shop):
    x, y = shop.utm * (0.5, 0.5)
    Path("p.csv").write_text(f'x,y,wards\n{x:.1f},{y:.1f},"1,5\nand\nmore\nlines"\n')
    shop.features("p.json", ("Point", (0.5, 0.5)), properties=[{"area": 1}])
    Path("p.json").write_text(Path("p.json").read_text().replace('"area": 1', '"area": 1e999'))
    assert cells(shop, "p.csv") == cells(shop, "p.json") == [[0, 0]]


def test_rings_that_wind_the_wrong_way_keep_their_hole(shop):
    ring = shapely.geometry.polygon.orient(box(0, 0, 3, 3) - box(1, 1, 2, 2), -1)
    with shapefile.Writer("p") as file:
        file.field("id", "N")
        file.poly([[shop.utm * at for at in r.coords] for r in [*ring.interiors, ring.exterior]])
        file.record(1)
    assert_array_equal(marked(shop, "p.shp"), rasterio.features.rasterize([ring], SHAPE))


def osm(shop, ways):
    """Each way is its tags, and its points in columns and rows."""
    nodes, lines = [], []
    for tags, points in ways:
        places = geopandas.GeoSeries([Point(shop.utm * at) for at in points], crs=32610).to_crs(
            4326
        )
        ids = range(len(nodes) + 1, len(nodes) + 1 + len(points))
        nodes += [
            f'<node id="{n}" lon="{p.x}" lat="{p.y}"/>' for n, p in zip(ids, places, strict=True)
        ]
        inner = [f'<nd ref="{n}"/>' for n in ids] + [
            f'<tag k="{k}" v="{v}"/>' for k, v in tags.items()
        ]
        lines.append(f'<way id="{len(lines) + 1}">{"".join(inner)}</way>')
    # Overpass may list the nodes last.
    Path("a.osm").write_text("\n".join(['<osm version="0.6">', *lines, *nodes, "</osm>"]))


def walked(shop, roads, safe="edge"):
    shop.run("evacuate --hazard base.tif -o study --safe", safe, "--roads", roads)
    return np.isfinite(shop.read("study/walk.tif"))


def test_openstreetmap_gives_the_ways_that_can_be_walked(shop):
    kinds = [
        ({"highway": "residential"}, True),
        ({"highway": "motorway"}, False),
        ({"highway": "motorway", "foot": "yes"}, True),
        ({"highway": "primary", "foot": "no"}, False),
        ({"highway": "service", "access": "private"}, True),
        ({"highway": "service", "access": "no"}, False),
        ({"highway": "construction", "foot": "yes"}, False),
        ({"waterway": "river"}, False),
    ]
    rows = range(2, 18, 2)
    # One end of each is 20 km away, and neither is on the grid.
    ways = [
        (tags, [(-9, row + 0.5), (2000, row + 0.5)])
        for row, (tags, _) in zip(rows, kinds, strict=True)
    ]
    osm(shop, [*ways, ({"highway": "path"}, [(100, 100), (101, 101)])])
    Path("a.osm").write_text(Path("a.osm").read_text().replace("<nd ", '<nd ref="999"/><nd ', 1))
    found = walked(shop, "a.osm")[1:-1, 10]
    assert list(np.flatnonzero(found) + 1) == [
        row for row, (_, is_open) in zip(rows, kinds, strict=True) if is_open
    ]
    assert "left out" not in shop.err
    shop.refuses("spread base.tif --from a.osm -o out.tif", saying="only as roads")


def test_outside_vectors_read_as_gdal_reads_them(shop, data):
    for name in ["population.gpkg", "safe_area.gpkg", "SeasideGauges.kml"]:
        frame = geopandas.read_file(data / "agency" / name)
        west, south, east, north = frame.total_bounds
        size = max(east - west, north - south) / 287
        grid = rasterio.Affine(size, 0, west - 3.3 * size, 0, -size, north + 3.3 * size)
        shop.write("base.tif", np.ones((300, 300)), grid, frame.crs)
        expected = rasterio.features.rasterize(frame.geometry, (300, 300), transform=grid)
        assert_array_equal(marked(shop, data / "agency" / name), expected, name)


def test_an_outside_extract_has_the_roads_that_gdal_finds(shop, data):
    grid = rasterio.Affine(10, 0, 496_100, 0, -10, 6_711_700)
    shop.write("base.tif", np.full((300, 300), 99.0), grid, "EPSG:3067")
    path = data / "agency/test.osm.pbf"
    lines = geopandas.read_file(path, layer="lines")
    is_closed = lines.other_tags.fillna("").str.contains('"foot"=>"no"|"access"=>"no"')
    lines = lines[lines.highway.notna() & ~is_closed]
    lines[~lines.highway.str.contains("motorway|construction")].to_file("roads.gpkg")
    ours, theirs = (walked(shop, roads, "lonlat:26.95,60.53") for roads in [path, "roads.gpkg"])
    assert (ours != theirs).sum() < 0.01 * theirs.sum()


def test_damaged_layers_are_read_or_refused_but_never_crash(shop, rng):
    ring = box(1, 1, 9, 9) - box(3, 3, 5, 5)
    for name in ["a.gpkg", "a.kml", "a.shp.zip", "b.shp"]:
        save(shop, name, [ring], columns={"name": ["a"]})
    for name in ["a.gpkg", "a.kml", "a.shp.zip", "b.shp"]:
        whole = np.fromfile(name, "u1")
        for _ in range(150):
            damaged = whole.copy()
            damaged[rng.choice(np.flatnonzero(whole), 3)] = rng.choice([0, 1, 57, 127, 255], 3)
            damaged.tofile(name)
            assert shop.status("spread base.tif -o out.tif --from", name) in (0, 2)
