"""Mistakes that the answers do not show: slow ones, endless ones, and those that crash."""

import re

import pytest

LEAVES_MARKS = [
    ("box[y][x] = 1, unripe--;", ""),
    ("queue.pop_front();", "queue.pop_front(); if (!box[r][c]) box[r][c] = 1, unripe--;"),
    ("unripe > 0 ? -1 : days", "unripe > 0 ? -1 : max(days - 1, 0)"),
]
ARRAY_QUEUE = [
    ("deque<pair<int, int>>", "vector<pair<int, int>>"),
    ("queue.pop_front()", "queue.erase(queue.begin())"),
]
EVERY_WAY = [
    ("    for (; !walker.empty();", """int best = NEVER;
    auto go = [&](auto go, int r, int c, int minute) -> void {
        if (grid[r][c] == 'D') best = min(best, minute);
        walked[r][c] = 0;
        for (int d = 0; d < 4; d++) {
            int y = r + DY[d], x = c + DX[d];
            if (is_open(y, x) && walked[y][x] && minute + 1 < flooded[y][x])
                go(go, y, x, minute + 1);
        }
        walked[r][c] = NEVER;
    };
    go(go, walker[0].first, walker[0].second, 0);
    if (best < NEVER) return cout << best, 0;
    for (; false;"""),
]  # fmt: skip
EACH_SOURCE = """
#include <algorithm>
#include <iostream>
#include <vector>
int main() {
    int rows, cols, last = 0;
    std::cin >> cols >> rows;
    std::vector<int> box(rows * cols), day(rows * cols, 1e9);
    for (int &cell : box) std::cin >> cell;
    for (int source = 0; source < rows * cols; source++) {
        if (box[source] != 1) continue;
        std::vector<int> queue{source};
        day[source] = 0;
        for (size_t done = 0; done < queue.size(); done++) {
            int at = queue[done], col = at % cols;
            for (int to : {at - cols, at + cols, at - (col > 0), at + (col + 1 < cols)})
                if (to >= 0 && to < rows * cols && box[to] == 0 && day[at] + 1 < day[to])
                    day[to] = day[at] + 1, queue.push_back(to);
        }
    }
    for (int at = 0; at < rows * cols; at++) if (box[at] == 0) last = std::max(last, day[at]);
    std::cout << (last == 1e9 ? -1 : last);
}
"""
RECURSIVE_AIR = """
import sandtide
text = open(0).read()
grid = [line.split() for line in text.splitlines()[1:]]
def air(r, c):
    if 0 <= r < len(grid) and 0 <= c < len(grid[0]) and grid[r][c] == "0":
        grid[r][c] = "air"
        air(r + 1, c), air(r - 1, c), air(r, c + 1), air(r, c - 1)
air(0, 0)
print(sandtide.solve("cheese", text))
"""


def named(report):
    return (report["failure"]["mistake"] or {}).get("name")


def test_a_rescan_is_named_and_its_growth_measured(desk):
    name = desk.solution("sandcastle_rescan.cpp")
    report = desk.check("sandcastle", name, "--cases", 40)
    assert (report["verdict"], named(report)) == ("time_limit", "rescans-every-wave")
    sides = [timing["rows"] for timing in report["failure"]["growth"]]
    assert sides == sorted(sides) and len(sides) > 3
    assert report["failure"]["growth_exponent"] > 1.5

    text = desk.run("check", "sandcastle", name, "--cases", 40).stdout
    assert re.search(r"grows like cells\^[12]\.\d; a queue's grows like cells\^1\.", text)
    assert "Keep a queue of the cells that have just changed" in text
    assert re.search(r"With a queue +With that mistake", text)


def test_a_queue_in_an_array_is_too_slow_but_no_rescan(desk):
    name = desk.solution("tomatoes.cpp", *ARRAY_QUEUE)
    report = desk.check("tomatoes", name, "--cases", 40)
    assert (report["verdict"], named(report)) == ("time_limit", "slow-queue")


