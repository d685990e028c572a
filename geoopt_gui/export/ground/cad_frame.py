"""What surrounds a drawing: a frame with coordinates, a title, a legend, a scale and notes."""

import math
import re
from collections.abc import Iterator, Sequence

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.export.ground.cad import MEDIUM, TEXTS_ACROSS, THICK, Align, CadDrawing, CadLayer
from geoopt_gui.export.text import text_width
from geoopt_gui.ground.trough.grid import round_down
from geoopt_gui.i18n import _

# In heights of text.
MARGIN, LINE, LEGEND_WIDTH, SAMPLE = 4, 2, 36, 5
# A Latin letter's width, with room to spare. A Chinese one has twice that.
LETTER = 0.75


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
