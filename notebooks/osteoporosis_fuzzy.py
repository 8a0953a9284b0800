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
#     quick:
#       cv_repeats: 1
#       repeats: 3
#       rows: 400
#       trees: 30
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

from fracturebook.parameters import CountOrProfile, LimitOrProfile, Names, Profile, Seed

Coding = Literal["alphabetical", "described"]
Reversal = Literal["negate symptoms", "reverse output"]

profile: Profile = "quick"  # gives each size that is None below
seed: Seed = 0
repeats: CountOrProfile = None  # random 80/20 splits behind Tables 5 and 6
cv_repeats: CountOrProfile = None  # rounds of five-fold cross-validation behind the tables of AUC
rows: LimitOrProfile = None  # size of the sample to analyse; 0 takes everyone
trees: CountOrProfile = None  # in the forest and in gradient boosting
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
from dataclasses import replace

import pandas as pd
from sklearn.base import clone
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from fracturebook.data import fuzzy
from fracturebook.evaluation import cross_validate, prepared
from fracturebook.models import FuzzyRuleClassifier, FuzzyTransformer
from fracturebook.models.fuzzy import PAPER_RULES
from fracturebook.papers import shared
from fracturebook.papers.osteoporosis_fuzzy import (
    ceilings,
    claims,
    diagnosis,
    exercises,
    files,
    method,
    paper,
    questions,
    splits,
)
from fracturebook.report import Chapter, check
from fracturebook.runner import check_parameters

# %% [markdown]
# First we check the parameters. These are the sizes of this run.

# %%
sizes = check_parameters("osteoporosis_fuzzy", globals())
vars(sizes)

# %% [markdown]
# ## The data
#
# This is the one paper of the five whose [data](../book/data.md) is public: a Kaggle file on osteoporosis and, as the
# paper's validation, a UCI file on the symptoms of diabetes. In both, the factors and the diagnosis were recorded
# together, so neither can show that anything *forecasts* disease.
#
# A *cohort* holds the predictors `X` and the outcome `y`, in which 1 is the disease. `chapter.show` puts a table or a
# figure on the page, beside the paper's numbers where it has any.

# %%
own_file = shared.own_cohort(data_file, outcome, positive, drop=drop, columns=columns, case_control=case_control)
everyone = own_file or fuzzy.osteoporosis(seed)
chapter = Chapter("osteoporosis_fuzzy", "Osteoporosis and fuzzy logic", sizes, everyone)
if everyone.basis == "assumed":
    chapter.needs("osteoporosis", "The paper's osteoporosis file", "A made-up stand-in takes its place below.")
chapter.show(shared.described(everyone), files.size(everyone))

# %%
chapter.show(files.at_a_glance(everyone), files.oddities(everyone))

# %% [markdown]
# A small run trains its models on a sample.

# %%
patients = everyone.sample(sizes.rows, seed)
chapter.show(files.sampled(patients, sizes.rows))

# %% [markdown]
# ## The method
#
# We follow the paper's five steps once, one at a time.

# %%
chapter.show(paper.PROCEDURE)

# %% [markdown]
# ### Code the factors
#
# The paper keeps six factors that a person can change. Each has two answers, which become 0 and 1. A gap, if there is
# one, takes the commoner answer. By default we number the answers in alphabetical order, as the paper's Tables 1 and 2
# do, so 1 does not always mean what its text intends. We come back to that below.

# %%
names = fuzzy.choose_factors(everyone.X, factors)
coded = fuzzy.encode_factors(patients.X, names, coding)
fill = SimpleImputer(strategy="most_frequent").set_output(transform="pandas")
answers = fill.fit_transform(coded)
chapter.show(method.codebook(patients, coded))

# %% [markdown]
# ### Condense them into two scores
#
# Three factors become one score, which is 1 if all are present, 0 if all are absent, and 0.5 otherwise. (The third case
# of the paper's Eq. 1, three binary values that all differ, cannot occur; its text and tables mean this.) Here are
# three made-up people.

