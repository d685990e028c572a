"""The answer, and the tabs that follow it."""

from collections.abc import Iterator

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QSizePolicy, QTabWidget, QWidget

from geoopt_gui.i18n import N_, _
from geoopt_gui.learning.evaluation.scores import confusion_matrix
from geoopt_gui.progress import as_job
from geoopt_gui.project.answers import Answers
from geoopt_gui.project.questions.case import Case
from geoopt_gui.project.questions.outside_test import OutsideTest
from geoopt_gui.project.questions.overview import Batch, batch_of
from geoopt_gui.studies import STUDIES
from geoopt_gui.ui.latest import Latest
from geoopt_gui.ui.pages.predict.questions.batch import BatchTab, CasesTab, ListedAnswers, PlacesTab
from geoopt_gui.ui.pages.predict.questions.event import EventTab
from geoopt_gui.ui.pages.predict.questions.goal import GoalTab
from geoopt_gui.ui.pages.predict.questions.tab import QuestionTab
from geoopt_gui.ui.pages.predict.questions.what_if import WhatIfTab
from geoopt_gui.ui.plots.fit import ConfusionPlot, CoveragePlot
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets.layout import add_tab, column, framed, row, show_tabs
from geoopt_gui.ui.widgets.messages import Messages
from geoopt_gui.ui.widgets.table import FrameView
from geoopt_gui.ui.widgets.text import label
from geoopt_gui.views.questions.batch import measured_table, outside_scores_table

MOST_AT_ONCE = 5000

LEAST_HEIGHT = 280


class OutsideTestTab(QWidget):
    """Every measured target's scores, and beneath them the cases of the one that is selected."""

    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[Answers, OutsideTest] | None = None
        self.scores, self.cases, self.messages = FrameView(), FrameView(), Messages(self)
        self.coverage, self.confusion = CoveragePlot(), ConfusionPlot()
        self.scores.setSelectionBehavior(FrameView.SelectionBehavior.SelectRows)
        details = row((framed((self.coverage, 1), (self.confusion, 1)), 1), (self.cases, 1))
        note = label(_("These cases did not train the model."), "muted")
        self.setLayout(column(note, self.scores, (details, 1), gap=6))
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


class AnswerTabs(QTabWidget):
    """The answer and the questions that follow it. Only the tab in view is worked out."""

    row_chosen = Signal(int)

    def __init__(self, session: Session, answer: QWidget) -> None:
        super().__init__()
        self._session, self.answer = session, answer
        self._listed: ListedAnswers | None = None
        self._case: tuple[Answers, int, Case | None] | None = None
        self._table: object = None
        self._row = 0
        # It gives way to the matching step and the warnings, rather than push them out of view.
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.setMinimumHeight(LEAST_HEIGHT)
        self.batches: Latest[Batch | None] = Latest(session, "overview", self)

    def build(self) -> Iterator[None]:
        """The tabs, in steps like the page's own."""
        session = self._session
        self.addTab(self.answer, "")
        self.cases = add_tab(self, CasesTab(session), _("All cases"))
        yield
        prompt = _("Choose the column that gives each case's chainage, above.")
        fields = {"chainage": _("Chainage")}
        self.profile = add_tab(self, PlacesTab(session, fields, prompt), _("Profile"))
        prompt = _("Choose the two columns that give each case's coordinates, above.")
        fields = {"east": _("East"), "north": _("North")}
        self.map = add_tab(self, PlacesTab(session, fields, prompt), _("Map"))
        yield
        self.test = add_tab(self, OutsideTestTab(), _("Test"))
        yield
        self.what_if = add_tab(self, WhatIfTab(session), _("What if?"))
        yield
        self.goal = add_tab(self, GoalTab(session), _("What value do I need?"))
        self.chance = add_tab(self, EventTab(session), _("How likely?"))
        for batch_tab in (self.cases, self.profile, self.map):
            batch_tab.row_chosen.connect(self.row_chosen)
        self.cases.table.doubleClicked.connect(lambda: self.setCurrentWidget(self.answer))
        self.currentChanged.connect(self.refresh)
        self.tabBarClicked.connect(self._keep_question)
        self.batches.ready.connect(self.refresh)
        self.batches.failed.connect(session.reported)

    def hasHeightForWidth(self) -> bool:
        return False

    def show_answers(self, listed: ListedAnswers | None) -> None:
        """A sheet that is new opens as a table."""
        project, shown = self._session.project, self.currentWidget()
        table, self._listed = project.new_cases, listed
        is_sheet = table is not None and len(table.frame) > 1
        self.setTabText(0, STUDIES[project.answering_study].term(N_("Answer")))
        self.cases.show_table(listed)
        wanted: dict[QWidget, bool] = dict.fromkeys((self.cases, self.profile, self.map), is_sheet)
        wanted |= dict.fromkeys((self.what_if, self.goal, self.chance), project.model is not None)
        wanted[self.test] = bool(listed.test) if listed else is_sheet and shown is self.test
        show_tabs(self, wanted)
        if is_sheet and table is not self._table and not isinstance(shown, BatchTab):
            with QSignalBlocker(self):
                self.setCurrentWidget(self.cases)
        self._table = table

    def show_row(self, row: int) -> None:
        self._row = row
        self.refresh()

    def refresh(self) -> None:
        tab, listed, questions = self.currentWidget(), self._listed, self._session.project.questions
        if isinstance(tab, QuestionTab):
            tab.show_case(self._case_in_view(), self._row)
        elif isinstance(tab, BatchTab):
            if listed:
                request = listed.answers, questions.overview
                job = as_job(_("Working out the new cases"), lambda: batch_of(*request))
                self.batches.ask(request, job, at_once=len(listed.answers.remarks) <= MOST_AT_ONCE)
            tab.show_batch(self.batches.result if listed else None)
            tab.mark_row(self._row)
        elif listed and listed.test and tab is self.test:
            self.test.show_test(listed.answers, listed.test)

    def _case_in_view(self) -> Case | None:
        answers, row = self._listed.answers if self._listed else None, self._row
        if answers is None:
            return None
        if self._case is None or self._case[:2] != (answers, row):
            self._case = answers, row, Case.answered_in(answers, row)
        return self._case[2]

    def _keep_question(self, place: int) -> None:
        if isinstance(tab := self.widget(place), QuestionTab):
            tab.keep(self._row)
