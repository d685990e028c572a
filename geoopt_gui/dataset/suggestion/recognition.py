"""Which study a table belongs to, and which of its columns are the study's."""

from collections.abc import Iterable, Sequence

import numpy as np

from geoopt_gui.dataset.labels import as_numbers
from geoopt_gui.dataset.roles import ColumnRole
from geoopt_gui.studies import CUSTOM, STUDIES
from geoopt_gui.studies.study import Study
from geoopt_gui.tables.columns import Column
from geoopt_gui.tables.matching import match_columns, split_unit, stated_unit
from geoopt_gui.tables.sheet import Table
from geoopt_gui.tables.table_column import TableColumn
from geoopt_gui.tables.units import FRACTION, convert, converts, judged_unit

_MOST_GRADES = 12
_ENOUGH_ROWS = 2000
_TELLING_SHARE_OF_INPUTS = 0.6


def recognised_study(table: Table, targets: Sequence[str] | None = None) -> Study:
    """The study whose columns the table has, by their names and their values; else `custom`.

    Where the user names the `targets`, no other column counts as one.
    """
    fits = {key: _fit(table, study, targets) for key, study in STUDIES.items() if study.inputs}
    best = max(fits, key=fits.__getitem__)
    return STUDIES[best] if fits[best] else CUSTOM


def study_headers(table: Table, headers: Iterable[str], columns: list[Column]) -> dict[str, str]:
    """The key of each of the `headers` that is one of `columns`."""
    matches = match_columns(
        headers,
        columns,
        lambda header, column: _suits(table.columns[header], column),
        lambda header, column: _mostly_possible(table.columns[header], column),
    )
    return {header: key for key, header in matches.items()}


def _suits(cells: TableColumn, column: Column) -> bool:
    if column.is_class:
        return len(cells.distinct) <= _MOST_GRADES
    if column.levels and cells.is_text:
        # Rock names under 覆岩岩性 are no classes of overburden.
        return bool(np.isfinite(as_numbers(np.array(cells.distinct[:50], object), column)).any())
    return cells.is_text == bool(column.levels) or not cells.count


def keyed_role(cells: TableColumn, column: Column | None, believed_unit: str = "") -> ColumnRole:
    """A column's key and unit, with no use for it chosen yet."""
    header = cells.header
    in_cells = cells.units.unit if cells.units else ""
    if column is None:
        unit = believed_unit or in_cells or split_unit(header)[1]
        large = 0 if unit or cells.is_text else np.count_nonzero(abs(cells.values) > 1)
        unit = "" if unit == FRACTION else unit
        return ColumnRole(header, unit=unit, mostly_above_one=bool(2 * large > cells.count))
    unit = in_cells or believed_unit or stated_unit(header, column)
    # A foreign unit stays, and the column gives no values until the user chooses another.
    if not (unit and column.unit) or converts(unit, column.unit):
        unit = judged_unit(as_numbers(cells.values, column), unit, column)
    elif unit == in_cells:
        unit = column.unit
    return ColumnRole(header, key=column.key, unit=unit, is_class=column.is_class)


def absent_inputs(study: Study, keys: set[str]) -> list[Column]:
    """The study's inputs that the keys neither give nor derive."""
    covered = keys | {each.key for each in study.derivations if keys.issuperset(each.needs)}
    covered |= {key for key, other in study.alternatives.items() if other in keys}
    return [column for column in study.inputs if column.key not in covered]


def _fit(table: Table, study: Study, named: Sequence[str] | None) -> int:
    headers = study_headers(table, table.columns, list(study.columns.values()))
    found = {key: table.columns[header] for header, key in headers.items()}
    keys = {key for key, cells in found.items() if _mostly_possible(cells, study.columns[key])}
    given = [cells for key, cells in found.items() if study.columns[key] not in study.outputs]
    if not any((abs(cells.values) > 1).any() for cells in given if not cells.is_text):
        return 0  # already scaled, so the study's units and limits do not apply
    inputs = len(study.inputs) - len(absent_inputs(study, keys))
    if named:
        keys &= {headers.get(name, name) for name in named}
    targets = sum(column.key in keys for column in study.outputs)
    # Any table can have columns called a, b, f and m.
    are_letters = all(len(name) == 1 and name.isascii() for name in headers)
    needed = _TELLING_SHARE_OF_INPUTS if targets and not are_letters else 1
    return inputs + targets if inputs >= needed * len(study.inputs) else 0


def _mostly_possible(cells: TableColumn, column: Column) -> bool:
    cells = cells.take(slice(None, None, len(cells.values) // _ENOUGH_ROWS + 1))
    values = convert(as_numbers(cells.values, column), keyed_role(cells, column).unit, column.unit)
    return 2 * column.impossible(values).sum() <= np.isfinite(values).sum()
