"""The commands in `--help`, the README and the manual work, and print what is shown."""

import ast
import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat
import numpy as np
import pytest
import rioxarray  # noqa: F401 - adds `.rio`
import xarray as xr

PROJECT = Path(__file__).parents[2]
PAGES = {
    page.name: page.read_text() for page in [PROJECT / "README.md", *PROJECT.glob("docs/*.md")]
}
SOLUTIONS = Path(__file__).parent / "check" / "solutions"


def shell(script, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    environment = os.environ | {"PATH": path}
    return subprocess.run(
        ["bash", "-ec", script], cwd=folder, env=environment, check=False, **options
    )


def commands(page):
    """Each use of the command in a page, with its output if that is shown."""
    for language, block in re.findall(r"^```(sh|console)\n(.*?)^```", page, re.M | re.S):
        block = block.replace("\\\n", "")
        steps = block.splitlines() if language == "sh" else re.split(r"^\$ ", block, flags=re.M)
        for step in steps:
            command, _, shown = step.partition("\n")
            if re.match(r"(sandtide|printf|source) ", command):
                yield command, re.sub(r"\n+$", "\n", shown) if language == "console" else None


def lay_out_examples(folder):
    """The files that the pages speak of."""
    lonlat = {"y": 46 - np.arange(30) / 1000, "x": np.arange(30) / 1000 - 123.93}
    slope = xr.DataArray(np.tile(np.arange(1.0, 31), (30, 1)), lonlat).rio.write_crs(4326)
    slope.rio.to_raster(folder / "cost.tif")
    slope.rio.to_raster(folder / "elevation.tif")
    (30 - slope).rio.to_raster(folder / "rate.tif")
    right = (SOLUTIONS / "hedgehog.cpp").read_text()
    (folder / "mended.cpp").write_text(right)
    (folder / "solution.cpp").write_text(right)
    (folder / "hedgehog.cpp").write_text(right.replace(">= flooded", "> flooded"))
    (folder / "flood.txt").write_text("1 3\nS.D\n")
    (folder / "castle.txt").write_text("3 3\n...\n.1.\n...\n")
    shutil.copy(SOLUTIONS / "hedgehog.py", folder / "solution.py")


@pytest.mark.parametrize("name", sorted(name for name in PAGES if any(commands(PAGES[name]))))
def test_commands_in_the_manual(request, tmp_path, name):
    if name == "README.md":
        shell("sandtide demo", tmp_path)
    lay_out_examples(tmp_path)
    for file, code in re.findall(
        r"Save this as `(.*?)`.\n\n```\w+\n(.*?)^```", PAGES[name], re.M | re.S
    ):
        (tmp_path / file).write_text(code)
    for place in {"evacuation.md": ["seaside", "hilo"], "wildfire.md": ["roxborough"]}.get(
        name, []
    ):
        shutil.copytree(request.getfixturevalue("data") / place, tmp_path, dirs_exist_ok=True)
    for command, shown in commands(PAGES[name]):
        if ".cpp" in command and not shutil.which("c++"):
            pytest.skip("c++ is not installed")
        done = shell(command, tmp_path)
        if shown is None:
            assert done.returncode == 0, f"{command}\n{done.stdout}"
        else:
            is_shown = doctest.OutputChecker().check_output(shown, done.stdout, doctest.ELLIPSIS)
            assert is_shown, f"{command}\n{done.stdout}"


def test_python_in_the_manual(tmp_path, monkeypatch):
    lay_out_examples(tmp_path)
    monkeypatch.chdir(tmp_path)
    page = PAGES["python.md"].replace("```", "\n")
    examples = doctest.DocTestParser().get_doctest(page, {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted > 0 and failed == 0


def test_the_notebook_runs_and_shows_its_report(tmp_path):
    notebook = nbformat.read(PROJECT / "docs" / "study.ipynb", 4)
    nbclient.execute(notebook, cwd=tmp_path)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    outputs = [output for output in outputs if output.output_type == "execute_result"]
    assert any("A town by a river" in output.data.get("text/html", "") for output in outputs)
    usual, without_bridge, with_tower = ast.literal_eval(outputs[-1].data["text/plain"]).values()
    assert 0 < usual < with_tower < without_bridge == 700
    assert (tmp_path / "river-town" / "report.html").exists()


def test_every_help_ends_with_an_example_that_works(tmp_path):
    names = re.findall(r"^  ([a-z]+)  ", shell("sandtide -h", tmp_path).stdout, re.M)
    assert names.pop() == "help" and len(names) > 10
    for name in ["", *names]:
        example = shell(f"sandtide {name} --help", tmp_path).stdout.split("\nExample:\n")[1]
        assert f"sandtide {name}" in example
        folder = tmp_path / f"for-{name}"
        folder.mkdir()
        done = shell(example, folder)
        assert done.returncode == (name == "check"), f"{example}\n{done.stdout}"


def test_completions_know_flags_and_puzzles(tmp_path):
    script = """
        source <(sandtide completions bash)
        COMP_WORDS=(sandtide check {0}) COMP_CWORD=2
        _sandtide sandtide {0} check
        echo "${{COMPREPLY[@]}}"
    """
    assert shell(script.format("hed"), tmp_path).stdout == "hedgehog\n"
    assert shell(script.format("--ti"), tmp_path).stdout == "--time-limit\n"


def test_links_lead_somewhere():
    for page in [*PROJECT.glob("*.md"), *PROJECT.glob("docs/*.md")]:
        for target, part in re.findall(r'(?:\]\(|src=")([^)"#:]*)#?([\w-]*)[)"]', page.read_text()):
            path = page.parent / target if target else page
            assert path.exists(), f"{page.name}: {target}"
            if part:
                headings = re.findall(r"^#+ (.*)", path.read_text().lower(), re.M)
                assert part in [re.sub(r"[^\w -]", "", own).replace(" ", "-") for own in headings]


def test_the_short_help_of_a_study_fits_one_screen(tmp_path):
    lines = shell("COLUMNS=80 sandtide evacuate -h", tmp_path).stdout.splitlines()
    assert len(lines) <= 24 and max(map(len, lines)) <= 80
    whole = shell("sandtide evacuate --help", tmp_path).stdout
    assert re.findall(r"^  +(?:-., )?--(\S+)", whole.split("\nThe hazard:")[0], re.M) == ["help"]
