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
#       repeats: 200
#       rows: 0
#       trees: 100
#     standard:
#       cv_repeats: 2
#       repeats: 20
#       rows: 5000
#       trees: 100
# ---

# %% [markdown]
# # Osteoporosis and fuzzy logic
#
# Khushal and Fatima ([MethodsX 2025;14:103152](https://doi.org/10.1016/j.mex.2024.103152)) condense six lifestyle
# factors into two "fuzzy" scores, and report that this turns a coin toss into near-perfect prediction of osteoporosis.
# The [glossary](../book/glossary.md) explains the terms.

# %% tags=["parameters"]
from typing import Literal

from fracturebook.parameters import Count, Limit, Names, Profile, Seed

Coding = Literal["alphabetical", "described"]
Reversal = Literal["negate symptoms", "reverse output"]

profile: Profile = "quick"
seed: Seed = 0
repeats: Count = 3  # random 80/20 splits behind Tables 5 and 6
cv_repeats: Count = 1  # rounds of five-fold cross-validation in the fair test
rows: Limit = 400  # size of the sample to analyse; 0 takes everyone
trees: Count = 30  # in the forest and in gradient boosting
coding: Coding = "alphabetical"  # which value of each factor counts as 1
diabetes_rules: Reversal = "negate symptoms"
data_file: str = ""  # your own table, in place of the osteoporosis file
outcome: str = ""  # its outcome column
positive: str = ""  # the value that is the event, where that is not plain
drop: Names = []  # its columns that are not predictors
columns: str = ""  # a columns.csv that says what each of its columns is
case_control: bool = False  # whether its people were sampled on their outcome
factors: str = ""  # its yes/no columns, separated by commas; the first half forms one score and the rest the other
harmful: str = "Smoking, Alcohol Consumption"  # the factors for which 1 is the unhealthy answer

# %% tags=["setup"]
from time import perf_counter

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupShuffleSplit
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from fracturebook.cohort import load_for_chapter, understanding
from fracturebook.data import Cohort, fuzzy
from fracturebook.errors import InputError
from fracturebook.evaluation import BASE_RATE, cross_validate, repeat
from fracturebook.models import FuzzyRuleClassifier, FuzzyTransformer
from fracturebook.models.fuzzy import PAPER_RULES
from fracturebook.report import Chapter, figures, judge, over_repeats, point_values, say

whole = (
    load_for_chapter(data_file, outcome, positive, drop=drop, columns=columns, case_control=case_control)
    if data_file
    else fuzzy.osteoporosis(seed)
)
bones = whole.sample(rows, seed)
chapter = Chapter("osteoporosis_fuzzy", "Osteoporosis and fuzzy logic", profile, bones)

# %% [markdown]
# ## The data
#
# This is the one paper of the five whose [data](../book/data.md) is public: a Kaggle file on osteoporosis and, as the
# paper's validation, a UCI file on the symptoms of diabetes. In both, the factors and the diagnosis were recorded
# together, so neither can show that anything *forecasts* disease.

# %% tags=["setup"]
if not data_file:
    chapter.needs("osteoporosis", "The paper's osteoporosis file", "A made-up stand-in takes its place below.")
chapter.needs("diabetes_symptoms", "The paper's diabetes file", "A made-up stand-in takes its place below.")
diabetes = fuzzy.diabetes_symptoms(seed)
say(whole.describe())
if data_file:
    chapter.listing("Your columns", understanding.columns_shown(whole), "How your file was read.", on="")
    chapter.listing("The strongest single predictors", understanding.strongest_predictors(whole), "", on="")
counts = {"Patients": len(whole.y), "Input features": whole.X.shape[1], "Share with the outcome": whole.y.mean()}
caption = "The paper calls its data imbalanced; a share of 0.5 is perfect balance."
chapter.table("Text: the file", point_values({"Osteoporosis data": counts}), caption, on=whole)

