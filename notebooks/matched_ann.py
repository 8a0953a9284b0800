# ---
# jupyter:
#   jupytext:
#     cell_metadata_filter: tags,-all
#     formats: ipynb,py:percent
#     notebook_metadata_filter: profiles,-jupytext.text_representation.jupytext_version
#     text_representation:
#       extension: .py
#       format_name: percent
#       format_version: '1.3'
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
#   profiles:
#     full:
#       cv_repeats: 10
#       folds: 10
#       hidden_step: 1
#       inner_repeats: 2
#       repeats: 100
#       rows: 0
#       scan_repeats: 200
#       starts: 15
#     standard:
#       cv_repeats: 2
#       folds: 10
#       hidden_step: 1
#       inner_repeats: 2
#       repeats: 20
#       rows: 2000
#       scan_repeats: 40
#       starts: 15
# ---

# %% [markdown]
# # Hip fracture in matched pairs
#
# A study at National Taiwan University Hospital ([BMC Musculoskeletal Disorders
# 14:207](https://doi.org/10.1186/1471-2474-14-207)) matched 217 patients with a hip fracture to controls of the same sex
# and similar age. It reports that an [artificial neural network](../book/ann_ensemble.md) (ANN) tells them apart better
# than [conditional logistic regression](../book/conditional_logistic.md) (CLR).
# The [glossary](../book/glossary.md) explains the terms.

# %% tags=["parameters"]
from typing import Literal

from fracturebook.parameters import Count, Folds, Limit, Names, OddsRatioOrDrawn, Profile, Seed, ShareOrDrawn

Variables = Literal["selected", "named"]

profile: Profile = "quick"
seed: Seed = 0
repeats: Count = 2  # simulated cohorts for each truth in the fair test
scan_repeats: Count = 3  # simulated cohorts for bone density alone
cv_repeats: Count = 1  # rounds of five-fold cross-validation on real people
rows: Limit = 300  # the most rows taken from any cohort; 0 takes everyone
folds: Folds = 6
hidden_units: Count = 8  # the paper's choice
hidden_step: Count = 10  # the search tries 5 to 25 hidden units in these steps
starts: Count = 3  # random starts for each network of the ensemble
inner_repeats: Count = 1  # rounds of ten inner folds
variables: Variables = "selected"  # by the protocol, or the paper's named 16 and 6
interaction: float = 5.0  # log odds ratio of each of two interactions, in the truth that has them
strong_odds_ratio: OddsRatioOrDrawn = None  # None draws an assumption afresh for each cohort
weak_odds_ratio: OddsRatioOrDrawn = None
exposure: ShareOrDrawn = None
missing_scans: ShareOrDrawn = None
data_file: str = ""  # your own table, in place of the simulated pairs
outcome: str = ""  # its outcome column
positive: str = ""  # the value that is the event, where that is not plain
drop: Names = []  # its columns that are not predictors
columns: str = ""  # a columns.csv that says what each of its columns is
case_control: bool = False  # whether its people were sampled on their outcome
strata: str = ""  # its column of matched sets; without one, everyone forms a single set

# %% tags=["setup"]
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.stats import wilcoxon
from sklearn.linear_model import LogisticRegression

from fracturebook.cohort import load_for_chapter, understanding
from fracturebook.data import assumptions, matched, nhanes, public, published_table
from fracturebook.errors import InputError
from fracturebook.evaluation import BASE_RATE, OutOfFold, cross_validate, make_folds, prepared, repeat, within_sets
from fracturebook.metrics import auc, hosmer_lemeshow, icc, risk_groups, youden
from fracturebook.metrics.calibration import log_odds
from fracturebook.models import (
    ANNEnsembleClassifier,
    ConditionalLogisticRegression,
    forward_stepwise,
    univariate_screen,
)
from fracturebook.models.dichotomiser import YoudenCuts
from fracturebook.report import Chapter, figures, judge, over_repeats, point_values, say, shares, through_rounding

