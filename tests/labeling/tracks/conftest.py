import pytest

from tests.labeling.tracks.scenes import Scene


@pytest.fixture
def scene(team):
    return Scene(team)
