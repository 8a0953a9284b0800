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
#       boosting_rounds: 50
#       cv_repeats: 3
#       inner_folds: 10
#       people: 0
#       real_folds: 10
#       repeats: 50
#       rows: 0
#       trees: 1000
#     quick:
#       boosting_rounds: 10
#       cv_repeats: 1
#       inner_folds: 3
#       people: 12000
#       real_folds: 2
#       repeats: 2
#       rows: 2000
#       trees: 20
#     standard:
#       boosting_rounds: 50
#       cv_repeats: 2
#       inner_folds: 10
#       people: 0
#       real_folds: 3
#       repeats: 10
#       rows: 0
#       trees: 200
# ---

# %% [markdown]
# # Hip fracture from insurance claims
#
# Engels and colleagues ([PLoS ONE 2020;15(5):e0232969](https://doi.org/10.1371/journal.pone.0232969)) predict hip
# fracture within four years for 288,086 older Germans. They blend seven models into a [super
# learner](../book/super_learner.md), and report frankly that it does no better than logistic regression.
# The [glossary](../book/glossary.md) explains the terms.

# %% tags=["parameters"]
from fracturebook.papers.claims_superlearner.parameters import LogOddsRatio
from fracturebook.parameters import (
    AgeOrDrawn,
    CountOrProfile,
    FoldsOrProfile,
    LimitOrProfile,
    Names,
    Profile,
    Seed,
    ShareOrDrawn,
)

profile: Profile = "quick"  # sets each size that is None
seed: Seed = 0
people: LimitOrProfile = None  # the most in the simulated cohort, or about how many from your file; 0 is everyone
repeats: CountOrProfile = None  # simulated cohorts behind Table 3
cv_repeats: CountOrProfile = None  # rounds of five-fold cross-validation in the fair test
rows: LimitOrProfile = None  # about how many to take from NHANES, or enough for 40 fractures; 0 takes everyone
trees: CountOrProfile = None  # in the forest
boosting_rounds: CountOrProfile = None  # of RUSBoost
inner_folds: FoldsOrProfile = None  # of the super learner
real_folds: FoldsOrProfile = None  # of the super learner on public cohorts, where it is itself cross-validated
nonlinear: LogOddsRatio = 1.0  # of each of the two non-linear effects that we add to the simulation
oldest_age: AgeOrDrawn = None  # None draws an assumption afresh for each simulated cohort
drug_correlation: ShareOrDrawn = None
data_file: str = ""  # your own table, in place of the simulated cohort
outcome: str = ""  # its outcome column
positive: str = ""  # the value that is the event, where that is not plain
drop: Names = []  # its columns that are not predictors
columns: str = ""  # a columns.csv that says what each of its columns is
case_control: bool = False  # whether its people were sampled on their outcome

# %% tags=["setup"]
import warnings

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import brier_score_loss, roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from xgboost import XGBClassifier

from fracturebook.data import nhanes, public
from fracturebook.evaluation import cross_validate, fit_for_risk, make_folds, prepared
from fracturebook.metrics import hosmer_lemeshow, prior_correction
from fracturebook.models import (
    OneSidedUndersampler,
    RUSBoostClassifier,
    StepwiseLogisticRegression,
    SuperLearner,
    UndersampledClassifier,
)
from fracturebook.models.merging import MergedRows
from fracturebook.papers import shared
from fracturebook.papers.claims_superlearner import (
    arithmetic,
    calibration,
    claims,
    coefficients,
    exercises,
    performance,
    population,
    protocol,
    real_people,
    simulator,
    undersampling,
    worlds,
)
from fracturebook.report import Chapter, Flow, check, say
from fracturebook.runner import check_parameters

# %% [markdown]
# These are the sizes of this run. Its claims are judged only if they are as large as the book's.

# %%
sizes = check_parameters("claims_superlearner", globals())
vars(sizes)

