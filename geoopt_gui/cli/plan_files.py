"""The options and the reading of a mine plan, for every command that takes one."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from geoopt_gui.cli.console import report, run_job
from geoopt_gui.ground.imports.drawing.layers import DRAWING_UNITS, USES
from geoopt_gui.ground.site import Site
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError

_DRAWING_OPTIONS = ("layer", "objects", "set", "faces", "drawing_unit", "drawing_encoding")


def panels_help() -> str:
    return _("A table of panels, a DXF drawing of them, or a project that has some.")


def add_drawing_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--advance", metavar="FILE", help=_("A table of the faces' positions by date."))
    add = parser.add_argument_group(_("for a DXF drawing")).add_argument
    add(
        "--layer",
        action="append",
        default=[],
        metavar="NAME[=USE]",
        help=_("A layer of faces, or one with another use: {uses}. It can be repeated.").format(
            uses=", ".join(list(USES)[1:])
        ),
    )
    add(
        "--objects",
        action="store_true",
        help=_(
            "With --layer, also assess the layers that are named for buildings, lines or towers."
        ),
    )
    add(
        "--set",
        nargs="+",
        action="extend",
        default=[],
        metavar="NAME=VALUE",
        help=_("The values of a drawing's panels, as in depth=400 thickness=3 q=0.75."),
    )
    add("--faces", metavar="FILE", help=_("A table of values by the name of the face or its seam."))
    add(
        "--drawing-unit",
        choices=DRAWING_UNITS,
        metavar="UNIT",
        help=_("In place of the drawing's own: {units}.").format(units=", ".join(DRAWING_UNITS)),
    )
    add(
        "--drawing-encoding",
        metavar="NAME",
        help=_("In place of the drawing's code page, such as gb18030."),
    )


def plan_sources(arguments: Namespace) -> tuple[str | None, ...]:
    """The files that these options read, which no output may replace."""
    return arguments.panels, arguments.advance, arguments.faces


def site_from(arguments: Namespace, need_parameters: bool, **other_files: str | None) -> Site:
    """`other_files` are by part of the site. A part with none is sought in the panels' workbook."""
    from geoopt_gui.files import is_drawing
    from geoopt_gui.ground.imports.plan import read_part, read_plan
    from geoopt_gui.project.file import load_project

    path = Path(arguments.panels)
    if is_drawing(path):
        site = _drawn_site(arguments, need_parameters)
    elif given := [name for name in _DRAWING_OPTIONS if getattr(arguments, name)]:
        message = _("--{option} goes only with a DXF drawing.")
        raise ProblemError("not-a-drawing", message.format(option=given[0].replace("_", "-")))
    elif path.suffix.lower() == ".geoopt":
        site = load_project(path).site
    else:
        own = tuple(part for part, file in other_files.items() if not file)
        site, by_part = run_job(read_plan(path, need_parameters, own))
        report(problem for problems in by_part.values() for problem in problems)
    for part, file in (other_files | {"advance": arguments.advance}).items():
        if file:
            site, problems = run_job(read_part(site, file, part))
            report(problems)
    return site


def _drawn_site(arguments: Namespace, need_parameters: bool) -> Site:
    from geoopt_gui.ground.imports.drawing.plan import DrawingChoices, read_drawn_plan
    from geoopt_gui.ground.imports.plan import open_part

    layers = (text.partition("=") for text in arguments.layer)
    choices = DrawingChoices(
        {name: use or "faces" for name, _sign, use in layers},
        arguments.objects,
        dict(text.partition("=")[::2] for text in arguments.set),
        run_job(open_part(arguments.faces, "panels")) if arguments.faces else None,
        arguments.drawing_encoding,
        arguments.drawing_unit,
    )
    site, problems = run_job(read_drawn_plan(Path(arguments.panels), choices, need_parameters))
    report(problems)
    return site
