import re
import shlex
import shutil
from pathlib import Path

import docx
import numpy as np
import pandas as pd
import pytest
from xgboost import XGBClassifier

from fracturebook import runner
from fracturebook.cli import main
from fracturebook.cohort import choose_models
from fracturebook.cohort.models import build_models
from fracturebook.evaluation import cross_validate, prepared
from fracturebook.metrics import auc
from fracturebook.output import write_one
from fracturebook.paths import HOME

ODD_NAMES = ["<script>alert(1)</script>", "{{ x }}", "=1+1", "$\\bad{$ *a* \"b\" '''"]


def clinic(seed, size=160):
    generator = np.random.default_rng(seed)
    y = np.resize([1, 0], size)
    table = pd.DataFrame({name: generator.normal(0.6 * y).round(4) for name in ODD_NAMES})
    table["smoker"] = generator.choice(["Yes", "No"], size)
    table["note"] = [f"Secret remark {n}" for n in range(size)]
    return table.assign(patient_id=np.arange(size), pair=np.arange(size) // 2, fracture=np.where(y, "yes", "no"))


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = clinic(0)
    table.loc[4:5, "fracture"] = None
    table.to_csv("clinic.csv", index=False)
    clinic(1).rename(columns=str.upper).replace({"Yes": "YES"}).to_csv("second.csv", index=False, sep=";", decimal=",")


def compare(*options):
    return main(["compare", "clinic.csv", "--outcome", "fracture", "--out", "out", *options])


def test_a_report_with_validation_and_hostile_names():
    before = Path("clinic.csv").read_bytes()
    assert compare("--models", "pcvm", "--drop", "pair", "--validate", "second.csv") == 0
    metrics, predictions = pd.read_csv("out/metrics.csv"), pd.read_csv("out/predictions.csv")
    assert list(metrics)[:5] == ["model", "auc", "auc_low", "auc_high", "brier"]
    assert metrics["model"].tolist() == ["base_rate", "logistic", "pcvm"]
    assert predictions["row"].tolist() == list(range(1, 161))
    assert predictions["logistic"].isna().to_numpy().nonzero()[0].tolist() == [4, 5]
    assert metrics["brier"][1] == pytest.approx(
        ((predictions["logistic"] - predictions["outcome"]) ** 2).mean(), abs=0.01
    )
    assert pd.read_csv("out/validation_metrics.csv")["auc"][1] > 0.7

    report = Path("out/report.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;" in report and "{{ x }}" in report and "logistic regression" in report
    assert "<script" not in report and "Secret" not in report and 'src="http' not in report
    assert pd.read_csv("out/columns.csv", index_col="column").loc["patient_id", "role"] == "identifier"
    assert report.count("Logistic regression has an AUC") == 2
    assert list(metrics)[-2:] == ["error", "answer"] and metrics["answer"].notna().tolist() == [False, False, True]
    assert Path("clinic.csv").read_bytes() == before
    assert not Path("_build").exists()


def test_matched_sets_get_a_conditional_reference_and_no_net_benefit():
    assert compare("--strata", "pair", "--models", "logistic", "--validate", "second.csv") == 0
    for prefix in ("", "validation_"):
        metrics = pd.read_csv(f"out/{prefix}metrics.csv")
        assert metrics["model"].tolist() == ["base_rate", "conditional", "logistic"]
        assert metrics["auc"][0] == 0.5
        assert "net_benefit" not in metrics
    assert pd.read_csv("out/predictions.csv")["conditional"][:2].sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--outcome", "fractur"], "Did you mean 'fracture'"),
        (["--models", "forrest"], "Did you mean 'forest'"),
        (["--models", "conditional"], "--strata"),
        (["--validate", "absent.csv"], "no file"),
        (["--positive", "maybe"], "no value 'maybe'"),
        (["--threshold", "20"], "between 0 and 1"),
        (["--threshold", "0.2", "--strata", "pair"], "no absolute risk"),
        (["--by", "smokr"], "Did you mean 'smoker'"),
        (["--by", "fracture"], "not known at the start"),
        (["--id", "patient"], "patient_id"),
        (["--models", "cox"], "--time"),
        (["--seed", "-1"], "seed"),
        (["--validate", "metrics.csv", "--out", "."], "would overwrite"),
    ],
)
def test_refusals_come_before_any_kernel(monkeypatch, capsys, options, message):
    monkeypatch.delattr(runner, "execute")
    clinic(2).to_csv("metrics.csv", index=False)
    assert compare(*options) == 2
    assert message in capsys.readouterr().err


def test_an_interrupted_run_leaves_the_last_results(monkeypatch):
    def interrupt(job, destination):
        (destination.parent / "metrics.csv").write_text("half")
        raise KeyboardInterrupt

    assert write_one(Path("out"), "metrics.csv", "whole")
    monkeypatch.setattr(runner, "execute", interrupt)
    assert compare() == 1
    assert {path.name: path.read_text() for path in Path("out").glob("[!.]*")} == {"metrics.csv": "whole"}


def test_a_stop_leaves_a_table_that_settles_it(capsys):
    table = clinic(0).drop(columns="pair").assign(died=np.arange(160) % 3 == 0)
    table.loc[:9, "=1+1"] = 999
    table.to_csv("clinic.csv", index=False)
    assert compare() == 2
    assert "--drop died --missing 999" in capsys.readouterr().err
    assert [path.name for path in Path("out").glob("[!.]*")] == ["columns.csv"]
    assert compare("--columns", "out/columns.csv", "--models", "logistic") == 0
    assert "10 (coded 999)" in Path("out/report.html").read_text(encoding="utf-8")


