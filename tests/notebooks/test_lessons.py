"""Use each notebook as a student would in JupyterLab. Slow, so `make notebook-test` runs these, not `make test`."""

import ast
import re

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from scipy.special import expit

from fracturebook.data import published
from fracturebook.errors import InputError
from fracturebook.paths import HOME
from fracturebook.report import html, results
from fracturebook.runner import Book
from fracturebook.runner.pairs import read_pair

PAPERS = sorted(path.stem for path in (HOME / "data/published").glob("*.csv"))
MY_MODEL = """
from sklearn.naive_bayes import GaussianNB
from fracturebook.evaluation import prepared
models["Mine"] = prepared(GaussianNB())
"""
MEASURED = re.compile("second|MiB|time", re.I)


class Lesson:
    """A notebook's cells in one namespace. `edits` adds lines to the cell with each tag."""

    def __init__(self, name, monkeypatch, **edits):
        cells = [cell for cell in read_pair(HOME / "notebooks" / f"{name}.py").cells if cell.cell_type == "code"]
        self.tags = [cell.metadata.get("tags", []) for cell in cells]
        self.sources = [
            "\n".join([cell.source, *(edits[tag] for tag in tags if tag in edits)])
            for cell, tags in zip(cells, self.tags, strict=True)
        ]
        self.namespace = {"__name__": "__main__"}
        monkeypatch.setattr(
            html, "display", lambda data, raw, metadata: self.outputs.append((data["text/html"], metadata))
        )

    def run(self, number):
        self.outputs = []
        *statements, last = ast.parse(self.sources[number]).body
        with parallel_config("sequential"):
            if not isinstance(last, ast.Expr):
                statements.append(last)
            exec(compile(ast.Module(statements, []), f"cell {number}", "exec"), self.namespace)
            if isinstance(last, ast.Expr):
                value = eval(compile(ast.Expression(last.value), f"cell {number}", "eval"), self.namespace)
                self.outputs += [] if value is None else [(repr(value), {})]
        return self.outputs

    def run_all(self):
        return [self.run(number) for number in range(len(self.sources))]


def recorded(cells, kind):
    return [line for cell in cells for _, metadata in cell for line in metadata.get("fracturebook", {}).get(kind, [])]


def not_at_its_link(claim, cells):
    """The decimals and percentages that a claim quotes, but that the table it links to does not record."""
    (target,) = (output for cell in cells for output in cell if f'id="{html.anchor(claim["see"])}"' in output[0])
    lines = pd.DataFrame(recorded([[target]], "results"))
    values = lines[["ours", "low", "high"]].astype(float).abs().stack().tolist()
    values += lines["published"].str.lstrip("<>-").replace("", "nan").astype(float).tolist()
    absent = []
    for quoted, decimals, per_cent in re.findall(r"(\d+(?:\.(\d+)|(?=%)))(%?)", claim["evidence"]):
        near = [value * scale for value in values for scale in ((1, 100) if per_cent else (1,))]
        if not np.isclose(near, float(quoted), rtol=0, atol=0.5001 * 10 ** -len(decimals)).any():
            absent.append(quoted)
    return absent


def without_times(cell):
    words = [re.sub(r'base64,[^"]*|<small>.*?</small>|0x\w+|[-−+\d.,\s]', "", text) for text, _ in cell]
    return words, [line for line in recorded([cell], "results") if not MEASURED.search(line["measure"])]


@pytest.mark.parametrize("name", Book(HOME).chapters)
def test_a_lesson_takes_a_new_model_and_any_cell_can_be_run_again(name, monkeypatch):
    lesson = Lesson(name, monkeypatch, models=MY_MODEL)
    first = lesson.run_all()
    for number, (cell, tags) in enumerate(zip(first, lesson.tags, strict=True)):
        assert cell or {"parameters", "setup", "models"} & set(tags), f"shows nothing:\n{lesson.sources[number]}"
        if "exercise" in tags:
            assert "Work it out" in cell[-1][0].partition("<details>")[0]
    if name in PAPERS:
        lines = pd.DataFrame(recorded(first, "results"))
        assert lines["row"].str.contains("Mine").any()
        assert recorded(first, "claims")[0]["finding"]
        for claim in recorded(first, "claims"):
            assert claim["rule"] and (claim["to_settle"] or claim["fair_test"] != "cannot tell"), claim["claim"]
            assert not not_at_its_link(claim, first), claim["evidence"]
        assert sum("exercise" in tags for tags in lesson.tags) >= 3
    for number in reversed(range(len(first))):  # so that each meets what the later cells left behind
        assert without_times(lesson.run(number)) == without_times(first[number]), lesson.sources[number]


@pytest.mark.parametrize("name", PAPERS)
def test_every_published_result_is_recorded(name, monkeypatch):
    from fracturebook.report import chapter

    reached = set()

    def watched(chapter_name, table, full_size):
        lines = results.results_of(chapter_name, table, full_size)
        reached.update(
            (line.table, table.published_rows.get(line.row, line.row), line.measure) for line in lines.itertuples()
        )
        return lines

    monkeypatch.setattr(chapter, "results_of", watched)
    Lesson(name, monkeypatch).run_all()
    numbers = published(name)
    assert not set(numbers.index[numbers["kind"].isin(results.JUDGED_KINDS)]) - reached


@pytest.mark.parametrize("name", PAPERS)
def test_a_lesson_runs_on_a_users_file(name, monkeypatch, tmp_path):
    generator = np.random.default_rng(0)
    table = pd.DataFrame({f"habit {n}": generator.choice(["No", "Yes"], 300) for n in range(6)})
    table = table.assign(age=generator.integers(20, 90, 300), site=generator.choice(["north", "south", "west"], 300))
    table["density"] = np.where(generator.random(300) < 0.05, np.nan, generator.normal(size=300).round(2))
    table["broke"] = generator.binomial(1, expit((table["age"] - 65) / 20))
    table.assign(patient=np.arange(300) + 7000, died=generator.integers(0, 2, 300)).to_csv(
        tmp_path / "clinic.csv", index=False
    )
    settings = f"data_file = {str(tmp_path / 'clinic.csv')!r}\noutcome = 'broke'"
    with pytest.raises(InputError, match="died"):
        Lesson(name, monkeypatch, parameters=settings).run_all()

    cells = Lesson(name, monkeypatch, parameters=f"{settings}\ndrop = ['died']").run_all()
    page = "".join(text for cell in cells for text, _ in cell)
    assert "The strongest single predictors" in page
    about_the_file = re.findall(r"<figcaption>((?:(?!</figcaption>).)*clinic\.csv.*?)</figcaption>", page)
    assert about_the_file and not [caption for caption in about_the_file if "simulat" in caption.lower()]
    assert "other-cohort" in {line["basis"] for line in recorded(cells, "results")}


@pytest.mark.parametrize("name", Book(HOME).chapters)
def test_a_wrong_parameter_is_refused_in_the_notebook(name, monkeypatch):
    with pytest.raises(InputError, match="Parameter seed"):
        Lesson(name, monkeypatch, parameters="seed = -1").run_all()
