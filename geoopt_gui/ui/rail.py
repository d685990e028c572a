"""The column of buttons that leads to the pages."""

from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QFrame, QPushButton

from geoopt_gui.i18n import _
from geoopt_gui.ui.page_list import PAGES
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.theme import colours, icon
from geoopt_gui.ui.widgets.controls import button
from geoopt_gui.ui.widgets.layout import STRETCH, column

LEAST_HEIGHT = 280
GROUP_ENDS = ("predict", "models")


class Rail(QFrame):
    """A button for each page, of which the one in view is marked."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("rail")
        self.buttons = {key: _page_button(session, key) for key in PAGES}
        layout = column(*self.buttons.values(), STRETCH, gap=3)
        for last in GROUP_ENDS:
            layout.insertSpacing(layout.indexOf(self.buttons[last]) + 1, 14)
        layout.setContentsMargins(8, 12, 8, 8)
        self.setLayout(layout)
        # On a very small screen the buttons crowd, so that the window can still fit.
        self.setMinimumHeight(LEAST_HEIGHT)
        self.set_compact(False)

    def mark(self, current: str) -> None:
        for key, each in self.buttons.items():
            each.setChecked(key == current)
            each.setIcon(icon(key, colours().link if key == current else ""))

    def set_compact(self, compact: bool) -> None:
        for key, each in self.buttons.items():
            each.setText("" if compact else "  " + _(PAGES[key].title))


def _page_button(session: Session, key: str) -> QPushButton:
    title = _(PAGES[key].title)
    widget = button(title, partial(session.show_page, key), tip=title)
    widget.setAccessibleName(title)
    widget.setCheckable(True)
    widget.setMinimumHeight(30)
    widget.setIconSize(QSize(20, 20))
    return widget
