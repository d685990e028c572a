"""What is to be predicted. It stays in view, since a guessed target may lie far to the right."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from geoopt_gui.dataset.audit.questions import Answer
from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.i18n import _, prose
from geoopt_gui.ui import dialogs
from geoopt_gui.ui.plots.plot import shortened
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.table_edits import TableEdits
from geoopt_gui.ui.widgets.controls import button
from geoopt_gui.ui.widgets.layout import clear, row
from geoopt_gui.ui.widgets.notices import Notice
from geoopt_gui.ui.widgets.text import caption, label, restyle, tooltip
from geoopt_gui.views.dataset import target_summary

LONGEST_LIST, LONGEST_ANSWER = 80, 26


class TargetPanel(QWidget):
    """A line that names the targets and their kind, with a menu to choose others."""

    def __init__(self, edits: TableEdits) -> None:
        super().__init__()
        self._edits = edits
        self.names, self.menu = label(wrap=False), QMenu(self)
        self.further = QMenu(_("Predict several"), self)
        self.choose = button(_("Choose"), lambda: None)
        self.choose.setMenu(self.menu)
        self.menu.aboutToShow.connect(self._fill_menu)
        self._dataset: Dataset | None = None
        title = label(_("To predict"), "heading", wrap=False)
        self.setLayout(row(title, self.names, self.choose))

    def show_dataset(self, dataset: Dataset) -> None:
        self._dataset, names = dataset, target_summary(dataset)
        self.names.setText(shortened(names, LONGEST_LIST) or _("Nothing yet."))
        self.names.setToolTip(tooltip(names))
        restyle(self.names, "role", "" if names else "error")
        restyle(self.choose, "kind", "" if names else "primary")

    def _fill_menu(self) -> None:
        self.menu.clear()
        self.further.clear()
        self.menu.addMenu(self.further)
        self.menu.addSeparator()
        for role in self._dataset.roles if self._dataset else ():
            is_target, text = role.role == "target", caption(shortened(role.header))
            toggle = partial(self._change, role.header, "ignored" if is_target else "target")
            for action in (
                self.menu.addAction(text, partial(self._predict_only, role.header)),
                self.further.addAction(text, toggle),
            ):
                action.setCheckable(True)
                action.setChecked(is_target)

    def _predict_only(self, header: str) -> None:
        self._edits.apply(lambda dataset: dataset.with_target(header))

    def _change(self, header: str, role: str) -> None:
        self._edits.apply(lambda dataset: dataset.with_role(header, role=role))


class QuestionBar(QWidget):
    """The first question that the table leaves open, with a button for each answer."""

    def __init__(self, edits: TableEdits) -> None:
        super().__init__()
        self._edits = edits
        self._line = row()
        self.notice = Notice()
        self.setLayout(self._line)

    def show_dataset(self, dataset: Dataset) -> None:
        clear(self._line)
        for question in dataset.questions[:1]:
            actions = (
                (shortened(answer.text, LONGEST_ANSWER), partial(self._answer, answer))
                for answer in question.answers
            )
            self.notice = Notice(question.text, "warning", *actions)
            self._line.addWidget(self.notice)

    def _answer(self, answer: Answer) -> None:
        self._edits.apply(lambda dataset: dataset.with_answer(answer))


def once_target_is_settled(session: Session, go_on: Callable[[], object]) -> None:
    """Where the target or its kind is only a guess, ask first. The answer stays in the project."""
    dataset = session.project.dataset
    questions = dataset.questions if dataset else ()
    question = next((it for it in questions if it.decides_target), None)
    if question is None:
        go_on()
        return
    answers = {answer.text: answer for answer in question.answers}
    text = prose([question.text, _("For any other choice, cancel and go to the Data page.")])
    chosen = dialogs.ask(text, {it: caption(it) for it in answers})
    if chosen is not None:
        session.table_edits.apply(lambda old: old.with_answer(answers[chosen]))
        session.table_edits.then(lambda: once_target_is_settled(session, go_on))
