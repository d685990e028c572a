"""A grading standard that the user supplies: training rows drawn from it, and fuzzy evaluation."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from geoopt_gui.arrays import Flags, Floats, Ints
from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.dataset.labels import hazard_ranks
from geoopt_gui.dataset.roles import ColumnRole
from geoopt_gui.dataset.standard_notes import drawing_notes
from geoopt_gui.dataset.suggestion.column_kinds import MOST_LEVELS
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Variable
from geoopt_gui.problems import ProblemError
from geoopt_gui.studies.groundwater import GROUNDWATER
from geoopt_gui.studies.thresholds import Rows, look_up
from geoopt_gui.tables.cells import parse_number
from geoopt_gui.tables.formats.grid import filled
from geoopt_gui.tables.matching import split_unit
from geoopt_gui.tables.reading import table_from_rows
from geoopt_gui.tables.sheet import Cell, Table, cell_text
from geoopt_gui.tables.spelling import plain

ROWS_PER_GRADE = 40
MOST_ROWS_PER_GRADE = 2000
_MOST_INDICATORS = 200
_GRADE = GROUNDWATER.columns["grade"]
_WEIGHT_TITLES = ("weight", "weights", "w", "权重", "权值")
_UNIT_TITLES = ("unit", "units", "单位")
_NUMBERING_TITLES = ("no", "序号", "编号")
_NUMBER = r"(-?\d*\.?\d+(?:e-?\d+)?)"
_RANGE = re.compile(rf"[(\[]?>?{_NUMBER}(?:[–—~至]+|-|to|,(?=.*[)\]]$))[<≤]?{_NUMBER}[)\]]?")
_ALTERNATIVES = re.compile(r"\s*(?:[,;/，；、或]|\bor\b)\s*")
_LIMIT = re.compile(rf"([<≤⩽>≥⩾])=?{_NUMBER}")


@dataclass(frozen=True, eq=False)
class Standard:
    """The bounds of each grade for each indicator, and weights that add up to 1.

    `low`, `high` and `typical` are (indicators, grades). A descriptive indicator has levels in
    their place, and `described[name]` is (levels, grades): whether the grade lists that level.
    `open_ends` is (indicators, 2): whether the lowest and the highest range are such as <5 and >9.
    """

    indicators: tuple[Variable, ...]
    grades: tuple[str, ...]
    low: Floats
    high: Floats
    typical: Floats
    weights: Floats
    described: dict[str, Flags]
    open_ends: Flags

    @classmethod
    def of(cls, rows: Rows) -> "Standard":
        """`rows` are a header of grades, then a row for each indicator."""
        titles = [plain(cell_text(cell)) for cell in rows[0]] if rows else []
        columns = list(zip(*rows[1:], strict=True))
        aside = _WEIGHT_TITLES + _UNIT_TITLES
        graded = [place for place, title in enumerate(titles) if place and title not in aside]
        if not (2 <= len(graded) <= MOST_LEVELS and 1 < len(rows) <= _MOST_INDICATORS):
            raise _refusal(_("It needs a row for each indicator and a column for each grade."))

        def titled(wanted: tuple[str, ...]) -> Sequence[Cell]:
            found = (cells for title, cells in zip(titles, columns, strict=True) if title in wanted)
            return next(found, ())

        names = [cell_text(cell) for cell in columns[0]]
        for place, unit in enumerate(map(cell_text, titled(_UNIT_TITLES))):
            names[place] += f" ({unit})" if unit.strip("-—/") else ""
        grades = tuple(cell_text(rows[0][place]) for place in graded)
        if not all(all(each) and len(set(each)) == len(each) for each in (names, grades)):
            raise _refusal(_("Each indicator and each grade needs a name of its own."))
        indicators, bounds, described, open_ends = [], [], {}, []
        for name, row in zip(names, rows[1:], strict=True):
            cells = [row[place] for place in graded]
            if all(map(_is_description, cells)):
                levels, described[name] = _descriptions(cells)
                indicators.append(Variable(name, name, levels=levels))
                bounds.append(np.zeros((3, len(grades))))
                open_ends.append([False, False])
            else:
                indicators.append(Variable(name, *split_unit(name)))
                bounds.append(_bounds(name, cells))
                open_ends.append(_open_ends(name, cells))
        low, high, typical = np.swapaxes(bounds, 0, 1)
        weights = _weights(titled(_WEIGHT_TITLES) or [1.0] * len(names))
        ends = np.array(open_ends)
        return cls(tuple(indicators), grades, low, high, typical, weights, described, ends)

    def memberships(self, x: Floats) -> Floats:
        """(rows, grades) from (rows, indicators). Each falls linearly to its neighbours."""
        total = np.zeros((len(x), len(self.grades)))
        for place, indicator in enumerate(self.indicators):
            # Grades that an indicator does not tell apart share their membership.
            if indicator.levels:
                listed = self.described[indicator.name]
                shares = [look_up(it, x[:, place]) for it in listed.T / listed.sum(axis=1)]
                total += self.weights[place] * np.transpose(shares)
                continue
            typical = self.typical[place]
            points, point_of, sharers = np.unique(typical, return_inverse=True, return_counts=True)
            peaks = np.array([np.interp(x[:, place], points, peak) for peak in np.eye(len(points))])
            total += self.weights[place] * (peaks.T / sharers)[:, point_of]
        return total

    def draw(self, rows_per_grade: int, seed: int) -> tuple[Floats, Ints]:
        """Indicators uniform within each grade's bounds, and the grades, which take turns.

        Each indicator's least and largest value lie on the standard's ends, so the rows span it.
        """
        if not 1 <= rows_per_grade <= MOST_ROWS_PER_GRADE or seed < 0:
            message = _("Draw from 1 to {most} rows for each grade, with a seed of 0 or more.")
            raise ProblemError("bad-setting", message.format(most=MOST_ROWS_PER_GRADE))
        grades = np.tile(np.arange(len(self.grades)), rows_per_grade)
        random = np.random.default_rng(seed)
        x = random.uniform(self.low.T[grades], self.high.T[grades])
        for ends, furthest in ((self.low, np.argmin), (self.high, np.argmax)):
            for place, column in enumerate(x.T):
                rows = np.flatnonzero(grades == furthest(ends[place]))
                column[rows[furthest(column[rows])]] = ends[place, grades[rows[0]]]
        for place, indicator in enumerate(self.indicators):
            if indicator.levels:
                listed = self.described[indicator.name].T[grades]
                x[:, place] = (listed * random.uniform(1, 2, listed.shape)).argmax(axis=1)
        return x, grades

    def drawn(self, rows_per_grade: int = ROWS_PER_GRADE, seed: int = 0) -> Dataset:
        """Synthetic rows to train on, under notes that say where they come from."""
        codes, grades = self.draw(rows_per_grade, seed)
        x = codes.astype(object)
        for place, indicator in enumerate(self.indicators):
            if indicator.levels:
                x[:, place] = [indicator.levels[int(level)] for level in codes[:, place]]
        rows = ([*values, self.grades[at]] for values, at in zip(x.tolist(), grades, strict=True))
        headers = [*(indicator.name for indicator in self.indicators), _GRADE.label]
        notes = drawing_notes(*(compress(headers, side) for side in self.open_ends.T))
        table = table_from_rows(headers, rows, notes=notes)
        *inputs, target = table.frame
        roles = (
            *(ColumnRole(header, "input", unit=split_unit(header)[1]) for header in inputs),
            ColumnRole(target, "target", _GRADE.key, is_class=True),
        )
        return Dataset(table, GROUNDWATER.key, roles)


def standard_rows(table: Table) -> Rows:
    """A standard's cells as typed, turned if need be so that each indicator has a row."""
    # Its cells are mostly text, so the layout that was guessed for a table of cases is no guide.
    cells = table.sheet.cells[: 2 * _MOST_INDICATORS + 1]
    cells = cells[filled(cells).sum(axis=1) >= 3]
    rows = cells[:, filled(cells[1:]).any(axis=0)].tolist()
    while len(rows) > 1 and (rows[1][0] is None or rows[1][0] == rows[0][0]):
        rows[:2] = [
            [above if below is None else below for above, below in zip(*rows[:2], strict=True)]
        ]
    if rows and plain(cell_text(rows[0][0])) in _NUMBERING_TITLES:
        rows = [row[1:] for row in rows]
    names = [cell_text(row[0]) for row in rows[1:] if row]
    grades = [name for name in names if plain(name) not in _WEIGHT_TITLES + _UNIT_TITLES]
    if len(grades) > 1 and hazard_ranks(grades, _GRADE):
        return tuple(zip(*rows, strict=True))
    return tuple(map(tuple, rows))


