"""The surveys in order of time, from the stamps of all sheets."""

import math
from calendar import isleap
from collections.abc import Iterable, Iterator
from datetime import date
from typing import NamedTuple

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Flags
from geoopt_gui.ground.imports.survey.headings import READINGS
from geoopt_gui.ground.imports.survey.places import refusal_at, remark_at
from geoopt_gui.ground.imports.survey.stamps import LEAP_YEAR, Stamp
from geoopt_gui.ground.surveys.survey import FIRST, LAST, Clock
from geoopt_gui.i18n import _, prose
from geoopt_gui.problems import Problem

_HALF_A_YEAR = 183


class Timeline(NamedTuple):
    """When each reading of a survey was taken.

    `times` gives each entry its time on the clock, or NaN if it has none.
    """

    clock: Clock
    times: pd.Series
    problems: list[Problem]


def timeline_of(entries: pd.DataFrame, seen: Iterable[Stamp]) -> Timeline:
    """A survey's number takes its date from wherever the two stand together."""
    codes, distinct = pd.factorize(entries["stamp"])
    is_reading = entries["kind"].isin(READINGS).to_numpy()
    is_doubted = np.array([bool(it.doubt and not it.day) for it in distinct])[codes] & is_reading
    problems = list(_doubts(entries, is_doubted, is_reading))
    known = _by_number(seen)
    stamps = [it if it.is_timed else it.joined(known.get(it.number, it)) for it in distinct]
    used = [stamps[code] for code in np.unique(codes[is_reading & ~is_doubted])]
    clock = _clock(used)

    def time_of(stamp: Stamp) -> float:
        if clock == "order":
            return math.nan if stamp.number is None else stamp.number
        if clock == "days" and stamp.elapsed is not None:
            return stamp.elapsed
        if clock != "days" and stamp.day:
            return stamp.day.toordinal()
        return FIRST if stamp.number in (FIRST, 0) and not stamp.yearless else math.nan

    times = pd.Series(np.array(list(map(time_of, stamps)), float)[codes], entries.index)
    # A lone sheet called 1101 or 3-1 is more likely named for a face or a seam than for a day.
    if not any(used) or (len(set(used)) == 1 and clock in ("yearless", "order")):
        return Timeline("order", pd.Series(LAST, entries.index).mask(is_doubted), problems)
    if clock != "days" and any(it.yearless and not it.day for it in stamps):
        days = [None if it.day else it.yearless for it in stamps]
        problems += _give_years(
            entries, times, pd.Series([days[it] for it in codes], entries.index)
        )
        clock = "calendar" if entries["year"].notna().any() else clock
    # The elevations in a list of coordinates belong to no survey, and nothing is lost with them.
    is_lost = (
        times.isna() & is_reading & (entries["stamp"].map(bool) | (entries["kind"] != "elevation"))
    )
    for _block, lost in entries[is_lost & ~is_doubted].groupby("block", sort=False):
        message = _("These readings have no date like the others', so they are left out.")
        problems.append(remark_at(lost, "no-date", message))
    return Timeline(clock, times, problems)


def _doubts(entries: pd.DataFrame, is_doubted: Flags, is_reading: Flags) -> Iterator[Problem]:
    """A few readings of unknown date are left out. The first cannot be, as all count from them."""
    is_fatal = is_doubted[is_reading.argmax()] or 2 * is_doubted.sum() > is_reading.sum()
    message = _("“{text}” is not a date, or could be more than one. Write it as 2025-03-31.")
    doubted = entries[is_doubted]
    for doubt, group in doubted.groupby(doubted["stamp"].map(lambda it: it.doubt), sort=False):
        text = message.format(text=doubt)
        if is_fatal:
            raise refusal_at(group, "bad-date", text)
        yield remark_at(group, "bad-date", prose([text, _("Its readings are left out.")]))


def _by_number(seen: Iterable[Stamp]) -> dict[float | None, Stamp]:
    """A number that stands with two different dates, as on two lines, tells nothing."""
    timed: dict[float | None, set[Stamp]] = {}
    for stamp in seen:
        if stamp.number is not None and stamp.is_timed and not stamp.doubt:
            timed.setdefault(stamp.number, set()).add(stamp)
    return {number: stamps.pop() for number, stamps in timed.items() if len(stamps) == 1}


def _clock(stamps: list[Stamp]) -> Clock:
    """The kind of time that most of the surveys have."""
    dated = sum(bool(it.day or it.yearless) for it in stamps)
    counted = sum(it.elapsed is not None for it in stamps)
    numbered = len({it.number for it in stamps} - {None})
    if numbered > max(dated, counted) + 1 or not (dated or counted):
        return "order"
    if counted > dated:
        return "days"
    return "calendar" if any(it.day for it in stamps) else "yearless"


def _give_years(entries: pd.DataFrame, times: pd.Series, days: pd.Series) -> list[Problem]:
    """Fill in `times` for the dates without a year: each follows the last date of its pegs.

    A date whose readings were given before, as when a sheet repeats the first, is that date again.
    """
    # With no year anywhere, the one before a leap year serves unless 29 February comes first.
    stated = entries["year"].dropna()
    year = int(stated.iloc[0]) if len(stated) else LEAP_YEAR - 1
    latest = pd.Series(np.nan, entries["peg"].unique())
    earlier: dict[tuple[int, int], list[tuple[float, pd.Series]]] = {}
    for _key, group in entries.assign(day=days, time=times).groupby(["block", "stamp"], sort=False):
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
    message = _("Some dates have no year. Each is taken to follow the one before it.")
    return [Problem("no-year", message, "notice")]


def _repeats(values: pd.Series, old: pd.Series) -> bool:
    is_reading = values.index.get_level_values("kind").isin(READINGS)
    difference = (values[is_reading] - old).dropna()
    return len(difference) > 0 and (difference == 0).mean() > 0.8


def _next_day(day: tuple[int, int], after: float) -> float:
    """The first such day on or after a day."""
    first = date.fromordinal(int(after)).year
    days = (
        date(year, day[0], min(day[1], 28) if day[0] == 2 and not isleap(year) else day[1])
        for year in (first, first + 1)
    )
    return next(it.toordinal() for it in days if it.toordinal() >= after)
