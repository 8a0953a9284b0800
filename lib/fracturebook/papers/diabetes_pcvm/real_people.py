"""The same models on a public cohort."""

from collections.abc import Sequence

import pandas as pd
from sklearn.base import BaseEstimator

from fracturebook.data import Cohort
from fracturebook.evaluation import OutOfFold, cross_validate
from fracturebook.evaluation.answers import BETTER, WORSE
from fracturebook.papers.diabetes_pcvm import one_task
from fracturebook.papers.diabetes_pcvm.one_task import BASELINE
from fracturebook.papers.diabetes_pcvm.protocol import PCVM, RIVALS
from fracturebook.report import Exhibit, Table

NAME = "Real people"


def main_tables(real: OutOfFold, people: Cohort) -> list[Exhibit]:
    """Each model's AUC, and the main contrast: PCVM against the clinician's baseline."""
    answers = real.compare(PCVM, rivals=RIVALS)["answer"].droplevel("measure")
    ahead = ", ".join(answers.index[answers == BETTER]) or "none"
    behind = ", ".join(answers.index[answers == WORSE]) or "none"
    caption = f"Of the paper's six rivals, clearly ahead of PCVM: {ahead}; clearly behind: {behind}."
    exhibits: list[Exhibit] = [Table(NAME, real.summary(["AUC"]), caption, people)]
    if BASELINE in real.predictions:
        ours = "PCVM's AUC less that of age, sex and bone density. This rival is ours, so it judges no claim."
        exhibits.append(Table("Against the clinician's baseline", real.compare(BASELINE, rivals=[PCVM]), ours, people))
    return exhibits


def other_tables(real: OutOfFold, people: Cohort) -> list[Exhibit]:
    risks = real.summary([measure for measure in real.measures if measure != "AUC"])
    yes_or_no = real.summary(["Weighted F1", "Recall", "Average precision"])
    return [
        Table("Real people, calibration", risks, "Whether the risks are the right size.", people),
        Table("Real people, yes or no", yes_or_no, "Calls at a risk of 0.5, and average precision.", people),
        *one_task.against_pcvm("Real people, against PCVM", real, people),
        one_task.curves("Real curves", real, people),
    ]


def auc_of(result: OutOfFold, model: str = PCVM) -> pd.Series:
    """A model's AUC, with its interval."""
    return result.summary(["AUC"]).xs(model, level="row").iloc[0]


def aucs_at_seeds(
    real: OutOfFold, pcvm: BaseEstimator, people: Cohort, cv_repeats: int, seeds: Sequence[int]
) -> list[pd.Series]:
    """PCVM's AUC in `real`, which had the first seed, and on new folds at each other seed."""
    again = [cross_validate({PCVM: pcvm}, people, n_repeats=cv_repeats, seed=seed) for seed in seeds[1:]]
    return [auc_of(result) for result in (real, *again)]
