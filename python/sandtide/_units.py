"""Lengths, as `units` attributes spell them."""

import re
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from xarray import DataArray

_METERS_IN = {
    r"(us|u s) ?(survey )?(ft|foot|feet)|(ft|foot|feet) ?(us|u s)( survey)?": 1200 / 3937,
    r"survey (ft|foot|feet)": 1200 / 3937,
    r"(international |intl )?(ft|foot|feet)( international| intl)?": 0.3048,
    r"m|gpm|met(er|re)s?": 1.0,
    r"km|kilomet(er|re)s?": 1000.0,
    r"dm|decimet(er|re)s?": 0.1,
    r"cm|centimet(er|re)s?": 0.01,
    r"mm|millimet(er|re)s?": 0.001,
}
_FACTOR = r"(?P<factor>\d+(\.\d+)? )?"
_DATUM = r"( (above|relative|a ?m? ?s ?l|msl|m[lh]+w|n[ag]vd|ahd).*)?"


def declared(array: "DataArray") -> str:
    """The `units` attribute, or "". rioxarray gives one for each band."""
    given = set(map(str, np.ravel(array.attrs.get("units", array.attrs.get("unit", "")))))
    return ", ".join(sorted(given)).strip()


def meters_in(unit: str) -> float | None:
    """None if that is no length. It may have a factor or a datum: "1000 metre", "ft NAVD88"."""
    words = " ".join(re.sub(r"[-_(),]|\.(?!\d)", " ", unit.lower()).split())
    for spelling, meters in _METERS_IN.items():
        if match := re.fullmatch(f"{_FACTOR}({spelling}){_DATUM}", words):
            return float(match["factor"] or 1) * meters or None
    return None


def is_degrees(unit: str) -> bool:
    return unit.lower().startswith(("deg", "decimal", "°"))
