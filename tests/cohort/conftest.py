import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from fracturebook.cohort import load_cohort


@pytest.fixture
def people():
    """600 people in whom age and bone density matter."""
    generator = np.random.default_rng(1)
    table = pd.DataFrame(
        {
            "age": generator.integers(50, 95, 600),
            "sex": generator.choice(["F", "M"], 600),
            "bmi": generator.normal(27, 4, 600).round(1),
            "t_score": generator.normal(-1.5, 1, 600).round(2),
        }
    )
    return table.assign(fracture=generator.binomial(1, expit((table["age"] - 72) / 25 - 2 - 0.6 * table["t_score"])))


@pytest.fixture
def read(tmp_path):
    def saved(table, outcome="fracture", **options):
        table.to_csv(tmp_path / "cohort.csv", index=False)
        return load_cohort(tmp_path / "cohort.csv", outcome, **options)

    return saved
