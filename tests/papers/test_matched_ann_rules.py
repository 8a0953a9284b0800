import pytest

from fracturebook.papers.matched_ann import rules


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        (["better", "better"], "supported"),
        (["worse", "no useful gain"], "not supported"),
        (["no useful gain"], "not supported"),
        (["better", "cannot tell"], "cannot tell"),
        (["better", "worse"], "cannot tell"),
        (["worse", "cannot tell"], "cannot tell"),
        ([], "cannot tell"),
    ],
)
def test_every_comparison_must_agree(answers, expected):
    assert rules.is_better(answers) == expected


@pytest.mark.parametrize(
    ("low", "high", "hl_differences", "expected"),
    [
        (0.1, 0.4, [-5, -2, 1], "supported"),
        (0.1, 0.4, [-50, 2, 1], "cannot tell"),
        (-0.1, 0.4, [-5, -2, -1], "cannot tell"),
        (-0.1, 0.4, [5, 2, 1], "cannot tell"),
        (-0.3, 0.04, [5, 2, -1], "not supported"),
        (-0.3, 0.04, [-5, -2, 1], "cannot tell"),
        (float("nan"), float("nan"), [5, 2, 1], "cannot tell"),
    ],
)
def test_calibration_needs_the_slope_and_the_papers_own_measure(low, high, hl_differences, expected):
    assert rules.is_better_calibrated(low, high, hl_differences) == expected


@pytest.mark.parametrize(
    ("area", "margin", "expected"),
    [
        (0.8, 0.05, "supported"),
        (0.66, 0.05, "supported"),
        (0.7, 0.25, "cannot tell"),
        (0.63, 0.05, "cannot tell"),
        (0.58, 0.05, "not supported"),
    ],
)
def test_bone_density_is_held_against_the_papers_spread(area, margin, expected):
    assert rules.density_discriminates(area, area - margin, area + margin, 0.7, 0.05) == expected


def test_an_answer_that_the_gaps_decide_is_no_answer():
    assert rules.agreed(["supported", "supported"]) == "supported"
    assert rules.agreed(["supported", "not supported"]) == "cannot tell"
