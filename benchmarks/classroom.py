"""Times `check` on a class of 100, on one core and on all."""

import argparse
import csv
import os
import subprocess
import tempfile
import zipfile
from collections import Counter
from functools import partial
from pathlib import Path

from tables import heading, row, seconds

SOLUTIONS = Path(__file__).parents[1] / "python/tests/check/solutions"
# What each ten students hand in: a solution of the tests, with a text replaced to make it wrong.
TEN = [
    *[("hedgehog.cpp", "", "")] * 3,
    *[("hedgehog.py", "", "")] * 2,
    ("hedgehog.cpp", ">= flooded", "> flooded"),
    ("hedgehog.cpp", "== '*')", "== '*' && water.empty())"),
    ("hedgehog.cpp", "grid[y][x] == 'D' || ", ""),
    ("hedgehog.py", "minute + 1\n", "minute\n"),
    ("hedgehog.py", "print(answer)", "print(answer"),
]


def write_class(path: Path, students: int) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for student in range(students):
            name, old, new = TEN[student % len(TEN)]
            code = (SOLUTIONS / name).read_text().replace(old, new)
            archive.writestr(f"student {student}/{name}", code)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", type=lambda path: Path(path).resolve())
    parser.add_argument("--students", type=int, default=100)
    arguments = parser.parse_args()
    cores = sorted(os.sched_getaffinity(0))
    line = [arguments.command, "check", "hedgehog", "class.zip", "-o", "marks.csv"]
    heading("Cores", "Seconds", "Share of one core's", "Verdicts")
    with tempfile.TemporaryDirectory() as folder:
        write_class(Path(folder, "class.zip"), arguments.students)
        times = []
        for count in (1, len(cores)):
            os.sched_setaffinity(0, cores[:count])
            times.append(seconds(partial(subprocess.run, line, cwd=folder, capture_output=True)))
            marks = Path(folder, "marks.csv").read_text("utf-8-sig").splitlines()
            verdicts = Counter(mark["verdict"] for mark in csv.DictReader(marks))
            row(count, f"{times[-1]:.1f}", f"{times[-1] / times[0]:.2f}", dict(verdicts))


if __name__ == "__main__":
    main()
