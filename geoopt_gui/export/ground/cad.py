"""A DXF document to draw on, with x east and y north in metres."""

from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from ezdxf import units, zoom
from ezdxf.enums import TextEntityAlignment as Align
from ezdxf.filemanagement import new

from geoopt_gui.arrays import Floats
from geoopt_gui.backups import EXPORT_MARK

# AutoCAD's colour numbers. Its pure yellow and green are too pale on paper.
RED, ORANGE, YELLOW, GREEN, CYAN, BLUE, MAGENTA, PLAIN, GREY = 1, 30, 52, 94, 132, 150, 6, 7, 8
# Hundredths of a millimetre.
THIN, MEDIUM, THICK, HEAVY = 18, 35, 50, 80
# Text then prints about 2 mm high on A3.
TEXTS_ACROSS = 150

Shape = Literal["line", "outline", "mark"]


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
        self.document.header["$LASTSAVEDBY"] = EXPORT_MARK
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
