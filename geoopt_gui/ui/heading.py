"""The line above every page."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from geoopt_gui.i18n import _
from geoopt_gui.project.history import step_between
from geoopt_gui.ui.page_list import PAGES
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets.controls import Choice, button, tool_button
from geoopt_gui.ui.widgets.layout import STRETCH, holder, row
from geoopt_gui.ui.widgets.text import label, tooltip
from geoopt_gui.views.demonstration import notice_for

NEXT = {"data": "train", "train": "results", "results": "predict"}
ANSWER_PAGES = ("results", "predict")


class Heading(QWidget):
    """The page's title, the project's badges, the chosen model, undo and redo, and Next."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._page = session, ""
        self.title, self.purpose = label(role="title", wrap=False), label(role="muted", wrap=False)
        self.purpose.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.demonstration = label(role="badge", wrap=False)
        self.demonstration.setToolTip(tooltip(_("These cases are synthetic, not measured.")))
        self.out_of_date = label(_("Model out of date"), "badge", wrap=False)
        self.out_of_date.setToolTip(
            tooltip(_("The data or settings have changed since training. Train again."))
        )
        self.model = Choice(name=_("Model"))
        self.model.setMaximumWidth(260)
        self.model.setToolTip(tooltip(_("The model that gives these results.")))
        self.model.chosen.connect(lambda model_id: session.update(chosen_id=model_id))
        self.undo, self.redo = tool_button("undo", session.undo), tool_button("redo", session.redo)
        self.next = button("", lambda: session.show_page(NEXT[self._page]), "primary")
        self.title.setMinimumHeight(self.next.sizeHint().height() + 2)
        layout = row(self.title, (self.purpose, 100), STRETCH, gap=14)
        arrows = holder(row(self.undo, self.redo, gap=0))
        for each in (self.out_of_date, self.demonstration, self.model, arrows, self.next):
            layout.addWidget(each, 0, Qt.AlignmentFlag.AlignVCenter)
        self.setLayout(layout)

    def show_for(self, page: str) -> None:
        self._page, project, entry = page, self._session.project, PAGES[page]
        self.title.setText(_(entry.title))
        self.purpose.setText(_(entry.purpose))
        self.out_of_date.setVisible(page in (*NEXT, *ANSWER_PAGES) and project.model_is_stale)
        self.demonstration.setText(notice_for(project, entry.subject))
        self.demonstration.setVisible(bool(self.demonstration.text()))
        self.model.set_options({model.id: model.name for model in project.models})
        self.model.set_key(project.chosen_id)
        self.model.setVisible(page in ANSWER_PAGES and bool(project.models))
        following = NEXT.get(page)
        is_ready = project.dataset if following == "train" else project.model
        self.next.setVisible(bool(following and is_ready))
        if following:
            self.next.setText(_("Next: {page}").format(page=_(PAGES[following].title)))
        self._show_history()

    def _show_history(self) -> None:
        history = self._session.history
        for tool, steps, text in (
            (self.undo, history.earlier, _("Undo {change} (Ctrl+Z)")),
            (self.redo, history.undone, _("Redo {change} (Ctrl+Y)")),
        ):
            tool.setEnabled(bool(steps))
            change = step_between(history.project, steps[-1] if steps else history.project)
            tool.setToolTip(text.format(change=change))
            tool.setAccessibleName(tool.toolTip())
