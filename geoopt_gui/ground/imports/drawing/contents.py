"""What a drawing holds once each layer has a use, and the site that this makes."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import shapely
from shapely import LineString

from geoopt_gui.arrays import joined_lines
from geoopt_gui.ground import limits
from geoopt_gui.ground.imports.drawing.faces import DrawnFace, face_name, faces_on
from geoopt_gui.ground.imports.drawing.layers import Drawing, Layer, Use, use_by_name
from geoopt_gui.ground.imports.drawing.objects import buildings_on, lines_on, towers_on
from geoopt_gui.ground.imports.drawing.outlines import outlines_in
from geoopt_gui.ground.protected import Building, Buildings, Line, Tower
from geoopt_gui.ground.site import BaseLayer, Site
from geoopt_gui.i18n import _, name_list
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.progress import Job, Progress

_MOST_LISTED = 5
_READERS: dict[str, Callable[[Drawing, Layer], tuple[Sequence[object], list[LineString]]]] = {
    "buildings": buildings_on,
    "lines": lines_on,
    "towers": towers_on,
}


@dataclass(eq=False)
class LayerContents:
    """Everything that was found on a drawing's layers. `counts` are by layer."""

    faces: list[DrawnFace] = field(default_factory=list)
    buildings: list[Building] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    towers: list[Tower] = field(default_factory=list)
    base: list[BaseLayer] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)

    def site(self, chosen: Collection[DrawnFace] | None = None) -> Site:
        """The site with the `chosen` faces, or else with those that are in no doubt."""
        for problem in self.problems:
            if problem.severity == "error":
                raise ProblemError.of(problem)
        faces = [it for it in self.faces if (not it.doubt if chosen is None else it in chosen)]
        corners = sum(len(it.outline.exterior.coords) - 1 for it in faces)
        vertices = sum(len(it.vertices) for it in self.lines)
        limits.refuse_over(len(faces), limits.MOST_PANELS, _("panels"))
        limits.refuse_over(corners, limits.MOST_CORNERS, _("polygon corners"))
        limits.refuse_over(len(self.lines), limits.MOST_LINES, _("lines"))
        limits.refuse_over(vertices, limits.MOST_LINE_VERTICES, _("vertices of lines"))
        limits.refuse_over(len(self.towers), limits.MOST_TOWERS, _("towers"))
        return Site(
            tuple(it.panel for it in faces),
            Buildings.of(self.buildings),
            lines=tuple(self.lines),
            towers=tuple(self.towers),
            base=tuple(self.base),
        )


def suggested_uses(drawing: Drawing) -> dict[str, Use]:
    """A use for each layer, from its name. If no name says faces, a sole layer of outlines does."""
    uses: dict[str, Use] = {}
    for layer in drawing.layers:
        use = use_by_name(layer.name) if layer.strokes else "base"
        uses[layer.name] = "unused" if layer.is_hidden else use
    if not any(use_by_name(it.name) == "faces" and it.strokes for it in drawing.layers):
        rest = (it for it in drawing.layers if uses[it.name] == "base" and len(it.strokes) < 2000)
        closed = [it.name for it in rest if outlines_in(it.strokes, 1.0)[0]]
        if len(closed) == 1:
            uses[closed[0]] = "faces"
    return uses


def contents_of(drawing: Drawing, uses: Mapping[str, Use]) -> Job[LayerContents]:
    """Strokes that make no face or object go into the base map, and are reported."""

    def layers_for(use: Use) -> list[Layer]:
        return [it for it in drawing.layers if uses[it.name] == use]

    text, contents = _("Finding outlines"), LayerContents()
    yield Progress(0.0, text)
    contents.faces, left_over, crowded = faces_on(drawing, layers_for("faces"), layers_for("floor"))
    for name in crowded:
        message = _(
            "Layer {layer} has too many outlines for a layer of faces. The limit is {most}."
        ).format(layer=name, most=limits.MOST_PANELS)
        contents.problems.append(Problem("too-large", message, "error"))
    for layer in layers_for("faces"):
        own = [it for it in contents.faces if it.layer == layer.name]
        contents.counts[layer.name] = sum(not it.doubt for it in own)
        contents.problems += _doubted(layer.name, [it for it in own if it.doubt])
    for done, layer in enumerate(drawing.layers):
        yield Progress(done / len(drawing.layers), text)
        if (use := uses[layer.name]) in _READERS:
            found, left_over[layer.name] = _READERS[use](drawing, layer)
            getattr(contents, use).extend(found)
            contents.counts[layer.name] = len(found)
    for name, strokes in left_over.items():
        contents.problems += _left_over(name, uses[name], strokes, contents.counts[name])
    names = {it.panel.name for it in contents.faces}
    contents.base, remarks = _base(drawing, uses, left_over, names)
    contents.problems += [*drawing.problems, *remarks, *_unused(layers_for("unused"))]
    return contents


