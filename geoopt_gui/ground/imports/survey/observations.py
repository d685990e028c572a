"""The records as arrays of dates by pegs, one for each kind of reading."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.imports.survey.headings import MEASURED, READINGS
from geoopt_gui.ground.imports.survey.records import problem_at
from geoopt_gui.ground.imports.survey.values import LEAST_DISAGREEMENT, VOID, largest
from geoopt_gui.ground.limits import MOST_SURVEY_DATES, MOST_SURVEY_READINGS, refuse_over
from geoopt_gui.ground.surveys.survey import Clock, first_known, time_label
from geoopt_gui.i18n import _, prose, some_of
from geoopt_gui.problems import Problem, Severity

_SAME = {"elevation": 0.0015, "W": 1.5}
_LEAST_SHIFT, _LEAST_RISE, _MOST_MISDATED = 30.0, 100.0, 2


class Observations:
    """A station's raw `readings` by kind, each (dates, pegs), and the problems found in them."""

    def __init__(self, records: pd.DataFrame, clock: Clock) -> None:
        self.records, self.clock = records, clock
        self.problems: list[Problem] = []
        self.pegs = records.groupby("peg").agg(
            name=("name", "first"), line=("line", "first"), reset=("reset", "any")
        )
        self.times = np.unique(records["time"][records["kind"].isin(READINGS)].dropna())
        refuse_over(len(self.times), MOST_SURVEY_DATES, _("survey dates"))
        refuse_over(len(self.times) * len(self.pegs), MOST_SURVEY_READINGS, _("pegs × dates"))
        self.readings = {kind: self._array(kind) for kind in MEASURED}
        self._merge_undated_first()
        self._leave_out_blank_zeros()
        self._leave_out_misdated()

    def fixed_places(self, *kinds: str) -> Floats:
        """(pegs, kinds), wherever and whenever each was first given."""
        firsts = self.records.groupby(["peg", "kind"])["value"].first().unstack()
        return np.asarray(firsts.reindex(columns=kinds), float)

    def pegs_by_line(self) -> dict[Any, Any]:
        return self.pegs.groupby("line").indices

    def names_of(self, pegs: ArrayLike) -> str:
        return some_of(self.pegs["name"].to_numpy()[pegs])

    def date_label(self, date: int) -> str:
        return time_label(self.clock, self.times[date])

    def report(self, code: str, message: str, severity: Severity = "notice", **fields: Any) -> None:
        self.problems.append(Problem(code, message.format(**fields), severity))

    def _array(self, kind: str) -> Floats:
        own = self.records[(self.records["kind"] == kind) & self.records["time"].isin(self.times)]
        if kind in _SAME:
            first = own.groupby(["peg", "time"])["value"].transform("first")
            if len(other := own[abs(own["value"] - first) > _SAME[kind]]):
                message = _(
                    "Peg {name} already has another reading for {date}, which is kept. Such "
                    "readings: {count}."
                )
                name, date = other["name"].iloc[0], time_label(self.clock, other["time"].iloc[0])
                text = message.format(name=name, date=date, count=len(other))
                self.problems.append(problem_at(other, "two-readings", text))
        own = own.drop_duplicates(["peg", "time"])
        array = np.full((len(self.times), len(self.pegs)), np.nan)
        dates = np.searchsorted(self.times, own["time"])
        array[dates, self.pegs.index.get_indexer(own["peg"])] = own["value"]
        return array

    def _merge_undated_first(self) -> None:
        """Initial values are the first survey's, if it repeats them or has totals of 0."""
        if len(self.times) < 3 or self.times[0] >= 0:
            return
        heights, total = self.readings["elevation"], pd.Series(self.readings["W"][1])
        if pd.Series(abs(heights[1] - heights[0])).quantile(0.8) == 0 or total.abs().max() == 0:
            for kind, array in self.readings.items():
                array[1] = np.where(np.isnan(array[1]), array[0], array[1])
                self.readings[kind] = array[1:]
            self.times = self.times[1:]

    def _leave_out_blank_zeros(self) -> None:
        """A total that drops from its deepest to 0 is a formula over an empty cell."""
        total, heights = self.readings["W"], self.readings["elevation"]
        before = pd.DataFrame(total).mask(total == 0).ffill().to_numpy()
        is_blank = (total == 0) & (before > np.fmax(_LEAST_RISE, 0.9 * np.fmax.accumulate(total)))
        if (is_blank := is_blank & np.isnan(heights)).any():
            self.report("void", _(VOID), "warning", count=is_blank.sum())
            is_blank[is_blank.any(axis=1) & ~np.nan_to_num(total).any(axis=1)] = True
            total[is_blank] = np.nan

    def _leave_out_misdated(self) -> None:
        heights, total = self.readings["elevation"], self.readings["W"]
        sunk = -1000 * heights if np.isfinite(heights[1:]).any() else total
        if sunk is total and falls_back(total):
            return
        dates = _misdated_surveys(sunk)
        if len(sunk) > 2 and self.times[0] < 0 and np.mean(sunk[0] - sunk[1] > _LEAST_SHIFT) > 0.1:
            # These undated elevations are rough ones, as from a map.
            dates = dates or [0]
        shifted = dates or _shifted_surveys(sunk)
        if shifted and not 0 < len(dates) <= _MOST_MISDATED:
            message = _("Much of the ground seems to move as a whole, around {date}.")
            text = prose([message, _("Check whether the datum changed.")])
            self.report("datum-changed", text, "warning", date=self.date_label(shifted[0]))
            return
        for time in self.times[dates].tolist():
            message = _(
                "The survey of {date} is left out, since the ground would have had to rise before "
                "or after it."
            ).format(date=time_label(self.clock, time))
            own = self.records[self.records["time"] == time]
            advice = _("Check its date and its datum.")
            self.problems.append(problem_at(own, "misdated", message).advising(advice))
        self.readings = {kind: np.delete(it, dates, axis=0) for kind, it in self.readings.items()}
        self.times = np.delete(self.times, dates)


