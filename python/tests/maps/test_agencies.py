"""Tables, perimeters and streets, as agencies publish them."""

import bz2
import json
import re
import struct
import subprocess
import sys
import zipfile
from pathlib import Path

import geopandas
import numpy as np
import openpyxl
import pyproj
import pytest
from scenes import points
from shapely import LineString, box

import sandtide

TO_LONLAT = pyproj.Transformer.from_crs(32610, 4326, always_xy=True).transform
LON, LAT = TO_LONLAT(500_015, 4_999_995)


def source(shop, name):
    """The cells of a row of three that a file marks."""
    shop.write("c.tif", np.ones((1, 3)))
    return np.flatnonzero(shop.result("spread c.tif --from", Path(name)) == 0).tolist()


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)


def sexagesimal(degrees):
    minutes, seconds = divmod(abs(degrees) * 3600, 60)
    return f"{minutes // 60:.0f}°{minutes % 60:.0f}'{seconds:.3f}"


@pytest.mark.parametrize(
    ("header", "encoding"),
    [
        ("名称,緯度,経度", "cp932"),
        ("대피소명,위도,경도", "utf-8-sig"),
        ("Nombre,LATITUD,LONGITUD", "cp1252"),
        ("nom,Latitude (WGS84),Longitude (WGS84)", "utf8"),
        ("name,latitude_deg,longitude_deg", "utf8"),
        ("Shelters of the county\n\nname,Site Lat,Site Long", "utf-16"),
    ],
)
def test_headings_name_the_axes_in_many_ways(shop, header, encoding):
    Path("s.csv").write_text(f"{header}\nA,{LAT},{LON}\n", encoding=encoding)
    assert source(shop, "s.csv") == [1]


@pytest.mark.parametrize(
    "text",
    [
        f"name;lat;lon\nA;{sexagesimal(LAT)} N;{sexagesimal(LON)} W",
        f"name;Latitud Norte;Longitud Oeste\nA;{LAT};{-LON}",
        f"name;lat;lon\n;N;W\nA;{LAT};{-LON}",
        f'name,geo_point_2d\nA,"{LAT}, {LON}"',
        'x,y\n"500,015.5",4999995',
        f"name,WKT\nA,POINT ({LON} {LAT})",
        f"name,lat,lon\nA,{LAT},{LON}\nname,lat,lon\nB,{LAT},{LON}",
        f"name,lat,lon\nA,{LAT},{LON}\nB,,\nC,-,-",
    ],
)
def test_one_place_in_many_spellings(shop, text):
    Path("s.csv").write_text(text + "\n", encoding="utf8")
    assert source(shop, "s.csv") == [1]


def test_two_pairs_of_coordinates_are_offered(shop):
    Path("s.csv").write_text(f"HomeLat,HomeLon,WorkLat,WorkLon\n{LAT},{LON},0,0\n")
    for columns in ["HomeLon,HomeLat", "homelat,homelon", "lonlat:HomeLon,HomeLat"]:
        assert source(shop, f"s.csv:{columns}") == [1]
    offer = "`:HomeLon,HomeLat` or `:WorkLon,WorkLat`"
    shop.refuses("spread c.tif --from s.csv -o o.tif", saying=offer)
    shop.refuses("spread c.tif --from s.csv:A,B -o o.tif", saying="columns `A` and `B`")


def test_a_blank_place_is_left_out_for_a_refuge_and_never_for_people(shop):
    shop.write("h.tif", np.full((1, 3), 9.0))
    Path("s.csv").write_text(f"name,lat,lon\nA,{LAT},{LON}\nB,,\n")
    shop.run("evacuate --hazard h.tif --safe s.csv -o study")
    assert "s.csv" in shop.err and "left out" in shop.err
    shop.refuses("evacuate --hazard h.tif --safe edge --people s.csv -o study", saying="line 3")


def test_a_workbook_is_read_like_its_sheet(shop):
    rows = [["Shelters, 2025"], [], ["Name", "Longitude", "Latitude"], ["A", LON, LAT]]
    workbook("one.xlsx", Notes=[["Read me"]], List=rows)
    assert source(shop, "one.xlsx") == [1]
    workbook("two.xlsx", North=rows, South=[*rows[:3], ["B", "here", LAT]])
    assert source(shop, "two.xlsx:north") == [1]
    shop.refuses("spread c.tif --from two.xlsx -o o.tif", saying="North")
    shop.refuses("spread c.tif --from two.xlsx:South -o o.tif", saying="line 4: `here`")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x,y\n500015,49\x0099995\n", "NUL"),
        ("lat,lon\n45.1,128.37.08\n", "line 2"),
    ],
)
def test_a_damaged_table_names_its_cause(shop, text, cause):
    shop.write("c.tif", np.ones((1, 3)))
    Path("s.csv").write_text(text)
    shop.refuses("spread c.tif --from s.csv -o o.tif", saying=cause)