def _doubted(layer: str, faces: Sequence[DrawnFace]) -> Iterator[Problem]:
    for doubt in dict.fromkeys(it.doubt for it in faces):
        places = [it.outline.centroid for it in faces if it.doubt == doubt]
        message = _("Outlines on layer {layer} that are left out as {why}: {count}, at {places}.")
        text = message.format(layer=layer, why=doubt, count=len(places), places=_listed(places))
        yield Problem("doubted-outlines", text)


def _left_over(layer: str, use: Use, strokes: list[LineString], found: int) -> Iterator[Problem]:
    if strokes and use == "lines":
        message = _("Strokes on layer {layer} that are too short to assess: {count}.")
        yield Problem("short-strokes", message.format(layer=layer, count=len(strokes)), "notice")
    elif strokes:
        longest = sorted(strokes, key=lambda it: -it.length)
        message = _(
            "Lines on layer {layer} that close no outline, or cross themselves, and are not "
            "assessed: {count}. They start at {places}."
        )
        places = _listed([shapely.get_point(it, 0) for it in longest])
        text = message.format(layer=layer, count=len(strokes), places=places)
        yield Problem("open-polylines", text)
    elif not found:
        message = _("Nothing to assess was found on layer {layer}.")
        yield Problem("empty-layer", message.format(layer=layer))


def _listed(places: Sequence[shapely.Point]) -> str:
    place = _("(north {north:.0f}, east {east:.0f})")
    shown = [place.format(north=it.y, east=it.x) for it in places[:_MOST_LISTED]]
    return name_list(shown + ["…"] * (len(places) > _MOST_LISTED))


def _unused(layers: Sequence[Layer]) -> Iterator[Problem]:
    hidden = [it.name for it in layers if it.is_hidden]
    if hidden:
        message = _("These layers are frozen or switched off in CAD, and are left out: {layers}.")
        matters = any(use_by_name(name) != "base" for name in hidden)
        text = message.format(layers=name_list(hidden))
        yield Problem("hidden-layers", text, "warning" if matters else "notice")


def _base(
    drawing: Drawing,
    uses: Mapping[str, Use],
    left_over: Mapping[str, list[LineString]],
    face_names: Collection[str],
) -> tuple[list[BaseLayer], list[Problem]]:
    """The base map: the layers with the fewest points first, until its limits are reached."""
    layers = []
    for layer in drawing.layers:
        if uses[layer.name] in ("base", "floor"):
            texts = (it for it in layer.texts if face_name(it.words) not in face_names)
            labels = tuple((it.position, it.words) for it in texts)
            in_plan = joined_lines(it[:, :2] for it in layer.strokes)
            layers.append(BaseLayer(layer.name, in_plan, labels))
        elif strokes := left_over.get(layer.name):
            in_plan = joined_lines(map(shapely.get_coordinates, strokes))
            layers.append(BaseLayer(layer.name, in_plan))
    kept, cut, points, labelled = [], [], 0, 0
    for it in sorted(layers, key=lambda it: len(it.strokes)):
        fits = points + len(it.strokes) <= limits.MOST_BASE_POINTS
        labels_fit = labelled + len(it.labels) <= limits.MOST_BASE_LABELS
        if fits:
            kept.append(it if labels_fit else BaseLayer(it.name, it.strokes))
            points, labelled = points + len(it.strokes), labelled + len(kept[-1].labels)
        if not (fits and labels_fit):
            cut.append(it.name)
    message = _("The base map is full, so it lacks the lines or the texts of: {layers}.")
    remarks = [Problem("full-base", message.format(layers=name_list(cut)), "notice")]
    return kept, remarks if cut else []
