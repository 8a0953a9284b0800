"""The fuzzy chapter's audit, on cases small enough to work by hand."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from fracturebook.data import Cohort, fuzzy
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
    opening,
    questions,
    rules,
    screening,
    splits,
    work,
)

NAMES = list("abcdef")
PATTERNS = pd.DataFrame(list(product([0, 1], repeat=6)) * 3, columns=NAMES)
COHORT = Cohort("Every pattern, three times", PATTERNS, PATTERNS["a"].to_numpy())
METHOD = (FuzzyTransformer(), FuzzyRuleClassifier())
TREE = {"DT": DecisionTreeClassifier()}


@pytest.fixture(autouse=True)
def one_process():
    with parallel_config("sequential"):
        yield


@pytest.mark.parametrize(
    ("low", "high", "prevalence", "basis", "answer"),
    [
        (0.50, 0.60, 0.5, "own-data", "supported"),
        (0.70, 0.80, 0.5, "own-data", "not supported"),
        (0.60, 0.70, 0.5, "own-data", "cannot tell"),
        (0.70, 0.80, 0.2, "own-data", "supported"),
        (0.50, 0.60, 0.5, "assumed", "cannot tell"),
        (0.50, 0.60, 0.5, "other-cohort", "cannot tell"),
    ],
)
def test_poor_prediction(low, high, prevalence, basis, answer):
    assert rules.poor_prediction(low, high, prevalence, basis) == answer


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


def test_each_coding_is_scored_on_the_same_folds():
    model = make_pipeline(FuzzyTransformer(), LogisticRegression())
    guess = {diagnosis.REFERENCE: DummyClassifier()}
    both = diagnosis.under_both_codings(guess, {"Mine": model}, COHORT, NAMES, "alphabetical", 1, 3)
    alone = cross_validate({"Mine": model}, COHORT, n_repeats=1, seed=3, n_jobs=1)
    assert np.allclose(both.risks["Mine (described)"], alone.risks["Mine"])


def test_the_exercises_on_every_pattern():
    scores = FuzzyTransformer().set_output(transform="pandas").fit_transform(PATTERNS)
    # The outcome is factor a. The first score settles it for two triples in eight, and is a toss-up for the rest.
    assert exercises.ceiling_of_scores(scores, COHORT).value == pytest.approx(2 / 8 + 6 / 8 / 2)
    assert exercises.nonsense_rule(scores, (scores == 0.5).all(axis=1)).value == 1


@pytest.mark.parametrize(
    ("gain", "high", "ceiling", "basis", "answer"),
    [
        ("better", 0.985, 1, "own-data", "supported"),
        ("better", 0.90, 1, "own-data", "cannot tell"),
        ("cannot tell", 0.995, 1, "own-data", "cannot tell"),
        ("better", 0.90, 0.95, "own-data", "not supported"),
        ("worse", 0.5, 0.6, "assumed", "cannot tell"),
        ("worse", 0.5, 0.6, "other-cohort", "cannot tell"),
    ],
)
def test_rise(gain, high, ceiling, basis, answer):
    classifiers = pd.DataFrame({"answer": ["worse", gain], "high": [0.5, high]})
    assert rules.rise(classifiers, ceiling, 0.99, basis) == answer


def test_real_gain():
    answers = [rules.real_gain(word) for word in ("better", "worse", "no useful gain", "cannot tell")]
    assert answers == ["supported", "not supported", "not supported", "cannot tell"]


def test_luck_can_lift_one_test_set_above_the_ceiling():
    # One of ten people is wrong. A test set of two misses that person four times in five.
    found = ceilings.with_luck(pd.DataFrame({"a": np.zeros(10)}), np.repeat([0, 1], [9, 1]))
    assert found == {"ours": 0.9, "low": 0.5, "high": 1}


def test_the_circular_question_has_the_rules_output_and_no_one_with_a_gap():
    assert np.mean(questions.circular(COHORT, *METHOD).y == 0) == pytest.approx((1 + 6 + 6) / 64)
    assert len(questions.circular(replace(COHORT, X=PATTERNS.drop(index=0).reindex(PATTERNS.index)), *METHOD).y) == 191
    with pytest.raises(InputError, match="gaps"):
        questions.circular(replace(COHORT, X=PATTERNS.assign(a=np.nan)), *METHOD)


def test_a_split_keeps_groups_whole_and_shuffles_its_training_rows():
    groups = np.arange(192) // 3
    split = splits.draw(COHORT, METHOD[0], groups, 0)
    assert not set(groups[split.train]) & set(groups[split.test])
    assert abs(np.corrcoef(split.train, np.arange(len(split.train)))[0, 1]) < 0.3


def test_held_back_rows_do_not_decide_how_a_gap_is_filled():
    split = splits.draw(COHORT, METHOD[0], None, 0)
    column = np.full(192, np.nan)
    column[split.test] = 0
    column[split.train[:2]] = 1
    answers = splits.draw(replace(COHORT, X=PATTERNS.assign(a=column)), METHOD[0], None, 0).answers
    assert answers[split.train, 0].all()


def test_the_order_of_a_file_does_not_settle_ties():
    # Everyone is tied, and the few cases come first. In file order every neighbour would be a case.
    tied = Cohort("Tied", pd.DataFrame(np.zeros((200, 6)), columns=NAMES), np.repeat([1, 0], [20, 180]))
    result = questions.contest({"KNN": KNeighborsClassifier(algorithm="brute")}, tied, METHOD[0], 1, 0)
    assert result.by_fold("KNN", "Accuracy").mean() == pytest.approx(0.9)


def test_the_gains_tell_the_two_targets_apart():
    runs = splits.repeated("Table 5", TREE, COHORT, *METHOD, 5, 0)
    gains = splits.gains(runs).estimates["ours"]
    assert gains["DT", splits.PAPERS_GAIN] == 0.5
    assert gains["DT", splits.RULES_GAIN] == pytest.approx(0, abs=0.02)
    assert gains["DT", splits.DIAGNOSIS_GAIN] < -0.3
    assert not hasattr(TREE["DT"], "tree_")


def test_values_read_by_hand():
    X = PATTERNS.to_numpy()
    # One division of 192 rows, trying six columns, settles factor a.
    assert work.values_read(DecisionTreeClassifier().fit(X, COHORT.y), X, X[:2]) == 192 * 6
    pair = np.array([[0.0], [1.0]])
    assert work.values_read(SVC().fit(pair, [0, 1]), pair, pair[:1]) == 2 * 3
    assert work.values_read(KNeighborsClassifier(1).fit(pair, [0, 1]), pair, pair[:1]) == 2
    assert np.isnan(work.values_read(DummyClassifier(), X, X))


def test_a_transform_that_merges_nothing_costs_its_own_work():
    apart = FuzzyTransformer(groups=[[name] for name in NAMES])
    assert work.ratios(TREE, COHORT, apart, 0)["DT"] == pytest.approx((192 + 153) / 153)


def test_the_main_claim_and_its_opening_ignore_an_added_model():
    cohort = replace(COHORT, basis="own-data")
    models = {"RF": DummyClassifier(), "Mine": DecisionTreeClassifier()}
    runs = splits.repeated("Table 5", models, cohort, *METHOD, 2, 0)
    asked = questions.ask("Three questions", models, cohort, *METHOD, 1, 0)
    again = questions.again(models, cohort, METHOD[0], 1, claims.other_seeds(0, 3))
    claim = claims.raises_accuracy(runs, asked, again, full_size=True)
    assert [claim.answer, *claim.at_other_seeds] == ["not supported"] * 3
    assert claim.finding == claims.FINDINGS["not supported"]
    assert claims.raises_accuracy(runs, asked, again, full_size=False).finding == claims.FINDINGS["cannot tell"]
    assert claims.predicts_poorly(runs, asked, again).answer == "supported"
    assert claims.helps_real_data(None, asked).answer == "cannot tell"
    assert "diagnosis in 49." in opening.summary(cohort, asked, None, True).found
    with pytest.raises(InputError, match="Keep one of"):
        questions.again({"Mine": DummyClassifier()}, cohort, METHOD[0], 1, [1])


def test_a_survey_in_which_only_weight_matters():
    X = pd.DataFrame(
        {name: np.take(values, PATTERNS[n]) for (name, values), n in zip(fuzzy.FACTORS.items(), NAMES, strict=True)}
    )
    y = 1 - COHORT.y  # the underweight
    people = Cohort("Survey", X.assign(Age=60, Male=PATTERNS["b"], OST=np.where(y, -3.0, 2.0)), y)
    flags = screening.flags(people)
    # The rules clear 13 patterns in 64, of which 3 are underweight: those with a mixed first score and a full second.
    assert flags[screening.FLAGGED].tolist() == [3 * 51, 3 * 51]
    assert flags[screening.FOUND].tolist() == [3 * (32 - 3), 96]
    survey = screening.run(people, DecisionTreeClassifier(), {}, 1, 0, [])
    assert claims.helps_real_data(survey, None).answer == "not supported"
    assert "100% of the underweight against 0%" in screening.main_results(survey)[-1]
