"""Numbers and tables as HTML."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from fracturebook.report.exhibits import Table
from fracturebook.report.html import mark
from fracturebook.report.results import ADJUSTED_P
from fracturebook.report.scales import P_VALUE, Scale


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
        return f"{text} <small>({line.low:.3f} to {line.high:.3f})</small>" if has_range and line.high >= 5e-4 else text
    alike = column["ours"] if column["ours"].abs().max() < 10 else [line.ours]
    decimals = scale.decimals or max(_decimals(alike), len(line.published.partition(".")[2]))
    if has_range and not decimals:
        decimals = _decimals([line.low, line.high])
    text = number(line.ours, decimals)
    return (
        f"{text} <small>({number(line.low, decimals)} to {number(line.high, decimals)})</small>" if has_range else text
    )


def side_by_side(results: pd.DataFrame, table: Table) -> str:
    """Rows by measures. A cell holds the paper's number if there is one, ours with its range, and the verdict."""
    measures = list(results["measure"].unique())
    cells: dict[str, dict[str, str]] = {row: {} for row in results["row"]}
    for measure, column in results.groupby("measure", sort=False):
        for line in column.itertuples():
            text = _ours(line, column, P_VALUE if measure == ADJUSTED_P else table.scale(line.row, measure))
            if line.published:
                text = f"<small>paper</small> {escape(line.published)}<br><small>ours</small> <b>{text}</b>"
                text += f"<br>{mark(line.verdict)}"
            if line.answer:
                text += f"<br><b>{escape(line.answer)}</b>"
            cells[line.row][measure] = text
    return grid(["", *measures], {row: [found.get(name, "") for name in measures] for row, found in cells.items()})
