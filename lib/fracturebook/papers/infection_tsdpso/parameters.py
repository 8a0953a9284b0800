"""The types and ranges of the parameters that only this chapter has."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

FEWEST_ROWS = 80  # a sample keeps 40 of each class, so a lower limit could not be honoured


def _enough_rows(rows: int) -> int:
    if rows != 0 and rows < FEWEST_ROWS:
        raise ValueError(f"give at least {FEWEST_ROWS} rows, or 0 for everyone")
    return rows


RowsOrProfile = Annotated[int, AfterValidator(_enough_rows)] | None
SearchOrProfile = Literal["fast", "literal"] | None
Separation = Annotated[float, Field(ge=0, le=10)]
OutlierLimit = Annotated[float, Field(ge=1)]
