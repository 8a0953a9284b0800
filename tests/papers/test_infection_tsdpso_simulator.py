import pandas as pd

from fracturebook.metrics import auc
from fracturebook.papers.infection_tsdpso import simulator


def test_the_cohort_has_the_given_age_groups_and_separation_matters():
    near, far = simulator.simulate(0, 0.5), simulator.simulate(0, 3)
    assert near.X.shape == (9522, 97)
    counts = pd.crosstab(simulator.age_groups(near.X["Age"]), near.y)
    assert counts.to_numpy().tolist() == [[921, 864], [1842, 1766], [1998, 2131]]
    weak, strong = (auc(each.y, each.X.drop(columns="Age").sum(axis=1)) for each in (near, far))
    assert 0.55 < weak < 0.75 < 0.9 < strong
