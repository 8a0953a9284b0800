"""Whole studies in worlds where the truth is known, each analysed as published and by the fair protocol."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import make_pipeline

from fracturebook.cohort.loading import UserCohort
from fracturebook.data import Cohort
from fracturebook.evaluation import cross_validate, make_folds, repeat
from fracturebook.evaluation.answers import BETTER
from fracturebook.metrics import auc, concordance
from fracturebook.papers.matched_ann.fair import main_contrast, suited_to
from fracturebook.papers.matched_ann.protocol import PARTS, Models, predict_folds, reseeded, sets_of, signed_rank_p
from fracturebook.papers.matched_ann.screen import CutAndScreen
from fracturebook.papers.matched_ann.simulator import INTERACTING, Fixed, simulate
from fracturebook.report import Exhibit, Table, over_repeats, scales, shares

LEAD = "ANN less CLR"
TOLD = "CLR, told"
WINS = ["Wilcoxon, modelling", "Wilcoxon, testing", "Fair protocol"]

Line = dict[str, float]
Plans = Mapping[str, tuple[CutAndScreen, BaseEstimator]]  # each model, after the step that feeds it


def run(
    models: Models,
    screen: CutAndScreen,
    pairs: Cohort,
    fixed: Fixed,
    *,
    interaction: float,
    repeats: int,
    rows: int,
    folds: int,
    seed: int,
) -> pd.DataFrame:
    """`repeats` studies in each world, or one of a user's file. Indexed by repeat and row."""
    plans = {name: (screen, model) for name, model in models.items()}
    if isinstance(pairs, UserCohort):
        return _labelled("Your file", repeat(one_study, 1, seed, n_jobs=1, plans=plans, cohort=pairs, folds=folds))
    plans[TOLD] = (clone(screen).set_params(products=INTERACTING), models["CLR"])
    tables = []
    for world, strength in {"Additive": 0.0, "Interactions": interaction}.items():
        runs = repeat(_simulated, repeats, seed, plans=plans, fixed=fixed, interaction=strength, rows=rows, folds=folds)
        tables.append(_labelled(world, runs))
    return pd.concat(tables)


def _labelled(world: str, runs: pd.DataFrame) -> pd.DataFrame:
    return runs.rename(lambda row: f"{world}, {row}", level="row")


def _simulated(seed: int, plans: Plans, fixed: Fixed, interaction: float, rows: int, folds: int) -> dict[str, Line]:
    cohort = simulate(seed, fixed, interaction)[0].sample(rows, seed)
    return one_study(seed, plans, cohort, folds, fold_jobs=1)  # the studies themselves fill the cores


def one_study(seed: int, plans: Plans, cohort: Cohort, folds: int, fold_jobs: int = -1) -> dict[str, Line]:
    """Each model's test AUC under both protocols, and whether each test declares the ANN the winner."""
    plans = {name: (screen, reseeded(model, seed)) for name, (screen, model) in plans.items()}
    published, within_pairs = _as_published(plans, cohort, folds, seed)
    nested = _nested(plans, cohort, seed, fold_jobs)
    return {
        "as published": published,
        "as published, within pairs": within_pairs,
        "nested": nested,
        "optimism": {name: within_pairs[name] - nested[name] for name in ("CLR", "ANN")},
    }


