"""Panels, buildings, lines, towers and pegs on a plan. Grades differ by colour and by shape."""

from typing import Any

import numpy as np
import pyqtgraph as pg
import shapely
from PySide6.QtCore import Qt

from geoopt_gui.ground.assessment import Assessment
from geoopt_gui.ground.contours import MOST_NAMES, name_places
from geoopt_gui.ground.objects.damage import UNGRADED
from geoopt_gui.ground.objects.footprints import outlines_of
from geoopt_gui.ground.objects.kinds import GRADES
from geoopt_gui.ground.protected import positions_of
from geoopt_gui.ground.scenarios.changes import left_in_ground
from geoopt_gui.i18n import _
from geoopt_gui.ui.plots.ground_plan import PlanPlot
from geoopt_gui.ui.plots.plot import LikeMarks
from geoopt_gui.ui.theme import NEUTRAL

GRADE_COLOURS = ("#009e73", "#d9b500", "#e8730c", "#c8102e")
_GRADE_SYMBOLS = ("o", "s", "t1", "star")
_ALARM, _OBJECT, _DARK = GRADE_COLOURS[-1], "#8c6239", "#4d4d4d"


def add_panels(plot: PlanPlot, assessment: Assessment) -> None:
    goafs, day = assessment.readings.standing, assessment.view.day
    rings = [np.array(outline.exterior.coords) for outline in goafs.outlines]
    plot.add_lines(rings, width=1)
    plot.add_lines([rings[assessment.section_panel]], width=2)
    if arrows := [face.dip_arrow() for face in goafs.faces if face.panel.seam.dip]:
        plot.add_to_legend(plot.add_lines(arrows, width=1.5), _("Dip arrow"))
    if left := left_in_ground(assessment.site, goafs):
        item = plot.add_lines(left, NEUTRAL, width=2, style=Qt.PenStyle.DotLine)
        plot.add_to_legend(item, _("Coal left"))
    shares = [float(face.share_on(day.toordinal())) if day else 0 for face in goafs.faces]
    if faces := [it.line_at(k) for it, k in zip(goafs.faces, shares, strict=True) if 0 < k < 1]:
        plot.add_to_legend(plot.add_lines(faces, "#d81b9a", width=4), _("Face on the day"))


def add_names(plot: PlanPlot, assessment: Assessment) -> None:
    names = [it.name for it in assessment.readings.standing.panels]
    places, lines = name_places(assessment), assessment.site.lines
    line_names = zip(places[len(names) :], (it.name for it in lines), strict=False)
    plot.add_labels(line_names, anchor=(0.5, 1))
    labels = list(zip(places, names, strict=False))
    bold = plot.font()
    bold.setBold(True)
    shown = labels if len(labels) <= MOST_NAMES else [labels[assessment.section_panel]]
    plot.add_labels(shown, bold, framed=True)


def add_buildings(plot: PlanPlot, assessment: Assessment) -> None:
    damage, grades = assessment.damage, assessment.shown_grades
    if not damage or grades is None:
        return
    buildings, is_placed = assessment.site.buildings, ~damage.grader.placement.is_wrong
    outlines = outlines_of(buildings)
    for grade in np.unique(grades[is_placed]).tolist():
        chosen = is_placed & (grades == grade)
        colour, symbol = (*GRADE_COLOURS, _DARK)[grade], (*_GRADE_SYMBOLS, "x")[grade]
        corners, owners = shapely.get_coordinates(outlines[chosen], return_index=True)
        if len(corners) > chosen.sum():
            ends = np.flatnonzero(np.diff(owners)) + 1
            plot.add_lines([np.insert(corners, ends, np.nan, axis=0)], colour)
        size = 12 if len(grades) < 30 else 7 if len(grades) < 300 else 5
        item = _add_marks(plot, buildings.positions[chosen], symbol, size, colour)
        name = _("No grade") if grade == UNGRADED else _("Grade {grade}")
        name = name.format(grade=GRADES[grade])
        plot.add_to_legend(item, f"{name} ({chosen.sum():,})")


def add_lines(plot: PlanPlot, assessment: Assessment) -> None:
    if not assessment.lines:
        return
    plot.add_lines((np.array(it.line.vertices) for it in assessment.lines), _OBJECT, width=2)
    over = [
        it.route.between(part.start, part.end) for it in assessment.lines for part in it.stretches
    ]
    if over:
        plot.add_to_legend(plot.add_lines(over, _ALARM, width=3), _("Over a limit"))


def add_towers(plot: PlanPlot, assessment: Assessment) -> None:
    if not (towers := assessment.towers):
        return
    positions = positions_of(assessment.site.towers)
    positions[towers.placement.is_wrong] = np.nan
    spans = positions[np.array(towers.spans, int).reshape(-1, 2)]
    is_over = towers.is_over("span_change")
    plot.add_lines(spans[~is_over], _OBJECT, style=Qt.PenStyle.DashDotLine)
    plot.add_lines(spans[is_over], _ALARM, width=2, style=Qt.PenStyle.DashDotLine)
    for chosen, colour, name in (
        (~towers.is_tower_over & ~towers.placement.is_wrong, _OBJECT, _("Towers")),
        (towers.is_tower_over, _ALARM, _("Towers over a limit")),
    ):
        if chosen.any():
            plot.add_to_legend(_add_marks(plot, positions[chosen], "p", 13, colour), name)


def add_pegs(plot: PlanPlot, assessment: Assessment) -> None:
    if assessment.pegs:
        marks = _add_marks(plot, np.array(assessment.pegs), "d", 6, _DARK)
        plot.add_to_legend(marks, _("Station pegs"))


def _add_marks(plot: PlanPlot, points: Any, symbol: str, size: int, colour: str) -> Any:
    pen, size = pg.mkPen("white", width=0.5), size + size // 3 * (symbol == "star")
    item = LikeMarks(pos=points, symbol=symbol, size=size, brush=colour, pen=pen)
    plot.plotItem.addItem(item)
    return item
