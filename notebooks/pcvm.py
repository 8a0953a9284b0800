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
# # PCVM
#
# The probabilistic classification vector machine (Chen, Tino and Yao, 2009) scores a patient by likeness to a few
# patients from the training set, its *vectors*:
#
# $$P(\text{event} \mid x) = \Phi\Big(b + \sum_j w_j\, e^{-\gamma \lVert x - x_j \rVert^2}\Big)$$
#
# $\Phi$ is the normal distribution function. A vector with the event can only raise the risk, and one without can only
# lower it. Training, by the EM algorithm, pushes most weights to zero and learns the width $\gamma$ as it goes. Unlike a
# support vector machine (SVM), it gives probabilities directly and needs no search over settings.

# %% tags=["parameters"]
from fracturebook.parameters import Profile, Seed

profile: Profile = "quick"
seed: Seed = 0

# %% tags=["setup"]
import pandas as pd
from sklearn.svm import SVC

from fracturebook.data.public import bundled
from fracturebook.evaluation import prepared
from fracturebook.metrics import auc, calibration_line
from fracturebook.models import OriginalPCVMClassifier, PCVMClassifier
from fracturebook.papers.diabetes_pcvm.simulator import simulate
from fracturebook.report import figures, illustrate
from fracturebook.runner import check_parameters

# %% [markdown]
# ## An example
#
# Ripley's synthetic data has two overlapping classes, on which no method can do better than about 8% errors. Each point
# has two coordinates, `xs` and `ys`, and a class, `yc`.

# %%
check_parameters("pcvm", globals())
ripley = bundled("ripley")
ripley.head()

# %% [markdown]
# It comes divided into a training set and a test set.

# %%
train = ripley.query("split == 'train'")
test = ripley.query("split == 'test'")
X_train = train[["xs", "ys"]].to_numpy()
X_test = test[["xs", "ys"]].to_numpy()
y_train = train["yc"].to_numpy()
len(train), len(test)

# %% [markdown]
# PCVM is fitted like any scikit-learn classifier. This is the share of test points that it gets right.

# %%
pcvm = PCVMClassifier(random_state=seed).fit(X_train, y_train)
pcvm.score(X_test, test["yc"])

# %% [markdown]
# It also gives the probability of each class. Here are three test points.

# %%
pcvm.predict_proba(X_test[:3]).round(3)

# %% [markdown]
# How does an SVM compare?

# %%
svm = SVC().fit(X_train, y_train)
svm.score(X_test, test["yc"])

# %% [markdown]
# Both list the training points that they keep as vectors in `support_`. We ring them.

# %%
panels = [
    figures.boundary(pcvm, X_train, y_train, f"PCVM: {len(pcvm.support_)} vectors"),
    figures.boundary(svm, X_train, y_train, f"SVM: {len(svm.support_)} vectors"),
]
illustrate("Vectors", panels, "Ripley's synthetic data. The SVM keeps every point near its boundary; PCVM keeps a few.")

# %% [markdown]
# ## The original algorithm
#
# `PCVMClassifier` is our variant. `OriginalPCVMClassifier` follows the 2009 updates of the weights and the bias. It
# departs from that paper in one way: it does not learn the width. It fixes $\gamma$ at one over the median squared
# distance between rows, after standardising the columns. That width is our assumption, and so is its start: every
# weight at 0.1, and the bias at -1.

# %%
original = OriginalPCVMClassifier().fit(X_train, y_train)
original.score(X_test, test["yc"])

# %%
both = [
    figures.boundary(pcvm, X_train, y_train, f"Ours: {len(pcvm.support_)} vectors"),
    figures.boundary(original, X_train, y_train, f"Original: {len(original.support_)} vectors"),
]
illustrate("Two PCVMs", both, "Our variant and the original algorithm, fitted to the same points.")

# %% [markdown]
# A rare outcome with many columns is harder. We draw two simulated cohorts like those of the chapter on
# [fractures in diabetes](diabetes_pcvm.ipynb), one to fit and one to test. This is the share with a fracture.

# %%
first = simulate(seed)
second = simulate(seed + 1)
float(first.y.mean().round(3))

# %% [markdown]
# We fit ours once, and the original from three starting weights. These are the vectors that each keeps.

