"""Cells that state a unit, a range or minutes become numbers in the one unit of their column."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.tables.matching import split_unit
from geoopt_gui.tables.notation import StatedValue
from geoopt_gui.tables.sheet import Cells
from geoopt_gui.tables.spelling import normalised
from geoopt_gui.tables.table_column import CellUnits
from geoopt_gui.tables.units import FRACTION, convert, converts, is_unusual

Findings = dict[str, list[int]]
Measures = list[tuple[StatedValue, list[int]]]

_CODES = {"minutes": "degrees-and-minutes", "range": "range-in-cell", "hyphen": "range-in-cell"}
_IN_PER_CENT = re.compile(r"%|percent|per cent|pct|百分", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class ReadColumn:
    """A column's numbers or text. `findings` list places in it by problem code.

    `formulas` are the cells that wait for the values of other columns.
    """

    values: Floats | Cells
    findings: Findings
    units: CellUnits | None = None
    formulas: Measures = field(default_factory=list)


def with_measures(header: str, bare: Floats, findings: Findings, measures: Measures) -> ReadColumn:
    """`bare` holds the plain numbers, and `measures` the other cells with their places."""
    formulas = [pair for pair in measures if pair[0].symbol]
    stated: dict[str, Floats] = defaultdict(lambda: np.full(len(bare), np.nan))
    for found, places in measures:
        if not found.symbol:
            (stated[found.unit] if found.unit else bare)[places] = found.value
        if code := _CODES.get(found.form):
            findings[code] += places
    if not stated:
        return ReadColumn(bare, findings, None, formulas)

    unit, is_shared = _column_unit(header, bare, stated)
    values = bare.copy()
    explained = {place for code in _CODES.values() for place in findings.get(code, ())}
    for own, numbers in list(stated.items()):
        places = np.flatnonzero(np.isfinite(numbers)).tolist()
        if not is_shared:
            code = "unit-in-some-cells"
            values[places] = numbers[places] if own == unit else np.nan
        elif converts(own, unit):
            code = "percent-as-fraction" if unit == FRACTION else "unit-in-cell"
            values[places] = [float(f"{it:.15g}") for it in convert(numbers[places], own, unit)]
        else:
            code = "foreign-unit"
        if code == "foreign-unit" or (places := sorted(set(places) - explained)):
            findings[code] += places
    return ReadColumn(
        values, findings, CellUnits(unit if is_shared else "", dict(stated)), formulas
    )


def _column_unit(header: str, bare: Floats, stated: dict[str, Floats]) -> tuple[str, bool]:
    """The unit to give the numbers in, and whether the cells with no unit are known to share it."""
    counts = Counter({unit: int(np.isfinite(values).sum()) for unit, values in stated.items()})
    usual = counts.most_common(1)[0][0]
    if unit := split_unit(header, usual)[1]:
        return unit, True
    bare = bare[np.isfinite(bare)]
    if set(stated) == {"%"}:
        # As in Excel, 35% is 0.35, unless the header or the other cells count in per cent.
        in_per_cent = _IN_PER_CENT.search(normalised(header))
        if not bare.size or in_per_cent or _typical(bare) <= 1:
            return "%" if in_per_cent else FRACTION, True
        return "%", False
    if "°" in stated or not bare.size:
        return "°" if "°" in stated else usual, True
    # Numbers in one unit would be of one size.
    if not _typical(bare) / 5 <= _typical(stated[usual]) <= 5 * _typical(bare):
        return "", False
    if counts[usual] > len(bare):
        return usual, True
    return "" if is_unusual(usual) else usual, False


def _typical(values: Floats) -> float:
    return float(np.nanmedian(np.abs(values)))
