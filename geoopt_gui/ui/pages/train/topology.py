"""The network's shape: layers and nodes for each target, with a drawing and the weight count."""

from collections.abc import Sequence
from itertools import pairwise, product

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QLineEdit, QWidget

from geoopt_gui.i18n import _, name_list
from geoopt_gui.learning.cases import Cases
from geoopt_gui.learning.settings import MOST_LAYERS, NetworkSettings, TrainingSettings
from geoopt_gui.problems import ProblemError
from geoopt_gui.ui.forms import (
    SettingsForm,
    add_field,
    as_text,
    form_grid,
    show_error,
    typed_numbers,
)
from geoopt_gui.ui.theme import SERIES, colours
from geoopt_gui.ui.widgets.controls import Choice
from geoopt_gui.ui.widgets.layout import Card, column
from geoopt_gui.ui.widgets.symbols import draw_typeset
from geoopt_gui.ui.widgets.text import label, tooltip
from geoopt_gui.views.network import NetworkOutline

MOST_DRAWN, MOST_TOLD = 9, 40
RADIUS = 5
# Of the drawing's width.
MOST_FOR_NAMES = 0.34
ALL_TARGETS = ""


class NetworkDrawing(QWidget):
    """A layer that is too wide is drawn with a gap in it. Each layer's size stands beneath it."""

    def __init__(self) -> None:
        super().__init__()
        self.widths: tuple[int, ...] = ()
        self._inputs: Sequence[str] = ()
        self._outputs: Sequence[str] = ()
        self.setFixedHeight((MOST_DRAWN + 1) * (self.fontMetrics().height() + 1) + 4)

    def set_network(
        self, inputs: Sequence[str], hidden: Sequence[int], outputs: Sequence[str]
    ) -> None:
        self._inputs, self._outputs = inputs, outputs
        self.widths = (len(inputs), *hidden, len(outputs))
        self.setToolTip(
            tooltip(f"{name_list(inputs[:MOST_TOLD])}\n→ {name_list(outputs[:MOST_TOLD])}")
        )
        self.update()

    def paintEvent(self, event: object) -> None:
        if not self.widths:
            return
        left, right = self._margin(self._inputs), self.width() - self._margin(self._outputs)
        across = (right - left) / (len(self.widths) - 1)
        layers = [self._nodes(left + at * across, width) for at, width in enumerate(self.widths)]
        link = QColor(colours().faint)
        link.setAlpha(110)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(link, 0.7))
            for before, after in pairwise(layers):
                ends = product(before.values(), after.values())
                painter.drawLines([QLineF(start, end) for start, end in ends])
            for at, layer in enumerate(layers):
                shade = SERIES[2] if at == 0 else SERIES[1] if layer is layers[-1] else SERIES[0]
                self._draw_layer(painter, layer, self.widths[at], shade)
            self._draw_names(painter, layers[0], self._inputs, Qt.AlignmentFlag.AlignRight)
            self._draw_names(painter, layers[-1], self._outputs, Qt.AlignmentFlag.AlignLeft)

    @property
    def _step(self) -> float:
        return self.height() / (MOST_DRAWN + 1)

    @property
    def _widest_name(self) -> int:
        return int(self.width() * MOST_FOR_NAMES)

    def _margin(self, names: Sequence[str]) -> int:
        widest = max(map(self.fontMetrics().horizontalAdvance, names), default=0)
        return min(widest + 1, self._widest_name) + 2 * RADIUS + 4

    def _nodes(self, x: float, width: int) -> dict[int, QPointF]:
        """The places of the nodes that are drawn, by their number in the layer."""
        half = MOST_DRAWN // 2
        shown = [*range(width)] if width <= MOST_DRAWN else [*range(half), None, *range(-half, 0)]
        top = (MOST_DRAWN - len(shown) + 1) / 2 * self._step
        return {
            node: QPointF(x, top + place * self._step)
            for place, node in enumerate(shown)
            if node is not None
        }

    def _draw_layer(
        self, painter: QPainter, nodes: dict[int, QPointF], width: int, shade: str
    ) -> None:
        x = nodes[0].x()
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(shade))
        for centre in nodes.values():
            painter.drawEllipse(centre, RADIUS, RADIUS)
        if width > MOST_DRAWN:
            for offset in (-4, 0, 4):
                painter.drawEllipse(QPointF(x, MOST_DRAWN / 2 * self._step + offset), 1.2, 1.2)
        painter.setPen(QColor(colours().muted))
        beneath = QRectF(x - 20, self.height() - self._step, 40, self._step)
        painter.drawText(beneath, Qt.AlignmentFlag.AlignCenter, str(width))

    def _draw_names(
        self,
        painter: QPainter,
        nodes: dict[int, QPointF],
        names: Sequence[str],
        side: Qt.AlignmentFlag,
    ) -> None:
        room = self._widest_name
        shift = 2 * RADIUS if side == Qt.AlignmentFlag.AlignLeft else -2 * RADIUS - room
        for node, centre in nodes.items():
            box = QRectF(centre.x() + shift, centre.y() - self._step / 2, room, self._step)
            name = self.fontMetrics().elidedText(names[node], Qt.TextElideMode.ElideRight, room)
            draw_typeset(painter, box.toRect(), side, name)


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
        self.form = SettingsForm(NetworkSettings(), omit=["hidden"])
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
        outline = NetworkOutline.of(self._cases, self._settings, self.target.key)
        self.drawing.set_network(outline.inputs, outline.hidden, outline.outputs)
        self.layers.set_key(len(outline.hidden))
        self.nodes.setText(as_text(outline.hidden))
        show_error(self.nodes, self.error, "")
        self.weights.setText(outline.size_text())
        self.hints.setText(outline.rules_of_thumb())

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
