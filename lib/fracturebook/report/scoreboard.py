"""The front page's scoreboard, computed from the chapters' claims."""

from html import escape
from itertools import groupby

from fracturebook.report import html
from fracturebook.report.chapter import QUICK
from fracturebook.report.records import Records


def pages(found: Records, profile: str) -> dict[str, str]:
    """The files that the book's prose includes, by path."""
    parts = [html.STYLE]
    if profile == "quick":
        parts.append(f'<p class="fb-notice">{QUICK}</p>')
    if found["skipped"]:
        parts.append(
            '<p class="fb-notice">Some public data had not been downloaded, so some sections were not run. '
            "Run <code>fracturebook fetch</code>, then build again.</p>"
        )
    for (chapter, title), claims in groupby(found["claims"], lambda claim: (claim["chapter"], claim["title"])):
        parts.append(f"<h3>{escape(title)}</h3>{html.claims_list(claims, f'../notebooks/{chapter}.html', False)}")
    return {"book/scoreboard.html": html.block("".join(parts))}
