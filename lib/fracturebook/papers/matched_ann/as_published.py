"""One run of the paper's protocol, as tables and figures beside the paper's."""

from collections.abc import Mapping, Sequence

import pandas as pd
from sklearn.base import BaseEstimator, clone

from fracturebook.cohort.loading import UserCohort
from fracturebook.data import Cohort
from fracturebook.numerics.folds import Split
from fracturebook.papers.matched_ann.protocol import PARTS, Risks, signed_rank_p
from fracturebook.papers.matched_ann.simulator import named_variables
from fracturebook.report import Exhibit, Flow, Picture, Table, figures, point_values, scales

PROCEDURE = Flow(
    "Figure 1",
    [
        "On all pairs: cut measurements in two, screen at p < 0.1, select stepwise",
        "Split the pairs into ten folds",
        "On nine: fit CLR, and average 20 early-stopped networks",
        "Score both on the nine (modelling) and on the tenth (testing)",
        "Compare the ten pairs of scores by Wilcoxon's test",
    ],
    "The paper's procedure, as we read it.",
)


def risk_factors(pairs: Cohort, alone: pd.DataFrame, chosen: Mapping[str, Sequence[str]]) -> list[Exhibit]:
    """The screened variables' odds ratios, and how our choice compares with the paper's."""
    screened = chosen["Screened"]
    final = chosen["Final"]
    kept = alone[alone["column"].isin(screened)].sort_values("p_value").dropna()
    odds = kept.rename(columns={"odds_ratio": "ours"})[["ours", "low", "high"]].assign(measure="Odds ratio, alone")
    odds = odds.set_index("measure", append=True).rename_axis(["row", "measure"])
    panel = figures.intervals(odds, "One at a time", "Odds ratio", 1, xscale="log")
    caption = "The screened variables of one cohort. For a cut measurement, level 2 is “missing”."
    if not isinstance(pairs, UserCohort):
        caption += " The effects are our invention, not the paper's."
    counts = {"Passes the screen, count": len(screened), "In the final model, count": len(final)}
    holds = f"Our final model holds: {', '.join(final)}."
    exhibits: list[Exhibit] = [
        Picture("Odds ratios", [panel], caption, pairs),
        Table("How many variables", point_values({"Variables chosen": counts}), holds, pairs, published_as="Text"),
    ]
    if isinstance(pairs, UserCohort):
        return exhibits
    sixteen = named_variables()[0]
    named = {name: {"Passes the screen": name in screened, "In the final model": name in final} for name in sixteen}
    caption = "The paper's 16 and 6; 1 is yes."
    return [
        *exhibits,
        Table("The named variables", point_values(named), caption, pairs, published_as="Text", folded=True),
        f"{len(set(screened) - set(sixteen))} of our screened variables were given no effect of their own.",
    ]


def hidden_unit_search(network: BaseEstimator, X: pd.DataFrame, pairs: Cohort, step: int) -> list[Exhibit]:
    """The network's validation error with 5 to 25 hidden units, and the size with the least."""
    errors = pd.Series(
        {
            units: clone(network).set_params(hidden_units=units).fit(X, pairs.y, pairs.groups).validation_error_
            for units in range(5, 26, step)
        }
    )
    panel = figures.lines({"ANN": errors}, "Hidden units", "Hidden units", "Validation error")
    caption = f"Note the narrow scale. Everything else uses {network.hidden_units} units."
    best = point_values({"Hidden units": {"Count": errors.idxmin()}})
    return [
        Picture("The search", [panel], caption, pairs),
        Table("Hidden units", best, "The size with the least error.", pairs, published_as="Text"),
    ]


def mean_scores(pairs: Cohort, by_fold: Mapping[str, pd.DataFrame]) -> Table:
    """What the paper's Tables 2 and 3 would hold. `by_fold` has the result of `score_folds` for each model size."""
    means = pd.concat(by_fold, names=["size"]).groupby(["size", "part", "model"], sort=False).mean()
    means.index = means.index.map(", ".join)
    caption = (
        "Means over the folds. Our copy lacks the paper's Tables 2 and 3. CLR's risks are refitted on the modelling "
        "set and the ANN's are not, which favours CLR's HL there."
    )
    shares: dict[str | tuple[str, str], scales.Scale] = dict.fromkeys(
        ["AUROC", "Sensitivity", "Specificity"], scales.SHARE
    )
    return Table("Discrimination and calibration", point_values(means), caption, pairs, scales=shares)


def p_values(pairs: Cohort, by_fold: Mapping[str, pd.DataFrame]) -> Table:
    """Wilcoxon's test of the ANN against CLR, for each model size, part and measure."""
    scores = pd.concat(by_fold, names=["size"])
    leads = scores.xs("ANN", level="model") - scores.xs("CLR", level="model")
    table = leads.groupby(["size", "part"], sort=False).agg(signed_rank_p).add_suffix(" p")
    table.index = table.index.map(", ".join)
    caption = (
        "Wilcoxon's test of ANN against CLR. A small p of ours may favour either model: the means above say which. "
        "Where the paper says only “significant” or not, we show that as a bound."
    )
    p_scales = dict.fromkeys(table.columns, scales.P_VALUE)
    return Table("The p-values", point_values(table), caption, pairs, published_as="Text", scales=p_scales)


def single_folds(pairs: Cohort, scores: pd.DataFrame) -> Table:
    """Each test fold's AUROC and accuracy, from the result of `score_folds`."""
    tested = scores.xs("testing", level="part")[["AUROC", "Accuracy"]]
    table = tested.rename(columns={"Accuracy": "accuracy"}).unstack()
    table.columns = [f"{model} {measure}" for measure, model in table.columns]
    table.index = [f"Test fold {number + 1}" for number in table.index]
    caption = "The paper quotes four single folds. Ours hold other people, so only the general size can be compared."
    shares = dict.fromkeys(table.columns, scales.SHARE)
    return Table("Single folds", point_values(table), caption, pairs, published_as="Text", scales=shares, folded=True)


def first_fold_curves(pairs: Cohort, splits: Sequence[Split], risks: Mapping[str, Risks]) -> list[Picture]:
    """The paper's Figures 2 to 4. `risks` has the result of `predict_folds` for each model size."""
    first = {size.lower(): folds[0] for size, folds in risks.items()}
    by_model = {
        model: pd.DataFrame({f"{model}, {size}": table[model] for size, table in first.items()})
        for model in sorted(next(iter(first.values())))
    }
    everything = pd.concat(by_model.values(), axis=1)
    roc_panels = []
    calibration = []
    for name, part, rows in zip(["Figure 3", "Figure 4"], map(str.capitalize, PARTS), splits[0], strict=True):
        y = pairs.y[rows]
        roc_panels.append(figures.roc(y, everything.iloc[rows], part, cuts=True))
        panels = [figures.calibration(y, table.iloc[rows], model) for model, table in by_model.items()]
        caption = f"{part} set of the first fold: calibration, with about {len(y) // 10} people to a point."
        calibration.append(Picture(name, panels, caption, pairs))
    caption = "The first fold's ROC curves. Large rings mark the Youden cut-offs."
    return [Picture("Figure 2", roc_panels, caption, pairs), *calibration]
