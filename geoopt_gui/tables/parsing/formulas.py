"""Cells such as 0.1H and 90°-0.6α, worked out from the other cells of their row."""

import re
from collections.abc import Mapping

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.tables.columns import BY_SYMBOL
from geoopt_gui.tables.matching import match_columns, split_unit
from geoopt_gui.tables.parsing.measures import ReadColumn
from geoopt_gui.tables.parsing.values import RawColumn
from geoopt_gui.tables.spelling import normalised
from geoopt_gui.tables.table_column import CellUnits, TableColumn
from geoopt_gui.tables.units import FRACTION, convert, converts

Neighbours = Mapping[str, ReadColumn | TableColumn]
"""Every column of the table, by its header."""


def with_formulas(raw: RawColumn, read: ReadColumn, table: Neighbours) -> ReadColumn:
    if not read.formulas:
        return read
    values, findings = read.values.astype(float), read.findings
    others = np.abs(values[np.isfinite(values)])
    stated = dict(read.units.values) if read.units else {}
    unit = read.units.unit if read.units else split_unit(raw.header)[1]
    symbols = {found.symbol for found, _places in read.formulas}
    sources = {symbol: _source(symbol, raw.header, table) for symbol in symbols}

    def state(own: str, places: list[int], numbers: Floats | float) -> None:
        stated.setdefault(own, np.full(len(values), np.nan))[places] = numbers

    for found, places in read.formulas:
        is_per_symbol = re.search(
            rf"(?:/ ?|over.|\(×? ?){found.symbol}0?\b", normalised(raw.header)
        )
        if is_per_symbol and not found.constant:
            values[places] = found.value
            findings["unit-in-cell"] += places
            continue
        if (source := sources[found.symbol]) is None:
            findings["not-a-number"] += places
            continue
        own, numbers = source
        worked = np.round(found.constant + found.value * numbers[places], 10)
        if own:
            state(own, places, worked)
        # With no unit to go by, 0.1H among 0.12 and 0.08 is the ratio itself.
        may_be_ratio = found.symbol in BY_SYMBOL and not (unit or found.constant)
        if may_be_ratio:
            state(FRACTION, places, found.value)
        if may_be_ratio and (not others.size or np.median(others) <= 5 * abs(found.value)):
            values[places] = found.value
            findings["unit-in-cell"] += places
            continue
        values[places] = convert(worked, own, unit) if unit else worked
        is_foreign = unit and own and not converts(own, unit)
        for place in places:
            code = "worked-formula" if np.isfinite(values[place]) else "unworked-formula"
            findings["foreign-unit" if is_foreign else code].append(place)
    if not np.isfinite(values).any() and not stated:
        return raw.as_text()
    return ReadColumn(values, findings, CellUnits(unit, stated) if stated else None)


def _source(symbol: str, own: str, table: Neighbours) -> tuple[str, Floats] | None:
    """The unit and the values that a symbol stands for, all NaN if a declared one is absent."""
    headers = [name for name, it in table.items() if name != own and it.values.dtype == float]
    column = BY_SYMBOL.get(symbol)
    named = [
        header
        for header in headers
        if re.search(rf"(?<![A-Za-z/]){symbol}0?$", split_unit(header)[0].strip())
    ]
    if column and len(named) != 1:
        named = list(match_columns(named or headers, [column]).values())
    if len(named) != 1:
        return (column.unit, np.full(len(table[own].values), np.nan)) if column else None
    read = table[named[0]]
    unit = read.units.unit if read.units else split_unit(named[0])[1]
    if column is None:
        return unit, read.values.astype(float)
    return column.unit, convert(read.values.astype(float), unit, column.unit)
