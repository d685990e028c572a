"""Panels from a table: a row for a rectangle, and for a polygon a row or one for each corner."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import shapely

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.imports.matched import is_row_number
from geoopt_gui.ground.imports.panels.cells import PanelCells, Values
from geoopt_gui.ground.imports.panels.columns import NAME_KEYS
from geoopt_gui.ground.imports.panels.values import BY_CORNER, PanelValues
from geoopt_gui.ground.limits import MOST_CORNERS, MOST_PANELS, refuse_over
from geoopt_gui.ground.panel import PARAMETERS, Panel, Rectangle
from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem
from geoopt_gui.tables.sheet import Table

_LENGTHS = ("strike_length", "dip_length")


def read_panels(table: Table, need_parameters: bool) -> tuple[tuple[Panel, ...], list[Problem]]:
    """Unless they are needed, missing parameters get stand-ins, and the panel says so."""
    refuse_over(len(table.frame), MOST_PANELS + MOST_CORNERS, _("rows of panels"))
    rows = _PanelRows(PanelCells(table), need_parameters)
    groups = list(rows.groups())
    refuse_over(len(groups), MOST_PANELS, _("panels"))
    panels = tuple(rows.panel(places, number) for number, places in enumerate(groups, 1))
    return panels, [*rows.cells.problems(), *rows.values.problems()]


class _PanelRows:
    """Sorts a table's rows into panels."""

    def __init__(self, cells: PanelCells, need_parameters: bool) -> None:
        self.cells, self.matched, self.rows = cells, cells.matched, cells.rows
        self.values, self.need_parameters = PanelValues(cells), need_parameters
        self.corners = cells.wide.positions(self.matched)
        if cells.wide.corners:
            self.by_corner = cells.wide.values(self.matched)
        else:
            given = (key for key in BY_CORNER if key in self.matched)
            self.by_corner = {key: self.matched.numbers(key)[:, None] for key in given}
        self.has_lengths = [any(key in row for key in _LENGTHS) for row in self.rows]
        names = self.matched.texts("name")
        all_differ = len(set(names)) == len(names)
        are_corner_numbers = all_differ and is_row_number(self.matched.header("name"))
        if are_corner_numbers and not cells.wide.corners and not any(self.has_lengths):
            for row in self.rows:
                row.pop("name", None)

    def groups(self) -> Iterator[list[int]]:
        """A corner with no name, or with the same name, belongs to the polygon above it."""
        runs: list[list[int]] = []
        for place, row in enumerate(self.rows):
            head = self.rows[runs[-1][0]] if runs and not self.cells.wide.corners else None
            if head is not None and all(row.get(key) in (None, head.get(key)) for key in NAME_KEYS):
                runs[-1].append(place)
            else:
                runs.append([place])
        for run in runs:
            if self._are_corners_with_lengths(run):
                yield run
                continue
            group: list[int] = []
            for place in run:
                if group and (self.has_lengths[place] or self.has_lengths[group[0]]):
                    yield group
                    group = []
                group.append(place)
            yield group

    def panel(self, places: list[int], number: int) -> Panel:
        first, values = places[0], self._shared_values(places)
        corners = self.corners[places].reshape(-1, 2)
        is_corner = ~np.isnan(corners[:, 0])
        by_corner = {key: it[places].ravel()[is_corner] for key, it in self.by_corner.items()}
        corners, name = corners[is_corner], values.pop("name", f"P{number}")
        if len(corners) == 1:
            east, north = corners[0]
            panel = Panel(name, Rectangle(east=east, north=north))
            needed = ["thickness", "depth", *_LENGTHS, "strike_azimuth"]
        else:
            is_repeat = (corners == np.roll(corners, -1, axis=0)).all(axis=1)
            panel = Panel(name, tuple(map(tuple, corners[~is_repeat].tolist())))
            values = {key: value for key, value in values.items() if key not in _LENGTHS}
            needed = ["thickness", "depth"]
        stand_ins = ("strike_azimuth", *PARAMETERS)
        panel = replace(panel, synthetic=self.cells.table.synthetic, stand_ins=stand_ins)
        values |= self.values.from_corners(panel, values, corners, by_corner, first)
        return self.values.completed(panel, values, first, needed, self.need_parameters)

    def _are_corners_with_lengths(self, run: Sequence[int]) -> bool:
        """Whether rows that state lengths are still the corners of one outline of that size."""
        head = self.rows[run[0]]
        if len(run) < 3 or not self.has_lengths[run[0]]:
            return False
        if not any(self.has_lengths[at] or "thickness" in self.rows[at] for at in run[1:]):
            return True
        stated = head.get("strike_length", 0) * head.get("dip_length", 0)
        area = shapely.multipoints(self.corners[run, 0]).convex_hull.area
        return "name" in head and len(run) > 3 and 0.7 * stated < area < 1.3 * stated

    def _shared_values(self, places: list[int]) -> Values:
        seen: dict[str, list[int]] = defaultdict(list)
        for place in places:
            for key in self.rows[place].keys() - {"north", "east"}:
                seen[key].append(place)
        values = {}
        for key, given in seen.items():
            others = [at for at in given if self.rows[at][key] != self.rows[given[0]][key]]
            if not others:
                values[key] = self.rows[given[0]][key]
            elif key == "thickness" and len(given) == len(places) and self._is_one_outline(places):
                values[key] = self.values.mean_thickness([self.rows[at] for at in places])
            elif key not in BY_CORNER or not self._is_one_outline(places):
                message = _(
                    "{column} differs between the corners of one panel. Give one mean value, "
                    "or give each panel its own name."
                ).format(column=self.matched.header(key))
                raise self.matched.refusal("corner-values", message, others[0], key)
        return values

    def _is_one_outline(self, places: list[int]) -> bool:
        """Unnamed rows whose values differ may as well be the corners of several panels."""
        corners: Floats = self.corners[places, 0]
        return "name" in self.rows[places[0]] or len(corners) <= 5
