"""A new panel for a plan, with a name and a place of its own."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from geoopt_gui.ground.panel import PARAMETERS, Panel, Position, Rectangle, Seam
from geoopt_gui.ground.seam import plan_outline


def beside(panels: Sequence[Panel], like: Panel | None = None, polygon: bool = False) -> Panel:
    """A panel with the seam and parameters of `like`, a depth to the north of all others.

    All its values are stand-ins until they are given.
    """
    like = like or Panel("")
    shape = like.shape if isinstance(like.shape, Rectangle) else Rectangle()
    if panels:
        east, north = max(map(_anchor, panels), key=lambda position: position[1])
        shape = shape.changed(
            east=round(east), north=round(north + like.seam.depth + shape.dip_length)
        )
    taken = {panel.name for panel in panels}
    panel = Panel(
        next(name for number in count(len(panels) + 1) if (name := f"P{number}") not in taken),
        shape,
        like.seam,
        like.parameters,
        synthetic=like.synthetic,
        seam_name=like.seam_name,
        stand_ins=(*(() if polygon else Rectangle.model_fields), *Seam.model_fields, *PARAMETERS),
    )
    if not polygon:
        return panel
    corners = plan_outline(panel).exterior.coords[:-1]
    return replace(panel, shape=tuple((round(east, 2), round(north, 2)) for east, north in corners))


def _anchor(panel: Panel) -> Position:
    if isinstance(shape := panel.shape, Rectangle):
        return shape.east, shape.north
    return max(shape, key=lambda it: it[1])
