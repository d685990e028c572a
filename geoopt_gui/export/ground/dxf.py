"""Contours, zones, panels and objects as a drawing in layers, with x east and y north in metres."""

from pathlib import Path

import numpy as np
import shapely
from ezdxf import units, zoom
from ezdxf.filemanagement import new

from geoopt_gui.arrays import Floats
from geoopt_gui.export.ground.tables import notes
from geoopt_gui.files import replacing
from geoopt_gui.ground.assessment import Assessment
from geoopt_gui.ground.contours import contours_of, label_places, zone_boundaries
from geoopt_gui.ground.objects.footprints import outlines_of
from geoopt_gui.ground.scenarios.changes import left_in_ground
from geoopt_gui.ground.trough.fields import ALL_QUANTITIES
from geoopt_gui.i18n import _
from geoopt_gui.progress import LAST_CHANCE, Job, Progress, within
from geoopt_gui.views.ground.buildings import grade_names

_RED, _YELLOW, _GREEN, _CYAN, _MAGENTA, _PLAIN, _ORANGE, _BLUE = 1, 2, 3, 4, 6, 7, 30, 150
_COLOURS = {"W": _BLUE, "tilt": _GREEN, "curvature": _MAGENTA, "U": _CYAN, "strain": _YELLOW}
_GRADE_COLOURS = {"I": _GREEN, "II": _YELLOW, "III": _ORANGE, "IV": _RED}


class _Drawing:
    """A DXF document that is being filled."""

    def __init__(self, text_height: float) -> None:
        self.document = new("R2010", units=units.M)
        # SimSun has Chinese letters too. Its file holds two families, so CAD needs the name.
        self.document.styles.add("GeoOpt", font="simsun.ttc").set_extended_font_data("SimSun")
        self.space, self.text_height = self.document.modelspace(), text_height

    def layer(self, name: str, colour: int = _PLAIN, shown: bool = True) -> str:
        if name not in self.document.layers:
            layer = self.document.layers.add(name, color=colour)
            if not shown:
                layer.off()
        return name

    def line(self, layer: str, points: Floats, elevation: float = 0) -> None:
        closed = np.array_equal(points[0], points[-1])
        attributes = {"layer": layer, "elevation": elevation}
        corners = (points[:-1] if closed else points).tolist()
        self.space.add_lwpolyline(corners, "xy", close=closed, dxfattribs=attributes)

    def text(self, layer: str, position: Floats, text: str, height: float = 0) -> None:
        # In CAD, a backslash, % and ^ start control codes.
        inert = " ".join("".join(it if it.isprintable() else " " for it in text).split())
        inert = inert.replace("\\", "\\U+005C").replace("%%", "%%%%%%").replace("^", "^ ")
        attributes = {"layer": layer, "insert": tuple(position), "style": "GeoOpt"}
        self.space.add_text(inert, height=height or self.text_height, dxfattribs=attributes)


def write_dxf(assessment: Assessment, path: str | Path) -> Job[None]:
    """A contour's elevation is its value. Only those of subsidence start switched on."""
    grid, text = assessment.grid, _("Saving {file}").format(file=Path(path).name)
    corners = np.array([[grid.east[0], grid.north[0]], [grid.east[-1], grid.north[-1]]])
    drawing = _Drawing(float(np.ptp(corners, axis=0).max() / 200))
    _add_panels(drawing, assessment)
    for done, key in enumerate(ALL_QUANTITIES):
        yield Progress(done / len(ALL_QUANTITIES), text)
        _add_contours(drawing, assessment, key)

    for grade, lines in zone_boundaries(assessment).items():
        layer = drawing.layer(f"DAMAGE_ZONE_{grade}", _GRADE_COLOURS[grade])
        for line in lines:
            drawing.line(layer, line)
        for _level, place in label_places({1: lines}, 10 * drawing.text_height):
            drawing.text(layer, place, grade)
    yield from within(_add_buildings(drawing, assessment), 0.9, 1, text)
    _add_lines(drawing, assessment)
    _add_towers(drawing, assessment)

    for number, note in enumerate(notes(assessment), 2):
        below = corners[0] - (0, 2 * number * drawing.text_height)
        drawing.text(drawing.layer("NOTES"), below, note)
    zoom.window(drawing.space, *map(tuple, corners))
    with replacing(path) as temporary:
        drawing.document.saveas(temporary)
        yield LAST_CHANCE