def falls_back(total: Floats) -> bool:
    """Whether most pegs that subside far end well above their lowest, as no ground does."""
    deepest = np.fmax.reduce(total)
    last = first_known(total[::-1])
    deep = deepest > max(largest(deepest) / 2, LEAST_DISAGREEMENT)
    return len(total) > 2 and deep.any() and np.median(last[deep] / deepest[deep]) < 0.6


def _shifted_surveys(sunk: Floats) -> list[int]:
    """The dates by which even the stillest of many pegs have moved, and all alike."""
    changes = pd.DataFrame(sunk.T).diff(axis=1)
    least, more = changes.quantile(0.1), changes.quantile(0.4)
    is_shifted = (changes.count() > 10) & (abs(least) > _LEAST_SHIFT) & (more - least < 10)
    return np.flatnonzero(is_shifted).tolist()


def _misdated_surveys(sunk: Floats) -> list[int]:
    """The dates of (dates, pegs) before or after which much of the ground seems to have risen.

    Each is at odds with several others, as a survey with a mistyped year is.
    """
    spans = np.fmax.reduce(sunk) - np.fmin.reduce(sunk)
    least = max(_LEAST_RISE, float(np.quantile(np.nan_to_num(spans), 0.8)) / 10)
    clashes = np.zeros((len(sunk), len(sunk)), bool)
    for date, own in enumerate(sunk):
        rises = own - sunk[date:]
        counts = (rises > least).sum(axis=1)
        clashes[date, date:] = (counts > 2) & (4 * counts > np.isfinite(rises).sum(axis=1))
    clashes |= clashes.T
    found = []
    while clashes.sum(axis=0).max() > 1:
        found.append(worst := int(clashes.sum(axis=0).argmax()))
        clashes[worst] = clashes[:, worst] = False
    return found
