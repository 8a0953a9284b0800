"""The fuzzy transform and rule table of Khushal and Fatima (2025)."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from fracturebook.models.base import EventClassifier, column_names, column_position

# (y1, y2): risk. The five rules of the paper's Table 4, then the one further cell that its Table 3 shows.
PAPER_RULES: dict[tuple[float, ...], float] = {
    (1, 1): 0,
    (0, 0): 1,
    (0.5, 0.5): 0.75,
    (1, 0): 0.75,
    (1, 0.5): 0.25,
    (0.5, 0): 0.75,
}


class FuzzyTransformer(TransformerMixin, BaseEstimator):
    """Condense each group of 0/1 columns to 1 (all present), 0 (all absent) or 0.5 (anything else).

    Parameters
    ----------
    groups : list of lists of column names or positions, optional
        Groups of columns, not of rows. The default is the paper's: consecutive triples. Other columns are ignored.
    negate : list of column names or positions
        Columns to turn round first, so that 1 means the same thing throughout a group.

    References
    ----------
    Khushal and Fatima (2025). Machine learning and fuzzy logic fusion approach for osteoporosis risk prediction.
    *MethodsX* 14, 103152.

    Examples
    --------
    >>> FuzzyTransformer(negate=[2]).fit_transform([[1, 1, 0], [1, 0, 0], [0, 0, 1]]).ravel()
    array([1. , 0.5, 0. ])
    """

    def __init__(self, groups: Sequence[Sequence[str | int]] | None = None, negate: Sequence[str | int] = ()) -> None:
        self.groups = groups
        self.negate = negate

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        """Find the columns of each group, and check their values.

        Parameters
        ----------
        X : DataFrame or array of shape (rows, columns)
            Each column in a group holds only 0 and 1.
        y : ignored

        Returns
        -------
        self
        """
        values = validate_data(self, X, dtype=None, ensure_all_finite=False)
        width = self.n_features_in_
        triples = [range(first, min(first + 3, width)) for first in range(0, width, 3)]
        column_groups = triples if self.groups is None else self.groups
        if not len(column_groups) or any(isinstance(group, str | int) or not len(group) for group in column_groups):
            raise ValueError("groups must be a list of non-empty lists of columns, such as [['a', 'b'], ['c', 'd']].")
        self.groups_ = [[column_position(self, column) for column in group] for group in column_groups]
        self.negate_ = [column_position(self, column) for column in self.negate]
        self._memberships(values)
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        """Each row's membership of each group of columns.

        Parameters
        ----------
        X : DataFrame or array of shape (rows, columns)

        Returns
        -------
        array of shape (rows, column groups)
        """
        check_is_fitted(self)
        return self._memberships(validate_data(self, X, dtype=None, ensure_all_finite=False, reset=False))

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> np.ndarray:
        OneToOneFeatureMixin.get_feature_names_out(self, input_features)  # for its checks of the fit and the names
        return np.array([f"y{number + 1}" for number in range(len(self.groups_))], dtype=object)

    def _memberships(self, values: np.ndarray) -> np.ndarray:
        blocks = [np.array([self._present(values, column) for column in group]) for group in self.groups_]
        return np.column_stack([0.5 * present.any(axis=0) + 0.5 * present.all(axis=0) for present in blocks])

    def _present(self, values: np.ndarray, position: int) -> np.ndarray:
        column = values[:, position]
        column = column if column.dtype.kind in "biuf" else np.where(pd.isna(column), np.nan, column.astype(object))
        binary = (column == 0) | (column == 1)
        if not binary.all():
            raise ValueError(
                f"Column {column_names(self)[position]!r} is not binary: it holds {column[~binary].tolist()[0]!r}. "
                "Recode it as 0 and 1, with no missing values."
            )
        return (column == 1) != (position in self.negate_)


class FuzzyRuleClassifier(EventClassifier):
    """Look up each row of memberships in a table of rules. It learns nothing from the outcome.

    Parameters
    ----------
    rules : dict from a tuple of memberships to a risk between 0 and 1, optional
        The default is the paper's six cells, `PAPER_RULES`.
    symmetric : bool
        Fill a cell that has no rule from its mirror image. The paper leaves three of its nine cells undefined.
    pos_label : a value of the outcome, optional
        The event, whose risk the rules give. By default the plain one, as in case/control, or else the later.

    References
    ----------
    Khushal and Fatima (2025). Machine learning and fuzzy logic fusion approach for osteoporosis risk prediction.
    *MethodsX* 14, 103152.

    Examples
    --------
    >>> rules = FuzzyRuleClassifier().fit([[1, 0.5], [0.5, 0.5]])
    >>> rules.fuzzy_output([[1, 0.5], [0.5, 0.5]]), rules.predict([[1, 0.5], [0.5, 0.5]])
    (array([0.25, 0.75]), array([0, 1]))
    """

    def __init__(
        self, rules: Mapping[tuple[float, ...], float] | None = None, symmetric: bool = True, pos_label: Any = None
    ) -> None:
        self.rules = rules
        self.symmetric = symmetric
        self.pos_label = pos_label

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Check the rules.

        Parameters
        ----------
        X : DataFrame or array of shape (rows, columns)
            Memberships, as `FuzzyTransformer` gives.
        y : array of shape (rows,), optional
            Only names the two classes, which by default are 0 and 1.

        Returns
        -------
        self
        """
        validate_data(self, X)
        self._encode([0, 1] if y is None else y)
        stated = dict(PAPER_RULES if self.rules is None else self.rules)
        if not stated or not all(0 <= risk <= 1 for risk in stated.values()):
            raise ValueError("rules must map each tuple of memberships to a risk between 0 and 1.")
        mirrored = {cell[::-1]: risk for cell, risk in stated.items()} if self.symmetric else {}
        self.rules_ = mirrored | stated
        return self

    def fuzzy_output(self, X: ArrayLike) -> np.ndarray:
        """The risk in each row's cell. `predict` gives the crisp output: the event where this is above 0.5.

        Parameters
        ----------
        X : DataFrame or array of shape (rows, columns)
            Memberships. A row that no rule covers raises `ValueError`.

        Returns
        -------
        array of shape (rows,)
        """
        check_is_fitted(self)
        memberships = validate_data(self, X, reset=False)
        output = np.full(len(memberships), np.nan)
        for cell, risk in self.rules_.items():
            if len(cell) == memberships.shape[1]:
                output[(memberships == cell).all(axis=1)] = risk
        if np.isnan(output).any():
            raise ValueError(
                f"No rule covers {column_names(self)} = {memberships[np.isnan(output)][0].tolist()}. "
                "Pass the output of FuzzyTransformer, or add that cell to `rules`."
            )
        return output

    def _risk(self, X: ArrayLike) -> np.ndarray:
        risk = self.fuzzy_output(X)
        return risk if self._sign() > 0 else 1 - risk

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The event where its risk is above 0.5."""
        above = self.fuzzy_output(X) > 0.5
        return self.classes_[:: self._sign()][above.astype(int)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = False
        return tags