def _add_panels(drawing: _Drawing, assessment: Assessment) -> None:
    """The panels are those of the scenario. What it leaves of the plan has a layer of its own."""
    goafs, day = assessment.readings.standing, assessment.view.day
    for face, outline in zip(goafs.faces, goafs.outlines, strict=True):
        drawing.line(drawing.layer("PANELS"), np.array(outline.exterior.coords))
        middle = np.array(outline.representative_point().coords[0])
        drawing.text(drawing.layer("PANEL_NAMES"), middle, face.panel.name)
        if face.panel.seam.dip:
            drawing.line(drawing.layer("DIP_ARROWS"), face.dip_arrow())
        if day and 0 < (share := float(face.share_on(day.toordinal()))) < 1:
            drawing.line(drawing.layer("FACES", _RED), face.line_at(share))
    for ring in left_in_ground(assessment.site, goafs):
        drawing.line(drawing.layer("COAL_LEFT", _CYAN), ring)


def _add_contours(drawing: _Drawing, assessment: Assessment, key: str) -> None:
    colour, name = _COLOURS[key.partition("_")[0]], f"CONTOURS_{key.upper()}"
    contours = contours_of(assessment, key)
    for level, lines in contours.items():
        layer = drawing.layer(name, colour, key == "W")
        if key == "W" and level == assessment.limits["affected_W"]:
            layer = drawing.layer("AFFECTED_LAND", _RED)
        for line in lines:
            drawing.line(layer, line, level)
    for level, place in label_places(contours, 3 * drawing.text_height):
        drawing.text(drawing.layer(f"{name}_LABELS", colour, key == "W"), place, f"{level:g}")


def _add_buildings(drawing: _Drawing, assessment: Assessment) -> Job[None]:
    """A misplaced building is left out, since it would stretch the drawing out of all use."""
    buildings, damage = assessment.site.buildings, assessment.damage
    if not damage:
        return
    outlines, grades = outlines_of(buildings), grade_names(damage.grade)
    for place in np.flatnonzero(~damage.grader.placement.is_wrong).tolist():
        if not place % 200:
            yield Progress(place / len(grades))
        grade, position = grades[place] or "UNGRADED", buildings.positions[place]
        layer = drawing.layer(f"BUILDINGS_{grade}", _GRADE_COLOURS.get(grade, _PLAIN))
        if len(corners := shapely.get_coordinates(outlines[place])) > 1:
            drawing.line(layer, corners)
            height = min(drawing.text_height, np.ptp(corners, axis=0).max() / 5)
            drawing.text(layer, corners[corners[:, 1].argmax()], buildings.names[place], height)
        else:
            drawing.space.add_circle(tuple(position), drawing.text_height / 2, {"layer": layer})
            drawing.text(layer, position + drawing.text_height / 2, buildings.names[place])


def _add_lines(drawing: _Drawing, assessment: Assessment) -> None:
    for movement in assessment.lines:
        vertices = np.array(movement.line.vertices)
        drawing.line(drawing.layer("LINES", _MAGENTA), vertices)
        drawing.text("LINES", vertices[0], movement.line.name)
        for stretch in movement.stretches:
            layer = drawing.layer("LINES_OVER_LIMIT", _RED)
            drawing.line(layer, movement.route.between(stretch.start, stretch.end))


def _add_towers(drawing: _Drawing, assessment: Assessment) -> None:
    if not (found := assessment.towers):
        return
    towers, is_over = assessment.site.towers, found.is_tower_over
    for place in np.flatnonzero(~found.placement.is_wrong):
        layer = (
            drawing.layer("TOWERS_OVER_LIMIT", _RED) if is_over[place] else drawing.layer("TOWERS")
        )
        position = np.array(towers[place].position)
        drawing.space.add_circle(tuple(position), drawing.text_height / 2, {"layer": layer})
        drawing.text(layer, position + drawing.text_height / 2, towers[place].name)
    for span, over in zip(found.spans, found.is_over("span_change"), strict=True):
        if not found.placement.is_wrong[list(span)].any():
            layer = drawing.layer("SPANS_OVER_LIMIT", _RED) if over else drawing.layer("SPANS")
            drawing.line(layer, np.array([towers[end].position for end in span]))