# %% [markdown]
# ## The data
#
# The claims belong to a sickness fund. We simulate every person from the paper's Table 1, and give out fractures by the
# logistic model in its Table 3. **That limits what this chapter can show.**
#
# - A cohort drawn from a logistic model favours logistic regression, and refitting Table 3 only checks our pipeline.
# - The authors warn that Table 3 gives directions, not magnitudes. Using the magnitudes is our assumption.
# - We do not simulate death or loss to follow-up. Prior fractures are independent of age and sex, and so are drugs,
#   except five that we give to one sex only.
#
# The AUCs and Brier scores of Table 2, and the intercept and standard errors of Table 3, are *not* inputs. They follow
# from Tables 1 and 3, so matching them shows that the paper's tables agree, not that its model works on new people.
# We cannot check its first-year incidence of 0.6%, and do not repeat its comparison with an earlier Cox model.

# %%
assumed = {"oldest_age": oldest_age, "drug_correlation": drug_correlation}
yours = shared.own_cohort(data_file, outcome, positive, drop=drop, columns=columns, case_control=case_control)
insured = yours.sample(sizes.people, seed) if yours else simulator.simulate(seed, assumed, sizes.people)
chapter = Chapter("claims_superlearner", "Hip fracture from insurance claims", sizes, insured)
chapter.show(shared.described(insured))

# %%
chapter.show(population.table_1(insured, assumed), arithmetic.percentages())

# %% [markdown]
# ## The method
#
# We follow the paper's five steps once.

# %%
steps = [
    "Hold out 20% for validation",
    "Thin the non-fractures in the rest to 3:7",
    "Cross-validate seven candidates in ten folds",
    "Weigh them into the super learner; tune XGBoost",
    "Correct the risks, and score the validation set",
]
chapter.show(Flow("The procedure", steps, "Drawn from the paper's text."))

# %% [markdown]
# ### Hold out, and thin
#
# A fifth of the people are put aside, and no model learns from them. Each part has its predictors in `X`, and its
# outcome in `y`, where 1 is a fracture. `encoder` fills any gaps, and turns any words into columns of 0 and 1.

# %%
train, validation = insured.split(test_share=0.2, seed=seed)
encoder = prepared(scaler="passthrough").set_output(transform="pandas").fit(train.X)
X_validation = encoder.transform(validation.X)
say(f"We train on {len(train.y):,} people, of whom {train.y.mean():.1%} have the outcome.")

# %% [markdown]
# Fractures are rare, so a model could be nearly always right by never predicting one. The paper therefore trains on a
# [thinned sample](../book/rare_outcomes.md). It keeps every fracture, and seven other people for each three of them.

# %%
sampler = OneSidedUndersampler(ratio=3 / 7, random_state=seed).fit(encoder.transform(train.X), train.y)
thinned = train.take(sampler.sample_indices_)
X_thinned = encoder.transform(thinned.X)
say(f"{len(thinned.y):,} people are left, of whom {thinned.y.mean():.1%} have the outcome.")

# %% [markdown]
# ### One model first
#
# Forward selection starts a logistic regression with no predictors, and adds the best one until none improves the fit
# enough. In a small sample, nobody on some rare drug may have a fracture. Its odds ratio is then missing, and we silence
# the warning about that.

# %%
warnings.filterwarnings("ignore", "Separation by")
forward = StepwiseLogisticRegression("forward").fit(X_thinned, thinned.y)
forward.summary()[["odds_ratio", "low", "high"]].drop("Intercept").round(2)

# %% [markdown]
# What risks does it give the people whom we put aside?

# %%
raw_risk = forward.predict_proba(X_validation)[:, 1]
say(f"Their average risk is {raw_risk.mean():.1%}, and {validation.y.mean():.1%} of them have the outcome.")

# %% [markdown]
# A model believes that fractures are as common as they were in its training set. Saerens' correction rescales everyone's
# odds, from the share in the thinned set to the share before thinning.

# %%
risk = prior_correction(raw_risk, thinned.y.mean(), train.y.mean())
say(f"The average corrected risk is {risk.mean():.1%}.")

# %% [markdown]
# The paper uses two scores. The AUC is the chance that a person with a fracture gets a higher risk than one without, so
# 0.5 is guessing. The Brier score is the mean squared error of the risks, so lower is better.

# %%
area = roc_auc_score(validation.y, risk)
brier = brier_score_loss(validation.y, risk)
say(f"The AUC is {area:.3f}, and the Brier score is {brier:.4f}.")