def _is_description(cell: Cell) -> bool:
    return isinstance(cell, str) and cell.strip()[:1].isalpha() and not re.search(r"\d", cell)


def _descriptions(cells: Sequence[Cell]) -> tuple[tuple[str, ...], Flags]:
    """The kinds that the grades list, as in `clay, silt`, and which grade lists which."""
    kinds = [[it for it in _ALTERNATIVES.split(cell_text(cell).strip()) if it] for cell in cells]
    # A case may also repeat a grade's cell word for word.
    kinds = [[*each, cell_text(cell).strip()] for each, cell in zip(kinds, cells, strict=True)]
    levels = {kind.casefold(): kind for each in kinds for kind in each}
    listed = [[level in map(str.casefold, each) for each in kinds] for level in levels]
    return tuple(levels.values()), np.array(listed)


def _bounds(indicator: str, cells: Sequence[Cell]) -> Floats:
    """The low, high and typical value of each grade."""
    ends = np.array([_ends(indicator, cell) for cell in cells])
    places = np.nanmean(ends, axis=1)
    lean = np.isnan(ends) @ (-1, 1)  # tells <5 from >5
    rising = slice(None, None, 1 if (places[-1], lean[-1]) >= (places[0], lean[0]) else -1)
    low, high = ends[rising].T.copy()
    if are_points := (low == high).all():
        middles = (low[1:] + low[:-1]) / 2
        low, high = np.append(np.nan, middles), np.append(middles, np.nan)
    low[1:] = np.where(np.isnan(low[1:]), high[:-1], low[1:])
    high[:-1] = np.where(np.isnan(high[:-1]), low[1:], high[:-1])

    # An open end is as wide as the nearest closed grade, and crosses 0 only if the standard does.
    widths = (high - low)[high > low]
    first, last = widths[[0, -1]] if len(widths) else [np.ptp(places) or abs(places[0])] * 2
    if are_points:
        first, last = 2 * (high[0] - places.min()), 2 * (places.max() - low[-1])
    if np.isnan(low[0]):
        low[0] = max(high[0] - first, 0 if high[0] > 0 else -np.inf)
    if np.isnan(high[-1]):
        high[-1] = low[-1] + last
    if not ((low <= high).all() and (np.diff(places[rising]) >= 0).all() and low[0] < high[-1]):
        message = _("The grades of “{indicator}” must rise or fall in order.")
        raise _refusal(message.format(indicator=indicator))
    typical = places if are_points else ((low + high) / 2)[rising]
    return np.array([low[rising], high[rising], typical])


