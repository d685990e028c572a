"""What is compared: the ticked methods and baselines, and each one's own settings."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from geoopt_gui.i18n import _, name_list
from geoopt_gui.learning.cases import Cases
from geoopt_gui.learning.comparison.baselines import BASELINES
from geoopt_gui.learning.comparison.entrants import COMMON, cases_for
from geoopt_gui.learning.comparison.record import (
    OWN,
    CompareSettings,
    Entrant,
    title_of,
)
from geoopt_gui.learning.methods import METHODS
from geoopt_gui.learning.settings import TrainingSettings
from geoopt_gui.problems import ProblemError
from geoopt_gui.project.entrants import compare_setup, ready_entrants, with_entry_settings
from geoopt_gui.ui.forms import SettingsForm
from geoopt_gui.ui.pages.train.panels import SettingsPanels
from geoopt_gui.ui.plots.plot import shortened
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets.controls import Choice, button
from geoopt_gui.ui.widgets.layout import STRETCH, Card, clear, column, row, scrolling
from geoopt_gui.ui.widgets.text import caption, label, tooltip


class EntrantChoices(Card):
    """A box to tick for each method and baseline, and the comparison's settings."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.boxes: dict[str, QCheckBox] = {}
        self.form = SettingsForm(CompareSettings())
        self.form.edited.connect(lambda settings: self._change(settings=settings))
        methods = {key: _(method.summary) for key, method in METHODS.items()}
        self._add_group(_("Methods"), methods | {OWN: _("The Train page's settings as they are.")})
        self._add_group(_("Baselines"), {key: _(each.summary) for key, each in BASELINES.items()})
        self._own_titles: dict[str, str] = {}
        self._own, self._own_heading = column(gap=4), label(_("From this project"), "heading")
        self._note = label(role="muted")
        self.body.addLayout(column(self._own_heading, self._own, self.form, self._note, gap=8))
        self._own_heading.hide()
        self.body.addStretch(1)

    @property
    def keys(self) -> list[str]:
        return [key for key, box in self.boxes.items() if box.isChecked()]

    def tick(self, *keys: str) -> None:
        self._change(keys=tuple(key for key in self.boxes if key in keys))

    def refresh(self) -> None:
        project = self._session.project
        setup = compare_setup(project)
        titles = {key: entrant.title for key, entrant in ready_entrants(project).items()}
        if titles != self._own_titles:
            self._list_own(titles)
        for key, box in self.boxes.items():
            box.setChecked(key in setup.keys)
        self.form.set_settings(setup.settings)
        edited = (key for key in project.entry_settings if key in self.boxes)
        names = name_list(titles.get(key) or title_of(key) for key in edited)
        usual = _("Methods use the Train page's hidden nodes, until you change their Settings.")
        self._note.setText(_("Edited: {names}.").format(names=names) if names else usual)

    def _change(self, **changes: Any) -> None:
        setup = compare_setup(self._session.project)
        if (changed := replace(setup, **changes)) != setup:
            self._session.update(compare_setup=changed)

    def _list_own(self, titles: dict[str, str]) -> None:
        """The paper's set-up and the project's models."""
        for key in self._own_titles:
            del self.boxes[key]
        self._own_titles = titles
        clear(self._own)
        summary = _("Its own settings and inputs, trained afresh in each fold.")
        for key, title in titles.items():
            self._own.addWidget(self._new_box(key, shortened(title, 24), summary))
        self._own_heading.setVisible(bool(titles))

    def _new_box(self, key: str, title: str, summary: str) -> QCheckBox:
        box = self.boxes[key] = QCheckBox(caption(title))
        box.setToolTip(tooltip(summary))
        box.clicked.connect(lambda: self.tick(*self.keys))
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


class EntrySettingsTab(QWidget):
    """The Train page's panels, for one ticked entry at a time."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._entrants: dict[str, Entrant] = {}
        self.entry, self.panels, self._note = (
            Choice(name=_("Entry")),
            SettingsPanels(),
            label(role="muted"),
        )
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
