"""Whatever holds numbers, as the aligned C-ordered arrays that the engine reads."""

import sys
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native

Floats = NDArray[np.floating[Any]]
Shape = tuple[int, ...]

# Here, since a worker that unpickles a task imports only the modules that the task names.
_native.set_up_numpy()


def is_dask(value: object) -> bool:
    # Nobody has a Dask array without having imported Dask.
    return "dask" in sys.modules and bool(sys.modules["dask"].is_dask_collection(value))


def real(name: str, values: ArrayLike) -> NDArray[Any]:
    """An array of real numbers, masked if `values` is, and not copied if it already is one."""
    if is_dask(values):
        raise TypeError(
            f"{name} is a Dask array, which would be loaded whole here; if it fits in memory, call "
            ".compute() on it. Only the grids of spread, flood and deadline can stay in chunks"
        )
    try:
        has_masked_rows = isinstance(values, list | tuple) and any(map(np.ma.isMA, values))
        if np.ma.isMA(values) or has_masked_rows:
            array: NDArray[Any] = np.ma.asarray(values)
        else:
            array = np.asarray(values)
    except TypeError as error:
        raise TypeError(f"{name} is not an array: {error}") from None
    except ValueError as error:
        raise ValueError(f"{name} is not a rectangular array: {error}") from None
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold real numbers, not {array.dtype}")
    return array


def grid(name: str, values: ArrayLike, shape: Shape | None = None) -> NDArray[Any]:
    """A two-dimensional `real`, of this shape if one is given."""
    array = real(name, values)
    require_grid(name, array.shape, shape)
    if array.size > _native.MAX_CELLS:
        raise ValueError(f"{name} has {array.size} cells; the limit is {_native.MAX_CELLS}")
    return array


def require_grid(name: str, shape: Shape, expected: Shape | None) -> None:
    if expected is not None and shape != expected:
        raise ValueError(f"{name} has shape {shape}, but the grid has {expected}")
    if len(shape) != 2 or 0 in shape:
        raise ValueError(f"{name} must be a 2-D array with cells, not of shape {shape}")


def floats(name: str, array: NDArray[Any], dtype: DTypeLike, masked: float = np.nan) -> Floats:
    """The array in the working type. It is copied only if it has to be."""
    try:
        with np.errstate(over="raise"):
            if not np.ma.is_masked(array):
                converted: Floats = np.require(np.ma.getdata(array), dtype, ["C", "A", "E"])
                return converted
            filled = np.full(array.shape, masked, dtype)
            np.copyto(filled, np.ma.getdata(array), "unsafe", ~np.ma.getmaskarray(array))
            return filled
    except FloatingPointError:
        raise ValueError(f"{name} has values too large for {np.dtype(dtype)}") from None


def flags(array: NDArray[Any]) -> NDArray[np.uint8]:
    """1 where the array is neither zero, NaN nor masked, and 0 elsewhere."""
    data = np.asarray(np.ma.getdata(array))
    chosen: NDArray[np.bool_] = np.not_equal(data, 0, order="C")
    if data.dtype.kind == "f":
        chosen &= ~np.isnan(data)
    if np.ma.is_masked(array):
        chosen &= ~np.ma.getmaskarray(array)
    return chosen.view(np.uint8)
