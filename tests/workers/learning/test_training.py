import numpy as np
import pytest


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("topics", [[0], [0, 1], [2, 3, 5, 7]])
def test_decisions_on_separate_topics_are_exact_despite_a_useless_phrase(world, topics, seed):
    head = world.fit(world.taught(topics, 8 * len(topics), 21), world.useless_text(seed))
    assert np.array_equal(world.scores(head) >= head.threshold, np.isin(world.topic, topics))
