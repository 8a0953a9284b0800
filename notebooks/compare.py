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
# ---

# %% [markdown]
# # Does anything beat logistic regression?

# %% tags=["parameters"]
from fracturebook.parameters import Count, Folds, Names, Seed

data_file: str = ""  # with none, the notebook shows itself on the Pima women
outcome: str = ""
positive: str = ""
strata: str = ""
group: str = ""
drop: Names = []
keep: Names = []
predictors: str = ""  # separated by commas
category: Names = []
number: Names = []
missing: Names = []
columns: str = ""  # an edited columns.csv
case_control: bool = False
models: str = ""  # separated by commas; all by default
validate: str = ""  # a second file
scheduler: str = ""  # a Dask address
out: str = ""  # the folder for the CSV files; with none, they are not written
seed: Seed = 0
folds: Folds = 5
trees: Count = 200
evaluations: Count = 100  # the most settings that the swarm may try
rows: Count = 20000  # the most that a costly model trains on
kernel_rows: Count = 5000  # the same for the costliest

# %% tags=["setup"]
import platform
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd
import xgboost

from fracturebook import evaluation
from fracturebook.cohort import choose_models, description, load_cohort, load_second, odds, understanding
from fracturebook.cohort.choices import MODELS
from fracturebook.cohort.columns import as_table
from fracturebook.cohort.models import build_models
from fracturebook.data.cohort import literal
from fracturebook.evaluation import BASE_RATE, STANDARD_MEASURES
from fracturebook.evaluation.cluster import cluster
from fracturebook.paths import HOME
from fracturebook.report import Chapter, comparison, figures, records, say

if not data_file:
    data_file = str(HOME / "data/public/pima.csv")
    outcome = "type"
    drop = ["split"]
cohort = load_cohort(
    data_file,
    outcome,
    positive,
    strata=strata,
    group=group,
    drop=drop,
    keep=keep,
    predictors=predictors,
    category=category,
    number=number,
    missing=missing,
    columns=columns,
    case_control=case_control,
)
second = load_second(validate, cohort, missing=missing, keep=keep) if validate else None
names = choose_models(models, matched=cohort.sets is not None)
reference = names[0]

# %% tags=["setup"]
say(cohort.describe())
report = Chapter("compare", "", "standard", cohort, badges=False)

# %% [markdown]
# ## How your file was read

# %% tags=["setup"]
caption = "Check this first. To change anything, edit `columns.csv` and give it back with `--columns`."
report.listing("The columns", understanding.columns_shown(cohort), caption)
caption = "One that stands far above the rest may have been recorded after the outcome."
report.listing("The strongest single predictors", understanding.strongest_predictors(cohort), caption)

# %%
contenders = build_models(names, seed, trees, evaluations, rows, kernel_rows)
with cluster(scheduler):
    result = evaluation.cross_validate(
        contenders,
        cohort.X,
        cohort.y,
        cohort.groups,
        sets=cohort.sets,
        n_splits=folds,
        seed=seed,
        keep_going=True,
        progress=print,
    )
    if second:
        second_risks, second_failures = evaluation.validate(contenders, cohort, second, seed, progress=print)


# %% tags=["setup"]
def plain_answer(gains):
    regression = f"{'conditional ' * (reference == 'conditional')}logistic regression"
    if gains is None or gains.empty:
        return f"**Cannot tell.** The comparison needs {regression} and at least one other model to have run."
    gains = gains.droplevel("measure").sort_values("ours", ascending=False)
    winners = gains[(gains["ours"] > 0) & (gains["p_value"] < 0.05)]
    lead = (winners if len(winners) else gains).iloc[0]
    size = f"{literal(lead.name)}, whose AUC differs by {lead['ours']:+.3f} (95% interval {lead['low']:+.3f} to {lead['high']:+.3f})"
    if len(winners):
        return f"**Yes: {literal(', '.join(winners.index))} beat {regression} by more than chance.** The largest gain is by {size}."
    return (
        f"**No. Nothing beats {regression} by more than chance.** The nearest is {size}. That does not show the models "
        "to be equal: the interval says how large a gain could have been missed."
    )


