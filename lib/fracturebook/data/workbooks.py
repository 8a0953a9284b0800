"""The cells of an Excel workbook, with the types that it gives them."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

import numpy as np
import pandas as pd
from python_calamine import CalamineSheet, load_workbook

from fracturebook.data.layout import HEAD_ROWS, check_size, header_row
from fracturebook.data.values import as_text
from fracturebook.errors import InputError

EMPTY_CELLS = 1_000_000  # in wholly empty rows and columns, that any sheet may have; calamine spends 32 bytes on each
FILLED_CELL = re.compile(rb' r="([A-Z]+)(\d+)"[^>]*(?<!/)>(?!</)')


def read_workbook(path: Path) -> pd.DataFrame:
    """The cells under the header of the one visible sheet that holds a table. Error cells are empty."""
    with ZipFile(path) as archive, load_workbook(path) as workbook:
        check_size(path, sum(part.file_size for part in archive.infolist()), "bytes")
        sheets = {}
        for name, part in _visible_sheets(archive):
            _check_extent(archive.read(part), f"Sheet {name!r} of {path.name}")
            sheets[name] = _cells(workbook.get_sheet_by_name(name, load_merged_cells=True))
    tables = [name for name, (cells, _) in sheets.items() if min(cells.shape) > 1]
    if len(tables) > 1:
        raise InputError(
            f"{path.name} has tables on sheets {tables}. Hide the others, or save the cohort's sheet on its own."
        )
    cells, merged_down = sheets[tables[0] if tables else max(sheets, key=lambda name: sheets[name][0].size)]

    head = [["" if cell is None else as_text(cell) for cell in row] for row in cells.head(HEAD_ROWS).to_numpy()]
    header = cells.index[header_row(head, path)]
    header = merged_down.get(header, header)  # a header of two tiers ends with its lower one
    return cells.loc[header + 1 :].set_axis(cells.loc[header], axis=1)


def _cells(sheet: CalamineSheet) -> tuple[pd.DataFrame, dict[int, int]]:
    """A sheet without its empty rows and columns, and the last row of the merged cells that start in each row."""
    rows = sheet.to_python(skip_empty_area=False, empty_as_none=True)
    merged_down: dict[int, int] = {}
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        covered = rows[top : bottom + 1]
        if covered and left < len(covered[0]) and covered[0][left] is not None:
            for row in covered:
                row[left] = covered[0][left]
            merged_down[top] = max(merged_down.get(top, top), top + len(covered) - 1)
    grid = np.array(rows, dtype=object, ndmin=2)
    filled = pd.notna(grid)
    kept_rows = np.flatnonzero(filled.any(axis=1))
    kept_columns = np.flatnonzero(filled.any(axis=0))
    return pd.DataFrame(grid[np.ix_(kept_rows, kept_columns)], index=kept_rows, dtype=object), merged_down


def _visible_sheets(archive: ZipFile) -> Iterator[tuple[str, str]]:
    """Each visible worksheet's name and its part of the archive."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.attrib["Target"] for link in links if link.attrib["Type"].endswith("/worksheet")}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet"):
        link = next(value for key, value in sheet.items() if key.endswith("}id"))
        if link in targets and sheet.get("state", "visible") == "visible":
            yield sheet.attrib["name"], "xl/" + targets[link].removeprefix("/xl/")


def _check_extent(xml: bytes, sheet: str) -> None:
    """Name a far-off cell before calamine fills the whole rectangle up to it, which can take gigabytes."""
    columns: dict[bytes, bytes] = {}
    rows: dict[bytes, bytes] = {}
    step = 1_000_000  # bytes at a time, with an overlap so that no tag is cut
    for start in range(0, len(xml), step):
        for column, row in FILLED_CELL.findall(xml, start, start + step + 200):
            columns[column] = row
            rows[row] = column
    if not rows:
        return
    last_row = max(rows, key=int)
    last_column = max(columns, key=_column_number)
    height = int(last_row)
    width = _column_number(last_column)
    used = len(rows) * len(columns)
    if height * width - used > max(used, EMPTY_CELLS):
        far_below = height / len(rows) > width / len(columns)
        cell = rows[last_row] + last_row if far_below else last_column + columns[last_column]
        raise InputError(
            f"{sheet} has something in cell {cell.decode()}, far from the table. "
            f"Delete that {'row' if far_below else 'column'}, or copy the table to a new workbook."
        )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
