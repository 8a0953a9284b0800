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
#     quick:
#       cv_repeats: 1
#       folds: 6
#       hidden_step: 10
#       inner_repeats: 1
#       repeats: 2
#       rows: 300
#       scan_repeats: 3
#       starts: 3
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
scan_repeats: CountOrProfile = None  # simulated cohorts for bone density alone
cv_repeats: CountOrProfile = None  # rounds of five folds, in the fair test of the first cohort and of real people
rows: LimitOrProfile = None  # the most rows taken from any cohort; 0 takes everyone
folds: FoldsOrProfile = None  # in the paper's protocol, which has ten
hidden_units: Count = 8  # the paper's choice
hidden_step: CountOrProfile = None  # the search tries 5 to 25 hidden units in these steps
starts: CountOrProfile = None  # random starts for each network of the ensemble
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

from fracturebook.evaluation import cross_validate, make_folds, prepared
from fracturebook.models import (
    ANNEnsembleClassifier,
    ConditionalLogisticRegression,
    forward_stepwise,
    univariate_screen,
)
from fracturebook.models.dichotomiser import YoudenCuts
from fracturebook.papers import shared
from fracturebook.papers.matched_ann import (
    arithmetic,
    as_published,
    claims,
    cohorts,
    density,
    exercises,
    fair,
    protocol,
    simulator,
    studies,
)
from fracturebook.papers.matched_ann.screen import CutAndScreen, as_inputs
from fracturebook.report import Chapter, check
from fracturebook.runner import check_parameters

# %% [markdown]
# First we check the parameters, and see the sizes of this run.

# %%
sizes = check_parameters("matched_ann", globals())
vars(sizes)

# %% [markdown]
# ## The data
#
# The records are private, and **Tables 1 to 3 are missing from our copy of the paper**, along with its figures and its
# authors' names. The text gives ages, and bone density as a T-score, by sex. It names the variables that mattered, but
# not how much. So we simulate its 66 variables in 12 categories with effects that we assume, and nothing that depends on
# them can confirm or refute the paper. Only bone density on its own rests on published figures.
#
# `pairs.X` holds the variables, and `pairs.y` is 1 for a case and 0 for a control. If you set `data_file`, your own
# table takes the place of the simulated one.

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
chapter.show(shared.described(pairs), cohorts.how_simulated(pairs, fixed, seed))

# %% [markdown]
# A case and their control share a label in `sets`. CLR compares people only within a set, so whatever they were matched
# on cancels out. How many sets are there?

# %%
sets = protocol.sets_of(pairs)
len(np.unique(sets))

# %% [markdown]
# ## The method
#
# The paper has five steps. We run each of them once, below.

# %%
chapter.show(as_published.PROCEDURE)

# %% [markdown]
# ## As published
#
# ### The risk factors
#
# Every measurement is cut in two at its *Youden index*, the point that best separates cases from controls. It becomes 1
# on the cases' side, 0 on the other, and 2 if it is missing. Here is the share coded 1, for the last few variables.

# %%
cuts = YoudenCuts().fit(pairs.X, pairs.y)
coded = cuts.transform(pairs.X)
role = np.where(pairs.y == 1, "Cases", "Controls")
(coded == 1).groupby(role).mean().T.tail().round(2)

# %% [markdown]
# Next comes a *screen*: one CLR for each variable on its own. An odds ratio above 1 means that it is commoner in cases,
# and NaN that there are too few people to estimate it.

# %%
alone = univariate_screen(coded, pairs.y, sets)
alone.nsmallest(5, "p_value")[["odds_ratio", "low", "high", "p_value"]].round(4)

# %% [markdown]
# Variables with p up to 0.1 make the larger model, which we call *screened*. The paper had 16. If none passes, we keep
# the best.

# %%
passes = alone["p_value"] <= max(0.1, alone["p_value"].min())
screened = list(alone.loc[passes, "column"].unique())
len(screened)

# %% [markdown]
# *Stepwise selection* then adds them one at a time, for as long as one improves on those already in. That makes the
# smaller model, which we call *final*. The paper had 6.

# %%
final = forward_stepwise(coded[screened], pairs.y, sets) or screened[:1]
list(final)

# %% [markdown]
# We go on with these two lists, or with the paper's own if `variables` is `"named"`.

# %%
larger, smaller = simulator.named_variables() if variables == "named" else (screened, final)
chosen = {"Screened": larger, "Final": smaller}
chapter.show(as_published.risk_factors(pairs, alone, chosen))

