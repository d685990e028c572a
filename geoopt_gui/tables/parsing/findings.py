"""What reading found, in words. The lists stay short however large the table is."""

from collections.abc import Iterator
from itertools import groupby, islice

import numpy as np

from geoopt_gui.arrays import Flags, Ints
from geoopt_gui.i18n import N_, _
from geoopt_gui.problems import Problem, Severity
from geoopt_gui.tables.formats.grid import filled
from geoopt_gui.tables.matching import split_unit
from geoopt_gui.tables.parsing.measures import ReadColumn
from geoopt_gui.tables.parsing.statistics import ends_with_mean
from geoopt_gui.tables.parsing.values import RawColumn, distinct_first
from geoopt_gui.tables.sheet import Layout, Reason, Sheet, Table, cell_text
from geoopt_gui.tables.units import FRACTION, RUN_PER_RISE

MOST_LISTED = 20
CELLS_LISTED_PER_TABLE = 1000
# The cell was meant to give a value, unlike a blank or a dash.
UNREADABLE = (
    *("not-a-number", "ambiguous-number", "foreign-unit", "unworked-formula", "gap-code"),
    *("error-cell", "formula-without-value"),
)

_BY_CELL: dict[str, tuple[Severity, str]] = {
    "not-a-number": (
        "warning",
        N_("“{text}” in {column} is not a single number, so it is missing. Type one number."),
    ),
    "ambiguous-number": (
        "error",
        N_(
            "“{text}” in {column} could have a decimal mark or a thousands separator. "
            "Choose the decimal mark, or retype the number."
        ),
    ),
    "foreign-unit": (
        "warning",
        N_("“{text}” does not convert to the unit of {column}, so it is missing."),
    ),
    "unworked-formula": (
        "warning",
        N_(
            "“{text}” in {column} needs a value that this row does not give, so it is missing. "
            "Type the number."
        ),
    ),
    "worked-formula": ("notice", N_("“{text}” in {column} is worked out from its row as {value}.")),
    "gap-code": (
        "warning",
        N_("{text} in {column} is a code for a gap, far from the other values, so it is missing."),
    ),
    "missing-marker": ("notice", N_("“{text}” in {column} is read as a missing value.")),
    "error-cell": ("warning", N_("{column} holds the error {text}, so the value is missing.")),
    "formula-without-value": (
        "warning",
        N_(
            "A formula in {column} has no stored result, so the value is missing. "
            "Open the file in Excel and save it again."
        ),
    ),
}
_BY_COLUMN: dict[str, tuple[Severity, str]] = {
    "empty-cells": ("notice", N_("Empty cells in {column}: {count}. This is the first.")),
    "unit-in-cell": (
        "notice",
        N_("“{text}” in {column} is read as {value}. Cells with a unit after the number: {count}."),
    ),
    "unit-in-some-cells": (
        "notice",
        N_(
            "“{text}” in {column} has a unit, but the header and other cells have none. "
            "Put the unit of those cells in the header. Cells with a unit: {count}."
        ),
    ),
    "degrees-and-minutes": (
        "notice",
        N_("“{text}” in {column} is read as {value}. Cells in degrees and minutes: {count}."),
    ),
    "range-in-cell": (
        "notice",
        N_(
            "“{text}” in {column} is read as {value}. "
            "Ranges read as their middle or their stated mean: {count}."
        ),
    ),
    "percent-as-fraction": (
        "notice",
        N_("“{text}” in {column} is read as {value}. Percentages read as fractions: {count}."),
    ),
    "thousands-separator": (
        "notice",
        N_("“{text}” in {column} is read as {value}. Cells with a thousands separator: {count}."),
    ),
    "decimal-comma": (
        "notice",
        N_("“{text}” in {column} is read as {value}. Cells with a decimal comma: {count}."),
    ),
    "respelt-label": (
        "notice",
        N_("“{text}” in {column} is read as “{value}”. Cells with another spelling: {count}."),
    ),
    "no-single-numbers": (
        "warning",
        N_("{column} holds ranges, limits or mixed units such as “{text}”, so it is read as text."),
    ),
    "mixed-column": (
        "warning",
        N_("{column} mixes numbers with more text such as “{text}”, so all of it is read as text."),
    ),
}
_LEFT_OUT: dict[Reason, tuple[Severity, str]] = {
    "title": ("notice", N_("Left out as text above the table: {rows}.")),
    "note": ("notice", N_("Left out as notes: {rows}.")),
    "statistics": ("notice", N_("Left out as statistics, such as a mean or a total: {rows}.")),
    "repeated-header": ("notice", N_("Left out as a repeat of the header: {rows}.")),
    "other-table": ("warning", N_("Left out as part of another table on the sheet: {rows}.")),
    "hidden": ("notice", N_("Left out as hidden or filtered out: {rows}.")),
}
_REMARKS = {
    "far-cell": N_("This cell lies far from the table and is left out."),
    "short-line": N_("This line has too few values, and spaces do not show which are missing."),
    "unread-formats": N_(
        "The workbook's formatting cannot be read, so a cell shown as 35% is 0.35, and hidden "
        "rows count."
    ),
    "damaged-styles": N_("The workbook's formatting is damaged, so dates are read as numbers."),
}
_ADVICE = {
    "short-line": N_("Check that each value is in its own column."),
    "unread-formats": N_("Save it as .xlsx."),
}


