"""The fair test: every model tunes itself inside each fold, with the same number of settings."""

from dataclasses import dataclass

import pandas as pd
from scipy.stats import loguniform, uniform
from sklearn.base import BaseEstimator
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC
from xgboost import XGBClassifier

from fracturebook.cohort.loading import UserCohort
from fracturebook.data import Cohort
from fracturebook.evaluation import BASE_RATE, OutOfFold, cross_validate, prepared
from fracturebook.models import TSDPSOSVC
from fracturebook.papers.infection_tsdpso.estimators import INNER_FOLDS, Components, RandomSearch, UnitSpread
from fracturebook.papers.infection_tsdpso.protocol import PAPERS_RIVALS, TSDPSO_SVM, Protocol
from fracturebook.papers.infection_tsdpso.simulator import simulate
from fracturebook.papers.shared import curves
from fracturebook.parameters import Sizes
from fracturebook.report import Picture, Table

TUNED_RIVALS = ("RF", "BP", "XGBoost", "Random-search SVM")
DRAWN = ["XGBoost", "Random-search SVM", TSDPSO_SVM, "Logistic"]
DRAFT_TREES = 20
WEAK = 1.0
STRONG = 3.0


@dataclass(frozen=True)
class Trial:
    """A cohort, and the cross-validation of the tuned models on it."""

    cohort: Cohort
    result: OutOfFold


def tuned_models(protocol: Protocol, budget: int, search_rows: int, trees: int) -> dict[str, Pipeline]:
    """Pipelines that scale, reduce and try `budget` settings on `search_rows` of their rows (0 is all).

    A model in `protocol` that is not one of the paper's five joins them as it is, and so does logistic regression.
    """
    rows = search_rows or None

    def searched(model: BaseEstimator, space: dict, draft: dict | None = None) -> RandomSearch:
        return RandomSearch(model, space, budget, rows, draft, protocol.seed)

    forest = {"min_samples_leaf": range(1, 21), "max_features": uniform(0.1, 0.4)}
    network = {
        "hidden_layer_sizes": [(10, 6), (16,), (32,)],
        "alpha": loguniform(1e-4, 10),
        "learning_rate_init": loguniform(1e-3, 0.1),
    }
    booster = {"max_depth": range(1, 7), "learning_rate": loguniform(0.02, 0.5)}
    kernel = {"C": loguniform(0.01, 1000), "gamma": loguniform(0.001, 10)}  # the swarm's ranges, at unit spread
    swarm = TSDPSOSVC(
        class_weight="balanced",
        cv=INNER_FOLDS,
        search_rows=rows,
        max_evaluations=budget,
        n_particles=max(budget // 4, 2),
        n_refinements=0,
        patience=10,
        n_jobs=1,
        random_state=protocol.seed,
    )
    steps: dict[str, list[BaseEstimator]] = {
        "RF": [searched(RandomForestClassifier(trees), forest, {"n_estimators": min(trees, DRAFT_TREES)})],
        "BP": [searched(MLPClassifier(max_iter=60), network)],
        "XGBoost": [searched(XGBClassifier(n_estimators=trees, n_jobs=1), booster)],
        "Random-search SVM": [UnitSpread(), searched(SVC(class_weight="balanced"), kernel)],
        TSDPSO_SVM: [swarm],
        "Logistic": [LogisticRegression()],
    }
    for name, model in protocol.models.items():
        if name not in (*PAPERS_RIVALS, TSDPSO_SVM):
            steps[f"{name}, as given" if name in steps else name] = [model]
    return {name: prepared(Components(protocol.width), *last, scaler=MinMaxScaler()) for name, last in steps.items()}


def further_trials(protocol: Protocol, patients: Cohort, separation: float, sizes: Sizes) -> list[Trial]:
    """The same test on a user's file or, more cheaply, on simulations from a weak separation to a strong one."""
    seed = protocol.seed
    if isinstance(patients, UserCohort):
        cohorts = [patients.sample(sizes.real_rows, seed)]
        budget = sizes.budget
    else:
        separations = sorted({WEAK, separation, STRONG})
        cohorts = [simulate(seed, each).sample(sizes.simulated_rows, seed) for each in separations]
        budget = sizes.simulated_budget
    models = tuned_models(protocol, budget, sizes.small_rows, sizes.trees)
    return [
        Trial(
            cohort, cross_validate(models, cohort, n_splits=sizes.fair_folds, n_repeats=sizes.fair_repeats, seed=seed)
        )
        for cohort in cohorts
    ]


def gaps(trial: Trial) -> pd.DataFrame:
    """Each tuned rival's AUC less that of TSDPSO-SVM. No added model changes their answers."""
    return trial.result.compare(TSDPSO_SVM, rivals=TUNED_RIVALS)


def table_name(trial: Trial) -> str:
    return f"Equal budgets, {trial.cohort.name}"


def table(trial: Trial) -> Table:
    """Every model's performance, and its difference from TSDPSO-SVM."""
    result = trial.result
    others = [name for name in result.predictions if name not in (*TUNED_RIVALS, TSDPSO_SVM, BASE_RATE)]
    estimates = pd.concat([result.summary(result.measures), gaps(trial), result.compare(TSDPSO_SVM, rivals=others)])
    caption = (
        f"Means over {len(result.folds)} folds of {len(result.y):,} rows, with 95% intervals. Differences are from "
        f"{TSDPSO_SVM}, and each answer is about the model in that row."
    )
    return Table(table_name(trial), estimates, caption, trial.cohort)


def picture(name: str, trial: Trial) -> Picture:
    """The curves of both SVMs, XGBoost and logistic regression, and of any added model."""
    risks = trial.result.risks
    added = [model for model in risks if model not in (*DRAWN, *TUNED_RIVALS, BASE_RATE)]
    return curves(name, trial.cohort, risks[[*DRAWN, *added]])
