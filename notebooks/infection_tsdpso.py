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
#       evaluations: 100
#       fair_folds: 5
#       fair_repeats: 2
#       folds: 10
#       iterations: 500
#       real_rows: 0
#       repeats: 5
#       rows: 0
#       search: literal
#       simulated_budget: 100
#       simulated_rows: 0
#       small_rows: 0
#       swarm_seeds: 100
#       trees: 100
#       updates: 10000
#     quick:
#       budget: 3
#       evaluations: 20
#       fair_folds: 3
#       fair_repeats: 1
#       folds: 3
#       iterations: 60
#       real_rows: 700
#       repeats: 1
#       rows: 700
#       search: fast
#       simulated_budget: 2
#       simulated_rows: 200
#       small_rows: 200
#       swarm_seeds: 3
#       trees: 15
#       updates: 600
#     standard:
#       budget: 12
#       evaluations: 100
#       fair_folds: 5
#       fair_repeats: 2
#       folds: 10
#       iterations: 500
#       real_rows: 4000
#       repeats: 1
#       rows: 0
#       search: fast
#       simulated_budget: 3
#       simulated_rows: 400
#       small_rows: 1000
#       swarm_seeds: 30
#       trees: 100
#       updates: 10000
# ---

# %% [markdown]
# # Fracture-related infection
#
# A study at Jinling Hospital, Nanjing (ethics approval 2022NZKY-066-13) tunes a support vector machine (SVM) with a new
# [particle swarm](swarm.ipynb), TSDPSO (traction switching delay particle swarm optimisation). It reports that the
# result recognises infection after a fracture better than
# four other models. Our copy lacks the paper's title, authors and DOI, **its Tables 1 to 3**, and its figures.
# The [glossary](../book/glossary.md) explains the terms.

# %% tags=["parameters"]
from fracturebook.papers.infection_tsdpso.parameters import OutlierLimit, RowsOrProfile, SearchOrProfile, Separation
from fracturebook.parameters import Count, CountOrProfile, FoldsOrProfile, Names, Profile, Seed

profile: Profile = "quick"  # sets each size that is left as None
seed: Seed = 0
repeats: CountOrProfile = None  # runs of the paper's protocol, each with a new cohort and split
swarm_seeds: CountOrProfile = None  # runs of each optimiser on each test function
iterations: CountOrProfile = None  # moves in each of those runs
dimensions: Count = 30  # of the test functions
separation: Separation = 2.0  # between the classes in the main cohort, in standard deviations of the hidden traits
rows: RowsOrProfile = None  # the most rows in the paper's protocol; 0 takes everyone
small_rows: RowsOrProfile = None  # the most rows behind Fig. 3, and in any search but the main one
real_rows: RowsOrProfile = None  # the most rows of a public cohort, or of your file in the fair test
folds: FoldsOrProfile = None  # in the main search
evaluations: CountOrProfile = None  # the most settings that TSDPSO-SVM may try, except in a literal search
search: SearchOrProfile = None  # "fast", or the paper's "literal" main search, which takes hours or days
budget: CountOrProfile = None  # settings that each model may try in the fair test on real people
simulated_budget: CountOrProfile = None  # the same on simulated patients
simulated_rows: RowsOrProfile = None  # the most simulated patients in a fair test
fair_folds: FoldsOrProfile = None  # in the fair test
fair_repeats: CountOrProfile = None  # of those folds
trees: CountOrProfile = None  # in the forest, and in the fair test's XGBoost
updates: CountOrProfile = None  # of the neural network's weights
outlier_limit: OutlierLimit = 5.0  # in standard deviations; the paper's is 1
data_file: str = ""  # your own table, in place of the simulated cohort
outcome: str = ""  # its outcome column
positive: str = ""  # the value that is the event, where that is not plain
drop: Names = []  # its columns that are not predictors
columns: str = ""  # a columns.csv that says what each of its columns is
case_control: bool = False  # whether its people were sampled on their outcome

# %% tags=["setup"]
from dataclasses import replace

import pandas as pd
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import accuracy_score, roc_auc_score
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC
from xgboost import XGBClassifier