fixed = {
    "strong_odds_ratio": strong_odds_ratio,
    "weak_odds_ratio": weak_odds_ratio,
    "exposure": exposure,
    "missing_scans": missing_scans,
}
own = (
    load_for_chapter(data_file, outcome, positive, drop=drop, columns=columns, strata=strata, case_control=case_control)
    if data_file
    else None
)
text = published_table("matched_ann", "Text")


def draw(seed, **truth):
    return (own or matched.simulate(seed, fixed, **truth)[0]).sample(rows, seed)


pairs = draw(seed)
if len(pairs.y) < 10 * folds:
    raise InputError(
        f"Ten calibration groups need ten people in each fold, and there are {len(pairs.y)}. Lower `folds`."
    )
chapter = Chapter("matched_ann", "Hip fracture in matched pairs", profile, pairs)

# %% [markdown]
# ## The data
#
# The records are private, and **Tables 1 to 3 are missing from our copy of the paper**, along with its figures and its
# authors' names. The text gives ages, and bone density as a T-score, by sex. It names the variables that mattered, but
# not how much. So we simulate its 66 variables in 12 categories with effects that we assume, and nothing that depends on
# them can confirm or refute the paper. Only bone density on its own rests on published figures.

# %% tags=["setup"]
say(pairs.describe())
if data_file:
    chapter.listing("Your columns", understanding.columns_shown(own), "How your file was read.", on="")
    chapter.listing("The strongest single predictors", understanding.strongest_predictors(own), "", on="")
if not own:
    chapter.listing("Assumptions", assumptions.listed(matched.ASSUMPTIONS, fixed), "Each cohort draws its own.", on="")
    people = matched.simulate(seed, fixed)[1]
    groups = people.groupby(people["Sex"] + ", " + people["Role"])[["Age", "T-score"]]
    described = pd.concat([groups.mean(), groups.std().add_suffix(" SD")], axis=1).sort_index(axis=1)
    from_text = replace(pairs, basis="simulated")
    chapter.table(
        "Text: the pairs", point_values(described), "One simulated cohort, and the figures that fed it.", on=from_text
    )

# %% [markdown]
# ## The method
#
# Every measurement is cut in two at its *Youden index*, the point that best separates cases from controls. Variables
# that pass a screen one at a time make the larger model (the paper's 16), and those that survive stepwise selection make
# the smaller (its 6). We call these *screened* and *final*.

# %% tags=["setup"]
steps = [
    "On all pairs: cut measurements in two, screen at p < 0.1, select stepwise",
    "Split the pairs into ten folds",
    "On nine: fit CLR, and average 20 early-stopped networks",
    "Score both on the nine (modelling) and on the tenth (testing)",
    "Compare the ten pairs of scores by Wilcoxon's test",
]
chapter.flow("Figure 1", steps, "The paper's procedure, drawn anew.")


# %%
def sets_of(cohort):
    return np.zeros(len(cohort.y)) if cohort.sets is None else cohort.sets


def choose(cohort):
    """The cuts, the screen, and the two lists of variables, from these people alone."""
    cuts = YoudenCuts().fit(cohort.X, cohort.y)
    X = cuts.transform(cohort.X)
    screen = univariate_screen(X, cohort.y, sets_of(cohort))
    screened = list(screen.loc[screen["p_value"] <= max(0.1, screen["p_value"].min()), "column"].unique())
    final = forward_stepwise(X[screened], cohort.y, sets_of(cohort)) or screened[:1]
    if variables == "named" and not own:
        screened, final = matched.named_variables()
    return cuts, screen, {"Screened": screened, "Final": final}


def clr_risks(X, cohort, train):
    indicators = pd.get_dummies(X, drop_first=True)
    # A trace of penalty lets a fold through in which a rare factor happens to separate the cases.
    model = ConditionalLogisticRegression(alpha=1e-3).fit(
        indicators.iloc[train], cohort.y[train], sets_of(cohort)[train]
    )
    score = model.decision_function(indicators)[:, None]
    return LogisticRegression(C=np.inf).fit(score[train], cohort.y[train]).predict_proba(score)[:, 1]


