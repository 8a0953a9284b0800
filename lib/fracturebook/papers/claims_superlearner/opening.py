"""The chapter's first screen."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.stats import rankdata

from fracturebook.data import Cohort
from fracturebook.evaluation import fit_for_risk
from fracturebook.evaluation.answers import USEFUL_GAIN
from fracturebook.models import StepwiseLogisticRegression
from fracturebook.papers.claims_superlearner import bounds, paper, simulator
from fracturebook.papers.claims_superlearner.paper import FORWARD, MACHINE_LEARNING, SUPER_LEARNER
from fracturebook.papers.claims_superlearner.undersampling import BASELINE, age_and_sex_only
from fracturebook.report import ARITHMETIC, Claim, Picture, Summary, Table, figures, point_values

FLAGGED_SHARE = 0.2
FOUND = "Cases flagged"
EVERY_CASE = "All cases"


def cases_flagged(y: np.ndarray, risk: ArrayLike, share: float = FLAGGED_SHARE) -> int:
    """The cases among this share of people at highest risk. People tied at the cut-off share the places left."""
    ahead = rankdata(-np.asarray(risk), "min") - 1
    tied = rankdata(-np.asarray(risk), "max") - ahead
    return round(float(y @ np.clip((share * len(y) - ahead) / tied, 0, 1)))


def flagged(train: Cohort, validation: Cohort, risks: pd.DataFrame, seed: int) -> Table:
    """How many of the validation set's cases the two main models flag, and the clinician's baseline."""
    compared = risks[[SUPER_LEARNER, FORWARD]].copy()
    for name, model in age_and_sex_only(StepwiseLogisticRegression("none"), train).items():
        compared[name] = fit_for_risk(model, train.X, train.y, train.groups, seed).predict_proba(validation.X)[:, 1]
    counts = {str(name): cases_flagged(validation.y, risk) for name, risk in compared.items()}
    estimates = point_values(pd.Series({EVERY_CASE: validation.y.sum(), **counts}).to_frame(FOUND))
    return Table("Who is flagged?", estimates, "Each model flags the fifth of people at highest risk.", validation)


def summary(main_claim: Claim, counts: Table, cohort: Cohort) -> Summary:
    people = paper.table(1)["Number"].dropna().astype(int)
    found = counts.estimates["ours"].droplevel("measure").astype(int)
    place = "our simulation, which favours regression" if simulator.is_simulated(cohort) else "your file"
    cases = "fractures" if simulator.is_simulated(cohort) else "cases"
    baseline = f", and {found[BASELINE]:,} with age and sex alone" if BASELINE in found else ""
    tested = int(paper.printed("Text", "Validation set", "People"))
    return Summary(
        patients=f"{people['People']:,} Germans from farming families, aged 65 or over and not registered as "
        f"needing care; {people['Hip fracture']:,} broke a hip within four years.",
        claimed="Machine learning, even a blend of seven models, predicts this no better than ordinary regression.",
        found=f"{main_claim.finding} In {place}, flagging the riskiest fifth of people catches "
        f"{found[SUPER_LEARNER]:,} of {found[EVERY_CASE]:,} {cases} with the blend, {found[FORWARD]:,} with "
        f"regression{baseline}.",
        how_sure=f"Fairly sure: the authors tested on {tested:,} real people, whose records are private. A small "
        "gain remains possible. For one rival of the blend we only just rule out a useful gain, and we assume that the "
        "models tend to err on the same people.",
        main_bias="All had one rural insurer. The few who left it alive count as fracture-free, which lowers the "
        "predicted risks a little.",
    )


def picture() -> Picture:
    gains = bounds.gaps().xs(bounds.ALIKE, level="measure", drop_level=False).loc[MACHINE_LEARNING]
    panel = figures.intervals(gains, "Against ordinary regression", "Worse ← difference in AUC → better", 0)
    panel.axes[0].axvline(USEFUL_GAIN, color=figures.COLOURS[1], linestyle="--", linewidth=1)
    caption = (
        "The paper's five machine-learning models against its best regression, each with a cautious range. The super "
        "learner is the blend. The dashed line is what we count as a useful gain in AUC, a score for telling who will "
        "fracture."
    )
    return Picture("Did machine learning help?", [panel], caption, ARITHMETIC)
