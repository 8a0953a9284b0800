"""Where the patients of each repeat come from, and how they compare with the paper's."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import pandas as pd

from fracturebook.data import Cohort, assumptions, published, published_table
from fracturebook.data.cohort import FEWEST_SAMPLED
from fracturebook.evaluation import repeat
from fracturebook.papers.diabetes_pcvm import simulator
from fracturebook.report import Exhibit, Listing, Table, over_repeats, scales

GLANCE = (
    "Median (quartiles), with the paper's values and ours rounded to three digits. BMD1 to BMD6 are bone densities. "
    "The upper quartiles of FINS, C-P and PTH differ on purpose: see the section on leaks."
)
NEEDS_SIMULATOR = "This part is about our simulator, so it is left out for your file."


@dataclass(frozen=True)
class Population:
    """A source of cohorts.

    Attributes
    ----------
    assumed : the simulator's assumptions that are fixed; None leaves one to be drawn
    rows : the size of a sample, or 0 for everyone
    own : a user's cohort, which takes the simulator's place
    """

    assumed: Mapping[str, float | None] = field(default_factory=dict)
    rows: int = 0
    own: Cohort | None = None

    def draw(self, seed: int) -> Cohort:
        return limited(self.own or simulator.simulate(seed, self.assumed), self.rows, seed)

    def train_and_new(self, test_share: float, seed: int) -> tuple[Cohort, Cohort]:
        """A simulated training set, and a whole new cohort to test on: it has more fractures than a test set."""
        train, _ = simulator.simulate(seed, self.assumed).split(test_share, seed)
        return train, simulator.twin(seed, self.assumed)


def limited(cohort: Cohort, rows: int, seed: int) -> Cohort:
    """A sample of about `rows`, or everyone for 0. Where a rare outcome needs more, its notes say so."""
    sample = cohort.sample(rows, seed)
    kept = len(sample.y)
    if kept == len(cohort.y):
        sample = cohort
    if not rows or kept <= rows + 1:  # a sample rounds up
        return sample
    note = (
        f"The parameter rows asks for {rows:,}, but {kept:,} are kept. A sample aims to hold at least "
        f"{FEWEST_SAMPLED} people of each outcome, or all that there are, and divides no matched set."
    )
    return replace(sample, notes=[*sample.notes, note])


def beside_table_2(population: Population, repeats: int, seed: int) -> list[Exhibit]:
    """What the simulator assumes, and its cohorts' quartiles beside the paper's."""
    if population.own:
        return [NEEDS_SIMULATOR]
    patients = population.draw(seed)
    estimates = over_repeats(repeat(_table_2, repeats, seed, n_jobs=1, population=population))
    paper = published_table("diabetes_pcvm", "Table 2")
    measured = paper.index.drop(["Patients", "Men", "Women"])
    sources = {"paper": paper, "ours": estimates["ours"].unstack()}
    glance = {
        f"{group}, {source}": _quartiles(table.loc[measured], group)
        for group in simulator.GROUPS
        for source, table in sources.items()
    }
    places = published("diabetes_pcvm").xs("Table 2")["place"].groupby("row").first()[measured]
    meanings = places.str.removeprefix("Table 2, ").rename_axis("").to_frame("Measurement")
    positive = dict.fromkeys(estimates.index.unique("measure"), scales.POSITIVE)
    only_bmi = "Only BMI can be tested, because the rest fed the simulator."
    in_force = assumptions.listed(simulator.ASSUMPTIONS, population.assumed)
    return [
        Listing("Assumptions", in_force, "Where there is a range, each cohort draws its own value."),
        Listing("Table 1", meanings, "The paper's abbreviations and units. Sex is the 37th predictor.", folded=True),
        Listing("Table 2 at a glance", pd.DataFrame(glance).rename_axis(""), GLANCE, patients),
        Table("Table 2", estimates, only_bmi, patients, scales=positive, folded=True),
    ]


def _table_2(seed: int, population: Population) -> dict:
    cohort = population.draw(seed)
    return simulator.describe(cohort.X, simulator.diagnoses(cohort)).to_dict("index")


def _quartiles(table: pd.DataFrame, group: str) -> pd.Series:
    columns = table[[f"{group} median", f"{group} Q1", f"{group} Q3"]]
    return columns.apply(lambda row: "{:.3g} ({:.3g}–{:.3g})".format(*row), axis=1)
