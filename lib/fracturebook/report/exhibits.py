"""What an audit hands to a page. These are plain data: they show nothing and judge nothing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd
from matplotlib.figure import Figure

from fracturebook.report.scales import ANY, KNOWN, Scale
from fracturebook.report.sources import Origin


@dataclass(frozen=True)
class Table:
    """Our numbers, which also go into results.csv.

    Attributes
    ----------
    name, caption : its title, which is its anchor on the page, and a sentence under it
    estimates : a frame in the shape that `report.estimates` and `OutOfFold` give
    on : what it was computed from
    published_as : the paper's table that it is set beside; by default, the one of the same name, if there is one
    published_rows : for a row that is named otherwise than the paper's, the paper's name
    scales : the scale of a measure, or of one (row, measure)
    folded : whether the reader must click to see it
    pictured : the measures to draw above it, with the paper's values as marks on our ranges
    """

    name: str
    estimates: pd.DataFrame
    caption: str
    on: Origin
    published_as: str = ""
    published_rows: Mapping[str, str] = field(default_factory=dict)
    scales: Mapping[str | tuple[str, str], Scale] = field(default_factory=dict)
    folded: bool = False
    pictured: Sequence[str] = ()

    def scale(self, row: str, measure: str) -> Scale:
        return self.scales.get((row, measure)) or self.scales.get(measure) or KNOWN.get(measure, ANY)


@dataclass(frozen=True)
class Listing:
    """A table of words or descriptions that is not a result."""

    name: str
    table: pd.DataFrame
    caption: str
    on: Origin | None = None
    folded: bool = False


@dataclass(frozen=True)
class Picture:
    """Panels that sit side by side on a desk and stack on a phone."""

    name: str
    panels: Sequence[Figure]
    caption: str
    on: Origin | None = None
    folded: bool = False


@dataclass(frozen=True)
class Flow:
    """A flow chart, as text that wraps to any screen."""

    name: str
    steps: Sequence[str]
    caption: str


@dataclass(frozen=True)
class Claim:
    """One of a paper's claims, with our answer.

    Attributes
    ----------
    claim : in a few plain words
    answer : "supported", "not supported" or "cannot tell", from a rule
    rule : that rule in words
    evidence : the numbers that decided it, in a sentence or two
    see : the name of the table or picture that holds them
    on : what the fair test ran on
    numbers : the tables, or parts of tables, whose published numbers the claim rests on
    to_settle : with "cannot tell", what data would settle it
    at_other_seeds : the rule's answers when the deciding experiment is repeated with other seeds
    finding : for a chapter's first claim, what we found in one plain sentence, for the front page and the README
    """

    claim: str
    answer: str
    rule: str
    evidence: str
    see: str
    on: Origin
    numbers: Sequence[Table] = ()
    to_settle: str = ""
    at_other_seeds: Sequence[str] = ()
    finding: str = ""


@dataclass(frozen=True)
class Summary:
    """A chapter's first screen, in words and counts that a surgeon follows. Each part is a sentence or two."""

    patients: str
    claimed: str
    found: str
    how_sure: str
    main_bias: str


Exhibit = Table | Listing | Picture | Flow | Summary | Claim | str  # text is Markdown
