"""geoopt compare"""

import re
from argparse import SUPPRESS, ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from geoopt_gui.cli import options
from geoopt_gui.cli.console import check_outputs, report, run_job, table_text
from geoopt_gui.i18n import _
from geoopt_gui.learning.comparison.baselines import BASELINES
from geoopt_gui.learning.comparison.record import PUBLISHED, USUAL, CompareSettings
from geoopt_gui.learning.methods import DEFAULT_METHOD, METHODS
from geoopt_gui.problems import ProblemError

if TYPE_CHECKING:
    import pandas as pd

    from geoopt_gui.dataset.dataset import Dataset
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
        metavar="METHOD[:SETTING=VALUE,...]",
        help=text.format(choices=", ".join([*keys, PUBLISHED, "all"]), usual=", ".join(USUAL)),
    )
    parser.add_argument(
        "--project",
        metavar="P.geoopt",
        help=_("Enter this project's models too. Each is trained afresh in every fold."),
    )
    parser.add_argument(
        "--model",
        dest="models",
        action="append",
        metavar="NAME",
        help=_("Enter only this model of the project. Repeat it for several."),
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
    check_outputs([arguments.excel], arguments.file, arguments.project)
    dataset = options.dataset_from(arguments)
    settings = options.settings_from(arguments)
    settings |= {name: value for name, value in vars(arguments).items() if name in _OWN_OPTIONS}
    if arguments.find_hidden:
        _find_hidden(dataset, arguments.methods or [], settings, arguments.excel)
    else:
        methods = [*_methods(arguments.methods), *_models(arguments)]
        _compare(dataset, methods, settings, arguments.excel)


def _methods(words: list[str] | None) -> list[Any]:
    """Such as `bp:hidden=10,5,epochs=200`: a comma starts a new setting only before a name."""
    methods: list[Any] = []
    for key, _colon, own in (word.partition(":") for word in words or USUAL):
        pairs = (each.partition("=") for each in re.split(r",(?=[^,]*=)", own) if each)
        changes = {name.strip().replace("-", "_"): value for name, _equals, value in pairs}
        values = {name: _value(name, value) for name, value in changes.items()}
        methods += [*METHODS, *BASELINES] if key == "all" else [values | {"method": key}]
    return methods


def _value(name: str, text: str) -> Any:
    if name == "hidden" and "," in text:
        return tuple(text.split(","))
    return None if text == "none" and name not in ("optimiser", "trainer") else text


def _models(arguments: Namespace) -> list[Any]:
    from geoopt_gui.api.model import Model
    from geoopt_gui.project.file import load_project

    if not arguments.project:
        if arguments.models:
            raise ProblemError("bad-setting", _("Name the model's project with --project."))
        return []
    project = load_project(arguments.project)
    project.model_named()  # refuses a project that has none
    names = arguments.models or [model.name for model in project.models]
    return [Model(project.with_chosen(name)) for name in names]


def _compare(
    dataset: "Dataset", methods: list[Any], settings: dict[str, Any], excel: str | None
) -> None:
    from geoopt_gui.api.compare import compare_dataset
    from geoopt_gui.export.comparison import comparison_sheets
    from geoopt_gui.export.sheets import write_workbook
    from geoopt_gui.learning.comparison.ranking import comparison_problems, conclusion, ranking
    from geoopt_gui.views.comparison_tables import ranking_table

    comparison = run_job(compare_dataset(dataset, methods, settings))
    report([*dataset.problems, *comparison_problems(comparison)])
    if excel:
        run_job(write_workbook(excel, comparison_sheets(comparison)))
    for index, target in enumerate(comparison.targets):
        _print(target, ranking_table(comparison, index), conclusion(ranking(comparison, index)))


def _find_hidden(
    dataset: "Dataset", keys: list[str], settings: dict[str, Any], excel: str | None
) -> None:
    from geoopt_gui.api.compare import searching_sizes
    from geoopt_gui.export.comparison import hidden_size_sheet
    from geoopt_gui.export.sheets import write_workbook
    from geoopt_gui.learning.comparison.ranking import synthetic_warning

    if len(keys) > 1:
        raise ProblemError("bad-setting", _("The hidden size is found for one method at a time."))
    searches = run_job(searching_sizes(dataset, keys[0] if keys else DEFAULT_METHOD, settings))
    cases = dataset.cases
    report([*dataset.problems, *synthetic_warning(cases.synthetic, cases.from_standard)])
    if excel:
        run_job(write_workbook(excel, [hidden_size_sheet(searches, cases.synthetic)]))
    for search in searches:
        _print(search.target, search.table(), search.conclusion())


def _print(target: "Variable", frame: "pd.DataFrame", conclusion: str) -> None:
    from geoopt_gui.views.comparison_tables import captioned

    print(target.caption)
    if len(frame):
        print(table_text(captioned(frame, target)))
    print(conclusion, end="\n\n")
