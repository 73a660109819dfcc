"""Right solutions pass, and each mistake that people make is caught with the default settings."""

import pytest

import sandtide

RIGHT = [
    ("sandcastle", "sandcastle.cpp"),
    ("sandcastle", "sandcastle.py"),
    ("hedgehog", "hedgehog.cpp"),
    ("hedgehog", "hedgehog.py"),
    ("tomatoes", "tomatoes.cpp"),
    ("oranges", "oranges.js"),
    ("paper-rolls", "paper_rolls.c"),
    ("maze-fire", "maze_fire.rs"),
    ("building-fire", "building_fire.cpp"),
    ("monsters", "monsters.cpp"),
    ("mecho", "mecho.cpp"),
    ("spreading-fire", "spreading_fire.java"),
]

HEDGEHOG = "hedgehog", "hedgehog.cpp"
TOMATOES = "tomatoes", "tomatoes.cpp"
BUILDING = "building-fire", "building_fire.cpp"
CASTLE = "sandcastle", "sandcastle.cpp"
RESCAN = "sandcastle", "sandcastle_rescan.cpp"
REFILL = "water.push_back(later[0]), later.pop_front(); }; auto is_open"

# A puzzle, a right solution, and the edits that make it wrong.
WRONG = {
    "never flooded is -1": (*HEDGEHOG, ("NEVER = 1000000", "NEVER = -1")),
    "never flooded is 0": (
        *HEDGEHOG,
        (">= flooded[y][x])", ">= flooded[y][x] % NEVER && grid[y][x] != 'D')"),
    ),
    "water overwrites the walker": (
        "hedgehog",
        "hedgehog.py",
        ("queue.popleft()", "queue.popleft(); kind = grid[r][c]"),
    ),
    "a tie wins": (*HEDGEHOG, (">= flooded", "> flooded")),
    "water enters the den": (*HEDGEHOG, ("grid[y][x] == 'D' || ", "")),
    "one source": (*HEDGEHOG, ("== '*')", "== '*' && water.empty())")),
    "sources share a visited array": (
        *HEDGEHOG,
        # Each source is queued only once the one before has flooded all that it can.
        ("water, walker;", "water, walker, later;"),
        ("water.push_back({r, c})", "(water.empty() ? water : later).push_back({r, c})"),
        ("water.pop_front())", "water.pop_front(), next_source())"),
        ("auto is_open", "auto next_source = [&] { if (water.empty() && later.size()) " + REFILL),
    ),
    "the step off the grid is not counted": (*BUILDING, ("return minute + 1", "return minute")),
    "state is left between cases": (*BUILDING, ("fill(seen[r], seen[r] + cols, false)", "")),
    "a step off the grid is counted": (
        "monsters",
        "monsters.cpp",
        ("string back;", 'string back = r == 0 ? "U" : c == 0 ? "L" : r == rows - 1 ? "D" : "R";'),
    ),
    "the wave count is off by one": (*TOMATOES, (" && unripe > 0) {", ") {")),
    "pops are counted, not levels": (*TOMATOES, ("today = queue.size()", "today = 1")),
    "width and height are swapped": (*TOMATOES, ("cols >> rows", "rows >> cols")),
    "there is no empty cell": (
        "paper-rolls",
        "paper_rolls.c",
        ("    do {", "for (int r = 1; r <= rows; r++) gaps += !!strchr(grid[r] + 1, '.'); do {"),
        ("first = -1,", "gaps = 0, first = -1,"),
        ("rolls <= 4", "rolls <= 4 && gaps"),
    ),
    "a wave cascades": (*RESCAN, ("empty += before", "empty += grid")),
    "4 neighbors for 8": (*CASTLE, ("if (y < 0 ||", "if ((y != r && x != c) || y < 0 ||")),
    "a cell is queued twice": (
        "tomatoes",
        "tomatoes.cpp",
        ("queue.pop_front();", "queue.pop_front(); if (box[r][c] == 0) box[r][c] = 1;"),
        ("box[y][x] = 1, unripe--;", "unripe--;"),
    ),
    "speed is rounded up": ("mecho", "mecho.cpp", ("step / speed", "(step + speed - 1) / speed")),
}

SLOW = {
    "every wave rescans the grid": ("slowest", *RESCAN),
    "the queue is an array": (
        "many-sources",
        *TOMATOES,
        ("deque<pair<int, int>>", "vector<pair<int, int>>"),
        ("queue.pop_front()", "queue.erase(queue.begin())"),
    ),
}


@pytest.mark.parametrize(("puzzle", "name"), RIGHT)
def test_a_right_solution_passes(desk, puzzle, name):
    report = desk.check(puzzle, desk.solution(name))
    assert (report["verdict"], report["failure"]) == ("passed", None)
    assert report["passed"] in (120, 300)


@pytest.mark.parametrize("mistake", WRONG)
def test_a_mistake_is_caught_on_a_few_cells(desk, mistake):
    puzzle, name, *edits = WRONG[mistake]
    report = desk.check(puzzle, desk.solution(name, *edits))
    failure = report["failure"]
    assert report["verdict"] == "wrong_answer"
    assert failure["cells"] <= 20
    assert failure["expected"] == sandtide.solve(puzzle, failure["input"]) != failure["output"]


@pytest.mark.parametrize("mistake", SLOW)
def test_a_slow_solution_is_shown_its_growth(desk, mistake):
    kind, puzzle, name, *edits = SLOW[mistake]
    report = desk.check(puzzle, desk.solution(name, *edits))
    assert report["verdict"] == "time_limit"
    assert report["failure"]["kind"] == kind
    sides = [timing["rows"] for timing in report["failure"]["growth"]]
    assert sides[:3] == [7, 15, 31]


def test_a_tie_at_the_safehouse_is_tried(desk):
    name = desk.solution("spreading_fire.java", ("- 1 ? 1 : 0;", "- 1 ? 0 : 0;"))
    assert desk.check("spreading-fire", name)["verdict"] == "wrong_answer"


def test_marking_cells_only_as_they_leave_the_queue_runs_into_a_limit(desk):
    edits = [
        ("box[y][x] = 1, unripe--;", ""),
        ("queue.pop_front();", "queue.pop_front(); if (!box[r][c]) box[r][c] = 1, unripe--;"),
        ("unripe > 0 ? -1 : days", "unripe > 0 ? -1 : max(days - 1, 0)"),
    ]
    report = desk.check("tomatoes", desk.solution("tomatoes.cpp", *edits))
    assert report["verdict"] in ("time_limit", "memory_limit")
