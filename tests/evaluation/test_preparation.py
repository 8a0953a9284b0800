import numpy as np
import pandas as pd
import pytest

from fracturebook.evaluation import prepared

AGE = [1.0, np.nan, 3.0, 8.0]
# The median fills the gap. "a" is the reference, and a gap in text is a level.
EXPECTED = [[1, 0, 0], [3, 1, 0], [3, 0, 1], [8, 0, 1]]


def encode(table):
    return prepared(scaler="passthrough").fit(table).transform(table).tolist()


@pytest.mark.parametrize("names", [["age", "site"], [1, 0], [7, "site"], [2.5, 3.5]])
def test_any_column_names(names):
    table = pd.DataFrame({"age": AGE, "site": ["a", "b", None, None]}).set_axis(names, axis=1)
    assert encode(table) == EXPECTED
    assert list(prepared().fit(table).get_feature_names_out()) == [f"{names[0]}", f"{names[1]}_b", f"{names[1]}_nan"]


@pytest.mark.parametrize(
    "site",
    [
        *(pd.Series(["a", "b", pd.NA, None], dtype=dtype) for dtype in (object, "string", "str", "category")),
        pd.Series(["a", "b", np.nan, pd.NaT], dtype=object),
        pd.Series([False, True, None, None], dtype="boolean"),
        pd.Series([False, True, pd.NA, np.nan], dtype=object),
        pd.Series([1, 2, None, None], dtype="category"),
        pd.Series([1, "b", None, np.nan], dtype=object),
    ],
)
def test_every_kind_of_text_and_gap(site):
    table = pd.DataFrame({"age": AGE, "site": site})
    untouched = table.copy()
    assert encode(table) == EXPECTED
    pd.testing.assert_frame_equal(table, untouched)


@pytest.mark.parametrize("dtype", ["Int64", "Float64", object])
def test_numbers_stay_numbers(dtype):
    assert encode(pd.DataFrame({"age": pd.Series([1, pd.NA, 3, 8], dtype=dtype)})) == [[1], [3], [3], [8]]


def test_arrays():
    assert encode(np.array([AGE]).T) == [[1], [3], [3], [8]]
    assert encode(np.array([AGE, ["a", "b", None, None]], dtype=object).T) == EXPECTED


def test_new_rows_are_read_as_the_training_rows_were():
    fitted = prepared(scaler="passthrough").fit(pd.DataFrame({"age": AGE, "dose": [1, 2, "high", None]}))
    assert fitted.transform(pd.DataFrame({"dose": [2.0, np.nan], "age": [5, 6]})).tolist() == [
        [5, 1, 0, 0],
        [6, 0, 0, 1],
    ]


def test_names_that_differ_only_in_type_are_refused():
    with pytest.raises(ValueError, match="Two columns are named '1'"):
        prepared().fit(pd.DataFrame({1: AGE, "1": AGE}))


def test_an_unseen_level_or_gap_is_taken_as_the_commonest_level():
    fitted = prepared().fit(pd.DataFrame({"smoker": ["current", "never", "never", "past"]}))
    assert fitted.transform(pd.DataFrame({"smoker": [None, "pipe", "current"]})).tolist() == [[1, 0], [1, 0], [0, 0]]
