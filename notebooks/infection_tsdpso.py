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
#       budget: 100
#       claim_seeds: 5
#       evaluations: 100
#       fair_folds: 5
#       fair_repeats: 2
#       folds: 10
#       iterations: 500
#       other_rows: 0
#       real_rows: 0
#       repeats: 5
#       rival_seeds: 100
#       rows: 0
#       search: literal
#       side_repeats: 2
#       simulated_budget: 100
#       simulated_folds: 5
#       simulated_rows: 0
#       small_rows: 0
#       swarm_budget: 0
#       swarm_seeds: 100
#       trees: 100
#       updates: 10000
#     quick:
#       budget: 2
#       claim_seeds: 1
#       evaluations: 10
#       fair_folds: 3
#       fair_repeats: 1
#       folds: 3
#       iterations: 40
#       other_rows: 500
#       real_rows: 500
#       repeats: 1
#       rival_seeds: 2
#       rows: 700
#       search: fast
#       side_repeats: 1
#       simulated_budget: 1
#       simulated_folds: 2
#       simulated_rows: 200
#       small_rows: 200
#       swarm_budget: 20
#       swarm_seeds: 3
#       trees: 15
#       updates: 300
#     standard:
#       budget: 6
#       claim_seeds: 1
#       evaluations: 60
#       fair_folds: 5
#       fair_repeats: 2
#       folds: 10
#       iterations: 500
#       other_rows: 4000
#       real_rows: 4000
#       repeats: 1
#       rival_seeds: 8
#       rows: 2000
#       search: fast
#       side_repeats: 1
#       simulated_budget: 2
#       simulated_folds: 3
#       simulated_rows: 300
#       small_rows: 1000
#       swarm_budget: 0
#       swarm_seeds: 15
#       trees: 100
#       updates: 10000
# ---

# %% [markdown]
# # Fracture-related infection
#
# The TSDPSO-SVM study at Jinling Hospital, Nanjing (ethics approval 2022NZKY-066-13).
# Our copy lacks its title, authors, journal and DOI, its Tables 1 to 3, and its figures.

# %% tags=["parameters"]
from fracturebook.papers.infection_tsdpso.parameters import OutlierLimit, RowsOrProfile, SearchOrProfile, Separation
from fracturebook.parameters import Count, CountOrProfile, FoldsOrProfile, LimitOrProfile, Names, Profile, Seed

profile: Profile = "quick"  # sets each size that is left as None
seed: Seed = 0
repeats: CountOrProfile = None  # runs of the paper's protocol, each with a new cohort and split
claim_seeds: CountOrProfile = None  # seeds at which the claims are judged
swarm_seeds: CountOrProfile = None  # runs on each test function, of TSDPSO with and without each part
rival_seeds: CountOrProfile = None  # the same, against other optimisers
iterations: CountOrProfile = None  # moves in each of those runs
dimensions: Count = 30  # of the test functions
separation: Separation = 2.0  # between the classes in the main cohort, in standard deviations of the hidden traits
rows: RowsOrProfile = None  # the most rows in the paper's protocol; 0 takes everyone
small_rows: RowsOrProfile = None  # the most rows behind Fig. 3, and in any search but the main one
real_rows: RowsOrProfile = None  # the most rows of the surgical cohort, or of your file, in the fair test
other_rows: RowsOrProfile = None  # the most bacteremia patients
folds: FoldsOrProfile = None  # in the main search
evaluations: CountOrProfile = None  # the most settings in a fast search, and in the random-search SVM's
search: SearchOrProfile = None  # "fast", or the paper's "literal" main search, which takes hours or days
swarm_budget: LimitOrProfile = None  # the most settings that the swarm may try in a fair test; 0 is no limit
budget: CountOrProfile = None  # settings that our tuned forest, network and XGBoost try on real people
simulated_budget: CountOrProfile = None  # the same on simulated patients
simulated_rows: RowsOrProfile = None  # the most simulated patients in a fair test
fair_folds: FoldsOrProfile = None  # in the fair test
simulated_folds: FoldsOrProfile = None  # the same, on simulated patients
fair_repeats: CountOrProfile = None  # of those folds
side_repeats: CountOrProfile = None  # the same, on bacteremia and on simulated patients
trees: CountOrProfile = None  # in the forest, and in the fair test's XGBoost
updates: CountOrProfile = None  # of the neural network's weights
outlier_limit: OutlierLimit = 5.0  # in standard deviations; the paper seems to give 1
data_file: str = ""  # your own table, in place of the simulated cohort
outcome: str = ""  # its outcome column
positive: str = ""  # the value that is the event, where that is not plain
drop: Names = []  # its columns that are not predictors
columns: str = ""  # a columns.csv that says what each of its columns is
case_control: bool = False  # whether its people were sampled on their outcome

