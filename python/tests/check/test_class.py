"""A whole class at once: a course site's export, the marks, and what keeps its solutions apart."""

import csv
import json
import sys
import zipfile

import pytest

import sandtide

TIE = (">= flooded", "> flooded")
ONE_CASE = "1 2\nSD\n"


@pytest.fixture
def fenced(desk):
    """Skips a test where the system cannot keep solutions apart."""
    names = desk.write("probe/a.py", ""), desk.write("probe/b.py", "")
    if "no Landlock" in desk.run("check", "hedgehog", *names, "--cases", 1).stderr:
        pytest.skip("this system has no Landlock")


def pack(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def marks(desk, *arguments):
    done = desk.run("check", "hedgehog", *arguments, "-o", "marks.csv")
    with open(desk.folder / "marks.csv", encoding="utf-8-sig", newline="") as file:
        return done, {row["student"]: row for row in csv.DictReader(file)}


def verdicts(desk, *arguments):
    _, rows = marks(desk, *arguments, "--tests", desk.write("case.txt", ONE_CASE))
    return {student: row["verdict"] for student, row in rows.items()}


@pytest.mark.parametrize("form", ["folder", "zip", "zip of a folder"])
def test_an_export_gives_a_row_for_each_student(desk, form):
    desk.solution("hedgehog.py", called="class/김민수_101_assignsubmission_file/풀이.py")
    desk.solution("hedgehog.cpp", TIE, called="class/Ada/src/a.cpp")
    desk.write("class/=1+1/notes.txt", "nothing yet")
    desk.write("class/Cy/main.py", "print(")
    desk.write("class/Di/a.py", "input()"), desk.write("class/Di/b.py", "input()")
    desk.write("class/__MACOSX/Ada/._a.cpp", "junk"), desk.write("class/index.html", "")
    root = desk.folder / ("class" if form == "zip" else "")
    files = [path for path in (desk.folder / "class").rglob("*") if path.is_file()]
    pack(desk.folder / "class.zip", {str(it.relative_to(root)): it.read_bytes() for it in files})

    done, rows = marks(desk, "class" if form == "folder" else "class.zip", "--cases", 40)
    assert {student: (row["verdict"], row["mistake"]) for student, row in rows.items()} == {
        "'=1+1": ("no_code", ""),
        "Ada": ("wrong_answer", "tie-wins"),
        "Cy": ("compile_error", ""),
        "Di": ("not_run", ""),
        "김민수": ("passed", ""),
    }
    assert sum(int(rows["Ada"][count]) for count in ("passed", "failed", "untried")) == 40
    assert "a.py, b.py" in rows["Di"]["remark"] and "SyntaxError" in rows["Cy"]["remark"]
    assert done.returncode == 2 and "1 of 5 passed" in done.stdout


def test_a_students_own_archive_is_opened_and_a_damaged_one_costs_only_them(desk):
    own = pack(desk.folder / "own.zip", {"work/main.py": "print(1)"}).read_bytes()
    pack(desk.folder / "class.zip", {"Ada/own.zip": own, "Bo/own.zip": own[:40], "Cy.zip": own})
    assert verdicts(desk, "class.zip") == {"Ada": "passed", "Bo": "not_run", "Cy.zip": "passed"}


RIGHT, WRONG = "input()\nprint(1)", "input()\nprint(2)"


@pytest.mark.parametrize(
    "files",
    [
        {
            "Ann_3_assignsubmission_file/main.py": "import one",
            "Ann_3_assignsubmission_file/one.py": RIGHT,
        },
        {"Ann_3_assignsubmission_file/a.py": RIGHT, "Ann_3_assignsubmission_onlinetext/a.html": ""},
        {
            "Ann_3_assignsubmission_file_main.py": "import one",
            "Ann_3_assignsubmission_file_one.py": RIGHT,
        },
        {"Ann_101_9001_a.py": RIGHT, "Ann_LATE_101_9002_make_tests.py": WRONG},
        {"Ann/hw3.py": RIGHT, "Ann/old/main.py": WRONG, "Ann/tests/a.py": WRONG, "Bo/a.txt": ""},
    ],
)
def test_a_students_files_make_one_row_and_the_right_one_is_checked(desk, files):
    pack(desk.folder / "class.zip", files)
    assert verdicts(desk, "class.zip") | {"Bo": "no_code"} == {"Ann": "passed", "Bo": "no_code"}


def test_no_program_and_no_namesake_is_passed_over_in_silence(desk):
    files = {"A/kim/main.py": RIGHT, "A/lee/hw.py": RIGHT, "B/main.py": RIGHT, "B/park.py": RIGHT}
    files |= {f"Jo_{id}_assignsubmission_file/a.py": RIGHT for id in (1, 2)} | {"C/a.7z": "7z"}
    pack(desk.folder / "class.zip", files)
    _, rows = marks(desk, "class.zip", "--tests", desk.write("case.txt", ONE_CASE))
    assert list(rows) == ["A", "B", "C", "Jo (1)", "Jo (2)"]
    assert (rows["A"]["verdict"], rows["B"]["remark"]) == ("not_run", "Not checked: park.py")
    assert "a.7z" in rows["C"]["remark"]


def test_a_java_package_of_several_files_compiles(desk):
    desk.write("class/Ada/src/hw/One.java", "package hw; class One { static int ONE = 1; }")
    main = "public static void main(String[] a) { System.out.println(One.ONE); }"
    desk.write("class/Ada/src/hw/Main.java", f"package hw;\npublic class Main {{ {main} }}")
    desk.write("class/Bo/a.txt", "")
    assert verdicts(desk, "class")["Ada"] == "passed"


def test_names_in_a_korean_windows_code_page_are_read(desk):
    names = ["김민수", "이서연", "박지훈"]
    stand_ins = {letter * 6: name for letter, name in zip("ABC", names, strict=True)}
    path = pack(desk.folder / "class.zip", {f"{name}/a.py": "print(1)" for name in stand_ins})
    data = path.read_bytes()
    for stand_in, name in stand_ins.items():
        data = data.replace(stand_in.encode(), name.encode("cp949"))
    path.write_bytes(data)
    assert verdicts(desk, "class.zip") == dict.fromkeys(names, "passed")


@pytest.mark.parametrize("name", ["../out.py", "a/../../out.py", "a\\..\\..\\out.py"])
def test_an_archive_writes_nothing_outside_its_folder(desk, monkeypatch, name):
    (desk.folder / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(desk.folder / "temporary"))
    pack(desk.folder / "class.zip", {name: "print(1)"})
    assert "would lie outside its folder" in desk.refuses("check", "hedgehog", "class.zip")
    assert list(desk.folder.rglob("out.py")) == []


@pytest.mark.parametrize(
    ("size", "message"), [(2_000_000_000, "at most 1000 MB"), (10, "cannot unpack it")]
)
def test_an_archive_is_held_to_the_size_that_it_states(desk, size, message):
    path = pack(desk.folder / "class.zip", {"a/a.py": " " * 123_456})
    stated = [number.to_bytes(4, "little") for number in (123_456, size)]
    path.write_bytes(path.read_bytes().replace(*stated))
    assert message in desk.refuses("check", "hedgehog", "class.zip")


def test_each_run_starts_in_an_empty_folder_and_leaves_nothing(desk):
    source = "import os\nassert not os.listdir()\nopen('log.txt', 'w').write('x')\nrows, cols ="
    name = desk.solution("hedgehog.py", ("rows, cols =", source))
    assert desk.check("hedgehog", name, "--cases", 3)["verdict"] == "passed"
    assert [path.name for path in desk.folder.iterdir()] == [name]


@pytest.mark.parametrize(
    "deed",
    [
        "os.remove(OTHER)",
        "open(OTHER).read()",
        "open(OTHER, 'a').write('x')",
        "os.truncate(OTHER, 0)",
        "os.rename(OTHER, 'mine.py')",
        "open(OTHER + '.new', 'w')",
        "open(__file__, 'w')",
        "open(CASE).read()",
    ],
)
def test_a_solution_cannot_touch_the_others_or_the_tests(desk, fenced, deed):
    other = desk.folder / desk.write("class/Ada/a.py", "print(1)")
    names = f"OTHER, CASE = {str(other)!r}, {str(desk.folder / 'case.txt')!r}"
    desk.write("class/Bo/a.py", f"import os\n{names}\ntry: {deed}\nexcept OSError: print(1)")
    assert verdicts(desk, "class") == {"Ada": "passed", "Bo": "passed"}
    assert list(other.parent.iterdir()) == [other] and other.read_text() == "print(1)"


def test_a_solution_may_include_its_own_files_but_no_one_elses(desk, fenced):
    desk.write("class/Ada/one.h", '#include <stdio.h>\nint main() { puts("1"); }')
    desk.write("class/Ada/a.c", '#include "one.h"')
    desk.write("class/Bo/a.c", '#include "../Ada/one.h"')
    (
        desk.write("class/Cy/one.py", "ONE = 1"),
        desk.write("class/Cy/a.py", "import one\ninput()\nprint(one.ONE)"),
    )
    assert verdicts(desk, "class") == {"Ada": "passed", "Bo": "compile_error", "Cy": "passed"}


def test_a_solution_may_import_a_module_beside_it(desk):
    desk.write("one.py", "ONE = 1")
    name = desk.write("a.py", "import one\nprint(one.ONE)")
    assert desk.check("hedgehog", name, "--tests", desk.write("case.txt", ONE_CASE))["passed"] == 1


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_one_runs_orphans_are_ended_without_harm_to_a_run_beside_it(desk):
    orphan = (
        "import os, time\nif not os.fork(): os.setsid(), os.fork() or time.sleep(600), os._exit(0)"
    )
    for number in range(4):
        desk.solution(
            "hedgehog.py",
            ("rows, cols =", f"{orphan}\nos.wait()\nrows, cols ="),
            called=f"class/{number}.py",
        )
    _, rows = marks(desk, "class", "--cases", 10)
    assert [row["verdict"] for row in rows.values()] == ["passed"] * 4


def test_python_checks_a_class_as_the_command_does(desk, monkeypatch):
    monkeypatch.chdir(desk.folder)
    (
        desk.solution("hedgehog.cpp", TIE, called="class/Ada/a.cpp"),
        desk.write("class/Bo/notes.txt", ""),
    )
    report = sandtide.check("hedgehog", "class", marks="marks.csv")
    printed = json.loads(desk.run("check", "hedgehog", "class", "--json").stdout)
    for found in report, printed:
        ada, bo = found["solutions"]
        assert (ada["student"], ada["failure"]["mistake"]["name"]) == ("Ada", "tie-wins")
        assert (bo["student"], bo["verdict"]) == ("Bo", "no_code")
    assert "tie-wins" in (desk.folder / "marks.csv").read_text("utf-8-sig")
    with pytest.raises(ValueError, match="does not compile"):
        sandtide.check("hedgehog", desk.write("a.py", "print("))


def test_a_judges_folders_are_written_and_read(desk):
    done = desk.run("generate", "hedgehog", "--judge", "--count", 30, "-o", "data")
    assert done.returncode == 0, done.stderr
    inputs = {
        name: sorted((desk.folder / "data" / name).glob("*.in")) for name in ("sample", "secret")
    }
    assert inputs["sample"] and len(inputs["secret"]) == 30
    for path in inputs["sample"] + inputs["secret"]:
        assert path.with_suffix(".ans").read_text() == sandtide.solve("hedgehog", path.read_text())
    assert desk.check("hedgehog", desk.solution("hedgehog.cpp"), "--tests", "data")["passed"] > 30
    assert desk.check("hedgehog", desk.solution("hedgehog.cpp", TIE), "--tests", "data")["failure"]
