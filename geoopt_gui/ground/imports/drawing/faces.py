"""The faces on a drawing's layers, with their names, strike and dip."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
import shapely
from shapely import Geometry, LineString, Polygon

from geoopt_gui.ground.imports.drawing.layers import Drawing, DrawnText, Layer, seam_in, use_by_name
from geoopt_gui.ground.imports.drawing.outlines import corners_of, long_side, outlines_in
from geoopt_gui.ground.limits import MOST_PANELS
from geoopt_gui.ground.panel import PARAMETERS, Panel, Seam
from geoopt_gui.ground.seam import Plane, plane_through
from geoopt_gui.i18n import _
from geoopt_gui.tables.spelling import normalised

GAP = 1.0
NAME_TAG = re.compile(r"name|^no\.?$|^id$|number|名|号", re.IGNORECASE)
_FACE_WORD = re.compile(r"(?:综采|综放|回采|采煤)?工作面|采空区|综[采放]面|[采]?面$")
_ENGLISH_FACE = re.compile(r"(?i)\b(?:panel|longwall|face|goaf)\b|\bLW")
_FACE_NUMBER = re.compile(r"[A-Za-z]{0,3}-?\d[\d上下-]{1,7}[A-Za-z]?(?:\(\d\))?")
_MEASUREMENT = re.compile(
    r"^[-+±]\d|\d\.\d|[=:°%‰∠]|\d\s*(?:m|米|t|吨)\b|\d\s*[年月]|^(?:19|20)\d\d[-/]\d"
)
_ROADWAY = re.compile(r"巷|顺槽|切眼|停采线|断层|煤柱|^ZK")
_YEAR = re.compile(r"(?:19|20)\d\d")
_MOST_OUTLINES = 2 * MOST_PANELS
_LEAST_WIDTH, _LEAST_AREA = 3.0, 100.0


@dataclass(frozen=True, eq=False)
class DrawnFace:
    """An outline on a layer of faces. A `doubt` says why it is probably something else."""

    layer: str
    outline: Polygon
    panel: Panel
    doubt: str = ""


def faces_on(
    drawing: Drawing, layers: Sequence[Layer], floors: Sequence[Layer]
) -> tuple[list[DrawnFace], dict[str, list[LineString]], list[str]]:
    """The faces, by layer the strokes that close nothing, and the layers with far too many."""
    found: list[tuple[Layer, Polygon]] = []
    doubts, left_over, crowded = [], {}, []
    for layer in layers:
        labels = _labels(drawing, layer)
        outlines, left_over[layer.name] = outlines_in(layer.strokes, GAP, labels)
        if len(outlines) > _MOST_OUTLINES:
            crowded.append(layer.name)
            continue
        found += [(layer, outline) for outline in outlines]
        doubts += _doubts(outlines, shapely.multipoints(labels) if labels else shapely.Point())
    names = _names(drawing, found, doubts)
    widths = [long_side(it[1])[2] for it, name in zip(found, names, strict=True) if name]
    spare = (name for number in count(1) if (name := f"P{number}") not in names)
    contours = {it.name: _contours(floors, seam_in(it.name)) for it in layers}
    faces = []
    for (layer, outline), name, doubt in zip(found, names, doubts, strict=True):
        _azimuth, length, width = long_side(outline)
        if not (name or doubt) and widths and width < min(np.median(widths) / 4, length / 8):
            doubt = _("narrow and unnamed, like a pillar")
        panel = _panel(name or next(spare), outline, layer, contours[layer.name])
        faces.append(DrawnFace(layer.name, outline, panel, doubt))
    faces.sort(key=lambda it: (it.layer, bool(it.doubt), len(it.panel.name), it.panel.name))
    return faces, left_over, crowded


def face_name(words: str) -> str:
    """3301 from 3301工作面(2024年回采), or from 工作面3301."""
    parts = _FACE_WORD.split(normalised(words))
    return next(filter(None, (part.strip(" :") for part in parts)), "")


def _labels(drawing: Drawing, own: Layer) -> list[Geometry]:
    """Where texts stand that are plainly the name of a face."""
    texts = ((layer, text) for layer in drawing.layers for text in layer.texts)
    return [shapely.Point(it.position) for layer, it in texts if _rank(it, layer, own) > 2]


def _doubts(outlines: list[Polygon], labels: Geometry) -> list[str]:
    doubts = [
        _("too small for a face")
        if it.area < _LEAST_AREA or long_side(it)[2] < _LEAST_WIDTH
        else ""
        for it in outlines
    ]
    tree = shapely.STRtree(outlines)
    for outer in sorted(range(len(outlines)), key=lambda place: -outlines[place].area):
        whole = outlines[outer]
        inner = [
            place
            for place in tree.query(whole.buffer(GAP), "contains")
            if outlines[place].area < whole.area and not doubts[place]
        ]
        if doubts[outer] or not inner:
            continue
        # Label boxes, shafts and pillars are small, and a face's monthly blocks span its width.
        sizes = np.array([long_side(outlines[place])[1:] for place in inner])
        width = long_side(whole)[2]
        is_face_like = (sizes[:, 0] > 150) & (sizes[:, 1] > 40) & (abs(sizes - width) > 5).all(1)
        if is_face_like.sum() > 1 or (is_face_like.any() and width > 500):
            doubts[outer] = _("a boundary around other faces")
        else:
            is_named = (whole - shapely.union_all(tree.geometries[inner])).intersects(labels)
            for place, (length, _width) in zip(inner, sizes, strict=True):
                if not (is_named and length > 150 and outlines[place].intersects(labels)):
                    doubts[place] = _("inside another face")
    return doubts


def _names(drawing: Drawing, found: list[tuple[Layer, Polygon]], doubts: list[str]) -> list[str]:
    """Each text names one face at most, since faces of two seams can lie over the same text."""
    texts = [(layer, text) for layer in drawing.layers for text in layer.texts]
    tree = shapely.STRtree([shapely.Point(text.position) for _layer, text in texts])
    face_layers = {layer.name for layer, _outline in found}
    claims = []
    for place, (own, outline) in enumerate(found):
        for number in [] if doubts[place] else tree.query(outline, "contains"):
            layer, text = texts[number]
            is_anothers = layer.name in face_layers or use_by_name(layer.name) != "base"
            if (layer is own or not is_anothers) and (rank := _rank(text, layer, own)):
                off_centre = outline.centroid.distance(tree.geometries[number]) / outline.length
                claims.append((-rank, outline.area, off_centre, place, number))
    names, used = [""] * len(found), set()
    for *_merits, place, number in sorted(claims):
        if not names[place] and number not in used:
            names[place] = face_name(texts[number][1].words)
            used.add(number)
    return names


def _rank(text: DrawnText, layer: Layer, own: Layer) -> float:
    """How much a text looks like the name of a face on layer `own`: 0 for not at all."""
    words, bare = text.words, face_name(text.words)
    seam, its_seam = seam_in(own.name), seam_in(layer.name)
    if text.tag and NAME_TAG.search(text.tag):
        return 10
    if not bare or len(bare) > 24 or _MEASUREMENT.search(bare) or its_seam not in ("", seam):
        return 0
    if _ROADWAY.search(words) or re.search(r"(?i)等高|钻孔|坐标|contour|bore|grid", layer.name):
        return 0
    is_called_face = bool(_FACE_WORD.search(words) or _ENGLISH_FACE.search(words))
    rank = 4 * is_called_face + 2 * bool(_FACE_NUMBER.fullmatch(bare)) + 2 * (layer is own)
    # The faces of seam 3 are numbered 3301, 3302 and so on.
    is_of_seam = bool(seam) and bare[0] == seam[0]
    return 1 + rank + 0.5 * is_of_seam - 0.75 * bool(_YEAR.fullmatch(bare))


def _panel(name: str, outline: Polygon, layer: Layer, contours: shapely.STRtree) -> Panel:
    """The strike follows a side of the face. Only floor contours can tell which way it dips."""
    strike, dip = long_side(outline)[0], 0.0
    stand_ins: tuple[str, ...] = ("depth", "thickness", "dip", "strike_azimuth", *PARAMETERS)
    floor = _floor_under(outline, contours, 150) or _floor_under(outline, contours, 600)
    if floor:
        turn = (floor.strike_azimuth - strike + 45) % 90 - 45
        strike = round(floor.strike_azimuth - (turn if abs(turn) < 10 else 0), 2) % 360
        dip = floor.dip
        stand_ins = tuple(key for key in stand_ins if key != "strike_azimuth")
    seam = Seam(dip=round(dip, 1), strike_azimuth=strike)
    seam_name = seam_in(layer.name)
    panel = Panel(name, corners_of(outline), seam, seam_name=seam_name, stand_ins=stand_ins)
    return panel.with_usual_theta()


def _contours(floors: Sequence[Layer], seam: str) -> shapely.STRtree:
    own = [it for it in floors if seam_in(it.name) in ("", seam) or not seam]
    strokes = (stroke for layer in own for stroke in layer.strokes if len(stroke) > 1)
    return shapely.STRtree([LineString(stroke) for stroke in strokes])


def _floor_under(outline: Polygon, contours: shapely.STRtree, reach: float) -> Plane | None:
    """The plane of the contours around a face, if they have elevations and agree."""
    around = outline.convex_hull.buffer(reach, 2)
    near = shapely.intersection(contours.geometries[contours.query(around)], around)
    points = shapely.get_coordinates(shapely.segmentize(near, 20), include_z=True)
    # A contour that was drawn without its elevation lies at 0.
    points = points[points[:, 2] != 0]
    if len(points) > 3 and np.ptp(points[:, 2]) > 0.1:
        plane = plane_through(points[:, :2], -points[:, 2])
        if plane and plane.misfit < np.ptp(points[:, 2]) / 4 and plane.dip < 80:
            return plane
    return None