# %%
FuzzyTransformer().fit_transform([[1, 1, 1], [0, 0, 0], [1, 0, 1]])

# %% [markdown]
# The paper wants 1 to be the healthy answer, so it first turns the harmful factors round. Which are they in this run?

# %%
turned_round = method.harmful_factors(names, harmful)
pd.Series({name: name in turned_round for name in names}, name="Turned round")

# %% [markdown]
# The first half of the factors gives the score `y1`, and the rest give `y2`. Everyone now sits in one of nine cells.
# How many are in each?

# %%
half = (len(names) + 1) // 2
transform = FuzzyTransformer(groups=[names[:half], names[half:]], negate=turned_round).set_output(transform="pandas")
scores = transform.fit_transform(answers)
pd.crosstab(scores["y1"], scores["y2"])

# %% [markdown]
# ### Look the scores up in the rules
#
# A table of rules gives each cell a risk. It is written down, not learned, so `fit` needs no outcome. The paper
# gives six of the nine cells, and we fill the other three from their mirror images.

# %%
rules = FuzzyRuleClassifier(PAPER_RULES).fit(scores)
pd.Series(rules.rules_).unstack().rename_axis(index="y1", columns="y2")

# %% [markdown]
# A risk above 0.5 becomes a "crisp" yes, or 1. How does that compare with the recorded diagnosis?

# %%
crisp = rules.predict(scores)
method.check_outputs(crisp)  # stops if almost everyone gets the same output
pd.crosstab(crisp, patients.y, rownames=["Rules' output"], colnames=["Diagnosis"])

# %% [markdown]
# ### Train and score
#
# The paper trains five classifiers: nearest neighbours (KNN), gradient boosting (GB), a decision tree (DT), a random
# forest (RF) and a support vector classifier (SVC). Add your own here. It joins the tables and curves below, and the
# claims still judge the paper's five.

# %% tags=["models"]
models = {
    "KNN": KNeighborsClassifier(),
    "GB": GradientBoostingClassifier(n_estimators=sizes.trees, random_state=seed),
    "DT": DecisionTreeClassifier(random_state=seed),
    "RF": RandomForestClassifier(n_estimators=sizes.trees, random_state=seed),
    "SVC": SVC(),
}

# %% [markdown]
# On the paper's "normal" data, a classifier predicts the diagnosis from the factors. We hold back a fifth of the people,
# train the forest on the rest, and take its accuracy: the share of its answers that are right. (`replace` copies a
# cohort with a new `X` or `y`, and `clone` gives an untrained copy of a model.)

# %%
normal = replace(patients, X=answers)
train, test = normal.split(test_share=0.2, seed=seed)
clone(models["RF"]).fit(train.X, train.y).score(test.X, test.y)

# %% [markdown]
# On the "fuzzy" data the inputs are the two scores. The paper's Table 3 also has a new output column, made by the rules,
# and we read that as the thing predicted.

# %%
circular = replace(patients, X=scores, y=crisp)
fuzzy_train, fuzzy_test = circular.split(test_share=0.2, seed=seed)
clone(models["RF"]).fit(fuzzy_train.X, fuzzy_train.y).score(fuzzy_test.X, fuzzy_test.y)

# %% [markdown]
# Two things changed there: the inputs, and the thing predicted. What if we keep the scores, but ask for the diagnosis?

# %%
diagnosed = replace(patients, X=scores)
third_train, third_test = diagnosed.split(test_share=0.2, seed=seed)
clone(models["RF"]).fit(third_train.X, third_train.y).score(third_test.X, third_test.y)

# %% [markdown]
# ## As published
#
# ### Tables 1 to 4: the transform and the rules
#
# The paper prints its first five rows at each step. We put the same rows through our `transform` and `rules`.

# %%
chapter.show(method.first_rows(everyone, names, coding, transform, rules))

# %%
chapter.show(method.rule_table(everyone, names, coding, transform, rules))

# %% [markdown]
# ### Table 5: osteoporosis
#
# One split can be lucky. So we repeat the first two runs above, for every classifier, over many random splits.

