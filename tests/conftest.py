import json
from pathlib import Path

import pandas as pd
import pytest
from threadpoolctl import threadpool_limits

REFERENCE = Path(__file__).parent / "reference"


def pytest_generate_tests(metafunc):
    """A test that takes `r_<kind>` runs once for each of R's cases of that kind, as (input, expected)."""
    for name in (name for name in metafunc.fixturenames if name.startswith("r_")):
        folders = sorted(REFERENCE.glob(f"{name[2:]}_*"))
        assert folders
        cases = [(pd.read_csv(f / "input.csv"), json.loads((f / "expected.json").read_text())) for f in folders]
        metafunc.parametrize(name, cases, ids=[folder.name for folder in folders])


@pytest.fixture(autouse=True)
def empty_data_cache(tmp_path, monkeypatch):
    """No test sees, or writes to, the user's downloads."""
    monkeypatch.setenv("FRACTUREBOOK_DATA", str(tmp_path / "cache"))


@pytest.fixture(autouse=True, scope="session")
def one_thread_per_worker():
    with threadpool_limits(1):
        yield
