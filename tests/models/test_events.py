"""Whatever the two labels are called, odds ratios are for the event and scores follow scikit-learn."""

import numpy as np
import pytest
from sklearn.metrics import get_scorer, roc_auc_score

from fracturebook import models
from fracturebook.evaluation import cross_validate, within_sets
from fracturebook.models.undersampling import RowCap

# Six pairs are discordant one way and two the other: the odds ratio is 6 / 2 matched, and (6 / 2) ** 2 unmatched.
X = np.array([1, 0] * 6 + [0, 1] * 2)[:, None]
CASE = np.resize([True, False], 16)
SETS = np.arange(16) // 2
PLAIN = [(1, 0), (True, False), ("yes", "no"), ("case", "control"), ("fracture", "no fracture")]
DOUBTFUL = [("A", "B"), ("B", "A"), (1, 2), (2, 1)]
KNOWN = [(*pair, None) for pair in PLAIN] + [(*pair, pair[0]) for pair in [*DOUBTFUL, (0, 1)]]


def regressions(y, pos_label=None):
    return [
        models.ConditionalLogisticRegression(pos_label=pos_label).fit(X, y, SETS),
        models.StepwiseLogisticRegression("none", pos_label=pos_label).fit(X, y),
    ]


@pytest.mark.parametrize(("event", "other", "pos_label"), KNOWN)
def test_odds_ratios_are_for_the_event_and_name_it(event, other, pos_label):
    y = np.where(CASE, event, other)
    matched, unmatched = regressions(y, pos_label)
    tables = [matched.summary(), unmatched.summary(), models.univariate_screen(X, y, SETS, pos_label)]
    assert [table.loc["x0", "odds_ratio"] for table in tables] == pytest.approx([3, 9, 3])
    assert np.exp([matched.coef_[0], unmatched.coef_[0], unmatched.intercept_]) == pytest.approx([3, 9, 1 / 3])
    for table in tables:
        assert f"event: {event}" in str(table[["odds_ratio", "low", "high"]])
        assert table.attrs["event"] == event


@pytest.mark.parametrize(("event", "other", "pos_label"), KNOWN + [(*pair, None) for pair in DOUBTFUL])
def test_scikit_learns_scorers_are_right(event, other, pos_label):
    y = np.where(CASE, event, other)
    matched, unmatched = regressions(y, pos_label)
    for model in matched, unmatched:
        assert model.classes_.tolist() == sorted([event, other])
        assert get_scorer("roc_auc")(model, X, y) == model.score(X, y) == 0.75
    assert roc_auc_score(y, unmatched.predict_proba(X)[:, 1]) == 0.75
    assert roc_auc_score(y, matched.predict_proba(X, SETS)[:, 1]) == 0.75


@pytest.mark.parametrize(("event", "other"), DOUBTFUL)
def test_doubtful_labels_give_no_odds_ratios(event, other):
    y = np.where(CASE, event, other)
    for model in regressions(y):
        with pytest.raises(ValueError, match="pos_label"):
            model.summary()
    with pytest.raises(ValueError, match="pos_label"):
        models.univariate_screen(X, y, SETS)
    assert models.forward_stepwise(X, y, SETS, 0.2, 0.3) == ["x0"]


def test_a_pos_label_that_is_no_class_is_refused():
    with pytest.raises(ValueError, match="no value 'Case'"):
        regressions(np.where(CASE, "case", "control"), "Case")


def test_n_cases_counts_the_event():
    matched = regressions(np.where(CASE, "case", "control"))[0]
    assert matched.predict_proba([[1], [0], [0]], [0, 0, 0])[:, 0] == pytest.approx([0.6, 0.2, 0.2])


def test_n_cases_is_not_taken_to_count_a_doubtful_majority():
    model = models.ConditionalLogisticRegression().fit([[1], [0], [0], [0], [1], [0]], [1, 2, 2] * 2, [0] * 3 + [1] * 3)
    with pytest.raises(ValueError, match="pos_label"):
        model.predict_proba([[1], [0], [0]], [0, 0, 0])


@pytest.mark.parametrize(("event", "other", "pos_label"), [("case", "control", None), ("A", "B", "A")])
def test_a_regression_inside_another_model_knows_the_event(event, other, pos_label):
    y = np.where(CASE, event, other)
    inner = models.StepwiseLogisticRegression("none", pos_label=pos_label)
    thinned = models.UndersampledClassifier(inner, RowCap(16)).fit(X, y)
    ensemble = models.SuperLearner([("inner", inner)], cv=2).fit(np.tile(X, (5, 1)), np.tile(y, 5))
    for outer, fitted in (thinned, thinned.estimator_), (ensemble, ensemble.best_estimator_):
        assert fitted.summary().loc["x0", "odds_ratio"] == pytest.approx(9)
        assert outer.score(X, y) == 0.75


def test_fixed_rules_give_the_risk_of_the_event():
    cells = [[0], [0.5], [1]]
    rules = models.FuzzyRuleClassifier({(0,): 0.25, (0.5,): 0.5, (1,): 1}).fit(cells, ["case", "control", "case"])
    assert rules.predict_proba(cells)[:, 0].tolist() == [0.25, 0.5, 1]
    assert rules.predict(cells).tolist() == ["control", "control", "case"]


def test_outcomes_coded_1_and_2():
    assert within_sets(np.log([3, 1, 1]), [2, 1, 1], ["a"] * 3) == pytest.approx([0.6, 0.2, 0.2])
    y = np.array([2] * 3 + [1] * 17)
    assert sorted(y[RowCap(6).fit(y, y).sample_indices_]) == [1, 1, 1, 2, 2, 2]
    model = {"m": models.StepwiseLogisticRegression("none", pos_label=2)}
    result = cross_validate(model, np.tile(X, (5, 1)), np.tile(CASE + 1, 5), n_splits=2, n_jobs=1)
    assert result.by_fold("m", "AUC").mean() == pytest.approx(0.75)
