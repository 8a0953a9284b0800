"""The paper's claims, each with its rule's answer and the numbers behind it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from fracturebook.data import Cohort, published_table
from fracturebook.evaluation.answers import USEFUL_GAIN, people_needed
from fracturebook.papers.matched_ann import contests, density, fair, rules, scanned
from fracturebook.papers.matched_ann.contests import GAIN, NEARER, POOLED, Contest
from fracturebook.papers.matched_ann.scanned import Scanned
from fracturebook.report import Claim, Table
from fracturebook.report.verdicts import CANNOT_TELL, NOT_SUPPORTED, SUPPORTED, across_seeds

FINDINGS = {
    SUPPORTED: "In other real matched studies, the neural network picked out people with a fracture better than "
    "regression did.",
    NOT_SUPPORTED: "In other real matched studies, the neural network gave no useful gain over regression in picking "
    "out people with a fracture.",
    CANNOT_TELL: "Our tests neither confirm nor rule out that a neural network picks out people with a hip fracture "
    "better than regression.",
}


@dataclass(frozen=True)
class Evidence:
    """What decides the claims.

    Attributes
    ----------
    at_seeds : the contest at each seed, the lesson's first
    hidden : the first again, with the veterans' gaps hidden
    draws : the scanned people at each seed
    full_size : whether the run is large enough to judge
    """

    at_seeds: Sequence[Contest]
    hidden: Contest
    draws: Sequence[Scanned]
    full_size: bool

    @property
    def decides(self) -> bool:
        return self.full_size and self.at_seeds[0].is_complete

    def contest_answers(self, rule: Callable[[Contest], str]) -> list[str]:
        """The rule's answer at each seed."""
        if not self.decides:
            return [CANNOT_TELL]
        first, *others = map(rule, self.at_seeds)
        return [rules.agreed([first, rule(self.hidden)]), *others]

    def scan_answers(self, rule: Callable[[Scanned], str]) -> list[str]:
        """The rule's answer at each seed."""
        return list(map(rule, self.draws)) if self.full_size and self.draws else [CANNOT_TELL]


def discriminates_better(contest: Contest) -> str:
    return rules.is_better([contest.gains()["answer"][POOLED, GAIN]])


def is_better_calibrated(contest: Contest) -> str:
    pooled = contest.slope_gains().loc[POOLED].iloc[0]
    statistics = contest.hosmer_lemeshow()
    return rules.is_better_calibrated(pooled["low"], pooled["high"], list(statistics["ANN HL"] - statistics["CLR HL"]))


def factors_add(draw: Scanned) -> str:
    return rules.is_better([draw.estimates().loc[(scanned.CUT, scanned.GAIN), "answer"]])


def density_discriminates(draw: Scanned) -> str:
    area = draw.estimates().loc[scanned.CUT].loc[scanned.ALONE]
    theirs = _published_density()
    return rules.density_discriminates(area["ours"], area["low"], area["high"], theirs["AUROC"], theirs["AUROC SD"])


def judged(evidence: Evidence, p_values: Table, simulated_scans: pd.DataFrame | None, pairs: Cohort) -> list[Claim]:
    """The four claims. `p_values` and `simulated_scans` hold the published numbers that they rest on."""
    density_numbers = [] if simulated_scans is None else [_only(density.table_of(simulated_scans, pairs), "AUROC")]
    return [
        replace(_discrimination(evidence, pairs), numbers=[_only(p_values, "AUROC p")]),
        replace(_calibration(evidence, pairs), numbers=[_only(p_values, "HL p")]),
        _factors(evidence, pairs),
        replace(_density(evidence, pairs), numbers=density_numbers),
    ]


def _untested(claim: str, rule: str, answers: Sequence[str], pairs: Cohort) -> Claim:
    """A claim as it stands without the real people."""
    return Claim(
        claim,
        answers[0],
        rule,
        "The real people have not been downloaded, and the lesson's own cohort cannot decide this.",
        fair.NESTED,
        pairs,
        to_settle="Run `fracturebook fetch`, then the standard profile.",
        at_other_seeds=answers[1:],
    )


