"""Write the README's findings and its picture from claims.csv, or check that they are current.

python -m fracturebook.report.readme CLAIMS_CSV [--check]
"""

import argparse
import re
import sys
from html import escape
from pathlib import Path

import pandas as pd

from fracturebook.paths import HOME
from fracturebook.report.html import BASES, MARKS

PICTURE = ".github/scoreboard.svg"
SECTION = re.compile(r"(?<=<!-- findings -->\n).*?(?=<!-- end -->)", re.S)
COLOURS = {"good": "#d3ecdc", "bad": "#f7d3c7", "open": "#ececec"}
ROW_HEIGHT = 50


def main_claims(claims: pd.DataFrame) -> pd.DataFrame:
    return claims.drop_duplicates("chapter")


def findings(claims: pd.DataFrame) -> str:
    """A Markdown table of each paper's main claim and what we found."""
    lines = ["| Paper | Its main claim | What we found |", "|---|---|---|"]
    lines += [f"| {line.title} | {line.claim} | {line.finding} |" for line in main_claims(claims).itertuples()]
    return "\n".join(lines) + "\n"


def picture(claims: pd.DataFrame) -> str:
    """The two answers for each main claim, each with its data. Plain SVG, so that it is the same on every machine."""
    main = main_claims(claims)
    height = 36 + ROW_HEIGHT * len(main)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 {height}" font-family="sans-serif" font-size="14">',
        f'<rect width="720" height="{height}" rx="6" fill="white"/>',
        '<text x="270" y="22" font-weight="bold">Do its numbers match?</text>',
        '<text x="498" y="22" font-weight="bold">Does its claim hold?</text>',
    ]
    for number, line in enumerate(main.itertuples()):
        top = 32 + ROW_HEIGHT * number
        parts.append(f'<text x="10" y="{top + 27}">{escape(line.title)}</text>')
        parts += _answer(262, top, line.numbers_match, line.numbers_basis)
        parts += _answer(490, top, line.fair_test, line.basis)
    return "\n".join([*parts, "</svg>"]) + "\n"


def _answer(left: int, top: int, word: str, bases: str) -> list[str]:
    tone, sign = MARKS.get(word, ("open", "○"))
    data = "; ".join(BASES[basis] for basis in bases.split(" and ") if basis)
    return [
        f'<rect x="{left}" y="{top}" width="222" height="{ROW_HEIGHT - 6}" rx="4" fill="{COLOURS[tone]}"/>',
        f'<text x="{left + 8}" y="{top + 19}" font-weight="bold">{sign} {escape(word)}</text>',
        f'<text x="{left + 8}" y="{top + 36}" font-size="11">{escape(data)}</text>',
    ]


def outdated(claims: pd.DataFrame, home: Path) -> dict[Path, str]:
    """The files that differ from what the claims give, with their right text."""
    readme = home / "README.md"
    wanted = {
        readme: SECTION.sub(lambda _: findings(claims), readme.read_text(encoding="utf-8")),
        home / PICTURE: picture(claims),
    }
    return {
        path: text for path, text in wanted.items() if not path.exists() or path.read_text(encoding="utf-8") != text
    }


def main() -> None:
    parser = argparse.ArgumentParser(description="Write the README's findings from a standard build with all its data.")
    parser.add_argument("claims", type=Path)
    parser.add_argument("--check", action="store_true", help="change nothing, and fail if anything differs")
    arguments = parser.parse_args()
    changes = outdated(pd.read_csv(arguments.claims, dtype=str, na_filter=False), HOME)
    if arguments.check and changes:
        sys.exit(f"{' and '.join(path.name for path in changes)} no longer agree with the book. Run `make readme`.")
    for path, text in changes.items():
        draft = path.with_suffix(".draft")
        draft.write_text(text, encoding="utf-8", newline="\n")
        draft.replace(path)


if __name__ == "__main__":
    main()
