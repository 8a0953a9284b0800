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
#       cheap_seeds: 5
#       claim_seeds: 5
#       cv_repeats: 10
#       fair_repeats: 50
#       largest: 3200
#       repeats: 100
#       rows: 6000
#       side_repeats: 30
#       trees: 100
#     quick:
#       cheap_seeds: 1
#       claim_seeds: 1
#       cv_repeats: 1
#       fair_repeats: 2
#       largest: 400
#       repeats: 2
#       rows: 600
#       side_repeats: 2
#       trees: 15
#     standard:
#       cheap_seeds: 5
#       claim_seeds: 1
#       cv_repeats: 2
#       fair_repeats: 15
#       largest: 1600
#       repeats: 10
#       rows: 5000
#       side_repeats: 5
#       trees: 100
# ---

# %% [markdown]
# # Fractures in diabetes
#
# *Machine learning algorithms for predicting the risk of fracture in patients with diabetes in China.*
# Chu and colleagues, Heliyon, 2023. [doi:10.1016/j.heliyon.2023.e18186](https://doi.org/10.1016/j.heliyon.2023.e18186)

# %% tags=["parameters"]
from fracturebook.papers.diabetes_pcvm.parameters import RowsToTimeOrProfile
from fracturebook.parameters import CountOrProfile, Folds, LimitOrProfile, Names, Profile, Seed, Share, ShareOrDrawn

profile: Profile = "quick"  # sets each size below that is None
seed: Seed = 0
repeats: CountOrProfile = None  # simulated cohorts behind Table 3
fair_repeats: CountOrProfile = None  # simulated cohorts behind the claims
claim_seeds: CountOrProfile = None  # seeds at which each claim is judged
cheap_seeds: CountOrProfile = None  # the fewest seeds for the two claims that are quick to test
side_repeats: CountOrProfile = None  # simulated cohorts behind each side analysis
cv_repeats: CountOrProfile = None  # rounds of five-fold cross-validation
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
from fracturebook.evaluation import cross_validate, prepared
from fracturebook.models import OriginalPCVMClassifier, PCVMClassifier
from fracturebook.papers import appraisal, shared
from fracturebook.papers.diabetes_pcvm import (
    claims,
    cohorts,
    contest,
    exercises,
    factors,
    one_task,
    opening,
    order,
    protocol,
    real_people,
    side_experiments,
    timing,
)
from fracturebook.papers.diabetes_pcvm.simulator import diagnoses
from fracturebook.report import Chapter, Flow, check
from fracturebook.runner import check_parameters

# %% [markdown]
# ## The data
#
# We lack the records, so we simulate patients from the paper's medians and quartiles in three groups: fracture,
# osteoporosis, and neither. It gives no correlations. We assume some for bone density and build, and none for the rest,
# which may make fractures too easy to pick out. The [glossary](../book/glossary.md) explains our terms.

# %%
sizes = check_parameters("diabetes_pcvm", globals())
sizes

# %%
assumed = {"bmd_correlation": bmd_correlation, "build_correlation": build_correlation, "missing_share": missing_share}
own = shared.own_cohort(data_file, outcome, positive, drop=drop, columns=columns, case_control=case_control)
population = cohorts.Population(assumed, sizes.rows, own)
patients = population.draw(seed)
chapter = Chapter("diabetes_pcvm", "Fractures in diabetes", sizes, patients)
chapter.show(shared.described(patients))

# %% [markdown]
# ## The method
#
# We follow the paper once. We hold back a fifth of the patients, then learn from the rest how to fill gaps and scale
# the columns.

# %%
test_share = 1 / test_parts
train, test = patients.split(test_share, seed)
preparation = prepared().fit(train.X)
X_train = preparation.transform(train.X)
X_test = preparation.transform(test.X)
X_train.shape, X_test.shape

