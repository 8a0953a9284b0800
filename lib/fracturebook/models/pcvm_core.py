"""The EM algorithm of the probabilistic classification vector machine, for two classes."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack
from scipy.special import erfcx, log_ndtr, ndtri
from sklearn.metrics.pairwise import euclidean_distances

WIDTH_STEP = 0.1  # the most that log gamma moves in a round
WIDTH_SPAN = np.log(8)  # the most that it moves from its start
SMOOTHER = 1.0  # the prior on log gamma is centred this far below the start: a narrow kernel must earn its place
COST_OF_A_VECTOR = 2  # degrees of freedom that choosing a vector spends, beyond what the ridge accounts for


class Machine(NamedTuple):
    kept: np.ndarray  # positions among the candidates
    weights: np.ndarray  # signed, on the plain kernel
    intercept: float
    gamma: float
    rounds: int
    converged: bool


class Basis(NamedTuple):
    """A row per vector: its kernel, centred, given its class's sign, and scaled so that a weight is a z-score."""

    values: np.ndarray
    kernel: np.ndarray
    scale: np.ndarray


def distances_to(vectors: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Squared distances, with a column for each vector. There may be no vectors."""
    return euclidean_distances(values, vectors, squared=True) if len(vectors) else values[:, :0]


def median_distance(distances: np.ndarray, pairs: np.ndarray) -> float:
    """The median squared distance between people who differ, or 1 if none do. `pairs` counts those at each distance."""
    differ = distances > 1e-9
    if not differ.any():
        return 1.0
    apart = distances[differ]
    order = apart.argsort()
    so_far = pairs[differ][order].cumsum()
    # NumPy's weighted quantile cannot average the two middle values.
    middle = np.searchsorted(so_far, so_far[-1] / 2 * np.array([1 - 1e-12, 1 + 1e-12]))
    return float(apart[order[middle]].mean())


def make_basis(distances: np.ndarray, signs: np.ndarray, people: np.ndarray, gamma: float, information: float) -> Basis:
    kernel = -gamma * distances
    np.exp(kernel, out=kernel)
    values = kernel - (kernel @ people / people.sum())[:, None]
    scale = signs / np.sqrt(information * np.einsum("ij,ij,j->i", values, values, people) + 1e-12)
    values *= scale[:, None]
    return Basis(values, kernel, scale)


def width_derivative(
    basis: Basis, distances: np.ndarray, weights: np.ndarray, people: np.ndarray, gamma: float, information: float
) -> np.ndarray:
    """The derivative of `weights @ basis.values` with respect to log gamma."""
    slopes = basis.kernel * distances
    scaled = weights * basis.scale
    rescaling = scaled * information * np.einsum("ij,ij,j->i", slopes, basis.values, people)
    derivative = gamma * (rescaling @ basis.values - scaled @ slopes)
    return derivative - people @ derivative / people.sum()


def expectation(z: np.ndarray, signs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The E-step: how far each latent value is expected to lie from `z`, and one less its variance.

    These are also the gradient and the curvature of the probit log-likelihood. erfcx keeps the tails finite.
    """
    ratio = np.sqrt(2 / np.pi) / erfcx(-signs * z / np.sqrt(2))
    return signs * ratio, np.clip(ratio * (ratio + signs * z), 1e-10, 1)


def train(
    distances: np.ndarray,
    candidates: np.ndarray,
    signs: np.ndarray,
    people: np.ndarray,
    gamma: float,
    *,
    learn_width: bool,
    sparsity: float,
    shrinkage: bool,
    tol: float,
    max_iter: int,
) -> Machine:
    """`distances` holds the squared distance from each candidate row to every row.

    Every row has a sign, -1 or 1, and a number of `people` that it stands for.
    """
    prevalence = np.average(signs > 0, weights=people)
    baseline = float(ndtri(prevalence))
    information = np.exp(-(baseline**2)) / (2 * np.pi * prevalence * (1 - prevalence))
    kept = np.arange(len(candidates))
    weights = np.ones(len(candidates))
    intercept = baseline
    drift = 0.0
    ridge = float(shrinkage)
    converged = False

    for rounds in range(1, max_iter + 1):
        width = gamma * np.exp(drift)
        basis = make_basis(distances, signs[candidates[kept]], people, width, information)
        z = intercept + (weights @ basis.values if rounds > 1 else np.zeros(len(signs)))
        shift, curvature = expectation(z, signs)
        # Weighting by the curvature leaves EM's fixed points as they are, and reaches them in tens of rounds.
        curvature = np.maximum(curvature, 0.01)  # with none, separable classes would let the prior zero every weight
        target = z + shift / curvature
        curvature *= people
        # Every vector pulls toward zero, so a crowd of them could outweigh the data and all vanish at once.
        signal = information * (people @ (z - intercept) ** 2) if rounds > 1 else np.inf
        pull = min(sparsity, signal / (2 * len(kept)))
        updated, freedom = _maximise(basis.values, target, curvature, pull / weights**2 + ridge)

        alive = updated > 0.01  # a weight on the wrong side of zero is pruned with the small ones
        converged = bool(abs(updated - weights).max() < tol) or not alive.any()
        kept = kept[alive]
        weights = updated[alive]
        distances = distances[alive]
        basis = Basis(*(part[alive] for part in basis))
        fitted = weights @ basis.values
        intercept = curvature @ (target - fitted) / curvature.sum()
        if converged:
            break
        if shrinkage:  # MacKay's update, which maximises the evidence
            ridge = freedom[alive].sum() / (weights @ weights)
        if learn_width:  # a Gauss-Newton step, with a normal prior of unit variance on log gamma
            slope = width_derivative(basis, distances, weights, people, width, information)
            step = (curvature @ (slope * (target - fitted - intercept)) - drift - SMOOTHER) / (curvature @ slope**2 + 1)
            drift = np.clip(drift + np.clip(step, -WIDTH_STEP, WIDTH_STEP), -WIDTH_SPAN, WIDTH_SPAN)

    if shrinkage and len(kept):
        gain = max(2 * people @ (log_ndtr(signs * (fitted + intercept)) - log_ndtr(signs * baseline)), 1e-6)
        factor = gain / (gain + COST_OF_A_VECTOR * len(kept))
        weights = factor * weights
        fitted = factor * fitted
        for _ in range(5):
            shift, curvature = expectation(fitted + intercept, signs)
            intercept += people @ shift / (people @ curvature)
    weights = weights * basis.scale
    intercept -= weights @ basis.kernel @ people / people.sum()
    return Machine(kept, weights, intercept, width, rounds, converged)


def _maximise(
    basis: np.ndarray, target: np.ndarray, curvature: np.ndarray, precision: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The M-step, with the intercept unpenalised: new weights, and the degrees of freedom that each one uses."""
    root = np.sqrt(curvature)
    design = basis - (basis @ curvature / curvature.sum())[:, None]
    design *= root
    system = design @ design.T
    system.flat[:: len(system) + 1] += precision + 1e-9
    inverse_root = lapack.dtrtri(lapack.dpotrf(system)[0])[0]
    weights = inverse_root @ (design @ (target * root) @ inverse_root)
    return weights, 1 - precision * np.einsum("ij,ij->i", inverse_root, inverse_root)
