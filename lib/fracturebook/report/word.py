"""Exhibits in a Word file. Every string goes in as text, never as markup or a field."""

import re
from collections.abc import Sequence
from pathlib import Path

import docx
import pandas as pd
from docx.shared import Inches, Mm, Pt
from docx.text.paragraph import Paragraph

from fracturebook.report import tables
from fracturebook.report.exhibits import Listing, Picture, Table
from fracturebook.report.html import PROSE
from fracturebook.report.results import results_of

NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
TEXT_MM = 170
LETTER_MM = 1.8
PADDING_MM = 4
ROWS_ON_A_PAGE = 25
PANEL_WIDTH = Inches(3)  # two to a line


class Manuscript:
    """An A4 document that grows by one exhibit at a time."""

    def __init__(self, title: str) -> None:
        self.document = docx.Document()
        page = self.document.sections[0]
        page.page_width = Mm(210)
        page.page_height = Mm(297)
        page.left_margin = page.right_margin = Mm(20)
        self.document.core_properties.author = self.document.core_properties.comments = ""
        self.document.styles["Normal"].font.name = "Calibri"
        self.document.add_heading(_legal(title), 0)

    def heading(self, text: str) -> None:
        self.document.add_heading(text, 1)

    def prose(self, markdown: str) -> None:
        in_list = False
        for token in PROSE.parse(markdown):
            if token.type in ("bullet_list_open", "bullet_list_close"):
                in_list = token.type == "bullet_list_open"
            elif token.type == "inline":
                _write(self.document.add_paragraph(style="List Bullet" if in_list else None), token.content)

    def picture(self, picture: Picture, panels: Sequence[Path]) -> None:
        self._caption(picture.name, picture.caption)
        line = self.document.add_paragraph()
        for panel in panels:
            line.add_run().add_picture(str(panel), width=PANEL_WIDTH)

    def table(self, exhibit: Table | Listing) -> None:
        self._caption(exhibit.name, exhibit.caption)
        frame = exhibit.table if isinstance(exhibit, Listing) else tables.in_words(results_of("", exhibit), exhibit)
        lines = [[frame.index.name or "", *frame.columns], *frame.itertuples()]
        texts = [[_legal(tables.cell_text(value)) for value in line] for line in lines]
        grid = self.document.add_table(0, len(lines[0]), "Table Grid")
        for column, width in zip(grid.columns, _widths(texts), strict=True):
            column.width = width
        for number, line in enumerate(texts):
            is_heading = number == 0
            for cell, text in zip(grid.add_row().cells, line, strict=True):
                paragraph = cell.paragraphs[0]
                if is_heading or len(texts) <= ROWS_ON_A_PAGE:
                    paragraph.paragraph_format.keep_with_next = True
                run = paragraph.add_run(text)
                run.font.size = Pt(8)
                if is_heading:
                    run.bold = True
        self.document.add_paragraph()

    def save(self, path: Path) -> None:
        self.document.save(str(path))

    def _caption(self, name: str, caption: str) -> None:
        paragraph = self.document.add_paragraph()
        paragraph.paragraph_format.keep_with_next = True
        paragraph.add_run(f"{name}. ").bold = True
        _write(paragraph, caption)


def _write(paragraph: Paragraph, markdown: str) -> None:
    emphasis = {"strong": False, "em": False}
    for token in PROSE.parseInline(markdown)[0].children or []:
        if token.tag in emphasis:
            emphasis[token.tag] = token.nesting == 1
        elif token.content:
            run = paragraph.add_run(_legal(token.content))
            run.bold = emphasis["strong"]
            run.italic = emphasis["em"]


def _widths(texts: list[list[str]]) -> list[Mm]:
    """Each column gets room for its longest word. What is left of the page goes to those with long lines."""
    cells = pd.DataFrame(texts)
    words = cells.map(lambda text: max(map(len, text.split()), default=0)).max().clip(upper=24) * LETTER_MM + PADDING_MM
    wanted = cells[1:].map(lambda text: max(map(len, text.split("\n")))).max().clip(1, 60) * LETTER_MM + PADDING_MM
    extra = (wanted - words).clip(lower=1)
    widths = words + max(TEXT_MM - words.sum(), 0) * extra / extra.sum()
    return [Mm(width) for width in widths * TEXT_MM / widths.sum()]


def _legal(text: str) -> str:
    return NOT_IN_XML.sub(" ", text)
