"""Writes a few valid inputs for each fuzzer to start from."""

import bz2
import io
import json
import sqlite3
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

import geopandas
import numpy as np
import openpyxl
import shapefile
import shapely
import xarray
from pyproj import CRS
from rasterio import Affine, MemoryFile

SEPARATOR = b"@@@@"
ROAD = b"""{"type": "MultiLineString", "crs": {"type": "name", "properties": {"name": "EPSG:3857"}},
"coordinates": [[[0, 4], [9, 4]], [[3, 1], [3, 9]]]}"""
AUX = b'<PAMDataset><PAMRasterBand band="1"><Scale>2</Scale></PAMRasterBand></PAMDataset>'
SYSTEMS = [CRS(code) for code in (4326, 3857, 2227, 32632, 27700, "+proj=laea +lat_0=45")]


def command(*words: str) -> bytes:
    return subprocess.check_output([sys.executable, "-m", "sandtide", *words])


def puzzles() -> list[bytes]:
    names = [puzzle["name"] for puzzle in json.loads(command("puzzles", "--json"))["puzzles"]]
    inputs = [command("generate", name, "--seed=1", "--size=5x5") for name in names]
    return [bytes([index]) + text for index, text in enumerate([*inputs, b"YES\n2\nUL\n"])]


def raster(driver: str, dtype: str, **options: object) -> bytes:
    with MemoryFile() as memory:
        layout = {"height": 3, "width": 4, "count": 1, "transform": Affine(1, 0, 5, 0, -1, 45)}
        with memory.open(driver=driver, dtype=dtype, nodata=1, **layout, **options) as file:
            file.write(np.arange(12, dtype=dtype).reshape(1, 3, 4))
            file.scales = [0.5]
        return bytes(memory.read())


def rasters() -> list[bytes]:
    array = io.BytesIO()
    np.save(array, np.eye(3))
    codecs = ["none", "deflate", "lzw", "zstd", "packbits", "lerc"]
    return [
        *(raster("GTiff", "int16", compress=codec) for codec in codecs),
        *(raster("GTiff", "float32", crs=system.to_wkt()) for system in SYSTEMS),
        raster("GTiff", "float64", tiled=True, blockxsize=16, blockysize=16, bigtiff="yes"),
        raster("GTiff", "uint8", nbits=4),
        raster("AAIGrid", "float32"),
        raster("PNG", "uint8"),
        array.getvalue(),
        b"1;2,5\nNA;inf\n",
        b"type octile\nheight 2\nwidth 2\nmap\n.@\nT.\n",
    ]


def places() -> list[bytes]:
    ring = [[1.0, 1.0], [1.0, 8.0], [8.0, 8.0], [1.0, 1.0]]
    shapes = {"Point": ring[0], "LineString": ring, "Polygon": [ring], "MultiPolygon": [[ring]]}
    seeds = [b"name,lon,lat\na,1,2\n", b"x;y;count\n1,5;2;3\n"]
    seeds += ["名称;Latitud N;経度\na;1°2'3;2 E\n".encode(), b'WKT,n\n"POINT (1 2)",1\n']
    for kind, coordinates in shapes.items():
        geometry = {"type": kind, "coordinates": coordinates}
        feature = {"type": "Feature", "geometry": geometry, "properties": {"name": "a"}}
        crs = {"type": "name", "properties": {"name": "EPSG:4269"}}
        collection = {"type": "FeatureCollection", "crs": crs, "features": [feature]}
        shp, dbf = io.BytesIO(), io.BytesIO()
        with shapefile.Writer(shp=shp, dbf=dbf) as writer:
            writer.field("name", "C", 4)
            writer.shape(geometry)
            writer.record("a")
        parts = [shp.getvalue(), dbf.getvalue(), SYSTEMS[0].to_wkt("WKT1_ESRI").encode()]
        seeds += [json.dumps(collection).encode(), SEPARATOR.join(parts)]
    return seeds


def layer(name: str) -> bytes:
    shapes = [shapely.Point(1, 2), shapely.box(1, 1, 8, 8) - shapely.box(2, 2, 3, 3)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        frame = geopandas.GeoDataFrame({"note": ["a", "b"]}, geometry=shapes, crs=4326)
        frame.to_file(path, driver=path.suffix[1:].upper())
        if path.suffix != ".gpkg":
            return path.read_bytes()
        editor = sqlite3.connect(path)
        editor.executescript("PRAGMA journal_mode=WAL; DELETE FROM a WHERE fid=1")
        files = path.read_bytes(), Path(f"{path}-wal").read_bytes()
        editor.close()
        return SEPARATOR.join(files)


def archive(name: str, contents: bytes, method: int) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as file:
        file.writestr(name, contents)
    return packed.getvalue()


def netcdf(**options: Any) -> bytes:
    time = ("time", [0, 1], {"units": "hours since 2020-05-05"})
    axes = {"time": time, "y": [0.0, 1], "x": [0.0, 1], "crs": ((), 0, SYSTEMS[3].to_cf())}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "a.nc")
        xarray.Dataset({"z": (("time", "y", "x"), np.ones((2, 2, 2)))}, axes).to_netcdf(
            path, **options
        )
        return path.read_bytes()


