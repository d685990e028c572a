"""Contours, zones, panels and objects as a drawing in layers, named in the user's language."""

import math
from pathlib import Path

import numpy as np
import shapely
from numpy.typing import ArrayLike

from geoopt_gui.arrays import Floats
from geoopt_gui.export.ground import cad
from geoopt_gui.export.ground.cad import Align, CadDrawing, CadLayer, add_frame
from geoopt_gui.export.ground.tables import notes
from geoopt_gui.files import replacing
from geoopt_gui.ground.assessment import Assessment
from geoopt_gui.ground.contours import contours_of, label_places, name_places, zone_boundaries
from geoopt_gui.ground.objects.footprints import outlines_of
from geoopt_gui.ground.objects.kinds import GRADES
from geoopt_gui.ground.scenarios.changes import left_in_ground
from geoopt_gui.ground.trough.fields import ALL_QUANTITIES
from geoopt_gui.i18n import N_, _
from geoopt_gui.progress import LAST_CHANCE, Job, Progress, within
from geoopt_gui.views.ground.buildings import grade_names

_CONTOURS = {
    "W": (N_("CONTOURS_W"), cad.BLUE),
    "tilt": (N_("CONTOURS_TILT"), cad.GREEN),
    "curvature": (N_("CONTOURS_CURVATURE"), cad.MAGENTA),
    "U": (N_("CONTOURS_U"), cad.CYAN),
    "strain": (N_("CONTOURS_STRAIN"), cad.YELLOW),
    "strain_max": (N_("CONTOURS_STRAIN_MAX"), cad.YELLOW),
    "strain_min": (N_("CONTOURS_STRAIN_MIN"), cad.YELLOW),
    "curvature_max": (N_("CONTOURS_CURVATURE_MAX"), cad.MAGENTA),
    "curvature_min": (N_("CONTOURS_CURVATURE_MIN"), cad.MAGENTA),
}
_GRADE_COLOURS = dict(zip(GRADES, (cad.GREEN, cad.YELLOW, cad.ORANGE, cad.RED), strict=True))
# With more buildings than this, each name shrinks to fit its footprint.
_MOST_IN_FULL_SIZE = 30


def write_dxf(assessment: Assessment, path: str | Path) -> Job[None]:
    """A contour's elevation is its value. Only those of subsidence start switched on."""
    grid, text = assessment.grid, _("Saving {file}").format(file=Path(path).name)
    drawing = CadDrawing(float(max(np.ptp(grid.east), np.ptp(grid.north))) / cad.TEXTS_ACROSS)
    labelled = name_places(assessment)[: len(assessment.readings.panels)]
    _add_panels(drawing, assessment, labelled)
    for done, key in enumerate(ALL_QUANTITIES):
        yield Progress(0.9 * done / len(ALL_QUANTITIES), text)
        _add_contours(drawing, assessment, key, labelled if key == "W" else [])
    _add_zones(drawing, assessment, labelled)
    yield from within(_add_buildings(drawing, assessment), 0.9, 1, text)
    _add_lines(drawing, assessment)
    _add_towers(drawing, assessment)
    add_frame(drawing, _("Predicted ground movement and damage"), notes(assessment))
    with replacing(path) as temporary:
        drawing.save(temporary)
        yield LAST_CHANCE


def _add_panels(drawing: CadDrawing, assessment: Assessment, places: list[Floats]) -> None:
    """The panels are those of the scenario. What it leaves of the plan has a layer of its own."""
    goafs, day = assessment.readings.standing, assessment.view.day
    panels = CadLayer(_("PANELS"), meaning=_("Panels"), weight=cad.THICK)
    for face, place in zip(goafs.faces, places, strict=True):
        drawing.line(panels, face.frame.plan_outline.exterior.coords)
        drawing.text(CadLayer(_("PANEL_NAMES")), place, face.panel.name, align=Align.MIDDLE_CENTER)
        if face.panel.seam.dip:
            arrows = CadLayer(_("DIP_ARROWS"), meaning=_("Dip arrow"))
            drawing.line(arrows, face.dip_arrow())
        if day and 0 < (share := float(face.share_on(day.toordinal()))) < 1:
            faces = CadLayer(_("FACES"), cad.MAGENTA, _("Face on the day"), cad.THICK)
            drawing.line(faces, face.line_at(share))
    for ring in left_in_ground(assessment.site, goafs):
        drawing.line(CadLayer(_("COAL_LEFT"), cad.GREY, _("Coal left"), cad.MEDIUM), ring)


def _add_contours(
    drawing: CadDrawing, assessment: Assessment, key: str, labelled: list[Floats]
) -> None:
    (name, colour), contours = _CONTOURS[key], contours_of(assessment, key)
    usual = CadLayer(_(name), colour, ALL_QUANTITIES[key].caption, shown=key == "W")
    for level, lines in contours.items():
        layer = usual
        if key == "W" and level == assessment.limits["affected_W"]:
            meaning = _("Affected land, W ≥ {depth:g} mm").format(depth=level)
            layer = CadLayer(_("AFFECTED_LAND"), cad.CYAN, meaning, cad.MEDIUM)
        for line in lines:
            drawing.line(layer, line, level)
    labels = usual._replace(name=_("{layer}_LABELS").format(layer=usual.name), meaning="")
    by_text = {f"{level:g}": lines for level, lines in contours.items()}
    for place, text in label_places(by_text, 4 * drawing.text_height, labelled):
        _label_along(drawing, labels, by_text[text], place, text)
        labelled.append(place)


