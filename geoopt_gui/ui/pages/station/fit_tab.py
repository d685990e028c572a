"""The bounds of the fit, and what it says of each parameter."""

from PySide6.QtWidgets import QCheckBox

from geoopt_gui.ground.surveys.back_analysis import bounds_of
from geoopt_gui.ground.surveys.choices import OVERBURDEN, SETTLED_HELP, Bounds
from geoopt_gui.i18n import _, prose
from geoopt_gui.ui.pages.station.bounds_form import BoundsForm
from geoopt_gui.ui.pages.station.tab import StationTab
from geoopt_gui.ui.plots.station import LinePlot
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets.controls import Choice
from geoopt_gui.ui.widgets.layout import STRETCH, Card, column, holder, row, scrolling
from geoopt_gui.ui.widgets.listing import show_listing
from geoopt_gui.ui.widgets.table import FrameView
from geoopt_gui.ui.widgets.text import label, tooltip
from geoopt_gui.views.station.findings import fit_text, forecast_text, state_text
from geoopt_gui.views.station.results import StationResults
from geoopt_gui.views.station.tables import estimates_listing


class FitTab(StationTab):
    """The parameters with their verdicts, over the last survey of the first lines and their fit."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.bounds, self.table, self.summary = BoundsForm(), FrameView(), label()
        self.bounds.edited.connect(self._take_bounds)
        self.overburden = Choice(dict(enumerate((_("Not known"), *map(_, OVERBURDEN)))))
        self.overburden.setToolTip(
            tooltip(_("It sharpens the estimate, which holds what the survey leaves open."))
        )
        self.overburden.chosen.connect(self._take_overburden)
        self.plots = LinePlot(has_legend=False), LinePlot(has_legend=False)
        self.settled = QCheckBox(_("The ground had settled"))
        self.settled.setToolTip(tooltip(_(SETTLED_HELP)))
        self.settled.clicked.connect(self._take_settled)
        overburden = row(label(_("Overburden"), wrap=False), (self.overburden, 1))
        form = column(self.bounds, overburden, self.settled, STRETCH)
        form.setContentsMargins(0, 0, 4, 0)
        left = Card(_("Bounds"), (scrolling(holder(form)), 1))
        left.setFixedWidth(350)
        right = Card("", self.table, self.summary, (row(*self.plots), 1))
        self.setLayout(row(left, (right, 1)))

    def draw(self, results: StationResults) -> None:
        layout, analysis, survey = results.layout, results.analysis, results.survey
        self.bounds.setVisible(layout is not None)
        if layout:
            self.bounds.show_bounds(bounds_of(layout), results.station.choices.bounds, layout.panel)
        self.overburden.set_key(results.station.choices.overburden)
        last_fit, has_settled = results.station.analysis, results.station.choices.has_settled
        self.settled.setChecked(has_settled)
        self.settled.setVisible(
            has_settled or bool(last_fit and last_fit.state == "assumed-settled")
        )
        self.table.setVisible(analysis is not None)
        self.summary.setText(results.obstacle.message if results.obstacle else _("Press Fit."))
        if analysis:
            show_listing(self.table, estimates_listing(analysis))
            self.table.fit_height(7)
            self.summary.setText(
                prose([state_text(analysis), forecast_text(results), fit_text(analysis)])
            )
        for place, plot in enumerate(self.plots):
            plot.setVisible(place < len(survey.lines))
            if place < len(survey.lines):
                plot.show_line(results, survey.lines[place], "W", results.later_dates)

    def _take_bounds(self, bounds: Bounds) -> None:
        self.choose(bounds=bounds)

    def _take_settled(self, has_settled: bool) -> None:
        self.choose(has_settled=has_settled)

    def _take_overburden(self, overburden: int) -> None:
        self.choose(overburden=overburden)
