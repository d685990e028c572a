"""geoopt back-analyse"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from geoopt_gui.cli.console import check_outputs, print_csv, report, run_job
from geoopt_gui.cli.plan_files import add_drawing_options, panels_help, plan_sources, site_from
from geoopt_gui.ground.site import SurveyLine
from geoopt_gui.ground.surveys.unknowns import as_bounds
from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem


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
            "tan_beta, theta, s_over_H, offset (in metres), s_start, s_end, s_lower and s_upper."
        ),
    )
    for name, declaration in SurveyLine.declarations().items():
        add(f"--{name.replace('_', '-')}", type=float, help=_(declaration.help))
    add("--excel", metavar="R.xlsx", help=_("Write the parameters, and measured beside fitted."))


def run(arguments: Namespace) -> None:
    from geoopt_gui.export.ground.fit import estimates_frame, fit_text, write_fit_workbook
    from geoopt_gui.export.ground.plan import synthetic_problems
    from geoopt_gui.ground.surveys.back_analysis import back_analyse

    check_outputs([arguments.excel], *plan_sources(arguments), arguments.survey)
    pairs = (text.partition("=") for text in arguments.bound)
    bounds = as_bounds({name: ends.split(":") for name, _sign, ends in pairs})
    line = {name: getattr(arguments, name) for name in SurveyLine.model_fields}
    site = site_from(arguments, False, survey=arguments.survey)
    site = replace(
        site,
        bounds=site.bounds | bounds,
        line=site.line.changed(**{name: it for name, it in line.items() if it is not None}),
    )
    analysis = run_job(back_analyse(site))
    quality = Problem("fit", fit_text(analysis), "notice")
    report([*synthetic_problems(analysis.synthetic), *analysis.problems, quality])
    if arguments.excel:
        run_job(write_fit_workbook(analysis, arguments.excel))
    print_csv(estimates_frame(analysis).round(4).reset_index())
