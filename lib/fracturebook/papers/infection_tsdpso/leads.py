"""A fair test's results as tables and pictures. Every difference is TSDPSO-SVM's value less a rival's."""

from collections.abc import Sequence

import pandas as pd

from fracturebook.evaluation import BASE_RATE
from fracturebook.papers import shared
from fracturebook.papers.infection_tsdpso.fair import LOGISTIC, RANDOM_SVM, Trial
from fracturebook.papers.infection_tsdpso.protocol import PAPERS_MODELS, PAPERS_RIVALS, TSDPSO_SVM
from fracturebook.papers.infection_tsdpso.rules import CLAIMED_LEAD
from fracturebook.papers.infection_tsdpso.scores import Scales
from fracturebook.report import Picture, Table, figures, point_values, scales

AGAINST_THEIRS = "Against the paper's rivals"
IN_AUC = "Lead in AUC"
CLAIMED = "Lead claimed"
IN_ACCURACY = "Lead in accuracy"
DIFFERENCES: Scales = dict.fromkeys([IN_AUC, CLAIMED, IN_ACCURACY], scales.Scale(-1, 1, decimals=3))
PLAIN_NAMES = {"RF": "Random forest", "BP": "Neural network", "SVM": "Plain SVM", "XGBoost": "Boosted trees"}


def against_theirs(trial: Trial, name: str = AGAINST_THEIRS) -> Table:
    """The table that the claims are judged on."""
    columns = {
        "AUC": _aucs(trial, PAPERS_MODELS),
        IN_AUC: trial.auc_leads(),
        CLAIMED: _claimed(trial),
        IN_ACCURACY: trial.accuracy_leads(),
    }
    caption = (
        f"Means over {len(trial.result.folds)} folds, with 95% intervals. A lead is {TSDPSO_SVM}'s over that row's "
        "model. Accuracy gives people with and without the outcome equal weight, as the paper's test set did."
    )
    return Table(name, _measures(columns), caption, trial.cohort, scales=DIFFERENCES)


def against_ours(trial: Trial, name: str = "Against rivals of ours") -> Table:
    """The models that the paper did not use."""
    ours = [model for model in trial.result.predictions if model not in (*PAPERS_MODELS, BASE_RATE)]
    columns = {"AUC": _aucs(trial, ours), IN_AUC: trial.auc_leads(ours)}
    return Table(name, _measures(columns), "These judge no claim of the paper's.", trial.cohort, scales=DIFFERENCES)


def room(trial: Trial) -> str:
    """Whether any model at all reached the AUC that the claimed lead asks for."""
    needed = (1 + CLAIMED_LEAD) * trial.aucs().nsmallest(3).max()
    aucs = trial.aucs([model for model in trial.result.predictions if model != BASE_RATE])
    doubt = " So these predictors may leave no room for such a lead, by any method." if aucs.max() < needed else ""
    return (
        f"To lead three of the paper's rivals by 5%, a model needs an AUC of {needed:.3f} here. The best of all "
        f"{len(aucs)} models, ours included, reached {aucs.max():.3f}.{doubt}"
    )


def in_full(trial: Trial) -> Table:
    """Every measure of every model."""
    result = trial.result
    estimates = pd.concat([result.summary(result.measures), result.compare(TSDPSO_SVM)])
    caption = (
        f"Means over {len(result.folds)} folds of {len(result.y):,} rows, with 95% intervals. Here a difference is the "
        f"row's AUC less that of {TSDPSO_SVM}, and each answer is about the row's model."
    )
    return Table(f"Every measure, {trial.cohort.name}", estimates, caption, trial.cohort, folded=True)


def curves(trial: Trial) -> Picture:
    """The curves of both searched SVMs, XGBoost and logistic regression."""
    drawn = trial.result.risks[["XGBoost", RANDOM_SVM, TSDPSO_SVM, LOGISTIC]]
    return shared.curves(f"Curves, {trial.cohort.name}", trial.cohort, drawn)


def picture(trial: Trial) -> Picture:
    """The lead that we found beside the one that is claimed."""
    estimates = _measures({"Found": trial.auc_leads(), "Claimed": _claimed(trial)}).rename(PLAIN_NAMES, level="row")
    panel = figures.intervals(estimates, "The new model's lead", "Gain in ranking patients (AUC)", guide=0)
    caption = (
        "Its lead over each of the paper's four rivals in other patients, beside the 5% that the paper reports in its "
        "own. Each line spans the plausible values."
    )
    return Picture("Claimed and found", [panel], caption, trial.cohort)


def searches_shown(searches: pd.DataFrame) -> str:
    """From `fair.searches`."""
    means = searches.mean()
    return (
        f"Over the first {len(searches)} folds, a search averaged {means['Moves']:.0f} moves and "
        f"{means['Settings tried']:.0f} settings, and traction pulled a guess {means['Pulls by traction']:.0f} times."
    )


def _aucs(trial: Trial, names: Sequence[str]) -> pd.DataFrame:
    return trial.result.summary(["AUC"]).droplevel("measure").loc[list(names)]


def _claimed(trial: Trial) -> pd.DataFrame:
    return point_values((CLAIMED_LEAD * trial.aucs(PAPERS_RIVALS)).to_frame(CLAIMED)).droplevel("measure")


def _measures(columns: dict[str, pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(columns, names=["measure", "row"]).swaplevel()[["ours", "low", "high"]].astype(float)
