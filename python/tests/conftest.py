from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

# A wait ends as soon as it is met, so patience costs nothing, and a slow or busy machine needs it.
expect.set_options(timeout=120_000)


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.fixture
def data():
    folder = Path(__file__).parents[3] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("no ../shared/data")
    return folder
