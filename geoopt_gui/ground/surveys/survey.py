"""Measured ground movement. Positions are rows of (east, north) in metres."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from geoopt_gui.arrays import Flags, Floats, Ints
from geoopt_gui.ground.trough.fields import Quantity
from geoopt_gui.i18n import N_, _

Clock = Literal["calendar", "yearless", "days", "order"]
"""How a survey's times are known: as dates, as dates with no year, in days, or only in order."""

FIRST, LAST = -1.0, 1e9
"""The times of a first and of a last survey that have neither a date nor a number."""

_ALL = slice(None)

COMPONENTS = {
    "W": Quantity(N_("Subsidence W"), "mm", 1),
    "U_east": Quantity(N_("Movement east"), "mm", 1),
    "U_north": Quantity(N_("Movement north"), "mm", 1),
    "U": Quantity(N_("Movement along the line"), "mm", 1),
}
VERTICAL, HORIZONTAL = slice(0, 1), slice(1, None)


class PegLine(NamedTuple):
    """One observation line. `pegs` are places in the survey, in order along `chainage`.

    `direction` is the way that it runs in plan, or None if only distances are known.
    """

    name: str
    pegs: Ints
    chainage: Floats
    direction: Floats | None


@dataclass(frozen=True, eq=False)
class Survey:
    """All that was measured at one station.

    `measured` is (dates, pegs, `COMPONENTS`) in mm, with NaN for a gap. `times` are on the `clock`:
    dates as `date.toordinal` gives them, days, or numbers. `positions`, and `distances` along the
    line, are NaN where not given.
    """

    names: tuple[str, ...]
    line_names: tuple[str, ...]
    clock: Clock
    times: Floats
    measured: Floats
    positions: Floats
    distances: Floats
    synthetic: bool = False

    @property
    def has_baseline(self) -> bool:
        """Whether movements count from the first date, and not from before the mining."""
        return len(self.times) > 1 and not np.nan_to_num(self.measured[0]).any()

    @property
    def is_dated(self) -> Flags:
        return ~np.isin(self.times, (FIRST, LAST))

    @cached_property
    def latest(self) -> Floats:
        """Each peg's last subsidence."""
        return first_known(self.measured[::-1, :, 0])

    @property
    def keys(self) -> list[tuple[str, str]]:
        """Each peg's line and name, which together tell it from all others."""
        return list(zip(self.line_names, self.names, strict=True))

    @property
    def date_labels(self) -> list[str]:
        return [time_label(self.clock, time) for time in self.times.tolist()]

    @cached_property
    def lines(self) -> list[PegLine]:
        return [self._line(name) for name in dict.fromkeys(self.line_names)]

    @property
    def chainage(self) -> Floats:
        """Each peg's distance along its own line."""
        chainage = np.empty(len(self.names))
        for line in self.lines:
            chainage[line.pegs] = line.chainage
        return chainage

    def among(self, keys: Collection[tuple[str, str]]) -> Flags:
        return np.array([key in keys for key in self.keys])

    def is_placed(self, line: PegLine) -> bool:
        """Whether its pegs have coordinates or distances. If not, its chainage only counts them."""
        return line.direction is not None or bool(np.isfinite(self.distances[line.pegs]).all())

    def part(self, dates: Flags | slice = _ALL, pegs: Flags | slice = _ALL) -> "Survey":
        return replace(
            self,
            names=tuple(np.array(self.names, object)[pegs]),
            line_names=tuple(np.array(self.line_names, object)[pegs]),
            times=self.times[dates],
            measured=self.measured[dates][:, pegs],
            positions=self.positions[pegs],
            distances=self.distances[pegs],
        )

    def _line(self, name: str) -> PegLine:
        pegs = np.flatnonzero([it == name for it in self.line_names])
        points = self.positions[pegs]
        if np.isfinite(points).all():
            centred = points - points.mean(axis=0)
            direction = np.linalg.eigh(centred.T @ centred)[1][:, -1]
            listed = (centred @ direction) @ np.arange(len(pegs))
            direction = direction * math.copysign(1, listed)
            order = np.argsort(centred @ direction, kind="stable")
            steps = np.hypot(*np.diff(points[order], axis=0).T)
            return PegLine(name, pegs[order], np.append(0, np.cumsum(steps)), direction)
        distances = self.distances[pegs]
        if np.isnan(distances).any():
            return PegLine(name, pegs, np.arange(1.0, len(pegs) + 1), None)
        order = np.argsort(distances, kind="stable")
        return PegLine(name, pegs[order], distances[order], None)


def first_known(values: Floats) -> Floats:
    """The first value that is not NaN, along the first axis."""
    return np.take_along_axis(values, np.isfinite(values).argmax(axis=0)[None], 0)[0]


def time_label(clock: Clock, time: float) -> str:
    if time in (FIRST, LAST):
        return _("First survey") if time < 0 else _("Last survey")
    if clock == "order":
        return _("Survey {number:g}").format(number=time)
    if clock == "days":
        return _("Day {number:g}").format(number=time)
    day = date.fromordinal(int(time))
    return day.isoformat() if clock == "calendar" else f"{day:%m-%d}"
