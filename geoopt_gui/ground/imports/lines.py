"""Roads, railways, pipes and rivers from a table with a row for each vertex, and towers."""

import math
import re
from collections.abc import Iterator

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.imports.corners import CornerColumns
from geoopt_gui.ground.imports.matched import EAST, NORTH, MatchedTable, is_row_number, name_column
from geoopt_gui.ground.limits import MOST_LINE_VERTICES, MOST_LINES, MOST_TOWERS, refuse_over
from geoopt_gui.ground.protected import Line, Tower
from geoopt_gui.i18n import N_, _
from geoopt_gui.problems import Problem
from geoopt_gui.tables.columns import Column
from geoopt_gui.tables.sheet import Table
from geoopt_gui.tables.spelling import normalised

# fmt: off
_KIND = Column("kind", "kind", N_("Kind"), "", ("type", "category", "类型", "类别", "种类"))
LINE_COLUMNS = (
    name_column("line", "line name", "route", "road", "线路", "线路名称", "线名", "道路名称",
                "管线名称"),
    NORTH, EAST, _KIND,
    Column("chainage", "K", N_("Chainage"), "m", ("里程", "桩号", "里程桩号", "起点里程"),
           help=N_("Of a line's first vertex, in metres or as K12+300.")),
)
TOWER_COLUMNS = (
    name_column("tower", "tower name", "tower no", "pylon", "structure no", "杆塔", "杆塔号",
                "塔号", "杆号", "杆塔编号", "塔名", "塔架"),
    NORTH, EAST,
    Column("height", "h", N_("Height"), "m",
           ("H", "tower height", "塔高", "全高", "高度", "杆高", "呼高", "呼称高")),
    _KIND,
    Column("power_line", "line", N_("Power line"), "",
           ("line name", "线路", "线路名称", "所属线路", "输电线路", "电力线路"),
           help=N_("Towers of one power line are joined by spans, in the order of their rows.")),
)
# fmt: on
_KILOMETRE_POST = re.compile(r"[A-Za-z]{0,3}(\d+) ?\+ ?(\d{3}(?:\.\d+)?)")
_TALLEST_TOWER = 400


def read_lines(table: Table) -> tuple[tuple[Line, ...], list[Problem]]:
    """A row with no name goes on with the line above. Chainages put a line's rows in order."""
    refuse_over(len(table.frame), MOST_LINE_VERTICES, _("vertices of lines"))
    wide = CornerColumns(table.frame.columns)

    def suits(header: str, column: Column) -> bool:
        is_vertex_number = column.key == "name" and is_row_number(header) and not wide.corners
        is_vertex_number = is_vertex_number and table.frame[header].nunique() == len(table.frame)
        return header not in wide.headers and not is_vertex_number

    matched = MatchedTable(table, LINE_COLUMNS, suits, ("name", "kind", "chainage"))
    positions = wide.positions(matched)
    kinds, chainages = matched.texts("kind"), _chainages(matched)
    rows: dict[str, list[int]] = {}
    name = table.sheet.name if len(table.sheet.sheet_names) > 1 else _("Line")
    for place, typed in enumerate(matched.labels("name")):
        name = typed or (str(place + 1) if wide.corners and "name" not in matched else name)
        rows.setdefault(name, []).append(place)
    refuse_over(len(rows), MOST_LINES, _("lines"))

    lines = []
    for name, places in rows.items():
        places = _by_chainage(places, chainages)
        points = positions[places].reshape(-1, 2)
        points = points[~np.isnan(points[:, 0])]
        steps = np.hypot(*np.diff(points, axis=0).T)
        if not steps.any():
            message = _("Line {name} needs two or more different points under its name.")
            raise matched.refusal("short-line", message.format(name=name), places[0], "name")
        # Any row's chainage tells that of the start.
        starts = chainages[places] - (0 if wide.corners else np.append(0, np.cumsum(steps)))
        start = next(filter(math.isfinite, starts.tolist()), 0.0)
        vertices = tuple(map(tuple, points[np.append(True, steps > 0)].tolist()))
        kind = next(filter(None, (kinds[place] for place in places)), "")
        lines.append(Line(name, vertices, kind, start, table.synthetic))
    return tuple(lines), [*matched.problems(), *matched.unused_problems()]


def _by_chainage(places: list[int], chainages: Floats) -> list[int]:
    """Sorted if every row has one. If only some have, turned so that those grow."""
    known = [it for it in chainages[places].tolist() if math.isfinite(it)]
    if len(known) == len(places):
        return sorted(places, key=lambda place: chainages[place])
    return places[::-1] if known and known[-1] < known[0] else places


def read_towers(table: Table) -> tuple[tuple[Tower, ...], list[Problem]]:
    refuse_over(len(table.frame), MOST_TOWERS, _("towers"))
    matched = MatchedTable(table, TOWER_COLUMNS, text_keys=("name", "kind", "power_line"))
    heights = matched.numbers("height")
    for place in np.flatnonzero((heights <= 0) | (heights > _TALLEST_TOWER))[:1]:
        message = _("A tower cannot be {height:g} m high.").format(height=heights[place])
        raise matched.refusal("bad-value", message, place, "height")
    names = (name or str(place) for place, name in enumerate(matched.texts("name"), 1))
    columns = (matched.positions().tolist(), heights.tolist(), matched.texts("kind"))
    towers = tuple(
        Tower(
            name, (east, north), None if np.isnan(height) else height, kind, line, table.synthetic
        )
        for name, (east, north), height, kind, line in zip(
            names, *columns, matched.labels("power_line"), strict=True
        )
    )
    return towers, [*matched.problems(), *_without_height(matched), *matched.unused_problems()]


def _chainages(matched: MatchedTable) -> Floats:
    texts = matched.texts("chainage")
    posts = [_KILOMETRE_POST.fullmatch(normalised(text)) for text in texts]
    if not any(posts):
        return matched.numbers("chainage")
    for place, (text, post) in enumerate(zip(texts, posts, strict=True)):
        if text and not post:
            message = _("“{text}” is not a chainage such as K12+300.").format(text=text)
            raise matched.refusal("not-a-number", message, place, "chainage")
    return np.array([1000 * int(it[1]) + float(it[2]) if it else np.nan for it in posts])


def _without_height(matched: MatchedTable) -> Iterator[Problem]:
    if "height" not in matched:
        message = _("The towers have no column for their height, so their tops are not assessed.")
        yield Problem("no-heights", message, "warning" if matched.unused() else "notice")
