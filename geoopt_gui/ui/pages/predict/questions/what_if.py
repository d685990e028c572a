"""What if?"""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QStackedLayout, QWidget

from geoopt_gui.i18n import _
from geoopt_gui.project.question_setup import Axis, WhatIf
from geoopt_gui.project.questions.case import Case
from geoopt_gui.project.questions.results import adapted_what_if
from geoopt_gui.project.questions.sweep import Sweep, Tornado, grid_along, varying
from geoopt_gui.ui.pages.predict.questions.tab import QuestionTab, input_titles
from geoopt_gui.ui.plots.sweep_curve import CurvePlot, TornadoPlot
from geoopt_gui.ui.plots.sweep_map import ContourPlot
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets.controls import Choice
from geoopt_gui.ui.widgets.layout import STRETCH, column, framed, row
from geoopt_gui.ui.widgets.symbols import SymbolChoice
from geoopt_gui.ui.widgets.table import FrameView
from geoopt_gui.ui.widgets.text import label
from geoopt_gui.views.questions.what_if import what_if_problems, what_if_table

CHANGES = (0.05, 0.1, 0.2)


class AxisControls(QWidget):
    """An input, and the ends that it is swept between."""

    changed = Signal(Axis)

    def __init__(self, tab: "WhatIfTab") -> None:
        super().__init__()
        self._axis, self.input = Axis(), SymbolChoice(_("Input"))
        self.low, self.high = tab.number_box(_("From"), 62), tab.number_box(_("To"), 62)
        self.setLayout(row(self.input, self.low, label("–", wrap=False), self.high, gap=4))
        self.input.chosen.connect(lambda name: self.changed.emit(Axis(name)))
        self.low.entered.connect(lambda low: self.changed.emit(replace(self._axis, low=low)))
        self.high.entered.connect(lambda high: self.changed.emit(replace(self._axis, high=high)))

    def show_axis(self, case: Case, axis: Axis, taken: str = "") -> None:
        self._axis, titles = axis, input_titles(case, case.adjustables)
        self.input.set_options({key: it for key, it in titles.items() if key != taken})
        self.input.set_key(axis.name)
        is_number = not case.adjustable(axis.name).variable.levels
        usual = grid_along(case, Axis(axis.name), 2)
        for box, value, default in (
            (self.low, axis.low, usual[0]),
            (self.high, axis.high, usual[-1]),
        ):
            box.setEnabled(is_number)
            box.show_value(value, default if is_number else float("nan"))


class WhatIfTab(QuestionTab[WhatIf, Sweep | Tornado]):
    """A curve, a contour map or a tornado for the case in view."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "what_if", WhatIf(), adapted_what_if, varying)
        self.kind, self.extent = Choice(name=_("Kind")), Choice(name=_("Range"))
        self.as_table = QCheckBox(_("As a table"))
        self.across, self.up = AxisControls(self), AxisControls(self)
        self.curve, self.map, self.tornado = CurvePlot(), ContourPlot(), TornadoPlot()
        self.table, self._views = FrameView(), QStackedLayout()
        for view in (self.curve, self.map, self.tornado, self.table):
            self._views.addWidget(view)
        self.kind.setMinimumWidth(122)
        controls = row(self.kind, self.target, self.across, self.up, self.extent, STRETCH, gap=8)
        foot = row(STRETCH, self.as_table)
        self.lay_out(column(controls, (framed(self._views), 1), foot, gap=6))
        self.kind.chosen.connect(lambda kind: self.change(kind=kind))
        self.target.chosen.connect(lambda target: self.change(target=target))
        self.across.changed.connect(lambda axis: self.change(across=axis))
        self.up.changed.connect(lambda axis: self.change(up=axis))
        self.extent.chosen.connect(lambda share: self.change(change=share or None))
        self.as_table.toggled.connect(self._show_view)

    def show_question(self, case: Case, question: WhatIf) -> None:
        kinds = {"curve": _("One input"), "map": _("Two inputs"), "tornado": _("Tornado")}
        self.kind.set_options(
            {key: it for key, it in kinds.items() if question.up.name or key != "map"}
        )
        self.kind.set_key(question.kind)
        self.target.set_key(question.target)
        self.target.setVisible(len(case.targets) > 1)
        self.across.show_axis(case, question.across)
        if question.kind == "map":
            self.up.show_axis(case, question.up, question.across.name)
        text = _("Each input ± {percent:g} %")
        shares = {share: text.format(percent=100 * share) for share in CHANGES}
        self.extent.set_options({0: _("Each input over its known range")} | shares)
        self.extent.set_key(question.change or 0)
        self.across.setVisible(question.kind != "tornado")
        self.up.setVisible(question.kind == "map")
        self.extent.setVisible(question.kind == "tornado")
        self._show_view()

    def show_answer(self, answer: Sweep | Tornado) -> None:
        if isinstance(answer, Tornado):
            self.tornado.draw(answer)
        else:
            (self.curve if len(answer.varied) == 1 else self.map).draw(answer)
        self.table.set_frame(what_if_table(answer))
        self.table.typeset_column(0, isinstance(answer, Tornado))
        self.tell(what_if_problems(answer), _("The other inputs stay as they are."))

    def clear(self) -> None:
        for plot in (self.curve, self.map, self.tornado):
            plot.reset()
        self.table.set_frame({})

    def _show_view(self) -> None:
        plots = {"map": self.map, "tornado": self.tornado}
        plot = plots.get(self.kind.key, self.curve)
        self._views.setCurrentWidget(self.table if self.as_table.isChecked() else plot)