# %% tags=["setup"]
import pandas as pd
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import accuracy_score, roc_auc_score
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC
from xgboost import XGBClassifier

from fracturebook.data import clinical, public
from fracturebook.data.landscapes import griewank
from fracturebook.evaluation import cross_validate, fit_for_risk, prepared
from fracturebook.models import TSDPSOSVC, tsdpso
from fracturebook.papers import appraisal, shared
from fracturebook.papers.infection_tsdpso import (
    ages,
    arithmetic,
    claims,
    exercises,
    fair,
    leads,
    opening,
    optimisers,
    reduction,
    scores,
    significance,
    signs,
)
from fracturebook.papers.infection_tsdpso.network import BackPropagation
from fracturebook.papers.infection_tsdpso.protocol import (
    Protocol,
    Run,
    both_readings,
    redrawn,
    shortened,
    without_outliers,
)
from fracturebook.papers.infection_tsdpso.simulator import simulate
from fracturebook.report import Chapter, Flow, check, say
from fracturebook.runner import check_parameters

# %% [markdown]
# ## The data
#
# The authors offer their records on request. We lack them, and any account of how infected patients differ. We use
# simulated patients, whose features are noisy signs of ten hidden traits. **How well a model does on them is our own
# choice.** The [glossary](../book/glossary.md) explains the terms.

# %%
sizes = check_parameters("infection_tsdpso", globals())
own = shared.own_cohort(data_file, outcome, positive, drop=drop, columns=columns, case_control=case_control)
everyone = own or simulate(seed, separation)
patients = everyone.sample(sizes.rows, seed)
chapter = Chapter("infection_tsdpso", "Fracture-related infection", sizes, patients)
chapter.show(shared.described(patients))

# %% [markdown]
# ## The method
#
# We hold back a fifth, and drop training patients with an extreme measurement.

# %%
test_share = 0.2
train, test = patients.split(test_share, seed)
cleaned = without_outliers(train, outlier_limit)
say(
    f"Of {len(train.y):,} training patients, cleaning keeps {len(cleaned.y):,}. Another {len(test.y):,} test the models."
)

# %% [markdown]
# `prepared` fills gaps and scales the features. PCA then replaces them by a few weighted sums, the *components*.

# %%
width = 22
scaler = prepared(scaler=MinMaxScaler()).fit(cleaned.X)
scaled = scaler.transform(cleaned.X)
pca = PCA(min(width, *scaled.shape), svd_solver="full").fit(scaled)
X_train = pca.transform(scaled)
X_test = pca.transform(scaler.transform(test.X))
say(f"{pca.n_components_} components keep {pca.explained_variance_ratio_.sum():.0%} of the variance.")

# %% [markdown]
# A support vector machine (SVM) has two settings: `C`, the price of an error, and `gamma`, how sharply its boundary
# bends. The paper picks them with a [swarm](swarm.ipynb) of 20 guesses that move toward the best so far. Its swarm,
# TSDPSO, adds *traction* (pull a stuck guess along), *switching* (change tactics with the swarm's spread, partly by
# chance) and *delay* (follow an older best). The four rivals have the paper's settings: RF is a random forest, BP a
# neural network, and XGBoost boosted trees. Add your own model here.

# %% tags=["models"]
swarm_svm = TSDPSOSVC(class_weight=None, cv=sizes.folds, max_evaluations=sizes.evaluations, random_state=seed)
if sizes.search == "literal":
    swarm_svm = TSDPSOSVC.literal(cv=sizes.folds, random_state=seed)
models = {
    "RF": RandomForestClassifier(sizes.trees, max_depth=6, max_features=5),
    "BP": BackPropagation(hidden=(10, 6), learning_rate=0.01, updates=sizes.updates),
    "SVM": SVC(C=1, tol=1e-3),
    "XGBoost": XGBClassifier(n_estimators=10, learning_rate=0.1, max_depth=6, reg_lambda=0, n_jobs=1),
    "TSDPSO-SVM": swarm_svm,
}

# %% [markdown]
# `fit_for_risk` fits a seeded copy. AUC is the chance that an infected patient gets a higher risk than an uninfected one.

