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
#       folds: 10
#       iterations: 500
#       real_rows: 0
#       repeats: 5
#       rows: 0
#       search: literal
#       small_rows: 0
#       swarm_seeds: 100
#       trees: 100
#       updates: 10000
#     standard:
#       budget: 20
#       evaluations: 100
#       folds: 10
#       iterations: 500
#       real_rows: 6000
#       repeats: 1
#       rows: 0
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
from typing import Literal

from fracturebook.parameters import Count, Folds, Limit, Names, Profile, Seed

Search = Literal["fast", "literal"]

profile: Profile = "quick"
seed: Seed = 0
repeats: Count = 1  # runs of the paper's protocol, each with a new cohort and split
swarm_seeds: Count = 3  # runs of each optimiser on each test function
iterations: Count = 60
dimensions: Count = 30
separation: float = 2.0  # between the classes in the main cohort, in standard deviations of the hidden traits
rows: Limit = 700  # the most rows taken from a simulated cohort or your file; 0 takes everyone
small_rows: Limit = 200  # the most rows behind Fig. 3, and in any search but the main one
real_rows: Limit = 700  # the most rows taken from a public cohort
folds: Folds = 3  # in the main search
evaluations: Count = 20  # the most settings that TSDPSO-SVM may try
search: Search = "fast"  # the paper's literal main search takes hours or days
budget: Count = 3  # settings that each model may try in the fair test
trees: Count = 15  # in the forest
updates: Count = 600  # of the neural network's weights
outlier_limit: float = 5.0  # in standard deviations; the paper's is 1
data_file: str = ""  # your own table, in place of the simulated cohort
outcome: str = ""  # its outcome column
positive: str = ""  # the value that is the event, where that is not plain
drop: Names = []  # its columns that are not predictors
columns: str = ""  # a columns.csv that says what each of its columns is
case_control: bool = False  # whether its people were sampled on their outcome

# %% tags=["setup"]
import warnings
from functools import partial

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy import stats
from scipy.optimize import differential_evolution
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix, precision_recall_curve
from sklearn.model_selection import RandomizedSearchCV
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC
from statsmodels.stats.multitest import multipletests
from xgboost import XGBClassifier

from fracturebook.cohort import load_for_chapter, understanding
from fracturebook.data import infection, public, published_table
from fracturebook.data.landscapes import LANDSCAPES
from fracturebook.evaluation import BASE_RATE, fit_for_risk, held_out_summary, make_folds, prepared
from fracturebook.metrics import auc
from fracturebook.models import TSDPSOSVC, tsdpso
from fracturebook.numerics.folds import stratified_sample
from fracturebook.report import Chapter, figures, judge, over_repeats, point_values, say, through_rounding

own = (
    load_for_chapter(data_file, outcome, positive, drop=drop, columns=columns, case_control=case_control)
    if data_file
    else None
)
if own:
    own.X.rename(columns=lambda name: "Age" if name.lower() == "age" else name, inplace=True)
text = published_table("infection_tsdpso", "Text")
OURS = "TSDPSO-SVM"
ON_FUNCTIONS = "own-data: test functions"


def draw(seed, separation=separation):
    return (own or infection.simulate(seed, separation)).sample(rows, seed)


def in_parallel(function, tasks):
    """{name: function(*arguments)} for each of the named tasks."""
    return dict(zip(tasks, Parallel(-1)(delayed(function)(*arguments) for arguments in tasks.values()), strict=True))


patients = draw(seed)
chapter = Chapter("infection_tsdpso", "Fracture-related infection", profile, patients)

# %% [markdown]
# ## The data
#
# The records are private. The paper gives the number of patients in each age group and names five families of features,
# but nothing on how infected patients differ from the rest. So **how well any model does here is our own choice**, and no
# result on these patients can confirm or refute the paper. We give them ten hidden traits that infection shifts and
# widens, and make each feature a noisy sign of one trait. The fair test tries weak to strong shifts.

# %% tags=["setup"]
say(patients.describe())
if data_file:
    chapter.listing("Your columns", understanding.columns_shown(own), "How your file was read.", on="")
    chapter.listing("The strongest single predictors", understanding.strongest_predictors(own), "", on="")
