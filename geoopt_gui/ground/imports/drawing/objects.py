"""Buildings, lines and towers from a drawing's layers, with the strokes that made none."""

import re
from collections.abc import Sequence

import numpy as np
import shapely
from shapely import Geometry, LineString

from geoopt_gui.ground.imports.drawing.faces import NAME_TAG
from geoopt_gui.ground.imports.drawing.layers import Drawing, DrawnText, Layer, use_by_name
from geoopt_gui.ground.imports.drawing.outlines import (
    corners_of,
    lines_in,
    middle_of,
    outlines_in,
    vertices_of,
)
from geoopt_gui.ground.protected import Building, Line, Tower
from geoopt_gui.i18n import _

_WALL_GAP, _LINE_GAP = 0.5, 1.0
_SHORTEST_LINE, _WIDEST_TOWER, _LONGEST_SPAN = 10.0, 50.0, 1500.0
_LABEL_REACH = 30.0
# Chinese survey maps mark a house with its structure and its storeys, as in 混3.
_STRUCTURES = {
    "混": "砖混",
    "砖": "砖木",
    "砼": "钢筋混凝土",
    "钢": "钢结构",
    "土": "土筑",
    "木": "木结构",
}
_STRUCTURE = re.compile(r"(砖混|砖木|框架|[混砖砼钢土木石简棚])\s*(\d\d?)?")
_STRUCTURE_TAG = re.compile(r"结构|structure|kind|type", re.IGNORECASE)
_HEIGHT_TAG = re.compile(r"(?:塔|杆)高|^高度?$|height", re.IGNORECASE)
_HEIGHT = re.compile(r"(?:H|[塔杆]?高度?)\s*[=:：]?\s*(\d+(?:\.\d+)?)\s*(?:m|米)?", re.IGNORECASE)
_POWER = re.compile(r"线|电|kv|power|line|pylon|transmission", re.IGNORECASE)
_FIGURE = re.compile(r"[-+±]?\d*\.\d+|[-+±]\d+|K\d+\+\d+")
_LABEL_LAYER = re.compile(r"注记|标注|文字|名称|text|label|name|anno|^0$", re.IGNORECASE)
_NAME_OF_A_WORKING = re.compile(r"工作面|采空|巷|顺槽|煤柱|(?i:panel|longwall|goaf|\bLW)")


def _labels_of(
    shapes: Sequence[Geometry], reach: float, drawing: Drawing, layer: Layer
) -> list[list[DrawnText]]:
    """For each shape, the texts within reach that are nearer to it than to any other.

    They are those of its own layer, and of layers of labels.
    """
    texts = list(layer.texts)
    for it in drawing.layers:
        if _LABEL_LAYER.search(it.name) and use_by_name(it.name) == "base" and it is not layer:
            texts += (text for text in it.texts if not _NAME_OF_A_WORKING.search(text.words))
    owned: list[list[DrawnText]] = [[] for _shape in shapes]
    if shapes and texts:
        places = shapely.points([it.position for it in texts])
        for text, shape in shapely.STRtree(shapes).query_nearest(places, reach).T:
            owned[shape].append(texts[text])
    return owned


def buildings_on(drawing: Drawing, layer: Layer) -> tuple[list[Building], list[LineString]]:
    outlines, left_over = outlines_in(layer.strokes, _WALL_GAP)
    points = [shapely.Point(it[0, :2]) for it in layer.strokes if len(it) == 1]
    tree = shapely.STRtree(outlines)
    shapes = [*outlines, *(it for it in points if not len(tree.query(it, "intersects")))]
    buildings, labels = [], _labels_of(shapes, 2.0, drawing, layer)
    for number, (shape, texts) in enumerate(zip(shapes, labels, strict=True), 1):
        marks = [found for it in texts if (found := _STRUCTURE.fullmatch(it.words))]
        tagged = [it.words for it in texts if _STRUCTURE_TAG.search(it.tag)]
        kinds = [_STRUCTURES.get(it[1], it[1]) for it in marks] + tagged
        storeys = int(marks[0][2]) if marks and marks[0][2] else 0
        name = _name([it for it in texts if not _STRUCTURE.fullmatch(it.words)])
        buildings.append(
            Building(
                name or f"{layer.name} {number}",
                middle_of(shape),
                corners_of(shape) if shape.area else (),
                kinds[0] if kinds else "",
                round(storeys * shape.area, 1) or None,
                {_("Drawing layer"): layer.name},
            )
        )
    return buildings, left_over


