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
def test_every_cohort_must_agree(answers, expected):
    assert rules.ann_is_better(answers) == expected
