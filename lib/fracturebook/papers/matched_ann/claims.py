"""The paper's claims, each with its rule's answer and the numbers behind it."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from fracturebook.data import Cohort, published_table
from fracturebook.evaluation import OutOfFold
from fracturebook.papers.matched_ann import arithmetic, density, rules
from fracturebook.papers.matched_ann.fair import main_contrast
from fracturebook.report import Claim, Table


def ann_against_clr(cohorts: Sequence[Cohort], results: Sequence[OutOfFold], p_values: Table) -> list[Claim]:
    """That the ANN discriminates better, and that it predicts risks better, judged on the real cohorts."""
    claims = []
    for quality, measure, rule, published in [
        ("discriminates", "AUC", rules.DISCRIMINATION, "AUROC p"),
        ("predicts risks", "Brier score", rules.RISKS, "HL p"),
    ]:
        gains = [main_contrast(result, measure) for result in results]
        found = "; ".join(
            f"{gain['ours']:+.3f} ({gain['low']:+.3f} to {gain['high']:+.3f}) in {cohort.name.split(',')[0]}"
            for cohort, gain in zip(cohorts, gains, strict=True)
        )
        claim = Claim(
            f"A neural network (ANN) {quality} better than regression (CLR)",
            rules.ann_is_better([gain["answer"] for gain in gains]),
            rule,
            f"Our copy lacks the paper's tables. On real matched sets the ANN's {measure} differs from CLR's "
            f"by {found}.",
            see=cohorts[0].name,
            on=cohorts[0],
            numbers=[_only(p_values, published)],
        )
        claims.append(claim)
    return claims


def density_alone(estimates: pd.DataFrame | None, pairs: Cohort) -> list[Claim]:
    """That bone density alone reaches the printed AUROC. Nothing, if that experiment was not run."""
    if estimates is None:
        return []
    text = published_table("matched_ann", "Text")
    table = density.table_of(estimates, pairs)
    areas = estimates.xs("AUROC", level="measure")["ours"]
    controls = arithmetic.t_scores().estimates["ours"]["All, controls", "T-score"]
    evidence = (
        f"The T-scores by sex give {areas[density.BY_SEX['testing']]:.2f} and the overall ones "
        f"{areas[density.OVERALL['testing']]:.2f}. The two accounts cannot both be right: the controls by sex average "
        f"{controls:.2f}, printed as {text.loc['All, controls', 'T-score']}."
    )
    claim = f"Bone density alone gives an AUROC of {text.loc[density.BY_SEX['testing'], 'AUROC']}"
    return [Claim(claim, rules.DENSITY_ANSWER, rules.DENSITY, evidence, table.name, table.on, [_only(table, "AUROC")])]


def _only(table: Table, measure: str) -> Table:
    return replace(table, estimates=table.estimates.xs(measure, level="measure", drop_level=False))
