"""Functions of single chunks, as Dask tasks."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from graphlib import TopologicalSorter
from operator import or_
from typing import Any, TypeVar
from uuid import uuid4

import dask.array
import numpy as np
from dask.base import get_scheduler
from dask.task_spec import Task, TaskRef
from numpy.typing import NDArray

from .chunks import Index

Blocks = dict[str, NDArray[Any]]
"""One chunk of each grid, by the argument's name."""

_Result = TypeVar("_Result")
# Bytes. Larger grids are read again at each visit, so that memory stays bounded.
_MOST_HELD = 2**28
_BUNDLES = np.empty((0, 0), object)


def bundled(grids: Mapping[str, Any]) -> Any:
    """An array whose every block is the `Blocks` of one chunk."""
    return dask.array.map_blocks(partial(_bundle, list(grids)), *grids.values(), meta=_BUNDLES)


def held(grids: Mapping[str, Any]) -> Any:
    """The bundles, read once and kept where they were read if they are small enough."""
    bundles = bundled(grids)
    if sum(grid.nbytes for grid in grids.values()) > _MOST_HELD:
        return bundles
    # As one task a chunk, or its grids would be made on different workers.
    keep = dict.fromkeys(np.ndindex(*bundles.numblocks), dict)
    return Tasks(bundles).array("sandtide-held", keep, bundles.dtype).persist()


def joined(bundles: Any, grids: Mapping[str, Any]) -> Any:
    return dask.array.map_blocks(or_, bundles, bundled(grids), meta=_BUNDLES) if grids else bundles


class Tasks:
    """Each task is fused with the making of its blocks, so that they never leave their worker."""

    def __init__(self, bundles: Any) -> None:
        # A step of their own, since held bundles are futures and not tasks.
        bundles = bundles.map_blocks(dict, meta=_BUNDLES)
        self._graph = dict(dask.array.optimize(bundles.dask, bundles.__dask_keys__()))
        # What is left out is data that a cluster holds, for as long as a graph has its future.
        needed = {key for step in self._graph.values() for key in step.dependencies}
        self._futures = {key: bundles.dask[key] for key in needed - set(self._graph)}
        self._name, self._chunks = bundles.name, bundles.chunks
        self._own_steps = _own_steps(self._graph, self._name)
        self._compute = get_scheduler(collections=[bundles])

    def run(
        self, name: str, work: Mapping[Index, Callable[[Blocks], _Result]]
    ) -> dict[Index, _Result]:
        name = f"{name}-{uuid4().hex}"
        results = self._compute(self._graph_of(name, work), [(name, *index) for index in work])
        return dict(zip(work, results, strict=True))

    def array(
        self, name: str, work: Mapping[Index, Callable[[Blocks], Any]], dtype: np.dtype[Any]
    ) -> Any:
        """The lazy array whose blocks are the results."""
        name, meta = f"{name}-{uuid4().hex}", np.empty((0, 0), dtype)
        return dask.array.Array(self._graph_of(name, work), name, self._chunks, meta=meta)

    def _graph_of(self, name: str, work: Mapping[Index, Callable[[Blocks], Any]]) -> dict[Any, Any]:
        graph = {}
        for index, function in work.items():
            last = Task((name, *index), function, TaskRef((self._name, *index)))
            graph[last.key] = Task.fuse(*self._own_steps[index], last, key=last.key)
        # Only what is needed, or every round would send the whole graph, and any data in it.
        unvisited = list(graph.values())
        while unvisited:
            for key in [key for key in unvisited.pop().dependencies if key not in graph]:
                graph[key] = self._futures[key] if key in self._futures else self._graph[key]
                unvisited += [graph[key]] if key in self._graph else []
        return graph


def _bundle(names: list[str], *blocks: NDArray[Any]) -> Blocks:
    return dict(zip(names, blocks, strict=True))


def _own_steps(graph: dict[Any, Any], name: str) -> dict[Index, list[Any]]:
    """For each block of the array `name`, the tasks that no other block needs."""
    users: dict[Any, set[Index | None]] = defaultdict(set)
    steps = defaultdict(list)
    order = TopologicalSorter(
        {key: step.dependencies for key, step in graph.items()}
    ).static_order()
    for key in reversed([key for key in order if key in graph]):
        if isinstance(key, tuple) and key[0] == name:
            users[key].add(key[1:])
        owner = users[key].pop() if len(users[key]) == 1 else None
        if owner is not None:
            steps[owner].append(graph[key])
        for needed in graph[key].dependencies:
            users[needed].add(owner)
    return steps
