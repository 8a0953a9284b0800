"""A fitted regression as plain data, which is what model.json holds. Using one needs no modelling library."""

from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from fracturebook.errors import InputError


class Plain(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, frozen=True)


class Source(Plain):
    """A column of the file, and how to read it. A blood pressure gives two numbers."""

    name: str
    type: Literal["number", "category"]
    missing_codes: tuple[str, ...]


class Number(Plain):
    """It adds `coefficient * (value - mean) / scale`. A gap takes the value `fill`."""

    name: str
    coefficient: float
    fill: float
    mean: float
    scale: Annotated[float, Field(gt=0)]
    lowest: float
    highest: float


class Category(Plain):
    """It adds its level's coefficient, or `if_missing`."""

    name: str
    coefficients: dict[str, float]
    if_missing: float


class Equation(Plain):
    """The log-odds of the event. A conditional model has no intercept, and compares people within their `strata`."""

    format_version: Literal[1]
    model: Literal["logistic", "conditional"]
    outcome: str
    event: str
    horizon: float | None
    time: str | None
    competing: str | None
    strata: str | None
    sampled_on_outcome: bool
    intercept: float
    columns: Annotated[list[Source], Field(min_length=1)]
    numbers: list[Number]
    categories: list[Category]

    @classmethod
    def read(cls, path: str | Path) -> Self:
        file = Path(path).expanduser()
        if not file.is_file():
            raise InputError(f"There is no file {path}. Give the model.json that `compare` wrote.")
        try:
            return cls.model_validate_json(file.read_text(encoding="utf-8-sig", errors="replace"))
        except ValidationError as error:
            first = error.errors()[0]
            if first["loc"] == ("format_version",) and first["type"] != "missing":
                raise InputError(
                    f"{file.name} has format version {first['input']!r}, and this release reads version 1. Upgrade "
                    "fracturebook."
                ) from None
            place = "".join(f"{part}: " for part in first["loc"])
            raise InputError(
                f"{file.name} is not a model that `compare` wrote ({place}{first['msg']}). Give its model.json, "
                "unedited."
            ) from None

    def log_odds(self, X: pd.DataFrame) -> np.ndarray:
        """`X` has a column for each term, and only levels that the model knows."""
        total = np.full(len(X), self.intercept)
        for number in self.numbers:
            total += number.coefficient * (X[number.name].fillna(number.fill).to_numpy() - number.mean) / number.scale
        for category in self.categories:
            total += X[category.name].map(category.coefficients).astype(float).fillna(category.if_missing).to_numpy()
        return total
