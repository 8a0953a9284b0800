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
#       boosting_rounds: 50
#       cv_repeats: 3
#       inner_folds: 10
#       people: 0
#       real_folds: 10
#       repeats: 50
#       rows: 0
#       trees: 1000
#     standard:
#       boosting_rounds: 50
#       cv_repeats: 2
#       inner_folds: 10
#       people: 0
#       real_folds: 3
#       repeats: 10
#       rows: 0
#       trees: 200
# ---

# %% [markdown]
# # Hip fracture from insurance claims
#
# Engels and colleagues ([PLoS ONE 2020;15(5):e0232969](https://doi.org/10.1371/journal.pone.0232969)) predict hip
# fracture within four years for 288,086 older Germans. They blend seven models into a [super
# learner](../book/super_learner.md), and report frankly that it does no better than logistic regression.
# The [glossary](../book/glossary.md) explains the terms.

# %% tags=["parameters"]
from fracturebook.parameters import AgeOrDrawn, Count, Folds, Limit, Names, Profile, Seed, ShareOrDrawn

profile: Profile = "quick"
seed: Seed = 0
people: Limit = 12000  # in the simulated cohort, or taken from your file; 0 is everyone
repeats: Count = 2  # simulated cohorts behind Table 3
cv_repeats: Count = 1  # rounds of five-fold cross-validation in the fair test
rows: Limit = 2000  # the most rows taken from a public cohort; 0 takes everyone
trees: Count = 20  # in the forest
boosting_rounds: Count = 10  # of RUSBoost
inner_folds: Folds = 3  # of the super learner
real_folds: Folds = 2  # of the super learner on public cohorts, where it is itself cross-validated
nonlinear: float = 1.0  # log odds ratio of each of the two non-linear effects that we add
oldest_age: AgeOrDrawn = None  # None draws an assumption afresh for each cohort
drug_correlation: ShareOrDrawn = None
data_file: str = ""  # your own table, in place of the simulated cohort
outcome: str = ""  # its outcome column
positive: str = ""  # the value that is the event, where that is not plain
drop: Names = []  # its columns that are not predictors
columns: str = ""  # a columns.csv that says what each of its columns is
case_control: bool = False  # whether its people were sampled on their outcome

# %% tags=["setup"]
import warnings

import numpy as np
import pandas as pd
from scipy.stats import chi2
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from xgboost import XGBClassifier

from fracturebook.cohort import load_for_chapter, understanding
from fracturebook.data import assumptions, claims, nhanes, public, published_table
from fracturebook.evaluation import (
    BASE_RATE,
    STANDARD_MEASURES,
    cross_validate,
    held_out_summary,
    make_folds,
    prepared,
    repeat,
)
from fracturebook.metrics import auc, auc_interval, hosmer_lemeshow, prior_correction
from fracturebook.models import (
    OneSidedUndersampler,
    RUSBoostClassifier,
    StepwiseLogisticRegression,
    SuperLearner,
    UndersampledClassifier,
)
from fracturebook.models.merging import MergedRows
from fracturebook.report import Chapter, figures, judge, over_repeats, point_values, say, through_rounding, with_errors

warnings.filterwarnings("ignore", "Separation by")  # in a small sample, nobody on some rare drug has a fracture
fixed = {"oldest_age": oldest_age, "drug_correlation": drug_correlation}
own = (
    load_for_chapter(data_file, outcome, positive, drop=drop, columns=columns, case_control=case_control)
    if data_file
    else None
)
insured = own.sample(people, seed) if own else claims.simulate(seed, fixed, people)
chapter = Chapter("claims_superlearner", "Hip fracture from insurance claims", profile, insured)
table_1, table_2, table_3 = (published_table("claims_superlearner", f"Table {n}") for n in (1, 2, 3))

# %% [markdown]
# ## The data
#
# The claims belong to a sickness fund. We simulate every person from the paper's Table 1, and give out fractures by the
# logistic model in its Table 3. **That limits what this chapter can show.**
#
# - A cohort drawn from a logistic model favours logistic regression, and refitting Table 3 only checks our pipeline.
# - The authors warn that Table 3 gives directions, not magnitudes. Using the magnitudes is our assumption.
# - We do not simulate death or loss to follow-up. Prior fractures are independent of age and sex, and so are drugs,
#   except five that we give to one sex only.
#
# The AUCs and Brier scores of Table 2, and the intercept and standard errors of Table 3, are *not* inputs. They follow
# from Tables 1 and 3, so matching them shows that the paper's tables agree, not that its model works on new people.
# We cannot check its first-year incidence of 0.6%, and do not repeat its comparison with an earlier Cox model.