def test_a_chapter_stops_on_the_same_doubts(capsys):
    clinic(0).assign(died=np.arange(160) % 3 == 0).to_csv("clinic.csv", index=False)
    assert (
        main(["run", "diabetes_pcvm", "-p", "data_file", "clinic.csv", "-p", "outcome", "fracture", "--out", "out"])
        == 2
    )
    assert "-p columns" in capsys.readouterr().err
    assert pd.read_csv("out/columns.csv", index_col="column").loc["died", "role"] == "ignored"


def test_every_model_runs_under_a_cap_and_one_failure_spares_the_rest():
    table = clinic(3, 300)
    X, y = table[[*ODD_NAMES, "smoker"]], table["fracture"] == "yes"
    models = build_models(choose_models("", False), 0, trees=10, evaluations=5, rows=150, kernel_rows=100)
    models["xgboost"] = prepared(XGBClassifier(max_depth=-5))
    result = cross_validate(models, X, y, table["pair"], n_splits=2, n_repeats=1, n_jobs=1, keep_going=True)
    assert list(result.failures) == ["xgboost"]
    assert (result.summary(["AUC"])["ours"][1:] > 0.6).all()


def test_a_risk_by_a_horizon():
    table = clinic(0).drop(columns="pair")
    table["years"] = np.resize([1, 2, 3, 9, 8, 7, 4, 12], 160)
    table.assign(died=np.arange(160) % 16 == 1).to_csv("clinic.csv", index=False)
    assert compare("--time", "years", "--horizon", "5", "--competing", "died", "--models", "cox") == 0
    assert pd.read_csv("out/metrics.csv")["model"].tolist() == ["base_rate", "logistic", "cox"]
    assert pd.read_csv("out/predictions.csv")["outcome"].isna().sum() == 10
    report = Path("out/report.html").read_text(encoding="utf-8")
    # 20 fractures at time 1; then 10 of 130 are lost, so each of the next 40 counts for 13/12.
    assert f"risk by time 5 is {(20 + 40 * 13 / 12) / 160:.1%}" in report
    assert "Censored before then: 10." in report and "Numbers at risk" in report


def test_a_report_to_submit_and_a_model_to_take_away():
    table = clinic(0).drop(columns="pair").rename(columns={"{{ x }}": "bell\a"})
    table["@frax"] = (table["=1+1"] * -10).mask(table.index >= 150)
    table.to_csv("clinic.csv", index=False)
    options = "--score", "@frax", "--threshold", "40%", "--by", "smoker", "--id", "patient_id"
    assert compare("--models", "logistic", "--validate", "clinic.csv", *options) == 0
    out = Path("out")

    predictions = pd.read_csv(out / "predictions.csv")
    assert predictions["patient_id"].tolist() == list(range(160))
    assert predictions["'@frax"].isna().sum() == 10
    assert "@frax" not in (out / "model.json").read_text()
    outside = pd.read_csv(out / "validation_metrics.csv", index_col="model")
    assert outside.loc["'@frax", "auc"] == pytest.approx(auc(table["fracture"][:150] == "yes", table["=1+1"][:150]))

    risks = pd.read_csv(out / "validation_predictions.csv")
    found = pd.read_csv(out / "tables/at_the_threshold_in_the_second_cohort.csv", index_col=["row", "measure"])
    sensitivity = (risks["logistic"] >= 0.4)[risks["outcome"] == 1].mean()
    assert found.loc[("logistic", "Sensitivity"), "estimate"] == pytest.approx(sensitivity)
    assert main(["predict", "out/model.json", "clinic.csv", "--out", "risks.csv"]) == 0
    assert pd.read_csv("risks.csv")["risk"].to_numpy() == pytest.approx(risks["logistic"], abs=1e-9)
    assert "/risks.csv" in Path(".gitignore").read_text()
    assert main(["predict", "out/model.json", "clinic.csv", "--out", "second.csv"]) == 2

    document = docx.Document(out / "report.docx")
    assert (
        len(document.tables)
        == len(list(out.glob("tables/*.csv")))
        == (out / "report.html").read_text().count("<figure")
        - len({re.sub(r"_\d$", "", path.stem) for path in out.glob("figures/*.svg")})
    )
    assert len(document.inline_shapes) == len(list(out.glob("figures/*.png")))
    cells = {cell.text for each in document.tables for cell in each.columns[0].cells}
    assert {ODD_NAMES[0], "=1+1", ODD_NAMES[3]} <= cells
    assert "'=1+1" in pd.read_csv(out / "tables/table_1.csv")["Predictor"].tolist()
    methods = next(paragraph.text for paragraph in document.paragraphs if paragraph.text.startswith("We analysed"))
    assert "examined by smoker" in methods
    assert not re.search("imputed|Holm|censoring|Matched|trees", methods)


def test_the_manuals_commands_run():
    page = (HOME / "book/your_cohort.md").read_text(encoding="utf-8")
    shutil.copytree(HOME / "data/public", "data/public")
    for command in re.findall(r"```bash\n(.*?)```", page, re.S):
        assert main(shlex.split(command)[1:]) == 0
    assert pd.read_csv("pima_report/risks.csv")["risk"].mean() == pytest.approx(177 / 532, abs=0.001)
