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
from fracturebook.parameters import Count, Folds, Limit, Names, Profile, Seed, Share, ShareOrDrawn

profile: Profile = "quick"
seed: Seed = 0
repeats: Count = 2  # simulated cohorts behind Table 3
side_repeats: Count = 2  # simulated cohorts behind each side analysis
cv_repeats: Count = 1  # rounds of five-fold cross-validation in the fair test
test_parts: Folds = 5  # the test set is one part in this many
trees: Count = 15  # in the forest and both boosters
rows: Limit = 600  # the most rows taken from any cohort; 0 takes everyone
largest: Count = 400  # the most rows on which PCVM is timed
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
import tracemalloc
from time import perf_counter

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, precision_recall_fscore_support
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from xgboost import XGBClassifier

from fracturebook.cohort import load_for_chapter, understanding
from fracturebook.data import assumptions, diabetes, nhanes, public, published, published_table
from fracturebook.evaluation import (
    BASE_RATE,
    STANDARD_MEASURES,
    cross_validate,
    fit_for_risk,
    make_folds,
    prepared,
    repeat,
)
from fracturebook.metrics import auc
from fracturebook.models import PCVMClassifier
from fracturebook.report import Chapter, figures, judge, over_repeats, point_values, say

fixed = {"bmd_correlation": bmd_correlation, "build_correlation": build_correlation, "missing_share": missing_share}
own = (
    load_for_chapter(data_file, outcome, positive, drop=drop, columns=columns, case_control=case_control)
    if data_file
    else None
)


def draw(seed, **changes):
    """A cohort and its label, with classes numbered from 0 as XGBoost needs."""
    whole, label = (own, None) if own else diabetes.simulate(seed, fixed | changes)
    cohort = whole.sample(rows, seed)
    return cohort, 1 - cohort.y if own else label[cohort.X.index] - 1


patients, label = draw(seed)
chapter = Chapter("diabetes_pcvm", "Fractures in diabetes", profile, patients)

# %% [markdown]
# ## The data
#
# The patients' records are private. The paper gives the median and quartiles of each measurement in three groups:
# fracture, osteoporosis without fracture, and neither. We draw patients to match, keep each measurement's skew, and
# compute BMI from height and weight. The paper gives no correlations, so apart from those below, measurements are
# independent within a group. That probably makes the groups easier to tell apart than real patients are.


# %% tags=["setup"]
def table_2(seed):
    cohort, label = draw(seed)
    return diabetes.describe(cohort.X, label + 1).to_dict("index")


def quartiles(table, group):
    return table.apply(
        lambda row: "{:.3g} ({:.3g}–{:.3g})".format(*row[[f"{group} {q}" for q in ("median", "Q1", "Q3")]]), axis=1
    )


say(patients.describe())
if data_file:
    chapter.listing("Your columns", understanding.columns_shown(own), "How your file was read.", on="")
    chapter.listing("The strongest single predictors", understanding.strongest_predictors(own), "", on="")
if not own:
    chapter.listing("Assumptions", assumptions.listed(diabetes.ASSUMPTIONS, fixed), "Each cohort draws its own.", on="")
    simulated = over_repeats(repeat(table_2, repeats, seed, n_jobs=1))
    sources = {"paper": published_table("diabetes_pcvm", "Table 2"), "ours": simulated["ours"].unstack()}
    measured = sources["paper"].index.drop(["Patients", "Men", "Women"])
    glance = {
        f"{group}, {source}": quartiles(table.loc[measured], group)
        for group in diabetes.GROUPS.values()
        for source, table in sources.items()
    }
    caption = (
        "Median (quartiles), under the paper's abbreviations; BMD1 to BMD6 are bone densities. The upper quartiles of "
        "FINS, C-P and PTH differ on purpose: see the section on leaks."
    )
    places = published("diabetes_pcvm").xs("Table 2")["place"].groupby("row").first()[measured]
    meanings = places.str.removeprefix("Table 2, ").rename_axis("").to_frame("Measurement")
    chapter.listing(
        "Table 1", meanings, "The paper's abbreviations and units. Sex is the 37th predictor.", on="", folded=True
    )
    chapter.listing("Table 2 at a glance", pd.DataFrame(glance).rename_axis(""), caption)
    chapter.table("Table 2", simulated, "Only BMI can be tested, because the rest fed the simulator.", folded=True)

