import warnings

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from scipy.special import expit, logit
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

from fracturebook.data import Cohort
from fracturebook.evaluation import BASE_RATE, OutOfFold, cross_validate, make_folds, prepared, repeat
from fracturebook.evaluation.answers import answer
from fracturebook.metrics import auc_interval
from fracturebook.models import ConditionalLogisticRegression, StepwiseLogisticRegression


def cohort(seed, signal=1.0, size=200):
    generator = np.random.default_rng(seed)
    y = generator.binomial(1, 0.3, size)
    return generator.normal(size=(size, 4)) + signal * y[:, None] / 2, y


def test_on_noise_the_interval_covers_a_half():
    covered = []
    for seed in range(200):
        result = cross_validate({"m": GaussianNB()}, *cohort(seed, 0), seed=seed, n_jobs=1)
        _, low, high = result.summary(["AUC"]).loc["m", "AUC"]
        covered.append(low <= 0.5 <= high)
    assert np.mean(covered) >= 0.9


def test_risks_and_the_corrected_interval_against_scikit_learn():
    X, y = cohort(0)
    result = cross_validate({"m": LogisticRegression()}, X, y, n_repeats=2, n_jobs=1)
    expected = cross_val_predict(LogisticRegression(), X, y, cv=result.folds[:5], method="predict_proba")[:, 1]
    assert result.risks["m"].to_numpy() == pytest.approx(expected)
    areas = cross_val_score(LogisticRegression(), X, y, cv=result.folds, scoring="roc_auc")
    of_folds = [
        ((area.high - area.low) / 2 / 1.96) ** 2
        for area in (
            auc_interval(y[test], risk) for (_, test), risk in zip(result.folds, result.predictions["m"], strict=True)
        )
    ]
    margin = stats.t.ppf(0.975, y.sum() - 1) * np.sqrt(1.75 * np.mean(of_folds) / 5)
    summary = result.summary()
    assert summary.loc["m", "AUC"].tolist() == pytest.approx(areas.mean() + np.array([0, -margin, margin]), abs=3e-3)
    assert summary.loc[(BASE_RATE, "Brier score"), "ours"] == pytest.approx(y.mean() * (1 - y.mean()), abs=1e-3)


def test_comparisons_are_holm_adjusted():
    X, y = cohort(1)
    weak = {"reference": LogisticRegression(), "weak": KNeighborsClassifier(1)}
    alone = cross_validate(weak, X, y, n_jobs=1).compare("reference")
    among_two = cross_validate(weak | {"twin": LogisticRegression()}, X, y, n_jobs=1).compare("reference")
    assert alone["ours"].iloc[0] < 0
    assert among_two["p_value"].tolist() == pytest.approx([2 * alone["p_value"].iloc[0], 1])