# %% tags=["setup"]
say(insured.describe())
if data_file:
    chapter.listing("Your columns", understanding.columns_shown(own), "How your file was read.", on="")
    chapter.listing("The strongest single predictors", understanding.strongest_predictors(own), "", on="")
if not own:
    chapter.listing("Assumptions", assumptions.listed(claims.ASSUMPTIONS, fixed), "Each cohort draws its own.", on="")
    events = insured.y.sum()
    totals = {"People": len(insured.y), "Hip fracture": events, "No hip fracture": len(insured.y) - events}
    totals = pd.Series(totals | insured.X.drop(columns="Age").sum().to_dict())
    age = {"Age": {"Mean": insured.X["Age"].mean(), "SD": insured.X["Age"].std()}}
    chapter.table(
        "Table 1",
        pd.concat([point_values(totals.to_frame("Number")), point_values(age)]),
        "These fed the simulator.",
        folded=True,
    )
percent = (100 * table_1["Number"] / table_1.loc["People", "Number"]).drop("People").to_frame("Per cent")
chapter.table(
    "Table 1: percentages", point_values(percent), "From its counts, follow-up included.", "arithmetic", folded=True
)

# %% [markdown]
# ## The method
#
# Fractures are rare, so the paper trains on a [thinned sample](../book/rare_outcomes.md) in which three people in ten
# have one, and afterwards scales the risks back down by Saerens' correction.

# %% tags=["setup"]
steps = [
    "Hold out 20% for validation",
    "Thin the non-fractures in the rest to 3:7",
    "Cross-validate seven candidates in ten folds",
    "Weigh them into the super learner; tune XGBoost",
    "Correct the risks, and score the validation set",
]
chapter.flow("The procedure", steps, "Drawn from the paper's text.")


# %%
def split_and_thin(cohort, seed):
    train, validation = make_folds(cohort.y, cohort.groups, random_state=seed)[0]
    encoder = prepared(scaler="passthrough").fit(cohort.X.iloc[train])
    X = pd.DataFrame(encoder.transform(cohort.X), columns=encoder.get_feature_names_out())
    thinned = train[OneSidedUndersampler(random_state=seed).fit(X.iloc[train], cohort.y[train]).sample_indices_]
    return X, train, thinned, validation


def age_and_sex(columns):
    return [
        n
        for n, name in enumerate(columns)
        if name.lower().partition("_")[0] in ("age", "female", "male", "sex", "gender")
    ]


def super_learner(columns, folds, n_jobs=None):
    interact = age_and_sex(columns)
    candidates = {
        "Forward": StepwiseLogisticRegression("forward"),
        "Forward, interactions": StepwiseLogisticRegression("forward", interact),
        "Backward": StepwiseLogisticRegression("backward"),
        "Backward, interactions": StepwiseLogisticRegression("backward", interact),
        "Random forest": MergedRows(RandomForestClassifier(trees, max_samples=1.0)),
        "SVM": make_pipeline(StandardScaler(), MergedRows(SVC(gamma="auto"))),
        "RUSBoost": RUSBoostClassifier(boosting_rounds, random_state=seed),
    }
    return SuperLearner(list(candidates.items()), folds, n_jobs, seed)


# %% [markdown]
# ## As published
#
# ### Table 2: nine models
#
# The first four candidates are logistic regressions that choose their terms stepwise, with and without interactions with
# age and sex. The paper's XGBoost settings are in a supplement that we lack, so we tune it on the training side.