# %% [markdown]
# The models are a decision tree (DT), gradient boosting (GBDT and XGBoost), logistic regression (LR), a random forest
# (RF), a support vector machine (SVM), and a [probabilistic classification vector machine](pcvm.ipynb) (PCVM). We rebuild
# it from the 2009 equations, but fix its kernel's width, which the authors learn. "Our PCVM" is a variant.
# Add your own here: it joins the tables.

# %% tags=["models"]
models = {
    "DT": DecisionTreeClassifier(criterion="entropy"),
    "GBDT": GradientBoostingClassifier(n_estimators=sizes.trees),
    "LR": LogisticRegression(max_iter=1000),
    "RF": RandomForestClassifier(n_estimators=sizes.trees),
    "SVM": GridSearchCV(SVC(), {"C": [0.3, 3, 30], "gamma": [0.003, 0.03]}, scoring="f1_weighted", cv=3),
    "XGBoost": XGBClassifier(n_estimators=sizes.trees, n_jobs=1),
    "PCVM": OriginalPCVMClassifier(start_weight=protocol.start_weight(patients)),
    "Our PCVM": PCVMClassifier(),
}

# %% [markdown]
# Six models are asked for the diagnosis, one of three. *Precision* is the share of a class's calls that are right,
# *recall* the share of its members found, and *F1* combines them. *Weighted F1* averages the classes by size.

# %%
booster = clone(models["XGBoost"]).fit(X_train, diagnoses(train))
f1_score(diagnoses(test), booster.predict(X_test), average="weighted")

# %% [markdown]
# PCVM handles only two classes, so, as the authors say, it is asked something else: fracture or not?

# %%
pcvm = clone(models["PCVM"]).fit(X_train, train.y)
f1_score(test.y, pcvm.predict(X_test), average="weighted")

# %% [markdown]
# Is that good? Try always answering "no fracture". The paper does not say how it averages; we assume by class size.

# %%
f1_score(test.y, np.zeros_like(test.y), average="weighted")

# %% [markdown]
# ## As published
#
# One test set holds few fractures, so we repeat this on new cohorts.

# %%
runs = protocol.repeated(models, population, test_share, sizes.repeats, seed)
table_3 = protocol.table_3(runs, patients)
chapter.show(table_3)

# %% [markdown]
# The paper argues from the models' order, so we test that too.

# %%
chapter.show(order.places(runs, patients))

# %% [markdown]
# Our simulator may favour LR and SVM: its groups differ mainly by shifts in separate measurements, which a smooth
# boundary suits. Yet the paper's LR has a recall below the share of patients with neither condition. That hints at an
# unreported setting, such as class weights.
#
# The paper also finds that XGBoost needs only 17 of the 37 factors.

# %%
more_seeds = range(seed, seed + max(sizes.cheap_seeds, sizes.claim_seeds))
seventeen = factors.seventeen_or_all(models["XGBoost"], population, test_share, sizes.fair_repeats, more_seeds)
chapter.show(seventeen[:1] or cohorts.NEEDS_SIMULATOR)

# %% [markdown]
# ## A fair test
#
# Now every model is asked: fracture or not? As in the paper, the fracture is already known, and patients are not
# sampled on it. We add a clinician's baseline: LR on age, sex and femoral neck density. *AUC* is the chance that a
# patient with a fracture gets a higher risk than one without.

# %%
pipelines = {name: prepared(one_task.tuned_for_auc(model)) for name, model in models.items()}
entrants = pipelines | one_task.clinicians_baseline(models["LR"], patients)
seeds = more_seeds[: sizes.claim_seeds]
contests = contest.at_seeds(entrants, population, test_share, sizes.fair_repeats, sizes.cv_repeats, seeds)
chapter.show(contests[0].table(), contests[0].lead_table())

# %% [markdown]
# ## On real people
#
# NHANES surveys the United States' population, not Chinese inpatients. It counts fractures from before diabetes, which
# the paper excludes, and our extract lacks its top factor, wrist density. It tests the methods, not the authors' model.

