"""Check a student's result, and keep the answer out of sight until they ask for it."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from numbers import Real
from textwrap import dedent
from typing import Any

from fracturebook.report import html


@dataclass(frozen=True)
class Answer:
    """The number that an exercise asks for, what it means (as Markdown), and how near to it a student must come."""

    value: float
    explanation: str
    tolerance: float = 0.005


def feedback(mine: object, answer: Answer) -> str:
    """What to tell a student, without giving the answer away.

    >>> feedback(0.7, Answer(0.5, ""))
    'Not yet: 0.7 is too high.'
    """
    if mine is None:
        return "Work it out in the cell above, in place of `None`, and run that cell again."
    if not isinstance(mine, Real) or mine != mine:
        return f"The result should be one number, and yours is of type `{type(mine).__name__}` or missing."
    if abs(float(mine) - answer.value) <= answer.tolerance:
        return f"**Right**: {mine:.4g}."
    return f"Not yet: {mine:.4g} is too {'high' if float(mine) > answer.value else 'low'}."


def check(mine: object, solution: Callable[..., Answer], *objects: Any) -> None:
    """Compare a student's number with `solution(*objects)`. Its code and its explanation are shown folded."""
    answer = solution(*objects)
    code = f"<pre><code>{escape(dedent(inspect.getsource(solution)))}</code></pre>"
    folded = f"<details><summary>Show the answer</summary>{html.prose(answer.explanation)}{code}</details>"
    html.show(html.prose(feedback(mine, answer)) + folded)