# %%
def fit_and_validate(cohort):
    X, train, thinned, validation = split_and_thin(cohort, seed)
    X_thin, y_thin = X.iloc[thinned], cohort.y[thinned]
    groups = None if cohort.groups is None else cohort.groups[thinned]
    ensemble = super_learner(X.columns, inner_folds, n_jobs=-1).fit(X_thin, y_thin, groups)
    grid = {"estimator__max_depth": [2, 4, 6], "estimator__n_estimators": [50, 200]}
    booster = MergedRows(XGBClassifier(learning_rate=0.1, n_jobs=1))
    folds = make_folds(y_thin, groups, inner_folds, random_state=seed)
    booster = (
        GridSearchCV(booster, grid, scoring="neg_log_loss", cv=folds, n_jobs=-1).fit(X_thin, y_thin).best_estimator_
    )
    models = {**ensemble.named_estimators_, "Super learner": ensemble, "XGBoost": booster}

    out_of_fold = pd.DataFrame(ensemble.cv_predictions_, columns=[name for name, _ in ensemble.estimators])
    out_of_fold["Super learner"] = out_of_fold.fillna(0) @ ensemble.weights_
    out_of_fold["XGBoost"] = cross_val_predict(booster, X_thin, y_thin, cv=folds, method="predict_proba")[:, 1]
    raw = pd.DataFrame({name: model.predict_proba(X.iloc[validation])[:, 1] for name, model in models.items()})
    risks = raw.apply(prior_correction, args=(y_thin.mean(), cohort.y[train].mean()))
    return models, (X_thin, y_thin, out_of_fold), (cohort.y[validation], risks)


models, (X_thin, y_thin, out_of_fold), (y_valid, risks) = fit_and_validate(insured)


# %% tags=["setup"]
def areas(y, risk, label):
    area, low, high = auc_interval(y, risk)
    error = (high - low) / 2 / 1.96
    return {label: (area, error), f"{label}, lower limit": (low, error), f"{label}, upper limit": (high, error)}


def brier(y, risk):
    squares = (np.asarray(risk) - y) ** 2
    return {"Brier score": (squares.mean(), squares.std() / np.sqrt(len(y)))}


lines = {
    name: brier(y_valid, risk)
    | areas(y_valid, risk, "Validation AUC")
    | areas(y_thin, out_of_fold[name], "Training AUC")
    for name, risk in risks.items()
}
ours_2 = with_errors(lines | {BASE_RATE: brier(y_valid, np.full(len(y_valid), insured.y.mean()))})
limits = ours_2.index.get_level_values("measure").str.endswith("limit")
caption = "One run, with the range for a second. The published training AUCs look out-of-fold, so ours are. The Brier ranges are wider than the gap to no predictors, so a match there says little."
chapter.table("Table 2", ours_2[~limits], caption)
chapter.table("Table 2: intervals", ours_2[limits], "The limits of DeLong's 95% intervals.", folded=True)
inside = {
    name: {"AUC on its own training rows": auc(y_thin, model.predict_proba(X_thin)[:, 1])}
    for name, model in models.items()
}
weights = models["Super learner"].summary()["weight"].drop("(ensemble)").to_frame("Weight in the super learner")
caption = (
    "A forest can memorise its training rows, so the paper's low training AUC for it looks out-of-fold. Its higher "
    "ones for the super learner and XGBoost may instead be on their own rows, as here."
)
chapter.table("Inside the ensemble", pd.concat([point_values(inside), point_values(weights)]), caption)

# %% [markdown]
# ### Fig. 1: calibration


# %% tags=["setup"]
def calibration_test(risk):
    statistic, df, _ = hosmer_lemeshow(y_valid, risk, groups=10)
    return {
        "Hosmer-Lemeshow": (statistic, np.sqrt(2 * df + 4 * max(statistic - df, 0)))
    }  # a non-central chi-square's SD


tested = ["Forward", "Super learner"]
panels = [figures.calibration(y_valid, risks[[name]], name, groups=20) for name in tested]
chapter.figure("Fig. 1", panels, "The validation set in 20 groups. Points above the line are risks that were too low.")
tests = with_errors(
    {name: calibration_test(risks[name]) for name in tested if risks[name].nunique() > 10}
    or {"None": {"Hosmer-Lemeshow": (np.nan, np.nan)}}
).clip(lower=0)
chances = tests.apply(chi2.sf, args=(8,)).set_axis(["ours", "high", "low", "run_high", "run_low"], axis=1)
chances = chances.rename({"Hosmer-Lemeshow": "HL p"}, level="measure")
chapter.table(
    "Text: Hosmer-Lemeshow",
    pd.concat([tests, chances]),
    "In ten groups, with 8 degrees of freedom as the paper used. A small p means poor calibration. The authors found "
    "their super learner poorly calibrated, and suggest that it did not estimate probabilities. Ours turns every "
    "candidate's score into a probability first, which may explain a difference.",
)

