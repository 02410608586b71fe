import pytest

from tests.workers.boundary.scenes import scene
from workers.boundary import Refinement, load_segmenter


@pytest.fixture(scope="package")
def refine():
    """Starts a refinement of the scene at any scale. SAM sees every scale alike, so one embedding serves."""
    segmenter = load_segmenter()
    embedding = segmenter.prepare(scene()[0])
    return lambda picture, start: Refinement(picture, start, segmenter, embedding)
