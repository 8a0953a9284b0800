"""From a file to a cohort that is safe to cross-validate."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fracturebook.cohort import contents, identifiers
from fracturebook.cohort.choices import MODELS
from fracturebook.cohort.columns import Column, named
from fracturebook.cohort.doubts import UnclearColumns
from fracturebook.cohort.guesses import Guesses
from fracturebook.cohort.instructions import Instructions
from fracturebook.cohort.linking import copies, link
from fracturebook.cohort.outcome import FEWEST_EVENTS, encode_outcome
from fracturebook.cohort.timing import read_follow_up
from fracturebook.data.cohort import Cohort
from fracturebook.data.tables import TableFile, read_columns
from fracturebook.errors import InputError
from fracturebook.metrics.labels import spelling
from fracturebook.numerics.folds import group_count

SMALLEST_COUNT = 5
RESERVED = (*MODELS, "No predictors", "base_rate", "row", "outcome", "time", "status")
MOST_CELLS = 60_000_000  # rows times terms, of which each core holds a few copies in memory


@dataclass(frozen=True)
class UserCohort(Cohort):
    """A cohort from a user's file. The index of `X` is each row's position in `table`."""

    table: pd.DataFrame = field(default_factory=pd.DataFrame)  # every row and column, as read
    columns: Sequence[Column] = ()
    event: str = "1"
    path: str | Path = ""
    scores: pd.DataFrame = field(default_factory=pd.DataFrame)  # existing scores, for the rows of `X`

    @property
    def labels(self) -> dict[str, str]:
        """What a report calls each column that has a label."""
        return {line.name: line.label for line in self.columns if line.label}


def counted(count: int, smallest: int = SMALLEST_COUNT) -> str:
    """A count as a report may show it. A small one could identify someone."""
    return f"{count:,}" if count >= smallest else "fewer than five"


def load_cohort(
    path: str | Path,
    outcome: str = "",
    positive: str = "",
    *,
    strata: str = "",
    group: str = "",
    drop: Sequence[str] = (),
    keep: Sequence[str] = (),
    predictors: Sequence[str] = (),
    category: Sequence[str] = (),
    number: Sequence[str] = (),
    missing: Sequence[str] = (),
    columns: str | Path = "",
    case_control: bool = False,
    time: str = "",
    horizon: float | None = None,
    competing: str = "",
    score: Sequence[str] = (),
) -> UserCohort:
    """Read a file, settle what each column is, and find the rows that belong together.

    Parameters
    ----------
    path : str or Path
        A table that `read_table` can read.
    outcome, positive : str
        The column to predict, and its value that is the event if that is not plain.
    strata, group : str
        The column of matched sets, and one whose rows must stay in one fold.
    drop, keep, predictors : list of str
        Columns that are not predictors; that are; and that are the only ones.
    category, number : list of str
        Columns of these types.
    missing : list of str
        Codes for a missing value: "-9" in every column, or "smoker=-9" in one.
    columns : str or Path
        A columns.csv that says any of the above. The other arguments win over it.
    case_control : bool
        Whether people were sampled on their outcome.
    time, horizon, competing : str, float and str
        For the risk by a horizon: the column of time to the outcome or else to the end of follow-up, the horizon in
        its unit, and the column that marks a competing event such as death.
    score : list of str
        Columns that hold an existing score, such as FRAX. They are not predictors.

    Returns
    -------
    Cohort
        Its `columns` say how each column was understood, and its `notes` what was done with the rows.

    Raises
    ------
    InputError
        Listing every doubt at once, where a wrong guess would change the answer. Its options are these arguments.
    """
    file = read_columns(path)
    names = list(file.table)
    said = Instructions(
        outcome, strata, group, drop, keep, predictors, category, number, missing, columns, time, competing, score
    )
    guesses = Guesses(file, said.cells(names), said.codes_everywhere(names))
    outcome = _only("outcome", guesses)
    if not outcome:
        raise InputError(f"Name the outcome column of {Path(path).name}, with --outcome or the parameter `outcome`.")
    strata = _only("strata", guesses)
    _check_timing(said, horizon, guesses, sampled=bool(strata) or case_control)
    if horizon and (guesses.values(outcome).nunique() == 3 or competing.casefold() == outcome.casefold()):
        raise InputError(
            f"Outcome {outcome!r} must hold the event alone. If it marks a competing event too, make two "
            "columns of 0 and 1 from it. Name one with --outcome and the other with --competing, and drop this one."
        )
    sets = file.table[strata] if strata else None
    rows, y, event, notes = rows_to_analyse(guesses.values(outcome), positive, sets)
    lines = guesses.columns(rows, y)
    if guesses.doubts:
        dropped = {value for doubt in guesses.doubts for flag, value in doubt.options if flag == "--drop"}
        suggested = [replace(line, role="ignored") if line.name in dropped else line for line in lines]
        raise UnclearColumns(Path(path).name, guesses.doubts, suggested)
    cohort = assemble(Path(path).name, file, lines, rows, y, notes, horizon)
    return replace(cohort, event=event, path=path, sampled_on_outcome=bool(strata) or case_control)


def load_for_chapter(path: str | Path, outcome: str, positive: str = "", **options: Any) -> UserCohort:
    """`load_cohort`, with a stop that speaks of a chapter's parameters, not of `compare`'s options."""
    try:
        return load_cohort(path, outcome, positive, **options)
    except UnclearColumns as stop:
        remedy = (
            "Leave a column out with the parameter `drop`. To settle anything else, set the parameter `columns` to a "
            "columns.csv. `fracturebook run` writes one that holds our suggestions."
        )
        raise UnclearColumns(stop.file, stop.doubts, stop.columns, remedy) from None


def _only(role: str, guesses: Guesses) -> str:
    names = [name for name, cells in guesses.stated.items() if cells.get("role") == role]
    if len(names) > 1:
        raise InputError(f"Both {names[0]!r} and {names[1]!r} have the role {role}. Give it to one column.")
    return names[0] if names else ""


def _check_timing(said: Instructions, horizon: float | None, guesses: Guesses, sampled: bool) -> None:
    if horizon is None and not said.time and not said.competing:
        return
    _only("competing", guesses)
    if not _only("time", guesses):
        raise InputError("A horizon or a competing event needs each person's follow-up time. Name it with --time.")
    if sampled:
        raise InputError(
            "--time cannot go with --strata or --case-control: people who were sampled on their outcome give no risk "
            "over time. Leave out one or the other."
        )
    if horizon is None or not 0 < horizon < np.inf:
        raise InputError("Give the time by which to predict the outcome, above 0, with --horizon: 10 for ten years.")


def rows_to_analyse(
    outcome: pd.Series, positive: str, sets: pd.Series | None
) -> tuple[pd.Index, np.ndarray, str, list[str]]:
    """The rows that have an outcome and, if matched, an informative set; their outcome; the event; and notes."""
    known = outcome.dropna()
    if known.empty:
        raise InputError(f"Outcome {outcome.name!r} is empty. To score people with no outcome, use `predict`.")
    y, event = encode_outcome(known, positive)
    notes = [f"The event is {outcome.name} = {event}."]
    if len(known) < len(outcome):
        notes.append(f"Rows with no outcome, left out: {counted(len(outcome) - len(known))}.")
    if sets is None:
        return known.index, y, event, notes
    sets = _complete(sets[known.index], "matched set")
    informative = pd.Series(y).groupby(sets.to_numpy()).transform("nunique").to_numpy() == 2
    if sets[informative].nunique() < FEWEST_EVENTS:
        raise InputError(
            f"Fewer than {FEWEST_EVENTS} sets in {sets.name!r} hold a case and a control. Is it the right column?"
        )
    if not informative.all():
        notes.append(f"Rows in sets with no case or no control, left out: {counted(int(np.sum(~informative)))}.")
    return known.index[informative], y[informative], event, notes


def assemble(
    name: str,
    file: TableFile,
    lines: Sequence[Column],
    rows: pd.Index,
    y: np.ndarray,
    notes: list[str],
    horizon: float | None,
) -> UserCohort:
    """The cohort that a settled table of columns describes."""
    table = file.table.loc[rows]
    X = _predictors(name, file, lines, table)
    follow_up = read_follow_up(file, lines, rows, y, horizon) if horizon else None
    if follow_up:
        y = follow_up.y
        if at_once := int(np.sum(follow_up.time == 0)):
            notes = [*notes, f"Rows with a time of 0, taken as the first day of follow-up: {counted(at_once)}."]
    elif named(lines, "time"):
        notes = [*notes, "No horizon was given, so follow-up time is not used."]
    labels = {
        line.name: _complete(contents.without_codes(table[line.name], line.missing_codes), line.role)
        for line in lines
        if line.role in ("group", "strata")
    }
    # With no column for people, a measurement that is the same at each visit may still show who they are.
    telling = {} if named(lines, "group") else identifiers.shared_facts(X, X.assign(**{"(outcome)": y}))
    if max(telling.values(), default=0) >= 3:  # equal BMIs can mean equal heights and weights, which is two
        best = max(telling, key=telling.__getitem__)
        labels[best] = X[best]
    notes = [*notes, *(f"Rows with the same {column} stay in one fold." for column in labels)]
    twins = copies(X)
    if group_count(twins) < len(twins):
        notes.append("Copies of a record (every predictor equal) stay in one fold.")
    groups = link([twins, *labels.values()])
    if min(group_count(groups[y == side]) for side in (0, 1)) < FEWEST_EVENTS:
        raise InputError(
            f"Once rows that share {' or '.join([*labels, 'every predictor'])} are joined, one class is in fewer than "
            f"{FEWEST_EVENTS} groups, too few to cross-validate. Group by a finer column, or give that one another "
            "role with --columns."
        )
    scores = _scores(file, lines, table, y)
    strata = named(lines, "strata")
    sets = pd.factorize(table[strata[0]])[0] if strata else None
    return UserCohort(
        name,
        X,
        y,
        groups=groups,
        sets=sets,
        notes=notes,
        follow_up=follow_up,
        scores=scores,
        table=file.table,
        columns=lines,
    )


def _predictors(name: str, file: TableFile, lines: Sequence[Column], table: pd.DataFrame) -> pd.DataFrame:
    parts = [contents.predictor_values(table[line.name], line, file) for line in lines if line.role == "predictor"]
    if not parts:
        reasons = " ".join(f"{line.name}: {line.why.rstrip('.')}." for line in lines if line.role == "ignored")
        raise InputError(f"{name} has no usable predictor. {reasons} Add one, or name one with --keep.")
    X = pd.concat(parts, axis=1)
    terms = X.select_dtypes(exclude="number").nunique().reindex(X.columns, fill_value=1)
    if len(X) * terms.sum() > MOST_CELLS:
        raise InputError(
            f"{name} needs {len(X) * terms.sum():,} cells: its rows, times its numbers and the levels of its "
            f"categories. The limit is {MOST_CELLS:,}. Use fewer rows or predictors, or merge rare levels. The widest "
            f"is {terms.idxmax()!r}, with {terms.max():,}."
        )
    return X


def _scores(file: TableFile, lines: Sequence[Column], table: pd.DataFrame, y: np.ndarray) -> pd.DataFrame:
    scores = pd.DataFrame(index=table.index)
    for line in (line for line in lines if line.role == "score"):
        if line.name in RESERVED:
            raise InputError(f"The score {line.name!r} has the name of a model or of a result. Rename that column.")
        scores = scores.join(contents.predictor_values(table[line.name], line, file))
    for name, values in scores.items():
        if values.nunique() < 2 or np.bincount(y[values.notna()], minlength=2).min() < FEWEST_EVENTS:
            raise InputError(
                f"The score {name!r} must vary, and be known for {FEWEST_EVENTS} people with the outcome and "
                f"{FEWEST_EVENTS} without. Fill it in, or leave it out with --drop."
            )
    return scores


def _complete(labels: pd.Series, what: str) -> pd.Series:
    """A blank label may mean "as above" or "unknown", and either way the row could end up apart from its fellows."""
    if labels.isna().any():
        what = {"strata": "matched set"}.get(what, what)
        raise InputError(
            f"Some rows have no {what}: {labels.name!r} is blank in {labels.isna().sum():,}, the first being row "
            f"{labels.index[labels.isna()][0] + 1} under the header. Fill in every cell of it, or remove those rows."
        )
    return labels.map({label: spelling(label) for label in labels.unique()})