if has_age := "Age" in patients.X.select_dtypes("number"):
    ages = pd.crosstab(infection.age_groups(patients.X["Age"]), np.where(patients.y, "Infected", "Not infected"))
    chapter.figure("Fig. 5A", figures.bars(ages, "Age groups", "Patients"), "The paper's three age groups.")
else:
    say("No numeric column is named Age, so the age groups are not run.")

# %% [markdown]
# ## The method
#
# A swarm is a set of guesses that move toward the best that each has seen and the best that any has seen. TSDPSO adds
# *delay* (sometimes follow an older best), *switching* (sometimes change tactics at random) and *traction* (pull a stuck
# guess along). Here each guess is a pair of SVM settings.

# %% tags=["setup"]
steps = [
    "Clean the records and scale them to 0–1",
    "Reduce 97 features to 22 by principal components (PCA)",
    "Split 80/20",
    "Swarm: score each guess by ten-fold AUC, find the swarm's state, move; repeat until it stalls",
    "Refit the best SVM, and test it beside four other models",
]
chapter.flow("Fig. 1", steps, "The paper's procedure, drawn anew.")

# %% [markdown]
# ## As published
#
# ### Fig. 2: is TSDPSO a better optimiser?
#
# This needs no patients, only six standard functions whose minimum is 0. The paper says that it compared TSDPSO with a
# forest, a neural network, an SVM and XGBoost here. Those are predictors, not optimisers, and it does not say how they
# would minimise a function. We read the claim as being about the optimiser, and compare it with three others, each with 20
# guesses and the same number of evaluations. Most of these functions have their minimum at the centre, which can flatter
# a swarm, so we also move it. The paper's text takes a delayed best from "the last iteration", and its table of delays
# is missing, so we also try delays of any length.


# %%
def evolve(function, bounds, max_iter, random_state):
    start = np.random.default_rng(random_state).uniform(*np.transpose(bounds), (20, len(bounds)))
    lowest = []

    def watched(points):
        values = function(points.T)
        lowest.append(values.min())
        return values

    settings = {"tol": 0, "polish": False, "vectorized": True, "updating": "deferred"}
    differential_evolution(watched, bounds, maxiter=max_iter, init=start, rng=random_state, **settings)
    return {"history": np.minimum.accumulate(lowest + lowest[-1:] * (max_iter + 1 - len(lowest)))}


swarm = partial(tsdpso, max_speed=4)
plain = partial(swarm, delay=False, switching=False, traction=False, adaptive=False)
optimisers = {
    "TSDPSO": swarm,
    "TSDPSO, long delays": partial(swarm, max_delay=None),
    "Plain PSO": plain,
    "Constriction PSO": partial(plain, inertia=0.7298, acceleration=1.49618),
    "Differential evolution": evolve,
}
ablations = {f"No {part}": partial(swarm, **{part: False}) for part in ("delay", "switching", "traction")}


def histories(landscape, optimiser, moved):
    function, bound = LANDSCAPES[landscape]
    runs = []
    for each in np.random.SeedSequence(seed).generate_state(swarm_seeds):
        centre = moved * np.random.default_rng([each, 1]).uniform(-bound / 2, bound / 2, dimensions)
        bounds = [(-bound, bound)] * dimensions
        runs.append(
            optimiser(lambda x, centre=centre: function(x - centre), bounds, max_iter=iterations, random_state=each)[
                "history"
            ]
        )
    return np.maximum(runs, 1e-8)  # so that a log scale can show it


places = {"centred": optimisers | ablations, "moved": optimisers}
tasks = {
    (place, landscape, name): (landscape, optimiser, place == "moved")
    for place, contenders in places.items()
    for landscape in LANDSCAPES
    for name, optimiser in contenders.items()
}
descents = in_parallel(histories, tasks)


