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
#       claim_seeds: 5
#       cv_repeats: 3
#       inner_folds: 10
#       people: 0
#       real_folds: 10
#       real_seeds: 5
#       repeats: 50
#       rows: 0
#       trees: 1000
#     quick:
#       boosting_rounds: 10
#       claim_seeds: 1
#       cv_repeats: 1
#       inner_folds: 3
#       people: 12000
#       real_folds: 2
#       real_seeds: 1
#       repeats: 2
#       rows: 2000
#       trees: 20
#     standard:
#       boosting_rounds: 50
#       claim_seeds: 1
#       cv_repeats: 2
#       inner_folds: 10
#       people: 0
#       real_folds: 3
#       real_seeds: 5
#       repeats: 10
#       rows: 0
#       trees: 200
# ---

# %% [markdown]
# # Hip fracture from insurance claims
#
# *Osteoporotic hip fracture prediction from risk factors available in administrative claims data: a machine learning
# approach.* Engels et al., PLoS ONE 2020;15(5):e0232969,
# [doi 10.1371/journal.pone.0232969](https://doi.org/10.1371/journal.pone.0232969).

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
repeats: CountOrProfile = None  # simulated cohorts on which the regression is refitted
claim_seeds: CountOrProfile = None  # seeds at which the experiments behind the claims are run
cv_repeats: CountOrProfile = None  # rounds of five-fold cross-validation in the fair test
rows: LimitOrProfile = None  # about how many to take from NHANES, or enough for 40 fractures; 0 takes everyone
trees: CountOrProfile = None  # in the forest
boosting_rounds: CountOrProfile = None  # of RUSBoost
inner_folds: FoldsOrProfile = None  # of the super learner
real_folds: FoldsOrProfile = None  # of the super learner on public cohorts, where it is itself cross-validated
real_seeds: CountOrProfile = None  # the fewest seeds for the public cohorts, whose answer changes with the seed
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
from sklearn.metrics import brier_score_loss, roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from xgboost import XGBClassifier

from fracturebook.data import dubbo, nhanes, public
from fracturebook.evaluation import cross_validate, fit_for_risk, make_folds, prepared
from fracturebook.metrics import hosmer_lemeshow, prior_correction
from fracturebook.models import (
    OneSidedUndersampler,
    RiskForest,
    RUSBoostClassifier,
    StepwiseLogisticRegression,
    SuperLearner,
    UndersampledClassifier,
)
from fracturebook.models.merging import MergedRows
from fracturebook.models.svm import MatrixSVC
from fracturebook.papers import appraisal, shared
from fracturebook.papers.claims_superlearner import (
    arithmetic,
    bounds,
    calibration,
    claims,
    coefficients,
    exercises,
    findings,
    forecast,
    leavers,
    opening,
    performance,
    population,
    protocol,
    ranking,
    real_people,
    simulator,
    undersampling,
    worlds,
)
from fracturebook.report import Chapter, check, say
from fracturebook.runner import check_parameters

# %%
sizes = check_parameters("claims_superlearner", globals())
vars(sizes)

# %% [markdown]
# ## The data
#
# The records are private. We simulate people from the paper's Table 1, and give out fractures by the regression in its
# Table 3. **That favours regression, so the simulation cannot decide which model is best.** The
# [glossary](../book/glossary.md) explains the terms.

# %%
assumed = {"oldest_age": oldest_age, "drug_correlation": drug_correlation}
yours = shared.own_cohort(data_file, outcome, positive, drop=drop, columns=columns, case_control=case_control)
insured = yours.sample(sizes.people, seed) if yours else simulator.simulate(seed, assumed, sizes.people)
chapter = Chapter("claims_superlearner", "Hip fracture from insurance claims", sizes, insured)
chapter.show(shared.described(insured))

# %% [markdown]
# ## The method
#
# We put a fifth of the people aside for validation. Fractures are rare, so the paper
# [thins the rest](../book/rare_outcomes.md) to seven people without one for each three with. `encoder` fills gaps and
# turns words into numbers.

# %%
train, validation = insured.split(test_share=0.2, seed=seed)
encoder = prepared(scaler="passthrough").set_output(transform="pandas").fit(train.X)
X_validation = encoder.transform(validation.X)
sampler = OneSidedUndersampler(ratio=3 / 7, random_state=seed).fit(encoder.transform(train.X), train.y)
thinned = train.take(sampler.sample_indices_)
X_thinned = encoder.transform(thinned.X)
say(f"Of {len(train.y):,} people for training, {len(thinned.y):,} are left.")

