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
#       largest: 3200
#       repeats: 100
#       rows: 0
#       side_repeats: 30
#       trees: 100
#     quick:
#       cv_repeats: 1
#       largest: 400
#       repeats: 2
#       rows: 600
#       side_repeats: 2
#       trees: 15
#     standard:
#       cv_repeats: 2
#       largest: 1600
#       repeats: 10
#       rows: 5000
#       side_repeats: 5
#       trees: 100
# ---

# %% [markdown]
# # Fractures in diabetes
#
# Chu and colleagues ([Heliyon 2023](https://doi.org/10.1016/j.heliyon.2023.e18186)) compare seven models on 775
# hospital patients with diabetes, and find that a [probabilistic classification vector machine](pcvm.ipynb) (PCVM)
# predicts fracture far better than the rest.
# The [glossary](../book/glossary.md) explains the terms.

# %% tags=["parameters"]
from fracturebook.papers.diabetes_pcvm.parameters import RowsToTimeOrProfile
from fracturebook.parameters import CountOrProfile, Folds, LimitOrProfile, Names, Profile, Seed, Share, ShareOrDrawn

profile: Profile = "quick"  # sets each size below that is None
seed: Seed = 0
repeats: CountOrProfile = None  # simulated cohorts behind Table 3
side_repeats: CountOrProfile = None  # simulated cohorts behind each side analysis
cv_repeats: CountOrProfile = None  # rounds of five-fold cross-validation in the fair test
test_parts: Folds = 5  # the test set is one part in this many
trees: CountOrProfile = None  # in the forest and both boosters
rows: LimitOrProfile = None  # the size of a sample from a large cohort; 0 takes everyone. The paper's 775 stay whole
largest: RowsToTimeOrProfile = None  # the most rows on which PCVM is timed; at least 400
bmd_correlation: ShareOrDrawn = None  # None draws an assumption afresh for each cohort
build_correlation: ShareOrDrawn = None
missing_share: ShareOrDrawn = None
gap_share: Share = 0.4  # of insulin, C-peptide and PTH values, in the experiment on leaks
data_file: str = ""  # your own table, in place of the simulated cohort
outcome: str = ""  # its outcome column
positive: str = ""  # the value that is the event, where that is not plain
drop: Names = []  # its columns that are not predictors
columns: str = ""  # a columns.csv that says what each of its columns is
case_control: bool = False  # whether its people were sampled on their outcome

# %% tags=["setup"]
import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from xgboost import XGBClassifier

from fracturebook.data import nhanes, public
from fracturebook.evaluation import cross_validate, fit_for_risk, prepared
from fracturebook.models import PCVMClassifier
from fracturebook.papers import shared
from fracturebook.papers.diabetes_pcvm import (
    claims,
    cohorts,
    exercises,
    factors,
    one_task,
    protocol,
    side_experiments,
    timing,
)
from fracturebook.papers.diabetes_pcvm.simulator import diagnoses
from fracturebook.report import Chapter, Flow, check
from fracturebook.runner import check_parameters

# %% [markdown]
# First we check the parameters, and see the sizes of this run.

# %%
sizes = check_parameters("diabetes_pcvm", globals())
sizes

# %% [markdown]
# ## The data
#
# The patients' records are private. The paper gives the median and quartiles of each measurement in three groups:
# fracture, osteoporosis without fracture, and neither. We draw patients to match, keep each measurement's skew, and
# compute BMI from height and weight. The paper gives no correlations, so apart from those below, measurements are
# independent within a group. That probably makes the groups easier to tell apart than real patients are.
#
# `population.draw` gives one such cohort for each seed. If you name a `data_file`, it gives your patients instead.

# %%
assumed = {"bmd_correlation": bmd_correlation, "build_correlation": build_correlation, "missing_share": missing_share}
own = shared.own_cohort(data_file, outcome, positive, drop=drop, columns=columns, case_control=case_control)
population = cohorts.Population(assumed, sizes.rows, own)
patients = population.draw(seed)
chapter = Chapter("diabetes_pcvm", "Fractures in diabetes", sizes, patients)
chapter.show(shared.described(patients))

