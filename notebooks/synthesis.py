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
#       evaluations: 100
#       folds: 10
#       rows: 0
#       training_rows: 5000
#       trees: 200
#     standard:
#       cohort_limit: 0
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
from fracturebook.parameters import Count, Folds, Limit, Profile, Seed

profile: Profile = "quick"
seed: Seed = 0
rows: Limit = 250  # the most rows taken from any cohort; 0 takes everyone
training_rows: Count = 200  # the most that a costly model trains on
cohort_limit: Limit = 2  # how many cohorts to run; 0 is all
folds: Folds = 3
trees: Count = 10
evaluations: Count = 10  # the most settings that the swarm may try

# %% tags=["setup"]
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from fracturebook.cohort import choose_models
from fracturebook.cohort.choices import MODELS
from fracturebook.cohort.models import build_models
from fracturebook.data import fuzzy, nhanes, public
from fracturebook.evaluation import cross_validate, prepared
from fracturebook.models import FuzzyTransformer
from fracturebook.report import Chapter, figures, say

chapter = Chapter("synthesis", "What the five papers add up to", profile, "other-cohort")

# %% [markdown]
# ## The cohorts
#
# Each chapter says how its cohorts were sampled, and when their outcomes happened. Only GLOW forecasts a fracture; the
# NHANES outcomes are past fractures, and the rest are diagnoses. The osteoporosis file looks generated, not observed.

# %% tags=["setup"]
cohorts = {"Pima": public.pima(), "Infertility sets": public.infert(), "Breast cancer": public.breast_cancer()}
if chapter.needs("glow", "GLOW"):
    cohorts |= {"GLOW": public.glow(), "GLOW pairs": public.glow(matched=True)}
if chapter.needs("nhanes", "NHANES"):
    cohorts |= {
        "NHANES diabetes": nhanes.diabetes(),
        "NHANES hip": nhanes.hip_fractures(),
        "NHANES pairs": nhanes.matched_hip_fractures(seed),
    }
if chapter.needs("bacteremia", "Bacteremia"):
    cohorts["Bacteremia"] = public.bacteremia()
if chapter.needs("osteoporosis", "The osteoporosis file"):
    cohorts["Osteoporosis file"] = fuzzy.osteoporosis()
if chapter.needs("diabetes_symptoms", "The diabetes file"):
    cohorts["Diabetes symptoms"] = fuzzy.diabetes_symptoms()
cohorts = {name: cohort.sample(rows, seed) for name, cohort in list(cohorts.items())[: cohort_limit or None]}
sizes = {
    name: {"Rows used": len(each.y), "Events": each.y.sum(), "Predictors": each.X.shape[1]}
    for name, each in cohorts.items()
}
chapter.listing("The cohorts", pd.DataFrame(sizes).T, f"Costly models train on at most {training_rows:,} of the rows.")
methods = MODELS | {"fuzzy": "logistic regression, with each three yes/no factors condensed into a fuzzy score"}
chapter.listing(
    "The methods",
    pd.Series(methods, name="What it is").to_frame(),
    "As in `fracturebook compare`, with fewer trees.",
    on="",
)

# %% [markdown]
# ## Head to head
#
# The fuzzy transform joins in where a cohort has three or more yes/no risk factors. The other predictors stay as they are.


# %%
def head_to_head(cohort):
    names = choose_models("", matched=cohort.sets is not None)
    models = build_models(names, seed, trees, evaluations, training_rows, training_rows)
    X = cohort.X.replace({"Yes": 1.0, "No": 0.0}).infer_objects()
    factors = [name for name in X if set(X[name].dropna()) == {0, 1} and name != "Male"]
    if len(factors) >= 3:
        condense = make_pipeline(SimpleImputer(strategy="most_frequent"), FuzzyTransformer())
        columns = make_column_transformer((condense, factors), (prepared()[0], list(X.columns.drop(factors))))
        models["fuzzy"] = make_pipeline(columns, LogisticRegression(max_iter=1000))
    result = cross_validate(models, X, cohort.y, cohort.groups, sets=cohort.sets, n_splits=folds, seed=seed)
    return result.summary(["AUC"]).droplevel("measure").iloc[1:], result.compare(names[0]).droplevel("measure")


results = {name: head_to_head(cohort) for name, cohort in cohorts.items()}

# %% tags=["setup"]
areas, gains = (pd.concat({name: pair[n] for name, pair in results.items()}, names=["row", "measure"]) for n in (0, 1))
caption = "AUC with its 95% interval; for matched sets, concordance within sets. Scroll sideways for every method."
chapter.table("Every method on every cohort", areas, caption)
panels = [
    figures.intervals(part.swaplevel().rename_axis(["row", "measure"]), name, "AUC less that of the regression", 0)
    for name, part in gains.groupby("row", sort=False)
]
chapter.figure(
    "Gains over logistic regression",
    panels,
    "Right of the line is better. Unlike the count at the top of this page, these intervals are not adjusted for the number of methods, so a few will miss the line by chance.",
)

# %% tags=["setup"]
clear = gains[gains["p_value"] < 0.05]
better, worse = clear[clear["ours"] > 0], clear[clear["ours"] < 0]
where = "; ".join(
    f"{name} ({', '.join(part.index.get_level_values('measure'))})" for name, part in better.groupby("row", sort=False)
)
typical = gains["ours"].groupby("measure").median()
regressions = areas["ours"].groupby("row").first()
chapter.conclude(
    f"In {len(gains)} comparisons on {len(cohorts)} cohorts, a method beat logistic regression by more than chance "
    f"**{len(better)}** times{f': {where}' if where else ''}. It did clearly worse {len(worse)} times. "
    "The test is cautious, so small differences can escape it.\n\n"
    f"The methods' median gains in AUC run from {typical.min():+.3f} ({typical.idxmin()}) to {typical.max():+.3f} "
    f"({typical.idxmax()}). The regression's own AUC runs from {regressions.min():.2f} to {regressions.max():.2f} between "
    f"cohorts, so here the {'data matters more than the method' if regressions.max() - regressions.min() > typical.max() - typical.min() else 'method matters as much as the data'}."
)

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
# **1.** Pick the best method in each cohort after seeing the results. How large is its average gain, and why should you
# not report that?

# %% tags=["answer"]
say(
    f"{gains['ours'].groupby('row').max().mean():+.3f}, against {gains['ours'].mean():+.3f} over all methods. The best of "
    "ten noisy estimates is too high on average, even if no method is truly better."
)

# %% [markdown]
# **2.** Give the forest only 100 of the Pima women to train on. What does that cost?

# %% tags=["answer"]
women = public.pima()
for limit in (100, 1000):
    result = cross_validate(build_models(["forest"], seed, trees, rows=limit), women.X, women.y, seed=seed)
    say(f"At most {limit:,} rows: AUC {result.summary(['AUC'])['ours'].iloc[-1]:.3f}.")
say("A cap on training rows saves time, but it is a handicap to keep in mind when a capped model loses.")

# %% [markdown]
# **3.** Repeat the cross-validation ten times. Does the interval for the forest's gain shrink to nothing?

# %% tags=["answer"]
for rounds in (1, 10):
    result = cross_validate(
        build_models(["logistic", "forest"], seed, 10), women.X, women.y, n_repeats=rounds, seed=seed
    )
    gain = result.compare("logistic").iloc[0]
    say(f"With {5 * rounds} folds in all, it is {gain['high'] - gain['low']:.3f} wide.")
say("Repeats remove the luck of the split, but they are still the same women. Only more people remove the rest.")
