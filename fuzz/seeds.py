"""Writes a few valid inputs for each fuzzer to start from."""

import io
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import shapefile
from pyproj import CRS
from rasterio import Affine, MemoryFile

SEPARATOR = b"@@@@"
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


def main() -> None:
    dialects = "WKT1_ESRI", "WKT1_GDAL", "WKT2_2019"
    texts = [system.to_wkt(dialect).encode() for system in SYSTEMS for dialect in dialects]
    tables = [b"class,factor\n1,0.5\n2,water\n", b"time (s);level\n0;0\n1;0,5\n2;1\n"]
    seeds = {
        "flags": [b"lonlat:1,2", b"cell:1,2", b"1.5,2", b"90s", b"EPSG:4326", b"0:0,30min:6"],
        "places": places(),
        "puzzle": puzzles(),
        "raster": rasters(),
        "sidecars": [b"1\n0\n0\n-1\n9\n45\n" + SEPARATOR + text for text in texts],
        "tables": [table + SEPARATOR + b"x,y,people\n50,50,2\n" for table in tables],
    }
    for target, inputs in seeds.items():
        folder = Path(__file__).parent / "corpus" / target
        folder.mkdir(parents=True, exist_ok=True)
        for index, contents in enumerate(inputs):
            (folder / f"seed-{index}").write_bytes(contents)


if __name__ == "__main__":
    main()
