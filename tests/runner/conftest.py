import shutil

import pytest

from fracturebook import commands
from fracturebook.paths import HOME
from fracturebook.runner.pairs import sync

TOY = """# ---
# jupyter:
#   jupytext: {formats: 'ipynb,py:percent', notebook_metadata_filter: profiles}
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   profiles: {standard: {size: 10}}
# ---

# %% [markdown]
# # Toy

# %% tags=["parameters"]
from fracturebook.parameters import Count, Profile

profile: Profile = "quick"
size: Count = 1
double: bool = False

# %%
from fracturebook.report import Chapter, point_values

chapter = Chapter("toy", "Toy", profile, "arithmetic")
chapter.table("Sizes", point_values({"one": {"size": size * (1 + double)}}), "A caption.")
chapter.claim("It is large", "supported", "Evidence.", "Sizes")
chapter.needs("osteoporosis", "Real people")
"""


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A book of one small chapter, which the commands take for their own."""
    home = tmp_path / "a bóok"
    shutil.copytree(HOME / "book/_static", home / "book/_static")
    shutil.copy(HOME / "_config.yml", home)
    (home / "book/index.md").write_text("# Front\n\n```{raw} html\n:file: scoreboard.html\n```\n")
    toc = "format: jb-book\nroot: book/index\nparts:\n- caption: Papers\n  chapters:\n  - file: notebooks/toy\n"
    (home / "_toc.yml").write_text(toc)
    (home / "notebooks").mkdir()
    (home / "notebooks/toy.py").write_text(TOY)
    sync(home / "notebooks/toy.py")
    monkeypatch.setattr(commands, "HOME", home)
    monkeypatch.chdir(tmp_path)
    return home
