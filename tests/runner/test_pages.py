from pathlib import Path

import pandas as pd
from nbformat import v4

from fracturebook import runner
from fracturebook.cli import main
from fracturebook.report import html
from fracturebook.runner.opening import with_opening
from fracturebook.runner.outputs import for_page
from fracturebook.runner.rendering import OUTDATED

APPENDIX = '\n# %% [markdown] tags=["appendix"]\n# ## Appendix\n'
HEADINGS = "\n# %% [markdown]\n# #### My note\n#\n# # A second title\n#\n# ###### Deeper\n"


def page(name):
    return Path(f"_build/html/notebooks/{name}.html").read_text(encoding="utf-8")


def test_building_one_chapter_keeps_the_others_and_takes_any_heading(home, capsys, monkeypatch):
    toy = home / "notebooks/toy.py"
    other = home / "notebooks/other.py"
    other.write_text(toy.read_text().replace('"toy"', '"other"') + APPENDIX + HEADINGS)
    with (home / "_toc.yml").open("a") as contents:
        contents.write("  - file: notebooks/other\n")
    with monkeypatch.context() as patched:
        patched.setattr(runner, "render_book", lambda *given: given[-1].mkdir())  # slow; the last build renders
        assert main(["build", "--only", "other"]) == 0
        assert "toy: left out" in capsys.readouterr().out
        assert pd.read_csv("_build/results.csv")["chapter"].tolist() == ["other"]
        assert main(["build", "--only", "toy"]) == 0
        assert "other: kept\n" in capsys.readouterr().out

        other.write_text(other.read_text().replace("# # Toy", "# # Retitled"))
        assert main(["build", "--only", "toy"]) == 0
        assert "other: kept\n" in capsys.readouterr().out

    other.write_text(other.read_text().replace("size: Count = 1", "size: Count ="))
    assert main(["build", "--only", "toy"]) == 0
    assert "other: kept, but out of date" in capsys.readouterr().out
    assert OUTDATED in page("other")
    assert OUTDATED not in page("toy")
    for file in ("results.csv", "claims.csv"):
        assert pd.read_csv(f"_build/{file}")["chapter"].tolist() == ["toy", "other"]
    folded = page("other").partition('<details class="fb-appendix">')[2].partition("</details>")[0]
    assert all(heading in folded for heading in ("My note", "A second title", "Deeper"))


def test_findings_open_the_page_and_stay_last_in_the_notebook():
    finding = v4.new_output("display_data", {"text/html": "Finding."}, metadata={"opening": "Finding."})
    claim = v4.new_output("display_data", {"text/html": "Claim, with its rule."}, metadata={"opening": "Claim."})
    notebook = v4.new_notebook(cells=[v4.new_markdown_cell("# Title"), v4.new_code_cell(outputs=[finding, claim])])
    title, opening, last = with_opening(notebook).cells
    assert title.source == "# Title"
    assert opening.outputs[0].data["text/html"] == "Finding.Claim."
    assert last.outputs == [claim]
    assert notebook.cells[-1].outputs == [finding, claim]


def test_a_link_to_the_manual_suits_its_page():
    assert for_page(html.RULE, in_book=True) == '<a href="../book/verdicts.html">How we judge</a>'
    assert for_page(html.RULE, in_book=False) == "“How we judge” in the book"


def test_a_plain_frame_is_drawn_as_a_table_and_keeps_its_size():
    drawn = for_page(pd.DataFrame({"<b>": range(100)})._repr_html_(), in_book=True)
    assert '<div class="fb-scroll"' in drawn and "&lt;b&gt;" in drawn and "100 rows" in drawn
