"""Appending cases and reloading the file, and the report of what came of it."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QApplication, QBoxLayout, QDialog, QWidget

from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.dataset.new_cases import Matching
from geoopt_gui.dataset.roles import Matches
from geoopt_gui.dataset.updates.appending import append_matching, appended
from geoopt_gui.dataset.updates.reloading import reloading
from geoopt_gui.dataset.updates.update import Update
from geoopt_gui.i18n import _
from geoopt_gui.progress import as_job, finish
from geoopt_gui.tables.reading import open_table, table_from_text
from geoopt_gui.tables.sheet import Table
from geoopt_gui.ui.pages.data.problem_list import ProblemList
from geoopt_gui.ui.pages.predict.matching import MatchingForm
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets.controls import button
from geoopt_gui.ui.widgets.layout import STRETCH, Item, column, holder, row, scrolling
from geoopt_gui.ui.widgets.text import label

DIALOG_WIDTH, LIST_HEIGHT = 520, 260


class UpdateReport(QDialog):
    """What an update did. It can stay open while the user attends to the cells that it names."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("GeoOpt")
        self.summary, self.problems = label(), ProblemList()
        self.problems.setMinimumHeight(LIST_HEIGHT)
        close = button(_("Close"), self.accept, "primary")
        close.setDefault(True)
        hint = label(_("Undo takes all of it back."), "muted")
        self.setLayout(_padded(self.summary, (self.problems, 1), row((hint, 1), close)))
        self.setMinimumWidth(DIALOG_WIDTH)

    def show_update(self, update: Update) -> None:
        self.summary.setText(update.summary)
        self.problems.show_problems(update.problems)
        self.problems.setVisible(bool(update.problems))
        self.adjustSize()
        self.show()


class AppendMatching(QDialog):
    """A dialog that asks which new columns are the table's, where their names do not tell."""

    def __init__(self, parent: QWidget, matching: Matching) -> None:
        super().__init__(parent)
        self.setWindowTitle("GeoOpt")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.form = MatchingForm()
        self.append = button(_("Append"), self.accept, "primary")
        self.append.setDefault(True)
        self.form.changed.connect(self.append.setEnabled)
        self.form.show_matching(matching)
        question = label(_("Which column of the new rows holds each of these?"), "heading")
        buttons = row(STRETCH, button(_("Cancel"), self.reject), self.append)
        self.setLayout(_padded(question, scrolling(holder(column(self.form, STRETCH))), buttons))
        self.setMinimumWidth(DIALOG_WIDTH)


class Updates(QObject):
    """The commands that bring the table up to date. Each is one step of undo."""

    def __init__(self, session: Session, page: QWidget) -> None:
        super().__init__(page)
        self._session, self._page = session, page
        self._pending: list[Update] = []
        self.report = UpdateReport(page)
        self.matching: AppendMatching | None = None
        session.table_edits.applied.connect(self._report)
        session.replaced.connect(self.report.hide)

    def append_file(self) -> None:
        if path := self._session.choose_file(_("Open the cases to append")):
            self._append_from(lambda: finish(open_table(path)))

    def append_pasted(self) -> None:
        text = QApplication.clipboard().text()
        self._append_from(lambda: table_from_text(text))

    def reload(self) -> None:
        source = Path(self._session.project.source)
        path = source if source.is_file() else self._session.choose_file(_("Find the table's file"))
        if path:
            self._apply(lambda dataset: finish(reloading(dataset, path)))

    def _append_from(self, read: Callable[[], Table]) -> None:
        if dataset := self._session.project.dataset:
            job = as_job(
                _("Checking the table"), lambda: (it := read(), append_matching(dataset, it))
            )
            self._session.run_beside(job, lambda found: self._take_rows(*found))

    def _take_rows(self, table: Table, matching: Matching) -> None:
        def append(matches: Matches) -> None:
            self._apply(lambda dataset: appended(dataset, table, matches))

        if not (matching.titles and matching.headers):
            append({})
            return
        dialog = self.matching = AppendMatching(self._page, matching)
        dialog.accepted.connect(lambda: append(dialog.form.matches))
        dialog.open()

    def _apply(self, make: Callable[[Dataset], Update]) -> None:
        def change(dataset: Dataset) -> Dataset:
            self._pending.append(update := make(dataset))
            return update.dataset

        self._session.table_edits.apply(change, slow=True)

    def _report(self, dataset: Dataset) -> None:
        while self._pending:
            if (update := self._pending.pop(0)).dataset is dataset:
                self.report.show_update(update)


def _padded(*items: Item) -> QBoxLayout:
    layout = column(*items)
    layout.setContentsMargins(16, 14, 16, 14)
    return layout