# %%
fitted = {name: fit_for_risk(model, X_train, cleaned.y, cleaned.groups, seed) for name, model in models.items()}
train_risks = pd.DataFrame({name: model.predict_proba(X_train)[:, 1] for name, model in fitted.items()})
test_risks = pd.DataFrame({name: model.predict_proba(X_test)[:, 1] for name, model in fitted.items()})
{name: round(roc_auc_score(test.y, risk), 3) for name, risk in test_risks.items()}

# %% [markdown]
# A `Protocol` holds those steps, so that they can be repeated.

# %%
run = Run(cleaned.y, train_risks, test.y, test_risks)
protocol = Protocol(models, test_share, outlier_limit, width, seed)
runs = both_readings(protocol, run, redrawn(everyone, separation, sizes.rows, sizes.repeats, seed))
main_scores, other_scores = scores.performance(runs, width, patients)
chapter.show(main_scores)

# %% [markdown]
# ## As published
#
# Without the paper's tables, we can only check its numbers against one another.

# %%
chapter.show(arithmetic.counts())

# %% [markdown]
# ## A fair test on real people
#
# We found no public cohort of fracture-related infection. The nearest is of surgical patients, followed for infection
# after their operation and not sampled on it.

# %%
instead = "Breast biopsies show the steps in its place, and decide nothing."
has_surgery = chapter.needs("postoperative", "Postoperative infection", instead)
people = (clinical.postoperative_infection() if has_surgery else public.breast_cancer()).sample(sizes.real_rows, seed)
chapter.show(shared.described(people))

# %% [markdown]
# **How far can this decide?** It shows whether the lead carries over to other patients. The authors call their method
# stable across kinds of data, but claim the lead only for infection after a fracture, and say that other fields need
# their own tests. Age, sex, diabetes and two blood values also leave a flexible model less to find than their 22
# features. A lead that is absent here could still be real in the authors' patients.
#
# Cross-validation tests everyone, fold by fold. Each model trains on equal numbers with and without infection, as in the
# paper. The main contrast is TSDPSO-SVM against the paper's four rivals; here is its lead over the forest.

# %%
contenders = fair.contenders(protocol, sizes, sizes.budget)
result = cross_validate(contenders, people, n_splits=sizes.fair_folds, n_repeats=sizes.fair_repeats, seed=seed)
result.compare("RF", rivals=["TSDPSO-SVM"])[["ours", "low", "high", "answer"]].round(3)

# %%
real = fair.Trial(people, result)
searches = fair.searches(contenders, real, seed)
chapter.show(leads.against_theirs(real), leads.searches_shown(searches))

# %% [markdown]
# ### Findings of ours
#
# The paper says that ten folds chose the best settings, but describes a search only for its own model. We add tuned
# rivals, which get a shorter search; an SVM that tries settings at random; and logistic regression.

# %%
chapter.show(leads.against_ours(real), leads.room(real))

# %% [markdown]
# Bacteremia is another disease, so it only illustrates. The outcome is a positive blood culture in patients with a
# suspected infection, and the predictors are age, sex and blood values.

# %%
blood = []
if chapter.needs("bacteremia", "Bacteremia"):
    blood = [fair.illustration(contenders, public.bacteremia().sample(sizes.other_rows, seed), sizes, seed)]
    chapter.show(shared.described(blood[0].cohort), leads.against_theirs(blood[0], "The same rivals, on bacteremia"))

# %% [markdown]
# Do the swarm's three new parts matter? We remove each, on the paper's six test functions. The functions' ranges are
# ours, so we try both the paper's speed limit and one that grows with the range.

# %%
without_parts = optimisers.remove_parts(sizes.swarm_seeds, dimensions, sizes.iterations, seed)
chapter.show(optimisers.parts_shown(without_parts))

# %% [markdown]
# ## The claims
#
# The authors concede that their model is costly, hard to interpret and untested on other conditions. The verdict
# below says whether its lead carries over, not whether they found it in their own patients.

# %%
evidence = claims.Evidence(
    [real, *fair.at_other_seeds(contenders, people, sizes, seed)], has_surgery and sizes.are_full
)
chi_square, mcnemar = significance.tables(run, patients)
chapter.show(claims.leads_in_auc(evidence, main_scores))

# %% [markdown]
# The paper also reports higher accuracy on its own test set, and says that tuning by the swarm can help. Other patients
# can refute neither, so these two are findings of ours.

# %%
questions = [claims.more_accurate(evidence, chi_square), claims.tuning_helps(evidence, chi_square)]
chapter.show([claims.of_ours(question) for question in questions])

