"""The front page's scoreboard, computed from the chapters' claims."""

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


def pages(found: Records, profile: str) -> dict[str, str]:
    """The files that the front page includes, by path: each paper's first claim, and then all of them."""
    headlines = [html.STYLE]
    everything = []
    if profile == "quick":
        headlines.append(html.notice(TOO_SMALL))
    if found["skipped"]:
        headlines.append(
            '<p class="fb-notice">Some public data had not been downloaded, so some sections were not run. '
            "Run <code>fracturebook fetch</code>, then build again.</p>"
        )
    for (chapter, title), group in groupby(found["claims"], lambda claim: (claim["chapter"], claim["title"])):
        claims = list(group)
        page = f"../notebooks/{chapter}.html"
        headlines.append(html.claims_list([claims[0] | {"claim": f"{title}: {claims[0]['claim']}"}], page, False))
        everything.append(f"<h3>{escape(title)}</h3>{html.claims_list(claims, page)}")
    if found["claims"]:
        headlines.append(_evidence(pd.DataFrame(found["claims"])))
    return {"book/scoreboard.html": html.block("".join(headlines)), "book/claims.html": html.block("".join(everything))}


def _evidence(claims: pd.DataFrame) -> str:
    counts = pd.crosstab(claims["title"], claims["basis"].map(KINDS))
    counts = counts.reindex(index=claims["title"].unique(), columns=list(dict.fromkeys(KINDS.values())), fill_value=0)
    own, numbers, others, simulated = counts.sum()
    caption = (
        f"Of {len(claims)} claims, {own} are judged on the paper's own data or test functions, {numbers} on its own "
        f"numbers, {others} on other real people and {simulated} on simulated data."
    )
    return html.captioned(html.panels([figures.stacks(counts, "Claims")], caption), "What the answers rest on", caption)