def column_problems(
    sheet: str, rows: Ints, column: int, raw: RawColumn, read: ReadColumn, columns: int
) -> Iterator[Problem]:
    """`rows` and `column` place `raw` on the sheet, which has so many `columns` in all."""
    most = max(CELLS_LISTED_PER_TABLE // columns, 5)
    for code, places in read.findings.items():
        severity, message = _BY_CELL.get(code) or _BY_COLUMN[code]
        ordered = distinct_first(raw.cells, places)
        for place in sorted(islice(ordered, most)) if code in _BY_CELL else [min(places)]:
            text = _(message).format(
                text=_shortened(cell_text(raw.cells[place])),
                column=raw.header,
                value=_value(raw.header, read, place),
                count=len(places),
            )
            yield Problem(code, text, severity, sheet, int(rows[place]), column)
        if code in _BY_CELL and len(places) > most:
            place, rest = next(ordered), len(places) - most
            text = _("Further cells in {column} with the same problem as “{text}”: {count}.")
            cell = _shortened(cell_text(raw.cells[place]))
            text = text.format(column=raw.header, text=cell, count=rest)
            yield Problem(code, text, severity, sheet, int(rows[place]), column, count=rest)


def layout_problems(sheet: Sheet, layout: Layout, outside: Flags) -> Iterator[Problem]:
    """`outside` marks the filled cells that lie beside the table."""
    if not layout.header_rows:
        message = _("No header was found, so the first row is read as a case.")
        yield Problem("no-header", message, "notice", sheet.name)
    for reason, (severity, message) in _LEFT_OUT.items():
        runs = _runs(sorted(row for row, why in layout.left_out.items() if why == reason))
        for place, (first, last) in enumerate(runs[:MOST_LISTED]):
            if place == MOST_LISTED - 1 and len(runs) > MOST_LISTED:
                rows = _("row {first} and further rows down to row {last}")
                last = runs[-1][1]
            else:
                rows = _("this row") if first == last else _("rows {first} to {last}")
            text = _(message).format(rows=rows.format(first=first + 1, last=last + 1))
            yield Problem(f"left-out-{reason}", text, severity, sheet.name, first)
    for column in np.flatnonzero(outside.any(axis=0)).tolist():
        row = int(outside[:, column].argmax())
        message = _(
            "“{text}” lies outside the table's columns and is left out. Such cells in this "
            "column: {count}."
        ).format(
            text=_shortened(cell_text(sheet.cells[row, column])), count=outside[:, column].sum()
        )
        advice = _("Check that its row has not slipped sideways.")
        yield Problem("outside-table", message, "warning", sheet.name, row, column, advice=advice)
    if sheet.turned:
        message = _(
            "The cases are read from the columns, so the sheet is turned: "
            "row 3 in these messages is column C of the file."
        )
        yield Problem("cases-in-columns", message, "notice", sheet.name)
    if hidden := hidden_cases(sheet, layout):
        text = _("Rows that are hidden or filtered out in the workbook are read as cases: {count}.")
        message = text.format(count=len(hidden))
        advice = _("To drop them, choose “Skip hidden rows” on the Data page, or --skip-hidden.")
        yield Problem("hidden-rows", message, "warning", sheet.name, hidden[0], advice=advice)
    remarks = [remark for remark in sheet.remarks if remark[0] in _REMARKS]
    for code, *place_on_sheet in remarks[:MOST_LISTED]:
        problem = Problem(code, _(_REMARKS[code]), "warning", sheet.name, *place_on_sheet)
        yield problem.advising(_(_ADVICE.get(code, "")))


def hidden_cases(sheet: Sheet, layout: Layout) -> list[int]:
    rows = np.setdiff1d(sheet.hidden_rows, [*layout.header_rows, *layout.left_out]).astype(int)
    return rows[filled(sheet.cells[rows][:, layout.columns]).any(axis=1)].tolist()


def suspected_layout_problems(table: Table, headers: list[str]) -> Iterator[Problem]:
    """What may not be as it seems, and is left as it is. `headers` are not yet made unique."""
    sheet, layout = table.sheet.name, table.layout
    numbers = [column.values for column in table.columns.values() if not column.is_text]
    if len(numbers) > 1 and ends_with_mean(np.transpose(numbers)):
        message = _("This row equals the mean or the sum of the rows above it.")
        problem = Problem("maybe-statistics", message, "warning", sheet, int(table.rows[-1]))
        yield problem.advising(_("Exclude it if it is not a case."))
    for header, column in table.columns.items():
        texts = [header, *(column.values[column.filled] if column.is_text else ())]
        if garbled := next((text for text in texts if "\N{REPLACEMENT CHARACTER}" in text), None):
            message = _(
                "“{text}” is garbled in the file itself, so different words may read alike."
            )
            at = table.sheet_column(header)
            problem = Problem("garbled-text", message.format(text=_shortened(garbled)), column=at)
            yield problem.advising(_("Retype it, or save the file again from its source."))
    width = len(set(headers))
    if 1 < width < len(headers) and headers[width:] == headers[:-width]:
        message = _("The same headers start again here.")
        advice = _("If the table continues in these columns, move their rows under the first ones.")
        place = layout.header_rows[-1], layout.columns[width]
        yield Problem("repeated-columns", message, "warning", sheet, *place, advice=advice)


def _value(header: str, read: ReadColumn, place: int) -> str:
    """With its unit, unless the header shows that."""
    value = read.values[place]
    if not isinstance(value, float):
        return cell_text(value)
    unit = read.units.unit if read.units and read.units.unit != FRACTION else ""
    if split_unit(header)[1] == unit:
        unit = ""
    if unit == RUN_PER_RISE:
        return f"1:{value:g}"
    return f"{value:.8g}{unit}" if unit in ("", "°", "%") else f"{value:.8g} {unit}"


def _runs(rows: list[int]) -> list[tuple[int, int]]:
    groups = groupby(enumerate(rows), lambda pair: pair[1] - pair[0])
    runs = [[row for _place, row in group] for _key, group in groups]
    return [(run[0], run[-1]) for run in runs]


def _shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= 40 else text[:39] + "…"