# %% [markdown]
# "Forward" is a logistic regression that adds one predictor at a time. Thinning inflates its risks, so we correct them.

# %%
warnings.filterwarnings("ignore", "Separation by")  # in a small sample, nobody on a rare drug may have a fracture
forward = StepwiseLogisticRegression("forward").fit(X_thinned, thinned.y)
raw_risk = forward.predict_proba(X_validation)[:, 1]
risk = prior_correction(raw_risk, thinned.y.mean(), train.y.mean())
say(f"The mean risk goes from {raw_risk.mean():.1%} to {risk.mean():.1%}; {validation.y.mean():.1%} have the outcome.")

# %% [markdown]
# The AUC is the chance that someone with a fracture gets a higher risk than someone without; 0.5 is guessing. The Brier
# score is the mean squared error of the risks, and looks small for any rare outcome.

# %%
area = roc_auc_score(validation.y, risk)
brier = brier_score_loss(validation.y, risk)
guessing = brier_score_loss(validation.y, np.full(len(risk), train.y.mean()))
say(f"AUC {area:.3f}, Brier score {brier:.4f}. Giving everyone the average risk scores {guessing:.4f}.")

# %% [markdown]
# The [super learner](../book/super_learner.md) cross-validates seven candidates, then finds their best weighted mean.
# They are four regressions, a forest, a support vector machine (SVM) and RUSBoost, which boosts linear SVMs.
# `MergedRows` only saves time.

# %%
age_and_sex = protocol.age_and_sex(X_thinned.columns)  # their positions
candidates = {
    "Forward": StepwiseLogisticRegression("forward"),
    "Forward, interactions": StepwiseLogisticRegression("forward", interact_with=age_and_sex),
    "Backward": StepwiseLogisticRegression("backward"),
    "Backward, interactions": StepwiseLogisticRegression("backward", interact_with=age_and_sex),
    "Random forest": RiskForest(sizes.trees, min_leaf=1, random_state=seed),
    "SVM": make_pipeline(StandardScaler(), MergedRows(MatrixSVC(gamma="auto"))),
    "RUSBoost": RUSBoostClassifier(sizes.boosting_rounds, random_state=seed),
}
ensemble = SuperLearner(list(candidates.items()), cv=sizes.inner_folds, n_jobs=-1, random_state=seed)
ensemble.fit(X_thinned, thinned.y, groups=thinned.groups)
ensemble.summary()[["weight"]].drop("(ensemble)").round(2)

# %% [markdown]
# The paper's rival is XGBoost. **Add your own to `models`**, such as
# `models["Mine"] = RiskForest(min_leaf=50)`. It joins the tables, and changes no claim.

# %% tags=["models"]
folds = make_folds(thinned.y, thinned.groups, sizes.inner_folds, random_state=seed)
booster = MergedRows(XGBClassifier(learning_rate=0.1, n_jobs=1))
grid = {"estimator__max_depth": [2, 4, 6], "estimator__n_estimators": [50, 200]}
models = {"XGBoost": GridSearchCV(booster, grid, scoring="neg_log_loss", cv=folds, n_jobs=-1)}

# %% [markdown]
# ## As published
#
# Every model now gives its corrected risks for the validation set.

# %%
fitted = {**ensemble.named_estimators_, "Super learner": ensemble}
for name, model in models.items():
    fitted[name] = fit_for_risk(model, X_thinned, thinned.y, thinned.groups, seed)
risks = pd.DataFrame()
for name, model in fitted.items():
    risks[name] = prior_correction(model.predict_proba(X_validation)[:, 1], thinned.y.mean(), train.y.mean())
out_of_fold = performance.training_risks(fitted, X_thinned, thinned, folds, seed)
table_2, intervals = performance.table_2(insured, validation, risks, thinned, out_of_fold)
chapter.show(table_2)

# %%
refits = coefficients.refitted(insured, assumed, sizes.repeats, seed)
chapter.show(coefficients.areas(insured, refits))

# %% [markdown]
# ## A fair test
#
# ### The paper's own patients
#
# The authors tested every model on unseen people, and reported frankly that their own method did not win. Could chance
# have hidden a useful gain, 0.02 in AUC? That depends on the correlation between two AUCs, which they do not print. So
# we take the worst case twice: for models that err alike (any correlation from 0 to 1), and for any at all.

# %%
chapter.show(bounds.table())
say(f"In our own run, the lowest correlation is {bounds.correlations(validation, risks).min():.2f}.")