# %% [markdown]
# ## The method
#
# Six of the seven models are standard: a decision tree (DT), gradient boosting (GBDT and XGBoost), logistic regression
# (LR), a random forest (RF) and a support vector machine (SVM). PCVM scores a patient by likeness to a few chosen
# patients. It handles two classes only, so the paper gives it a different task from the others.

# %% tags=["setup"]
steps = [
    "Clean the records",
    "Fill in missing values",
    "Put measurements on one scale",
    "Split into training and test sets",
    "Six models: fracture, osteoporosis or neither? PCVM: fracture or not?",
]
chapter.flow("Fig. 1", steps, "The paper's pipeline, drawn anew.")


# %%
def seven_models(scoring):
    grid = {"C": [0.3, 3, 30], "gamma": [0.003, 0.03]}
    return {
        "DT": DecisionTreeClassifier(criterion="entropy"),
        "GBDT": GradientBoostingClassifier(n_estimators=trees),
        "LR": LogisticRegression(max_iter=1000),
        "RF": RandomForestClassifier(n_estimators=trees),
        "SVM": GridSearchCV(SVC(), grid, scoring=scoring, cv=3),
        "XGBoost": XGBClassifier(n_estimators=trees, n_jobs=1),
        "PCVM": PCVMClassifier(sparsity=0.5, shrinkage=False),  # the prior of its 2009 paper
    }


def split(cohort, seed):
    train, test = make_folds(cohort.y, cohort.groups, test_parts, random_state=seed)[0]
    X = prepared().fit(cohort.X.iloc[train]).transform(cohort.X)
    groups = None if cohort.groups is None else cohort.groups[train]

    def fit(model, target, columns=slice(None)):
        return fit_for_risk(model, X[train][:, columns], target[train], groups, seed, calibrate=False)

    return X, train, test, fit


# %% [markdown]
# ## As published
#
# ### Table 3: seven models
#
# The paper states neither the size of its test set nor how it averaged over classes. We hold out a fifth, and weight
# each class by its size. *Precision* is the share of a class's predictions that are right, *recall* is the share of its
# members that are found, and *F1* combines the two.


# %%
def table_3(seed):
    cohort, label = draw(seed)
    X, _, test, fit = split(cohort, seed)
    table = {}
    for name, model in seven_models("f1_weighted").items():
        target = cohort.y if name == "PCVM" else label
        start = perf_counter()
        predicted = fit(model, target).predict(X[test])
        seconds = perf_counter() - start
        scores = precision_recall_fscore_support(target[test], predicted, average="weighted", zero_division=0)
        table[name] = dict(zip(["Precision", "Recall", "F1"], scores, strict=False), Seconds=seconds)
    return table


runs = repeat(table_3, repeats, seed)

# %% tags=["setup"]
memory, fit = {}, split(patients, seed)[-1]
for name, model in seven_models("f1_weighted").items():  # apart from the timing, which tracing would slow
    tracemalloc.start()
    fit(model, patients.y if name == "PCVM" else label)
    memory[name] = {"MiB": tracemalloc.get_traced_memory()[1] / 2**20}
    tracemalloc.stop()
table_3_ours = pd.concat([over_repeats(runs), point_values(memory)])
caption = f"The mean of {repeats} cohorts, with the range for a single one. Memory is the peak that Python can see."
chapter.table("Table 3", table_3_ours, caption)

# %% [markdown]
# ### Which factors matter?
#
# The paper ranks each measurement by its correlation with "the label", turned into an F score (its Eq. 22 and 23). Its
# label is 1 for fracture, 2 for osteoporosis and 3 for neither. We rank against that, and against fracture alone. Then,
# for its Fig. 2, we give XGBoost the measurements one at a time.


