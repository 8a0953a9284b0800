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
#       claim_seeds: 5
#       cv_repeats: 10
#       repeats: 200
#       rounds: 2
#       rows: 0
#       trees: 100
#     quick:
#       claim_seeds: 1
#       cv_repeats: 1
#       repeats: 3
#       rounds: 1
#       rows: 400
#       trees: 30
#     standard:
#       claim_seeds: 1
#       cv_repeats: 2
#       repeats: 15
#       rounds: 2
#       rows: 5000
#       trees: 100
# ---

# %% [markdown]
# # Osteoporosis and fuzzy logic
#
# *Machine learning and fuzzy logic fusion approach for osteoporosis risk prediction.* Khushal and Fatima, MethodsX
# 2025;14:103152, [doi:10.1016/j.mex.2024.103152](https://doi.org/10.1016/j.mex.2024.103152).

# %% tags=["parameters"]
from typing import Literal

from fracturebook.parameters import CountOrProfile, LimitOrProfile, Names, Profile, Seed

Coding = Literal["alphabetical", "described"]
Reversal = Literal["negate symptoms", "reverse output"]

profile: Profile = "quick"  # gives each size that is None below
seed: Seed = 0
repeats: CountOrProfile = None  # random 80/20 splits behind Tables 5 and 6
cv_repeats: CountOrProfile = None  # rounds of five-fold cross-validation behind the tables of AUC
rounds: CountOrProfile = None  # the same, behind the three questions
claim_seeds: CountOrProfile = None  # seeds at which each claim is judged
rows: LimitOrProfile = None  # size of the sample from the osteoporosis file, or yours; 0 takes everyone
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
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from fracturebook.data import fuzzy, nhanes
from fracturebook.evaluation import cross_validate, prepared
from fracturebook.models import FuzzyRuleClassifier, FuzzyTransformer
from fracturebook.models.fuzzy import PAPER_RULES
from fracturebook.papers import appraisal, shared
from fracturebook.papers.osteoporosis_fuzzy import (
    ceilings,
    claims,
    diagnosis,
    exercises,
    files,
    method,
    opening,
    paper,
    questions,
    screening,
    splits,
    work,
)
from fracturebook.papers.osteoporosis_fuzzy.method import filled
from fracturebook.report import Chapter, check
from fracturebook.runner import check_parameters

# %% [markdown]
# ## The data
#
# The paper's [data](../book/data.md) is public. A *cohort* holds the predictors `X` and the outcome `y`, in which 1 is
# the disease. The [glossary](../book/glossary.md) explains other terms.

# %%
sizes = check_parameters("osteoporosis_fuzzy", globals())
vars(sizes)

# %%
own_file = shared.own_cohort(data_file, outcome, positive, drop=drop, columns=columns, case_control=case_control)
everyone = own_file or fuzzy.osteoporosis(seed)
patients = splits.shuffled(everyone.sample(sizes.rows, seed), seed)
chapter = Chapter("osteoporosis_fuzzy", "Osteoporosis and fuzzy logic", sizes, everyone)
if everyone.basis == "assumed":
    chapter.needs("osteoporosis", "The paper's osteoporosis file", "Made-up people take its place below.")
chapter.show(shared.described(everyone), files.oddities(everyone), files.sampled(patients, sizes.rows))

# %% [markdown]
# ## The method
#
# The paper keeps six factors that a person can change. We number their answers alphabetically, which gives its Tables 1
# and 2, though its rules need a high score to mean healthy. Like the paper, we hold back a fifth of the people.

# %%
names = fuzzy.choose_factors(everyone.X, factors)
normal = replace(patients, X=fuzzy.encode_factors(patients.X, names, coding))
train, test = normal.split(test_share=0.2, seed=seed)
chapter.show(method.codebook(patients, normal.X))

# %% [markdown]
# The *transform* turns the harmful factors round, then merges each three into a score: 1 if all are present, 0 if none
# is, and 0.5 otherwise. (`filled` first fills gaps from the training rows.) Everyone lands in one of nine cells.

# %%
half = (len(names) + 1) // 2
turned_round = method.harmful_factors(names, harmful)
transform = FuzzyTransformer(groups=[names[:half], names[half:]], negate=turned_round).set_output(transform="pandas")
to_scores = filled(transform).fit(train.X)
scores = to_scores.transform(train.X)
test_scores = to_scores.transform(test.X)
pd.crosstab(scores["y1"], scores["y2"])

# %% [markdown]
# The authors' *rules* give six cells a risk, and we mirror them for the other three. Above 0.5 the output is "at risk".
# The rules are written down, not learned.

# %%
rules = FuzzyRuleClassifier(PAPER_RULES).fit(scores)
method.check_outputs(rules.predict(scores))  # stops if almost everyone gets the same output
pd.Series(rules.rules_).unstack().rename_axis(index="y1", columns="y2")

