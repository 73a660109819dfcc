"""What a type checker and `help` make of the functions."""

import inspect
import pydoc
import typing
from pathlib import Path

import pytest

import sandtide

PROGRAM = """
from typing import Any, assert_type
import numpy as np, sandtide
from numpy.typing import NDArray
from xarray import DataArray

def use(bare: NDArray[np.float64], labeled: DataArray, routes: sandtide.Routes) -> None:
    assert_type(sandtide.erode([[0, 1]]), NDArray[np.float64])
    assert_type(sandtide.erode(labeled), DataArray)
    assert_type(sandtide.spread(bare, [(0, 0)], limit=5), NDArray[np.floating[Any]])
    assert_type(sandtide.spread(cost=labeled, sources=[(0, 0)]), DataArray)
    assert_type(sandtide.flood(bare, labeled), DataArray)
    assert_type(sandtide.deadline(bare, bare, bare), NDArray[np.float64])
    assert_type(sandtide.deadline(bare, bare, labeled), DataArray)
    assert_type(sandtide.spread_routes(bare, bare).nearest(), NDArray[np.intp])
    assert_type(sandtide.spread_routes(labeled, bare).nearest(), DataArray)
    assert_type(sandtide.deadline_routes(labeled, bare, bare).times, DataArray)
    assert_type(sandtide.escape(labeled, (0, 0), bare, bare), sandtide.Route | None)
    sandtide.spread(bare, bare, corners="round")  # type: ignore[call-overload]
"""
FUNCTIONS = [getattr(sandtide, name) for name in sandtide.__all__ if name[0].islower()]


def test_results_have_the_type_of_their_grids(cache, monkeypatch):
    mypy = pytest.importorskip("mypy.api")
    monkeypatch.setenv("MYPYPATH", str(Path(sandtide.__file__).parents[1]))
    folder = cache.mkdir("mypy")
    options = ["--config-file=", "--strict", "--follow-imports=silent", f"--cache-dir={folder}"]
    report, errors, status = mypy.run([*options, "-c", PROGRAM])
    assert status == 0, report + errors


@pytest.mark.parametrize("function", [f for f in FUNCTIONS if typing.get_overloads(f)])
def test_overloads_take_every_parameter(function):
    for overload in typing.get_overloads(function):
        *grids, options = inspect.signature(overload).parameters.values()
        (keywords,) = typing.get_args(options.annotation)
        names = {grid.name for grid in grids} | keywords.__optional_keys__
        assert names == set(inspect.signature(function).parameters)


@pytest.mark.parametrize("function", [*FUNCTIONS, sandtide.Routes.route, sandtide.Routes.nearest])
def test_help_opens_with_a_short_signature(function):
    page = pydoc.plaintext.document(function)
    signature = page[: page.index(function.__doc__.splitlines()[0])]
    assert len(" ".join(signature.split())) < 50 + 20 * len(inspect.signature(function).parameters)
