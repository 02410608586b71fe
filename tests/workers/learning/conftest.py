import pytest

from tests.workers.learning.worlds import World


@pytest.fixture(scope="package")
def world(tmp_path_factory):
    return World(tmp_path_factory.mktemp("world"))
