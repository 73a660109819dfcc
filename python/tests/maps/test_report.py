"""The HTML pages, in a headless Chromium."""

import base64
import csv
import io
import itertools
import json
import re
from pathlib import Path

import numpy as np
import pytest
import rasterio
from affine import Affine
from PIL import Image
from playwright.sync_api import expect
from scenes import calm, points

TRAPPED, ROUTE = [213, 94, 0], [136, 34, 170]
# Notes the last text drawn at each place on the map.
WATCH_TEXT = """
const { fillText, scale } = CanvasRenderingContext2D.prototype;
Object.assign(CanvasRenderingContext2D.prototype, {
  scale(...sizes) { window.texts = []; scale.apply(this, sizes); },
  fillText(text, x, y, most = Infinity) {
    texts.push({ text, x, y, width: Math.min(most, this.measureText(text).width) });
    fillText.call(this, text, x, y);
  },
});
"""
# Clicks at positions in cells, on a map that fills its canvas, and gives each answer.
CLICK_ALL = """([places, cols, rows]) => {
  const map = document.getElementById("map");
  map.setPointerCapture = () => {};
  const side = Math.min(map.clientWidth / cols, map.clientHeight / rows);
  return places.map(([col, row]) => {
    const offsetX = map.clientWidth / 2 + (col - cols / 2) * side;
    const offsetY = map.clientHeight / 2 + (row - rows / 2) * side;
    for (const kind of ["pointerdown", "pointerup"]) {
      map.dispatchEvent(Object.assign(new Event(kind), { offsetX, offsetY, pointerId: 1 }));
    }
    return document.getElementById("picked").textContent;
  });
}"""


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


def map_image(page):
    image = Image.open(io.BytesIO(base64.b64decode(map_pixels(page).split(",")[1])))
    return np.array(image.convert("RGB"), int)


def count_pixels(page, color):
    return (map_image(page) == color).all(axis=2).sum()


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
    page.uncheck("#show-people")
    assert count_pixels(page, ROUTE) == 0
    for row, col in rng.choice(np.argwhere(np.isfinite(deadline) & (deadline > 0)), 12):
        said = click_cell(page, deadline.shape, row, col)
        assert f"Leave before minute {np.floor(deadline[row, col] * 10) / 10:g}" in said
        assert "leads to Hill" in said or "leads to Tower" in said
    assert count_pixels(page, ROUTE) > 50
    page.click("#clear")
    assert count_pixels(page, ROUTE) == 0 and "Pick a place" in page.inner_text("#picked")


def assert_homes_tell_their_rows(page, folder):
    people = list(csv.DictReader(Path(folder, "people.csv").read_text().splitlines()))
    with rasterio.open(Path(folder, "deadline.tif")) as grid:
        places = [~grid.transform * (float(row["x"]), float(row["y"])) for row in people]
        answers = page.evaluate(CLICK_ALL, [places, grid.width, grid.height])
    for row, said in zip(people, answers, strict=True):
        deadline, walk = float(row["deadline"]), float(row["walk_min"])
        assert ("too late" in said) == (row["status"] == "trapped"), (row, said)
        assert row["refuge"] in said
        if np.isfinite(deadline):
            assert re.search(rf"before minute {np.floor(deadline * 10) / 10:g}[:.] ", said)
            assert f"takes {np.ceil(walk * 10) / 10:g} minute" in said
        else:
            words = {"safe": "safe ground", "no hurry": "No hurry", "no route": "No route"}
            assert words[row["status"]] in said


@pytest.mark.parametrize("ground", ["", "--off-road 0.5", "--cell-size 1"])
def test_every_home_tells_its_own_row(shop, visit, ground):
    shop.run("demo -o .")
    study = "--hazard arrival.tif --roads roads.geojson --safe refuges.csv --people residents.csv"
    shop.run("evacuate --delay 8min --show-homes -o study", study, ground)
    page = visit("study/report.html")
    assert_homes_tell_their_rows(page, "study")
    assert count_pixels(page, ROUTE) > 50


def test_every_home_in_seaside_tells_its_own_row(shop, visit, seaside):
    shop.run("evacuate --delay 20min --show-homes -o study", *seaside)
    assert_homes_tell_their_rows(visit("study/report.html"), "study")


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


def test_a_print_says_what_its_map_shows_and_fits_the_paper(shop, visit):
    shop.run("demo -o town")
    page = visit("town/report.html", width=688)  # A4 within its margins
    page.press("#delay", "Home")
    page.press("#time", "End")
    page.emulate_media(media="print")
    assert re.search(r"leaving at minute 0: .* hazard at minute \d", page.inner_text("#caption"))
    boxes = [part.bounding_box() for part in page.locator("table, svg text, #legend li").all()]
    assert all(box["x"] >= 0 and box["x"] + box["width"] <= 688 for box in boxes)
    # A page may break where a section ends.
    section = page.locator("section:has(.chart)").bounding_box()
    labels = [label.bounding_box() for label in page.locator(".chart text").all()]
    assert max(box["y"] + box["height"] for box in labels) <= section["y"] + section["height"]