def network(seed, units=hidden_units):
    return ANNEnsembleClassifier(units, n_starts=starts, n_repeats=inner_repeats, random_state=seed)


def as_inputs(X):
    """The paper's 0, 1 and, for missing, 2. Your own categories have no such order, so they become indicators."""
    return (pd.get_dummies(X, drop_first=True) if own else X).to_numpy(dtype=float)


def both_risks(X, cohort, train, seed):
    codes = as_inputs(X)
    groups = None if cohort.groups is None else cohort.groups[train]
    ann = network(seed).fit(codes[train], cohort.y[train], groups)
    return {"CLR": clr_risks(X, cohort, train), "ANN": ann.predict_proba(codes)[:, 1]}


def scores(y, risk, seed):
    cut = youden(y, risk)
    # Few distinct risks cannot fill ten groups, so ties are split at random.
    untied = (risk + np.random.default_rng(seed).uniform(-1e-9, 1e-9, len(y))).clip(1e-9, 1 - 1e-9)
    return {
        "AUROC": auc(y, risk),
        "Sensitivity": cut.sensitivity,
        "Specificity": cut.specificity,
        "Accuracy": np.mean((risk > cut.threshold) == y),
        "HL": hosmer_lemeshow(y, untied).statistic,
        "ICC": icc(risk_groups(y, untied)[["observed", "expected"]]).absolute_agreement,
    }


def score_folds(y, splits, risks, seed):
    lines = {
        (number, part, model): scores(y[rows], risk[rows], seed)
        for number, (split, fold_risks) in enumerate(zip(splits, risks, strict=True))
        for part, rows in zip(["modelling", "testing"], split, strict=True)
        for model, risk in fold_risks.items()
    }
    return pd.DataFrame.from_dict(lines, orient="index").rename_axis(["fold", "part", "model"])


def signed_rank_p(differences):
    return wilcoxon(differences, method="approx").pvalue if np.any(differences) else 1.0


# %% [markdown]
# ## As published
#
# ### The risk factors

# %%
cuts, screen, chosen = choose(pairs)
coded = cuts.transform(pairs.X)

# %% tags=["setup"]
kept = screen[screen["column"].isin(chosen["Screened"])].sort_values("p_value").dropna()
odds = kept.rename(columns={"odds_ratio": "ours"})[["ours", "low", "high"]].assign(measure="Odds ratio, alone")
odds = odds.set_index("measure", append=True).rename_axis(["row", "measure"])
caption = "The screened variables of one cohort. For a cut measurement, level 2 is “missing”."
chapter.figure("Odds ratios", figures.intervals(odds, "One at a time", "Odds ratio", 1, xscale="log"), caption)
picked = {
    "Variables chosen": {
        "Passes the screen, count": len(chosen["Screened"]),
        "In the final model, count": len(chosen["Final"]),
    }
}
chapter.table("Text: how many variables", point_values(picked), f"Our final model holds: {', '.join(chosen['Final'])}.")
if not own:
    sixteen, six = matched.named_variables()
    named = {
        name: {"Passes the screen": name in chosen["Screened"], "In the final model": name in chosen["Final"]}
        for name in sixteen
    }
    chapter.table("Text: the named variables", point_values(named), "The paper's 16 and 6; 1 is yes.", folded=True)
    say(f"{len(set(chosen['Screened']) - set(sixteen))} of our screened variables were given no effect of their own.")

# %% [markdown]
# ### The size of the network
#
# The paper tried 5 to 25 hidden units, and does not say how it judged them. We use the networks' validation error.

# %%
codes = as_inputs(coded[chosen["Screened"]])
errors = pd.Series(
    {
        units: network(seed, units).fit(codes, pairs.y, pairs.groups).validation_error_
        for units in range(5, 26, hidden_step)
    }
)

