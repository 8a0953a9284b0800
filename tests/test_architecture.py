import ast
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest

from fracturebook.paths import HOME, LIBRARY

SHARED = {"errors", "paths", "parameters"}
TABLE = re.findall(r"^\| `(\w+)` \|.*\| (.*) \|$", (HOME / "book/architecture.md").read_text(encoding="utf-8"), re.M)
ALLOWED = {part: set(re.findall(r"`(\w+)`", imports)) for part, imports in TABLE} | {part: set() for part in SHARED}


def imported(*paths):
    nodes = (node for path in paths for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    imports = (node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom))
    return {f"{getattr(node, 'module', '')}.{alias.name}".lstrip(".") for node in imports for alias in node.names}


def test_what_is_imported_is_declared_and_public():
    names = imported(*LIBRARY.rglob("*.py"), *(HOME / "notebooks").glob("*.py"))
    project = tomllib.loads((HOME / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    declared = {
        re.match(r"[\w-]+", line)[0] for line in project["dependencies"] + project["optional-dependencies"]["dask"]
    }
    packages = {name.split(".")[0] for name in names} - {*sys.stdlib_module_names, "fracturebook"}
    owners = packages_distributions()
    assert not [name for name in packages if not declared & {owner.lower().replace("_", "-") for owner in owners[name]}]
    assert {name for name in names if "._" in name} == {"sklearn.utils._safe_indexing"}


@pytest.mark.parametrize(
    "path",
    sorted(LIBRARY.rglob("[!_]*.py")) + sorted(LIBRARY.glob("*/__init__.py")),
    ids=lambda path: str(path.relative_to(LIBRARY)),
)
def test_imports_run_one_way(path):
    names = imported(path)
    part = path.relative_to(LIBRARY).parts[0].removesuffix(".py")
    assert {name.split(".")[1] for name in names if name.startswith("fracturebook.")} <= {part, *SHARED, *ALLOWED[part]}


@pytest.mark.parametrize(
    ("module", "heavy"),
    [
        ("models", {"matplotlib", "IPython", "nbformat"}),
        ("cli", {"numpy", "pandas"}),
        ("cohort", {"sklearn", "scipy.stats", "statsmodels", "xgboost", "matplotlib"}),  # `predict`, and each refusal
    ],
)
def test_light_imports_stay_light(module, heavy):
    script = f"import sys, fracturebook.{module}; print(*sys.modules)"
    assert not heavy & set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
