"""The model's scores on new cases that were measured."""

from PySide6.QtWidgets import QWidget

from geoopt_gui.i18n import _
from geoopt_gui.learning.evaluation.scores import confusion_matrix
from geoopt_gui.project.answers import Answers
from geoopt_gui.project.questions.outside_test import OutsideTest
from geoopt_gui.ui.plots.fit import ConfusionPlot, CoveragePlot
from geoopt_gui.ui.widgets.layout import column, framed, row
from geoopt_gui.ui.widgets.messages import Messages
from geoopt_gui.ui.widgets.table import FrameView
from geoopt_gui.ui.widgets.text import label
from geoopt_gui.views.questions.batch import measured_table, outside_scores_table


class OutsideTestTab(QWidget):
    """Every measured target's scores, and beneath them the cases of the one that is selected."""

    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[Answers, OutsideTest] | None = None
        self.scores, self.cases, self.messages = FrameView(), FrameView(), Messages(self)
        self.coverage, self.confusion = CoveragePlot(), ConfusionPlot()
        self.scores.setSelectionBehavior(FrameView.SelectionBehavior.SelectRows)
        details = row((framed((self.coverage, 1), (self.confusion, 1)), 1), (self.cases, 1))
        self.setLayout(
            column(
                label(_("These cases did not train the model."), "muted"),
                self.scores,
                (details, 1),
                gap=6,
            )
        )
        self.scores.row_chosen.connect(self._show_target)

    def show_test(self, answers: Answers, test: OutsideTest) -> None:
        if self._shown != (answers, test):
            self._shown = answers, test
            self.scores.set_frame(outside_scores_table(test))
            self.scores.fit_height(3)
            self.scores.selectRow(0)
            self.messages.show_problems(test.problems)

    def _show_target(self, place: int) -> None:
        if self._shown is None:
            return
        answers, test = self._shown
        index = test.targets[place]
        estimate, measured = test.prediction.estimates[index], test.measured[:, index]
        levels = estimate.target.levels
        self.cases.set_frame(measured_table(test, answers.table.frame.index, index))
        self.coverage.setVisible(not levels)
        self.confusion.setVisible(bool(levels))
        if levels:
            self.confusion.draw(
                estimate.target, confusion_matrix(measured, estimate.values, len(levels))
            )
        else:
            self.coverage.draw(estimate, measured)
