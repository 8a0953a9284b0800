"""Prose, tables and figures as HTML that reads the same in the book and in JupyterLab. All text is escaped."""

import base64
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import display
from markdown_it import MarkdownIt
from matplotlib import rc_context
from matplotlib.figure import Figure

from fracturebook.report.figures import STYLE as FIGURE_STYLE

STYLE = f"<style>{Path(__file__).with_name('style.css').read_text(encoding='utf-8')}</style>"
BASES = {
    "own-data": "The paper's own data",
    "arithmetic": "Arithmetic on the paper",
    "simulated": "Simulated data",
    "other-cohort": "Other real people",
    "assumed": "Simulated, on our assumptions",
}
MARKS = {
    **dict.fromkeys(["reproduced", "consistent", "supported", "yes"], ("good", "✓")),
    **dict.fromkeys(["not reproduced", "inconsistent", "not supported", "no"], ("bad", "✗")),
    "partly": ("open", "≈"),
}
_PROSE = MarkdownIt("zero").enable(["emphasis", "backticks", "list", "escape"])  # no links, images or raw HTML


def block(content: str) -> str:
    return f'<div class="fb tex2jax_ignore mathjax_ignore">{content}</div>'


def show(content: str, **options: Any) -> Any:
    return display({"text/html": block(content)}, raw=True, **options)


def prose(text: str) -> str:
    return _PROSE.render(text)


def say(text: str) -> None:
    """Display computed prose, with Markdown's emphasis and lists."""
    show(prose(text))


def anchor(name: str) -> str:
    return "fb-" + re.sub(r"\W+", "-", name.lower()).strip("-")


def mark(word: str) -> str:
    """A verdict with a sign, so that it does not rest on colour."""
    tone, sign = MARKS.get(word, ("open", "○"))
    return f'<span class="fb-{tone}">{sign}&nbsp;{escape(word)}</span>'


def badge(basis: str, source: str = "") -> str:
    return f'<span class="fb-basis fb-{basis}">{BASES[basis]}{": " * bool(source)}{escape(source)}</span>'


def captioned(body: str, name: str, caption: str, label: str = "") -> str:
    title = f"<b>{escape(name)}{'' if name.endswith('?') else '.'}</b> {_PROSE.renderInline(caption)} {label}"
    return f'<figure id="{anchor(name)}"><figcaption>{title}</figcaption>{body}</figure>'


def fold(body: str, contents: str) -> str:
    return f"<details><summary>Show all {contents}</summary>{body}</details>"


def grid(header: Sequence[str], lines: Mapping[Any, Iterable[str]]) -> str:
    """A table whose header and row labels are text and whose cells are HTML."""
    head = "".join(f'<th scope="col">{escape(str(name))}</th>' for name in header)
    body = "".join(
        f'<tr><th scope="row">{escape(str(row))}</th><td>{"</td><td>".join(cells)}</td></tr>'
        for row, cells in lines.items()
    )
    table = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    return f'<div class="fb-scroll" tabindex="0">{table}</div>'


def plain_table(table: pd.DataFrame) -> str:
    def cell(value: Any) -> str:
        return number(value) if isinstance(value, float | int | np.number) else escape(str(value))

    lines = {row: map(cell, values) for row, *values in table.itertuples()}
    return grid([table.index.name or "", *table.columns], lines)


def number(value: float | np.number, decimals: int | None = None) -> str:
    if np.isnan(value):
        return "–"
    return f"{value:z,.{_decimals([float(value)]) if decimals is None else decimals}f}".replace("-", "−")


def _decimals(values: Iterable[float]) -> int:
    """Enough decimals for the largest value to show about three digits, and no more than the values have."""
    finite = np.abs([value for value in values if np.isfinite(value)])
    largest = finite.max(initial=0)
    most = 0 if largest >= 100 else 1 if largest >= 10 else 2 if largest >= 2 else 3 if largest >= 0.05 else 4
    return next((count for count in range(most) if np.allclose(finite.round(count), finite, 0, 1e-12)), most)


def _ours(line: Any, column: pd.DataFrame) -> str:
    """Our number and its range. A column shares its decimals unless it mixes small values with large ones."""
    if line.measure.split()[-1] == "p":
        text = "&lt;0.0001" if line.ours < 1e-4 else number(line.ours, 4 if line.ours < 0.01 else 3)
        return text + (
            f" <small>({line.low:.3f} to {line.high:.3f})</small>" if line.high >= 5e-4 and line.low < line.high else ""
        )
    alike = column["ours"] if column["ours"].abs().max() < 10 else [line.ours]
    decimals = max(_decimals(alike), len(line.published.partition(".")[2])) or (
        _decimals([line.low, line.high]) if line.low < line.high else 0
    )
    decimals = 4 if line.measure.startswith("Brier") else decimals  # a rare outcome's scores differ in the fourth
    limits = f" <small>({number(line.low, decimals)} to {number(line.high, decimals)})</small>"
    return number(line.ours, decimals) + (limits if line.low < line.high else "")


def side_by_side(results: pd.DataFrame) -> str:
    """Rows by measures. A cell holds the paper's number if there is one, ours with its range, and the verdict."""
    measures = list(results["measure"].unique())
    cells: dict[str, dict[str, str]] = {row: {} for row in results["row"]}
    for measure, column in results.groupby("measure", sort=False):
        for line in column.itertuples():
            text = _ours(line, column)
            if line.published:
                text = f"<small>paper</small> {escape(line.published)}<br><small>ours</small> <b>{text}</b>"
                text += f"<br>{mark(line.verdict)}"
            cells[line.row][measure] = text
    return grid(["", *measures], {row: [found.get(name, "") for name in measures] for row, found in cells.items()})


def panels(figures: Iterable[Figure], caption: str) -> str:
    """Each figure as an image of its own, so that they sit side by side on a desk and stack on a phone."""
    images = []
    for figure in figures:
        drawing = io.BytesIO()
        with rc_context(FIGURE_STYLE):
            figure.savefig(drawing, format="svg", metadata={"Date": None, "Creator": None})
        axes = figure.axes[0]
        against = f"{axes.get_ylabel()} against {axes.get_xlabel()}" if axes.get_ylabel() else axes.get_xlabel()
        alt = ". ".join(part for part in (axes.get_title("left"), against, caption) if part)
        source = base64.b64encode(drawing.getvalue()).decode()
        width = round(figure.get_figwidth() * 96)
        images.append(f'<img width="{width}" alt="{escape(alt)}" src="data:image/svg+xml;base64,{source}">')
    return f'<div class="fb-panels">{"".join(images)}</div>'


def illustrate(name: str, figures: Iterable[Figure], caption: str) -> None:
    """Display a figure on a page that is not a paper's chapter."""
    show(STYLE + captioned(panels(figures, caption), name, caption))


def claims_list(claims: Iterable[Mapping[str, str]], page: str = "", evidence: bool = True) -> str:
    """Claims with our answers, each linked to its evidence on `page`."""
    items = "".join(
        f'<li><a href="{page}#{anchor(claim["see"])}">{escape(claim["claim"])}</a>'
        f'<span class="fb-answers"><span>Numbers match: {mark(claim["numbers_match"])}</span>'
        f"<span>Fair test: {mark(claim['fair_test'])}</span>{badge(claim['basis'], claim['source'])}</span>"
        f"<small>{escape(claim['evidence']) * evidence}</small></li>"
        for claim in claims
    )
    return f'<ul class="fb-claims">{items}</ul>'