# %%
variants = {
    "Ours": prepared(PCVMClassifier()).fit(first.X, first.y),
    "Original, from 0.1": prepared(OriginalPCVMClassifier()).fit(first.X, first.y),
    "Original, from 0.05": prepared(OriginalPCVMClassifier(start_weight=0.05)).fit(first.X, first.y),
    "Original, from 0.03": prepared(OriginalPCVMClassifier(start_weight=0.03)).fit(first.X, first.y),
}
{name: len(model[-1].support_) for name, model in variants.items()}

# %% [markdown]
# The AUC says how well each ranks the second cohort. The calibration slope should be near 1. Below 1, the risks are too
# extreme, and above 1 they are too timid.

# %%
risks = pd.DataFrame({name: model.predict_proba(second.X)[:, 1] for name, model in variants.items()})
aucs = {name: auc(second.y, risks[name]) for name in risks}
slopes = {name: calibration_line(second.y, risks[name]).slope for name in risks}
pd.DataFrame({"AUC": aucs, "Calibration slope": slopes}).round(2)

# %% [markdown]
# Why does the start matter? At first every patient votes, and nearly all of them vote "no fracture". Large starting
# weights therefore push every score far below zero. EM moves little in a round, so it stops with the scores still too
# extreme. From small starting weights, the prior removes nearly every vector before the data can defend it.
#
# Scores that are too extreme can still rank well. They also cross a risk of one half more often, which raises recall. So
# the original's calibration and recall say as much about our start as about the method.

# %% [markdown]
# ## How ours differs from the original
#
# | | The original | Ours, and why |
# |---|---|---|
# | Candidates | Every row | A class-balanced draw of 250 to 1,000 rows, and fewer past 20,000 rows. This saves time and memory. Undo with `n_candidates=len(X)`. |
# | Start | Scores come from the starting weights | Scores start at the prevalence. There is no start to choose. |
# | Bias | Has a prior | Has none. Any prevalence works. |
# | M-step | Weights all rows alike | Weights each by the E-step's curvature, which is held at 0.01 or more. It reaches the same fixed points in tens of rounds. |
# | Each vector's kernel | As it is | Centred, and scaled so that a weight is in standard errors. The weights' prior does not push the width. |
# | Width | Learned in the paper, fixed in our copy | Learned in small steps, within a factor of 8 of its start, with a prior that favours a wider kernel. A narrow kernel fits noise. A number for `gamma` fixes it. |
# | The prior's pull toward zero | 0.5 | 0.15. With many columns, two or three vectors rank poorly. Undo with `sparsity=0.5`. |
# | A cap on that pull | None | The pull of all vectors together is at most half the fitted signal. A crowd of vectors could otherwise all vanish at once. |
# | Ridge | None | Learned from the data. This guards against overconfidence. Undo with `shrinkage=False`. |
# | A vector's own row | At distance zero | At the distance of its nearest neighbour. No vector is chosen for fitting its own label. Undo with `shrinkage=False`. |
# | After training | Nothing | Weights shrink for having been chosen, and the bias is refitted. This brings the calibration slope nearer 1. Undo with `shrinkage=False`. |
# | Pruning | At a weight of 0.001 | At 0.01 standard errors. This suits the scaled weights. |
# | Stopping | No weight moves by 0.001, or 500 rounds | None moves by 0.01 standard errors, or 1,000 rounds. This suits the scaled weights. |
# | Classes | Two | Any number, each against the rest. Some outcomes have more. |
#
# No setting of ours gives the original. With `shrinkage=False`, fix `gamma` too: a learned width then tends to narrow,
# and fit noise.
#
# ## What the choices rest on
#
# - **Our defaults** were chosen on simulated cohorts and on the Ripley, Pima and breast cancer data. Results on those,
#   including all on this page, are not an independent test. The limits on steps, the cap and the thresholds are
#   numerical safeguards of our own, and come from no theory.
# - **Three real cohorts played no part in that choice**: postoperative infection, the veterans' hip fractures and
#   osteoporosis in NHANES. They judged one rival setting, `sparsity=0.1`, which ranks the simulated patients a little
#   better. It did not hold up there.
# - **The original's start and width** are not in the diabetes paper. They are round values that keep it from collapsing
#   on the simulated cohorts, and are not tuned for accuracy. With over a thousand rows it can diverge from that start.
#
# The kernel treats all columns alike, so columns of noise dilute the signal. With many of those, select columns first,
# inside the folds. Missing values must be filled in first, as `prepared` does.
