"""Each record's time on one clock, from the times that all the sheets name."""

import math
from collections.abc import Iterable, Iterator
from datetime import date

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Flags
from geoopt_gui.ground.imports.survey.headings import READINGS
from geoopt_gui.ground.imports.survey.records import problem_at, refusal_at
from geoopt_gui.ground.imports.survey.times import LEAP_YEAR, SurveyTime, joined
from geoopt_gui.ground.surveys.survey import FIRST, LAST, Clock
from geoopt_gui.i18n import _, prose
from geoopt_gui.problems import Problem

_HALF_A_YEAR, _LONGEST_SURVEY = 183, 3


def with_times(
    records: pd.DataFrame, named: Iterable[SurveyTime]
) -> tuple[pd.DataFrame, Clock, list[Problem]]:
    """Adds `time`, which is NaN for a record that has none.

    A survey's number takes its date from wherever the two are `named` together.
    """
    codes, distinct = pd.factorize(records["when"])
    is_reading = records["kind"].isin(READINGS).to_numpy()
    is_unclear = np.array([bool(it.unclear and not it.day) for it in distinct])[codes] & is_reading
    problems = list(_unclear_dates(records[is_unclear], is_unclear[is_reading]))
    known = _by_number(named)
    completed = [it if it.is_timed else joined(it, known.get(it.number, it)) for it in distinct]
    used = [completed[code] for code in np.unique(codes[is_reading & ~is_unclear])]
    clock = _clock(used)
    # A lone sheet called 1101 or 3-1 is more likely named for a face or a seam than for a day.
    if not any(used) or (len(set(used)) == 1 and clock in ("yearless", "order")):
        return records.assign(time=np.where(is_unclear, np.nan, LAST)), "order", problems

    records = records.assign(time=np.array([_time_on(clock, it) for it in completed], float)[codes])
    yearless = [None if it.day else it.yearless for it in completed]
    if clock != "days" and any(yearless):
        days = pd.Series([yearless[code] for code in codes], records.index)
        records = records.assign(time=_with_years(records.assign(day=days)))
        message = _("Some dates have no year. Each is taken to follow the one before it.")
        problems.append(Problem("no-year", message, "notice"))
        clock = "calendar" if records["year"].notna().any() else clock
    # The elevations in a list of coordinates belong to no survey, and nothing is lost with them.
    is_wanted = is_reading & (records["when"].map(bool) | (records["kind"] != "elevation"))
    lost = records[is_wanted & records["time"].isna() & ~is_unclear]
    for _table, group in lost.groupby("table", sort=False):
        message = _("These readings have no date like the others', so they are left out.")
        problems.append(problem_at(group, "no-date", message))
    return records if clock == "order" else _with_visits_joined(records), clock, problems


def _with_visits_joined(records: pd.DataFrame) -> pd.DataFrame:
    """A line whose pegs took a few days to read was surveyed once, on the first of those days."""
    times = records["time"].copy()
    for _line, own in records[records["kind"].isin(READINGS)].groupby("line"):
        start, read = FIRST, set[int]()
        for time, pegs in own.groupby("time")["peg"].agg(set).items():
            is_rest = 4 * len(pegs & read) < min(len(pegs), len(read))
            if is_rest and start > FIRST and time - start <= _LONGEST_SURVEY:
                times[(records["time"] == time) & records["peg"].isin(pegs)] = start
                read |= pegs
            else:
                start, read = time, pegs
    return records.assign(time=times)


def _time_on(clock: Clock, when: SurveyTime) -> float:
    if clock == "order":
        return math.nan if when.number is None else when.number
    if clock == "days" and when.elapsed is not None:
        return when.elapsed
    if clock != "days" and when.day:
        return when.day.toordinal()
    return FIRST if when.number in (FIRST, 0) and not when.yearless else math.nan


def _unclear_dates(misdated: pd.DataFrame, is_unclear: Flags) -> Iterator[Problem]:
    """A few readings of unknown date are left out. The first cannot be, as all count from them."""
    is_fatal = is_unclear[0] or is_unclear.mean() > 0.5
    message = _("“{text}” is not a date, or could be more than one. Write it as 2025-03-31.")
    for unclear, group in misdated.groupby(misdated["when"].map(lambda it: it.unclear), sort=False):
        text = message.format(text=unclear)
        if is_fatal:
            raise refusal_at(group, "bad-date", text)
        yield problem_at(group, "bad-date", prose([text, _("Its readings are left out.")]))


def _by_number(named: Iterable[SurveyTime]) -> dict[float | None, SurveyTime]:
    """A number that stands with two different dates, as on two lines, tells nothing."""
    timed: dict[float | None, set[SurveyTime]] = {}
    for when in named:
        if when.number is not None and when.is_timed and not when.unclear:
            timed.setdefault(when.number, set()).add(when)
    return {number: times.pop() for number, times in timed.items() if len(times) == 1}


def _clock(times: list[SurveyTime]) -> Clock:
    """The kind of time that most of the surveys have."""
    dated = sum(bool(it.day or it.yearless) for it in times)
    counted = sum(it.elapsed is not None for it in times)
    numbered = len({it.number for it in times} - {None})
    if numbered > max(dated, counted) + 1 or not (dated or counted):
        return "order"
    if counted > dated:
        return "days"
    return "calendar" if any(it.day for it in times) else "yearless"


def _with_years(records: pd.DataFrame) -> pd.Series:
    """The records' times, where each `day` without a year follows the last date of its pegs.

    A date whose readings were given before, as when a sheet repeats the first, is that date again.
    """
    # With no year anywhere, the one before a leap year serves unless 29 February comes first.
    stated, times = records["year"].dropna(), records["time"].copy()
    year = int(stated.iloc[0]) if len(stated) else LEAP_YEAR - 1
    latest = pd.Series(np.nan, records["peg"].unique())
    earlier: dict[tuple[int, int], list[tuple[float, pd.Series]]] = {}
    for _key, group in records.groupby(["table", "when"], sort=False):
        day, time = group["day"].iloc[0], group["time"].iloc[0]
        values = group.groupby(["peg", "kind"])["value"].first()
        if day is not None:
            repeats = (when for when, old in earlier.get(day, ()) if _repeats(values, old))
            after = latest[group["peg"].unique()].max()
            if np.isnan(after) and latest.notna().any():
                after = times[times > 0].min() - _HALF_A_YEAR
            if np.isnan(after):
                after = date(year, 1, 1).toordinal()
            times[group.index] = time = next(repeats, _next_day(day, after))
            earlier.setdefault(day, []).append((time, values))
        if time > 0:
            pegs = group["peg"].unique()
            latest[pegs] = np.fmax(latest[pegs], time)
    return times


def _repeats(values: pd.Series, old: pd.Series) -> bool:
    is_reading = values.index.get_level_values("kind").isin(READINGS)
    difference = (values[is_reading] - old).dropna()
    return len(difference) > 0 and (difference == 0).mean() > 0.8


def _next_day(day: tuple[int, int], after: float) -> float:
    """The first such day on or after a day."""
    first, (month, number) = date.fromordinal(int(after)).year, day
    days = (date(year, month, 1).toordinal() + number - 1 for year in (first, first + 1))
    return next(it for it in days if it >= after)
