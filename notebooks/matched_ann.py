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
#       claim_seeds: 5
#       cv_repeats: 10
#       folds: 10
#       hidden_step: 1
#       inner_repeats: 2
#       repeats: 100
#       rows: 0
#       scan_repeats: 200
#       scan_seeds: 5
#       starts: 15
#       study_starts: 15
#     quick:
#       claim_seeds: 1
#       cv_repeats: 1
#       folds: 6
#       hidden_step: 10
#       inner_repeats: 1
#       repeats: 2
#       rows: 300
#       scan_repeats: 3
#       scan_seeds: 1
#       starts: 3
#       study_starts: 3
#     standard:
#       claim_seeds: 5
#       cv_repeats: 2
#       folds: 10
#       hidden_step: 1
#       inner_repeats: 2
#       repeats: 12
#       rows: 2000
#       scan_repeats: 40
#       scan_seeds: 5
#       starts: 15
#       study_starts: 3
# ---

# %% [markdown]
# # Hip fracture in matched pairs
#
# *Hip fracture risk assessment: artificial neural network outperforms conditional logistic regression in an age- and
# sex-matched case control study.* BMC Musculoskeletal Disorders 14:207,
# [doi:10.1186/1471-2474-14-207](https://doi.org/10.1186/1471-2474-14-207). Our copy lacks the authors' names.

# %% tags=["parameters"]
from fracturebook.papers.matched_ann.parameters import LogOddsRatio, Variables
from fracturebook.parameters import (
    Count,
    CountOrProfile,
    FoldsOrProfile,
    LimitOrProfile,
    Names,
    OddsRatioOrDrawn,
    Profile,
    Seed,
    ShareOrDrawn,
)

profile: Profile = "quick"  # "standard" gives the book's findings; a size that is None follows the profile
seed: Seed = 0
repeats: CountOrProfile = None  # simulated cohorts for each truth in the fair test
claim_seeds: CountOrProfile = None  # seeds at which the ANN meets CLR on real people
scan_seeds: CountOrProfile = None  # seeds at which the two claims on bone density are judged
scan_repeats: CountOrProfile = None  # simulated cohorts for bone density alone
cv_repeats: CountOrProfile = None  # rounds of five folds, in the fair test of the first cohort and of real people
rows: LimitOrProfile = None  # the most rows taken from any cohort; 0 takes everyone
folds: FoldsOrProfile = None  # in the paper's protocol, which has ten
hidden_units: Count = 8  # the paper's choice
hidden_step: CountOrProfile = None  # the search tries 5 to 25 hidden units in these steps
starts: CountOrProfile = None  # random starts for each network of the ensemble
study_starts: CountOrProfile = None  # the same, in the repeated studies of the fair test
inner_repeats: CountOrProfile = None  # rounds of ten inner folds
variables: Variables = "selected"  # by the protocol, or "named" for the paper's own 16 and 6
interaction: LogOddsRatio = 5.0  # of each of two interactions, in the truth that has them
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
import numpy as np
import pandas as pd
from scipy.stats import wilcoxon
from sklearn.base import clone
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline

from fracturebook.evaluation import cross_validate, make_folds
from fracturebook.models import (
    ANNEnsembleClassifier,
    ConditionalLogisticRegression,
    forward_stepwise,
    univariate_screen,
)
from fracturebook.models.dichotomiser import YoudenCuts
from fracturebook.papers import appraisal, shared
from fracturebook.papers.matched_ann import (
    arithmetic,
    as_published,
    claims,
    cohorts,
    contests,
    density,
    exercises,
    fair,
    opening,
    protocol,
    scanned,
    simulator,
    studies,
)
from fracturebook.papers.matched_ann.screen import CutAndScreen, as_inputs
from fracturebook.report import Chapter, check
from fracturebook.runner import check_parameters

# %% [markdown]
# ## The data
#
# The records are private, and **our copy lacks Tables 1 to 3**. The text gives ages and bone density (T-scores), and
# names the variables that mattered. We simulate all 66 with assumed effects, which teach the method and decide nothing.
# The [glossary](../book/glossary.md) explains the terms.

# %%
sizes = check_parameters("matched_ann", globals())
vars(sizes)

# %%
fixed = {
    "strong_odds_ratio": strong_odds_ratio,
    "weak_odds_ratio": weak_odds_ratio,
    "exposure": exposure,
    "missing_scans": missing_scans,
}
yours = shared.own_cohort(
    data_file, outcome, positive, drop=drop, columns=columns, strata=strata, case_control=case_control
)
pairs = (yours or simulator.simulate(seed, fixed)[0]).sample(sizes.rows, seed)
cohorts.check_settings(pairs, sizes.folds, fixed, variables)
chapter = Chapter("matched_ann", "Hip fracture in matched pairs", sizes, pairs)
chapter.show(shared.described(pairs))

