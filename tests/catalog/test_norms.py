"""Scaling by norms that float32 does not hold."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from opdock import ops


@pytest.mark.parametrize("power", [1, 2, 3, np.inf])
@pytest.mark.parametrize("limit", [1.0, 1e-10])
def test_the_largest_values_are_scaled_down_to_the_limit(power, limit):
    rows = np.float32([[3e38, -3e38]])
    expected = np.array([[limit, -limit]]) / 2 ** (1 / power)
    assert_allclose(ops.renorm(rows, power, 0, limit), expected, rtol=1e-6)
    assert_allclose(ops.clip_by_norm(rows, limit, power), expected, rtol=1e-6)
