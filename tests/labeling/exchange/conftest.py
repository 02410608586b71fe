import pytest

from tests.labeling.exchange.receivers import Receiver


@pytest.fixture
def receivers():
    """Starts HTTP servers on loopback. The test installation allows 127.0.0.1, and not 127.0.0.2."""
    started = []

    def start(**options):
        started.append(Receiver(**options))
        return started[-1]

    yield start
    for each in started:
        each.stop()


@pytest.fixture
def project(team):
    return team.owner.post("projects/", name="Footage")["id"]
