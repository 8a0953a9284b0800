"""The failures that a user can act on. Each message names the cause and the remedy."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad usage or a bad file. The command exits with status 2."""


class RunError(RuntimeError):
    """A notebook, a download or the rendering failed. The command exits with status 1."""


def unknown_name(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a misspelt name, with the nearest real one."""
    spelling = {choice.casefold(): choice for choice in known}
    nearest = get_close_matches(name.casefold(), spelling, n=1)
    hint = f" Did you mean {spelling[nearest[0]]!r}?" if nearest else ""
    listed = ", ".join(list(spelling.values())[:30]) + (", ..." if len(spelling) > 30 else "")
    return InputError(f"There is no {kind} {name!r}.{hint} Choose from: {listed}.")
