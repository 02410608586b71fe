import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of public evaluation data."""
    if not os.environ.get("VA_TEST_DATA"):
        pytest.skip("VA_TEST_DATA is not set")
    return Path(os.environ["VA_TEST_DATA"])
