"""One workbook can hold a whole plan, on sheets that are named for its parts."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from geoopt_gui.ground.imports.buildings import read_buildings
from geoopt_gui.ground.imports.lines import read_lines, read_towers
from geoopt_gui.ground.imports.merging import OBJECTS, added
from geoopt_gui.ground.imports.panels.columns import COLUMNS
from geoopt_gui.ground.imports.panels.face_positions import with_positions
from geoopt_gui.ground.imports.panels.table import read_panels
from geoopt_gui.ground.site import Site
from geoopt_gui.ground.surveys.station import Station
from geoopt_gui.i18n import _, name_list
from geoopt_gui.problems import Problem, ProblemError, Severity
from geoopt_gui.progress import Job
from geoopt_gui.tables.matching import match_columns
from geoopt_gui.tables.reading import open_table
from geoopt_gui.tables.sheet import Table
from geoopt_gui.tables.spelling import folded, simplified

_READERS: dict[str, Callable[[Table], tuple[Any, list[Problem]]]] = {
    "buildings": read_buildings,
    "lines": read_lines,
    "towers": read_towers,
}
# The first that fits decides: "工作面推进" is no table of panels, and "观测线" none of lines.
_SHEET_WORDS = {
    "guide": r"guide|说明|notes?$|cover|封面",
    "advance": r"advance|face position|推进|进尺",
    "stations": r"survey|观测|实测",
    "towers": r"tower|pylon|power|transmission|\d ?kv|chimney|塔|高压|输电|烟囱",
    "buildings": r"building|house|dwelling|建筑|建\(构\)筑|房屋|民房|村庄?$",
    "lines": r"\blines?\b|road|rail|pipe|river|线路|线状|铁路|[公道]路|管[线道]|河",
    "panels": r"panel|\bfaces?\b|longwall|工作面|采空区",
}


def open_part(path: str | Path, part: str) -> Job[Table]:
    """The first sheet that is named for `part`, or else the file's main table."""
    table = yield from open_table(path)
    names = _sheets_for(part, table)
    if not names and part == "panels" and _part_on(table.sheet.name):
        # The largest sheet holds something else, so the panels are on one with a plain name.
        names = _sheets_for("", table)
    if names and names[0] != table.sheet.name:
        table = yield from open_table(path, names[0])
    if part == "panels" and _lists_quantities_downward(table):
        return (yield from open_table(path, table.sheet.name or None, cases_in="columns"))
    return table


def read_part(site: Site, path: str | Path, part: str) -> Job[tuple[Site, list[Problem]]]:
    """The site with its buildings, lines, towers or faces' advance replaced."""
    table = yield from open_part(path, part)
    if part == "advance":
        panels, problems = with_positions(site.panels, table)
        site = replace(site, panels=panels)
    else:
        objects, problems = _READERS[part](table)
        site = replace(site, **{part: objects})
    return site, [*problems, *_unread(_sheets_for(part, table)[1:])]


def read_plan(
    path: str | Path, need_parameters: bool, parts: tuple[str, ...] = (*OBJECTS, "stations")
) -> Job[tuple[Site, dict[str, list[Problem]]]]:
    """The panels with their advance, and those of `parts` that have a sheet with something on it.

    Problems are by part. One that keeps a part out stands with those of the panels.
    """
    table = yield from open_part(path, "panels")
    panels, problems = read_panels(table, need_parameters)
    site, by_part = Site(panels), {"panels": problems}
    for part in ("panels", "advance", *parts):
        names = [name for name in _sheets_for(part, table) if name != table.sheet.name]
        if part == "stations":
            site = replace(site, stations=(yield from _stations(path, names)))
            continue
        for name in names:
            try:
                sheet = yield from open_table(path, name)
                site, found = _with_sheet(site, sheet, part, need_parameters)
                by_part.setdefault(part, []).extend(found)
            except ProblemError as error:
                is_needed = need_parameters or part not in OBJECTS
                if is_needed and error.problem.code not in ("empty", "missing-column"):
                    raise
                problems += _left_out(name, error.problem)
    problems += _unread([it for it in _sheets_for("", table) if it != table.sheet.name], "notice")
    return site, by_part


def _left_out(sheet_name: str, cause: Problem) -> list[Problem]:
    message = _("The sheet “{sheet}” is left out. {cause}")
    text = message.format(sheet=sheet_name, cause=cause.message)
    return [] if cause.code == "empty" else [replace(cause, statement=text, severity="warning")]


def _stations(path: str | Path, names: list[str]) -> Job[tuple[Station, ...]]:
    """The plan's survey sheets are one station's, unless they are a blank template's."""
    if not names:
        return ()
    # It brings in much of SciPy, which a plan without its surveys does not need.
    from geoopt_gui.ground.imports.survey.reading import open_station

    station = yield from open_station(path, names)
    return (station,) if any(len(sheet.rows) > 1 for sheet in station.book) else ()


def _with_sheet(
    site: Site, table: Table, part: str, need_parameters: bool
) -> tuple[Site, list[Problem]]:
    """Sheets of one part add up, as when each seam or village has its own."""
    if part == "advance":
        panels, problems = with_positions(site.panels, table)
        return replace(site, panels=panels), problems
    read = partial(read_panels, need_parameters=need_parameters)
    more, problems = _READERS.get(part, read)(table)
    return added(site, Site(**{part: more})), problems


def _lists_quantities_downward(table: Table) -> bool:
    """As a design report does, with a column for each face."""
    labels = table.typed(table.frame.columns[0])[:50]
    return {"depth", "thickness"} <= match_columns(filter(None, labels), COLUMNS).keys()


def _part_on(sheet_name: str) -> str:
    name = simplified(folded(sheet_name)).replace("_", " ")
    return next((part for part, words in _SHEET_WORDS.items() if re.search(words, name)), "")


def _sheets_for(part: str, table: Table) -> list[str]:
    return [name for name in table.sheet.sheet_names if _part_on(name) == part]


def _unread(sheet_names: list[str], severity: Severity = "warning") -> list[Problem]:
    message = _("These sheets are not read: {names}.").format(names=name_list(sheet_names))
    return [Problem("other-sheets", message, severity)] if sheet_names else []
