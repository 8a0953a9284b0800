from decimal import Decimal, localcontext
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.model_selection import GroupKFold, cross_val_score

from fracturebook.models import ConditionalLogisticRegression, forward_stepwise, univariate_screen


@pytest.fixture
def study():
    generator = np.random.default_rng(0)
    y, sets = np.resize([1, 0, 0], 450), np.arange(450) // 3
    X = pd.DataFrame({"a": generator.normal(y), "b": generator.normal(-0.5 * y), "noise": generator.normal(0 * y)})
    X["level"] = np.where(generator.random(450) < 0.2 + 0.3 * y, "z", generator.choice(["x", "y"], 450))
    return X, y, sets


def test_matches_r(r_clogit):
    table, expected = r_clogit
    model = ConditionalLogisticRegression().fit(table[expected["terms"]], table["case"], groups=table["stratum"])
    assert model.coef_ == pytest.approx(expected["coef"], rel=1e-7, abs=1e-7)
    assert model.standard_errors_ == pytest.approx(expected["se"], rel=1e-7, abs=1e-7)
    fit = model.log_likelihood_, model.null_log_likelihood_, model.score_statistic_
    assert fit == pytest.approx([expected[key] for key in ("loglik", "loglik_null", "score_statistic")], abs=1e-6)


def test_pairs_by_hand():
    # With 6 pairs discordant one way and 2 the other, the odds ratio is 6 / 2 and its log has variance 1/6 + 1/2.
    X = np.array([1, 0] * 6 + [0, 1] * 2 + [1, 1] * 3 + [0, 1])[:, None]
    model = ConditionalLogisticRegression(pos_label=2).fit(
        X, [2, 1] * 11 + [1, 1], groups=[f"s{n // 2}" for n in range(24)]
    )
    line, error = model.summary().iloc[0], np.sqrt(2 / 3)
    assert line[["odds_ratio", "standard_error", "high"]].tolist() == pytest.approx(
        [3, error, 3 * np.exp(1.959964 * error)]
    )
    assert (model.n_sets_, model.n_sets_dropped_) == (11, 1)


def test_a_huge_set_against_exact_arithmetic():
    generator = np.random.default_rng(1)
    y = np.arange(1000) < 300
    x = generator.normal(3.0 * y)
    model = ConditionalLogisticRegression().fit(x[:, None], y, groups=np.zeros(1000))

    def log_likelihood(beta):
        sums = [Decimal(1)] + [Decimal(0)] * 300
        for value in x:
            odds = (beta * Decimal(value)).exp()
            sums = [sums[0], *(kept + odds * added for kept, added in zip(sums[1:], sums, strict=False))]
        return beta * sum(map(Decimal, x[y])) - sums[300].ln()

    with localcontext(prec=50):
        h = Decimal("1e-8")
        down, here, up = (log_likelihood(Decimal(model.coef_[0]) + step) for step in (-h, 0, h))
        assert model.log_likelihood_ == pytest.approx(float(here), abs=1e-8)
        assert abs((up - down) / (2 * h)) < 1e-7
        assert model.standard_errors_[0] == pytest.approx(float((2 * here - up - down) / h**2) ** -0.5, rel=1e-7)


@pytest.mark.parametrize("cases", [1, 2, 4, 5])
def test_probabilities_within_a_set_by_enumeration(study, cases):
    X, y, sets = study
    model = ConditionalLogisticRegression().fit(X, y, groups=sets)
    odds = np.exp(model.decision_function(X[:6]))
    ways = {way: odds[list(way)].prod() for way in combinations(range(6), cases)}
    expected = [sum(weight for way, weight in ways.items() if n in way) / sum(ways.values()) for n in range(6)]
    assert model.predict_proba(X[:6], ["one"] * 6, cases)[:, 1] == pytest.approx(expected, abs=1e-12)