@pytest.mark.parametrize(
    ("puzzle", "edits", "mistake"),
    [
        ("tomatoes", LEAVES_MARKS, "marks-on-pop"),
        ("hedgehog", [(" || walked[y][x] != NEVER", "")], "never-marks"),
        ("hedgehog", EVERY_WAY, "tries-every-way"),
    ],
)
def test_work_that_multiplies_is_named(desk, puzzle, edits, mistake):
    report = desk.check(puzzle, desk.solution(f"{puzzle}.cpp", *edits))
    assert report["verdict"] in ("time_limit", "memory_limit")
    assert named(report) == mistake


def test_a_search_for_each_source_is_named(desk):
    name = desk.write("a.cpp", EACH_SOURCE)
    report = desk.check("tomatoes", name, "--cases", 40)
    assert (report["verdict"], named(report)) == ("time_limit", "search-per-source")


def test_a_known_mistake_that_ends_in_a_loop_is_named(desk):
    loop = ("(pieces ? year : 0)", "[&] { while (!*(volatile int*)&pieces); return year; }()")
    report = desk.check("iceberg", desk.solution("iceberg.cpp", loop))
    assert (report["verdict"], named(report)) == ("time_limit", "waits-for-split")


def test_a_recursion_that_is_too_deep_is_named(desk, own_python):
    desk.write(
        "air.in", "50 50\n" + "0 " * 50 + "\n0 1" + " 0" * 48 + "\n" + ("0 " * 50 + "\n") * 48
    )
    report = desk.check("cheese", desk.write("a.py", RECURSIVE_AIR), "--tests", "air.in")
    assert (report["verdict"], named(report)) == ("crash", "deep-recursion")


def test_rows_for_columns_in_a_test_of_bounds_is_named(desk):
    name = desk.solution("hedgehog.cpp", ("x < cols &&", "x < min(rows, cols) &&"))
    assert named(desk.check("hedgehog", name)) == "mixed-sides"


def test_a_crash_without_a_source_is_named(desk):
    name = desk.solution(
        "hedgehog.py", ("queue = deque(", "''.join(sum(grid, [])).index('*')\nqueue = deque(")
    )
    assert named(desk.check("hedgehog", name)) == "assumes-a-source"


def test_lines_for_debugging_are_named(desk):
    name = desk.solution(
        "hedgehog.py", ('answer = "KAKTUS"\n', 'answer = "KAKTUS"\nprint(queue)\n')
    )
    assert named(desk.check("hedgehog", name)) == "extra-output"


def test_a_walker_that_never_marks_is_told_from_one_that_marks_late(desk):
    edit = ("grid[y][x] = kind", "grid[y][x] = kind if kind == '*' else '.'")
    assert (
        named(desk.check("hedgehog", desk.solution("hedgehog.py", edit), "--time-limit", "1s"))
        == "never-marks"
    )


def test_a_loop_of_no_known_kind_gets_no_name(desk):
    loop = (
        "vector<string> grid(rows);",
        "while (*(volatile int*)&rows == 4); vector<string> grid(rows);",
    )
    report = desk.check("hedgehog", desk.solution("hedgehog.cpp", loop))
    assert (report["verdict"], named(report)) == ("time_limit", None)


def test_right_python_that_is_only_a_little_too_slow_is_pointed_to_pypy(desk):
    # It burns processor time by the clock, so that it is as slow on any machine.
    burn = "import time\nwhile time.process_time() < rows * cols / 2500 * 1.2: pass\ngrid ="
    name = desk.solution("hedgehog.py", ("grid =", burn))
    arguments = "hedgehog", name, "--cases", 2, "--time-limit"
    assert "PyPy" in desk.check(*arguments, "900ms")["failure"]["hint"]
    assert "near the limit" in desk.run("check", *arguments, "2s").stdout
    assert "PyPy" not in desk.run("check", *arguments, "20s").stdout
