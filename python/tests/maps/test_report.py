"""The HTML pages, in a headless Chromium."""

import base64
import csv
import io
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("no chromium on the PATH, so the HTML pages are not tested")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """Opens a page, and fails the test if it logs or requests anything."""
    context, noise = browser.new_context(offline=True), []

    def open_page(path, width=1280):
        page, address = context.new_page(), Path(path).resolve().as_uri()
        for event in ["console", "pageerror", "dialog"]:
            page.on(event, lambda what: noise.append(str(what)))
        page.on("request", lambda request: request.url == address or noise.append(request.url))
        page.set_viewport_size({"width": width, "height": 900})
        page.goto(address)
        page.wait_for_selector("body.ready")
        return page

    yield open_page
    context.close()
    assert noise == []


def click_cell(page, shape, row, col):
    box = page.locator("#map").bounding_box()
    side = min(box["width"] / shape[1], box["height"] / shape[0])
    x = box["width"] / 2 + (col + 0.5 - shape[1] / 2) * side
    y = box["height"] / 2 + (row + 0.5 - shape[0] / 2) * side
    page.click("#map", position={"x": x, "y": y})
    return page.inner_text("#picked")


def map_pixels(page):
    return page.evaluate(
        """() => new Promise((done) => requestAnimationFrame(() =>
            done(document.getElementById("map").toDataURL())))"""
    )


def count_pixels(page, color):
    image = Image.open(io.BytesIO(base64.b64decode(map_pixels(page).split(",")[1])))
    return (np.array(image.convert("RGB")) == color).all(axis=2).sum()


def test_the_delay_slider_gives_the_summarys_counts(shop, visit):
    summary = shop.json("demo -o town")["study"]
    page = visit("town/report.html")
    assert f"{summary['trapped']:,.0f} of {summary['people']:,.0f}" in page.inner_text("#finding")
    before = map_pixels(page)
    page.press("#delay", "Home")
    for stop in summary["trapped_by_delay"]:
        assert float(page.inner_text("#delay-minutes")) == pytest.approx(
            stop["delay_min"], abs=0.05
        )
        assert page.inner_text("#trapped") == f"{stop['people']:,.0f}"
        page.press("#delay", "ArrowRight")
    assert map_pixels(page) != before


def test_a_click_gives_the_cells_deadline_and_its_route(shop, visit, rng):
    shop.run("demo -o town")
    deadline, page = shop.read("town/deadline.tif"), visit("town/report.html")
    assert count_pixels(page, [136, 34, 170]) == 0
    for row, col in rng.choice(np.argwhere(np.isfinite(deadline) & (deadline > 0)), 12):
        said = click_cell(page, deadline.shape, row, col)
        assert f"Leave before minute {np.floor(deadline[row, col] * 10) / 10:g}" in said
        assert "leads to Hill" in said or "leads to Tower" in said
    assert count_pixels(page, [136, 34, 170]) > 50


def test_every_control_works_by_keyboard_and_changes_the_map(shop, visit):
    shop.run("demo -o town")
    page = visit("town/report.html")
    presses = [("[name=layer]:checked", "ArrowDown")] * 4 + [("#time", "End")]
    presses += [(f"#show-{overlay}", " ") for overlay in ["roads", "refuges", "people"]]
    presses += [("#map", key) for key in ["+", "ArrowLeft", "Enter"]]
    seen = {map_pixels(page)}
    for control, key in presses:
        page.press(control, key)
        seen.add(map_pixels(page))
    assert len(seen) == len(presses) + 1
    assert "Pick a place" not in page.inner_text("#picked")


def test_it_fits_a_phone_and_prints_without_its_controls(shop, visit):
    shop.run("demo -o town")
    page = visit("town/report.html", width=360)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.locator("#map").bounding_box()["width"] > 300
    page.emulate_media(media="print")
    assert page.is_visible("#map") and not page.is_visible("#delay")


def test_names_stay_text(shop, visit):
    name, file = "=1+1</script><img src=x onerror=alert(1)>{{7*7}}", Path("<i>&amp;.tif")
    shop.write(file, np.full((1, 4), 50.0))
    shop.features("safe.geojson", ("Point", (3.5, 0.5)), properties=[{"name": name}])
    shop.features("people.geojson", ("Point", (0.5, 0.5)))
    shop.run("evacuate --safe safe.geojson --people people.geojson -o study --hazard", file)
    page = visit("study/report.html")
    assert name in click_cell(page, (1, 4), 0, 0) and file.name in page.inner_text("#inputs")
    assert page.locator("img, i").count() == 0
    (person,) = csv.DictReader(Path("study/people.csv").read_text().splitlines())
    assert person["refuge"] == f"'{name}"


def test_downsampling_keeps_a_single_trapped_cell(shop, visit):
    hazard = np.full((1400, 1400), np.inf, "f4")
    hazard[701, 333] = 0
    shop.write("hazard.tif", hazard)
    shop.run("evacuate --hazard hazard.tif --safe cell:0,0 --delay 1min -o study")
    page = visit("study/report.html")
    assert "worst of 2 × 2 cells" in page.inner_text("#downsampled")
    assert count_pixels(page, [213, 94, 0]) > 0
    assert json.loads(page.text_content("#data"))["routes"] is None


def test_a_puzzles_page_steps_to_its_answer(shop, visit):
    Path("in.txt").write_text("2 5\nS...D\n*XXXX\n")
    shop.run("play hedgehog in.txt -o out.html")
    page = visit("out.html")
    assert page.inner_text("#caption").startswith("Start")
    page.click("#play")
    expect(page.locator("#caption")).to_contain_text("The answer is 4", timeout=30_000)
