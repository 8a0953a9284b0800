import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from fracturebook.cohort.conclusions import conclusion, size_needed
from fracturebook.data import Cohort
from fracturebook.evaluation import held_out
from fracturebook.metrics import required_sample_size


def concluded(size, **noises):
    generator = np.random.default_rng(0)
    score = generator.normal(size=size)
    risks = pd.DataFrame({name: expit(score + generator.normal(0, sd, size)) for name, sd in noises.items()})
    return conclusion(held_out(generator.binomial(1, expit(score)), risks), "logistic")


@pytest.mark.parametrize(
    ("size", "noises", "opening"),
    [
        (2000, {"logistic": 2, "forest": 0}, "**Yes: forest beat"),
        (2000, {"logistic": 0, "forest": 0.05, "svm": 2}, "**No. Nothing"),
        (60, {"logistic": 1, "forest": 1, "svm": 20}, "**Cannot tell"),
        (2000, {"logistic": 0}, "**Logistic regression has an AUC of 0.7"),
        (2000, {"forest": 0}, "**Cannot tell**, because"),
    ],
)
def test_the_report_opens_with_the_right_answer(size, noises, opening):
    assert concluded(size, **noises).startswith(opening)


def test_cannot_tell_says_what_it_would_take():
    assert "could have shown a gain of 0." in concluded(60, logistic=1, forest=1)


@pytest.mark.parametrize(("size", "word"), [(100, "too few"), (5000, "enough")])
def test_the_size_needed_stands_beside_the_real_one(size, word):
    cohort = Cohort("", pd.DataFrame(np.eye(size, 6)), np.arange(size) % 5 == 0)
    text = size_needed(cohort, 0.75)
    assert f"{required_sample_size(6, 0.2, auc=0.75).people:,} people" in text and word in text
