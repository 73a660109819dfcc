"""The web page's study, in a headless Chromium."""

import json
import shlex
import zipfile

import pytest
import rasterio.shutil
from playwright.sync_api import expect


def settle(page):
    page.wait_for_selector("#study[aria-busy=false]")
    return page


def trapped(page):
    return int(settle(page).inner_text("#trapped").replace(",", ""))


def click_town(page, tool, east, south, clicks=1):
    """In meters from the top left of the demo's town, which is 2400 by 2000."""
    page.check(f"[name=tool][value={tool}]", force=True)
    canvas = page.frame_locator("#report iframe").locator("#map")
    width, height = canvas.evaluate("map => [map.clientWidth, map.clientHeight]")
    scale = min(width / 2400, height / 2000)
    x, y = width / 2 + (east - 1200) * scale, height / 2 + (south - 1000) * scale
    canvas.click(position={"x": x, "y": y}, click_count=clicks)
    return trapped(page)


def by_command(page, command):
    for line in page.inner_text("#command").splitlines():
        done = command(*shlex.split(line)[1:], "--json")
        assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def give(page, *paths):
    page.set_input_files("#files", paths)
    menus = settle(page).locator("#roles select").all()
    return {menu.get_attribute("name"): menu.input_value() for menu in menus}


@pytest.fixture
def town(command, tmp_path):
    return json.loads(command("demo", "--json", "-o", ".").stdout)["study"]


def test_each_what_if_equals_its_command_and_can_be_undone(visit, command, town):
    page = visit("view=study")
    counts = [trapped(page)]
    assert counts == [town["trapped"]]

    def follows(count):
        assert count == by_command(page, command)["trapped"]
        assert f"before: {counts[-1]:,}" in page.inner_text("#before")
        assert f"{count:,} of" in page.frame_locator("#report iframe").locator("h1").inner_text()
        counts.append(count)
        return count - counts[-2]

    page.click("#best-site")
    assert follows(trapped(page)) == -town["sites"][0]["saves"]
    assert follows(click_town(page, "remove", 1100, 1750)) > 0
    assert page.inner_text("#changes li:last-child") == "Removed Tower"
    assert follows(click_town(page, "close", 1505, 1020)) > 0
    assert follows(click_town(page, "add", 700, 1650)) < 0
    page.fill("[name=speed]", "0.7")
    page.press("[name=speed]", "Enter")
    assert follows(trapped(page)) > 0
    for count in counts[-2::-1]:
        page.click("#study-undo")
        assert trapped(page) == count
    assert page.input_value("[name=speed]") == ""


def test_a_miss_or_a_bad_value_changes_nothing(visit):
    page = visit("view=study")
    count = trapped(page)
    assert click_town(page, "close", 2200, 1800) == click_town(page, "remove", 100, 100) == count
    assert page.inner_text("#status") == "There is no refuge there."
    page.fill("[name=speed]", "fast")
    page.press("[name=speed]", "Enter")
    assert trapped(page) == count and "expected a number above 0" in page.inner_text("#study-error")
    assert page.get_attribute("#study-undo", "aria-disabled") == "true"


def test_keys_alone_add_a_refuge_and_a_reload_then_warns(visit):
    page = visit("view=study")
    page.focus("[name=tool]:checked")
    for key in ["ArrowRight", "Tab", *["ArrowLeft"] * 3, *["ArrowDown"] * 3, "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#changes")).to_contain_text("Added a refuge ")
    expect(settle(page).frame_locator("#report iframe").locator("#map")).to_be_focused()
    with page.expect_event("dialog") as warning:
        page.close(run_before_unload=True)
    assert warning.value.type == "beforeunload"
    warning.value.dismiss()


def test_the_download_holds_what_its_command_writes(visit, command, tmp_path):
    page = visit("view=study")
    click_town(page, "add", 600, 600)
    with page.expect_download() as download:
        page.click("#download")
    zipfile.ZipFile(download.value.path()).extractall(tmp_path)
    (tmp_path / "study").rename(tmp_path / "page")
    assert command(*shlex.split((tmp_path / "command.txt").read_text())[1:]).returncode == 0
    ours, theirs = ({p.name for p in (tmp_path / own).iterdir()} for own in ["page", "study"])
    assert theirs - ours == {"study.gpkg"}
    for name in ["people.csv", "deadline.tif", "status.tif", "walk.tif"]:
        assert (tmp_path / "page" / name).read_bytes() == (tmp_path / "study" / name).read_bytes()


def test_seaside_equals_the_command(visit, command, data, tmp_path):
    depths = data / "seaside/tsunami_inundation/[0-9]*.asc"
    command("arrival", depths, "--threshold", 0.5, "--time-unit", "s", "-o", "arrival.tif")
    for layer in ["road_network", "shelter_locations", "population_distribution"]:
        with zipfile.ZipFile(tmp_path / f"{layer}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for path in (data / "seaside" / layer).iterdir():
                archive.write(path, path.name)
    page = visit("view=study")
    roles = give(page, *tmp_path.iterdir())
    assert list(roles.values()) == ["hazard", "people", "roads", "safe"]
    page.fill("[name=delay]", "20min")
    page.click("#run")
    count = trapped(page)
    assert count == by_command(page, command)["trapped"] > 0

    page.click("#layers summary")
    page.fill("[name=more]", "--without-refuge 6 --barriers lonlat:-123.9237,45.9931")
    page.click("#run")
    assert trapped(page) == by_command(page, command)["trapped"] > count


def test_what_a_browser_cannot_do_is_left_to_the_command(visit, town, tmp_path):
    page = visit("view=study")
    (tmp_path / "study.gpkg").rename(tmp_path / "<b>my roads.gpkg")
    assert (
        give(page, tmp_path / "arrival.tif", tmp_path / "<b>my roads.gpkg")["<b>my roads.gpkg"]
        == "roads"
    )
    page.click("#run")
    assert "<b>my roads.gpkg: GeoPackage is left out" in settle(page).inner_text("#study-message")
    assert "--roads '<b>my roads.gpkg'" in page.inner_text("#instead")

    page.select_option("#roles select >> nth=0", "unused")
    page.fill("[name=more]", "--cell-size 0.2")
    page.click("#run")
    assert "cannot be done in a browser" in settle(page).inner_text("#study-message")
    assert (
        page.inner_text("#instead")
        == "sandtide evacuate --hazard arrival.tif --cell-size 0.2 -o study"
    )


def test_netcdf_is_read(visit, command, town, tmp_path):
    rasterio.shutil.copy(tmp_path / "arrival.tif", tmp_path / "hazard.nc", "netCDF", format="NC4")
    page = visit("view=study")
    give(page, *(tmp_path / name for name in ["hazard.nc", "residents.csv", "refuges.csv"]))
    page.fill("[name=delay]", "12min")
    page.click("#run")
    assert trapped(page) == by_command(page, command)["trapped"] > 0


def test_long_work_can_be_cancelled(visit):
    page = visit("view=study")
    count = trapped(page)
    page.click("#layers summary")
    page.fill("[name=more]", "--cell-size 1 --closures roads")
    page.click("#run")
    page.wait_for_selector("#progress[value]")
    page.click("#cancel")
    assert trapped(page) == count and page.inner_text("#status").startswith("Cancelled")
    page.click("#best-site")
    assert trapped(page) < count
