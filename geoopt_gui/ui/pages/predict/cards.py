"""A card for each target of the case in view, with the classical check beside them."""

import math

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from geoopt_gui.arrays import Floats
from geoopt_gui.dataset.classical import ClassicalCheck
from geoopt_gui.i18n import N_, _, prose, result_sentence
from geoopt_gui.learning.cases import Cases, Extent, Variable
from geoopt_gui.learning.model.prediction import Estimate
from geoopt_gui.project.answers import Answers, Predictor
from geoopt_gui.studies.study import Finding, Study
from geoopt_gui.ui.pages.predict.bars import GradeMeter, chance_bar, interval_bar
from geoopt_gui.ui.pages.predict.disagreement import show_disagreement
from geoopt_gui.ui.plots.answer_plot import grade_colours
from geoopt_gui.ui.theme import colours
from geoopt_gui.ui.widgets.layout import Card, Flow, clear
from geoopt_gui.ui.widgets.layout import column as in_column
from geoopt_gui.ui.widgets.layout import row as in_row
from geoopt_gui.ui.widgets.symbols import symbol_label
from geoopt_gui.ui.widgets.text import label, restyle, tooltip
from geoopt_gui.views.answers import card_targets, measured_text
from geoopt_gui.views.doubts import doubts
from geoopt_gui.views.hazard import against_limits, grade_scale, grade_tone
from geoopt_gui.views.numbers import number, span, with_unit

CARDS_IN_A_ROW = 5
LEAST_CARD_WIDTH = 120
MOST_CARDS_BESIDE_THE_CHECK = 2
MOST_CHANCES = 6
NOTHING = "–"