# %% [markdown]
# The paper trains nearest neighbours (KNN), gradient boosting (GB), a decision tree (DT), a random forest (RF) and a
# support vector classifier (SVC). Add your own here: it joins the tables.

# %% tags=["models"]
models = {
    "KNN": KNeighborsClassifier(),
    "GB": GradientBoostingClassifier(n_estimators=sizes.trees, random_state=seed),
    "DT": DecisionTreeClassifier(random_state=seed),
    "RF": RandomForestClassifier(n_estimators=sizes.trees, random_state=seed),
    "SVC": SVC(),
}

# %% [markdown]
# The paper's "normal" run predicts the diagnosis from the factors. *Accuracy* is the share of right answers.

# %%
filled(models["RF"]).fit(train.X, train.y).score(test.X, test.y)

# %% [markdown]
# Its "fuzzy" run takes the two scores. Its Table 3 openly gives them a new output, "osteoporosis risk", made by the
# rules. The paper does not say what its accuracy is scored against. **Our reading** is that it is this output.

# %%
clone(models["RF"]).fit(scores, rules.predict(scores)).score(test_scores, rules.predict(test_scores))

# %% [markdown]
# Both the inputs and the target changed there. What if we keep the scores, but ask for the diagnosis?

# %%
clone(models["RF"]).fit(scores, train.y).score(test_scores, test.y)

# %% [markdown]
# ## As published
#
# One split can be lucky, so we repeat those runs for every classifier. An output made by rules can be learned
# perfectly, so our reading does not explain why the paper's fuzzy accuracy stops just short of 1.

# %%
table_5 = splits.repeated("Table 5", models, normal, transform, rules, sizes.repeats, seed, groups=patients.groups)
chapter.show(splits.accuracies(table_5), splits.gains_in_words(table_5))

# %% [markdown]
# The paper validates its method on six symptoms of diabetes, in real patients. It prints no rules for them, so we use
# the same ones, with no symptoms as healthy.

# %%
chapter.needs("diabetes_symptoms", "The paper's diabetes file", "Made-up people take its place below.")
diabetes = fuzzy.diabetes_symptoms(seed)
symptoms = splits.shuffled(replace(diabetes, X=fuzzy.encode_factors(diabetes.X, fuzzy.SYMPTOMS)), seed)
if diabetes_rules == "negate symptoms":
    symptom_transform = FuzzyTransformer(negate=fuzzy.SYMPTOMS)
    symptom_rules = FuzzyRuleClassifier(PAPER_RULES)
else:
    symptom_transform = FuzzyTransformer()
    symptom_rules = FuzzyRuleClassifier({cell: 1 - risk for cell, risk in PAPER_RULES.items()})
table_6 = splits.repeated("Table 6", models, symptoms, symptom_transform, symptom_rules, sizes.repeats, seed)
chapter.show(shared.described(diabetes), splits.accuracies(table_6), splits.gains_in_words(table_6))

# %% [markdown]
# ## A fair test
#
# We put the same three questions under [cross-validation](../book/verdicts.md). Neither of the paper's files has
# follow-up or a known sampling scheme, so neither can show a forecast.
#
# People with the same inputs must get the same prediction. Giving each such group its commoner diagnosis is therefore a
# *ceiling* for every method.

# %%
asked = questions.ask("Three questions", models, normal, transform, rules, sizes.rounds, seed)
flips = questions.coin_flips(normal, seed)
coins = questions.ask("Three questions on coin flips", models, flips, transform, rules, rounds=1, seed=seed)
chapter.show(asked.table, questions.in_words(coins))

# %% [markdown]
# In the diabetes file, copies of a record stay in one fold. Compare the first and last columns: if two scores do as
# well as six symptoms, that is to the method's credit.

# %%
asked_of_diabetes = questions.ask(
    "Three questions on diabetes", models, symptoms, symptom_transform, symptom_rules, sizes.rounds, seed
)
chapter.show(files.copies(diabetes), asked_of_diabetes.table)

# %% [markdown]
# The paper also says that two columns take less computing time than six. These fits take milliseconds, and the clock
# changes from run to run, so we give that no verdict. We also count work, in a way of ours that favours fewer columns.

# %%
chapter.show(work.beside_the_clock(work.ratios(models, table_5.on, transform, seed), table_5))

# %% [markdown]
# ## On real people
#
# NHANES, a US survey, has hip scans and rough equivalents of the six factors, which we code as the paper's text intends.
# So few have osteoporosis that "no" is nearly always right, so we use AUC: 0.5 is guessing, and 1 a perfect ranking.
#
# The main contrast is the forest with and without the transform. Beside it stands the screening score OST, which is
# 0.2 × (kilograms − age); lower is riskier. That rival is ours: the authors left age out on purpose.

# %%
forest = RandomForestClassifier(n_estimators=sizes.trees)
other_seeds = claims.other_seeds(seed, sizes.claim_seeds)
survey = None
if chapter.needs("nhanes", "Osteoporosis by scan") and chapter.needs("nhanes_habits", "Osteoporosis by scan"):
    survey = screening.run(nhanes.osteoporosis(), forest, diagnosis.added(models), sizes.cv_repeats, seed, other_seeds)
