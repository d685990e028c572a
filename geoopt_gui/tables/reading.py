"""The one way from a file, pasted cells or a DataFrame to a `Table`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from geoopt_gui.i18n import _, name_list
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.progress import Job, Progress
from geoopt_gui.tables import limits
from geoopt_gui.tables.dataframes import with_attributes
from geoopt_gui.tables.formats import grid
from geoopt_gui.tables.formats.frames import FrameSheet, column_cells, given_cell, holds_numerals
from geoopt_gui.tables.formats.text import decoded, not_a_table, sheet_from_text
from geoopt_gui.tables.formats.workbook import Workbook, is_workbook
from geoopt_gui.tables.parsing.findings import UNREADABLE, column_problems, doubts, layout_problems
from geoopt_gui.tables.parsing.formulas import with_formulas
from geoopt_gui.tables.parsing.headers import joined_headers, unique_names
from geoopt_gui.tables.parsing.layout import guess_layout
from geoopt_gui.tables.parsing.measures import ReadColumn
from geoopt_gui.tables.parsing.values import RawColumn, usual_decimal
from geoopt_gui.tables.sheet import (
    Cell,
    DecimalMark,
    Layout,
    Reason,
    Sheet,
    Table,
    cell_text,
)

PLAINLY_A_TABLE = 1000


def open_table(
    path: str | Path,
    sheet: str | int | None = None,
    encoding: str | None = None,
    decimal: DecimalMark = "",
) -> Job[Table]:
    """`sheet` is a name or a position from 0. Without it, the sheet with the table is chosen."""
    path = Path(path)
    reading = _("Reading {file}").format(file=path.name)
    yield Progress(0.0, reading)
    data = _contents(path)
    if not is_workbook(data):
        cells = sheet_from_text(*decoded(data, encoding))
        yield Progress(0.5, reading)
        return _with_cases(_table_on(cells, decimal))
    book = Workbook(data)
    names = book.names if sheet is None else (_sheet_name(book, sheet),)
    tables: list[Table] = []
    for place, name in enumerate(names):
        most = max(map(_size, tables), default=0)
        if most >= PLAINLY_A_TABLE or (most and name in book.hidden):
            break
        cells = book.sheet(name)
        yield Progress((place + 0.7) / len(names), reading)
        tables.append(_table_on(cells, decimal))
    if not tables:
        raise _empty("")
    most = max(map(_size, tables))
    table = _with_cases(next(table for table in tables if 2 * _size(table) >= most))
    unread = len(tables) < len(names)
    if unread or sum(not other.frame.empty for other in tables) > 1:
        message = _("The sheet “{sheet}” was read. The workbook also has: {others}.").format(
            sheet=table.sheet.name,
            others=name_list(name for name in names if name != table.sheet.name),
        )
        table = replace(
            table, problems=(Problem("other-sheets", message, "notice"), *table.problems)
        )
    return table


def table_from_text(pasted: str) -> Table:
    return _with_cases(_table_on(sheet_from_text(pasted)))


def table_from_frame(frame: pd.DataFrame) -> Table:
    """Every row stays, in order. The table's index starts at 1, as if under a header row."""
    limits.check_table_size(*frame.shape)
    sheet = FrameSheet.of(frame)
    names = unique_names([" ".join(str(header).split()) for header in frame.columns])
    values: dict[str, Any] = {}
    irregular, labelled = {}, []
    is_typed = any(dtype.kind in "fiu" for dtype in frame.dtypes)
    for place, (name, (_header, column)) in enumerate(zip(names, frame.items(), strict=True)):
        is_numbers = column.dtype.kind in "fiu"
        values[name] = column.to_numpy(float, na_value=np.nan) if is_numbers else None
        is_numerals = is_typed and not is_numbers and holds_numerals(column)
        if is_numerals or isinstance(column.dtype, pd.CategoricalDtype):
            labelled.append(name)
        if is_numerals:
            values[name] = column.astype("str").array
        elif not is_numbers or not np.isfinite(values[name]).all():
            irregular[place] = RawColumn(name, column_cells(column))
    left_out: dict[int, Reason] = dict.fromkeys(range(len(frame) + 1, sheet.height), "note")
    layout = Layout((0,), tuple(range(len(names))), left_out, keep_blank_rows=True)
    table = _table_of(sheet, layout, pd.RangeIndex(1, len(frame) + 1), irregular, values)
    return with_attributes(replace(table, notes=sheet.notes, labelled=tuple(labelled)), frame)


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
    columns = {
        column: RawColumn(name, sheet.cells[rows, column])
        for name, column in zip(names, layout.columns, strict=True)
    }
    table = _table_of(sheet, layout, pd.Index(rows), columns, {})
    problems += [*table.problems, *doubts(sheet.name, layout, headers, table.frame)]
    return replace(table, problems=tuple(problems), notes=_notes(sheet, layout))


