"""The chapter's first screen."""

from fracturebook.data import published_table
from fracturebook.papers.matched_ann import claims
from fracturebook.papers.matched_ann.claims import Evidence
from fracturebook.papers.matched_ann.contests import Contest
from fracturebook.report import Summary
from fracturebook.report.verdicts import CANNOT_TELL, NOT_SUPPORTED, SUPPORTED, across_seeds

LEAD = {
    SUPPORTED: "Overall the network led.",
    NOT_SUPPORTED: "Overall the network gave no useful gain.",
    CANNOT_TELL: "That does not settle whether the network leads.",
}
RISKS = {
    SUPPORTED: "Its risk estimates were more reliable.",
    NOT_SUPPORTED: "Its risk estimates were no more reliable.",
    CANNOT_TELL: "Its risk estimates fitted better in {better} of the {studies}, but a real lead is not certain.",
}
FACTORS = {
    SUPPORTED: "Clinical factors did add to the scan.",
    NOT_SUPPORTED: "Clinical factors added little to the scan.",
    CANNOT_TELL: "Whether clinical factors add to the scan stays open.",
}


def summary(evidence: Evidence) -> Summary:
    pairs = published_table("matched_ann", "Text")["Count"]["Enrolled"]
    found = "This run is too small, or lacks the real people, so it judges nothing."
    how_sure = "Not at all. Download the data and run the standard profile."
    if evidence.decides:
        lead, _ = across_seeds(evidence.contest_answers(claims.discriminates_better))
        risks, _ = across_seeds(evidence.contest_answers(claims.is_better_calibrated))
        factors, _ = across_seeds(evidence.scan_answers(claims.factors_add))
        contest = evidence.at_seeds[0]
        fit = RISKS[risks].format(better=contest.better_fits(), studies=len(contest.cohorts))
        found = f"{_picks(contest)} {LEAD[lead]} {fit} {FACTORS[factors]}"
        how_sure = "Not very: these studies are small, and asked other questions."
    return Summary(
        f"{pairs:.0f} people over 60 with a first hip fracture, in Taiwan, each matched to a control.",
        "A neural network tells them apart better than standard regression, and may give truer risks. Clinical "
        "factors add to a bone scan.",
        found,
        how_sure,
        "Patients were interviewed after surgery, a median of six days after the fracture. Their memory score, which "
        "both models use, may reflect the injury.",
    )


def _picks(contest: Contest) -> str:
    picks = contest.of_each("AUC", "AUC")["ours"].unstack().loc[list(contest.cohorts)] * 100
    network, regression = (_listed([f"{count:.0f}" for count in picks[name]]) for name in ("ANN AUC", "CLR AUC"))
    return (
        f"In three other studies, shown a patient and a control, the network picked the patient {network} times in "
        f"100; regression, {regression}."
    )


def _listed(words: list[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}"
