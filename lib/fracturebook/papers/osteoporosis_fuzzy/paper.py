"""What the paper names, and its procedure in outline."""

from fracturebook.report import Flow

CHAPTER = "osteoporosis_fuzzy"
CLASSIFIERS = ("KNN", "GB", "DT", "RF", "SVC")
HARMFUL = ["Smoking", "Alcohol Consumption"]
TEST_SHARE = 0.2

PROCEDURE = Flow(
    "Fig. 2",
    [
        "Code six factors as 0 or 1",
        "Condense each three into a score of 0, 0.5 or 1",
        "Look the two scores up in the rules",
        "Train a classifier on 80% of the rows",
        "Score its accuracy on the other 20%",
    ],
    "The paper's procedure, drawn anew. The recorded diagnosis enters none of steps 1 to 3.",
)
