import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from fracturebook.metrics import required_sample_size
from fracturebook.metrics.sample_size import r_squared_from_auc

REFERENCE = Path(__file__).parents[1] / "reference" / "sample_size"


def test_it_matches_pmsampsize():
    plans = pd.read_csv(REFERENCE / "input.csv").itertuples(index=False)
    expected = json.loads((REFERENCE / "expected.json").read_text())["people"]
    assert [required_sample_size(*plan).people for plan in plans] == expected


def test_each_criterion_can_decide():
    assert required_sample_size(20, 0.5, 0.1) == (1699, "little overfitting")  # 20 / (0.1 ln(9 / 8))
    assert required_sample_size(40, 0.5, 0.5) == (744, "little optimism in R²")  # 40 / (3 / 43 * -ln 0.4625)
    assert required_sample_size(1, 0.5, 0.3) == (385, "a precise overall risk")  # 39.2² / 4


@pytest.mark.parametrize(("auc", "prevalence"), [(0.65, 0.5), (0.81, 0.77), (0.95, 0.1)])
def test_an_auc_gives_the_r_squared_of_a_large_simulated_cohort(auc, prevalence):
    y = np.arange(100_000) < 100_000 * prevalence
    score = (np.random.default_rng(0).normal(size=len(y)) + y * 2**0.5 * norm.ppf(auc))[:, None]
    risk = LogisticRegression().fit(score, y).predict_proba(score)
    gain = log_loss(y, np.full(len(y), prevalence)) - log_loss(y, risk)
    r_squared = r_squared_from_auc(auc, prevalence)
    assert r_squared == pytest.approx(1 - np.exp(-2 * gain), abs=0.005)
    assert required_sample_size(30, prevalence, auc=auc) == required_sample_size(30, prevalence, r_squared)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((0, 0.1, 0.1), "whole number"),
        ((2.5, 0.1, 0.1), "whole number"),
        ((5, 15, 0.1), "prevalence must"),
        ((5, np.nan, 0.1), "prevalence must"),
        ((5, 0.1), "either"),
        ((5, 0.1, 0.1, 0.7), "either"),
        ((5, 0.1, 0.6), "below 0.478"),
        ((5, 0.1, None, 0.5), "auc must"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        required_sample_size(*arguments)
