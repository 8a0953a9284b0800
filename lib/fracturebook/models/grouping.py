"""Bring groups to every split inside an estimator, by scikit-learn's metadata routing, or refuse to fit it."""

import warnings
from collections.abc import Iterator, Mapping
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
from sklearn import config_context
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import BaseCrossValidator, check_cv
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.validation import has_fit_parameter

from fracturebook.numerics.folds import Split, group_count, inner_folds

UNROUTED = ("param_grid", "param_distributions")  # scikit-learn sends no groups to an estimator that a grid offers
SPLITTING = ("cv", "early_stopping", "n_iter_no_change", "probability")
EARLY_STOPPING_ROWS = 10_000  # above it, scikit-learn's early_stopping="auto" holds rows out
MOVE_IT = "Make it a step of an outermost, plain Pipeline. To undersample first, put it in an UndersampledClassifier."


class WholeGroups(BaseCrossValidator):
    """Stands in for a `cv`. A number gives stratified folds of whole groups; a splitter is used, and checked."""

    __metadata_request__split: ClassVar = {"groups": True}

    def __init__(self, cv: Any, seed: int) -> None:
        self.cv = cv
        self.seed = seed

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[Split]:
        if groups is None:
            raise ValueError(f"Groups cannot reach the cv of a nested estimator, which would leak. {MOVE_IT}")
        if self.cv is None or isinstance(self.cv, Integral):
            return iter(inner_folds(np.ravel(y), groups, 5 if self.cv is None else int(self.cv), 1, self.seed))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The groups parameter is ignored")  # checked below, where it matters
            folds = list(check_cv(self.cv).split(X, y, groups))
        if any(np.isin(groups[test], groups[train]).any() for train, test in folds):
            raise ValueError(
                "cv divides a group between training and test rows, which would leak. Give it a number of folds, or a "
                "splitter such as StratifiedGroupKFold."
            )
        return iter(folds)

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return len(list(self.split(X, y, groups)))


def fit_grouped(
    model: Any, method: str, X: Any, y: Any, groups: np.ndarray | None, seed: int, routed: bool = False, **more: Any
) -> Any:
    """Call a fitting method of `model` so that no split inside divides a group. It changes `cv` settings.

    The method is also given `more`, by scikit-learn's routing if `routed`.
    """
    if method == "fit_transform" and not hasattr(model, method):
        return fit_grouped(model, "fit", X, y, groups, seed).transform(X)
    params = {}
    if groups is not None and has_fit_parameter(model, "groups"):
        params["groups"] = groups
    elif groups is not None and (group_count(groups) < len(groups) or _asks_for_groups(model)):
        if _has_cv(model):  # its rows are known, so folds will do, even where scikit-learn routes nothing to cv
            model.set_params(cv=list(WholeGroups(model.cv, seed).split(X, y, groups)))
        if _prepare_parts(model, len(groups), seed):
            params["groups"] = groups
    with config_context(enable_metadata_routing=routed or bool(params)):
        return getattr(model, method)(X, y, **params, **more)


def parts(value: Any) -> list[Any]:
    """The outermost estimators in a setting, which may be one of them, a list of steps, or a grid."""
    if isinstance(value, Mapping):
        return parts(list(value.values()))
    if isinstance(value, list | tuple):
        return [part for item in value for part in parts(item)]
    is_estimator = hasattr(value, "get_params") and not isinstance(value, type | FrozenEstimator)
    return [value] if is_estimator else []


def splits_rows(model: Any) -> bool:
    """Whether the estimator, or any inside it, has a `cv`."""
    return _has_cv(model) or any(splits_rows(part) for part in parts(model.get_params(deep=False)))


def _prepare(model: Any, rows: int, seed: int) -> bool:
    """Give a nested estimator splitters that keep groups whole. True if it then needs the groups."""
    if has_fit_parameter(model, "groups"):  # it answers for whatever is inside it
        return True
    if _has_cv(model):
        model.set_params(cv=WholeGroups(model.cv, seed))
    return _prepare_parts(model, rows, seed) or _has_cv(model)


def _prepare_parts(model: Any, rows: int, seed: int) -> bool:
    """Prepare the estimators inside `model`. True if any needs the groups, which `model` must then pass on."""
    if isinstance(model, FrozenEstimator):
        return False
    settings = model.get_params(deep=False)
    _refuse_hidden_split(model, settings, rows)
    needy = [(name, part) for name in settings for part in parts(settings[name]) if _prepare(part, rows, seed)]
    for name, part in needy:
        if name in UNROUTED or not _routes_groups(model):
            raise ValueError(
                f"Groups cannot reach {type(part).__name__} inside {type(model).__name__}, which would leak. {MOVE_IT}"
            )
    return bool(needy)


def _refuse_hidden_split(model: Any, settings: dict[str, Any], rows: int) -> None:
    """Some settings split rows at random and take no splitter. A search may also switch them on."""
    hidden = []
    if settings.get("validation_fraction"):
        switch = "early_stopping" if "early_stopping" in settings else "n_iter_no_change"
        value = settings.get(switch)
        stops_early = rows > EARLY_STOPPING_ROWS if value == "auto" else value
        if stops_early:
            hidden.append(switch)
    if settings.get("probability") is True:
        hidden.append("probability")
    grids = settings.get("param_grid") or settings.get("param_distributions") or []
    for grid in [grids] if isinstance(grids, Mapping) else grids:
        hidden += [name for name in grid if name.rpartition("__")[2] in SPLITTING]
    if hidden:
        raise ValueError(
            f"{type(model).__name__}'s {hidden[0]} splits rows without regard to groups, which would leak. Turn it "
            "off, or leave it out of the search."
        )


def _has_cv(model: Any) -> bool:
    return not isinstance(model.get_params(deep=False).get("cv", "prefit"), str)


def _asks_for_groups(model: Any) -> bool:
    return _has_cv(model) and bool(get_routing_for_object(model.cv).consumes("split", ["groups"]))


def _routes_groups(model: Any) -> bool:
    if any(hasattr(part, "fit_resample") for part in parts(model.get_params(deep=False))):
        return False  # after resampling, the groups would no longer match the rows
    if hasattr(model, "final_estimator"):
        return False  # a stack hands them to its final estimator, asked for or not
    try:
        # "fit_transform" takes in "fit". `consumes` would miss a selector whose fit_transform calls its fit.
        get_routing_for_object(model).validate_metadata(method="fit_transform", params={"groups": None})
    except (AttributeError, NotImplementedError, TypeError):  # it routes nothing, or not these
        return False
    return True
