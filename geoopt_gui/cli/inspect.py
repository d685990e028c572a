"""geoopt inspect"""

from argparse import ArgumentParser, Namespace

from geoopt_gui.cli import options
from geoopt_gui.cli.console import print_csv, report


def add_arguments(parser: ArgumentParser) -> None:
    options.add_dataset_options(parser)


def run(arguments: Namespace) -> None:
    from geoopt_gui.tables.dataframes import as_dataframe
    from geoopt_gui.tables.sheet import cell_text

    dataset = options.dataset_from(arguments)
    print_csv(
        as_dataframe(dataset.table).map(lambda value: cell_text(value) if value == value else "")
    )
    report(dataset.problems, every=True)
