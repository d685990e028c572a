"""Options that several commands share. Those for settings come from their declarations."""

from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction, Namespace
from typing import TYPE_CHECKING, Any

from geoopt_gui.cli.console import run_job
from geoopt_gui.i18n import _
from geoopt_gui.learning.settings import all_settings
from geoopt_gui.network import TRAINERS
from geoopt_gui.studies import STUDIES
from geoopt_gui.swarm import OPTIMISERS

if TYPE_CHECKING:
    from geoopt_gui.dataset.dataset import Dataset
    from geoopt_gui.project.project import Project
    from geoopt_gui.tables.sheet import Table


def add_table_options(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=_("A workbook or a text table."))
    parser.add_argument("--sheet", help=_("The sheet to read, if not the one that is found."))
    parser.add_argument("--encoding", help=_("A text file's encoding, such as gbk or utf-8."))
    parser.add_argument("--decimal", choices=[".", ","], default="", help=_("The decimal mark."))
    parser.add_argument(
        "--cases-in",
        choices=["rows", "columns"],
        default="",
        help=_("Whether each case has a row or a column, if that is not told rightly."),
    )
    parser.add_argument(
        "--skip-hidden", action="store_true", help=_("Leave out hidden and filtered rows.")
    )


def table_from(arguments: Namespace) -> "Table":
    names = ("sheet", "encoding", "decimal", "cases_in", "skip_hidden")
    return table_at(arguments.file, **{name: getattr(arguments, name) for name in names})


def table_at(path: str, **how: Any) -> "Table":
    from geoopt_gui.tables.reading import open_table

    return run_job(open_table(path, **how))


def known_project(path: str, study: str | None) -> "Project":
    """The cases on record: a saved project, or a new one around a table."""
    from geoopt_gui.dataset.dataset import Dataset
    from geoopt_gui.project.file import load_project
    from geoopt_gui.project.project import Project

    if path.lower().endswith(".geoopt"):
        return load_project(path)
    return Project().with_dataset(Dataset.suggest(table_at(path), study))


def add_dataset_options(parser: ArgumentParser) -> None:
    add_table_options(parser)
    add_study_option(parser)
    for flag, name, text in (
        ("--target", "targets", _("A column to predict. Repeat it for several.")),
        ("--input", "inputs", _("A column to predict from. Repeat it for several.")),
        ("--class", "classes", _("A target whose numbers are class labels.")),
        ("--number", "numbers", _("A column whose whole numbers are amounts, and not classes.")),
        ("--blank-is-zero", "blank_is_zero", _("A column in which a blank means 0.")),
    ):
        parser.add_argument(flag, dest=name, action="append", metavar="COLUMN", help=text)
    parser.add_argument(
        "--group", metavar="COLUMN", help=_("Rows that share this column's value stay in one fold.")
    )
    parser.add_argument(
        "--no-group",
        dest="group",
        action="store_const",
        const=False,
        help=_("Do not group the rows by a column of sites or sources."),
    )
    add_match_option(parser)


def add_study_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--study", choices=STUDIES, help=_("Left out, it is told from the headers.")
    )


def add_match_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--match",
        action="append",
        default=[],
        type=lambda text: text.partition("=")[::2],
        metavar="INPUT=COLUMN",
        help=_("The column that holds an input. With nothing after =, the table has none."),
    )


def dataset_from(arguments: Namespace) -> "Dataset":
    from geoopt_gui.dataset.dataset import Dataset

    names = "targets", "inputs", "classes", "numbers", "blank_is_zero", "group"
    choices = {name: getattr(arguments, name) for name in names}
    choices["columns"] = dict(arguments.match)
    return Dataset.suggest(table_from(arguments), arguments.study, **choices)


def add_setting_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(_("Settings (left out, the method's own)"))
    group.add_argument("--optimiser", choices=[*OPTIMISERS, "none"], default=SUPPRESS)
    group.add_argument("--trainer", choices=[*TRAINERS, "none"], default=SUPPRESS)
    for name, owners in all_settings().items():
        declaration, field = owners[0].declarations()[name], owners[0].model_fields[name]
        details: dict[str, Any] = {"choices": declaration.choices or None}
        if field.annotation is bool:
            details = {"action": BooleanOptionalAction}
        elif name == "hidden":
            details = {"type": _widths, "action": "append", "metavar": "[TARGET=]N[,N...]"}
        elif not declaration.choices:
            details = {"metavar": "N", "type": lambda text: None if text == "none" else text}
        text = _(declaration.help).replace("%", "%%")
        group.add_argument(f"--{name.replace('_', '-')}", default=SUPPRESS, help=text, **details)


def settings_from(arguments: Namespace) -> dict[str, Any]:
    names = {"optimiser", "trainer", *all_settings()}
    values = {name: value for name, value in vars(arguments).items() if name in names}
    by_target = dict(values.pop("hidden", []))
    if "" in by_target:
        return values | {"hidden": by_target.pop(""), "hidden_by_target": by_target}
    return values | {"hidden": by_target}


def _widths(text: str) -> tuple[str, list[str]]:
    target, _equals, widths = text.rpartition("=")
    return target, widths.split(",")
