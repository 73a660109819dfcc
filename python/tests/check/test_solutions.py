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
    ("cheese", "cheese.go"),
    ("cheese-two-sides", "cheese_two_sides.py"),
    ("iceberg", "iceberg.cpp"),
    ("swan-lake", "swan_lake.cpp"),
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
    "the walker has a stack": (
        *HEDGEHOG,
        ("walker.pop_front()) {", ") {"),
        ("= walker.front();", "= walker.back(); walker.pop_back();"),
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
    "the swans stand on dry land": (
        "swan-lake",
        "swan_lake.cpp",
        ("!= 'X') water", "== '.') water"),
    ),
    "the iceberg melts in one piece": ("iceberg", "iceberg.cpp", ("(pieces ? year : 0)", "year")),
}

# The catalog's name for those that it has. Of the others, nothing may be claimed.
NAMES = {
    "never flooded is 0": "never-is-zero",
    "the walker has a stack": "depth-first",
    "a tie wins": "tie-wins",
    "pops are counted, not levels": "one-pop-per-step",
    "water enters the den": "takes-den",
    "one source": "first-source-only",
    "sources share a visited array": "sources-in-turn",
    "the step off the grid is not counted": "one-too-few",
    "state is left between cases": "state-kept",
    "the wave count is off by one": "one-too-many",
    "width and height are swapped": "swapped-sides",
    "a wave cascades": "in-place",
    "4 neighbors for 8": "four-neighbors",
    "speed is rounded up": "minute-rounded-up",
    "the swans stand on dry land": "swans-are-not-water",
    "the iceberg melts in one piece": "melting-is-splitting",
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
    assert (failure["mistake"] or {}).get("name") == NAMES.get(mistake)


def test_several_springs_fail_at_the_same_input_with_every_seed_and_are_named(desk):
    name = desk.solution("hedgehog.cpp", WRONG["one source"][2])
    texts = [desk.run("check", "hedgehog", name, "--seed", seed).stdout for seed in (0, 19)]
    assert texts[0] == texts[1].replace("(seed 19)", "(seed 0)")
    assert "Your answers match a solution in which only the first spring spreads." in texts[0]
    assert "With that mistake" in texts[0] and "a tie loses" not in texts[0]


def test_two_mistakes_together_are_both_named(desk):
    name = desk.solution("hedgehog.cpp", WRONG["one source"][2], WRONG["a tie wins"][2])
    failure = desk.check("hedgehog", name)["failure"]
    names = failure["mistake"]["name"], failure["second_mistake"]["name"]
    assert names == ("first-source-only", "tie-wins")
    assert "first spring spreads, and a tie wins" in desk.run("check", "hedgehog", name).stdout


def test_a_known_mistake_beside_an_unknown_one_gets_no_name(desk):
    unknown = ("cout << walked[r][c] <<", "cout << walked[r][c] + (cols == 5) <<")
    name = desk.solution("hedgehog.cpp", WRONG["a tie wins"][2], unknown)
    assert desk.check("hedgehog", name)["failure"]["mistake"] is None


def test_a_rare_slip_is_caught_by_the_further_inputs(desk):
    digest = "unsigned sum = 0; for (auto &row : grid) for (char c : row) sum = 31 * sum + c;"
    rare = ("auto is_open", f"{digest} if (sum % 499 == 70) return 0; auto is_open")
    name = desk.solution("hedgehog.cpp", rare)
    assert desk.check("hedgehog", name, "--cases", 300)["verdict"] == "passed"
    report = desk.check("hedgehog", name)
    assert (report["verdict"], report["passed"]) == ("wrong_answer", 300)


def test_a_never_of_1000_fails_on_a_long_way(desk):
    name = desk.solution("hedgehog.cpp", ("NEVER = 1000000", "NEVER = 1000"))
    assert desk.check("hedgehog", name)["failure"]["mistake"]["name"] == "never-is-small"


def test_a_tie_at_the_safehouse_is_tried(desk):
    name = desk.solution("spreading_fire.java", ("- 1 ? 1 : 0;", "- 1 ? 0 : 0;"))
    assert desk.check("spreading-fire", name)["verdict"] == "wrong_answer"
