"""The forms that arguments may take, and the messages for those that they may not."""

import tracemalloc

import numpy as np
import pytest
from numpy import inf, nan
from numpy.testing import assert_array_equal

import sandtide

ORIGIN = [(0, 0)]
ROW = np.ones((1, 3))


def unaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


FORMS = {
    "fortran": np.asfortranarray,
    "strided": lambda a: a.repeat(2, 0).repeat(3, 1)[::2, ::3],
    "reversed": lambda a: a[::-1, ::-1].copy()[::-1, ::-1],
    "lists": lambda a: a.tolist(),
    "unaligned": unaligned,
    "unmasked": np.ma.asarray,
    **{t: lambda a, t=t: a.astype(t) for t in ["u1", "i1", ">i4", "u8", "f2", "f4", ">f8", "g"]},
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_every_form_of_array_gives_the_same_result(rng, form):
    cost, elevation, hazard = rng.integers(0, [[[9]], [[3]], [[120]]], (3, 7, 11)).astype(float)
    places = (rng.random(cost.shape) < 0.1).astype(float)
    for call in [
        lambda f: sandtide.erode(f(cost)),
        lambda f: sandtide.flood(f(cost), f(places)),
        lambda f: sandtide.spread(f(cost), f(places), start_times=f(cost), hazard=f(hazard)),
        lambda f: sandtide.deadline(f(cost), f(places), f(hazard), elevation=f(elevation)),
    ]:
        assert_array_equal(call(form), call(lambda array: array), strict=True)


def test_masked_is_a_wall_or_never():
    def masked(row):
        return np.ma.array([row], mask=[[False, True, False]])

    assert_array_equal(sandtide.spread(masked([1, -9999, 1]), ORIGIN), [[0, inf, inf]])
    assert_array_equal(sandtide.spread(list(masked([1, 1, 1])), ORIGIN), [[0, inf, inf]])
    assert_array_equal(sandtide.spread(masked([1, 1e300, 1]), ORIGIN, dtype="f4"), [[0, inf, inf]])
    assert_array_equal(sandtide.spread(masked([True] * 3), ORIGIN, connectivity=4), [[0, inf, inf]])
    assert_array_equal(sandtide.spread(ROW, ORIGIN, elevation=masked([0, 0, 0])), [[0, inf, inf]])
    assert_array_equal(sandtide.spread(ROW, ORIGIN, hazard=masked([9, 0, 9])), [[0, 1, 2]])
    assert_array_equal(sandtide.spread(ROW, masked([1, 1, 0])), [[0, 1, 2]])
    assert_array_equal(sandtide.spread(ROW, [[1, nan, 0]]), [[0, 1, 2]])
    assert_array_equal(sandtide.flood(masked([1, 1, 1]), ORIGIN), [[1, inf, inf]])
    assert_array_equal(sandtide.erode(masked([0, -1, 1])), [[0, inf, inf]])
    assert_array_equal(sandtide.erode([[0, 0.5, nan, 0, 257]]), [[0, 1, inf, 0, inf]])


def test_sources_and_their_start_times():
    ends = [(0, 2), (0, 0)]
    assert_array_equal(sandtide.spread(ROW, (0, 1), start_times=5), [[6, 5, 6]])
    assert_array_equal(sandtide.spread(ROW, np.array(ends), start_times=[0.5, 2]), [[2, 1.5, 0.5]])
    assert_array_equal(sandtide.spread(ROW, ends, start_times=[[1, nan, inf]]), [[1, 2, 3]])
    assert_array_equal(sandtide.spread(np.ones((1, 2)), [(0, 1)]), [[1, 0]])
    assert_array_equal(sandtide.spread(np.ones((1, 2)), [[True, False]]), [[0, 1]])


def test_cell_sizes():
    assert_array_equal(sandtide.spread(np.ones((2, 2)), ORIGIN, cell_size=(3, 4)), [[0, 4], [3, 5]])
    by_row = sandtide.spread(np.ones((2, 2)), ORIGIN, cell_size=([2, 4], np.array([5, 3])))
    assert_array_equal(by_row, [[0, 5], [3, 5]])


def test_precision_follows_dtype_and_never_the_input():
    assert sandtide.spread(ROW.astype("f4"), ORIGIN).dtype == np.float64
    assert sandtide.spread(ROW, ORIGIN, dtype="float32").dtype == np.float32
    assert sandtide.spread(ROW > 0, ORIGIN, connectivity=4, dtype=np.float32).dtype == np.float32
    assert sandtide.flood(ROW, ORIGIN, dtype=np.float32).dtype == np.float32


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_a_c_ordered_input_of_the_working_type_is_not_copied(dtype):
    cost = np.ones((1000, 1000), dtype)
    cost.flags.writeable = False
    tracemalloc.start()
    sandtide.spread(cost, ORIGIN, dtype=dtype, elevation=cost, hazard=cost)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < cost.size / 10


def test_a_boolean_grid_on_four_neighbors_takes_the_bit_parallel_path(rng, monkeypatch):
    is_open = rng.random((130, 170)) < 0.7
    sources = is_open & (rng.random(is_open.shape) < 0.001)
    expected = sandtide.spread(np.where(is_open, 1, inf), sources, connectivity=4)
    assert_array_equal(sandtide.spread(is_open, sources, connectivity=4, cell_size=2), 2 * expected)
    monkeypatch.delattr(sandtide._native, "spread")
    assert_array_equal(sandtide.spread(is_open, sources, connectivity=4), expected)


@pytest.mark.parametrize("connectivity", [4, 8])
def test_a_source_on_a_wall_is_reported(connectivity):
    cost = [[True, False, True]]
    with pytest.warns(UserWarning, match=r"sources: cell \(0, 1\) is a wall") as caught:
        times = sandtide.spread(cost, [(0, 1), (0, 2)], connectivity=connectivity)
    assert caught[0].filename == __file__
    assert_array_equal(times, [[inf, inf, 0]])
    with pytest.raises(ValueError, match=r"sources: cell \(0, 1\) is a wall"):
        sandtide.spread(cost, [(0, 1)], connectivity=connectivity)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("cost", [[1, -2, 1]]),
        ("cost", [1, 1, 1]),
        ("cost", [[]]),
        ("cost", [[1, 1], [1]]),
        ("cost", [["1"]]),
        ("cost", None),
        ("cost", ROW * 1j),
        ("cost", ROW * 1e300),
        ("cost", np.broadcast_to(np.float32(1), (70_000, 70_000))),
        ("sources", []),
        ("sources", np.zeros((1, 3))),
        ("sources", [(0, 3)]),
        ("sources", [(0, -1)]),
        ("sources", [(0, 2**63)]),
        ("sources", [(0, 0.5)]),
        ("sources", np.ones((3, 1))),
        ("sources", np.nonzero([[1, 0, 1]])),
        ("sources", 1),
        ("start_times", [1, 2]),
        ("start_times", nan),
        ("start_times", "soon"),
        ("hazard", np.ones((3, 1))),
        ("hazard", ROW > 0),
        ("elevation", 5),
        ("limit", nan),
        ("limit", None),
        ("limit", 10**400),
        ("dtype", int),
        ("dtype", "nonsense"),
        ("cell_size", 0),
        ("cell_size", "10"),
        ("cell_size", (1, -1)),
        ("cell_size", (1, 1, 1)),
        ("cell_size", (1, [1, 2])),
        ("connectivity", 6),
        ("connectivity", np.array([4, 8])),
        ("corners", "none"),
        ("threads", 0),
        ("threads", 1.5),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_argument_of_spread_is_named(name, value):
    with pytest.raises((ValueError, TypeError), match=f"^{name}"):
        sandtide.spread(**{"cost": ROW, "sources": ORIGIN, "dtype": "f4", name: value})


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("sources could be", lambda: sandtide.spread(np.ones((2, 2)), np.array([[0, 0], [1, 1]]))),
        ("strength", lambda: sandtide.erode([[0, -1]])),
        ("outside", lambda: sandtide.erode([[0]], outside="open")),
        ("level", lambda: sandtide.flood(ROW, ORIGIN, level=3)),
        ("level", lambda: sandtide.flood(ROW, ORIGIN, level=[(5, 0), (1, 1)])),
        ("speed", lambda: sandtide.flood(ROW, ORIGIN, speed=2)),
        ("margin", lambda: sandtide.deadline(ROW, ORIGIN, ROW, margin=-1)),
        ("safe", lambda: sandtide.deadline(ROW, [], ROW)),
        ("hazard", lambda: sandtide.deadline(ROW, ORIGIN, None)),
        ("start", lambda: sandtide.escape([[1, 1, inf]], (0, 2), ORIGIN, ROW)),
        ("start", lambda: sandtide.escape(ROW, ORIGIN * 2, ORIGIN, ROW)),
        ("depart", lambda: sandtide.escape(ROW, (0, 0), ORIGIN, ROW, depart=nan)),
        ("cell", lambda: sandtide.spread_routes(ROW, ORIGIN).route((1, 0))),
        ("puzzle", lambda: sandtide.solve("chess", "")),
        ("text: line 2, column 2", lambda: sandtide.solve("hedgehog", "1 3\nS?D")),
        ("text", lambda: sandtide.solve("oranges", [[1]])),
    ],
)
def test_other_bad_arguments_are_named(name, call):
    with pytest.raises((ValueError, TypeError), match=f"^{name}"):
        call()