# %% [markdown]
# ### Other real people
#
# In NHANES, a United States survey, the outcome is a recalled hip fracture since age 50. It came *before* the
# measurements, so this is no forecast. GLOW followed women for a year for *any* fracture, and over-sampled fractures;
# its baseline is age alone. Both test the methods, not the paper's fitted model.

# %%
cohorts = []
if chapter.needs("nhanes", "NHANES"):
    cohorts.append(nhanes.hip_fractures().sample(sizes.rows, seed))
if chapter.needs("glow", "GLOW"):
    cohorts.append(public.glow())
say("\n".join(f"- {cohort.name}: {cohort.y.sum()} fractures in {len(cohort.y):,} people." for cohort in cohorts))

# %% [markdown]
# We cross-validate the whole method in five folds, with the thinning inside them.

# %%
fixed_booster = MergedRows(XGBClassifier(max_depth=2, n_estimators=100, learning_rate=0.1, n_jobs=1))
learners = {"Logistic": StepwiseLogisticRegression("none"), **models, "XGBoost": fixed_booster}
contests = [
    real_people.contest(cohort, ensemble, learners, sizes.real_folds, sizes.cv_repeats, seed) for cohort in cohorts
]
chapter.show(real_people.main_tables(contests, list(models)))

# %% [markdown]
# Does the order in its Table 2 recur? The forest and the SVM come last there, and the other seven are too close to rank.

# %%
gaps = ranking.tables(validation, risks, contests)
chapter.show(ranking.exhibits(gaps))

# %% [markdown]
# ### Ten years in Dubbo
#
# This Australian town's older people were measured first, then followed for a low-trauma fracture at *any* site. Nobody
# was sampled on the outcome. We predict [ten-year risk](horizon.ipynb) from age, sex, body size and bone density.
# That tests the methods, and decides no claim about insurance records.
#
# The file has flaws. We omit its prior fractures, which seem to include later ones, and its falls, which are undated.
# Another file of the same people differs on the time of 239 fractures.

# %%
town = None
if chapter.needs("dubbo", "Ten years in Dubbo"):
    town = dubbo(horizon=10)
    ten_years = forecast.contest(town, ensemble, learners, sizes.real_folds, sizes.cv_repeats, seed)
    chapter.show(forecast.main_table(ten_years, list(models)))

# %% [markdown]
# ### Those who died or left
#
# The authors declined to drop them, since an insurer cannot know who will die or leave. So both count as fracture-free.
# **For the dead that is right**: they will never fracture. But those lost alive still may, so the risk comes out low.
#
# Our way keeps the dead as fracture-free, and lets those still followed stand in for the lost, assuming that they are
# alike. *Censoring* the dead too, as Kaplan-Meier does, gives the risk in a world where nobody dies.

# %%
if chapter.needs("dubbo", "Those who died or left"):
    four_ways = leavers.trained(town, sizes.cv_repeats, seed)
    chapter.show(leavers.exhibits(town, four_ways))
say(leavers.in_the_paper())

# %% [markdown]
# ## The claims
#
# The authors also concede that the blend's risks ran low, and suggest that it may help where effects are not linear. The
# appendix looks at both, and judges neither.

# %%
other_seeds = range(seed + 1, seed + sizes.claim_seeds)
more_refits = [coefficients.refitted(insured, assumed, sizes.repeats, other) for other in other_seeds]
main_claim = claims.no_benefit(table_2)
chapter.show(main_claim, claims.moderate_auc(table_2, refits, more_refits))
counts = opening.flagged(train, validation, risks, seed)
chapter.conclude(opening.summary(main_claim, counts, insured), opening.picture())

# %% [markdown]
# ## Two questions of our own
#
# **Would any of the nine models do?** The authors call them similar, and print the spread of their AUCs. They conclude
# that any, “and in particular simpler ones”, may be used for these data. They set no margin; ours is stricter than
# their “similar”, so this is no verdict on them.

# %%
say(findings.weakest_model())

# %% [markdown]
# **Does the result travel?** The authors limit their conclusion to their own data, and note that the super learner has
# done better elsewhere. We repeat our test on NHANES and GLOW at more seeds. If they disagree, we cannot tell.

# %%
more_seeds = range(seed + 1, seed + max(sizes.claim_seeds, sizes.real_seeds))
more_contests = [
    real_people.again(cohorts, ensemble, sizes.real_folds, sizes.cv_repeats, other) for other in more_seeds
]
say(findings.gain_elsewhere(contests, more_contests))

# %% [markdown]
# ## What a re-run cannot see

