"""Cox regression for the risk by a horizon, with a hazard for each cause where death competes."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted, validate_data

from fracturebook.models.base import BinaryClassifier, check_counts, check_positive
from fracturebook.numerics.follow_up import COMPETING, EVENT, FollowUp
from fracturebook.numerics.likelihood import Derivatives, maximise


class CauseSpecificCox(BinaryClassifier):
    """The risk of the event by the horizon, from Cox models of the event and of any competing event.

    It learns from the whole of follow-up, so it needs no weights. The partial likelihood is statsmodels' `PHReg`, with
    Efron's rule for ties.

    Parameters
    ----------
    alpha : float
        A ridge penalty, the same as that of `LogisticRegression(C=1 / alpha)`. Scale the columns first.
    max_rows : int
        The coefficients come from a random sample of at most so many rows. The baseline hazards come from all.
    random_state : int

    Attributes
    ----------
    coef_ : array of shape (causes, columns)
        Log hazard ratios: of the event, then of the competing event if anyone had it.
    hazards_ : array of shape (times, causes)
        Breslow's baseline hazards up to the horizon, for someone at the columns' `means_`.

    References
    ----------
    Cox (1972). Regression models and life-tables. *Journal of the Royal Statistical Society B* 34, 187-220.
    """

    def __init__(self, alpha: float = 1.0, max_rows: int = 20_000, random_state: int = 0) -> None:
        self.alpha = alpha
        self.max_rows = max_rows
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: Any) -> Self:
        """Estimate each cause's hazard.

        Parameters
        ----------
        X : array of shape (rows, columns)
        y : FollowUp

        Returns
        -------
        self
        """
        check_positive(self, "alpha")
        check_counts(self, max_rows=2)
        if not isinstance(y, FollowUp):
            raise ValueError("Cox regression needs times. Fit it to a FollowUp, or give the cohort one.")
        values = validate_data(self, X, dtype=float)
        if len(values) != len(y.time):
            raise ValueError(f"X has {len(values)} rows and the follow-up has {len(y.time)}. Give one time a row.")
        self._encode(y.y)
        self.means_ = values.mean(axis=0)
        values = values - self.means_
        causes = [cause for cause in (EVENT, COMPETING) if (y.status == cause).any()]
        self.coef_ = np.array([self._coefficients(values, y.time, y.status == cause) for cause in causes])

        times, place = np.unique(y.time, return_inverse=True)
        events = np.column_stack([np.bincount(place, y.status == cause) for cause in causes])
        leaving = np.column_stack([np.bincount(place, ratios) for ratios in np.exp(self.coef_ @ values.T)])
        hazards = events / np.cumsum(leaving[::-1], axis=0)[::-1]
        self.hazards_ = hazards[(times <= y.horizon) & events.any(axis=1)]
        return self

    def _coefficients(self, values: np.ndarray, time: np.ndarray, event: np.ndarray) -> np.ndarray:
        from statsmodels.duration.hazard_regression import PHReg  # slow to import, and few runs need it

        rows = np.random.default_rng(self.random_state).permutation(len(time))[: self.max_rows]
        if not event[rows].any():
            return np.zeros(values.shape[1])
        model = PHReg(time[rows], values[rows], event[rows], ties="efron", hasconst=False)
        ridge = self.alpha * np.eye(values.shape[1])

        def penalised(coef: np.ndarray) -> Derivatives:
            pull = ridge @ coef
            return model.loglike(coef) - coef @ pull / 2, model.score(coef) - pull, ridge - model.hessian(coef)

        return maximise(penalised, np.zeros(values.shape[1])).coef

    def _risk(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self, "hazards_")
        values = validate_data(self, X, reset=False, dtype=float) - self.means_
        ratios = np.exp((self.coef_ @ values.T).clip(max=50))
        risk = np.zeros(len(values))
        free = np.ones(len(values))
        for baseline in self.hazards_:
            either = baseline @ ratios
            risk += free * baseline[0] * ratios[0] / np.maximum(either, 1)  # no step can take more than everyone
            free *= np.maximum(1 - either, 0)
        return risk.clip(max=1)