# %% [markdown]
# With a rare outcome, a Brier score looks small whatever the model. What if we give everyone the same, average risk?

# %%
average_risk = np.full(len(validation.y), train.y.mean())
say(f"That scores {brier_score_loss(validation.y, average_risk):.4f}.")

# %% [markdown]
# ### Seven candidates, blended
#
# Four candidates are stepwise logistic regressions, with and without interactions with age and sex. Then come a forest,
# a support vector machine (SVM), and RUSBoost, which boosts linear SVMs on balanced samples. `MergedRows` only saves
# time: it fits equal rows once, with their count as a weight.

# %%
age_and_sex = protocol.age_and_sex(X_thinned.columns)  # their positions
candidates = {
    "Forward": StepwiseLogisticRegression("forward"),
    "Forward, interactions": StepwiseLogisticRegression("forward", interact_with=age_and_sex),
    "Backward": StepwiseLogisticRegression("backward"),
    "Backward, interactions": StepwiseLogisticRegression("backward", interact_with=age_and_sex),
    "Random forest": MergedRows(RandomForestClassifier(sizes.trees, max_samples=1.0)),
    "SVM": make_pipeline(StandardScaler(), MergedRows(SVC(gamma="auto"))),
    "RUSBoost": RUSBoostClassifier(sizes.boosting_rounds, random_state=seed),
}
list(candidates)

# %% [markdown]
# The super learner cross-validates each candidate, so that everyone gets a risk from a fit that did not see them. It
# then finds the weighted mean of those risks that fits the outcome best. Below, `cv_risk` is the Brier score in those
# folds. `groups` keeps related rows in one fold, if your own file has any.

# %%
ensemble = SuperLearner(list(candidates.items()), cv=sizes.inner_folds, n_jobs=-1, random_state=seed)
ensemble.fit(X_thinned, thinned.y, groups=thinned.groups)
ensemble.summary().round(3)

# %% [markdown]
# ### A rival
#
# The paper sets the blend against XGBoost. Its settings are in a supplement that we lack, so we search for them within
# the training set. **Add your own rival to `models`**, such as `models["Mine"] = RandomForestClassifier(max_depth=4)`,
# and run the cells below again. It joins their tables and figures.

# %% tags=["models"]
folds = make_folds(thinned.y, thinned.groups, sizes.inner_folds, random_state=seed)
booster = MergedRows(XGBClassifier(learning_rate=0.1, n_jobs=1))
grid = {"estimator__max_depth": [2, 4, 6], "estimator__n_estimators": [50, 200]}
models = {"XGBoost": GridSearchCV(booster, grid, scoring="neg_log_loss", cv=folds, n_jobs=-1)}

# %% [markdown]
# `fit_for_risk` calls `fit` on a copy of a model, and makes sure that it can give probabilities.

# %%
fitted = {**ensemble.named_estimators_, "Super learner": ensemble}
for name, model in models.items():
    fitted[name] = fit_for_risk(model, X_thinned, thinned.y, thinned.groups, seed)
pd.Series(fitted["XGBoost"].best_params_).to_frame("Chosen")

# %% [markdown]
# Every model now gives its risks for the validation set. We correct and score them as we did for the first.

# %%
risks = pd.DataFrame()
for name, model in fitted.items():
    risks[name] = prior_correction(model.predict_proba(X_validation)[:, 1], thinned.y.mean(), train.y.mean())
pd.Series({name: roc_auc_score(validation.y, risks[name]) for name in risks}).round(3).to_frame("AUC")

# %% [markdown]
# ## As published
#
# ### Table 2: nine models
#
# Here are those scores beside the paper's. For the training AUC, each person is scored by a fit that left them out.

# %%
out_of_fold = performance.training_risks(fitted, X_thinned, thinned, folds, seed)
table_2, intervals = performance.table_2(insured, validation, risks, thinned, out_of_fold)
chapter.show(table_2, intervals)

# %% [markdown]
# Compare the AUC of each model on the very rows that it learned from.

# %%
chapter.show(performance.inside_the_ensemble(ensemble, fitted, X_thinned, thinned))

# %% [markdown]
# ### Fig. 1: calibration
#
# Of people who are given a risk of 5%, do 5% have a fracture? We sort people into groups by their risk, and compare.
# The Hosmer-Lemeshow test asks whether the gaps are larger than chance would make them.

