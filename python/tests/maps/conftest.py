"""The map commands, run in a scratch folder on files that rasterio writes and reads."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import rasterio
from affine import Affine
from playwright.sync_api import sync_playwright

from sandtide import _native


class Workshop:
    """A folder of inputs, and the command."""

    utm = Affine(10, 0, 500_000, 0, -10, 5_000_000)

    def __init__(self, capfd):
        self.capfd = capfd
        self.err = ""

    def status(self, *words):
        arguments = [
            part for w in words for part in (w.split() if isinstance(w, str) else [str(w)])
        ]
        self.capfd.readouterr()
        status = _native.command_line(["sandtide", *arguments])
        self.out, self.err = self.capfd.readouterr()
        return status

    def run(self, *words):
        assert self.status(*words) == 0, self.err
        return self.out

    def json(self, *words):
        return json.loads(self.run(*words, "--json"))

    def refuses(self, *words, saying):
        assert (self.status(*words), self.out) == (2, "")
        assert saying in self.err

    def result(self, *words):
        self.run(*words, "-o out.tif")
        return self.read("out.tif")

    def as_read(self, path, *flags):
        """A flood from every cell gives back the elevations."""
        info = self.json("info", path)
        np.save("all.npy", np.ones((info["rows"], info["cols"])))
        return self.result("flood", path, "--from all.npy", *flags)

    def write(self, path, values, transform=utm, crs="EPSG:32610", **options):
        bands = np.array(values, ndmin=3)
        count, height, width = bands.shape
        layout = {"count": count, "height": height, "width": width, "dtype": bands.dtype}
        with rasterio.open(path, "w", transform=transform, crs=crs, **layout, **options) as file:
            file.write(bands)

    @staticmethod
    def read(path, band=1):
        with rasterio.open(path) as file:
            values = file.read(band, masked=True).astype(float).filled(np.nan)
            return values * file.scales[band - 1] + file.offsets[band - 1]

    def features(self, path, *shapes, properties=None):
        """GeoJSON in UTM, from (type, coordinates) in columns and rows of the usual grid."""

        def placed(at):
            return list(self.utm * at) if np.isscalar(at[0]) else [placed(part) for part in at]

        features = [
            {
                "type": "Feature",
                "properties": own,
                "geometry": {"type": kind, "coordinates": placed(at)},
            }
            for (kind, at), own in zip(shapes, properties or [{}] * len(shapes), strict=True)
        ]
        crs = {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::32610"}}
        with open(path, "w") as file:
            json.dump({"type": "FeatureCollection", "crs": crs, "features": features}, file)


@pytest.fixture
def shop(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    return Workshop(capfd)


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
    context, noise = browser.new_context(offline=True, has_touch=True), []
    context.set_default_timeout(120_000)

    def open_page(path, width=1280, height=900, script=""):
        page, address = context.new_page(), Path(path).resolve().as_uri()
        for event in ["console", "pageerror", "dialog"]:
            page.on(event, lambda what: noise.append(str(what)))
        page.on("request", lambda request: request.url == address or noise.append(request.url))
        page.set_viewport_size({"width": width, "height": height})
        page.add_init_script(script)
        page.goto(address)
        page.wait_for_selector("body.ready")
        return page

    yield open_page
    context.close()
    assert noise == []


@pytest.fixture
def seaside(shop, data):
    """The flags for that town's layers."""
    town = data / "seaside"
    shop.run("arrival", *town.glob("tsunami*/[0-9]*.asc"), "--threshold 0.5 --time-unit s -o a.tif")
    layers = {"roads": "road", "safe": "shelter", "people": "population"}
    flags = [(f"--{flag}", *town.glob(f"{name}*/*.shp")) for flag, name in layers.items()]
    return ["--hazard a.tif", *(part for flag in flags for part in flag)]