# %% [markdown]
# `patients.X` holds the measurements, and `patients.y` is 1 for a fracture and 0 for none. `diagnoses` gives the three
# groups: **0 is fracture, 1 is osteoporosis and 2 is neither**. The paper numbers them 1 to 3, but XGBoost counts from 0.
# (A file of your own has two groups: 0 with your outcome, and 1 without.)

# %%
pd.Series(diagnoses(patients), name="diagnosis").value_counts().sort_index()

# %% [markdown]
# Do our patients resemble the paper's?

# %%
chapter.show(cohorts.beside_table_2(population, sizes.repeats, seed))

# %% [markdown]
# ## The method
#
# We follow the paper's steps once, on one cohort. Watch the last step: the models are not all asked the same question.

# %%
steps = [
    "Clean the records",
    "Fill in missing values",
    "Put measurements on one scale",
    "Split into training and test sets",
    "Six models: fracture, osteoporosis or neither? PCVM: fracture or not?",
]
chapter.show(Flow("Fig. 1", steps, "The paper's pipeline, drawn anew."))

# %% [markdown]
# The paper holds some patients back to score the models, and does not say how many. By default we hold back a fifth. We
# split first, so that the test patients cannot shape any later step.

# %%
test_share = 1 / test_parts
train, test = patients.split(test_share, seed)
len(train.y), len(test.y)

# %% [markdown]
# `prepared()` is a scikit-learn pipeline that fills each gap with the column's median, and puts the columns on one scale.
# It learns both from the training set.

# %%
preparation = prepared().fit(train.X)
X_train = preparation.transform(train.X)
X_test = preparation.transform(test.X)
X_train.shape

# %% [markdown]
# Six of the seven models are standard: a decision tree (DT), gradient boosting (GBDT and XGBoost), logistic regression
# (LR), a random forest (RF) and a support vector machine (SVM). PCVM scores a patient by likeness to a few chosen
# patients. Add a classifier of your own here, and run the cells below. It joins Table 3 and the tables and curves of both
# fair tests. The claims still judge the paper's models.

# %% tags=["models"]
models = {
    "DT": DecisionTreeClassifier(criterion="entropy"),
    "GBDT": GradientBoostingClassifier(n_estimators=sizes.trees),
    "LR": LogisticRegression(max_iter=1000),
    "RF": RandomForestClassifier(n_estimators=sizes.trees),
    "SVM": GridSearchCV(SVC(), {"C": [0.3, 3, 30], "gamma": [0.003, 0.03]}, scoring="f1_weighted", cv=3),
    "XGBoost": XGBClassifier(n_estimators=sizes.trees, n_jobs=1),
    "PCVM": PCVMClassifier(sparsity=0.5, shrinkage=False),  # the prior of its 2009 paper
}
list(models)

# %% [markdown]
# Six models are asked for the diagnosis. Take XGBoost, the best of them in the paper. For one class, *precision* is the
# share of its predictions that are right, *recall* is the share of its members that are found, and *F1* combines the two.
# Here is the F1 of each class, fracture first.

# %%
booster = clone(models["XGBoost"]).fit(X_train, diagnoses(train))
f1_score(diagnoses(test), booster.predict(X_test), average=None)

# %% [markdown]
# The paper gives one F1 for each model, and does not say how it averaged over classes. We weight each class by its size,
# and call that *weighted F1*. The largest class rules it.

# %%
f1_score(diagnoses(test), booster.predict(X_test), average="weighted")

# %% [markdown]
# PCVM handles two classes only, so the paper asks it something else: fracture or not?

# %%
pcvm = clone(models["PCVM"]).fit(X_train, train.y)
f1_score(test.y, pcvm.predict(X_test), average="weighted")

# %% [markdown]
# Is that good? See what a model scores that always answers "no fracture", and so finds none.

# %%
f1_score(test.y, np.zeros_like(test.y), average="weighted")

# %% [markdown]
# Now every model, each on the task that the paper gives it. `fit_for_risk` is `clone(model).fit(X, y)` with two extras:
# it seeds the model, and if a patient has several rows it keeps them together during tuning.

