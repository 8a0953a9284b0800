import io
import subprocess
import sys

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from sklearn.svm import SVC

from fracturebook.report import figures

NAME = r"Cost in $\nonsense{$"
Y = np.repeat([0, 1], 5)
RISKS = pd.DataFrame({NAME: [0.0, 0.1, 0.2, 0.3, 0.4, 0.35, 0.5, 0.6, 0.7, 0.9], "Other": np.linspace(0.9, 0.1, 10)})
X = RISKS.to_numpy()
KINDS = {
    "lines": lambda: figures.lines(RISKS, NAME, "x", "y", bands=(RISKS - 0.1, RISKS + 0.1)),
    "bars": lambda: figures.bars(RISKS, "Title", "x"),
    "stacks": lambda: figures.stacks(RISKS, "x"),
    "spreads": lambda: figures.spreads(Y, RISKS),
    "correlations": lambda: figures.correlations(RISKS.corr(), "Title"),
    "boundary": lambda: figures.boundary(SVC().fit(X, Y), X, Y, NAME),
    "roc": lambda: figures.roc(Y, RISKS, cuts=True),
    "calibration": lambda: figures.calibration(Y, RISKS, "Title", 2),
    "decision_curve": lambda: figures.decision_curve(Y, RISKS),
}


def legend(figure):
    return [text.get_text() for text in figure.legends[0].get_texts()]


@pytest.mark.parametrize("kind", KINDS)
def test_text_stays_text_and_no_style_leaks(kind):
    before = {key: mpl.rcParams[key] for key in mpl.rcParams if key != "backend"}
    figure = KINDS[kind]()
    assert {key: mpl.rcParams[key] for key in before} == before
    assert figure.axes[0].get_legend() is None
    drawing = io.StringIO()
    with mpl.rc_context(figures.STYLE):
        figure.savefig(drawing, format="svg")
    assert f">{NAME}</text>" in drawing.getvalue()


def test_a_line_keeps_its_order_its_ties_and_its_gaps():
    series = {"Gapped": pd.Series([1, 2, 3, np.nan, 5], [2, 2, 1, 3, 4]), "Empty": pd.Series([np.nan])}
    figure = figures.lines(series, "Title", "x", "y")
    assert [line.get_xydata().tolist() for line in figure.axes[0].lines] == [[[2, 1], [2, 2], [1, 3]], [[4, 5]]]
    assert legend(figure) == ["Gapped"]


def test_lines_differ_in_colour_dash_and_marker():
    looks = [(line.get_color(), line.get_linestyle(), line.get_marker()) for line in KINDS["lines"]().axes[0].lines]
    assert looks == [("#0072B2", "-", "o"), ("#D55E00", "--", "s")]


def test_bars_with_the_same_name_are_not_averaged():
    table = pd.DataFrame({"None": np.nan, "First": [1, 3], "Second": [2, 5]}, index=["Same", "Same"])
    figure = figures.bars(table, "", "")
    assert [list(bars.datavalues) for bars in figure.axes[0].containers] == [[], [1, 3], [2, 5]]
    assert legend(figure) == ["First", "Second"]


def test_spreads_draw_quartiles_and_no_single_person():
    figure = figures.spreads(Y, RISKS[[NAME]])
    drawn = [value for line in figure.axes[0].lines for value in line.get_xdata()]
    assert drawn == pytest.approx([0.6, 0.5, 0.7, 0.2, 0.1, 0.3])
    assert legend(figure) == ["With the outcome", "Without"]


def test_correlations_are_written_with_their_sign():
    figure = figures.correlations(pd.DataFrame([[1, -0.42], [-0.001, 1]]), "")
    assert [text.get_text() for text in figure.axes[0].texts] == ["100", "-42", "0", "100"]


def test_the_front_page_is_drawn_without_importing_seaborn():
    script = (
        "import sys, pandas; from fracturebook import runner; from fracturebook.report import figures, scoreboard;"
        "figures.stacks(pandas.DataFrame({'a': [1]}), ''); sys.exit('seaborn' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
