"""The scenario, the readings, the direction and the day that all results are for."""

from datetime import date, timedelta
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDoubleSpinBox, QLineEdit, QSlider, QWidget

from geoopt_gui.ground.assumptions import Assumptions
from geoopt_gui.ground.scenarios.changes import scenario_names
from geoopt_gui.ground.trough.readings import Readings
from geoopt_gui.i18n import _
from geoopt_gui.tables.dates import date_in
from geoopt_gui.ui.pages.ground.plan import OpenSite
from geoopt_gui.ui.widgets.controls import Choice
from geoopt_gui.ui.widgets.layout import row
from geoopt_gui.ui.widgets.text import label, tooltip


class ViewBar(QWidget):
    """The choices under every tab. The slider's far end is the settled trough.

    The scenario and the readings belong to the project. The rest is only a way to look at it, and
    emits `changed`.
    """

    changed = Signal()

    def __init__(self, plan: OpenSite) -> None:
        super().__init__()
        self.plan = plan
        self.scenario = Choice(name=_("Scenario"))
        self.scenario.chosen.connect(lambda key: plan.change(scenario=key))
        self.assumptions: dict[str, Choice] = {}
        for key, it in Assumptions.declarations().items():
            options = {name: _(text) for name, text in it.choices.items()}
            choice = self.assumptions[key] = Choice(options, _(it.label))
            choice.setToolTip(tooltip(_(it.help)))
            choice.chosen.connect(partial(self._settle, key))
            choice.hide()
        self._first: date | None = None
        self.direction = Choice(
            {False: _("Worst direction"), True: _("Along an azimuth")}, name=_("Direction")
        )
        self.angle = QDoubleSpinBox(minimum=0, maximum=360, decimals=1, suffix="°")
        self.angle.setWrapping(True)
        self.angle.setSingleStep(15)
        self.angle.setKeyboardTracking(False)
        self.angle.setToolTip(tooltip(_("Clockwise from north.")))
        self.angle.hide()
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setPageStep(30)
        self.slider.setAccessibleName(_("Day"))
        self.date = QLineEdit(placeholderText=_("Settled"))
        self.date.setAccessibleName(_("Date"))
        self.date.setFixedWidth(self.fontMetrics().horizontalAdvance("2025-03-31") + 30)
        self.date.editingFinished.connect(self._take_date)
        self._hint = label(
            _("Give a panel a start date and an advance rate to watch it grow."), "muted"
        )
        self._hint.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        choices = (self.scenario, *self.assumptions.values(), self.direction, self.angle)
        self.setLayout(row(*choices, (self._hint, 1), (self.slider, 1), self.date, gap=6))
        for signal in (self.direction.chosen, self.angle.valueChanged, self.slider.valueChanged):
            signal.connect(self._announce)
        self.set_period(None)

    @property
    def azimuth(self) -> float | None:
        return self.angle.value() if self.direction.key else None

    @property
    def day(self) -> date | None:
        if self._first is None or self.slider.value() == self.slider.maximum():
            return None
        return self._first + timedelta(self.slider.value())

    def refresh(self) -> None:
        site = self.plan.site
        self.scenario.set_options(scenario_names(site))
        self.scenario.set_key(site.scenario)
        self.scenario.setVisible(bool(site.scenarios))
        for key, choice in self.assumptions.items():
            choice.set_key(getattr(site.assumptions, key))

    def show_readings(self, readings: Readings) -> None:
        """A doubt is offered only while the plan has it, or while the user's word on it stands."""
        is_open = {"pillars": readings.has_doubtful_pillars, "offsets": bool(readings.narrow)}
        for key, assumed in readings.assumptions:
            self.assumptions[key].setVisible(is_open[key] or assumed != "both")
        self.set_period(readings.period())

    def set_period(self, period: tuple[date, date] | None) -> None:
        """The day stays if it still lies within."""
        day = self.day
        self._first = period and period[0]
        self.slider.blockSignals(True)
        if period:
            days = (period[1] - period[0]).days
            self.slider.setMaximum(days)
            self.slider.setValue((day - period[0]).days if day else days)
        self.slider.blockSignals(False)
        self._hint.setVisible(period is None)
        for widget in (self.slider, self.date):
            widget.setVisible(period is not None)
        self._show_day()
        if self.day != day:
            self.changed.emit()

    def _show_day(self) -> None:
        self.date.setText(self.day.isoformat() if self.day else "")

    def _take_date(self) -> None:
        day = date_in(self.date.text())
        if self._first and (day or not self.date.text().strip()):
            days = (day - self._first).days if day else self.slider.maximum()
            self.slider.setValue(days)
        self._show_day()

    def _settle(self, key: str, choice: str) -> None:
        self.plan.change(assumptions=self.plan.site.assumptions.changed(**{key: choice}))

    def _announce(self) -> None:
        self.angle.setVisible(self.azimuth is not None)
        self._show_day()
        self.changed.emit()
