import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="session")
def address():
    page = os.environ.get("SANDTIDE_PAGE")
    if not page:
        pytest.skip("SANDTIDE_PAGE does not name a page from scripts/build-web")
    assert Path(page).stat().st_size < 12e6
    return Path(page).resolve().as_uri()


@pytest.fixture(scope="module")
def browser(address):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser, address):
    """Opens the page, and fails the test if that logs or requests anything."""
    contexts, noise = [], []

    def open_page(link="", width=1280, height=800, locale="en-US"):
        contexts.append(browser.new_context(offline=True, has_touch=True, locale=locale))
        contexts[-1].set_default_timeout(120_000)
        page = contexts[-1].new_page()
        for event in ["console", "pageerror"]:
            page.on(event, lambda what: noise.append(str(what)))
        own = (address, "blob:")
        page.on("request", lambda request: request.url.startswith(own) or noise.append(request.url))
        page.set_viewport_size({"width": width, "height": height})
        page.goto(f"{address}#{link}")
        page.wait_for_selector("section[aria-busy=false]:visible")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert noise == []


@pytest.fixture
def command(tmp_path):
    """Runs the command in the test's folder."""

    def run(*words, text=""):
        line = [sys.executable, "-m", "sandtide", *map(str, words)]
        return subprocess.run(line, input=text, cwd=tmp_path, capture_output=True, text=True)

    return run
