"""Public cohorts that come as one file."""

import pandas as pd
import rdata

from fracturebook.data.cohort import Cohort
from fracturebook.data.downloads import locate
from fracturebook.paths import HOME


def bundled(name: str) -> pd.DataFrame:
    """A small data set that ships with the book."""
    return pd.read_csv(HOME / "data/public" / f"{name}.csv")


def pima() -> Cohort:
    table = bundled("pima").drop(columns="split")
    y = (table.pop("type") == "Yes").to_numpy(dtype=int)
    return Cohort("Pima women, diabetes", table, y)


def infert() -> Cohort:
    table = bundled("infert")
    y = table.pop("case").to_numpy()
    sets = table.pop("stratum").to_numpy()
    return Cohort("Infertility, matched sets", table, y, sets=sets, sampled_on_outcome=True)


def glow(matched: bool = False) -> Cohort:
    """Women followed for a year for any fracture: all 500, or the 119 pairs matched on age."""
    name = "glow11m" if matched else "glow500"
    table = rdata.read_rda(locate(f"{name}.rda"), default_encoding="ascii")[name].rename(columns=str)
    y = (table.pop("fracture") == "Yes").to_numpy(dtype=int)
    sets = table.pop("pair").to_numpy(dtype=int) if matched else None
    # The identifiers give the outcome away, and fracscore is a score made from the other columns.
    table = table.drop(columns=["sub_id", "site_id", "phy_id", "fracscore"])
    if matched:
        table = table.drop(columns="age")
    X = table.astype({column: "str" if table[column].dtype == "category" else float for column in table})
    title = "GLOW, matched pairs" if matched else "GLOW, 500 women"
    return Cohort(title, X.reset_index(drop=True), y, sets=sets, sampled_on_outcome=True)


def bacteremia() -> Cohort:
    """Patients with a suspected bloodstream infection. The outcome is a positive blood culture."""
    table = pd.read_csv(locate("Bacteremia_public_S2.csv")).drop(columns="ID").rename(columns={"AGE": "Age"})
    y = (table.pop("BloodCulture") == "yes").to_numpy(dtype=int)
    return Cohort("Bacteremia", table, y)


def breast_cancer() -> Cohort:
    """Biopsies of breast masses. The outcome is malignancy."""
    from sklearn.datasets import load_breast_cancer  # slow to import

    X, benign = load_breast_cancer(return_X_y=True, as_frame=True)
    return Cohort("Breast cancer", X, 1 - benign.to_numpy())
