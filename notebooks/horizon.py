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
#       cohorts: 200
#       draws: 300
#     quick:
#       cohorts: 2
#       draws: 5
#     standard:
#       cohorts: 8
#       draws: 20
# ---

# %% [markdown]
# # Risk over time
#
# A risk needs a *horizon*: 20% in ten years is not 20% in one. But few cohorts follow everyone that long. Some people
# move away, or the study ends. They are *censored*: we know only that they had no fracture while we watched.
#
# Others die first. Death is a *competing event*, and it is not censoring. Someone who moved away may yet break a hip.
# Someone who died will not, so their outcome is known: no fracture.

# %% tags=["parameters"]
from fracturebook.parameters import CountOrProfile, Profile, Seed

profile: Profile = "quick"
seed: Seed = 0
# None takes a size from the profile.
cohorts: CountOrProfile = None  # drawn from each world, to check the intervals
draws: CountOrProfile = None  # trainings behind each true value

# %% tags=["setup"]
import pandas as pd
from sklearn.linear_model import LogisticRegression

from fracturebook.data import FollowUp
from fracturebook.evaluation import cross_validate, prepared
from fracturebook.metrics import observed_risk
from fracturebook.models import CauseSpecificCox
from fracturebook.papers.horizon import exercises
from fracturebook.papers.horizon.coverage import WORLDS, coverage, truth
from fracturebook.papers.horizon.estimates import four_ways
from fracturebook.papers.horizon.worlds import World
from fracturebook.report import Chapter, Picture, Source, Table, check, figures, say, scales
from fracturebook.runner import check_parameters

# %%
sizes = check_parameters("horizon", globals())
invented = Source("assumed", "invented worlds")
chapter = Chapter("horizon", "Risk over time", sizes, invented)

# %% [markdown]
# ## Six people, by hand
#
# Here are six invented people. Status 0 is censored, 1 is a fracture and 2 is death. What is their ten-year risk?

# %%
six = pd.DataFrame(
    {"years": [1, 2, 4, 5, 7, 12], "status": [1, 0, 2, 0, 1, 0]},
    index=["Ann", "Bob", "Cy", "Di", "Eve", "Flo"],
)
six

# %% [markdown]
# Give everyone a weight of 1. When someone is censored before the horizon, share their weight equally among those still
# followed. Bob's goes to four people, Cy to Flo. Cy dies, and keeps his. Now share out Di's, and check your weights.

# %%
by_hand = FollowUp(six["years"], six["status"], horizon=10)
six.assign(fracture=by_hand.y, weight=by_hand.weights)

# %% [markdown]
# Each weight above zero is one over the chance of being still uncensored. The risk is the weight of the fractures, over
# the weight of everyone. It equals the Aalen-Johansen estimate of *cumulative incidence*, which `observed_risk` gives.

# %%
weighted = (by_hand.y * by_hand.weights).sum() / 6
say(f"By weights, {weighted:.3f}. By `observed_risk`, {observed_risk(six['years'], six['status'], 10):.3f}.")

# %% [markdown]
# ## Four estimates against the truth
#
# These people are **simulated**, so we know each one's true risk. Age and thin bones bring fractures, and age brings
# death. People leave at random, and the study ends after twelve years.

# %%
world = World()
cohort = world.draw(4000, seed)
follow_up = cohort.follow_up
true_risk = world.true_risks(cohort.X).mean()
say(f"The true ten-year risk is {true_risk:.1%}, and {follow_up.censored.mean():.0%} are censored before then.")

# %%
estimates = four_ways(follow_up)
pd.DataFrame({"Risk": estimates, "Error": estimates - true_risk}).round(3)

