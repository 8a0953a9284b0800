"""The types of the parameters that only this chapter has."""

from typing import Annotated, Literal

from pydantic import Field

Variables = Literal["selected", "named"]
LogOddsRatio = Annotated[float, Field(ge=-10, le=10)]
