"""The nearest that NHANES comes to the fuzzy paper's six factors."""

import pandas as pd

from fracturebook.data.fuzzy import FACTORS
from fracturebook.data.nhanes_tables import pooled

UNDERWEIGHT_BMI = 18.5
SUFFICIENT_VITAMIN_D = 50  # nmol/L
OSTEOPOROSIS_FACTORS = {
    "Body Weight": f"Underweight is a measured BMI under {UNDERWEIGHT_BMI}; Normal is any higher BMI.",
    "Calcium Intake": "Adequate is milk at least daily in the past 30 days; Low is less often.",
    "Vitamin D Intake": f"Sufficient is a serum 25-hydroxyvitamin D of {SUFFICIENT_VITAMIN_D} nmol/L or more.",
    "Physical Activity": "Sedentary is finding it hard to walk unaided or for a quarter of a mile, or never doing so.",
    "Smoking": "Yes is smoking cigarettes now, every day or on some days.",
    "Alcohol Consumption": "Moderate is any drinking in the past year, however heavy; near-abstainers may be None.",
}


def factors() -> pd.DataFrame:
    """Each person's six factors, under the paper's names and values. An unclear answer is a gap."""
    columns = [_body_weight(), _calcium(), _vitamin_d(), _activity(), _smoking(), _alcohol()]
    return pd.concat(columns, axis=1)


def _factor(name: str, first: pd.Series, second: pd.Series) -> pd.Series:
    """The factor's first value where `first` holds, or else its second where `second` does."""
    unknown = pd.Series(index=first.index, dtype="str", name=name)
    return unknown.mask(second, FACTORS[name][1]).mask(first, FACTORS[name][0])


def _body_weight() -> pd.Series:
    bmi = pooled("BMX", "BMXBMI")["BMXBMI"]
    return _factor("Body Weight", bmi < UNDERWEIGHT_BMI, bmi >= UNDERWEIGHT_BMI)


def _calcium() -> pd.Series:
    milk = pooled("DBQ", "DBQ197")["DBQ197"]  # 0 never, 1 rarely, 2 weekly, 3 daily, 4 varied
    return _factor("Calcium Intake", milk.isin([0, 1, 2]), milk == 3)


def _vitamin_d() -> pd.Series:
    table = pooled("VID", "LBXVIDMS|LBDVIDMS")
    level = table["LBXVIDMS"].fillna(table["LBDVIDMS"])  # the second is its name in cycle D
    return _factor("Vitamin D Intake", level < SUFFICIENT_VITAMIN_D, level >= SUFFICIENT_VITAMIN_D)


def _activity() -> pd.Series:
    table = pooled("PFQ", "PFQ054|PFQ059|PFQ061B")
    walking = table["PFQ061B"]  # 1 no difficulty, 2 some, 3 much, 4 unable, 5 does not do it
    # It is not asked of those who need an aid to walk, nor of people under 60 who report no limitation.
    needs_aid = table["PFQ054"] == 1
    unlimited = walking.isna() & (table["PFQ059"] == 2)
    return _factor("Physical Activity", needs_aid | walking.between(2, 5), (walking == 1) | unlimited)


def _smoking() -> pd.Series:
    table = pooled("SMQ", "SMQ020|SMQ040")
    now = table["SMQ040"]  # 1 every day, 2 some days, 3 not at all; not asked of those who never smoked
    return _factor("Smoking", (table["SMQ020"] == 2) | (now == 3), now.isin([1, 2]))


def _alcohol() -> pd.Series:
    # Cycle J replaced ALQ110 (12 drinks in a lifetime) with ALQ111 (any), and ALQ120Q (days) with ALQ121 (1 to 10).
    table = pooled("ALQ", "ALQ110|ALQ111|ALQ120Q|ALQ121")
    never = table[["ALQ110", "ALQ111"]].eq(2).any(axis=1)
    not_this_year = table[["ALQ120Q", "ALQ121"]].eq(0).any(axis=1)
    drinks = table["ALQ120Q"].between(1, 366) | table["ALQ121"].between(1, 10)
    return _factor("Alcohol Consumption", never | not_this_year, drinks)
