"""Matched pairs like those of the hip fracture study. Only ages and T-scores are published; the rest is assumed."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from fracturebook.data.assumptions import Assumption, settle
from fracturebook.data.cohort import Cohort
from fracturebook.data.published import published_table

CATEGORIES = {
    "Socio-demography": "Ethnicity, Low education, Occupation, Marriage, Income, Living arrangement",
    # The results name "major diseases", which the questionnaire does not list. It takes the place of headache.
    "Disease history": "Hypertension, Diabetes, Stroke, Heart disease, Respiratory disease, Arthritis, Osteoporosis, "
    "Liver disease, Cancer, Cataract, Parkinson's disease, Constipation, Weakness, Major disease",
    "Self-assessed health": "Health now, Health against last year, Health against peers",
    "Anthropometry": "Height, Weight, BMI",
    "Health habits": "Smoking, Alcohol, No regular exercise",
    "Diet and medicine": "Vegetarian, Low milk intake, Coffee, Tea, Calcium, Vitamins, Glucosamine, Antihypertensives, "
    "Other heart drugs, Analgesics, Antidiabetics, Psychotropics, Gut drugs, Other drugs, Several drugs",
    "Injuries": "Earlier fracture, Fracture location, Fall at home, Fall outdoors",
    "Environment": "Building type, Several storeys, Stairs in a flight, Stair height, Stair lighting, "
    "Outdoor lighting, Green light duration",
    "Physical function": "ADL difficulty, IADL difficulty, Walking difficulty, Pain on walking",
    "Cognition and other": "Urinary incontinence, Faecal incontinence, Poor vision, Poor hearing, MMSE",
    "Coordination": "Poor coordination",
    "Bone density": "T-score",
}
VARIABLES = [name for names in CATEGORIES.values() for name in names.split(", ")]
CONTINUOUS = {"Income": (20, 5), "Height": (155, 8), "BMI": (24, 3.5), "MMSE": (22, 4)}  # any mean and SD would do
INTERACTING = {"Fall at home": "Walking difficulty", "Smoking": "Low milk intake"}
ASSUMPTIONS = {
    "strong_odds_ratio": Assumption(2.0, 3.0, "of the five variables that join the T-score in the final model"),
    "weak_odds_ratio": Assumption(1.3, 1.8, "of the other ten named variables; the rest have no effect"),
    "exposure": Assumption(0.2, 0.4, "the share of controls with each yes/no factor"),
    "missing_scans": Assumption(0.0, 0.2, "the share with no T-score, among cases and controls alike"),
}

Fixed = Mapping[str, float | None]  # a value for each assumption that is not to be drawn


def named_variables() -> tuple[list[str], list[str]]:
    """The paper's 16 screened variables, and the 6 that stayed."""
    table = published_table("matched_ann", "Text")
    return list(table["Passes the screen"].dropna().index), list(table["In the final model"].dropna().index)


def simulate(
    seed: int, fixed: Fixed | None = None, interaction: float = 0.0, pooled: bool = False
) -> tuple[Cohort, pd.DataFrame]:
    """The pairs, and their ages and sexes. Given who is a case, variables are independent, so log-odds add.

    `interaction` is the log odds ratio that couples each pair in INTERACTING. `pooled` draws T-scores from the
    paper's overall means instead of its means by sex.
    """
    generator = np.random.default_rng(seed)
    assumed = settle(ASSUMPTIONS, fixed, generator)
    text = published_table("matched_ann", "Text")
    sex = np.repeat(["Women", "Men"], 2 * text.loc[["Women", "Men"], "Pairs"].astype(int))
    y = np.resize([1, 0], len(sex))
    sets = np.arange(len(sex)) // 2
    role = np.where(y, "cases", "controls")
    by_sex = text.loc[sex + ", " + role]
    scans = text.loc["All, " + role] if pooled else by_sex

    sixteen, six = named_variables()
    effects = dict.fromkeys(sixteen, assumed["weak_odds_ratio"]) | dict.fromkeys(six, assumed["strong_odds_ratio"])
    people: dict[str, np.ndarray] = {}
    for name in sorted(VARIABLES, key=INTERACTING.__contains__):  # a variable comes after the one that it depends on
        effect = np.log(effects.get(name, 1)) * y
        if name in INTERACTING:
            effect += interaction * y * (people[INTERACTING[name]] - 0.5)
        if name in CONTINUOUS:  # a shift of 1 / 1.6 SD gives about one unit of log-odds between the two halves
            people[name] = CONTINUOUS[name][0] + CONTINUOUS[name][1] * generator.normal(-effect / 1.6)
        else:
            people[name] = (generator.random(len(y)) < expit(logit(assumed["exposure"]) + effect)).astype(float)
    people["Weight"] = people["BMI"] * (people["Height"] / 100) ** 2
    scores = generator.normal(scans["T-score"], scans["T-score SD"])
    people["T-score"] = np.where(generator.random(len(y)) < assumed["missing_scans"], np.nan, scores)

    age = by_sex["Age"].to_numpy() + by_sex["Age SD"].to_numpy() * generator.normal(size=len(y) // 2)[sets]
    X = pd.DataFrame(people)[VARIABLES]
    cohort = Cohort("Pairs drawn from the paper's text", X, y, "assumed", sets=sets, sampled_on_outcome=True)
    return cohort, pd.DataFrame({"Sex": sex, "Role": role, "Age": age.clip(min=60), "T-score": X["T-score"]})


def shuffled(seed: int) -> Cohort:
    """Simulated pairs in which a coin decides who is the case, so that there is nothing to learn."""
    cohort = simulate(seed)[0]
    swapped = np.random.default_rng(seed).integers(0, 2, len(cohort.y))[cohort.sets]
    return replace(cohort, y=cohort.y ^ swapped)
