"""Contours, panels and buildings as a drawing in layers, with x east and y north in metres."""

from pathlib import Path

import numpy as np
from ezdxf import units, zoom
from ezdxf.filemanagement import new

from geoopt_gui.arrays import Floats
from geoopt_gui.export.ground.tables import notes
from geoopt_gui.files import replacing
from geoopt_gui.ground.assessment import Assessment
from geoopt_gui.ground.objects.damage import GRADES
from geoopt_gui.ground.trough.fields import ALL_QUANTITIES
from geoopt_gui.i18n import _
from geoopt_gui.progress import LAST_CHANCE, Job, Progress

_RED, _YELLOW, _GREEN, _CYAN, _BLUE, _MAGENTA, _PLAIN = range(1, 8)
_COLOURS = {"W": _BLUE, "tilt": _GREEN, "curvature": _MAGENTA, "U": _CYAN, "strain": _YELLOW}


class _Drawing:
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

    def text(self, layer: str, position: Floats, text: str) -> None:
        # In CAD, a backslash, % and ^ start control codes.
        inert = " ".join("".join(it if it.isprintable() else " " for it in text).split())
        inert = inert.replace("\\", "\\U+005C").replace("%%", "%%%%%%").replace("^", "^ ")
        attributes = {"layer": layer, "insert": tuple(position), "style": "GeoOpt"}
        self.space.add_text(inert, height=self.text_height, dxfattribs=attributes)


def write_dxf(assessment: Assessment, path: str | Path) -> Job[None]:
    """A contour's elevation is its value. Only those of subsidence start switched on."""
    grid, text = assessment.grid, _("Saving {file}").format(file=Path(path).name)
    corners = np.array([[grid.east[0], grid.north[0]], [grid.east[-1], grid.north[-1]]])
    drawing = _Drawing(float(np.ptp(corners, axis=0).max() / 200))
    goafs = assessment.basin.goafs
    for panel, outline in zip(goafs.panels, goafs.outlines, strict=True):
        drawing.line(drawing.layer("PANELS"), np.array(outline.exterior.coords))
        middle = np.array(outline.representative_point().coords[0])
        drawing.text(drawing.layer("PANEL_NAMES"), middle, panel.name)

    for done, key in enumerate(ALL_QUANTITIES):
        yield Progress(done / len(ALL_QUANTITIES), text)
        _add_contours(drawing, assessment, key)

    buildings, damage = assessment.site.buildings, assessment.damage
    for place, (name, position) in enumerate(
        zip(buildings.names, buildings.positions, strict=True)
    ):
        if not place % 200:
            yield Progress(0.9, text)
        layer = drawing.layer(f"BUILDINGS_{GRADES[damage.grade[place]]}" if damage else "BUILDINGS")
        drawing.space.add_circle(tuple(position), drawing.text_height / 2, {"layer": layer})
        drawing.text(layer, position + drawing.text_height / 2, name)

    for line, note in enumerate(notes(assessment), 2):
        below = corners[0] - (0, 2 * line * drawing.text_height)
        drawing.text(drawing.layer("NOTES"), below, note)
    zoom.window(drawing.space, *map(tuple, corners))
    with replacing(path) as temporary:
        drawing.document.saveas(temporary)
        yield LAST_CHANCE


def _add_contours(drawing: _Drawing, assessment: Assessment, key: str) -> None:
    colour = _COLOURS[key.partition("_")[0]]
    for suffix, trough in (("", assessment.trough), ("_NO_OFFSETS", assessment.without_offsets)):
        if trough is None:
            continue
        name, shown = f"CONTOURS_{key.upper()}{suffix}", key == "W" and not suffix
        for level, lines in assessment.contours(key, trough).items():
            layer = drawing.layer(name, colour, shown)
            if key == "W" and level == assessment.limits["affected_W"]:
                layer = drawing.layer(f"AFFECTED_LAND{suffix}", _RED)
            for line in lines:
                drawing.line(layer, line, level)
                labels = drawing.layer(f"{name}_LABELS", colour, shown)
                drawing.text(labels, line[line[:, 1].argmax()], f"{level:g}")
