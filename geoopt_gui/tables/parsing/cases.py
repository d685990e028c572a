"""From a sheet and its layout to a table."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from geoopt_gui.arrays import Ints
from geoopt_gui.problems import Problem
from geoopt_gui.tables import limits
from geoopt_gui.tables.formats import grid
from geoopt_gui.tables.parsing.findings import (
    UNREADABLE,
    column_problems,
    layout_problems,
    suspected_layout_problems,
)
from geoopt_gui.tables.parsing.formulas import with_formulas
from geoopt_gui.tables.parsing.headers import joined_headers, unique_names
from geoopt_gui.tables.parsing.measures import ReadColumn
from geoopt_gui.tables.parsing.noted_units import with_noted_units
from geoopt_gui.tables.parsing.values import RawColumn, usual_decimal
from geoopt_gui.tables.sheet import Layout, Sheet, Table, cell_text
from geoopt_gui.tables.table_column import TableColumn


def interpret(sheet: Sheet, layout: Layout) -> Table:
    filled = grid.filled(sheet.cells)
    is_case = (filled[:, layout.columns].sum(axis=1) > 0) | layout.keep_blank_rows
    aside = [*layout.header_rows, *layout.left_out]
    is_case[aside] = False
    rows = np.flatnonzero(is_case)
    limits.check_table_size(len(rows), len(layout.columns))
    outside = filled.copy()
    outside[aside] = outside[:, layout.columns] = False
    problems = list(layout_problems(sheet, layout, outside))

    headers = joined_headers(sheet, layout.header_rows, layout.columns)
    names = unique_names(headers)
    columns = [
        RawColumn(name, sheet.cells[rows, column])
        for name, column in zip(names, layout.columns, strict=True)
    ]
    table = read_cases(sheet, layout, rows, columns)
    problems += [*table.problems, *suspected_layout_problems(table, headers)]
    return with_noted_units(replace(table, problems=tuple(problems), notes=_notes(sheet, layout)))


def read_cases(
    sheet: Sheet, layout: Layout, rows: Ints, columns: Sequence[RawColumn | TableColumn]
) -> Table:
    """`columns` are those of the layout. A DataFrame's may need no reading."""
    raws = {it.header: it.without_dittos() for it in columns if isinstance(it, RawColumn)}
    usual = usual_decimal(raws.values())
    ready = {column.header: column for column in columns if isinstance(column, TableColumn)}
    read = {header: raw.read(layout.decimal, usual) for header, raw in raws.items()}
    neighbours = {it.header: read.get(it.header) or ready[it.header] for it in columns}
    problems: list[Problem] = []
    for place, header in zip(layout.columns, neighbours, strict=True):
        if not (raw := raws.get(header)):
            continue
        own = with_formulas(raw, read[header], neighbours)
        empty = np.flatnonzero(~grid.filled(raw.cells)).tolist()
        if 0 < len(empty) < len(rows):
            own.findings["empty-cells"] = empty
        problems += column_problems(sheet.name, rows, place, raw, own, len(raws))
        ready[header] = _table_column(raw, own)
    return Table(sheet, layout, rows, {it: ready[it] for it in neighbours}, tuple(problems))


def _table_column(raw: RawColumn, read: ReadColumn) -> TableColumn:
    unreadable = np.zeros(len(raw.cells), bool)
    unreadable[[place for code in UNREADABLE for place in read.findings.get(code, ())]] = True
    return TableColumn(
        raw.header,
        read.values,
        read.units,
        unreadable if unreadable.any() else None,
        is_unsettled="ambiguous-number" in read.findings,
        is_categorical=raw.is_categorical,
    )


def _notes(sheet: Sheet, layout: Layout) -> tuple[str, ...]:
    rows = sorted(row for row, why in layout.left_out.items() if why in ("title", "note"))
    asides = [sheet.cells[row] for row in rows]
    if sheet.turned:
        asides += list(np.delete(sheet.cells, layout.columns, axis=1).T)
    lines = (" ".join(filter(None, map(cell_text, cells))).strip() for cells in asides)
    return tuple(dict.fromkeys(filter(None, lines)))