# %% [markdown]
# Each list gives a table of inputs. `as_inputs` leaves the codes alone, but gives any text a yes/no column for each
# level. We count the rows and columns of the larger table.

# %%
inputs = {size: as_inputs(coded[names], cuts) for size, names in chosen.items()}
X = inputs["Screened"]
len(X), len(X.columns)

# %% [markdown]
# ### CLR against ANN
#
# The paper has two models. Its ANN is the mean of many small networks, each the best of several random starts. We give
# CLR a trace of penalty, so that it can be fitted even if a rare factor happens to pick out the cases.
#
# Add any scikit-learn classifier here, such as `models["Mine"] = prepared(GaussianNB())` after importing it. It joins
# the comparisons below, and the claims still judge the paper's two.

# %% tags=["models"]
models = {
    "CLR": ConditionalLogisticRegression(alpha=1e-3),
    "ANN": ANNEnsembleClassifier(hidden_units, n_starts=sizes.starts, n_repeats=sizes.inner_repeats, random_state=seed),
}
list(models)

# %% [markdown]
# The pairs are dealt into folds, and no pair is divided. Each fold in turn is the *testing* set, and the others are the
# *modelling* set. Take the first.

# %%
splits = make_folds(pairs.y, pairs.groups, sizes.folds, random_state=seed)
train, test = splits[0]
len(train), len(test)

# %% [markdown]
# Fit CLR on the modelling set, and score it on the testing set. AUROC, the paper's name for AUC, is how often a case
# gets a higher score than a control. A coin gets 0.5. For CLR, "missing" is a category with a column of its own.

# %%
indicators = pd.get_dummies(X, drop_first=True)
clr = clone(models["CLR"]).fit(indicators.iloc[train], pairs.y[train], groups=sets[train])
roc_auc_score(pairs.y[test], clr.decision_function(indicators.iloc[test]))

# %% [markdown]
# Now the ANN. It holds some of the modelling set back to decide when to stop training, and `groups` keeps pairs whole
# there too.

# %%
modelling = pairs.take(train)
ann = clone(models["ANN"]).fit(X.iloc[train], modelling.y, groups=modelling.groups)
roc_auc_score(pairs.y[test], ann.predict_proba(X.iloc[test])[:, 1])

# %% [markdown]
# One small fold says little. `predict_folds` makes those same fits for every fold and model, and `score_folds` scores
# them. Here is the screened model's AUROC in each testing set.

# %%
risks = {size: protocol.predict_folds(models, table, pairs, splits, seed) for size, table in inputs.items()}
by_fold = {size: protocol.score_folds(pairs.y, splits, risks[size], seed) for size in inputs}
tested = by_fold["Screened"].xs("testing", level="part")["AUROC"].unstack("model")
tested.round(3)

# %% [markdown]
# The paper asks whether one model leads too regularly for chance, by Wilcoxon's signed-rank test on those columns. It
# calls a p-value under 0.05 significant.

# %%
lead = tested["ANN"] - tested["CLR"]
float(wilcoxon(lead, method="approx").pvalue) if lead.any() else "The models tie in every fold."

# %% [markdown]
# It does the same for both model sizes, both sets and six measures. The Hosmer-Lemeshow statistic (HL, lower is better)
# and the intraclass correlation (ICC, higher is better) both compare predicted with observed shares of cases in ten
# groups.

# %%
p_values = as_published.p_values(pairs, by_fold)
chapter.show(as_published.mean_scores(pairs, by_fold), p_values, as_published.single_folds(pairs, by_fold["Final"]))

# %% [markdown]
# Its figures show one fold. A better model bows further to the top left in an ROC panel, and follows the diagonal in a
# calibration panel.

# %%
chapter.show(as_published.first_fold_curves(pairs, splits, risks))

# %% [markdown]
# ### The size of the network
#
# The paper tried 5 to 25 hidden units, and does not say how it judged them. We use the networks' validation error.

# %%
chapter.show(as_published.hidden_unit_search(models["ANN"], X, pairs, sizes.hidden_step))

# %% [markdown]
# ### What can be checked
#
# Bone density alone needs only the published T-scores, and our assumption about missing scans. But the text gives two
# accounts of them, by sex and overall. So we run the protocol with that one variable on fresh cohorts from each.

# %%
scans = density.over_cohorts(
    models["CLR"], pairs, fixed, repeats=sizes.scan_repeats, rows=sizes.rows, folds=sizes.folds, seed=seed
)
chapter.show(density.exhibits(scans, pairs))

# %% [markdown]
# Some checks need no data at all. Do the paper's totals follow from their parts?

