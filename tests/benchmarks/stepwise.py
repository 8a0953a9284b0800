import pandas as pd
from harness import continuous, in_r, race, same

from fracturebook.models import OneSidedUndersampler, StepwiseLogisticRegression
from fracturebook.papers.claims_superlearner import simulator


def compare(label, X, y, direction, target):
    table = pd.DataFrame(X).set_axis([f"x{n}" for n in range(X.shape[1])], axis=1)
    start = "y ~ 1" if direction == "forward" else "y ~ ."
    call = f"step(glm({start}, binomial, d), ~ {' + '.join(table)}, direction = '{direction}', trace = 0)"
    return race(
        f"Stepwise, {direction}, {len(X):,} x {X.shape[1]}, {label}",
        lambda: StepwiseLogisticRegression(direction).fit(table, y).aic_,
        {"R step": (in_r(table.assign(y=y), "", call, "AIC(fit)"), target)},
        same(),
    )


def claims_like(rows):
    cohort = simulator.simulate(2027)
    sampler = OneSidedUndersampler().fit(cohort.X, cohort.y)
    return cohort.X.to_numpy()[sampler.sample_indices_[:rows]], cohort.y[sampler.sample_indices_[:rows]]


def lines():
    yield from compare("continuous", *continuous(500, 10, 0.3), "forward", 2)
    for direction in ("forward", "backward"):
        yield from compare("claims-like", *claims_like(20_456), direction, 20)
        yield from compare("continuous", *continuous(20_456, 26, 0.3), direction, 5)
