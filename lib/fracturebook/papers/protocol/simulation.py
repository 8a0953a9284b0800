"""Many cohorts from each world, each judged by every method and held against the truth."""

import numpy as np
import pandas as pd
from sklearn.base import clone

from fracturebook.evaluation.measures import Scorer
from fracturebook.models.base import one_blas_thread
from fracturebook.papers.protocol import methods
from fracturebook.papers.protocol.methods import CORRECTED, FOLDS, GAIN, OURS, OWN
from fracturebook.papers.protocol.worlds import BASELINE, RIVAL, World

NEW_COHORTS = 4  # each trained model is scored on this many cohorts' worth of new people


def truth(worlds: dict[str, World], draws: int, seed: int) -> pd.DataFrame:
    """By world, the mean AUC on new people of `draws` models, each trained on a training fold's worth of people."""
    with one_blas_thread():
        lines = {name: _truth(world, draws, _generator(seed, "truth", name)) for name, world in worlds.items()}
    return pd.DataFrame.from_dict(lines, orient="index")


def _truth(world: World, draws: int, generator: np.random.Generator) -> dict[str, float]:
    means = dict.fromkeys(OWN.values(), 0.0)
    models = clone(world.models)
    for _ in range(draws):
        train = world.draw(generator, world.units * (FOLDS - 1) // FOLDS)
        new = world.draw(generator, world.units * NEW_COHORTS)
        for name, model in models.items():
            risk = methods.risks(model.fit(train.X, train.y), new)
            means[OWN[name]] += Scorer(new.y, new.sets).estimate("AUC", risk).value / draws
    return {**means, GAIN: 0.0 if world.tied else means[OWN[RIVAL]] - means[OWN[BASELINE]]}


def simulate(worlds: dict[str, World], truths: pd.DataFrame, cohorts: int, seed: int) -> pd.DataFrame:
    """A line for each world, cohort, method and quantity: the finding, its width, and whether it held the truth."""
    lines = []
    with one_blas_thread():
        for name, world in worlds.items():
            generator = _generator(seed, "cohorts", name)
            for cohort in range(cohorts):
                found = methods.findings(world, world.draw(generator), seed=cohort)
                lines += [(name, cohort, *each) for each in found]
    trials = pd.DataFrame(lines, columns=["world", "cohort", *methods.Finding._fields])
    trials["truth"] = [truths.at[key] for key in zip(trials["world"], trials["quantity"], strict=True)]
    trials["width"] = trials["high"] - trials["low"]
    held = trials["truth"].between(trials["low"], trials["high"])
    trials["covered"] = held.astype(float).where(trials["width"].notna())
    return trials


def steadiness(worlds: dict[str, World], seed: int, quantity: str = GAIN, splits: int = 10) -> pd.DataFrame:
    """By world and method, the widest interval over the narrowest, when one cohort is split in `splits` ways."""
    lines: dict[str, dict[str, float]] = {}
    for name, world in worlds.items():
        people = world.draw(_generator(seed, "steadiness", name))
        found = []
        for split in range(splits):
            result = methods.out_of_fold(world, people, split)
            found += methods.ours(result) + methods.over_folds(methods.first_repeat(result))
        lines[name] = {}
        for method in (OURS, CORRECTED):
            widths = [each.high - each.low for each in found if (each.method, each.quantity) == (method, quantity)]
            lines[name][method] = max(widths) / min(widths)
    return pd.DataFrame.from_dict(lines, orient="index")


def _generator(seed: int, purpose: str, world: str) -> np.random.Generator:
    """A stream of its own, so that adding a world or more cohorts changes no other draw."""
    return np.random.default_rng([seed, *f"{purpose} {world}".encode()])
