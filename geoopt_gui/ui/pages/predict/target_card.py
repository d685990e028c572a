"""The card that gives one target's answer for the case in view."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QGridLayout, QWidget

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Variable
from geoopt_gui.learning.model.prediction import Prediction
from geoopt_gui.project.answers import Answers, Predictor
from geoopt_gui.project.physics.opinions import SecondOpinion
from geoopt_gui.ui.plots.answer_plot import grade_colours
from geoopt_gui.ui.theme import colours
from geoopt_gui.ui.widgets import layout
from geoopt_gui.ui.widgets.layout import Card
from geoopt_gui.ui.widgets.symbols import symbol_label
from geoopt_gui.ui.widgets.text import label, restyle, tooltip
from geoopt_gui.views import physics
from geoopt_gui.views.cards import (
    NOTHING,
    against_limits,
    answer_warnings,
    confidence_text,
    grade_scale,
    grade_tone,
    value_and_interval,
)
from geoopt_gui.views.numbers import number

MOST_CLASSES = 6
Span = tuple[float, float]
STEP_WIDTH = 8


class TargetCard(Card):
    """One target's governing answer in large type, above all that must be read with it."""

    def __init__(self, target: Variable, predictor: Predictor) -> None:
        super().__init__()
        self.target, self._predictor = target, predictor
        self.value, self.interval = label(NOTHING, "value", wrap=False), label(wrap=False)
        self.limit, self.disagreement, self.meter = label(), label(), GradeMeter()
        self._grades, self._grade_count = grade_scale(target, predictor.study, predictor.model)
        self.body.setSpacing(3)
        self.body.setContentsMargins(11, 10, 11, 10)
        self._add_title()
        self.body.addWidget(self.value)
        for line in (self.limit, self.disagreement, self.interval):
            self.body.addWidget(line)
            line.hide()

    def show_answer(self, answers: Answers, row: int) -> None:
        prediction, name = answers.prediction, self.target.name
        if prediction is None:
            self.value.hide()
            return
        opinion = answers.opinion_on(name)
        if name in answers.follow_ups:
            self.value.setText(answers.follow_ups[name][row] or NOTHING)
            self.body.addWidget(label(_("It follows from the predicted value."), "muted"))
        else:
            self._show_estimate(prediction, opinion, row)
        if opinion and opinion.disagrees[row]:
            self._show_disagreement(opinion, row)
        if answers.is_far(row):
            restyle(self.value, "disputed", True)
        if (grade := self._grades.get(self.value.text())) is not None:
            self.meter.show_grade(grade, self._grade_count)
            restyle(self.value, "hazard", grade_tone(grade, self._grade_count))

    def add_other(self, source: str, answer: str) -> None:
        """An answer that is not the model's. It stands out where the model gives none."""
        if self.value.isHidden():
            self.body.addWidget(label(source, "muted"))
            self.body.addWidget(label(answer, "heading"))
        else:
            shown = label(answer, "muted", wrap=bool(self.target.levels))
            shown.setAlignment(Qt.AlignmentFlag.AlignRight)
            self.body.addLayout(layout.row(label(source, "muted", wrap=False), (shown, 1), gap=4))

    def _add_title(self) -> None:
        study = self._predictor.study
        column = study.columns.get(self.target.name)
        title = _(column.label) if column and column.is_class else self.target.symbol
        self.body.addLayout(layout.row((symbol_label(title, "heading"), 1), self.meter))
        if column and not column.is_class:
            name = label(_(column.label), "muted")
            name.setAlignment(Qt.AlignmentFlag.AlignTop)
            lines = min(len(study.targets) // 2, 2)  # so that narrow cards' values line up
            name.setMinimumHeight(lines * name.fontMetrics().lineSpacing())
            self.body.addWidget(name)

    def _show_estimate(
        self, prediction: Prediction, opinion: SecondOpinion | None, row: int
    ) -> None:
        index = [it.target for it in prediction.estimates].index(self.target)
        estimate = prediction.estimates[index]
        if np.isnan(value := estimate.values[row]):
            return
        if estimate.probabilities is not None:
            self._show_classes(estimate.probabilities[row])
        elif estimate.low is not None and estimate.high is not None:
            ends = estimate.low[row], estimate.high[row]
            self._show_number(prediction, value, ends)
            self._show_limit(opinion.governing[row] if opinion else value, ends)
        for text, severity in answer_warnings(prediction, index, row):
            self.body.addWidget(label(text, "muted" if severity == "notice" else severity))

    def _show_number(self, prediction: Prediction, value: float, ends: tuple[float, float]) -> None:
        text, interval = value_and_interval(self.target, value, *ends)
        self.value.setText(text)
        self.interval.setText(interval)
        self.interval.show()
        known = prediction.model.extents[self.target.name]
        bar = interval_bar((known.low, known.high), ends, value)
        tip = _("Blue: the {percent:g} % interval. Grey: the known cases, {low} to {high}.").format(
            percent=100 * prediction.level, low=number(known.low), high=number(known.high)
        )
        for widget in (bar, self.interval):
            widget.setToolTip(tooltip(tip))
        self.body.addWidget(bar)

    def _show_limit(self, value: float, ends: tuple[float, float]) -> None:
        expected = self._predictor.study.expected(self.target.name)
        limits = expected.limits(self._predictor.thresholds)
        text, tone = against_limits(value, ends, limits, expected.hazard)
        if text:
            self.limit.setText(text)
            self.limit.show()
            for each in (self.value, self.limit):
                restyle(each, "hazard", tone)

    def _show_classes(self, confidences: Floats) -> None:
        levels, likeliest = [str(it) for it in self.target.levels], confidences.argmax()
        self.value.setText(levels[likeliest])
        self.value.setWordWrap(True)
        grid = QGridLayout()
        grid.setVerticalSpacing(2)
        grid.setColumnStretch(1, 1)
        for line, at in enumerate(sorted(np.argsort(-confidences)[:MOST_CLASSES])):
            colour = colours().accent if at == likeliest else colours().faint
            if self._grades:
                colour = grade_colours(self._grade_count)[self._grades[levels[at]]]
            percent = label(confidence_text(confidences[at]), wrap=False)
            grid.addWidget(label(levels[at], wrap=False), line, 0)
            grid.addWidget(chance_bar(confidences[at], colour), line, 1)
            grid.addWidget(percent, line, 2, Qt.AlignmentFlag.AlignRight)
        self.body.addLayout(grid)
        self.body.addWidget(label(_("Confidence, not a probability of failure."), "muted"))

    def _show_disagreement(self, opinion: SecondOpinion, row: int) -> None:
        """The more cautious answer takes the large type."""
        is_overruled = bool(opinion.overrules[row])
        if is_overruled and not opinion.is_range:
            self.value.setText(physics.answer_text(opinion, opinion.governing[row]))
        restyle(self.value, "disputed", is_overruled)
        restyle(self.disagreement, "role", "warning" if is_overruled else "muted")
        self.disagreement.setText(physics.disagreement_in_brief(opinion, row))
        self.disagreement.setToolTip(tooltip(physics.disagreement(opinion, row)))
        self.disagreement.show()


class Band(NamedTuple):
    """A span of values, and how it is drawn."""

    span: Span
    colour: str
    thickness: float


class Bar(QWidget):
    """A drawing of bands over one another on one scale, with a dot at `point`."""

    def __init__(self, *bands: Band, point: float = np.nan) -> None:
        super().__init__()
        self._bands = [band for band in bands if np.isfinite(band.span).all()]
        self._point = point
        self.setFixedHeight(14)
        self.setMinimumWidth(60)

    def paintEvent(self, event: QPaintEvent) -> None:
        ends = [end for band in self._bands for end in band.span]
        ends += [] if np.isnan(self._point) else [self._point]
        if not ends:
            return
        middle = self.height() / 2

        def across(value: float) -> float:
            return float(np.interp(value, (min(ends), max(ends)), (6, self.width() - 6)))

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for band in self._bands:
                left, right = map(across, band.span)
                half = band.thickness / 2
                painter.setBrush(QColor(band.colour))
                painter.drawRoundedRect(QRectF(left, middle - half, right - left, 2 * half), 3, 3)
            if not np.isnan(self._point):
                painter.setPen(QPen(QColor(colours().accent), 2))
                painter.setBrush(QColor(colours().surface))
                painter.drawEllipse(QPointF(across(self._point), middle), 4, 4)


def interval_bar(known: Span, interval: Span, value: float) -> Bar:
    scheme = colours()
    return Bar(Band(known, scheme.outline, 3), Band(interval, scheme.accent, 7), point=value)


def chance_bar(chance: float, colour: str) -> Bar:
    return Bar(Band((0, 1), colours().border, 8), Band((0, chance), colour, 8))


class GradeMeter(QWidget):
    """Rising steps, filled as far as a grade, so that it can be read without its colour."""

    def __init__(self) -> None:
        super().__init__()
        self.grade, self.count = 0, 0
        self.hide()

    def show_grade(self, grade: int, count: int) -> None:
        self.grade, self.count = grade, count
        self.setFixedSize(STEP_WIDTH * count, 22)
        self.show()

    def paintEvent(self, event: QPaintEvent) -> None:
        filled = grade_colours(self.count)[self.grade]
        with QPainter(self) as painter:
            for step in range(self.count):
                height = self.height() * (step + 1) / self.count
                box = QRectF(step * STEP_WIDTH, self.height() - height, STEP_WIDTH - 2, height)
                painter.fillRect(box, QColor(filled if step <= self.grade else colours().border))