# %%
chapter.show(arithmetic.t_scores(), arithmetic.counts())

# %% [markdown]
# And could ten folds of about 21 pairs give the p-values and accuracies that it prints?

# %%
chapter.show(arithmetic.possible_p_values(), arithmetic.possible_accuracies())

# %% [markdown]
# ## A fair test
#
# Look back at the order of our cells. As the paper appears to have done, we chose the cut-offs and the variables on all
# pairs, and made the folds afterwards. So each testing set helped to choose them, which flatters both models alike.
#
# The remedy is a pipeline. `CutAndScreen` is the cuts and the screen as one step, and a pipeline learns its steps from
# the training rows alone. We call this *nested*. (`suited_to` matters only for a file with no matched sets, where it
# puts ordinary logistic regression in CLR's place.)

# %%
screen = CutAndScreen(p_value=0.1, keep=larger if variables == "named" else None, matched=pairs.sets is not None)
pipelines = {name: make_pipeline(screen, model) for name, model in fair.suited_to(pairs, models).items()}
nested = cross_validate(pipelines, pairs, n_repeats=sizes.cv_repeats, seed=seed)
nested.summary(["AUC"]).round(3)

# %% [markdown]
# `cross_validate` is the book's fair protocol. With matched sets, its AUC is how often a case outranks their own
# control. `low` to `high` is a 95% interval.
#
# There is a second flaw. The folds' models share most of their training rows, yet Wilcoxon's test takes them for
# independent. `compare` allows for that. Its answer is *better*, *worse*, *no useful gain* or *cannot tell*.

# %%
nested.compare("CLR", rivals=["ANN"])[["ours", "low", "high", "answer"]].round(3)

# %% [markdown]
# The same run, with two measures of the risks themselves. A lower Brier score is better, and the ideal slope is 1.

# %%
chapter.show(fair.on_pairs(pairs, nested))

# %% [markdown]
# ### Which protocol finds the truth?
#
# One cohort could be luck, so we run both protocols on many, in two worlds where we know the truth. In one the effects
# simply add, as CLR assumes; the authors report finding no interactions. In the other, two pairs of factors interact
# very strongly, and the ANN ought to win. To show how much there is to gain, a third model is CLR told which pairs those
# are.

# %%
how_many = {"repeats": sizes.repeats, "rows": sizes.rows, "folds": sizes.folds}
runs = studies.run(models, screen, pairs, fixed, interaction=interaction, seed=seed, **how_many)
chapter.show(studies.exhibits(runs, pairs))

# %% [markdown]
# ## On real people
#
# GLOW followed women for a year; each of 119 with *any* fracture is matched on age to one without. From NHANES we match
# each person aged 50 or over who recalls a *past* hip fracture, and had a scan after it, to one of the same age and sex.
# Both are sampled on the outcome. They test the methods, on uncut measurements, and not the paper's fitted model.

# %%
has_glow = chapter.needs("glow", "GLOW's pairs")
has_nhanes = chapter.needs("nhanes", "NHANES pairs")
real = cohorts.real(has_glow, has_nhanes, sizes.rows, seed)
[cohort.name for cohort in real]

# %% [markdown]
# `prepared` puts a step before each model that fills gaps, scales numbers and turns text into yes/no columns. The fair
# protocol is the same.

# %%
uncut = {name: prepared(model) for name, model in models.items()}
results = [cross_validate(uncut, cohort, n_repeats=sizes.cv_repeats, seed=seed) for cohort in real]
chapter.show(fair.on_real_people(real, results))

# %% [markdown]
# ## The claims, and how we judge them
#
# With its tables missing from our copy, a simulation on assumed effects cannot judge the paper's own comparison. So we
# judge the general claim on the real matched cohorts. The Brier score mixes calibration with discrimination, so it is a
# looser test than the paper's claim about calibration; the slopes are in the tables.
#
# The paper also concludes that clinical factors add to bone density, and that the risks are more personal than
# environmental. We built both into the simulation, so we cannot test them.
#
# The authors concede that their sample is too small for the Hosmer-Lemeshow test, that CLR had no interaction terms, and
# that their models need outside validation.

# %%
chapter.show(claims.ann_against_clr(real, results, p_values), claims.density_alone(scans, pairs))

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
# everyone, as in the paper. Give `cross_validate` the model `{"CLR": ConditionalLogisticRegression(alpha=1e-3)}`, then
# `lucky`, `noise.y` and `sets=noise.sets`, and nothing else. What AUC does its `summary` give CLR? What should it be?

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