@pytest.mark.parametrize(
    ("times", "flags"),
    [
        ([60, 10, 0], ""),
        ([3600, 600, 0], "--hazard-unit s"),
        (["2019-10-31 20:00", "2019-10-31 19:10", "2019-10-31 19:00"], ""),
        ([1572552000000, 1572549000000, 1572548400000], ""),
    ],
)
def test_each_perimeter_has_its_own_time_and_the_earliest_holds(shop, times, flags):
    shapes = [box(500_000, 4_999_000, 500_000 + width, 5_000_000) for width in (1500, 500, 50)]
    fire = geopandas.GeoDataFrame({"when": times}, geometry=shapes, crs=32610)
    fire.to_file("fire.gpkg")
    homes = points(shop, "p.csv", (20.5, 50.5), (100.5, 50.5), values=[1, 2])
    line = f"--people {homes} --delay 20 --safe=501605,4999495 -o study {flags}"
    found = shop.json("evacuate --hazard fire.gpkg --hazard-time when", line)
    assert (found["trapped"], found["hazard_range_min"]) == (1, [0, 60])
    assert found["settings"]["hazard_time_column"] == "when"
    options = {"people": homes, "safe": "501605,4999495", "hazard_unit": "s" if flags else None}
    assert sandtide.evacuate(fire, hazard_time="when", delay=20, **options).summary["trapped"] == 1


def downloads():
    """One street of 300 m, as each service gives it."""
    ends = [TO_LONLAT(x, 4_999_995) for x in (500_005, 500_305)]
    nodes = [{"id": id, "lon": lon, "lat": lat} for id, (lon, lat) in enumerate(ends, 1)]
    way = {"type": "way", "id": 1, "nodes": [1, 2], "tags": {"highway": "residential"}}
    tag = '<tag k="highway" v="residential"/>'
    inline = "".join('<nd ref="{id}" lon="{lon}" lat="{lat}"/>'.format(**node) for node in nodes)
    apart = "".join('<node id="{id}" lon="{lon}" lat="{lat}"/>'.format(**node) for node in nodes)
    plain = f'<osm>{apart}<way id="1"><nd ref="1"/><nd ref="2"/>{tag}</way></osm>'
    names = {"crs": "graph", "x": "node", "y": "node", "highway": "edge"}
    keys = "".join(f'<key id="{n}" for="{owner}" attr.name="{n}"/>' for n, owner in names.items())
    node = '<node id="{id}"><data key="x">{lon}</data><data key="y">{lat}</data></node>'
    graph = "".join(node.format(**own) for own in nodes) + '<data key="crs">epsg:4326</data>'
    graph += """<edge source="1" target="2"><data key="highway">['path', 'steps']</data></edge>"""
    elements = {
        "a.json": [*({"type": "node"} | own for own in nodes), way],
        "geom.json": [way | {"geometry": [{"lon": lon, "lat": lat} for lon, lat in ends]}],
    }
    return {
        "geom.osm": f'<osm><way id="1">{inline}{tag}</way></osm>'.encode(),
        "a.osm.bz2": bz2.compress(plain.encode()),
        "a.graphml": f"<graphml>{keys}<graph>{graph}</graph></graphml>".encode(),
        **{
            name: json.dumps({"version": 0.6, "generator": "Overpass", "elements": own}).encode()
            for name, own in elements.items()
        },
    }


@pytest.mark.parametrize("name", downloads())
def test_streets_as_they_are_downloaded(shop, name):
    Path(name).write_bytes(downloads()[name])
    shop.write("h.tif", np.full((1, 31), 99.0))
    homes = points(shop, "p.csv", (0.5, 0.5))
    line = f"--roads {name} --people {homes} --safe cell:0,30 --speed 1 -o study"
    shop.run("evacuate --hazard h.tif", line)
    walk = Path("study/people.csv").read_text().splitlines()
    row = dict(zip(*(text.split(",") for text in walk), strict=True))
    assert float(row["walk_min"]) == pytest.approx(5, abs=0.01)


def test_a_kmz_may_link_within_itself(shop):
    point = f"<Placemark><Point><coordinates>{LON},{LAT}</coordinates></Point></Placemark>"
    with zipfile.ZipFile("p.kmz", "w") as file:
        link = "<NetworkLink><Link><href>layers/p.kml</href></Link></NetworkLink>"
        file.writestr("doc.kml", f"<kml><Document>{link}</Document></kml>")
        file.writestr("layers/p.kml", f"<kml><Document>{point}</Document></kml>")
    assert source(shop, "p.kmz") == [1]


