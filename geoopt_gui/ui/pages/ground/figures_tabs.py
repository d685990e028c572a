"""The tabs of the trough in figures: in time, along a section, and its extremes and areas."""

from PySide6.QtCore import QStringListModel, Qt, QTimer, Signal
from PySide6.QtWidgets import QCompleter, QGridLayout, QLineEdit

from geoopt_gui.ground.assessment import Assessment
from geoopt_gui.ground.objects.kinds import GRADES
from geoopt_gui.ground.timeline import named_points, point_named
from geoopt_gui.ground.trough.fields import QUANTITIES
from geoopt_gui.ground.trough.maps import SECTION_TITLES
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError
from geoopt_gui.ui.plots.ground_curves import HistoryPlot, SectionPlot
from geoopt_gui.ui.plots.ground_objects import GRADE_COLOURS
from geoopt_gui.ui.widgets.controls import Choice
from geoopt_gui.ui.widgets.layout import STRETCH, Card, column, holder, row
from geoopt_gui.ui.widgets.listing import show_listing
from geoopt_gui.ui.widgets.table import FrameView
from geoopt_gui.ui.widgets.tabs import LazyTab
from geoopt_gui.ui.widgets.text import label
from geoopt_gui.views.ground import trough

PLOT_PAUSE_MS = 15
_DEFORMATIONS = ("strain", "tilt", "curvature", "U")


class TimeTab(LazyTab[Assessment]):
    """The movement of one point against the date.

    `point_chosen` gives an east and a north, or None for the deepest point.
    """

    point_chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._names = QStringListModel(self)
        self.point = QLineEdit(placeholderText=_("A name, or north and east; or click the map"))
        self.point.setAccessibleName(_("Point followed"))
        self.point.setMinimumWidth(290)
        completer = QCompleter(self._names, self)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        self.point.setCompleter(completer)
        self.point.editingFinished.connect(self._take_point)
        completer.activated.connect(self._take_point, Qt.ConnectionType.QueuedConnection)
        self.quantity = Choice({it: _(trough.HISTORY_QUANTITIES[it].label) for it in _DEFORMATIONS})
        self.quantity.setAccessibleName(_("Quantity"))
        self.quantity.chosen.connect(self.redraw)
        self.text, self.stages = label(), FrameView()
        self.plots = [HistoryPlot() for _each in range(3)]
        self._curves = holder(row(*((plot, 1) for plot in self.plots)))
        top = row(
            label(_("Point followed"), "heading", False), self.point, (self.text, 1), self.quantity
        )
        stages = Card(
            "",
            row(label(_("Stages"), "heading", False), (label(trough.stages_text(), "muted"), 1)),
            (self.stages, 1),
        )
        self.setLayout(column((Card("", top, (self._curves, 1)), 5), (stages, 4)))

    def draw(self, assessment: Assessment) -> None:
        if (names := list(named_points(assessment.site))) != self._names.stringList():
            self._names.setStringList(names)
        show_listing(self.stages, trough.stages_listing(assessment.stages), wrap_headers=True)
        history, is_dated = assessment.history, assessment.readings.period() is not None
        self._curves.setVisible(is_dated)
        if not is_dated:
            self.text.setText(_("Give a panel a start date and an advance rate to watch it grow."))
        elif history:
            self.text.setText(trough.history_text(history))
            for plot, key in zip(self.plots, ("W", "speed", self.quantity.key), strict=True):
                plot.show_history(history, key, assessment.view)

    def _take_point(self) -> None:
        if not self.result:
            return
        try:
            text = self.point.text().strip()
            self.point_chosen.emit(point_named(self.result.site, text) if text else None)
        except ProblemError as error:
            self.text.setText(error.problem.message)


class SectionsTab(LazyTab[Assessment]):
    """The five quantities along one section."""

    def __init__(self) -> None:
        super().__init__()
        self.line, self._text = Choice(), label(role="muted")
        self.line.setAccessibleName(_("Section"))
        self.line.chosen.connect(self.redraw)
        self.plots: dict[str, SectionPlot] = {}
        self._waiting: list[str] = []
        self._next = QTimer(self, singleShot=True, interval=PLOT_PAUSE_MS)
        self._next.timeout.connect(self._plot_next)
        self._grid = QGridLayout()
        for place in range(3):
            self._grid.setColumnStretch(place, 1)
            self._grid.setRowStretch(place % 2, 1)
        key = column(STRETCH, row(self.line, STRETCH), self._text, STRETCH)
        key.setContentsMargins(16, 0, 0, 0)
        self._grid.addLayout(key, 1, 2)
        self.setLayout(column(Card("", (self._grid, 1))))

    def draw(self, assessment: Assessment) -> None:
        self.line.set_options({key: _(SECTION_TITLES[key]) for key in assessment.sections})
        section = assessment.sections[self.line.key]
        self._waiting = list(QUANTITIES)
        self._next.start()
        east, north = section.points[0]
        where = _(
            "Values along the line from north {north:.0f}, east {east:.0f}, at {azimuth:.0f}°."
        )
        lines = [where.format(north=north, east=east, azimuth=section.azimuth)]
        self._text.setText("\n\n".join([*lines, *trough.section_key(section)]))

    def _plot_next(self) -> None:
        """One plot to a turn of the event loop: five at once would hold up the window."""
        key = self._waiting.pop(0)
        if key not in self.plots:
            self.plots[key] = SectionPlot()
            self._grid.addWidget(self.plots[key], *divmod(len(self.plots) - 1, 3))
        if self.result and (section := self.result.sections.get(self.line.key)):
            self.plots[key].show_section(section, key, legend=key == "U")
        if self._waiting:
            self._next.start()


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
