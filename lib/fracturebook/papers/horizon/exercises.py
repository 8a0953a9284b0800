"""The solutions to the exercises on risk over time."""

import pandas as pd

from fracturebook.data import FollowUp
from fracturebook.metrics import observed_risk
from fracturebook.report import Answer


def risk_if_the_dead_had_left(six: pd.DataFrame) -> Answer:
    status = six["status"].replace(2, 0)
    risk = observed_risk(six["years"], status, 10)
    explanation = (
        f"It is {risk:.3f}, against {observed_risk(six['years'], six['status'], 10):.3f}. Cy's weight now passes to "
        "those still followed, so part of a dead man breaks a bone. This is the Kaplan-Meier estimate."
    )
    return Answer(risk, explanation)


def weight_at_the_horizon(follow_up: FollowUp) -> Answer:
    largest = follow_up.weights.max()
    explanation = (
        f"It is {largest:.2f}: each person who reaches the horizon stands for that many. The fewer who reach it, the "
        "more the answer rests on each of them, and the wider its interval."
    )
    return Answer(largest, explanation, tolerance=0.01)


def error_when_strong_bones_leave(strong_leave: FollowUp, true_risk: float) -> Answer:
    error = strong_leave.risk - true_risk
    explanation = (
        f"The error is {error:+z.3f}. Those who stay have thinner bones than those whom they stand for, which pushes "
        "the estimate up. The bias can go either way, and more people do not shrink it."
    )
    return Answer(error, explanation, tolerance=0.002)
