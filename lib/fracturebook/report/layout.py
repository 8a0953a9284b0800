"""Fit a table to the page. One that is too wide for a desk or for paper has its columns set in blocks."""

import re
from html import unescape

PAGE_WIDTH = 92  # in characters, like the widths below
PADDING = 3
LONGEST_WORD = 24  # a longer one may be broken
SENTENCE = 18  # the narrowest column in which sentences can be read
ROW = re.compile(r"<tr\b.*?</tr>", re.DOTALL)
CELL = re.compile(r"<t[hd]\b.*?</t[hd]>", re.DOTALL)


def fitted(table: str) -> str:
    """An HTML table, ours or pandas's, in as few blocks as fit. Each repeats the row labels and can be swiped."""
    head, _, body = table.partition("</thead>")
    header = [CELL.findall(row) for row in ROW.findall(head)]
    lines = [CELL.findall(row) for row in ROW.findall(body)]
    count = sum(cell.startswith("<td") for cell in lines[0]) if lines else 0
    if not count or "colspan=" in head:  # a heading over several columns cannot be divided
        return _swiped(table)

    # Counted from the right, because a label that spans rows is written only in the first of them.
    rows = header + lines
    widths = [max(_width(row[column - count]) for row in rows) for column in range(count)]
    labels = max(sum(map(_width, row[:-count])) for row in rows)
    return "".join(
        _swiped(
            f"<table><thead>{_rows(header, count, block)}</thead><tbody>{_rows(lines, count, block)}</tbody></table>"
        )
        for block in _blocks(widths, PAGE_WIDTH - labels)
    )


def _blocks(widths: list[int], room: int) -> list[list[int]]:
    """The columns of each block: the fewest blocks that fit, made as even as they can be.

    >>> _blocks([10, 10, 10, 10], 35)
    [[0, 1], [2, 3]]
    """

    def filled(limit: int) -> list[list[int]]:
        blocks = [[0]]
        for column in range(1, len(widths)):
            if sum(widths[blocks[-1][0] : column + 1]) > limit:
                blocks.append([])
            blocks[-1].append(column)
        return blocks

    fewest = filled(room)
    return next((blocks for blocks in map(filled, range(room)) if len(blocks) == len(fewest)), fewest)


def _rows(rows: list[list[str]], count: int, block: list[int]) -> str:
    kept = (row[:-count] + [row[column - count] for column in block] for row in rows)
    return "".join(f"<tr>{''.join(map(_with_wrapping, row))}</tr>" for row in kept)


def _with_wrapping(cell: str) -> str:
    words = _words(cell)
    if max(map(len, words), default=0) > LONGEST_WORD or len(words) > 8:
        return f'{cell[:3]} class="fb-long"{cell[3:]}'
    return cell


def _words(cell: str) -> list[str]:
    """The pieces of a cell that stay on one line."""
    joined = re.sub(r"<small>.*?</small>", lambda small: small[0].replace(" ", "_"), cell)
    return unescape(re.sub(r"<[^>]*>", "", joined.replace("<br>", " "))).split(" ")


def _width(cell: str) -> int:
    words = _words(cell)
    longest = min(max(map(len, words)), LONGEST_WORD)
    return PADDING + max(longest, SENTENCE if len(words) > 8 else 0)


def _swiped(table: str) -> str:
    return f'<div class="fb-scroll" tabindex="0">{table}</div>'