# %% tags=["setup"]
panel = figures.lines({"ANN": errors}, "Hidden units", "Hidden units", "Validation error")
chapter.figure("The search", panel, f"Note the narrow scale. Everything below uses {hidden_units} units.")
chapter.table(
    "Text: hidden units", point_values({"Hidden units": {"Count": errors.idxmin()}}), "The size with the least error."
)

# %% [markdown]
# ### CLR against ANN
#
# AUROC is the paper's name for AUC. The Hosmer-Lemeshow statistic (HL, lower is better) and the intraclass correlation
# (ICC, higher is better) both compare predicted with observed shares of cases in ten groups.

# %%
splits = make_folds(pairs.y, pairs.groups, folds, random_state=seed)
risks = {size: [both_risks(coded[names], pairs, train, seed) for train, _ in splits] for size, names in chosen.items()}
by_fold = pd.concat({size: score_folds(pairs.y, splits, risks[size], seed) for size in chosen}, names=["size"])
ann_less_clr = by_fold.xs("ANN", level="model") - by_fold.xs("CLR", level="model")
p_values = ann_less_clr.groupby(["size", "part"], sort=False).agg(signed_rank_p)

# %% tags=["setup"]
means = by_fold.groupby(["size", "part", "model"], sort=False).mean()
means.index, p_values.index = means.index.map(", ".join), p_values.index.map(", ".join)
chapter.table(
    "Discrimination and calibration",
    point_values(means),
    "Means over the folds. Our copy lacks the paper's Tables 2 and 3. CLR's risks are refitted on the modelling set and the ANN's are not, which favours CLR's HL there.",
)
caption = "Wilcoxon's test of ANN against CLR. Where the paper says only “significant” or not, we show that as a bound."
chapter.table("Text: p-values", point_values(p_values.add_suffix(" p")), caption)
singles = by_fold.loc["Final"].xs("testing", level="part")[["AUROC", "Accuracy"]].unstack()
singles.columns = [f"{model} {measure.replace('Acc', 'acc')}" for measure, model in singles.columns]
singles = singles.rename(lambda number: f"Test fold {number + 1}")
caption = "The paper quotes four single folds. Ours hold other people, so only the general size can be compared."
chapter.table("Text: single folds", point_values(singles), caption, folded=True)

# %% tags=["setup"]
parts = {}
for part, rows_of_part in zip(["Modelling", "Testing"], splits[0], strict=True):
    lines = {
        f"{model}, {size.lower()}": risks[size][0][model][rows_of_part] for model in ("ANN", "CLR") for size in chosen
    }
    parts[part] = pairs.y[rows_of_part], pd.DataFrame(lines)
panels = [figures.roc(y, table, part, cuts=True) for part, (y, table) in parts.items()]
chapter.figure("Figure 2", panels, "The first fold's ROC curves. Large rings mark the Youden cut-offs.")
for name, (part, (y, table)) in zip(["Figure 3", "Figure 4"], parts.items(), strict=True):
    panels = [figures.calibration(y, table.filter(like=model), model) for model in ("ANN", "CLR")]
    chapter.figure(
        name, panels, f"{part} set of the first fold: calibration, with about {len(y) // 10} people to a point."
    )

# %% [markdown]
# ### What can be checked
#
# Bone density alone needs only the published T-scores, and our assumption about missing scans. But the text gives two
# accounts of them, by sex and overall, so we run both.


# %%
def density_alone(seed):
    table = {}
    for reading, pooled in {"": False, ": overall T-scores": True}.items():
        cohort = draw(seed, pooled=pooled)
        X = YoudenCuts().fit_transform(cohort.X[["T-score"]], cohort.y)
        splits = make_folds(cohort.y, cohort.groups, folds, random_state=seed)
        results = score_folds(cohort.y, splits, [{"CLR": clr_risks(X, cohort, train)} for train, _ in splits], seed)
        for part, values in results[["AUROC", "HL"]].groupby("part"):
            table[f"Bone density alone, {part}{reading}"] = {**values.mean(), **values.std().add_suffix(" SD")}
    return table


if not own:
    density = over_repeats(repeat(density_alone, scan_repeats, seed))

