"""The panel in which methods and baselines are ticked."""

from collections.abc import Collection, Mapping

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout

from geoopt_gui.i18n import _, name_list
from geoopt_gui.learning.comparison.baselines import BASELINES
from geoopt_gui.learning.comparison.record import (
    OWN,
    USUAL,
    CompareSettings,
    Comparison,
    Entrant,
    title_of,
)
from geoopt_gui.learning.methods import METHODS
from geoopt_gui.ui.forms import SettingsForm
from geoopt_gui.ui.plots.plot import shortened
from geoopt_gui.ui.widgets.controls import button
from geoopt_gui.ui.widgets.layout import STRETCH, Card, clear, column, row
from geoopt_gui.ui.widgets.text import caption, label, tooltip


class EntrantChoices(Card):
    """A box to tick for each method and baseline, and the comparison's settings."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.boxes: dict[str, QCheckBox] = {}
        self.form = SettingsForm(CompareSettings())
        methods = {key: _(method.summary) for key, method in METHODS.items()}
        self._add_group(_("Methods"), methods | {OWN: _("The Train page's settings as they are.")})
        self._add_group(_("Baselines"), {key: _(each.summary) for key, each in BASELINES.items()})
        self._titles: dict[str, str] = {}
        self._ready, self._ready_heading = column(gap=4), label(_("From this project"), "heading")
        self.body.addWidget(self._ready_heading)
        self.body.addLayout(self._ready)
        self._ready_heading.hide()
        self.body.addWidget(self.form)
        self._note = label(role="muted")
        self.body.addWidget(self._note)
        self.body.addStretch(1)
        self.tick(*USUAL)

    def offer(self, ready: Mapping[str, Entrant], edited: Collection[str]) -> None:
        """List the project's own entries, and name the entries that have settings of their own."""
        titles = {key: entrant.title for key, entrant in ready.items()}
        if titles != self._titles:
            ticked = self.keys
            self.boxes = {key: box for key, box in self.boxes.items() if key not in self._titles}
            self._titles = titles
            clear(self._ready)
            summary = _("Its own settings and inputs, trained afresh in each fold.")
            for key, title in titles.items():
                self._ready.addWidget(self._new_box(key, shortened(title, 24), summary))
                self.boxes[key].setChecked(key in ticked)
            self._ready_heading.setVisible(bool(titles))
        names = name_list(titles.get(key) or title_of(key) for key in edited if key in self.boxes)
        usual = _("Methods use the Train page's hidden nodes, until you change their Settings.")
        self._note.setText(_("Edited: {names}.").format(names=names) if names else usual)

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

    def _new_box(self, key: str, title: str, summary: str) -> QCheckBox:
        box = self.boxes[key] = QCheckBox(caption(title))
        box.setToolTip(tooltip(summary))
        box.clicked.connect(self.changed)
        return box

    def _add_group(self, title: str, summaries: Mapping[str, str]) -> None:
        grid = QGridLayout()
        grid.setVerticalSpacing(4)
        for place, (key, summary) in enumerate(summaries.items()):
            grid.addWidget(self._new_box(key, title_of(key), summary), *divmod(place, 2))
            grid.setColumnStretch(place % 2, 1)
        every = button(_("All"), lambda: self.tick(*self.keys, *summaries), "link")
        none = button(_("None"), lambda: self.tick(*(set(self.keys) - set(summaries))), "link")
        self.body.addLayout(row(label(title, "heading", wrap=False), STRETCH, every, none))
        self.body.addLayout(grid)
