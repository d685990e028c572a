"""A whole plan from a drawing, for the command line and Python, which cannot ask about layers."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import cast

from geoopt_gui.ground.imports.drawing.contents import contents_of, suggested_uses
from geoopt_gui.ground.imports.drawing.dxf import read_drawing
from geoopt_gui.ground.imports.drawing.layers import USES, Drawing, Use, seam_in
from geoopt_gui.ground.imports.drawing.outlines import outlines_in
from geoopt_gui.ground.imports.merging import OBJECTS
from geoopt_gui.ground.imports.panels.edits import completed
from geoopt_gui.ground.site import Site
from geoopt_gui.i18n import _, name_list
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.progress import Job
from geoopt_gui.settings import check_choice
from geoopt_gui.tables.sheet import Table


@dataclass(frozen=True)
class DrawingChoices:
    """What a drawing cannot say for itself.

    `layers` have their uses by name. Where they name the faces, other layers are assessed only if
    they are named too, or `with_objects`. All faces get `values`, and those in `table` their own.
    """

    layers: Mapping[str, str] = field(default_factory=dict)
    with_objects: bool = False
    values: Mapping[str, str] = field(default_factory=dict)
    table: Table | None = None
    encoding: str | None = None
    unit: str | None = None


def read_drawn_plan(
    path: Path, choices: DrawingChoices, need_parameters: bool
) -> Job[tuple[Site, list[Problem]]]:
    drawing = yield from read_drawing(path, choices.encoding, choices.unit)
    suggested = suggested_uses(drawing)
    uses = _uses(drawing, suggested, choices)
    contents = yield from contents_of(drawing, uses)
    site = contents.site()
    if not site.panels:
        raise _which_layer(drawing, " ".join(map(str, contents.problems)))
    try:
        panels, remarks = completed(site.panels, choices.values, choices.table, need_parameters)
    except ProblemError as error:
        if choices.table:
            raise
        message = error.problem.message
        if error.problem.code == "missing-column":
            message = _("A drawing holds only outlines, so give the rest with --set. {cause}")
            message = message.format(cause=error.problem.message)
        raise ProblemError(error.problem.code, message) from None
    taken = _taken(uses, suggested, contents.counts)
    return replace(site, panels=panels), [*taken, *contents.problems, *remarks]


def _uses(drawing: Drawing, suggested: dict[str, Use], choices: DrawingChoices) -> dict[str, Use]:
    names = {name.casefold(): name for name in suggested}
    named: dict[str, Use] = {}
    for name, use in choices.layers.items():
        check_choice(use, USES)
        if name.casefold() not in names:
            message = _(
                "The drawing has no layer {name}. If its names are garbled, give "
                "--drawing-encoding."
            )
            raise _which_layer(drawing, message.format(name=name))
        named[names[name.casefold()]] = cast(Use, use)
    if "faces" in named.values():
        passed_over = ("faces", *(() if choices.with_objects else OBJECTS))
        return {
            name: "base" if use in passed_over else use for name, use in suggested.items()
        } | named
    uses = suggested | named
    faces = [name for name, use in uses.items() if use == "faces"]
    # One depth and one thickness cannot be right for two seams.
    if len(set(map(seam_in, faces))) > 1 and not choices.table:
        cause = _(
            "The faces lie in several seams. To take them all, give their values with --faces."
        )
        raise _which_layer(drawing, cause)
    if not faces:
        raise _which_layer(drawing, "")
    return uses


def _which_layer(drawing: Drawing, cause: str) -> ProblemError:
    closed = [it.name for it in drawing.layers if outlines_in(it.strokes[:2000], 1.0)[0]]
    message = _("Choose the panels' layer with --layer. These have closed outlines: {layers}.")
    text = (
        message.format(layers=name_list(closed[:30]))
        if closed
        else _("The drawing has no closed outline. In CAD, close each panel's outline.")
    )
    return ProblemError("which-layer" if closed else "no-outlines", f"{cause} {text}".strip())


def _taken(
    uses: Mapping[str, Use], suggested: Mapping[str, Use], counts: Mapping[str, int]
) -> Iterator[Problem]:
    found = [f"{name} ({_(USES[uses[name]])}: {count})" for name, count in counts.items()]
    message = _("Read from the drawing: {layers}.").format(layers=name_list(found))
    yield Problem("layers-read", message, "notice")
    if floors := [name for name, use in uses.items() if use == "floor"]:
        message = _(
            "Where no strike is given, the contours on {layers} tell which way the seam dips."
        )
        yield Problem("floor-contours", message.format(layers=name_list(floors)), "notice")
    if rest := [name for name, use in uses.items() if use == "base" and suggested[name] != "base"]:
        message = _(
            "These layers seem to hold faces or objects, and are not assessed: {layers}. "
            "--layer adds faces, and --objects adds the objects."
        )
        yield Problem("layers-not-assessed", message.format(layers=name_list(rest)), "notice")
