import tomllib
from xml.etree import ElementTree

import pandas as pd
import yaml

from fracturebook.paths import HOME
from fracturebook.report import readme

CLAIM = {"chapter": "a", "title": "Bones & <joints>", "numbers_match": "yes", "numbers_basis": "simulated"}
CLAIMS = pd.DataFrame(
    [
        CLAIM | {"claim": "It works", "finding": "It does.", "fair_test": "supported", "basis": "other-cohort"},
        CLAIM | {"claim": "It is fast", "finding": "", "fair_test": "cannot tell", "basis": "assumed"},
    ]
)


def test_the_readme_follows_each_papers_first_claim(tmp_path):
    (tmp_path / ".github").mkdir()
    (tmp_path / "README.md").write_text("Before\n<!-- findings -->\nold\n<!-- end -->\nAfter\n")
    for path, text in readme.outdated(CLAIMS, tmp_path).items():
        path.write_text(text, encoding="utf-8")
    assert "| It works | It does. |\n<!-- end -->\nAfter" in (tmp_path / "README.md").read_text()
    words = "".join(ElementTree.parse(tmp_path / readme.PICTURE).getroot().itertext())
    assert "✓ yes\nSimulated data" in words and "✓ supported\nOther real people" in words
    assert not readme.outdated(CLAIMS, tmp_path)
    assert list(readme.outdated(CLAIMS.replace("supported", "cannot tell"), tmp_path)) == [tmp_path / readme.PICTURE]


def test_the_citation_has_the_projects_version_and_licence():
    project = tomllib.loads((HOME / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    citation = yaml.safe_load((HOME / "CITATION.cff").read_text(encoding="utf-8"))
    assert (citation["version"], citation["license"]) == (project["version"], project["license"])