def test_categories_row_order_and_labels_change_nothing(study):
    X, y, sets = study
    plain = ConditionalLogisticRegression().fit(pd.get_dummies(X, drop_first=True).to_numpy(float), y, groups=sets)
    order = np.random.default_rng(0).permutation(450)
    labels = np.where(y, "case", "control")
    model = ConditionalLogisticRegression().fit(X.iloc[order], labels[order], groups=sets.astype(str)[order])
    assert model.terms_ == ["a", "b", "noise", "level[y]", "level[z]"]
    assert model.coef_ == pytest.approx(plain.coef_)


@pytest.mark.parametrize(
    ("column", "message"),
    [
        (lambda X, y, sets: y + 0.1 * X["noise"], "Separation by .*'bad'.*Drop"),
        (lambda X, y, sets: y * (sets < 3), "Separation by 'bad'"),
        (lambda X, y, sets: sets * 0.1, "Constant within every informative set: 'bad'"),
        (lambda X, y, sets: X["a"] - 2 * X["b"] + sets, "'bad' is collinear, within sets, with 'a', 'b'. Drop"),
        (lambda X, y, sets: np.where(sets == 3, np.nan, y), "'bad' has missing"),
        (lambda X, y, sets: np.where(sets == 3, None, X["level"]), "'bad' has missing"),
    ],
)
@pytest.mark.parametrize("merge", [1, 4], ids=["1:2", "4:8"])
def test_a_column_that_cannot_be_estimated_is_named(study, column, message, merge):
    X, y, sets = study
    with pytest.raises(ValueError, match=message):
        ConditionalLogisticRegression().fit(X.assign(bad=column(X, y, sets // merge)), y, groups=sets // merge)


def test_other_refusals(study):
    X, y, sets = study
    for model, outcome, groups, message in [
        (ConditionalLogisticRegression(max_iter=1), y, sets, "'a'.*did not converge"),
        (ConditionalLogisticRegression(), np.arange(450) % 3, sets, "more than two"),
        (ConditionalLogisticRegression(), y, y, "none is informative"),
        (ConditionalLogisticRegression(), y, None, "needs the matched sets"),
    ]:
        with pytest.raises(ValueError, match=message):
            model.fit(X, outcome, groups=groups)


def test_grouped_cross_validation_with_and_without_routing(study):
    X, y, sets = study
    options = {"cv": GroupKFold(3), "scoring": "roc_auc", "params": {"groups": sets}}
    plain = cross_val_score(ConditionalLogisticRegression(), X, y, groups=sets, **options)
    with sklearn.config_context(enable_metadata_routing=True):
        assert cross_val_score(ConditionalLogisticRegression(), X, y, **options) == pytest.approx(plain)
    assert plain.min() > 0.7


def test_the_screen_is_mcnemars_test_for_pairs():
    X = pd.DataFrame({"x": [1, 0] * 6 + [0, 1] * 2, "same": 1, "split": [1, 0] * 8})
    table = univariate_screen(X, [1, 0] * 8, np.arange(16) // 2)
    assert table.loc["x", ["odds_ratio", "p_value"]].tolist() == pytest.approx([3, 0.157299], rel=1e-5)  # (6-2)²/8 = 2
    assert table["note"].tolist() == ["", "does not vary within sets", "separation"]


def test_stepwise_takes_a_proxy_first_and_later_removes_it():
    generator = np.random.default_rng(0)
    y, sets = np.resize([1, 0], 2000), np.arange(2000) // 2
    a, b = generator.normal(0.7 * y, size=(2, 2000))
    X = pd.DataFrame({"a": a, "copy": a, "b": b, "proxy": a + b + generator.normal(0, 0.8, 2000)})
    X["level"] = np.where(generator.random(2000) < 0.2 + 0.2 * y, "z", generator.choice(["x", "y"], 2000))
    assert univariate_screen(X, y, sets)["p_value"].idxmin() == "proxy"
    assert sorted(forward_stepwise(X, y, sets)) == ["a", "b", "level"]
