import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning

from fracturebook.models import StepwiseLogisticRegression
from fracturebook.models.stepwise_search import Search


def test_matches_r(r_step):
    table, expected = r_step
    model = StepwiseLogisticRegression(expected["direction"], expected["interact_with"])
    model.fit(table.drop(columns="y"), table["y"])
    assert model.terms_ == expected["terms"]
    fit = [*model.coef_, model.intercept_, model.aic_]
    assert fit == pytest.approx([*expected["coef"], expected["intercept"], expected["aic"]], abs=1e-6)


def cohort(seed, size=400):
    generator = np.random.default_rng(seed)
    X = pd.DataFrame(generator.normal(size=(size, 6)) + generator.normal(size=(size, 1)), columns=list("abcdef"))
    X[["d", "e"]] = X[["d", "e"]] > 1
    X["f"] = np.exp(X["f"])
    log_odds = X["a"] - 0.3 * X["b"] + 0.6 * X["d"] + 0.3 * X["a"] * X["c"] - 1
    return X.astype(float), generator.binomial(1, expit(log_odds.astype(float)))


@pytest.mark.parametrize("direction", ["forward", "backward"])
@pytest.mark.parametrize("seed", range(8))
def test_skipping_candidates_changes_nothing(monkeypatch, seed, direction):
    model = StepwiseLogisticRegression(direction, ["a", "d"])
    quick = model.fit(*cohort(seed)).terms_, model.aic_

    def fit_them_all(self, used, fit, moves):
        return np.zeros((len(moves), self.design.shape[1])), np.full(len(moves), np.inf)

    monkeypatch.setattr(Search, "_look_ahead", fit_them_all)
    assert quick == (model.fit(*cohort(seed)).terms_, pytest.approx(model.aic_))


@pytest.mark.filterwarnings("ignore:Separation by")
@pytest.mark.parametrize("seed", range(6))
def test_backward_under_separation_drops_what_refitting_every_model_would(seed):
    X, y = cohort(seed, 120)
    X["rare"] = 1.0 * np.isin(np.arange(120), np.flatnonzero(y)[:4])
    X["absent"] = 0.0

    def aic(columns):
        return StepwiseLogisticRegression("none").fit(X[columns], y).aic_

    kept = [*"abcdef", "rare"]
    while len(kept) > 1:
        smaller = min(([other for other in kept if other != column] for column in kept), key=aic)
        if aic(smaller) > aic(kept):
            break
        kept = smaller
    model = StepwiseLogisticRegression("backward").fit(X, y)
    assert model.terms_ == kept
    assert model.separated_ == ["rare"]


def test_summary_and_risks_match_statsmodels_with_a_text_column():
    X, y = cohort(0)
    X = X[["a", "b"]].assign(site=np.resize(["x", "y", "z"], len(y)))
    expected = smf.logit("y ~ a + b + site", X.assign(y=y)).fit(disp=False)
    model = StepwiseLogisticRegression("none").fit(X, y)
    table = model.summary().rename(lambda term: term.replace("[", "[T.")).loc[expected.params.index]
    assert table["standard_error"].to_numpy() == pytest.approx(expected.bse, rel=1e-5)
    assert table["p_value"].to_numpy() == pytest.approx(expected.pvalues, abs=1e-5)
    assert model.predict_proba(X)[:, 1] == pytest.approx(expected.predict())


@pytest.mark.parametrize("direction", ["forward", "backward"])
def test_copies_and_constants_are_left_out(direction):
    X, y = cohort(1)
    plain = StepwiseLogisticRegression(direction).fit(X, y)
    assert StepwiseLogisticRegression(direction).fit(X.assign(twin=2 * X["a"], flat=0.1), y).terms_ == plain.terms_


def test_separation_is_named_and_gives_no_ordinary_estimate():
    X, y = cohort(2)
    with pytest.warns(ConvergenceWarning, match="'rare'"):
        model = StepwiseLogisticRegression().fit(X.assign(rare=y * (np.arange(len(y)) < 40)), y)
    assert model.summary()["odds_ratio"].isna().to_dict() == {term: term == "rare" for term in model.summary().index}
