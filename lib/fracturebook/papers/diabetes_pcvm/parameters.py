"""The type of a parameter that only this chapter has."""

from typing import Annotated

from pydantic import Field

# The smallest cohort that is timed is an eighth of this, and needs five events.
RowsToTimeOrProfile = Annotated[int, Field(ge=400)] | None
