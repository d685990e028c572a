"""geoopt score"""

from argparse import ArgumentParser, Namespace

from geoopt_gui.cli import asking, options
from geoopt_gui.cli.console import print_csv, report


def add_arguments(parser: ArgumentParser) -> None:
    asking.add_model_options(parser)


def run(arguments: Namespace) -> None:
    from geoopt_gui.api.questions import tested_on

    project, table = asking.project_from(arguments), options.table_from(arguments)
    test, problems = tested_on(project, table, dict(arguments.match))
    report(problems)
    print_csv(test.scores.reset_index())