def _open_ends(indicator: str, cells: Sequence[Cell]) -> list[bool]:
    """In `≤50, ≤150, ≤300` every range is written open below, and the lowest one is."""
    lows, highs = np.array([_ends(indicator, cell) for cell in cells]).T
    return [
        bool(np.any(np.isnan(lows) & (highs <= np.nanmin([*lows, *highs])))),
        bool(np.any(np.isnan(highs) & (lows >= np.nanmax([*lows, *highs])))),
    ]


def _ends(indicator: str, cell: Cell) -> list[float]:
    text = re.sub(r"\s", "", unicodedata.normalize("NFKC", cell_text(cell))).replace("−", "-")
    if span := _RANGE.fullmatch(text.lower()):
        return sorted(map(float, span.groups()))
    if limit := _LIMIT.fullmatch(text.lower()):
        return [np.nan, float(limit[2])] if limit[1] in "<≤⩽" else [float(limit[2]), np.nan]
    if (number := parse_number(text)) is not None:
        return [number, number]
    message = _(
        "“{cell}” in the row of “{indicator}” is not a number, a range such as 5~10, "
        "or a limit such as <5. Words may stand only where every grade has them."
    )
    raise _refusal(message.format(cell=cell_text(cell), indicator=indicator))


def _weights(cells: Sequence[Cell]) -> Floats:
    weights = np.array([parse_number(cell_text(cell)) for cell in cells], float)
    if not ((weights >= 0).all() and weights.any()):
        raise _refusal(_("Each weight must be a number of 0 or more, and one must be above 0."))
    return weights / weights.sum()


def _refusal(cause: str) -> ProblemError:
    message = _("The grading standard cannot be used. {cause}").format(cause=cause)
    return ProblemError("bad-standard", message)
