"""The type of the one parameter that is this chapter's alone. It loads nothing heavy, so a check is quick."""

from typing import Annotated

from pydantic import Field

LogOddsRatio = Annotated[float, Field(ge=-5, le=5)]
