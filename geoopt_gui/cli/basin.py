"""geoopt basin"""

from argparse import ArgumentParser, Namespace
from datetime import date

from geoopt_gui.cli.basin_changes import add_change_options, changed_site
from geoopt_gui.cli.console import check_outputs, print_csv, report, run_job
from geoopt_gui.cli.exports import add_report_options, project_around
from geoopt_gui.cli.plan_files import add_drawing_options, panels_help, plan_sources, site_from
from geoopt_gui.ground.azimuths import checked_azimuth
from geoopt_gui.ground.trough.fields import ALL_QUANTITIES
from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem

TABLES = (
    *("buildings", "grades", "lines", "stretches", "towers", "spans"),
    *("extremes", "areas", "zones", "stages", "history", "scenarios", "changes"),
)


def add_arguments(parser: ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("panels", nargs="?", metavar="PANELS", help=panels_help())
    what.add_argument("--template", metavar="T.xlsx", help=_("Only write a blank plan to fill in."))
    add_drawing_options(parser)
    add = parser.add_argument
    add("--points", "--buildings", metavar="FILE", help=_("Buildings or points to grade."))
    add("--lines", metavar="FILE", help=_("Roads, railways, pipes or rivers, by their vertices."))
    add("--towers", metavar="FILE", help=_("Towers, poles or chimneys."))
    add("--azimuth", type=float, help=_("Degrees from north. Without it, the worst direction."))
    add("--date", type=date.fromisoformat, help=_("The trough on a day, such as 2025-03-31."))
    add("--at", metavar="NAME|NORTH,EAST", help=_("The point to follow against the date."))
    add("--cell", type=float, help=_("The size of the grid's cells in metres."))
    add_change_options(parser)
    add(
        "--print",
        choices=TABLES,
        metavar="TABLE",
        help=_("One of: {names}.").format(names=", ".join(TABLES)),
    )
    add("--excel", metavar="R.xlsx", help=_("Write every table."))
    add_report_options(parser)
    add("--dxf", metavar="D.dxf", help=_("Write contours, zones, panels and objects as a drawing."))
    add("--raster", metavar="G.asc", help=_("Write the grid as an ESRI ASCII raster."))
    add("--quantity", choices=ALL_QUANTITIES, default="W", help=_("What the raster holds."))


def run(arguments: Namespace) -> None:
    from geoopt_gui.export.ground.plan import synthetic_problems, write_plan_template
    from geoopt_gui.ground.assessment import LATER_STEPS, View, assess
    from geoopt_gui.ground.timeline import period_of, point_named
    from geoopt_gui.views.ground.catalogue import listing_of, steps_for
    from geoopt_gui.views.ground.trough import readings_text

    outputs = (arguments.template, arguments.excel, arguments.dxf, arguments.raster)
    files = {"buildings": arguments.points, "lines": arguments.lines, "towers": arguments.towers}
    check_outputs([*outputs, arguments.report], *plan_sources(arguments), *files.values())
    if arguments.template:
        return run_job(write_plan_template(arguments.template))
    azimuth = checked_azimuth(arguments.azimuth)
    site = changed_site(site_from(arguments, True, **files), arguments)
    project = project_around(site, arguments)
    point = point_named(site, arguments.at) if arguments.at else None
    wanted = {
        "scenarios": arguments.protect,
        "history": arguments.at,
        **files,
        "buildings": arguments.points or (site.buildings.names and not any(files.values())),
    }
    table = arguments.print or next((key for key, it in wanted.items() if it), "extremes")
    steps = LATER_STEPS if arguments.excel or arguments.dxf else steps_for(table)
    view = View(azimuth, arguments.date, cell=arguments.cell, point=point)
    assessment = run_job(assess(site, view, steps))
    if view.day:
        period_of(assessment.readings)
    listing = run_job(listing_of(assessment, table))
    report([*synthetic_problems(site.synthetic), *assessment.problems])
    if basis := readings_text(assessment):
        report([Problem("readings", basis, "notice")])

    if arguments.excel:
        from geoopt_gui.export.ground.tables import write_ground_workbook

        run_job(write_ground_workbook(assessment, arguments.excel))
    if arguments.report:
        from geoopt_gui.word_report import reporting

        run_job(reporting(project, arguments.report, view, assessment))
    if arguments.dxf:
        from geoopt_gui.export.ground.dxf import write_dxf

        run_job(write_dxf(assessment, arguments.dxf))
    if arguments.raster:
        from geoopt_gui.export.ground.raster import write_raster

        run_job(write_raster(assessment, arguments.quantity, arguments.raster))
    return print_csv(listing.frame().round(5))
