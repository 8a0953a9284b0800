"""Fit a table to the page. One that is too wide for a desk or for paper has its columns set in blocks."""

import re
from html import unescape

PAGE_WIDTH = 85  # in characters, like the widths below
PADDING = 2
SMALL = 0.75  # the width of a character in small print
LONGEST_WORD = 24  # a longer one may be broken
PROSE = 14  # the narrowest column in which several words read well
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
    if _longest_word(cell) > LONGEST_WORD:
        return f'{cell[:3]} class="fb-prose fb-broken"{cell[3:]}'
    return f'{cell[:3]} class="fb-prose"{cell[3:]}' if _is_prose(cell) else cell


def _lines(cell: str) -> list[str]:
    """A cell's text. Small print never wraps, so it is replaced by one word of its width."""
    joined = re.sub(r"<small>(.*?)</small>", lambda small: "_" * round(SMALL * len(small[1])), cell)
    return [unescape(re.sub(r"<[^>]*>", "", line)) for line in joined.split("<br>")]


def _longest_word(cell: str) -> int:
    return max(len(word) for line in _lines(cell) for word in line.split(" "))


def _is_prose(cell: str) -> bool:
    return not cell.startswith('<th scope="col"') and any(line.count(" ") > 2 for line in _lines(cell))


def _width(cell: str) -> int:
    return PADDING + max(min(_longest_word(cell), LONGEST_WORD), PROSE if _is_prose(cell) else 0)


def _swiped(table: str) -> str:
    return f'<div class="fb-scroll" tabindex="0">{table}</div>'
