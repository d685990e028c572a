"""From sheets of cells to a survey, with an account of what was understood."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from geoopt_gui.ground.imports.survey.assembly import assembled
from geoopt_gui.ground.imports.survey.entries import entries_of
from geoopt_gui.ground.imports.survey.headings import READINGS
from geoopt_gui.ground.imports.survey.ledger import Ledger
from geoopt_gui.ground.imports.survey.pegs import with_pegs
from geoopt_gui.ground.imports.survey.places import refusal_at, remark_at
from geoopt_gui.ground.imports.survey.rows import PEG, SurveySheet
from geoopt_gui.ground.imports.survey.stamps import Stamp
from geoopt_gui.ground.imports.survey.timeline import timeline_of
from geoopt_gui.ground.imports.survey.values import (
    in_metres_and_mm,
    with_kinds_inferred,
    with_numbers,
)
from geoopt_gui.ground.limits import MOST_SURVEY_POINTS, refuse_over
from geoopt_gui.ground.surveys.survey import Survey
from geoopt_gui.i18n import _, name_list, prose
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.progress import Job, Progress
from geoopt_gui.tables.dates import DATE, date_in
from geoopt_gui.tables.sheet import Sheet


class SheetAccount(NamedTuple):
    """How many pegs and dates one sheet gave, and which kinds of reading."""

    pegs: int
    dates: int
    kinds: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class SurveyReading:
    """A survey, what each sheet gave to it, and what the reader noticed."""

    survey: Survey
    sheets: dict[str, SheetAccount]
    problems: tuple[Problem, ...]


def read_sheets(sheets: Sequence[Sheet], synthetic: bool = False) -> Job[SurveyReading]:
    text = _("Reading the survey")
    texts = {cell for it in sheets for cell in it.cells.ravel().tolist() if isinstance(cell, str)}
    # Long before the pegs are told apart. One may be spelt in two ways.
    if (names := sum(bool(PEG.fullmatch(it)) for it in texts)) > 2 * MOST_SURVEY_POINTS:
        refuse_over(names, MOST_SURVEY_POINTS, _("survey points"))
    day_first = _day_first([*texts, *(it.name for it in sheets)])
    tables, stamps = [], set[Stamp]()
    for place, sheet in enumerate(sheets):
        yield Progress(0.6 * place / len(sheets), text)
        if sheet.cells.size:
            found = entries_of(SurveySheet(sheet.name, sheet.cells, day_first))
            tables += found.entries
            stamps |= found.stamps
    if not any(map(len, tables)):
        raise _no_survey()
    yield Progress(0.6, text)
    entries = with_pegs(pd.concat(tables, ignore_index=True))
    refuse_over(entries["peg"].nunique(), MOST_SURVEY_POINTS, _("survey points"))
    entries, unread = with_numbers(entries)
    entries, void = in_metres_and_mm(with_kinds_inferred(entries))
    if not entries["kind"].isin(READINGS).any():
        message = _("A survey needs a column of subsidence, or elevations on two dates.")
        raise ProblemError("missing-column", message)
    yield Progress(0.8, text)
    timeline = timeline_of(entries, stamps)
    entries, rivals = _without_contradictions(entries.assign(time=timeline.times))
    ledger = Ledger(entries, timeline.clock)
    survey = replace(assembled(ledger), synthetic=synthetic)
    accounts = {
        str(name): SheetAccount(it["peg"].nunique(), it["time"].nunique(), (*it["kind"].unique(),))
        for name, it in entries.groupby("sheet", sort=False)
    }
    problems = [_summary(survey), *ledger.problems, *timeline.problems, *rivals, *unread, *void]
    if unused := [it.name for it in sheets if it.name not in accounts]:
        message = _("No readings were taken from these sheets: {names}.")
        problems.append(Problem("other-sheets", message.format(names=name_list(unused)), "notice"))
    if any(it.strip()[:1] in ("X", "x") for it in texts) and np.isfinite(survey.positions).any():
        message = _("X is read as north and Y as east, as in Chinese survey files.")
        problems.append(Problem("x-is-north", message, "notice"))
    return SurveyReading(survey, accounts, tuple(problems))


def _day_first(texts: list[str]) -> bool | None:
    """One 25/3/2025 anywhere in the workbook shows the order of day and month for all."""
    dates = {found[0] for found in map(DATE.search, texts) if found and "/" in found[0][:3]}
    orders = {
        order
        for text in dates
        if (day := date_in(text)) and day.day > 12
        for order in [int(text.partition("/")[0]) == day.day]
    }
    return orders.pop() if len(orders) == 1 else None


def _without_contradictions(entries: pd.DataFrame) -> tuple[pd.DataFrame, list[Problem]]:
    """Leave out each table that mostly contradicts an earlier one. With no dates, none is first."""
    own = entries[entries["kind"].isin(("elevation", "W")) & entries["time"].notna()]
    first = own.groupby(["peg", "time", "kind"])[["value", "block"]].transform("first")
    differs = (own["block"] != first["block"]) & (own["value"] != first["value"])
    shares = differs.groupby(own["block"]).mean()
    problems = []
    for block in shares.index[shares > 0.6]:
        rival = own[differs & (own["block"] == block)]
        earlier = own["sheet"][own["block"] == first["block"][rival.index[0]]].iloc[0]
        message = _(
            "This table gives other readings for the same pegs and dates as the one on “{sheet}”."
        ).format(sheet=earlier)
        advice = _("If it is another survey or another line, put its date or line in its title.")
        if not own["stamp"].map(bool).any():
            raise refusal_at(rival, "rival-table", prose([message, advice]))
        problem = remark_at(rival, "rival-table", prose([message, _("It is left out.")]))
        problems.append(problem.advising(advice))
    return entries[~entries["block"].isin(shares.index[shares > 0.6])], problems


def _summary(survey: Survey) -> Problem:
    lines = name_list(f"{line.name} ({len(line.pegs)})".strip() for line in survey.lines[:20])
    labels = survey.date_labels
    message = _("Pegs: {pegs}. Lines: {lines}. Surveys: {count}, from {first} to {last}.")
    if len(labels) == 1:
        message = _("Pegs: {pegs}. Lines: {lines}. There is one survey.")
    text = message.format(
        pegs=len(survey.names), lines=lines, count=len(labels), first=labels[0], last=labels[-1]
    )
    return Problem("survey-read", text, "notice")


def _no_survey() -> ProblemError:
    message = _(
        "No survey was found. It needs a header that names the pegs or gives their positions, and "
        "a column of subsidence, or elevations on two dates."
    )
    return ProblemError("no-survey", message)
