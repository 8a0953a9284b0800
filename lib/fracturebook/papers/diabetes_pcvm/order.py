"""What the paper argues from Table 3: the order of its seven models, and the differences between them."""

from itertools import combinations

import pandas as pd

from fracturebook.data import Cohort, published_table
from fracturebook.papers.diabetes_pcvm.protocol import PCVM
from fracturebook.report import Table, over_repeats, point_values, scales
from fracturebook.report.estimates import FEWEST_REPEATS

ROUNDING = 0.01  # the most that rounding two scores can move their difference
PAPERS = "Paper's difference"
OURS = "Our difference"


def printed_f1() -> pd.Series:
    """The paper's seven scores, best first."""
    return published_table("diabetes_pcvm", "Table 3")["F1"].sort_values(ascending=False)


def pairs(runs: pd.DataFrame) -> pd.DataFrame:
    """For each pair in the paper's order: its difference in F1, `paper`, and ours as `over_repeats` gives it."""
    printed = printed_f1()
    ours = runs["F1"].unstack()
    named = {f"{a} less {b}": (a, b) for a, b in combinations(printed.index, 2) if a in ours and b in ours}
    differences = pd.DataFrame({name: ours[a] - ours[b] for name, (a, b) in named.items()}).rename_axis(columns="row")
    table = over_repeats(differences.stack().to_frame(OURS))
    return table.assign(paper=[printed[a] - printed[b] for a, b in named.values()])


def places(runs: pd.DataFrame, patients: Cohort) -> tuple[Table, str]:
    """Each model's place in the paper and here, and how many of the paper's differences we find again."""
    printed = printed_f1()
    ours = runs["F1"].groupby("row").mean().reindex(printed.index)
    columns = {"Paper's place": printed.rank(ascending=False), "Our place": ours.rank(ascending=False, method="min")}
    table = Table("The order of the models", point_values(pd.DataFrame(columns)), "By mean F1.", patients)
    compared = pairs(runs)
    text = (
        f"Of the {len(compared)} pairs of models, we clearly find the paper's order in {(compared['low'] > 0).sum()}, "
        f"and the reverse in {(compared['high'] < 0).sum()}."
    )
    if len(runs.index.unique("repeat")) >= FEWEST_REPEATS:
        within = compared["paper"].between(compared["run_low"] - ROUNDING, compared["run_high"] + ROUNDING)
        text += f" For {within.sum()}, one of our runs could give the paper's difference."
    rivals = ours.drop(PCVM)
    place = int(rivals.rank(ascending=False, method="min")["LR"])
    return table, f"{text} **LR is the paper's worst model. Here it is number {place} of PCVM's six rivals.**"


def differences(runs: pd.DataFrame, patients: Cohort) -> Table:
    """Every pair's difference, with the range for a single run."""
    compared = pairs(runs)
    ours = compared[["ours"]].assign(low=compared["run_low"], high=compared["run_high"])
    papers = point_values(compared["paper"].droplevel("measure").to_frame(PAPERS))
    caption = "Differences in F1 within Table 3, with the range for a single run. The paper's are our subtraction."
    between = scales.Scale(-1, 1)
    return Table("Every difference", pd.concat([papers, ours]), caption, patients, scales={OURS: between}, folded=True)
