from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

# A wait ends as soon as it is met, so patience costs nothing, and a slow or busy machine needs it.
expect.set_options(timeout=120_000)


@pytest.fixture(autouse=True)
def help_at_its_own_width(monkeypatch):
    """Pytest's workers name a narrow terminal, in which the examples would wrap."""
    monkeypatch.delenv("COLUMNS", raising=False)


@pytest.fixture(autouse=True)
def english(monkeypatch):
    monkeypatch.setenv("LANGUAGE", "en")


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.fixture
def data():
    folder = Path(__file__).parents[3] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("no ../shared/data")
    return folder
