"""Cohorts from five cycles of NHANES. Fracture is lifetime history, reported before the measurements were made."""

from collections.abc import Mapping

import pandas as pd

from fracturebook.data.cohort import Cohort
from fracturebook.data.downloads import locate

CYCLES = "DEFHJ"
# Our name for each measurement: its table and variable.
MEASUREMENTS = {
    "Age": ("DEMO", "RIDAGEYR"),
    "Weight": ("BMX", "BMXWT"),
    "Height": ("BMX", "BMXHT"),
    "BMI": ("BMX", "BMXBMI"),
    "Femoral neck BMD": ("DXXFEM", "DXXNKBMD"),
    "Total hip BMD": ("DXXFEM", "DXXOFBMD"),
    "Trochanter BMD": ("DXXFEM", "DXXTRBMD"),
    "Ward's triangle BMD": ("DXXFEM", "DXXWDBMD"),
    "Spine BMD": ("DXXSPN", "DXXOSBMD"),
    "HbA1c": ("GHB", "LBXGH"),
    "HDL cholesterol": ("HDL", "LBDHDD"),
    "Total cholesterol": ("BIOPRO", "LBXSCH"),
    "Albumin": ("BIOPRO", "LBXSAL"),
    "Alkaline phosphatase": ("BIOPRO", "LBXSAPSI"),
    "Calcium": ("BIOPRO", "LBXSCA"),
    "Phosphorus": ("BIOPRO", "LBXSPH"),
    "Creatinine": ("BIOPRO", "LBXSCR"),
    "Uric acid": ("BIOPRO", "LBXSUA"),
}
# Questions answered 1 for yes and 2 for no. Any other code (refused, unknown, borderline) is missing.
QUESTIONS = {
    "Male": ("DEMO", "RIAGENDR"),
    "Hip fracture": ("OSQ", "OSQ010A"),
    "Wrist fracture": ("OSQ", "OSQ010B"),
    "Spine fracture": ("OSQ", "OSQ010C"),
    "Diabetes": ("DIQ", "DIQ010"),
    "Insulin": ("DIQ", "DIQ050"),
    "Steroids": ("OSQ", "OSQ130"),
    "Mother's hip fracture": ("OSQ", "OSQ170"),
    "Father's hip fracture": ("OSQ", "OSQ200"),
    "Ever smoked": ("SMQ", "SMQ020"),
    "Arthritis": ("MCQ", "MCQ160A"),
    "Heart failure": ("MCQ", "MCQ160B"),
    "Stroke": ("MCQ", "MCQ160F"),
    "Cancer": ("MCQ", "MCQ220"),
}
FRACTURES = ["Hip fracture", "Wrist fracture", "Spine fracture"]


def diabetes() -> Cohort:
    """Adults with diabetes and a hip scan. The outcome is any past fracture of the hip, wrist or spine."""
    people = _read([*MEASUREMENTS, "Male", "Insulin", "Diabetes", *FRACTURES])
    fractured = people[FRACTURES].eq(1).any(axis=1)
    answered = fractured | people[FRACTURES].notna().all(axis=1)
    kept = (people["Diabetes"] == 1) & people["Femoral neck BMD"].notna() & answered
    X = people[kept].drop(columns=["Diabetes", *FRACTURES]).reset_index(drop=True)
    return Cohort("NHANES, diabetes and a bone scan", X, fractured[kept].to_numpy(dtype=int))


def hip_fractures(*measurements: str) -> Cohort:
    """People aged 50 or over, with what a questionnaire knows of them. The outcome is a past hip fracture."""
    people = _read(["Age", "BMI", "Height", *measurements, *QUESTIONS])
    people = people[(people["Age"] >= 50) & people["Hip fracture"].notna()].reset_index(drop=True)
    people["Age"] = people["Age"].clip(upper=80)  # later cycles record no higher age
    y = people.pop("Hip fracture").to_numpy(dtype=int)
    return Cohort("NHANES, aged 50 or over", people, y)


def matched_hip_fractures(seed: int) -> Cohort:
    """Each of those with a hip fracture and a scan, and a random control of the same age and sex."""
    everyone = hip_fractures("Femoral neck BMD")
    people = everyone.X.assign(case=everyone.y).dropna(subset="Femoral neck BMD").sample(frac=1, random_state=seed)
    people["turn"] = people.groupby(["Age", "Male", "case"]).cumcount()
    people = people[people.duplicated(["Age", "Male", "turn"], keep=False)]
    sets = people.groupby(["Age", "Male", "turn"]).ngroup().to_numpy()
    X = people.drop(columns=["Age", "Male", "turn", "case"]).reset_index(drop=True)
    return Cohort("NHANES, matched pairs", X, people["case"].to_numpy(), sets=sets, sampled_on_outcome=True)


def _read(names: list[str]) -> pd.DataFrame:
    tables: dict[str, dict[str, str]] = {}
    for name in names:
        table, variable = (MEASUREMENTS | QUESTIONS)[name]
        tables.setdefault(table, {})[variable] = name
    people = pd.concat([_table(table, variables) for table, variables in tables.items()], axis=1).sort_index()
    return people.assign(**{name: people[name].map({1: 1.0, 2: 0.0}) for name in names if name in QUESTIONS})[names]


def _table(table: str, variables: Mapping[str, str]) -> pd.DataFrame:
    files = (locate(f"nhanes/{table}_{cycle}.csv.xz") for cycle in CYCLES)
    cycles = [pd.read_csv(file, usecols=["SEQN", *variables], index_col="SEQN") for file in files]
    return pd.concat(cycles).rename(columns=variables)
