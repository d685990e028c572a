"""From a file, pasted text or rows of values to a `Table`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

import numpy as np

from geoopt_gui.files import is_drawing
from geoopt_gui.i18n import _, name_list
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.progress import Job, Progress
from geoopt_gui.tables import limits
from geoopt_gui.tables.edits import with_hidden_rows
from geoopt_gui.tables.formats.encoding import decoded, encoding_notices, is_unicode
from geoopt_gui.tables.formats.frames import given_cell
from geoopt_gui.tables.formats.text import sheet_from_text
from geoopt_gui.tables.formats.workbook import Workbook, is_workbook
from geoopt_gui.tables.limits import no_cases, not_a_table
from geoopt_gui.tables.parsing.cases import interpret
from geoopt_gui.tables.parsing.layout import guess_layout
from geoopt_gui.tables.parsing.orientation import has_cases_in_columns, turned
from geoopt_gui.tables.sheet import DecimalMark, Layout, Orientation, Reason, Sheet, Table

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
        guessed = () if encoding else encoding_notices(text, used)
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
        raise no_cases()
    most = max(map(_table_score, tables))
    table = _with_cases(next(table for table in tables if 2 * _table_score(table) >= most))
    if skip_hidden:
        table = _with_cases(with_hidden_rows(table, skip=True))
    unread = len(tables) < len(names)
    if unread or sum(other.rows.size > 0 for other in tables) > 1:
        text = _("The sheet “{sheet}” was read. The workbook also has: {others}.")
        others = name_list(name for name in names if name != table.sheet.name)
        notice = Problem(
            "other-sheets", text.format(sheet=table.sheet.name, others=others), "notice"
        )
        table = replace(table, problems=(notice, *table.problems))
    return table


def reopened(path: str | Path, like: Table) -> Job[Table]:
    """The file as it is now, read with the choices that gave `like`."""
    sheet = like.sheet
    name = sheet.name if sheet.sheet_names else None
    cases_in: Orientation = "columns" if sheet.turned else "rows"
    # Unicode is told for sure, and a file that was plain ASCII may no longer be.
    encoding = None if is_unicode(sheet.encoding or "") else sheet.encoding
    return open_table(path, name, encoding, like.layout.decimal, cases_in, like.skips_hidden)


def table_from_text(pasted: str) -> Table:
    return _with_cases(_table_on(sheet_from_text(pasted)))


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


def with_cases_in(table: Table, cases_in: Orientation) -> Table:
    sheet = turned(table.sheet) if table.sheet.turned else table.sheet
    other = _table_on(sheet, table.layout.decimal, cases_in)
    if not other.rows.size:
        raise no_cases(sheet.name)
    return other


def contents_of(path: Path) -> bytes:
    """The file's bytes, or a refusal that says why there are none."""
    if is_drawing(path):
        message = _("{file} is a drawing, not a table. Open it as a mine plan.")
        raise ProblemError("not-a-table", message.format(file=path))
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
                raise no_cases()
            return data
        code = "not-a-table"
        message = _("{file} is Excel's lock file. Open the file whose name does not start with ~$.")
    raise ProblemError(code, message.format(file=path))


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
