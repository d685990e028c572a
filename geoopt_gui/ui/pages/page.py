"""What every page is."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from geoopt_gui.project.project import Project
from geoopt_gui.ui.session import Session


class Page(QWidget):
    """One view of the project. The window gives it its title, its margins and any scroll bars."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._refreshed_for: Project | None = None
        session.changed.connect(self._catch_up)

    def build(self) -> Iterator[None]:
        """A large page makes its widgets here, and yields often enough for the window not to stall.

        Nothing can reach the page until this has ended, so it connects to the session last.
        """
        yield from ()

    def refresh(self) -> None:
        """Show `session.project`. Called when the page is in view and the project has changed."""

    def open_dropped(self, path: Path) -> None:
        """Take a file that was dropped on the window while this page was in view."""
        self.session.open_file(path)

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def heightForWidth(self, width: int) -> int:
        # A scroll area would otherwise scroll as soon as the page lacked its preferred height.
        return _least_height(self, width)

    def _catch_up(self) -> None:
        if self.isVisible() and self._refreshed_for is not self.session.project:
            self._refreshed_for = self.session.project
            self.refresh()


def _least_height(widget: QWidget, width: int) -> int:
    """Qt takes a child's preferred height for its least, so look inside one that stands alone."""
    layout = QWidget.layout(widget)
    if layout is None or not layout.hasHeightForWidth():
        return -1
    children = [item.widget() for item in map(layout.itemAt, range(layout.count())) if item]
    shown = [child for child in children if not (child and child.isHidden())]
    if len(shown) == 1 and shown[0]:
        return _least_height(shown[0], width)
    return layout.totalMinimumHeightForWidth(width)
