"""From a file to a station, and from its sheets to a survey with what was understood of them."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.imports.survey.blocks import PEG, SurveySheet
from geoopt_gui.ground.imports.survey.dating import with_times
from geoopt_gui.ground.imports.survey.headings import READINGS
from geoopt_gui.ground.imports.survey.movements import no_subsidence_column, survey_of
from geoopt_gui.ground.imports.survey.observations import Observations
from geoopt_gui.ground.imports.survey.pegs import with_pegs
from geoopt_gui.ground.imports.survey.records import problem_at, records_of, refusal_at
from geoopt_gui.ground.imports.survey.times import SurveyTime, plain_dates
from geoopt_gui.ground.imports.survey.values import with_values
from geoopt_gui.ground.limits import (
    MOST_SURVEY_CELLS,
    MOST_SURVEY_POINTS,
    MOST_SURVEY_SHEETS,
    refuse_over,
)
from geoopt_gui.ground.surveys.station import BookSheet, Station
from geoopt_gui.ground.surveys.survey import Survey
from geoopt_gui.i18n import _, current_language, name_list, prose
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.progress import Job, Progress
from geoopt_gui.tables.formats.encoding import decoded
from geoopt_gui.tables.formats.text import sheet_from_text
from geoopt_gui.tables.formats.workbook import Workbook, is_workbook
from geoopt_gui.tables.reading import contents_of, sheet_named
from geoopt_gui.tables.sheet import Sheet, has_synthetic_mark


class SheetSummary(NamedTuple):
    """How many pegs and dates one sheet gave, and which kinds of reading."""

    pegs: int
    dates: int
    kinds: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class SurveyReading:
    """A survey, what each sheet gave to it, and what the reader noticed."""

    survey: Survey
    sheets: dict[str, SheetSummary]
    problems: tuple[Problem, ...]


_latest_readings: WeakKeyDictionary[BookSheet, tuple[object, SurveyReading]] = WeakKeyDictionary()
"""For each station by its first sheet, since every edit of the panels asks for it again."""


def open_station(path: str | Path, names: Sequence[str | int] | None = None) -> Job[Station]:
    """Read the sheets of these names or positions, or else all. Hidden sheets start unchosen."""
    path, text = Path(path), _("Reading {file}").format(file=Path(path).name)
    yield Progress(0.0, text)
    data = contents_of(path)
    if not is_workbook(data):
        return station_of(path.stem, [sheet_from_text(*decoded(data, None))])
    book, sheets = Workbook(data), list[Sheet]()
    wanted = book.names if names is None else dict.fromkeys(sheet_named(book, it) for it in names)
    refuse_over(len(wanted), MOST_SURVEY_SHEETS, _("sheets"))
    for name in wanted:
        yield Progress(len(sheets) / len(wanted), text)
        sheets.append(book.sheet(name))
        _check_size(sheets)
    return station_of(path.stem, sheets, book.hidden if names is None else ())


def station_of(name: str, sheets: Sequence[Sheet], skipped: Collection[str] = ()) -> Station:
    _check_size(sheets)
    book = tuple(map(BookSheet.of, sheets))
    texts = {cell for sheet in book for row in sheet.rows for cell in row if isinstance(cell, str)}
    station = Station(name, book, any(map(has_synthetic_mark, texts)))
    return station.with_choices(skipped_sheets=tuple(sorted(skipped)))


def read_station(station: Station) -> Job[SurveyReading]:
    choices = station.choices
    chosen = [it for it in station.book if it.name not in choices.skipped_sheets]
    if not chosen:
        raise ProblemError("no-survey", _("Choose at least one sheet."))
    request = choices.skipped_sheets, choices.restored, station.synthetic, current_language()
    latest = _latest_readings.get(station.book[0])
    if latest and latest[0] == request:
        return latest[1]
    reading = yield from _read_sheets([it.sheet() for it in chosen], station)
    _latest_readings[station.book[0]] = request, reading
    return reading


def peg_positions(stations: Sequence[Station]) -> Job[list[Floats]]:
    """Only a fit places pegs that have no coordinates. A station that cannot be read has none."""
    positions: list[Floats] = []
    for station in stations:
        with suppress(ProblemError):
            placed = station.analysis or (yield from read_station(station)).survey
            positions.extend(placed.positions[np.isfinite(placed.positions).all(axis=1)])
    return positions


def _check_size(sheets: Sequence[Sheet]) -> None:
    refuse_over(sum(it.cells.size for it in sheets), MOST_SURVEY_CELLS, _("cells in a survey"))


def _read_sheets(sheets: Sequence[Sheet], station: Station) -> Job[SurveyReading]:
    text = _("Reading the survey")
    texts = {cell for it in sheets for cell in it.cells.ravel().tolist() if isinstance(cell, str)}
    # Long before the pegs are told apart. One may be spelt in two ways.
    if (names := sum(bool(PEG.fullmatch(it)) for it in texts)) > 2 * MOST_SURVEY_POINTS:
        refuse_over(names, MOST_SURVEY_POINTS, _("survey points"))
    plain = plain_dates({*texts, *(it.name for it in sheets)})
    rewritten = np.frompyfunc(lambda cell: plain.get(cell, cell), 1, 1)
    parts, named_times = [], set[SurveyTime]()
    for place, sheet in enumerate(sheets):
        yield Progress(0.6 * place / len(sheets), text)
        if sheet.cells.size:
            cells = np.asarray(rewritten(sheet.cells))
            own, times = records_of(SurveySheet(sheet.name, cells), plain[sheet.name])
            parts += own
            named_times |= times
    if not any(map(len, parts)):
        message = _(
            "No survey was found. It needs a header that names the pegs or gives their positions, "
            "and a column of subsidence, or elevations on two dates."
        )
        raise ProblemError("no-survey", message)
    yield Progress(0.6, text)
    records = with_pegs(pd.concat(parts, ignore_index=True))
    refuse_over(records["peg"].nunique(), MOST_SURVEY_POINTS, _("survey points"))
    records, unread = with_values(records)
    if not records["kind"].isin(READINGS).any():
        raise no_subsidence_column()
    yield Progress(0.8, text)
    records, clock, undated = with_times(records, named_times)
    records, rivals = _without_contradictions(records)
    observed = Observations(records, clock)
    survey = replace(survey_of(observed, station.choices.restored), synthetic=station.synthetic)
    summaries = {
        str(name): SheetSummary(it["peg"].nunique(), it["time"].nunique(), (*it["kind"].unique(),))
        for name, it in records.groupby("sheet", sort=False)
    }
    problems = [_summary(survey), *observed.problems, *undated, *rivals, *unread]
    if unused := [it.name for it in sheets if it.name not in summaries]:
        message = _("No readings were taken from these sheets: {names}.")
        problems.append(Problem("other-sheets", message.format(names=name_list(unused)), "notice"))
    if any(it.strip()[:1] in ("X", "x") for it in texts) and np.isfinite(survey.positions).any():
        message = _("X is read as north and Y as east, as in Chinese survey files.")
        problems.append(Problem("x-is-north", message, "notice"))
    return SurveyReading(survey, summaries, tuple(problems))


def _without_contradictions(records: pd.DataFrame) -> tuple[pd.DataFrame, list[Problem]]:
    """Leave out each table that mostly contradicts an earlier one. With no dates, none is first."""
    own = records[records["kind"].isin(("elevation", "W")) & records["time"].notna()]
    first = own.groupby(["peg", "time", "kind"])[["value", "table"]].transform("first")
    differs = (own["table"] != first["table"]) & (own["value"] != first["value"])
    shares = differs.groupby(own["table"]).mean()
    problems, rivals = [], shares.index[shares > 0.6]
    for table in rivals:
        rival = own[differs & (own["table"] == table)]
        earlier = own["sheet"][own["table"] == first["table"][rival.index[0]]].iloc[0]
        message = _(
            "This table gives other readings for the same pegs and dates as the one on “{sheet}”."
        ).format(sheet=earlier)
        advice = _("If it is another survey or another line, put its date or line in its title.")
        if not own["when"].map(bool).any():
            raise refusal_at(rival, "rival-table", prose([message, advice]))
        problem = problem_at(rival, "rival-table", prose([message, _("It is left out.")]))
        problems.append(problem.advising(advice))
    return records[~records["table"].isin(rivals)], problems


def _summary(survey: Survey) -> Problem:
    lines = name_list(f"{line.name} ({len(line.pegs)})".strip() for line in survey.lines[:20])
    labels = survey.date_labels
    message = _("Pegs: {pegs}. Lines: {lines}. Surveys: {count}, from {first} to {last}.")
    if len(labels) == 1:
        message = _("Pegs: {pegs}. Lines: {lines}. There is one survey.")
    span = {"count": len(labels), "first": labels[0], "last": labels[-1]}
    text = message.format(pegs=len(survey.names), lines=lines, **span)
    return Problem("survey-read", text, "notice")