# %%
def ranks(seed):
    cohort, label = draw(seed)
    X = prepared().fit(cohort.X)
    values, names = X.transform(cohort.X), X.get_feature_names_out()
    targets = {"Rank, three classes": label, "Rank, fracture alone": cohort.y}
    scores = pd.DataFrame({name: f_regression(values, target)[0] for name, target in targets.items()}, index=names)
    return scores.rank(ascending=False, method="first").to_dict("index")


def growing_model(seed):
    cohort, label = draw(seed)
    X, train, test, fit = split(cohort, seed)
    order = np.argsort(-f_regression(X[train], label[train])[0])[:40]
    booster = XGBClassifier(n_estimators=trees, n_jobs=1)
    return {
        count: {"Accuracy": fit(booster, label, order[:count]).score(X[test][:, order[:count]], label[test])}
        for count in range(1, len(order) + 1)
    }


rank_runs = repeat(ranks, repeats, seed)
curve_runs = repeat(growing_model, side_repeats, seed)

# %% tags=["setup"]
mean_ranks = rank_runs.groupby("row").mean()
theirs = list(published_table("diabetes_pcvm", "Text")["Rank, three classes"].dropna().index)
tops = {name: list(column.nsmallest(len(theirs)).index) for name, column in mean_ranks.items()}
lists = pd.DataFrame({"The paper's list": pd.Series(theirs), **{name: pd.Series(top) for name, top in tops.items()}})
chapter.listing("The top factors", lists.fillna("").rename(lambda n: n + 1), "Ours are ordered by mean rank.")
rank_table = over_repeats(rank_runs).loc[mean_ranks["Rank, three classes"].sort_values().index]
caption = "The paper states its first two ranks. For the others we show the position in its list, untested."
chapter.table("Text: ranks", rank_table, caption, folded=True)
shared = {name: len(set(top) & set(theirs)) for name, top in tops.items()}
if not own:
    say(
        f"Of the paper's {len(theirs)}, our list has {shared['Rank, three classes']} when ranked on three classes and "
        f"{shared['Rank, fracture alone']} when ranked on fracture alone. The three-class label mostly separates "
        "osteoporosis from its absence, and osteoporosis is *diagnosed* by bone density. In our first list but not in "
        f"the paper's: {', '.join(name for name in tops['Rank, three classes'] if name not in theirs) or 'none'}. "
        "Correlation is sensitive to a measurement's tails, which Table 2 does not describe."
    )
curve = over_repeats(curve_runs).xs("Accuracy", level="measure")
bands = tuple(curve[[limit]].set_axis(["XGBoost"], axis=1) for limit in ("low", "high"))
panel = figures.lines({"XGBoost": curve["ours"]}, "Adding factors", "Number of factors", "Test accuracy", bands)
chapter.figure(
    "Fig. 2", panel, "The mean and its 95% interval. Where the curve is flat, its peak is a matter of chance."
)
peaks = curve_runs["Accuracy"].unstack().idxmax(axis=1)
peak = over_repeats(pd.DataFrame({"row": "Most accurate model", "Features": peaks}).set_index("row", append=True))
chapter.table("Text: the peak", peak, "The number of factors at which a single curve first peaks.")

# %% [markdown]
# ### How PCVM's time grows
#
# Section 2.4 puts PCVM's cost in proportion to the number of patients. In the original algorithm every patient starts as
# a candidate, and each round solves a system of that size, which costs up to the cube. Ours draws a limited set of
# candidates. On these axes, a slope of 1 is proportional growth.


# %% tags=["setup"]
def seconds_to_fit(size, candidates):
    generator = np.random.default_rng(seed)
    y = np.arange(size) % 10 == 0
    X = generator.normal(size=(size, 37)) + 0.3 * y[:, None]
    start = perf_counter()
    PCVMClassifier(n_candidates=candidates).fit(X, y)
    return perf_counter() - start


