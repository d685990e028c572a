"""Cells from Excel's clipboard: a table of panels with its headers, or a bare block."""

import csv
import io
from collections.abc import Sequence

from geoopt_gui.ground.imports.panels.cells import PanelCells
from geoopt_gui.ground.imports.panels.columns import BY_KEY, name_key
from geoopt_gui.ground.imports.panels.edits import holds_outlines, with_table
from geoopt_gui.ground.imports.panels.table import read_panels
from geoopt_gui.ground.limits import MOST_CORNERS, MOST_PANELS, refuse_over
from geoopt_gui.ground.panel import Panel, Rectangle
from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem
from geoopt_gui.tables.cells import Kind, kind_of
from geoopt_gui.tables.matching import match_columns
from geoopt_gui.tables.reading import table_from_text
from geoopt_gui.tables.sheet import Table

_HEADER_WITHIN = 4


def pasted_cells(text: str) -> list[list[str]]:
    refuse_over(text.count("\n"), MOST_PANELS + MOST_CORNERS, _("rows of panels"))
    rows = list(csv.reader(io.StringIO(text), dialect="excel-tab"))
    width = max(map(len, rows), default=0)
    return [[cell.strip() for cell in row] + [""] * (width - len(row)) for row in rows if width]


def pasted_table(text: str) -> Table | None:
    """The table, if one of the first rows is a row of headers."""
    for row in pasted_cells(text)[:-1][:_HEADER_WITHIN]:
        is_words = all(kind_of(cell) != Kind.NUMBER for cell in row)
        if is_words and len(match_columns(filter(None, row), list(BY_KEY.values()))) > 1:
            return table_from_text(text)
    return None


def with_pasted_table(
    panels: Sequence[Panel], table: Table
) -> tuple[tuple[Panel, ...], list[Problem], bool]:
    """The panels with the table's values, or else its own new panels; and whether they are new."""
    cells = PanelCells(table)
    names = [name_key(row.get("name", "")) for row in cells.rows]
    rectangles = {name_key(it.name) for it in panels if isinstance(it.shape, Rectangle)}
    are_known = set(names) <= rectangles and len(set(names)) == len(names)
    if holds_outlines(table) and (cells.wide.corners or not are_known):
        return *read_panels(table, need_parameters=False), True
    return *with_table(panels, table), False