def osm() -> list[bytes]:
    def field(tag: int, contents: bytes) -> bytes:
        return bytes([tag << 3 | 2, len(contents)]) + contents

    def blob(kind: bytes, block: bytes) -> bytes:
        header = field(1, kind) + bytes([3 << 3, len(block) + 2])
        return len(header).to_bytes(4) + header + field(1, block)

    strings = field(1, b"") + field(1, b"highway") + field(1, b"path")
    nodes = field(2, field(1, b"\2\2") + field(8, b"\2\2") + field(9, b"\2\2"))
    way = field(3, field(2, b"\1") + field(3, b"\2") + field(8, b"\2\2"))
    block = field(1, strings) + field(2, nodes) + field(2, way)
    text = (
        b'<osm><node id="1" lon="1" lat="1"/><node id="2" lon="2" lat="3"/>'
        b'<way><nd ref="1"/><nd ref="2" lon="2" lat="3"/><tag k="highway" v="path"/></way></osm>'
    )
    overpass = (
        b'{"version":0.6,"elements":[{"type":"node","id":1,"lon":1,"lat":1},{"type":"way",'
        b'"nodes":[1,2],"geometry":[{"lon":1,"lat":1},{"lon":2,"lat":3}],"tags":{"highway":"path"}}]}'
    )
    graph = (
        b'<graphml><key id="x" attr.name="x"/><key id="y" attr.name="y"/>'
        b'<key id="g" attr.name="geometry"/><graph><node id="1"><data key="x">1</data>'
        b'<data key="y">1</data></node><edge source="1" target="1">'
        b'<data key="g">LINESTRING (1 1, 2 3, 1 1)</data></edge></graph></graphml>'
    )
    binary = blob(b"OSMHeader", field(4, b"DenseNodes")) + blob(b"OSMData", block)
    return [binary, text, bz2.compress(text), overpass, graph]


def workbook() -> bytes:
    book, packed = openpyxl.Workbook(), io.BytesIO()
    for row in [["name", "lon", "lat"], ["a", 1, 2.5]]:
        book.worksheets[0].append(row)
    book.save(packed)
    return packed.getvalue()


def main() -> None:
    dialects = "WKT1_ESRI", "WKT1_GDAL", "WKT2_2019"
    texts = [system.to_wkt(dialect).encode() for system in SYSTEMS for dialect in dialects]
    tables = [b"class,factor\n1,0.5\n2,water\n", b"time (s);level\n0;0\n1;0,5\n2;1\n"]
    seeds = {
        "dates": [b"2019-10-31 19:00\n2019-11-01 7:00", b"10/31/2019\n11/1/2019", b"20191031"],
        "flags": [
            b"lonlat:1,2",
            b"cell:1,2",
            b"1.5,2",
            b"90s",
            b"EPSG:4326",
            b"0:0,30min:6",
            b"05MAY2020 10 00",
        ],
        "geopackage": [layer("a.gpkg")],
        "kml": [layer("a.kml")],
        "levels": [tables[1], b"date,time,level (ft)\n5/13/2020,1:00 PM,0\n5/14/2020,2:00,1\n"],
        "netcdf": [netcdf(format="NETCDF3_CLASSIC"), netcdf(encoding={"z": {"zlib": True}})],
        "osm": osm(),
        "picture": [*rasters(), raster("JPEG", "uint8"), raster("GTiff", "uint8", compress="jpeg")],
        "places": places(),
        "puzzle": puzzles(),
        "raster": rasters(),
        "sidecars": [
            b"1\n0\n0\n-1\n9\n45\n" + SEPARATOR + text + SEPARATOR + AUX for text in texts
        ],
        "tables": [
            SEPARATOR.join([tables[0], b"x,y,people\n5,5,2\n", *roads]) for roads in ([], [ROAD])
        ],
        "zip": [
            workbook(),
            *(archive("a/b.asc", raster("AAIGrid", "float32"), method) for method in (0, 8)),
        ],
    }
    for target, inputs in seeds.items():
        folder = Path(__file__).parent / "corpus" / target
        folder.mkdir(parents=True, exist_ok=True)
        for index, contents in enumerate(inputs):
            (folder / f"seed-{index}").write_bytes(contents)


if __name__ == "__main__":
    main()