sizes = [max(largest, 400) // part for part in (8, 4, 2, 1)]
settings = {"Every row a candidate": sizes, "Our default": [None] * 4, "50 candidates": [50] * 4}
times = pd.DataFrame({name: map(seconds_to_fit, sizes, counts) for name, counts in settings.items()}, index=sizes)
panel = figures.lines(times, "Training time", "Patients", "Seconds", xscale="log", yscale="log")
chapter.figure(
    "PCVM's time",
    panel,
    "On 37 normal columns. Our default lets candidates grow with the root of the rows, up to 1,000.",
    on="assumed",
)
slopes = {name: {"Slope, from seconds": np.polyfit(np.log(sizes[1:]), np.log(times[name][1:]), 1)[0]} for name in times}
chapter.table(
    "Growth of time", point_values(slopes), "Over the three largest sizes. The paper's formula implies 1.", on="assumed"
)

# %% [markdown]
# ## A fair test
#
# ### One task for all
#
# PCVM's task is the easier one, because nearly everyone is in the same class. We put all seven on that task, with
# filling, scaling, the choice of 17 factors and tuning all inside the folds. The row with no predictors always answers
# "no fracture". *Recall* here is the share of fractures found when a risk above 0.5 counts as a yes. *PCVM with shrinkage* is
# [our variant](pcvm.ipynb), which tempers extreme risks.


# %%
def fair_test(cohort, n_repeats):
    best_17 = SelectKBest(f_regression, k=17)
    models = {name: prepared(best_17, model) for name, model in seven_models("roc_auc").items()}
    models["PCVM with shrinkage"] = prepared(best_17, PCVMClassifier())
    models["LR, all factors"] = prepared(LogisticRegression(max_iter=1000))
    if set(theirs) <= set(cohort.X):
        their_columns = make_column_transformer((prepared()[0], theirs))
        models["LR, the paper's 17"] = make_pipeline(their_columns, LogisticRegression(max_iter=1000))
    return cross_validate(models, cohort.X, cohort.y, cohort.groups, n_repeats=n_repeats, seed=seed)


fair = fair_test(patients, cv_repeats)

# %% tags=["setup"]
calls = fair.summary(["Accuracy", "Weighted F1", "Recall", "Average precision"])
chapter.table("One task for all", calls, "Fracture or not. Compare each F1 with that of no predictors.")
caption = f"Means over folds. Any net benefit is at a risk of {fair.threshold:.0%}, the share with a fracture."
risks = fair.summary([*STANDARD_MEASURES, *["Net benefit"] * (not patients.sampled_on_outcome)])
chapter.table("Ranking and calibration", risks, caption)
auc_gaps = fair.compare("PCVM")
chapter.table("Against PCVM", auc_gaps, "Each model's AUC less PCVM's. A positive number favours the other model.")
shown = ["LR", "XGBoost", "PCVM", "PCVM with shrinkage"]
chapter.curves("Curves on one task", patients.y, fair.risks[shown])

# %% [markdown]
# ### Does our assumption about bone density matter?
#
# The paper does not say how closely its six bone densities go together, so we fix that at values from none to nearly
# complete.


# %%
def headline_scores(seed, fill_by_class=None, **changes):
    cohort, label = draw(seed, **changes)
    if fill_by_class is not None:
        columns = cohort.X[diabetes.PILED_UP]
        columns = columns.mask(np.random.default_rng(seed + 1).random(columns.shape) < gap_share)
        cohort.X[diabetes.PILED_UP] = (
            columns.fillna(columns.groupby(label).transform("mean")) if fill_by_class else columns
        )
    X, _, test, fit = split(cohort, seed)
    table = {}
    for name in ("XGBoost", "PCVM"):
        model = seven_models(None)[name]
        target = cohort.y if name == "PCVM" else label
        table[name] = {
            "F1 on its task": f1_score(target[test], fit(model, target).predict(X[test]), average="weighted"),
            "Fracture AUC": auc(cohort.y[test], fit(model, cohort.y).predict_proba(X[test])[:, 1]),
        }
    return table


def across(settings):
    tables = {name: repeat(headline_scores, side_repeats, seed, **changes) for name, changes in settings.items()}
    return pd.concat(
        [over_repeats(table.rename(lambda row, n=name: f"{row}, {n}", level="row")) for name, table in tables.items()]
    ).sort_index(level="row", sort_remaining=False)


if not own:
    by_correlation = across({f"correlation {value}": {"bmd_correlation": value} for value in (0.0, 0.4, 0.8, 0.95)})

# %% tags=["setup"]
if not own:
    chapter.table(
        "Correlation of bone densities", by_correlation, "The same cohorts, with only that assumption changed."
    )

# %% [markdown]
# ### Could filling the gaps have leaked the answer?
#
# In Table 2 the median equals the upper quartile for insulin, C-peptide and parathyroid hormone in some groups, at values
# that differ by group. So about a quarter of such a group, or more, shares one value. Filling gaps with *each group's own*
# mean would do that, and would write the diagnosis into the predictors. The paper does not say how it filled its gaps, or
# whether Table 2 shows the values that the models saw. **This is a possibility, not a finding about the authors.**

# %%
if not own:
    by_filling = across(
        {"filled from the training set": {"fill_by_class": False}, "filled by group": {"fill_by_class": True}}
    )

# %% tags=["setup"]
if not own:
    chapter.table("A possible leak", by_filling, f"With {gap_share:.0%} of those three measurements missing.")
    leak = by_filling["ours"].unstack()
    added = {
        name: leak.loc[f"{name}, filled by group"] - leak.loc[f"{name}, filled from the training set"]
        for name in ("XGBoost", "PCVM")
    }
    say(
        " ".join(
            f"For {name} the leak changes F1 by {gain['F1 on its task']:+.3f} and AUC by {gain['Fracture AUC']:+.3f}."
            for name, gain in added.items()
        )
    )

# %% [markdown]
# ## On real people
#
# NHANES is a survey of the United States' population. We take adults with diabetes who had a bone scan. The outcome is a
# fracture of the hip, wrist or spine at *any time before* the scan, as they recalled it, and we do not apply the survey's
# weights. This tests the methods on real measurements. It does not test the paper's fitted model, or forecast fractures.

# %% tags=["setup"]
instead = "In its place: Pima women, whose outcome is diabetes at the same examination, not fracture."
people = (nhanes.diabetes() if chapter.needs("nhanes", "NHANES", instead) else public.pima()).sample(rows, seed)
real = fair_test(people, cv_repeats)
say(people.describe())
chapter.table("Real people", real.summary([*STANDARD_MEASURES, "Net benefit"]), "The same fair test.", on=people)
real_calls = real.summary(["Weighted F1", "Recall", "Average precision"])
chapter.table("Real people, yes or no", real_calls, "Calls at a risk of 0.5, and average precision.", on=people)
chapter.table("Real people, against PCVM", real.compare("PCVM"), "Each model's AUC less PCVM's.", on=people)
chapter.curves("Real curves", people.y, real.risks[shown], on=people)

# %% [markdown]
# ## The claims, and how we judge them
#
# - *PCVM is best* is supported if its AUC beats each of the other six (adjusted p under 0.05). Otherwise it is not
#   supported if, on one task, the interval for its lead in F1 over some model stops short of the published lead.
# - *High predictive power* is supported if some model's F1 beats always answering "no fracture" (adjusted p under 0.05).
#   Otherwise it is not supported if no model's interval reaches a gain of 0.02.
# - *Seventeen factors suffice* is supported if the interval for the AUC that the paper's 17 lose lies below
#   0.02. Much of any loss here is urine albumin, whose extreme upper quartile in 38 patients our simulator takes at face
#   value, so a loss alone does not count against the paper.
#
# These are results on our simulation, which cannot prove the paper wrong. The authors say openly that PCVM had a
# two-class task, and concede that their sample is small, cross-sectional and from one hospital.

# %% tags=["setup"]
six = list(seven_models(None))[:-1]
numbers = chapter.results("Table 3", table_3_ours)
printed_f1 = published_table("diabetes_pcvm", "Table 3")["F1"]
f1 = calls["ours"].xs("Weighted F1", level="measure")
best_in_auc = ((auc_gaps.loc[six, "ours"] < 0) & (auc_gaps.loc[six, "p_value"] < 0.05)).all()
lead = -fair.compare("PCVM", "Weighted F1").loc[six, "low"].max()
chapter.claim(
    f"PCVM predicts fracture best, with F1 {printed_f1['PCVM']} against at most {printed_f1[six].max()}",
    judge(best_in_auc, not best_in_auc and lead < printed_f1["PCVM"] - printed_f1[six].max()),
    f"PCVM had two classes and the others three. On the same two, PCVM has F1 {f1['PCVM']:.3f} and the others "
    f"{f1[six].min():.3f} to {f1[six].max():.3f}.",
    "One task for all",
    numbers[numbers["measure"] == "F1"],
)
gains = fair.compare(BASE_RATE, "Weighted F1")
helps = ((gains["ours"] > 0) & (gains["p_value"] < 0.05)).any()
chapter.claim(
    "The F1 scores show high power to predict fracture",
    judge(helps, not helps and gains["high"].max() < 0.02),
    f"Always answering “no fracture” has F1 {f1[BASE_RATE]:.3f}. PCVM finds {calls.loc[('PCVM', 'Recall'), 'ours']:.0%} "
    f"of fractures at a risk of 0.5, with AUC {risks.loc[('PCVM', 'AUC'), 'ours']:.2f}.",
    "One task for all",
    numbers,
)
if not own:
    lost = fair.compare("LR, the paper's 17").loc["LR, all factors"].iloc[0]
    chapter.claim(
        "Seventeen factors carry the risk of fracture",
        judge(lost["high"] < 0.02, refuted=False),
        f"Ranking on the three-class label recovers {shared['Rank, three classes']} of them, and on fracture alone "
        f"{shared['Rank, fracture alone']}. Adding the other factors to the paper's changes AUC by {lost['ours']:+.3f}.",
        "The top factors",
        pd.concat([chapter.results("Text", rank_table), chapter.results("Text", peak)]),
    )

# %% [markdown]
# ## Where we departed from the paper
#
# | The paper | Here | Why |
# |---|---|---|
# | 775 real patients | Simulated from Table 2 | The records are private |
# | Upper quartiles of insulin, C-peptide and PTH | Mirrored from the lower ones | Copying them would build a leak in |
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
# **1.** Call a patient high-risk above 10% instead of 50%. What happens to PCVM's recall and F1, and why?

# %% tags=["answer"]
for cut in (0.5, 0.1):
    called = fair.risks["PCVM"] > cut
    say(
        f"At {cut:.0%}: recall {called[patients.y == 1].mean():.2f}, F1 {f1_score(patients.y, called, average='weighted'):.3f}."
    )
say(
    "Weighted F1 is ruled by the large class, so it charges for each false alarm and barely rewards finding a fracture."
)

# %% [markdown]
# **2.** Leave out the patients with neither condition, and ask logistic regression who among the rest has a fracture.
# Why does the AUC change?

# %% tags=["answer"]
frail = patients if own else patients.take(np.flatnonzero(label < 2))
model = {"LR": prepared(LogisticRegression(max_iter=1000))}
among = cross_validate(model, frail.X, frail.y, frail.groups, seed=seed).summary(["AUC"])["ours"].iloc[-1]
answer = (
    f"It is {among:.2f}, against {risks.loc[('LR, all factors', 'AUC'), 'ours']:.2f} on everyone. The patients left out "
    "have much denser bones, so they are the easiest to tell from the fractures."
)
say("This exercise needs the paper's three groups." if own else answer)

# %% [markdown]
# **3.** Raise PCVM's `sparsity`. How many patients does it keep as vectors, and what is the price?

# %% tags=["answer"]
X, _, test, fit = split(patients, seed)
for sparsity in (0.05, 0.15, 0.5):
    model = fit(PCVMClassifier(sparsity=sparsity), patients.y)
    area = auc(patients.y[test], model.decision_function(X[test]))
    say(f"Sparsity {sparsity}: {len(model.support_)} vectors, test AUC {area:.2f}.")
say(
    "Fewer vectors are easier to inspect, but each brings its own noise. One small test set can hardly tell them apart."
)