# %%
chapter.conclude(opening.summary(evidence), leads.picture(real))

# %% [markdown]
# Three more claims cannot be tested, and get no verdict.
#
# - **It is more accurate than earlier tests**, and **over 95% accurate in each age group.** Both need fracture patients
#   with the paper's features. The earlier tests were scored on other patients.
# - **It is the best optimiser on six functions.** Its rivals there are the four other models, and the paper does not say
#   how those would minimise a function.
#
# ## What running it again cannot see

# %%
chapter.show(appraisal.appraisal("infection_tsdpso"), arithmetic.size())

# %% [markdown]
# The predictors include pus, a sinus and cultured bacteria. The paper cites draining pus as confirmatory, and culture
# as the gold standard, though it warns that cultures can be wrong. How far would three such signs go alone? We call
# anyone with a sign infected, and rank patients by their number of signs. Compare the paper's AUC, above 0.91. This
# shows what could explain it, not what did. It would not explain the lead, since all five models saw the same signs.

# %%
chapter.show(signs.alone(seed))

# %% [markdown]
# ## Where we departed from the paper
#
# | The paper | Here | Why |
# |---|---|---|
# | Table 1 gives the swarm's settings | [Assumed](swarm.ipynb) | Our copy lacks it |
# | Seems to drop rows beyond one standard deviation | Beyond five; none in the fair test | One would leave almost nobody |
# | Seems to scale and reduce, then split | Splits first | No test row informs a model |
# | Up to 500 moves, scored on ten folds | The fair test stops after 20 moves with no gain, on three folds | Time |
#
# ## Exercises
#
# **1.** Give XGBoost 200 rounds (`n_estimators`) instead of the paper's 10, and fit it to `X_train` and `cleaned.y`. What is
# its AUC on the test set, to three decimals?

# %% tags=["exercise"]
my_booster = clone(models["XGBoost"])
my_result = None
check(my_result, exercises.more_rounds, models["XGBoost"], X_train, cleaned.y, X_test, test.y)

# %% [markdown]
# **2.** The Griewank test function's range is 1,200 wide. Raise the speed limit from 4 to 48. What is the lowest value,
# `.fun`, that the swarm finds now?

# %% tags=["exercise"]
bounds = [(-600, 600)] * dimensions
my_descent = tsdpso(griewank, bounds, max_iter=sizes.iterations, max_speed=4, random_state=seed)
my_result = None
check(my_result, exercises.higher_speed_limit, bounds, sizes.iterations, seed)

# %% [markdown]
# **3.** The paper's Fig. 4A shows results on the training set, and its Table 2 those on the test set. What is the
# forest's accuracy on its training rows less its accuracy on the test set, as a share to three decimals? Which of the
# two should a surgeon be told?

# %% tags=["exercise"]
my_test_accuracy = accuracy_score(test.y, test_risks["RF"] > 0.5)
my_result = None
check(my_result, exercises.training_optimism, cleaned.y, train_risks, test.y, test_risks)

# %% [markdown] tags=["appendix"]
# ## Appendix
#
# ### This run's sizes

# %%
vars(sizes)

# %% [markdown]
# ### The paper's procedure and other numbers

# %%
steps = [
    "Clean the records and scale them to 0–1",
    "Reduce 97 features to 22 by principal components (PCA)",
    "Split 80/20",
    "Swarm: score each guess by ten-fold AUC, find the swarm's state, move; repeat until it stalls",
    "Refit the best SVM, and test it beside four other models",
]
chapter.show(Flow("Fig. 1", steps, "The paper's procedure, drawn from its text."))
chapter.show(arithmetic.gain(), arithmetic.settings(), arithmetic.cleaning(patients))

# %% [markdown]
# ### More from the one run
#
# The paper speaks both of 22 principal components and of 22 named features, so we run both readings. For the second we
# rank the features by their weight in the components. A risk above a half counts as a diagnosis. Recall is the share of
# infections found, and FPR the share of the uninfected who are flagged.

# %%
chapter.show(other_scores, scores.figure_4(run, patients))

# %% [markdown]
# The paper reports χ² statistics without naming the test. We show the ordinary one, which treats the models as tested on
# different people, and McNemar's, which allows for their being the same people.

# %%
chapter.show(chi_square, mcnemar)

# %% [markdown]
# ### Fig. 3: how many components?
#
# We repeat the protocol with few and with many components, on fewer patients and with a shorter search. In the simulated
# cohort, the bend in the variance shows how many hidden traits we chose. The paper says that its top nine explain over
# 80% of the variation.

