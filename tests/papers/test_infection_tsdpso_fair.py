import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.naive_bayes import GaussianNB

from fracturebook.data import Cohort
from fracturebook.evaluation import OutOfFold, fit_for_risk, make_folds
from fracturebook.models import TSDPSOSVC
from fracturebook.models.swarm import Swarm
from fracturebook.papers.infection_tsdpso import arithmetic, claims, fair, leads, opening
from fracturebook.papers.infection_tsdpso.protocol import PAPERS_MODELS, PAPERS_RIVALS, Protocol
from fracturebook.papers.infection_tsdpso.traction import CountingSVC
from fracturebook.parameters import Sizes

SIZES = Sizes(small_rows=80, swarm_budget=2, evaluations=2, trees=2, fair_folds=2, fair_repeats=1, claim_seeds=3)
PROTOCOL = Protocol(dict.fromkeys(PAPERS_MODELS, LogisticRegression()) | {"Mine": GaussianNB()}, 0.2, 5, 22, seed=0)
CLAIMS = [claims.leads_in_auc, claims.more_accurate, claims.tuning_helps]


@pytest.fixture(autouse=True)
def one_process():
    with parallel_config("sequential"):
        yield


@pytest.fixture
def cohort():
    y = (np.arange(120) % 4 == 0).astype(int)
    return Cohort("Clinic", pd.DataFrame(np.random.default_rng(0).normal(y[:, None], size=(120, 2))), y)


def made_up(ours, rivals):
    """A trial in which each model's risks separate the classes by so many standard deviations."""
    generator = np.random.default_rng(0)
    y = (np.arange(800) % 4 == 0).astype(int)
    folds = make_folds(y)
    strengths = {"TSDPSO-SVM": ours, "Logistic": 9} | dict.fromkeys(PAPERS_RIVALS, rivals)
    predictions = {
        name: [expit(generator.normal(strength * (y[test] - 0.5)) - np.log(3)) for _, test in folds]
        for name, strength in strengths.items()
    }
    return fair.Trial(Cohort("Clinic", pd.DataFrame(index=y), y), OutOfFold(y, folds, predictions, None))


@pytest.mark.parametrize("claim", CLAIMS)
@pytest.mark.parametrize(("ours", "rivals", "answer"), [(2, 0.5, "supported"), (0.5, 1.5, "not supported")])
def test_a_claim_reads_the_lead_over_the_papers_rivals_alone(claim, ours, rivals, answer):
    trials = [made_up(ours, rivals)]
    assert claim(claims.Evidence(trials, decides=True), arithmetic.counts()).answer == answer
    assert claim(claims.Evidence(trials, decides=False), arithmetic.counts()).answer == "cannot tell"


def test_seeds_that_disagree_leave_the_finding_open():
    evidence = claims.Evidence([made_up(2, 0.5), made_up(0.5, 1.5)], decides=True)
    claim = claims.leads_in_auc(evidence, arithmetic.counts())
    assert claim.at_other_seeds == ["not supported"]
    assert claim.finding.startswith(claims.FINDINGS["cannot tell"])
    assert opening.OUTCOMES["cannot tell"] in opening.summary(evidence).found


def test_accuracy_weighs_both_classes_equally():
    trial = made_up(2, 0.5)
    result = trial.result

    def accuracy(name):
        folds = zip(result.folds, result.predictions[name], strict=True)
        return np.mean([balanced_accuracy_score(result.y[test], risk > 0.25) for (_, test), risk in folds])

    found = leads.against_theirs(trial).estimates.loc[("RF", leads.IN_ACCURACY), "ours"]
    assert found == pytest.approx(accuracy("TSDPSO-SVM") - accuracy("RF"))


def test_every_model_trains_on_the_same_equal_classes_and_an_added_one_joins(cohort):
    models = fair.contenders(PROTOCOL, SIZES, budget=1)
    fitted = [fit_for_risk(models[name], cohort.X, cohort.y, None, 0)[-1] for name in ("RF", "TSDPSO-SVM", "Mine")]
    assert {tuple(each.sample_indices_) for each in fitted} == {tuple(fitted[0].sample_indices_)}
    assert np.bincount(cohort.y[fitted[0].sample_indices_]).tolist() == [30, 30]
    assert fitted[1].estimator_.n_particles == 20


def test_each_further_seed_has_its_own_folds(cohort):
    first, second = fair.at_other_seeds(fair.contenders(PROTOCOL, SIZES, budget=1), cohort, SIZES, seed=0)
    assert set(first.result.folds[0][1]) != set(second.result.folds[0][1])


def test_the_count_of_pulls_is_that_of_the_search_itself(cohort, monkeypatch):
    settings = {"cv": 2, "resolution": 1.0, "max_evaluations": None, "patience": 20, "n_jobs": 1}
    counted = CountingSVC(**settings).fit(cohort.X, cohort.y)
    pulled = []
    trapped = Swarm._trapped

    def watched(swarm):
        pulled.extend(trapped(swarm))
        return trapped(swarm)

    monkeypatch.setattr(Swarm, "_trapped", watched)
    assert TSDPSOSVC(**settings).fit(cohort.X, cohort.y).best_params_ == counted.best_params_
    assert counted.n_pulls_ == len(pulled) > 0


@pytest.mark.parametrize(
    ("strengths", "reply"),
    [([(2, 0.5)] * 2, "Yes. All 2 seeds agree"), ([(2, 0.5), (0.5, 1.5)], "We cannot tell. The answer changes")],
)
def test_a_question_of_ours_is_answered_in_words(strengths, reply):
    evidence = claims.Evidence([made_up(*pair) for pair in strengths], decides=True)
    assert reply in claims.of_ours(claims.tuning_helps(evidence, arithmetic.counts()))


@pytest.mark.parametrize(("rivals", "has_room"), [(0.5, True), (9, False)])
def test_the_page_says_when_no_model_has_room_for_the_lead(rivals, has_room):
    assert ("no room" in leads.room(made_up(1, rivals))) != has_room