# %%
table_5 = splits.repeated("Table 5", models, normal, circular, sizes.repeats, seed, groups=patients.groups)
chapter.show(table_5)

# %% [markdown]
# ### Table 6: diabetes
#
# The paper validates its method on a second file. It says that it chose six symptoms from a correlation matrix.

# %%
chapter.needs("diabetes_symptoms", "The paper's diabetes file", "A made-up stand-in takes its place below.")
diabetes = fuzzy.diabetes_symptoms(seed)
symptoms = replace(diabetes, X=fuzzy.encode_factors(diabetes.X, fuzzy.SYMPTOMS))
chapter.show(shared.described(diabetes), files.choice_of_symptoms(diabetes))

# %% [markdown]
# It gives no rules for them. Here a symptom raises risk, so we reverse the direction of the same table: either we turn
# every symptom round, or we turn each risk round. With no `groups`, the transform takes the columns in threes.

# %%
if diabetes_rules == "negate symptoms":
    symptom_transform = FuzzyTransformer(negate=fuzzy.SYMPTOMS)
    symptom_rules = FuzzyRuleClassifier(PAPER_RULES)
else:
    symptom_transform = FuzzyTransformer()
    symptom_rules = FuzzyRuleClassifier({cell: 1 - risk for cell, risk in PAPER_RULES.items()})
symptom_scores = symptom_transform.set_output(transform="pandas").fit_transform(symptoms.X)
pd.crosstab(symptom_scores["y1"], symptom_scores["y2"])

# %% [markdown]
# Then come the same two runs: symptoms to diagnosis, and scores to the rules' output.

# %%
symptom_crisp = symptom_rules.fit(symptom_scores).predict(symptom_scores)
symptoms_circular = replace(symptoms, X=symptom_scores, y=symptom_crisp)
table_6 = splits.repeated("Table 6", models, symptoms, symptoms_circular, sizes.repeats, seed)
chapter.show(table_6)

# %% [markdown]
# ## A fair test
#
# ### What is being predicted?
#
# The rules' output is a fixed function of two scores with nine combinations. A classifier that is given those scores
# has only to memorise nine cells. So we put our three questions to every classifier, under two rounds of five-fold
# [cross-validation](../book/verdicts.md).

# %%
asked = questions.ask("Three questions", models, questions.Questions(normal, circular, diagnosed), seed)
chapter.show(asked)

# %% [markdown]
# Now we ask them of a file in which every factor, and the diagnosis, is a coin flip. There is nothing to learn about
# anyone's health in it.

# %%
coins = questions.from_factors(questions.coin_flips(normal, seed), transform, rules)
asked_of_coins = questions.ask("Three questions on coin flips", models, coins, seed)
chapter.show(asked_of_coins, questions.in_words(asked, asked_of_coins))

# %% [markdown]
# ### How well could anything do?
#
# People with the same six answers must get the same prediction. Giving each such group its commoner diagnosis, with the
# diagnoses in plain view, is therefore a ceiling for *every* method that uses only these factors. We count each group's
# diagnoses, and add up the larger counts.

# %%
counts = pd.crosstab([answers[name] for name in names], patients.y)
float(counts.max(axis=1).sum() / len(patients.y))

# %% [markdown]
# Small groups flatter that number. Here it is for the whole file, beside what chance alone gives.

# %%
ceiling = ceilings.beside_chance(everyone, names, seed)
chapter.show(ceiling)

# %% [markdown]
# ### Both codings, and age alone
#
# Here every model predicts the recorded diagnosis. The main contrast is one forest, with and without the transform.
# [AUC](../book/verdicts.md) is 0.5 for guessing and 1 for a perfect ranking. The osteoporosis file has exactly as many
# cases as controls, and most people in the diabetes file have diabetes, so we treat both as sampled on the outcome, and
# show no net benefit for them.
#
# The models that use the scores run once under each coding, and a single cut-off on age runs beside them.

