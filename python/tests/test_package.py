"""The package as a citizen of the interpreter: examples, signals, threads, memory, the command."""

import doctest
import gc
import subprocess
import sys
import sysconfig
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import sandtide


def run_python(code):
    program = "import numpy as np, sandtide\n" + textwrap.dedent(code)
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.mark.parametrize("name", [n for n in sandtide.__all__ if n[0].islower()])
def test_docstring_examples(name):
    names = {"np": np, "sandtide": sandtide}
    (examples,) = doctest.DocTestFinder().find(getattr(sandtide, name), globs=names)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted > 0 and failed == 0


def test_times_outlive_their_routes(rng):
    cost = rng.uniform(1, 2, (300, 300))
    times = sandtide.spread_routes(cost, [(5, 5)], dtype="f4").times
    gc.collect()
    np.testing.assert_array_equal(times, sandtide.spread(cost, [(5, 5)], dtype="f4"), strict=True)
    assert not times.flags.writeable


def test_calls_from_several_threads_share_one_input(rng):
    cost = rng.uniform(1, 10, (900, 900))
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda n: sandtide.spread(cost, [(1, 2)], threads=n), [1, 2, 3, 9]))
    assert all(np.array_equal(result, results[0]) for result in results)


def test_the_lock_is_released_and_ctrl_c_cancels():
    # Threads never switch unless the lock is given up, so the signal comes from inside the call.
    printed = run_python("""
        import _thread, signal, sys, threading
        signal.signal(signal.SIGINT, signal.default_int_handler)
        from sandtide import _arguments, _native, _spread
        cost = 10 ** np.random.default_rng(1).uniform(-6, 6, (4000, 4000))
        ground = _arguments.ground(cost, None, 1, 8, "any", "f8")
        question = _spread._spread(ground, [(0, 0)], 0, None, np.inf, _arguments.Course())
        go, results = threading.Event(), []
        threading.Thread(target=lambda: (go.wait(), _thread.interrupt_main())).start()
        sys.setswitchinterval(1000)
        go.set()
        try:
            # No bytecode runs between the call and the append, so a finished call leaves a result.
            results.extend(map(_native.spread, [question], [False], [1]))
        except KeyboardInterrupt:
            print("finished" if results else "cancelled")
    """)
    assert printed == "cancelled"


@pytest.mark.skipif(sys.platform != "linux", reason="uses /proc and RLIMIT_AS")
def test_a_failed_allocation_raises_memory_error():
    printed = run_python("""
        import resource
        cost = np.ones((4000, 4000))
        is_open, strength = cost > 0, cost.astype("u1")
        used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + 60_000_000,) * 2)
        for call in [
            lambda: sandtide.spread(cost, [(0, 0)]),
            lambda: sandtide.spread(is_open, [(0, 0)], connectivity=4),
            lambda: sandtide.flood(cost, [(0, 0)]),
            lambda: sandtide.deadline(cost, [(0, 0)], cost),
            lambda: sandtide.erode(strength),
        ]:
            try:
                call()
            except MemoryError:
                print("refused")
        print(sandtide.spread([[1, 1]], [(0, 0)]).max())
    """)
    assert printed.split() == ["refused"] * 5 + ["1.0"]


def test_the_command_is_installed():
    command = [Path(sysconfig.get_path("scripts")) / "sandtide", "solve", "hedgehog"]
    solved = subprocess.run(command, input=b"1 3\nS.D\n", capture_output=True, check=False)
    assert (solved.returncode, solved.stdout) == (0, b"2\n")
    assert subprocess.run(command, input=b"", capture_output=True, check=False).returncode == 2


def test_the_command_starts_without_numpy():
    line = [sys.executable, "-X", "importtime", "-m", "sandtide", "--version"]
    imported = subprocess.run(line, capture_output=True, text=True, check=True).stderr
    assert "sandtide._native" in imported and "numpy" not in imported
    assert set(sandtide.__all__) <= set(dir(sandtide))
