import numpy as np
import pandas as pd
import pytest

from fracturebook.evaluation import held_out_summary


def test_the_difference_and_its_interval_follow_from_rs_test(r_roc):
    table, expected = r_roc
    risks = table[["a", "b"]].rank(pct=True)
    gap = expected["auc"] - expected["auc_b"]
    margin = 1.959964 * gap / expected["z"]
    line = held_out_summary(table["y"].to_numpy(), risks, "b").loc["a", "AUC difference"]
    assert line.tolist() == pytest.approx([gap, gap - margin, gap + margin, expected["p_value"]], abs=1e-6)


def test_outcomes_coded_one_and_two_give_the_same_summary():
    y, risks = np.array([0, 0, 1, 0, 1, 1]), pd.DataFrame({"a": [0.1, 0.5, 0.4, 0.3, 0.8, 0.6]})
    summary = held_out_summary(y + 1, risks, "a", 0.3)
    assert summary.loc[("a", "Brier score"), "ours"] == pytest.approx((0.01 + 0.25 + 0.36 + 0.09 + 0.04 + 0.16) / 6)
    assert summary.equals(held_out_summary(y, risks, "a", 0.3))


def test_repeated_patients_do_not_narrow_the_intervals(r_roc):
    table, _ = r_roc
    y, risks, rows = table["y"].to_numpy(), table[["a", "b"]].rank(pct=True), np.repeat(table.index, 4)
    once = held_out_summary(y, risks, "b", 0.2).iloc[:, :3]
    repeated = held_out_summary(y[rows], risks.iloc[rows], "b", 0.2, groups=rows).iloc[:, :3]
    assert repeated["ours"].tolist() == pytest.approx(once["ours"].tolist())
    assert (repeated["high"] - repeated["low"]).tolist() == pytest.approx(
        (once["high"] - once["low"]).tolist(), rel=0.04
    )
