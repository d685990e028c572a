"""The bounds of the fit, and what it says of each parameter."""

from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QWidget

from geoopt_gui.ground.panel import Offsets, Panel
from geoopt_gui.ground.surveys.back_analysis import bounds_of
from geoopt_gui.ground.surveys.choices import OVERBURDEN, SETTLED_HELP, Bounds
from geoopt_gui.ground.surveys.unknowns import UNKNOWNS, check_bounds, usual_bounds
from geoopt_gui.i18n import _, prose
from geoopt_gui.problems import ProblemError
from geoopt_gui.ui.forms import as_text, typed_number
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

_USUAL_C = 0.03
_OFFSET_KEYS = {"ratio": (), "metres": ("offset",), "sides": tuple(Offsets.model_fields)}


class BoundsForm(QWidget):
    """The bounds of each unknown. `edited` is emitted with all that the user has set.

    `rows` hold each unknown's name, two boxes and tick.
    """

    edited = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._shown: Bounds = {}
        self._own: Bounds = {}
        self._panel = Panel("")
        self.rows: dict[str, tuple[QWidget, QLineEdit, QLineEdit, QCheckBox]] = {}
        self.error = label(role="error")
        self.offsets = Choice(
            {"ratio": _("One s/H"), "metres": _("One, in metres"), "sides": _("One for each side")}
        )
        self.offsets.chosen.connect(self._choose_offsets)
        grid = QGridLayout()
        grid.setVerticalSpacing(4)
        for place, title in enumerate((_("From"), _("To"), _("Fix")), 1):
            grid.addWidget(label(title, "muted", False), 0, place)
        for at, (key, unknown) in enumerate(UNKNOWNS.items(), 1):
            low, high, fixed = QLineEdit(), QLineEdit(), QCheckBox()
            self.rows[key] = (label(unknown.caption, wrap=False), low, high, fixed)
            for place, widget in enumerate(self.rows[key]):
                widget.setAccessibleName(unknown.caption)
                grid.addWidget(widget, at, place)
            low.editingFinished.connect(partial(self._take, key))
            high.editingFinished.connect(partial(self._take, key))
            fixed.clicked.connect(partial(self._fix, key))
        self.setLayout(column(grid, self.error, row(label(_("Offsets")), (self.offsets, 1)), gap=6))

    def show_bounds(self, bounds: Bounds, own: Bounds, panel: Panel) -> None:
        """`own` are the user's among `bounds`, and `panel` is the one that is fitted."""
        self._shown, self._own, self._panel = bounds, own, panel
        for key, (name, low, high, fixed) in self.rows.items():
            for widget in (name, low, high, fixed):
                widget.setVisible(key in bounds)
            if key in bounds:
                is_fixed = bounds[key][0] == bounds[key][1]
                low.setText(as_text(float(bounds[key][0])))
                high.setText("" if is_fixed else as_text(float(bounds[key][1])))
                high.setEnabled(not is_fixed)
                fixed.setChecked(is_fixed)
        used = (kind for kind, keys in _OFFSET_KEYS.items() if bounds.keys() & set(keys))
        self.offsets.set_key(next(used, "ratio"))
        self._say("")

    def _say(self, text: str) -> None:
        self.error.setText(text)
        self.error.setVisible(bool(text))

    def _set(self, key: str, ends: tuple[float, float]) -> None:
        if self._shown.get(key, ends) != ends:
            self.edited.emit(self._own | {key: ends})

    def _take(self, key: str) -> None:
        _name, low, high, fixed = self.rows[key]
        try:
            first, last = (
                float(typed_number(it.text())) for it in (low, low if fixed.isChecked() else high)
            )
            check_bounds(key, first, last)
        except ProblemError as error:
            self._say(error.problem.message)
            return
        self._say("")
        self._set(key, (first, last))

    def _fix(self, key: str) -> None:
        """A newly fixed parameter starts at the panel's value."""
        panel, is_fixed = self._panel, self.rows[key][3].isChecked()
        own = dict(panel.parameters) | {"time_factor": panel.mining.time_factor or _USUAL_C}
        value = own.get(key, round(panel.parameters.s_over_H * panel.seam.depth))
        self._set(key, (value, value) if is_fixed else usual_bounds(key, panel.seam.depth))

    def _choose_offsets(self, kind: str) -> None:
        offsets = ("s_over_H", "offset", *Offsets.model_fields)
        kept = {key: it for key, it in self._own.items() if key not in offsets}
        depth = self._panel.seam.depth
        self.edited.emit(kept | {key: usual_bounds(key, depth) for key in _OFFSET_KEYS[kind]})


class FitTab(StationTab):
    """The parameters with their verdicts, over the last survey of the first lines and their fit."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.bounds, self.table, self.summary = BoundsForm(), FrameView(), label()
        self.bounds.edited.connect(lambda bounds: self.choose(bounds=bounds))
        self.overburden = Choice(dict(enumerate((_("Not known"), *map(_, OVERBURDEN)))))
        self.overburden.setToolTip(
            tooltip(_("It sharpens the estimate, which holds what the survey leaves open."))
        )
        self.overburden.chosen.connect(lambda key: self.choose(overburden=key))
        self.plots = LinePlot(has_legend=False), LinePlot(has_legend=False)
        # Drawn in one turn, both plots would stall the window.
        self._later = QTimer(self, singleShot=True, interval=80)
        self._later.timeout.connect(self._draw_second_line)
        self.settled = QCheckBox(_("The ground had settled"))
        self.settled.setToolTip(tooltip(_(SETTLED_HELP)))
        self.settled.clicked.connect(lambda is_ticked: self.choose(has_settled=is_ticked))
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
        is_open = last_fit is not None and last_fit.state in ("assumed-settled", "declared-settled")
        self.settled.setVisible(has_settled or is_open)
        self.table.setVisible(analysis is not None)
        self.summary.setText(results.obstacle.message if results.obstacle else _("Press Fit."))
        if analysis:
            show_listing(self.table, estimates_listing(analysis))
            self.table.fit_height(7)
            sentences = state_text(analysis), forecast_text(results), fit_text(analysis)
            self.summary.setText(prose(filter(None, sentences)))
        for place, plot in enumerate(self.plots):
            plot.setVisible(place < len(survey.lines))
        self._draw_line(0)
        self._later.start()

    def _draw_second_line(self) -> None:
        self._draw_line(1)

    def _draw_line(self, place: int) -> None:
        if (results := self.result) and place < len(results.survey.lines):
            line = results.survey.lines[place]
            self.plots[place].show_line(results, line, "W", results.later_dates)