# %%
side_protocol = shortened(protocol, sizes.small_rows, sizes.evaluations)
few = patients.sample(sizes.small_rows, seed)
errors = reduction.errors_by_width(side_protocol, few)
variance = pca.explained_variance_ratio_
chapter.show(reduction.figure_3(errors, variance, few), reduction.top_nine(variance, patients))

# %% [markdown]
# ### The age groups
#
# Each group gets its own models, on the ranked features without age. In our simulated cohort infection looks the same at
# every age, so any difference between groups is chance, or the size of the group.

# %%
chapter.show(ages.distribution(patients), ages.as_published(ages.by_group(side_protocol, patients), patients))

# %% [markdown]
# The same analysis on the real people, with the paper's single split and without evening up the two classes.

# %%
chapter.show(ages.on_real_people(ages.by_group(side_protocol, people), people))

# %% [markdown]
# ### The fair test in full
#
# Risks are brought back to the cohort's prevalence after training on equal numbers. Our rivals tune as follows.
#
# | Model | What it tunes | Settings tried |
# |---|---|---|
# | Tuned RF | the size of a leaf, and the share of columns tried at a split | `budget` |
# | Tuned BP | its layers, penalty and learning rate | `budget` |
# | Tuned XGBoost | its depth and learning rate | `budget` |
# | Random-search SVM | `C` and `gamma`, over the swarm's ranges | `evaluations`, less any drawn twice |
# | Logistic regression, and any model that you added | nothing | one |
#
# In `standard` the first three try far fewer settings than the swarm, which favours the paper's model.

# %%
chapter.show([leads.in_full(trial) for trial in [real, *blood]], leads.curves(real))

# %% [markdown]
# The same test on small simulated cohorts, whose infected and uninfected groups lie from one to three standard
# deviations (SD) apart. They illustrate and decide nothing. A `data_file` takes their place, and gets the full budget.

# %%
further = fair.further_trials(protocol if own else side_protocol, everyone, separation, sizes)
chapter.show([leads.in_full(trial) for trial in further], leads.curves(further[len(further) // 2]))

# %% [markdown]
# ### TSDPSO against optimisers of our choosing
#
# The paper used none of these rivals. We run each function as usual, and again with its minimum moved. Each rival has 20
# guesses and the same number of evaluations. Plain PSO is the swarm without its new parts, at the paper's starting
# settings; constriction PSO is that swarm with customary ones. Differential evolution is no swarm, and has no speed
# limit. The paper's table of delays is missing, so we also try delays of any length.

# %%
descents = optimisers.race(sizes.rival_seeds, dimensions, sizes.iterations, seed)
chapter.show(optimisers.rivals_shown(descents), optimisers.figure_2(descents))

# %%
chapter.show(
    optimisers.final_values(descents, "Optimisers"), optimisers.final_values(without_parts, "One part removed")
)

# %% [markdown]
# ### Smaller departures
#
# | The paper | Here | Why |
# |---|---|---|
# | 9,522 real patients | Simulated; the sizes of the families of features and the hidden traits are ours | The records are not public |
# | Eq. 5 and 7, Ackley and Rosenbrock as printed | Their standard forms | They hold misprints in our copy |
# | No dimension or bounds for the test functions | 30 dimensions and the customary bounds | Not stated |
# | Drops rows with gaps, and duplicates | Fills gaps with the training median; keeps copies in one fold | Most bacteremia rows have a gap |
# | Searches on all training rows | The one run searches on 1,000 rows, tries 60 settings at most, then takes a few steps on more rows | Time; `full` is literal |
# | Any `C` and `gamma` | Rounded to a quarter of a power of ten, so that none is scored twice | Time |
# | An SVM for each setting | A fast search stops each fit short of full precision; the chosen SVM is fitted in full | Time |
# | Ten folds in every search | Three in the side analyses, without those last steps | Time |
# | BP: 10,000 iterations, "power factor" 0.9 | 10,000 updates on batches of 200, momentum 0.9; 2,000 updates in the side analyses | Our reading; time |
# | SVM's gamma not given | scikit-learn's default | Not stated |
# | 21 features once age is dropped | 22 if age is not among the top 22 | Our ranking differs |
# | A forest of 100 trees | Our tuned forest has 20 while it searches, and 100 once it has chosen | Time |
# | All patients | `standard` takes every surgical patient, but 2,000 simulated ones for the one run; the illustrations take 4,000 with suspected bacteremia and 300 simulated ones, in one round of folds | Time |