# %%
chapter.show(calibration.figure_1(validation, risks[["Forward", "Super learner", *models]]))
chapter.show(calibration.tests(validation, risks))

# %% [markdown]
# ### False alarms, misses and important variables
#
# The paper shows these in its supplement, which we lack, so there is nothing to set beside them.

# %%
chapter.show(performance.errors_by_threshold(validation, risks[["Super learner", *models]]))
chapter.show(performance.importance(fitted["XGBoost"], X_thinned.columns, insured))

# %% [markdown]
# ### Table 3, refitted
#
# We draw more cohorts, and split and thin each as above. On each we refit the paper's 19 terms, and see which of them
# forward selection finds. *Selected* is the share of cohorts in which it does.

# %%
chapter.show(coefficients.table_3(insured, thinned, forward, assumed, sizes.repeats, seed))

# %% [markdown]
# ### By arithmetic
#
# Some checks need no data, only the paper's own numbers. Its Hosmer-Lemeshow statistic and p-value tell how many groups
# it used, and its text should agree with its tables.

# %%
chapter.show(arithmetic.calibration_groups(), arithmetic.text_against_tables())

# %% [markdown]
# We saw what giving everyone the average risk scores here. What would it score in the paper's validation set?

# %%
chapter.show(arithmetic.validation_set(), arithmetic.base_rate())

# %% [markdown]
# ## A fair test
#
# ### Does undersampling help?
#
# The paper never trains without thinning, so we do. We take logistic regression on every predictor, and XGBoost with
# settings fixed in advance. Each is trained three ways: on everyone, thinned, and thinned and then corrected.

# %%
fixed_booster = MergedRows(XGBClassifier(max_depth=2, n_estimators=100, learning_rate=0.1, n_jobs=1))
learners = {"Logistic": StepwiseLogisticRegression("none"), **models, "XGBoost": fixed_booster}
contenders = {}
for name, learner in learners.items():
    uncorrected = UndersampledClassifier(learner, sampler, correct=False)
    corrected = UndersampledClassifier(learner, sampler, correct=True)
    contenders[name] = prepared(learner, scaler="passthrough")
    contenders[f"{name}, undersampled"] = prepared(uncorrected, scaler="passthrough")
    contenders[f"{name}, corrected"] = prepared(corrected, scaler="passthrough")
list(contenders)

# %% [markdown]
# We cross-validate them all, with a model that knows only age and sex. The thinning is part of each model, so it
# happens inside the folds and never touches the people who are scored.

# %%
baseline = undersampling.age_and_sex_only(learners["Logistic"], insured)
fair = cross_validate(contenders | baseline, insured, n_repeats=sizes.cv_repeats, seed=seed)
drawn = ["Logistic, undersampled", *[f"{name}, corrected" for name in learners]]
chapter.show(undersampling.exhibits(fair, insured, drawn))

# %%
mean_risk = fair.risks.mean()
change = fair.compare("Logistic").loc[("Logistic, corrected", "AUC difference"), "ours"]
say(
    f"Without the correction, logistic regression gives an average risk of {mean_risk['Logistic, undersampled']:.1%} to "
    f"people of whom {insured.y.mean():.1%} have the outcome. With it, {mean_risk['Logistic, corrected']:.1%}. "
    f"Undersampling changes its AUC by {change:+.4f}."
)

# %% [markdown]
# ### When would the ensemble pay?
#
# The authors expect a gain where effects are not linear. The first table is our run above. For a second, we add to the
# simulation two effects that no candidate regression can express: a raised risk at ages 70 to 74, and one for people
# who take exactly one of three common drugs. Then we follow the five steps again. Your own file gets only the first.

# %%
our_world = worlds.as_given(validation, risks, models)
other_worlds = worlds.non_linear(insured, ensemble, models, assumed, nonlinear, seed)
chapter.show(our_world, other_worlds)

# %% [markdown]
# ## On real people
#
# In NHANES, a survey of the United States, the outcome is a hip fracture at *any earlier time*, as recalled by people
# aged 50 or over. GLOW's 500 women were followed for a year for *any* fracture, with fractures over-sampled. Both test
# the methods, not the paper's fitted model.

