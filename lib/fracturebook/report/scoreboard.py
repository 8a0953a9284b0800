"""The front page's scoreboard, computed from the chapters' claims."""

from collections.abc import Mapping
from html import escape
from itertools import groupby

import pandas as pd

from fracturebook.report import figures, html
from fracturebook.report.chapter import TOO_SMALL
from fracturebook.report.records import Records

KINDS = {
    "own-data": "The paper's own data",
    "arithmetic": "Its own numbers",
    "other-cohort": "Other real people",
    "simulated": "Simulated data",
    "assumed": "Simulated data",
}
NOT_DOWNLOADED = (
    "Some public data had not been downloaded, so some sections were not run. "
    "Run <code>fracturebook fetch</code>, then build again."
)


def pages(found: Records, profile: str) -> dict[str, str]:
    """The files that the front page includes, by path: each paper's first claim, and then all of them."""
    headlines = [html.STYLE]
    everything = []
    if profile == "quick":
        headlines.append(html.notice(TOO_SMALL))
    if found["skipped"]:
        headlines.append(html.notice(NOT_DOWNLOADED))
    for (chapter, title), group in groupby(found["claims"], lambda claim: (claim["chapter"], claim["title"])):
        claims = list(group)
        page = f"../notebooks/{chapter}.html"
        headlines.append(_headline(claims[0], page))
        everything.append(f"<h3>{escape(title)}</h3>{html.claims_list(claims, page)}")
    if found["claims"]:
        everything.append(_evidence(pd.DataFrame(found["claims"])))
    return {"book/scoreboard.html": html.block("".join(headlines)), "book/claims.html": html.block("".join(everything))}


def _headline(claim: Mapping[str, str], page: str) -> str:
    return (
        f'<div class="fb-headline"><p><a href="{page}"><b>{escape(claim["title"])}</b></a><br>'
        f'<b>The claim.</b> <a href="{page}#{html.anchor(claim["see"])}">{escape(claim["claim"])}</a>: '
        f"{html.mark(claim['fair_test'])} {html.badge(claim['basis'])}<br>"
        f"<b>We found.</b> {escape(claim['finding'] or claim['evidence'])}</p></div>"
    )


def _evidence(claims: pd.DataFrame) -> str:
    counts = pd.crosstab(claims["title"], claims["basis"].map(KINDS))
    counts = counts.reindex(index=claims["title"].unique(), columns=list(dict.fromkeys(KINDS.values())), fill_value=0)
    own, numbers, others, simulated = counts.sum()
    caption = (
        f"Of {len(claims)} claims, {own} are judged on the paper's own data, {numbers} on its own numbers, {others} on "
        f"other real people and {simulated} on simulated data."
    )
    return html.captioned(html.panels([figures.stacks(counts, "Claims")], caption), "What the answers rest on", caption)
