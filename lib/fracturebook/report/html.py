"""Prose, tables and figures as HTML that reads the same in the book and in JupyterLab. All text is escaped."""

import base64
import re
from collections.abc import Iterable, Mapping
from html import escape
from pathlib import Path
from typing import Any

from IPython.display import display
from markdown_it import MarkdownIt
from matplotlib.figure import Figure

from fracturebook.report.exhibits import Summary
from fracturebook.report.figures import as_svg
from fracturebook.report.records import KEY

STYLE = f"<style>{Path(__file__).with_name('style.css').read_text(encoding='utf-8')}</style>"
BASES = {
    "own-data": "The paper's own data",
    "arithmetic": "Arithmetic on the paper",
    "simulated": "Simulated data",
    "other-cohort": "Other real people",
    "assumed": "Simulated, on our assumptions",
}
MARKS = {
    **dict.fromkeys(["reproduced", "consistent", "supported", "yes"], ("good", "✓")),
    **dict.fromkeys(["not reproduced", "inconsistent", "not supported", "no"], ("bad", "✗")),
    "partly": ("open", "≈"),
}
RULE = '<a href="../book/verdicts.md">How we judge</a>'  # `runner.outputs` adapts it to each kind of page
_BREAK = re.compile(r"<br>|</(?:t[hd]|li|p|dt|dd|h\d|summary|figcaption)>")
PROSE = MarkdownIt("zero").enable(["emphasis", "backticks", "list", "escape"])  # no links, images or raw HTML


def block(content: str) -> str:
    spaced = _BREAK.sub(r"\g<0> ", content)  # the search index drops tags, and would join the words on either side
    return f'<div class="fb tex2jax_ignore mathjax_ignore">{spaced}</div>'


def show(content: str, opening: str = "", **recorded: Any) -> None:
    """Display HTML. The output carries what is `recorded` for the result files, and any `opening` of the page."""
    metadata: dict[str, Any] = {KEY: recorded} if recorded else {}
    if opening:
        metadata["opening"] = block(opening)
    display({"text/html": block(content)}, raw=True, metadata=metadata)


def prose(text: str) -> str:
    return PROSE.render(text)


def say(text: str) -> None:
    """Display computed prose, with Markdown's emphasis and lists."""
    show(prose(text))


def anchor(name: str) -> str:
    return "fb-" + re.sub(r"\W+", "-", name.lower()).strip("-")


def mark(word: str) -> str:
    """A verdict with a sign, so that it does not rest on colour."""
    tone, symbol = MARKS.get(word, ("open", "○"))
    return f'<span class="fb-{tone}">{symbol}&nbsp;{escape(word)}</span>'


def sign(word: str, starred: bool = False) -> str:
    """A verdict's sign alone, for a table that has a key."""
    tone, symbol = MARKS[word]
    label = f"{word}, by the last digit" if starred else word
    star = "*" if starred else ""
    return f'<span class="fb-{tone}" role="img" aria-label="{label}" title="{label}">{symbol}{star}</span>'


def badge(basis: str, source: str = "") -> str:
    label = f"{BASES[basis]}: {source}" if source else BASES[basis]
    return f'<span class="fb-basis fb-{basis}">{escape(label, quote=False)}</span>'


def captioned(body: str, name: str, caption: str, label: str = "") -> str:
    title = f"<b>{escape(name)}{'' if name.endswith('?') else '.'}</b> {PROSE.renderInline(caption)} {label}"
    return f'<figure id="{anchor(name)}"><figcaption>{title}</figcaption>{body}</figure>'


def fold(body: str, contents: str) -> str:
    return f'<details class="fb-fold"><summary>Show all {contents}</summary>{body}</details>'


def notice(content: str) -> str:
    return f'<p class="fb-notice">{content}</p>'


def summary(parts: Summary) -> str:
    lines = {
        "The patients": parts.patients,
        "The claim": parts.claimed,
        "What we found": parts.found,
        "How sure": parts.how_sure,
        "Main risk of bias": parts.main_bias,
    }
    paragraphs = "".join(
        f"<p><b>{title}</b> <span>{PROSE.renderInline(text)}</span></p>" for title, text in lines.items()
    )
    return f'<div class="fb-summary">{paragraphs}</div>'


def flow(steps: Iterable[str]) -> str:
    boxes = "".join(f"<li>{escape(step)}</li>" for step in steps)
    return f'<ol class="fb-flow">{boxes}</ol>'


def panels(figures: Iterable[Figure], caption: str) -> str:
    """Each figure as an image of its own, so that they sit side by side on a desk and stack on a phone.

    A click enlarges one. A checkbox does that, because some of our pages allow no script.
    """
    images = []
    for figure in figures:
        axes = figure.axes[0]
        against = f"{axes.get_ylabel()} against {axes.get_xlabel()}" if axes.get_ylabel() else axes.get_xlabel()
        alt = ". ".join(part for part in (axes.get_title("left"), against, caption) if part)
        source = base64.b64encode(as_svg(figure)).decode()
        width = round(figure.get_figwidth() * 96)
        height = round(figure.get_figheight() * 96)
        image = f'<img width="{width}" height="{height}" alt="{escape(alt)}" src="data:image/svg+xml;base64,{source}">'
        images.append(f'<label class="fb-panel"><input type="checkbox" aria-label="Enlarge">{image}</label>')
    return f'<div class="fb-panels">{"".join(images)}</div>'


def illustrate(name: str, figures: Iterable[Figure], caption: str) -> None:
    """Display a figure on a page that is not a paper's chapter."""
    show(STYLE + captioned(panels(figures, caption), name, caption))


def answers(claim: Mapping[str, str]) -> str:
    """A claim's two answers, each beside the data that it rests on."""
    bases = " ".join(badge(basis) for basis in claim["numbers_basis"].split(" and ") if basis)
    return (
        f'<span class="fb-answers"><span>Numbers match: {mark(claim["numbers_match"])} {bases}</span> '
        f"<span>Fair test: {mark(claim['fair_test'])} {badge(claim['basis'], claim['source'])}</span></span>"
    )


def claims_list(claims: Iterable[Mapping[str, str]], page: str = "", evidence: bool = True, rules: bool = False) -> str:
    """Claims with our answers, each linked to its evidence on `page`."""
    items = []
    for claim in claims:
        item = f'<a href="{page}#{anchor(claim["see"])}">{escape(claim["claim"])}</a> {answers(claim)} '
        if evidence:
            item += f"<small>{escape(claim['evidence'])} {escape(claim['seeds'])}</small> "
        if evidence and claim["to_settle"]:
            item += f"<small><b>To settle it.</b> {escape(claim['to_settle'])}</small> "
        if rules and claim["rule"]:
            item += f"<small><b>The rule.</b> {escape(claim['rule'])}</small>"
        items.append(f"<li>{item}</li>")
    return f'<ul class="fb-claims">{"".join(items)}</ul>'
