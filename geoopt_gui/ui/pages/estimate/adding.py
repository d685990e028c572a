"""Adding one station to the case table."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialog, QWidget

from geoopt_gui.api.library import with_station
from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem
from geoopt_gui.project.new_face import NewFace, TypedStation
from geoopt_gui.ui import documents
from geoopt_gui.ui.forms import SettingsForm
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets.controls import button
from geoopt_gui.ui.widgets.layout import STRETCH, Card, column, row
from geoopt_gui.ui.widgets.text import label


def add_case(
    session: Session,
    add: Callable[[Dataset | None], Dataset],
    on_added: Callable[[], object] = lambda: None,
    on_failed: Callable[[Problem], object] | None = None,
) -> None:
    """If the table changes meanwhile, the case is added to the changed one."""
    earlier = session.project.dataset

    def take(dataset: Dataset) -> None:
        if session.project.dataset is not earlier:
            return add_case(session, add, on_added, on_failed)
        session.edit(lambda project: project.with_dataset(dataset))
        message = _("The station is in the case table, and now counts in the estimate.")
        session.report(Problem("case-added", message, "notice"))
        on_added()
        return None

    session.run_beside(documents.checked(lambda: add(earlier)), take, on_failed)


class StationDialog(QDialog):
    """A mined face and the parameters that were measured over it."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self.setWindowTitle(_("Add a station"))
        measured = TypedStation.model_fields.keys() - NewFace.model_fields.keys()
        self.face = SettingsForm(NewFace())
        self.parameters = SettingsForm(
            TypedStation(), omit=TypedStation.model_fields.keys() - measured
        )
        self.error, self.add = label(role="error"), button(_("Add"), self._add, "primary")
        cancel = button(_("Cancel"), self.reject)
        hint = label(_("Leave out what was not measured."), "muted")
        cards = (
            Card(_("The face"), self.face),
            Card(_("Measured parameters"), self.parameters, hint, STRETCH),
        )
        layout = column(row(*cards), row((self.error, 1), self.add, cancel))
        layout.setContentsMargins(12, 12, 12, 12)
        self.setLayout(layout)
        self.setMinimumWidth(760)

    def _add(self) -> None:
        if not (self.face.errors or self.parameters.errors):
            face = self.face.settings
            values = face.values() | self.parameters.settings.values()
            self.add.setEnabled(False)
            add_case(
                self._session,
                lambda it: with_station(it, face.name, values),
                self.accept,
                self._refuse,
            )

    def _refuse(self, problem: Problem) -> None:
        self.error.setText(problem.message)
        self.add.setEnabled(True)
