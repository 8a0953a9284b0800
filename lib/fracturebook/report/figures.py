"""One figure style. Series differ by dash and marker as well as by colour, so they survive a grey print.

seaborn is imported where it is used, so that a build with nothing to execute does not wait for it.
"""

import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import cycle, islice
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

from fracturebook.metrics import net_benefit, risk_groups, youden

COLOURS = ["#0072B2", "#D55E00", "#009E73", "#000000", "#CC79A7", "#B8860B", "#56B4E9"]  # after Okabe and Ito
DASHES = ["-", "--", "-.", ":", (0, (5, 1)), (0, (3, 1, 1, 1, 1, 1))]
MARKERS = "os^Dvx+P"
HATCHES = ["", "////", "...."]
LONGEST_LABEL = 32
GUIDE: dict[str, Any] = {"color": "0.55", "linewidth": 0.9, "zorder": 0}
STYLE: Any = {
    "font.size": 8.5,
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 9,
    "axes.titleweight": "bold",
    "legend.frameon": False,
    "legend.fontsize": 7.5,
    "legend.handlelength": 3,
    "lines.linewidth": 1.3,
    "lines.markersize": 3.5,
    "svg.fonttype": "none",
    "svg.hashsalt": "fracturebook",  # the same figure is the same file
    "text.parse_math": False,  # a user's $ is not a formula
}


def styles() -> Iterator[dict[str, Any]]:
    for colour, dash, marker in zip(cycle(COLOURS), cycle(DASHES), cycle(MARKERS)):
        yield {"color": colour, "linestyle": dash, "marker": marker}


