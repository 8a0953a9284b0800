"""What the transform saves: a count of values read, which is the same on every run, beside the clock."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.neighbors import KDTree, KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import BaseDecisionTree

from fracturebook.data import Cohort
from fracturebook.models import FuzzyTransformer
from fracturebook.papers.osteoporosis_fuzzy import splits
from fracturebook.papers.osteoporosis_fuzzy.paper import CLASSIFIERS, their_models
from fracturebook.report import Table, point_values, scales

READ = "Values read"
TIME = "Measured time"
TOGETHER = "Together"
HOW_COUNTED = (
    "*Values read* is our estimate of work. A tree reads each row in a node once for each column that it tries there. "
    "KNN reads every column for each distance that it takes, and SVC for each pair of a row and a support vector. The "
    "transform reads each answer once. Fixed costs are left out, and on a small file they take much of the time. "
    "Our transform checks its input, so a leaner one would be quicker. *Together* covers the paper's classifiers."
)


def values_read(fitted: BaseEstimator, train: np.ndarray, test: np.ndarray) -> float:
    """As in `HOW_COUNTED`. Another kind of model has no count."""
    if isinstance(fitted, BaseDecisionTree):
        divided = fitted.tree_.children_left >= 0
        return float(fitted.tree_.n_node_samples[divided].sum() * fitted.max_features_)
    if isinstance(fitted, RandomForestClassifier | GradientBoostingClassifier):
        return sum(values_read(tree, train, test) for tree in np.ravel(fitted.estimators_))
    if isinstance(fitted, SVC):
        return float(len(fitted.support_) * (train.size + test.size))
    if isinstance(fitted, KNeighborsClassifier):
        search = KDTree(train, fitted.leaf_size)
        search.query(test, fitted.n_neighbors)
        return float(search.get_n_calls() * train.shape[1])
    return np.nan


def ratios(models: Mapping[str, BaseEstimator], normal: Cohort, transform: FuzzyTransformer, seed: int) -> pd.Series:
    """For each of the paper's classifiers, the work to predict the diagnosis with the transform over that without."""
    split = splits.draw(normal, transform, normal.groups, seed)

    def work(model: BaseEstimator, X: np.ndarray) -> float:
        fitted = splits.reseeded(model, seed).fit(X[split.train], normal.y[split.train])
        return values_read(fitted, X[split.train], X[split.test])

    found = {
        name: (split.answers.size + work(model, split.scores)) / np.maximum(work(model, split.answers), 1)
        for name, model in their_models(models).items()
    }
    return pd.Series(found).dropna()


def beside_the_clock(counted: pd.Series, runs: splits.Runs) -> Table:
    """The median of paired times, so that one interruption does not move it."""
    seconds = runs.values[["Normal seconds", "Diagnosed seconds"]]
    together = seconds[seconds.index.isin(CLASSIFIERS, level="row")].groupby("repeat").sum()
    timed = (seconds["Diagnosed seconds"] / seconds["Normal seconds"]).groupby("row", sort=False).median()
    timed[TOGETHER] = (together["Diagnosed seconds"] / together["Normal seconds"]).median()
    table = pd.DataFrame({READ: counted, TIME: timed}, index=timed.index)
    caption = (
        "Predicting the diagnosis with the transform, its own cost included, as a multiple of the cost without. Values "
        "read is our estimate of work, explained in the appendix. The run that predicts the rules' output is timed "
        "there too."
    )
    ratio = scales.Scale(0, decimals=2)
    return Table("The cost", point_values(table), caption, runs.on, scales={READ: ratio, TIME: ratio})
