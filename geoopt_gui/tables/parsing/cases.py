"""The columns of a sheet's cases, read together into a table."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from geoopt_gui.problems import Problem
from geoopt_gui.tables.formats import grid
from geoopt_gui.tables.parsing.findings import UNREADABLE, column_problems
from geoopt_gui.tables.parsing.formulas import with_formulas
from geoopt_gui.tables.parsing.measures import ReadColumn
from geoopt_gui.tables.parsing.values import RawColumn, usual_decimal
from geoopt_gui.tables.sheet import Layout, Sheet, Table


def read_cases(
    sheet: Sheet,
    layout: Layout,
    rows: pd.Index,
    columns: Mapping[int, RawColumn],
    others: Mapping[str, Any],
) -> Table:
    """`columns` are by their place on the sheet. `others` need no reading, and set the order."""
    usual = usual_decimal(columns.values())
    read = {raw.header: raw.read(layout.decimal, usual) for raw in columns.values()}
    known = {header: ReadColumn(np.asarray(it), {}) for header, it in others.items()} | read
    values, units, unreadable = dict(others), {}, {}
    problems: list[Problem] = []
    for column, raw in columns.items():
        own = with_formulas(raw, read[raw.header], known)
        empty = np.flatnonzero(~grid.filled(raw.cells)).tolist()
        if 0 < len(empty) < len(rows):
            own.findings["empty-cells"] = empty
        problems += column_problems(sheet.name, rows.to_numpy(), column, raw, own, len(columns))
        is_text = own.values.dtype == object
        values[raw.header] = pd.array(own.values, "str") if is_text else own.values
        if own.units:
            units[column] = own.units
        if places := [place for code in UNREADABLE for place in own.findings.get(code, ())]:
            unreadable[column] = places
    frame = pd.DataFrame(values, rows)
    if stated := {columns[place].header: it.unit for place, it in units.items() if it.unit}:
        frame.attrs["units"] = stated
    return Table(sheet, layout, frame, tuple(problems), cell_units=units, unreadable=unreadable)
