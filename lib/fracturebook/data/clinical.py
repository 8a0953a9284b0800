"""Clinical studies whose files need some reading: two from hospitals, and one from a town."""

import numpy as np
import pandas as pd

from fracturebook.data.cohort import Cohort
from fracturebook.data.downloads import locate
from fracturebook.numerics.follow_up import CENSORED, COMPETING, EVENT, FollowUp

# The package does not define its variables, so these are our reading of the usual clinical abbreviations.
VETERANS_COLUMNS = {
    "age": "Age",
    "etoh": "Alcohol",
    "smoke": "Smoking",
    "CVA": "Stroke",
    "dement": "Dementia",
    "parkins": "Parkinson's disease",
    "seizure": "Seizures",
    "COPD": "COPD",
    "Sedat": "Sedatives",
    "NSAIDs": "NSAIDs",
    "Steroid": "Steroids",
    "Lasix": "Furosemide",
    "HCTZ": "Hydrochlorothiazide",
    "Antisz": "Antiseizure drugs",
    "CaCO3": "Calcium carbonate",
    "LevoT4": "Levothyroxine",
    "AntiCh": "Anticholinergics",
    "wt": "Weight",
    "ht": "Height",
    "hgb": "Haemoglobin",
    "hct": "Haematocrit",
    "BUN": "Urea nitrogen",
    "Cr": "Creatinine",
    "albumin": "Albumin",
    "cholest": "Cholesterol",
}
# Single years leave one person in eight with nobody to be compared with. Wider bands leave few sets to put in folds.
AGE_BAND_YEARS = 2
# The file's T-score is left out: it all but repeats the neck's density.
DUBBO_COLUMNS = {
    "age": "Age",
    "sex": "Female",
    "wt": "Weight",
    "ht": "Height",
    "bmi": "BMI",
    "fnbmd": "Femoral neck BMD",
    "lsbmd": "Lumbar spine BMD",
}


def veterans() -> Cohort:
    """Veterans with a hip fracture and their controls, in our own strata of age and race."""
    table = _read("bone")
    table = table.mask(table == -9)
    table["albumin"] = table["albumin"].where(table["albumin"] > 0)  # nobody lives with none
    table["stratum"] = table.groupby([table["age"] // AGE_BAND_YEARS, "race"]).ngroup()
    informative = table.groupby("stratum")["fracture"].transform("nunique") == 2
    table = table[informative].reset_index(drop=True)
    notes = [
        "The outcome is a hip fracture. Cases and controls were sampled on it, and matched on age and race.",
        f"The file names no pairs, so the strata are ours: race and {AGE_BAND_YEARS}-year bands of age.",
        f"Strata without both a case and a control are left out, with {(~informative).sum()} people.",
        "When the predictors were recorded is not stated, so some may follow the fracture.",
        "Cases have more gaps than controls, so a gap can itself predict.",
    ]
    X = table[list(VETERANS_COLUMNS)].rename(columns=VETERANS_COLUMNS)
    y = table["fracture"].to_numpy(dtype=int)
    sets = table.groupby("stratum").ngroup().to_numpy()
    return Cohort("Veterans, hip fracture", X, y, sets=sets, sampled_on_outcome=True, notes=notes)


def postoperative_infection() -> Cohort:
    """Surgical patients at one hospital. The outcome is an infection after the operation."""
    table = _read("infect")
    X = pd.DataFrame(
        {
            "Age": table["age"],
            "Male": table["sex"].map({1: 1.0, 2: 0.0}),
            "Diabetes": table["diab"].map({1: 1.0, 2: 0.0}),
            "Lymphocytes": table["linf"],  # per cent of white cells
            "Glucose": table["gluc"],  # mg/dL in plasma
        }
    )
    notes = [
        "The outcome is an infection after surgery of any kind, not only for a fracture.",
        "The study was prospective, but its documentation does not say when the blood was taken.",
        "The patients had their operations at one Spanish hospital in 1996 and 1997.",
    ]
    return Cohort("Postoperative infection", X, table["inf"].to_numpy(dtype=int), notes=notes)


def dubbo(horizon: float = 10) -> Cohort:
    """Older people of Dubbo, Australia, followed until a fracture, death or the end of the study.

    Parameters
    ----------
    horizon : float
        The outcome is a fracture within this many years. The longest follow-up is over 15.

    Returns
    -------
    Cohort
        With its `follow_up`, in which death before any fracture is the competing event.
    """
    table = pd.read_csv(locate("fracture.csv"))
    # `duration` ends at the fracture if there was one, and `death` may come years after it.
    status = np.select([table["fracture"] == 1, table["death"] == 1], [EVENT, COMPETING], default=CENSORED)
    follow_up = FollowUp(table["duration"].to_numpy(dtype=float), status, horizon)
    table["sex"] = table["sex"].map({"F": 1, "M": 0})
    X = table[list(DUBBO_COLUMNS)].rename(columns=DUBBO_COLUMNS).astype(float)
    notes = [
        "The outcome is a low-trauma fracture at any site, after the measurements. Nobody was sampled on it.",
        "Time is in years, and 0 is the first day. Death competes only where there was no fracture.",
        "We leave out the file's prior fractures, which seem to count fractures during follow-up.",
        "We leave out falls too, because the file does not say when they were recorded.",
        "Another file of the same people differs on the time of 239 fractures. We cannot tell which is right.",
        f"{np.sum((status == EVENT) & (follow_up.time == 0.1))} fractures share a time of exactly 0.1 years, which "
        "looks like a stand-in for an unknown date. We keep them, so the risk may be too high.",
        f"We keep the {X['Femoral neck BMD'].isna().sum()} people who have no hip scan.",
    ]
    return Cohort(f"Dubbo, {horizon:g}-year fracture", X, follow_up.y, follow_up=follow_up, notes=notes)


def _read(name: str) -> pd.DataFrame:
    import rdata  # slow to import
    from rdata.conversion import dataframe_constructor

    # Unless it is told that a tibble is a data frame, rdata warns.
    table = rdata.read_rda(
        locate(f"{name}.rda"),
        default_encoding="ascii",
        constructor_dict={"tbl_df": dataframe_constructor, "data.frame": dataframe_constructor},
    )[name]
    return table.rename(columns=str).astype(float).reset_index(drop=True)
