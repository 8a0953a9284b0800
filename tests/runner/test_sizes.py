import pytest

from fracturebook.errors import InputError
from fracturebook.runner import sizes

NOTEBOOK = """# ---
# jupyter:
#   jupytext: {notebook_metadata_filter: profiles}
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   profiles:
#     quick: {repeats: 2, rows: 100, step: 10}
#     standard: {repeats: 20, rows: 2000, step: 2}
#     full: {repeats: 100, rows: 0, step: 1}
# ---

# %% tags=["parameters"]
from fracturebook.parameters import CountOrProfile, LimitOrProfile, Profile, Share

profile: Profile = "quick"
repeats: CountOrProfile = None
rows: LimitOrProfile = None
step: CountOrProfile = None
missing: Share = 0.1
"""


@pytest.fixture
def check(tmp_path, monkeypatch):
    (tmp_path / "notebooks").mkdir()
    (tmp_path / "notebooks/toy.py").write_text(NOTEBOOK)
    monkeypatch.setattr(sizes, "HOME", tmp_path)
    return lambda **values: sizes.check_parameters("toy", {"profile": "quick", "rows": None} | values)


def test_a_profile_brings_its_sizes_unless_one_is_given(check):
    assert vars(check(profile="standard", repeats=30)) == {"repeats": 30, "rows": 2000, "step": 2, "are_full": True}


@pytest.mark.parametrize(
    ("values", "judged"),
    [
        ({}, False),
        ({"profile": "full"}, True),
        ({"profile": "standard", "rows": 500}, False),
        ({"profile": "standard", "step": 5}, False),
        ({"profile": "standard", "repeats": 4}, False),
        ({"repeats": 5, "rows": 0, "step": 2}, True),
    ],
)
def test_being_judged_follows_from_the_sizes(check, values, judged):
    assert check(**values).are_full == judged


@pytest.mark.parametrize("values", [{"missing": 30}, {"profile": "Standard"}, {"rows": "many"}, {"missing": "0.2"}])
def test_a_wrong_value_is_named(check, values):
    with pytest.raises(InputError, match=f"Parameter {next(iter(values))}"):
        check(**values)
