"""Buildings, or any points, from a table. Rows that share a name are one footprint."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.imports.corners import CornerColumns
from geoopt_gui.ground.imports.matched import EAST, NAME, NORTH, MatchedTable, name_column
from geoopt_gui.ground.limits import MOST_BUILDINGS, MOST_FOOTPRINT_CORNERS, refuse_over
from geoopt_gui.ground.objects.kinds import building_kind
from geoopt_gui.ground.panel import Position
from geoopt_gui.ground.protected import Building, Buildings
from geoopt_gui.i18n import N_, _, some_of
from geoopt_gui.problems import Problem
from geoopt_gui.tables.columns import Column
from geoopt_gui.tables.sheet import Table
from geoopt_gui.tables.spelling import plain

# fmt: off
_NAME = name_column("building", "building name", "building id", "house", "object", "建筑物",
                    "建筑物名称", "建筑名称", "建(构)筑物名称", "建(构)筑物", "房屋名称",
                    "房屋编号", "建筑物编号")
KIND = Column("kind", "kind", N_("Structure"), "",
              ("structure type", "construction", "type", "结构", "结构类型", "结构形式", "建筑结构",
               "房屋结构", "类型"),
              help=N_("Such as brick-concrete, which an empty cell means too."))
FLOOR_AREA = Column("floor_area", "A", N_("Floor area"), "m²",
                    ("area", "gross floor area", "建筑面积", "面积", "房屋面积"),
                    help=N_("Of all storeys. Left empty, it is the footprint's area."))
# fmt: on
COLUMNS = (NAME, NORTH, EAST)
ALL_COLUMNS = (_NAME, NORTH, EAST, KIND, FLOOR_AREA)
_STRUCTURE_WORDS = re.compile(
    r"(?i)[砖框钢窑]|[土木石]结构|brick|concrete|frame|steel|timber|masonry"
)
_LONGEST_BUILDING, _NARROWEST_BUILDING = 300.0, 2.0


class _BuildingRow(NamedTuple):
    """One row of a table of buildings. `place` counts the rows from 0."""

    place: int
    name: str
    corners: list[Position]
    kind: str
    floor_area: float | None

    @property
    def is_bare(self) -> bool:
        return not (self.name or self.kind or self.floor_area)


def read_buildings(table: Table) -> tuple[Buildings, list[Problem]]:
    refuse_over(len(table.frame), MOST_FOOTPRINT_CORNERS, _("rows of buildings"))
    wide = CornerColumns(table.frame.columns)

    def suits(header: str, column: Column) -> bool:
        """A plain "type" may be a building's use, and a plain "area" its district."""
        cells = table.frame[header]
        if column is KIND and plain(header) in ("type", "类型"):
            return any(_STRUCTURE_WORDS.search(str(cell)) for cell in cells.unique())
        is_district = column is FLOOR_AREA and plain(header) == "area" and cells.dtype != float
        return header not in wide.headers and not is_district

    matched = MatchedTable(table, ALL_COLUMNS, suits, ("name", "kind"))
    rows = _rows(matched, wide.positions(matched))
    groups = [[row] for row in rows] if wide.corners else _groups(rows)
    refuse_over(len(groups), MOST_BUILDINGS, _("buildings"))
    own = {header: matched.texts_under(header) for header in matched.unused()}
    buildings = [_building(group, own) for group in groups]
    problems = [*matched.problems(), *_long_buildings(buildings)]
    if not wide.corners:
        problems += _grouping_problems(groups)
    return Buildings.of(buildings, table.synthetic), problems


def _rows(matched: MatchedTable, corners: Floats) -> list[_BuildingRow]:
    areas = matched.numbers("floor_area")
    for place in np.flatnonzero(areas < 0)[:1]:
        raise matched.refusal("bad-value", _("An area cannot be negative."), place, "floor_area")
    for place in np.flatnonzero(np.isnan(corners).all(axis=(1, 2)))[:1]:
        raise matched.refusal("no-coordinate", _("This row has no corners."), place)
    return list(
        map(
            _BuildingRow,
            range(len(matched)),
            matched.labels("name"),
            ([(e, n) for e, n in row if not math.isnan(e)] for row in corners.tolist()),
            matched.labels("kind"),
            (None if math.isnan(area) else area for area in areas.tolist()),
        )
    )


