"""The header of the Data page's grid."""

from typing import NamedTuple

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter
from PySide6.QtWidgets import QHeaderView

from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.dataset.roles import ROLES
from geoopt_gui.i18n import _
from geoopt_gui.problems import column_letters
from geoopt_gui.studies import STUDIES
from geoopt_gui.ui.theme import colours, icon
from geoopt_gui.views.dataset import column_title

BUTTON_SIZE, GRIP_WIDTH = 14, 4
_ROLE_COLOURS = {"input": "notice", "source": "notice", "target": "good", "group": "warning"}


class ColumnCaption(NamedTuple):
    """The two lines over one column, and the name of its role's colour."""

    role: str
    name: str = ""
    colour: str = ""
    holds_numbers: bool = False


class RoleHeader(QHeaderView):
    """The grid's header, which shows each column's letter, role and name.

    A click selects the column, so each has a button for its menu of sorting and filtering.
    `captions` and the `arrangements`, such as `↑ [>5]`, are by column.
    """

    menu_asked = Signal(int)

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.captions: dict[int, ColumnCaption] = {}
        self.arrangements: dict[int, str] = {}
        self._button = icon("down")
        self.setSectionsClickable(True)

    def show_dataset(self, dataset: Dataset) -> None:
        table, study = dataset.table, STUDIES[dataset.study]
        self.captions = {
            column: ColumnCaption(
                f"{column_letters(column)}  {_(ROLES[role.role])}",
                column_title(role, study),
                _ROLE_COLOURS.get(role.role, ""),
                not table.columns[role.header].is_text,
            )
            for column, role in zip(table.layout.columns, dataset.roles, strict=True)
        }

    def needed_width(self, column: int) -> int:
        """For the text and the button, without margins."""
        role, name = self._lines(column)
        advance = self.fontMetrics().horizontalAdvance
        return max(advance(role) + BUTTON_SIZE, advance(name))

    def button_rect(self, column: int) -> QRect:
        right = self.sectionViewportPosition(column) + self.sectionSize(column) - GRIP_WIDTH
        return QRect(right - BUTTON_SIZE, 5, BUTTON_SIZE, BUTTON_SIZE)

    def sizeHint(self) -> QSize:
        return QSize(0, 2 * self.fontMetrics().height() + 12)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        column = self.logicalIndexAt(point)
        is_on_button = self.button_rect(column).adjusted(-2, -5, 0, 3).contains(point)
        if is_on_button and column in self.captions and event.button() == Qt.MouseButton.LeftButton:
            self.menu_asked.emit(column)
        else:
            super().mousePressEvent(event)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        scheme, caption = colours(), self.captions.get(section, ColumnCaption(""))
        is_arranged = section in self.arrangements
        painter.fillRect(rect, QColor(scheme.border))
        ground = scheme.notice_tint if is_arranged else scheme.stripe
        painter.fillRect(rect.adjusted(0, 0, -1, -1), QColor(ground))
        ink = QColor(getattr(scheme, caption.colour or "muted"))
        if caption.colour:
            painter.fillRect(rect.left(), rect.bottom() - 2, rect.width() - 1, 3, ink)
        if section in self.captions:
            self._button.paint(painter, self.button_rect(section))
        box, (role, name) = rect.adjusted(5, 4, -4, -6), self._lines(section)
        across = (
            Qt.AlignmentFlag.AlignRight if caption.holds_numbers else Qt.AlignmentFlag.AlignLeft
        )
        for text, pen, side, room in (
            (role, ink, Qt.AlignmentFlag.AlignTop, box.adjusted(0, 0, -BUTTON_SIZE - 2, 0)),
            (name, QColor(scheme.text), Qt.AlignmentFlag.AlignBottom, box),
        ):
            painter.setPen(pen)
            text = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room.width())
            painter.drawText(room, side | across, text)

    def _lines(self, column: int) -> tuple[str, str]:
        caption = self.captions.get(column, ColumnCaption(column_letters(column)))
        return caption.role, f"{caption.name} {self.arrangements.get(column, '')}".strip()
