"""NHANES tables, pooled over five cycles and put on one scale as their codebooks advise."""

import re

import numpy as np
import pandas as pd

from fracturebook.data.downloads import locate

CYCLES = "DEFHJ"
OLDEST_AGE = 80  # cycle D records ages up to 85, and the others up to 80
# By file and variable. Each is from the "Analytic Notes" of that file's codebook, such as
# https://wwwn.cdc.gov/Nchs/Data/Nhanes/Public/2005/DataFiles/BIOPRO_D.htm
CORRECTIONS = {
    "BIOPRO_D": {"LBXSCR": lambda value: 0.978 * value - 0.016},
    # The backward equations, from the Cobas 6000 to the DxC 660i. None is advised for calcium or phosphorus.
    "BIOPRO_J": {
        "LBXSAL": lambda value: 1.044 * value + 0.01128,
        "LBXSAPSI": lambda value: 10 ** (1.001 * np.log10(value) - 0.04294),
        "LBXSCH": lambda value: 1.046 * value - 2.203,
        "LBXSCR": lambda value: 1.051 * value - 0.06945,
        "LBXSUA": lambda value: 0.9323 * value + 0.2326,
    },
}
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


def read(names: list[str]) -> pd.DataFrame:
    """The named measurements and questions, with a row for each person."""
    tables: dict[str, dict[str, str]] = {}
    for name in names:
        table, variable = (MEASUREMENTS | QUESTIONS)[name]
        tables.setdefault(table, {})[variable] = name
    parts = [pooled(table, "|".join(variables)).rename(columns=variables) for table, variables in tables.items()]
    people = pd.concat(parts, axis=1).sort_index()
    if "Age" in names:
        people["Age"] = people["Age"].clip(upper=OLDEST_AGE)
    return people.assign(**{name: people[name].map({1: 1.0, 2: 0.0}) for name in names if name in QUESTIONS})[names]


def pooled(table: str, pattern: str) -> pd.DataFrame:
    """A table's variables whose names match `pattern`. Each is missing in the cycles that lack it."""
    wanted = re.compile(f"SEQN|{pattern}")
    return pd.concat([_corrected(f"{table}_{cycle}", wanted) for cycle in CYCLES])


def _corrected(file: str, wanted: re.Pattern[str]) -> pd.DataFrame:
    path = locate(f"nhanes/{file}.csv.xz")
    table = pd.read_csv(path, usecols=lambda name: bool(wanted.fullmatch(name)), index_col="SEQN")
    for variable, correct in CORRECTIONS.get(file, {}).items():
        if variable in table:
            table[variable] = correct(table[variable])
    return table
