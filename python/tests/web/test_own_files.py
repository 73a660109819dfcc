"""Dropping files on the page as it is opened from a disk, in Chromium and in Firefox."""

import re
import shlex
import shutil

import pytest
from playwright.sync_api import expect
from test_what_if import by_command, click_town, settle, trapped

pytestmark = pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)

LAYERS = ["arrival.tif", "roads.geojson", "refuges.csv", "residents.csv"]
# Firefox has no way to be handed a drag from outside, so the files come by way of an input.
DROP_FROM_INPUT = """(input) => {
  const dataTransfer = new DataTransfer();
  [...input.files].forEach((file) => dataTransfer.items.add(file));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  input.remove();
}"""
ADD_INPUT = """document.body.append(
  Object.assign(document.createElement("input"), { id: "carrier", type: "file", multiple: true })
)"""


def drop(page, *paths):
    """Gives the roles that the page then shows."""
    if page.context.browser.browser_type.name == "chromium":
        data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
        session = page.context.new_cdp_session(page)
        for step in ["dragEnter", "dragOver", "drop"]:
            session.send("Input.dispatchDragEvent", {"type": step, "x": 99, "y": 9, "data": data})
    else:
        page.evaluate(ADD_INPUT)
        page.set_input_files("#carrier", paths)
        page.eval_on_selector("#carrier", DROP_FROM_INPUT)
    menus = settle(page).locator("#roles select").all()
    return {menu.get_attribute("name"): menu.input_value() for menu in menus}


def run(page):
    page.click("#run")
    return trapped(page)


@pytest.fixture
def layers(command, tmp_path):
    command("demo", "-o", ".")
    return [tmp_path / name for name in LAYERS]


def test_dropped_files_run_by_car_on_a_curve_with_orders(visit, command, layers):
    page = visit("view=study")
    assert list(drop(page, *layers).values()) == ["hazard", "safe", "people", "roads"]
    page.fill("[name=delay]", "rayleigh:5min,3min")
    page.fill("[name=drive]", "50%")
    page.check("[name=orders]")
    count, summary = run(page), by_command(page, command)
    assert count == round(summary["trapped"]) > summary["trapped_without_queues"]
    assert f"or {summary['trapped_with_orders']:,.0f} with" in page.inner_text("#ordered")
    assert summary["settings"]["drive"] == 0.5 and summary["settings"]["delay_curve"]


def test_seaside_runs_from_its_published_files(visit, command, data, tmp_path):
    files = [shutil.copy(path, tmp_path) for path in data.glob("seaside/**/*") if path.is_file()]
    page = visit("view=study")
    roles = drop(page, *files)
    assert sorted(filter(None, roles.values())) == ["depths", "people", "roads", "safe", "unused"]
    for name in ["coordinates.csv", "details.txt", "sample.asc"]:
        assert roles[name] == ""
        page.select_option(f"#roles [name='{name}']", "unused")
    page.fill("[name=threshold]", "0.5")
    page.fill("[name=time-unit]", "s")
    page.fill("[name=delay]", "20min")
    assert run(page) == by_command(page, command)["trapped"] > 300


@pytest.mark.parametrize(
    ("name", "said"),
    [("roads.geojson", "roads.geojson"), ("export.geojson", "Say what export.geojson is")],
)
def test_a_damaged_file_stops_the_study(visit, layers, tmp_path, name, said):
    page = visit("view=study")
    count = trapped(page)
    text = layers.pop(1).read_text()
    (tmp_path / name).write_text(text[: len(text) // 2])
    drop(page, *layers, tmp_path / name)
    expect(page.locator("#roles .fault")).to_contain_text(name)
    assert run(page) == count and said in page.inner_text("#study-error")
    page.select_option(f"#roles [name='{name}']", "unused")
    assert run(page) != count and "--roads" not in page.inner_text("#command")


def test_a_companion_without_its_shapefile_is_not_passed_over(visit, layers, tmp_path):
    (tmp_path / "walls.dbf").write_bytes(b"\x03")
    page = visit("view=study")
    assert drop(page, *layers, tmp_path / "walls.dbf")["walls.dbf"] == ""
    run(page)
    assert "Say what walls.dbf is" in page.inner_text("#study-error")


def test_a_wrong_drop_costs_neither_the_study_nor_its_what_ifs(visit, layers, tmp_path):
    page = visit("view=study")
    count = click_town(page, "add", 500, 1500)
    (tmp_path / "letter.bin").write_bytes(bytes(range(256)))
    assert "arrival.tif" in drop(page, tmp_path / "letter.bin")
    assert "Nothing has changed" in page.inner_text("#study-error") and trapped(page) == count
    drop(page, *layers)
    assert trapped(page) == count != run(page)
    page.click("#study-undo")
    assert trapped(page) == count and page.locator("#changes li").count() == 1


def test_a_street_is_closed_from_junction_to_junction(visit, command, layers):
    page = visit("view=study")
    click_town(page, "close", 800, 455)
    assert "Closed the street on Birch Street" in page.inner_text("#changes")
    words = shlex.split(page.inner_text("#command"))
    places = [words[at + 1] for at, word in enumerate(words) if word == "--barriers"]
    east = sorted(float(place.split(",")[0]) - 300_000 for place in places)
    assert 711 < east[0] < 716 and 894 < east[-1] < 899 and len(east) > 20
    assert trapped(page) == by_command(page, command)["trapped"]


def test_there_is_one_delay_and_a_double_click_adds_one_refuge(visit):
    page = visit("view=study")
    expect(page.frame_locator("#report iframe").locator("#delay")).to_be_hidden()
    click_town(page, "add", 600, 600, clicks=2)
    assert len(re.findall("--safe 3", page.inner_text("#command"))) == 1
