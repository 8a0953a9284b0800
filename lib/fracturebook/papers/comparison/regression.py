"""The two regressions on everyone: odds ratios to report, and the final model to take away."""

from collections.abc import Iterator

import pandas as pd

from fracturebook.cohort import odds
from fracturebook.cohort.conclusions import REGRESSIONS
from fracturebook.cohort.equation import Equation
from fracturebook.cohort.loading import UserCohort
from fracturebook.data.cohort import escape_markdown
from fracturebook.report import Exhibit, Listing


def odds_ratios(cohort: UserCohort, seed: int, smallest: int) -> Iterator[Exhibit]:
    ratios, notes = odds.odds_ratios(cohort, seed, smallest)
    if len(ratios):
        shown = ratios[["odds_ratio", "low", "high"]].map(_three_digits).set_axis(["Odds ratio", "From", "To"], axis=1)
        shown.insert(0, "For", [_contrast(line, cohort, smallest) for _, line in ratios.iterrows()])
        shown["p"] = ratios["p_value"].map(lambda p: "<0.001" if p < 0.001 else f"{p:.3f}")
        shown.index = pd.Index([cohort.labels.get(name, name) for name in ratios["column"]], name="Predictor")
        model = "logistic regression" if cohort.sets is None else "conditional logistic regression"
        if cohort.follow_up:
            model += " of the outcome by the horizon, weighted for censoring,"
        caption = f"From one unpenalised {model} on everyone, with 95% intervals."
        if count := odds.imputation_count(cohort):
            caption += f" Missing values were imputed {count} times, and the results pooled by Rubin's rules."
        yield Listing("Adjusted odds ratios", shown, caption)
    notes.append("An odds ratio here is an association, not a cause.")
    yield "\n".join(f"- {escape_markdown(note)}" for note in notes)


def _three_digits(value: float) -> str:
    return f"{value:#.3g}".rstrip(".") if value < 999 else f"{value:,.0f}"


def _contrast(line: pd.Series, cohort: UserCohort, smallest: int) -> str:
    values = cohort.X[line["column"]]
    if not line["level"] and values.nunique() == 2:
        return f"{values.max():g}, against {values.min():g}"
    if not line["level"]:
        return f"a rise of {line['step']:,g}"
    is_rare = (values == line["reference"]).sum() < smallest
    return f"{line['level']}, against {'the rest' if is_rare else line['reference']}"


def final_equation(cohort: UserCohort, model: Equation, smallest: int) -> Iterator[Exhibit]:
    """The model in the file's own units, so that a reader can apply it by hand."""
    slopes = {number.name: number.coefficient / number.scale for number in model.numbers}
    constant = model.intercept - sum(slopes[number.name] * number.mean for number in model.numbers)
    lines = [["Constant", f"{constant:.6g}", ""]]
    for number in model.numbers:
        title = cohort.labels.get(number.name, number.name)
        lines.append([f"{title}, times", f"{slopes[number.name]:.6g}", f"use the value {number.fill:.6g}"])
    withheld = False
    for category in model.categories:
        counts = cohort.X[category.name].value_counts()
        if_missing = f"add {category.if_missing:.6g}"
        for level, coefficient in category.coefficients.items():
            if counts[level] < smallest:
                withheld = True
                continue
            lines.append(
                [f"{cohort.labels.get(category.name, category.name)} is {level}", f"{coefficient:.6g}", if_missing]
            )
            if_missing = ""
    table = pd.DataFrame(lines, columns=["Term", "Add", "If it is missing"]).set_index("Term")

    if model.model == "conditional":
        use = "The sum is a score that ranks people within a matched set. It gives no absolute risk."
    else:
        when = f" by time {model.horizon:g}" if model.horizon else ""
        use = f"The risk{when} is 1 / (1 + exp(−sum))."
        if model.sampled_on_outcome:
            use += " These people were sampled on their outcome, so that risk is no population's."
    if withheld:
        use += " Categories that fewer than five people have are only in `model.json`."
    yield (
        f"This is the {REGRESSIONS[model.model]} that was validated above, fitted on everyone. Its light penalty and "
        "its "
        "filling of gaps make it differ a little from the odds ratios. `fracturebook predict model.json FILE --out "
        "risks.csv` applies it. It is for research, not for the care of patients."
    )
    yield Listing("The equation", table, f"Add up the terms that apply. {use}")