# %%
cohorts = []
if chapter.needs("nhanes", "NHANES"):
    cohorts.append(nhanes.hip_fractures().sample(sizes.rows, seed))
if chapter.needs("glow", "GLOW"):
    cohorts.append(public.glow())
chapter.show([cohort.describe() for cohort in cohorts])

# %% [markdown]
# In each cohort we cross-validate the whole super learner against the learners of the fair test.

# %%
contests = [
    real_people.contest(cohort, ensemble, learners, sizes.real_folds, sizes.cv_repeats, seed) for cohort in cohorts
]
chapter.show(real_people.exhibits(contests))

# %% [markdown]
# ## The claims, and how we judge them
#
# Each claim comes with the rule that answers it. A rival that you added to `models` changes none of them.

# %%
chapter.show(
    claims.no_gain(table_2, our_world, contests),
    claims.auc_follows(table_2, fair, insured),
    claims.brier_gains(),
    [claims.ensemble_pays(world) for world in other_worlds],
)

# %% [markdown]
# ## Where we departed from the paper
#
# | The paper | Here | Why |
# |---|---|---|
# | Real claims | Simulated from Tables 1 and 3 | The claims are private |
# | An 80/20 split | Stratified by outcome | The book's one splitter |
# | Does not say how ties in distance are broken | A tie never drops a row | Most rows have exact twins |
# | Does not name the stepwise criterion | AIC, as in R's `step` | Table 3 keeps terms with p up to 0.16, as AIC would |
# | "Non-significant" candidates are excluded | Non-negative least squares | The default of the R package that it used |
# | No settings in the main text; we lack its S1 Table | Classification trees; an RBF kernel with C = 1; 50 rounds | Common defaults |
# | Number of trees not stated; its R package uses 1,000 | 200 in `standard` (`trees`) | Time; `full` uses 1,000 |
# | Ten folds in the super learner | Three on the public cohorts in `standard` (`real_folds`) | Time; `full` uses ten |
# | XGBoost's settings are in the supplement | A search over depth and rounds, in the same folds that give its training AUC | We lack the supplement |
# | Tunes XGBoost | Fixed settings in the fair test and on public cohorts | No test row chooses them |
# | Training AUC not defined | Out-of-fold, though the super learner's weights saw those predictions | It is slightly optimistic |
# | Some candidates may have given scores | Each gets a sigmoid before it is weighed | Weights need one scale |
# | Fits on every row | Equal rows are merged into weights | The same models, sooner |
#
# ## Exercises
#
# **1.** Suppose that you took fractures to be half as common as they are. Correct `raw_risk` to that prevalence. What
# is the Brier score on the validation set, to five decimals? Does the AUC change too?

# %% tags=["exercise"]
wrong_prevalence = train.y.mean() / 2
my_result = None
check(my_result, exercises.wrong_prevalence, raw_risk, thinned, train, validation)

# %% [markdown]
# **2.** Here are ten groups of 100 people, with 1, 2, ... 10 fractures. Every risk is a tenth too high, but the
# Hosmer-Lemeshow test does not notice. Repeat both arrays 58 times with `np.tile`, to reach the size of the paper's
# validation set. What is the test's `statistic` now, to one decimal? What happens to p?

# %% tags=["exercise"]
fractures = np.arange(1, 11)
broke = np.concatenate([np.arange(100) < count for count in fractures])
too_high = np.repeat(1.1 * fractures / 100, 100)
say(f"In these {len(broke):,} people, p = {hosmer_lemeshow(broke, too_high).p_value:.2f}.")
my_result = None
check(my_result, exercises.more_people, broke, too_high)

# %% [markdown]
# **3.** Here are ten columns of pure noise. Fit forward selection to `X_thinned.join(noise)`. How many of the ten are
# among its `terms_`, and why?

# %% tags=["exercise"]
random_numbers = np.random.default_rng(seed).normal(size=(len(X_thinned), 10))
noise = pd.DataFrame(random_numbers, index=X_thinned.index).add_prefix("noise ")
my_result = None
check(my_result, exercises.noise_kept, X_thinned, noise, thinned)
