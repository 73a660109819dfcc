"""Writes what proj-core's registry lacks, from pyproj's: supplement.txt and datum_names.txt."""

from pathlib import Path

import pyproj
from pyproj.database import query_crs_info
from pyproj.enums import PJType

MISSING_METHODS = (
    "Bonne",
    "Hyperbolic Cassini-Soldner",
    "Lambert Conic Conformal (2SP Belgium)",
    "Lambert Conic Conformal (West Orientated)",
    "Lambert Conic Near-Conformal",
    "Lambert Cylindrical Equal Area",
    "Local Orthographic",
    "New Zealand Map Grid",
    "Transverse Mercator 3D",
    "Transverse Mercator Zoned",
    "Tunisia Mining Grid",
)


def is_missing(system: pyproj.CRS) -> bool:
    """The registry has no such method, or no axis that runs west."""
    method = system.coordinate_operation.method_name if system.coordinate_operation else ""
    runs_west = any(axis.direction == "west" for axis in system.axis_info)
    return runs_west or method.startswith(MISSING_METHODS)


def line(code: str, system: pyproj.CRS) -> str:
    """The code, and its text in the older dialect if that can state it."""
    try:
        return f"{code} {system.to_wkt('WKT1_GDAL', output_axis_rule=True)}"
    except pyproj.exceptions.CRSError:
        return f"{code} {system.to_wkt('WKT2_2019_SIMPLIFIED')}"


def write(name: str, lines: list[str]) -> None:
    """A file beside this one, under a line that says where it comes from."""
    version = pyproj.database.get_database_metadata("EPSG.VERSION")
    heading = f"# Written by supplement.py from the EPSG Dataset {version}, which IOGP owns."
    Path(__file__).with_name(name).write_text("\n".join([heading, *lines, ""]), encoding="utf8")


def main() -> None:
    """Lists the current systems before the deprecated ones, and each datum with its meridian."""
    current: list[str] = []
    deprecated: list[str] = []
    datums: set[str] = set()
    kinds = [PJType.PROJECTED_CRS, PJType.GEOGRAPHIC_2D_CRS]
    entries = query_crs_info("EPSG", kinds, allow_deprecated=True)
    for entry in sorted(entries, key=lambda entry: int(entry.code)):
        system = pyproj.CRS.from_epsg(entry.code)
        if entry.deprecated:
            deprecated.append(line(entry.code, system))
        elif is_missing(system):
            current.append(line(entry.code, system))
        elif system.is_geographic and system.datum and system.prime_meridian:
            code = system.datum.to_json_dict()["id"]["code"]
            name = system.datum.name.removesuffix(" ensemble")
            datums.add(f"{code} {name}|{system.prime_meridian.name}")
    write("supplement.txt", [*current, "# Deprecated", *deprecated])
    write("datum_names.txt", sorted(datums))


if __name__ == "__main__":
    main()