class TargetCard(Card):
    """One target's answer for the case in view."""

    def __init__(self, target: Variable, study: Study) -> None:
        column = study.columns.get(target.name)
        has_symbol = column is not None and not column.is_class
        super().__init__()
        self.target = target
        self.value, self.interval = label(NOTHING, "value", wrap=False), label(wrap=False)
        self.others: dict[str, str] = {}
        self.disagreement = ""
        self.meter = GradeMeter()
        self._grades, self._grade_count = grade_scale(target, study)
        title = symbol_label(
            _(column.label) if column and not has_symbol else target.symbol, "heading"
        )
        self.body.setSpacing(3)
        self.body.setContentsMargins(11, 10, 11, 10)
        self.body.addLayout(in_row((title, 1), self.meter))
        if column and has_symbol:
            name = label(_(column.label), "muted")
            name.setAlignment(Qt.AlignmentFlag.AlignTop)
            name.setMinimumHeight(
                name.fontMetrics().lineSpacing() * min(len(study.targets) // 2, 2)
            )
            self.body.addWidget(name)
        self.body.addWidget(self.value)
        self.body.addWidget(self.interval)
        self.interval.hide()

    def show_number(self, estimate: Estimate, row: int, level: float, known: Extent) -> None:
        value = estimate.values[row]
        if estimate.low is None or estimate.high is None or np.isnan(value):
            return
        ends = estimate.low[row], estimate.high[row]
        places = _decimals(value, ends[1] - ends[0])
        unit = self.target.unit
        self.value.setText(with_unit(f"{value:z.{places}f}", unit))
        self.interval.setText(_("No interval"))
        if np.isfinite(ends).all():
            self.interval.setText(span(*(f"{end:z.{places}f}" for end in ends)))
        self.interval.show()
        measured = known.low, known.high
        bar = interval_bar(measured, ends, value)
        tip = _("Blue: the {percent:g} % interval. Grey: the known cases, {low} to {high}.").format(
            percent=100 * level, low=number(measured[0]), high=number(measured[1])
        )
        for widget in (bar, self.interval):
            widget.setToolTip(tooltip(tip))
        self.body.addWidget(bar)

    def show_class(self, chances: Floats) -> None:
        if np.isnan(chances).any():
            return
        levels, likeliest = self.target.levels, int(chances.argmax())
        self.value.setText(str(levels[likeliest]))
        self.value.setWordWrap(True)
        grid = QGridLayout()
        grid.setVerticalSpacing(2)
        grid.setColumnStretch(1, 1)
        for line, at in enumerate(sorted(np.argsort(-chances)[:MOST_CHANCES])):
            grid.addWidget(label(str(levels[at]), wrap=False), line, 0)
            grid.addWidget(chance_bar(chances[at], self._colour(at, at == likeliest)), line, 1)
            percent = label(_percent(chances[at]), wrap=False)
            grid.addWidget(percent, line, 2, Qt.AlignmentFlag.AlignRight)
        self.body.addLayout(grid)
        self.body.addWidget(label(_("Confidence, not a probability of failure."), "muted"))

    def show_grade(self) -> None:
        """Of the class in large type, which may be the classical check's."""
        if (grade := self._grades.get(self.value.text())) is not None:
            self.meter.show_grade(grade, self._grade_count)
            restyle(self.value, "hazard", grade_tone(grade, self._grade_count))

    def show_limits(self, estimate: Estimate, row: int, predictor: Predictor) -> None:
        if estimate.low is None or estimate.high is None:
            return
        expected, ends = (
            predictor.study.expected(self.target.name),
            (estimate.low[row], estimate.high[row]),
        )
        limits = expected.limits(predictor.thresholds)
        text, tone = against_limits(estimate.values[row], ends, limits, expected.hazard)
        if text:
            self.body.addWidget(words := label(text))
            for each in (self.value, words):
                restyle(each, "hazard", tone)

    def _colour(self, place: int, is_likeliest: bool) -> str:
        if self._grades:
            return grade_colours(self._grade_count)[self._grades[str(self.target.levels[place])]]
        return colours().accent if is_likeliest else colours().faint

    def add_other(self, source: str, answer: str, is_only_answer: bool) -> None:
        """An answer that is not the model's."""
        self.others[source] = answer
        if is_only_answer:
            self.body.addWidget(label(source, "muted"))
            self.body.addWidget(label(answer, "heading"))
        else:
            shown = label(answer, "muted", wrap=bool(self.target.levels))
            shown.setAlignment(Qt.AlignmentFlag.AlignRight)
            self.body.addLayout(in_row(label(source, "muted", wrap=False), (shown, 1), gap=4))


class CheckCard(Card):
    """The classical check of the case in view."""

    def __init__(self, check: ClassicalCheck, row: int, study: Study) -> None:
        super().__init__(study.term(N_("Classical check: {title}")).format(title=check.title))
        self.body.setSpacing(5)
        self.results: dict[str, QLabel] = {}
        grid = QGridLayout()
        grid.setVerticalSpacing(3)
        lines = max(4, math.ceil(len(check.findings) / 2))
        for place, finding in enumerate(check.findings):
            side, line = divmod(place, lines)
            result = self.results[finding.key] = label(_result(finding, row), "heading", wrap=False)
            if finding.words and finding.target and finding.text(row):
                restyle(result, "hazard", grade_tone(int(finding.values[row]), len(finding.words)))
            grid.addWidget(label(finding.title), line, 2 * side)
            grid.addWidget(result, line, 2 * side + 1)
        self.body.addLayout(grid)
        self.body.addStretch()
        self.body.addWidget(label(_notes(check, row), "muted"))


class Cards(QWidget):
    """All the cards of one case."""

    def __init__(self) -> None:
        super().__init__()
        self.targets: dict[str, TargetCard] = {}
        self.check: CheckCard | None = None
        self.remark = ""
        self._body = in_column(gap=8)
        self.setLayout(self._body)

    def show_case(
        self, predictor: Predictor, answers: Answers | None, row: int, similar: Cases | None
    ) -> None:
        clear(self._body)
        study = predictor.study
        self.targets = {it.name: TargetCard(it, study) for it in card_targets(predictor)}
        cards: list[Card] = list(self.targets.values())
        check = answers.check if answers else None
        is_beside = len(cards) <= MOST_CARDS_BESIDE_THE_CHECK
        self.check = CheckCard(check, row, study) if check and is_beside else None
        if answers:
            self._show_answers(answers, row, similar, with_findings=not is_beside)
        for card in cards:
            card.body.addStretch()
        # The cards themselves say that a case is far outside.
        is_far = answers and answers.prediction and answers.prediction.marks.far[row].any()
        self.remark = answers.remarks[row] if answers and not is_far else ""
        if is_beside:
            self._body.addLayout(in_row(*((it, 2) for it in cards), (self.check or QWidget(), 3)))
        else:
            self._body.addWidget(Flow(cards, LEAST_CARD_WIDTH, min(len(cards), CARDS_IN_A_ROW)))
        if self.remark:
            self._body.addWidget(label(self.remark, "warning"))
        if check and not is_beside:
            asides = [
                result_sentence(it.title, _result(it, row))
                for it in check.findings
                if not it.target
            ]
            self._body.addWidget(label(prose([*asides, _notes(check, row)]), "muted"))

    def _show_answers(
        self, answers: Answers, row: int, similar: Cases | None, with_findings: bool
    ) -> None:
        predictor = answers.predictor
        for index, estimate in enumerate(answers.estimates):
            card = self.targets[estimate.target.name]
            if estimate.probabilities is not None:
                card.show_class(estimate.probabilities[row])
            elif predictor.model:
                known = predictor.model.trained.extents[estimate.target.name]
                card.show_number(estimate, row, predictor.level, known)
                card.show_limits(estimate, row, predictor)
            for text, severity in (
                doubts(answers.prediction, index, row) if answers.prediction else ()
            ):
                card.body.addWidget(label(text, "muted" if severity == "notice" else severity))
        for key, words in answers.follow_ups.items():
            self.targets[key].value.setText(words[row] or NOTHING)
            self.targets[key].body.addWidget(
                label(_("It follows from the predicted value."), "muted")
            )
        for opinion in answers.opinions:
            card = self.targets[opinion.target.name]
            card.disagreement = show_disagreement(card.value, card.body, opinion, row)
        if answers.prediction and answers.prediction.marks.far[row].any():
            for card in self.targets.values():
                restyle(card.value, "disputed", True)
        has_no_model = answers.prediction is None
        for name, card in self.targets.items():
            card.value.setHidden(has_no_model)
            card.show_grade()
            for finding in answers.findings if with_findings else ():
                if finding.target == name and finding.text(row):
                    card.add_other(_("Typical"), _result(finding, row), has_no_model)
            if measured := measured_text(card.target, similar):
                source = _("Similar cases") if card.target.levels else _("Nearest case")
                card.add_other(source, measured, has_no_model)


def _result(finding: Finding, row: int) -> str:
    text = finding.text(row)
    return with_unit(text, finding.unit) if text else NOTHING


def _notes(check: ClassicalCheck, row: int) -> str:
    is_incomplete = not all(finding.text(row) for finding in check.findings)
    needs = [it.message for it in check.problems if is_incomplete and it.code == "check-incomplete"]
    return prose([*needs, *check.notes])


def _decimals(value: float, width: float) -> int:
    """Enough to give the value and the interval's width two digits, and neither over four."""
    digits = math.floor(math.log10(np.fmax(abs(value), width) or 1)) + 1
    least = min(abs(value) or width, width)
    needed = 1 - math.floor(math.log10(least)) if least > 0 else 4
    return max(0, min(needed, 4 - digits))


def _percent(chance: float) -> str:
    if 0.005 <= chance < 0.995:
        return f"{100 * chance:.0f} %"
    return "< 1 %" if chance < 0.5 else "> 99 %"
