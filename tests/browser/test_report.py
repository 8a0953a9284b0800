"""The page that `compare` writes, which allows no script."""

import numpy as np
import pandas as pd
from nbformat import v4

from fracturebook.report import Answer, Chapter, Listing, Table, check, html, with_errors
from fracturebook.runner import standalone_page


def half():
    return Answer(0.5, "It is a half.")


def test_a_report_fits_and_prints_whole(desk, assert_fits, monkeypatch):
    outputs = []
    monkeypatch.setattr(
        html, "display", lambda data, raw, metadata: outputs.append(v4.new_output("display_data", data))
    )
    methods = {f"Method {number}": (-0.5, 0.1) for number in range(12)}
    wide = with_errors({"A cohort with a long name": methods, "Another": methods})
    long_names = pd.DataFrame({"x" * 90: ["y" * 90], "Words": ["many words " * 30]}, index=["z" * 90])
    Chapter("none", "", "standard").show(
        Table("Wide", wide, "", "simulated", folded=True, pictured=["Method 0", "Method 1"]),
        Listing("Long names", long_names, ""),
    )
    check(None, half)
    outputs.append(v4.new_output("display_data", {"text/html": pd.DataFrame(np.eye(18) / 3)._repr_html_()}))
    heading = v4.new_markdown_cell("## Appendix", metadata={"tags": ["appendix"]})
    desk.set_content(standalone_page(v4.new_notebook(cells=[heading, v4.new_code_cell(outputs=outputs)]), "Report"))

    assert not desk.locator("table").first.is_visible()
    assert_fits(desk)
    assert set(methods) <= set(desk.locator("th").all_text_contents())
