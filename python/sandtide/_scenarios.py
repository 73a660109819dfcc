"""Scenarios along a dimension of a DataArray."""

from typing import TYPE_CHECKING, Any

import numpy as np

from . import _layers

if TYPE_CHECKING:
    from xarray import DataArray

DIMENSION = "scenario"


def are_in(hazard: Any) -> bool:
    return _layers.is_labeled(hazard) and DIMENSION in hazard.dims


def rows(hazards: "DataArray") -> list[tuple[str, float, bool]]:
    """Each one's name and weight, and whether that is a yearly rate."""
    count = hazards.sizes[DIMENSION]
    given = [name for name in ("weight", "rate") if name in hazards.coords]
    if len(given) > 1:
        raise ValueError("the scenarios may have a weight or a rate, but not both")
    weights = np.asarray(hazards.coords[given[0]], float) if given else np.ones(count)
    if count == 0 or weights.shape != (count,) or not (np.isfinite(weights) & (weights >= 0)).all():
        raise ValueError("there must be scenarios, each with one weight or rate from 0")
    names = hazards[DIMENSION].values.tolist()
    return [(str(name), float(weights[at]), given == ["rate"]) for at, name in enumerate(names)]


class Loader:
    """Gives each scenario's hazard. Dask computes a chunk of them when the first is asked for."""

    def __init__(self, hazards: "DataArray") -> None:
        self._hazards = hazards
        sizes = hazards.chunksizes.get(DIMENSION, (1,) * hazards.sizes[DIMENSION])
        self._starts = np.cumsum([0, *sizes])
        self._held: tuple[int, DataArray] | None = None

    def __call__(self, index: int) -> _layers.Grid:
        chunk = int(np.searchsorted(self._starts, index, side="right")) - 1
        start, end = self._starts[chunk : chunk + 2]
        if self._held is None or self._held[0] != chunk:
            self._held = chunk, self._hazards.isel({DIMENSION: slice(start, end)}).compute()
        return _layers.grid("hazard", self._held[1].isel({DIMENSION: index - start}, drop=True))
