"""A file's sheets as a station, and a station's sheets as a survey."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.imports.survey.reading import SurveyReading, read_sheets
from geoopt_gui.ground.limits import MOST_SURVEY_CELLS, MOST_SURVEY_SHEETS, refuse_over
from geoopt_gui.ground.surveys.station import BookSheet, Station
from geoopt_gui.i18n import _, current_language
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import Job, Progress
from geoopt_gui.tables.formats.encoding import decoded
from geoopt_gui.tables.formats.text import sheet_from_text
from geoopt_gui.tables.formats.workbook import Workbook, is_workbook
from geoopt_gui.tables.reading import contents_of, sheet_named
from geoopt_gui.tables.sheet import Sheet, has_synthetic_mark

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
    sheets = [it.sheet() for it in chosen]
    reading = yield from read_sheets(sheets, station.synthetic, choices.restored)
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
