"""The fair test: the paper's five models and some of ours, each fitted afresh inside every fold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import pandas as pd
from scipy.stats import loguniform, uniform
from sklearn.base import BaseEstimator, clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.utils.parallel import Parallel, delayed
from xgboost import XGBClassifier

from fracturebook.cohort.loading import UserCohort
from fracturebook.data import Cohort
from fracturebook.evaluation import OutOfFold, cross_validate, fit_for_risk, prepared
from fracturebook.models import OneSidedUndersampler, UndersampledClassifier
from fracturebook.papers.infection_tsdpso.estimators import INNER_FOLDS, Components, RandomSearch
from fracturebook.papers.infection_tsdpso.protocol import PAPERS_MODELS, PAPERS_RIVALS, TSDPSO_SVM, Protocol
from fracturebook.papers.infection_tsdpso.simulator import simulate
from fracturebook.papers.infection_tsdpso.traction import CountingSVC
from fracturebook.parameters import Sizes

RANDOM_SVM = "Random-search SVM"
LOGISTIC = "Logistic"
PATIENCE = 20  # moves without a gain; traction cannot start before the eleventh
WATCHED_FOLDS = 3
DRAFT_TREES = 20
WEAK = 1.0
STRONG = 3.0


@dataclass(frozen=True)
class Trial:
    """A cohort, and the cross-validation of the models on it."""

    cohort: Cohort
    result: OutOfFold

    def flags(self) -> OutOfFold:
        """Each risk as a yes or no: above the training prevalence, which is the paper's cut of a half at one to one."""
        cuts = [self.result.y[train].mean() for train, _ in self.result.folds]
        flags = {
            name: [(risk > cut).astype(float) for risk, cut in zip(risks, cuts, strict=True)]
            for name, risks in self.result.predictions.items()
        }
        return replace(self.result, predictions=flags)

    def auc_leads(self, rivals: Sequence[str] = PAPERS_RIVALS) -> pd.DataFrame:
        """TSDPSO-SVM's AUC less each rival's."""
        return _leads(self.result, rivals)

    def accuracy_leads(self) -> pd.DataFrame:
        """The same for accuracy among equal numbers with and without the outcome, which is the AUC of a yes or no."""
        return _leads(self.flags(), PAPERS_RIVALS)

    def aucs(self, names: Sequence[str] = PAPERS_RIVALS) -> pd.Series:
        return pd.Series({name: self.result.by_fold(name, "AUC").mean() for name in names})


def _leads(result: OutOfFold, rivals: Sequence[str]) -> pd.DataFrame:
    return pd.DataFrame([result.compare(name, rivals=[TSDPSO_SVM]).iloc[0] for name in rivals], index=list(rivals))


def contenders(protocol: Protocol, sizes: Sizes, budget: int) -> dict[str, Pipeline]:
    """The models of `protocol` as given, but with a swarm that runs until it stalls; then our own rivals.

    Each pipeline scales, reduces, and trains on equal numbers with and without the outcome. Our forest, network and
    XGBoost try `budget` settings.
    """
    rows = sizes.small_rows or None
    swarm = CountingSVC(
        class_weight=None,
        cv=INNER_FOLDS,
        search_rows=rows,
        max_evaluations=sizes.swarm_budget or None,
        n_refinements=0,
        patience=PATIENCE,
        n_jobs=1,
        random_state=None,
    )

    def searched(model: BaseEstimator, space: dict, draft: dict | None = None) -> RandomSearch:
        return RandomSearch(model, space, budget, rows, draft, protocol.seed)

    forest = {"min_samples_leaf": range(1, 21), "max_features": uniform(0.1, 0.4)}
    network = {
        "hidden_layer_sizes": [(10, 6), (16,), (32,)],
        "alpha": loguniform(1e-4, 10),
        "learning_rate_init": loguniform(1e-3, 0.1),
    }
    booster = {"max_depth": range(1, 7), "learning_rate": loguniform(0.02, 0.5)}
    draft = {"n_estimators": min(sizes.trees, DRAFT_TREES)}
    models = {name: protocol.models[name] for name in PAPERS_RIVALS} | {
        TSDPSO_SVM: swarm,
        "Tuned RF": searched(RandomForestClassifier(sizes.trees), forest, draft),
        "Tuned BP": searched(MLPClassifier(max_iter=60), network),
        "Tuned XGBoost": searched(XGBClassifier(n_estimators=sizes.trees, n_jobs=1), booster),
        RANDOM_SVM: clone(swarm).set_params(n_particles=max(sizes.evaluations, 2), max_iter=0),  # it never moves
        LOGISTIC: LogisticRegression(),
    }
    for name, model in protocol.models.items():
        if name not in PAPERS_MODELS:
            models[f"{name}, as given" if name in models else name] = model
    return {name: _one_to_one(model, protocol.width) for name, model in models.items()}


