"""Functions of single chunks, as Dask tasks."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar
from uuid import uuid4

import dask.array
import numpy as np
from dask.base import get_scheduler
from dask.optimization import cull
from dask.task_spec import Task, TaskRef
from numpy.typing import NDArray

from .chunks import Index

Blocks = dict[str, NDArray[Any]]
"""One chunk of each grid, by the argument's name."""

_Result = TypeVar("_Result")


class Tasks:
    """Each task is fused with the reading of its blocks, so that they never leave their worker."""

    def __init__(self, grids: Mapping[str, Any]) -> None:
        empty = np.empty((0, 0), object)
        bundles = dask.array.map_blocks(partial(_bundle, list(grids)), *grids.values(), meta=empty)
        self._graph = dict(dask.array.optimize(bundles.dask, bundles.__dask_keys__()))
        self._name, self._chunks = bundles.name, bundles.chunks
        self._compute = get_scheduler(collections=[bundles])

    def run(
        self, name: str, work: Mapping[Index, Callable[[Blocks], _Result]]
    ) -> dict[Index, _Result]:
        tasks = self._tasks(f"{name}-{uuid4().hex}", work)
        results = self._compute(self._fused(tasks), list(tasks))
        return dict(zip(work, results, strict=True))

    def array(
        self, name: str, work: Mapping[Index, Callable[[Blocks], Any]], dtype: np.dtype[Any]
    ) -> Any:
        """The lazy array whose blocks are the results."""
        name = f"{name}-{uuid4().hex}"
        graph = self._fused(self._tasks(name, work))
        return dask.array.Array(graph, name, self._chunks, meta=np.empty((0, 0), dtype))

    def _tasks(self, name: str, work: Mapping[Index, Callable[[Blocks], Any]]) -> dict[Any, Any]:
        return {
            (name, *index): Task((name, *index), function, TaskRef((self._name, *index)))
            for index, function in work.items()
        }

    def _fused(self, tasks: dict[Any, Any]) -> dict[Any, Any]:
        # Culled here, or every round would send the whole graph, and any data in it.
        needed = [(self._name, *key[1:]) for key in tasks]
        return dict(dask.array.optimize(cull(self._graph, needed)[0] | tasks, list(tasks)))


def _bundle(names: list[str], *blocks: NDArray[Any]) -> Blocks:
    return dict(zip(names, blocks, strict=True))
