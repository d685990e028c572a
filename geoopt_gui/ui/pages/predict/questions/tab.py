"""What the tabs that ask about one case share."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Generic, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLayout, QLineEdit, QStackedLayout, QWidget

from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.progress import Job
from geoopt_gui.project.question_setup import Questions
from geoopt_gui.project.questions.case import Case
from geoopt_gui.studies.study import long_title
from geoopt_gui.ui.forms import typed_number
from geoopt_gui.ui.latest import Latest
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets.controls import Choice
from geoopt_gui.ui.widgets.layout import EmptyState, holder
from geoopt_gui.ui.widgets.messages import Messages
from geoopt_gui.ui.widgets.text import restyle
from geoopt_gui.views.answers import title_of
from geoopt_gui.views.numbers import number

Question = TypeVar("Question")
Answer = TypeVar("Answer")


def change_questions(session: Session, **changes: Any) -> None:
    session.edit(lambda project: replace(project, questions=replace(project.questions, **changes)))


class NumberBox(QLineEdit):
    """A number that may be left empty, for the default that is shown in grey."""

    entered = Signal(object)
    refused = Signal(Problem)

    def __init__(self, name: str, width: int = 70) -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignRight)
        self.setAccessibleName(name)
        self.setFixedWidth(width)
        self.editingFinished.connect(self._take)

    def show_value(self, value: float | None, default: float = math.nan) -> None:
        restyle(self, "invalid", False)
        self.setPlaceholderText(number(default))
        if not self.isModified():
            self.setText("" if value is None else number(value, 10))

    def _take(self) -> None:
        if not self.isModified():
            return
        self.setModified(False)
        try:
            self.entered.emit(float(typed_number(self.text())) if self.text().strip() else None)
        except ProblemError as error:
            restyle(self, "invalid", True)
            self.refused.emit(error.problem)


class QuestionTab(QWidget, Generic[Question, Answer]):
    """Shows one question of the project for one case, and works out its answer.

    `field` names the question among the project's, and `blank` is one that is not yet set up.
    """

    field: str
    blank: Question

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.latest: Latest[Answer] = Latest(session, self.field, self)
        self.target = Choice()
        self.failure, self.messages = Messages(self, leading=True), Messages(self)
        self.target.setAccessibleName(_("Target"))
        self.case: Case | None = None
        self._row = 0
        self.question: Question
        self.latest.ready.connect(self.show_answer)
        self.latest.failed.connect(self.fail)

    def lay_out(self, layout: QLayout) -> None:
        prompt = _("Type a whole case on the left, or load a sheet of them.")
        self._states = QStackedLayout(self)
        self._states.addWidget(EmptyState(_("No case yet"), prompt))
        self._states.addWidget(holder(layout))

    def show_case(self, case: Case | None, row: int, questions: Questions) -> None:
        self.case, self._row = case, row
        self._states.setCurrentIndex(case is not None)
        if case is None:
            self.latest.forget()
            self.tell((), "")
            return
        self.question = self.adapted(case, getattr(questions, self.field))
        self.target.set_options({it.name: title_of(it, case.study) for it in case.targets})
        self.show_question(case, self.question)
        if self.latest.ask((case, self.question), self.answering(case, self.question)):
            self.clear()
            self.tell((), _("Working it out…"))

    def change(self, **changes: Any) -> None:
        question = replace(self.question, **changes)  # type: ignore[type-var]
        change_questions(self.session, row=self._row, **{self.field: question})

    def tell(self, problems: Iterable[Problem], note: str) -> None:
        self.failure.clear()
        self.messages.show_problems(
            [*problems, *([Problem("note", note, "notice")] if note else [])]
        )

    def fail(self, problem: Problem) -> None:
        self.clear()
        is_prompt = problem.code == "no-value"
        self.messages.clear()
        self.failure.show_problems([replace(problem, severity="notice") if is_prompt else problem])

    def number_box(self, name: str, width: int = 70) -> NumberBox:
        box = NumberBox(name, width)
        box.refused.connect(self._refuse)
        return box

    def _refuse(self, problem: Problem) -> None:
        """The answer in view is not for what was typed."""
        self.latest.forget()
        self.fail(problem)

    def adapted(self, case: Case, question: Question | None) -> Question:
        raise NotImplementedError

    def answering(self, case: Case, question: Question) -> Job[Answer]:
        raise NotImplementedError

    def show_question(self, case: Case, question: Question) -> None:
        raise NotImplementedError

    def show_answer(self, answer: Answer) -> None:
        raise NotImplementedError

    def clear(self) -> None:
        raise NotImplementedError


def input_titles(case: Case, numbers_only: bool = False) -> dict[str, str]:
    return {
        name: long_title(it.variable, case.study)
        for name, it in case.adjustables.items()
        if not (numbers_only and it.variable.levels)
    }
