"""The paper's measures on a run, as its tables and its Fig. 4."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.metrics import confusion_matrix, precision_recall_curve

from fracturebook.data import Cohort
from fracturebook.metrics import auc
from fracturebook.papers.infection_tsdpso.protocol import PAPERS_RIVALS, TSDPSO_SVM, Reading, Run
from fracturebook.report import Exhibit, Picture, Table, figures, over_repeats, point_values, scales

LEAD = f"{TSDPSO_SVM}'s lead"
MAIN_MEASURES = ["Accuracy", "AUC"]
Scales = dict[str | tuple[str, str], scales.Scale]
SHARES: Scales = dict.fromkeys(["Specificity", "FPR", "Precision", "F1", "Training accuracy"], scales.SHARE)


def counts(y: np.ndarray, risk: pd.Series) -> dict[str, float]:
    """True and false negatives and positives, where a risk above a half is positive."""
    return dict(zip(["TN", "FP", "FN", "TP"], confusion_matrix(y, risk > 0.5).ravel(), strict=True))


def measures(y: np.ndarray, risk: pd.Series) -> dict[str, float]:
    """The paper's seven measures. F1 is that of the infected class."""
    tn, fp, fn, tp = counts(y, risk).values()
    return {
        "Accuracy": (tp + tn) / len(y),
        "AUC": auc(y, risk),
        "Recall": tp / (tp + fn),
        "Specificity": tn / (tn + fp),
        "FPR": fp / (tn + fp),
        "Precision": tp / (tp + fp) if tp + fp else np.nan,
        "F1": 2 * tp / (2 * tp + fp + fn),
    }


def each_model(
    y: np.ndarray, risks: pd.DataFrame, describe: Callable[[np.ndarray, pd.Series], Mapping[str, float]] = measures
) -> pd.DataFrame:
    """A row for each model."""
    return pd.DataFrame({name: describe(y, risk) for name, risk in risks.items()}).T


def with_lead(run: Run) -> pd.DataFrame:
    """The test measures, and the lead in AUC over the best of the paper's own rivals."""
    table = each_model(run.y_test, run.test_risks)
    areas = table["AUC"]
    table.loc[LEAD, "AUC"] = areas[TSDPSO_SVM] - areas.filter(PAPERS_RIVALS).max()
    return table


def performance(runs: Mapping[Reading, Sequence[Run]], width: int, cohort: Cohort) -> tuple[Table, list[Table]]:
    """The test measures over the repeats: the main ones on components, and then all the others."""
    on_components = _over_repeats(runs["components"], "")
    is_main = on_components.index.isin(MAIN_MEASURES, level="measure")
    main = _table(f"{width} components", on_components[is_main], "", cohort)
    return replace(main, pictured=["AUC"]), [
        _table(f"{width} components, other measures", on_components[~is_main], "", cohort),
        _table(f"{width} features", _over_repeats(runs["features"], ": features"), ": features", cohort),
    ]


def _over_repeats(runs: Sequence[Run], gloss: str) -> pd.DataFrame:
    table = pd.concat(dict(enumerate(map(with_lead, runs))), names=["repeat", "row"])
    return over_repeats(table.rename(lambda row: f"{row}{gloss}", level="row"))


def _table(name: str, estimates: pd.DataFrame, gloss: str, cohort: Cohort) -> Table:
    return Table(
        name,
        estimates,
        "The test set. Our copy lacks Table 2; the paper's text gives only lower bounds.",
        cohort,
        published_as="Text",
        published_rows={f"{row}{gloss}": row for row in (TSDPSO_SVM, LEAD)},
        scales={**SHARES, (f"{LEAD}{gloss}", "AUC"): scales.Scale(-1, 1)},
    )


def figure_4(run: Run, cohort: Cohort) -> list[Exhibit]:
    """The counts on both sides of the split, and the test set's curves."""
    training = each_model(run.y_train, run.train_risks, counts).add_suffix(", training", axis=0)
    test = each_model(run.y_test, run.test_risks, counts).add_suffix(", test", axis=0)
    precisions = {}
    for name, risk in run.test_risks.items():
        precision, recall, _ = precision_recall_curve(run.y_test, risk, drop_intermediate=True)
        precisions[str(name)] = pd.Series(precision, recall).iloc[::3]
    panels = [
        figures.roc(run.y_test, run.test_risks, "B: ROC"),
        figures.lines(precisions, "C: precision and recall", "Recall", "Precision"),
    ]
    curves = "The test set, on components. A better model reaches further into the upper corner."
    return [
        Table("Fig. 4A", point_values(pd.concat([training, test])), "True and false positives and negatives.", cohort),
        Picture("Fig. 4", panels, curves, cohort),
    ]
