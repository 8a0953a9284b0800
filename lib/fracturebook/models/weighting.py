"""Bring row weights to every classifier inside an estimator, or refuse to fit it."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn import config_context
from sklearn.base import is_classifier
from sklearn.frozen import FrozenEstimator
from sklearn.metrics import get_scorer
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing
from sklearn.utils.metadata_routing import MetadataRouter, get_routing_for_object
from sklearn.utils.validation import check_consistent_length, has_fit_parameter

from fracturebook.models.base import counted_rows
from fracturebook.models.grouping import parts


def weighted_rows(X: Any, y: Any, sample_weight: ArrayLike | None) -> tuple[np.ndarray, np.ndarray | None]:
    """The positions of the rows that weigh anything, and their weights. None stays None: not every model takes any."""
    check_consistent_length(X, y)
    if sample_weight is None:
        return np.arange(len(y)), None
    kept, weights = counted_rows(sample_weight, len(y))
    if len(np.unique(np.asarray(y)[kept])) < 2:
        raise ValueError("sample_weight leaves one class only. Give some weight to people with and without the event.")
    return kept, weights


def take(values: Any, rows: np.ndarray) -> Any:
    """Some rows of a table or an array that may be None. All of them need no copy."""
    if values is None or np.array_equal(rows, np.arange(np.shape(values)[0])):
        return values
    return _safe_indexing(values, rows)


def check_takes_weights(model: Any) -> None:
    """Refuse a classifier if it, or one inside it, would be fitted without the weights."""
    if isinstance(model, Pipeline) and any(hasattr(step, "fit_resample") for _, step in model.steps):
        raise ValueError(
            "Weights cannot follow their rows through a pipeline that resamples. Give the sampler and the classifier "
            "to an UndersampledClassifier."
        )
    if not (has_fit_parameter(model, "sample_weight") or isinstance(model, FrozenEstimator) or _is_router(model)):
        raise ValueError(
            f"{type(model).__name__} takes no sample_weight, so it cannot be fitted to weighted rows, such as those "
            "of a risk at a horizon. Leave it out, or choose a classifier whose fit takes sample_weight."
        )
    for part in _classifiers_in(model):
        check_takes_weights(part)


def route_weights(model: Any) -> bool:
    """Make the classifiers and scorers in `model` ask for weights. True if they need scikit-learn's routing."""
    if not (_classifiers_in(model) and _is_router(model)):
        return False
    with config_context(enable_metadata_routing=True):
        _request(model, wanted=True)
    return True


def _request(model: Any, wanted: bool) -> None:
    """Routing stops at a step that could take weights and has not said whether it wants them."""
    settings = model.get_params(deep=False)
    if has_fit_parameter(model, "sample_weight"):
        model.set_fit_request(sample_weight=wanted)
    if hasattr(model, "set_score_request"):
        model.set_score_request(sample_weight=wanted)
    if settings.get("scoring"):
        model.set_params(scoring=_scorers(settings["scoring"], wanted))
    classifiers = _classifiers_in(model)
    for part in parts(settings):
        _request(part, wanted and any(part is classifier for classifier in classifiers))


def _scorers(scoring: Any, wanted: bool) -> Any:
    if isinstance(scoring, list | tuple | set):
        scoring = {name: name for name in scoring}
    if isinstance(scoring, dict):
        return {name: _scorers(scorer, wanted) for name, scorer in scoring.items()}
    scorer = get_scorer(scoring)
    if hasattr(scorer, "set_score_request"):
        return scorer.set_score_request(sample_weight=wanted)
    if wanted:
        raise ValueError("Weights cannot reach a scoring function. Name a scorer, or build one with make_scorer.")
    return scorer


def _classifiers_in(model: Any) -> list[Any]:
    if isinstance(model, Pipeline):
        return parts(model[-1])
    return [part for part in parts(model.get_params(deep=False)) if is_classifier(part)]


def _is_router(model: Any) -> bool:
    try:
        return isinstance(get_routing_for_object(model), MetadataRouter)
    except NotImplementedError:  # AdaBoost takes weights, but not by routing
        return False
