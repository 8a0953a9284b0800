import numpy as np
import pytest
from sklearn import metrics

from fracturebook.evaluation.measures import Scorer
from fracturebook.metrics import calibration_line, net_benefit

PLAIN = {
    "AUC": metrics.roc_auc_score,
    "Average precision": metrics.average_precision_score,
    "Brier score": metrics.brier_score_loss,
    "Calibration slope": lambda y, risk: calibration_line(y, risk).slope,
    "Calibration intercept": lambda y, risk: calibration_line(y, risk).intercept,
    "Accuracy": lambda y, risk: metrics.accuracy_score(y, risk > 0.5),
    "Recall": lambda y, risk: metrics.recall_score(y, risk > 0.5),
    "Weighted F1": lambda y, risk: metrics.f1_score(y, risk > 0.5, average="weighted"),
    "Net benefit": lambda y, risk: net_benefit(y, risk, 0.3).model[0],
}


@pytest.mark.parametrize("measure", PLAIN)
def test_an_influence_is_what_leaving_a_person_out_would_change(measure):
    generator = np.random.default_rng(0)
    risk = generator.beta(2, 3, 3000).round(2)
    y = generator.binomial(1, risk)
    found = Scorer(y, threshold=0.3).estimate(measure, risk)
    assert found.value == pytest.approx(PLAIN[measure](y, risk))
    changes = [found.value - PLAIN[measure](np.delete(y, row), np.delete(risk, row)) for row in range(12)]
    assert found.influence[:12] == pytest.approx(changes, rel=0.03, abs=2e-6)
