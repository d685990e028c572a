"""All five quantities along a section, and the tables of extremes and areas."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QGridLayout

from geoopt_gui.ground.assessment import Assessment
from geoopt_gui.ground.objects.kinds import GRADES
from geoopt_gui.ground.trough.fields import QUANTITIES
from geoopt_gui.ground.trough.sections import TITLES
from geoopt_gui.i18n import _
from geoopt_gui.ui.plots.ground_curves import SectionPlot
from geoopt_gui.ui.plots.ground_objects import GRADE_COLOURS
from geoopt_gui.ui.widgets.controls import Choice
from geoopt_gui.ui.widgets.layout import STRETCH, Card, column, row
from geoopt_gui.ui.widgets.listing import show_listing
from geoopt_gui.ui.widgets.table import FrameView
from geoopt_gui.ui.widgets.tabs import LazyTab
from geoopt_gui.ui.widgets.text import label
from geoopt_gui.views.ground import trough

PLOT_PAUSE_MS = 25


class SectionsTab(LazyTab[Assessment]):
    """The five quantities along one section."""

    def __init__(self) -> None:
        super().__init__()
        self.line, self._text = Choice(), label(role="muted")
        self.line.setAccessibleName(_("Section"))
        self.line.chosen.connect(self.redraw)
        self.plots: dict[str, SectionPlot] = {}
        self._grid = QGridLayout()
        for place in range(3):
            self._grid.setColumnStretch(place, 1)
            self._grid.setRowStretch(place % 2, 1)
        key = column(STRETCH, row(self.line, STRETCH), self._text, STRETCH)
        key.setContentsMargins(16, 0, 0, 0)
        self._grid.addLayout(key, 1, 2)
        self.setLayout(column(Card("", (self._grid, 1))))

    def draw(self, assessment: Assessment) -> None:
        self.line.set_options({key: _(TITLES[key]) for key in assessment.sections})
        section = assessment.sections[self.line.key]
        for place, key in enumerate(QUANTITIES):
            # One plot to a turn of the event loop: five at once would hold up the window.
            QTimer.singleShot(place * PLOT_PAUSE_MS, self, partial(self._plot, place, key))
        east, north = section.points[0]
        where = _(
            "Values along the line from north {north:.0f}, east {east:.0f}, at {azimuth:.0f}°."
        )
        lines = [where.format(north=north, east=east, azimuth=section.azimuth)]
        self._text.setText("\n\n".join([*lines, *trough.section_key(section)]))

    def _plot(self, place: int, key: str) -> None:
        if key not in self.plots:
            self.plots[key] = SectionPlot()
            self._grid.addWidget(self.plots[key], *divmod(place, 3))
        if self.result and (section := self.result.sections.get(self.line.key)):
            self.plots[key].show_section(section, key, legend=key == "U")


class ExtremesTab(LazyTab[Assessment]):
    """The largest values, and the land by depth and by damage zone."""

    def __init__(self) -> None:
        super().__init__()
        self.extremes, self.areas, self.zones = FrameView(), FrameView(), FrameView()
        self.zones.grade_colours = dict(zip(GRADES, GRADE_COLOURS, strict=True))
        self._state = label(role="muted")
        extremes = Card("", (self.extremes, 1), self._state)
        zones = Card(_("Damage zones"), (self.zones, 1), label(trough.zones_text(), "muted"))
        areas = Card(_("Area by depth"), (self.areas, 1))
        self.setLayout(column(extremes, (row((areas, 1), (zones, 1)), 1)))

    def draw(self, assessment: Assessment) -> None:
        show_listing(self.extremes, trough.extremes_listing(assessment))
        show_listing(self.areas, trough.areas_listing(assessment))
        show_listing(self.zones, trough.zones_listing(assessment))
        self.extremes.fit_height()
        self._state.setText(trough.state_text(assessment))
