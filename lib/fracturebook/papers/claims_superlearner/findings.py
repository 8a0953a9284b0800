"""Answers to questions of our own. They are prose, and so stay out of the record of the paper's claims."""

from collections.abc import Sequence

from fracturebook.evaluation.answers import USEFUL_GAIN, people_needed
from fracturebook.papers.claims_superlearner import bounds, real_people
from fracturebook.papers.claims_superlearner.paper import SUPER_LEARNER
from fracturebook.papers.claims_superlearner.real_people import Contest

SMALL_GAIN = 0.01


def weakest_model() -> str:
    """How far the last of the paper's models trails forward selection, by its own Table 2."""
    gaps = bounds.gaps().xs(bounds.ANYHOW, level="measure")
    last = gaps["high"].idxmin()
    return (
        f"The {last} trails Forward by {-gaps.loc[last, 'ours']:.3f} in AUC, and by at least "
        f"{-gaps.loc[last, 'high']:.3f} however the models err. The next largest gap is "
        f"{-gaps['ours'].drop(last).min():.3f}. We count {USEFUL_GAIN} as a useful difference."
    )


def gain_elsewhere(contests: Sequence[Contest], at_other_seeds: Sequence[Sequence[Contest]] = ()) -> str:
    """The super learner's pooled gain in the public cohorts, and how its interval varies with the seed."""
    if not contests:
        return "No public cohort is at hand. Run `fracturebook fetch` for NHANES and GLOW."
    gains = [real_people.pooled(run).loc[SUPER_LEARNER].iloc[0] for run in (contests, *at_other_seeds)]
    gain = gains[0]
    ruled_out = sum(other["high"] < USEFUL_GAIN for other in gains)
    shown = sum(other["low"] > 0 for other in gains)
    fractures = sum(int(contest.cohort.y.sum()) for contest in contests)
    needed = people_needed(fractures, gain["detectable"], gain=SMALL_GAIN)
    return (
        f"In {real_people.source(contests).name}, the super learner gains {gain['ours']:+z.3f} in AUC over Forward "
        f"({gain['low']:+z.3f} to {gain['high']:+z.3f}). The interval rules out a gain of {USEFUL_GAIN} at {ruled_out} "
        f"of {len(gains)} seeds, and shows some gain at {shown}. To show a gain of {SMALL_GAIN} would take about "
        f"{needed:,} people with a fracture."
    )
