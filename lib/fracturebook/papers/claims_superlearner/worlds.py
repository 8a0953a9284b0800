"""The ensemble against forward selection, in the notebook's cohort and in one whose effects are not linear."""

from collections.abc import Iterable, Mapping

import pandas as pd
from sklearn.base import BaseEstimator

from fracturebook.data import Cohort
from fracturebook.evaluation import held_out_summary
from fracturebook.models import SuperLearner
from fracturebook.papers.claims_superlearner import protocol, simulator
from fracturebook.papers.claims_superlearner.paper import FORWARD, SUPER_LEARNER
from fracturebook.report import Table


def as_given(validation: Cohort, risks: pd.DataFrame, rivals: Iterable[str]) -> Table:
    """The notebook's own run."""
    name = "World: As in Table 3" if simulator.is_simulated(validation) else "World: Your file"
    return _contest(name, validation, risks, rivals)


def non_linear(
    cohort: Cohort,
    ensemble: SuperLearner,
    models: Mapping[str, BaseEstimator],
    fixed: simulator.Assumed,
    log_odds_ratio: float,
    seed: int,
) -> list[Table]:
    """The protocol again, on the same people with two more effects. Empty for a user's file, which we cannot redraw."""
    if not simulator.is_simulated(cohort):
        return []
    parts = protocol.split_and_thin(simulator.simulate(seed, fixed, len(cohort.y), log_odds_ratio), seed)
    risks = protocol.validation_risks(parts, ensemble, models, seed)
    return [_contest("World: Non-linear", parts.validation, risks, models)]


def _contest(name: str, validation: Cohort, risks: pd.DataFrame, rivals: Iterable[str]) -> Table:
    threshold = None if validation.sampled_on_outcome else validation.y.mean()
    compared = risks[[FORWARD, SUPER_LEARNER, *rivals]]
    estimates = held_out_summary(validation.y, compared, FORWARD, threshold, validation.sets, validation.groups)
    caption = "The validation set, with DeLong's intervals; differences are from forward selection."
    return Table(name, estimates, caption, validation)