# %% [markdown]
# ## The method
#
# [Conditional logistic regression](../book/conditional_logistic.md) (CLR) compares people only within their matched
# set. The paper cuts each measurement where it best separates cases from controls, coding 0, 1, or 2 for missing. Then
# it *screens*: one CLR for each variable.

# %%
sets = protocol.sets_of(pairs)
cuts = YoudenCuts().fit(pairs.X, pairs.y)
coded = cuts.transform(pairs.X)
alone = univariate_screen(coded, pairs.y, sets)
alone.groupby("column")["p_value"].min().nsmallest(3).to_frame()

# %% [markdown]
# Variables with p up to 0.1 make the *screened* model; the paper had 16. Stepwise selection adds them while one still
# helps, making the *final* model; the paper had 6.

# %%
passes = alone["p_value"] <= max(0.1, alone["p_value"].min())  # if none passes, keep the best
screened = list(alone.loc[passes, "column"].unique())
final = forward_stepwise(coded[screened], pairs.y, sets) or screened[:1]
larger, smaller = simulator.named_variables() if variables == "named" else (screened, final)
chosen = {"Screened": larger, "Final": smaller}
len(larger), len(smaller)

# %% [markdown]
# CLR's rival is an [artificial neural network](../book/ann_ensemble.md) (ANN), the mean of many small ones. Add any
# classifier here, such as `models["Mine"] = prepared(GaussianNB())` after importing both.

# %% tags=["models"]
models = {
    "CLR": ConditionalLogisticRegression(alpha=1e-3),
    "ANN": ANNEnsembleClassifier(hidden_units, n_starts=sizes.starts, n_repeats=sizes.inner_repeats, random_state=seed),
}
list(models)

# %% [markdown]
# Whole pairs are dealt into folds. Each in turn is the *testing* set, and the rest the *modelling* set. Here is
# CLR's first AUROC (or AUC): how often a case outscores a control.

# %%
inputs = {size: as_inputs(coded[names], cuts) for size, names in chosen.items()}
splits = make_folds(pairs.y, pairs.groups, sizes.folds, random_state=seed)
train, test = splits[0]
indicators = pd.get_dummies(inputs["Screened"], drop_first=True)  # "missing" gets a column of its own
clr = clone(models["CLR"]).fit(indicators.iloc[train], pairs.y[train], groups=sets[train])
roc_auc_score(pairs.y[test], clr.decision_function(indicators.iloc[test]))

# %% [markdown]
# Now the ANN. It holds some pairs back to decide when to stop training.

# %%
X = inputs["Screened"]
modelling = pairs.take(train)
ann = clone(models["ANN"]).fit(X.iloc[train], modelling.y, groups=modelling.groups)
roc_auc_score(pairs.y[test], ann.predict_proba(X.iloc[test])[:, 1])

# %% [markdown]
# The paper does this for every fold. Wilcoxon's test then asks whether one model leads too regularly for chance.

# %%
risks = {size: protocol.predict_folds(models, table, pairs, splits, seed) for size, table in inputs.items()}
by_fold = {size: protocol.score_folds(pairs.y, splits, risks[size], seed) for size in inputs}
tested = by_fold["Screened"].xs("testing", level="part")["AUROC"].unstack("model")
lead = tested["ANN"] - tested["CLR"]
float(wilcoxon(lead, method="approx").pvalue) if lead.any() else "The models tie in every fold."

# %% [markdown]
# ## As published
#
# One result needs no assumed effects: bone density alone. The text gives T-scores by sex and overall, so we simulate
# from each, assuming bell curves and some missing scans.

# %%
scans = density.over_cohorts(
    models["CLR"], pairs, fixed, repeats=sizes.scan_repeats, rows=sizes.rows, folds=sizes.folds, seed=seed
)
chapter.show(density.discrimination(scans, pairs), arithmetic.t_scores())

# %% [markdown]
# ## A fair test
#
# As the paper appears to, we chose cuts and variables before making folds, which flatters both models. A pipeline
# learns them from the training rows alone; we call that *nested*. Our protocol also scores within matched sets, and
# allows for folds that share training rows.

# %%
screen = CutAndScreen(p_value=0.1, keep=larger if variables == "named" else None, matched=pairs.sets is not None)
pipelines = {name: make_pipeline(screen, model) for name, model in fair.suited_to(pairs, models).items()}
nested = cross_validate(pipelines, pairs, n_repeats=sizes.cv_repeats, seed=seed)
chapter.show(fair.on_pairs(pairs, nested))

