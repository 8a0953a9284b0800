"""What the reference page shows must say what each argument is."""

import importlib
import inspect
import re

import pytest
from sklearn.base import BaseEstimator

from fracturebook.data import Cohort
from fracturebook.paths import HOME

PAGE = (HOME / "book/reference.md").read_text(encoding="utf-8")


def on_the_page():
    for directive, target in re.findall(r"^\.\. auto(\w+):: (\S+)$", PAGE, re.M):
        if directive == "module":
            module = importlib.import_module(target)
            yield from (getattr(module, name) for name in module.__all__)
        else:
            module, _, name = target.rpartition(".")
            yield getattr(importlib.import_module(module), name)


SHOWN = list(on_the_page())
ESTIMATORS = [each for each in SHOWN if inspect.isclass(each) and issubclass(each, BaseEstimator)]
FUNCTIONS = [*filter(inspect.isfunction, SHOWN), *(kind.fit for kind in ESTIMATORS), Cohort.split]


def entries(documented, section):
    """The unindented lines of a numpydoc section."""
    found = re.search(rf"^{section}\n-+\n(.*?)(?:\n\n|\Z)", inspect.cleandoc(documented.__doc__ or ""), re.M | re.S)
    return re.findall(r"^\S.*", found[1], re.M) if found else []


@pytest.mark.parametrize("documented", [*FUNCTIONS, *ESTIMATORS, Cohort], ids=lambda each: each.__qualname__)
def test_each_argument_is_documented_and_no_other(documented):
    names = [name for line in entries(documented, "Parameters") for name in re.findall(r"\w+", line.split(" : ")[0])]
    assert sorted(names) == sorted(inspect.signature(documented).parameters.keys() - {"self"})


@pytest.mark.parametrize("function", FUNCTIONS, ids=lambda each: each.__qualname__)
def test_the_result_is_documented(function):
    assert entries(function, "Returns")


@pytest.mark.parametrize("kind", ESTIMATORS, ids=lambda each: each.__qualname__)
def test_each_estimator_cites_its_method(kind):
    assert entries(kind, "References")