chapter.show(screening.main_results(survey))

# %% [markdown]
# ## The claims
#
# The authors concede that their rules need knowledge of the disease, and that only related factors can be merged. They
# also offer the method as a guide to changing habits, which we do not test.

# %%
again = questions.again(models, normal, transform, sizes.rounds, other_seeds)
diabetes_again = questions.again(models, symptoms, symptom_transform, sizes.rounds, other_seeds)
chapter.show(
    claims.raises_accuracy(table_5, asked, again, sizes.are_full),
    claims.carries_over(table_6, asked_of_diabetes, diabetes_again),
    claims.helps_real_data(survey, asked),
    claims.predicts_poorly(table_5, asked, again),
)

# %%
chapter.conclude(opening.summary(patients, asked, survey, sizes.are_full), opening.picture(asked))

# %% [markdown]
# ## What a re-run cannot see

# %%
chapter.show(appraisal.appraisal("osteoporosis_fuzzy"), paper.size_beside_need())

# %% [markdown]
# ## Where we departed from the paper
#
# | The paper | Here |
# |---|---|
# | One split, no settings given | Many splits, shuffled rows, scikit-learn's defaults |
# | Does not say what the fuzzy run is scored against | The rules' output; the diagnosis in the fair test |
# | Three cells have no rule | Mirrored from the others |
# | Rule 4 says "may have" | 0.75, as for rule 3 |
# | Prints no rules for diabetes | The same, with no symptoms as healthy (`diabetes_rules`) |
# | Its text and tables imply different codings | As in its tables (`coding`) |
# | Fills missing values with the median | `None` is an answer, such as no alcohol |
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
symptom_scores = clone(symptom_transform).set_output(transform="pandas").fit_transform(symptoms.X)
diagnoses_by_cell = pd.crosstab([symptom_scores["y1"], symptom_scores["y2"]], symptoms.y)
my_result = None
check(my_result, exercises.ceiling_of_scores, symptom_scores, symptoms)

# %% [markdown] tags=["appendix"]
# ## Appendix
#
# ### The file and the procedure
#
# Our copy of the paper has no figures, so we drew these from its file and its text.

# %%
chapter.show(files.size(everyone), files.at_a_glance(everyone), paper.PROCEDURE)

# %% [markdown]
# ### Tables 1 to 4
#
# The paper prints its first five rows at each step. We put the same rows through our `transform` and `rules`. The third
# case of its Eq. 1, three binary values that all differ, cannot occur; its text and tables mean "any other mix".

# %%
chapter.show(method.first_rows(everyone, names, coding, transform, rules))

# %%
chapter.show(method.rule_table(everyone, names, coding, transform, rules))

# %% [markdown]
# ### The gains and the times

# %%
chapter.show(splits.gains(table_5), questions.gains("Cross-validated gains", asked))

# %%
chapter.show(splits.gains(table_6), questions.gains("Cross-validated gains on diabetes", asked_of_diabetes))

# %%
chapter.show(splits.seconds(table_5), splits.seconds(table_6), work.HOW_COUNTED)

# %% [markdown]
# ### Coin flips, and the ceilings

# %%
chapter.show(coins.table, ceilings.beside_chance(everyone, names, seed), ceilings.on_diabetes(symptoms))

# %% [markdown]
# ### Both codings, and age alone
#
# Every model here predicts the recorded diagnosis. Those that use the scores run once under each coding. The
# osteoporosis file has exactly as many cases as controls, and most people in the diabetes file have diabetes, so we
# treat both as sampled on the outcome, and show no net benefit for them.

# %%
on_factors = {
    "Logistic, factors": filled(LogisticRegression()),
    "Forest, factors": filled(forest),
    **diagnosis.added(models),  # any that you added to `models`
}
on_scores = {"Forest, fuzzy": filled(transform, forest), "Rules alone": filled(transform, rules)}
fair = diagnosis.under_both_codings(on_factors, on_scores, patients, names, coding, sizes.cv_repeats, seed)
chapter.show(diagnosis.of_osteoporosis(fair, patients, coding))

# %% [markdown]
# ### More on diabetes
#
# The paper says that it chose its six symptoms from a correlation matrix.

# %%
chapter.show(files.choice_of_symptoms(diabetes))

# %%
on_symptom_scores = {
    "Forest, fuzzy": filled(symptom_transform, forest),
    "Rules alone": filled(symptom_transform, symptom_rules),
}
fair_on_diabetes = cross_validate(on_factors | on_symptom_scores, symptoms, n_repeats=sizes.cv_repeats, seed=seed)
chapter.show(diagnosis.of_diabetes(fair_on_diabetes, symptoms))

# %% [markdown]
# ### More on real people

# %%
chapter.show(screening.details(survey) or "This needs the NHANES files.")
