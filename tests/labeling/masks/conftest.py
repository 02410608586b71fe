import pytest


@pytest.fixture
def scene(team):
    from tests.labeling.tracks.scenes import Scene

    return Scene(team)