# %% tags=["setup"]
if not own:
    caption = "Means and SDs over the folds, from the T-scores by sex unless stated."
    ranking = density.index.get_level_values("measure").str.startswith("AUROC")
    chapter.table("Text: bone density alone", density[ranking], caption, on=from_text)
    caption = "These rest on our way of making probabilities and of splitting ties, which the paper does not describe."
    chapter.table("Text: its calibration", density[~ranking], caption)
women, men = text.loc[["Women", "Men"], "Pairs"]
averages = pd.concat(
    through_rounding(
        f"All, {role}",
        "T-score",
        lambda of_women, of_men: (women * of_women + men * of_men) / (women + men),
        *(chapter.printed("Text", f"{sex}, {role}", "T-score") for sex in ("Women", "Men")),
    )
    for role in ("cases", "controls")
)
caption = (
    "The overall means that follow from those by sex. Missing scans could explain a small gap, by changing the mix of "
    "sexes. No mix can give an overall mean that is lower than both."
)
chapter.table("Text: the T-scores", averages, caption, on="arithmetic")
count = text["Count"]
reasons = count["Earlier hip fracture or surgery":"No surgery"].sum()
sums = {"Excluded": reasons, "Eligible": count["Admitted"] - reasons, "Enrolled": women + men}
sums["Questionnaire variables"] = len(matched.VARIABLES)
chapter.table(
    "Text: the counts",
    point_values({row: {"Count": n} for row, n in sums.items()}),
    "Each from its parts.",
    on="arithmetic",
)

# %% tags=["setup"]
signs = 1 - 2 * ((np.arange(2**10)[:, None] >> np.arange(10)) & 1)
possible = np.unique(wilcoxon(signs * np.arange(1, 11), method="approx", axis=1).pvalue)
nearest = {
    f"{row}: nearest possible": {measure: possible[abs(possible - text.loc[row, measure]).argmin()]}
    for row, measure in [("Screened, modelling", "HL p"), ("Screened, testing", "HL p")]
}
caption = (
    f"Without ties, ten folds allow only certain p-values under Wilcoxon's normal approximation. The smallest, "
    f"{possible[0]:.5f}, arises whenever one model wins every fold, by however little. Rounding, tied differences or the "
    "exact test would each explain the paper's p < 0.005."
)
chapter.table("Text: possible p-values", point_values(nearest), caption, on="arithmetic")
fewest, most = text.loc[["Fewest", "Most"], "Pairs in a test fold"].astype(int)
fractions = np.concatenate([np.arange(size + 1) / size for size in range(2 * fewest, 2 * most + 1, 2)])
quoted = text[["ANN accuracy", "CLR accuracy"]].dropna().rename(lambda row: f"{row}: nearest possible")
caption = (
    f"Accuracies that a fold of {fewest} to {most} whole pairs can give. A fold of 43 people gives {30 / 43:.3f} and "
    f"{28 / 43:.3f}; one person left out of such a fold, or a divided pair, would explain it."
)
chapter.table(
    "Text: possible accuracies",
    point_values(quoted.map(lambda value: fractions[abs(fractions - value).argmin()])),
    caption,
    on="arithmetic",
)

# %% [markdown]
# ## A fair test
#
# The cut-offs and variables appear to have been chosen once, on all pairs, so each test fold helped to choose them. That
# flatters both models alike. And the ten folds overlap, above all the modelling sets, while Wilcoxon's test takes them
# for independent. We make two worlds where we know the truth. In one the effects simply add, as CLR assumes; the authors
# report finding no interactions. In the other, two pairs of factors interact very strongly, and the ANN ought to win.
# To show how much there is to gain, a third model is CLR told which pairs those are.


