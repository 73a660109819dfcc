from typing import Literal, overload

import numpy as np
from numpy.typing import NDArray

from ._arguments import Evacuation, Flood, Places, Spread
from ._arrays import Floats

_OnWalls = tuple[int, tuple[int, int]] | None
_RouteArrays = tuple[NDArray[np.intp], NDArray[np.float64]]

VERSION: str
MAX_CELLS: int

class Routes:
    def times(self) -> Floats: ...
    def route(self, cell: tuple[int, int]) -> _RouteArrays | None: ...
    def nearest(self) -> NDArray[np.intp]: ...

def command_line(arguments: list[str]) -> int: ...
def erode(
    strength: NDArray[np.uint8], connectivity: int, outside_is_empty: bool, threads: int | None
) -> NDArray[np.float64]: ...
def spread_open(
    open: NDArray[np.uint8], sources: Places, threads: int | None
) -> tuple[NDArray[np.float64], _OnWalls]: ...
@overload
def spread(
    question: Spread, with_routes: Literal[False], threads: int | None
) -> tuple[Floats, _OnWalls]: ...
@overload
def spread(
    question: Spread, with_routes: Literal[True], threads: int | None
) -> tuple[Routes, _OnWalls]: ...
def flood(question: Flood, threads: int | None) -> tuple[Floats, _OnWalls]: ...
@overload
def deadline(
    question: Evacuation, with_routes: Literal[False], threads: int | None
) -> tuple[NDArray[np.float64], None, _OnWalls]: ...
@overload
def deadline(
    question: Evacuation, with_routes: Literal[True], threads: int | None
) -> tuple[NDArray[np.float64], Routes, _OnWalls]: ...
def escape(
    question: Evacuation, start: tuple[int, int], depart: float, threads: int | None
) -> tuple[_RouteArrays | None, _OnWalls]: ...
def solve(puzzle: str, text: bytes, threads: int | None) -> str: ...
def ground_sizes(
    name: str, shape: tuple[int, ...], placement: list[list[float]], system: str | None
) -> tuple[list[float], list[float], list[str]]: ...
def is_same_system(first: str, second: str, near: list[float]) -> bool: ...
