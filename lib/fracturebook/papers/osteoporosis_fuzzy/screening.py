"""The method on real people: osteoporosis by scan in NHANES, beside what a clinic already uses."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from fracturebook.data import Cohort, fuzzy, nhanes
from fracturebook.evaluation import BASE_RATE, OutOfFold, cross_validate
from fracturebook.models import FuzzyRuleClassifier, FuzzyTransformer
from fracturebook.papers import shared
from fracturebook.papers.osteoporosis_fuzzy.method import filled
from fracturebook.papers.osteoporosis_fuzzy.paper import HARMFUL
from fracturebook.report import Exhibit, Listing, Table, point_values, scales

FACTORS = list(fuzzy.FACTORS)
PLAIN = "Forest, factors"
FUZZY = "Forest, fuzzy"
RULES = "Rules alone"
AGE_AND_SEX = "Age and sex"
OST = "OST score"
OST_AND_FACTORS = "OST and the factors"
LOGISTIC = "Logistic, factors"
ALPHABETICAL = "Forest, fuzzy (alphabetical)"
TABLE = "Osteoporosis by scan"
FOUND = "Cases found"
FLAGGED = "People flagged"


@dataclass(frozen=True)
class Screening:
    """The survey's `people`, every model's `result`, and the main contrast at further seeds."""

    people: Cohort
    result: OutOfFold
    again: list[OutOfFold]


def run(
    people: Cohort,
    forest: BaseEstimator,
    added: Mapping[str, BaseEstimator],
    cv_repeats: int,
    seed: int,
    other_seeds: list[int],
) -> Screening:
    """Cross-validate with the factors coded as the paper's text intends. `added` models take the six factors."""
    transform = FuzzyTransformer(negate=HARMFUL)
    turned = {name for name, values in fuzzy.FACTORS.items() if list(values) != sorted(values)}
    alphabetical = FuzzyTransformer(negate=sorted(turned ^ set(HARMFUL)))
    logistic = make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), LogisticRegression())
    main = {PLAIN: _on(FACTORS, filled(forest)), FUZZY: _on(FACTORS, filled(transform, forest))}
    others = {
        RULES: _on(FACTORS, filled(transform, FuzzyRuleClassifier())),
        AGE_AND_SEX: _on(["Age", "Male"], logistic),
        OST: _on(["OST"], logistic),
        OST_AND_FACTORS: _on(["OST", *FACTORS], logistic),
        LOGISTIC: _on(FACTORS, logistic),
        ALPHABETICAL: _on(FACTORS, filled(alphabetical, forest)),
        **{name: _on(FACTORS, model) for name, model in added.items()},
    }
    coded = replace(people, X=people.X[["Age", "Male", "OST"]].join(_coded(people)))
    result = cross_validate(main | others, coded, n_repeats=cv_repeats, seed=seed)
    again = [cross_validate(main, coded, n_repeats=cv_repeats, seed=each) for each in other_seeds]
    return Screening(people, result, again)


def _coded(people: Cohort) -> pd.DataFrame:
    return fuzzy.encode_factors(people.X, FACTORS, "described")


def _on(columns: list[str], model: BaseEstimator) -> Pipeline:
    chosen = make_column_transformer(("passthrough", columns), verbose_feature_names_out=False)
    return make_pipeline(chosen.set_output(transform="pandas"), model)


def gain(result: OutOfFold) -> pd.DataFrame:
    """The main contrast."""
    return result.compare(PLAIN, rivals=[FUZZY])


def flags(people: Cohort) -> pd.DataFrame:
    """Whom the rules flag, and the same number with the lowest OST. Neither learns from the outcome."""
    scores = filled(FuzzyTransformer(negate=HARMFUL)).fit_transform(_coded(people))
    by_rules = FuzzyRuleClassifier().fit(scores).predict(scores) == 1
    by_ost = people.X["OST"].rank(method="first", na_option="bottom").to_numpy() <= by_rules.sum()
    chosen = {RULES: by_rules, OST: by_ost}
    return pd.DataFrame({name: {FLAGGED: rows.sum(), FOUND: people.y[rows].sum()} for name, rows in chosen.items()}).T


def by_answer(people: Cohort) -> pd.DataFrame:
    """The share with osteoporosis among those who gave each answer, indexed by factor and answer."""
    outcome = pd.Series(people.y, people.X.index)
    return pd.concat({name: outcome.groupby(people.X[name]).agg(People="size", Share="mean") for name in FACTORS})


def main_results(survey: Screening | None) -> list[Exhibit]:
    if survey is None:
        return []
    aucs = survey.result.summary(["AUC"]).drop([BASE_RATE, LOGISTIC, ALPHABETICAL], level="row")
    estimates = pd.concat([aucs, gain(survey.result).drop(columns="p_value")])
    caption = "With 95% intervals. The difference is from the forest on the factors."
    return [survey.people.describe(), Table(TABLE, estimates, caption, survey.people), _what_the_factors_know(survey)]


def _what_the_factors_know(survey: Screening) -> str:
    shares = by_answer(survey.people)["Share"]
    informative = survey.result.compare(BASE_RATE, rivals=[PLAIN])["answer"].iloc[0] == "better"
    added = survey.result.compare(OST, rivals=[OST_AND_FACTORS]).iloc[0]
    lead = "In fairness, the six factors do predict here." if informative else "The six factors are weak here."
    return (
        f"{lead} Osteoporosis affects {shares['Body Weight', 'Underweight']:.0%} of the underweight against "
        f"{shares['Body Weight', 'Normal']:.0%} of the rest, and {shares['Physical Activity', 'Sedentary']:.0%} of "
        f"those who find walking hard against {shares['Physical Activity', 'Active']:.0%}. The rules count "
        f"drinking as harmful; the disease affects {shares['Alcohol Consumption', 'Moderate']:.0%} of drinkers "
        f"against {shares['Alcohol Consumption', 'None']:.0%}. None of this need be cause and effect. Added to "
        f"OST, the factors change AUC by {signed(added)}. These comparisons are ours, not the paper's."
    )


def signed(change: pd.Series) -> str:
    return f"{change['ours']:+z.3f} ({change['low']:+z.3f} to {change['high']:+z.3f})".replace("-", "−")


def details(survey: Screening | None) -> list[Exhibit]:
    if survey is None:
        return []
    people = survey.people
    result = survey.result
    meanings = pd.Series(nhanes.OSTEOPOROSIS_FACTORS).to_frame("What stands for it").rename_axis("Factor")
    answers = by_answer(people)
    answers.index = pd.Index([f"{factor}: {answer}" for factor, answer in answers.index])
    same_number = (
        f"There are {people.y.sum():,} cases. OST flags as many people as the rules do, lowest scores first. An "
        "unknown score comes last."
    )
    return [
        Listing("The factors in NHANES", meanings, "The nearest that the survey has. Some are only rough.", people),
        Table(
            "Each factor in NHANES",
            point_values(answers),
            "The share with osteoporosis, unadjusted.",
            people,
            scales={"Share": scales.SHARE},
        ),
        Table("Who is flagged", point_values(flags(people)), same_number, people),
        Table("Every model in NHANES", result.summary(), "Cross-validated, with 95% intervals.", people),
        Table("Added to OST", result.compare(OST, rivals=[OST_AND_FACTORS]), "AUC, less that of OST alone.", people),
        shared.curves("NHANES curves", people, result.risks[[PLAIN, FUZZY, AGE_AND_SEX, OST]]),
    ]
