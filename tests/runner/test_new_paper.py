import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from fracturebook.paths import HOME

PAGES = {"current": HOME / "book/new_paper.md", "0.1.0": Path(__file__).with_name("new_paper_0.1.0.md")}


@pytest.mark.parametrize("release", PAGES)
def test_the_page_on_adding_a_paper_can_be_followed(tmp_path, monkeypatch, release):
    for part in ("lib", "book", "data"):
        shutil.copytree(HOME / part, tmp_path / part)
    shutil.copy(HOME / "_config.yml", tmp_path)
    (tmp_path / "notebooks").mkdir()
    # Each file is named in the paragraph before its text.
    page = PAGES[release].read_text(encoding="utf-8")
    for name, text in re.findall(r"`([\w/]+/sixth\.(?:csv|py))`.*?```\w+\n(.*?)```", page, re.S):
        (tmp_path / name).write_text(text, encoding="utf-8")
    toc = (
        (HOME / "_toc.yml").read_text().replace("    chapters:\n", "    chapters:\n      - file: notebooks/sixth\n", 1)
    )
    (tmp_path / "_toc.yml").write_text(toc)

    script = "import sys; from fracturebook.cli import main; sys.exit(main())"
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "lib"))
    subprocess.run([sys.executable, "-c", script, "build", "--only", "sixth"], cwd=tmp_path, check=True)
    line = pd.read_csv(tmp_path / "_build/results.csv").iloc[0]
    assert (line["chapter"], line["published"], line["basis"]) == ("sixth", 0.85, "own-data")
    assert line["verdict"] in ("reproduced", "not reproduced")
    assert "Diabetes can be predicted well" in (tmp_path / "_build/html/book/index.html").read_text(encoding="utf-8")
