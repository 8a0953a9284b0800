"""Which items of TRIPOD+AI (Collins and others, 2024) a report covers. The wording is ours."""

from collections.abc import Sequence

import pandas as pd

from fracturebook.report import Listing


def checklist(*, by: Sequence[str], threshold: float | None, validated: bool) -> Listing:
    """What the report holds depends on the options that were given."""
    subgroups = "Performance by subgroup" if by else "Nothing: add --by"
    lines = {
        "1 to 4. Title, abstract, background, aims": ("", "All of it"),
        "5, 6. Data and participants": ("", "The source, dates, setting, eligibility and treatments"),
        "7. Preparing the data": ("How the file was read; Methods", "Any cleaning before that"),
        "8. Outcome": ("Its column, and any horizon", "Its definition, who assessed it, and any blinding"),
        "9. Predictors": ("The list", "Why they were chosen, and how and when they were measured"),
        "10. Sample size": ("The size that a regression needs", "How your size came about"),
        "11. Missing data": ("Table 1; Methods", "Why values are missing"),
        "12. Analysis": ("Methods", "Differences between centres, if there are several"),
        "13. Class imbalance": ("Methods", ""),
        "14. Fairness": (subgroups, "Which groups matter, and what you did about them"),
        "15. The model's output": (
            "A risk, and results at your threshold" if threshold else "A risk",
            "Why that threshold" if threshold else "Any threshold: add --threshold",
        ),
        "16. Training against evaluation data": (
            "Table 1 of each cohort" if validated else "",
            "Differences in setting and definitions" if validated else "That there was no second cohort",
        ),
        "17 to 19. Ethics, open science, patients' involvement": ("Software versions", "The rest"),
        "20. Participants": ("Table 1, and the rows left out", "The flow of people before this file"),
        "21. Numbers in each analysis": ("The people; Methods", ""),
        "22. The model in full": ("The equation; model.json", "Terms of use. The other models are not supplied"),
        "23. Performance": ("The models, with intervals", ""),
        "24. Updating": ("", "That there was none"),
        "25 to 27. Interpretation, limits, use": ("", "All of it"),
    }
    table = pd.DataFrame.from_dict(lines, orient="index", columns=["This report gives", "You write"])
    return Listing("TRIPOD+AI", table.rename_axis("Item"), "A guide to the checklist, which does not replace it.")
