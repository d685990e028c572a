"""geoopt predict"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from geoopt_gui.cli import options
from geoopt_gui.cli.console import check_outputs, print_csv, report, run_job
from geoopt_gui.cli.exports import add_export_options, write_exports
from geoopt_gui.i18n import _


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", metavar="P.geoopt", help=_("A project with a trained model."))
    options.add_table_options(parser)
    options.add_match_option(parser)
    parser.add_argument("--model", metavar="NAME", help=_("Left out, the model that is in use."))
    parser.add_argument("--level", type=float, help=_("The level of the intervals, such as 0.9."))
    add_export_options(parser)


def run(arguments: Namespace) -> None:
    from geoopt_gui.learning.evaluation.caveats import reliance_problems, synthetic_problems
    from geoopt_gui.project.answers import Predictor, asking_the_check
    from geoopt_gui.project.file import load_project
    from geoopt_gui.project.predictions import matches_for, predict_table, prediction_frame
    from geoopt_gui.views.own_columns import with_own_columns
    from geoopt_gui.views.physics import disagreement_problems, opinion_columns

    project = load_project(arguments.project)
    sources = (arguments.project, arguments.file, project.source)
    check_outputs([arguments.excel, arguments.report], *sources)
    table = options.table_from(arguments)
    level = project.level if arguments.level is None else arguments.level
    project = project.with_new_cases(table)
    model = project.model_named(arguments.model)
    matches = project.matches | matches_for(model, table, dict(arguments.match))
    project = replace(project, chosen_id=model.id, level=level, matches=matches)
    cases, prediction = predict_table(model, table, level, matches)
    report([*synthetic_problems(model.trained), *reliance_problems(model.trained)])
    report([*cases.problems, *prediction.problems])
    opinions = run_job(asking_the_check(Predictor.of(project), table, prediction))
    report(disagreement_problems(opinions))
    frame = prediction_frame(model, prediction).assign(**opinion_columns(opinions))
    frame.insert(0, "case", cases.names, allow_duplicates=True)
    write_exports(project, arguments)
    inputs = [variable.name for variable in model.trained.cases.inputs]
    print_csv(with_own_columns(frame, cases.values, inputs))
