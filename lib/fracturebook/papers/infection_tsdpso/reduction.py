"""The paper's Fig. 3: how many components the models need, and how much of the variance they hold."""

from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.utils.parallel import Parallel, delayed

from fracturebook.data import Cohort
from fracturebook.papers.infection_tsdpso.protocol import Protocol
from fracturebook.papers.infection_tsdpso.scores import each_model
from fracturebook.report import Picture, Table, figures, point_values, scales

WIDTHS = (2, 5, 9, 22, 50, 97)


def errors_by_width(protocol: Protocol, cohort: Cohort) -> pd.DataFrame:
    """Each model's test error, with a row for each number of components."""
    widths = [width for width in WIDTHS if width <= max(cohort.X.shape[1], 2)]
    runs = Parallel(-1)(delayed(replace(protocol, width=width).run)(cohort, protocol.seed) for width in widths)
    return pd.DataFrame([1 - each_model(run.y_test, run.test_risks)["Accuracy"] for run in runs], index=widths)


def figure_3(errors: pd.DataFrame, variance: np.ndarray, cohort: Cohort) -> Picture:
    """`errors` are from `cohort`, and `variance` is each component's share."""
    each = pd.Series(variance, range(1, len(variance) + 1))
    panels = [
        figures.lines(errors, "A to E: error", "Components", "Test error"),
        figures.lines({"Each": each, "Cumulative": each.cumsum()}, "F: variance", "Component", "Share of variance"),
    ]
    return Picture("Fig. 3", panels, f"The errors are on {len(cohort.y):,} patients.", cohort)


def top_nine(variance: np.ndarray, cohort: Cohort) -> Table:
    """The first nine components' share of all the variance, and of that which was kept."""
    of_those_kept = "Top nine: of the 22 alone"
    shares = {"Top nine": variance[:9].sum(), of_those_kept: variance[:9].sum() / variance.sum()}
    return Table(
        "Variance",
        point_values({row: {"Share of variance": share} for row, share in shares.items()}),
        "The paper does not say of what.",
        cohort,
        published_as="Text",
        published_rows={of_those_kept: "Top nine"},
        scales={"Share of variance": scales.SHARE},
    )
