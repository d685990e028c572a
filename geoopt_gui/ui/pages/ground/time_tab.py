"""One point against the date, and the table by stage."""

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtWidgets import QCompleter, QLineEdit

from geoopt_gui.ground.assessment import Assessment
from geoopt_gui.ground.timeline import named_points, point_named
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError
from geoopt_gui.ui.plots.ground_curves import HistoryPlot
from geoopt_gui.ui.widgets.controls import Choice
from geoopt_gui.ui.widgets.layout import Card, column, holder, row
from geoopt_gui.ui.widgets.listing import show_listing
from geoopt_gui.ui.widgets.table import FrameView
from geoopt_gui.ui.widgets.tabs import LazyTab
from geoopt_gui.ui.widgets.text import label
from geoopt_gui.views.ground import trough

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
