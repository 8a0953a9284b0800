"""What a number was computed from, which limits what it can show."""

from dataclasses import dataclass

from fracturebook.data import Cohort
from fracturebook.errors import unknown_name
from fracturebook.report.verdicts import WORDS


@dataclass(frozen=True)
class Source:
    """A basis from "How we judge", a name for the reader, and whether it is all of what the paper used."""

    basis: str
    name: str = ""
    whole: bool = True

    def __post_init__(self) -> None:
        if self.basis not in WORDS:
            raise unknown_name("basis", self.basis, WORDS)


ARITHMETIC = Source("arithmetic")
Origin = Source | Cohort | str


def source_of(origin: Origin) -> Source:
    """A cohort's source, or that of a bare basis."""
    if isinstance(origin, Cohort):
        return Source(origin.basis, origin.name, origin.whole)
    return Source(origin) if isinstance(origin, str) else origin
