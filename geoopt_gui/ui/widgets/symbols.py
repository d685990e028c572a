"""Symbols with their subscripts, which headers and files have to write on the line."""

import html
import re
from typing import Any

from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QStaticText
from PySide6.QtWidgets import (
    QHeaderView,
    QLabel,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionComboBox,
    QStyleOptionHeader,
    QStyleOptionViewItem,
)

from geoopt_gui.ui.theme import colours
from geoopt_gui.ui.widgets.controls import Choice
from geoopt_gui.ui.widgets.table_view import Index
from geoopt_gui.ui.widgets.text import label

# Those that could be words or names count only where a heading has its symbol: before the unit.
_SUBSCRIPTED = re.compile(
    r"σ(?:θ|c|t|max)(?![a-z])|\bWmax\b|(?<![\w-])(?:Wet|ru|c[12]|D[13]|T[5-8])(?=$| ?[(（])"
)
HEADER_PADDING = 6


def has_subscripts(text: str) -> bool:
    return bool(_SUBSCRIPTED.search(text))


def typeset(text: str) -> str:
    """A heading as markup. All that was in it stays text."""
    return _SUBSCRIPTED.sub(lambda it: f"{it[0][0]}<sub>{it[0][1:]}</sub>", html.escape(text))


def symbol_label(text: str, role: str = "") -> QLabel:
    """For a heading that will not change."""
    widget = label(text, role)
    if has_subscripts(text):
        widget.setTextFormat(Qt.TextFormat.RichText)
        widget.setText(typeset(text))
    return widget


def draw_typeset(painter: QPainter, box: QRect, side: Qt.AlignmentFlag, text: str) -> None:
    drawn = QStaticText(f"<nobr>{typeset(text)}</nobr>")
    drawn.setTextFormat(Qt.TextFormat.RichText)
    drawn.prepare(font=painter.font())
    spare = box.width() - drawn.size().width() if side & Qt.AlignmentFlag.AlignRight else 0
    top = box.top() + (box.height() - drawn.size().height()) / 2
    painter.drawStaticText(QPointF(box.left() + spare, top), drawn)


def _draw_in_field(painter: QPainter, box: QRect, text: str, colour: QColor) -> None:
    painter.setPen(colour)
    fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, box.width())
    draw_typeset(painter, box, Qt.AlignmentFlag.AlignLeft, fitted)


class TypesetDelegate(QStyledItemDelegate):
    """Draws cells that name inputs or targets. A user's own `D1` or `Wet` is no symbol."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cell = QStyleOptionViewItem(option)
        self.initStyleOption(cell, index)
        if not has_subscripts(text := cell.text):
            super().paint(painter, option, index)
            return
        style = cell.widget.style()
        box = style.subElementRect(QStyle.SubElement.SE_ItemViewItemText, cell, cell.widget)
        cell.text = ""
        style.drawControl(QStyle.ControlElement.CE_ItemViewItem, cell, painter, cell.widget)
        painter.save()
        _draw_in_field(painter, box.adjusted(3, 0, 0, 0), text, cell.palette.text().color())
        painter.restore()


class SymbolChoice(Choice):
    """A drop-down list of inputs or targets, which draws the subscripts of their symbols."""

    def __init__(self, name: str) -> None:
        super().__init__(name=name)
        self.setItemDelegate(TypesetDelegate(self))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not has_subscripts(self.currentText()):
            super().paintEvent(event)
            return
        option, control = QStyleOptionComboBox(), QStyle.ComplexControl.CC_ComboBox
        self.initStyleOption(option)
        field = QStyle.SubControl.SC_ComboBoxEditField
        box = self.style().subControlRect(control, option, field, self).adjusted(1, 0, 0, 0)
        with QPainter(self) as painter:
            self.style().drawComplexControl(control, option, painter, self)
            _draw_in_field(painter, box, self.currentText(), option.palette.text().color())


class TypesetHeader(QHeaderView):
    """A table's header that draws the subscripts of its symbols."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setSectionsClickable(True)

    def initStyleOptionForIndex(self, option: QStyleOptionHeader, section: int) -> None:
        super().initStyleOptionForIndex(option, section)
        if self._is_typeset(section):
            option.text = ""

    def paintSection(self, painter: QPainter, box: QRect, section: int) -> None:
        painter.save()
        super().paintSection(painter, box, section)
        painter.restore()
        if self._is_typeset(section):
            side = (
                self._header_data(section, Qt.ItemDataRole.TextAlignmentRole)
                or self.defaultAlignment()
            )
            painter.setPen(QColor(colours().muted))
            inner = box.adjusted(HEADER_PADDING, 0, -HEADER_PADDING - 2, 0)
            draw_typeset(painter, inner, side, self._header_data(section))

    def _is_typeset(self, section: int) -> bool:
        """The sorting's arrow would lie over it."""
        is_sorted = self.isSortIndicatorShown() and section == self.sortIndicatorSection()
        return not is_sorted and has_subscripts(self._header_data(section) or "")

    def _header_data(self, section: int, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        return self.model().headerData(section, self.orientation(), role)
