import numpy as np
import pandas as pd

from fracturebook.models.dichotomiser import YoudenCuts


def test_cuts_face_the_cases_and_gaps_get_their_own_level():
    train = pd.DataFrame({"bmd": [-3, -2, -1, 0, np.nan], "age": [80, 90, 60, 70, 65], "site": list("aabba")})
    cuts = YoudenCuts().fit(train, [1, 1, 0, 0, 0])
    new = pd.DataFrame({"bmd": [-1.6, -1.4, np.nan], "age": [76, 74, np.nan], "site": ["b", "new", "a"]})
    assert cuts.transform(new).to_dict("list") == {"bmd": [1, 0, 2], "age": [1, 0, 0], "site": [1, 0, 0]}
