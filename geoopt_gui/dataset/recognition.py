"""Which study a table belongs to, and which of its columns are the study's."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Floats
from geoopt_gui.dataset.labels import as_numbers, is_text
from geoopt_gui.dataset.roles import ColumnRole
from geoopt_gui.studies import CUSTOM, STUDIES
from geoopt_gui.studies.study import Study
from geoopt_gui.tables.columns import Column
from geoopt_gui.tables.matching import match_columns, split_unit, stated_unit
from geoopt_gui.tables.units import FRACTION, convert, converts, judged_unit

_MOST_GRADES = 12
_ENOUGH_ROWS = 2000
_TELLING_SHARE_OF_INPUTS = 0.6


def recognised_study(frame: pd.DataFrame, targets: Sequence[str] | None = None) -> Study:
    """The study whose columns the table has, by their names and their values; else `custom`.

    Where the user names the `targets`, no other column counts as one.
    """
    fits = {key: _fit(frame, study, targets) for key, study in STUDIES.items() if study.inputs}
    best = max(fits, key=fits.__getitem__)
    return STUDIES[best] if fits[best] else CUSTOM


def study_headers(frame: pd.DataFrame, columns: list[Column]) -> dict[str, str]:
    """The key of each header that is one of `columns`."""
    matches = match_columns(
        frame,
        columns,
        lambda header, column: suits(frame[header], column),
        lambda header, column: _mostly_possible(frame[header], column),
    )
    return {match.header: key for key, match in matches.items()}


def suits(cells: pd.Series, column: Column) -> bool:
    if column.is_class:
        return cells.nunique() <= _MOST_GRADES
    if column.levels and is_text(cells):
        # Rock names under 覆岩岩性 are no classes of overburden.
        return bool(np.isfinite(as_numbers(cells.drop_duplicates().iloc[:50], column)).any())
    return is_text(cells) == bool(column.levels) or not cells.count()


def keyed_role(cells: pd.Series, column: Column | None, believed_unit: str = "") -> ColumnRole:
    """A column's key and unit, with no use for it chosen yet."""
    header = str(cells.name)
    in_cells = cells.attrs.get("units", {}).get(header)
    if column is None:
        unit = believed_unit or in_cells or split_unit(header)[1]
        is_large = not (unit or is_text(cells)) and _is_mostly_above_one(cells.to_numpy())
        unit = "" if unit == FRACTION else unit
        return ColumnRole(header, unit=unit, mostly_above_one=is_large)
    unit = in_cells or believed_unit or stated_unit(header, column)
    # A foreign unit stays, and the column gives no values until the user chooses another.
    if not (unit and column.unit) or converts(unit, column.unit):
        unit = judged_unit(as_numbers(cells, column), unit, column)
    elif unit == in_cells:
        unit = column.unit
    return ColumnRole(header, key=column.key, unit=unit, is_class=column.is_class)


def _is_mostly_above_one(values: Floats) -> bool:
    return bool(np.count_nonzero(abs(values) > 1) > np.count_nonzero(abs(values) <= 1))


def absent_inputs(study: Study, keys: set[str]) -> list[Column]:
    """The study's inputs that the keys neither give nor derive."""
    covered = keys | {each.key for each in study.derivations if keys.issuperset(each.needs)}
    covered |= {key for key, other in study.alternatives.items() if other in keys}
    return [column for column in study.inputs if column.key not in covered]


def _fit(frame: pd.DataFrame, study: Study, named: Sequence[str] | None) -> int:
    headers = study_headers(frame, list(study.columns.values()))
    keys = {
        key for name, key in headers.items() if _mostly_possible(frame[name], study.columns[key])
    }
    given = [name for name, key in headers.items() if study.columns[key] not in study.outputs]
    if not (frame[given].select_dtypes(float).abs() > 1).any(axis=None):
        return 0  # already scaled, so the study's units and limits do not apply
    inputs = len(study.inputs) - len(absent_inputs(study, keys))
    if named:
        keys &= {headers.get(name, name) for name in named}
    targets = sum(column.key in keys for column in study.outputs)
    # Any table can have columns called a, b, f and m.
    are_letters = all(len(name) == 1 and name.isascii() for name in headers)
    needed = _TELLING_SHARE_OF_INPUTS if targets and not are_letters else 1
    return inputs + targets if inputs >= needed * len(study.inputs) else 0


def _mostly_possible(cells: pd.Series, column: Column) -> bool:
    cells = cells.iloc[:: len(cells) // _ENOUGH_ROWS + 1] if len(cells) > _ENOUGH_ROWS else cells
    values = convert(as_numbers(cells, column), keyed_role(cells, column).unit, column.unit)
    return 2 * column.impossible(values).sum() <= np.isfinite(values).sum()
