"""Times a what-if on Seaside in the web page, beside the command on one thread."""

import argparse
import shlex
import shutil
import statistics
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from playwright.sync_api import sync_playwright

from tables import heading, row, seconds

LAYERS = ["road_network", "shelter_locations", "population_distribution"]
# From a change of speed until the new count and the new map are up, in seconds.
WHAT_IF = """speed => new Promise(done => {
    const [start, study] = [performance.now(), document.getElementById("study")];
    const field = document.querySelector("[name=speed]");
    field.value = speed;
    field.dispatchEvent(new Event("change", { bubbles: true }));
    const finish = () => done((performance.now() - start) / 1000);
    new MutationObserver(() => study.ariaBusy === "false" && requestAnimationFrame(finish))
        .observe(study, { attributes: true });
})"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ["command", "page", "seaside"]:
        parser.add_argument(name, type=lambda path: Path(path).resolve())
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        run = partial(subprocess.run, cwd=folder, check=True, capture_output=True)
        depths = arguments.seaside / "tsunami_inundation" / "[0-9]*.asc"
        run(
            [
                arguments.command,
                "arrival",
                depths,
                "--threshold=0.5",
                "--time-unit=s",
                "-oarrival.tif",
            ]
        )
        for layer in LAYERS:
            shutil.copytree(arguments.seaside / layer, folder, dirs_exist_ok=True)
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"{arguments.page.as_uri()}#view=study")
        settle = partial(page.wait_for_selector, "#study[aria-busy=false]")
        settle()
        page.set_input_files("#files", list(Path(folder).iterdir()))
        settle()
        page.fill("[name=delay]", "20min")
        page.click("#run")
        settle()
        runs = []
        for turn in range(9):
            in_page = page.evaluate(WHAT_IF, f"1.{turn}5")
            flags = [*shlex.split(page.inner_text("#command"))[1:], "--threads=1"]
            runs.append((in_page, seconds(partial(run, [arguments.command, *flags]))))
    ratio = statistics.median(in_page / native for in_page, native in runs)
    heading("In the page, s", "The command, s", "Ratio", "The page, MB")
    times = (f"{statistics.median(times):.2f}" for times in zip(*runs, strict=True))
    row(*times, f"{ratio:.1f}", f"{arguments.page.stat().st_size / 1e6:.1f}")


if __name__ == "__main__":
    main()