measures = [*STANDARD_MEASURES, *["Net benefit"] * (not cohort.sampled_on_outcome)]
summary = result.summary(measures)
gains = result.compare(reference) if reference in result.predictions else None
areas = summary.xs("AUC", level="measure")
lines = [plain_answer(gains)]
if gains is not None:
    own = areas.loc[reference]
    lines.append(
        f"The regression's own AUC is {own['ours']:.3f} ({own['low']:.3f} to {own['high']:.3f}), where 0.5 is guessing and 1 is perfect."
    )
if second:
    second_summary = evaluation.held_out_summary(
        second.y,
        second_risks,
        reference,
        None if cohort.sampled_on_outcome else result.threshold,
        second.sets,
        second.groups,
    )
    if reference in second_risks:
        outside = second_summary.loc[reference].apply("{0.ours:.3f} ({0.low:.3f} to {0.high:.3f})".format, axis=1)
        lines.append(
            f"In the second cohort the regression's AUC is {outside['AUC']}, its calibration slope "
            f"{outside['Calibration slope']} and its intercept {outside['Calibration intercept']}."
        )
    lines.append("In the second cohort: " + plain_answer(second_summary.dropna(subset="p_value")))
lines += [f"**{literal(name)} failed**, and is left out: {literal(why)}" for name, why in result.failures.items()]
report.conclude("\n\n".join(lines))

if out:
    Path(out, "columns.csv").write_text(records.columns_text(as_table(cohort.columns)), encoding="utf-8", newline="")
    tables = [("", cohort, pd.concat([summary, gains]), result.failures, result.risks)]
    tables += [("validation_", second, second_summary, second_failures, second_risks)] if second else []
    for prefix, people, estimates, failures, risks in tables:
        comparison.write_metrics(
            estimates.rename({BASE_RATE: "base_rate"}), failures, Path(out, f"{prefix}metrics.csv")
        )
        comparison.write_predictions(
            people,
            len(people.table),
            risks.rename(columns={BASE_RATE: "base_rate"}),
            Path(out, f"{prefix}predictions.csv"),
        )

# %% [markdown]
# ## Before you trust this
#
# - **Was each predictor known at the time of prediction?** Anything recorded after the event, or because of it, makes a
#   model look better than it can be in use. Only blatant cases are caught. Leave such a column out with `--drop`.
# - **Censoring is not handled.** Everyone counts as having been watched for the same time. If some were lost, or died
#   first, you need a survival analysis.
# - This is research software, not a clinical tool.
#
# ## The people

# %% tags=["setup"]
terms, events = description.count_terms(cohort), np.bincount(cohort.y).min()
say(
    f"The rarer class has **{events / terms:.1f} events per predictor** (counting each level of a category)."
    + (" Under about ten, expect unstable models." if events / terms < 10 else "")
)
caption = "Median [quartiles], or count (%), and missingness. Rare values are pooled or withheld, and a few gaps are counted with the commonest value, so that no count is under five."
report.listing("Table 1", description.table_one(cohort), caption, on="")

# %% [markdown]
# ## The models
#
# *AUC* is how often a person with the outcome gets a higher risk than one without. The *Brier score* is the squared error
# of the risks, and should be below that of no predictors. The *calibration slope* should be 1 and the *intercept* 0.


# %% tags=["setup"]
def show_curves(title, people, risks):
    ranked = [name for name in areas["ours"].sort_values(ascending=False).index if name in risks and name != BASE_RATE]
    if shown := list(dict.fromkeys([reference] * (reference in risks) + ranked))[:4]:
        report.curves(title, people.y, risks[shown], people)


if cohort.sets is not None:
    say("With matched sets, AUC is the concordance within sets, and a risk is the chance of being a case in one's set.")
if cohort.sampled_on_outcome:
    say("These people were sampled on their outcome, so their risks are no population's, and net benefit is not shown.")
