import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import log_expit, softmax

from explorer.document.examples import Recipe, generate
from explorer.model.hypothesis import Hypothesis
from explorer.model.modes import ONE_VS_REST

FEATURES = generate("three", Recipe(9)).problem().features


@given(st.lists(st.floats(-50, 50) | st.floats(-1e300, 1e300), min_size=3, max_size=3))
def test_one_vs_rest_divides_by_the_sum_of_h_however_small_that_is(scores):
    z = np.array(scores)[:, None]
    hypothesis = Hypothesis(FEATURES, np.zeros((3, 3)), ONE_VS_REST, (0, 1, 2))
    assert hypothesis.probabilities(z) == pytest.approx(softmax(log_expit(z), axis=0), abs=1e-14)
    assert hypothesis.decide(z).tolist() == [z.argmax()]
