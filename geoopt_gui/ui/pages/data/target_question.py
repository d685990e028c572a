"""The question that must be answered before any training."""

from collections.abc import Callable

from geoopt_gui.i18n import _, prose
from geoopt_gui.ui import dialogs
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets.text import caption


def once_target_is_settled(session: Session, go_on: Callable[[], object]) -> None:
    """Where the target or its kind is only a guess, ask first. The answer stays in the project."""
    dataset = session.project.dataset
    question = (
        next((it for it in dataset.questions if it.decides_target), None) if dataset else None
    )
    if question is None:
        go_on()
        return
    answers = {answer.text: answer for answer in question.answers}
    text = prose([question.text, _("For any other choice, cancel and go to the Data page.")])
    chosen = dialogs.ask(text, {it: caption(it) for it in answers})
    if chosen is not None:
        session.table_edits.apply(lambda old: old.with_answer(answers[chosen]))
        session.table_edits.then(lambda: once_target_is_settled(session, go_on))
