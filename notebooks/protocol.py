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
#       cohorts: 400
#       draws: 600
#       splits: 10
#     quick:
#       cohorts: 6
#       draws: 30
#       splits: 3
#     standard:
#       cohorts: 100
#       draws: 200
#       splits: 10
# ---

# %% [markdown]
# # Testing the test
#
# The book judges every claim by [one protocol](../book/verdicts.md). Why trust it? On real data nobody knows the true
# AUC, so nobody can tell whether an interval holds it. Here we invent worlds where we do know, draw many cohorts from
# each, and count how often the protocol is right.

# %% tags=["parameters"]
from fracturebook.parameters import CountOrProfile, Profile, Seed

profile: Profile = "quick"
seed: Seed = 0
# None takes a size from the profile.
cohorts: CountOrProfile = None  # drawn from each world
draws: CountOrProfile = None  # trainings behind each true AUC
splits: CountOrProfile = None  # of one cohort, to see how steady the width is

# %% tags=["setup"]
from fracturebook.evaluation import cross_validate
from fracturebook.papers.protocol import summaries
from fracturebook.papers.protocol.methods import GAIN, OURS, OWN
from fracturebook.papers.protocol.simulation import simulate, steadiness, truth
from fracturebook.papers.protocol.worlds import BASELINE, RIVAL, WORLDS, describe
from fracturebook.report import Chapter, Listing, Picture, Source, Table, figures, point_values, say
from fracturebook.runner import check_parameters

# %%
sizes = check_parameters("protocol", globals())
invented = Source("assumed", "invented worlds")
chapter = Chapter("protocol", "Testing the test", sizes, invented)
say(f"This run draws {sizes.cohorts} cohorts from each world. More cohorts give more precise shares.")

# %% [markdown]
# ## The worlds
#
# Each world has a baseline model and a rival. Its eight predictors are correlated, half of them are yes or no, and they
# come in two panels of four. The protocol widens its variances by two factors, which were chosen on other worlds.
# Nothing was tuned on these.

# %%
chapter.show(
    Listing("Worlds", describe(WORLDS, seed), "The contest in each world, and the size of one cohort.", invented)
)

# %% [markdown]
# ## One cohort
#
# A researcher has one cohort, and gets one interval.

# %%
world = WORLDS["Real gain"]
people = world.draw(seed)
result = cross_validate(world.models, people.X, people.y, seed=seed, n_jobs=1)
result.compare(BASELINE)[["ours", "low", "high", "answer"]].round(3)

# %% [markdown]
# What should that interval hold? **The truth is the mean performance, on new people, of models trained on a training
# fold's worth of such people**: four fifths of a cohort. It belongs to the method, and not to one fitted model. We find
# it by training many times, and scoring each model on fresh people.

# %%
truths = truth(WORLDS, sizes.draws, seed)
caption = f"Means over {sizes.draws} trainings. Where the models are equally good by design, the gain is exactly zero."
chapter.table("The truth", point_values(truths), caption)

# %% [markdown]
# ## Many cohorts
#
# Now we judge every cohort in five ways. A rival wins if it is ahead with a two-sided p below 0.05.
#
# | Method | Folds | Its uncertainty comes from |
# |---|---|---|
# | Ours | 5, twice | each person's influence, summed within groups |
# | Nadeau-Bengio | 5 | the folds' spread, widened because they share training rows |
# | t test | 5 | the folds' spread, as if they were independent |
# | Pooled DeLong | 5 | all predictions together, as if from one model and unrelated people; not for matched sets |
# | Wilcoxon | 10 | the signs and ranks of the folds' gains; we take no interval from it |
#
# *Coverage* is how often a 95% interval holds the truth. A *false win* calls the rival better when it is not, which
# should happen in at most 2.5% of cohorts. *Power* is how often a real gain is found.

# %%
trials = simulate(WORLDS, truths, sizes.cohorts, seed)
coverage = summaries.coverage(trials)
false_wins = summaries.false_wins(trials)
power = summaries.power(trials)
panels = [
    figures.intervals(coverage, "Coverage of a gain", "Share of cohorts", guide=0.95),
    figures.intervals(false_wins, "False wins", "Share of cohorts", guide=0.025),
    figures.intervals(power, "Power", "Share of cohorts"),
]
caption = "Grey lines mark what a method promises. Whiskers are the simulation's own error, as 95% intervals."
chapter.show(Picture("Five methods against the truth", panels, caption, invented))

# %%
chapter.show(
    Table("Coverage of a gain", coverage, "The share of intervals that held the true gain.", invented, folded=True)
)
chapter.show(Table("False wins", false_wins, "The share of wins for a rival that is no better.", invented, folded=True))
chapter.table("Power", power, "The share of wins for a rival that is better.")

# %% [markdown]
# A model's own AUC needs an honest interval too.

# %%
baseline_coverage = summaries.coverage(trials, OWN[BASELINE])
rival_coverage = summaries.coverage(trials, OWN[RIVAL])
caption = "The share of intervals that held the model's true AUC."
chapter.show(Table("Coverage of the baseline's AUC", baseline_coverage, caption, invented, folded=True))
chapter.table("Coverage of the rival's AUC", rival_coverage, caption)

# %% [markdown]
# ## Width
#
# Any interval covers if it is wide enough. Of two that cover, the narrower is better.

# %%
caption = "Mean width, as a share of Nadeau-Bengio's."
chapter.table("Width for a gain", summaries.widths(trials), caption)
chapter.show(Table("Width for the rival's AUC", summaries.widths(trials, OWN[RIVAL]), caption, invented, folded=True))

# %% [markdown]
# Nor should the width depend on the luck of the split. We keep one cohort, and change only the seed of its folds.

# %%
ratios = steadiness(WORLDS, seed, GAIN, sizes.splits)
chapter.table(
    "Steadiness", point_values(ratios), f"The widest interval for a gain over the narrowest, in {sizes.splits} splits."
)

# %% [markdown]
# ## Where ours falls short

# %%
for_gain = summaries.of_method(coverage, OURS)
for_model = summaries.of_method(rival_coverage, OURS)
wins = summaries.of_method(false_wins, OURS)
say(f"""
- A gain is covered {for_gain.mean():.0%} of the time, and least in *{for_gain.idxmin()}* ({for_gain.min():.0%}).
- The rival's AUC is covered {for_model.mean():.0%} of the time, and least in *{for_model.idxmin()}*
  ({for_model.min():.0%}).
- False wins reach {wins.max():.1%} in the worst world.
- It is most cautious in *{for_gain.idxmax()}*, where it covers a gain {for_gain.max():.0%} of the time.
- It finds a true gain of {truths.at["Real gain", GAIN]:.3f} in {power.at[("Real gain", OURS), "ours"]:.0%} of cohorts.
- The width is least steady in *{ratios[OURS].idxmax()}*, where it varies {ratios[OURS].max():.2f}-fold.
""")

# %% [markdown]
# The worst of several noisy shares looks worse than it is, so read these beside their intervals above.
#
# One pair of factors cannot suit every world. They allow for each person also training the models that score the
# others. That matters most when the predictors are weak or the cases few. Where it matters little,
# the intervals are wider than they need be, and power is lost. So "cannot tell" is no evidence that a gain is absent.
#
# These worlds have few predictors, no missing values and no tuning, and they test only the AUC. They say nothing of
# how a model will do in another hospital.
