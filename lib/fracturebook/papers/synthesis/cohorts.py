"""The public cohorts, with the study that each comes from and the kind of evidence that it is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum

import pandas as pd

from fracturebook.data import Cohort, clinical, fuzzy, nhanes, public
from fracturebook.report import Listing


class Kind(Enum):
    FRACTURE = "Fracture cohorts"
    OTHER = "Other outcomes"
    GENERATED = "Generated, not real people"


@dataclass(frozen=True)
class Entry:
    name: str
    cohort: Cohort
    kind: Kind
    study: str  # cohorts of one study share people

    @property
    def reference(self) -> str:
        return "logistic" if self.cohort.sets is None else "conditional"


def public_cohorts(needs: Callable[[str, str], bool], rows: int, limit: int, seed: int) -> list[Entry]:
    """The first `limit` cohorts (0 is all) that `needs` finds at hand, with at most about `rows` rows each."""
    # Name, how to load it, kind, study, and the download that it needs.
    catalogue: list[tuple[str, Callable[[], Cohort], Kind, str, str]] = [
        ("Pima", public.pima, Kind.OTHER, "Pima", ""),
        ("Infertility sets", public.infert, Kind.OTHER, "Infertility", ""),
        ("Dubbo", clinical.dubbo, Kind.FRACTURE, "Dubbo", "dubbo"),
        ("GLOW", public.glow, Kind.FRACTURE, "GLOW", "glow"),
        ("GLOW pairs", lambda: public.glow(matched=True), Kind.FRACTURE, "GLOW", "glow"),
        ("NHANES diabetes", nhanes.diabetes, Kind.FRACTURE, "NHANES", "nhanes"),
        ("NHANES hip", nhanes.hip_fractures, Kind.FRACTURE, "NHANES", "nhanes"),
        ("NHANES pairs", lambda: nhanes.matched_hip_fractures(seed), Kind.FRACTURE, "NHANES", "nhanes"),
        ("Veterans", clinical.veterans, Kind.FRACTURE, "Veterans", "veterans"),
        ("Postoperative", clinical.postoperative_infection, Kind.OTHER, "Postoperative", "postoperative"),
        ("Breast cancer", public.breast_cancer, Kind.OTHER, "Breast cancer", ""),
        ("Bacteremia", public.bacteremia, Kind.OTHER, "Bacteremia", "bacteremia"),
        ("Diabetes symptoms", fuzzy.diabetes_symptoms, Kind.OTHER, "Diabetes symptoms", "diabetes_symptoms"),
        ("Osteoporosis file", fuzzy.osteoporosis, Kind.GENERATED, "Osteoporosis file", "osteoporosis"),
    ]
    return [
        Entry(name, load().sample(rows, seed), kind, study)
        for name, load, kind, study, download in catalogue[: limit or None]
        if not download or needs(download, name)
    ]


def listed(entries: Sequence[Entry], training_rows: int) -> Listing:
    lines = {
        entry.name: {
            "Kind": entry.kind.value,
            "Rows used": len(entry.cohort.y),
            "Events": entry.cohort.y.sum(),
            "Predictors": entry.cohort.X.shape[1],
            "Baseline": "logistic" if entry.cohort.sets is None else "conditional logistic",
        }
        for entry in entries
    }
    caption = f"Costly models train on at most {training_rows:,} of the rows."
    return Listing("The cohorts", pd.DataFrame.from_dict(lines, orient="index"), caption)
