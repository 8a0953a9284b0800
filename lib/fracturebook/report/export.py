"""A report's exhibits as files for a manuscript: tables as CSV, figures as SVG and PNG, and all of it in Word."""

import re
from collections.abc import Iterable
from pathlib import Path

import pandas as pd
from matplotlib import rc_context

from fracturebook.output.spreadsheets import for_excel
from fracturebook.report import word
from fracturebook.report.exhibits import Exhibit, Listing, Picture, Table
from fracturebook.report.figures import STYLE, as_svg

DOTS_PER_INCH = 300
HEADINGS = {"ours": "estimate"}


def export(sections: dict[str, Iterable[Exhibit]], title: str, folder: Path) -> None:
    """Write tables/, figures/ and report.docx. Files are named after the exhibits, whose names must differ."""
    (folder / "tables").mkdir(exist_ok=True)
    (folder / "figures").mkdir(exist_ok=True)
    document = word.Manuscript(title)
    for heading, exhibits in sections.items():
        document.heading(heading)
        for exhibit in exhibits:
            if isinstance(exhibit, str):
                document.prose(exhibit)
            elif isinstance(exhibit, Picture):
                document.picture(exhibit, _save_panels(exhibit, folder / "figures"))
            elif isinstance(exhibit, Table | Listing):
                text = for_excel(_as_stored(exhibit))
                (folder / "tables" / f"{_file_name(exhibit.name)}.csv").write_text(text, encoding="utf-8", newline="")
                document.table(exhibit)
    document.save(folder / "report.docx")


def _as_stored(exhibit: Table | Listing) -> pd.DataFrame:
    if isinstance(exhibit, Table):
        return exhibit.estimates.rename(columns=HEADINGS).reset_index()
    return exhibit.table.rename_axis(exhibit.table.index.name or "row").reset_index()


def _save_panels(picture: Picture, folder: Path) -> list[Path]:
    """The PNG file of each panel."""
    files = []
    for number, figure in enumerate(picture.panels, 1):
        stem = folder / (_file_name(picture.name) + (f"_{number}" if len(picture.panels) > 1 else ""))
        stem.with_suffix(".svg").write_bytes(as_svg(figure))
        with rc_context(STYLE):
            figure.savefig(stem.with_suffix(".png"), dpi=DOTS_PER_INCH, pil_kwargs={"compress_level": 3})
        files.append(stem.with_suffix(".png"))
    return files


def _file_name(name: str) -> str:
    return re.sub(r"\W+", "_", name.lower()).strip("_")