# %% tags=["setup"]
two_valued = whole.X.loc[:, whole.X.nunique() == 2].iloc[:, :20]
last_value = two_valued.apply(lambda column: column.dropna().max())
shares = two_valued.eq(last_value).groupby(np.where(whole.y, "With the outcome", "Without")).mean().T
panels = [figures.bars(shares.rename(lambda name: f"{name}: {last_value[name]}"), "Factors", "Share of people")]
has_age = "Age" in whole.X.select_dtypes("number")
if has_age:
    by_age = pd.Series(whole.y).groupby((whole.X["Age"] // 5 * 5).to_numpy()).mean()
    panels.append(figures.lines({"Five-year bands": by_age}, "Age", "Age in years", "Share with the outcome"))
caption = "The data at a glance. A factor can predict the outcome only as far as its two bars differ."
chapter.figure("Fig. 1", panels, caption, on=whole)
if whole.basis == "own-data":
    men = whole.X[whole.X["Gender"] == "Male"]
    say(
        f"The file looks generated, not observed: {(men['Hormonal Changes'] == 'Postmenopausal').mean():.0%} of its "
        f"men are recorded as postmenopausal, and {whole.y[whole.X['Age'] > 40].mean():.0%} of its people over 40 have "
        "osteoporosis. Nothing in this chapter is evidence about how lifestyle affects real bones."
    )

# %% [markdown]
# ## The method
#
# Each factor is 0 or 1. Three factors become one score, which is 1 if all are present, 0 if all are absent, and 0.5
# otherwise. (The third case of the paper's Eq. 1, three binary values that all differ, cannot occur; its text and
# tables mean this.) Smoking and alcohol are turned round first, so that 1 is the healthy answer. A table of rules then
# turns the two scores into a risk, and a risk above 0.5 into a "crisp" yes.

# %% tags=["setup"]
steps = [
    "Code six factors as 0 or 1",
    "Condense each three into a score of 0, 0.5 or 1",
    "Look the two scores up in the rules",
    "Train a classifier on 80% of the rows",
    "Score its accuracy on the other 20%",
]
chapter.flow("Fig. 2", steps, "The paper's procedure, drawn anew. The recorded diagnosis enters none of steps 1 to 3.")

# %%
names = fuzzy.choose_factors(whole.X, factors)
turned_round = [position for position, name in enumerate(names) if name in map(str.strip, harmful.split(","))]


def fuzzifier(width, negate):
    halves = [half.tolist() for half in np.array_split(np.arange(width), 2)]
    return make_pipeline(SimpleImputer(strategy="most_frequent"), FuzzyTransformer(halves, negate))


transform = fuzzifier(len(names), turned_round)
coded = fuzzy.encode_factors(whole.X, names, coding)
scores = transform.fit_transform(coded)
rules = FuzzyRuleClassifier().fit(scores)

# %% [markdown]
# ## As published
#
# ### Tables 1 to 4: the transform and the rules

# %% tags=["setup"]
if not data_file and not factors:  # these tables print individual rows, which a user's file must not give away
    first = coded.head().set_axis(["x1", "x2", "x3", "x4", "x5", "x6"], axis=1)
    first = first.assign(**{"not x5": 1 - first["x5"], "not x6": 1 - first["x6"]}, y1=scores[:5, 0], y2=scores[:5, 1])
    first["Fuzzy output"], first["Crisp output"] = rules.fuzzy_output(scores[:5]), rules.predict(scores[:5])
    first.index = [f"Row {number}" for number in range(1, 6)]
    for table, columns, caption in [
        ("Table 1", ["x1", "x2", "x3", "y1"], "Body weight, calcium and vitamin D give the first score."),
        ("Table 2", ["x4", "not x5", "not x6", "y2"], "Activity, not smoking and not drinking give the second."),
        ("Table 3", ["y1", "y2", "Fuzzy output", "Crisp output"], "The rules turn the two scores into a risk."),
    ]:
        chapter.table(table, point_values(first[columns]), f"The file's first five rows. {caption}", on=whole)
    alphabetical, described = (fuzzy.encode_factors(whole.X, names, way) for way in ("alphabetical", "described"))
    turned = [name for name in names if not alphabetical[name].equals(described[name])]
    say(
        f"These rows use the **{coding}** coding. Numbering each factor's values in alphabetical order, as a standard "
        f"label encoder does, turns {len(turned)} of the {len(names)} factors against the paper's own description: "
        f"{', '.join(turned)}. Being underweight or sedentary then counts as protection. We test both codings below."
    )

# %% tags=["setup"]
cells = pd.DataFrame(
    [
        {
            "Risk": f"{risk:g}",
            "Source": "the paper" if cell in PAPER_RULES else "undefined: we mirror the table",
            "Rows": int((scores == cell).all(axis=1).sum()),
        }
        for cell, risk in sorted(rules.rules_.items())
    ],
    index=pd.Index([f"{y1:g}, {y2:g}" for y1, y2 in sorted(rules.rules_)], name="Scores y1, y2"),
)
chapter.listing("Table 4", cells, "The paper's five rules, a sixth cell from its Table 3, and the rest.", on=whole)
undefined = cells.loc[cells["Source"] != "the paper", "Rows"].sum()
gaps = point_values({"In undefined cells": {"Rows": undefined, "Share": undefined / len(scores)}})
chapter.table("Undefined rule cells", gaps, "Rows for which the paper gives no rule.", on=whole)

# %% [markdown]
# ### Table 5: osteoporosis
#
# The paper trains five classifiers: nearest neighbours (KNN), gradient boosting (GB), a decision tree (DT), a random
# forest (RF) and a support vector classifier (SVC). On the "normal" data they predict the diagnosis from the six
# factors. On the "fuzzy" data the paper's Table 3 has a new output column, made by the rules, and we read that as the
# thing predicted. The fair test below tries the other reading too.


# %%
def classifiers(seed):
    return {
        "KNN": KNeighborsClassifier(),
        "GB": GradientBoostingClassifier(n_estimators=trees, random_state=seed),
        "DT": DecisionTreeClassifier(random_state=seed),
        "RF": RandomForestClassifier(n_estimators=trees, random_state=seed),
        "SVC": SVC(),
    }


def three_tasks(X, y, transform, rules):
    scores = transform.fit_transform(X)
    return {
        "Factors → diagnosis": (transform[0].transform(X), y),
        "Fuzzy scores → the rules' output": (scores, rules.fit(scores).predict(scores)),
        "Fuzzy scores → diagnosis": (scores, y),
    }


def one_split(seed, tasks, groups=None):
    table = {name: {} for name in classifiers(seed)}
    for data, (X, y) in zip(["Normal", "Fuzzy"], tasks.values(), strict=False):
        units = np.arange(len(y)) if groups is None else groups  # the paper splits rows; your own file keeps its groups
        train, test = next(GroupShuffleSplit(test_size=0.2, random_state=seed).split(X, groups=units))
        for name, model in classifiers(seed).items():
            start = perf_counter()
            table[name][f"{data} accuracy"] = model.fit(X[train], y[train]).score(X[test], y[test])
            table[name][f"{data} seconds"] = perf_counter() - start
    return table


bone_factors = fuzzy.encode_factors(bones.X, names, coding)
bone_tasks = three_tasks(bone_factors, bones.y, transform, rules)
if np.bincount(bone_tasks["Fuzzy scores → the rules' output"][1], minlength=2).min() < 10:
    raise InputError(
        "The rules give almost everyone the same output, because they take 1 as healthy. List the columns where 1 is "
        "unhealthy in the parameter `harmful`, or choose other `factors`."
    )
bone_runs = repeat(one_split, repeats, seed, tasks=bone_tasks, groups=bones.groups)

# %% tags=["setup"]
caption = f"The mean of {repeats} random splits, with the range in which 95% of single splits would land."
chapter.table("Table 5", over_repeats(bone_runs), caption)

# %% [markdown]
# ### Table 6: diabetes
#
# The paper says that it chose six symptoms from a correlation matrix. It gives no rules for them, and here a symptom
# raises risk, so we reverse the direction of the same table.

# %%
symptoms = fuzzy.encode_factors(diabetes.X, fuzzy.SYMPTOMS)
if diabetes_rules == "negate symptoms":
    symptom_transform, symptom_rules = fuzzifier(6, range(6)), FuzzyRuleClassifier()
else:
    symptom_transform = fuzzifier(6, [])
    symptom_rules = FuzzyRuleClassifier({cell: 1 - risk for cell, risk in PAPER_RULES.items()})
diabetes_tasks = three_tasks(symptoms, diabetes.y, symptom_transform, symptom_rules)
diabetes_runs = repeat(one_split, repeats, seed, tasks=diabetes_tasks)

# %% tags=["setup"]
chapter.table("Table 6", over_repeats(diabetes_runs), caption, on=diabetes)
numeric = fuzzy.encode_factors(diabetes.X, diabetes.X.columns.drop("Age")).assign(Age=diabetes.X["Age"])
matrix = numeric.assign(Diabetes=diabetes.y).corr()
strength = matrix["Diabetes"].drop("Diabetes").abs().sort_values(ascending=False)
order = ["Diabetes", *strength.index]
caption = "Correlations in hundredths, ordered by their strength with diabetes (first row)."
chapter.figure("Correlation matrix", figures.correlations(matrix.loc[order, order], "Diabetes"), caption, on=diabetes)
ranks = pd.DataFrame({"Correlation": matrix["Diabetes"], "Rank": strength.rank(ascending=False)}).loc[fuzzy.SYMPTOMS]
chapter.table("The paper's six symptoms", point_values(ranks), "Their rank among all the predictors.", on=diabetes)
weakest = ranks["Rank"].idxmax()
say(
    f"{weakest} ranks {ranks['Rank'].max():.0f} of {len(strength)}, so the matrix alone "
    f"{'gives' if ranks['Rank'].max() == len(ranks) else 'does not give'} the paper's six."
)

# %% [markdown]
# ## A fair test
#
# ### What is being predicted?
#
# The rules' output is a fixed function of two scores with nine combinations. A classifier that is given those scores
# has only to memorise nine cells. So we ask each classifier three questions under [cross-validation](../book/verdicts.md),
# and then ask them again of a file in which every factor, and the diagnosis, is a coin flip.


# %%
def accuracies(tasks, groups=None):
    results = {task: cross_validate(classifiers(seed), X, y, groups, seed=seed) for task, (X, y) in tasks.items()}
    return pd.concat([result.summary(["Accuracy"]).rename({"Accuracy": task}) for task, result in results.items()])


flips = np.random.default_rng(seed).integers(0, 2, (len(bones.y), len(names) + 1))
coins = Cohort("Coin flips", pd.DataFrame(flips[:, 1:]), flips[:, 0], "assumed")
bone_accuracy = accuracies(bone_tasks, bones.groups)
coin_accuracy = accuracies(three_tasks(coins.X, coins.y, transform, rules))

# %% tags=["setup"]
raw_task, circular_task, honest_task = bone_tasks


def best(table, measure, column="ours"):
    return table.xs(measure, level="measure").drop(BASE_RATE)[column].max()


chapter.table(
    "Three questions", bone_accuracy, "Accuracy with its 95% interval. Only the middle column omits the diagnosis."
)
chapter.table("Three questions on coin flips", coin_accuracy, "The same on pure noise.", on=coins)
say(
    f"The best classifier recovers the rules' output with accuracy {best(bone_accuracy, circular_task):.2f}, and does "
    f"so on coin flips with {best(coin_accuracy, circular_task):.2f}. Asked for the diagnosis, it reaches "
    f"{best(bone_accuracy, honest_task):.2f} from the fuzzy scores and {best(bone_accuracy, raw_task):.2f} from the factors."
)

# %% [markdown]
# ### How well could anything do?
#
# People with the same six answers must get the same prediction. Giving each such group its commoner diagnosis, with the
# diagnoses in plain view, is therefore a ceiling for *every* method that uses only these factors.


# %%
def ceiling(X, y):
    counts = pd.crosstab(X.groupby(list(X), dropna=False).ngroup().to_numpy(), y)
    return counts.max(axis=1).sum() / len(y)


shuffler = np.random.default_rng(seed)
ceilings = {
    "Any function of the factors": ceiling(coded, whole.y),
    "The same, diagnoses shuffled": np.mean([ceiling(coded, shuffler.permutation(whole.y)) for _ in range(20)]),
}

# %% tags=["setup"]
caption = "The highest accuracy possible on the whole file. Chance alone lifts it above a half, as the shuffle shows."
chapter.table(
    "The ceiling", point_values({name: {"Accuracy": value} for name, value in ceilings.items()}), caption, on=whole
)

# %% [markdown]
# ### Both codings, and age alone
#
# Here every model predicts the recorded diagnosis. [AUC](../book/verdicts.md) is 0.5 for guessing and 1 for a perfect
# ranking. The osteoporosis file has exactly as many cases as controls, and most people in the diabetes file have
# diabetes, so we treat both as sampled on the outcome, and show no net benefit for them.


# %%
def on_columns(columns, *steps):
    return make_pipeline(make_column_transformer((SimpleImputer(strategy="most_frequent"), columns)), *steps)


forest = RandomForestClassifier(n_estimators=trees)
codings = {
    way: fuzzy.encode_factors(bones.X, names, way).add_prefix(f"{way} ") for way in ("alphabetical", "described")
}
inputs = pd.concat(codings.values(), axis=1)
models = {
    "Logistic, factors": on_columns(list(codings[coding]), LogisticRegression()),
    "Forest, factors": on_columns(list(codings[coding]), forest),
}
for way, columns in codings.items():
    models[f"Forest, fuzzy ({way})"] = on_columns(list(columns), transform[-1], forest)
    models[f"Rules alone ({way})"] = on_columns(list(columns), transform[-1], rules)
if has_age:
    inputs["Age"] = bones.X["Age"]
    models["Age, one cut-off"] = on_columns(["Age"], DecisionTreeClassifier(max_depth=1))
bone_test = cross_validate(models, inputs, bones.y, bones.groups, n_repeats=cv_repeats, seed=seed)

# %% tags=["setup"]
measures = ["Accuracy", "AUC", "Brier score", "Calibration slope", "Calibration intercept"]
bone_summary = bone_test.summary(measures)
chapter.table("Predicting the diagnosis", bone_summary, "Means over folds, with 95% intervals.")
bone_gain = bone_test.compare("Forest, factors")
chapter.table("Gain over the plain factors", bone_gain, "Each model's AUC less that of the forest on the factors.")
shown = ["Forest, factors", f"Forest, fuzzy ({coding})", f"Rules alone ({coding})", *["Age, one cut-off"] * has_age]
chapter.curves("Osteoporosis curves", bones.y, bone_test.risks[shown])

# %% [markdown]
# ## On real people
#
# The diabetes file comes from real patients' answers to a questionnaire, recorded with their diagnosis. Many of its rows
# repeat an earlier row on every predictor. A random split puts such copies on both sides, where a model can recognise
# them, so we keep them together.

# %%
diabetes_accuracy = accuracies(diabetes_tasks, diabetes.groups)
models = {
    "Logistic, factors": LogisticRegression(),
    "Forest, factors": forest,
    "Forest, fuzzy": make_pipeline(symptom_transform, forest),
    "Rules alone": make_pipeline(symptom_transform, symptom_rules),
}
diabetes_test = cross_validate(models, symptoms, diabetes.y, diabetes.groups, n_repeats=cv_repeats, seed=seed)

# %% tags=["setup"]
say(f"{len(diabetes.y) - len(set(diabetes.groups))} of the {len(diabetes.y)} rows repeat an earlier row.")
chapter.table("Three questions on diabetes", diabetes_accuracy, "Accuracy, with copies kept together.", on=diabetes)
limit = point_values({"Any function of the symptoms": {"Accuracy": ceiling(symptoms, diabetes.y)}})
chapter.table(
    "The ceiling on diabetes",
    limit,
    "The highest accuracy possible on the whole file with these six symptoms. One small test set can pass it by luck.",
    on=diabetes,
)
chapter.table("Predicting diabetes", diabetes_test.summary(measures), "Means over folds.", on=diabetes)
diabetes_gain = diabetes_test.compare("Forest, factors")
chapter.table(
    "Gain on diabetes", diabetes_gain, "Each model's AUC less that of the forest on the symptoms.", on=diabetes
)
chapter.curves("Diabetes curves", diabetes.y, diabetes_test.risks.drop(columns=BASE_RATE), on=diabetes)

# %% [markdown]
# ## The claims, and how we judge them
#
# - *Poor prediction* is supported if no classifier's interval for accuracy reaches 0.15 above always giving the
#   commoner answer, and not supported if one lies wholly above that.
# - *A rise in accuracy* is supported if the fuzzy forest beats the forest on the plain factors (adjusted p under 0.05).
#   Otherwise it is not supported if no classifier's interval for the diagnosis reaches the published accuracy.
# - *Less time* is judged by the 95% interval of the time saved over the five classifiers together, when both runs
#   predict the diagnosis.
#
# A stand-in supports nothing. The authors themselves note that the rules need knowledge of the disease, and that only
# related factors can be grouped.


# %% tags=["setup"]
def lines_of(table, runs, measure, cohort):
    return chapter.results(table, over_repeats(runs[[measure]]), cohort)


def answer_rise(claim, table, runs, accuracy, gain, see, cohort):
    fuzzy_gain = gain.filter(like="Forest, fuzzy", axis=0)
    better = ((fuzzy_gain["ours"] > 0) & (fuzzy_gain["p_value"] < 0.05)).any()
    short = best(accuracy, honest_task, "high") < float(chapter.printed(table, "RF", "Fuzzy accuracy"))
    evidence = (
        f"Accuracy is {best(accuracy, circular_task):.2f} for the rules' own output. For the diagnosis it is at best "
        f"{best(accuracy, honest_task):.2f} with the transform and {best(accuracy, raw_task):.2f} without."
    )
    result = judge(better, short and not better) if cohort.basis != "assumed" else "cannot tell"
    chapter.claim(claim, result, evidence, see, lines_of(table, runs, "Fuzzy accuracy", cohort), cohort)


real, bar = bones.basis != "assumed", max(bones.y.mean(), 1 - bones.y.mean()) + 0.15
headline = chapter.printed("Table 5", "RF", "Fuzzy accuracy")
claim = f"The fuzzy transform raises accuracy for osteoporosis to {headline}"
answer_rise(claim, "Table 5", bone_runs, bone_accuracy, bone_gain, "Three questions", bones)
claim = "The gain carries over to diabetes"
answer_rise(claim, "Table 6", diabetes_runs, diabetes_accuracy, diabetes_gain, "Three questions on diabetes", diabetes)
chapter.claim(
    "The six factors alone predict osteoporosis poorly",
    judge(real and best(bone_accuracy, raw_task, "high") < bar, real and best(bone_accuracy, raw_task, "low") > bar),
    f"No function of them can pass {ceilings['Any function of the factors']:.2f} on this file."
    + (
        f" One cut-off on age gives {bone_summary.loc[('Age, one cut-off', 'Accuracy'), 'ours']:.2f}."
        if has_age
        else ""
    ),
    "The ceiling",
    lines_of("Table 5", bone_runs, "Normal accuracy", bones),
)
same_task = {task: bone_tasks[task] for task in (raw_task, honest_task)}
totals = repeat(one_split, repeats, seed, tasks=same_task).groupby("repeat").sum()
saved = pd.DataFrame({"row": "All", "Saved": 1 - totals["Fuzzy seconds"] / totals["Normal seconds"]})
saved = over_repeats(saved.set_index("row", append=True)).iloc[0]
chapter.claim(
    "The transform saves computing time",
    judge(real and saved["low"] > 0, real and saved["high"] < 0),
    f"Predicting the diagnosis from two columns instead of {len(names)} takes {1 - saved['ours']:.0%} of the time, not counting the transform itself.",
    "Table 5",
)

# %% [markdown]
# ## Where we departed from the paper
#
# | The paper | Here | Why |
# |---|---|---|
# | One 80/20 split, seed not given | Many splits | To show where a single split can land |
# | No classifier settings | scikit-learn's defaults | Nothing suggests tuning |
# | Does not name the fuzzy run's target | The rules' crisp output; the diagnosis in the fair test | Its Table 3 replaces the outcome with that output |
# | Three of nine cells have no rule | Mirrored from the other cells | Every row needs an output |
# | Rule 4 says "may have" | 0.75 | Rule 3 has the same words and that value |
# | No rules for diabetes | The same table, reversed (`diabetes_rules`) | A symptom raises risk |
# | Describes 1 as healthy, once smoking and alcohol are negated | Alphabetical coding (`coding`) | That is what its Tables 1 and 2 show |
# | Fills missing values with the median | `None` is kept as an answer | In this file it means no alcohol, condition or medication |
# | Figures 1 and 2 | Drawn anew from the text | Our copy of the paper has no figures |
#
# ## Exercises
#
# **1.** Replace the paper's rules with nonsense: at risk only for the commonest pair of scores. What accuracy does a tree reach
# on those rules' output, and why?

# %% tags=["answer"]
commonest = pd.DataFrame(bone_tasks[circular_task][0]).value_counts().idxmax()
nonsense = FuzzyRuleClassifier({cell: float(cell == commonest) for cell in rules.rules_})
X, target = three_tasks(bone_factors, bones.y, transform, nonsense)[circular_task]
tree = cross_validate({"Tree": DecisionTreeClassifier()}, X, target, seed=seed).summary(["Accuracy"])
say(
    f"{tree.loc[('Tree', 'Accuracy'), 'ours']:.2f}. Any rule is a function of the two scores, so any rule can be "
    "learned from them. This accuracy measures memory, not medicine."
)

# %% [markdown]
# **2.** Give the forest every diabetes predictor, and cross-validate with and without keeping copies together. Why do
# the two differ?

# %% tags=["answer"]
loose, strict = (
    cross_validate({"Forest": forest}, numeric, diabetes.y, groups, seed=seed).summary(["Accuracy"])["ours"].iloc[-1]
    for groups in (None, diabetes.groups)
)
say(
    f"Accuracy is {loose:.3f} with a random split and {strict:.3f} with copies together. With a random split, a test row "
    "whose twin is in the training set is recognised, not predicted."
)

# %% [markdown]
# **3.** Compute the ceiling for diabetes from the two fuzzy scores instead of the six symptoms. Could it ever be higher?

# %% tags=["answer"]
merged = ceiling(pd.DataFrame(diabetes_tasks[honest_task][0]), diabetes.y)
say(
    f"It is {merged:.3f}, against {ceiling(symptoms, diabetes.y):.3f}, and can never be higher. The transform only "
    "merges groups of people, so it can lose information but not add any."
)
