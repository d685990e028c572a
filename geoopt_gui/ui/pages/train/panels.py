"""The panels of training settings, built from the declarations and the registries."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Cases
from geoopt_gui.learning.methods import configure
from geoopt_gui.learning.settings import TrainingSettings
from geoopt_gui.network import TRAINERS
from geoopt_gui.problems import ProblemError
from geoopt_gui.settings import Settings
from geoopt_gui.swarm import OPTIMISERS
from geoopt_gui.ui.forms import SettingsForm, show_error
from geoopt_gui.ui.pages.train.topology import TopologyPanel
from geoopt_gui.ui.widgets.controls import Choice
from geoopt_gui.ui.widgets.layout import STRETCH, Card, Flow, Fold, column, holder
from geoopt_gui.ui.widgets.text import label, tooltip


class StagePanel(Card):
    """Which kind of swarm or BP to use, if any, and that kind's settings."""

    def __init__(self, title: str, help: str, kinds: Mapping[str, Any], none: str) -> None:
        self.kind = Choice(
            {key: _(kind.title) for key, kind in kinds.items()} | {"none": none}, title
        )
        self.kind.setToolTip(tooltip(help))
        self.error = label(role="error")
        self.form = SettingsForm()
        super().__init__(title, self.kind, self.error, self.form)

    def set_stage(self, key: str, stage: Settings | None) -> None:
        self.kind.set_key(key)
        self.form.set_settings(stage)
        show_error(self.kind, self.error, "")


class SettingsPanels(QWidget):
    """Every panel of training settings."""

    edited = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.topology = TopologyPanel()
        self.swarm = StagePanel(
            _("Swarm optimiser"),
            _("The swarm searches widely for the weights that BP starts from."),
            OPTIMISERS,
            _("None: start from random weights"),
        )
        self.bp = StagePanel(
            _("Back-propagation (BP)"),
            _("BP refines the weights, by following the slope of the error."),
            TRAINERS,
            _("None: keep the swarm's weights"),
        )
        self.preprocessing, self.validation = SettingsForm(), SettingsForm()
        self._forms = {
            "network": self.topology.form,
            "swarm": self.swarm.form,
            "bp": self.bp.form,
            "preprocessing": self.preprocessing,
            "validation": self.validation,
        }
        for section, form in self._forms.items():
            source = self.topology if section == "network" else form
            source.edited.connect(partial(self._replace, section))
        self.swarm.kind.chosen.connect(partial(self._switch, self.swarm, "optimiser"))
        self.bp.kind.chosen.connect(partial(self._switch, self.bp, "trainer"))

        rest = Card(
            "",
            Fold(_("Preprocessing and PCA"), self.preprocessing),
            Fold(_("Validation, committee and seed"), self.validation),
        )
        rest.body.setSpacing(0)
        rest.body.setContentsMargins(10, 6, 14, 6)
        columns = [column(self.topology, STRETCH), column(self.swarm, self.bp, rest, STRETCH)]
        self.setLayout(column(Flow([holder(each) for each in columns], 270, 2), STRETCH))
        self._set_settings(configure())  # now, so that a first visit need not build the forms

    @property
    def mistakes(self) -> list[str]:
        """The labels of the boxes whose text has not been taken."""
        boxes = [form.editors[name] for form in self._forms.values() for name in form.errors]
        boxes += [self.topology.nodes] if self.topology.error.text() else []
        return [box.accessibleName() for box in boxes]

    def set_project(self, cases: Cases, settings: TrainingSettings) -> None:
        self._set_settings(settings)
        self.topology.set_project(cases, settings)

    def _set_settings(self, settings: TrainingSettings) -> None:
        self._settings, flat = settings, settings.flat()
        self.swarm.set_stage(flat["optimiser"], settings.swarm)
        self.bp.set_stage(flat["trainer"], settings.bp)
        self.preprocessing.set_settings(settings.preprocessing)
        self.validation.set_settings(settings.validation)
        for panel in (self.topology, self.swarm, self.bp, self.preprocessing):
            panel.setEnabled(settings.validation.has_networks)

    def _replace(self, section: str, part: Settings) -> None:
        self.edited.emit(self._settings.changed(**{section: part}))

    def _switch(self, panel: StagePanel, name: str, key: str) -> None:
        try:
            settings = self._settings.adjusted(**{name: key})
        except ProblemError as error:
            panel.kind.set_key(self._settings.flat()[name])
            show_error(panel.kind, panel.error, error.problem.message)
        else:
            self.edited.emit(settings)
