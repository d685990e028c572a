"""How likely?"""

import math
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QGridLayout, QWidget

from geoopt_gui.i18n import _
from geoopt_gui.project.question_setup import Event, Uncertain
from geoopt_gui.project.questions.case import Case
from geoopt_gui.project.questions.chance import Chance, sampling
from geoopt_gui.project.questions.inputs import Adjustable
from geoopt_gui.project.questions.results import adapted_event, first_uncertainty
from geoopt_gui.studies.slope import SLOPE, required_factor, with_required_factor
from geoopt_gui.studies.study import long_title
from geoopt_gui.ui.pages.predict.questions.tab import Headlines, NumberBox, QuestionTab
from geoopt_gui.ui.plots.chance import ChancePlot, CirclePlot
from geoopt_gui.ui.plots.plot import shortened
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets.controls import Choice
from geoopt_gui.ui.widgets.layout import (
    STRETCH,
    Card,
    clear,
    column,
    framed,
    holder,
    row,
    scrolling,
)
from geoopt_gui.ui.widgets.symbols import symbol_label
from geoopt_gui.ui.widgets.text import label, tooltip
from geoopt_gui.views.questions import chance as views

INPUTS_WIDTH = 366


class EventTab(QuestionTab[Event, Chance]):
    """The uncertain inputs on the left, and the chance that follows on the right."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "event", Event(), adapted_event, sampling)
        self.side = Choice({"above": _("above"), "below": _("below")}, _("Limit"))
        self.labels, self.limit = Choice(name=_("Class")), self.number_box(_("Limit"), 80)
        self.required = self.number_box(_("Required F"))
        self._required_row = holder(row(label(_("Required F"), wrap=False), self.required, gap=6))
        self.headlines, self.plot, self.circle = Headlines(), ChancePlot(), CirclePlot()
        self.inputs: dict[str, tuple[Choice, NumberBox, NumberBox]] = {}
        self._listed: list[object] = []
        self._grid = QGridLayout()
        self._grid.setSpacing(5)
        inputs = Card(_("Uncertain inputs"), (scrolling(holder(column(self._grid, STRETCH))), 1))
        inputs.setFixedWidth(INPUTS_WIDTH)
        inputs.body.setContentsMargins(10, 10, 6, 8)
        event = self.target, self.side, self.limit, self.labels, STRETCH, self._required_row
        plots = framed((self.plot, 1), (self.circle, 1))
        left = column(self.headlines, (inputs, 1), gap=6)
        # The inputs beneath must not move while the user works in them.
        self.headlines.setFixedSize(INPUTS_WIDTH, 4 * self.fontMetrics().lineSpacing() + 50)
        self.lay_out(column(row(*event, gap=8), (row(left, (plots, 1), gap=6), 1), gap=6))
        self.target.chosen.connect(lambda name: self.change(target=name, limit=None, side=None))
        self.side.chosen.connect(lambda side: self.change(side=side))
        self.labels.chosen.connect(lambda labels: self.change(labels=tuple(labels)))
        self.limit.entered.connect(lambda limit: self.change(limit=limit))
        self.required.entered.connect(self._require)

    def show_question(self, case: Case, question: Event) -> None:
        place = case.target_place(question.target)
        target = case.targets[place]
        self.labels.set_options(views.class_events(target))
        self.labels.set_key(question.labels)
        self.target.set_key(question.target)
        self.side.set_key(question.side)
        self.limit.show_value(question.limit, case.usual_limit(place))
        self.required.show_value(required_factor(case.thresholds))
        # For F itself, the limit serves Bishop too.
        self._required_row.setVisible(case.study is SLOPE and math.isnan(case.usual_limit(place)))
        self.circle.setVisible(case.study is SLOPE)
        self.labels.setVisible(bool(target.levels))
        for control in (self.side, self.limit):
            control.setVisible(not target.levels)
        self._show_inputs(case, {it.name: it for it in question.uncertain})

    def show_answer(self, answer: Chance) -> None:
        self.plot.draw(answer)
        self.circle.setVisible(answer.bishop is not None)
        if answer.bishop:
            self.circle.draw(answer.bishop)
        self.headlines.show_lines(views.headlines(answer))
        self.tell(views.chance_problems(answer), views.method_note(answer))

    def clear(self) -> None:
        self.plot.reset()
        self.circle.reset()
        self.circle.set_labels("", "")
        self.headlines.show_lines([])

    def _show_inputs(self, case: Case, uncertain: dict[str, Uncertain]) -> None:
        numbers = case.numbers
        if self._listed != (listed := [it.variable for it in numbers.values()]):
            self._listed, self.inputs = list(listed), {}
            clear(self._grid)
            for each in numbers.values():
                self._add_input(case, each)
        for name, (kind, first, second) in self.inputs.items():
            given = uncertain.get(name)
            kind.set_key(given.kind if given else "")
            first.show_value(given.first if given else None, numbers[name].value)
            second.show_value(given.second if given else None)
            first.setEnabled(given is not None)
            second.setEnabled(given is not None)

    def _add_input(self, case: Case, varied: Adjustable) -> None:
        name, title = varied.variable.name, long_title(varied.variable, case.study)
        kind = Choice({"": _("As given"), "normal": _("Mean, SD"), "range": _("From, to")}, title)
        first, second = self.number_box(title, 66), self.number_box(title, 66)
        words = symbol_label(shortened(varied.variable.caption, 14))
        words.setWordWrap(False)
        words.setToolTip(tooltip(title))
        parts: tuple[QWidget, ...] = words, kind, first, second
        for place, part in enumerate(parts):
            self._grid.addWidget(part, len(self.inputs), place)
        self.inputs[name] = kind, first, second
        kind.chosen.connect(partial(self._set_kind, name))
        first.entered.connect(lambda value: self._set_numbers(name, first=value))
        second.entered.connect(lambda value: self._set_numbers(name, second=value or 0))

    def _set_kind(self, name: str, kind: str) -> None:
        kept = [it for it in self.question.uncertain if it.name != name]
        if kind and self.case:
            kept.append(first_uncertainty(self.case.adjustable(name), kind == "normal"))
        self.change(uncertain=tuple(kept))

    def _set_numbers(self, name: str, **numbers: Any) -> None:
        each = (replace(it, **numbers) if it.name == name else it for it in self.question.uncertain)
        self.change(uncertain=tuple(each))

    def _require(self, factor: float | None) -> None:
        factor = 1.0 if factor is None else factor
        self.session.edit(
            lambda it: replace(it, thresholds=with_required_factor(it.thresholds, factor))
        )
