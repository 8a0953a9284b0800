import numpy as np
import pytest
from statsmodels.stats.multitest import multipletests

from fracturebook.metrics.multiplicity import holm


@pytest.mark.parametrize("p_values", [[0.3], [0.04, 0.01, 0.03, 0.01], [0.9, 0, 0.6, 0.002], [0.2, np.nan, 0.01]])
def test_holm_agrees_with_statsmodels(p_values):
    np.testing.assert_array_equal(holm(p_values), multipletests(p_values, method="holm")[1])