# %%
def fold_risks(cohort, splits, seed, nested):
    once = None if nested else choose(cohort)
    for train, _ in splits:
        cuts, _, chosen = once or choose(cohort.take(train))
        X = cuts.transform(cohort.X[chosen["Screened"]])
        risks = both_risks(X, cohort, train, seed)
        if not own:
            told = {f"{a} and {b}": cohort.X[a] * cohort.X[b] for a, b in matched.INTERACTING.items()}
            told |= {name: cohort.X[name] for pair in matched.INTERACTING.items() for name in pair}
            risks["CLR, told"] = clr_risks(X.assign(**told), cohort, train)
        yield risks


def fairly(cohort, splits, risks):
    """The book's fair protocol, from risks that are already out of fold."""
    risks = [
        {BASE_RATE: np.full(len(cohort.y), cohort.y[train].mean())} | fold
        for (train, _), fold in zip(splits, risks, strict=True)
    ]
    predictions = {model: [] for model in risks[0]}
    for (_, test), fold in zip(splits, risks, strict=True):
        for model, risk in fold.items():
            matched_risk = cohort.sets is not None and within_sets(
                log_odds(risk[test]), cohort.y[test], cohort.sets[test]
            )
            predictions[model].append(risk[test] if cohort.sets is None else matched_risk)
    return OutOfFold(cohort.y, splits, predictions, cohort.y.mean(), cohort.sets)


def one_study(seed, **truth):
    cohort, table = draw(seed, **truth), {}
    splits = make_folds(cohort.y, cohort.groups, folds, random_state=seed)
    for protocol, nested in {"As published": False, "Nested": True}.items():
        risks = list(fold_risks(cohort, splits, seed, nested))
        line = table[protocol] = {}
        for side, part in enumerate(["modelling", "testing"]):
            areas = pd.DataFrame(
                {model: auc(cohort.y[split[side]], risk[split[side]]) for model, risk in fold.items()}
                for split, fold in zip(splits, risks, strict=True)
            )
            gain = areas["ANN"] - areas["CLR"]
            line[f"Wilcoxon, {part}"] = gain.mean() > 0 and signed_rank_p(gain) < 0.05
        fair = (
            fairly(cohort, splits, [{model: fold[model] for model in ("CLR", "ANN")} for fold in risks])
            .compare("CLR")
            .loc["ANN"]
            .iloc[0]
        )
        line |= {
            **areas.mean(),
            "ANN less CLR": gain.mean(),
            "Fair protocol": fair["ours"] > 0 and fair["p_value"] < 0.05,
        }
    table["Optimism"] = {model: table["As published"][model] - table["Nested"][model] for model in ("CLR", "ANN")}
    return table


truths = {"Your file": {}} if own else {"Additive": {}, "Interactions": {"interaction": interaction}}
studies = {truth: repeat(one_study, 1 if own else repeats, seed, **settings) for truth, settings in truths.items()}

# %% tags=["setup"]
studies = pd.concat(
    table.rename(lambda row, truth=truth: f"{truth}, {row.lower()}", level="row") for truth, table in studies.items()
)
areas = over_repeats(studies.filter(["CLR", "ANN", "ANN less CLR", "CLR, told"]).astype(float))
caption = (
    "Test AUROC of the screened model. “Nested” repeats the cuts and the screen inside each fold; optimism is the gap."
)
chapter.table("Optimism", areas, caption)
wins = shares(studies[["Wilcoxon, modelling", "Wilcoxon, testing", "Fair protocol"]])
chapter.table(
    "How often the ANN is declared the winner",
    wins,
    "The share of cohorts with p < 0.05 in its favour. The last column is fair only in the nested rows. It is the more cautious test, so it can miss a real but small lead.",
)
if not own:
    say(
        f"When effects only add, the paper's protocol declares the ANN the winner in "
        f"{wins.loc[('Additive, as published', 'Wilcoxon, modelling'), 'ours']:.0%} of cohorts on the modelling sets and "
        f"{wins.loc[('Additive, as published', 'Wilcoxon, testing'), 'ours']:.0%} on the testing sets. The authors "
        "themselves warn that modelling sets favour the ANN. With interactions, "
        f"its nested AUROC differs from CLR's by {areas.loc[('Interactions, nested', 'ANN less CLR'), 'ours']:+.3f}. A "
        "screen of one variable at a time can drop a factor that matters only in company, and the ANN then never sees it."
    )
