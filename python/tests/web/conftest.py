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
def browser(address, request):
    """Chromium, unless a test has asked for another."""
    name = getattr(request, "param", "chromium")
    program = shutil.which(name) or shutil.which(f"{name}-esr")
    if not program:
        pytest.skip(f"no {name} on the PATH")
    # Firefox as it is installed, and not Playwright's own build.
    options = {"channel": "moz-firefox"} if name == "firefox" else {}
    with sync_playwright() as playwright:
        yield getattr(playwright, name).launch(executable_path=program, **options)


@pytest.fixture
def visit(browser, address):
    """Opens the page, and fails the test if that logs or requests anything."""
    contexts, noise = [], []

    def open_page(link="", width=1280, height=800, locale="en-US"):
        emulated = {"offline": True, "has_touch": True, "locale": locale}
        is_chromium = browser.browser_type.name == "chromium"
        contexts.append(browser.new_context(**emulated if is_chromium else {}))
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