def _one_to_one(model: BaseEstimator, width: int) -> Pipeline:
    """With no seed of its own, so that each seed of the test draws other controls."""
    sampler = OneSidedUndersampler(ratio=1, one_sided=False, random_state=None)
    return prepared(Components(width), UndersampledClassifier(model, sampler, random_state=None), scaler=MinMaxScaler())


def at_other_seeds(models: Mapping[str, Pipeline], cohort: Cohort, sizes: Sizes, seed: int) -> list[Trial]:
    """The paper's five models again, with new folds, controls and starts for each further seed."""
    papers = {name: models[name] for name in PAPERS_MODELS}
    seeds = range(seed + 1, seed + sizes.claim_seeds)
    return [_trial(papers, cohort, sizes.fair_folds, sizes.fair_repeats, each) for each in seeds]


def illustration(models: Mapping[str, Pipeline], cohort: Cohort, sizes: Sizes, seed: int) -> Trial:
    """The same test on a cohort that decides nothing, with `side_repeats` of the folds."""
    return _trial(models, cohort, sizes.fair_folds, sizes.side_repeats, seed)


def further_trials(protocol: Protocol, patients: Cohort, separation: float, sizes: Sizes) -> list[Trial]:
    """The same test on a user's file or, more cheaply, on simulations from a weak separation to a strong one."""
    seed = protocol.seed
    if isinstance(patients, UserCohort):
        models = contenders(protocol, sizes, sizes.budget)
        return [_trial(models, patients.sample(sizes.real_rows, seed), sizes.fair_folds, sizes.fair_repeats, seed)]
    models = contenders(protocol, sizes, sizes.simulated_budget)
    trials = []
    for each in sorted({WEAK, separation, STRONG}):
        cohort = simulate(seed, each).sample(sizes.simulated_rows, seed)
        named = replace(cohort, name=f"Simulated groups {each:g} SD apart")
        trials.append(_trial(models, named, sizes.simulated_folds, sizes.side_repeats, seed))
    return trials


def _trial(models: Mapping[str, Pipeline], cohort: Cohort, folds: int, repeats: int, seed: int) -> Trial:
    return Trial(cohort, cross_validate(models, cohort, n_splits=folds, n_repeats=repeats, seed=seed))


def searches(models: Mapping[str, Pipeline], trial: Trial, seed: int) -> pd.DataFrame:
    """What the swarm did in each of the first few folds. Cross-validation keeps no model, so it is fitted again."""
    parts = [trial.cohort.take(train) for train, _ in trial.result.folds[:WATCHED_FOLDS]]
    fitted = Parallel(-1)(
        delayed(fit_for_risk)(models[TSDPSO_SVM], part.X, part.y, part.groups, seed) for part in parts
    )
    swarms = [pipeline[-1].estimator_ for pipeline in fitted]
    return pd.DataFrame(
        {"Moves": swarm.n_iter_, "Settings tried": len(swarm.cv_results_), "Pulls by traction": swarm.n_pulls_}
        for swarm in swarms
    )
