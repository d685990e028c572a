"""The map with its main figures, and perhaps one section beside it."""

import numpy as np
from PySide6.QtWidgets import QCheckBox, QLineEdit, QSizePolicy

from geoopt_gui.ground.assessment import Assessment
from geoopt_gui.ground.contours import with_levels
from geoopt_gui.ground.panel import Position
from geoopt_gui.ground.trough.fields import ALL_QUANTITIES
from geoopt_gui.ground.trough.maps import SECTION_TITLES
from geoopt_gui.i18n import _, prose
from geoopt_gui.ui.forms import as_text, typed_numbers
from geoopt_gui.ui.pages.ground.plan import OpenSite
from geoopt_gui.ui.plots.ground_curves import SectionPlot
from geoopt_gui.ui.plots.ground_map import ZONES, MapPlot
from geoopt_gui.ui.widgets.controls import Choice
from geoopt_gui.ui.widgets.layout import Card, column, holder, row
from geoopt_gui.ui.widgets.tabs import LazyTab
from geoopt_gui.ui.widgets.text import label, tooltip
from geoopt_gui.views.ground import trough
from geoopt_gui.views.ground.buildings import grade_names


class MapTab(LazyTab[Assessment]):
    """The map of one quantity, or of the damage zones."""

    def __init__(self, plan: OpenSite) -> None:
        super().__init__()
        self.plan = plan
        self._settled: Assessment | None = None
        labels = {key: _(it.label) for key, it in ALL_QUANTITIES.items()}
        self.quantity = Choice(labels | {ZONES: _("Damage zones")}, name=_("Quantity"))
        self.levels = QLineEdit(placeholderText=_("Contour levels: automatic"))
        self.levels.setToolTip(tooltip(_("Such as 100, 500, 1000. The limits are always drawn.")))
        self.base = QCheckBox(_("Base drawing"))
        self.base.setChecked(True)
        self.line = Choice(
            {"": _("No section")} | {key: _(title) for key, title in SECTION_TITLES.items()},
            name=_("Section"),
        )
        self.map, self.section, self._hint = MapPlot(), SectionPlot(), label(role="muted")
        self._side = holder(column((self.section, 1), self._hint))
        self._side.setFixedWidth(260)
        self._side.hide()
        self.headline = label(role="heading", wrap=False)
        self.readout = label(role="muted", wrap=False)
        for line in (self.headline, self.readout):
            line.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        tools = row(self.quantity, (self.levels, 1), self.base, self.line)
        card = Card("", tools, self.headline, (row((self.map, 1), self._side), 1), self.readout)
        card.body.setContentsMargins(10, 8, 8, 4)
        card.body.setSpacing(4)
        self.setLayout(column(card))

        self.quantity.chosen.connect(self.redraw)
        self.base.clicked.connect(self.redraw)
        self.levels.editingFinished.connect(self._take_levels)
        self.line.chosen.connect(self._pick_line)
        self.map.pointed.connect(self._read_out)
        self.map.line_moved.connect(self._move_line)

    @property
    def key(self) -> str:
        """The quantity in view, which is subsidence under the zones."""
        return "W" if self.quantity.key == ZONES else self.quantity.key

    def take(self, assessment: Assessment) -> None:
        if assessment.view.day is None:
            self._settled = assessment
        super().take(assessment)

    def draw(self, assessment: Assessment) -> None:
        section = assessment.sections.get(self.line.key)
        if not (self.map.line and self.map.is_dragging):
            scale = self._scale(assessment)
            self.map.show_trough(assessment, self.quantity.key, scale, self.base.isChecked())
            line = section.points if section else None
            self.map.show_marks(line, self.line.key == "line", assessment.view.point)
        self.headline.setText(trough.headline(assessment))
        self.base.setVisible(bool(assessment.site.base))
        self.levels.setEnabled(self.quantity.key != ZONES)
        if not self.levels.isModified():
            self.levels.setText(as_text(assessment.site.contour_levels.get(self.key, ())))
        self.readout.setText(
            _("Point to read a value, click to follow it in time, scroll to zoom.")
        )
        self._side.setVisible(section is not None)
        if section:
            self.section.show_section(section, self.key.partition("_")[0], legend=False)
            name = assessment.readings.standing.panels[assessment.section_panel].name
            where = _("Through panel {name}, from the ×.").format(name=name)
            if self.line.key == "line":
                where = _("Drag the line or its ends on the map.")
            self._hint.setText(prose([where, *trough.section_key(section)]))

    def _scale(self, assessment: Assessment) -> float:
        """The settled trough's colours hold while it grows, so that growth can be seen."""
        if not self._settled or self._settled.readings is not assessment.readings:
            return 0
        return abs(self._settled.trough.values[self.key]).max()

    def _take_levels(self) -> None:
        if self.levels.isModified():
            self.levels.setModified(False)
            key, text = self.key, self.levels.text().strip()
            self.plan.edit(
                lambda it: with_levels(it, key, typed_numbers(text) if text else ()),
            )

    def _pick_line(self) -> None:
        if self.line.key == "line" and self.result and not self.plan.site.section:
            grid = self.result.grid
            corners = np.array([[grid.east[0], grid.north[0]], [grid.east[-1], grid.north[-1]]])
            self._move_line(tuple(map(tuple, ([[0.8, 0.2], [0.2, 0.8]] @ corners).tolist())))
        else:
            self.redraw()

    def _move_line(self, ends: tuple[Position, ...]) -> None:
        self.plan.change(section=ends)

    def _read_out(self, east: float, north: float) -> None:
        if not (assessment := self.result):
            return
        buildings, quantity = assessment.site.buildings, ALL_QUANTITIES[self.key]
        parts = [_("North {north:.0f}, east {east:.0f}").format(north=north, east=east)]
        value = assessment.grid.value_at(assessment.trough.values[self.key], east, north)
        if value is not None:
            parts.append(f"{_(quantity.label)} {value:z.{quantity.decimals}f} {quantity.unit}")
        distances = np.hypot(*(buildings.positions - (east, north)).T)
        if len(distances) and distances.min() < 8 * self.map.plotItem.vb.viewPixelSize()[0]:
            nearest, grades = distances.argmin(), assessment.shown_grades
            grade = "" if grades is None else grade_names(grades)[nearest]
            parts.append(f"{buildings.names[nearest]} {grade}".strip())
        self.readout.setText("  ·  ".join(parts))