# %%
weighted_f1 = {}
for name, model in models.items():
    y_train = train.y if name == "PCVM" else diagnoses(train)
    y_test = test.y if name == "PCVM" else diagnoses(test)
    fitted = fit_for_risk(model, X_train, y_train, train.groups, seed, calibrate=False)
    weighted_f1[name] = f1_score(y_test, fitted.predict(X_test), average="weighted")
pd.Series(weighted_f1).round(3)

# %% [markdown]
# ## As published
#
# ### Table 3: seven models
#
# One test set holds only a few fractures, so those scores owe much to luck. We repeat the same steps on new cohorts, and
# set the results beside the paper's.

# %%
table_3 = protocol.table_3(models, population, test_share, sizes.repeats, seed)
chapter.show(table_3)

# %% [markdown]
# ### Which factors matter?
#
# The paper ranks each measurement by its correlation with "the label", turned into an F score (its Eq. 22 and 23), which
# has nothing to do with F1. scikit-learn calls this `f_regression`. Here are the five strongest in our training set.

# %%
f_scores, p_values = f_regression(X_train, diagnoses(train))
pd.Series(f_scores, index=preparation.get_feature_names_out()).nlargest(5).round(1)

# %% [markdown]
# That label is the three-class diagnosis, but the paper's subject is fracture. So we rank whole cohorts both ways.

# %%
ranking = factors.rank(population, sizes.repeats, seed)
chapter.show(factors.beside_the_papers(ranking))

# %% [markdown]
# For its Fig. 2, the paper gives XGBoost the measurements one at a time, strongest first. Its accuracy peaks at 17.

# %%
curve, peak = factors.figure_2(models["XGBoost"], population, test_share, sizes.side_repeats, seed)
chapter.show(curve, peak)

# %% [markdown]
# ### How PCVM's time grows
#
# Section 2.4 puts PCVM's cost in proportion to the number of patients. In the original algorithm every patient starts as
# a candidate, and each round solves a system of that size, which costs up to the cube. Ours draws a limited set of
# candidates. On these axes, a slope of 1 is proportional growth.

# %%
chapter.show(timing.growth(sizes.largest, seed))

# %% [markdown]
# ## A fair test
#
# ### One task for all
#
# PCVM's task is the easier one, because nearly everyone is in the same class. We put all seven on that task. Each becomes
# a pipeline that fills, scales and picks the 17 strongest factors, so that all of this is learned inside the folds. The
# SVM is now tuned for AUC. We add [our variant of PCVM](pcvm.ipynb), which tempers extreme risks, and a logistic
# regression that keeps every factor.

# %%
best_17 = SelectKBest(f_regression, k=17)
pipelines = {name: prepared(best_17, one_task.tuned_for_auc(model)) for name, model in models.items()}
pipelines["PCVM with shrinkage"] = prepared(best_17, PCVMClassifier())
pipelines["LR, all factors"] = prepared(models["LR"])
list(pipelines)

# %% [markdown]
# One more logistic regression gets just the 17 factors that the paper names, if the cohort has them. `cross_validate`
# scores them all on the same five folds, beside a model with no predictors, which always answers "no fracture". *Recall*
# is now the share of fractures found, when a risk above 0.5 counts as a yes.

# %%
named_17 = one_task.with_papers_factors(models["LR"], patients)
fair = cross_validate(pipelines | named_17, patients, n_repeats=sizes.cv_repeats, seed=seed)
chapter.show(one_task.calls(fair, patients))

# %% [markdown]
# A model can seldom say yes and still put the right patients at the top. *AUC* is the chance that a patient with a
# fracture gets a higher risk than one without. *Calibration* asks whether the risks are the right size.

# %%
chapter.show(one_task.risks(fair, patients))

# %% [markdown]
# ### Does our assumption about bone density matter?
#
# The paper does not say how closely its six bone densities go together, so we fix that at values from none to nearly
# complete. We follow the paper's two best models.

# %%
best_two = {"XGBoost": models["XGBoost"], "PCVM": models["PCVM"]}
chapter.show(side_experiments.by_correlation(best_two, population, test_share, sizes.side_repeats, seed))

