import json

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from fracturebook.cohort import Equation, load_second, predict
from fracturebook.cohort.final import final_model
from fracturebook.cohort.models import build_models
from fracturebook.errors import InputError
from fracturebook.evaluation import validate
from fracturebook.papers.comparison.regression import final_equation

# As a release wrote it. Every later one must read it.
VERSION_1 = {
    "format_version": 1,
    "model": "logistic",
    "outcome": "fracture",
    "event": "1",
    "horizon": 10.0,
    "time": "years",
    "competing": None,
    "strata": None,
    "sampled_on_outcome": False,
    "intercept": -2.0,
    "columns": [
        {"name": "age", "type": "number", "missing_codes": ["-9"]},
        {"name": "sex", "type": "category", "missing_codes": []},
    ],
    "numbers": [{"name": "age", "coefficient": 0.5, "fill": 72, "mean": 70, "scale": 10, "lowest": 50, "highest": 95}],
    "categories": [{"name": "sex", "coefficients": {"F": 0, "M": -1}, "if_missing": -0.3}],
}


@pytest.fixture
def scored(tmp_path):
    def run(text, model=VERSION_1, **options):
        (tmp_path / "model.json").write_text(json.dumps(model))
        (tmp_path / "new.csv").write_text(text)
        return predict(tmp_path / "model.json", tmp_path / "new.csv", **options)

    return run


def test_a_stored_model_worked_by_hand(scored):
    found = scored("SEX;Age;mrn\nm;80;007\nF;-9;1.10\n;120;1.1\n", identifier="mrn")
    assert found["risk"].tolist() == pytest.approx(expit([-2.5, -1.9, 0.2]))
    assert found["note"].tolist() == ["", "age is missing", "age is far outside 50 to 95; sex is missing"]
    assert found["mrn"].tolist() == ["007", "1.10", "1.1"]


@pytest.mark.parametrize(("text", "log_odds"), [("age,sex\n80,F\n", -1.5), ("age,sex\n,M\n", -2.9)])
def test_one_person_alone(scored, text, log_odds):
    assert scored(text)["risk"].item() == pytest.approx(expit(log_odds))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("years,sex\n80,F\n70,X\n", r"needs 'age'(.|\n)*row 2: 'X'"),
        ("age,sex\n800,F\n700,M\n660,F\n", "model's units"),
        ("age,sex\n999,F\n", "--missing 999"),
    ],
)
def test_what_does_not_fit_is_named(scored, text, cause):
    with pytest.raises(InputError, match=cause):
        scored(text)


def test_the_user_can_vouch_for_an_odd_value(scored):
    assert scored("age,sex\n9,F\n", missing=["age=none"])["risk"].item() == pytest.approx(expit(-2 - 61 / 20))


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"format_version": 2}, "Upgrade"), ({"intercept": "x"}, "intercept"), ({"columns": []}, "not a")],
)
def test_a_model_that_cannot_be_read(scored, change, cause):
    with pytest.raises(InputError, match=cause):
        scored("age,sex\n80,F\n", VERSION_1 | change)


@pytest.mark.parametrize("design", ["plain", "timed", "matched", "words only"])
def test_predict_equals_validation(read, people, tmp_path, design):
    generator = np.random.default_rng(0)
    people["pressure"] = [f"{upper}/{upper - gap}" for upper, gap in generator.integers([100, 30], [180, 60], (600, 2))]
    people["site"] = generator.choice(["north", "south", "west", None], 600)
    people["bmi"] = people["bmi"].mask(generator.random(600) < 0.1, -9)
    options = {"missing": ["-9"]}
    if design == "timed":
        people["years"] = generator.exponential(8, 600)
        options |= {"time": "years", "horizon": 5}
    elif design == "matched":
        people = people.assign(fracture=np.arange(600) % 2, pair=np.arange(600) // 2)
        options |= {"strata": "pair"}
    elif design == "words only":
        options |= {"predictors": ["sex,site"]}
    first = read(people[:400], **options)
    people.loc[500:505, "sex"] = None  # a gap that training never saw
    people[400:].iloc[:, ::-1].to_csv(tmp_path / "second.csv", index=False)
    model = Equation.model_validate_json(final_model(first).model_dump_json())
    risks, _ = validate(build_models([model.model], 0), first, load_second(tmp_path / "second.csv", first))
    assert predict(model, tmp_path / "second.csv")["risk"].to_numpy() == pytest.approx(risks[model.model], abs=1e-9)


def test_the_printed_equation_gives_the_models_risk_and_hides_a_rare_level(read, people):
    people.loc[1:2, "sex"] = "Unusual"
    cohort = read(people)
    model = final_model(cohort)
    terms = list(final_equation(cohort, model, 5))[-1].table["Add"].astype(float)
    person = people.iloc[0]
    total = terms["Constant"] + terms[f"sex is {person['sex']}"]
    total += sum(terms[f"{name}, times"] * person[name] for name in ("age", "bmi", "t_score"))
    assert total == pytest.approx(model.log_odds(cohort.X)[0], abs=1e-4)
    assert not any("Unusual" in term for term in pd.Index(terms.index))
