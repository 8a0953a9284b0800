from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression

from fracturebook.data import Cohort
from fracturebook.errors import InputError
from fracturebook.evaluation import BASE_RATE, cross_validate, prepared
from fracturebook.papers.diabetes_pcvm import claims, contest, one_task, opening, order, rules
from fracturebook.papers.diabetes_pcvm.cohorts import Population
from fracturebook.papers.diabetes_pcvm.protocol import RIVALS
from fracturebook.papers.diabetes_pcvm.simulator import simulate
from fracturebook.report import Table, point_values

TABLE_3 = Table("Table 3", point_values({"PCVM": {"F1": 0.9}}), "", "simulated")
GUESSERS = dict.fromkeys([*RIVALS, "PCVM"], DummyClassifier())
HIGH = pd.Series({"ours": 0.9, "low": 0.85, "high": 0.95})
LOW = pd.Series({"ours": 0.6, "low": 0.55, "high": 0.65})


@pytest.fixture(autouse=True)
def no_workers():
    with parallel_config("sequential"):
        yield


def clinic():
    """One column gives the outcome away."""
    y = (np.arange(200) % 5 == 0).astype(int)
    return Cohort("Clinic", pd.DataFrame({"age": 10.0 * y + np.random.default_rng(0).normal(size=200)}), y)


def run(models, population):
    return contest.at_seeds(models, population, 0.2, repeats=2, cv_repeats=1, seeds=[0, 1])


def test_a_perfect_pcvm_passes_both_rules_on_f1():
    contests = run(GUESSERS | {"PCVM": LogisticRegression()}, Population(own=clinic()))
    for claim in (claims.f1_shows_power(contests, TABLE_3), claims.pcvm_is_best(contests, TABLE_3)):
        assert [claim.answer, *claim.at_other_seeds] == ["supported", "supported"]
    real = cross_validate({"PCVM": DummyClassifier()}, clinic())
    found = opening.summary(contests[0], real).found
    assert "In your file, our rebuild of it flags **40 of 40 cases, with 0 false alarms**" in found


def test_the_page_credits_the_rivals_that_pcvm_beats():
    models = GUESSERS | {"PCVM": LogisticRegression()}
    contests = run(models, Population(own=clinic()))
    real = cross_validate(models | {one_task.BASELINE: DummyClassifier()}, clinic())
    assert "beats 6 of its 6 rivals, and loses to none" in opening.summary(contests[0], real).found
    assert "beats 6 of the 6, and loses to none" in claims.pcvm_is_best(contests, TABLE_3).evidence


def test_a_pcvm_that_guesses_fails_them_whatever_a_reader_adds():
    contests = run(GUESSERS | {"Mine": prepared(LogisticRegression())}, Population())
    assert claims.f1_shows_power(contests, TABLE_3).answer == "not supported"
    assert claims.pcvm_is_best(contests, TABLE_3).answer == "not supported"
    assert list(contests[0].leads[contest.F1].index.unique("row")) == RIVALS
    assert contests[0].score("Mine", contest.FLAGGED)["ours"] > 0
    always_no = 737 / 775 * 2 * 737 / (737 + 775)
    assert contests[0].score(BASE_RATE, contest.F1)["ours"] == pytest.approx(always_no)


def test_the_printed_f1_clears_the_bar_as_the_evidence_says():
    always_no = 737 / 775 * 2 * 737 / (737 + 775)
    printed = order.printed_f1()["PCVM"]
    rounding = pd.Series({"low": printed - 0.005, "high": printed + 0.005})
    assert rules.f1_shows_power(rounding, always_no) == "supported"


def test_pcvm_alone_scores_as_it_does_among_its_rivals():
    pcvm = prepared(LogisticRegression())
    among = run(GUESSERS | {"PCVM": pcvm}, Population())[1]
    (alone,) = contest.pcvm_alone(pcvm, Population(), 0.2, repeats=2, cv_repeats=1, seeds=[1])
    assert alone.score("PCVM", contest.F1).equals(among.score("PCVM", contest.F1))


def test_the_claims_need_all_seven():
    with pytest.raises(InputError, match="Put DT, GBDT"):
        run({"PCVM": DummyClassifier()}, Population())


def test_holm_counts_the_six_rivals_and_no_others():
    scores = pd.DataFrame(0.0, index=range(3), columns=[*RIVALS, "PCVM", "Mine"]).rename_axis(columns="row")
    scores["DT"] = [-9, -10, -11]
    lead = contest.leads_over_cohorts(scores).loc["DT", "Lead"]
    t = 10 * np.sqrt(3)
    assert lead["ours"] == 10
    assert lead["p_value"] == pytest.approx(6 * (1 - t / np.sqrt(2 + t**2)))  # Student's t with two degrees of freedom


@pytest.mark.parametrize(
    ("fair", "real", "words"),
    [
        (HIGH, [HIGH, HIGH], "well in both"),
        (LOW, [LOW, LOW], "falls short"),
        (HIGH, [LOW, LOW], "but not real people"),
        (HIGH, [HIGH, LOW], "do not settle"),
        (HIGH, [], "do not settle"),
    ],
)
def test_the_finding_follows_every_seed(fair, real, words):
    scores = fair.to_frame().T.set_axis(pd.MultiIndex.from_tuples([("PCVM", "AUC")], names=["row", "measure"]))
    contests = [contest.Contest(scores, {}, simulate(0), "")] * 2
    assert words in claims.picks_out(contests, real, clinic(), TABLE_3).finding


def test_the_baseline_reads_only_age_sex_and_the_femoral_neck():
    patients = simulate(0)
    (model,) = one_task.clinicians_baseline(LogisticRegression(), patients).values()
    assert model.fit(patients.X, patients.y)[-1].n_features_in_ == 3
    assert not one_task.clinicians_baseline(LogisticRegression(), replace(patients, X=patients.X.drop(columns="Sex")))
