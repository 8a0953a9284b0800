"""A weight is how many people a row stands for."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from scipy.special import expit
from sklearn.base import clone

from fracturebook import models
from fracturebook.models.base import checked_weights
from fracturebook.models.pcvm_core import median_distance, train
from fracturebook.numerics.likelihood import platt

PCVM = models.PCVMClassifier()
NETWORKS = models.ANNEnsembleClassifier(n_repeats=1, n_starts=3)
RUSBOOST = models.RUSBoostClassifier(15)
RANDOM = [PCVM, NETWORKS, RUSBOOST]
EXACT = [models.StepwiseLogisticRegression(), models.OriginalPCVMClassifier()]


def named(estimator):
    return type(estimator).__name__


def cohort(seed, rows=300):
    generator = np.random.default_rng(seed)
    X = generator.normal(size=(rows, 4))
    y = generator.random(rows) < expit(X[:, 0] - 0.7 * X[:, 1] - 0.5)
    return X, y, generator.integers(0, 4, rows)


def censored(seed, rows):
    """Who broke a bone by time 1, weighted by one over the true chance of being followed for long enough to tell."""
    generator = np.random.default_rng(seed)
    X = generator.normal(size=(rows, 4))
    fracture = generator.exponential(np.exp(1.5 - 0.7 * X[:, 0] + 0.4 * X[:, 1]))
    known_at = np.minimum(fracture, 1)
    followed = generator.exponential(1 / 1.4, rows) > known_at
    weights = followed * np.exp(1.4 * known_at)
    return X, followed & (fracture <= 1), weights / weights[followed].mean()


def risk(estimator, X, y, at, **options):
    return clone(estimator).fit(X, y, **options).predict_proba(at)[:, 1]


@pytest.mark.parametrize(
    ("weights", "cause"),
    [
        ([1, 1], "each of the 3 rows"),
        ([[1], [1], [1]], "each of the 3 rows"),
        ([1, -1, 1], "negative"),
        ([1, np.nan, 1], "missing"),
        ([1, np.inf, 1], "infinite"),
        ([0, 0, 0], "Every weight"),
    ],
)
def test_bad_weights_are_refused(weights, cause):
    with pytest.raises(ValueError, match=cause):
        checked_weights(weights, 3)


@pytest.mark.parametrize("estimator", RANDOM + EXACT, ids=named)
def test_weight_zero_leaves_the_row_out(estimator):
    X, y, counts = cohort(0)
    kept = counts > 0
    wild = np.where(kept[:, None], X, 1000 * X)
    assert_allclose(risk(estimator, wild, y, X, sample_weight=kept), risk(estimator, X[kept], y[kept], X))


@pytest.mark.parametrize("estimator", EXACT, ids=named)
@pytest.mark.parametrize("seed", range(2))
def test_whole_weights_are_repeated_rows(estimator, seed):
    X, y, counts = cohort(seed, 150)
    repeated = risk(estimator, X.repeat(counts, axis=0), y.repeat(counts), X)
    assert_allclose(risk(estimator, X, y, X, sample_weight=counts), repeated, atol=1e-7)


@pytest.mark.parametrize("estimator", RANDOM, ids=named)
def test_weights_that_reverse_an_effect_do_so_as_repeated_rows_would(estimator):
    X, y, _ = cohort(0, 600)
    counts = np.where((X[:, 0] > 0) == y, 1, 5)
    repeated = risk(estimator, X.repeat(counts, axis=0), y.repeat(counts), X)
    weighted = risk(estimator, X, y, X, sample_weight=counts)
    assert abs(weighted - repeated).mean() < abs(risk(estimator, X, y, X) - repeated).mean() / 3


def excess_risk(estimator, seed):
    X, y, weights = censored(seed, 2000)
    share = np.average(y, weights=weights)
    assert y[weights > 0].mean() > share + 0.1  # so ignoring the weights would fail
    return np.average(risk(estimator, X, y, X, sample_weight=weights), weights=weights) - share


@pytest.mark.parametrize("estimator", [PCVM, RUSBOOST, *EXACT], ids=named)
@pytest.mark.parametrize("seed", range(3))
def test_censoring_weights_set_the_mean_risk(estimator, seed):
    assert abs(excess_risk(estimator, seed)) < 0.01


def test_censoring_weights_set_the_mean_risk_of_the_networks_on_average():
    """Early stopping on squared error lets one fit's level stray by about 0.01, with or without weights."""
    assert abs(np.mean([excess_risk(NETWORKS, seed) for seed in range(6)])) < 0.01


@pytest.mark.parametrize("kind", [models.PCVMClassifier, models.OriginalPCVMClassifier])
def test_vectors_are_numbered_among_all_the_rows_given(kind):
    X, y, counts = cohort(0)
    model = kind().fit(X, y, counts)
    assert len(model.support_) > 0
    assert_allclose(model.support_vectors_, model.scaler_.transform(X[model.support_]))
    assert_allclose(model.scaler_.mean_, X.repeat(counts, axis=0).mean(axis=0))


