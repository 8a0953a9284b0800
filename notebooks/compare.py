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
from fracturebook.parameters import Count, Folds, Horizon, Names, Seed, Threshold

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
score: Names = []  # columns that hold an existing score
threshold: Threshold = None  # the risk at which people are flagged
by: Names = []  # columns that define subgroups
identifier: str = ""  # a column to copy into predictions.csv
show_small_counts: bool = False
models: str = ""  # separated by commas; all by default
validate: str = ""  # a second file
scheduler: str = ""  # a Dask address
out: str = ""  # the folder for the result files; with none, they are not written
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
from fracturebook.cohort.final import final_model
from fracturebook.cohort.loading import SMALLEST_COUNT
from fracturebook.cohort.methods import methods_paragraph
from fracturebook.cohort.models import build_models
from fracturebook.evaluation.cluster import cluster
from fracturebook.papers import shared
from fracturebook.papers.comparison import files, regression, scores, sections, use
from fracturebook.papers.comparison.checklist import checklist
from fracturebook.paths import HOME
from fracturebook.report import Chapter
from fracturebook.report.export import export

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
    score=score,
)
second = load_second(validate, cohort, missing=missing, keep=keep) if validate else None
reading = shared.how_it_was_read(cohort)
report.show(reading)

# %%
names = choose_models(models, matched=cohort.sets is not None, timed=horizon is not None)
reference = names[0]
sizes = {"trees": trees, "evaluations": evaluations, "rows": rows, "kernel_rows": kernel_rows}
contenders = build_models(names, seed, **sizes)
score_rivals = scores.score_models(cohort, contenders[reference])
protocol = {"n_splits": folds, "n_repeats": repeats, "seed": seed, "threshold": threshold, "keep_going": True}

# %%
with cluster(scheduler, sections.needs_workers(names, cohort)):
    result = evaluation.cross_validate(contenders, cohort, progress=print, **protocol)
    scored = evaluation.cross_validate(score_rivals, scores.with_scores(cohort), **protocol)
    result = scores.joined(result, scored, cohort)
    best = use.best_model(result, contenders)
    leaning = list(use.leaning(cohort, result, contenders, best, seed))
    if second:
        outside = sections.validated(contenders, cohort, second, result.threshold, seed, print)
        both = scores.with_scores(cohort), scores.with_scores(second)
        scored_outside = sections.validated(score_rivals, *both, result.threshold, seed)
        outside = scores.joined(outside, scored_outside, second)

# %%
answer = [cohort.describe(), conclusions.conclusion(result, reference)]
if second:
    answer += ["**In the second cohort:**", conclusions.conclusion(outside, reference)]
report.conclude(*answer)

# %% [markdown]
# ## Before you trust this
#
# - **Was each predictor known at the time of prediction?** Anything recorded after the event, or because of it, makes a
#   model look better than it can be in use. Only blatant cases are caught. Leave such a column out with `--drop`.
# - This is research software, not a clinical tool.
#
# ## The people

# %%
smallest = 0 if show_small_counts else SMALLEST_COUNT
people = list(sections.people(cohort, result, reference, smallest))
report.show(people)

# %% [markdown]
# ## The models
#
# *AUC* is how often a person with the outcome gets a higher risk than one without. The *Brier score* is the squared error
# of the risks, and should be below that of no predictors. The *calibration slope* should be 1 and the *intercept* 0.

# %%
leaders = list(dict.fromkeys([reference, best]))
performance = [
    *sections.performance(cohort, result, reference),
    *scores.against_scores(cohort, result, scored, reference),
    *use.calibration(cohort, result, leaders),
    *use.acting(cohort, result, threshold),
    *use.by_subgroup(cohort, result, by, leaders),
    *leaning,
]
if second:
    there = " in the second cohort"
    performance += [
        *sections.second_cohort(second, outside, reference, smallest),
        *scores.against_scores(second, outside, scored_outside, reference, there),
        *use.calibration(second, outside, leaders, there),
        *use.acting(second, outside, threshold, there),
        *use.by_subgroup(second, outside, by, leaders, there),
    ]
report.show(performance)

# %% [markdown]
# ## Odds ratios

# %%
odds = list(regression.odds_ratios(cohort, seed, smallest))
report.show(odds)

# %% [markdown]
# ## The final model

# %%
final = final_model(cohort)
equation = list(regression.final_equation(cohort, final, smallest))
report.show(equation)

# %% [markdown]
# ## Methods

# %%
done = {"threshold": threshold, "by": by, "validated": bool(second)}
methods = [
    methods_paragraph(cohort, result, seed=seed, sizes=sizes, has_odds_ratios=len(odds) > 1, **done),
    checklist(**done),
]
report.show(methods)

# %%
if out:
    folder = Path(out)
    files.write_columns(cohort, folder)
    files.write_model(final, folder)
    files.write_results(cohort, result, reference, identifier, folder)
    if second:
        files.write_results(second, outside, reference, identifier, folder, "validation_")
    manuscript = {
        "The answer": answer,
        "Methods": methods,
        "The people": people,
        "The models": performance,
        "Odds ratios": odds,
        "The final model": equation,
        "How the file was read": reading,
    }
    export(manuscript, f"Models compared on {cohort.name}", folder)
