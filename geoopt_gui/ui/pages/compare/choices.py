"""The panel in which methods and baselines are ticked."""

from collections.abc import Mapping

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout

from geoopt_gui.i18n import _
from geoopt_gui.learning.comparison.baselines import BASELINES
from geoopt_gui.learning.comparison.record import OWN, USUAL, CompareSettings, Comparison, title_of
from geoopt_gui.learning.methods import METHODS
from geoopt_gui.ui.forms import SettingsForm
from geoopt_gui.ui.widgets.controls import button
from geoopt_gui.ui.widgets.layout import STRETCH, Card, row
from geoopt_gui.ui.widgets.text import caption, label, tooltip


class Choices(Card):
    """A box to tick for each method and baseline, and the comparison's settings."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.boxes: dict[str, QCheckBox] = {}
        self.form = SettingsForm(CompareSettings())
        methods = {key: _(method.summary) for key, method in METHODS.items()}
        self._add_group(_("Methods"), methods | {OWN: _("The Train page's settings as they are.")})
        self._add_group(_("Baselines"), {key: _(each.summary) for key, each in BASELINES.items()})
        self.body.addWidget(self.form)
        self.body.addWidget(label(_("Every method uses the Train page's hidden nodes."), "muted"))
        self.body.addStretch(1)
        self.tick(*USUAL)

    @property
    def keys(self) -> list[str]:
        return [key for key, box in self.boxes.items() if box.isChecked()]

    def tick(self, *keys: str) -> None:
        for key, box in self.boxes.items():
            box.setChecked(key in keys)
        self.changed.emit()

    def reset(self) -> None:
        self.tick(*USUAL)
        self.form.set_settings(CompareSettings())

    def show_those_of(self, comparison: Comparison) -> None:
        self.tick(*(entry.entrant.key for entry in comparison.entries))
        self.form.set_settings(comparison.settings)

    def _add_group(self, title: str, summaries: Mapping[str, str]) -> None:
        grid = QGridLayout()
        grid.setVerticalSpacing(4)
        for place, (key, summary) in enumerate(summaries.items()):
            box = self.boxes[key] = QCheckBox(caption(title_of(key)))
            box.setToolTip(tooltip(summary))
            box.clicked.connect(self.changed)
            grid.addWidget(box, *divmod(place, 2))
            grid.setColumnStretch(place % 2, 1)
        every = button(_("All"), lambda: self.tick(*self.keys, *summaries), "link")
        none = button(_("None"), lambda: self.tick(*(set(self.keys) - set(summaries))), "link")
        self.body.addLayout(row(label(title, "heading", wrap=False), STRETCH, every, none))
        self.body.addLayout(grid)
