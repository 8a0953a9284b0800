"""The two public data sets of the fuzzy paper, and a stand-in for when they have not been downloaded."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit

from fracturebook.data.cohort import Cohort
from fracturebook.data.downloads import available, locate
from fracturebook.data.tables import read_table
from fracturebook.errors import InputError, unknown_name

# Each factor's two values; the paper's text counts the second as 1.
FACTORS = {
    "Body Weight": ("Underweight", "Normal"),
    "Calcium Intake": ("Low", "Adequate"),
    "Vitamin D Intake": ("Insufficient", "Sufficient"),
    "Physical Activity": ("Sedentary", "Active"),
    "Smoking": ("No", "Yes"),
    "Alcohol Consumption": ("None", "Moderate"),
}
SYMPTOMS = ["Polyuria", "Polydipsia", "sudden weight loss", "Genital thrush", "Irritability", "partial paresis"]


def osteoporosis(seed: int = 0) -> Cohort:
    """The Kaggle file. Without it, a stand-in in which only age matters."""
    if available("osteoporosis"):
        table = read_table(locate("osteoporosis.csv")).drop(columns="Id")
        y = table.pop("Osteoporosis").to_numpy()
        return Cohort("Kaggle osteoporosis file", table, y, "own-data", sampled_on_outcome=True)
    generator = np.random.default_rng(seed)
    size = 2000
    table = pd.DataFrame({name: generator.choice(values, size) for name, values in FACTORS.items()})
    table.insert(0, "Age", generator.integers(18, 91, size))
    y = generator.binomial(1, expit((table["Age"] - 54) / 10))
    return Cohort("Stand-in for the osteoporosis file", table, y, "assumed", sampled_on_outcome=True)


def diabetes_symptoms(seed: int = 0) -> Cohort:
    """The UCI file, with copies of a record grouped. Without it, a stand-in in which every symptom raises risk."""
    if available("diabetes_symptoms"):
        table = read_table(locate("diabetes_data_upload.csv"))
        y = (table.pop("class") == "Positive").to_numpy(dtype=int)
        cohort = Cohort("UCI diabetes file", table, y, "own-data", sampled_on_outcome=True)
    else:
        generator = np.random.default_rng(seed)
        size = 500
        y = generator.binomial(1, 0.5, size)
        table = pd.DataFrame({name: np.where(generator.random(size) < 0.2 + 0.3 * y, "Yes", "No") for name in SYMPTOMS})
        table.insert(0, "Age", generator.integers(20, 81, size))
        cohort = Cohort("Stand-in for the diabetes file", table, y, "assumed", sampled_on_outcome=True)
    return replace(cohort, groups=table.groupby(list(table)).ngroup().to_numpy())


def choose_factors(X: pd.DataFrame, listed: str = "") -> list[str]:
    """The comma-separated columns in `listed`; else the paper's six; else the first six with two values."""
    binary = [name for name in X if X[name].nunique() == 2]
    chosen = [name.strip() for name in listed.split(",") if name.strip()]
    for name in chosen:
        if name not in binary:
            raise unknown_name("two-valued column", name, binary)
    chosen = chosen or (list(FACTORS) if set(FACTORS) <= set(binary) else binary[:6])
    if len(chosen) < 2:
        raise InputError("The fuzzy transform needs at least two yes/no columns. Add some, or use another chapter.")
    return chosen


def encode_factors(X: pd.DataFrame, columns: Sequence[str], coding: str = "alphabetical") -> pd.DataFrame:
    """Two-valued columns as 0 and 1: in alphabetical order, or for the paper's factors as its text has them."""

    def encode(column: pd.Series) -> pd.Series:
        values = sorted(column.dropna().unique(), key=lambda value: str(value).casefold())
        if coding != "alphabetical" and set(FACTORS.get(str(column.name), ())) == set(values):
            values = list(FACTORS[str(column.name)])
        return column.map({value: code for code, value in enumerate(values)})

    return X[list(columns)].apply(encode)