# %% [markdown]
# ### False alarms, misses and important variables
#
# The paper shows these in its supplement, which we lack, so there is nothing to set beside them.

# %% tags=["setup"]
cuts = np.linspace(0, min(6 * y_valid.mean(), 1), 31)
wrong = {
    f"{name}, {kind}": pd.Series([np.sum(((risks[name] >= cut) != y_valid) & (y_valid == side)) for cut in cuts], cuts)
    for name in ("Super learner", "XGBoost")
    for kind, side in (("false positives", 0), ("false negatives", 1))
}
rates = {name: counts / np.sum(y_valid == ("negatives" in name)) for name, counts in wrong.items()}
panels = [
    figures.lines(wrong, "Counts", "Risk threshold", "People"),
    figures.lines(rates, "Rates", "Risk threshold", "Share"),
]
chapter.figure("Errors by threshold", panels, "Raising the threshold trades false alarms for misses.")
gain = pd.Series(models["XGBoost"].estimator_.get_booster().get_score(importance_type="total_gain"), dtype=float)
gain = gain.rename(lambda name: X_thin.columns[int(name[1:])]).nlargest(12) / gain.sum()
chapter.figure(
    "Importance", figures.bars(gain, "XGBoost", "Share of the gain"), "The variables that its trees lean on most."
)

# %% [markdown]
# ### Table 3, refitted
#
# We refit the paper's 19 terms on each thinned training set, and count how often forward selection finds each.


# %%
def refit(seed):
    cohort = insured if own else claims.simulate(seed, fixed, people)
    X, _, thinned, _ = split_and_thin(cohort, seed)
    X, y = X.iloc[thinned], cohort.y[thinned]
    found = StepwiseLogisticRegression().fit(X, y)
    fit = found if own else StepwiseLogisticRegression("none").fit(X[table_3.index[1:]], y)
    table = fit.summary()[["coef", "standard_error", "p_value"]].set_axis(["Coefficient", "SE", "p"], axis=1)
    table["Selected"] = table.index.isin(["Intercept", *found.terms_]).astype(float)
    return table.to_dict("index") | {"Training set": {"People": len(y)}}


refits = over_repeats(repeat(refit, 1 if own else repeats, seed))

# %% tags=["setup"]
refits.loc[refits.index.get_level_values("measure") == "Selected", ["low", "high"]] = np.nan
chapter.table(
    "Table 3",
    refits.drop("Training set"),
    "Forward selection on your file." if own else "The coefficients fed the simulator, so they are not testable.",
)
caption = "Our split is stratified, so it always trains on the same number of fractures; the paper's varies by chance."
size, share = refits.loc[("Training set", "People"), "ours"], y_thin.mean()
chance_of_split = np.sqrt(insured.y.sum() * 0.8 * 0.2) / share  # how far an unstratified split would move it
chapter.table(
    "Text: training set", with_errors({"Training set": {"People": (size, chance_of_split / np.sqrt(2))}}), caption
)

# %% [markdown]
# ### By arithmetic

# %% tags=["setup"]
briers = {name: chapter.printed("Table 2", name, "Brier score") for name in table_2.index}
checks = [
    through_rounding(
        f"Forward: {groups} groups",
        "HL p",
        lambda value, df=groups - 2: chi2.sf(value, df),
        chapter.printed("Text", "Forward", "Hosmer-Lemeshow"),
    )
    for groups in (10, 20)
]
chapter.table(
    "Text: how many groups?",
    pd.concat(checks),
    "Fig. 1 has 20 groups, but the test must have had the usual ten.",
    "arithmetic",
)
checks = [
    through_rounding(
        f"Super learner's gain on {label}, %",
        "Value",
        lambda ours, theirs: 100 * (1 - ours / theirs),
        briers["Super learner"],
        briers[name],
    )
    for label, name in (("the forest", "Random forest"), ("RUSBoost", "RUSBoost"))
]
values = {"Super learner's training AUC": table_2.loc["Super learner", "Training AUC"]}
for part in ("training", "validation"):
    column = table_2[f"{part.title()} AUC"]
    values |= {f"Lowest {part} AUC": column.min(), f"Highest {part} AUC": column.max()}