from fracturebook.data import public
from fracturebook.data.landscapes import griewank
from fracturebook.evaluation import cross_validate, fit_for_risk, prepared
from fracturebook.models import TSDPSOSVC, tsdpso
from fracturebook.papers import shared
from fracturebook.papers.infection_tsdpso import (
    ages,
    arithmetic,
    claims,
    exercises,
    fair,
    optimisers,
    reduction,
    scores,
    significance,
)
from fracturebook.papers.infection_tsdpso.estimators import FixedUpdates
from fracturebook.papers.infection_tsdpso.protocol import Protocol, Run, both_readings, redrawn, without_outliers
from fracturebook.papers.infection_tsdpso.simulator import simulate
from fracturebook.report import Chapter, Flow, check, say
from fracturebook.runner import check_parameters

# %% [markdown]
# These are the sizes of this run.

# %%
sizes = check_parameters("infection_tsdpso", globals())
vars(sizes)

# %% [markdown]
# ## The data
#
# The records are private. The paper gives the number of patients in each age group and names five families of features,
# but nothing on how infected patients differ from the rest. So **how well any model does here is our own choice**, and no
# result on these patients can confirm or refute the paper. We give them ten hidden traits that infection shifts and
# widens, and make each feature a noisy sign of one trait. The fair test tries weak to strong shifts.

# %%
own = shared.own_cohort(data_file, outcome, positive, drop=drop, columns=columns, case_control=case_control)
everyone = own or simulate(seed, separation)
patients = everyone.sample(sizes.rows, seed)
chapter = Chapter("infection_tsdpso", "Fracture-related infection", sizes, patients)
chapter.show(shared.described(patients), ages.distribution(patients))

# %% [markdown]
# ## The method
#
# A swarm is a set of guesses that move toward the best that each has seen and the best that any has seen. TSDPSO adds
# *delay* (sometimes follow an older best), *switching* (sometimes change tactics at random) and *traction* (pull a stuck
# guess along). Here each guess is a pair of SVM settings.

# %%
steps = [
    "Clean the records and scale them to 0–1",
    "Reduce 97 features to 22 by principal components (PCA)",
    "Split 80/20",
    "Swarm: score each guess by ten-fold AUC, find the swarm's state, move; repeat until it stalls",
    "Refit the best SVM, and test it beside four other models",
]
chapter.show(Flow("Fig. 1", steps, "The paper's procedure, drawn anew."))

# %% [markdown]
# ### Split, clean and reduce
#
# We follow those steps once. We split first, so that no step learns from a test patient.

# %%
test_share = 0.2
train, test = patients.split(test_share, seed)
say(f"{len(train.y):,} patients train the models, and {len(test.y):,} test them.")

# %% [markdown]
# Cleaning drops each training patient who has a measurement more than `outlier_limit` standard deviations from its mean.

# %%
cleaned = without_outliers(train, outlier_limit)
dropped = len(train.y) - len(cleaned.y)
say(f"Cleaning dropped {dropped:,} training rows, of which {train.y.sum() - cleaned.y.sum():,} had the outcome.")

# %% [markdown]
# `prepared` makes a scikit-learn pipeline that fills gaps, turns words into 0/1 columns, and scales numbers.

# %%
scaler = prepared(scaler=MinMaxScaler()).fit(cleaned.X)
scaled = scaler.transform(cleaned.X)
say(f"The training table has {scaled.shape[1]} columns, with values from {scaled.min():.0f} to {scaled.max():.0f}.")

# %% [markdown]
# PCA replaces the features by a few weighted sums of them, the *components*, which keep as much variance as they can.

# %%
width = 22
pca = PCA(min(width, *scaled.shape), svd_solver="full").fit(scaled)
X_train = pca.transform(scaled)
X_test = pca.transform(scaler.transform(test.X))
say(f"{pca.n_components_} components keep {pca.explained_variance_ratio_.sum():.0%} of the variance.")

# %% [markdown]
# ### The five models
#
# An SVM has two settings. `C` is the price of a training error, and `gamma` is how sharply the boundary may bend.
# `TSDPSOSVC` lets the swarm choose both, by cross-validated AUC on the training rows.

# %%
swarm_svm = TSDPSOSVC(class_weight=None, cv=sizes.folds, max_evaluations=sizes.evaluations, random_state=seed)
if sizes.search == "literal":
    swarm_svm = TSDPSOSVC.literal(cv=sizes.folds, random_state=seed)
say(f"The swarm has {swarm_svm.n_particles} guesses, and scores each on {swarm_svm.cv} folds.")

# %% [markdown]
# Its four rivals have the fixed settings in the caption of the paper's Fig. 3. RF is a random forest. BP is a small neural
# network, which `FixedUpdates` trains for a set number of steps. Add your own model here: it joins the tables and figures.

