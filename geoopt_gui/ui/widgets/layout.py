"""Rows, columns and the containers that pages are laid out with."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QStackedLayout,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from geoopt_gui.ui.theme import icon
from geoopt_gui.ui.widgets.controls import button
from geoopt_gui.ui.widgets.text import label

GAP = 10
STRETCH = None
Tab = TypeVar("Tab", bound=QWidget)

Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""A widget or layout; one paired with its share of the spare room; or `STRETCH`."""


def row(*items: Item, gap: int = GAP) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, gap)


def column(*items: Item, gap: int = GAP) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, gap)


def _filled(layout: QBoxLayout, items: tuple[Item, ...], gap: int) -> QBoxLayout:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(gap)
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, stretch)
        else:
            layout.addWidget(part, stretch)
    return layout


def holder(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


def turn_to(tabs: QTabWidget, content: QWidget) -> None:
    """Show the tab that holds `content`, however deep inside it."""
    pages = map(tabs.widget, range(tabs.count()))
    tabs.setCurrentWidget(next(it for it in pages if it and it.isAncestorOf(content)))


def stacked(owner: QWidget, *states: QWidget) -> QStackedLayout:
    """The layout of a widget that shows one of its states at a time."""
    layout = QStackedLayout(owner)
    for state in states:
        layout.addWidget(state)
    return layout


def add_tab(tabs: QTabWidget, tab: Tab, title: str) -> Tab:
    tabs.addTab(tab, title)
    return tab


def show_tabs(tabs: QTabWidget, wanted: Mapping[Any, object]) -> None:
    """Show or hide these tabs, silently. If the one in view goes, the first takes its place."""
    current = tabs.currentIndex()
    with QSignalBlocker(tabs):
        for tab, is_wanted in wanted.items():
            tabs.setTabVisible(tabs.indexOf(tab), bool(is_wanted))
        tabs.setCurrentIndex(next(filter(tabs.isTabVisible, (current, *range(tabs.count())))))


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)
            inner.deleteLater()


class Card(QFrame):
    """A raised panel, with a heading unless `title` is empty. `body` takes more items."""

    def __init__(self, title: str = "", *items: Item) -> None:
        super().__init__()
        heading = [label(title, "heading")] if title else []
        self.body = column(*heading, *items, gap=8)
        self.body.setContentsMargins(14, 12, 14, 12)
        self.setLayout(self.body)


def framed(*items: Item) -> Card:
    """A card for plots, which bring their own margins."""
    card = Card("", *items)
    card.body.setContentsMargins(6, 6, 6, 6)
    return card


class Fold(QWidget):
    """Content that stays hidden until its title is clicked."""

    def __init__(self, title: str, content: QWidget) -> None:
        super().__init__()
        self._content = content
        self.toggle = button(title, lambda: self.set_open(content.isHidden()), "link")
        self.setLayout(column(row(self.toggle, STRETCH), content, gap=4))
        self.set_open(False)

    def set_open(self, is_open: bool) -> None:
        self._content.setVisible(is_open)
        self.toggle.setIcon(icon("down" if is_open else "right"))


class EmptyState(QWidget):
    """What a page says when it has nothing to show, with buttons for what to do next."""

    def __init__(self, title: str, text: str, *actions: tuple[str, Callable[[], object]]) -> None:
        super().__init__()
        self.title, self.text = label(title, "title"), label(text, "muted")
        for line in (self.title, self.text):
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.buttons = [
            button(name, act, "" if place else "primary")
            for place, (name, act) in enumerate(actions)
        ]
        middle = column(
            STRETCH, self.title, self.text, row(STRETCH, *self.buttons, STRETCH), STRETCH, gap=14
        )
        self.setLayout(row(STRETCH, (middle, 3), STRETCH))


class Flow(QWidget):
    """Widgets in as many equal columns as there is room for, up to `most_columns`."""

    def __init__(self, widgets: Sequence[QWidget], least_width: int, most_columns: int) -> None:
        super().__init__()
        self._widgets, self._least_width, self._most_columns = widgets, least_width, most_columns
        self._columns = 0
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(GAP)
        self._arrange(most_columns)

    def minimumSizeHint(self) -> QSize:
        return QSize(self._column_width(), super().minimumSizeHint().height())

    def resizeEvent(self, event: object) -> None:
        fitting = (self.width() + GAP) // (self._column_width() + GAP)
        self._arrange(max(1, min(fitting, self._most_columns)))

    def _column_width(self) -> int:
        return max(self._least_width, *(each.minimumSizeHint().width() for each in self._widgets))

    def _arrange(self, columns: int) -> None:
        if columns == self._columns:
            return
        self._columns = columns
        for place, widget in enumerate(self._widgets):
            self._grid.removeWidget(widget)
            self._grid.addWidget(widget, *divmod(place, columns))
        for place in range(self._most_columns):
            self._grid.setColumnStretch(place, int(place < columns))
