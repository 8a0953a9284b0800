"""Cohorts from five cycles of NHANES. Fracture is history, reported before the measurements were made."""

import pandas as pd

from fracturebook.data.cohort import Cohort
from fracturebook.data.nhanes_habits import OSTEOPOROSIS_FACTORS, factors
from fracturebook.data.nhanes_tables import MEASUREMENTS, OLDEST_AGE, QUESTIONS, pooled, read

__all__ = ["OSTEOPOROSIS_FACTORS", "diabetes", "hip_fractures", "matched_hip_fractures", "osteoporosis"]

FRACTURES = ["Hip fracture", "Wrist fracture", "Spine fracture"]
YOUNGEST_AGE = 50
OSTEOPOROTIC_DENSITY = 0.558  # g/cm² at the femoral neck, a T-score of -2.5

HIP_OUTCOME = (
    f"The outcome is a recalled hip fracture at age {YOUNGEST_AGE} or over. "
    "People whose only hip fractures were earlier, or at an unknown age, are left out."
)
FRACTURE_TIMING = "The fracture came before the measurements, so this is no forecast."
SURVEY_SAMPLING = f"It is a survey, used without its weights, and ages over {OLDEST_AGE} count as {OLDEST_AGE}."


def diabetes() -> Cohort:
    """Adults with diabetes and a hip scan. The outcome is any past fracture of the hip, wrist or spine."""
    people = read([*MEASUREMENTS, "Male", "Insulin", "Diabetes", *FRACTURES])
    fractured = people[FRACTURES].eq(1).any(axis=1)
    answered = fractured | people[FRACTURES].notna().all(axis=1)
    kept = (people["Diabetes"] == 1) & people["Femoral neck BMD"].notna() & answered
    X = people[kept].drop(columns=["Diabetes", *FRACTURES]).reset_index(drop=True)
    notes = [
        "The outcome is a recalled fracture of the hip, wrist or spine at any age.",
        FRACTURE_TIMING,
        SURVEY_SAMPLING,
    ]
    return Cohort("NHANES, diabetes and a bone scan", X, fractured[kept].to_numpy(dtype=int), notes=notes)


def hip_fractures(*measurements: str) -> Cohort:
    """People aged 50 or over, with what a questionnaire knows of them. The outcome is a hip fracture since 50."""
    people = read(["Age", "BMI", "Height", *measurements, *QUESTIONS])
    is_case = _broke_hip_late().reindex(people.index, fill_value=False)
    is_control = people.pop("Hip fracture") == 0
    kept = (people["Age"] >= YOUNGEST_AGE) & (is_case | is_control)
    X = people[kept].reset_index(drop=True)
    notes = [HIP_OUTCOME, FRACTURE_TIMING, SURVEY_SAMPLING]
    return Cohort("NHANES, aged 50 or over", X, is_case[kept].to_numpy(dtype=int), notes=notes)


def matched_hip_fractures(seed: int) -> Cohort:
    """Each of those with a hip fracture and a scan, and a random control of the same age and sex."""
    everyone = hip_fractures("Femoral neck BMD")
    people = everyone.X.assign(case=everyone.y).dropna(subset="Femoral neck BMD").sample(frac=1, random_state=seed)
    people["turn"] = people.groupby(["Age", "Male", "case"]).cumcount()
    people = people[people.duplicated(["Age", "Male", "turn"], keep=False)]
    sets = people.groupby(["Age", "Male", "turn"]).ngroup().to_numpy()
    X = people.drop(columns=["Age", "Male", "turn", "case"]).reset_index(drop=True)
    y = people["case"].to_numpy()
    sampling = f"We drew a control of the same sex and age for each case; ages over {OLDEST_AGE} count as {OLDEST_AGE}."
    notes = [HIP_OUTCOME, FRACTURE_TIMING, sampling]
    return Cohort("NHANES, matched pairs", X, y, sets=sets, sampled_on_outcome=True, notes=notes)


def osteoporosis() -> Cohort:
    """People aged 50 or over with a hip scan. It needs the data sets "nhanes" and "nhanes_habits"."""
    people = read(["Age", "Male", "Weight", "Femoral neck BMD"])
    people = people[people["Age"] >= YOUNGEST_AGE].dropna(subset="Femoral neck BMD")
    y = (people.pop("Femoral neck BMD") <= OSTEOPOROTIC_DENSITY).to_numpy(dtype=int)
    people["OST"] = 0.2 * (people["Weight"] - people["Age"])
    notes = [
        f"The outcome is osteoporosis by scan: a femoral neck density at or under {OSTEOPOROTIC_DENSITY} g/cm².",
        "The predictors were recorded in the same survey round as the scan, so this is screening and no forecast.",
        SURVEY_SAMPLING,
    ]
    return Cohort("NHANES, osteoporosis by scan", people.join(factors()).reset_index(drop=True), y, notes=notes)


def _broke_hip_late() -> pd.Series:
    ages = pooled("OSQ", "OSD030A[A-Z]")  # a column for each hip fracture
    known = ages.where(ages <= 85)  # the highest age on record; 77777 is refused and 99999 unknown
    return known.max(axis=1) >= YOUNGEST_AGE
