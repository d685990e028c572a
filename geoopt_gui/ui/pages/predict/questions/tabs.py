"""The answer, and the tabs that follow it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QSizePolicy, QTabWidget, QWidget

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import N_, _
from geoopt_gui.progress import as_job
from geoopt_gui.project.answers import Answers
from geoopt_gui.project.questions.case import Case
from geoopt_gui.project.questions.outside_test import OutsideTest, outside_test_of
from geoopt_gui.project.questions.overview import Batch, batch_of
from geoopt_gui.studies import STUDIES
from geoopt_gui.ui.latest import Latest
from geoopt_gui.ui.pages.predict.questions.batch import BatchTab, CasesTab, PlacesTab
from geoopt_gui.ui.pages.predict.questions.event import EventTab
from geoopt_gui.ui.pages.predict.questions.goal import GoalTab
from geoopt_gui.ui.pages.predict.questions.outside_test import OutsideTestTab
from geoopt_gui.ui.pages.predict.questions.tab import QuestionTab, change_questions
from geoopt_gui.ui.pages.predict.questions.what_if import WhatIfTab
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets.row_order import sort_keys
from geoopt_gui.views.answers import every_case
from geoopt_gui.views.questions.batch import grade_ranks

MOST_AT_ONCE = 5000

LEAST_HEIGHT = 280


@dataclass(frozen=True, eq=False)
class ListedAnswers:
    """Answers with what is slow to make of them: the table of all cases, and their scores."""

    answers: Answers
    columns: dict[str, Any]
    ranks: dict[str, Floats]
    test: OutsideTest | None

    @classmethod
    def of(cls, answers: Answers) -> "ListedAnswers":
        if len(answers.table.frame) == 1:
            return cls(answers, {}, {}, outside_test_of(answers))
        columns = every_case(answers)
        ranks = {header: sort_keys(it) for header, it in columns.items()}
        return cls(
            answers, columns, ranks | grade_ranks(answers, columns), outside_test_of(answers)
        )


class AnswerTabs(QTabWidget):
    """Only the tab in view is worked out and drawn."""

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
        session, answer = self._session, self.answer
        self.cases, self.test = CasesTab(session), OutsideTestTab()
        yield
        chainage = _("Choose the column that gives each case's chainage, above.")
        self.profile = PlacesTab(session, {"chainage": _("Chainage")}, chainage)
        coordinates = _("Choose the two columns that give each case's coordinates, above.")
        self.map = PlacesTab(session, {"east": _("East"), "north": _("North")}, coordinates)
        yield
        self.what_if = WhatIfTab(session)
        yield
        self.goal, self.chance = GoalTab(session), EventTab(session)
        yield
        for tab, title in (
            (answer, _("Answer")),
            (self.cases, _("All cases")),
            (self.profile, _("Profile")),
            (self.map, _("Map")),
            (self.test, _("Test")),
            (self.what_if, _("What if?")),
            (self.goal, _("What value do I need?")),
            (self.chance, _("How likely?")),
        ):
            self.addTab(tab, title)
        for batch_tab in (self.cases, self.profile, self.map):
            batch_tab.row_chosen.connect(self.row_chosen)
        self.cases.table.doubleClicked.connect(lambda: self.setCurrentWidget(answer))
        self.currentChanged.connect(self.refresh)
        self.tabBarClicked.connect(self._take_up)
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
        self.cases.colour_grades(listed.answers if listed else None)
        self.cases.show_columns(*((listed.columns, listed.ranks) if listed else ({}, {})))
        wanted: dict[QWidget, bool] = dict.fromkeys((self.cases, self.profile, self.map), is_sheet)
        wanted |= dict.fromkeys((self.what_if, self.goal, self.chance), project.model is not None)
        wanted[self.test] = bool(listed.test) if listed else is_sheet and shown is self.test
        with QSignalBlocker(self):
            for tab, is_wanted in wanted.items():
                self.setTabVisible(self.indexOf(tab), is_wanted)
            is_new = is_sheet and table is not self._table and not isinstance(shown, BatchTab)
            self.setCurrentWidget(
                self.cases if is_new else shown if wanted.get(shown) else self.answer
            )
        self._table = table

    def show_row(self, row: int) -> None:
        self._row = row
        self.refresh()

    def refresh(self) -> None:
        tab, listed, questions = self.currentWidget(), self._listed, self._session.project.questions
        if isinstance(tab, QuestionTab):
            tab.show_case(self._case_in_view(), self._row, questions)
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

    def _take_up(self, place: int) -> None:
        """A question that the user opens is saved and exported, for the case in view."""
        if isinstance(tab := self.widget(place), QuestionTab):
            saved = getattr(self._session.project.questions, tab.field)
            change_questions(self._session, row=self._row, **{tab.field: saved or tab.blank})
