"""An RBF support vector classifier whose C and gamma are found by TSDPSO."""

import warnings
from collections.abc import Callable, Sequence
from functools import cache
from numbers import Real
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from numpy.typing import ArrayLike
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state, check_scalar
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.validation import check_is_fitted, validate_data

from fracturebook.metrics import auc
from fracturebook.models.base import BinaryClassifier, check_counts, one_blas_thread
from fracturebook.models.fitting import score_scale
from fracturebook.models.svm import MatrixSVC, SharedDistances
from fracturebook.models.swarm import tsdpso
from fracturebook.models.weighting import take, weighted_rows
from fracturebook.numerics.folds import Split, balanced_sample, group_codes, inner_folds
from fracturebook.numerics.likelihood import platt

Point = tuple[float, ...]  # log10 of C and of gamma
ROWS_PER_CASE = 5  # beyond four controls for each case, more add little


class TSDPSOSVC(BinaryClassifier):
    """Search C and gamma by cross-validated AUC, refit on all rows, and calibrate on out-of-fold scores.

    The swarm searches on a sample. A few steps from its best point are then tried on more rows. Both stages keep as
    much of the rarer class as they can, with about four other rows for each, which are weighted to stand for the rest.
    Columns are used as given, so scale them first. `TSDPSOSVC.literal()` is the paper's search, with no shortcut.

    Parameters
    ----------
    C_range, gamma_range : (low, high)
        Searched on a log scale. By default gamma runs from 0.001 to 10 times scikit-learn's "scale".
    class_weight : "balanced" or None
        Without balance, an SVM for a rare outcome tends to call everyone negative and to rank poorly.
    cv : int
        Folds for the search. They keep `groups` whole.
    search_rows : int or None
        The most rows in the sample, of which the rarer class has up to half. None is all rows at every stage, and
        needs memory for three matrices of rows by rows for each job.
    max_evaluations : int or None
        The most distinct points that the swarm may score.
    resolution : float
        Points are rounded to this many powers of ten, and none is scored twice.
    n_refinements : int
        How many such steps, if the swarm saw only a sample.
    rough : bool
        Score the swarm's points by fits that stop short of full precision. The model itself is fitted in full.
    n_particles, max_iter, tol, patience
        As in `tsdpso`.
    n_jobs : int
        Threads.
    random_state : int or None

    Attributes
    ----------
    best_params_ : {"C": ..., "gamma": ...}
    best_score_ : the winner's cross-validated AUC, which flatters because it won
    best_estimator_ : the SVC, fitted on all rows
    cv_results_ : every point that the swarm scored

    References
    ----------
    The TSDPSO-SVM study of fracture-related infection at Jinling Hospital, Nanjing. Our copy lacks its title and
    authors.

    Kennedy and Eberhart (1995). Particle swarm optimization. *Proceedings of the IEEE International Conference on
    Neural Networks* 4, 1942-1948.
    """

    __metadata_request__fit: ClassVar = {"groups": True}

    def __init__(
        self,
        C_range: tuple[float, float] = (0.01, 1000.0),
        gamma_range: tuple[float, float] | None = None,
        *,
        class_weight: str | None = "balanced",
        cv: int = 3,
        search_rows: int | None = 1000,
        max_evaluations: int | None = 100,
        resolution: float = 0.25,
        n_refinements: int = 4,
        rough: bool = True,
        n_particles: int = 20,
        max_iter: int = 500,
        tol: float = 1e-3,
        patience: int = 3,
        n_jobs: int = -1,
        random_state: Any = 0,
    ) -> None:
        self.C_range = C_range
        self.gamma_range = gamma_range
        self.class_weight = class_weight
        self.cv = cv
        self.search_rows = search_rows
        self.max_evaluations = max_evaluations
        self.resolution = resolution
        self.n_refinements = n_refinements
        self.rough = rough
        self.n_particles = n_particles
        self.max_iter = max_iter
        self.tol = tol
        self.patience = patience
        self.n_jobs = n_jobs
        self.random_state = random_state

    @classmethod
    def literal(cls, **settings: Any) -> Self:
        """Every particle scored by ten folds on all rows, until the best has stalled for ten iterations.

        Parameters
        ----------
        **settings
            Any parameters of the class, which win over these.

        Returns
        -------
        TSDPSOSVC
            Not yet fitted.
        """
        paper: dict[str, Any] = {
            "class_weight": None,
            "cv": 10,
            "search_rows": None,
            "max_evaluations": None,
            "resolution": 0.0,
            "rough": False,
            "patience": 10,
        }
        return cls(**paper | settings)

    def fit(
        self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Search, calibrate and refit.

        Parameters
        ----------
        X : DataFrame or array of shape (rows, columns)
            Numbers, with no missing values.
        y : array of shape (rows,)
            The outcome, with two labels.
        groups : array of labels, optional
            Rows that share one stay together in every inner split.
        sample_weight : array of shape (rows,), optional
            For every fit, the AUC and the sigmoid. A row of weight 0 is left out.

        Returns
        -------
        self
        """
        check_counts(self, cv=2, n_refinements=0)
        check_counts(self, search_rows=20, max_evaluations=1, optional=True)
        check_scalar(self.resolution, "resolution", Real, min_val=0, max_val=1)
        values, labels = validate_data(self, X, y, dtype=np.float64)
        outcome = self._encode(labels)
        generator = check_random_state(self.random_state)
        kept, weights = weighted_rows(values, outcome, sample_weight)
        codes = group_codes(groups, len(outcome))[kept]
        values = take(values, kept)
        outcome = outcome[kept]
        costs = compute_sample_weight(self.class_weight, outcome) * (1 if weights is None else weights)
        rows, trial_rows = self._samples(outcome, generator)
        bounds = self._bounds(values)
        with one_blas_thread(), Parallel(self.n_jobs, require="sharedmem") as threads:
            folds = inner_folds(outcome[rows], codes[rows], self.cv, random_state=generator)
            sample_costs = _standing_for_all(costs, outcome, rows)[rows]
            sample = SharedDistances(values[rows], outcome[rows], sample_costs, folds, self.rough)
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # a rough fit may stop early
                scored = self._search(sample, bounds, generator, threads)
            folds = inner_folds(outcome, codes, 3, random_state=generator)
            trial_costs = _standing_for_all(costs, outcome, trial_rows)

            @cache
            def held_out(point: Point) -> list[np.ndarray]:
                return threads(delayed(_held_out)(point, values, outcome, trial_costs, fold) for fold in folds)

            best = max(scored, key=scored.__getitem__)
            if len(rows) < len(outcome):
                best = self._refine(best, lambda point: _mean_auc(outcome, weights, folds, held_out(point)), bounds)
            tested = np.concatenate([test for _, test in folds])
            self.link_ = platt(np.concatenate(held_out(best)), outcome[tested], take(weights, tested))
        self.best_params_ = _settings(best)
        self.best_score_ = _mean_auc(outcome, weights, folds, held_out(best))
        self.best_estimator_ = MatrixSVC(**self.best_params_, class_weight=self.class_weight)
        self.best_estimator_.fit(values, outcome, weights)
        self.scale_ = score_scale(self.best_estimator_.decision_function, values, np.arange(len(values)))
        self.cv_results_ = pd.DataFrame([_settings(point) | {"auc": area} for point, area in scored.items()])
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """The log-odds of the calibrated risk."""
        check_is_fitted(self)
        margins = self.best_estimator_.decision_function(validate_data(self, X, dtype=np.float64, reset=False))
        return self.link_[0] + self.link_[1] * (margins - self.scale_[0]) / self.scale_[1]

    def _samples(self, y: np.ndarray, generator: np.random.RandomState) -> tuple[np.ndarray, np.ndarray]:
        """The rows for the swarm, and those that train the models of the last steps and of the calibration."""
        if self.search_rows is None:
            return np.arange(len(y)), np.arange(len(y))
        enough = max(ROWS_PER_CASE * int(np.bincount(y).min()), self.search_rows // 2)
        searched = balanced_sample(y, min(enough, self.search_rows), generator)
        return np.sort(searched), balanced_sample(y, enough, generator)

    def _bounds(self, values: np.ndarray) -> np.ndarray:
        scale = 1 / (values.var(axis=0).sum() or 1)
        ranges = np.array([self.C_range, self.gamma_range or (scale / 1000, scale * 10)], dtype=float)
        if not (ranges > 0).all():
            raise ValueError("C_range and gamma_range must each be a pair of positive numbers.")
        return np.log10(ranges)

    def _search(
        self, sample: SharedDistances, bounds: np.ndarray, generator: np.random.RandomState, threads: Parallel
    ) -> dict[Point, float]:
        budget = self.max_evaluations or np.inf
        scored: dict[Point, float] = {}

        def loss(positions: np.ndarray) -> list[float]:
            if self.resolution:
                positions = (np.round(positions / self.resolution) * self.resolution).clip(*bounds.T)
            points = [tuple(position) for position in positions.tolist()]
            new = [point for point in dict.fromkeys(points) if point not in scored]
            new = [point for count, point in enumerate(new) if len(scored) + count < budget]
            areas = threads(delayed(_score)(sample, point) for point in new)
            scored.update(zip(new, areas, strict=True))
            return [-scored.get(point, np.nan) for point in points]

        stopping: dict[str, Any] = {
            "tol": self.tol,
            "patience": self.patience,
            "callback": lambda _: len(scored) >= budget,
        }
        seed = generator.randint(2**31 - 1)
        self.n_iter_ = tsdpso(loss, bounds, self.n_particles, self.max_iter, seed, max_speed=4, **stopping).nit
        return scored

    def _refine(self, best: Point, score: Callable[[Point], float], bounds: np.ndarray) -> Point:
        """Step on while it helps. More rows tend to favour a narrower kernel and a lower C, so try those first."""
        tried = {best}
        for step in ((0, 0.5), (-1, 0), (1, 0), (0, -0.5)):
            while len(tried) <= self.n_refinements:
                point = tuple(np.add(best, step).clip(*bounds.T).tolist())
                tried.add(point)
                if score(point) <= score(best) + self.tol / 2:
                    break
                best = point
        return best


def _settings(point: Point) -> dict[str, float]:
    return {"C": 10 ** point[0], "gamma": 10 ** point[1]}


def _mean_auc(y: np.ndarray, weights: np.ndarray | None, folds: list[Split], scores: Sequence[np.ndarray]) -> float:
    areas = [auc(y[test], score, take(weights, test)) for (_, test), score in zip(folds, scores, strict=True)]
    return float(np.mean(areas))


def _score(sample: SharedDistances, point: Point) -> float:
    return _mean_auc(sample.y, sample.weights, sample.folds, sample.margins(**_settings(point)))


def _standing_for_all(costs: np.ndarray, y: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The costs that make a C mean on `rows` what it means on everyone. Other rows cost nothing.

    What a model can learn depends on the rarer class, so its rows cost what they do in the final fit. The others also
    stand for those left out, which keeps the two classes' shares.
    """
    sampled = np.bincount(y[rows]) / np.bincount(y)
    scaled = np.zeros(len(y))
    scaled[rows] = costs[rows] * (sampled.max() / sampled)[y[rows]]
    return scaled


def _held_out(point: Point, values: np.ndarray, y: np.ndarray, costs: np.ndarray, fold: Split) -> np.ndarray:
    train, test = fold
    fitted = train[costs[train] > 0]
    margins = MatrixSVC(**_settings(point)).fit(values[fitted], y[fitted], costs[fitted]).decision_function
    centre, spread = score_scale(margins, values, train)
    return (margins(values[test]) - centre) / spread
