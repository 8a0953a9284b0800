"""What the paper names, and its procedure in outline."""

from collections.abc import Mapping

from sklearn.base import BaseEstimator

from fracturebook.data.published import printed
from fracturebook.errors import InputError
from fracturebook.papers import appraisal
from fracturebook.report import Flow, Table

CHAPTER = "osteoporosis_fuzzy"
CLASSIFIERS = ("KNN", "GB", "DT", "RF", "SVC")
HARMFUL = ["Smoking", "Alcohol Consumption"]
TEST_SHARE = 0.2
PATIENTS = int(printed(CHAPTER, "Text", "Osteoporosis data", "Patients"))

PROCEDURE = Flow(
    "Fig. 2",
    [
        "Code six factors as 0 or 1",
        "Condense each three into a score of 0, 0.5 or 1",
        "Look the two scores up in the rules",
        "Train a classifier on 80% of the rows",
        "Score its accuracy on the other 20%",
    ],
    "The paper's procedure, as we read it. The recorded diagnosis enters none of steps 1 to 3.",
)


def their_models(models: Mapping[str, BaseEstimator]) -> dict[str, BaseEstimator]:
    """The paper's own classifiers, which alone count for its claims."""
    theirs = {name: model for name, model in models.items() if name in CLASSIFIERS}
    if not theirs:
        raise InputError(
            f"The claims are about the paper's classifiers. Keep one of {', '.join(CLASSIFIERS)} in `models`."
        )
    return theirs


def headline(table: str) -> str:
    """The accuracy that a table prints for every classifier on the fuzzy data."""
    return printed(CHAPTER, table, "RF", "Fuzzy accuracy")


def size_beside_need() -> Table:
    note = "The paper gives no count of cases; half of its file are cases."
    return appraisal.size_beside_need(PATIENTS, PATIENTS // 2, 6, (0.6, 0.7), note)
