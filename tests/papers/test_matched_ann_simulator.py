import numpy as np
import pandas as pd
import pytest

from fracturebook.models import ConditionalLogisticRegression
from fracturebook.papers.matched_ann import simulator


def test_the_pairs_are_matched():
    cohort, people = simulator.simulate(0)
    assert cohort.X.shape == (434, 66)
    assert people["Sex"].value_counts().to_dict() == {"Women": 298, "Men": 136}
    assert (people.groupby(cohort.sets)["Sex"].nunique() == 1).all()
    assert (np.bincount(cohort.sets, cohort.y) == 1).all()


@pytest.mark.parametrize("interaction", [0, 2])
def test_regression_recovers_the_assumed_effects(interaction):
    cohorts = [simulator.simulate(seed, {"strong_odds_ratio": 2.5}, interaction)[0] for seed in range(30)]
    X = pd.concat([cohort.X[["Walking difficulty", "Fall at home", "Tea"]] for cohort in cohorts])
    X["both"] = X["Walking difficulty"] * X["Fall at home"]
    rows = np.arange(len(X))
    coef = ConditionalLogisticRegression().fit(X, 1 - rows % 2, groups=rows // 2).coef_
    assert coef[1:] == pytest.approx([np.log(2.5) - interaction / 2, 0, interaction], abs=0.2)
