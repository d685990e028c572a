"""Problems of single cells, among known cases, new cases and the cases of a check alike."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from geoopt_gui.arrays import Flags
from geoopt_gui.dataset.values import TableValues
from geoopt_gui.i18n import _, name_list
from geoopt_gui.learning.cases import Label, Variable
from geoopt_gui.problems import Problem
from geoopt_gui.studies.study import full_name
from geoopt_gui.tables.sheet import cell_text

_MOST_CELLS_REPORTED = 50


def reading_problems(values: TableValues, variables: Sequence[Variable]) -> Iterator[Problem]:
    """What reading the table found. A cell that takes no part cannot block anything."""
    if not values.table.problems:
        return
    unused = values.unused_columns(variables)
    zeroed = {values.table.sheet_column(it.header) for it in values.roles if it.blank_is_zero}
    for problem in values.table.problems:
        if problem.column in zeroed and problem.code in ("empty-cells", "missing-marker"):
            continue
        if problem.column not in unused:
            yield problem
        elif problem.code != "empty-cells":
            yield replace(problem, severity="notice")


def impossible_problems(
    values: TableValues, key: str, rows: Flags, outcome: str
) -> Iterator[Problem]:
    column, numbers = values.limited(key)

    def message(row: int) -> str:
        is_low = column.low is not None and numbers[row] < column.low
        text = (
            _("{name} is {value}, below the least possible, {limit}. {outcome}")
            if is_low
            else _("{name} is {value}, above the most possible, {limit}. {outcome}")
        )
        value = f"{numbers[row]:g} {column.unit}".strip()
        limit = f"{column.low if is_low else column.high:g}"
        name = full_name(column).strip()
        return text.format(name=name, value=value, limit=limit, outcome=outcome).strip()

    return cell_problems(values, "impossible-value", key, rows, message)


def unread_problems(
    values: TableValues, name: str, gaps: Flags, levels: Sequence[Label]
) -> Iterator[Problem]:
    """For the cells that hold something, and still leave `gaps`."""
    if name not in values.by_name or not gaps.any():
        return iter(())
    cells = values.column(name)
    code, text = "not-a-number", _("“{cell}” is not a number, so it counts as missing.")
    known = name_list(map(str, levels))
    if levels:
        code = "unknown-category"
        text = _("“{cell}” is none of the known kinds ({known}), so it counts as missing.")

    def message(row: int) -> str:
        return text.format(cell=cell_text(cells.values[row]), known=known)

    return cell_problems(values, code, name, cells.filled & gaps, message)


def derivation_notice(values: TableValues, key: str) -> Iterator[Problem]:
    if (np.isnan(values.given(key)) & np.isfinite(values.values[key])).any():
        text = _("{name} is worked out where the table does not give it. {definition}")
        name, definition = full_name(values.study.columns[key]), _(values.derivations[key].text)
        yield Problem("derived-column", text.format(name=name, definition=definition), "notice")


def cell_problems(
    values: TableValues, code: str, name: str, rows: Flags, message: Callable[[int], str]
) -> Iterator[Problem]:
    found = np.flatnonzero(rows).tolist()
    for row in found[:_MOST_CELLS_REPORTED]:
        yield values.problem(code, message(row), "warning", name, row)
    if rest := found[_MOST_CELLS_REPORTED:]:
        text = _("Further rows with the same problem, from here on: {count}.")
        problem = values.problem(code, text.format(count=len(rest)), "warning", name, rest[0])
        yield replace(problem, count=len(rest))
