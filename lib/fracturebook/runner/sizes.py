"""Check a notebook's parameters from inside it, where no command has done so, and apply its profile."""

from collections.abc import Mapping
from math import inf
from typing import Any

from fracturebook.parameters import Sizes
from fracturebook.paths import HOME
from fracturebook.runner.jobs import convert, declared
from fracturebook.runner.pairs import read_pair

FEWEST_REPEATS = 5


def check_parameters(chapter: str, values: Mapping[str, Any]) -> Sizes:
    """Refuse a parameter of the wrong type or range, and settle the sizes.

    Parameters
    ----------
    chapter : str
        The notebook whose first cell declares the types, and whose header holds the profiles.
    values : dict
        The notebook's `globals()`.

    Returns
    -------
    Sizes
        For each parameter that a profile sets: the notebook's value or, where that is None, the profile's.
    """
    notebook = read_pair(HOME / "notebooks" / f"{chapter}.py")
    types, _ = declared(notebook, chapter)
    given = {name: convert(name, values[name], types, strict=True) for name in types if name in values}
    profiles = notebook.metadata.get("profiles", {})
    sizes = dict(profiles.get(given["profile"], {}))
    for name in {name for profile in profiles.values() for name in profile}:
        if given.get(name) is not None:
            sizes[name] = given[name]
    smallest = profiles.get("quick", {})
    are_full = all(_is_enough(name, sizes[name], smallest[name], profiles["standard"][name]) for name in smallest)
    return Sizes(**sizes, are_full=are_full)


def _is_enough(name: str, value: Any, quick: Any, standard: Any) -> bool:
    """Whether a size is the standard one, or further still from the quick one. A limit of 0 is no limit."""
    if name == "repeats" and value >= FEWEST_REPEATS:  # fewer only widen the ranges
        return True
    if not isinstance(value, int | float) or value == standard or quick == standard:
        return True
    return ((value or inf) > (standard or inf)) == ((standard or inf) > (quick or inf))
