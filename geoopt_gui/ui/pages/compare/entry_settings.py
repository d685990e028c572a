"""The tab in which an entry of the comparison gets settings of its own."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Cases
from geoopt_gui.learning.comparison.entrants import COMMON, cases_for
from geoopt_gui.learning.comparison.record import Entrant
from geoopt_gui.learning.settings import TrainingSettings
from geoopt_gui.problems import ProblemError
from geoopt_gui.project.entrants import with_entry_settings
from geoopt_gui.ui.pages.train.panels import SettingsPanels
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets.controls import Choice, button
from geoopt_gui.ui.widgets.layout import column, row, scrolling
from geoopt_gui.ui.widgets.text import label


class EntrySettingsTab(QWidget):
    """The Train page's panels, for one ticked entry at a time."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._entrants: dict[str, Entrant] = {}
        self.entry, self.panels, self._note = Choice(), SettingsPanels(), label(role="muted")
        self.entry.setAccessibleName(_("Entry"))
        self.restore = button(_("Restore its usual settings"), lambda: self._set(None))
        self.entry.chosen.connect(self._show_entry)
        self.panels.edited.connect(self._set)
        top = row(self.entry, (self._note, 1), self.restore)
        self.setLayout(column(top, (scrolling(self.panels), 1), gap=6))

    def draw(self, cases: Cases, entrants: Sequence[Entrant]) -> None:
        self._cases, self._entrants = cases, {it.key: it for it in entrants if it.settings}
        self.entry.set_options({key: entrant.title for key, entrant in self._entrants.items()})
        self._show_entry()

    def _show_entry(self) -> None:
        entrant = self._entrants.get(self.entry.key)
        for widget in (self.entry, self.panels, self.restore):
            widget.setVisible(entrant is not None)
        if entrant is None or entrant.settings is None:
            self._note.setText(_("Tick a method to give it settings of its own."))
            return
        self._note.setText(_("For this entry only. All entries share the seed and the folds."))
        self.restore.setEnabled(entrant.edited)
        try:
            self.panels.set_project(cases_for(entrant, self._cases), entrant.settings)
        except ProblemError as error:
            self._note.setText(error.problem.message)
            self.panels.hide()
            return
        for name in COMMON:
            self.panels.validation.editors[name].setEnabled(False)

    def _set(self, settings: TrainingSettings | None) -> None:
        key = self.entry.key
        self._session.edit(lambda project: with_entry_settings(project, key, settings))
