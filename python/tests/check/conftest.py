import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SOLUTIONS = Path(__file__).parent / "solutions"
COMPILERS = {".c": "cc", ".cpp": "c++", ".rs": "rustc", ".java": "javac", ".js": "node"}
COMPILERS |= {".go": "go", ".kt": "kotlinc"}


class Desk:
    """A learner's folder, in which the command runs."""

    def __init__(self, folder):
        self.folder = folder

    def write(self, name, text):
        compiler = COMPILERS.get(Path(name).suffix)
        if compiler and not shutil.which(compiler):
            pytest.skip(f"{compiler} is not installed")
        (self.folder / name).parent.mkdir(exist_ok=True, parents=True)
        (self.folder / name).write_text(text)
        return name

    def solution(self, name, *edits, called=None):
        """Copies a right solution, with each `(old, new)` of `edits` applied."""
        text = (SOLUTIONS / name).read_text()
        for old, new in edits:
            assert text.count(old) == 1, old
            text = text.replace(old, new)
        return self.write(called or name, text)

    def start(self, *arguments, **options):
        command = [sys.executable, "-m", "sandtide", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, cwd=self.folder, text=True, **pipes, **options)

    def run(self, *arguments, **options):
        process = self.start(*arguments, **options)
        out, err = process.communicate()
        return subprocess.CompletedProcess(arguments, process.returncode, out, err)

    def check(self, puzzle, *arguments):
        done = self.run("check", puzzle, "--json", *arguments)
        assert done.returncode in (0, 1), done.stderr
        report = json.loads(done.stdout)
        assert done.returncode == (report["verdict"] != "passed")
        return report

    def refuses(self, *arguments, **options):
        done = self.run(*arguments, **options)
        assert (done.returncode, done.stdout) == (2, ""), done.stderr
        return done.stderr


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)


@pytest.fixture
def own_python(monkeypatch):
    """Lets a solution import sandtide."""
    monkeypatch.setenv("PYTHON", sys.executable)
