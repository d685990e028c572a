"""The plan's panels as the rows of one table, seam by seam."""

import re
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont

from geoopt_gui.ground.imports.panels.columns import BY_KEY
from geoopt_gui.ground.panel import (
    DECLARATIONS,
    PARAMETERS,
    PART_OF,
    Extraction,
    Panel,
    Rectangle,
)
from geoopt_gui.i18n import _
from geoopt_gui.ui.forms import as_text
from geoopt_gui.ui.pages.ground.inputs import CHOICES
from geoopt_gui.ui.theme import colours
from geoopt_gui.ui.widgets.table_view import ROOT, Index, Role
from geoopt_gui.ui.widgets.text import tooltip

KEYS = (
    *("name", "seam_name", "depth", "thickness", "dip", "strike_azimuth", *PARAMETERS),
    *Extraction.model_fields,
    *("slice_name", "start", "advance", "advance_rate", "time_factor"),
    *Rectangle.model_fields,
)


class FacesModel(QAbstractTableModel):
    """The panels as an editable table, which can be filtered.

    `panels` are the rows in view. `typed` gives the cell and the text of an edit.
    """

    typed = Signal(int, int, str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.panels: list[Panel] = []
        self._all: tuple[Panel, ...] = ()
        self._filter = ""
        self._order: tuple[str, bool] | None = None
        self._seams: list[str] = []

    def show_panels(self, panels: tuple[Panel, ...]) -> None:
        """Rows keep their places through edits, so that the cursor stays with its panel."""
        by_id, earlier = {it.id: it for it in panels}, self._all
        self._all = panels
        if [(it.id, it.seam_name) for it in earlier] != [(it.id, it.seam_name) for it in panels]:
            self._arrange()
        elif self.panels:
            self.panels = [by_id[it.id] for it in self.panels]
            self.dataChanged.emit(self.index(0, 0), self.index(len(self.panels) - 1, len(KEYS) - 1))
            self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, len(self.panels) - 1)

    def set_filter(self, text: str) -> None:
        self._filter = text.strip().casefold()
        self._arrange()

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        """Within each seam. The plan's own order, which is the order of mining, stays."""
        self._order = (KEYS[column], order == Qt.SortOrder.DescendingOrder) if column >= 0 else None
        self._arrange()

    def text(self, row: int, column: int) -> str:
        key, value = KEYS[column], self.panels[row].value(KEYS[column])
        return _choices(key).get(value) or as_text(value)

    def is_stand_in(self, row: int, column: int) -> bool:
        return KEYS[column] in self.panels[row].stand_ins

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.panels)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(KEYS)

    def flags(self, index: Index) -> Qt.ItemFlag:
        if self._applies(index.row(), KEYS[index.column()]):
            return super().flags(index) | Qt.ItemFlag.ItemIsEditable
        return super().flags(index)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation == Qt.Orientation.Vertical:
            # It keeps the name in view while the columns scroll.
            is_row = role == Role.DisplayRole and section < len(self.panels)
            return self.panels[section].name[:12] if is_row else None
        column = BY_KEY[KEYS[section]]
        if role == Role.DisplayRole:
            return _(column.label) + (f"\n({column.unit})" if column.unit else "")
        if role == Role.TextAlignmentRole:
            is_number = column.key in PART_OF and not _choices(column.key)
            side = Qt.AlignmentFlag.AlignRight if is_number else Qt.AlignmentFlag.AlignLeft
            return side | Qt.AlignmentFlag.AlignVCenter
        return tooltip(_(column.help)) if role == Role.ToolTipRole and column.help else None

    def data(self, index: Index, role: int = 0) -> Any:
        row, column = index.row(), index.column()
        key, panel, is_stand_in = KEYS[column], self.panels[row], self.is_stand_in(row, column)
        if role == Role.DisplayRole:
            value = panel.value(key)
            is_long = isinstance(value, float) and key not in ("north", "east")
            return (f"{value:.5g}" if is_long else self.text(row, column)) + " ?" * is_stand_in
        if role == Role.EditRole:
            return as_text(panel.value(key))
        if role == CHOICES:
            return list(_choices(key).items()) or None
        if role == Role.TextAlignmentRole and key in PART_OF and not _choices(key):
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role == Role.BackgroundRole:
            return self._background(row, key, is_stand_in)
        if role == Role.ForegroundRole and is_stand_in:
            return QColor(colours().warning)
        if role == Role.FontRole and key == "seam_name" and self._opens_seam(row):
            font = QFont()
            font.setBold(True)
            return font
        if role == Role.ToolTipRole and is_stand_in:
            return tooltip(_("A stand-in. Type this panel's own value, or confirm it."))
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        self.typed.emit(index.row(), index.column(), str(value))
        return True

    def _applies(self, row: int, key: str) -> bool:
        return PART_OF.get(key) != "shape" or isinstance(self.panels[row].shape, Rectangle)

    def _opens_seam(self, row: int) -> bool:
        return not row or self.panels[row - 1].seam_name != self.panels[row].seam_name

    def _background(self, row: int, key: str, is_stand_in: bool) -> QColor | None:
        if is_stand_in:
            return QColor(colours().warning_tint)
        if not self._applies(row, key):
            return QColor(colours().border)
        is_banded = self._seams.index(self.panels[row].seam_name) % 2
        return QColor(colours().window) if is_banded else None

    def _arrange(self) -> None:
        self.beginResetModel()
        self._seams = sorted({it.seam_name for it in self._all}, key=_sort_key)
        shown = [it for it in self._all if self._filter in f"{it.name} {it.seam_name}".casefold()]
        if self._order:
            key, is_descending = self._order
            shown.sort(key=lambda it: _sort_key(it.value(key)), reverse=is_descending)
        self.panels = sorted(shown, key=lambda it: self._seams.index(it.seam_name))
        self.endResetModel()


def _choices(key: str) -> dict[str, str]:
    choices = DECLARATIONS[key].choices if key in PART_OF else {}
    return {choice: _(text) for choice, text in choices.items()}


def _sort_key(value: object) -> tuple[bool, float, str]:
    """Numbers by size, also within a name, so that seam 9 comes before seam 15."""
    if isinstance(value, int | float):
        return False, value, ""
    return not value, 0, re.sub(r"\d+", lambda digits: digits[0].zfill(12), as_text(value))