@pytest.mark.parametrize(
    "crs",
    [
        {"type": "name", "properties": {"name": "urn:ogc:def:crs,crs:EPSG::32610,crs:EPSG::5703"}},
        {"type": "EPSG", "properties": {"code": 32610}},
    ],
)
def test_geojson_names_its_system_in_older_ways(shop, crs):
    point = {"type": "Point", "crs": crs, "coordinates": [500_015, 4_999_995]}
    Path("p.geojson").write_text(json.dumps(point))
    assert source(shop, "p.geojson") == [1]


def test_a_shapefile_is_read_by_its_index(shop):
    lines = [LineString([(x, 4_999_999), (x, 4_999_991)]) for x in (500_005, 500_025)]
    geopandas.GeoSeries(lines, crs=32610).to_file("l.shp")
    shapes, index = (bytearray(Path(f"l.{end}").read_bytes()) for end in ("shp", "shx"))
    (second,) = struct.unpack_from(">I", index, 108)
    shapes[2 * second : 2 * second] = bytes(range(16))
    struct.pack_into(">I", shapes, 24, len(shapes) // 2)
    struct.pack_into(">I", index, 108, second + 8)
    Path("l.shp").write_bytes(shapes)
    Path("l.shx").write_bytes(index)
    assert source(shop, "l.shp") == [0, 2]


def swollen(name):
    """A small file that unpacks to 3 GB, or nests without end."""
    if name == "a.osm.bz2":
        spaces = bz2.compress(b" " * 30_000_000)
        Path(name).write_bytes(bz2.compress(b'<osm version="0.6">') + spaces * 100)
    elif name == "a.graphml":
        Path(name).write_text("<graphml>" + "<graph>" * 100_000)
    elif name == "a.json":
        Path(name).write_text('{"version":0.6,"elements":[{"type":"way","tags":' + "[" * 100_000)
    else:
        workbook(name, List=[["x", "y"], [1, 2]])
        with (
            zipfile.ZipFile(name, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as book,
            book.open("xl/padding.xml", "w") as part,
        ):
            for _ in range(110):
                part.write(bytes(10_000_000))


@pytest.mark.skipif(sys.platform != "linux", reason="sets ulimit")
@pytest.mark.parametrize("name", ["a.osm.bz2", "a.graphml", "a.json", "a.xlsx"])
def test_swollen_files_are_refused_within_a_cap_on_memory(shop, name):
    swollen(name)
    shop.write("h.tif", np.full((1, 3), 9.0))
    flag = "--people" if name == "a.xlsx" else "--roads"
    line = f"{sys.executable} -m sandtide evacuate --hazard h.tif --safe edge {flag} {name} -o s"
    done = subprocess.run(
        f"ulimit -v 1000000; {line}", shell=True, capture_output=True, text=True, check=False
    )
    assert done.returncode == 2
    assert re.search("limit|nest|more than|memory|cut short", done.stderr), done.stderr


def test_roxborough_is_studied_from_its_own_files(shop, data):
    town = data / "roxborough"
    people = f"{town}/small_population.csv:OriginLon,OriginLat"
    layers = {"roads": town / "roads.osm.pbf", "safe": town / "exits.csv", "people": people}
    flags = [part for name, path in layers.items() for part in (f"--{name}", Path(path))]
    found = shop.json("evacuate --crs EPSG:32613 -o s --hazard", town / "TOA.asc", *flags)
    study = sandtide.evacuate(town / "TOA.asc", crs="EPSG:32613", **layers)
    assert found["people"] == study.summary["people"] == 2551
    assert found["trapped"] == study.summary["trapped"]


def test_ground_beyond_a_growing_perimeter_is_not_safe_and_a_clock_is_no_duration(shop):
    shapes = [box(500_000, 4_999_000, 500_000 + width, 5_000_000) for width in (100, 500)]
    columns = {"Day": [15, 15], "Hour": [900, 1000], "Elapsed_Mi": [60, 120]}
    geopandas.GeoDataFrame(columns, geometry=shapes, crs=32610).to_file("fire.gpkg")
    line = "evacuate --hazard fire.gpkg --safe spared -o study --hazard-time"
    shop.refuses(line, "Hour", saying="`Hour` is part of a date")
    shop.refuses(line, "Elapsed_Mi", saying="still moving")
    shop.run(line, "Elapsed_Mi --hazard-buffer 0 --margin 60min")
    assert "--margin" not in shop.err
