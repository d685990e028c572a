"""A plan as tables that can be read back, and the blank workbook for one."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import pandas as pd

from geoopt_gui.export.sheets import write_workbook
from geoopt_gui.export.table import AS_IT_IS, ExportTable
from geoopt_gui.ground.imports import buildings, lines
from geoopt_gui.ground.imports.panels import columns as panel_columns
from geoopt_gui.ground.imports.panels import face_positions
from geoopt_gui.ground.panel import DECLARATIONS
from geoopt_gui.ground.plan_rows import rows_of
from geoopt_gui.ground.site import Site
from geoopt_gui.ground.surveys.survey import COMPONENTS
from geoopt_gui.i18n import N_, _, name_list, prose, unit_caption
from geoopt_gui.problems import Problem
from geoopt_gui.progress import Job
from geoopt_gui.tables.columns import Column

SYNTHETIC_NOTE = N_("SYNTHETIC: made-up data for demonstration. It describes no real mine.")

_SHEETS = {
    "panels": (N_("Panels"), panel_columns.COLUMNS),
    "advance": (N_("Face positions"), face_positions.COLUMNS),
    "buildings": (N_("Buildings"), buildings.ALL_COLUMNS),
    "lines": (N_("Lines"), lines.LINE_COLUMNS),
    "towers": (N_("Towers"), lines.TOWER_COLUMNS),
}
_CHOICES = {key: it.choices for key, it in DECLARATIONS.items() if it.choices}
_GUIDE = {
    N_("Rectangle"): N_(
        "One row. North and east give the corner on the lower edge from which the strike side runs."
    ),
    N_("Polygon"): N_(
        "One row for each corner, in order, all with one name. Leave both lengths empty, and give "
        "the other values in the first row. A depth in every row gives the dip too."
    ),
    N_("Optional"): N_("Every column after θ may stay empty, and so may the other sheets."),
    N_("Buildings"): N_(
        "One row for a point, or one for each corner, all with one name. Columns of your own are "
        "kept in the results."
    ),
    N_("Lines"): N_("A road, railway, pipe or river has one row for each vertex, in order."),
    N_("Survey"): N_(
        "Give north and east, or else the distance along the line. Horizontal movements are "
        "optional."
    ),
}


def synthetic_problems(synthetic: bool) -> list[Problem]:
    return [Problem("synthetic", _(SYNTHETIC_NOTE))] if synthetic else []


def headers(columns: Iterable[Column]) -> dict[str, str]:
    return {it.key: unit_caption(_(it.label), it.unit) for it in columns}


def part_table(site: Site, part: str) -> ExportTable:
    """`part` is panels, advance, buildings, lines or towers. Empty columns are left out."""
    title, columns = _SHEETS[part]
    frame = pd.DataFrame(rows_of(site, part))
    for key in _CHOICES.keys() & set(frame) if part == "panels" else ():
        frame[key] = frame[key].map({choice: _(text) for choice, text in _CHOICES[key].items()})
    names = headers((*columns, panel_columns.SOLVED_Q, panel_columns.STAND_INS))
    order = [*(key for key in names if key in frame), *(key for key in frame if key not in names)]
    frame = frame[order].rename(columns=names)
    notes = (_(SYNTHETIC_NOTE),) if site.synthetic else ()
    return ExportTable(_(title), frame, notes, dict.fromkeys(frame.columns, AS_IT_IS))


def write_plan_template(path: str | Path) -> Job[None]:
    measured = (Column(key, key, it.label, it.unit) for key, it in COMPONENTS.items())
    when_and_where = Column("date", "t", N_("Date")), Column("distance", "L", N_("Distance"), "m")
    survey_columns = (*buildings.COLUMNS, *when_and_where, *measured)
    blank = [
        ExportTable(_(name), pd.DataFrame(columns=list(headers(columns).values()), dtype=object))
        for name, columns in (*_SHEETS.values(), (N_("Survey"), survey_columns))
    ]
    guide = pd.DataFrame(_guide(), columns=[_("Item"), _("Meaning")])
    yield from write_workbook(path, [*blank, ExportTable(_("Guide"), guide)])


def _guide() -> Iterator[tuple[str, str]]:
    yield from ((_(item), _(meaning)) for item, meaning in _GUIDE.items())
    for title, columns in _SHEETS.values():
        for column, header in zip(columns, headers(columns).values(), strict=True):
            choices = name_list(map(_, _CHOICES.get(column.key, {}).values()))
            allowed = [_("Allowed: {allowed}.").format(allowed=choices)] if choices else []
            if column.help:
                yield f"{_(title)}: {header}", prose([_(column.help), *allowed])
