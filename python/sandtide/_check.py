"""Checking solutions to the puzzles."""

import json
import os
import subprocess
import sys
from collections.abc import Iterable
from typing import Any

from ._description import PathLike
from ._typing import plain_signature

BAD_INPUT = 2


@plain_signature
def check(
    puzzle: str,
    solutions: PathLike | Iterable[PathLike],
    *,
    marks: PathLike | None = None,
    tests: PathLike | None = None,
    cases: int | None = None,
    seed: int = 0,
    time_limit: str | None = None,
    memory_limit: str | None = None,
    lang: str = "en",
    threads: int | None = None,
) -> dict[str, Any]:
    """Test a solution or a whole class, as the command ``sandtide check`` does.

    Parameters
    ----------
    puzzle : str
        A name from ``sandtide puzzles``, or the problem's number, title or address.
    solutions : path or paths
        A source file, several, or a class's folder or zip.
    marks : path, optional
        A CSV to write, with a row for each student.
    tests : path, optional
        A folder of saved inputs to try instead.
    cases : int, optional
        How many inputs to try. By default it depends on the language.
    seed : int
        Another seed tries other inputs.
    time_limit, memory_limit : str, optional
        With their units, such as ``"500ms"`` and ``"256M"``.
    lang : {"en", "ko"}
        The language of the report's sentences. The Korean is model-written.
    threads : int, optional
        The most solutions to run at once. By default, one for each core.

    Returns
    -------
    dict
        What ``check --json`` prints. A solution that fails is a result, and raises nothing.

    Raises
    ------
    ValueError
        If nothing could be checked, as when a single file does not compile.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     solution = pathlib.Path(folder, "solution.py")
    ...     _ = solution.write_text("print(1)")
    ...     sandtide.check("hedgehog", solution)["verdict"]
    'wrong_answer'
    """
    paths = [solutions] if isinstance(solutions, str | os.PathLike) else list(solutions)
    options = {
        "output": marks,
        "tests": tests,
        "cases": cases,
        "seed": seed,
        "time-limit": time_limit,
        "memory-limit": memory_limit,
        "lang": lang,
        "threads": threads,
    }
    flags = [f"--{name}={_word(value)}" for name, value in options.items() if value is not None]
    # A check ends every process that it does not know, so it must have a process of its own.
    command = [sys.executable, "-P", "-m", "sandtide", "check", "--json", *flags, puzzle]
    done = subprocess.run(
        [*command, *map(_file, paths)],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    if done.stdout:
        print(done.stderr, end="", file=sys.stderr)
        report: dict[str, Any] = json.loads(done.stdout)
        return report
    refusal = ValueError if done.returncode == BAD_INPUT else RuntimeError
    raise refusal(done.stderr.strip().removeprefix("error: "))


def _word(value: object) -> str:
    return os.fsdecode(value) if isinstance(value, os.PathLike) else str(value)


def _file(path: PathLike) -> str:
    """A name that begins with a dash must not read as a flag."""
    name = os.fspath(path)
    return os.path.join(os.curdir, name) if name.startswith("-") else name