# %% tags=["models"]
network = MLPClassifier((10, 6), activation="logistic", solver="sgd", learning_rate_init=0.01)
models = {
    "RF": RandomForestClassifier(sizes.trees, max_depth=6, max_features=5),
    "BP": FixedUpdates(network, sizes.updates),
    "SVM": SVC(C=1, tol=1e-3),
    "XGBoost": XGBClassifier(n_estimators=10, learning_rate=0.1, max_depth=6, reg_lambda=0, n_jobs=1),
    "TSDPSO-SVM": swarm_svm,
}

# %% [markdown]
# Fit a copy of one, and score it. AUC is the chance that an infected patient gets a higher risk than an uninfected one.

# %%
booster = clone(models["XGBoost"]).fit(X_train, cleaned.y)
roc_auc_score(test.y, booster.predict_proba(X_test)[:, 1])

# %% [markdown]
# Now all of them. `fit_for_risk` is `clone` and `fit` with a seed. It also turns a plain SVM's scores into risks.

# %%
fitted = {name: fit_for_risk(model, X_train, cleaned.y, cleaned.groups, seed) for name, model in models.items()}
say("The swarm chose C = {C:.3g} and gamma = {gamma:.3g}.".format(**fitted["TSDPSO-SVM"].best_params_))

# %% [markdown]
# Each model gives each patient a risk. Here is its AUC on the test set.

# %%
train_risks = pd.DataFrame({name: model.predict_proba(X_train)[:, 1] for name, model in fitted.items()})
test_risks = pd.DataFrame({name: model.predict_proba(X_test)[:, 1] for name, model in fitted.items()})
{name: round(roc_auc_score(test.y, risk), 3) for name, risk in test_risks.items()}

# %% [markdown]
# For accuracy, a risk above a half counts as a diagnosis of infection.

# %%
{name: round(accuracy_score(test.y, risk > 0.5), 3) for name, risk in test_risks.items()}

# %% [markdown]
# ## As published
#
# ### The test results
#
# That was one run of the paper's protocol. A `Protocol` holds our choices, so that the same steps can be repeated on
# `repeats` cohorts, of which ours is the first. The paper speaks both of 22 principal components and of 22 named features,
# so we run both readings. For the second we rank the features by their weight in the components.

# %%
run = Run(cleaned.y, train_risks, test.y, test_risks)
protocol = Protocol(models, test_share, outlier_limit, width, seed)
cohorts = redrawn(everyone, separation, sizes.rows, sizes.repeats, seed)
runs = both_readings(protocol, run, cohorts)
on_components = scores.performance(runs, "components", width, patients)
chapter.show(on_components, scores.performance(runs, "features", width, patients))

# %% [markdown]
# The paper's Fig. 4 counts the right and wrong answers, and then varies the cut-off.

# %%
chapter.show(scores.figure_4(run, patients))

# %% [markdown]
# The paper reports χ² statistics without naming the test. We show the ordinary one, which treats the models as tested on
# different people, and McNemar's, which allows for their being the same people.

# %%
chapter.show(significance.tables(run, patients))

# %% [markdown]
# ### Fig. 3: how many components?
#
# We repeat the protocol with few and with many components. To save time, side experiments give the swarm a shorter search,
# and this one uses fewer patients. In the simulated cohort, the bend in the variance shows how many hidden traits we chose.

# %%
short = {"cv": 3, "search_rows": sizes.small_rows or None, "n_refinements": 0, "max_evaluations": sizes.evaluations}
short_svm = TSDPSOSVC(class_weight=None, n_jobs=1, random_state=seed, **short)
side_protocol = replace(protocol, models=models | {"TSDPSO-SVM": short_svm})
few = patients.sample(sizes.small_rows, seed)
errors = reduction.errors_by_width(side_protocol, few)
chapter.show(reduction.figure_3(errors, pca.explained_variance_ratio_, few))

# %% [markdown]
# The paper says that its top nine explain over 80% of the variation.

# %%
chapter.show(reduction.top_nine(pca.explained_variance_ratio_, patients))

# %% [markdown]
# ### The age groups
#
# Each group gets its own models, on the ranked features without age. In our simulated cohort infection looks the same at every
# age, so any difference between groups is chance, or the size of the group.

# %%
by_age = ages.by_group(side_protocol, patients)
chapter.show(ages.as_published(by_age, patients))