# %%
chapter.show(appraisal.appraisal("claims_superlearner"), population.size_beside_need())

# %% [markdown]
# ## Where we departed from the paper
#
# - We use Table 3's magnitudes, though the authors vouch only for its directions. We do not simulate death.
# - We lack the supplement, so the models' settings are ours.
# - We turn every candidate's score into a probability before blending.
#
# The appendix lists the rest.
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

# %% [markdown] tags=["appendix"]
# ## Appendix
#
# ### The simulated cohort
#
# Prior fractures are independent of age and sex, and so are drugs, except five that we give to one sex only. The AUCs
# and Brier scores of Table 2, and the intercept and standard errors of Table 3, are *not* inputs. Matching them shows
# that the paper's tables agree, not that its model works on new people. We cannot check its first-year incidence of
# 0.6%, and do not repeat its comparison with an earlier Cox model.

# %%
chapter.show(population.table_1(insured, assumed), arithmetic.percentages())

# %% [markdown]
# ### More on the nine models

# %%
chapter.show(counts, intervals, gaps.values(), bounds.correlation_table(validation, risks))

# %% [markdown]
# These are the settings that the search chose for XGBoost.

# %%
pd.Series(fitted["XGBoost"].best_params_).to_frame("Chosen")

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
# On each of the fresh cohorts we refit the paper's 19 terms, and see which of them
# forward selection finds. *Selected* is the share of cohorts in which it does.

# %%
chapter.show(coefficients.table_3(insured, thinned, forward, refits))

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
# ### Does undersampling help?
#
# The paper reports no run without thinning, so we do one. We take logistic regression on every predictor, and XGBoost
# with settings fixed in advance. Each is trained three ways: on everyone, thinned, and thinned and then corrected.

# %%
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
# ### When might the ensemble pay? An illustration
#
# The first table is our run above. For a second, we add two effects that no candidate regression can express: a raised
# risk at ages 70 to 74, and one for people who take exactly one of three common drugs. **We invented both, so the
# result decides nothing.** Your own file gets only the first table.

# %%
chapter.show(worlds.as_given(validation, risks, models))
chapter.show(worlds.non_linear(insured, ensemble, models, assumed, nonlinear, seed))

# %% [markdown]
# ### The public cohorts in full

# %%
chapter.show(real_people.details(contests) if contests else "No public cohort is at hand.")

# %%
if chapter.needs("nhanes", "The baseline with bone density"):
    chapter.show(real_people.against_density(real_people.scanned().sample(sizes.rows, seed), sizes.cv_repeats, seed))

# %% [markdown]
# ### Dubbo in full
#
# Cox regression learns from the times themselves, with one model for fracture and one for death. The others learn with
# weights for censoring, and all are judged with them. We run Dubbo at one seed, and keep it out of the pooled gain.

# %%
if town:
    chapter.show(forecast.details(ten_years), leavers.details(town, four_ways))
else:
    say("Dubbo is not at hand.")

# %% [markdown]
# ### Every departure
#
# | The paper | Here | Why |
# |---|---|---|
# | Real claims | Simulated from Tables 1 and 3 | The claims are private |
# | An 80/20 split | Stratified by outcome | The book's one splitter |
# | Does not say how ties in distance are broken | A tie never drops a row | Most rows have exact twins |
# | Does not name the stepwise criterion | AIC, as in R's `step` | Table 3 keeps terms with p up to 0.16, as AIC would |
# | "Non-significant" candidates are excluded | Non-negative least squares | The default of the R package that it used |
# | No settings in the main text; we lack its S1 Table | Classification trees that stop where the columns drawn do not vary; an RBF kernel with C = 1; 50 rounds | Common defaults. The forest's AUC depends on the program, so its match shows little: R's ranger agrees with ours, while randomForest and scikit-learn's rank worse |
# | Number of trees not stated; its R package uses 1,000 | 200 in `standard` (`trees`) | Time; `full` uses 1,000 |
# | Ten folds in the super learner | Three on the public cohorts in `standard` (`real_folds`) | Time; `full` uses ten |
# | XGBoost's settings are in the supplement | A search over depth and rounds, in the same folds that give its training AUC | We lack the supplement |
# | Tunes XGBoost | Fixed settings wherever it is cross-validated | No test row chooses them |
# | Training AUC not defined | Out-of-fold, though the super learner's weights saw those predictions | It is slightly optimistic |
# | Some candidates may have given scores | Each gets a sigmoid before it is weighed | Weights need one scale |
# | Fits on every row | Equal rows are merged into weights | The same models, sooner |
