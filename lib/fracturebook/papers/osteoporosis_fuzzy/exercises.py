"""Solutions to the chapter's exercises, written as a student would."""

import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.model_selection import cross_val_score
from sklearn.tree import DecisionTreeClassifier

from fracturebook.data import Cohort
from fracturebook.evaluation import cross_validate
from fracturebook.report import Answer


def nonsense_rule(scores: pd.DataFrame, nonsense: pd.Series) -> Answer:
    tree = DecisionTreeClassifier(random_state=0)
    accuracy = cross_val_score(tree, scores, nonsense, cv=5).mean()
    return Answer(
        accuracy,
        f"It is {accuracy:.3f}. Any rule is a function of the two scores, so a tree can learn it for every pair of "
        "scores that it has seen. This accuracy measures memory, not medicine.",
    )


def gain_from_copies(full_forest: dict[str, BaseEstimator], diabetes: Cohort, seed: int) -> Answer:
    at_random = cross_validate(full_forest, diabetes.X, diabetes.y, seed=seed)
    together = cross_validate(full_forest, diabetes.X, diabetes.y, diabetes.groups, seed=seed)
    loose = at_random.by_fold("Forest", "Accuracy").mean()
    strict = together.by_fold("Forest", "Accuracy").mean()
    return Answer(
        loose - strict,
        f"It is {loose - strict:.3f}: accuracy is {loose:.3f} with random folds and {strict:.3f} with copies together. "
        f"Here {diabetes.X.duplicated().sum()} of {len(diabetes.y)} rows repeat an earlier one. With random folds, a "
        "test row whose twin is in the training set can be recognised, not predicted. The folds also differ, which "
        "moves the result a little either way.",
    )


def ceiling_of_scores(symptom_scores: pd.DataFrame, symptoms: Cohort) -> Answer:
    by_scores = pd.crosstab([symptom_scores["y1"], symptom_scores["y2"]], symptoms.y)
    by_symptoms = pd.crosstab([symptoms.X[name] for name in symptoms.X], symptoms.y)
    merged = by_scores.max(axis=1).sum() / len(symptoms.y)
    apart = by_symptoms.max(axis=1).sum() / len(symptoms.y)
    return Answer(
        merged,
        f"It is {merged:.3f}, against {apart:.3f} from the symptoms, and can never be higher. The transform only "
        "merges groups of people, so it can lose information but not add any.",
    )