values["Cases needed to oversample"] = round(table_1.loc["No hip fracture", "Number"] * 3 / 7)
sums = pd.concat([*checks, point_values({name: {"Value": value} for name, value in values.items()})])
chapter.table("Text: against its tables", sums, "What the text says, and what its tables give.", "arithmetic")
validating = np.ceil(table_1.loc["People", "Number"] / 5)
chapter.table(
    "Text: validation set",
    point_values({"Validation set": {"People": validating}}),
    "A fifth of everyone.",
    "arithmetic",
)
in_training = 0.3 * float(chapter.printed("Text", "Training set", "People"))
their_rate = (table_1.loc["Hip fracture", "Number"] - in_training) / validating
their_floor = their_rate * (1 - their_rate)
above = int((table_2["Brier score"] > round(their_floor, 4)).sum())
floor = point_values({BASE_RATE: {"Brier score": their_floor, "Published scores that are higher": above}})
caption = "The training set's size tells how many fractures were left for validation, and so what guessing would score."
chapter.table("The paper's base rate", floor, caption, "arithmetic")

# %% [markdown]
# ## A fair test
#
# ### Does undersampling help?
#
# We cross-validate logistic regression and XGBoost three ways, with the thinning inside the folds, and add a model that
# knows only age and sex.

# %%
booster = MergedRows(XGBClassifier(max_depth=2, n_estimators=100, learning_rate=0.1, n_jobs=1))  # set in advance
learners = {"Logistic": StepwiseLogisticRegression("none"), "XGBoost": booster}
contenders = {}
for name, learner in learners.items():
    contenders[name] = prepared(learner, scaler="passthrough")
    for label, correct in (("undersampled", False), ("corrected", True)):
        thinned = UndersampledClassifier(learner, OneSidedUndersampler(random_state=seed), correct)
        contenders[f"{name}, {label}"] = prepared(thinned, scaler="passthrough")
if basics := age_and_sex(insured.X.columns):
    contenders["Age and sex"] = make_pipeline(make_column_transformer((prepared()[0], basics)), learners["Logistic"])
fair = cross_validate(contenders, insured.X, insured.y, insured.groups, n_repeats=cv_repeats, seed=seed)

# %% tags=["setup"]
summary = fair.summary([*STANDARD_MEASURES, *["Net benefit"] * (not insured.sampled_on_outcome)])
chapter.table(
    "Undersampling",
    summary,
    f"“Corrected” is undersampled, then Saerens. Any net benefit is at a risk of {fair.threshold:.1%}.",
)
chapter.curves(
    "Undersampling curves",
    insured.y,
    fair.risks[["Logistic", "Logistic, undersampled", "Logistic, corrected", "XGBoost, corrected"]],
)
mean_risk = fair.risks.mean()
say(
    f"Without the correction, logistic regression gives an average risk of {mean_risk['Logistic, undersampled']:.1%} to "
    f"people of whom {insured.y.mean():.1%} have the outcome. With it, {mean_risk['Logistic, corrected']:.1%}. "
    f"Undersampling changes its AUC by {fair.compare('Logistic').loc['Logistic, corrected', 'ours'].iloc[0]:+.4f}."
)

# %% [markdown]
# ### When would the ensemble pay?
#
# The authors expect a gain where effects are not linear. We add two that no candidate regression can express: a raised
# risk at ages 70 to 74, and one for people who take exactly one of three common drugs.

# %%
main_world = "Your file" if own else "As in Table 3"
worlds = {main_world: (insured, y_valid, risks)}
if not own:
    bent = claims.simulate(seed, fixed, people, nonlinear)
    worlds["Non-linear"] = bent, *fit_and_validate(bent)[-1]

# %% tags=["setup"]
gains = {}
for world, (cohort, y, table) in worlds.items():
    gains[world] = held_out_summary(
        y, table[["Forward", "Super learner", "XGBoost"]], "Forward", None if cohort.sampled_on_outcome else y.mean()
    )
    chapter.table(
        f"World: {world}",
        gains[world],
        "The validation set, with DeLong's intervals; differences are from forward selection.",
        cohort,
    )

# %% [markdown]
# ## On real people
#
# In NHANES, a survey of the United States, the outcome is a hip fracture at *any earlier time*, as recalled by people
# aged 50 or over. GLOW's 500 women were followed for a year for *any* fracture, with fractures over-sampled. Both test
# the methods, not the paper's fitted model.