nested = fairly(pairs, splits, list(fold_risks(pairs, splits, seed, nested=True)))
measures = ["AUC", "Brier score", "Calibration slope"]
chapter.table("Nested, within pairs", nested.summary(measures), "Our first cohort under the book's fair protocol.")
chapter.curves("Nested curves", pairs.y, nested.risks.drop(columns=BASE_RATE))

# %% [markdown]
# ## On real people
#
# GLOW followed women for a year; each of 119 with *any* fracture is matched on age to one without. From NHANES we match
# each person aged 50 or over who recalls a *past* hip fracture, and had a scan after it, to one of the same age and sex.
# Both are sampled on the outcome. They test the methods, on uncut measurements, and not the paper's fitted model.

# %%
cohorts = []
if chapter.needs("glow", "GLOW's pairs"):
    cohorts.append(public.glow(matched=True))
if chapter.needs("nhanes", "NHANES pairs"):
    cohorts.append(nhanes.matched_hip_fractures(seed).sample(rows, seed))
if not cohorts:
    say("In their place: women with infertility, each matched to two controls, with past abortions as predictors.")
    cohorts.append(public.infert())
models = {"CLR": prepared(ConditionalLogisticRegression(alpha=1e-3)), "ANN": prepared(network(seed))}
real = [cross_validate(models, each.X, each.y, sets=each.sets, n_repeats=cv_repeats, seed=seed) for each in cohorts]

# %% tags=["setup"]
for cohort, result in zip(cohorts, real, strict=True):
    say(cohort.describe())
    table = pd.concat([result.summary(measures), result.compare("CLR")])
    chapter.table(
        cohort.name,
        table,
        "AUC is how often a case outranks their own matched control; the difference is from CLR.",
        on=cohort,
    )
    chapter.curves(f"{cohort.name}: curves", cohort.y, result.risks.drop(columns=BASE_RATE), on=cohort)

# %% [markdown]
# ## The claims, and how we judge them
#
# With its tables missing from our copy, a simulation on assumed effects cannot judge the paper's own comparison, so we judge the general
# claim on the real matched cohorts. The ANN *discriminates* or *predicts risks* better if it beats CLR on concordance, or on
# the Brier score, in every cohort (p under 0.05). The first is not supported if no cohort's interval reaches a gain of
# 0.02, and the second if none reaches 0.005. The Brier score mixes calibration with discrimination, so it is a looser
# test than the paper's claim about calibration; the slopes are in the tables.
#
# The paper also concludes that clinical factors add to bone density, and that the risks are more personal than
# environmental. We built both into the simulation, so we cannot test them.
#
# The authors concede that their sample is too small for the Hosmer-Lemeshow
# test, that CLR had no interaction terms, and that their models need outside validation.

# %% tags=["setup"]
for quality, measure, sign, margin, keys in [
    ("discriminates", "AUC", 1, 0.02, "AUROC p"),
    ("predicts risks", "Brier score", -1, 0.005, "HL p"),
]:
    gaps = pd.concat([result.compare("CLR", measure) for result in real])
    better = ((sign * gaps["ours"] > 0) & (gaps["p_value"] < 0.05)).all()
    found = "; ".join(
        f"{gap.ours:+.3f} ({gap.low:+.3f} to {gap.high:+.3f}) in {each.name.split(',')[0]}"
        for each, gap in zip(cohorts, gaps.itertuples(), strict=True)
    )
    chapter.claim(
        f"A neural network (ANN) {quality} better than regression (CLR)",
        judge(better, not better and (sign * gaps[["low", "high"]]).max(axis=None) < margin),
        f"Our copy lacks the paper's tables. On real matched sets the ANN's {measure} differs from CLR's by {found}.",
        cohorts[0].name,
        chapter.results("Text", point_values(p_values.add_suffix(" p")[[keys]])),
        on=cohorts[0],
    )
