"""Type a case or load many, and read the answers."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QBoxLayout

from geoopt_gui.i18n import N_, _
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.progress import Job
from geoopt_gui.project.answers import Answers, Predictor, answering, answering_file
from geoopt_gui.project.predicted_face import predicted_face
from geoopt_gui.project.project import Project
from geoopt_gui.studies import STUDIES
from geoopt_gui.studies.subsidence import SUBSIDENCE
from geoopt_gui.tables.sheet import Table
from geoopt_gui.ui import exports
from geoopt_gui.ui.latest import Latest
from geoopt_gui.ui.pages.ground.sending import send_prediction
from geoopt_gui.ui.pages.level_choice import LevelChoice
from geoopt_gui.ui.pages.page import Page
from geoopt_gui.ui.pages.predict.cards import Cards
from geoopt_gui.ui.pages.predict.case_form import CasePanel
from geoopt_gui.ui.pages.predict.details import Details
from geoopt_gui.ui.pages.predict.matching import MatchingCard
from geoopt_gui.ui.pages.predict.questions.batch import ListedAnswers
from geoopt_gui.ui.pages.predict.questions.tabs import AnswerTabs
from geoopt_gui.ui.pages.predict.standard_panel import open_standard
from geoopt_gui.ui.widgets.controls import Choice, button
from geoopt_gui.ui.widgets.layout import (
    STRETCH,
    EmptyState,
    column,
    holder,
    row,
    scrolling,
    stacked,
)
from geoopt_gui.ui.widgets.messages import Messages
from geoopt_gui.ui.widgets.text import label
from geoopt_gui.views.report import has_results

# One case among so few known ones is answered at once, without waiting for the worker.
MOST_KNOWN_ROWS_AT_ONCE = 2000
ASKED_BY_MATCHING = "missing-input", "unmatched-input"


class PredictPage(Page):
    """The new cases on the left, and the chosen model's answers on the right."""

    def build(self) -> Iterator[None]:
        session = self.session
        self.latest: Latest[ListedAnswers] = Latest(session, "answers", self)
        self._loaded: Answers | None = None
        self._row = 0
        self._asked: tuple[Table | None, int] = None, 0
        self.case, self.cards, self.details = CasePanel(session), Cards(session), Details(session)
        yield
        self.heading, self.level = label(role="heading"), LevelChoice(session)
        self.study = Choice(_checkable_studies())
        self.export = button(_("Export…"), lambda: exports.workbook(session))
        self.send = button(_("Send to ground movement"), self._send, "primary")
        self.marks, self.notices, self.untrained = Messages(self), Messages(self), Messages(self)
        self.matching = MatchingCard(session)
        answer = scrolling(holder(column(self.cards, (self.details, 1), gap=8)))
        yield
        self.tabs = AnswerTabs(session, answer)
        yield from self.tabs.build()
        yield
        controls = row((self.heading, 1), self.study, self.level, self.export, self.send)
        results = column(controls, self.matching, (self.tabs, 1), gap=6)
        self._stack = stacked(
            self, holder(self._empty_state()), holder(row(self.case, (results, 1), gap=12))
        )
        self.study.chosen.connect(self._set_study)
        self.case.file_wanted.connect(self.open_dropped)
        self.tabs.row_chosen.connect(self._show_row)
        self.latest.ready.connect(self._show)
        self.latest.failed.connect(self._fail)
        self.latest.stopped.connect(self._stopped)

    @property
    def answers(self) -> Answers | None:
        return self.latest.result.answers if self.latest.result else None

    def refresh(self) -> None:
        project = self.session.project
        predictor, table = Predictor.of(project), project.new_cases
        self._stack.setCurrentIndex(
            bool(predictor.inputs or project.dataset or predictor.study.check)
        )
        if (asked := (table, project.questions.row)) != self._asked:
            self._asked, self._row = asked, project.questions.row
        if (predictor, table) == self.latest.request:
            if self.answers:
                self._show_case(self.answers)
            return
        self.case.set_cases(predictor, table)
        self.details.set_cases(predictor, table)
        self._show_controls(project)
        if table is None:
            self.latest.forget()
            self._show(None)
            return
        job = _answering(predictor, table, self._loaded or self.answers)
        at_once = len(table.frame) == 1 and _known_rows(project) <= MOST_KNOWN_ROWS_AT_ONCE
        self._loaded = None
        self.latest.ask((predictor, table), job, at_once)
        if not at_once:
            self._show(None, _("Working out the new cases…"))

    def open_dropped(self, path: Path) -> None:
        if self._stack.currentIndex() == 0:
            self.session.open_file(path)
        else:
            job = answering_file(Predictor.of(self.session.project), path)
            self.session.run(job, self._take_loaded, on_failed=self._fail)

    def _empty_state(self) -> QBoxLayout:
        session = self.session
        self.empty = EmptyState(
            _("Nothing to predict from yet"),
            _("Open a table of known cases and train on it. Then type a new case here."),
            (_("Open a table…"), session.open_table),
            (_("Train from a grading standard…"), lambda: open_standard(session)),
        )
        self.first_study = Choice({"": _("Choose a study"), **_checkable_studies()})
        self.first_study.chosen.connect(self._set_study)
        offer = label(_("Or, with no table, use a classical check alone:"), "muted", wrap=False)
        return column(
            STRETCH, self.empty, row(STRETCH, offer, self.first_study, STRETCH), STRETCH, gap=24
        )

    def _set_study(self, key: str) -> None:
        self.first_study.set_key("")
        if key and key != self.session.project.study:
            self.session.update(study=key, new_cases=None)

    def _show_controls(self, project: Project) -> None:
        self.level.show_level(project.level)
        targets = project.model.cases.targets if project.model else ()
        self.level.setVisible(any(not target.levels for target in targets))
        self.send.setVisible(project.answering_study == SUBSIDENCE.key and bool(targets))
        self.study.set_key(project.study)
        self.study.setVisible(not (project.dataset or project.models))
        self.export.setVisible(has_results(project))
        untrained = _("No model is trained yet, so only answers that need none are shown.")
        train = _("Go to Train"), lambda: self.session.show_page("train")
        self.untrained.say(
            untrained if project.dataset and not project.model else "", "notice", train
        )

    def _take_loaded(self, answers: Answers) -> None:
        self._loaded = answers
        self.session.edit(lambda project: project.with_new_cases(answers.table))

    def _fail(self, problem: Problem) -> None:
        self.notices.show_problems([problem])

    def _stopped(self) -> None:
        self.heading.setText(_("Stopped. Load the cases again, or type one."))

    def _show(self, listed: ListedAnswers | None, status: str = "") -> None:
        answers = listed.answers if listed else None
        self.matching.show_matching(answers.matching if answers else None)
        asked = () if self.matching.isHidden() else ASKED_BY_MATCHING
        problems = answers.problems if answers else ()
        self.notices.show_problems([it for it in problems if it.code not in asked])
        self.export.setEnabled(answers is not None)
        self.tabs.show_answers(listed)
        self._show_case(answers)
        if answers is None:
            self.heading.setText(
                status or Predictor.of(self.session.project).study.term(N_("The new case"))
            )

    def _show_row(self, row: int) -> None:
        if row != self._row:
            self._row = row
            self._show_case(self.answers)

    def _show_case(self, answers: Answers | None) -> None:
        table = self.session.project.new_cases
        row = self._row = self._row if table is not None and self._row < len(table.frame) else 0
        self.tabs.show_row(row)
        similar = self.details.show_case(answers, row)
        self.case.show_case(answers, row)
        self.cards.show_case(Predictor.of(self.session.project), answers, row, similar)
        self.marks.say(answers.remarks[row] if answers else "", "warning")
        estimates = answers.estimates if answers else ()
        self.send.setEnabled(any(np.isfinite(estimate.values[row]) for estimate in estimates))
        if answers:
            self.heading.setText(_case_title(answers, row))

    def _send(self) -> None:
        try:
            if self.answers and (face := predicted_face(self.answers, self._row)):
                send_prediction(self.session, self.send, face)
        except ProblemError as error:
            self.session.report(error.problem)


def _answering(predictor: Predictor, table: Table, earlier: Answers | None) -> Job[ListedAnswers]:
    answers = yield from answering(predictor, table, earlier)
    return ListedAnswers.of(answers)


def _checkable_studies() -> dict[str, str]:
    return {key: _(study.title) for key, study in STUDIES.items() if study.check}


def _known_rows(project: Project) -> int:
    return len(project.dataset.table.frame) if project.dataset else 0


def _case_title(answers: Answers, row: int) -> str:
    name, count = answers.values.names[row], len(answers.table.frame)
    if count == 1:
        return name or answers.predictor.study.term(N_("The new case"))
    text = _("Case {number} of {count}: {name}") if name else _("Case {number} of {count}")
    return text.format(number=row + 1, count=count, name=name)
