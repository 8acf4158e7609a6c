"""The search for separation's least squares, against SciPy's."""

import numpy as np
import pytest
from scipy.optimize import nnls

from explorer.model.nonnegative import nonnegative_fit


@pytest.mark.parametrize("seed", range(60))
def test_it_fits_as_well_as_scipy_from_nothing_and_from_an_earlier_answer(seed):
    rng = np.random.default_rng(seed)
    rows, columns = rng.integers(1, 20), rng.integers(2, 50)
    a, b = rng.normal(seed % 2, size=(rows, columns)), rng.normal(size=rows)
    a = np.hstack([a, a[:, : seed % 4], np.zeros((rows, seed % 3))])
    earlier = nonnegative_fit(a[:, : columns // 2], b, np.empty(0))
    again = np.hstack([a[:, : columns // 2][:, earlier > 0], a])
    for matrix, start in (a, np.empty(0)), (again, earlier[earlier > 0]):
        x = nonnegative_fit(matrix, b, start)
        assert x.min() >= 0
        assert np.linalg.norm(matrix @ x - b) == pytest.approx(nnls(a, b)[1], abs=1e-9)
