"""The network's shape: layers and nodes for each target, with a drawing and the weight count."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit

from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Cases, column_names
from geoopt_gui.learning.settings import MOST_LAYERS, NetworkSettings, TrainingSettings
from geoopt_gui.network.topology import Topology
from geoopt_gui.problems import ProblemError
from geoopt_gui.ui.forms import (
    SettingsForm,
    add_field,
    as_text,
    form_grid,
    show_error,
    typed_numbers,
)
from geoopt_gui.ui.pages.train.drawing import NetworkDrawing
from geoopt_gui.ui.widgets.controls import Choice
from geoopt_gui.ui.widgets.layout import Card, column
from geoopt_gui.ui.widgets.text import label

ALL_TARGETS = ""


class TopologyPanel(Card):
    """The networks' shape, as a drawing and its settings."""

    edited = Signal(object)

    def __init__(self) -> None:
        super().__init__(_("Network"))
        self.drawing = NetworkDrawing()
        self.weights, self.hints = label(), label(role="muted")
        self.target = Choice()
        self.layers = Choice({count: str(count) for count in range(1, MOST_LAYERS + 1)})
        self.nodes = QLineEdit()
        self.form = SettingsForm(omit=["hidden"])
        hidden = NetworkSettings.declarations()["hidden"]
        grid = form_grid()
        add_field(grid, _("Target"), self.target, _("Each target can have a size of its own."))
        add_field(grid, _("Hidden layers"), self.layers, _("One is enough for most tables."))
        self.error = add_field(grid, _(hidden.label), self.nodes, _(hidden.help))
        self.body.addLayout(column(self.drawing, self.weights, grid, self.form, self.hints, gap=5))
        self.target.chosen.connect(self._show_network)
        self.layers.chosen.connect(self._set_layers)
        self.nodes.editingFinished.connect(self._set_nodes)
        self.form.edited.connect(self.edited)

    def set_project(self, cases: Cases, settings: TrainingSettings) -> None:
        self._cases, self._settings, self._network = cases, settings, settings.network
        names = {target.name: target.title for target in cases.targets}
        options = {ALL_TARGETS: _("All targets")}
        if not self._network.joint:
            alike = len({self._network.widths_for(name) for name in names}) == 1
            options = {**options, **names} if alike and len(names) > 1 else names
        self.target.set_options(options)
        self.target.setEnabled(len(options) > 1)
        self.form.set_settings(self._network)
        self.form.editors["joint"].setVisible(len(names) > 1)
        self._show_network()

    @property
    def _widths(self) -> tuple[int, ...]:
        return self._network.widths_for(self.target.key or self._cases.targets[0].name)

    def _show_network(self) -> None:
        cases, preprocessing = self._cases, self._settings.preprocessing
        chosen = [each for each in cases.targets if self.target.key in (ALL_TARGETS, each.name)]
        chosen = chosen if self._network.joint else chosen[:1]
        # The classes of one target need no name before each.
        classes = list(map(str, chosen[0].levels)) if len(chosen) == 1 else []
        outputs = classes or column_names(chosen)
        inputs = column_names(cases.inputs)
        if preprocessing.uses_pca:
            count = min(preprocessing.pca_components or len(inputs), len(inputs))
            inputs = [f"PC{number + 1}" for number in range(count)]
        topology = Topology(len(inputs), self._widths, len(outputs))
        held_last = self._settings.validation.holdout_last
        rows = int(cases.trains[: max(len(cases) - held_last, 0)].sum())

        self.drawing.set_network(inputs, self._widths, outputs)
        self.layers.set_key(len(self._widths))
        self.nodes.setText(as_text(self._widths))
        show_error(self.nodes, self.error, "")
        count_is_open = preprocessing.uses_pca and not preprocessing.pca_components
        text = (
            _("At most {shape}: {weights:,} weights for {rows:,} rows")
            if count_is_open
            else _("{shape}: {weights:,} weights for {rows:,} rows")
        )
        self.weights.setText(text.format(shape=topology, weights=topology.weight_count, rows=rows))
        n, m = topology.inputs, topology.outputs
        self.hints.setText(
            _(
                "Rules of thumb for the nodes, with n inputs, m outputs and N rows:\n"
                "2n + 1 = {first}\n2m(N − 1)/(n + m − 1) = {second}"
            ).format(first=2 * n + 1, second=max(1, round(2 * m * (rows - 1) / (n + m - 1))))
        )

    def _set_layers(self, count: int) -> None:
        self.nodes.setText(as_text((self._widths + self._widths[-1:] * count)[:count]))
        self._set_nodes()

    def _set_nodes(self) -> None:
        network, target = self._network, self.target.key
        try:
            widths = network.changed(hidden=typed_numbers(self.nodes.text())).hidden
        except ProblemError:
            message = _("Type a whole number for each layer, such as 10, 5. {limits}")
            limits = _(NetworkSettings.declarations()["hidden"].help)
            show_error(self.nodes, self.error, message.format(limits=limits))
            return
        if widths == self._widths:
            self._show_network()
        elif target == ALL_TARGETS:
            self.edited.emit(network.changed(hidden=widths, hidden_by_target={}))
        else:
            by_target = {**network.hidden_by_target, target: widths}
            self.edited.emit(network.changed(hidden_by_target=by_target))