def test_grouping_stops_copies_from_leaking():
    X, y = (np.repeat(part, 2, axis=0) for part in cohort(2, 0))
    loose, strict = (
        cross_validate({"m": KNeighborsClassifier(1)}, X, y, groups, n_jobs=1).summary().loc[("m", "AUC"), "ours"]
        for groups in (None, np.arange(400) // 2)
    )
    assert loose > 0.8
    assert strict < 0.6


def test_gaps_and_rare_levels_give_the_same_risks_whatever_n_jobs_is():
    X, y = cohort(3)
    table = pd.DataFrame(X, columns=list("abcd")).mask(X > 2).assign(site=["rare", None, *["x", "y"] * 99])
    models = {"forest": prepared(RandomForestClassifier(10))}
    one, two = (cross_validate(models, table, y, n_jobs=jobs).risks for jobs in (1, 2))
    assert one.notna().all(axis=None)
    assert one.equals(two)


def test_neighbouring_seeds_share_no_repeat():
    first, second = (repeat(lambda seed: {"row": {"seed": seed}}, 5, seed, n_jobs=1)["seed"] for seed in (0, 1))
    assert len({*first, *second}) == 10


def test_matched_sets_are_scored_within_sets():
    generator = np.random.default_rng(0)
    sets, y = np.arange(300) // 3, np.resize([1, 0, 0], 300)
    X = (generator.normal(size=300) + y + 100 * generator.normal(size=100)[sets])[:, None]  # sets differ far more
    result = cross_validate({"m": ConditionalLogisticRegression()}, X, y, sets=sets, n_jobs=1)
    summary = result.summary()["ours"]
    assert summary["m", "AUC"] == pytest.approx(np.mean(X.reshape(100, 3)[:, :1] > X.reshape(100, 3)[:, 1:]))
    assert summary[BASE_RATE, "Brier score"] == pytest.approx(2 / 9)
    assert np.bincount(sets, result.risks["m"]) == pytest.approx(np.ones(100))
    with pytest.raises(ValueError, match="no measure 'Net benefit'"):
        result.summary(["Net benefit"])


def test_workers_obey_the_callers_warning_filters():
    X, y = np.arange(40.0)[:, None], np.arange(40) >= 20
    with warnings.catch_warnings(action="error"):
        result = cross_validate({"split": StepwiseLogisticRegression()}, X, y, n_jobs=2, keep_going=True)
    assert "Separation" in result.failures["split"]


@pytest.mark.parametrize(
    ("gain", "high", "p_value", "expected"),
    [
        (0.05, 0.08, 0.01, "better"),
        (-0.05, -0.02, 0.01, "worse"),
        (0.005, 0.019, 0.5, "no useful gain"),
        (-0.01, 0.021, 0.5, "cannot tell"),
        (0.03, 0.059, 0.2, "cannot tell"),
        (np.nan, np.nan, np.nan, "cannot tell"),
    ],
)
def test_the_four_answers(gain, high, p_value, expected):
    assert answer(gain, high, p_value) == expected


@pytest.mark.parametrize("measure", ["AUC", "Brier score", "Net benefit"])
def test_better_means_better_whichever_way_a_measure_runs(measure):
    models = {"real": GaussianNB(), "twin": GaussianNB(), "blind": DummyClassifier()}
    result = cross_validate(models, *cohort(0, 2, 400), n_jobs=1)
    assert result.compare("real", measure)["answer"].tolist() == ["no useful gain", "worse"]
    assert result.compare("blind", measure, rivals=["real"])["answer"].tolist() == ["better"]


def test_a_named_contrast_is_not_corrected():
    models = {"reference": LogisticRegression(), "weak": KNeighborsClassifier(1), "twin": LogisticRegression()}
    result = cross_validate(models, *cohort(1), n_jobs=1)
    among_two, alone = (result.compare("reference", rivals=rivals).iloc[0] for rivals in (None, ["weak"]))
    assert among_two["p_value"] == pytest.approx(2 * alone["p_value"])
    assert alone["detectable"] == pytest.approx((1.960 + 0.842) * alone["standard_error"], rel=1e-3)


def test_copies_of_everyone_do_not_narrow_an_interval():
    X, y = cohort(4, size=600)
    rows = np.repeat(np.arange(600), 3)
    once = cross_validate({"m": GaussianNB()}, X, y, n_jobs=1).summary(["AUC"]).loc["m", "AUC"]
    thrice = cross_validate({"m": GaussianNB()}, X[rows], y[rows], rows, n_jobs=1).summary(["AUC"]).loc["m", "AUC"]
    assert thrice.tolist() == pytest.approx(once.tolist(), abs=2e-3)


def test_a_cohort_brings_its_groups_and_its_sampling():
    X, y = cohort(5)
    people = Cohort("", pd.DataFrame(X), y, groups=np.arange(200) // 2, sampled_on_outcome=True)
    result = cross_validate({"m": GaussianNB()}, people, n_jobs=1)
    assert result.risks.equals(cross_validate({"m": GaussianNB()}, people.X, y, people.groups, n_jobs=1).risks)
    assert "Net benefit" not in result.measures


def true_risks(seed, size):
    """One round of folds in which each risk is the truth, so that the true slope is 1."""
    generator = np.random.default_rng(seed)
    risk = expit(generator.normal(-3, 1.4, size))
    y = generator.binomial(1, risk)
    folds = make_folds(y, None, 5, 1, seed)
    return OutOfFold(y, folds, {"m": [risk[test] for _, test in folds]}, None), risk


def test_the_slope_is_that_of_a_regression_with_an_intercept_for_each_fold():
    result, risk = true_risks(0, 2000)
    members = [np.isin(np.arange(2000), test) for _, test in result.folds]
    fit = sm.Logit(result.y, np.column_stack([*members, logit(risk)])).fit(disp=0, cov_type="HC0")
    slope = result.interval("m", "Calibration slope")
    assert slope.ours == pytest.approx(fit.params[-1])
    assert slope.standard_error == pytest.approx(fit.bse[-1] * 1.75**0.5, rel=1e-3)


def test_few_events_do_not_inflate_the_slope():
    slopes = [true_risks(seed, 250)[0].interval("m", "Calibration slope").ours for seed in range(100)]
    assert np.mean(slopes) == pytest.approx(1, abs=0.15)
