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
#       cohort_limit: 0
#       cv_repeats: 4
#       evaluations: 100
#       folds: 5
#       rows: 0
#       training_rows: 5000
#       trees: 200
#     quick:
#       cohort_limit: 2
#       cv_repeats: 1
#       evaluations: 10
#       folds: 3
#       rows: 250
#       training_rows: 200
#       trees: 10
#     standard:
#       cohort_limit: 0
#       cv_repeats: 2
#       evaluations: 40
#       folds: 5
#       rows: 6000
#       training_rows: 1000
#       trees: 50
# ---

# %% [markdown]
# # What the five papers add up to
#
# No paper compares its method with the other four. Here they all meet, on every public cohort, under one
# [fair protocol](../book/verdicts.md) and beside plain logistic regression.

# %% tags=["parameters"]
from fracturebook.parameters import CountOrProfile, FoldsOrProfile, LimitOrProfile, Profile, Seed

profile: Profile = "quick"
seed: Seed = 0
# None takes a size from the profile.
rows: LimitOrProfile = None  # the most rows taken from any cohort; 0 takes everyone
training_rows: CountOrProfile = None  # the most that a costly model trains on
cohort_limit: LimitOrProfile = None  # how many cohorts to run; 0 is all
folds: FoldsOrProfile = None
cv_repeats: CountOrProfile = None  # rounds of cross-validation
trees: CountOrProfile = None
evaluations: CountOrProfile = None  # the most settings that the swarm may try

# %% tags=["setup"]
import pandas as pd

from fracturebook.cohort import choose_models
from fracturebook.cohort.choices import MODELS
from fracturebook.cohort.models import build_models
from fracturebook.evaluation import cross_validate
from fracturebook.papers import synthesis
from fracturebook.report import Chapter, Listing, check
from fracturebook.runner import check_parameters

# %%
sizes = check_parameters("synthesis", globals())
chapter = Chapter("synthesis", "What the five papers add up to", sizes, "other-cohort")

# %% [markdown]
# ## The cohorts
#
# Each chapter says how its cohorts were sampled, and when their outcomes happened. Only Dubbo and GLOW forecast a
# fracture, within ten years and one. The other fracture cohorts look back at one, and the rest are diagnoses. The
# osteoporosis file looks generated, not observed, so we show it apart and pool it with nothing.

# %%
entries = synthesis.public_cohorts(chapter.needs, sizes.rows, sizes.cohort_limit, seed)
chapter.show(synthesis.listed(entries, sizes.training_rows))

# %% [markdown]
# ## The methods
#
# These are the models of `fracturebook compare`, with fewer trees. Add your own to the dictionary: it joins every table
# below. Where a cohort has three or more yes/no risk factors, `fuzzy` joins too: logistic regression, with each three of
# them condensed into a fuzzy score.

# %% tags=["models"]
names = choose_models("", matched=False)
models = build_models(names, seed, sizes.trees, sizes.evaluations, sizes.training_rows, sizes.training_rows)
chapter.show(Listing("The methods", pd.Series(MODELS, name="What it is").to_frame(), "", folded=True))

# %% [markdown]
# ## Head to head
#
# Every model is cross-validated on the same folds of each cohort. This is the slow step.

# %%
results = {}
for entry in entries:
    results[entry.name] = synthesis.head_to_head(models, entry.cohort, sizes.folds, sizes.cv_repeats, seed)
list(results)

# %% [markdown]
# Here is each method's gain in AUC among the Pima women. `detectable` is the gain that a cohort of this size could be
# expected to show.

# %%
gains = results["Pima"].compare("logistic").droplevel("measure")
gains[["ours", "low", "high", "answer", "detectable"]].round(3)

# %% [markdown]
# ## Ten years ahead
#
# Dubbo is the one cohort with follow-up times. Every method learns, and is judged on, the
# [risk of a fracture within ten years](horizon.ipynb), with death competing. The weights for censoring assume that those
# who stayed are like those who left. Two more rivals join: Cox regression, and logistic regression on age, sex and bone
# density alone. A model of your own joins only if it takes `sample_weight`.
# [The claims chapter](claims_superlearner.ipynb) looks closer at these people.

# %%
chapter.show(synthesis.forecasts(entries, results))

# %% [markdown]
# ## All cohorts together
#
# One small cohort seldom settles a small gain, so we pool them by random-effects meta-analysis, which lets the true gain
# differ between cohorts. Cohorts that share people count once. Dubbo gives its gains at ten years; its two extra rivals
# are not pooled. A cohort in which the regression's AUC is above 0.98 is left out, because nothing could gain much there.
# With so few studies, the spread between them is poorly known, and the intervals may be too narrow.

# %%
pools = synthesis.pooled_gains(entries, results)
chapter.conclude(synthesis.conclusion(pools), synthesis.forest_plot(pools))

# %%
chapter.show(synthesis.pooled_tables(pools), synthesis.by_cohort(entries, results))

# %% [markdown]
# ## Five questions for the next paper that you read
#
# | Ask | Because of |
# |---|---|
# | Is the thing predicted the diagnosis, or something made from the predictors? | [The fuzzy paper](osteoporosis_fuzzy.ipynb) |
# | Did every model have the same task, and what would guessing score? | [The diabetes paper](diabetes_pcvm.ipynb) |
# | Were the variables chosen before the test set was put aside? | [The matched study](matched_ann.ipynb) |
# | How well would age and sex alone do? | [The claims paper](claims_superlearner.ipynb), which says so itself |
# | Was every model tuned as hard as the new one? | [The infection paper](infection_tsdpso.ipynb) |
#
# These cohorts are modest, and in the `standard` profile the costly models train on a part of the larger ones, which
# handicaps them. A flexible method can win where effects are strongly non-linear and the data plentiful.
# [Try your own cohort](../book/your_cohort.md).
#
# ## Exercises
#
# **1.** Pick the best method for the Pima women after seeing the results. How large is its gain, and why should you not
# report that alone?

# %% tags=["exercise"]
women = entries[0].cohort
estimates = gains["ours"]
my_gain = None
check(my_gain, synthesis.exercises.best_in_hindsight, gains)

# %% [markdown]
# **2.** The gain that a cohort can show falls with the square root of its size. Take the median of `detectable`. About
# how many such women would show a gain of 0.01?

# %% tags=["exercise"]
people = len(women.y)
my_people = None
check(my_people, synthesis.exercises.people_for_a_small_gain, gains, women)

# %% [markdown]
# **3.** Cross-validate logistic regression on the women with `n_repeats=10`. How wide is the interval for its AUC? Did it
# shrink to nothing?

# %% tags=["exercise"]
one_round = cross_validate({"logistic": models["logistic"]}, women, n_repeats=1, seed=seed).summary(["AUC"])
my_width = None
check(my_width, synthesis.exercises.width_after_ten_repeats, models, women, seed)
