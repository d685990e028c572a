"""The sheet for Qt's views: its cells as read, tinted by what became of them."""

import re
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont

from geoopt_gui.arrays import Ints
from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.dataset.roles import ColumnRole
from geoopt_gui.i18n import N_, _
from geoopt_gui.problems import Problem, column_letters
from geoopt_gui.tables.sheet import cell_text
from geoopt_gui.ui.theme import colours
from geoopt_gui.ui.widgets.table_view import ROOT, Index, Role
from geoopt_gui.ui.widgets.text import tooltip
from geoopt_gui.views.problems import ranked

# What a row is, when it is not an ordinary case: its caption and its tint.
ROW_MARKS = {
    "header": (N_("header"), "notice_tint"),
    "title": (N_("title"), "window"),
    "note": (N_("note"), "window"),
    "statistics": (N_("statistics"), "window"),
    "repeated-header": (N_("header again"), "window"),
    "other-table": (N_("other table"), "window"),
    "hidden": (N_("hidden"), "window"),
    "was-hidden": (N_("hidden, but read"), ""),
    "included": (N_("included"), ""),
    "held_out": (N_("held out"), "good_tint"),
    "poor_fit": (N_("poor fit"), "window"),
    "wrong": (N_("wrong data"), "window"),
    "kept_out": (N_("kept out"), "warning_tint"),
}
_LONG_FRACTION = re.compile(r"-?\d{1,4}\.\d{6,}(?:e-\d+)?")
_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class SheetModel(QAbstractTableModel):
    """The cells of the sheet, of which `rows` are shown, in that order.

    Qt's indexes count the lines on screen, and everything else counts the sheet's rows. One blank
    row and column follow the sheet, for typing more. Edits go out through `typed`.
    """

    typed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.cells = np.empty((0, 0), object)
        self.marks: dict[int, str] = {}
        self.roles: dict[int, ColumnRole] = {}
        self.rows: Ints = np.arange(0)
        self._shape = [0, 0]
        self._numbers: dict[int, np.ndarray] = {}
        self._places = np.empty(0, np.int64)
        self._problems: dict[tuple[int | None, int | None], list[Problem]] = {}
        self._pending: dict[tuple[int, int], str] = {}
        self._bold = QFont()
        self._bold.setBold(True)
        self._answers = {
            Role.DisplayRole: self.shown,
            Role.EditRole: self.text,
            Role.BackgroundRole: self._background,
            Role.ForegroundRole: self._foreground,
            Role.FontRole: lambda row, _at: self._bold if self.marks.get(row) == "header" else None,
            Role.TextAlignmentRole: self._alignment,
            Role.ToolTipRole: self._tooltip,
        }

    def show(self, dataset: Dataset) -> None:
        """No reset, so that the selection, the scrolling and an open editor all stay."""
        table = dataset.table
        added = np.arange(len(self.cells), len(table.sheet.cells))
        self.cells, self._pending = table.sheet.cells, {}
        self.rows = np.append(self.rows[self.rows < len(self.cells)], added)
        self.roles = {table.sheet_column(role.header): role for role in dataset.roles}
        self.marks = dict.fromkeys(table.sheet.hidden_rows, "was-hidden")
        self.marks |= dataset.row_states
        self.marks |= dict.fromkeys(dataset.kept_out, "kept_out")
        self.marks |= table.layout.left_out
        self.marks |= dict.fromkeys(table.layout.header_rows, "header")
        self._numbers = {
            table.sheet_column(header): column.values
            for header, column in table.columns.items()
            if not column.is_text
        }
        self._places = np.full(len(self.cells) + 1, -1)
        self._places[table.rows] = np.arange(len(table.rows))
        self._problems = {}
        for problem in ranked(dataset.problems):
            self._problems.setdefault((problem.row, problem.column), []).append(problem)
        self._resize(0, len(self.rows) + 1)
        self._resize(1, self.cells.shape[1] + 1)

    def show_rows(self, rows: Ints) -> None:
        self.beginResetModel()
        self.rows, self._shape[0] = rows, len(rows) + 1
        self.endResetModel()

    def row_at(self, line: int) -> int:
        """The lines after the last stand for new rows below the sheet."""
        beyond = line - len(self.rows)
        return int(self.rows[line]) if beyond < 0 else len(self.cells) + beyond

    def line_of(self, row: int) -> int | None:
        """None if a filter hides the row."""
        if row >= len(self.cells):
            return len(self.rows)
        return next(iter(np.flatnonzero(self.rows == row).tolist()), None)

    def _resize(self, axis: int, new: int) -> None:
        old, kind = self._shape[axis], ("Rows", "Columns")[axis]
        if new != old:
            change = f"Insert{kind}" if new > old else f"Remove{kind}"
            getattr(self, f"begin{change}")(ROOT, min(old, new), max(old, new) - 1)
            self._shape[axis] = new
            getattr(self, f"end{change}")()

    def rowCount(self, parent: Index = ROOT) -> int:
        return self._shape[0]

    def columnCount(self, parent: Index = ROOT) -> int:
        return self._shape[1]

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FLAGS

    def data(self, index: Index, role: int = 0) -> Any:
        answer = self._answers.get(role)  # type: ignore[call-overload]
        return answer(self.row_at(index.row()), index.column()) if answer else None

    def setData(self, index: Index, value: Any, role: int = 0) -> bool:
        self.type_in({(self.row_at(index.row()), index.column()): str(value)})
        return True

    def type_in(self, texts: dict[tuple[int, int], str]) -> None:
        if changes := {place: text for place, text in texts.items() if text != self.text(*place)}:
            self._pending |= changes
            self.typed.emit(changes)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        is_column = orientation == Qt.Orientation.Horizontal
        row = 0 if is_column else self.row_at(section)
        if role == Role.ToolTipRole:
            problems = self._problems.get((None, section) if is_column else (row, None), [])
            return tooltip("\n".join(problem.message for problem in problems))
        if role != Role.DisplayRole:
            return None
        if is_column:
            return column_letters(section)
        mark = self.marks.get(row)
        return f"{row + 1}  {_(ROW_MARKS[mark][0])}" if mark else str(row + 1)

    def text(self, row: int, column: int) -> str:
        if (row, column) in self._pending:
            return self._pending[row, column]
        inside = row < self.cells.shape[0] and column < self.cells.shape[1]
        return cell_text(self.cells[row, column]) if inside else ""

    def _is_case(self, row: int) -> bool:
        return row < len(self._places) and self._places[row] >= 0

    def shown(self, row: int, column: int) -> str:
        """Long fractions are rounded for the eye. Editing and copying give every digit."""
        text = self.text(row, column)
        if self._number(row, column) is not None and _LONG_FRACTION.fullmatch(text):
            return f"{float(text):.7g}"
        return " ".join(text[:300].split())

    def _number(self, row: int, column: int) -> float | None:
        """What a cell of a number column was read as."""
        if column in self._numbers and self._is_case(row):
            return self._numbers[column][self._places[row]]
        return None

    def _background(self, row: int, column: int) -> QColor | None:
        tint = ROW_MARKS[self.marks[row]][1] if row in self.marks else ""
        problems = self._problems.get((row, column))
        if problems and problems[0].severity != "notice":
            tint = "error_tint" if tint == "warning_tint" else f"{problems[0].severity}_tint"
        elif not tint and (number := self._number(row, column)) is not None and np.isnan(number):
            tint = "" if self.roles[column].blank_is_zero else "warning_tint"
        return QColor(getattr(colours(), tint)) if tint else None

    def _foreground(self, row: int, column: int) -> QColor | None:
        if row in self.marks and ROW_MARKS[self.marks[row]][1] == "window":
            return QColor(colours().muted)
        is_unused = column not in self.roles or self.roles[column].role == "ignored"
        return QColor(colours().faint) if is_unused else None

    def _alignment(self, row: int, column: int) -> Qt.AlignmentFlag | None:
        is_aligned = self._is_case(row) or self.marks.get(row) == "header"
        return _RIGHT if is_aligned and column in self._numbers else None

    def _tooltip(self, row: int, column: int) -> str:
        messages = [problem.message for problem in self._problems.get((row, column), [])]
        text, number = self.text(row, column), self._number(row, column)
        if number is not None and np.isfinite(number) and cell_text(number) != text:
            text = _("“{text}” is read as {value:.8g}.").format(text=text, value=number)
        return tooltip("\n".join(messages) or text)
