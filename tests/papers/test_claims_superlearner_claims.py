import numpy as np
import pandas as pd
import pytest

from fracturebook.data import Cohort
from fracturebook.evaluation import held_out
from fracturebook.papers.claims_superlearner import bounds, claims, findings, opening, ranking, real_people
from fracturebook.report import Table, point_values


def contest(name, signal, seed=0):
    """A super learner that sees `signal` more of the outcome than forward selection does."""
    generator = np.random.default_rng(seed)
    y = generator.binomial(1, 0.3, 3000)
    forward = 0.6 * generator.random(3000) + 0.1 * y
    risks = pd.DataFrame({"Forward": forward, "Super learner": forward + 0.1 * generator.random(3000) + signal * y})
    return real_people.Contest(Cohort(name, risks, y), held_out(y, risks))


def test_the_published_gaps_worked_by_hand():
    # 0.698 (0.684 to 0.711) against 0.704 (0.691 to 0.718): each half is 0.0135, or 0.014 before rounding.
    gap = bounds.gaps().loc["Super learner"]
    assert gap.loc[bounds.ALIKE].tolist() == pytest.approx([-0.006, -0.007 - 0.014 * 2**0.5, -0.005 + 0.014 * 2**0.5])
    assert gap.loc[bounds.ANYHOW].tolist() == pytest.approx([-0.006, -0.035, 0.023])


def test_two_intervals_and_their_correlation_give_the_paired_interval():
    cohort, result = contest("A", 0.01)
    areas = result.summary(["AUC"])
    correlation = bounds.correlations(cohort, result.risks)["Super learner"]
    paired = result.compare("Forward").iloc[0]
    margin = bounds.margin(*(areas["high"] - areas["ours"]), correlation)
    assert margin == pytest.approx(paired["high"] - paired["ours"], rel=0.01)


def test_the_pooled_gain_is_counted_at_each_seed():
    level = [contest("A, level", 0), contest("B, level", 0, 1)]
    ahead = [contest("A, ahead", 0.1), contest("B, ahead", 0.1, 1)]
    text = findings.gain_elsewhere(level, [ahead, level])
    assert text.startswith("In A and B,")
    assert "at 2 of 3 seeds, and shows some gain at 1." in text
    assert "No public cohort" in findings.gain_elsewhere([])


def test_the_weakest_model_worked_by_hand():
    # 0.704 less 0.650; then less both halves, 0.014 and 0.016, and 0.001 for rounding.
    assert findings.weakest_model().startswith("The SVM trails Forward by 0.054 in AUC, and by at least 0.023")


def test_the_main_claim_passes_as_narrowly_as_the_page_says():
    highs = bounds.gaps().xs(bounds.ALIKE, level="measure")["high"]
    assert highs["XGBoost"] == pytest.approx(0.014 * 2**0.5)  # just under 0.02


def test_the_auc_is_judged_on_redrawn_cohorts_and_never_on_a_users_file():
    def refits(area):
        return point_values({"Forward": {"AUC": area}, "Age and sex": {"AUC": 0.6}}).assign(low=area, high=area)

    table_2 = Table("Table 2", point_values({"Forward": {"Validation AUC": 0.704}}), "", "simulated")
    claim = claims.moderate_auc(table_2, refits(0.7), [refits(0.6)])
    assert [claim.answer, *claim.at_other_seeds] == ["supported", "not supported"]
    assert claims.moderate_auc(table_2, pd.DataFrame()).answer == "cannot tell"


def test_people_tied_at_the_cut_off_share_the_places_left():
    risk = [9, 5, 5, 5, 5, 1, 1, 1, 1, 1]
    y = np.array([1, 1, 1, 0, 0, 1, 0, 0, 0, 0])
    assert opening.cases_flagged(y, risk, 0.3) == 2  # the first, and half of the next four
    assert opening.cases_flagged(y, risk, 0.5) == 3


def test_a_reversed_ranking_is_reported_as_one():
    published = pd.Series({"A": -0.01, "B": -0.02, "C": -0.03})
    assert ranking.agreement(published, published) == "“C” is last, behind “B”. Rank correlation with the paper: 1.00."
    assert ranking.agreement(published, -published).endswith("-1.00.")


def test_only_the_baseline_with_density_sees_it():
    generator = np.random.default_rng(0)
    X = pd.DataFrame(generator.normal(size=(600, 3)), columns=["Age", real_people.DENSITY, "Height"])
    cohort = Cohort("Scanned", X, (X[real_people.DENSITY] + 0.3 * generator.logistic(size=600) < -1).to_numpy(int))
    areas = real_people.against_density(cohort, 1, 0).estimates["ours"].droplevel("measure")
    assert areas[real_people.WITH_DENSITY] > 0.9
    assert areas.drop(real_people.WITH_DENSITY).max() < 0.6
