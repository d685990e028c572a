"""Panels as a table that can be read back, and the blank workbook for a plan."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import pandas as pd

from geoopt_gui.export.sheets import SheetTable, write_workbook
from geoopt_gui.ground.imports import buildings, panels, survey
from geoopt_gui.ground.panel import Mining, Panel, Rectangle
from geoopt_gui.ground.site import Site
from geoopt_gui.i18n import N_, _, name_list
from geoopt_gui.problems import Problem
from geoopt_gui.progress import Job
from geoopt_gui.tables.columns import Column

SYNTHETIC_NOTE = N_("SYNTHETIC: made-up data for demonstration. It describes no real mine.")


def synthetic_problems(synthetic: bool) -> list[Problem]:
    return [Problem("synthetic", _(SYNTHETIC_NOTE))] if synthetic else []


def headers(columns: Iterable[Column]) -> dict[str, str]:
    return {it.key: f"{_(it.label)} ({it.unit})" if it.unit else _(it.label) for it in columns}


def panels_table(site: Site) -> SheetTable:
    names = headers(panels.COLUMNS)
    rows = [row for panel in site.panels for row in _rows(panel)]
    frame = pd.DataFrame(rows, columns=list(names)).dropna(axis=1, how="all").rename(columns=names)
    notes = (_(SYNTHETIC_NOTE),) if site.synthetic else ()
    return SheetTable(_("Panels"), frame, notes, dict.fromkeys(frame.columns, "General"))


def write_plan_template(path: str | Path) -> Job[None]:
    survey_columns = (*buildings.COLUMNS, survey.DISTANCE, survey.SUBSIDENCE, *survey.MOVEMENTS)
    sheets = {
        _("Panels"): panels.COLUMNS,
        _("Buildings"): buildings.COLUMNS,
        _("Survey"): survey_columns,
    }
    blank = [
        SheetTable(name, pd.DataFrame(columns=list(headers(columns).values()), dtype=object))
        for name, columns in sheets.items()
    ]
    yield from write_workbook(path, [*blank, _guide()])


def _rows(panel: Panel) -> Iterator[dict[str, object]]:
    values: dict[str, object] = {"start": panel.start and panel.start.isoformat()}
    for part in (panel.seam, panel.parameters, panel.offsets, panel.mining):
        values |= dict(part)
    values |= {key: size for key, size in panel.ranges if size}
    values["advance"] = _(Mining.declarations()["advance"].choices[panel.mining.advance])
    if isinstance(panel.shape, Rectangle):
        yield {"name": panel.name, **dict(panel.shape), **values}
        return
    for place, (east, north) in enumerate(panel.shape):
        yield {"name": panel.name, "north": north, "east": east, **({} if place else values)}


def _guide() -> SheetTable:
    names = headers(panels.COLUMNS)
    ways = name_list(map(_, Mining.declarations()["advance"].choices.values()))
    rows = [
        (
            _("Rectangle"),
            _(
                "One row. North and east give the corner on the lower edge from which the "
                "strike side runs."
            ),
        ),
        (
            _("Polygon"),
            _(
                "One row for each corner, in order, all with one name. Leave both lengths "
                "empty, and give the other values in the first row."
            ),
        ),
        (_("Optional"), _("Every column after θ may stay empty, and so may the other two sheets.")),
        (
            _("Survey"),
            _(
                "Give north and east, or else the distance along the line. Horizontal "
                "movements are optional."
            ),
        ),
        *((names[it.key], _(it.help)) for it in panels.COLUMNS if it.help),
        (names["advance"], ways),
    ]
    return SheetTable(_("Guide"), pd.DataFrame(rows, columns=[_("Item"), _("Meaning")]))
