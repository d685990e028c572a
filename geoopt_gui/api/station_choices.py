"""Pegs, lines and dates as a user names them, as the choices of a station."""

from collections.abc import Sequence
from typing import Any

from geoopt_gui.ground.imports.survey.workbook import read_station
from geoopt_gui.ground.surveys.choices import OVERBURDEN, PegKey
from geoopt_gui.ground.surveys.station import Station
from geoopt_gui.ground.surveys.survey import Survey, time_label
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import Job
from geoopt_gui.settings import check_choice
from geoopt_gui.tables.dates import date_in, typed_date


def with_named_choices(
    station: Station,
    drop: Sequence[str] = (),
    restore: Sequence[str] = (),
    skip_lines: Sequence[str] = (),
    skip_dates: Sequence[str] = (),
    overburden: str = "",
    day_zero: Any = None,
) -> Job[Station]:
    """Add to the station's choices. A peg is its name, or `line:name` if two lines share one."""
    if overburden:
        check_choice(overburden, OVERBURDEN)
        station = station.with_choices(overburden=OVERBURDEN.index(overburden) + 1)
    if day_zero is not None:
        station = station.with_choices(day_zero=typed_date(str(day_zero)))
    if not (len(drop) or len(restore) or skip_lines or skip_dates):
        return station
    survey, own = (yield from read_station(station)).survey, station.choices
    for line in skip_lines:
        check_choice(line, [it.name for it in survey.lines])
    return station.with_choices(
        dropped=own.dropped + _pegs(survey, drop),
        restored=own.restored + _pegs(survey, restore),
        skipped_lines=(*own.skipped_lines, *skip_lines),
        skipped_times=(*own.skipped_times, *(_time(survey, text) for text in skip_dates)),
    )


def _pegs(survey: Survey, names: Sequence[str]) -> tuple[PegKey, ...]:
    found: list[PegKey] = []
    for name in map(str, [names] if isinstance(names, str) else names):
        keys = [key for key in survey.keys if name in (key[1], ":".join(key))]
        if not keys:
            raise ProblemError("no-peg", _("The survey has no peg “{name}”.").format(name=name))
        found += keys
    return tuple(found)


def _time(survey: Survey, text: str) -> float:
    """The time of the survey that `text` names by its date, its day or its number."""
    is_counted = survey.clock in ("days", "order")
    times = {
        f"{it:g}" if is_counted else time_label(survey.clock, it): it
        for it in survey.times.tolist()
    }
    name = str(date_in(text) or text)
    check_choice(name, times)
    if survey.has_baseline and times[name] == survey.times[0]:
        message = _("The first survey cannot be left out, since all movements count from it.")
        raise ProblemError("baseline", message)
    return times[name]
