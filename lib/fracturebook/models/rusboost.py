"""RUSBoost (Seiffert et al.): AdaBoost.M2, with each weak learner trained on a balanced sample."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from fracturebook.models.base import (
    BinaryClassifier,
    check_counts,
    check_positive,
    counted_rows,
    distinct_rows,
    one_blas_thread,
)
from fracturebook.numerics.likelihood import Derivatives, maximise, platt


class RUSBoostClassifier(BinaryClassifier):
    """Boost linear SVMs by AdaBoost.M2's pseudo-loss, undersampling the commoner class in each round.

    Columns are standardised inside. A learner's plausibility is the logistic of its margin. Votes from balanced
    samples are not risks, so `predict_proba` passes them through a logistic curve fitted on the training rows.

    Parameters
    ----------
    n_estimators : int
        Rounds of boosting. A learner that is no better than chance is discarded.
    C : float
        The SVM's penalty on errors.
    random_state : int or None

    Attributes
    ----------
    estimators_, estimator_weights_, estimator_errors_ : the learners that were kept, their votes and pseudo-losses

    References
    ----------
    Seiffert, Khoshgoftaar, Van Hulse and Napolitano (2010). RUSBoost: a hybrid approach to alleviating class imbalance.
    *IEEE Transactions on Systems, Man, and Cybernetics, Part A* 40, 185-197.
    """

    def __init__(self, n_estimators: int = 50, C: float = 1.0, random_state: Any = 0) -> None:
        self.n_estimators = n_estimators
        self.C = C
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Boost, then fit the curve that turns votes into risks.

        Parameters
        ----------
        X : DataFrame or array of shape (rows, columns)
            Numbers, with no missing values.
        y : array of shape (rows,)
            The outcome, with two labels.
        sample_weight : array of shape (rows,), optional
            How many people each row stands for. A row of weight 0 is left out.
            Each sample is balanced by weight, and the curve is fitted with the weights.

        Returns
        -------
        self
        """
        check_counts(self, n_estimators=1)
        check_positive(self, "C")
        values, labels = validate_data(self, X, y, dtype=np.float64)
        rows, people = counted_rows(sample_weight, len(values))
        outcome = self._encode(labels[rows])
        self.scaler_ = StandardScaler().set_output(transform="default")
        values = self.scaler_.fit_transform(values[rows], sample_weight=people)
        with one_blas_thread():
            self._boost(values, outcome, people, check_random_state(self.random_state))
            self.link_ = platt(self._vote(values), outcome, people)
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """The log-odds of the risk."""
        check_is_fitted(self)
        values = self.scaler_.transform(validate_data(self, X, dtype=np.float64, reset=False))
        return self.link_[0] + self.link_[1] * self._vote(values)

    def _boost(
        self, values: np.ndarray, outcome: np.ndarray, people: np.ndarray, generator: np.random.RandomState
    ) -> None:
        rare, common = sorted((np.flatnonzero(outcome == side) for side in (0, 1)), key=lambda rows: people[rows].sum())
        rare_people = people[rare].sum()
        first, code = distinct_rows(np.column_stack([values, outcome]))
        distinct = values[first]
        labels = outcome[first]
        weights = people / people.sum()
        signed = np.column_stack([distinct, np.ones(len(first))]) * (2 * labels - 1)[:, None]
        coef = np.zeros(signed.shape[1])
        self.estimators_ = []
        errors = []
        for _ in range(self.n_estimators):
            chosen = generator.choice(common, min(len(rare), len(common)), replace=False)
            balance = rare_people / people[chosen].sum()  # so that both classes stand for as many people
            shares = np.concatenate([weights[rare], balance * weights[chosen]])
            merged = np.bincount(
                code[np.concatenate([rare, chosen])], shares / shares.sum() * 2 * rare_people, len(first)
            )
            drawn = merged > 0
            coef = _linear_svm(signed[drawn], self.C * merged[drawn], start=coef)
            # With two classes the plausibilities sum to 1, so M2's formulas need only that of the true class.
            right = expit(signed @ coef)[code]
            loss = max(weights @ (1 - right), 1e-10)
            if loss < 0.5:
                self.estimators_.append(self._learner(coef))
                errors.append(loss)
                weights *= (loss / (1 - loss)) ** right
                weights /= weights.sum()
        self.estimator_errors_ = np.array(errors)
        self.estimator_weights_ = np.log(1 / self.estimator_errors_ - 1)

    def _learner(self, coef: np.ndarray) -> LinearSVC:
        learner = LinearSVC(C=self.C, dual=False)
        learner.coef_ = coef[None, :-1]
        learner.intercept_ = coef[-1:]
        learner.classes_ = np.arange(2)
        return learner

    def _vote(self, values: np.ndarray) -> np.ndarray:
        votes = np.full(len(values), 0.5)
        for learner, share in zip(
            self.estimators_, self.estimator_weights_ / self.estimator_weights_.sum(), strict=True
        ):
            votes += share * (expit(values @ learner.coef_[0] + learner.intercept_[0]) - 0.5)
        return votes


def _linear_svm(signed: np.ndarray, costs: np.ndarray, start: np.ndarray) -> np.ndarray:
    """`LinearSVC`'s coefficients, then its intercept. From the last round's, Newton's method needs only a step or two.

    `signed` holds each row with a final 1, negated for the non-cases.
    """

    def objective(coef: np.ndarray) -> Derivatives:
        shortfall = np.maximum(1 - signed @ coef, 0)
        inside = signed * np.sqrt(2 * costs * (shortfall > 0))[:, None]
        value = -coef @ coef / 2 - costs @ shortfall**2
        return value, 2 * (costs * shortfall) @ signed - coef, inside.T @ inside + np.eye(len(coef))

    return maximise(objective, start).coef
