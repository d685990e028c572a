"""What the tabs that show an assessment share. Each draws only while it is in view."""

import re
from collections.abc import Callable, Iterator

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from geoopt_gui.export.sheets import SheetTable
from geoopt_gui.ground.assessment import Assessment
from geoopt_gui.ground.trough.sections import Section
from geoopt_gui.i18n import _
from geoopt_gui.ui.widgets.table import FrameView

_BREAK = re.compile(r"(?<=,) | (?=[(≥])")


class Tab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.assessment: Assessment | None = None
        self._drawn: Assessment | None = None

    def take(self, assessment: Assessment) -> None:
        self.assessment = assessment
        if self.isVisible() and assessment is not self._drawn:
            self.redraw()

    def redraw(self) -> None:
        self._drawn = self.assessment
        if self.assessment:
            self.draw(self.assessment)

    def draw(self, assessment: Assessment) -> None:
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        if self.assessment:
            self.take(self.assessment)


def section_key(section: Section) -> Iterator[str]:
    """In words, since a legend would hide much of so small a plot."""
    if section.band:
        yield _("Shaded: 90 % of the sampled troughs.")
    if section.without_offsets:
        yield _("Dashed: narrow panels without offsets.")


def show_table(view: FrameView, table: SheetTable, wrap_headers: bool = False) -> None:
    """In the workbook's own number formats."""
    headers = {it: _BREAK.sub("\n", it) if wrap_headers else it for it in table.frame.columns}
    formats = {headers[header]: _formatter(shape) for header, shape in table.formats.items()}
    view.set_frame(table.frame.rename(columns=headers), formats)


def _formatter(shape: str) -> Callable[[float], str]:
    decimals = len(shape.partition(".")[2])
    return {"General": "{:zg}", "0%": "{:.0%}"}.get(shape, f"{{:z.{decimals}f}}").format
