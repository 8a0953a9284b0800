import re
import shutil
import subprocess
import sys

import pandas as pd

from fracturebook.paths import HOME


def test_the_page_on_adding_a_paper_can_be_followed(tmp_path, monkeypatch):
    for part in ("lib", "book", "data"):
        shutil.copytree(HOME / part, tmp_path / part)
    shutil.copy(HOME / "_config.yml", tmp_path)
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", (HOME / "book/new_paper.md").read_text(encoding="utf-8"), re.S))
    (tmp_path / "data/published/sixth.csv").write_text(blocks["text"])
    (tmp_path / "notebooks").mkdir()
    (tmp_path / "notebooks/sixth.py").write_text(blocks["python"])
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
