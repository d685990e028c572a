"""The cover and the chapters of a Word report."""

import math
from collections.abc import Sequence

from PySide6.QtWidgets import QApplication, QCheckBox, QDialog, QGridLayout

from geoopt_gui.i18n import _
from geoopt_gui.project.report import CHAPTERS, ReportChoices
from geoopt_gui.ui.forms import SettingsForm
from geoopt_gui.ui.widgets.controls import button
from geoopt_gui.ui.widgets.layout import STRETCH, Card, column, row
from geoopt_gui.ui.widgets.text import caption, label

_MOST_IN_A_COLUMN = 13


class ReportDialog(QDialog):
    """Asks what the cover says, and which of the `offered` chapters the report has."""

    def __init__(self, earlier: ReportChoices, offered: Sequence[str]) -> None:
        super().__init__(QApplication.activeWindow())
        self._earlier = earlier
        self.setWindowTitle(_("Export a Word report"))
        self.cover = SettingsForm(earlier.cover)
        self.cover.editors["date"].setPlaceholderText(_("Today"))
        self.cover.setMinimumWidth(440)
        self.ticks = {key: QCheckBox(caption(_(CHAPTERS[key]))) for key in offered}
        grid, columns = QGridLayout(), math.ceil(len(offered) / _MOST_IN_A_COLUMN)
        for place, (key, tick) in enumerate(self.ticks.items()):
            tick.setChecked(key not in earlier.left_out)
            across, down = divmod(place, math.ceil(len(offered) / columns))
            grid.addWidget(tick, down, across)
        self.write = button(_("Write the report…"), self.accept, "primary")
        self.write.setDefault(True)
        kept = label(_("The cover and the ticks are kept in the project."), "muted")
        always = label(_("Every report opens with its findings."), "muted")
        cards = (
            Card(_("Cover"), self.cover, STRETCH, kept),
            Card(_("Chapters"), grid, STRETCH, always),
        )
        layout = column(row(*cards), row(STRETCH, self.write, button(_("Close"), self.reject)))
        layout.setContentsMargins(12, 12, 12, 12)
        self.setLayout(layout)

    @property
    def choices(self) -> ReportChoices:
        """A chapter that was not offered stays as it was."""
        ticked = {key: key not in self._earlier.left_out for key in CHAPTERS}
        ticked |= {key: tick.isChecked() for key, tick in self.ticks.items()}
        cover = {name: editor.text() for name, editor in self.cover.editors.items()}
        return self._earlier.changed(cover, [key for key, it in ticked.items() if not it])