def _discrimination(evidence: Evidence, pairs: Cohort) -> Claim:
    answers = evidence.contest_answers(discriminates_better)
    words = "A neural network picks out people with a hip fracture better than regression"
    claim = replace(_untested(words, rules.DISCRIMINATION, answers, pairs), finding=FINDINGS[across_seeds(answers)[0]])
    contest = evidence.at_seeds[0]
    if not contest.cohorts:
        return claim
    pooled = contest.gains().loc[POOLED].iloc[0]
    hidden = evidence.hidden.gains().loc[POOLED].iloc[0]
    found = f"At the first seed, the ANN's pooled AUC differs by {_interval(pooled)}"
    found += "." if evidence.hidden is contest else f"; with gaps hidden, by {_interval(hidden)}."
    cases = sum(cohort.y.sum() for cohort in contest.cohorts.values())
    needed = people_needed(cases, pooled["detectable"])
    to_settle = f"The authors' records, or about {needed:,} matched cases to find a gain of {USEFUL_GAIN}."
    return replace(claim, evidence=found, see=contests.DISCRIMINATION, on=contest.source, to_settle=to_settle)


def _calibration(evidence: Evidence, pairs: Cohort) -> Claim:
    answers = evidence.contest_answers(is_better_calibrated)
    words = "With all the screened variables, the network's risks are better calibrated"
    claim = _untested(words, rules.CALIBRATION, answers, pairs)
    contest = evidence.at_seeds[0]
    if not contest.cohorts:
        return claim
    found = (
        f"At the first seed, the ANN's HL is lower in {contest.better_fits()} of {len(contest.cohorts)} cohorts, and "
        f"its pooled slope is nearer 1 by {_interval(contest.slope_gains().loc[POOLED].loc[NEARER])}."
    )
    to_settle = "The authors' records, or matched studies with the 400 cases each that they say HL needs."
    return replace(claim, evidence=found, see=contests.CALIBRATION, on=contest.source, to_settle=to_settle)


def _factors(evidence: Evidence, pairs: Cohort) -> Claim:
    claim = _untested("Clinical factors add to bone density", rules.FACTORS, evidence.scan_answers(factors_add), pairs)
    if not evidence.draws:
        return claim
    draw = evidence.draws[0]
    gains = draw.estimates().xs(scanned.GAIN, level="measure")
    found = (
        f"At the first seed, they change the AUC by {_interval(gains.loc[scanned.CUT])} when cut as in the paper, and "
        f"by {_interval(gains.loc[scanned.UNCUT])} in our own uncut setting."
    )
    needed = people_needed(draw.cohort.y.sum(), gains.loc[scanned.CUT, "detectable"])
    to_settle = f"About {needed:,} cases, scanned and asked the paper's questions before their fracture."
    return replace(claim, evidence=found, see=scanned.TABLE, on=draw.cohort, to_settle=to_settle)


def _density(evidence: Evidence, pairs: Cohort) -> Claim:
    words = f"Bone density alone reaches an AUROC of about {_published_density()['AUROC']:.2f}"
    claim = _untested(words, rules.DENSITY, evidence.scan_answers(density_discriminates), pairs)
    if not evidence.draws:
        return claim
    draw = evidence.draws[0]
    area = draw.estimates().loc[scanned.CUT].loc[scanned.ALONE]
    found = (
        f"At the first seed, cut as in the paper, it gives {area['ours']:.3f} ({area['low']:.3f} to "
        f"{area['high']:.3f}) in NHANES."
    )
    to_settle = "The authors' own T-scores, whose two summaries disagree."
    return replace(claim, evidence=found, see=scanned.TABLE, on=draw.cohort, to_settle=to_settle)


def _published_density() -> pd.Series:
    return published_table("matched_ann", "Text").T[density.BY_SEX["testing"]]


def _interval(line: pd.Series) -> str:
    return f"{line['ours']:+z.3f} ({line['low']:+z.3f} to {line['high']:+z.3f})".replace("-", "−")


def _only(table: Table, measure: str) -> Table:
    return replace(table, estimates=table.estimates.xs(measure, level="measure", drop_level=False))