# %%
instead = "In its place: Pima women, whose outcome is diabetes, not fracture. They decide no claim."
has_survey = chapter.needs("nhanes", "NHANES", instead)
people = cohorts.limited(nhanes.diabetes() if has_survey else public.pima(), sizes.rows, seed)
chapter.show(people.describe())

# %% [markdown]
# Every model gets the same folds. Our main contrast is PCVM against the baseline. With more patients, our rebuild needs
# smaller starting weights.

# %%
restarted = prepared(OriginalPCVMClassifier(start_weight=protocol.start_weight(people)))
baseline = one_task.clinicians_baseline(models["LR"], people)
real = cross_validate(pipelines | {"PCVM": restarted} | baseline, people, n_repeats=sizes.cv_repeats, seed=seed)
chapter.show(real_people.main_tables(real, people))

# %% [markdown]
# ## The claims, and how we judge them
#
# A simulation cannot prove the paper wrong. The authors concede a small sample from one hospital, seen once, with no
# outside test and no history of falls or menopause. They call for a study in several hospitals.

# %%
real_aucs = real_people.aucs_at_seeds(real, restarted, people, sizes.cv_repeats, seeds) if has_survey else []
other_seeds = more_seeds[len(seeds) :]
alone = contest.pcvm_alone(pipelines["PCVM"], population, test_share, sizes.fair_repeats, sizes.cv_repeats, other_seeds)
ranking = factors.rank(population, sizes.repeats, seed)
chapter.show(
    claims.picks_out(contests, real_aucs, people, table_3),
    claims.f1_shows_power(contests + alone, table_3),
    claims.pcvm_is_best(contests, table_3),
    claims.seventeen_suffice(seventeen, ranking),
)

# %%
chapter.conclude(opening.summary(contests[0], real), opening.picture(contests[0]))

# %% [markdown]
# ## What a re-run cannot see

# %%
size = appraisal.size_beside_need(people=775, events=38, parameters=37, aucs=(0.8, 0.9))
chapter.show(appraisal.appraisal("diabetes_pcvm"), size)

# %% [markdown]
# ## Where we departed from the paper
#
# | The paper | Here | Why |
# |---|---|---|
# | Real patients, cleaned | Simulated | It says that its data are in the article, a supplement or its references. Our copy has only summaries |
# | Upper quartiles of insulin, C-peptide and PTH | Mirrored from the lower | Copying them would leak the diagnosis |
# | Seems to fill and scale, then split | Splits first | No test row informs the model |
# | Split and averaging not given | 80/20, weighted by class size | The usual choices |
# | Tunes its SVM; gives no settings | Defaults, all 37 factors, a small SVM search | Nothing to copy |
# | A PCVM that learns its kernel's width | The 2009 updates, with our starting weights and a fixed width | Its program is not given. This may handicap PCVM, and the start matters: see the appendix |
#
# ## Exercises
#
# **1.** `risk` holds LR's risk for each test patient. Flag those above 10% instead of 50%. What is the weighted F1
# against `test.y`?

# %% tags=["exercise"]
risk = clone(models["LR"]).fit(X_train, train.y).predict_proba(X_test)[:, 1]
my_result = None
check(my_result, exercises.lower_threshold, test, risk)

# %% [markdown]
# **2.** `frail` leaves out patients with neither condition. Give `cross_validate` the dictionary
# `{"LR": prepared(models["LR"])}`, `frail` and `seed=seed`. What is the mean of its `by_fold("LR", "AUC")`?

# %% tags=["exercise"]
frail = patients.take(np.flatnonzero(diagnoses(patients) != 2))
my_result = None
check(my_result, exercises.among_the_frail, frail, patients, models["LR"], seed)

# %% [markdown]
# **3.** A fitted PCVM lists the patients that it keeps in `support_`. Fit `gentle` to `X_train` and `train.y`. How many
# does it keep?

