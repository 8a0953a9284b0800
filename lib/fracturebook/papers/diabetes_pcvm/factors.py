"""The paper's ranking of risk factors (Section 3.2), and its Fig. 2."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.feature_selection import f_regression

from fracturebook.data import Cohort, published_table
from fracturebook.evaluation import prepared, repeat
from fracturebook.metrics import auc
from fracturebook.papers.diabetes_pcvm.cohorts import Population
from fracturebook.papers.diabetes_pcvm.protocol import Trial
from fracturebook.papers.diabetes_pcvm.simulator import SimulatedCohort, diagnoses
from fracturebook.report import Exhibit, Listing, Picture, Table, figures, over_repeats, scales

THREE_CLASSES = "Rank, three classes"
FRACTURE_ALONE = "Rank, fracture alone"
MOST_FACTORS = 40  # each is one more fit, and a user's file can hold hundreds
NAMED = "The paper's 17"
ALL = "All 37"
ADDED = "Gain from the other 20"
FROM_ONE = scales.Scale(lowest=1)


def papers_list() -> list[str]:
    """The paper's 17 factors, in its order."""
    return list(published_table("diabetes_pcvm", "Text")[THREE_CLASSES].dropna().index)


@dataclass(frozen=True)
class Ranking:
    """Each factor's rank against each label, in `runs` indexed by repeat and factor."""

    runs: pd.DataFrame
    patients: Cohort

    def mean_ranks(self, label: str) -> pd.Series:
        return self.runs[label].groupby("row").mean()

    def top(self, label: str) -> list[str]:
        """As many factors as the paper lists."""
        return list(self.mean_ranks(label).nsmallest(len(papers_list())).index)

    def in_common(self, label: str) -> int:
        return len(set(self.top(label)) & set(papers_list()))

    def table(self) -> Table:
        estimates = over_repeats(self.runs).loc[self.mean_ranks(THREE_CLASSES).sort_values().index]
        caption = "Rank 1 is the strongest."
        published_as = ""  # a user's columns are not the paper's, however alike their names
        if isinstance(self.patients, SimulatedCohort):
            caption += " The paper states its first two ranks. For the others we show the place in its list, untested."
            published_as = "Text"
        return Table(
            "Every rank",
            estimates,
            caption,
            self.patients,
            published_as,
            scales={THREE_CLASSES: FROM_ONE, FRACTURE_ALONE: FROM_ONE},
            folded=True,
        )


def rank(population: Population, repeats: int, seed: int) -> Ranking:
    """Rank the factors by F score in each of `repeats` cohorts."""
    return Ranking(repeat(_ranks, repeats, seed, population=population), population.draw(seed))


def beside_the_papers(ranking: Ranking) -> list[Exhibit]:
    """Our two lists beside the paper's."""
    lists = {"The paper's list": papers_list(), **{label: ranking.top(label) for label in ranking.runs}}
    table = pd.DataFrame({name: pd.Series(names) for name, names in lists.items()}).fillna("")
    table.index += 1
    exhibits: list[Exhibit] = [
        Listing("The top factors", table, "Ours are ordered by mean rank.", ranking.patients),
        ranking.table(),
    ]
    if isinstance(ranking.patients, SimulatedCohort):
        theirs = papers_list()
        only_ours = [name for name in ranking.top(THREE_CLASSES) if name not in theirs]
        exhibits.append(
            f"Of the paper's {len(theirs)}, our list has {ranking.in_common(THREE_CLASSES)} when ranked on three "
            f"classes and {ranking.in_common(FRACTURE_ALONE)} when ranked on fracture alone. The three-class label "
            "mostly separates osteoporosis from its absence, and osteoporosis is *diagnosed* by bone density. In our "
            f"first list but not in the paper's: {', '.join(only_ours) or 'none'}. Correlation is sensitive to a "
            "measurement's tails, which Table 2 does not describe."
        )
    return exhibits


