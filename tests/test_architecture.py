import ast
import re
import subprocess
import sys

import pytest

from fracturebook.paths import HOME, LIBRARY

SHARED = {"errors", "paths", "parameters"}
TABLE = re.findall(r"^\| `(\w+)` \|.*\| (.*) \|$", (HOME / "book/architecture.md").read_text(encoding="utf-8"), re.M)
ALLOWED = {part: set(re.findall(r"`(\w+)`", imports)) for part, imports in TABLE} | {part: set() for part in SHARED}


@pytest.mark.parametrize(
    "path",
    sorted(LIBRARY.rglob("[!_]*.py")) + sorted(LIBRARY.glob("*/__init__.py")),
    ids=lambda path: str(path.relative_to(LIBRARY)),
)
def test_imports_run_one_way(path):
    names = []
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            names += [f"{getattr(node, 'module', '')}.{alias.name}".lstrip(".") for alias in node.names]
    part = path.relative_to(LIBRARY).parts[0].removesuffix(".py")
    assert {name.split(".")[1] for name in names if name.startswith("fracturebook.")} <= {part, *SHARED, *ALLOWED[part]}


@pytest.mark.parametrize(
    ("module", "heavy"), [("models", {"matplotlib", "IPython", "nbformat"}), ("cli", {"numpy", "pandas"})]
)
def test_light_imports_stay_light(module, heavy):
    script = f"import sys, fracturebook.{module}; print(*sys.modules)"
    assert not heavy & set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
