"""Conditional logistic regression for matched case-control studies."""

from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from fracturebook.metrics.matched import within_set_probabilities
from fracturebook.models.base import EventClassifier, checked_weights, one_blas_thread, weighted_only
from fracturebook.models.clogit_core import MatchedSets
from fracturebook.models.terms import aliased, encoded, wald_table
from fracturebook.numerics.folds import group_codes


class ConditionalLogisticRegression(EventClassifier):
    """The exact conditional likelihood, for sets with any numbers of cases and controls.

    Text and categorical columns become indicators against their first level. Separation, collinearity, a column that
    is constant within sets and a failure to converge raise `ValueError`, naming the column.

    `coef_` and `summary` describe the event. As in scikit-learn, `classes_` is sorted and `decision_function` points
    towards `classes_[1]`, which for "case" and "control" is "control".

    Parameters
    ----------
    alpha : float
        A ridge penalty, `alpha / 2` times the sum of squared coefficients. Above zero, every column has a finite
        estimate; use it for prediction, not for inference.
    max_iter : int
        The most Newton steps.
    pos_label : a value of the outcome, optional
        The event, for `summary`. Needed unless the labels are plain, as 0/1, yes/no and case/control are.

    Attributes
    ----------
    terms_, coef_, standard_errors_ : one entry for each numeric column or indicator
    event_ : the cases' label. If that is in doubt it is None, and `coef_` is for `classes_[1]`.
    log_likelihood_, null_log_likelihood_ : at the estimate, and with every coefficient zero
    score_statistic_ : the score test of all terms at zero
    n_sets_, n_sets_dropped_ : the sets that were used, and those that had no case or no control

    References
    ----------
    Gail, Lubin and Rubinstein (1981). Likelihood calculations for matched case-control studies and survival studies
    with tied death times. *Biometrika* 68, 703-707. The likelihood is theirs; we sum it by a Fourier transform.

    Examples
    --------
    Three pairs in which only the case was exposed, and one in which only the control was:

    >>> exposed = [[1], [0], [1], [0], [1], [0], [0], [1]]
    >>> model = ConditionalLogisticRegression().fit(exposed, [1, 0] * 4, groups=[1, 1, 2, 2, 3, 3, 4, 4])
    >>> float(model.summary()["odds_ratio"].iloc[0].round(6))
    3.0
    """

    __metadata_request__fit: ClassVar = {"groups": True}

    def __init__(self, alpha: float = 0.0, max_iter: int = 100, pos_label: Any = None) -> None:
        self.alpha = alpha
        self.max_iter = max_iter
        self.pos_label = pos_label

    def fit(
        self, X: Any, y: ArrayLike, groups: ArrayLike | None = None, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Maximise the conditional likelihood.

        Parameters
        ----------
        X : DataFrame or array of shape (rows, columns)
            Numbers or categories, with no missing values.
        y : array of shape (rows,)
            The outcome, with two labels.
        groups : array of labels
            Each row's matched set. It is required.
        sample_weight : array of shape (rows,), optional
            How many sets each row's set stands for, so the same for every row of a set. A set of weight 0 is left out.
            The standard errors and the score test take the weights as counts. `n_sets_` counts each set once.

        Returns
        -------
        self
        """
        if not self.alpha >= 0 or self.max_iter < 1:
            raise ValueError("alpha must be at least 0, and max_iter at least 1.")
        centre, data = self._arrange(X, y, groups, sample_weight)
        self.terms_ = self.encoding_.names
        scale = np.where(data.scale > 0, data.scale, 1)
        with one_blas_thread():
            self.null_log_likelihood_, score, information = data.derivatives(np.zeros(len(scale)))
            if not self.alpha:
                self._refuse_redundant(data, information)
            best = data.fit(self.alpha / scale**2 if self.alpha else None, self.max_iter)
            if best.iterations == self.max_iter and abs(best.step).max() > 1e-6:
                self._refuse_unsettled(abs(best.step), separated=False)
            if not self.alpha and best.runaway.any():
                self._refuse_unsettled(abs(best.step), separated=True)
            self.log_likelihood_, _, final = data.derivatives(best.coef)
        self.coef_ = best.coef / scale
        self.standard_errors_ = np.sqrt(np.diag(np.linalg.inv(final + np.diag(self.alpha / scale**2)))) / scale
        self.score_statistic_ = score @ np.linalg.solve(information + np.diag(self.alpha / scale**2), score)
        self.n_iter_ = max(best.iterations, 1)
        self.mean_score_ = self._sign() * (centre @ self.coef_)
        return self

    def summary(self, level: float = 0.95) -> pd.DataFrame:
        """For the event: each term's coefficient, standard error, odds ratio with its Wald interval, and p-value.

        Parameters
        ----------
        level : float
            The confidence level.

        Returns
        -------
        DataFrame
            A row for each term.
        """
        check_is_fitted(self, "coef_")
        self._require_event()
        return wald_table(self.terms_, self.coef_, self.standard_errors_, level, self.event_)

    def decision_function(self, X: Any) -> np.ndarray:
        """`X @ coef_`, or minus that if the event is `classes_[0]`. Only differences between people have a meaning."""
        check_is_fitted(self, "coef_")
        return self._sign() * (encoded(self, X) @ self.coef_)

    def predict_proba(self, X: Any, groups: ArrayLike | None = None, n_cases: ArrayLike = 1) -> np.ndarray:
        """The chance of each class in `classes_`, given that the person's set holds `n_cases` cases.

        If the labels leave the event in doubt, the cases are the later class, unless it outnumbered the other in
        training. Then `pos_label` is needed.

        Parameters
        ----------
        X : DataFrame or array of shape (rows, columns)
        groups : array of labels
            Each row's matched set. It is required.
        n_cases : int or array of shape (rows,)
            The cases in every set, or in each row's set.

        Returns
        -------
        array of shape (rows, 2)
        """
        score = self.decision_function(X)
        if groups is None:
            raise ValueError("A matched model has probabilities only within sets. Pass groups, or use the risk score.")
        if self._case_share > 0.5:
            self._require_event()
        sign = self._sign()
        chance = within_set_probabilities(sign * score, groups, n_cases)
        return np.column_stack([1 - chance, chance] if sign > 0 else [chance, 1 - chance])

    def predict(self, X: Any) -> np.ndarray:
        """`classes_[1]` for everyone whose score is above the mean of the training rows."""
        above = self.decision_function(X) > self.mean_score_
        return self.classes_[above.astype(int)]

    def _arrange(
        self, X: Any, y: ArrayLike, sets: ArrayLike | None, sample_weight: ArrayLike | None = None
    ) -> tuple[np.ndarray, MatchedSets]:
        """The mean of each term, and the informative sets."""
        values = encoded(self, X, fitting=True)
        event = self._encode(y)
        weights = checked_weights(sample_weight, len(values))
        if sets is None:
            raise ValueError(
                "fit needs the matched sets: fit(X, y, groups=sets). In scikit-learn's cross-validation, pass "
                "params={'groups': sets} as well as groups=sets."
            )
        if len(event) != len(values):
            raise ValueError(f"X has {len(values)} rows and y has {len(event)}. Give one outcome a row.")
        codes = group_codes(sets, len(event))
        copies = _set_weights(weights, codes, sets)
        if not weights.all():  # start again, so that a level which only those sets have makes no term
            return self._arrange(*weighted_only(weights, X, y, codes, weights))
        data = MatchedSets.of(values, event, codes, copies)
        self._case_share = weights @ event / weights.sum()
        self.n_sets_ = data.n_sets
        self.n_sets_dropped_ = int(codes.max()) + 1 - data.n_sets
        return weights @ values / weights.sum(), data

    def _named(self, chosen: np.ndarray) -> str:
        return ", ".join(repr(self.terms_[term]) for term in np.flatnonzero(chosen))

    def _refuse_redundant(self, data: MatchedSets, information: np.ndarray) -> None:
        if not data.scale.all():
            raise ValueError(
                f"Constant within every informative set: {self._named(data.scale == 0)}. The matching has removed "
                "its effect, so drop it."
            )
        if (redundant := aliased(information)).any():
            last = redundant.argmax()
            partners = abs(np.linalg.solve(information[:last, :last], information[:last, last])) > 1e-6
            raise ValueError(
                f"{self.terms_[last]!r} is collinear, within sets, with {self._named(partners)}. Drop one of them."
            )

    def _refuse_unsettled(self, step: np.ndarray, separated: bool) -> None:
        names = self._named(step > 0.05 * step.max())
        if separated:
            raise ValueError(
                f"Separation by {names}: it picks out the cases wherever it varies, so its odds ratio is infinite or "
                "zero. Drop it, merge its levels, or set alpha above 0 for a penalised fit."
            )
        raise ValueError(f"The estimate for {names} did not converge. Raise max_iter, or set alpha above 0.")


def _set_weights(weights: np.ndarray, codes: np.ndarray, labels: ArrayLike) -> np.ndarray:
    """The weight of each set, which all its rows must share."""
    by_set = np.empty(codes.max() + 1)
    by_set[codes] = weights
    if (differs := by_set[codes] != weights).any():
        raise ValueError(
            f"sample_weight varies within the matched set {np.asarray(labels)[differs.argmax()]}. A weight belongs to "
            "a whole set: give all its rows the same one."
        )
    return by_set
