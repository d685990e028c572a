"""Outlines from a DXF's closed polylines."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import ezdxf
import numpy as np
import shapely
from ezdxf.entities import DXFEntity, Polyline
from ezdxf.path import make_path

from geoopt_gui.ground.imports.panels import read_panels
from geoopt_gui.ground.limits import MOST_DRAWING_BYTES, refuse_over
from geoopt_gui.ground.panel import Panel, Position
from geoopt_gui.i18n import _, name_list
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.progress import Job, Progress
from geoopt_gui.tables.reading import table_from_rows

_TOLERANCE = 0.05
_METRES, _UNSTATED = 6, 0


@dataclass(frozen=True)
class Outline:
    layer: str
    corners: tuple[Position, ...]
    area: float


def read_outlines(path: Path) -> Job[tuple[list[Outline], list[Problem]]]:
    """x is east and y is north, in metres. Arcs become chords within 5 cm."""
    text = _("Reading {file}").format(file=path.name)
    yield Progress(0.0, text)
    try:
        refuse_over(path.stat().st_size, MOST_DRAWING_BYTES, _("bytes in the drawing"))
        drawing = ezdxf.readfile(path)
    except (OSError, ezdxf.DXFError, UnicodeError, StopIteration):
        message = _("{file} cannot be read as a DXF drawing. In CAD, use Save as DXF.")
        raise ProblemError("not-a-drawing", message.format(file=path)) from None

    outlines, entities = [], drawing.modelspace().query("LWPOLYLINE POLYLINE")
    for done, entity in enumerate(entities):
        yield Progress(done / len(entities), text)
        if outline := _outline(entity):
            outlines.append(outline)
    if not outlines:
        message = _(
            "{file} has no closed polyline. In CAD, close each panel's outline and explode any "
            "block that holds it."
        )
        raise ProblemError("no-outlines", message.format(file=path.name))
    problems = []
    if skipped := len(entities) - len(outlines):
        message = _("Polylines that are not closed, and so not offered: {count}.")
        problems.append(Problem("open-polylines", message.format(count=skipped), "notice"))
    if drawing.units not in (_METRES, _UNSTATED):
        message = _(
            "The drawing says that its unit is not the metre, as many mine plans wrongly do. "
            "Its coordinates are taken as metres: check the areas."
        )
        problems.append(Problem("drawing-unit", message))
    return outlines, problems


def read_drawn_panels(
    path: Path, layer: str | None, values: Mapping[str, str], need_parameters: bool
) -> Job[tuple[tuple[Panel, ...], list[Problem]]]:
    """Every outline on `layer`, with the same `values`, which are named as in a table of panels."""
    outlines, problems = yield from read_outlines(path)
    layers = sorted({outline.layer for outline in outlines})
    chosen = [it for it in layers if layer is None or it.casefold() == layer.casefold()]
    if len(chosen) != 1:
        message = _("Choose the panels' layer with --layer. These have closed polylines: {layers}.")
        raise ProblemError("which-layer", message.format(layers=name_list(layers[:30])))
    rows = [
        [f"P{number}", north, east, *values.values()]
        for number, outline in enumerate((it for it in outlines if it.layer in chosen), 1)
        for east, north in outline.corners
    ]
    try:
        table = table_from_rows(["name", "north", "east", *values], rows)
        panels, remarks = read_panels(table, need_parameters)
    except ProblemError as error:
        message = error.problem.message
        if error.problem.code == "missing-column":
            message = _("A drawing holds only outlines, so give the rest with --set. {cause}")
            message = message.format(cause=error.problem.message)
        raise ProblemError(error.problem.code, message) from None
    return panels, [*problems, *remarks]


def _outline(entity: DXFEntity) -> Outline | None:
    if isinstance(entity, Polyline) and not (entity.is_2d_polyline or entity.is_3d_polyline):
        return None
    corners = np.array([(point.x, point.y) for point in make_path(entity).flattening(_TOLERANCE)])
    if len(corners) < 4 or not np.hypot(*(corners[0] - corners[-1])) <= _TOLERANCE:
        return None
    area = shapely.make_valid(shapely.Polygon(corners)).area
    return Outline(entity.dxf.layer, tuple(map(tuple, corners[:-1].tolist())), area)
