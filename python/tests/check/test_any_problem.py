"""Problems of one's own, saved tests, and a whole class at once."""

import json

import pytest

import sandtide

TIE = (">= flooded", "> flooded")
FIRST_SPRING = ("== '*')", "== '*' && water.empty())")
GENERATOR = """
import random, sys
random.seed(int(sys.argv[1]))
print(*(random.randint(-9, 12) for _ in range(random.randint(1, 12))))
"""
LARGEST = "print(max(map(int, input().split())))"
LARGEST_OR_ZERO = "print(max(0, *map(int, input().split())))"


@pytest.fixture
def helpers(desk):
    reference, generator = desk.write("right.py", LARGEST), desk.write("make.py", GENERATOR)
    return "--reference", reference, "--generator", generator


def test_custom_reports_the_smallest_failing_input_seen(desk, helpers):
    name = desk.write("a.py", "numbers = input().split()\nprint(max(numbers))")
    failure = desk.check("custom", name, *helpers, "--cases", 40, "--save", "case.txt")["failure"]
    rows = {}
    for seed in range(40):
        names = {"print": lambda *numbers, seed=seed: rows.update({seed: numbers})}
        exec(GENERATOR.replace("sys.argv[1]", str(seed)), names)
    wrong = [
        " ".join(map(str, row)) + "\n"
        for row in rows.values()
        if max(row) != int(max(map(str, row)))
    ]
    assert len(set(map(len, wrong))) > 1
    assert failure["input"] == min(wrong, key=len) == (desk.folder / "case.txt").read_text()
    assert failure["input"].split() == list(map(str, rows[failure["generator_seed"]]))
    assert desk.check("custom", "right.py", *helpers, "--cases", 5)["passed"] == 5


def test_a_broken_helper_is_not_held_against_the_solution(desk, helpers):
    desk.write("right.py", "1 / 0")
    error = desk.refuses("check", "custom", desk.write("a.py", LARGEST), *helpers)
    assert "the reference failed on the input of seed 0" in error and "ZeroDivisionError" in error
    desk.write("make.py", "pass")
    assert "generator failed" in desk.refuses("check", "custom", "a.py", *helpers)
    assert "needs --reference" in desk.refuses("check", "custom", "a.py", *helpers[2:])
    assert "go with `custom`" in desk.refuses("check", "hedgehog", "a.py", *helpers)


def test_saved_pairs_are_read_as_people_save_them(desk):
    name = desk.write("a.py", LARGEST_OR_ZERO)
    desk.write("tests/._1.in", "junk")
    (desk.folder / "tests/1.in").write_bytes("1 2\r\n".encode("utf-16"))
    (desk.folder / "tests/1.out").write_bytes(b"\xef\xbb\xbf2\r\n")
    assert desk.check("custom", name, "--tests", "tests")["passed"] == 1
    desk.write("tests/2.in", "-1 -2 -3 -4 -5 -6")
    assert "2.in: it has no .out" in desk.refuses("check", "custom", name, "--tests", "tests")
    right = desk.write("right.py", LARGEST)
    failure = desk.check("custom", name, "--tests", "tests", "--reference", right)["failure"]
    assert (failure["file"], failure["expected"]) == ("tests/2.in", "-1\n")
    assert "input" in desk.refuses(
        "check", "custom", name, "--tests", "tests", "--save", "tests/1.out"
    )
    assert "no .in files" in desk.refuses("check", "custom", name, "--tests", ".")


def test_generated_pairs_are_tests_and_replace_nothing(desk):
    generate = "generate", "monsters", "--seed", 7, "--count", 12, "-o", "tests"
    assert desk.run(*generate).returncode == desk.run(*generate).returncode == 0
    assert len(list((desk.folder / "tests").iterdir())) == 24
    text = (desk.folder / "tests/random-9.in").read_text()
    assert text == desk.run("generate", "monsters", "--seed", 9).stdout
    assert (desk.folder / "tests/random-9.out").read_text() == sandtide.solve("monsters", text)
    # Its paths are not the saved ones, and are right all the same.
    assert desk.check("monsters", desk.solution("monsters.cpp"), "--tests", "tests")["passed"] == 12
    assert "holds something else" in desk.refuses("generate", "hedgehog", *generate[2:])
    assert (desk.folder / "tests/random-9.in").read_text() == text


def test_one_saved_input_of_a_puzzle_is_answered_and_explained(desk):
    name = desk.solution("hedgehog.cpp", FIRST_SPRING)
    desk.write("case.txt", "3 4\n*...\n...D\n.S.*\n")
    failure = desk.check("hedgehog", name, "--tests", "case.txt")["failure"]
    assert (failure["expected"], failure["mistake"]["name"]) == ("KAKTUS\n", "first-source-only")
    desk.write("case.out", "4")
    assert (
        "sandtide's own is KAKTUS"
        in desk.run("check", "hedgehog", name, "--tests", "case.txt").stdout
    )
    desk.write("case.txt", "3 4\n*..\n")
    assert "case.txt: line 2" in desk.refuses("check", "hedgehog", name, "--tests", "case.txt")


@pytest.mark.parametrize(
    ("puzzle", "text", "answer"),
    [
        ("cheese", "3 4\n0 0 0 0\n0 1 1 0\n0 0 0 0", "1\n2\n"),
        ("2638", "3 3\n0 0 0\n0 1 0\n0 0 0", "1\n"),
        ("빙산", "3 5\n0 0 0 0 0\n0 10 3 10 0\n0 0 0 0 0", "2\n"),
        ("boj3197", "1 5\nLXXXL", "2\n"),
    ],
)
def test_python_solves_cheese_and_ice_by_any_name(puzzle, text, answer):
    assert sandtide.solve(puzzle, text) == answer


def test_a_class_gets_one_table(desk):
    names = [
        desk.solution("hedgehog.cpp", called="ada.cpp"),
        desk.solution("hedgehog.cpp", TIE, called="민수.cpp"),
        desk.write("cy.py", "print("),
    ]
    done = desk.run("check", "hedgehog", *names, "--cases", 40)
    heading, ada, minsu, cy, _, total = done.stdout.splitlines()
    assert (done.returncode, heading.split()) == (1, ["Solution", "Verdict", "Time", "Mistake"])
    assert "passed" in ada and "compile error" in cy and total.startswith("1 of 3 passed")
    # Korean letters are two columns wide.
    assert minsu.index("wrong answer") + 2 == ada.index("passed") and "a tie wins" in minsu

    done = desk.run("check", "hedgehog", *names[1:], "absent.py", "--json")
    rows = json.loads(done.stdout)["solutions"]
    assert [row["verdict"] for row in rows] == ["wrong_answer", "compile_error", "not_run"]
    assert (done.returncode, rows[0]["file"], rows[0]["failure"]["mistake"]["name"]) == (
        2,
        "민수.cpp",
        "tie-wins",
    )


def test_keep_going_shows_one_failure_of_each_kind(desk):
    crash = ("cin >> rows >> cols;", "cin >> rows >> cols; if (rows == 50) return 3;")
    name = desk.solution("hedgehog.cpp", TIE, crash)
    report = desk.check("hedgehog", name, "--keep-going")
    failures = [report["failure"], *report["other_failures"]]
    assert [failure["verdict"] for failure in failures] == ["wrong_answer", "crash"]
    assert report["passed"] + report["failed"] == 300 and report["failed"] > 10
    assert desk.check("hedgehog", name)["other_failures"] == []
