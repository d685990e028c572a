"""The entries as arrays of dates by pegs, one for each kind of reading."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.imports.survey import mending
from geoopt_gui.ground.imports.survey.headings import MEASURED, READINGS
from geoopt_gui.ground.imports.survey.places import remark_at
from geoopt_gui.ground.imports.survey.values import largest
from geoopt_gui.ground.limits import MOST_SURVEY_DATES, MOST_SURVEY_READINGS, refuse_over
from geoopt_gui.ground.surveys.survey import Clock, time_label
from geoopt_gui.i18n import _, name_list
from geoopt_gui.problems import Problem, Severity

_SAME = {"elevation": 0.0015, "W": 1.5}
LEAST_DISAGREEMENT = 20.0
_MOST_NAMED, _MOST_MISDATED = 20, 2


class Ledger:
    """A field book's `readings` by kind, each (dates, pegs), and what was noticed in them."""

    def __init__(self, entries: pd.DataFrame, clock: Clock) -> None:
        self.entries, self.clock = entries, clock
        self.problems: list[Problem] = []
        self.pegs = entries.groupby("peg").agg(
            name=("name", "first"), line=("line", "first"), reset=("reset", "any")
        )
        self.times = np.unique(entries["time"][entries["kind"].isin(READINGS)].dropna())
        refuse_over(len(self.times), MOST_SURVEY_DATES, _("survey dates"))
        refuse_over(len(self.times) * len(self.pegs), MOST_SURVEY_READINGS, _("pegs × dates"))
        self.readings = {kind: self._array(kind) for kind in MEASURED}
        self._merge_undated_first()
        self._leave_out_misdated()

    def fixed_places(self, *kinds: str) -> Floats:
        """(pegs, kinds), wherever and whenever each was first given."""
        values, pegs = self.entries["value"], self.entries["peg"]
        firsts = (values.where(self.entries["kind"] == it).groupby(pegs).first() for it in kinds)
        return np.column_stack(list(firsts))

    def pegs_by_line(self) -> list[np.ndarray]:
        return list(map(np.asarray, self.pegs.groupby("line").indices.values()))

    def named(self, pegs: np.ndarray) -> str:
        return first_names(self.pegs["name"].to_numpy()[pegs])

    def say(self, code: str, message: str, severity: Severity = "notice") -> None:
        self.problems.append(Problem(code, message, severity))

    def _array(self, kind: str) -> Floats:
        own = self.entries[(self.entries["kind"] == kind) & self.entries["time"].isin(self.times)]
        if kind in _SAME:
            first = own.groupby(["peg", "time"])["value"].transform("first")
            if len(other := own[abs(own["value"] - first) > _SAME[kind]]):
                message = _(
                    "Peg {name} already has another reading for {date}, which is kept. Such "
                    "readings: {count}."
                )
                name, date = other["name"].iloc[0], time_label(self.clock, other["time"].iloc[0])
                text = message.format(name=name, date=date, count=len(other))
                self.problems.append(remark_at(other, "two-readings", text))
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
        dates = [] if sunk is total and falls_back(total) else mending.misdated_surveys(sunk)
        if len(dates) > _MOST_MISDATED:
            message = _("Much of the ground seems to rise between surveys, around {date}.")
            advice = _("Check whether the datum changed.")
            date = time_label(self.clock, self.times[dates[0]])
            self.problems.append(Problem("datum-changed", message.format(date=date), advice=advice))
            return
        for time in self.times[dates].tolist():
            message = _(
                "The survey of {date} is left out, since the ground would have had to rise before "
                "or after it."
            ).format(date=time_label(self.clock, time))
            own = self.entries[self.entries["time"] == time]
            advice = _("Check its date and its datum.")
            self.problems.append(remark_at(own, "misdated", message).advising(advice))
        self.readings = {kind: np.delete(it, dates, axis=0) for kind, it in self.readings.items()}
        self.times = np.delete(self.times, dates)


def first_names(names: Iterable[str]) -> str:
    names = list(names)
    return name_list(names[:_MOST_NAMED]) + ("…" if len(names) > _MOST_NAMED else "")


def falls_back(total: Floats) -> bool:
    """Whether most pegs that subside far end well above their lowest, as no ground does."""
    deepest = np.fmax.reduce(total)
    last = mending.first_known(total[::-1])
    deep = deepest > max(largest(deepest) / 2, LEAST_DISAGREEMENT)
    return len(total) > 2 and deep.any() and np.median(last[deep] / deepest[deep]) < 0.6