# %%
forest = RandomForestClassifier(n_estimators=sizes.trees)
on_factors = {
    "Logistic, factors": make_pipeline(fill, LogisticRegression()),
    "Forest, factors": make_pipeline(fill, forest),
    **diagnosis.added(models),  # any that you added to `models`
}
on_scores = {
    "Forest, fuzzy": make_pipeline(fill, transform, forest),
    "Rules alone": make_pipeline(fill, transform, rules),
}
fair = diagnosis.under_both_codings(on_factors, on_scores, patients, names, coding, sizes.cv_repeats, seed)
chapter.show(diagnosis.of_osteoporosis(fair, patients, coding))

# %% [markdown]
# ## On real people
#
# The diabetes file comes from real patients' answers to a questionnaire, recorded with their diagnosis. Many of its rows
# repeat an earlier row on every predictor. A random split puts such copies on both sides, where a model can recognise
# them. The cohort's `groups` give copies one label, and cross-validation keeps them together.

# %%
symptom_questions = questions.Questions(symptoms, symptoms_circular, replace(symptoms, X=symptom_scores))
asked_of_diabetes = questions.ask("Three questions on diabetes", models, symptom_questions, seed)
chapter.show(files.copies(diabetes), asked_of_diabetes, ceilings.on_diabetes(symptoms))

# %% [markdown]
# Does the transform help the forest here? `cross_validate` scores every model on the same folds.

# %%
on_symptom_scores = {
    "Forest, fuzzy": make_pipeline(symptom_transform, forest),
    "Rules alone": make_pipeline(symptom_transform, symptom_rules),
}
fair_on_diabetes = cross_validate(on_factors | on_symptom_scores, symptoms, n_repeats=sizes.cv_repeats, seed=seed)
chapter.show(diagnosis.of_diabetes(fair_on_diabetes, symptoms))

# %% [markdown]
# ## The claims, and how we judge them
#
# Each claim is shown with the rule that answers it. A made-up stand-in for a file supports nothing. The authors
# themselves note that the rules need knowledge of the disease, and that only related factors can be grouped.

# %%
chapter.show(
    claims.raises_accuracy(table_5, asked, fair),
    claims.carries_over(table_6, asked_of_diabetes, fair_on_diabetes),
    claims.predicts_poorly(table_5, asked, fair, ceiling),
    claims.saves_time(models, normal, diagnosed, sizes.repeats, seed),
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
# **1.** Replace the paper's rules with nonsense: a person is at risk only if they have the commonest pair of scores.
# What mean accuracy does `DecisionTreeClassifier(random_state=0)` reach when it predicts `nonsense` from `scores`? Use
# `cross_val_score` from `sklearn.model_selection`, with `cv=5`. Why is it so?

# %% tags=["exercise"]
y1, y2 = scores.value_counts().idxmax()
nonsense = (scores["y1"] == y1) & (scores["y2"] == y2)
my_result = None
check(my_result, exercises.nonsense_rule, scores, nonsense)

# %% [markdown]
# **2.** Give the forest every diabetes predictor. `cross_validate(full_forest, diabetes.X, diabetes.y, seed=seed)` draws
# its folds at random, and its result's `.by_fold("Forest", "Accuracy")` gives each fold's accuracy. Adding
# `groups=diabetes.groups` keeps copies together. What is the mean accuracy with random folds, less that with copies
# together?

# %% tags=["exercise"]
full_forest = {"Forest": prepared(forest)}  # `prepared` turns the words into numbers
my_result = None
check(my_result, exercises.gain_from_copies, full_forest, diabetes, seed)

# %% [markdown]
# **3.** What is the ceiling on accuracy for diabetes, as a share, from the two fuzzy scores instead of the six symptoms?
# Could it ever be higher than the symptoms' ceiling?

# %% tags=["exercise"]
diagnoses_by_cell = pd.crosstab([symptom_scores["y1"], symptom_scores["y2"]], symptoms.y)
my_result = None
check(my_result, exercises.ceiling_of_scores, symptom_scores, symptoms)