def test_the_legend_fits_a_laptop_and_a_taps_answer_fits_a_phone(shop, visit):
    shop.run("demo -o town")
    page = visit("town/report.html", 1280, 800)
    for layer in page.locator("[name=layer]").all():
        layer.check()
        expect(page.locator("#legend")).to_be_in_viewport(ratio=1)
        assert page.evaluate("scrollY") == 0
    page = visit("town/report.html", 360, 600)
    page.locator("#map").scroll_into_view_if_needed()
    box = page.locator("#map").bounding_box()
    page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(page.locator("#picked")).to_contain_text("hazard")
    expect(page.locator("#picked")).to_be_in_viewport(ratio=1)


def test_the_wheel_zooms_without_a_click_and_then_scrolls_the_page(shop, visit):
    shop.run("demo -o town")
    page = visit("town/report.html")
    before = map_pixels(page)
    page.hover("#map")
    page.mouse.wheel(0, -300)
    assert map_pixels(page) != before and page.evaluate("scrollY") == 0
    page.click("#zoom-all")
    page.hover("#map")
    page.mouse.wheel(0, 300)
    expect(page.locator("#finding")).not_to_be_in_viewport()


def test_every_refuge_has_a_label_of_its_own_on_a_phone(shop, visit, rng):
    calm(shop, 100, 100)
    names = [f"School number {number}" for number in range(14)]
    spots = [*map(tuple, rng.uniform(40, 60, (12, 2))), (0.5, 0.5), (99.5, 99.5)]
    shop.run(
        "evacuate --hazard hazard.tif -o s --safe",
        points(shop, "s.csv", *spots, column="name", values=names),
    )
    page = visit("s/report.html", 360, 640, WATCH_TEXT)
    labels = [label for label in page.evaluate("texts") if label["text"] in names]
    assert len(labels) == len(names)
    width = page.locator("#map").bounding_box()["width"]
    assert all(0 <= label["x"] <= width - label["width"] for label in labels)
    for a, b in itertools.combinations(sorted(labels, key=lambda label: label["x"]), 2):
        assert abs(a["y"] - b["y"]) >= 12 or a["x"] + a["width"] <= b["x"]


@pytest.mark.parametrize(("turn", "side"), [(0, (0, -1)), (90, (1, 0)), (-90, (-1, 0))])
def test_the_arrow_points_north(shop, visit, turn, side):
    shop.write("hazard.tif", np.ones((9, 9)), shop.utm * Affine.rotation(-turn))
    shop.run("evacuate --hazard hazard.tif --safe cell:0,0 -o s")
    angle = np.radians(json.loads(visit("s/report.html").text_content("#data"))["north"])
    assert (np.sin(angle), -np.cos(angle)) == pytest.approx(side, abs=0.01)


def test_roads_barriers_and_water_have_the_legends_colors(shop, visit):
    calm(shop, 20, 20)
    shop.write("land.tif", np.tile(np.where(np.arange(20) < 5, -1.0, 1), (20, 1)))
    shop.features("road.json", ("LineString", [(6, 9.5), (19.5, 9.5)]))
    shop.features("wall.json", ("LineString", [(8, 2.5), (18, 2.5)]))
    shop.run(
        "evacuate --hazard hazard.tif --roads road.json --safe cell:9,19 --delay 2h -o s",
        "--elevation land.tif --barriers below:0 --barriers wall.json",
    )
    page = visit("s/report.html")
    for name, cells in [("trapped", 10), ("water", 60), ("barrier", 9)]:
        swatch = page.locator("#legend li").get_by_text(name, exact=True).locator("span")
        color = [int(level) for level in re.findall(r"\d+", swatch.get_attribute("style"))[:3]]
        assert count_pixels(page, color) > cells * 30**2, name
    assert "This is a barrier" in click_cell(page, (20, 20), 2, 12)


