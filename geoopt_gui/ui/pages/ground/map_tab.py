"""The map, with one section and the main figures beside it."""

import numpy as np
from PySide6.QtWidgets import QCheckBox, QSizePolicy

from geoopt_gui.ground.assessment import Assessment, Trough
from geoopt_gui.ground.panel import Position
from geoopt_gui.ground.trough.fields import ALL_QUANTITIES
from geoopt_gui.ground.trough.sections import TITLES
from geoopt_gui.i18n import _, prose
from geoopt_gui.ui.pages.ground.plan import Plan
from geoopt_gui.ui.pages.ground.tabs import Tab, section_key
from geoopt_gui.ui.plots.ground_map import MapPlot
from geoopt_gui.ui.plots.ground_section import SectionPlot
from geoopt_gui.ui.widgets.controls import Choice
from geoopt_gui.ui.widgets.layout import STRETCH, Card, column, row
from geoopt_gui.ui.widgets.text import label


class MapTab(Tab):
    def __init__(self, plan: Plan) -> None:
        super().__init__()
        self.plan = plan
        self._settled: Assessment | None = None
        self.quantity = Choice({key: _(it.label) for key, it in ALL_QUANTITIES.items()})
        self.quantity.setAccessibleName(_("Quantity"))
        self.line = Choice({key: _(title) for key, title in TITLES.items()})
        self.line.setAccessibleName(_("Section"))
        self.line.set_key("dip")
        self.without_offsets = QCheckBox(_("Without offsets"))
        self.without_offsets.hide()
        self.map, self.section = MapPlot(), SectionPlot()
        self.section.setMinimumWidth(170)
        self.readout = label(role="muted", wrap=False)
        self.readout.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.deepest, self.affected = (
            label(role="value", wrap=False),
            label(role="value", wrap=False),
        )
        self._affected_title, self._hint = label(role="muted"), label(role="muted")
        figures = column(
            row((label(_("Largest W"), "muted"), 1), self.deepest),
            row((self._affected_title, 1), self.affected),
            gap=2,
        )
        left = Card(
            "", row(self.quantity, self.without_offsets, STRETCH), (self.map, 1), self.readout
        )
        left.body.setContentsMargins(10, 10, 6, 6)
        cut = Card(
            "",
            row(label(_("Section"), "heading", False), STRETCH, self.line),
            (self.section, 1),
            self._hint,
        )
        cut.body.setContentsMargins(10, 10, 6, 6)
        self.setLayout(row((left, 2), (column(Card("", figures), (cut, 1)), 1)))

        self.quantity.chosen.connect(self.redraw)
        self.without_offsets.clicked.connect(self.redraw)
        self.line.chosen.connect(self._pick_line)
        self.map.pointed.connect(self._read_out)
        self.map.line_moved.connect(self._move_line)

    def take(self, assessment: Assessment) -> None:
        if assessment.view.day is None:
            self._settled = assessment
        super().take(assessment)

    def draw(self, assessment: Assessment) -> None:
        key, trough = self.quantity.key, self._trough(assessment)
        self.without_offsets.setVisible(assessment.without_offsets is not None)
        if self.line.key not in assessment.sections and not self.plan.site.section:
            self.line.set_key("dip")
        section = assessment.sections.get(self.line.key, assessment.sections["dip"])
        if not (self.map.line and self.map.is_dragging):
            self.map.show_trough(assessment, key, trough, self._scale(assessment))
            self.map.show_line(section.points[[0, -1]], movable=self.line.key == "line")
        self.section.show_section(section, key.partition("_")[0], legend=False)

        affected, area = next(iter(trough.areas.items()))
        self.deepest.setText(f"{trough.extremes['W'].value:,.0f} mm")
        self.affected.setText(f"{area / 10_000:,.1f} ha")
        self._affected_title.setText(_("Land over {depth:g} mm").format(depth=affected))
        name = assessment.site.panels[assessment.view.panel].name
        where = _("Through panel {name}, from the ×.").format(name=name)
        if self.line.key == "line":
            where = _("Drag the line or its ends on the map.")
        self._hint.setText(prose([where, *section_key(section)]))
        self.readout.setText(_("Point at the map to read a value. Scroll to zoom, drag to pan."))

    def _trough(self, assessment: Assessment) -> Trough:
        is_wanted = self.without_offsets.isChecked()
        return (assessment.without_offsets if is_wanted else None) or assessment.trough

    def _scale(self, assessment: Assessment) -> float:
        """The settled trough's colours hold while it grows, so that growth can be seen."""
        if not self._settled or self._settled.site.panels != assessment.site.panels:
            return 0
        return abs(self._trough(self._settled).values[self.quantity.key]).max()

    def _pick_line(self) -> None:
        if self.line.key == "line" and self.assessment and not self.plan.site.section:
            grid = self.assessment.grid
            corners = np.array([[grid.east[0], grid.north[0]], [grid.east[-1], grid.north[-1]]])
            self._move_line(tuple(map(tuple, ([[0.8, 0.2], [0.2, 0.8]] @ corners).tolist())))
        else:
            self.redraw()

    def _move_line(self, ends: tuple[Position, ...]) -> None:
        self.plan.change(section=ends)

    def _read_out(self, east: float, north: float) -> None:
        if not (assessment := self.assessment):
            return
        grid, buildings, key = assessment.grid, assessment.site.buildings, self.quantity.key
        parts = [_("North {north:.0f}, east {east:.0f}").format(north=north, east=east)]
        value = grid.value_at(self._trough(assessment).values[key], east, north)
        if value is not None:
            quantity = ALL_QUANTITIES[key]
            parts.append(f"{value:z.{quantity.decimals}f} {quantity.unit}")
        distances = np.hypot(*(buildings.positions - (east, north)).T)
        if len(distances) and distances.min() < 8 * self.map.plotItem.vb.viewPixelSize()[0]:
            parts.append(buildings.names[distances.argmin()])
        self.readout.setText("  ·  ".join(parts))