# %% [markdown]
# Is our protocol the better judge? We try both in two invented worlds. Where effects add, as CLR assumes, a win for the
# ANN is false. Where factors interact strongly, it has room to win. The authors warn that modelling sets may flatter
# it, and [Testing the test](protocol.ipynb) finds our power in matched sets low.

# %%
how_many = {"repeats": sizes.repeats, "rows": sizes.rows, "folds": sizes.folds}
lighter = models | {"ANN": clone(models["ANN"]).set_params(n_starts=sizes.study_starts)}  # to save time
runs = studies.run(lighter, screen, pairs, fixed, interaction=interaction, seed=seed, **how_many)
chapter.show(studies.winners(runs, pairs))

# %% [markdown]
# ## On real people
#
# Three cohorts, each sampled on its outcome, test the method.
#
# - **Veterans**: hip fracture, in a study of 218 cases to the paper's 217. Predictors are undated. Our sets, by age
#   and race, hold several cases and controls each.
# - **GLOW**: women with *any* fracture in the following year, paired on age.
# - **NHANES**: a recalled hip fracture from age 50, measured *afterwards*. We pair on age and sex.

# %%
downloaded = [name for name, section in cohorts.DATA_SETS.items() if chapter.needs(name, section)]
real = cohorts.real(downloaded, sizes.rows, seed)
chapter.show(cohorts.real_sizes(real))

# %% [markdown]
# The main contrast is the ANN against CLR, with the paper's cuts and screen, pooled. Among the veterans, cases have more
# gaps, so a gap can itself predict. We check by hiding the gaps behind other people's values.

# %%
recipes = {name: make_pipeline(CutAndScreen(), model) for name, model in models.items()}
results = {name: cross_validate(recipes, real[name], n_repeats=sizes.cv_repeats, seed=seed) for name in real}
contest = contests.Contest(real, results, seed)
hidden = contests.with_gaps_hidden(contest, recipes, sizes.cv_repeats)
chapter.show(contests.discrimination(contest, hidden), contests.calibration(contest, hidden))

# %% [markdown]
# Do clinical factors add to the clinician's baseline, bone density? Only NHANES has scans; we give each case up to ten
# controls. Its factors include other fractures, steroids and smoking, but only BMI of the five that the paper kept.

# %%
seeds = range(seed, seed + sizes.scan_seeds)
draws = scanned.run(models["CLR"], "nhanes" in downloaded, sizes.rows, sizes.cv_repeats, seeds)
chapter.show(scanned.exhibits(draws))

# %% [markdown]
# ## The claims
#
# The title says that the ANN "outperforms" CLR; the conclusion, only that it "may". The authors concede that their
# sample is small for HL, that cuts may lose information, that CLR had no interaction terms, and that outside validation
# is needed. They also find risks more personal than environmental; none of our cohorts describes the home.

# %%
further = range(seed + 1, seed + sizes.claim_seeds)
again = [contests.run(recipes, cohorts.real(downloaded, sizes.rows, n), sizes.cv_repeats, n) for n in further]
evidence = claims.Evidence([contest, *again], hidden, draws, sizes.are_full)
p_values = as_published.p_values(pairs, by_fold)
chapter.show(claims.judged(evidence, p_values, scans, pairs))

# %%
chapter.conclude(opening.summary(evidence), contests.picture(contest, nested, pairs))

# %% [markdown]
# ## What a re-run cannot see
#
# MMSE is a test of memory and attention.

# %%
chapter.show(appraisal.appraisal("matched_ann"), arithmetic.size_beside_need())

# %% [markdown]
# ## Where we departed from the paper
#
# | The paper | Here | Why |
# |---|---|---|
# | Both model sizes | Fair tests use the screened one | The paper finds most there |
# | "Missing" only for bone density | For every variable with gaps | Real cohorts have more gaps |
# | Scores across pairs | Fair tests score within sets | Matching fixes who is compared |
#
# The appendix lists the rest.
#
# ## Exercises
#
# **1.** In `gappy`, three scans in ten are missing. `levels` holds its bone density as a category: 0, 1, or 2 for
# missing. Make that a plain number with `.astype(int)`, and fit `ConditionalLogisticRegression()` to everyone, with
# `groups=gappy.sets`. What is the AUROC of its scores on those same people? Why would the ANN not mind this coding?

# %% tags=["exercise"]
gappy = simulator.simulate(seed, {"missing_scans": 0.3})[0]
levels = YoudenCuts().fit_transform(gappy.X[["T-score"]], gappy.y)
my_result = None
check(my_result, exercises.missing_as_a_number, gappy, levels)

