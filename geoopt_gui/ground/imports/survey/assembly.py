"""From entries to movements: which readings to use, and what had to be mended."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.ground.imports.survey import mending
from geoopt_gui.ground.imports.survey.headings import MEASURED, MOVEMENTS, READINGS
from geoopt_gui.ground.imports.survey.pegs import straight_lines
from geoopt_gui.ground.imports.survey.places import remark_at
from geoopt_gui.ground.imports.survey.values import largest
from geoopt_gui.ground.limits import MOST_SURVEY_DATES, MOST_SURVEY_READINGS, refuse_over
from geoopt_gui.ground.surveys.survey import FIRST, Clock, Survey, time_label
from geoopt_gui.i18n import _, name_list
from geoopt_gui.problems import Problem, ProblemError, Severity

_SAME = {"elevation": 0.0015, "W": 1.5}
_LEAST_DISAGREEMENT = 20.0
_MOST_NAMED = 20


class Assembler:
    """Builds a `Survey` from entries that have a `time`. `readings` are (dates, pegs) by kind."""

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

    def survey(self) -> Survey:
        coordinates = self._coordinates()
        positions = mending.usual_places(coordinates)
        positions = np.where(np.isnan(positions), self._fixed_places("east", "north"), positions)
        along = self._distances()
        distances = mending.first_known(along)
        subsidence, from_elevations, suspects = self._subsidence()
        given = np.stack([self.readings[kind] for kind in MOVEMENTS], axis=-1)
        derived = np.dstack([self._shift(coordinates), 1000 * (along - distances)])
        derived[..., 2] *= np.where(np.nan_to_num(derived[..., :2]).any(), np.nan, 1)
        derived = _without_copies(derived)
        is_derived = np.append(from_elevations.any(), np.isfinite(derived).any(axis=(0, 1)))
        measured = np.dstack([subsidence, np.where(is_derived[1:], derived, given)])
        if is_derived[1:].any():
            self._say("survey-horizontal", _("Horizontal movement is the change of position."))

        usable = self._usable(measured, positions, distances)
        lines = self.pegs["line"].to_numpy(object)
        lines[usable] = straight_lines(list(lines[usable]), positions[usable])
        names = tuple(self.pegs["name"])
        survey = Survey(names, tuple(lines), self.clock, self.times, measured, positions, distances)
        survey = survey.part(np.ones(len(self.times), bool), usable)
        self._mend(survey, is_derived, suspects[usable])
        dates = np.asarray(np.isfinite(survey.measured).any(axis=(1, 2)))
        if len(dates) > 2 and self.times[0] == FIRST and survey.has_baseline:
            # Totals that are all 0 on the first date show that it is the undated first survey.
            dates[0] = not dates[1] or np.nan_to_num(survey.measured[1]).any()
        return survey.part(dates, usable[usable])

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
        dates = [] if sunk is total and _falls_back(total) else mending.out_of_turn(sunk)
        for time in self.times[dates].tolist():
            message = _(
                "The survey of {date} is left out, since the ground would have had to rise before "
                "or after it. Check its date and its datum."
            ).format(date=time_label(self.clock, time))
            own = self.entries[self.entries["time"] == time]
            self.problems.append(remark_at(own, "misdated", message))
        self.readings = {kind: np.delete(it, dates, axis=0) for kind, it in self.readings.items()}
        self.times = np.delete(self.times, dates)

    def _fixed_places(self, *kinds: str) -> Floats:
        """(pegs, kinds), wherever and whenever each was first given."""
        values, pegs = self.entries["value"], self.entries["peg"]
        firsts = (values.where(self.entries["kind"] == it).groupby(pegs).first() for it in kinds)
        return np.column_stack(list(firsts))

    def _coordinates(self) -> Floats:
        """(dates, pegs, 2). Readings that stand under another peg's name go to their own peg."""
        given = np.dstack([self.readings["east"], self.readings["north"]])
        given[np.isnan(given).any(axis=2)] = np.nan
        coordinates, dates = mending.in_one_grid(given)
        if dates:
            message = _(
                "On {dates}, X and Y are exchanged or have another zone number. That is mended."
            )
            labels = name_list(time_label(self.clock, self.times[date]) for date in dates)
            self._say("other-grid", message.format(dates=labels), "warning")
        for date, booked, owners in list(mending.true_owners(coordinates)):
            for array in (coordinates, *(self.readings[kind] for kind in READINGS)):
                moving = array[date, booked]
                array[date, booked] = np.nan
                array[date, owners] = moving
            for kind in ("W", "increment"):
                self.readings[kind][date, owners] = np.nan
            message = _(
                "On {date}, the readings of {booked} have the coordinates of {owners}, and are "
                "taken as theirs."
            ).format(
                date=time_label(self.clock, self.times[date]),
                booked=self._named(booked),
                owners=self._named(owners),
            )
            self._say("swapped-pegs", message, "warning")
        return coordinates

    def _shift(self, coordinates: Floats) -> Floats:
        shift = coordinates - mending.usual_places(coordinates)
        if (far := np.hypot(shift[..., 0], shift[..., 1]) > mending.FARTHEST_MOVE).any():
            message = _("Coordinates far from their peg give no movement: {names}.")
            self._say(
                "far-coordinates",
                message.format(names=self._named(np.asarray(far.any(axis=0)))),
                "warning",
            )
        return 1000 * np.where(far[..., None], np.nan, shift)

    def _distances(self) -> Floats:
        """(dates, pegs) along each line. Spacings are from the peg before, and are added up."""
        fixed = self._fixed_places("distance", "spacing").T
        distances, spacings = self.readings["distance"].copy(), self.readings["spacing"].copy()
        for array, values in zip((distances, spacings), fixed, strict=True):
            array[0] = np.where(np.isnan(array).all(axis=0), values, array[0])
        for pegs in self.pegs.reset_index().groupby("line").indices.values():
            steps = spacings[:, pegs]
            if len(pegs) > 3 and 2 * len(set(fixed[0, pegs])) <= len(pegs):
                steps, distances[:, pegs] = distances[:, pegs], np.nan
            if np.isnan(distances[:, pegs]).all() and np.isfinite(steps).any():
                if np.isnan(steps[:, -1]).all():
                    steps = np.roll(steps, 1, axis=1)
                steps[:, 0] = np.where(np.isfinite(steps).any(axis=1), 0, np.nan)
                distances[:, pegs] = np.cumsum(steps, axis=1)
        return distances

    def _subsidence(self) -> tuple[Floats, Flags, Flags]:
        """With the pegs whose elevations give it, and those that may have been set again."""
        heights, total, steps = (self.readings[it] for it in ("elevation", "W", "increment"))
        levelled = 1000 * (mending.first_known(heights) - heights)
        source = "W" if np.isfinite(total).any() else "increment"
        are_steps = source == "W" and _falls_back(total)
        if are_steps or source == "increment":
            steps = total if are_steps else steps
            total = np.where(np.isnan(steps), np.nan, np.nancumsum(steps, axis=0))
        counts, others = np.isfinite(heights).sum(axis=0), np.isfinite(total[1:]).sum(axis=0)
        from_elevations = (counts > 1) & (counts > others)
        if len(self.times) > 1 and np.isnan(total[0]).all():
            total[0, np.isfinite(total).any(axis=0)] = 0
        suspects = self.pegs["reset"].to_numpy(copy=True)
        if from_elevations.any():
            self._say(
                "survey-subsidence", _("Subsidence is the first elevation minus each later one.")
            )
            if largest(total[0]) > _LEAST_DISAGREEMENT:
                # The book begins after the ground did, and its totals say by how much.
                levelled += np.nan_to_num(total[0])
            suspects |= from_elevations & (abs(total - levelled)[-1] > _LEAST_DISAGREEMENT)
        if np.isfinite(total[:, ~from_elevations & (others >= counts)]).any():
            self._say_unit(source)
            if are_steps:
                message = _(
                    "The subsidence falls back with time, so it is read as steps and added up."
                )
                self._say("increments", message, "warning")
        return np.where(from_elevations, levelled, total), from_elevations, suspects

    def _say_unit(self, kind: str) -> None:
        own = self.entries[self.entries["kind"] == kind]
        for (sign,), group in own.groupby(["sign"]):
            message = _("Subsidence is read in {unit}, with down as positive.")
            if sign < 0:
                message = _("Subsidence is read in {unit}, with down as negative.")
            text = message.format(unit=name_list(group["unit"].unique()))
            self.problems.append(remark_at(group, "survey-subsidence", text, "notice"))

    def _usable(self, measured: Floats, positions: Floats, distances: Floats) -> Flags:
        if np.isnan(measured[..., 0]).all():
            message = _("A survey needs a column of subsidence, or elevations on two dates.")
            raise ProblemError("missing-column", message)
        if not (measured[..., 0] > 0).any():
            raise ProblemError("no-subsidence", _("No point of this survey has subsided."))
        usable = np.asarray(np.isfinite(measured).any(axis=(0, 2)))
        for pegs in self.pegs.reset_index().groupby("line").indices.values():
            for has_place in (
                np.isfinite(positions[pegs]).all(axis=1),
                np.isfinite(distances[pegs]),
            ):
                if 2 * has_place.sum() > len(pegs):
                    usable[pegs] &= has_place
                    break
        if not usable.all():
            message = _("Points without a position or a measurement, left out: {count} ({names}).")
            text = message.format(count=(~usable).sum(), names=self._named(~usable))
            self._say("unusable-points", text, "warning")
        return usable

    def _mend(self, survey: Survey, is_derived: Flags, suspects: Flags) -> None:
        """Late and reset pegs take from their neighbours the movement that nobody measured."""
        layers = [survey.measured[..., it] for it in np.flatnonzero(is_derived)]
        late: set[int] = set()
        for line in survey.lines:
            # Totals that do not start from zero were not counted from each peg's first reading.
            for layer in layers if survey.has_baseline else ():
                late.update(mending.joined_late(layer, line))
            for step in list(mending.resets(survey.measured[..., 0], line, suspects)):
                for layer in np.moveaxis(survey.measured, 2, 0):
                    mending.bridge(layer, line, step)
                message = _(
                    "Peg {name} jumps by {size:+.0f} mm on {date} and stays there, so it is taken "
                    "as set again. Across that date it moves as its neighbours do."
                )
                name, date = survey.names[step.peg], survey.date_labels[step.date]
                self._say(
                    "reset-peg", message.format(name=name, size=step.size, date=date), "warning"
                )
        if late:
            message = _("Pegs first read late start from their neighbours' movement: {names}.")
            self._say(
                "late-pegs", message.format(names=_listed(survey.names[it] for it in sorted(late)))
            )

    def _named(self, pegs: np.ndarray) -> str:
        return _listed(self.pegs["name"].to_numpy()[pegs])

    def _say(self, code: str, message: str, severity: Severity = "notice") -> None:
        self.problems.append(Problem(code, message, severity))


def _listed(names: Iterable[str]) -> str:
    names = list(names)
    return name_list(names[:_MOST_NAMED]) + ("…" if len(names) > _MOST_NAMED else "")


def _falls_back(total: Floats) -> bool:
    """Whether most pegs that subside far end well above their lowest, as no ground does."""
    deepest = np.fmax.reduce(total)
    last = mending.first_known(total[::-1])
    deep = deepest > max(largest(deepest) / 2, _LEAST_DISAGREEMENT)
    return len(total) > 2 and deep.any() and np.median(last[deep] / deepest[deep]) < 0.6


def _without_copies(moved: Floats) -> Floats:
    """A date on which no peg has moved at all was not measured: its positions are copies."""
    is_measured = np.asarray(np.nan_to_num(moved).any(axis=1))
    is_measured[np.isfinite(moved).any(axis=(1, 2)).argmax()] |= is_measured.any(axis=0)
    return np.where(is_measured[:, None], moved, np.nan)