# %% [markdown]
# ### Fig. 2: is TSDPSO a better optimiser?
#
# This needs no patients, only six standard functions whose minimum is 0. Here is one search of one of them, with the
# paper's speed limit: a guess moves at most 4 along each dimension at a time.

# %%
bounds = [(-600, 600)] * dimensions
descent = tsdpso(griewank, bounds, max_iter=sizes.iterations, max_speed=4, random_state=seed)
say(f"In {dimensions} dimensions, the best guess falls from {descent.history[0]:.3g} to {descent.fun:.3g}.")

# %% [markdown]
# The paper says that it compared TSDPSO with a forest, a neural network, an SVM and XGBoost here. Those are predictors,
# not optimisers, and it does not say how they would minimise a function. We read the claim as being about the optimiser,
# and compare it with three others, each with 20 guesses and the same number of evaluations. The paper's text takes a
# delayed best from "the last iteration", and its table of delays is missing, so we also try delays of any length.

# %%
descents = optimisers.race(sizes.swarm_seeds, dimensions, sizes.iterations, seed)
chapter.show(optimisers.figure_2(descents))

# %% [markdown]
# Most of these functions have their minimum at the centre, which can flatter a swarm, so we also move it. Then we remove
# TSDPSO's three parts, one at a time.

# %%
chapter.show(optimisers.final_values(descents))

# %% [markdown]
# A search is random, so a win counts only if it is clear across the runs.

# %%
record = optimisers.wins_and_losses(descents)
chapter.show(optimisers.record_shown(record))

# %% [markdown]
# ### By arithmetic
#
# Some of the paper's numbers follow from its others, so they can be checked without its patients.

# %%
chapter.show(arithmetic.counts(), arithmetic.settings(), arithmetic.gain(), arithmetic.cleaning(patients))

# %% [markdown]
# ## A fair test
#
# The paper says that it tuned by ten-fold validation. But it describes a search only for TSDPSO-SVM, and gives one
# setting for each other model; XGBoost gets ten rounds. Here each model is a pipeline that scales, reduces, tries the same
# number of settings on a sample of its training rows, and is refitted on all of them. Nobody is dropped as an outlier.
#
# | Model | What it tunes |
# |---|---|
# | RF | the size of a leaf, and the share of columns tried at a split |
# | BP | its layers, penalty and learning rate |
# | XGBoost | its depth and learning rate |
# | Random-search SVM, TSDPSO-SVM | `C` and `gamma`, over the same ranges: one at random, one by the swarm |
# | Logistic regression, and any model that you added | nothing |
#
# Both SVMs weigh the two classes equally. That changes next to nothing where half are infected, as in the paper, but
# without it an SVM ranks poorly where infection is rare.

# %%
tuned = fair.tuned_models(protocol, sizes.budget, sizes.small_rows, sizes.trees)
say(f"The models are {', '.join(tuned)}. Each search may try {sizes.budget} settings.")

# %% [markdown]
# ### On real people
#
# We found no public cohort of fracture-related infection. The bacteremia cohort holds hospital patients who had a blood
# culture; the outcome is that culture's result, and the predictors are age, sex and laboratory values. **Neither it nor
# its stand-in is fracture-related infection.** They test the methods, not the paper's fitted model.

# %%
instead = "In its place: biopsies of breast masses, with malignancy as the outcome."
public_cohort = public.bacteremia() if chapter.needs("bacteremia", "Bacteremia", instead) else public.breast_cancer()
people = public_cohort.sample(sizes.real_rows, seed)
chapter.show(shared.described(people))

# %% [markdown]
# One test set is small, and luck can decide it. Cross-validation tests everyone, fold by fold, and each pipeline tunes
# itself afresh on the other folds. We then take TSDPSO-SVM's AUC from each rival's. The answer is about the rival: *better*,
# *worse*, *no useful gain* (a gain of 0.02 is ruled out) or *cannot tell*.

# %%
result = cross_validate(tuned, people, n_splits=sizes.fair_folds, n_repeats=sizes.fair_repeats, seed=seed)
result.compare("TSDPSO-SVM", rivals=fair.TUNED_RIVALS)[["ours", "low", "high", "answer"]].round(3)

# %% [markdown]
# Ranking is not everything. These also show whether the risks can be taken at face value.

# %%
real = fair.Trial(people, result)
chapter.show(fair.table(real), fair.picture("Real curves", real))

# %% [markdown]
# The paper's analysis by age can be run on these people too, with its own single split and fixed settings.

