"""The chapter's cohorts: what the simulated one assumes, and the real ones."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import pandas as pd

from fracturebook.cohort.loading import UserCohort
from fracturebook.data import Cohort, assumptions, clinical, nhanes, public
from fracturebook.errors import InputError
from fracturebook.papers.matched_ann.simulator import ASSUMPTIONS, Fixed, simulate
from fracturebook.report import Exhibit, Listing, Source, Table, point_values

VETERANS = "Veterans"
DATA_SETS = {"veterans": "The veterans", "glow": "GLOW's pairs", "nhanes": "NHANES"}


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


def real(downloaded: Collection[str], rows: int, seed: int) -> dict[str, Cohort]:
    """The matched fracture cohorts among the `downloaded` data sets, by their short names."""
    found = {}
    if "veterans" in downloaded:
        veterans = clinical.veterans()
        found[VETERANS] = replace(veterans, X=veterans.X.drop(columns="Age"))  # the paper omits what it matched on
    if "glow" in downloaded:
        found["GLOW"] = public.glow(matched=True)
    if "nhanes" in downloaded:
        found["NHANES"] = nhanes.matched_hip_fractures(seed)
    return {name: cohort.sample(rows, seed) for name, cohort in found.items()}


def real_sizes(cohorts: Mapping[str, Cohort]) -> list[Exhibit]:
    """How many people each has."""
    if not cohorts:
        return ["No real cohort has been downloaded."]
    sizes = [f"{name}, {cohort.y.sum()} cases and {(cohort.y == 0).sum()} controls" for name, cohort in cohorts.items()]
    return [f"This run uses: {'; '.join(sizes)}."]


def without_downloads(rows: int, seed: int) -> Cohort:
    """The one matched cohort that ships with the book."""
    women = public.infert()
    note = "These are women with infertility, each matched to two controls. They say nothing about fractures."
    return replace(women, notes=[*women.notes, note]).sample(rows, seed)
