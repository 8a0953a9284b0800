"""Pictures of one search, for the page on the swarm."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from fracturebook.models.swarm import STATE_NAMES, Swarm
from fracturebook.report import figures


class Snapshots:
    """A callback for `tsdpso` that keeps the particles' positions after each move."""

    def __init__(self) -> None:
        self.positions: list[np.ndarray] = []

    def __call__(self, swarm: Swarm) -> None:
        self.positions.append(swarm.positions.copy())


def particles(snapshots: Snapshots, moves: Sequence[int]) -> Figure:
    """The first two coordinates of each particle, after each of these moves."""
    with figures.panel("The swarm", "First coordinate", "Second coordinate") as axes:
        for move, style in zip(moves, figures.styles(), strict=False):
            positions = snapshots.positions[move - 1]
            style["linestyle"] = ""
            axes.plot(positions[:, 0], positions[:, 1], label=f"After move {move}", **style)
    return figures.figure_of(axes)


def states(sequence: np.ndarray) -> Figure:
    """The swarm's state at each move."""
    with figures.panel("Its states", "Move") as axes:
        axes.step(range(1, len(sequence) + 1), sequence, where="mid", color="black")
        axes.set_yticks([1, 2, 3, 4], STATE_NAMES)
    return figures.figure_of(axes)
