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
from fracturebook.parameters import Count, Folds, Horizon, Names, Seed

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
time: str = ""  # the column of follow-up time
horizon: Horizon = None  # in its unit
competing: str = ""
models: str = ""  # separated by commas; all by default
validate: str = ""  # a second file
scheduler: str = ""  # a Dask address
out: str = ""  # the folder for the CSV files; with none, they are not written
seed: Seed = 0
folds: Folds = 5
repeats: Count = 2  # of the cross-validation
trees: Count = 200
evaluations: Count = 100  # the most settings that the swarm may try
rows: Count = 20000  # the most that a costly model trains on
kernel_rows: Count = 5000  # the same for the costliest

# %% tags=["setup"]
from pathlib import Path

from fracturebook import evaluation
from fracturebook.cohort import choose_models, conclusions, load_cohort, load_second
from fracturebook.cohort.methods import methods_paragraph
from fracturebook.cohort.models import build_models
from fracturebook.evaluation.cluster import cluster
from fracturebook.papers import comparison, shared
from fracturebook.paths import HOME
from fracturebook.report import Chapter

report = Chapter("compare", "", "standard")

# %% [markdown]
# ## How your file was read

# %%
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
    time=time,
    horizon=horizon,
    competing=competing,
)
second = load_second(validate, cohort, missing=missing, keep=keep) if validate else None
report.show(shared.how_it_was_read(cohort))

# %%
names = choose_models(models, matched=cohort.sets is not None, timed=horizon is not None)
reference = names[0]
contenders = build_models(names, seed, trees, evaluations, rows, kernel_rows)
with cluster(scheduler):
    result = evaluation.cross_validate(
        contenders, cohort, n_splits=folds, n_repeats=repeats, seed=seed, keep_going=True, progress=print
    )
    outside = comparison.validated(contenders, cohort, second, result.threshold, seed) if second else None

# %%
report.conclude(cohort.describe(), conclusions.conclusion(result, reference))
if second:
    report.conclude("**In the second cohort:**", conclusions.conclusion(outside, reference))
if out:
    comparison.write_columns(cohort, Path(out))
    comparison.write_results(cohort, result, reference, Path(out))
    if second:
        comparison.write_results(second, outside, reference, Path(out), "validation_")

# %% [markdown]
# ## Before you trust this
#
# - **Was each predictor known at the time of prediction?** Anything recorded after the event, or because of it, makes a
#   model look better than it can be in use. Only blatant cases are caught. Leave such a column out with `--drop`.
# - This is research software, not a clinical tool.
#
# ## The people

# %%
report.show(comparison.people(cohort, result, reference))

# %% [markdown]
# ## The models
#
# *AUC* is how often a person with the outcome gets a higher risk than one without. The *Brier score* is the squared error
# of the risks, and should be below that of no predictors. The *calibration slope* should be 1 and the *intercept* 0.

# %%
report.show(comparison.performance(cohort, result, reference))
if second:
    report.show(comparison.second_cohort(second, outside, reference))

# %% [markdown]
# ## Odds ratios

# %%
report.show(comparison.odds_ratios(cohort))

# %% [markdown]
# ## Methods
#
# This paragraph covers the analysis items of the TRIPOD+AI checklist. The source of the data, the dates, who was eligible,
# how the outcome was defined, how the size was chosen, and ethics are for you to add.

# %%
sizes = {"trees": trees, "evaluations": evaluations, "rows": rows, "kernel_rows": kernel_rows}
report.show(methods_paragraph(cohort, names, seed=seed, folds=folds, repeats=repeats, validated=bool(second), **sizes))
