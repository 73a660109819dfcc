"""What `check` prints, and how it copes with programs that misbehave."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

TIE = (">= flooded", "> flooded")
# Starts a child in its group and one outside, and notes all three process numbers.
BREEDER = """
import os, subprocess
children = [subprocess.Popen(["sleep", "600"], start_new_session=new) for new in (False, True)]
with open("pids.tmp", "w") as file:
    print(os.getpid(), *(child.pid for child in children), file=file)
os.rename("pids.tmp", "pids")
"""
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")


def shell(desk, line):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    options = {"cwd": desk.folder, "env": os.environ | {"PATH": path}, "text": True}
    return subprocess.check_output(line, shell=True, **options)


def survivors(desk):
    pids = (desk.folder / "pids").read_text().split()
    assert len(pids) == 3
    return [pid for pid in pids if Path("/proc", pid).exists()]


def test_a_wrong_answer_is_explained_by_commands_that_work(desk):
    done = desk.run("check", "hedgehog", desk.solution("hedgehog.cpp", TIE))
    assert (done.returncode, done.stderr) == (1, "")
    assert re.match(r"Wrong answer on input \d+ \(seed 0\)", done.stdout)
    assert re.search(r"Expected: KAKTUS\nYours:    \d\n", done.stdout)
    assert re.search(r"^  start +1", done.stdout, re.MULTILINE)
    play, generate = re.findall(
        r"^(?:Replay|Shrunk from|Made by): +(.*)", done.stdout, re.MULTILINE
    )
    assert shell(desk, play).splitlines()[-1] in done.stdout
    assert "KAKTUS" in shell(desk, f"{generate} | sandtide solve hedgehog")


def test_save_writes_the_failing_input_and_never_the_solution(desk):
    name = desk.solution("hedgehog.py", ("minute + 1\n", "minute\n"))
    failure = desk.check("hedgehog", name, "--save", "my case.txt")["failure"]
    assert (desk.folder / "my case.txt").read_text() == failure["input"]
    assert failure["explanation"] in shell(desk, failure["play"])
    assert "input" in desk.refuses("check", "hedgehog", name, "--save", name)
    assert "input" in desk.refuses("check", "hedgehog", "--save", name, "--", "python3", name)


def test_a_command_is_checked_and_its_blanks_do_not_matter(desk):
    solve = f"'{sys.executable}' -m sandtide solve uva-11624 | tr '\\n' '\\t'"
    report = desk.check("uva-11624", "--cases", 3, "--", "sh", "-c", solve)
    assert (report["verdict"], report["passed"]) == ("passed", 3)
    assert report["time_limit_s"] == 10 * report["time_factor"] >= 10


def test_a_limit_that_is_given_is_not_scaled_to_the_machine(desk):
    arguments = "hedgehog", "--time-limit", "7s", "--tests", desk.write("case.txt", "1 2\nSD\n")
    report = desk.check(*arguments, "--", "echo", 1)
    assert (report["verdict"], report["time_limit_s"], report["time_factor"]) == ("passed", 7, 1)
    assert "machine" not in desk.run("check", *arguments, "--", "echo", 1).stdout


def test_a_crash_is_shrunk_and_shows_the_traceback(desk):
    name = desk.solution("hedgehog.py", ("0 <= y < rows and", "0 <= y and"))
    report = desk.check("hedgehog", name)
    assert (report["verdict"], report["failure"]["cause"]) == ("crash", "exit status 1")
    assert report["failure"]["cells"] <= 3
    assert "IndexError" in desk.run("check", "hedgehog", name).stdout


def test_a_failure_on_only_a_large_input_is_shrunk_too(desk):
    name = desk.solution(
        "hedgehog.cpp", ("cin >> rows >> cols;", "cin >> rows >> cols; if (rows > 40) return 3;")
    )
    assert desk.check("hedgehog", name)["failure"]["cells"] == 41


@pytest.mark.parametrize(
    ("script", "verdict"),
    [
        ("while :; do :; done", "time_limit"),
        ("trap '' TERM INT; sleep 600", "time_limit"),
        ("kill -STOP $$", "time_limit"),
        ("yes", "too_much_output"),
        ("kill -SEGV $$", "crash"),
        ("true", "wrong_answer"),
        (r"printf '\377\033[2J'", "wrong_answer"),
    ],
)
def test_a_program_that_never_reads_cannot_hang_it(desk, script, verdict):
    arguments = "sandcastle", "--time-limit", "500ms", "--", "sh", "-c", script
    assert desk.check(*arguments)["verdict"] == verdict
    text = desk.run("check", *arguments).stdout
    assert "\x1b" not in text
    assert len(text) < 2000


@linux_only
def test_memory_is_the_solutions_own_and_includes_its_children(desk):
    name = desk.solution("hedgehog.cpp")
    small = desk.check("hedgehog", name, "--memory-limit", "16M", "--cases", 40)
    assert small["verdict"] == "passed"
    hog = desk.write("hog.py", "import time\nheld = b'x' * (60 << 20)\ntime.sleep(600)")
    assert desk.check("hedgehog", hog, "--memory-limit", "50M")["verdict"] == "memory_limit"
    pair = f"'{sys.executable}' hog.py | '{sys.executable}' hog.py"
    report = desk.check("hedgehog", "--memory-limit", "100M", "--", "sh", "-c", pair)
    assert report["verdict"] == "memory_limit"


@linux_only
def test_pages_that_processes_share_count_once(desk):
    source = "import os, time\nheld = b'x' * (60 << 20)\nos.fork(), os.fork(), time.sleep(0.4)"
    arguments = "--memory-limit", "150M", "--tests", desk.write("case.txt", "1 2\nSD\n")
    assert (
        desk.check("hedgehog", desk.write("a.py", source), *arguments)["verdict"] == "wrong_answer"
    )


def test_time_is_the_processors_and_includes_children(desk):
    arguments = "hedgehog", "--tests", desk.write("case.txt", "1 2\nSD\n"), "--time-limit", "1500ms"
    assert desk.check(*arguments, "--", "sh", "-c", "sleep 1.6; echo 1")["verdict"] == "passed"
    failure = desk.check(*arguments, "--", "sh", "-c", "(while :; do :; done) & wait")["failure"]
    assert (failure["verdict"], failure["hint"]) == ("time_limit", None)
    assert "Does it sleep" in desk.check(*arguments, "--", "sleep", "600")["failure"]["hint"]


def test_sanitize_shows_an_index_that_is_out_of_bounds_by_luck(desk):
    edit = (
        "int y = r + DY[d], x = c + DX[d];",
        "int y = r + DY[d], x = c + DX[d]; volatile int v = box[y][x];",
    )
    name = desk.solution("tomatoes.cpp", edit)
    failure = desk.check("tomatoes", name, "--sanitize")["failure"]
    assert failure["verdict"] == "crash" and re.match(
        r"tomatoes.cpp:28:.* index -1", failure["cause"]
    )
    assert (
        desk.check("tomatoes", desk.solution("tomatoes.cpp"), "--sanitize", "--cases", 1)["passed"]
        == 1
    )
    assert "C or C++" in desk.refuses("check", "hedgehog", desk.write("a.py", ""), "--sanitize")


def test_a_leftover_input_file_is_hinted_at_unless_it_is_kept_from_the_judge(desk):
    opened = 'import sys; sys.stdin = open("input.txt")\nrows, cols ='
    name = desk.solution("hedgehog.py", ("rows, cols =", opened))
    assert "Line 3 opens a file" in desk.run("check", "hedgehog", name).stdout
    reopened = 'freopen("input.txt", "r", stdin);'
    desk.write("input.txt", "1 2\nSD\n")
    name = desk.solution("hedgehog.cpp", ("int rows, cols;", f"int rows, cols; {reopened}"))
    assert reopened in desk.check("hedgehog", name)["failure"]["hint"]
    guarded = f"// {reopened}\n#ifndef ONLINE_JUDGE\n{reopened}\n#endif\nint main() {{ return 3; }}"
    assert "opens a file" not in desk.run("check", "hedgehog", desk.write("a.cpp", guarded)).stdout


@linux_only
@pytest.mark.parametrize("size", ["8k", "200k"])
def test_a_full_temporary_folder_is_no_compile_error(desk, size):
    (desk.folder / "small").mkdir()
    # In a namespace of its own, the mount ends with the command.
    mounted = [
        "unshare",
        "-rm",
        "sh",
        "-c",
        f'mount -t tmpfs -o size={size} none small && "$@"',
        "-",
    ]
    if (
        not shutil.which("unshare")
        or subprocess.run([*mounted, "true"], cwd=desk.folder).returncode
    ):
        pytest.skip("cannot mount a small folder")
    command = [sys.executable, "-m", "sandtide", "check", "tomatoes", desk.solution("tomatoes.cpp")]
    environment = os.environ | {"TMPDIR": str(desk.folder / "small")}
    done = subprocess.run(
        [*mounted, *command], cwd=desk.folder, env=environment, capture_output=True
    )
    assert done.returncode == 2 and b"small is full" in done.stderr, done.stderr


def test_a_compiler_that_has_no_room_is_believed(desk):
    script = desk.write("full.sh", "echo 'ld: No space left on device' >&2; exit 1")
    environment = os.environ | {"CC": f"sh {script}"}
    assert "is full" in desk.refuses("check", "hedgehog", desk.write("a.c", ""), env=environment)


@linux_only
def test_children_do_not_outlive_a_run(desk):
    name = desk.write("breeder.py", BREEDER)
    assert desk.check("hedgehog", "--", sys.executable, name)["verdict"] == "wrong_answer"
    assert survivors(desk) == []


@linux_only
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_ends_the_solution_and_leaves_no_files(desk, stop):
    temporary = desk.folder / "temporary"
    temporary.mkdir()
    name = desk.write("breeder.py", BREEDER + "while True: pass")
    environment = os.environ | {"TMPDIR": str(temporary)}
    # A job in the background inherits some signals as ignored.
    options = {"env": environment, "preexec_fn": lambda: signal.signal(stop, signal.SIG_DFL)}
    arguments = "hedgehog", "--time-limit", "10min", "--", sys.executable, name
    check = desk.start("check", *arguments, **options)
    while not (desk.folder / "pids").exists():
        assert check.poll() is None
        time.sleep(0.01)
    assert list(temporary.iterdir())
    check.send_signal(stop)
    assert check.communicate() == ("", "")
    assert (check.returncode, survivors(desk), list(temporary.iterdir())) == (-stop, [], [])


@pytest.mark.parametrize(
    ("name", "source", "message"),
    [
        ("a.c", "int main() { return missing; }", "missing"),
        ("a.cpp", "int main() { return missing; }", "missing"),
        ("my first.rs", "fn main() { missing }", "missing"),
        ("a.java", "public class B { int b = missing; }", "a.java:1: error: cannot find symbol"),
        ("a.java", "class B {}", "no class has a `main`"),
        ("a.py", "print(", "SyntaxError"),
        ("a.js", "let let let", "SyntaxError"),
    ],
)
def test_a_compile_error_is_bad_input(desk, name, source, message):
    error = desk.refuses("check", "hedgehog", desk.write(name, source))
    assert f"{name} does not compile" in error
    assert message in error


@pytest.mark.parametrize(
    ("name", "source", "named"),
    [
        ("a.py", "if 1:\n\u00a0print(1)", "Line 2 has a no-break space (U+00A0)"),
        ("a.java", "class A {}\n\n\u200b", "Line 3 has an invisible character (U+200B)"),
        ("a.cpp", "\ufeff\ufeff\n#include <queue>\nint main() {}", "a byte-order mark (U+FEFF)"),
        ("a.js", "console.log(\u201c1\u201d) // \u00a0", "Line 1 has a curly quote (U+201C)"),
    ],
)
def test_a_character_pasted_from_a_page_is_named(desk, name, source, named):
    error = desk.refuses("check", "hedgehog", desk.write(name, source))
    assert named in error and "out of memory" not in error


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp949"])
@pytest.mark.parametrize(("name", "comment"), [("hedgehog.py", "#"), ("hedgehog.cpp", "//")])
def test_a_file_runs_as_an_editor_saves_it(desk, name, comment, encoding):
    path = desk.folder / desk.solution(name)
    path.write_text(f"{comment} 고슴도치가 비버의 굴로 간다\n{path.read_text()}", encoding)
    assert desk.check("hedgehog", name, "--cases", 2)["verdict"] == "passed"


def test_a_crash_in_cpp_points_to_sanitize(desk):
    name = desk.write("a.cpp", "int main() { return *(volatile int*)0; }")
    assert "--sanitize" in desk.run("check", "hedgehog", name).stdout
    assert "--sanitize" not in desk.run("check", "hedgehog", desk.write("a.py", "1 / 0")).stdout


def test_what_is_missing_is_named(desk):
    name, no_tools = desk.write("a.cpp", ""), os.environ | {"PATH": str(desk.folder)}
    assert "`c++`: it is not installed" in desk.refuses("check", "hedgehog", name, env=no_tools)
    assert "`./absent`" in desk.refuses("check", "hedgehog", "--", "./absent")
    assert "cannot read b.py" in desk.refuses("check", "hedgehog", "b.py")
    assert "put `--` before" in desk.refuses("check", "hedgehog", "a.out")
    assert "required" in desk.refuses("check", "hedgehog")
    for flag in "--time-limit", "--memory-limit":
        assert "with its unit" in desk.refuses("check", "hedgehog", name, flag, "256")


@pytest.mark.parametrize("side", ["len(grid)", "len(grid[0])"])
def test_the_longest_sides_are_tried_both_ways(desk, side):
    # Unlike a crash, too much output is reported without the seconds that shrinking takes.
    source = f"import sandtide\ngrid = eval(text := input())\nwhile {side} >= 300: print(text)"
    name = desk.write("a.py", source + "\nprint(sandtide.solve('spreading-fire', text))")
    options = {"env": os.environ | {"PYTHON": sys.executable}}
    done = desk.run("check", "spreading-fire", name, "--cases", 6, **options)
    assert done.stdout.startswith("Too much output")


@pytest.mark.parametrize(
    ("name", "source", "shown"),
    [
        ("a.py", "import os; os.write(2, b'log\\n' * 2_000_000); [][0]", "IndexError"),
        ("a.py", "import os; os.system(SOLVE); exit(3)", "must also end with exit status 0"),
        ("a.py", "class Solution: pass", "reads standard input"),
        (
            "a.cpp",
            "#include <iostream>\nchar g[9]; int main() { std::cin >> g + 1; }",
            "printed nothing",
        ),
        ("a.cpp", "#include <bit>\nint main() { return std::popcount(0u); }", "printed nothing"),
        (
            "a.java",
            "class A {int main;} class B {public static void main(String[] a){}}",
            "printed nothing",
        ),
    ],
)
def test_a_beginners_program_runs_and_is_told_the_cause(desk, name, source, shown):
    solve = repr(f"'{sys.executable}' -m sandtide solve hedgehog")
    done = desk.run("check", "hedgehog", desk.write(name, source.replace("SOLVE", solve)))
    assert shown in done.stdout, done.stderr
