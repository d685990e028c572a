"""The grid, with each column's role above it."""

import re
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QAction, QColor, QKeySequence, QPainter
from PySide6.QtWidgets import QApplication, QHeaderView

from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.dataset.roles import ROLES, ColumnRole
from geoopt_gui.i18n import _, unit_caption
from geoopt_gui.problems import column_letters
from geoopt_gui.studies import STUDIES
from geoopt_gui.studies.study import Study
from geoopt_gui.tables.formats.text import split_rows
from geoopt_gui.tables.sheet import cell_text
from geoopt_gui.ui.pages.data.sheet_model import ROW_MARKS, SheetModel
from geoopt_gui.ui.theme import colours
from geoopt_gui.ui.widgets.table import TableView

NARROWEST, WIDEST = 70, 200
USUAL_WIDTH = 700
HEADER_LINES = 3
_ROLE_COLOURS = {"input": "notice", "source": "notice", "target": "good", "group": "warning"}


class RoleHeader(QHeaderView):
    """Two lines: the letter with the role, and the column's name, which so stays in view."""

    def __init__(self, view: "SheetView") -> None:
        super().__init__(Qt.Orientation.Horizontal, view)
        self.captions: dict[int, tuple[str, str, str]] = {}
        self._sheet = view.sheet
        self.setSectionsClickable(True)

    def sizeHint(self) -> QSize:
        return QSize(0, 2 * self.fontMetrics().height() + 12)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        scheme = colours()
        role, name, colour = self.captions.get(section, (column_letters(section), "", ""))
        painter.fillRect(rect, QColor(scheme.border))
        painter.fillRect(rect.adjusted(0, 0, -1, -1), QColor(scheme.stripe))
        ink = QColor(getattr(scheme, colour or "muted"))
        if colour:
            painter.fillRect(rect.left(), rect.bottom() - 2, rect.width() - 1, 3, ink)
        box = rect.adjusted(5, 4, -4, -6)
        is_right = self._sheet.holds_numbers(section)
        across = Qt.AlignmentFlag.AlignRight if is_right else Qt.AlignmentFlag.AlignLeft
        for text, pen, side in (
            (role, ink, Qt.AlignmentFlag.AlignTop),
            (name, QColor(scheme.text), Qt.AlignmentFlag.AlignBottom),
        ):
            painter.setPen(pen)
            text = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, box.width())
            painter.drawText(box, side | across, text)


