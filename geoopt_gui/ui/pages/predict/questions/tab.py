"""What the tabs that ask about one case share."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Generic, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLayout, QLineEdit, QWidget

from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.progress import Job
from geoopt_gui.project.questions.case import Case
from geoopt_gui.project.questions.inputs import Adjustable
from geoopt_gui.studies.study import long_title
from geoopt_gui.ui.forms import typed_number
from geoopt_gui.ui.latest import Latest
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets.controls import Choice
from geoopt_gui.ui.widgets.layout import Card, EmptyState, clear, column, holder, row, stacked
from geoopt_gui.ui.widgets.messages import Messages
from geoopt_gui.ui.widgets.symbols import symbol_label
from geoopt_gui.ui.widgets.text import label, restyle, tooltip
from geoopt_gui.views.answers import title_of
from geoopt_gui.views.numbers import number
from geoopt_gui.views.questions.case import Headline

# In pixels of ordinary type.
WIDEST_IN_LARGE_TYPE = 112
Question = TypeVar("Question")
Answer = TypeVar("Answer")


class Headlines(Card):
    """Answers side by side. One with a caveat is in the colour of warnings."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: Sequence[Headline] = ()
        self._row = row(gap=14)
        self.body.addLayout(self._row)
        self.body.setContentsMargins(14, 6, 14, 6)
        self.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + 48)

    def show_lines(self, lines: Sequence[Headline]) -> None:
        self.lines = lines
        clear(self._row)
        for line in lines:
            is_short = self.fontMetrics().horizontalAdvance(line.text) <= WIDEST_IN_LARGE_TYPE
            value = symbol_label(line.text, "value" if is_short else "heading")
            value.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            value.setToolTip(tooltip(line.title))
            restyle(value, "disputed", bool(line.caveat))
            parts = label(line.title, "muted"), (value, 1), label(line.caveat, "warning")
            self._row.addLayout(column(*parts, gap=0), 1)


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
    `adapt` fits a question to the case in view, and `work_out` answers it.
    """

    def __init__(
        self,
        session: Session,
        field: str,
        blank: Question,
        adapt: Callable[[Case, Question], Question],
        work_out: Callable[[Case, Question], Job[Answer]],
    ) -> None:
        super().__init__()
        self.session, self.question = session, blank
        self._field, self._blank, self._adapt, self._work_out = field, blank, adapt, work_out
        self.latest: Latest[Answer] = Latest(session, field, self)
        self.target = Choice(name=_("Target"))
        self.failure, self.messages = Messages(self, leading=True), Messages(self)
        self.case: Case | None = None
        self._row = 0
        self.latest.ready.connect(self.show_answer)
        self.latest.failed.connect(self.fail)

    def lay_out(self, layout: QLayout) -> None:
        prompt = _("Type a whole case on the left, or load a sheet of them.")
        self._states = stacked(self, EmptyState(_("No case yet"), prompt), holder(layout))

    def show_case(self, case: Case | None, row: int) -> None:
        self.case, self._row = case, row
        self._states.setCurrentIndex(case is not None)
        if case is None:
            self.latest.forget()
            self.failure.clear()
            self.messages.clear()
            return
        self.question = self._adapt(case, self._saved())
        self.target.set_options({it.name: title_of(it, case.study) for it in case.targets})
        self.show_question(case, self.question)
        if self.latest.ask((case, self.question), self._work_out(case, self.question)):
            self.clear()
            self.tell((), _("Working it out…"))

    def keep(self, row: int) -> None:
        """A question that the user opens is saved and exported, for the case in view."""
        change_questions(self.session, row=row, **{self._field: self._saved()})

    def change(self, **changes: Any) -> None:
        question = replace(self.question, **changes)  # type: ignore[type-var]
        change_questions(self.session, row=self._row, **{self._field: question})

    def tell(self, problems: Iterable[Problem], note: str) -> None:
        self.failure.clear()
        self.messages.show_problems([*problems, Problem("note", note, "notice")])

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

    def _saved(self) -> Question:
        return getattr(self.session.project.questions, self._field) or self._blank

    def show_question(self, case: Case, question: Question) -> None:
        raise NotImplementedError

    def show_answer(self, answer: Answer) -> None:
        raise NotImplementedError

    def clear(self) -> None:
        raise NotImplementedError


def input_titles(case: Case, inputs: Mapping[str, Adjustable]) -> dict[str, str]:
    return {name: long_title(it.variable, case.study) for name, it in inputs.items()}