def _table_of(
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
    return interpret(table.sheet, replace(layout, decimal=table.layout.decimal))


def with_rows_restored(table: Table, rows: Iterable[int]) -> Table:
    restored = set(rows)
    left_out = {row: why for row, why in table.layout.left_out.items() if row not in restored}
    return interpret(table.sheet, replace(table.layout, left_out=left_out))


def _contents(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            limit = limits.MAX_BYTES if is_workbook(file.peek(4)) else limits.MAX_TEXT_BYTES
            limits.check_bytes(path.stat().st_size, limit)
            data = file.read(limit)
    except FileNotFoundError:
        code, message = "no-file", _("{file} does not exist.")
    except OSError:
        code = "not-readable"
        message = _(
            "{file} cannot be opened. If it is open in Excel or another program, close it there "
            "and try again."
        )
        if path.is_dir():
            message = _("{file} is a folder. Choose a file inside it.")
    else:
        if not path.name.startswith("~$") or is_workbook(data):
            if not data:
                raise _empty("")
            return data
        code = "not-a-table"
        message = _("{file} is Excel's lock file. Open the file whose name does not start with ~$.")
    raise ProblemError(code, message.format(file=path))


def _sheet_name(book: Workbook, sheet: str | int) -> str:
    for place, name in enumerate(book.names):
        if sheet in (place, name):
            return name
    for name in book.names:
        if str(sheet).strip().casefold() == name.strip().casefold():
            return name
    message = _("The workbook has no sheet “{sheet}”. Its sheets are: {names}.")
    raise ProblemError("no-sheet", message.format(sheet=sheet, names=name_list(book.names)))


def _table_on(sheet: Sheet, decimal: DecimalMark = "") -> Table:
    return interpret(sheet, replace(guess_layout(sheet), decimal=decimal))


def _is_prose(table: Table) -> bool:
    """Without numbers, only several full columns of labels make a table."""
    frame = table.frame
    if table.unsettled or frame.select_dtypes(float).count().any():
        return False
    return bool((2 * frame.count() > len(frame)).sum() < 2)


def _size(table: Table) -> float:
    """Columns of numbers count for most: a cover sheet is text, with one such column at best."""
    numbers = table.frame.select_dtypes(float).count()
    weight = 1 if (numbers > 0).sum() > 1 else 0.1
    return weight * numbers.sum() + table.frame.count().sum() / 100


def _with_cases(table: Table) -> Table:
    if table.frame.empty:
        raise _empty(table.sheet.name)
    if _is_prose(table):
        raise not_a_table()
    return table


def _empty(sheet: str) -> ProblemError:
    message = _("No cases were found. A table needs a row of values for each case.")
    return ProblemError("empty", message, sheet)


def _notes(sheet: Sheet, layout: Layout) -> tuple[str, ...]:
    rows = sorted(row for row, why in layout.left_out.items() if why in ("title", "note"))
    lines = (" ".join(filter(None, map(cell_text, sheet.cells[row]))).strip() for row in rows)
    return tuple(dict.fromkeys(filter(None, lines)))


def _typed(text: str) -> Cell:
    """A typed 1.234 means just that, whatever decimal mark the rest of the sheet has."""
    try:
        number = float(text)
    except ValueError:
        return text.strip() or None
    return number if np.isfinite(number) and cell_text(number) == text.strip() else text.strip()
