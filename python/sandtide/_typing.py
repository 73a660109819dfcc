"""The public functions' types: exact for a type checker, and out of the way in `help`."""

import inspect
from collections.abc import Callable
from typing import Any, Literal, Protocol, TypedDict, TypeVar

from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._arguments import CellSizeLike, Corners, Duration


class _Collection(Protocol):
    """Fits a DataArray and a Dask array, but no ndarray. Neither need be installed."""

    def __array__(self) -> NDArray[Any]: ...
    def __dask_graph__(self) -> Any: ...


Wrapped = TypeVar("Wrapped", bound=_Collection)
"""A DataArray or a Dask array, which gives a result of its own kind."""

_Function = TypeVar("_Function", bound=Callable[..., Any])


class _Options(TypedDict, total=False):
    connectivity: int
    threads: int | None


class ErodeOptions(_Options, total=False):
    outside: Literal["solid", "empty"]


class FloodOptions(_Options, total=False):
    level: ArrayLike | None
    speed: float
    cell_size: CellSizeLike
    dtype: DTypeLike


class _WalkOptions(_Options, total=False):
    elevation: ArrayLike | None
    cell_size: CellSizeLike
    corners: Corners


class SpreadOptions(_WalkOptions, total=False):
    start_times: ArrayLike
    hazard: ArrayLike | None
    limit: Duration
    rate: str | None
    any_angle: bool
    heading: ArrayLike | None
    elongation: ArrayLike | None
    inward: bool
    dtype: DTypeLike


class DeadlineOptions(_WalkOptions, total=False):
    margin: float


def plain_signature(function: _Function) -> _Function:
    """Leaves the types out of `help`, which spells out each `ArrayLike` over several lines."""
    parameters = inspect.signature(function).parameters.values()
    bare = [parameter.replace(annotation=parameter.empty) for parameter in parameters]
    vars(function)["__signature__"] = inspect.Signature(bare)
    return function