def _as_published(plans: Plans, cohort: Cohort, folds: int, seed: int) -> tuple[Line, Line]:
    """The paper's results; and its test folds scored within pairs, as the fair protocol scores its own."""
    splits = make_folds(cohort.y, cohort.groups, folds, random_state=seed)
    sets = sets_of(cohort)
    areas: dict[str, dict[str, list[float]]] = {part: {} for part in PARTS}
    within_pairs = {}
    for name, (screen, model) in plans.items():
        X = clone(screen).fit(cohort.X, cohort.y, sets).transform(cohort.X)
        risks = [table[name].to_numpy() for table in predict_folds({name: model}, X, cohort, splits, seed)]
        fitted = list(zip(risks, splits, strict=True))
        areas["modelling"][name] = [auc(cohort.y[train], risk[train]) for risk, (train, _) in fitted]
        areas["testing"][name] = [auc(cohort.y[test], risk[test]) for risk, (_, test) in fitted]
        within = [concordance(cohort.y[test], risk[test], sets[test]) for risk, (_, test) in fitted]
        within_pairs[name] = float(np.mean(within))

    line = _with_lead(dict(pd.DataFrame(areas["testing"]).mean()))
    for part in PARTS:
        leads = pd.Series(areas[part]["ANN"]) - areas[part]["CLR"]
        line[f"Wilcoxon, {part}"] = float(leads.mean() > 0 and signed_rank_p(leads) < 0.05)
    return line, _with_lead(within_pairs)


def _nested(plans: Plans, cohort: Cohort, seed: int, n_jobs: int) -> Line:
    models = suited_to(cohort, {name: model for name, (_, model) in plans.items()})
    pipelines = {name: make_pipeline(screen, models[name]) for name, (screen, _) in plans.items()}
    result = cross_validate(pipelines, cohort, seed=seed, n_jobs=n_jobs)
    line = _with_lead({name: result.by_fold(name, "AUC").mean() for name in plans})
    line["Fair protocol"] = float(main_contrast(result)["answer"] == BETTER)
    return line


def _with_lead(areas: Line) -> Line:
    return {"CLR": areas["CLR"], "ANN": areas["ANN"], LEAD: areas["ANN"] - areas["CLR"], **areas}


def optimism(runs: pd.DataFrame, pairs: Cohort) -> Table:
    """How much the paper's protocol flatters each model."""
    areas = over_repeats(runs.drop(columns=WINS))
    gaps = [row for row in areas.index.unique("row") if (row, LEAD) not in areas.index]
    area_scales = {key: scales.SHARE for key in areas.index if key[1] != LEAD and key[0] not in gaps}
    caption = (
        "Test AUROC of the screened model. “Nested” is the fair protocol, which repeats the cuts and the screen inside "
        "each fold and scores within pairs. Optimism is the gap between the two rows that are scored within pairs. "
        "Part of it arises because the fair protocol trains on four fifths of the people, and the paper on more."
    )
    return Table("Optimism", areas, caption, pairs, scales=area_scales)


def winners(runs: pd.DataFrame, pairs: Cohort) -> list[Exhibit]:
    """How often each test finds for the ANN: falsely where effects add, and rightly where they interact."""
    caption = "The share of studies with p < 0.05 in its favour."
    win_scales: dict[str | tuple[str, str], scales.Scale] = dict.fromkeys(WINS, scales.SHARE)
    table = Table("How often the ANN is declared the winner", shares(runs[WINS]), caption, pairs, scales=win_scales)
    if isinstance(pairs, UserCohort):
        return ["Your file replaces both worlds, as one study. `repeats` and `interaction` play no part.", table]
    counts = runs[WINS].groupby("row").sum().astype(int)
    theirs = counts["Wilcoxon, testing"]
    ours = counts["Fair protocol"]
    found_by_them = theirs["Interactions, as published"]
    found_by_us = ours["Interactions, nested"]
    lead = runs.xs("Interactions, nested", level="row")[LEAD].mean()
    credit = " If that lead is real, this favours the authors." if lead > 0 and found_by_them > found_by_us else ""
    return [
        table,
        f"With interactions the ANN's AUC differs by {lead:+z.3f}. Of {len(runs.index.unique('repeat'))} studies, the "
        f"authors' test on the testing sets finds for it in {found_by_them}, and ours in {found_by_us}.{credit} "
        f"Where effects add, their false wins number {theirs['Additive, as published']}, and ours "
        f"{ours['Additive, nested']}. On the modelling sets, which they also report, theirs number "
        f"{counts['Wilcoxon, modelling']['Additive, as published']}.",
    ]
