"""Numbers and tables as HTML."""

import re
from collections.abc import Iterable, Sequence
from html import escape, unescape
from typing import Any

import numpy as np
import pandas as pd

from fracturebook.report.exhibits import Table
from fracturebook.report.html import RULE, sign
from fracturebook.report.layout import fitted
from fracturebook.report.results import ADJUSTED_P
from fracturebook.report.scales import P_VALUE, Scale
from fracturebook.report.verdicts import HITS, NOT_TESTABLE, last_digit, verdict


def grid(header: Sequence[str], lines: Iterable[tuple[Any, Iterable[str]]]) -> str:
    """A table whose header and row labels are text and whose cells are HTML."""
    head = "".join(f'<th scope="col">{escape(str(name))}</th>' for name in header)
    body = "".join(
        f'<tr><th scope="row">{escape(str(row))}</th><td>{"</td><td>".join(cells)}</td></tr>' for row, cells in lines
    )
    return fitted(f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>")


def plain_table(table: pd.DataFrame) -> str:
    lines = [(row, [escape(cell_text(value)) for value in values]) for row, *values in table.itertuples()]
    return grid([table.index.name or "", *table.columns], lines)


def cell_text(value: Any) -> str:
    return number(value) if isinstance(value, float | int | np.number) else str(value)


def number(value: float | np.number, decimals: int | None = None) -> str:
    """A value that is too small for its decimals gets more, so that only zero is printed as zero.

    >>> number(0.0, 3), number(0.00021, 3), number(0.96, 1)
    ('0.000', '0.0002', '1.0')
    """
    if np.isnan(value):
        return "–"
    text = f"{value:z,.{_decimals([float(value)]) if decimals is None else decimals}f}"
    if value and not text.strip("0."):
        text = np.format_float_positional(float(f"{value:.0e}")) if abs(float(value)) >= 1e-5 else f"{value:.1e}"
    return text.replace("-", "−")


def _decimals(values: Iterable[float]) -> int:
    """Enough decimals for the largest value to show about three digits, and no more than the values have."""
    finite = np.abs([value for value in values if np.isfinite(value)])
    largest = finite.max(initial=0)
    most = sum(1 for limit in (100, 10, 2, 0.05) if largest < limit)  # one more decimal below each
    return next((count for count in range(most) if np.allclose(finite.round(count), finite, 0, 1e-12)), most)


def _p_value(value: float) -> str:
    if value < 1e-4:
        return "&lt;0.0001"
    return number(value, 4 if value < 0.01 else 3)


def _ours(line: Any, column: pd.DataFrame, scale: Scale) -> str:
    """Our number and its range. A column shares its decimals unless it mixes small values with large ones."""
    has_range = line.low < line.high
    if scale.is_p_value:
        text = _p_value(line.ours)
        if has_range and line.high >= 5e-4:
            text += f" <small>({_p_value(line.low)} to {_p_value(line.high)})</small>"
        return text
    alike = column["ours"] if column["ours"].abs().max() < 10 else [line.ours]
    decimals = scale.decimals
    if decimals is None:
        decimals = max(_decimals(alike), len(line.published.partition(".")[2]))
        if has_range and not decimals:
            decimals = _decimals([line.low, line.high])
    text = number(line.ours, decimals)
    return (
        f"{text} <small>({number(line.low, decimals)} to {number(line.high, decimals)})</small>" if has_range else text
    )


def side_by_side(results: pd.DataFrame, table: Table) -> str:
    """Rows by measures. A cell holds the paper's number if there is one, with its verdict, and ours with its range."""
    cells = _cells(results, table)
    lines = [(row, values) for row, *values in cells.itertuples()]
    return grid(["", *cells.columns], lines) + _key(results[results["published"] != ""])


def in_words(results: pd.DataFrame, table: Table) -> pd.DataFrame:
    """The same cells as plain text."""
    return _cells(results, table).map(lambda cell: unescape(re.sub(r"<.*?>", "", re.sub(r"<br>| <small>", "\n", cell))))


def _cells(results: pd.DataFrame, table: Table) -> pd.DataFrame:
    measures = list(results["measure"].unique())
    cells: dict[str, dict[str, str]] = {row: {} for row in results["row"]}
    for measure, column in results.groupby("measure", sort=False):
        for line in column.itertuples():
            text = _ours(line, column, P_VALUE if measure == ADJUSTED_P else table.scale(line.row, measure))
            if line.published:
                theirs = escape(line.published)
                if line.verdict != NOT_TESTABLE:
                    theirs += f"&nbsp;{sign(line.verdict, _rests_on_last_digit(line))}"
                text = f"<small>paper</small>&nbsp;{theirs}<br><small>ours</small>&nbsp;<b>{text}</b>"
            if line.answer:
                text += f"<br><b>{escape(line.answer)}</b>"
            cells[line.row][measure] = text
    lines = {row: [found.get(name, "") for name in measures] for row, found in cells.items()}
    return pd.DataFrame.from_dict(lines, orient="index", columns=measures)


def _rests_on_last_digit(line: Any) -> bool:
    """Whether a match lies outside our range. A single value that rounds to the paper's is a plain match."""
    if line.verdict not in HITS or verdict(line.published, line.low, line.high, line.basis, rounded=False) in HITS:
        return False
    return line.low < line.high or abs(line.ours - float(line.published)) > last_digit(line.published) * 0.5001


def _key(published: pd.DataFrame) -> str:
    """One line that explains the signs which a table uses, and says what could not be tested."""
    if published.empty:
        return ""
    untested = published["verdict"] == NOT_TESTABLE
    signs = {(line.verdict, _rests_on_last_digit(line)) for line in published[~untested].itertuples()}
    parts = []
    for word, starred in sorted(signs, key=lambda used: (used[0] not in HITS, used[1])):
        if starred:
            meaning = "only by allowing one unit of the last digit"
        else:
            meaning = "in our range" if word in HITS else "outside our range"
        parts.append(f"{sign(word, starred)}&nbsp;{word}: {meaning}.")
    columns = published.loc[untested, "measure"].unique()
    if untested.all():
        parts.append("The paper's numbers are for comparison only: not testable here.")
    elif published.loc[~untested, "measure"].isin(columns).any():
        parts.append("No sign: not testable.")
    elif untested.any():
        parts.append(f"{escape(', '.join(columns))}: not testable.")
    return f'<p class="fb-key">{" ".join(parts)} See {RULE}.</p>'