# %% [markdown]
# - **Ignoring time** counts every fracture seen. It misses those after people left, and includes those after the horizon.
# - **Dropping the censored** keeps early fractures, but loses many people who would have stayed well.
# - **Kaplan-Meier** treats death as censoring, as if the dead could still break a bone.
# - **The weights** are off only by chance.
#
# ## Models
#
# The same weights can train any classifier that takes `sample_weight` (Vock and others, 2016), and can score it
# (Blanche and others, 2013). `cross_validate` does both when a cohort has follow-up, and learns the training weights inside
# each fold. Cox regression needs no weights to train. It models the rates of fracture and of death, and
# combines them into a risk.

# %% tags=["models"]
models = {"Logistic": prepared(LogisticRegression()), "Cox": prepared(CauseSpecificCox())}

# %%
result = cross_validate(models, cohort, n_splits=3, n_repeats=1, seed=seed, n_jobs=1)
chapter.table("At ten years", result.summary(["AUC", "Brier score"]), "The dead count as having no fracture.")

# %% [markdown]
# Each model's mean risk should be near the truth.

# %%
pd.DataFrame({"Mean risk": result.risks.mean(), "Truth": true_risk}).round(3)

# %% [markdown]
# ## What the weights assume
#
# Those who stay must be like those who left. Suppose instead that people with thin bones leave sooner, perhaps for a care
# home. The true risk is as before, but stronger people now inherit their weight.

# %%
selective = World(thin_bones_leave=1).draw(4000, seed)
misled = cross_validate(models, selective, n_splits=3, n_repeats=1, seed=seed, n_jobs=1)
means = misled.risks[list(models)].mean()
risks = pd.Series({"Truth": true_risk, "Weights": selective.follow_up.risk, **means})
panel = figures.bars(100 * risks, "", "Ten-year risk, %")
chapter.show(Picture("When thin bones leave", [panel], "The weighted risk, and each model's mean risk.", invented))

# %% [markdown]
# The weighted risk is too low. Logistic regression errs the other way: among the thin-boned, it sees the early fractures
# but few of those who stayed well. Cox regression holds up, because the reason for leaving is one of its predictors.
# Every model's scores still use the weights. If people leave for a risk that nobody recorded, Cox fails too, and the
# data cannot show it. Ask why people left.
#
# ## Do the intervals still cover?
#
# As in [Testing the test](protocol.ipynb), we count how often a 95% interval holds the truth. Logistic regression meets
# a quadratic one, in cohorts of 1,000 who leave at random. In one world, body weight has a curved effect, so the
# quadratic model really gains. In the other, to call it better is an error. The `full` profile draws enough cohorts to
# judge by.

# %%
truths = pd.DataFrame({name: truth(each, sizes.draws, seed) for name, each in WORLDS.items()})
held = coverage(WORLDS, truths, sizes.cohorts, seed)
caption = f"Shares of {sizes.cohorts} cohorts. Every row but the last is the coverage of an interval."
chapter.show(Table("Coverage", held, caption, invented, scales=dict.fromkeys(WORLDS, scales.SHARE), folded=True))

# %% [markdown]
# For real people, see Dubbo in [the synthesis](synthesis.ipynb). For [your own](../book/your_cohort.md), give `compare`
# the options `--time`, `--horizon` and `--competing`.
#
# ## Exercises
#
# **1.** Suppose that Cy had moved away, and not died. Work out the six people's ten-year risk by hand.

# %% tags=["exercise"]
status = six["status"].replace(2, 0)
my_risk = None
check(my_risk, exercises.risk_if_the_dead_had_left, six)

# %% [markdown]
# **2.** In the first simulated cohort, how many people does someone who reaches the horizon stand for, themselves included?

# %% tags=["exercise"]
reached = follow_up.time > 10
my_weight = None
check(my_weight, exercises.weight_at_the_horizon, follow_up)

# %% [markdown]
# **3.** Now let people with *strong* bones leave sooner. Guess the sign, then find the weighted risk less the true one.

# %% tags=["exercise"]
strong_leave = World(thin_bones_leave=-1).draw(50_000, seed).follow_up
my_error = None
check(my_error, exercises.error_when_strong_bones_leave, strong_leave, true_risk)
