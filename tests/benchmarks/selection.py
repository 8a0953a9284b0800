from harness import race, same, timed
from imblearn.under_sampling import OneSidedSelection

from fracturebook.models import OneSidedUndersampler
from fracturebook.papers.claims_superlearner import simulator


def kept_share(ours, theirs):
    """The two draw different seed rows and break ties differently, so they keep a similar share, not the same rows."""
    return same(0.05)(ours, theirs)[0], f"keeps {ours:.1%} against {theirs:.1%}"


def compare(rows, target):
    cohort = simulator.simulate(2027, size=rows)
    X, y = cohort.X.to_numpy(), cohort.y
    return race(
        f"One-sided selection, {rows:,} x 26, claims-like",
        lambda: len(OneSidedUndersampler(ratio=None).fit_resample(X, y)[1]) / rows,
        {
            "imbalanced-learn": (
                timed(lambda: len(OneSidedSelection(random_state=0).fit_resample(X, y)[1]) / rows),
                target,
            )
        },
        kept_share,
    )


def lines():
    yield from compare(10_000, 2)
    yield from compare(230_000, 50)