def _add_zones(drawing: CadDrawing, assessment: Assessment, labelled: list[Floats]) -> None:
    for grade, lines in zone_boundaries(assessment).items():
        name = _("DAMAGE_ZONE_{grade}").format(grade=grade)
        layer = CadLayer(
            name, _GRADE_COLOURS[grade], _("Zone {grade}").format(grade=grade), cad.MEDIUM
        )
        for line in lines:
            drawing.line(layer, line)
        for place, _grade in label_places({grade: lines}, 6 * drawing.text_height, labelled):
            _label_along(drawing, layer, lines, place, grade)
            labelled.append(place)


def _label_along(
    drawing: CadDrawing, layer: CadLayer, lines: list[Floats], place: Floats, text: str
) -> None:
    """Just above the line on which `place` is a vertex, and never upside down."""
    line = next(it for it in lines if (it == place).all(axis=1).any())
    at = int((line == place).all(axis=1).argmax())
    east, north = line[min(at + 2, len(line) - 1)] - line[max(at - 2, 0)]
    angle = (math.degrees(math.atan2(north, east)) + 90) % 180 - 90
    drawing.text(layer, place, text, align=Align.BOTTOM_CENTER, angle=angle)


def _add_buildings(drawing: CadDrawing, assessment: Assessment) -> Job[None]:
    """A misplaced building is left out, since it would stretch the drawing out of all use."""
    buildings, damage = assessment.site.buildings, assessment.damage
    if not damage:
        return
    outlines, grades = outlines_of(buildings), grade_names(damage.grade)
    placed = np.flatnonzero(~damage.grader.placement.is_wrong)
    layers = {it: _buildings_layer(it, int(np.sum(grades[placed] == it))) for it in set(grades)}
    for done, place in enumerate(placed[np.argsort(damage.grade[placed], stable=True)].tolist()):
        if not done % 200:
            yield Progress(done / len(placed))
        layer, name = layers[grades[place]], buildings.names[place]
        if len(corners := shapely.get_coordinates(outlines[place])) > 1:
            drawing.line(layer, corners)
            fitting = min(drawing.text_height, np.ptp(corners, axis=0).max() / 5)
            height = fitting if len(placed) > _MOST_IN_FULL_SIZE else drawing.text_height
            drawing.text(layer, corners[corners[:, 1].argmax()], name, height)
        else:
            _add_point(drawing, layer, buildings.positions[place], name)


def _buildings_layer(grade: str, count: int) -> CadLayer:
    name = _("BUILDINGS_{grade}").format(grade=grade) if grade else _("BUILDINGS_UNGRADED")
    text = (
        _("Buildings of grade {grade}: {count:,}")
        if grade
        else _("Buildings with no grade: {count:,}")
    )
    meaning = text.format(grade=grade, count=count)
    return CadLayer(name, _GRADE_COLOURS.get(grade, cad.PLAIN), meaning, cad.MEDIUM)


def _add_lines(drawing: CadDrawing, assessment: Assessment) -> None:
    lines = CadLayer(_("LINES"), cad.MAGENTA, _("Lines"), cad.MEDIUM)
    over = CadLayer(_("LINES_OVER_LIMIT"), cad.RED, _("Lines over a limit"), cad.HEAVY)
    for movement in assessment.lines:
        drawing.line(lines, movement.line.vertices)
        start, end = movement.route.points[[0, -1]]
        inward = Align.BOTTOM_LEFT if start[0] <= end[0] else Align.BOTTOM_RIGHT
        drawing.text(lines, start, movement.line.name, align=inward)
        for stretch in movement.stretches:
            drawing.line(over, movement.route.between(stretch.start, stretch.end))


def _add_towers(drawing: CadDrawing, assessment: Assessment) -> None:
    if not (movements := assessment.towers):
        return
    towers, is_over = assessment.site.towers, movements.is_tower_over
    sound = CadLayer(_("TOWERS"), meaning=_("Towers"))
    unsound = CadLayer(_("TOWERS_OVER_LIMIT"), cad.RED, _("Towers over a limit"), cad.HEAVY)
    for place in np.flatnonzero(~movements.placement.is_wrong):
        tower = towers[place]
        _add_point(drawing, unsound if is_over[place] else sound, tower.position, tower.name)
    sound = CadLayer(_("SPANS"), cad.GREY, _("Spans"))
    unsound = CadLayer(_("SPANS_OVER_LIMIT"), cad.RED, _("Spans over a limit"))
    for span, over in zip(movements.spans, movements.is_over("span_change"), strict=True):
        if not movements.placement.is_wrong[list(span)].any():
            drawing.line(unsound if over else sound, [towers[end].position for end in span])


def _add_point(drawing: CadDrawing, layer: CadLayer, position: ArrayLike, name: str) -> None:
    drawing.mark(layer, position)
    drawing.text(layer, np.add(position, drawing.text_height / 2), name)
