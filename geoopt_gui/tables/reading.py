"""The one way from a file, pasted cells or a DataFrame to a `Table`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import starmap
from pathlib import Path
from typing import Any, get_args

import numpy as np
import pandas as pd

from geoopt_gui.i18n import _, name_list
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.progress import Job, Progress
from geoopt_gui.tables import limits
from geoopt_gui.tables.cells import kinds_of, plain_numbers
from geoopt_gui.tables.dataframes import with_attributes
from geoopt_gui.tables.formats import grid
from geoopt_gui.tables.formats.contents import contents_of, no_cases
from geoopt_gui.tables.formats.frames import FrameSheet, given_cell, holds_numerals
from geoopt_gui.tables.formats.text import decoded, encoding_doubts, not_a_table, sheet_from_text
from geoopt_gui.tables.formats.workbook import Workbook, is_workbook
from geoopt_gui.tables.parsing.cases import read_cases
from geoopt_gui.tables.parsing.findings import (
    hidden_cases,
    layout_problems,
    suspected_layout_problems,
)
from geoopt_gui.tables.parsing.gap_codes import may_hold_gap_codes
from geoopt_gui.tables.parsing.headers import joined_headers, unique_names
from geoopt_gui.tables.parsing.layout import guess_layout
from geoopt_gui.tables.parsing.orientation import has_cases_in_columns, turned
from geoopt_gui.tables.parsing.statistics import statistics_rows
from geoopt_gui.tables.parsing.values import RawColumn
from geoopt_gui.tables.sheet import (
    Cell,
    DecimalMark,
    Layout,
    Orientation,
    Reason,
    Sheet,
    Table,
    cell_text,
)
from geoopt_gui.tables.table_column import TableColumn

PLAINLY_A_TABLE = 1000


def open_table(
    path: str | Path,
    sheet: str | int | None = None,
    encoding: str | None = None,
    decimal: DecimalMark = "",
    cases_in: Orientation = "",
    skip_hidden: bool = False,
) -> Job[Table]:
    """`sheet` is a name or a position from 0. Whatever is not given is told from the file."""
    path = Path(path)
    reading = _("Reading {file}").format(file=path.name)
    yield Progress(0.0, reading)
    data = contents_of(path)
    if not is_workbook(data):
        text, used = decoded(data, encoding)
        cells = sheet_from_text(text, used)
        yield Progress(0.5, reading)
        table = _with_cases(_table_on(cells, decimal, cases_in))
        guessed = () if encoding else encoding_doubts(text, used)
        return replace(table, problems=(*guessed, *table.problems))
    book = Workbook(data)
    names = book.names if sheet is None else (sheet_named(book, sheet),)
    tables: list[Table] = []
    for place, name in enumerate(names):
        most = max(map(_table_score, tables), default=0)
        if most >= PLAINLY_A_TABLE or (most and name in book.hidden):
            break
        cells = book.sheet(name)
        yield Progress((place + 0.7) / len(names), reading)
        tables.append(_table_on(cells, decimal, cases_in))
    if not tables:
        raise no_cases("")
    most = max(map(_table_score, tables))
    table = _with_cases(next(table for table in tables if 2 * _table_score(table) >= most))
    if skip_hidden:
        table = _with_cases(with_hidden_rows(table, skip=True))
    unread = len(tables) < len(names)
    if unread or sum(other.rows.size > 0 for other in tables) > 1:
        message = _("The sheet “{sheet}” was read. The workbook also has: {others}.").format(
            sheet=table.sheet.name,
            others=name_list(name for name in names if name != table.sheet.name),
        )
        table = replace(
            table, problems=(Problem("other-sheets", message, "notice"), *table.problems)
        )
    return table


def reopened(path: str | Path, like: Table) -> Job[Table]:
    """The file as it is now, read with the choices that gave `like`."""
    sheet = like.sheet
    name = sheet.name if sheet.sheet_names else None
    cases_in: Orientation = "columns" if sheet.turned else "rows"
    # Unicode is told for sure, and a file that was plain ASCII may no longer be.
    encoding = (
        None if (sheet.encoding or "").lower().startswith(("ascii", "utf")) else sheet.encoding
    )
    return open_table(path, name, encoding, like.layout.decimal, cases_in, like.skips_hidden)


def table_from_text(pasted: str) -> Table:
    return _with_cases(_table_on(sheet_from_text(pasted)))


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
    return with_attributes(table, frame, sheet.notes)


def without_summaries(table: Table) -> Table:
    """A DataFrame's table without its subtotals and means, as a file's is from the start."""
    sheet, layout = table.sheet, table.layout
    if not isinstance(sheet, FrameSheet):
        return table
    cells = sheet.cells[1 : 1 + len(sheet.numbers)]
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


def table_from_rows(
    headers: Sequence[str], rows: Iterable[Sequence[Any]], name: str = "", notes: Sequence[str] = ()
) -> Table:
    """Each of `notes` takes a row above the header. Every row stays, even a blank one."""
    lines = [*([note] for note in notes), headers, *rows]
    cells = np.empty((len(lines), max(map(len, lines))), object)
    for row, line in enumerate(lines):
        cells[row, : len(line)] = [given_cell(value) for value in line]
    titles: dict[int, Reason] = dict.fromkeys(range(len(notes)), "title")
    layout = Layout((len(notes),), tuple(range(len(headers))), titles, keep_blank_rows=True)
    return interpret(Sheet(name, cells), layout)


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
    return replace(table, problems=tuple(problems), notes=_notes(sheet, layout))


def edited(table: Table, changes: Mapping[tuple[int, int], str]) -> Table:
    """`changes` are typed text by sheet row and column. The sheet grows to hold them."""
    if not changes:
        return table
    height, width = (max(places) + 1 for places in zip(*changes, strict=True))
    cells = grid.enlarged(table.sheet.cells, height, width)
    for place, text in changes.items():
        cells[place] = _typed(text)
    added = {column for (_row, column), text in changes.items() if text.strip()}
    layout = replace(table.layout, columns=tuple(sorted(added.union(table.layout.columns))))
    return interpret(replace(table.sheet, cells=cells), layout)


def with_header_rows(table: Table, header_rows: tuple[int, ...]) -> Table:
    layout = guess_layout(table.sheet, header_rows)
    fresh = interpret(table.sheet, replace(layout, decimal=table.layout.decimal))
    return with_hidden_rows(fresh, skip=True) if table.skips_hidden else fresh


def with_cases_in(table: Table, cases_in: Orientation) -> Table:
    sheet = turned(table.sheet) if table.sheet.turned else table.sheet
    other = _table_on(sheet, table.layout.decimal, cases_in)
    if not other.rows.size:
        raise no_cases(sheet.name)
    return other


def with_hidden_rows(table: Table, skip: bool) -> Table:
    """With the rows that are hidden or filtered out in the workbook left out, or read."""
    left_out: dict[int, Reason] = {
        row: why for row, why in table.layout.left_out.items() if why != "hidden"
    }
    layout = replace(table.layout, left_out=left_out)
    hidden: dict[int, Reason] = dict.fromkeys(hidden_cases(table.sheet, layout), "hidden")
    return interpret(table.sheet, replace(layout, left_out=left_out | hidden) if skip else layout)


def with_rows_restored(table: Table, rows: Iterable[int]) -> Table:
    restored = set(rows)
    left_out = {row: why for row, why in table.layout.left_out.items() if row not in restored}
    return interpret(table.sheet, replace(table.layout, left_out=left_out))


def sheet_named(book: Workbook, sheet: str | int) -> str:
    for place, name in enumerate(book.names):
        if sheet in (place, name):
            return name
    for name in book.names:
        if str(sheet).strip().casefold() == name.strip().casefold():
            return name
    message = _("The workbook has no sheet “{sheet}”. Its sheets are: {names}.")
    raise ProblemError("no-sheet", message.format(sheet=sheet, names=name_list(book.names)))


def _table_on(sheet: Sheet, decimal: DecimalMark = "", cases_in: Orientation = "") -> Table:
    if cases_in not in get_args(Orientation):
        raise ProblemError("bad-option", _("Cases are either in “rows” or in “columns”."))
    in_columns = cases_in == "columns" if cases_in else has_cases_in_columns(sheet)
    sheet = turned(sheet) if in_columns else sheet
    limits.check_table_size(0, sheet.cells.shape[1] - limits.SPARE_COLUMNS)
    table = interpret(sheet, replace(guess_layout(sheet), decimal=decimal))
    if in_columns is not None:
        return table
    advice = _(
        "If each column is one, choose “In columns” on the Data page, or --cases-in columns."
    )
    problem = Problem("maybe-in-columns", _("Each row is read as a case."), advice=advice)
    return replace(table, problems=(problem, *table.problems))


def _is_prose(table: Table) -> bool:
    """Without numbers, only several full columns of labels make a table."""
    columns = table.columns.values()
    if any(it.is_unsettled or (it.count and not it.is_text) for it in columns):
        return False
    return sum(2 * column.count > len(table.rows) for column in columns) < 2


def _table_score(table: Table) -> float:
    """Columns of numbers count for most: a cover sheet is text, with one such column at best."""
    columns = table.columns.values()
    numbers = [column.count for column in columns if column.count and not column.is_text]
    weight = 1 if len(numbers) > 1 else 0.1
    return weight * sum(numbers) + sum(column.count for column in columns) / 100


def _with_cases(table: Table) -> Table:
    if not table.rows.size:
        raise no_cases(table.sheet.name)
    if _is_prose(table):
        raise not_a_table()
    return table


def _notes(sheet: Sheet, layout: Layout) -> tuple[str, ...]:
    rows = sorted(row for row, why in layout.left_out.items() if why in ("title", "note"))
    asides = [sheet.cells[row] for row in rows]
    if sheet.turned:
        asides += list(np.delete(sheet.cells, layout.columns, axis=1).T)
    lines = (" ".join(filter(None, map(cell_text, cells))).strip() for cells in asides)
    return tuple(dict.fromkeys(filter(None, lines)))


def _typed(text: str) -> Cell:
    """A typed 1.234 means just that, whatever decimal mark the rest of the sheet has."""
    try:
        number = float(text)
    except ValueError:
        return text.strip() or None
    return number if np.isfinite(number) and cell_text(number) == text.strip() else text.strip()
