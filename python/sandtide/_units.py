"""The `units` attribute. The native module knows the lengths that it can spell."""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from xarray import DataArray


def declared(array: "DataArray") -> str:
    """The `units` attribute, or "". rioxarray gives one for each band."""
    given = set(map(str, np.ravel(array.attrs.get("units", array.attrs.get("unit", "")))))
    return ", ".join(sorted(given)).strip()


def is_degrees(unit: str) -> bool:
    return unit.lower().startswith(("deg", "decimal", "°"))
