"""A panel's corners, or its face's positions, as typed or pasted with one to a line."""

import re
from dataclasses import replace

import numpy as np

from geoopt_gui.ground.imports.panels.face_positions import with_positions
from geoopt_gui.ground.panel import Panel
from geoopt_gui.ground.seam import plane_through
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError
from geoopt_gui.tables.cells import parse_number
from geoopt_gui.tables.dates import DATE
from geoopt_gui.tables.reading import table_from_rows


def corner_lines(panel: Panel) -> list[str]:
    corners = panel.shape if isinstance(panel.shape, tuple) else ()
    return [f"{north:.12g}  {east:.12g}" for east, north in corners]


def position_lines(panel: Panel) -> list[str]:
    return [f"{it.day}  {it.distance:.12g}" for it in panel.positions]


def with_corner_lines(panel: Panel, text: str) -> Panel:
    """Each line is north and east. With a depth after them, they give the seam's lie too."""
    rows: list[list[float | None]] = []
    for line in filter(None, map(str.strip, text.splitlines())):
        cells = line.split("\t") if "\t" in line else re.split(r"[\s,;，]+", line)
        numbers = list(map(parse_number, cells))
        if None in numbers or len(numbers) not in ((len(rows[0]),) if rows else (2, 3)):
            message = _("“{text}” is not north and east, with a depth on every line or on none.")
            raise ProblemError("bad-corner", message.format(text=line))
        rows.append(numbers)
    if len(rows) < 3:
        raise ProblemError("bad-corner", _("A polygon needs at least three corners."))
    table = np.array(rows, float)
    corners = table[:, 1::-1]
    panel = replace(panel, shape=tuple(map(tuple, corners.tolist())))
    if table.shape[1] == 2 or not (plane := plane_through(corners, table[:, 2])):
        return panel
    panel = panel.given(dip=round(plane.dip, 2), depth=round(plane.mean_depth_of(corners), 2))
    if panel.seam.dip:
        panel = panel.given(strike_azimuth=round(plane.strike_azimuth, 2))
    return panel.with_usual_theta()


def with_position_lines(panel: Panel, text: str) -> Panel:
    """Each line is a date and the distance from the set-up room."""
    rows = []
    for line in filter(None, map(str.strip, text.splitlines())):
        if not (day := DATE.match(line)):
            message = _("“{text}” is not a date and a distance, such as 2025-03-31 120.")
            raise ProblemError("bad-date", message.format(text=line))
        rows.append([day[0], line[day.end() :].strip(" \t,;，") or None])
    if not rows:
        return replace(panel, positions=())
    return with_positions([panel], table_from_rows(["date", "distance"], rows))[0][0]