# %% tags=["setup"]
def quartile(landscape, level):
    table = pd.DataFrame(
        {name: np.quantile(descents["centred", landscape, name], level, axis=0) for name in optimisers}
    )
    return table.iloc[:: max(iterations // 50, 1)]


panels = [
    figures.lines(
        quartile(name, 0.5),
        name,
        "Iteration",
        "Lowest value",
        (quartile(name, 0.25), quartile(name, 0.75)),
        yscale="log",
    )
    for name in LANDSCAPES
]
chapter.figure(
    "Fig. 2",
    panels,
    f"Medians of {swarm_seeds} runs in {dimensions} dimensions, with the middle half shaded. Lower is better.",
    ON_FUNCTIONS,
)
finals = pd.DataFrame({key: runs[:, -1] for key, runs in descents.items()}).sort_index(axis=1)
medians = finals.median()
for title, place, names in [
    ("centred", "centred", optimisers),
    ("moved", "moved", optimisers),
    ("one part removed", "centred", ["TSDPSO", *ablations]),
]:
    table = medians[place].unstack().loc[list(LANDSCAPES), list(names)]
    chapter.table(f"Optimisers, {title}", point_values(table), "The median final value.", ON_FUNCTIONS)
duels = pd.DataFrame(
    [
        (
            *key,
            medians[key] < medians[(*key[:2], "TSDPSO")],
            stats.mannwhitneyu(finals[key], finals[(*key[:2], "TSDPSO")]).pvalue,
        )
        for key in tasks
        if key[2] != "TSDPSO"
    ],
    columns=["place", "landscape", "rival", "lost", "p"],
)
clear = multipletests(duels["p"].fillna(1), method="holm")[1] < 0.05
duels = duels.assign(
    **{"TSDPSO wins": clear & ~duels["lost"], "No clear difference": ~clear, "TSDPSO loses": clear & duels["lost"]}
)
record = duels.iloc[:, -3:].groupby(duels["rival"] + ", " + duels["place"], sort=False).sum()
chapter.table(
    "Wins and losses",
    point_values(record),
    "Of six functions, by Mann-Whitney tests with Holm's correction.",
    ON_FUNCTIONS,
)
helped = record.loc[[f"{name}, centred" for name in ablations]]
say(
    "Removing a part makes the swarm clearly better on this many of the six functions: "
    + ", ".join(f"{name.split()[1][:-1]} {count}" for name, count in helped["TSDPSO loses"].items())
    + ". The swarm's settings are partly our assumption, so the authors' own settings might do better."
)

# %% [markdown]
# ### The five models
#
# RF is a random forest and BP a small neural network. The settings are those in the caption of the paper's Fig. 3. The
# paper speaks both of 22 principal components and of 22 named features, so we run both readings; for the second we rank
# the features by their weight in the components.


# %%
def five_models(size, width, main=False):
    limited = {"cv": 3, "search_rows": max(small_rows, 20) if small_rows else None, "n_refinements": 0}
    tuned = TSDPSOSVC(
        class_weight=None,
        max_evaluations=evaluations,
        n_jobs=1,
        random_state=seed,
        **({"cv": folds} if main else limited),
    )
    epochs = max(updates * min(200, size) // size, 1)
    return {
        "RF": RandomForestClassifier(trees, max_depth=6, max_features=min(5, width)),
        "BP": MLPClassifier(
            (10, 6), "logistic", solver="sgd", learning_rate_init=0.01, max_iter=epochs, n_iter_no_change=epochs
        ),
        "SVM": SVC(C=1, tol=1e-3),
        "XGBoost": XGBClassifier(n_estimators=10, learning_rate=0.1, max_depth=6, reg_lambda=0, n_jobs=1),
        OURS: TSDPSOSVC.literal(random_state=seed) if main and search == "literal" else tuned,
    }


def beyond(X, limit):
    return ((X - X.mean()).abs() > limit * X.std()).any(axis=1).to_numpy()


def reduced(cohort, seed, reading="components", width=22, without=(), limit=outlier_limit):
    """The cohort's features after the paper's steps, which are learned on the training side."""
    train, test = make_folds(cohort.y, cohort.groups, random_state=seed)[0]
    measurements = cohort.X.select_dtypes("number").loc[:, lambda table: table.nunique() > 2]
    train = train[~beyond(measurements.iloc[train], limit)]
    scaler = prepared(scaler=MinMaxScaler()).fit(cohort.X.iloc[train])
    X = scaler.transform(cohort.X)
    pca = PCA(min(width, *X[train].shape), svd_solver="full").fit(X[train])
    if reading == "components":
        return pca.transform(X), train, test, pca
    best = np.argsort(-(pca.explained_variance_ @ pca.components_**2))[:width]
    return X[:, [n for n in best if scaler.get_feature_names_out()[n] not in without]], train, test, pca


def risks_of(models, cohort, X, train, test):
    groups = None if cohort.groups is None else cohort.groups[train]
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # BP runs to its limit by design
        fitted = {name: fit_for_risk(model, X[train], cohort.y[train], groups, seed) for name, model in models.items()}
    return pd.DataFrame({name: model.predict_proba(X)[:, 1] for name, model in fitted.items()})


def protocol(cohort, seed, main=False, **reduction):
    X, train, test, _ = reduced(cohort, seed, **reduction)
    risks = risks_of(five_models(len(train), X.shape[1], main), cohort, X, train, test)
    return {"training": (cohort.y[train], risks.iloc[train]), "test": (cohort.y[test], risks.iloc[test])}


def by_age(cohort):
    groups = infection.age_groups(cohort.X["Age"])
    parts = {name: cohort.take(np.flatnonzero(groups == name)) for name in groups.cat.categories}
    return {name: (part, seed) for name, part in parts.items() if np.bincount(part.y, minlength=2).min() >= 15}


readings = ["components", "features"]
tasks = {(reading, n): (draw(seed + n), seed + n, reading) for n in range(repeats) for reading in readings}
runs = in_parallel(lambda cohort, seed, reading: protocol(cohort, seed, main=True, reading=reading), tasks)
without_age = partial(protocol, reading="features", without=["Age"])
age_runs = in_parallel(without_age, by_age(patients)) if has_age else {}
widths = [width for width in (2, 5, 9, 22, 50, 97) if width <= max(patients.X.shape[1], 2)]
few = patients.sample(small_rows, seed)
width_runs = in_parallel(lambda width: protocol(few, seed, width=width), {width: (width,) for width in widths})


# %% tags=["setup"]
def counts(y, risk):
    return dict(zip(["TN", "FP", "FN", "TP"], confusion_matrix(y, risk > 0.5).ravel(), strict=True))


def measures(y, risk):
    tn, fp, fn, tp = counts(y, risk).values()
    rates = {
        "Recall": tp / (tp + fn),
        "Specificity": tn / (tn + fp),
        "FPR": fp / (tn + fp),
        "Precision": tp / (tp + fp) if tp + fp else np.nan,
    }
    return {"Accuracy": (tp + tn) / len(y), "AUC": auc(y, risk), **rates, "F1": 2 * tp / (2 * tp + fp + fn)}


def each_model(describe, y, risks):
    return pd.DataFrame({name: describe(y, risk) for name, risk in risks.items()}).T


errors = pd.DataFrame(
    {width: 1 - each_model(measures, *run["test"])["Accuracy"] for width, run in width_runs.items()}
).T
variance = pd.Series(reduced(patients, seed)[-1].explained_variance_ratio_).rename(lambda n: n + 1)
panels = [
    figures.lines(errors, "A to E: error", "Components", "Test error"),
    figures.lines({"Each": variance, "Cumulative": variance.cumsum()}, "F: variance", "Component", "Share of variance"),
]
chapter.figure(
    "Fig. 3",
    panels,
    f"The errors are on {len(few.y):,} patients. In our simulation, the bend in the variance shows how many hidden traits we chose.",
)
nine = {"Top nine": variance[:9].sum(), "Top nine: of the 22 alone": variance[:9].sum() / variance.sum()}
chapter.table(
    "Text: variance",
    point_values({row: {"Share of variance": share} for row, share in nine.items()}),
    "The paper does not say of what.",
)

# %% tags=["setup"]
scores = {}
for reading in readings:
    tables = {n: each_model(measures, *runs[reading, n]["test"]) for n in range(repeats)}
    for table in tables.values():
        table.loc[f"{OURS}'s lead", "AUC"] = table.loc[OURS, "AUC"] - table["AUC"].drop(OURS).max()
    scores[reading] = over_repeats(
        pd.concat(tables, names=["repeat", "row"]).rename(
            lambda row, reading=reading: row if reading == "components" else f"{row}: features", level="row"
        )
    )
    chapter.table(
        f"Text: 22 {reading}",
        scores[reading],
        "The test set. Our copy lacks Table 2; the text gives only these bounds.",
    )
first = runs["components", 0]
dropped = (
    len(patients.y) - sum(len(y) for y, _ in first.values()),
    patients.y.sum() - sum(y.sum() for y, _ in first.values()),
)
say(
    "Cleaning dropped {:,} training rows as outliers, of which {:,} had the outcome. The fair test drops none.".format(
        *dropped
    )
)
y_test, test_risks = first["test"]
tallies = pd.concat({part: each_model(counts, *first[part]) for part in first})
chapter.table(
    "Fig. 4A",
    point_values(tallies.set_axis(tallies.index.swaplevel().map(", ".join))),
    "True and false positives and negatives.",
)
precisions = {
    name: pd.Series(*precision_recall_curve(y_test, risk, drop_intermediate=True)[:2]).iloc[::3]
    for name, risk in test_risks.items()
}
panels = [
    figures.roc(y_test, test_risks, "B: ROC"),
    figures.lines(precisions, "C: precision and recall", "Recall", "Precision"),
]
chapter.figure(
    "Fig. 4", panels, "The test set, with 22 components. A better model reaches further into the upper corner."
)

# %% [markdown]
# The paper reports χ² statistics without naming the test. We show the ordinary one, which treats the models as tested on
# different people, and McNemar's, which allows for their being the same people.

# %% tags=["setup"]
right = (test_risks > 0.5).eq(y_test, axis=0)


def chi_square(ours, theirs):
    table = [[part.sum(), len(part) - part.sum()] for part in (ours, theirs)]
    return (
        stats.chi2_contingency(table, correction=False)[:2]
        if np.all([np.sum(table, axis=0), np.sum(table, axis=1)])
        else (0, 1)
    )


unpaired, paired = {}, {}
for name in test_risks.columns.drop(OURS):
    unpaired[name], paired[name] = {}, {}
    for measure, among in {"Accuracy": y_test >= 0, "Recall": y_test == 1, "Specificity": y_test == 0}.items():
        ours, theirs = right[OURS][among], right[name][among]
        unpaired[name][f"{measure} χ²"], unpaired[name][f"{measure} p"] = chi_square(ours, theirs)
        paired[name][f"{measure} p"] = (
            stats.binomtest((ours & ~theirs).sum(), (ours != theirs).sum()).pvalue if (ours != theirs).any() else 1
        )
    unpaired[name]["Precision p"] = chi_square(*(right[model][test_risks[model] > 0.5] for model in (OURS, name)))[1]
chapter.table(
    "Text: chi-square tests",
    point_values(unpaired),
    f"{OURS} against each model. The paper names three models for its four statistics; we assign them to RF, BP, SVM and XGBoost in that order.",
)
chapter.table(
    "McNemar's tests", point_values(paired), "The same comparisons, paired. No such test exists for precision."
)

# %% [markdown]
# ### The age groups
#
# Each group gets its own models, on the ranked features without age. In our simulated cohort infection looks the same at every
# age, so any difference between groups is chance, or the size of the group.


# %% tags=["setup"]
def show_ages(name, age_runs, cohort):
    table = pd.concat(
        {group: each_model(measures, *run["test"]) for group, run in age_runs.items()}, names=["measure", "row"]
    )
    table["Training accuracy"] = pd.concat(
        {group: each_model(measures, *run["training"]) for group, run in age_runs.items()}
    )["Accuracy"]
    shown = ["AUC", "Recall", "Specificity", "FPR", "Precision", "F1"] if name == "Fig. 5" else ["AUC"]
    panels = [
        figures.intervals(table[measure].to_frame("ours").assign(low=np.nan, high=np.nan), measure, measure)
        for measure in shown
    ]
    chapter.figure(
        name,
        panels,
        "The test set of each age group.",
        cohort,
    )
    chapter.table(
        f"{name}, in numbers",
        point_values(table.set_axis(table.index.map(", ".join))),
        "A risk above 50% counts as positive, so with a rare outcome recall can be zero.",
        cohort,
        folded=True,
    )
    return table


if age_runs:
    lowest = show_ages("Fig. 5", age_runs, patients).xs(OURS, level="row")[["Accuracy", "Precision"]].min()
    chapter.table(
        "Text: age groups",
        point_values({f"{OURS}, lowest of the age groups": lowest.to_dict()}),
        "Our copy lacks Table 3. The text gives accuracy twice, above 95% and above 93%; we read the second as precision.",
    )

# %% [markdown]
# ### By arithmetic

# %% tags=["setup"]
groups = text.loc[list(infection.AGES), ["Cases", "Controls"]]
everyone, value = groups.sum(axis=None), text["Value"]
sizes = {
    "Children and young": groups[:2].sum().to_dict(),
    "All ages": groups.sum().to_dict(),
    "Training set": {"Patients": round(0.8 * everyone), "In each class": round(0.4 * everyone)},
    "Test set": {"Patients": round(0.2 * everyone), "In each class": round(0.1 * everyone)},
}
caption = "From the age groups. The test set is 1,904 in total in one place and per class in another, and the paper does not explain how 7,124 enrolled became 4,761 cases and 4,761 controls."
enrolled = point_values({"Enrolled": {"Patients": everyone}}).assign(
    run_low=np.nan, run_high=np.nan
)  # controls may be extra
chapter.table("Text: the counts", pd.concat([point_values(sizes), enrolled]), caption, "arithmetic")
inside = stats.norm.cdf(1) - stats.norm.cdf(-1)
others = {
    "Components as a share of features": value["Components"] / value["Features"],
    "Lower end of the scale": 0,  # Eq. 16 subtracts the minimum
    "Within one SD, %": 100 * inside,
}
given = point_values(text.loc[["Features", "Components"], ["Value"]]).assign(run_low=np.nan, run_high=np.nan)
settings = pd.concat([given, point_values({row: {"Value": number} for row, number in others.items()})])
chapter.table("Text: the settings", settings, "Its Eq. 16 scales from 0, and its text also from −1.", "arithmetic")
best, worst = text.loc[["Best earlier test", "Worst earlier test"], "Accuracy, %"]
gain = chapter.printed("Text", "Best earlier test", "Gain, points")
implied = through_rounding("Worst earlier test", "Gain, points", lambda gain: best + gain - worst, gain)
earlier = point_values(text.loc[["Best earlier test", "Worst earlier test"], ["Accuracy, %"]])
earlier = pd.concat([earlier, point_values({"Best earlier test": {"Gain, points": float(gain)}})]).assign(
    run_low=np.nan, run_high=np.nan
)
caption = f"Both ends of the claimed gain over earlier tests imply an accuracy of {best + float(gain):.2f}%. Those tests were run on other patients."
chapter.table("Text: the gain", pd.concat([earlier, implied]), caption, "arithmetic")
numbers = patients.X.select_dtypes("number")
survivors = {
    f"{value['Features']:.0f} independent normal columns": {"Patients left": everyone * inside ** value["Features"]},
    "Our cohort": {"Patients left": np.sum(~beyond(numbers, 1))},
}
chapter.table(
    "Cleaning at one SD",
    point_values(survivors),
    "The paper says that it dropped every row with a value beyond one standard deviation.",
)

# %% [markdown]
# ## A fair test
#
# The paper says that it tuned by ten-fold validation. But it describes a search only for TSDPSO-SVM, and gives one
# setting for each other model; XGBoost gets ten rounds. Here every model may try the same number of settings, on the
# same sample of training rows, and is then refitted on all of them. One SVM is tuned by the swarm and one at random.
# Both weigh the two classes equally. That changes next to nothing where half are infected, as in the paper, but without
# it an SVM ranks poorly where infection is rare.


# %%
def equal_budgets(cohort):
    X, train, test, _ = reduced(cohort, seed, limit=np.inf)  # nobody is dropped as an outlier
    y, spread = cohort.y[train], X[train].var(axis=0).sum()
    sample = stratified_sample(y, small_rows or len(y), np.random.RandomState(seed))
    groups = None if cohort.groups is None else cohort.groups[train][sample]
    inner = [(sample[fit], sample[held]) for fit, held in make_folds(y[sample], groups, n_splits=3, random_state=seed)]
    ranges = stats.loguniform
    spaces = {
        "RF": (
            RandomForestClassifier(trees),
            {"min_samples_leaf": range(1, 21), "max_features": stats.uniform(0.1, 0.4)},
        ),
        "BP": (
            MLPClassifier(max_iter=60),
            {
                "hidden_layer_sizes": [(10, 6), (16,), (32,)],
                "alpha": ranges(1e-4, 10),
                "learning_rate_init": ranges(1e-3, 0.1),
            },
        ),
        "XGBoost": (
            XGBClassifier(n_estimators=trees, n_jobs=1),
            {"max_depth": range(1, 7), "learning_rate": ranges(0.02, 0.5)},
        ),
        "Random-search SVM": (
            SVC(class_weight="balanced"),
            {"C": ranges(0.01, 1000), "gamma": ranges(0.001 / spread, 10 / spread)},
        ),
    }
    models = {}
    for name, (model, space) in spaces.items():
        tuner = RandomizedSearchCV(model, space, n_iter=budget, scoring="roc_auc", cv=inner, refit=False)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            models[name] = model.set_params(
                **fit_for_risk(tuner, X[train], y, None, seed, calibrate=False).best_params_
            )
    models[OURS] = TSDPSOSVC(
        class_weight="balanced",
        cv=3,
        search_rows=max(len(sample), 20),
        max_evaluations=budget,
        n_particles=max(budget // 4, 2),
        n_refinements=0,
        patience=10,
        n_jobs=1,
        random_state=seed,
    )
    models["Logistic"] = LogisticRegression()
    risks = risks_of(models, cohort, X, train, test).iloc[test]
    return cohort.y[test], risks.assign(**{BASE_RATE: y.mean()})


instead = "In its place: biopsies of breast masses, with malignancy as the outcome."
people = (public.bacteremia() if chapter.needs("bacteremia", "Bacteremia", instead) else public.breast_cancer()).sample(
    real_rows, seed
)
worlds = [patients] if own else [draw(seed, value) for value in sorted({1.0, separation, 3.0})]
fair = in_parallel(equal_budgets, {number: (cohort,) for number, cohort in enumerate([*worlds, people])})


# %% tags=["setup"]
def show_fair(cohort, y, risks):
    summary = held_out_summary(y, risks, OURS, None if cohort.sampled_on_outcome else y.mean())
    chapter.table(
        f"Equal budgets, {cohort.name}",
        summary,
        f"The test set, with DeLong's intervals. Differences are from {OURS}.",
        cohort,
    )
    return summary.xs("AUC difference", level="measure").drop("Logistic")


gaps = [show_fair(cohort, *fair[number]) for number, cohort in enumerate(worlds)]
shown = ["XGBoost", "Random-search SVM", OURS, "Logistic"]
middle = len(worlds) // 2
chapter.curves("Equal budgets: curves", fair[middle][0], fair[middle][1][shown], worlds[middle])

# %% [markdown]
# ## On real people
#
# We found no public cohort of fracture-related infection. The bacteremia cohort holds hospital patients who had a blood
# culture; the outcome is that culture's result, and the predictors are age, sex and laboratory values. **Neither it nor
# its stand-in is fracture-related infection.** They test the methods, not the paper's fitted model.

# %%
real_ages = in_parallel(without_age, by_age(people)) if "Age" in people.X else {}

# %% tags=["setup"]
say(people.describe())
y_real, real_risks = fair[len(worlds)]
gaps.append(show_fair(people, y_real, real_risks))
chapter.curves("Real curves", y_real, real_risks[shown], people)
if real_ages:
    show_ages("Real age groups, at the paper's settings, unweighted", real_ages, people)

# %% [markdown]
# ## The claims, and how we judge them
#
# - *The best optimiser* is supported if TSDPSO loses to no rival on any function, centred or moved, and beats each on
#   most. It is not supported if some rival beats it more often than it beats that rival.
# - *A lead of 5% in AUC*, which we read as 0.05, is supported if TSDPSO-SVM leads every tuned rival by that much on the
#   real cohort. It is not supported if the interval for its lead over some rival stops short of that, while leaving
#   room for it under an AUC of 1. The simulated cohorts are illustrations.
#   This judges the method in general; on the paper's own patients, we cannot tell.
# - *Its accuracy at every age* rests on tables that we lack and on private data. So does its finding that age matters.
#
# The authors concede that their model is costly to compute, hard to interpret and untested on other conditions, and
# that such complete data may not be available in practice.

# %% tags=["setup"]
rivals = (
    duels[duels["rival"].isin(list(optimisers)[2:])].groupby("rival", sort=False)[["TSDPSO wins", "TSDPSO loses"]].sum()
)
wins, losses = rivals["TSDPSO wins"], rivals["TSDPSO loses"]
chapter.claim(
    "Its new optimiser, TSDPSO, is the best on six test functions",
    judge(not losses.any() and (wins > len(LANDSCAPES)).all(), (losses > wins).any()),
    f"Wins to losses in {2 * len(LANDSCAPES)} contests, with its missing settings assumed: "
    + "; ".join(f"{name} {wins[name]}–{losses[name]}" for name in rivals.index)
    + ".",
    "Wins and losses",
    on=ON_FUNCTIONS,
)
leads = [-gap["ours"].max() for gap in gaps]
chapter.claim(
    "TSDPSO-SVM leads the other models by at least 5% in AUC",
    judge(leads[-1] >= 0.05, -gaps[-1]["low"].max() < 0.05 and auc(y_real, real_risks[OURS]) - leads[-1] < 0.95),
    f"With equal tuning, on public data, its lead runs from {leads[-1]:+.3f} ({gaps[-1]['ours'].idxmax()}) to "
    f"{-gaps[-1]['ours'].min():+.3f} ({gaps[-1]['ours'].idxmin()}). Its lead over the best rival is at most "
    f"{max(leads[:-1]):+.3f} on {'your file' if own else 'our simulations'}. None of these are the paper's patients.",
    f"Equal budgets, {people.name}",
    chapter.results("Text", scores["components"]),
    on=people,
)
chapter.claim(
    "It is over 95% accurate in every age group",
    "cannot tell",
    "The patients are private and our copy lacks the tables. Some of the paper's counts and settings disagree with one another.",
    "Text: the counts",
    on="assumed",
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
# | All bacteremia patients | 6,000 in `standard` (`real_rows`) | Time |
#
# ## Exercises
#
# **1.** Give XGBoost 200 rounds instead of the paper's 10. How much of the gap to TSDPSO-SVM closes?

# %% tags=["answer"]
X, train, test, _ = reduced(patients, seed)
longer = five_models(len(train), X.shape[1])["XGBoost"].set_params(n_estimators=200).fit(X[train], patients.y[train])
say(
    f"Its AUC goes from {auc(y_test, test_risks['XGBoost']):.3f} to {auc(y_test, longer.predict_proba(X[test])[:, 1]):.3f}, "
    f"against {auc(y_test, test_risks[OURS]):.3f}. Ten slow rounds give timid probabilities, but "
    "AUC sees only ranks. A setting that looks unfair may be harmless, and only tuning can tell."
)

# %% [markdown]
# **2.** Lift the speed limit of 4 on the Griewank function, whose range is 1,200 wide. What happens, and why?

# %% tags=["answer"]
limited, free = (np.median(histories("Griewank", partial(tsdpso, max_speed=limit), False)[:, -1]) for limit in (4, 48))
say(
    f"The median result is {limited:.3g} with a limit of 4 and {free:.3g} with 48. A fixed limit means something "
    "different on each function: here a particle needs hundreds of moves just to cross the space."
)

# %% [markdown]
# **3.** Score the tuned SVM on its own training rows, and the forest too. Why does the paper's Fig. 4A, which shows
# training results, say little?

# %% tags=["answer"]
both = pd.DataFrame({part: each_model(measures, *first[part])["Accuracy"] for part in first})
for name in ("RF", OURS):
    say(
        f"{name}: accuracy {both.loc[name, 'training']:.3f} in training and {both.loc[name, 'test']:.3f} on the test set."
    )
say("A flexible model can fit the rows that it has seen, so training accuracy rewards flexibility, not foresight.")
