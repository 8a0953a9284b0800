"""Put exhibits on a chapter's page. `results` judges them, `html` draws them, and `records` gathers them later."""

from collections.abc import Iterable
from html import escape

import pandas as pd

from fracturebook.data import available
from fracturebook.errors import unknown_name
from fracturebook.parameters import Sizes
from fracturebook.report import figures, html, records, tables
from fracturebook.report.exhibits import Claim, Exhibit, Flow, Listing, Picture, Summary, Table
from fracturebook.report.results import results_of
from fracturebook.report.sources import Origin, source_of
from fracturebook.report.verdicts import CANNOT_TELL, NOT_TESTABLE, across_seeds, numbers_match

TOO_SMALL = (
    "This run is smaller than the book's, so every number is marked not testable and no claim is judged. "
    "The standard profile gives the book's findings."
)


class Chapter:
    """A notebook's page. It keeps nothing from one cell to the next, so any cell can be run again.

    Parameters
    ----------
    name : str
        That of the notebook, and of its file of published numbers.
    title : str
    sizes : Sizes or str
        From `check_parameters`, or just the name of a profile. A run that is too small is not judged.
    cohort : Cohort, Source or str, optional
        What `table` and `claim` are computed from. With none, nothing on the page is labelled with its data.
    """

    def __init__(self, name: str, title: str, sizes: Sizes | str, cohort: Origin | None = None) -> None:
        self.name = name
        self.title = title
        self.cohort = cohort
        self.full_size = sizes.are_full if isinstance(sizes, Sizes) else sizes != "quick"
        opening = html.STYLE if self.full_size else html.STYLE + html.notice(TOO_SMALL)
        html.show(opening, opening=opening)

    def show(self, *exhibits: Exhibit | Iterable[Exhibit]) -> None:
        """Display exhibits, or lists of them. Tables reach results.csv, and claims reach claims.csv."""
        for exhibit in exhibits:
            if isinstance(exhibit, Table):
                self._show_table(exhibit)
            elif isinstance(exhibit, Claim):
                self._show_claim(exhibit, [self.judged(table) for table in exhibit.numbers])
            elif isinstance(exhibit, Listing | Picture | Flow | Summary | str):
                html.show(self._drawn(exhibit))
            else:
                self.show(*exhibit)

    def conclude(self, *exhibits: Summary | Listing | Picture | str) -> None:
        """Display what the page should open with. In JupyterLab it stays here; the book moves it to the top."""
        content = "".join(map(self._drawn, exhibits))
        html.show(content, opening=content)

    def judged(self, table: Table) -> pd.DataFrame:
        """The table's lines of results.csv."""
        return results_of(self.name, table, self.full_size)

    def needs(self, data_set: str, section: str, instead: str = "") -> bool:
        """Whether a public data set is at hand. If it is not, say so here and at the end of the build."""
        if available(data_set):
            return True
        text = (
            f"{escape(section)}: not run, because its data has not been downloaded. "
            f"Run <code>fracturebook fetch</code>, then build again. {escape(instead)}"
        )
        html.show(html.notice(text), skipped=[{"chapter": self.name, "section": section, "data_set": data_set}])
        return False

    def table(self, name: str, estimates: pd.DataFrame, caption: str) -> None:
        """Show a `Table` of the chapter's own cohort."""
        self.show(Table(name, estimates, caption, self._own_cohort()))

    def results(self, name: str, estimates: pd.DataFrame) -> pd.DataFrame:
        """The lines of results.csv that `table` would record."""
        return self.judged(Table(name, estimates, "", self._own_cohort()))

    def claim(self, claim: str, answer: str, evidence: str, see: str, numbers: pd.DataFrame | None = None) -> None:
        """Show a `Claim` about the chapter's own cohort. `numbers` are its lines of `results`."""
        self._show_claim(
            Claim(claim, answer, "", evidence, see, self._own_cohort()), [] if numbers is None else [numbers]
        )

    def _own_cohort(self) -> Origin:
        if self.cohort is None:
            raise ValueError("Give the Chapter its cohort, or show a Table that names its own.")
        return self.cohort

    def _show_table(self, table: Table) -> None:
        results = self.judged(table)
        body = tables.side_by_side(results, table)
        body = html.fold(body, f"{len(results)} numbers") if table.folded else body
        if table.pictured:
            body = self._pictured(results, table) + body
        html.show(
            html.captioned(body, table.name, table.caption, self._badge(table.on)), results=records.lines(results)
        )

    def _pictured(self, results: pd.DataFrame, table: Table) -> str:
        panels = []
        for measure in table.pictured:
            lines = results[results["measure"] == measure]
            if lines.empty:
                raise unknown_name("measure", measure, results["measure"].unique())
            panels.append(figures.beside_paper(lines, measure))
        return html.panels(panels, f"{table.name}, drawn from the numbers below")

    def _show_claim(self, claim: Claim, numbers: list[pd.DataFrame]) -> None:
        source = source_of(claim.on)
        tested = [line for table in numbers for line in table.itertuples() if line.verdict not in ("", NOT_TESTABLE)]
        answer, seeds = across_seeds([claim.answer, *claim.at_other_seeds]) if self.full_size else (CANNOT_TELL, "")
        line = {
            "chapter": self.name,
            "claim": claim.claim,
            "numbers_match": numbers_match(line.verdict for line in tested),
            "fair_test": answer,
            "basis": source.basis,
            "evidence": claim.evidence,
            "rule": claim.rule,
            "numbers_basis": " and ".join(dict.fromkeys(line.basis for line in tested)),
            "to_settle": claim.to_settle if answer == CANNOT_TELL else "",
            "seeds": seeds,
            "finding": claim.finding,
            "source": source.name,
            "see": claim.see,
            "title": self.title,
        }
        html.show(html.claims_list([line], rules=True), claims=[line])

    def _drawn(self, exhibit: Listing | Picture | Flow | Summary | str) -> str:
        if isinstance(exhibit, str):
            return html.prose(exhibit)
        if isinstance(exhibit, Summary):
            return html.summary(exhibit)
        if isinstance(exhibit, Flow):
            return html.captioned(html.flow(exhibit.steps), exhibit.name, exhibit.caption)
        if isinstance(exhibit, Picture):
            body = html.panels(exhibit.panels, exhibit.caption)
            body = html.fold(body, "panels") if exhibit.folded else body
        else:
            body = tables.plain_table(exhibit.table)
            body = html.fold(body, f"{len(exhibit.table)} rows") if exhibit.folded else body
        return html.captioned(body, exhibit.name, exhibit.caption, self._badge(exhibit.on))

    def _badge(self, origin: Origin | None) -> str:
        if origin is None or self.cohort is None:
            return ""
        source = source_of(origin)
        return html.badge(source.basis, source.name)
