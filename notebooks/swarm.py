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
# ---

# %% [markdown]
# # TSDPSO and TSDPSO-SVM
#
# `tsdpso` minimises a function with a swarm of guesses, or *particles*. Each keeps some of its speed, and is drawn toward
# its own best place $p$ and the swarm's best $g$, by random amounts:
#
# $$v \leftarrow \omega v + c_1 r_1 (p - x) + c_2 r_2 (g - x)$$
#
# Here $x$ is its place, $v$ its speed, $c_1$ and $c_2$ the strengths of the pulls, and $r_1$ and $r_2$ random numbers.
# How far the leading particle is from the others sets the inertia $\omega$ and one of four states.

# %% tags=["parameters"]
from fracturebook.parameters import Profile, Seed

profile: Profile = "quick"
seed: Seed = 0

# %% tags=["setup"]
from fracturebook.data.landscapes import rastrigin
from fracturebook.data.public import pima
from fracturebook.evaluation import prepared
from fracturebook.metrics import auc
from fracturebook.models import TSDPSOSVC, tsdpso
from fracturebook.papers.infection_tsdpso.drawing import Snapshots, particles, states
from fracturebook.report import illustrate, say
from fracturebook.runner import check_parameters

# %% [markdown]
# Rastrigin's function is a bowl covered in bumps, with its minimum of 0 at the centre. We search it in two dimensions.
# `Snapshots` notes where the particles are after each move.

# %%
check_parameters("swarm", globals())
snapshots = Snapshots()
result = tsdpso(rastrigin, [(-5.12, 5.12)] * 2, max_iter=60, random_state=seed, callback=snapshots)
say(f"After {result.nit} moves, the lowest value found is {result.fun:.2g}.")

# %%
panels = [particles(snapshots, moves=[1, 10, 60]), states(result.states)]
illustrate("A search", panels, "Where the particles were after three of the moves, and the swarm's state at each move.")

# %% [markdown]
# ## What we had to assume
#
# The [paper](infection_tsdpso.ipynb)'s table of settings is missing from our copy. These follow the switching delayed swarm on which it
# builds.
#
# | State | The leader is | $c_1$ | $c_2$ | Own best | Swarm's best |
# |---|---|---|---|---|---|
# | Convergence | central | 2.0 | 2.0 | current | current |
# | Exploration | near the centre | 2.2 | 1.8 | current | delayed |
# | Development | further out | 2.1 | 1.9 | delayed | current |
# | Jump out | remote | 1.8 | 2.2 | delayed | delayed |
#
# - A delayed best is that of the move before, as the paper's text suggests. `max_delay=None` draws it from any earlier
#   move.
# - One time in ten the state switches to a neighbouring one.
# - Traction pulls particles that are worse than the mean and have not improved for ten moves.
# - Particles start at rest, and a wall stops them.
#
# `delay`, `switching`, `traction` and `adaptive` each turn a part off. With all four off it is the plain particle swarm.
# The paper's speed limit is `max_speed=4`; our default is 4% of each range, so that it suits any units. The
# [chapter](infection_tsdpso.ipynb) removes each part in turn, under both limits.
#
# ## Tuning an SVM with it
#
# Here a particle is a pair of SVM settings, C and gamma. We tune them to predict diabetes in the Pima women.

# %%
train, test = pima().split(test_share=0.2, seed=seed)
model = prepared(TSDPSOSVC(random_state=seed)).fit(train.X, train.y)
say("It chose C = {C:.3g} and gamma = {gamma:.3g}.".format(**model[-1].best_params_))

# %% [markdown]
# The search has seen the training rows, so we take the AUC on the women whom we held back.

# %%
round(auc(test.y, model.predict_proba(test.X)[:, 1]), 3)

# %% [markdown]
# `TSDPSOSVC` searches the logarithms of C and gamma for the best cross-validated AUC, refits on all rows, and calibrates
# its probabilities on out-of-fold scores. It weighs the two classes equally unless `class_weight=None`. It does not scale
# the columns; `prepared` does.
#
# To be quick, the swarm works on at most 1,000 rows, which keep as many cases as they can. It computes their distances
# once, stops each fit short of full precision, and never scores nearby points twice. Up to four steps from its best
# setting are then tried on more rows.
# `TSDPSOSVC.literal()` takes no shortcut, and can run for hours on thousands of rows.
#
# By default the search stops after three moves with no gain, or 100 settings, usually before traction can start. For a
# swarm that uses all its parts, give `patience=20` and `max_evaluations=None`, as the chapter's fair test does.
