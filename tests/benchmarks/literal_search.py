"""The infection chapter's `full` profile is too long to run, so scale up the start of one of its searches."""

from harness import timed
from sklearn.decomposition import PCA
from sklearn.preprocessing import MinMaxScaler

from fracturebook.evaluation import make_folds, prepared
from fracturebook.models import TSDPSOSVC
from fracturebook.papers.infection_tsdpso import simulator

SEARCHES = 10  # five repeats of two readings


def lines():
    cohort, usual = simulator.simulate(2027, 2), TSDPSOSVC.literal()
    train = cohort.take(make_folds(cohort.y)[0][0])
    X = prepared(PCA(22), scaler=MinMaxScaler()).fit_transform(train.X)
    start = timed(lambda: TSDPSOSVC.literal(max_iter=1).fit(X, train.y))
    settings = len(start.answer.cv_results_)
    hours = SEARCHES * usual.n_particles * start.seconds / settings / 3600
    yield {
        "Measured": f"{settings} settings on {len(X):,} x 22 in {start.seconds:.0f} s",
        "Estimate, if each search stalls at once": f"{hours * (usual.patience + 1):.1f} hours",
        "Estimate, if none stalls": f"{hours * (usual.max_iter + 1):.0f} hours",
    }