def write_picture(shop, name, **options):
    """Red in the west and blue in the east, in degrees, over the usual grid's first 400 m."""
    colors = np.zeros((3, 64, 64), "u1")
    colors[0, :, :32] = colors[2, :, 32:] = 255
    grid = Affine(0.0002, 0, -123 + 0.00254 - 0.0064, 0, -0.0002, 45.158)
    if options.pop("palette", False):
        shop.write(name, colors[2] // 255, grid, "EPSG:4326")
        with rasterio.open(name, "r+") as file:
            file.write_colormap(1, {0: (255, 0, 0), 1: (0, 0, 255)})
    else:
        shop.write(
            name,
            colors.astype(options.pop("kind", "u1")) * options.pop("gain", 1),
            grid,
            "EPSG:4326",
            **options,
        )


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.tif", {}),
        ("a.tif", {"kind": "u2", "gain": 40}),
        ("a.tif", {"compress": "jpeg", "photometric": "ycbcr"}),
        ("a.tif", {"palette": True}),
        ("a.png", {}),
        ("a.jpg", {}),
    ],
)
def test_a_basemap_lies_beneath_in_its_own_colors(shop, visit, name, options):
    calm(shop, 40, 40)
    write_picture(shop, name, **options)
    shop.features("road.json", ("LineString", [(1, 1), (9, 1)]))
    shop.run("evacuate --hazard hazard.tif --roads road.json --safe cell:1,1 -o s --basemap", name)
    page = visit("s/report.html")
    pixels = map_image(page)
    # JPEG's colors run by one of its pixels.
    is_jpeg = "jp" in f"{name}{options}"
    middle, quarter = pixels[len(pixels) // 2], len(pixels) // (12 if is_jpeg else 20)
    assert middle[len(middle) // 2 - quarter] == pytest.approx([255, 0, 0], abs=12)
    assert middle[len(middle) // 2 + quarter] == pytest.approx([0, 0, 255], abs=12)


def test_a_basemap_that_lies_elsewhere_is_refused(shop):
    calm(shop, 4, 4)
    shop.write("far.tif", np.ones((4, 4), "u1"), shop.utm * Affine.translation(99, 0))
    shop.refuses(
        "evacuate --hazard hazard.tif --safe edge -o s --basemap far.tif", saying="far.tif"
    )


def test_the_page_has_its_title_and_credit_and_no_folders(shop, visit):
    Path("secret folder").mkdir()
    hazard = Path("secret folder/hazard.tif").resolve()
    shop.write(hazard, [[5.0, 6, 7, -1]])
    words = Path("--title=<b>Our town"), Path("--credit=Data: the county")
    shop.run("evacuate --safe cell:0,3 --delay 1min -o s --hazard", hazard, *words)
    page = visit("s/report.html")
    assert page.title() == page.inner_text("#title") == "<b>Our town"
    assert page.inner_text("#credit") == "Data: the county"
    assert "hazard.tif has times before 0" in page.inner_text("#warnings")
    assert not re.search(
        "secret|1 minutes|one-open|one is trapped", Path("s/report.html").read_text()
    )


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
    assert count_pixels(page, TRAPPED) > 0
    assert json.loads(page.text_content("#data"))["routes"] is None


def test_a_puzzles_page_steps_to_its_answer(shop, visit):
    Path("in.txt").write_text("2 5\nS...D\n*XXXX\n")
    shop.run("play hedgehog in.txt -o out.html")
    page = visit("out.html")
    assert page.inner_text("#caption").startswith("Start")
    page.click("#play")
    expect(page.locator("#caption")).to_contain_text("The answer is 4")


def test_streets_and_zones_have_their_names_whole_on_a_phone_and_on_paper(shop, visit):
    shop.run("demo -o .")
    ring = [[300_400, 4_999_800], [301_000, 4_999_800], [301_000, 4_999_100], [300_400, 4_999_800]]
    zone = {"type": "Polygon", "coordinates": [ring]}
    crs = {"type": "name", "properties": {"name": "EPSG:32610"}}
    feature = {"type": "Feature", "properties": {"name": "Shore"}, "geometry": zone}
    Path("zones.json").write_text(
        json.dumps({"type": "FeatureCollection", "features": [feature], "crs": crs})
    )
    study = "--hazard arrival.tif --roads roads.geojson --safe refuges.csv --people residents.csv"
    shop.run("evacuate --zones zones.json -o study", study)
    for width in [360, 688]:
        page = visit("study/report.html", width, 900, WATCH_TEXT)
        texts = {label["text"] for label in page.evaluate("texts")}
        assert {"Shore", "Hill", "Tower"} <= texts and sum("Street" in own for own in texts) >= 3
        pixels = map_image(page)
        rim = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
        assert rim[rim.any(axis=1)].sum(axis=1).min() > 300


def test_one_slider_plays_the_hazard_and_the_queues_with_and_without_orders(shop, visit):
    shop.run("demo -o town")
    page = visit("town/orders/report.html")
    queue = [215, 25, 28]
    assert count_pixels(page, queue) == 0
    page.fill("#time", "24")
    assert page.inner_text("#time-minutes") == "at minute 12"
    unordered = count_pixels(page, queue)
    page.check("#with-orders")
    assert 0 < count_pixels(page, queue) != unordered > 500
    page.press("#time", "End")
    assert count_pixels(page, queue) < unordered and "taken by now" in page.inner_text("#legend")