def figure_2(
    model: BaseEstimator, population: Population, test_share: float, repeats: int, seed: int
) -> tuple[Picture, Table]:
    """Test accuracy as the model is given one more factor at a time, and the number of factors at which it peaks."""
    runs = repeat(_accuracies, repeats, seed, model=model, population=population, test_share=test_share)
    patients = population.draw(seed)
    curve = over_repeats(runs).xs("Accuracy", level="measure")
    name = type(model).__name__
    band = (curve["low"].clip(0, 1).to_frame(name), curve["high"].clip(0, 1).to_frame(name))
    panel = figures.lines({name: curve["ours"]}, "Adding factors", "Number of factors", "Test accuracy", band)
    flat = "The mean and its 95% interval. Where the curve is flat, its peak is a matter of chance."

    peaks = pd.DataFrame({"row": "Most accurate model", "Features": runs["Accuracy"].unstack().idxmax(axis=1)})
    estimates = over_repeats(peaks.set_index("row", append=True))
    caption = "The number of factors at which a single curve first peaks."
    peak = Table("The peak", estimates, caption, patients, published_as="Text", scales={"Features": FROM_ONE})
    return Picture("Fig. 2", [panel], flat, patients), peak


def seventeen_or_all(
    model: BaseEstimator, population: Population, test_share: float, repeats: int, seeds: Sequence[int]
) -> list[Table]:
    """For each seed, the model with the paper's 17 factors and with all 37. A user's file gets none."""
    if population.own:
        return []
    caption = (
        f"XGBoost on the three diagnoses, in {repeats} cohorts. The claim is about accuracy. Fracture AUC is our "
        "addition, and may flatter the other 20: our simulator treats every difference in Table 2 as real."
    )
    limits: dict[str | tuple[str, str], scales.Scale] = {}
    for measure in ("Accuracy", "Fracture AUC"):
        limits[measure] = scales.SHARE
        limits[ADDED, measure] = scales.Scale(-1, 1)
    tables = []
    for seed in seeds:
        runs = repeat(_with_and_without, repeats, seed, model=model, population=population, test_share=test_share)
        tables.append(Table("17 factors or 37", over_repeats(runs), caption, population.draw(seed), scales=limits))
    return tables


def _with_and_without(seed: int, model: BaseEstimator, population: Population, test_share: float) -> dict:
    trial = Trial.between(*population.train_and_new(test_share, seed), seed)
    named = trial.only(trial.train.X.columns.get_indexer(pd.Index(papers_list())))
    table = {}
    for row, chosen in {NAMED: named, ALL: trial}.items():
        fitted = chosen.fit(model, diagnoses(trial.train))
        accuracy = fitted.score(chosen.X_test, diagnoses(trial.test))
        table[row] = pd.Series(
            {"Accuracy": accuracy, "Fracture AUC": auc(trial.test.y, fitted.predict_proba(chosen.X_test)[:, 0])}
        )
    table[ADDED] = table[ALL] - table[NAMED]
    return {row: scores.to_dict() for row, scores in table.items()}


def _ranks(seed: int, population: Population) -> dict:
    cohort = population.draw(seed)
    preparation = prepared().fit(cohort.X)
    X = preparation.transform(cohort.X)
    scores = {THREE_CLASSES: f_regression(X, diagnoses(cohort))[0], FRACTURE_ALONE: f_regression(X, cohort.y)[0]}
    table = pd.DataFrame(scores, index=preparation.get_feature_names_out())
    return table.rank(ascending=False, method="first").to_dict("index")


def _accuracies(
    seed: int, model: BaseEstimator, population: Population, test_share: float
) -> dict[int, dict[str, float]]:
    trial = Trial.of(population.draw(seed), test_share, seed)
    scores, _ = f_regression(trial.X_train, diagnoses(trial.train))
    order = np.argsort(-scores)[:MOST_FACTORS]
    table = {}
    for count in range(1, len(order) + 1):
        narrowed = trial.only(order[:count])
        fitted = narrowed.fit(model, diagnoses(trial.train))
        table[count] = {"Accuracy": fitted.score(narrowed.X_test, diagnoses(trial.test))}
    return table