class SheetView(TableView):
    """The Data page's grid, which shows and edits the sheet."""

    def __init__(self) -> None:
        super().__init__()
        self.sheet = SheetModel(self)
        self.header = RoleHeader(self)
        self._sized_for: object = None
        self._tall_rows: tuple[int, ...] = ()
        self.setHorizontalHeader(self.header)
        self.setModel(self.sheet)
        self.setTabKeyNavigation(True)
        self.setWordWrap(True)
        self.verticalHeader().setHighlightSections(False)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.command(_("Paste"), self.paste, QKeySequence.StandardKey.Paste)
        self.command(_("Clear"), self.clear_cells, QKeySequence.StandardKey.Delete)

    def command(
        self, text: str, act: Callable[[], object], keys: QKeySequence.StandardKey | None = None
    ) -> QAction:
        action = QAction(text, self)
        if keys is not None:
            action.setShortcuts(keys)
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.triggered.connect(lambda: act())
        self.addAction(action)
        return action

    def show_dataset(self, dataset: Dataset) -> None:
        self.sheet.show(dataset)
        study = STUDIES[dataset.study]
        self.header.captions = {
            column: (
                f"{column_letters(column)}  {_(ROLES[role.role])}",
                _name(role, study),
                _ROLE_COLOURS.get(role.role, ""),
            )
            for column, role in self.sheet.roles.items()
        }
        marks = (f"  {_(ROW_MARKS[mark][0])}" for mark in set(self.sheet.marks.values()))
        advance = self.fontMetrics().horizontalAdvance
        widest = advance(str(self.sheet.rowCount())) + max(map(advance, marks), default=0)
        self.verticalHeader().setFixedWidth(widest + 22)
        header_rows = dataset.table.layout.header_rows
        if (table := (tuple(dataset.table.frame), dataset.study, header_rows)) != self._sized_for:
            self._sized_for = table
            self._fit_columns(dataset)
            self._fit_header_rows(header_rows)
        for part in (self, self.header, self.verticalHeader()):
            part.viewport().update()

    def _fit_columns(self, dataset: Dataset) -> None:
        rows = dataset.table.frame.index[:12].tolist()
        advance = self.fontMetrics().horizontalAdvance
        share = USUAL_WIDTH // self.sheet.columnCount()
        for column in range(self.sheet.columnCount()):
            texts = [self.sheet.index(row, column).data() for row in rows]
            texts += self.header.captions.get(column, ())[:2]
            # The header is in bold, and wraps when there are many columns.
            names = [self.sheet.text(row, column) for row in dataset.table.layout.header_rows]
            whole = max(map(advance, names), default=0)
            words = re.findall(r"[!-~]+", " ".join(names))
            wrapped = max([whole * 4 // (3 * HEADER_LINES), *map(advance, words)])
            width = max([max(min(whole, share), wrapped) * 7 // 6, *map(advance, texts)]) + 16
            self.setColumnWidth(column, min(max(width, NARROWEST), WIDEST))

    def _fit_header_rows(self, rows: tuple[int, ...]) -> None:
        usual = self.verticalHeader().defaultSectionSize()
        for row in self._tall_rows:
            self.setRowHeight(row, usual)
        self._tall_rows = rows
        tallest = usual + (HEADER_LINES - 1) * self.fontMetrics().lineSpacing()
        for row in rows:
            self.setRowHeight(row, min(max(self.sizeHintForRow(row) + 6, usual), tallest))

    def go_to(self, row: int | None, column: int | None) -> None:
        """With no row, the whole column is selected, and the reverse."""
        row = None if row is None else min(row, self.sheet.rowCount() - 1)
        column = None if column is None else min(column, self.sheet.columnCount() - 1)
        cell = self.sheet.index(row or 0, column or 0)
        self.setCurrentIndex(cell)
        if row is None and column is not None:
            self.selectColumn(column)
        elif column is None and row is not None:
            self.selectRow(row)
        self.scrollTo(cell, self.ScrollHint.PositionAtCenter)

    def selected_height(self) -> int:
        return sum(span.height() for span in self._spans())

    def selected_columns(self) -> list[int]:
        spans = self._spans()
        return sorted({at for span in spans for at in range(span.left(), span.right() + 1)})

    def paste(self) -> None:
        """From the selection's corner. One value fills the whole selection, as in Excel."""
        lines = list(split_rows(QApplication.clipboard().text(), "\t"))
        rows, columns = self.selected_rows(), self.selected_columns()
        if len(lines) == 1 and len(lines[0]) == 1 and len(rows) * len(columns) > 1:
            self._fill(cell_text(lines[0][0]))
        elif rows:
            self.sheet.type_in(
                {
                    (row, column): cell_text(cell)
                    for row, line in enumerate(lines, rows[0])
                    for column, cell in enumerate(line or [None], columns[0])
                }
            )

    def clear_cells(self) -> None:
        self._fill("")

    def _fill(self, text: str) -> None:
        height, width = self.sheet.cells.shape
        self.sheet.type_in(
            {
                (row, column): text
                for span in self._spans()
                for row in range(span.top(), min(span.bottom() + 1, height))
                for column in range(span.left(), min(span.right() + 1, width))
            }
        )

    def copy_all(self) -> None:
        self.copy_rows(self.cells(*map(range, self.sheet.cells.shape)))

    def cells(self, rows: Sequence[int], columns: Sequence[int]) -> Iterable[Sequence[object]]:
        cells = np.pad(self.sheet.cells, (0, 1), constant_values="")
        return (list(map(cell_text, cells[row, columns])) for row in rows)


def _name(role: ColumnRole, study: Study) -> str:
    """A study's column shows its symbol, and any conversion of its unit."""
    if (column := study.columns.get(role.key)) is None:
        return role.header
    name = _(column.label) if column.is_class else column.symbol
    if role.unit and role.unit != column.unit:
        return f"{name} ({role.unit} → {column.unit or 1})"
    return unit_caption(name, column.unit)
