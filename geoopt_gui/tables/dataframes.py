"""A user's DataFrame as a table and back, with nothing lost that its cells stated."""

import json
from dataclasses import replace
from itertools import starmap

import numpy as np
import pandas as pd

from geoopt_gui.tables import limits
from geoopt_gui.tables.cells import kinds_of, may_hold_gap_codes, plain_numbers
from geoopt_gui.tables.formats.frames import FrameSheet, holds_numerals
from geoopt_gui.tables.matching import split_unit
from geoopt_gui.tables.parsing.cases import interpret, read_cases
from geoopt_gui.tables.parsing.headers import unique_names
from geoopt_gui.tables.parsing.statistics import statistics_rows
from geoopt_gui.tables.parsing.values import RawColumn
from geoopt_gui.tables.sheet import Layout, Reason, Table
from geoopt_gui.tables.table_column import CellUnits, TableColumn
from geoopt_gui.tables.units import USUAL_UNITS


def table_from_frame(frame: pd.DataFrame) -> Table:
    """Every row stays, in order. The table's rows start at 1, as if under a header row."""
    limits.check_table_size(*frame.shape)
    sheet, count = FrameSheet.of(frame), len(frame)
    names = unique_names([" ".join(header.split()) for header in sheet.headers])
    is_finite = np.all(np.isfinite(sheet.numbers), axis=0)
    may_be_coded = may_hold_gap_codes(sheet.numbers)

    def column(place: int, name: str) -> RawColumn | TableColumn:
        if (other := sheet.others.get(place)) is None:
            if is_finite[place] and not may_be_coded[place]:
                return TableColumn(name, sheet.numbers[:, place])
            return RawColumn(name, sheet.column_cells(place))
        # Where no column has a numeric type, numerals in text say nothing.
        if len(sheet.others) < len(names) and holds_numerals(other):
            return TableColumn(name, sheet.column_cells(place), is_categorical=True)
        is_categorical = isinstance(other.dtype, pd.CategoricalDtype)
        return RawColumn(name, sheet.column_cells(place), is_categorical)

    notes = range(count + 1, count + 1 + len(sheet.notes))
    left_out: dict[int, Reason] = dict.fromkeys(notes, "note")
    layout = Layout((0,), tuple(range(len(names))), left_out, keep_blank_rows=True)
    columns = list(starmap(column, enumerate(names)))
    table = read_cases(sheet, layout, np.arange(1, count + 1), columns)
    return _with_attributes(table, frame, sheet.notes)


def without_summaries(table: Table) -> Table:
    """A DataFrame's table without its subtotals and means, as a file's is from the start."""
    sheet, layout = table.sheet, table.layout
    if not isinstance(sheet, FrameSheet):
        return table
    cells = sheet.cells[1 : 1 + table.rows.max(initial=0)]
    numbers = plain_numbers(cells)
    kinds = kinds_of(cells, numbers)
    numeric = np.array([not column.is_text for column in table.columns.values()], bool)
    rows = table.rows - 1
    rows = rows[kinds[rows].any(axis=1)]
    if not (found := statistics_rows(cells, kinds, numbers, rows, numeric)):
        return table
    left_out: dict[int, Reason] = {row + 1: "statistics" for row in found}
    fresh = interpret(sheet, replace(layout, left_out=layout.left_out | left_out))
    columns = {
        header: replace(column, is_categorical=old.is_categorical)
        for (header, column), old in zip(fresh.columns.items(), table.columns.values(), strict=True)
    }
    return replace(fresh, columns=columns)


def as_dataframe(table: Table) -> pd.DataFrame:
    """A unit that only the cells state moves into the header, where no later step can lose it.

    Where other cells go without, only a study can tell what they are in, so the text stays.
    """
    frame = table.frame.reset_index(drop=True)
    headers, units, unread = {}, {}, {}
    for header, column in table.columns.items():
        stated = column.units
        if stated and not split_unit(header, stated.unit)[1]:
            if stated.unit in USUAL_UNITS:
                units[header] = stated.unit
            elif stated.unit and f"{header} ({stated.unit})" not in frame:
                headers[header] = f"{header} ({stated.unit})"
            elif stated.unit or frame[header][stated.rows].isna().any():
                typed = np.array(table.typed(header), object)
                frame[header] = np.where(stated.rows, typed, frame[header].astype(object))
        if column.unreadable is not None:
            unread[headers.get(header, header)] = np.flatnonzero(column.unreadable).tolist()
    frame = frame.rename(columns=headers)
    # pandas copies attrs at every step, which costs nothing for text.
    attrs = {"synthetic": table.synthetic, "units": units, "unread": unread and json.dumps(unread)}
    attrs["origin"] = table.synthetic and "\n".join(table.notes)
    frame.attrs = {name: value for name, value in attrs.items() if value}
    return frame


def _with_attributes(table: Table, source: pd.DataFrame, notes: tuple[str, ...]) -> Table:
    """The table read from `source`, with what `as_dataframe` noted in its attrs."""
    if not source.attrs:
        return table
    columns = dict(table.columns)
    for header, unit in source.attrs.get("units", {}).items():
        if (column := columns.get(header)) and not (column.is_text or column.units):
            columns[header] = replace(column, units=CellUnits(unit, {unit: column.values}))
    for header, labels in json.loads(source.attrs.get("unread", "{}")).items():
        if column := columns.get(header):
            unreadable = source.index.isin(labels) | table.unread(header)
            columns[header] = replace(column, unreadable=unreadable)
    return replace(table, columns=columns, notes=notes)