# %%
real_by_age = ages.by_group(side_protocol, people)
chapter.show(ages.on_real_people(real_by_age, people))

# %% [markdown]
# ### On this chapter's patients
#
# The same test, on small simulated cohorts with weak to strong shifts. They rest on our assumptions, so they illustrate
# and decide nothing. A `data_file` takes their place, and gets the full budget.

# %%
trials = fair.further_trials(protocol, everyone, separation, sizes)
chapter.show([fair.table(trial) for trial in trials])
chapter.show(fair.picture("Equal budgets: curves", trials[len(trials) // 2]))

# %% [markdown]
# ## The claims, and how we judge them
#
# The authors concede that their model is costly to compute, hard to interpret and untested on other conditions, and
# that such complete data may not be available in practice.

# %%
chapter.show(
    claims.best_optimiser(record),
    claims.leads_in_auc(real, trials, on_components),
    claims.accurate_at_every_age(),
)

# %% [markdown]
# ## Where we departed from the paper
#
# | The paper | Here | Why |
# |---|---|---|
# | 9,522 real patients | Simulated; the families' sizes and the hidden traits are ours | The records are private |
# | Table 1 gives the swarm's settings | Assumed; see [the swarm](swarm.ipynb) | Our copy lacks the table |
# | Eq. 5 and 7, Ackley and Rosenbrock as printed | Their standard forms | They hold misprints |
# | No dimension or bounds for the test functions | 30 dimensions and the customary bounds; its speed limit of 4 for every swarm | Not stated |
# | Drops rows beyond one standard deviation | Training rows beyond five, in measurements only (`outlier_limit`) | One would leave nobody |
# | Drops rows with gaps, and duplicates | Fills gaps with the training median; keeps copies in one fold | Most bacteremia rows have a gap |
# | Scales and reduces, then splits | Both learned on the training set | No test row informs the model |
# | 20 particles, 500 iterations, ten folds on all rows | The main search uses 1,000 rows, 100 settings at most, and a few steps on all rows | Time; `full` is literal |
# | Ten folds in every search | Three in the side analyses, without those last steps | Time |
# | BP: 10,000 iterations, "power factor" 0.9 | 10,000 updates on batches of 200, momentum 0.9 | Our reading |
# | SVM's gamma not given | scikit-learn's default | Not stated |
# | No class weights mentioned | None as published; balanced for both SVMs in the fair test | Unweighted, they ranked the bacteremia patients poorly |
# | 21 features once age is dropped | 22 if age is not among the top 22 | Our ranking differs |
# | One split; a search for TSDPSO-SVM alone | The fair test has five folds, twice over, and in each fold every search tries 12 settings on 1,000 rows (`budget`, `small_rows`) | Equal effort, in limited time; so few settings make a swarm of only three |
# | A forest of 100 trees | In the fair test, 20 while it searches and 100 once it has chosen | Time |
# | All patients | In `standard`, the fair test takes 4,000 bacteremia patients (`real_rows`), and 400 simulated ones with 3 settings (`simulated_rows`, `simulated_budget`) | Time |
#
# ## Exercises
#
# **1.** Give XGBoost 200 rounds (`n_estimators`) instead of the paper's 10, and fit it to `X_train` and `cleaned.y`. What is
# its AUC on the test set, to three decimals? Does that close the gap to TSDPSO-SVM?

# %% tags=["exercise"]
my_booster = clone(models["XGBoost"])
my_result = None
check(my_result, exercises.more_rounds, models["XGBoost"], X_train, cleaned.y, X_test, test.y)

# %% [markdown]
# **2.** The Griewank function's range is 1,200 wide. Raise the speed limit from 4 to 48, with the same seed. What is the
# lowest value, `.fun`, that the swarm finds now? Why might the limit matter?

# %% tags=["exercise"]
my_descent = tsdpso(griewank, bounds, max_iter=sizes.iterations, max_speed=4, random_state=seed)
my_result = None
check(my_result, exercises.higher_speed_limit, bounds, sizes.iterations, seed)

# %% [markdown]
# **3.** The paper's Fig. 4A shows results on the training set. What is the forest's accuracy on its training rows less its
# accuracy on the test set, as a share to three decimals? Which of the two should a surgeon be told?

# %% tags=["exercise"]
my_test_accuracy = accuracy_score(test.y, test_risks["RF"] > 0.5)
my_result = None
check(my_result, exercises.training_optimism, cleaned.y, train_risks, test.y, test_risks)
