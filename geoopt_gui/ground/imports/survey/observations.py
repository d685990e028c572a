"""The records as arrays of dates by pegs, one for each kind of reading."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.imports.survey.headings import MEASURED, READINGS
from geoopt_gui.ground.imports.survey.records import problem_at
from geoopt_gui.ground.imports.survey.values import LEAST_DISAGREEMENT, largest
from geoopt_gui.ground.limits import MOST_SURVEY_DATES, MOST_SURVEY_READINGS, refuse_over
from geoopt_gui.ground.surveys.survey import Clock, first_known, time_label
from geoopt_gui.i18n import _, some_of
from geoopt_gui.problems import Problem, Severity

_SAME = {"elevation": 0.0015, "W": 1.5}
_LEAST_RISE, _MOST_MISDATED = 100.0, 2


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
        """A column of initial elevations that repeats the first survey is that survey."""
        heights = self.readings["elevation"]
        if len(self.times) > 2 and self.times[0] < 0:
            change = abs(heights[1] - heights[0])
            if np.isfinite(change).any() and np.nanquantile(change, 0.8) == 0:
                for kind, array in self.readings.items():
                    array[1] = np.where(np.isnan(array[1]), array[0], array[1])
                    self.readings[kind] = array[1:]
                self.times = self.times[1:]

    def _leave_out_misdated(self) -> None:
        heights, total = self.readings["elevation"], self.readings["W"]
        sunk = -1000 * heights if np.isfinite(heights[1:]).any() else total
        dates = [] if sunk is total and falls_back(total) else _misdated_surveys(sunk)
        if len(dates) > _MOST_MISDATED:
            message = _("Much of the ground seems to rise between surveys, around {date}.")
            advice = _("Check whether the datum changed.")
            date = self.date_label(dates[0])
            self.problems.append(Problem("datum-changed", message.format(date=date), advice=advice))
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