# %% [markdown]
# **2.** In `noise`, a coin decides who is the case in each pair. `lucky` holds the variables that pass the screen on
# everyone, as the paper's appear to. Give `cross_validate` the model
# `{"CLR": ConditionalLogisticRegression(alpha=1e-3)}`, then `lucky`, `noise.y` and `sets=noise.sets`, and nothing else.
# What AUC does its `summary` give CLR? What should it be?

# %% tags=["exercise"]
noise = simulator.shuffled(seed)
lucky = CutAndScreen().fit_transform(noise.X, noise.y, groups=noise.sets)
my_result = None
check(my_result, exercises.chosen_on_noise, noise, lucky)

# %% [markdown]
# **3.** One model leads by about 0.0001 in each of ten folds. What p-value does `wilcoxon` give those leads, with
# `method="approx"`?

# %% tags=["exercise"]
leads = 0.0001 + 1e-6 * np.arange(10)
my_result = None
check(my_result, exercises.a_tiny_lead, leads)

# %% [markdown] tags=["appendix"]
# ## Appendix
#
# ### The paper's numbers against one another
#
# Do its totals follow from their parts? Could ten folds of about 21 pairs give its p-values and accuracies?

# %%
chapter.show(arithmetic.counts(), arithmetic.possible_p_values(), arithmetic.possible_accuracies())

# %% [markdown]
# ### The real cohorts in full
#
# Every model, with the paper's cuts and screen.

# %%
chapter.show(fair.in_full(real, results) or cohorts.real_sizes(real))

# %% [markdown]
# The next setting is ours, and judges no claim: every variable uncut and unscreened, with gaps filled by the median.

# %%
others = list(real.values()) or [cohorts.without_downloads(sizes.rows, seed)]
chapter.show(fair.uncut(models, others, sizes.cv_repeats, seed))

# %% [markdown]
# ### The lesson's cohort in full
#
# Unless you gave a file, whatever follows rests on effects that we assumed, and can neither confirm nor refute the paper.

# %%
chapter.show(as_published.PROCEDURE, cohorts.how_simulated(pairs, fixed, seed))

# %% [markdown]
# An odds ratio above 1 means that a variable is commoner in cases.

# %%
chapter.show(as_published.risk_factors(pairs, alone, chosen))

# %% [markdown]
# The paper compares both model sizes on both sets by six measures. The Hosmer-Lemeshow statistic (HL, lower is better)
# and the intraclass correlation (ICC, higher is better) compare predicted with observed shares of cases in ten groups.

# %%
chapter.show(as_published.mean_scores(pairs, by_fold), p_values, as_published.single_folds(pairs, by_fold["Final"]))
chapter.show(density.calibration(scans, pairs))

# %% [markdown]
# Its figures seem to show one fold. A better model bows further to the top left in an ROC panel, and follows the
# diagonal in a calibration panel. The nested run's curves come last.

# %%
chapter.show(as_published.first_fold_curves(pairs, splits, risks), fair.nested_curves(pairs, nested))

# %% [markdown]
# The paper tried 5 to 25 hidden units, and does not say how it judged them. We use the networks' validation error.

# %%
chapter.show(as_published.hidden_unit_search(models["ANN"], X, pairs, sizes.hidden_step))

# %% [markdown]
# How much does choosing variables before the folds flatter a model? "CLR, told" knows which factors interact, and shows
# how much there is to gain. A screen of one variable at a time can drop a factor that matters only in company, and the
# ANN then never sees it. The authors report finding no interactions.

# %%
chapter.show(studies.optimism(runs, pairs))

# %% [markdown]
# ### Smaller departures
#
# | The paper | Here | Why |
# |---|---|---|
# | 16 and 6 variables | As many as the protocol selects (`variables`) | The selection is part of what we test |
# | 217 real pairs | Simulated, with assumed and independent effects | The records are private and our copy lacks Table 1 |
# | "Major diseases" is a result but not a listed question | It replaces headache among the 66 | The count stays at 66 |
# | Names activity, peak flow and grip among its cut measurements | Left out | They are not among its 66 |
# | Does not name the test for removal | Likelihood ratio | One of SPSS's three |
# | Codes missing as 2 | A category for CLR; the number 2 for the ANN | The text describes both |
# | CLR gives a score, yet HL needs probabilities | A logistic curve fitted on the modelling set | The paper does not say |
# | HL in ten groups | Tied risks are split at random | Bone density alone has three risks at most |
# | Plain CLR | A penalty of 0.001 inside folds | Chance separation would stop a fold |
# | Youden cut-offs for sensitivity and accuracy | Chosen on the set being scored | As its Figure 2 is described; this flatters both |
# | 15 random starts for each network | `study_starts` in the repeated studies | They judge the tests, not the network |
# | Searches the hidden units | Searched once; then `hidden_units` | Keeps the repeats affordable |
