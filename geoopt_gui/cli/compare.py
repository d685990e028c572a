"""geoopt compare"""

from argparse import SUPPRESS, ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from geoopt_gui.cli import options
from geoopt_gui.cli.console import check_outputs, report, run_job
from geoopt_gui.i18n import _
from geoopt_gui.learning.comparison.baselines import BASELINES
from geoopt_gui.learning.comparison.record import USUAL, CompareSettings
from geoopt_gui.learning.methods import DEFAULT_METHOD, METHODS
from geoopt_gui.problems import ProblemError

if TYPE_CHECKING:
    import pandas as pd

    from geoopt_gui.dataset.dataset import Dataset
    from geoopt_gui.export.sheets import SheetTable
    from geoopt_gui.learning.cases import Variable

_OWN_OPTIONS = ("seeds", "common_goal")


def add_arguments(parser: ArgumentParser) -> None:
    options.add_dataset_options(parser)
    text = _("A method or baseline: {choices}. Repeat it for several. Left out: {usual}.")
    keys = [*METHODS, *BASELINES]
    parser.add_argument(
        "--method",
        dest="methods",
        action="append",
        choices=[*keys, "all"],
        metavar="METHOD",
        help=text.format(choices=", ".join([*keys, "all"]), usual=", ".join(USUAL)),
    )
    for name in _OWN_OPTIONS:
        text = _(CompareSettings.declarations()[name].help)
        parser.add_argument(f"--{name.replace('_', '-')}", default=SUPPRESS, metavar="N", help=text)
    parser.add_argument(
        "--find-hidden",
        action="store_true",
        help=_("Instead of comparing, search for the hidden size of one method."),
    )
    parser.add_argument("--excel", metavar="R.xlsx", help=_("Write every table to a workbook."))
    options.add_setting_options(parser)


def run(arguments: Namespace) -> None:
    from geoopt_gui.export.sheets import write_workbook

    check_outputs([arguments.excel], arguments.file)
    dataset = options.dataset_from(arguments)
    settings = options.settings_from(arguments)
    settings |= {name: value for name, value in vars(arguments).items() if name in _OWN_OPTIONS}
    work = _find_hidden if arguments.find_hidden else _compare
    sheets = work(dataset, arguments.methods or [], settings)
    if arguments.excel:
        run_job(write_workbook(arguments.excel, sheets))


def _compare(dataset: "Dataset", keys: list[str], settings: dict[str, Any]) -> list["SheetTable"]:
    from geoopt_gui.api.compare import compare_dataset
    from geoopt_gui.export.comparison import comparison_sheets
    from geoopt_gui.learning.comparison.ranking import comparison_problems, conclusion, ranking
    from geoopt_gui.learning.comparison.tables import ranking_table

    chosen = [*METHODS, *BASELINES] if "all" in keys else keys or USUAL
    comparison = run_job(compare_dataset(dataset, chosen, settings))
    report([*dataset.problems, *comparison_problems(comparison)])
    for index, target in enumerate(comparison.targets):
        _print(target, ranking_table(comparison, index), conclusion(ranking(comparison, index)))
    return comparison_sheets(comparison)


def _find_hidden(
    dataset: "Dataset", keys: list[str], settings: dict[str, Any]
) -> list["SheetTable"]:
    from geoopt_gui.api.train import new_project
    from geoopt_gui.export.comparison import hidden_size_sheet
    from geoopt_gui.learning.comparison.hidden_size import find_hidden_sizes
    from geoopt_gui.learning.comparison.ranking import synthetic_warning

    if len(keys) > 1:
        raise ProblemError("bad-setting", _("The hidden size is found for one method at a time."))
    project = new_project(dataset, keys[0] if keys else DEFAULT_METHOD, **settings)
    searches = run_job(find_hidden_sizes(dataset.cases, project.settings))
    report([*dataset.problems, *synthetic_warning(dataset.cases.synthetic)])
    for search in searches:
        _print(search.target, search.table(), search.conclusion())
    return [hidden_size_sheet(searches, dataset.cases.synthetic)]


def _print(target: "Variable", frame: "pd.DataFrame", conclusion: str) -> None:
    from geoopt_gui.learning.comparison.tables import captioned

    print(target.caption)
    if len(frame):
        table = captioned(frame, target)
        print(table.to_string(index=False, float_format="{:.4g}".format, na_rep="-"))
    print(conclusion, end="\n\n")
