"""The fuzzy chapter's audit, on cases small enough to work by hand."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from fracturebook.data import Cohort
from fracturebook.errors import InputError
from fracturebook.evaluation import cross_validate
from fracturebook.models import FuzzyRuleClassifier, FuzzyTransformer
from fracturebook.papers.osteoporosis_fuzzy import (
    ceilings,
    claims,
    diagnosis,
    exercises,
    files,
    method,
    questions,
    rules,
    splits,
)
from fracturebook.report import Table, point_values

NAMES = list("abcdef")
PATTERNS = pd.DataFrame(list(product([0, 1], repeat=6)) * 3, columns=NAMES)
COHORT = Cohort("Every pattern, three times", PATTERNS, PATTERNS["a"].to_numpy())


@pytest.mark.parametrize(
    ("gain", "p_value", "limit", "basis", "answer"),
    [
        (0.05, 0.01, 0.7, "own-data", "supported"),
        (0.05, 0.20, 0.7, "own-data", "not supported"),
        (-0.05, 0.01, 0.7, "own-data", "not supported"),
        (0.05, 0.20, 0.995, "own-data", "cannot tell"),
        (0.05, 0.01, 0.7, "assumed", "cannot tell"),
    ],
)
def test_rise(gain, p_value, limit, basis, answer):
    gains = pd.DataFrame({"ours": [0, gain], "p_value": [1, p_value]})
    assert rules.rise(gains, limit, 0.99, basis) == answer


@pytest.mark.parametrize(
    ("low", "high", "prevalence", "basis", "answer"),
    [
        (0.50, 0.60, 0.5, "own-data", "supported"),
        (0.70, 0.80, 0.5, "own-data", "not supported"),
        (0.60, 0.70, 0.5, "own-data", "cannot tell"),
        (0.70, 0.80, 0.2, "own-data", "supported"),
        (0.50, 0.60, 0.5, "assumed", "cannot tell"),
    ],
)
def test_poor_prediction(low, high, prevalence, basis, answer):
    assert rules.poor_prediction(low, high, prevalence, basis) == answer


@pytest.mark.parametrize(
    ("low", "high", "basis", "answer"),
    [
        (0.1, 0.2, "own-data", "supported"),
        (-0.2, -0.1, "own-data", "not supported"),
        (-0.1, 0.1, "own-data", "cannot tell"),
        (np.nan, np.nan, "own-data", "cannot tell"),
        (0.1, 0.2, "assumed", "cannot tell"),
    ],
)
def test_less_time(low, high, basis, answer):
    assert rules.less_time(low, high, basis) == answer


def test_the_ceiling_takes_each_groups_commoner_outcome():
    X = pd.DataFrame({"a": [0, 0, 0, 1, 1, np.nan]})
    assert ceilings.ceiling(X, np.array([1, 1, 0, 0, 1, 0])) == pytest.approx((2 + 1 + 1) / 6)


def test_a_misspelt_harmful_factor_is_refused():
    assert method.harmful_factors(NAMES, "c, a") == ["a", "c"]
    assert method.harmful_factors(NAMES, "Smoking, Alcohol Consumption") == []
    with pytest.raises(InputError, match="Smokng"):
        method.harmful_factors(["Smoking", "Diet"], "Smokng")


def test_an_output_that_almost_no_one_gets_is_refused():
    with pytest.raises(InputError, match="harmful"):
        method.check_outputs(np.repeat([0, 1], [9, 100]))


def test_an_enlarged_sample_is_announced():
    assert "asks for 5" in files.sampled(COHORT.sample(5, 0), 5)
    assert "asks for" not in files.sampled(COHORT.sample(100, 0), 100)


def test_rows_in_undefined_cells_are_counted():
    # Of eight triples, one scores 0, six 0.5 and one 1. No rule covers (0, 0.5), (0, 1) or (0.5, 1).
    _, gaps = method.rule_table(COHORT, NAMES, "alphabetical", FuzzyTransformer(), FuzzyRuleClassifier())
    assert gaps.estimates["ours"]["In undefined cells", "Share"] == pytest.approx((6 + 1 + 6) / 64)


def test_only_the_circular_question_loses_the_diagnosis():
    three = questions.from_factors(COHORT, FuzzyTransformer(), FuzzyRuleClassifier())
    assert np.array_equal(three.diagnosed.y, COHORT.y)
    assert np.mean(three.circular.y == 0) == pytest.approx((1 + 6 + 6) / 64)


def test_a_split_keeps_groups_whole_and_leaves_the_models_untrained():
    groups = np.repeat(np.arange(50), 10)
    y = np.random.default_rng(0).integers(0, 2, 50)[groups]
    copies = Cohort("Copies", pd.DataFrame({"person": groups}), y)
    models = {"DT": DecisionTreeClassifier()}
    assert splits.one_split(0, models, copies, copies, None)["DT"]["Normal accuracy"] == 1
    assert splits.one_split(0, models, copies, copies, groups)["DT"]["Normal accuracy"] < 1
    assert not hasattr(models["DT"], "tree_")


def test_each_coding_is_scored_on_the_same_folds():
    model = make_pipeline(FuzzyTransformer(), LogisticRegression())
    guess = {diagnosis.REFERENCE: DummyClassifier()}
    both = diagnosis.under_both_codings(guess, {"Mine": model}, COHORT, NAMES, "alphabetical", 1, 3)
    alone = cross_validate({"Mine": model}, COHORT, n_repeats=1, seed=3, n_jobs=1)
    assert np.allclose(both.risks["Mine (described)"], alone.risks["Mine"])


def test_an_added_model_does_not_move_a_claim():
    models = {diagnosis.REFERENCE: LogisticRegression(), diagnosis.FUZZY_FOREST: DummyClassifier()}
    fair = cross_validate(models, COHORT, n_repeats=1, n_jobs=1)
    accuracies = point_values({"RF": dict.fromkeys(questions.LABELS, 0.5), "Mine": dict.fromkeys(questions.LABELS, 1)})
    asked = Table("Three questions", accuracies.assign(high=accuracies["ours"]), "", COHORT)
    published = Table("Table 5", point_values({"RF": {"Fuzzy accuracy": 1}}), "", COHORT)
    claim = claims.raises_accuracy(published, asked, fair)
    assert claim.answer == "not supported"
    assert "at best 0.50" in claim.evidence
    with pytest.raises(InputError, match="Keep one of"):
        claims.raises_accuracy(published, replace(asked, estimates=asked.estimates.drop("RF")), fair)


def test_the_exercises_on_every_pattern():
    scores = FuzzyTransformer().set_output(transform="pandas").fit_transform(PATTERNS)
    # The outcome is factor a. The first score settles it for two triples in eight, and is a toss-up for the rest.
    assert exercises.ceiling_of_scores(scores, COHORT).value == pytest.approx(2 / 8 + 6 / 8 / 2)
    assert exercises.nonsense_rule(scores, (scores == 0.5).all(axis=1)).value == 1