def lines_on(drawing: Drawing, layer: Layer) -> tuple[list[Line], list[LineString]]:
    """Short strokes are symbols, such as a railway's sleepers or a river's arrow."""
    joined = lines_in(layer.strokes, _LINE_GAP)
    courses = [it for it in joined if it.length >= _SHORTEST_LINE]
    labels = _labels_of(courses, _LABEL_REACH, drawing, layer)
    lines = []
    for number, (course, texts) in enumerate(zip(courses, labels, strict=True), 1):
        name = _name([it for it in texts if it in layer.texts or use_by_name(it.words) == "lines"])
        numbered = f"{layer.name} {number}" if len(courses) > 1 else layer.name
        lines.append(Line(name or numbered, vertices_of(course), layer.name))
    return lines, [it for it in joined if it.length < _SHORTEST_LINE]


def towers_on(drawing: Drawing, layer: Layer) -> tuple[list[Tower], list[LineString]]:
    """A tower is a symbol, or else a bend of the wire. Wires or nearness give their order."""
    sizes = [np.ptp(it[:, :2], axis=0).max() for it in layer.strokes]
    symbols = [it for it, size in zip(layer.strokes, sizes, strict=True) if size <= _WIDEST_TOWER]
    wires = [it for it, size in zip(layer.strokes, sizes, strict=True) if size > _WIDEST_TOWER]
    hulls = [shapely.multipoints(it[:, :2]).convex_hull.buffer(1) for it in symbols]
    clusters, tree = shapely.get_parts(shapely.union_all(hulls)), shapely.STRtree(hulls)
    as_drawn = sorted(clusters, key=lambda it: min(tree.query(it, "intersects")))
    places = [shapely.Point(np.reshape(it.bounds, (2, 2)).mean(axis=0)) for it in as_drawn]
    courses = lines_in(wires, _WIDEST_TOWER / 2)
    if not places:
        bends = (shapely.simplify(it, 0) if len(it.coords) > 200 else it for it in courses)
        places = [shapely.Point(at) for it in bends for at in dict.fromkeys(vertices_of(it))]
    runs = _along(courses, places) if courses else []
    if not courses and _POWER.search(layer.name):
        runs = _by_nearness(shapely.get_coordinates(places))
    strung = {place for run in runs for place in run}
    alone = [place for place in range(len(places)) if place not in strung]
    labels = _labels_of(places, _LABEL_REACH, drawing, layer)
    towers: list[Tower] = []
    for number, run in enumerate([*runs, alone], 1):
        power_line = f"{layer.name} {number}" if len(runs) > 1 else layer.name
        for place in run:
            texts = labels[place]
            name = _name([it for it in texts if _height([it]) is None])
            towers.append(
                Tower(
                    name or f"{layer.name} {len(towers) + 1}",
                    middle_of(places[place]),
                    _height(texts),
                    layer.name,
                    "" if run is alone else power_line,
                )
            )
    return towers, []


def _name(texts: Sequence[DrawnText]) -> str:
    tagged = [it for it in texts if NAME_TAG.search(it.tag)]
    free = [it for it in texts if not it.tag and not _FIGURE.fullmatch(it.words)]
    return next((it.words for it in (*tagged, *free)), "")


def _height(texts: Sequence[DrawnText]) -> float | None:
    for text in texts:
        if found := _HEIGHT.fullmatch(("H" if _HEIGHT_TAG.search(text.tag) else "") + text.words):
            return float(found[1])
    return None


def _along(wires: Sequence[LineString], places: Sequence[Geometry]) -> list[list[int]]:
    """The towers of each wire in order. One that two wires share stays with the first."""
    tree, runs = shapely.STRtree(places), []
    taken: set[int] = set()
    for wire in wires:
        near = set(tree.query(wire, "dwithin", _WIDEST_TOWER / 2).tolist()) - taken
        if len(near) > 1:
            runs.append(sorted(near, key=lambda place: wire.project(places[place])))
            taken |= near
    return runs


def _by_nearness(points: np.ndarray) -> list[list[int]]:
    """From the end nearest to the first drawn, always on to the nearest tower."""
    if len(points) < 2:
        return []

    def distances(place: int) -> np.ndarray:
        return np.hypot(*(points - points[place]).T)

    here = int(distances(int(distances(0).argmax())).argmax())
    runs, is_left = [[here]], np.arange(len(points)) != here
    while is_left.any():
        spans = np.where(is_left, distances(here), np.inf)
        here = int(spans.argmin())
        if spans[here] > _LONGEST_SPAN:
            runs.append([])
        runs[-1].append(here)
        is_left[here] = False
    return [run for run in runs if len(run) > 1]
