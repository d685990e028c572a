"""What is to be predicted. It stays in view, since a guessed target may lie far to the right."""

from functools import partial

from PySide6.QtWidgets import QMenu

from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.i18n import _, name_list
from geoopt_gui.ui.plots.plot import shortened
from geoopt_gui.ui.table_edits import TableEdits
from geoopt_gui.ui.widgets.controls import button
from geoopt_gui.ui.widgets.layout import Card, row
from geoopt_gui.ui.widgets.text import caption, label, restyle

LONGEST_LIST = 90


class TargetPanel(Card):
    def __init__(self, edits: TableEdits) -> None:
        super().__init__()
        self._edits = edits
        self.names, self.menu = label(), QMenu(self)
        self.choose = button(_("Choose"), lambda: None)
        self.choose.setMenu(self.menu)
        self.body.addLayout(row((label(_("To predict"), "heading"), 1), self.choose))
        self.body.addWidget(self.names)
        self.body.setSpacing(2)

    def show_dataset(self, dataset: Dataset) -> None:
        names = name_list(target.title for target in dataset.assembly.targets)
        self.names.setText(shortened(names, LONGEST_LIST) or _("Nothing yet."))
        restyle(self.names, "role", "" if names else "error")
        restyle(self.choose, "kind", "" if names else "primary")
        for action in self.menu.actions():
            self.menu.removeAction(action)
            action.deleteLater()
        for role in dataset.roles:
            is_target = role.role == "target"
            change = partial(self._change, role.header, "ignored" if is_target else "target")
            action = self.menu.addAction(caption(shortened(role.header)), change)
            action.setCheckable(True)
            action.setChecked(is_target)

    def _change(self, header: str, role: str) -> None:
        self._edits.apply(lambda dataset: dataset.with_role(header, role=role))
