import pytest

from fracturebook.papers.appraisal import DOMAINS, RISKS, read_appraisal, size_beside_need
from fracturebook.paths import HOME


@pytest.mark.parametrize("name", sorted(path.stem for path in (HOME / "data/published").glob("*.csv")))
def test_each_paper_has_an_appraisal_with_its_places_and_its_author(name):
    table = read_appraisal(name)
    assert list(table.index) == DOMAINS
    assert set(table["risk"]) <= set(RISKS)
    assert (table[["reason", "place"]] != "").all(axis=None)
    assert set(table["labelled_by"]) == {"model"}


def test_a_strong_model_with_one_term_needs_only_a_precise_overall_risk():
    # (1.96 / 0.05) ** 2 * 0.5 * 0.5 = 384.2
    assert size_beside_need(100, 50, 1, (0.9,)).estimates["ours"].tolist() == [100, 50, 385, 192]