def _groups(rows: Sequence[_BuildingRow]) -> list[list[_BuildingRow]]:
    """The rows of each building.

    Those that share a name are one, unless they both differ in kind or floor area and lie further
    apart than a building is long.
    """
    groups: list[list[_BuildingRow]] = []
    latest: dict[str, list[_BuildingRow]] = {}
    place = 0
    while place < len(rows):
        row, group = rows[place], latest.get(rows[place].name)
        if row.name and group and not _are_apart(group[0], row):
            group.append(row)
            place += 1
        else:
            latest[row.name] = _with_unnamed_corners(rows, place)
            groups.append(latest[row.name])
            place += len(groups[-1])
    return groups


def _are_apart(one: _BuildingRow, other: _BuildingRow) -> bool:
    is_far = math.dist(one.corners[0], other.corners[0]) > _LONGEST_BUILDING
    return is_far and _differ([one, other])


def _differ(rows: Sequence[_BuildingRow]) -> bool:
    return len(_kinds(rows)) > 1 or len(_floor_areas(rows) - {0}) > 1


def _with_unnamed_corners(rows: Sequence[_BuildingRow], first: int) -> list[_BuildingRow]:
    """Two or more bare rows close under a named one are its other corners."""
    end = first + 1
    while rows[first].name and end < len(rows) and rows[end].is_bare:
        end += 1
    corners = [row.corners[0] for row in rows[first:end]]
    is_outline = len(corners) > 2 and np.ptp(corners, axis=0).max() < _LONGEST_BUILDING
    return list(rows[first : end if is_outline else first + 1])


def _building(rows: Sequence[_BuildingRow], own_columns: Mapping[str, list[str]]) -> Building:
    corners = tuple(dict.fromkeys(corner for row in rows for corner in row.corners))
    east, north = (sum(axis) / len(corners) for axis in zip(*corners, strict=True))
    areas = _floor_areas(rows)
    return Building(
        rows[0].name or str(rows[0].place + 1),
        (east, north),
        corners if len(corners) > 1 else (),
        _joined(_kinds(rows)),
        sum(areas) if areas else None,
        {header: _joined(cells[it.place] for it in rows) for header, cells in own_columns.items()},
    )


def _kinds(rows: Sequence[_BuildingRow]) -> list[str]:
    """Each kind that the rows state, in the first of its spellings."""
    spellings: dict[str, str] = {}
    for text in dict.fromkeys(row.kind for row in rows if row.kind):
        spellings.setdefault(building_kind(text), text)
    return list(spellings.values())


def _floor_areas(rows: Sequence[_BuildingRow]) -> set[float]:
    """An area that every corner repeats counts once."""
    return {row.floor_area for row in rows if row.floor_area is not None}


def _joined(cells: Iterable[str]) -> str:
    return "; ".join(dict.fromkeys(filter(None, cells)))


def _long_buildings(buildings: Sequence[Building]) -> Iterator[Problem]:
    def is_long(building: Building) -> bool:
        longest = min(_LONGEST_BUILDING, (building.floor_area or math.inf) / _NARROWEST_BUILDING)
        return np.ptp(building.footprint, 0).max() > longest

    if long := [it.name for it in buildings if it.footprint and is_long(it)]:
        message = _(
            "Rows that share a name are one building, and these are then over {length:g} m long or "
            "too long for their floor area: {names}. If they are several, give each its own name."
        )
        text = message.format(length=_LONGEST_BUILDING, names=some_of(long))
        yield Problem("long-buildings", text)


def _grouping_problems(groups: Sequence[Sequence[_BuildingRow]]) -> Iterator[Problem]:
    if mixed := [rows[0].name for rows in groups if len(rows) > 1 and _differ(rows)]:
        message = _(
            "The rows of these buildings differ in kind or floor area: {names}. Each is one "
            "building, with the strictest limits of its kinds and the sum of its different areas."
        )
        advice = _("If they are several, give each its own name.")
        yield Problem("mixed-rows", message.format(names=some_of(mixed)), advice=advice)
    uses = Counter(rows[0].name for rows in groups)
    if split := [name for name, count in uses.items() if name and count > 1]:
        message = _(
            "These names stand for several buildings each, since their rows differ in kind or "
            "floor area and lie over {length:g} m apart: {names}."
        )
        yield Problem("namesakes", message.format(length=_LONGEST_BUILDING, names=some_of(split)))
    if headed := [rows[0].name for rows in groups if len(rows) > 1 and not rows[1].name]:
        message = _("Rows with no name are read as further corners of the building above: {names}.")
        yield Problem("unnamed-corners", message.format(names=some_of(headed)), "notice")