if not own:
    tested = density.xs("AUROC", level="measure")["ours"]
    chapter.claim(
        f"Bone density alone gives an AUROC of {text.loc['Bone density alone, testing', 'AUROC']}",
        "cannot tell",
        f"The T-scores by sex give {tested['Bone density alone, testing']:.2f} and the overall ones "
        f"{tested['Bone density alone, testing: overall T-scores']:.2f}. The two accounts cannot both be right: the "
        f"controls by sex average {averages.loc[('All, controls', 'T-score'), 'ours']:.2f}, printed as "
        f"{text.loc['All, controls', 'T-score']}.",
        "Text: bone density alone",
        chapter.results("Text", density.loc[:, ["AUROC"], :], from_text),
        on=from_text,
    )

# %% [markdown]
# ## Where we departed from the paper
#
# | The paper | Here | Why |
# |---|---|---|
# | 217 real pairs | Simulated, with assumed and independent effects | The records are private and our copy lacks Table 1 |
# | 16 and 6 variables | As many as the protocol selects (`variables`) | The selection is part of what we test |
# | "Major diseases" is a result but not a listed question | It replaces headache among the 66 | The count stays at 66 |
# | Names activity, peak flow and grip among its cut measurements | Left out | They are not among its 66 |
# | Does not name the test for removal | Likelihood ratio | One of SPSS's three |
# | Codes missing as 2 | A category for CLR; the number 2 for the ANN | The text describes both |
# | CLR gives a score, yet HL needs probabilities | A logistic curve fitted on the modelling set | The paper does not say |
# | HL in ten groups | Tied risks are split at random | Bone density alone has three risks at most |
# | Plain CLR | A penalty of 0.001 inside folds | Chance separation would stop a fold |
# | Youden cut-offs for sensitivity and accuracy | Chosen on the set being scored | As its Figure 2 is described; this flatters both |
# | Searches the hidden units | Searched once; then `hidden_units` | Keeps the repeats affordable |
# | Both model sizes | The fair test uses the screened one | That is where the paper finds most |
#
# ## Exercises
#
# **1.** Enter bone density into CLR as the number 0, 1 or 2, with 2 for missing. What happens, and why would the ANN not
# mind?

# %% tags=["answer"]
gappy = matched.simulate(seed, {"missing_scans": 0.3})[0]
X, everyone = YoudenCuts().fit_transform(gappy.X[["T-score"]], gappy.y), np.arange(len(gappy.y))
as_category, as_number = (auc(gappy.y, clr_risks(table, gappy, everyone)) for table in (X, X.astype(int)))
say(
    f"With 30% of scans missing, AUROC is {as_category:.2f} as a category and {as_number:.2f} as a number. A straight "
    "line must take “missing” for worse than “low”, while a network can bend. Coding alone could hand the ANN a win."
)

# %% [markdown]
# **2.** Shuffle who is the case in each pair, and choose variables as the paper does. How good does the model look?

# %% tags=["answer"]
noise = matched.simulate(seed)[0]
noise = replace(noise, y=noise.y ^ np.random.default_rng(seed).integers(0, 2, len(noise.y))[noise.sets])
noise_cuts, _, lucky = choose(noise)
X = noise_cuts.transform(noise.X[lucky["Screened"]])
looks = [auc(noise.y[test], clr_risks(X, noise, train)[test]) for train, test in make_folds(noise.y, noise.sets, 10)]
say(
    f"{len(lucky['Screened'])} variables pass the screen, and the “test” AUROC is {np.mean(looks):.2f}. The truth is 0.5. "
    "Each test fold helped to pick the variables that suit it."
)

# %% [markdown]
# **3.** Give one model a lead of 0.0001 in each of ten folds. What does Wilcoxon's test say?

# %% tags=["answer"]
say(
    f"p = {signed_rank_p(0.0001 + 1e-6 * np.arange(10)):.3f}. The test sees only signs and ranks, not whether a lead "
    "matters. Modelling sets share most of their people, so a lead in one tends to appear in all ten."
)
