"""The parts of a site as the rows of the tables that they are read from."""

from collections.abc import Iterator

from geoopt_gui.ground.panel import PARTS, Extraction, Panel, Position, Rectangle
from geoopt_gui.ground.site import Site

Row = dict[str, object]


def rows_of(site: Site, part: str) -> list[Row]:
    """By key, without what is empty. `part` is panels, advance, buildings, lines or towers."""
    rows = _panels(site) if part == "panels" else _others(site, part)
    return [{key: value for key, value in row.items() if value not in (None, "")} for row in rows]


def _panels(site: Site) -> Iterator[Row]:
    has_methods = any(panel.extraction != Extraction() for panel in site.panels)
    for panel in site.panels:
        values = _values(panel, has_methods)
        if isinstance(panel.shape, Rectangle):
            yield {"name": panel.name, **dict(panel.shape), **values}
        else:
            yield from _corners(panel.name, panel.shape, values)


def _values(panel: Panel, with_method: bool) -> Row:
    left_out = ("shape", "ranges", *(() if with_method else ("extraction",)))
    values: Row = {
        key: it for part in PARTS if part not in left_out for key, it in getattr(panel, part)
    }
    return values | {
        **{key: size for key, size in panel.ranges if size},
        "start": panel.start and panel.start.isoformat(),
        "seam_name": panel.seam_name,
        "slice_name": panel.slice_name,
        "solved_q": panel.solved_q if panel.has_solved_q else None,
        "stand_ins": " ".join(panel.stand_ins),
    }


def _others(site: Site, part: str) -> Iterator[Row]:
    values: Row
    if part == "advance":
        for panel in site.panels:
            for at in panel.positions:
                yield {"name": panel.name, "date": at.day.isoformat(), "distance": at.distance}
    elif part == "buildings":
        for it in site.buildings.one_by_one():
            values = {"kind": it.kind, "floor_area": it.floor_area, **it.columns}
            yield from _corners(it.name, it.footprint or (it.position,), values)
    elif part == "lines":
        for line in site.lines:
            values = {"kind": line.kind, "chainage": line.chainage}
            yield from _corners(line.name, line.vertices, values)
    else:
        for tower in site.towers:
            values = {"height": tower.height, "kind": tower.kind, "power_line": tower.power_line}
            yield from _corners(tower.name, (tower.position,), values)


def _corners(name: str, corners: tuple[Position, ...], values: Row) -> Iterator[Row]:
    for place, (east, north) in enumerate(corners):
        yield {"name": name, "north": north, "east": east, **({} if place else values)}
