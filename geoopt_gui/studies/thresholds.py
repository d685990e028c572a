"""The figures that classical checks rest on: shipped as files, and edited within a project."""

import csv
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import N_, _
from geoopt_gui.paths import RESOURCES
from geoopt_gui.problems import ProblemError

Rows = tuple[tuple[str | float | None, ...], ...]
Thresholds = dict[str, Rows]

STANDARD = "grading_standard"
"""The key of the user's grading standard, which is kept with the edited thresholds."""


@dataclass(frozen=True)
class Rule:
    """What edited figures must obey."""

    text: str
    holds: Callable[[Floats], object]


RISING = Rule(
    N_("The figures in each row must rise from left to right."),
    lambda figures: (np.diff(figures) > 0).all(),
)
WEIGHTS = Rule(
    N_("No weight can be negative, and at least one must be above 0."),
    lambda figures: (figures >= 0).all() and figures.any(),
)


@dataclass(frozen=True)
class ThresholdTable:
    """A titled table of the figures in resources/thresholds/<key>.csv. Its text is untranslated."""

    key: str
    title: str
    note: str
    row_titles: tuple[str, ...]
    column_titles: tuple[str, ...]
    rule: Rule

    def figures(self, edits: Thresholds) -> Floats:
        if self.key not in edits:
            return np.array(_shipped(self.key))
        return self.checked(edits[self.key])

    def checked(self, rows: Rows) -> Floats:
        shape = len(self.row_titles), len(self.column_titles)
        try:
            figures = np.array(rows, float)
        except ValueError:
            figures = np.empty(0)
        if figures.shape != shape or not np.isfinite(figures).all():
            cause = _("It needs a number in every cell of {rows} × {columns}.")
            raise self._refusal(cause.format(rows=shape[0], columns=shape[1]))
        if not self.rule.holds(figures):
            raise self._refusal(_(self.rule.text))
        return figures

    def _refusal(self, cause: str) -> ProblemError:
        message = _("The table “{table}” cannot be used. {cause}")
        return ProblemError("bad-thresholds", message.format(table=_(self.title), cause=cause))


def band(values: Floats, cuts: Floats) -> Floats:
    """How many of the cuts each value has reached, whether they rise or fall."""
    direction = 1 if cuts[-1] >= cuts[0] else -1
    reached = np.searchsorted(direction * cuts, direction * values, side="right")
    return np.where(np.isnan(values), np.nan, reached)


def look_up(figures: Floats, places: Floats) -> Floats:
    """`figures[places]`, and NaN where a place is NaN."""
    return np.append(figures, np.nan)[np.nan_to_num(places, nan=-1).astype(int)]


@cache
def _shipped(key: str) -> list[list[float]]:
    text = (RESOURCES / "thresholds" / f"{key}.csv").read_text(encoding="utf-8")
    _titles, *rows = csv.reader(text.splitlines())
    return [[float(cell) for cell in row[1:]] for row in rows]
