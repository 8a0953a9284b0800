"""Types for the notebooks' parameters. The runner checks each value against its type before anything runs."""

from types import SimpleNamespace
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

Profile = Literal["quick", "standard", "full"]
Seed = Annotated[int, Field(ge=0, lt=2**31)]
Count = Annotated[int, Field(ge=1)]
Folds = Annotated[int, Field(ge=2, le=20)]
Limit = Annotated[int, Field(ge=0)]  # 0 is no limit
Share = Annotated[float, Field(ge=0, lt=1)]
# An assumption that None leaves to be drawn. papermill cannot read a `|` in a notebook's own annotation.
ShareOrDrawn = Share | None
OddsRatioOrDrawn = Annotated[float, Field(gt=0)] | None
AgeOrDrawn = Annotated[float, Field(ge=90, le=120)] | None
Horizon = Annotated[float, Field(gt=0)] | None
Threshold = Annotated[float, Field(gt=0, lt=1)] | None
# `-p` gives text, which is one entry.
Names = Annotated[list[str], BeforeValidator(lambda names: [names] if isinstance(names, str) else names)]
# A size that None leaves to the profile in the notebook's header.
CountOrProfile = Count | None
FoldsOrProfile = Folds | None
LimitOrProfile = Limit | None


class Sizes(SimpleNamespace):
    """The value in force of each parameter that a profile sets, and whether they `are_full` enough for verdicts."""

    are_full: bool