def test_given_its_candidates_the_pcvm_takes_weights_as_repeated_rows():
    X, y, counts = cohort(0)
    counts += 1
    distances = ((X[:40, None] - X) ** 2).sum(axis=2)
    signs = np.where(y, 1.0, -1.0)
    copies = np.arange(len(y)).repeat(counts)
    candidates = np.searchsorted(copies, np.arange(40))
    settings = {"gamma": 0.2, "learn_width": True, "sparsity": 0.15, "shrinkage": True, "tol": 0.01, "max_iter": 500}
    weighted = train(distances, np.arange(40), signs, counts, **settings)
    repeated = train(distances[:, copies], candidates, signs[copies], np.ones(len(copies)), **settings)
    for ours, theirs in zip(weighted, repeated, strict=True):
        assert_allclose(ours, theirs)


@pytest.mark.parametrize("pairs", [[1, 1, 1, 1], [5, 2, 1, 1], [1, 1, 1, 4]])
def test_the_median_distance_counts_pairs(pairs):
    distances = np.array([0.0, 7, 1, 3])
    assert median_distance(distances, np.array(pairs)) == np.median(distances[1:].repeat(pairs[1:]))


def test_platt_takes_weights_as_repeated_rows():
    X, y, counts = cohort(0)
    for scores in (X[:, 0], -X[:, 0]):  # the second is flattened
        assert_allclose(platt(scores, y, counts), platt(scores.repeat(counts), y.repeat(counts)))


def test_rusboost_copes_when_the_lighter_class_has_more_rows():
    X, y, _ = cohort(0)
    weights = np.where(y, 6, 1)
    mean_risk = np.average(risk(models.RUSBoostClassifier(5), X, y, X, sample_weight=weights), weights=weights)
    assert mean_risk == pytest.approx(np.average(y, weights=weights), abs=0.01)


def test_the_networks_drop_the_groups_of_rows_left_out():
    X, y, counts = cohort(0)
    kept = counts > 0
    groups = np.arange(len(y)) // 3
    expected = risk(NETWORKS, X[kept], y[kept], X, groups=groups[kept])
    assert_allclose(risk(NETWORKS, X, y, X, groups=groups, sample_weight=kept), expected)


def with_a_level_only_at_weight_zero(X, counts):
    ward = np.where(counts == 0, "a", np.where(X[:, 1] > 0, "b", "c"))
    return pd.DataFrame({"age": X[:, 0], "noise": X[:, 2], "ward": ward})


@pytest.mark.parametrize("direction", ["forward", "backward", "none"])
def test_the_stepwise_summary_is_that_of_repeated_rows(direction):
    X, y, counts = cohort(1)
    table = with_a_level_only_at_weight_zero(X, counts)
    rows = np.arange(len(y)).repeat(counts)
    weighted = models.StepwiseLogisticRegression(direction, ["age"]).fit(table, y, counts)
    repeated = clone(weighted).fit(table.iloc[rows], y[rows])
    assert_frame_equal(weighted.summary(), repeated.summary())
    assert weighted.aic_ == pytest.approx(repeated.aic_)


@pytest.mark.parametrize("size", [2, 3, 6])
@pytest.mark.parametrize("alpha", [0, 2])
def test_a_weighted_set_is_that_many_sets(size, alpha):
    X, y, counts = cohort(2)
    sets = np.arange(len(y)) // size
    counts = counts[sets]
    table = with_a_level_only_at_weight_zero(X, counts)
    rows = np.arange(len(y)).repeat(counts)
    copy = np.concatenate([np.arange(count) for count in counts])
    weighted = models.ConditionalLogisticRegression(alpha).fit(table, y, sets, counts)
    repeated = clone(weighted).fit(table.iloc[rows], y[rows], 4 * sets[rows] + copy)
    assert_frame_equal(weighted.summary(), repeated.summary())
    for name in ("log_likelihood_", "null_log_likelihood_", "score_statistic_", "mean_score_"):
        assert getattr(weighted, name) == pytest.approx(getattr(repeated, name))


@pytest.mark.parametrize("odd", [0, 2])
def test_weights_that_vary_within_a_set_are_refused(odd):
    with pytest.raises(ValueError, match="varies within the matched set b"):
        models.ConditionalLogisticRegression().fit([[1], [0], [0], [1]], [1, 0, 1, 0], list("aabb"), [1, 1, 1, odd])


@pytest.mark.parametrize("container", [list, pd.Series, np.array])
def test_three_to_one_discordant_pairs_from_two_weighted_ones(container):
    weights = container([3, 3, 1, 1, 0, 0])
    exposed = [[1], [0], [0], [1], [0], [1]]
    model = models.ConditionalLogisticRegression().fit(exposed, [1, 0] * 3, list("aabbcc"), weights)
    assert model.coef_ == pytest.approx([np.log(3)])
    assert model.standard_errors_ == pytest.approx([np.sqrt(1 / 3 + 1)])
    assert list(weights) == [3, 3, 1, 1, 0, 0]