# %%
cohorts = [nhanes.hip_fractures().sample(rows, seed)] if chapter.needs("nhanes", "NHANES") else []
cohorts += [public.glow()] if chapter.needs("glow", "GLOW") else []
real = []
for cohort in cohorts:
    ensemble = super_learner(prepared().fit(cohort.X).get_feature_names_out(), real_folds)
    rivals = {
        "Logistic": prepared(UndersampledClassifier(learners["Logistic"], OneSidedUndersampler(random_state=seed))),
        "Super learner": prepared(UndersampledClassifier(ensemble, OneSidedUndersampler(random_state=seed))),
        "XGBoost": prepared(UndersampledClassifier(learners["XGBoost"], OneSidedUndersampler(random_state=seed))),
    }
    real.append(cross_validate(rivals, cohort.X, cohort.y, n_repeats=cv_repeats, seed=seed))

# %% tags=["setup"]
for cohort, result in zip(cohorts, real, strict=True):
    say(cohort.describe())
    measures = [*STANDARD_MEASURES, *["Net benefit"] * (not cohort.sampled_on_outcome)]
    chapter.table(cohort.name, result.summary(measures), "All three are undersampled and corrected.", cohort)
    chapter.table(
        f"{cohort.name}: differences", result.compare("Logistic"), "AUC less that of logistic regression.", cohort
    )
    chapter.curves(f"{cohort.name}: curves", cohort.y, result.risks.drop(columns=BASE_RATE), cohort)

# %% [markdown]
# ## The claims, and how we judge them
#
# - *No gain from the ensemble* is built into our simulation, so we judge it on real people. It is supported if no
#   cohort's interval for the gain in AUC reaches 0.02, and not supported if one cohort shows a gain (adjusted p under 0.05).
# - *The AUC* is supported if our cross-validated one for logistic regression lies within the paper's interval, and
#   not supported if the two intervals do not overlap.
# - *The Brier scores in the text* are supported if they follow from Table 2.
# - *A gain where effects are not linear* turns on whether the interval for that gain lies above or below zero.

# %% tags=["setup"]
numbers = chapter.results("Table 2", ours_2)
validation_aucs = numbers[numbers["measure"] == "Validation AUC"]
gaps = pd.concat([result.compare("Logistic").loc[["Super learner"]] for result in real]) if real else None
found = (
    "; ".join(f"{gap:+.3f} in {each.name.split(',')[0]}" for each, gap in zip(cohorts, gaps["ours"], strict=True))
    if real
    else "not run"
)
chapter.claim(
    "A blend of models does no better than logistic regression",
    judge(
        bool(real) and gaps["high"].max() < 0.02, bool(real) and ((gaps["ours"] > 0) & (gaps["p_value"] < 0.05)).any()
    ),
    f"Its AUC less that of logistic regression is {gains[main_world].loc[('Super learner', 'AUC difference'), 'ours']:+.3f} "
    f"in our main cohort. On public data: {found}.",
    cohorts[0].name if real else "Table 2",
    validation_aucs[validation_aucs["row"].isin(tested)],
    on=cohorts[0] if real else None,
)
logistic = summary.loc["Logistic", "AUC"]
their_auc, their_low, their_high = table_2.loc["Forward"].filter(like="Validation AUC")
chapter.claim(
    f"An AUC of {their_auc} follows from its predictors and coefficients",
    judge(
        not own and their_low < logistic["ours"] < their_high,
        not own and (logistic["high"] < their_low or logistic["low"] > their_high),
    ),
    f"Logistic regression reaches {logistic['ours']:.3f}"
    + (f", and age and sex alone {summary.loc[('Age and sex', 'AUC'), 'ours']:.3f}" if basics else "")
    + f". {above} of the {len(table_2)} published Brier scores are worse than guessing the average risk.",
    "Table 2",
    validation_aucs,
)
stated = chapter.results("Text", pd.concat(checks), "arithmetic")
chapter.claim(
    "The super learner's Brier score improves on the forest's by 6%, and on RUSBoost's",
    judge((stated["verdict"] == "consistent").all(), (stated["verdict"] == "inconsistent").any()),
    "Its Table 2 gives {:+.1f}% and {:+.1f}%. ".format(*stated["ours"])
    + f"Both would hold if its score were {briers['SVM']}, as on the SVM's row, so this may be a slip in the table. The "
    "authors' conclusion does not rest on it.",
    "Text: against its tables",
    stated,
    on="arithmetic",
)
if not own:
    gap = gains["Non-linear"].loc["Super learner", "AUC difference"]
    chapter.claim(
        "The ensemble may pay where effects are not linear",
        judge(gap["low"] > 0, gap["high"] < 0),
        f"With two such effects of our own making, it gains {gap['ours']:+.3f} in AUC ({gap['low']:+.3f} to {gap['high']:+.3f}).",
        "World: Non-linear",
        on=bent,
    )

