"""A DXF document to draw on, with x east and y north in metres, and the frame around it."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from ezdxf import units, zoom
from ezdxf.enums import TextEntityAlignment as Align
from ezdxf.filemanagement import new

from geoopt_gui.arrays import Floats
from geoopt_gui.export.text import text_width
from geoopt_gui.ground.trough.maps import round_down
from geoopt_gui.i18n import _

# AutoCAD's colour numbers. Its pure yellow and green are too pale on paper.
RED, ORANGE, YELLOW, GREEN, CYAN, BLUE, MAGENTA, PLAIN, GREY = 1, 30, 52, 94, 132, 150, 6, 7, 8
# Hundredths of a millimetre.
THIN, MEDIUM, THICK, HEAVY = 18, 35, 50, 80
# Text then prints about 2 mm high on A3.
TEXTS_ACROSS = 150

Shape = Literal["line", "outline", "mark"]

# In heights of text.
MARGIN, LINE, LEGEND_WIDTH, SAMPLE = 4, 2, 36, 5
# A Latin letter's width, with room to spare. A Chinese one has twice that.
LETTER = 0.75


class CadLayer(NamedTuple):
    """A layer of a drawing. One with a `meaning` is listed in the legend once it is drawn on."""

    name: str
    colour: int = PLAIN
    meaning: str = ""
    weight: int = THIN
    shown: bool = True


class CadDrawing:
    """A DXF document that is being filled. `legend` has the shape that each layer holds."""

    def __init__(self, text_height: float) -> None:
        self.document = new("R2010", units=units.M)
        # SimSun has Chinese letters too. Its file holds two families, so CAD needs the name.
        self.document.styles.add("GeoOpt", font="simsun.ttc").set_extended_font_data("SimSun")
        self.space, self.text_height = self.document.modelspace(), text_height
        self.legend: dict[CadLayer, Shape] = {}
        self.bounds = np.array([[np.inf, np.inf], [-np.inf, -np.inf]])

    def line(self, layer: CadLayer, points: Any, elevation: float = 0, **look: Any) -> None:
        points = np.asarray(points, float)
        closed = np.array_equal(points[0], points[-1])
        attributes = (
            self._on(layer, points, "outline" if closed and not elevation else "line")
            | {"elevation": elevation}
            | look
        )
        corners = (points[:-1] if closed else points).tolist()
        self.space.add_lwpolyline(corners, "xy", close=closed, dxfattribs=attributes)

    def box(self, layer: CadLayer, low: Any, high: Any, **look: Any) -> None:
        self.line(layer, [low, (high[0], low[1]), high, (low[0], high[1]), low], **look)

    def mark(self, layer: CadLayer, position: Any, **look: Any) -> None:
        attributes = self._on(layer, np.array([position]), "mark") | look
        self.space.add_circle(tuple(position), self.text_height / 2, attributes)

    def text(
        self,
        layer: CadLayer,
        position: Any,
        text: str,
        height: float = 0,
        align: Align = Align.LEFT,
        angle: float = 0,
    ) -> None:
        # In CAD, a backslash, % and ^ start control codes.
        inert = " ".join("".join(it if it.isprintable() else " " for it in text).split())
        inert = inert.replace("\\", "\\U+005C").replace("%%", "%%%%%%").replace("^", "^ ")
        inert = inert.replace("10⁻³", "1E-3")  # SimSun has no raised minus
        attributes = {"layer": self._name(layer), "style": "GeoOpt", "rotation": angle}
        added = self.space.add_text(inert, height=height or self.text_height, dxfattribs=attributes)
        added.set_placement(tuple(position), align=align)

    def save(self, path: Path) -> None:
        zoom.window(self.space, *map(tuple, self.bounds))
        self.document.saveas(path)

    def _on(self, layer: CadLayer, points: Floats, shape: Shape) -> dict[str, Any]:
        low, high = self.bounds
        self.bounds = np.array(
            [np.fmin(low, points.min(axis=0)), np.fmax(high, points.max(axis=0))]
        )
        if layer.meaning:
            self.legend.setdefault(layer, shape)
        return {"layer": self._name(layer)}

    def _name(self, layer: CadLayer) -> str:
        if layer.name not in self.document.layers:
            added = self.document.layers.add(
                layer.name, color=layer.colour, lineweight=layer.weight
            )
            added.description = layer.meaning
            if not layer.shown:
                added.off()
        return layer.name


def add_frame(drawing: CadDrawing, title: str, notes: Sequence[str]) -> None:
    """Around all that has been drawn, which keeps its true coordinates."""
    # A long railway can make the drawing far larger than the trough.
    extent = float(np.ptp(drawing.bounds, axis=0).max())
    drawing.text_height = max(drawing.text_height, extent / TEXTS_ACROSS)
    unit, frame = drawing.text_height, CadLayer(_("FRAME"), weight=MEDIUM)
    low, high = drawing.bounds + np.array([[-1], [1]]) * MARGIN * unit
    step = round_down(float((high - low).max()) / 6)
    drawing.box(frame, low, high)
    _add_coordinates(drawing, frame, low, high, step)
    above = (low[0] + high[0]) / 2, high[1] + 4 * unit
    drawing.text(frame, above, title, 2 * unit, Align.MIDDLE_CENTER)

    left, right = high[0] + MARGIN * unit, high[0] + (MARGIN + LEGEND_WIDTH) * unit
    _add_north(drawing, frame, np.array([left + 2 * unit, high[1] - 8 * unit]))
    corner = np.array([left + 9 * unit, high[1] - 7 * unit])
    _add_scale(drawing, frame, corner, round_down((LEGEND_WIDTH - 14) * unit))
    bottom = min(_add_legend(drawing, left, high[1] - 13 * unit), low[1] - 3 * unit)
    for note in notes:
        for line in _wrapped(note, int((right - low[0]) / unit / LETTER)):
            bottom -= LINE * unit
            drawing.text(CadLayer(_("NOTES")), (low[0], bottom), line)
    outer = (low[0] - 1.5 * MARGIN * unit, bottom - 3 * unit), (right + unit, high[1] + 8 * unit)
    drawing.box(frame, *outer, lineweight=THICK)


def _add_coordinates(
    drawing: CadDrawing, frame: CadLayer, low: Floats, high: Floats, step: float
) -> None:
    for axis, inward in enumerate(np.eye(2)[::-1] * drawing.text_height):
        for count in range(math.ceil(low[axis] / step), math.floor(high[axis] / step) + 1):
            near, far = low.copy(), high.copy()
            near[axis] = far[axis] = count * step
            drawing.line(frame, [near, near + inward])
            drawing.line(frame, [far, far - inward])
            place, text = near - 1.5 * inward, f"{count * step:.10g}"
            drawing.text(frame, place, text, align=Align.MIDDLE_CENTER, angle=90 * axis)


def _add_north(drawing: CadDrawing, frame: CadLayer, foot: Floats) -> None:
    arrow = np.array([(0, 5), (-1.2, 0), (0, 1.2), (1.2, 0), (0, 5)]) * drawing.text_height
    drawing.line(frame, foot + arrow)
    drawing.text(frame, foot + 1.3 * arrow[0], _("N"), align=Align.MIDDLE_CENTER)


def _add_scale(drawing: CadDrawing, frame: CadLayer, start: Floats, length: float) -> None:
    unit = drawing.text_height
    drawing.box(frame, start, start + np.array([length, unit / 2]))
    drawing.box(frame, start, start + np.array([length / 2, unit / 2]))
    for metres, text in ((0, "0"), (length / 2, f"{length / 2:g}"), (length, f"{length:g} m")):
        drawing.text(frame, start + np.array([metres, 1.8 * unit]), text, align=Align.MIDDLE_CENTER)


def _add_legend(drawing: CadDrawing, left: float, top: float) -> float:
    """Return the north of its foot. Its samples stay off the layers that programs read."""
    unit, legend = drawing.text_height, CadLayer(_("LEGEND"))
    drawing.text(legend, (left, top), _("Legend"), 1.3 * unit)
    top -= unit / 2
    for layer, shape in [it for it in drawing.legend.items() if it[0].shown]:
        top -= 1.25 * LINE * unit
        look = {"color": layer.colour, "lineweight": layer.weight}
        if shape == "outline":
            drawing.box(
                legend, (left, top - unit / 4), (left + 4 * unit, top + 1.25 * unit), **look
            )
        elif shape == "mark":
            drawing.mark(legend, (left + 2 * unit, top + unit / 2), **look)
        else:
            drawing.line(
                legend, [(left, top + unit / 2), (left + 4 * unit, top + unit / 2)], **look
            )
        for line in _wrapped(layer.meaning, int((LEGEND_WIDTH - SAMPLE) / LETTER)):
            drawing.text(legend, (left + SAMPLE * unit, top), line)
            top -= LINE * unit
        top += LINE * unit
    return top


def _wrapped(text: str, width: int) -> Iterator[str]:
    """At spaces, or between Chinese characters."""
    line = ""
    for piece in re.findall(r"[^\s\u2e80-\uffef]+\s*|.[，。；：、）]?", text):
        if line and text_width(line + piece.rstrip()) > width:
            yield line
            line = ""
        line += piece
    yield line
