"""geoopt predict"""

from argparse import ArgumentParser, Namespace

from geoopt_gui.cli import asking, options
from geoopt_gui.cli.console import check_outputs, print_csv, report, run_job
from geoopt_gui.cli.exports import add_export_options, write_exports


def add_arguments(parser: ArgumentParser) -> None:
    asking.add_model_options(parser)
    add_export_options(parser)


def run(arguments: Namespace) -> None:
    from geoopt_gui.api.predict import predicting, with_cases
    from geoopt_gui.views.own_columns import with_own_columns

    project = asking.project_from(arguments)
    sources = (arguments.project, arguments.file, project.source)
    check_outputs([arguments.excel, arguments.report], *sources)
    table = options.table_from(arguments)
    project = with_cases(project, table, dict(arguments.match))

    frame, cases, problems = run_job(predicting(project, table))
    report(problems)
    frame.insert(0, "case", cases.values.names, allow_duplicates=True)
    write_exports(project, arguments)
    inputs = [variable.name for variable in project.model_named().trained.cases.inputs]
    print_csv(with_own_columns(frame, cases.values, inputs))
