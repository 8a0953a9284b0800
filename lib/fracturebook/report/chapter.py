"""A chapter's page and its record: everything that a notebook shows also reaches results.csv or claims.csv."""

import json
from html import escape
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from fracturebook.data import Cohort, available, published
from fracturebook.report import figures, html
from fracturebook.report.records import KEY, RESULTS
from fracturebook.report.verdicts import NOT_TESTABLE, WORDS, numbers_match, verdict

SHARES = {"auc", "auroc", "accuracy", "f1", "precision", "recall", "sensitivity", "specificity", "p"}
QUICK = (
    "This is a quick run on small samples, so every number is marked not testable and no claim is judged. "
    "The standard profile gives the book's findings."
)


class Chapter:
    """Create one at the top of a notebook: the claims appear there as later cells answer them.

    `cohort` is the data that tables and figures are labelled with, unless a call names another cohort or a bare
    basis, such as "arithmetic", in `on`. A gloss may follow a bare basis, after a colon.
    """

    def __init__(self, name: str, title: str, profile: str, cohort: Cohort | str, badges: bool = True) -> None:
        self.name, self.title, self.cohort, self.badges = name, title, cohort, badges
        self.quick = profile == "quick"
        self._published = published(name)
        self._claims: list[dict[str, str]] = []
        self._lead = "<p>The answers appear here as the cells below run.</p>"
        self._top = html.show(self._opening(), display_id=True)

    def printed(self, table: str, row: str, measure: str) -> str:
        """A published number, as printed."""
        return str(self._published.loc[(table, row, measure), "value"])

    def table(
        self, name: str, estimates: pd.DataFrame, caption: str, on: Cohort | str | None = None, *, folded: bool = False
    ) -> None:
        """Show and record estimates, beside the paper's numbers if `name` is one of its tables."""
        results = self.results(name, estimates, on)
        body = html.side_by_side(results)
        body = html.captioned(
            html.fold(body, f"{len(results)} numbers") if folded else body, name, caption, self._badge(on)
        )
        html.show(body, metadata={KEY: {"results": json.loads(results.to_json(orient="records", double_precision=15))}})

    def results(self, name: str, estimates: pd.DataFrame, on: Cohort | str | None = None) -> pd.DataFrame:
        """The lines of results.csv for these estimates.

        What follows a colon in a table's or a row's name is our own gloss: "Text: ages" is a part of the table "Text".
        """
        basis, table, lines = self._basis(on), self._table(name), []
        full_size = not self.quick and getattr(on or self.cohort, "whole", True)
        for (row, measure), ours in estimates.iterrows():
            key = table, str(row).partition(": ")[0], measure
            known = key in self._published.index
            printed, kind = self._published.loc[key, ["value", "kind"]] if known else ("", "")
            low, high = (ours.get("run_low", np.nan), ours.get("run_high", np.nan)) if known else ours[["low", "high"]]
            low, high = _possible(measure, ours["ours"], low, high)
            # A number that describes the cohort can be checked by arithmetic, but not by a simulator that it fed.
            testable = full_size and (kind in ("result", "exact") or (kind == "input" and basis == "arithmetic"))
            word = verdict(printed, low, high, basis, kind != "exact") if testable or not known else NOT_TESTABLE
            lines.append([self.name, table, str(row), measure, printed, ours["ours"], low, high, basis, word])
            if "p_value" in ours and pd.notna(ours["p_value"]):
                lines.append([self.name, table, str(row), "Adjusted p", "", ours["p_value"], np.nan, np.nan, basis, ""])
        return pd.DataFrame(lines, columns=RESULTS)

    def listing(
        self, name: str, table: pd.DataFrame, caption: str, on: Cohort | str | None = None, *, folded: bool = False
    ) -> None:
        """Show a table of words or descriptions that is not a result. `on=""` leaves it unlabelled."""
        body = html.plain_table(table)
        html.show(
            html.captioned(html.fold(body, f"{len(table)} rows") if folded else body, name, caption, self._badge(on))
        )

    def figure(self, name: str, panels: Figure | list[Figure], caption: str, on: Cohort | str | None = None) -> None:
        body = html.panels(panels if isinstance(panels, list) else [panels], caption)
        html.show(html.captioned(body, name, caption, self._badge(on)))

    def flow(self, name: str, steps: list[str], caption: str) -> None:
        """A flow chart, as text that wraps to any screen."""
        boxes = "".join(f"<li>{escape(step)}</li>" for step in steps)
        html.show(html.captioned(f'<ol class="fb-flow">{boxes}</ol>', name, caption))

    def curves(self, name: str, y: np.ndarray, risks: pd.DataFrame, on: Cohort | str | None = None) -> None:
        """ROC and calibration curves, and the decision curve unless the cohort was sampled on its outcome."""
        panels = [figures.roc(y, risks), figures.calibration(y, risks, groups=min(10, max(len(y) // 20, 2)))]
        caption = "A better model bows further to the top left in the ROC panel, and follows the calibration diagonal."
        if not getattr(on or self.cohort, "sampled_on_outcome", False):
            panels.append(figures.decision_curve(y, risks))
            caption += " It is useful at the thresholds where its net benefit is above both grey lines."
        self.figure(name, panels, caption, on)

    def claim(
        self,
        claim: str,
        fair_test: str,
        evidence: str,
        see: str,
        numbers: pd.DataFrame | None = None,
        on: Cohort | str | None = None,
    ) -> None:
        """Answer one of the paper's claims. `numbers` are its lines of `results`; `see` names its table or figure."""
        answer = {
            "chapter": self.name,
            "claim": claim,
            "numbers_match": numbers_match([] if numbers is None else numbers["verdict"]),
            "fair_test": "cannot tell" if self.quick else fair_test,
            "basis": self._basis(on),
            "source": _gloss(on),
            "evidence": evidence,
            "see": see,
            "title": self.title,
        }
        self._claims = [other for other in self._claims if other["claim"] != claim] + [answer]
        html.show(html.claims_list([answer]), metadata={KEY: {"claims": [answer]}})
        self._show_first(html.claims_list(self._claims))

    def conclude(self, text: str) -> None:
        """On a page that has no claims, open with this answer instead."""
        self._show_first(html.prose(text))

    def needs(self, data_set: str, section: str, instead: str = "") -> bool:
        """Whether a public data set is at hand. If it is not, say so here and at the end of the build."""
        if available(data_set):
            return True
        notice = (
            f"{escape(section)}: not run, because its data has not been downloaded. "
            f"Run <code>fracturebook fetch</code>, then build again. {escape(instead)}"
        )
        skipped = {"chapter": self.name, "section": section, "data_set": data_set}
        html.show(f'<p class="fb-notice">{notice}</p>', metadata={KEY: {"skipped": [skipped]}})
        return False

    def _show_first(self, lead: str) -> None:
        self._lead = lead
        if self._top:
            self._top.update({"text/html": html.block(self._opening())}, raw=True)

    def _table(self, name: str) -> str:
        label = name.partition(": ")[0]
        return label if label in self._published.index.unique("table") else name

    def _opening(self) -> str:
        notice = f'<p class="fb-notice">{QUICK}</p>' if self.quick else ""
        return html.STYLE + notice + self._lead

    def _basis(self, on: Any) -> str:
        source = on or self.cohort
        basis = source.basis if isinstance(source, Cohort) else source.partition(": ")[0]
        if basis not in WORDS:
            raise ValueError(f"The basis {basis!r} is not one of: {', '.join(WORDS)}.")
        return basis

    def _badge(self, on: Cohort | str | None) -> str:
        return (
            ""
            if on == "" or not self.badges
            else html.badge(self._basis(on), getattr(on or self.cohort, "name", _gloss(on)))
        )


def _gloss(on: Cohort | str | None) -> str:
    return on.partition(": ")[2] if isinstance(on, str) else ""


def _possible(measure: str, ours: float, low: float, high: float) -> tuple[float, float]:
    """A t interval can stray past what a share can be. Only p gets a floor, since a row may be a difference."""
    kind = measure.lower().rpartition(" ")[2]
    return np.maximum(low, 0) if kind == "p" else low, np.minimum(high, 1) if kind in SHARES and ours <= 1 else high
