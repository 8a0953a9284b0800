"""The chapter's cohorts: what the simulated one assumes, and the real ones."""

import pandas as pd

from fracturebook.cohort.loading import UserCohort
from fracturebook.data import Cohort, assumptions, nhanes, public
from fracturebook.errors import InputError
from fracturebook.papers.matched_ann.simulator import ASSUMPTIONS, Fixed, simulate
from fracturebook.report import Exhibit, Listing, Source, Table, point_values


def check_settings(pairs: Cohort, folds: int, fixed: Fixed, variables: str) -> None:
    """Refuse settings that are each in range, but do not suit this cohort."""
    if len(pairs.y) < 10 * folds:
        raise InputError(
            f"Ten calibration groups need ten people in each fold, and there are {len(pairs.y)}. Lower `folds`."
        )
    unusable = [name for name, value in fixed.items() if value is not None]
    if variables == "named":
        unusable.append("variables")
    if unusable and isinstance(pairs, UserCohort):
        raise InputError(f"`{unusable[0]}` is for the simulated pairs. With `data_file`, leave it at its default.")


def from_text(pairs: Cohort) -> Source:
    """The source of numbers that need only the paper's ages and T-scores, and none of our assumed effects."""
    return Source("simulated", pairs.name, pairs.whole)


def how_simulated(pairs: Cohort, fixed: Fixed, seed: int) -> list[Exhibit]:
    """The assumptions, and our ages and T-scores beside the paper's. Nothing, for a user's file."""
    if isinstance(pairs, UserCohort):
        return []
    people = simulate(seed, fixed)[1]
    groups = people.groupby(people["Sex"] + ", " + people["Role"])[["Age", "T-score"]]
    described = pd.concat([groups.mean(), groups.std().add_suffix(" SD")], axis=1).sort_index(axis=1)
    caption = "One simulated cohort, and the figures that fed it."
    return [
        Listing("Assumptions", assumptions.listed(ASSUMPTIONS, fixed), "Each cohort draws its own."),
        Table("The pairs", point_values(described), caption, from_text(pairs), published_as="Text"),
    ]


def real(has_glow: bool, has_nhanes: bool, rows: int, seed: int) -> list[Cohort]:
    """The matched cohorts that have been downloaded or, failing those, the one that ships with the book."""
    found = []
    if has_glow:
        found.append(public.glow(matched=True))
    if has_nhanes:
        found.append(nhanes.matched_hip_fractures(seed))
    if not found:
        stand_in = public.infert()
        stand_in.notes.append(
            "In place of the fracture cohorts: women with infertility, each matched to two controls, with past "
            "abortions as predictors."
        )
        found.append(stand_in)
    return [cohort.sample(rows, seed) for cohort in found]