# %% tags=["exercise"]
gentle = PCVMClassifier(sparsity=0.05)
my_result = None
check(my_result, exercises.vectors_kept, X_train, train)

# %% [markdown] tags=["appendix"]
# ## Appendix
#
# ### Do our patients resemble the paper's?
#
# We keep each measurement's skew, and compute BMI from height and weight. `diagnoses` gives 0 for fracture, 1 for
# osteoporosis and 2 for neither. The paper numbers them 1 to 3, but XGBoost counts from 0. A file of your own has two
# groups: 0 with your outcome, and 1 without.

# %%
chapter.show(cohorts.beside_table_2(population, sizes.repeats, seed))

# %% [markdown]
# ### The rest of the protocol
#
# Our copy of the paper has no figures, so we draw them anew from its text.

# %%
steps = [
    "Clean the records",
    "Fill in missing values",
    "Put measurements on one scale",
    "Split into training and test sets",
    "Six models: fracture, osteoporosis or neither? PCVM: fracture or not?",
]
chapter.show(Flow("Fig. 1", steps, "The paper's pipeline, drawn anew."))

# %%
chapter.show(order.differences(runs, patients), protocol.costs(runs, models, patients, test_share, seed))

# %% [markdown]
# ### Which factors matter?
#
# The paper ranks each measurement by its correlation with "the fracture label", turned into an F score (its Eq. 22
# and 23), which has nothing to do with F1. scikit-learn calls this `f_regression`. Here are the five strongest in our
# training set.

# %%
f_scores, p_values = f_regression(X_train, diagnoses(train))
pd.Series(f_scores, index=preparation.get_feature_names_out()).nlargest(5).round(1).to_frame("F")

# %% [markdown]
# We took that label to be the three-class diagnosis of Section 2.2. But Section 2.3 speaks of "whether there is a
# fracture". So we rank whole cohorts both ways.

# %%
chapter.show(factors.beside_the_papers(ranking))

# %% [markdown]
# For its Fig. 2, the paper gives XGBoost the measurements one at a time, strongest first. Its accuracy peaks at 17.
# We rank on the training set alone, to keep the test set unseen.

# %%
chapter.show(factors.figure_2(models["XGBoost"], population, test_share, sizes.side_repeats, seed))

# %% [markdown]
# ### How PCVM's time grows
#
# Section 2.4 puts PCVM's cost in proportion to the number of patients. In the original algorithm every patient starts as
# a candidate, and each round solves a system of that size, which costs up to the cube. Ours draws a limited set of
# candidates. On these axes, a slope of 1 is proportional growth.

# %%
chapter.show(timing.growth(sizes.largest, seed))

# %% [markdown]
# ### More of the fair test
#
# The paper's measure is F1. Here is PCVM's lead in AUC, which needs no threshold.

# %%
chapter.show(contests[0].lead_table("AUC"))

# %% [markdown]
# The 2009 algorithm depends on where its weights start, which the paper does not say. So a poor result may be the fault
# of our start. Here are others.

# %%
chapter.show(contest.by_start(population, test_share, sizes.fair_repeats, seed))

# %% [markdown]
# The paper does not say whether Table 3 used all its factors. Here each model picks the 17 strongest inside the folds
# of one cohort. Two more logistic regressions keep every factor, or just the 17 that the paper names. *Calibration*
# asks whether the risks are the right size.

# %%
best_17 = SelectKBest(f_regression, k=17)
narrowed = {name: prepared(best_17, one_task.tuned_for_auc(model)) for name, model in models.items()}
logistic = {"LR, all factors": pipelines["LR"]} | one_task.with_papers_factors(models["LR"], patients)
fair = cross_validate(narrowed | logistic, patients, n_repeats=sizes.cv_repeats, seed=seed)
chapter.show(one_task.in_full(fair, patients))

# %% [markdown]
# ### More on real people

# %%
chapter.show(real_people.other_tables(real, people))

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