# %% [markdown]
# ## Where we departed from the paper
#
# | The paper | Here | Why |
# |---|---|---|
# | Real claims | Simulated from Tables 1 and 3 | The claims are private |
# | An 80/20 split | Stratified by outcome | The book's one splitter |
# | Does not say how ties in distance are broken | A tie never drops a row | Most rows have exact twins |
# | Does not name the stepwise criterion | AIC, as in R's `step` | Table 3 keeps terms with p up to 0.16, as AIC would |
# | "Non-significant" candidates are excluded | Non-negative least squares | The default of the R package that it used |
# | No settings in the main text; we lack its S1 Table | Classification trees; an RBF kernel with C = 1; 50 rounds | Common defaults |
# | Number of trees not stated; its R package uses 1,000 | 200 in `standard` (`trees`) | Time; `full` uses 1,000 |
# | Ten folds in the super learner | Three on the public cohorts in `standard` (`real_folds`) | Time; `full` uses ten |
# | XGBoost's settings are in the supplement | A search over depth and rounds, in the same folds that give its training AUC | We lack the supplement |
# | Tunes XGBoost | Fixed settings in the fair test and on public cohorts | No test row chooses them |
# | Training AUC not defined | Out-of-fold, though the super learner's weights saw those predictions | It is slightly optimistic |
# | Some candidates may have given scores | Each gets a sigmoid before it is weighed | Weights need one scale |
# | Fits on every row | Equal rows are merged into weights | The same models, sooner |
#
# ## Exercises
#
# **1.** Apply the correction with the wrong prevalence, twice the true one. Which changes, the AUC or the Brier score?

# %% tags=["answer"]
doubled = prior_correction(risks["Forward"], y_valid.mean(), min(2 * y_valid.mean(), 0.99))
for label, risk in (("Right", risks["Forward"]), ("Doubled", doubled)):
    say(f"{label}: AUC {auc(y_valid, risk):.4f}, Brier score {np.mean((risk - y_valid) ** 2):.4f}.")
say(
    "The correction keeps everyone's rank, and AUC sees only ranks. The change in the Brier score looks small, but "
    f"compare it with guessing the average risk, which scores {y_valid.var():.4f}."
)

# %% [markdown]
# **2.** Make every risk a tenth too high. Run the Hosmer-Lemeshow test on the whole validation set and on a small part of
# it. Why might they disagree?

# %% tags=["answer"]
high = (1.1 * risks["XGBoost"]).clip(upper=1).to_numpy() + np.linspace(0, -1e-9, len(y_valid))
for label, step in (("All", 1), ("A part", int(np.clip(len(y_valid) // 400, 2, 20)))):
    kept = np.argsort(y_valid, kind="stable")[::step]
    say(f"{label}: p = {hosmer_lemeshow(y_valid[kept], high[kept].clip(0)).p_value:.3f}.")
say(
    "The error is the same size in both. The test gains power with numbers, so its p-value measures evidence, not harm."
)

# %% [markdown]
# **3.** Add ten columns of noise to the training set. How many does forward selection keep, and why?

# %% tags=["answer"]
noise = pd.DataFrame(np.random.default_rng(seed).normal(size=(len(y_thin), 10)), X_thin.index).add_prefix("noise ")
terms = StepwiseLogisticRegression().fit(X_thin.join(noise), y_thin).terms_
say(
    f"{sum(term.startswith('noise ') for term in terms)} here. AIC admits a term at about p < {chi2.sf(2, 1):.2f}, so "
    "expect one or two in ten however large the cohort. The authors give the same warning about their Table 3."
)
