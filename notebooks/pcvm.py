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
from sklearn.svm import SVC

from fracturebook.data.public import bundled
from fracturebook.models import PCVMClassifier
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
# ## How ours differs from the original
#
# The 2009 equations, as written, often collapse to a constant or become overconfident when the outcome is rare.
#
# | Change | Why | To turn it off |
# |---|---|---|
# | Columns are standardised, and the intercept is not penalised | Any units and any prevalence work | – |
# | The M-step weights each row by the E-step's curvature | The same fixed points, in tens of rounds | – |
# | Each vector's kernel is scaled to unit information, and $\gamma$ has a weak prior | The weights' prior no longer pushes the width | `gamma=` a number |
# | Only a class-balanced draw of rows can become vectors | Past 10,000 rows, time and memory grow linearly | `n_candidates=len(X)` |
# | A gentler push toward zero | With many columns, two or three vectors rank poorly | `sparsity=0.5` |
# | A learned ridge, no vector scoring its own row, and a final shrinkage | Brings the calibration slope near 1 | `shrinkage=False` |
#
# The defaults were chosen on simulated cohorts and on the Ripley, Pima and breast cancer data, so results on those are
# not an independent test. The chapter on [fractures in diabetes](diabetes_pcvm.ipynb) tries it on others.
#
# The kernel treats all columns alike, so columns of noise dilute the signal. With many of those, select columns first,
# inside the folds. Missing values must be filled in first; `fracturebook.evaluation.prepared` does that.
