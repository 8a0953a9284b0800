import pytest

from fracturebook.evaluation import held_out_summary


def test_the_difference_and_its_interval_follow_from_rs_test(r_roc):
    table, expected = r_roc
    risks = table[["a", "b"]].rank(pct=True)
    gap = expected["auc"] - expected["auc_b"]
    margin = 1.96 * gap / expected["z"]
    line = held_out_summary(table["y"].to_numpy(), risks, "b").loc["a", "AUC difference"]
    assert line.tolist() == pytest.approx([gap, gap - margin, gap + margin, expected["p_value"]], abs=1e-6)