# %% [markdown]
# ### Could filling the gaps have leaked the answer?
#
# In Table 2 the median equals the upper quartile for insulin, C-peptide and parathyroid hormone in some groups, at values
# that differ by group. So about a quarter of such a group, or more, shares one value. Filling gaps with *each group's own*
# mean would do that, and would write the diagnosis into the predictors. The paper does not say how it filled its gaps, or
# whether Table 2 shows the values that the models saw. **This is a possibility, not a finding about the authors.**

# %%
chapter.show(side_experiments.by_filling(best_two, population, gap_share, test_share, sizes.side_repeats, seed))

# %% [markdown]
# ## On real people
#
# NHANES is a survey of the United States' population. We take adults with diabetes who had a bone scan. The outcome is a
# fracture of the hip, wrist or spine at *any time before* the scan, as they recalled it, and we do not apply the survey's
# weights. This tests the methods on real measurements. It does not test the paper's fitted model, or forecast fractures.

# %%
instead = "In its place: Pima women, whose outcome is diabetes at the same examination, not fracture."
survey = nhanes.diabetes() if chapter.needs("nhanes", "NHANES", instead) else public.pima()
people = cohorts.limited(survey, sizes.rows, seed)
chapter.show(people.describe())

# %% [markdown]
# The same pipelines take the same test.

# %%
real = cross_validate(pipelines, people, n_repeats=sizes.cv_repeats, seed=seed)
chapter.show(one_task.on_real_people(real, people))

# %% [markdown]
# ## The claims, and how we judge them
#
# Each claim is shown with the rule that decides it. A simulation cannot prove the paper wrong. The authors say openly
# that PCVM had a two-class task, and concede that their sample is small, cross-sectional and from one hospital.

# %%
chapter.show(
    claims.pcvm_is_best(fair, table_3),
    claims.high_power(fair, table_3),
    claims.seventeen_suffice(fair, ranking, peak),
)

# %% [markdown]
# ## Where we departed from the paper
#
# | The paper | Here | Why |
# |---|---|---|
# | 775 real patients | Simulated from Table 2 | The records are private |
# | Upper quartiles of insulin, C-peptide and PTH | Mirrored from the lower ones | Copying them would build a leak in |
# | Classes numbered 1 to 3 | 0 to 2, in the same order | XGBoost counts from 0 |
# | Cleaning, not described | None | Simulated records hold no errors |
# | Fills and scales, then splits; methods not given | Training-set median and standard deviation | No test row informs the model |
# | Split and averaging not given | 80/20 (`test_parts`), weighted by class size | The usual choices |
# | No model settings; SVM tuned by experiment | Library defaults; a six-point search for the SVM | Nothing more is stated |
# | Its own PCVM program | Ours, with the original prior and a subset of candidates | See [PCVM](pcvm.ipynb) |
# | Ranks the factors once | For Fig. 2, ranked on the training set | Keeps the test set unseen |
# | Figures 1 and 2 | Drawn anew from the text | Our copy of the paper has no figures |
#
# ## Exercises
#
# **1.** `risk` holds PCVM's risk for each patient, from the fair test. Call a patient high-risk above 10% instead of 50%.
# What is the weighted F1 of those calls against `patients.y`? Would a doctor agree with what it says about the change?

# %% tags=["exercise"]
risk = fair.risks["PCVM"]
my_result = None
check(my_result, exercises.lower_threshold, patients, risk)

# %% [markdown]
# **2.** `frail` leaves out the patients with neither condition. What is the mean AUC of `prepared(models["LR"])` among the
# rest, and why does it change? Give `cross_validate` a dictionary that names the model `"LR"`, the cohort and
# `seed=seed`. Its result's `by_fold("LR", "AUC")` has the AUC of each fold.

# %% tags=["exercise"]
frail = patients.take(np.flatnonzero(diagnoses(patients) != 2))
my_result = None
check(my_result, exercises.among_the_frail, frail, patients, models["LR"], seed)

# %% [markdown]
# **3.** A fitted PCVM lists the patients that it keeps as vectors in `support_`. Fit `gentle` to `X_train` and `train.y`.
# How many vectors does it keep? Then try a higher `sparsity`.

# %% tags=["exercise"]
gentle = PCVMClassifier(sparsity=0.05)
my_result = None
check(my_result, exercises.vectors_kept, X_train, train)
