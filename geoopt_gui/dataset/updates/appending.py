"""Adding the cases of another table below the known ones."""

from collections.abc import Iterator

import numpy as np

from geoopt_gui.arrays import Flags, Ints
from geoopt_gui.dataset.audit.cells import reading_problems
from geoopt_gui.dataset.audit.units import unit_problems
from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.dataset.new_cases import Matching, matching_of, read_like
from geoopt_gui.dataset.roles import ColumnRole, Matches
from geoopt_gui.dataset.updates.row_pairs import UNPAIRED, cell_codes, equal_rows
from geoopt_gui.dataset.updates.update import Update, every_column, is_running_number, number_text
from geoopt_gui.dataset.values import TableValues
from geoopt_gui.i18n import _, name_list
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.studies import STUDIES
from geoopt_gui.tables.sheet import Cells, Table
from geoopt_gui.tables.units import convert

_LEARNT_FROM = ("input", "target", "source")


def append_matching(dataset: Dataset, table: Table) -> Matching:
    """The known columns that `table` lacks by name, and those of its own that could be them."""
    used = {role.name for role in dataset.roles if role.role != "ignored"}
    columns = [it for it in every_column(dataset) if it.name in used]
    return matching_of(table, STUDIES[dataset.study], columns, dataset.roles, {}, for_check=False)


def appended(dataset: Dataset, table: Table, matches: Matches | None = None) -> Update:
    """Columns are matched by name or by `matches`, and values are converted to the known units."""
    values = read_like(table, STUDIES[dataset.study], every_column(dataset), dataset.roles, matches)
    shared = [role for role in dataset.roles if role.name in values.by_name]
    problems = _problems(dataset, values, shared)
    cells = _as_read(dataset, values, shared)
    repeated = _repeated_rows(dataset, values, shared, cells)
    is_new = repeated == UNPAIRED
    columns = [dataset.table.sheet_column(role.header) for role in shared]
    changes = {
        (row, column): text
        for row, texts in enumerate(cells[is_new], len(dataset.table.sheet.cells))
        for column, text in zip(columns, texts, strict=True)
        if text
    }
    summary = _("Rows appended: {added:,}. Rows that the table already had: {had:,}.")
    return Update(
        dataset.with_cells(changes) if changes else dataset,
        summary.format(added=is_new.sum(), had=(~is_new).sum()),
        (*problems, *_already_there(dataset, table, repeated, ~is_new)),
    )


def _problems(dataset: Dataset, values: TableValues, shared: list[ColumnRole]) -> list[Problem]:
    """Their places are on the other table, so they go into the message."""
    if not any(role.role in _LEARNT_FROM for role in shared):
        message = _("The new rows have none of the table's columns, so nothing was appended.")
        raise ProblemError("no-shared-columns", message)
    if values.table.synthetic and not dataset.table.synthetic:
        message = _("These rows are synthetic, so they cannot be appended to real cases.")
        raise ProblemError("synthetic-rows", message)
    columns = every_column(dataset)
    unused = values.unused_columns(columns)
    found = [*reading_problems(values, columns), *unit_problems(values, columns)]
    text = _("In the new rows: {problem}")
    problems = []
    for problem in found:
        if problem.column in unused or problem.code == "empty-cells":
            continue
        message = text.format(problem=problem.message if problem.row is None else problem)
        if problem.severity == "error":
            raise ProblemError(problem.code, message)
        problems.append(Problem(problem.code, message, problem.severity, count=problem.count))
    if absent := [it.header for it in dataset.roles if it.role != "ignored" and it not in shared]:
        message = _("The new rows lack these columns, so they are blank there: {names}.")
        problems.append(Problem("columns-blank", message.format(names=name_list(absent))))
    names = {role.name for role in shared}
    if extra := [role.header for role in values.roles if role.name not in names]:
        message = _("The table has no such columns, so these were not appended: {names}.")
        problems.append(Problem("columns-not-appended", message.format(names=name_list(extra))))
    return problems


def _converted(dataset: Dataset, values: TableValues, role: ColumnRole) -> list[str]:
    """What gives no number goes in as it was typed, so that it is still reported."""
    typed = values.table.typed(values.by_name[role.name].header)
    # A ditto mark would mean another cell under the known rows.
    read = values.column(role.name).values
    typed = [it if isinstance(it, str) else text for it, text in zip(read, typed, strict=True)]
    column = values.study.columns.get(role.key)
    if dataset.table.columns[role.header].is_text or role.is_class or role.role in ("id", "group"):
        return typed
    if column and column.levels:
        return typed
    numbers = values.given(role.name, role.unit)
    if column:
        numbers = convert(numbers, column.unit, role.unit or column.unit)
    numbers = np.where(values.blanks(role.name), np.nan, numbers)
    pairs = zip(numbers.tolist(), typed, strict=True)
    return [text if np.isnan(number) else number_text(number) for number, text in pairs]


def _repeated_rows(
    dataset: Dataset, values: TableValues, shared: list[ColumnRole], cells: Cells
) -> Ints:
    """For each new row, the place of the known row that it repeats, corrected or not."""
    table, new = dataset.table, values.table
    block = table.rows[:, None], [table.sheet_column(role.header) for role in shared]
    as_read = _as_read(dataset, dataset.assembly.values, shared)
    originals = dataset.corrections.undone(table.sheet.cells)[block]
    uncorrected = np.where(originals != table.sheet.cells[block], originals, as_read)
    typed = np.array([new.typed(values.by_name[role.name].header) for role in shared], object).T
    is_numbering = np.array([is_running_number(dataset, role) for role in shared])
    repeated = np.full(len(cells), UNPAIRED)
    # A row may be typed exactly as a known one was, or mean the same in other units.
    for blocks in ((originals, typed), (as_read, uncorrected, cells)):
        *versions, codes = cell_codes(*blocks)
        pairs = equal_rows(versions, codes, is_numbering)
        repeated[pairs[pairs != UNPAIRED]] = np.flatnonzero(pairs != UNPAIRED)
    return repeated


def _as_read(dataset: Dataset, values: TableValues, shared: list[ColumnRole]) -> Cells:
    return np.array([_converted(dataset, values, role) for role in shared], object).T


def _already_there(
    dataset: Dataset, table: Table, repeated: Ints, rows: Flags
) -> Iterator[Problem]:
    text = _("Row {row} of the new rows repeats this one, so it was not appended.")
    known = dataset.table
    for place in np.flatnonzero(rows).tolist():
        message = text.format(row=table.rows[place] + 1)
        row = int(known.rows[repeated[place]])
        yield Problem("already-there", message, "notice", known.sheet.name, row)