@contextmanager
def panel(title: str = "", x: str = "", y: str = "", width: float = 3.6, height: float = 2.8) -> Iterator[Axes]:
    """Axes in the book's style, narrow enough for a phone. Labelled series get a legend underneath."""
    with rc_context(STYLE):
        figure = Figure((width, height), layout="constrained")
        axes = figure.subplots()
        axes.set(title=title, xlabel=x, ylabel=y)
        yield axes
        if labels := axes.get_legend_handles_labels()[1]:
            columns = 2 if max(map(len, labels)) < 5.5 * width else 1
            figure.legend(loc="outside lower center", ncols=columns)
            figure.set_figheight(height + 0.16 * -(-len(labels) // columns))
        for axis in (axis for axis in (axes.xaxis, axes.yaxis) if axis.get_scale() == "log"):
            if np.ptp(np.log10(axis.get_view_interval())) < 2:
                axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            axis.set_major_formatter("{x:g}")
            axis.set_minor_formatter(NullFormatter())


def figure_of(axes: Axes) -> Figure:
    figure = axes.get_figure(root=True)
    assert figure is not None
    return figure


def as_svg(figure: Figure) -> bytes:
    """The figure keeps the layout of its first drawing, because laying it out takes longer than drawing it."""
    drawing = io.BytesIO()
    with rc_context(STYLE):
        figure.savefig(drawing, format="svg", metadata={"Date": None, "Creator": None})
    figure.set_layout_engine(None)
    return drawing.getvalue()


def _curve(axes: Axes, values: pd.Series, name: str, **look: Any) -> None:
    """Join the values in their own order, with a gap wherever one is missing."""
    import seaborn as sns

    heights = values.to_numpy(dtype=float)
    missing = ~np.isfinite(heights) | values.index.isna()
    if missing.all():  # seaborn fails on a line with no points
        return
    first_piece = len(axes.lines)
    sns.lineplot(
        x=values.index.to_numpy(),
        y=heights,
        units=missing.cumsum(),
        estimator=None,
        sort=False,
        legend=False,
        markeredgecolor=look["color"],
        markeredgewidth=1,
        ax=axes,
        **look,
    )
    axes.lines[first_piece].set_label(name)


def _name_rows(axes: Axes, names: pd.Index) -> None:
    """Label places 0, 1, 2... from the top. Rows are drawn by place, or seaborn would average those named alike."""
    axes.set_yticks(range(len(names)), [str(name)[:LONGEST_LABEL] for name in names])
    axes.set_ylim(len(names) - 0.4, -0.6)


def lines(
    series: pd.DataFrame | Mapping[str, pd.Series],
    title: str,
    x: str,
    y: str,
    bands: tuple[pd.DataFrame, pd.DataFrame] | None = None,
    guide: str | float | None = None,
    **axis_settings: Any,
) -> Figure:
    """A line per series, against its index. `guide` draws the "diagonal", or a level."""
    with panel(title, x, y) as axes:
        for (name, values), style in zip(series.items(), styles(), strict=False):
            _curve(axes, values, str(name), markevery=1 if len(values) <= 40 else 0.15, **style)
            if bands:
                axes.fill_between(values.index, bands[0][name], bands[1][name], color=style["color"], alpha=0.13, lw=0)
        if isinstance(guide, str):
            axes.axline((0, 0), slope=1, **GUIDE)
        elif guide is not None:
            axes.axhline(guide, **GUIDE)
        if values.index.dtype.kind == "i":
            axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        axes.set(**axis_settings)
    return figure_of(axes)


def bars(table: pd.DataFrame | pd.Series, title: str, x: str) -> Figure:
    """Horizontal bars, a cluster per row."""
    import seaborn as sns

    table = pd.DataFrame(table)
    count = table.shape[1]
    places, columns = np.indices(table.shape)
    with panel(title, x, height=0.9 + len(table) * (0.1 + 0.07 * count)) as axes:
        sns.barplot(
            x=table.to_numpy(dtype=float).ravel(),
            y=places.ravel(),
            hue=columns.ravel(),
            palette=list(islice(cycle(COLOURS), count)),
            orient="y",
            dodge=True,
            errorbar=None,
            saturation=1,
            edgecolor="white",
            linewidth=0,
            legend=False,
            ax=axes,
        )
        for column, name, hatch in zip(axes.containers, table.columns, cycle(HATCHES), strict=False):
            for bar in column:
                bar.set_hatch(hatch)
            if count > 1 and len(column):
                column.set_label(str(name))
        _name_rows(axes, table.index)
    return figure_of(axes)


def stacks(counts: pd.DataFrame, x: str) -> Figure:
    """A bar per row, divided among the columns. Every build draws this one, so it does without seaborn."""
    with panel("", x, width=4.6, height=0.6 + 0.17 * len(counts)) as axes:
        for (name, values), colour, hatch in zip(
            counts.items(), COLOURS[:3] + COLOURS[5:], ["", "xxxx", "....", "////"], strict=False
        ):
            left = counts.cumsum(axis=1)[name] - values
            axes.barh(counts.index, values, left=left, label=str(name), color=colour, hatch=hatch, ec="white", lw=0)
        axes.invert_yaxis()
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    return figure_of(axes)


def intervals(estimates: pd.DataFrame, title: str, x: str, guide: float | None = None, **axis_settings: Any) -> Figure:
    """A dot and whiskers per row, from `ours`, `low` and `high`; several measures get a marker each."""
    rows = estimates.index.unique("row")
    measures = estimates.index.unique("measure")
    with panel(title, x, height=0.9 + len(rows) * (0.13 + 0.08 * len(measures))) as axes:
        for number, (measure, style) in enumerate(zip(measures, styles(), strict=False)):
            part = estimates.xs(measure, level="measure")
            places = rows.get_indexer(part.index) + (number - (len(measures) - 1) / 2) * 0.7 / len(measures)
            axes.hlines(places, part["low"], part["high"], color=style["color"], linewidth=1)
            style["linestyle"] = ""
            axes.plot(part["ours"], places, label=measure if len(measures) > 1 else None, **style)
        if guide is not None:
            axes.axvline(guide, **GUIDE)
        _name_rows(axes, rows)
        axes.locator_params(axis="x", nbins=4)
        axes.set(**axis_settings)
    return figure_of(axes)


def beside_paper(results: pd.DataFrame, title: str) -> Figure:
    """One measure's lines of results.csv: our value and range for each row, with the paper's value marked on it."""
    names = [fill(row, 24, max_lines=2, placeholder="…") for row in results["row"]]
    row_height = 0.3 if any("\n" in name for name in names) else 0.2
    places = np.arange(len(results))
    printed = results["published"]
    theirs = pd.to_numeric(printed.str.lstrip("<>"))
    bounds = printed.str.extract("^([<>])", expand=False).fillna("D")  # a bound points the way that it allows
    with panel(fill(title, 26), height=0.8 + row_height * len(results)) as axes:
        has_ranges = (results["low"] < results["high"]).any()
        axes.hlines(places, results["low"], results["high"], color=COLOURS[0], linewidth=5, alpha=0.3)
        axes.plot(results["ours"], places, "o", color=COLOURS[0], label="Ours, with range" if has_ranges else "Ours")
        for marker in bounds[theirs.notna()].unique():
            label = {"D": "The paper", "<": "The paper: below", ">": "The paper: above"}[marker]
            look: dict[str, Any] = {"color": COLOURS[1], "fillstyle": "none", "markersize": 6, "markeredgewidth": 1.3}
            axes.plot(theirs.where(bounds == marker), places, marker, label=label, **look)
        axes.set_yticks(places, names)
        axes.set_ylim(len(names) - 0.4, -0.6)
        axes.locator_params(axis="x", nbins=4)
    return figure_of(axes)


def spreads(y: np.ndarray, risks: pd.DataFrame, title: str = "Predicted risks") -> Figure:
    """The median and middle half of each model's risks, by outcome. No single person's risk is drawn."""
    import seaborn as sns

    sides = {"With the outcome": risks[y == 1], "Without": risks[y == 0]}
    # Three numbers a model keep this quick on a large cohort.
    quartiles = pd.concat({side: part.quantile([0.25, 0.5, 0.75]) for side, part in sides.items()})
    rows, models = np.indices(quartiles.shape)
    with panel(title, "Risk: median and middle half", height=0.9 + 0.29 * risks.shape[1]) as axes:
        sns.pointplot(
            x=quartiles.to_numpy(dtype=float).ravel(),
            y=models.ravel(),
            hue=quartiles.index.get_level_values(0).to_numpy()[rows.ravel()],
            estimator="median",
            errorbar=("pi", 100),
            orient="y",
            dodge=0.35,
            palette=COLOURS[:2],
            markers=list(MARKERS[:2]),
            markersize=3.5,
            linestyle="none",
            linewidth=1,
            ax=axes,
        )
        axes.legend().remove()  # the panel puts its own underneath
        axes.locator_params(axis="x", nbins=4)
        _name_rows(axes, risks.columns)
    return figure_of(axes)


def correlations(matrix: pd.DataFrame, title: str) -> Figure:
    """A correlation matrix with each value written in, as hundredths."""
    import seaborn as sns

    with panel(title, width=5.8, height=5.4) as axes:
        sns.heatmap(
            matrix.abs().to_numpy(),
            annot=100 * matrix.to_numpy(),
            fmt="z.0f",
            annot_kws={"size": 6.5},
            cmap="Blues",
            vmin=0,
            vmax=1,
            cbar=False,
            square=True,
            xticklabels=False,
            yticklabels=False,
            ax=axes,
        )
        for number in axes.texts:  # seaborn's own choice is faint on the middle blues
            number.set_color("white" if abs(int(number.get_text())) > 55 else "black")
        # Named afterwards, or seaborn would draw the whole figure to see whether the names overlap.
        middles = np.arange(len(matrix)) + 0.5
        axes.set_xticks(middles, matrix.columns, rotation=90)
        axes.set_yticks(middles, matrix.index)
    return figure_of(axes)


def boundary(model: Any, X: np.ndarray, y: np.ndarray, title: str) -> Figure:
    """Two classes in two dimensions, with a kernel model's boundary and its vectors ringed."""
    import seaborn as sns

    across, up = np.meshgrid(*np.linspace(X.min(axis=0), X.max(axis=0), 80).T)
    scores = model.decision_function(np.column_stack([across.ravel(), up.ravel()])).reshape(across.shape)
    with panel(title, "First column", "Second column") as axes:
        for value, marker in enumerate("Po"):
            first, second = X[y == value].T
            look = {"color": COLOURS[value], "marker": marker, "s": 10, "linewidth": 0}
            sns.scatterplot(x=first, y=second, label=f"Class {value}", legend=False, ax=axes, **look)
        axes.plot(*X[model.support_].T, "ko", fillstyle="none", markersize=7, mew=0.8, label="Vectors")
        axes.contour(across, up, scores, [0], colors="black", linewidths=1)
    return figure_of(axes)


def roc(
    y: np.ndarray, risks: pd.DataFrame, title: str = "ROC curve", cuts: bool = False, weights: np.ndarray | None = None
) -> Figure:
    """ROC curves, with each Youden cut-off ringed if `cuts`."""
    from sklearn.metrics import roc_curve  # slow to import, and a build with nothing to execute draws no curve

    curves = {}
    for name, risk in risks.items():
        false, true, _ = roc_curve(y, risk, sample_weight=weights)
        kept = np.unique(np.linspace(0, len(true) - 1, 300).astype(int))  # enough for the eye, and a light page
        curves[name] = pd.Series(true[kept], false[kept])
    figure = lines(curves, title, "1 − specificity", "Sensitivity", guide="diagonal")
    for cut in (youden(y, risk) for _, risk in risks.items() if cuts):
        figure.axes[0].plot(1 - cut.specificity, cut.sensitivity, "ko", fillstyle="none", markersize=9)
    return figure


def calibration(
    y: np.ndarray, risks: pd.DataFrame, title: str = "Calibration", groups: int = 10, weights: np.ndarray | None = None
) -> Figure:
    """Observed against predicted risk, in groups of about equal size."""
    curves = {
        name: risk_groups(y, risk, groups, weights).set_index("expected")["observed"] for name, risk in risks.items()
    }
    return lines(curves, title, "Predicted risk", "Observed share with the outcome", guide="diagonal")


def smooth_calibration(curve: pd.DataFrame, title: str) -> Figure:
    """One model's observed risk `ours`, in its band from `low` to `high`, against the predicted risk."""
    with panel(title, "Predicted risk", "Observed risk") as axes:
        axes.fill_between(curve.index, curve["low"], curve["high"], color=COLOURS[0], alpha=0.18, lw=0)
        axes.plot(curve.index, curve["ours"], color=COLOURS[0])
        axes.axline((0, 0), slope=1, **GUIDE)
    return figure_of(axes)


def decision_curve(
    y: np.ndarray, risks: pd.DataFrame, title: str = "Decision curve", weights: np.ndarray | None = None
) -> Figure:
    """Each model's net benefit, beside that of treating everyone and no one."""
    prevalence = float(np.average(y, weights=weights))
    thresholds = np.linspace(0, min(4 * prevalence, 0.9), 61)[1:]
    with panel(title, "Risk threshold for acting", "Net benefit") as axes:
        for (name, risk), style in zip(risks.items(), styles(), strict=False):
            benefit = net_benefit(y, risk, thresholds, weights)
            _curve(axes, pd.Series(np.asarray(benefit.model), thresholds), str(name), markevery=0.15, **style)
        axes.plot(thresholds, benefit.treat_all, label="Treat everyone", linestyle="--", **GUIDE)
        axes.axhline(0, label="Treat no one", **GUIDE)
        axes.set_ylim(-0.25 * prevalence, 1.05 * prevalence)
    return figure_of(axes)