else:
    say(
        f"*Net benefit* weighs true against false alarms when acting at a risk of {result.threshold:.1%}, the share with "
        "the outcome. It assumes that this share is the population's; if cases were over-sampled, use `--case-control`."
    )
panels = [
    figures.intervals(summary.loc[:, ["AUC"], :], "Discrimination", "AUC, with its 95% interval", 0.5),
    figures.spreads(cohort.y, result.risks),
]
report.figure("At a glance", panels, "Every risk comes from a model that was not trained on that person.", on="")
report.table("Performance", summary, "Means over the folds, with 95% intervals.")
if gains is not None and len(gains):
    report.table(f"Against {reference}", gains, "The gain in AUC. The p-values are adjusted for the number of models.")
show_curves("The reference and the best three", cohort, result.risks)
if second:
    say(
        second.describe()
        + "".join(f"\n- {literal(name)} failed: {literal(why)}" for name, why in second_failures.items())
    )
    report.listing("Table 1 of the second cohort", description.table_one(second), caption, on="")
    report.table("The second cohort", second_summary, "Scored by models fitted on all of the first.", second)
    show_curves("Curves in the second cohort", second, second_risks)

# %% [markdown]
# ## Odds ratios

# %% tags=["setup"]
ratios, notes = odds.odds_ratios(cohort)
if len(ratios):
    shown = ratios[["odds_ratio", "low", "high"]].map("{:.3g}".format).set_axis(["Odds ratio", "From", "To"], axis=1)
    shown.insert(0, "For a rise of", ratios["step"].map("{:,g}".format))
    shown["p"] = ratios["p_value"].map(lambda p: "<0.001" if p < 0.001 else f"{p:.3f}")
    caption = (
        f"From one unpenalised {'conditional ' * (cohort.sets is not None)}logistic regression on everyone, with 95% "
        "intervals: for a rise in a number, or against the level not shown. Gaps hold the median or the commonest level."
    )
    report.listing("Adjusted odds ratios", shown, caption, on="")
say("\n".join(f"- {literal(note)}" for note in [*notes, "An odds ratio here is an association, not a cause."]))

# %% [markdown]
# ## Methods
#
# This paragraph covers the analysis items of the TRIPOD+AI checklist. The source of the data, the dates, who was eligible,
# how the outcome was defined, the study's size and its ethics are for you to add.

# %% tags=["setup"]
packages = ", ".join(
    f"{name} {version(name)}" for name in ("fracturebook", "scikit-learn", "numpy", "scipy", "pandas", "tableone")
)
capped = len(cohort.y) > min(rows, kernel_rows)
say(
    literal(
        f"We analysed {len(cohort.y):,} rows with {cohort.y.sum():,} events and {cohort.X.shape[1]} candidate predictors. "
        f"Models were evaluated by stratified {folds}-fold cross-validation with seed {seed}, keeping matched sets, named "
        "groups, repeated patients and copies of a record in one fold, in inner splits too. Inside each training fold, "
        "missing numbers were replaced by the median, numbers were standardised, categories were encoded as indicators "
        "with missing as a level, and all selection, tuning and calibration was done. The models were: "
        + "; ".join(f"{name} ({MODELS[name]})" for name in names)
        + f". Forests and boosting had {trees} trees, and the swarm at most {evaluations} evaluations. "
        + capped
        * f"stepwise, forest and rusboost were trained on at most {rows:,} rows, and svm, pcvm, ann, superlearner and tsdpso_svm on at most {kernel_rows:,}, with the rarer class given up to half and the risks corrected for that; every row was scored. "
        + "Measures are means over folds with Nadeau-Bengio corrected intervals, and models were compared on their "
        "differences in each fold with Holm's correction. Performance was not examined by subgroup, and no final model "
        "is supplied. "
        + (
            "The second cohort was scored once, without recalibration. "
            if second
            else "There was no external validation. "
        )
        + f"Software: Python {platform.python_version()}, {packages}, xgboost {xgboost.__version__}."
    )
)
