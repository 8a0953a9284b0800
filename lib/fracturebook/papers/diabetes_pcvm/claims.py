"""The paper's claims, each with the numbers that its rule reads."""

from dataclasses import replace

from fracturebook.data import published_table
from fracturebook.errors import InputError
from fracturebook.evaluation import BASE_RATE, OutOfFold
from fracturebook.papers.diabetes_pcvm import rules
from fracturebook.papers.diabetes_pcvm.factors import FRACTURE_ALONE, THREE_CLASSES, Ranking
from fracturebook.papers.diabetes_pcvm.one_task import ALL_FACTORS, BOOKS_MODELS, PAPERS_FACTORS
from fracturebook.papers.diabetes_pcvm.protocol import RIVALS
from fracturebook.papers.diabetes_pcvm.simulator import SimulatedCohort
from fracturebook.report import Claim, Table


def pcvm_is_best(fair: OutOfFold, table_3: Table) -> Claim:
    """That PCVM leads its six rivals."""
    fair = _without_added_models(fair)
    printed = published_table("diabetes_pcvm", "Table 3")["F1"]
    runner_up = printed[RIVALS].max()
    auc_gaps = fair.compare("PCVM").loc[RIVALS]
    f1_gaps = fair.compare("PCVM", "Weighted F1").loc[RIVALS]
    rivals_f1 = [_mean(fair, name, "Weighted F1") for name in RIVALS]
    evidence = (
        "PCVM had two classes and the others three. On the same two, PCVM has weighted F1 "
        f"{_mean(fair, 'PCVM', 'Weighted F1'):.3f} and the others {min(rivals_f1):.3f} to {max(rivals_f1):.3f}."
    )
    return Claim(
        f"PCVM predicts fracture best, with F1 {printed['PCVM']} against at most {runner_up}",
        rules.pcvm_is_best(auc_gaps, f1_gaps, printed["PCVM"] - runner_up),
        rules.PCVM_IS_BEST,
        evidence,
        see="One task for all",
        on=table_3.on,
        numbers=[replace(table_3, estimates=table_3.estimates.xs("F1", level="measure", drop_level=False))],
    )


def high_power(fair: OutOfFold, table_3: Table) -> Claim:
    """That the scores of Table 3 show models that find fractures."""
    fair = _without_added_models(fair)
    evidence = (
        f"Always answering “no fracture” has weighted F1 {_mean(fair, BASE_RATE, 'Weighted F1'):.3f}. PCVM finds "
        f"{_mean(fair, 'PCVM', 'Recall'):.0%} of fractures at a risk of 0.5, with AUC {_mean(fair, 'PCVM', 'AUC'):.2f}."
    )
    return Claim(
        "The F1 scores show high power to predict fracture",
        rules.high_power(fair.compare(BASE_RATE, "Weighted F1")),
        rules.HIGH_POWER,
        evidence,
        see="One task for all",
        on=table_3.on,
        numbers=[table_3],
    )


def seventeen_suffice(fair: OutOfFold, ranking: Ranking, peak: Table) -> Claim | str:
    """That the other twenty factors add nothing. A user's file gets a notice instead."""
    if not isinstance(ranking.patients, SimulatedCohort):
        return "The claim about the paper's 17 factors is not judged on your file."
    loss = fair.compare(PAPERS_FACTORS, rivals=[ALL_FACTORS]).iloc[0]
    evidence = (
        f"Ranking on the three-class label recovers {ranking.in_common(THREE_CLASSES)} of them, and on fracture alone "
        f"{ranking.in_common(FRACTURE_ALONE)}. Adding the other factors to the paper's changes AUC by "
        f"{loss['ours']:+.3f}."
    )
    return Claim(
        "Seventeen factors carry the risk of fracture",
        rules.seventeen_suffice(loss["high"]),
        rules.SEVENTEEN_SUFFICE,
        evidence,
        see="The top factors",
        on=ranking.patients,
        numbers=[ranking.table(), peak],
    )


def _without_added_models(fair: OutOfFold) -> OutOfFold:
    """A reader's model must not decide a claim, nor change the correction of its p-values."""
    if missing := [name for name in (*RIVALS, "PCVM") if name not in fair.predictions]:
        raise InputError(f"The claims are about all seven of the paper's models. Put {', '.join(missing)} back.")
    kept = {name: risks for name, risks in fair.predictions.items() if name in (BASE_RATE, *BOOKS_MODELS)}
    return replace(fair, predictions=kept)


def _mean(fair: OutOfFold, name: str, measure: str) -> float:
    return float(fair.by_fold(name, measure).mean())
