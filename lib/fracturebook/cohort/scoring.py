"""Give new people their risk from a model.json."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from fracturebook.cohort import coding, contents
from fracturebook.cohort.columns import Column, find_column
from fracturebook.cohort.equation import Category, Equation, Number
from fracturebook.cohort.instructions import Instructions
from fracturebook.data.tables import TableFile, read_columns
from fracturebook.errors import InputError

MOST_NAMED = 5
MOST_FAR = 0.2  # of a column's values; more suggests other units


def predict(
    model: Equation | str | Path, path: str | Path, *, missing: Sequence[str] = (), identifier: str = ""
) -> pd.DataFrame:
    """Score each row of a file. It is for research, not for the care of patients.

    Parameters
    ----------
    model : Equation, str or Path
        From `final_model`, or the model.json that `compare` wrote.
    path : str or Path
        A table with the model's predictors, in any order. Other columns are ignored.
    missing : list of str
        Codes for a missing value, beyond those that the model knows: "-9" in every column, or "smoker=-9" in one.
    identifier : str
        A column to copy into the result.

    Returns
    -------
    DataFrame
        `row`, counted from 1; any identifier; `risk`; and a `note` of values that were missing or far outside those
        seen. A conditional model adds its `score`, and its `risk` is that of being the one case in the row's set.

    Raises
    ------
    InputError
        Naming at once every missing column, unknown category, and column that seems to hold codes or other units.
    """
    equation = model if isinstance(model, Equation) else Equation.read(model)
    file = read_columns(path)
    X, faults, vouched = _predictors(equation, file, missing)
    marks = {}
    for category in (term for term in equation.categories if term.name in X):
        levels = contents.as_known_levels(X[category.name], category.coefficients)
        faults += _unknown_levels(X[category.name][levels.isna()].dropna(), category)
        X[category.name] = levels
    for number in (term for term in equation.numbers if term.name in X):
        far = _is_far(X[number.name], number)
        faults += [] if number.name in vouched else _not_as_seen(X[number.name], far, number)
        marks[f"{number.name} is far outside {number.lowest:g} to {number.highest:g}"] = far
    if faults:
        raise InputError("\n* ".join([f"{Path(path).name} does not fit the model, so no one was scored.", *faults]))

    marks |= {f"{name} is missing": values.isna() for name, values in X.items()}
    notes = pd.Series("", X.index)
    for note, rows in marks.items():
        notes[rows] += f"{note}; "
    result = pd.DataFrame({"row": X.index + 1} | _risks(equation, X, file) | {"note": notes.str.removesuffix("; ")})
    if identifier:
        result.insert(1, *contents.identifiers(path, identifier, result.columns))
    return result


def _predictors(
    equation: Equation, file: TableFile, missing: Sequence[str]
) -> tuple[pd.DataFrame, list[str], list[str]]:
    """The model's terms; what is wrong with them; and the columns that the user says hold no codes."""
    said = Instructions(missing=missing)
    names = list(file.table)
    stated = said.cells(names)
    X = pd.DataFrame(index=file.table.index)
    faults = []
    vouched = []
    for source in equation.columns:
        try:
            name = find_column(names, source.name)
            codes = (*source.missing_codes, *stated[name].get("missing_codes", ()), *said.codes_everywhere(names))
            if stated[name].get("missing_codes") == ():
                vouched.append(source.name)
            X = X.join(contents.predictor_values(file.table[name], Column(source.name, "", source.type, codes), file))
        except InputError as fault:
            faults.append(f"The model needs {source.name!r}. {fault}")
    terms = [term.name for term in equation.numbers] + [term.name for term in equation.categories]
    if not faults:
        faults = [
            f"The model needs {name!r}. Write that column as it was in training." for name in terms if name not in X
        ]
    return X, faults, vouched


def _unknown_levels(unknown: pd.Series, category: Category) -> list[str]:
    if unknown.empty:
        return []
    values = ", ".join(map(repr, unknown.unique()[:MOST_NAMED]))
    return [
        f"{category.name!r} has values that the model never saw, first in row {unknown.index[0] + 1}: {values}. It "
        f"knows {', '.join(map(repr, category.coefficients))}. Recode them, or treat one as unknown with --missing "
        "COLUMN=VALUE."
    ]


def _is_far(values: pd.Series, number: Number) -> pd.Series:
    """Beyond the range that was seen by over a quarter of its width, or by a factor of four."""
    margin = (number.highest - number.lowest) / 4
    lowest = max(number.lowest - margin, number.lowest / 4) if number.lowest > 0 else number.lowest - margin
    return (values < lowest) | (values > number.highest + margin)


def _not_as_seen(values: pd.Series, far: pd.Series, number: Number) -> list[str]:
    """A few odd people are scored, with a note. A code, or a column in other units, would only give wrong risks."""
    outside = f"far outside the {number.lowest:g} to {number.highest:g} that the model saw"
    if codes := list(filter(coding.USUAL_CODE.fullmatch, map(contents.as_text, values[far].unique()))):
        return [
            f"{number.name!r} holds {codes[0]}, {outside}. If it means unknown, add --missing {codes[0]}; if it is "
            f"real, --missing {number.name}=none."
        ]
    is_indicator = (number.lowest, number.highest) == (0, 1)
    if far.sum() > (0 if is_indicator else max(MOST_FAR * values.count(), 2)):
        return [f"{number.name!r} is {outside} in {far.sum():,} of the rows. Use the model's units and coding."]
    return []


def _risks(equation: Equation, X: pd.DataFrame, file: TableFile) -> dict[str, pd.Series]:
    score = pd.Series(equation.log_odds(X), X.index)
    if not equation.strata:
        return {"risk": np.exp(-np.logaddexp(0, -score))}
    try:
        sets = file.table[find_column(file.table, equation.strata)]
    except InputError:  # people who are in no set can only be ranked
        return {"risk": score * np.nan, "score": score}
    odds = np.exp(score - score.groupby(sets).transform("max"))
    return {"risk": odds / odds.groupby(sets).transform("sum"), "score": score}
