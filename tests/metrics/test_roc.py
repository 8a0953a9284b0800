import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from fracturebook.metrics import auc, auc_interval, compare_auc, youden


def test_delong_matches_r(r_roc):
    table, expected = r_roc
    assert auc_interval(table.y, table.a) == pytest.approx([expected[k] for k in ("auc", "low", "high")], abs=1e-6)
    assert auc(table.y, table.b) == pytest.approx(expected["auc_b"], abs=1e-6)
    assert compare_auc(table.y, table.a, table.b) == pytest.approx([expected["z"], expected["p_value"]], abs=1e-6)


@pytest.mark.parametrize("seed", range(5))
def test_auc_matches_scikit_learn_with_ties_and_a_1_2_outcome(seed):
    generator = np.random.default_rng(seed)
    y, score = generator.integers(1, 3, 80), generator.integers(0, 6, 80)
    assert auc(y, score) == pytest.approx(roc_auc_score(y, score))


def test_degenerate_scores_have_plain_answers():
    y = [0, 0, 1, 1]
    assert auc_interval(y, [1, 1, 1, 1]) == (0.5, 0.5, 0.5)
    assert compare_auc(y, [1, 3, 2, 4], [1, 3, 2, 4]) == (0, 1)


@pytest.mark.parametrize(
    ("y", "score", "message"),
    [
        ([1, 1, 1], [1, 2, 3], "one class"),
        ([0, 1, 2], [1, 2, 3], "more than two"),
        ([0, 1, 1], [1, 2], "one score each"),
        ([0, 1, 1], [1, np.nan, 3], "missing"),
        (["case", "control"], [1, 2], "numbers or booleans"),
        ([0, 1, 1], [1, 2, 3], "at least two"),
    ],
)
def test_bad_input_is_named(y, score, message):
    with pytest.raises(ValueError, match=message):
        auc_interval(y, score)


def test_youden_matches_r(r_roc):
    table, expected = r_roc
    best = youden(table.y, table.a)
    optima = list(zip(expected["youden_sensitivity"], expected["youden_specificity"], strict=True))
    assert best[1:] == pytest.approx(max(optima), abs=1e-6)
    assert (table.a[table.y == 1] > best.threshold).mean() == pytest.approx(best.sensitivity)


def test_youden_with_constant_scores_calls_everyone_positive():
    assert youden([0, 1, 1], [2, 2, 2]) == (-np.inf, 1, 0)


def test_youdens_threshold_gives_its_own_sensitivity_and_specificity():
    largest = np.finfo(float).max
    awkward = [
        -np.inf,
        -largest,
        -1e308,
        0,
        5e-324,
        1e-323,
        0.3,
        0.1 + 0.2,
        np.nextafter(1, 0),
        1,
        1e308,
        largest,
        np.inf,
    ]
    generator = np.random.default_rng(0)
    y = np.array([True, True, False, False])
    for score in generator.choice(awkward, (3000, 4)):
        cut = youden(y, score)
        assert (cut.sensitivity, cut.specificity) == (
            np.mean(score[y] > cut.threshold),
            np.mean(score[~y] <= cut.threshold),
        )
        best = max(np.mean(score[y] > level) + np.mean(score[~y] <= level) for level in score)
        assert cut.sensitivity + cut.specificity == best
