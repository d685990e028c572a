"""geoopt back-analyse"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import TYPE_CHECKING

from geoopt_gui.cli import options
from geoopt_gui.cli.console import check_outputs, print_csv, report, run_job
from geoopt_gui.cli.exports import add_report_options, project_around
from geoopt_gui.cli.plan_files import add_drawing_options, panels_help, plan_sources, site_from
from geoopt_gui.ground.site import Site
from geoopt_gui.ground.surveys.choices import OVERBURDEN, SETTLED_HELP, Criteria, SurveyLine
from geoopt_gui.ground.surveys.station import Station
from geoopt_gui.ground.surveys.unknowns import as_bounds
from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.settings import check_choice

if TYPE_CHECKING:
    from geoopt_gui.project.project import Project


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("panels", metavar="PANELS", help=panels_help())
    add("survey", nargs="?", metavar="SURVEY", help=_("The survey, unless it is with the panels."))
    add_drawing_options(parser)
    add(
        "--bound",
        "--fix",
        action="append",
        default=[],
        metavar="NAME=LOW:HIGH",
        help=_(
            "Bound a parameter, as in q=0.7:0.9, or fix it, as in theta=90. The names are q, b, "
            "tan_beta, theta, s_over_H, offset (in metres), s_start, s_end, s_lower, s_upper and "
            "time_factor."
        ),
    )
    for option, metavar, text in (
        ("--sheet", "NAME", _("Read only these sheets of the survey.")),
        ("--skip-date", "DATE", _("Leave out these surveys, by date, day or number.")),
        ("--skip-line", "LINE", _("Leave out these lines.")),
        ("--drop", "PEG", _("Leave out these pegs.")),
        ("--restore", "PEG", _("Keep these pegs in the fit, even where they look like blunders.")),
        ("--critical", "NAME=VALUE", _("Change a critical value of the angles, as in tilt=3.")),
    ):
        add(option, action="extend", nargs="+", default=[], metavar=metavar, help=text)
    for name, declaration in SurveyLine.declarations().items():
        add(f"--{name.replace('_', '-')}", type=float, help=_(declaration.help))
    add("--day-zero", metavar="DATE", help=_("The date from which the survey counts its days."))
    add("--settled", action="store_true", help=_(SETTLED_HELP))
    add("--station", metavar="NAME", help=_("Which station of a project. Left out, the latest."))
    add("--known", metavar="FILE", help=_("The mine's stations, for the estimate."))
    add("--overburden", choices=OVERBURDEN, help=_("The overburden's class, for the estimate."))
    add(
        "--print",
        choices=("parameters", "angles", "pegs", "readings"),
        default="parameters",
        help=_("The table to print."),
    )
    add("--excel", metavar="R.xlsx", help=_("Write all the results to a workbook."))
    add_report_options(parser)


def run(arguments: Namespace) -> None:
    from geoopt_gui.api.surveys import fitting_station, measuring_angles, measuring_station
    from geoopt_gui.export.ground.fit import write_station_workbook
    from geoopt_gui.export.ground.plan import synthetic_problems
    from geoopt_gui.views.station.angles import angles_listing
    from geoopt_gui.views.station.findings import fit_text, station_problems
    from geoopt_gui.views.station.tables import estimates_frame, pegs_listing, survey_frame

    outputs = arguments.excel, arguments.report
    check_outputs(outputs, *plan_sources(arguments), arguments.survey, arguments.known)
    site = site_from(arguments, False, **({} if arguments.survey else {"stations": None}))
    station, known = _station(arguments, site), _known(arguments)
    project = project_around(site, arguments)
    if arguments.print == "readings" and not any(outputs):
        results = run_job(measuring_station(station, site.panels))
    elif arguments.print == "angles":
        results = run_job(measuring_angles(station, site.panels, known))
    else:
        results = run_job(fitting_station(station, site.panels, known))
    analysis = results.analysis
    quality = [Problem("fit", fit_text(analysis), "notice")] if analysis else []
    report([*synthetic_problems(results.synthetic), *station_problems(results), *quality])
    if arguments.excel:
        run_job(write_station_workbook(results, arguments.excel))
    if arguments.report:
        from geoopt_gui.word_report import reporting_station

        run_job(reporting_station(project, results.station, arguments.report))
    if arguments.print == "parameters" and analysis:
        print_csv(estimates_frame(analysis).round(4).reset_index())
    elif arguments.print == "readings":
        frame = survey_frame(results.survey)
        print_csv(frame.round(dict.fromkeys(frame.select_dtypes(float), 3)))
    else:
        listing = angles_listing if arguments.print == "angles" else pegs_listing
        print_csv(listing(results).frame().round(2))


def _station(arguments: Namespace, site: Site) -> Station:
    from geoopt_gui.api.surveys import with_named_choices

    station = _opened_station(arguments, site)
    pairs = (text.partition("=") for text in arguments.bound)
    bounds = as_bounds({name: ends.split(":") for name, _sign, ends in pairs})
    has_settled = station.choices.has_settled or arguments.settled
    station = station.with_choices(bounds=station.choices.bounds | bounds, has_settled=has_settled)
    line = {name: getattr(arguments, name) for name in SurveyLine.model_fields}
    if given := {name: it for name, it in line.items() if it is not None}:
        placement = station.choices.placement("").changed(**given)
        station = station.with_choices(placements={"": placement})
    critical = dict(text.partition("=")[::2] for text in arguments.critical)
    for name in critical:
        check_choice(name, Criteria.model_fields)
    station = replace(station, criteria=station.criteria.changed(**critical))
    names = "drop", "restore", "day_zero", "overburden", "skip_line", "skip_date"
    return run_job(with_named_choices(station, *(getattr(arguments, it) for it in names)))


def _opened_station(arguments: Namespace, site: Site) -> Station:
    from geoopt_gui.ground.imports.survey.reading import open_station

    if arguments.survey:
        return run_job(open_station(arguments.survey, arguments.sheet or None))
    if not site.stations:
        raise ProblemError("no-survey", _("There is no survey to fit."))
    by_name = {it.name: it for it in site.stations}
    check_choice(name := arguments.station or site.stations[-1].name, by_name)
    station, sheets = by_name[name], [it.name for it in by_name[name].book]
    for sheet in arguments.sheet:
        check_choice(sheet, sheets)
    if not arguments.sheet:
        return station
    return station.with_choices(skipped_sheets=tuple(sorted({*sheets} - {*arguments.sheet})))


def _known(arguments: Namespace) -> "Project":
    """The project whose cases and thresholds give the estimate."""
    from geoopt_gui.project.project import Project
    from geoopt_gui.studies.subsidence import SUBSIDENCE

    if arguments.known or arguments.panels.lower().endswith(".geoopt"):
        return options.known_project(arguments.known or arguments.panels, SUBSIDENCE.key)
    return Project()
