"""Buildings, or any points, from a table. Rows that share a name are one footprint."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import isnan
from typing import NamedTuple

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.imports.corners import CornerColumns
from geoopt_gui.ground.imports.matched import EAST, NAME, NORTH, MatchedTable, name_column
from geoopt_gui.ground.limits import MOST_BUILDINGS, MOST_FOOTPRINT_CORNERS, refuse_over
from geoopt_gui.ground.panel import Position
from geoopt_gui.ground.protected import Buildings
from geoopt_gui.i18n import N_, _, name_list
from geoopt_gui.problems import Problem
from geoopt_gui.tables.columns import Column
from geoopt_gui.tables.matching import plain
from geoopt_gui.tables.sheet import Table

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
_LONGEST_BUILDING = 300.0


class Building(NamedTuple):
    """One entry of `Buildings`."""

    name: str
    position: Position
    footprint: tuple[Position, ...]
    kind: str
    floor_area: float | None
    columns: Mapping[str, str]


def buildings_of(buildings: Sequence[Building], synthetic: bool = False) -> Buildings:
    refuse_over(len(buildings), MOST_BUILDINGS, _("buildings"))
    corners = sum(len(it.footprint) for it in buildings)
    refuse_over(corners, MOST_FOOTPRINT_CORNERS, _("corners of buildings"))
    headers = dict.fromkeys(header for it in buildings for header in it.columns)
    return Buildings(
        tuple(it.name for it in buildings),
        np.array([it.position for it in buildings], float).reshape(-1, 2),
        synthetic,
        tuple(it.footprint for it in buildings),
        tuple(it.kind for it in buildings),
        tuple(it.floor_area for it in buildings),
        {header: tuple(it.columns.get(header, "") for it in buildings) for header in headers},
    )


def one_by_one(buildings: Buildings) -> Iterator[Building]:
    for at, (east, north) in enumerate(buildings.positions.tolist()):
        own = {header: cells[at] for header, cells in buildings.columns.items()}
        rest = (buildings.footprints[at], buildings.kinds[at], buildings.floor_areas[at], own)
        yield Building(buildings.names[at], (east, north), *rest)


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
    corners = wide.positions(matched) if wide.corners else matched.positions()[:, None]
    names, kinds, areas = matched.labels("name"), matched.labels("kind"), _floor_areas(matched)
    for place in np.flatnonzero(np.isnan(corners).all(axis=(1, 2)))[:1]:
        raise matched.refusal("no-coordinate", _("This row has no corners."), place)
    own = {header: matched.texts_under(header) for header in matched.unused()}
    groups = [[place] for place in range(len(matched))]
    if not wide.corners:
        groups = _groups(names, list(zip(kinds, areas, strict=True)), corners[:, 0])
    refuse_over(len(groups), MOST_BUILDINGS, _("buildings"))

    buildings, rows = [], corners.tolist()
    for places in groups:
        points = list(dict.fromkeys((e, n) for at in places for e, n in rows[at] if not isnan(e)))
        east, north = (sum(axis) / len(points) for axis in zip(*points, strict=True))
        buildings.append(
            Building(
                names[places[0]] or str(places[0] + 1),
                (east, north),
                tuple(points) if len(points) > 1 else (),
                next(filter(None, (kinds[at] for at in places)), ""),
                next((areas[at] for at in places if areas[at] is not None), None),
                {header: _joined(cells[at] for at in places) for header, cells in own.items()},
            )
        )
    problems = [*matched.problems(), *_remarks(buildings, names, groups, bool(wide.corners))]
    return buildings_of(buildings, table.synthetic), problems


def _floor_areas(matched: MatchedTable) -> list[float | None]:
    areas = matched.numbers("floor_area")
    for place in np.flatnonzero(areas < 0)[:1]:
        raise matched.refusal("bad-value", _("An area cannot be negative."), place, "floor_area")
    return [None if np.isnan(area) else area for area in areas.tolist()]


def _groups(
    names: Sequence[str], traits: Sequence[tuple[str, float | None]], positions: Floats
) -> list[list[int]]:
    """The rows of each building. Namesakes of another kind or floor area are other buildings."""
    groups: list[list[int]] = []
    latest: dict[str, list[int]] = {}
    for place, name in enumerate(names):
        group = latest.get(name) if name else None
        if group and _agree(traits[group[0]], traits[place]):
            group.append(place)
        elif not (groups and groups[-1][-1] >= place):
            groups.append([place, *(_unnamed_corners(place, names, traits, positions))])
            latest[name] = groups[-1]
    return groups


def _agree(one: Sequence[object], other: Sequence[object]) -> bool:
    return all(a == b or not (a and b) for a, b in zip(one, other, strict=True))


def _unnamed_corners(
    first: int, names: Sequence[str], traits: Sequence[Sequence[object]], positions: Floats
) -> range:
    """Two or more bare rows close under a named one are its other corners."""
    end = first + 1
    while names[first] and end < len(names) and not names[end] and not any(traits[end]):
        end += 1
    is_outline = end - first > 2 and np.ptp(positions[first:end], axis=0).max() < _LONGEST_BUILDING
    return range(first + 1, end if is_outline else 0)


def _joined(cells: Iterable[str]) -> str:
    return "; ".join(dict.fromkeys(filter(None, cells)))


def _remarks(
    buildings: Sequence[Building], names: Sequence[str], groups: list[list[int]], is_wide: bool
) -> Iterator[Problem]:
    outlined = [it for it in buildings if it.footprint]
    if long := [it.name for it in outlined if np.ptp(it.footprint, 0).max() > _LONGEST_BUILDING]:
        message = _(
            "Rows that share a name are one building, and these are then over {length:g} m long: "
            "{names}. If they are several, give each its own name."
        )
        text = message.format(length=_LONGEST_BUILDING, names=name_list(long[:10]))
        yield Problem("long-buildings", text)
    uses = Counter(() if is_wide else (names[it[0]] for it in groups))
    if split := [name for name, count in uses.items() if name and count > 1]:
        message = _(
            "These names stand for several buildings each, since their rows differ in kind or "
            "floor area: {names}. If one is meant, give those values once."
        )
        yield Problem("namesakes", message.format(names=name_list(split[:10])))
    if headed := [names[it[0]] for it in groups if not names[it[-1]] and len(it) > 1]:
        message = _("Rows with no name are read as further corners of the building above: {names}.")
        yield Problem("unnamed-corners", message.format(names=name_list(headed[:10])), "notice")
