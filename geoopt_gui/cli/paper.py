"""geoopt paper"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from geoopt_gui.cli import options
from geoopt_gui.cli.console import check_outputs, report, run_job, table_text
from geoopt_gui.cli.exports import add_export_options, write_exports
from geoopt_gui.i18n import _
from geoopt_gui.learning.comparison.record import CompareSettings

if TYPE_CHECKING:
    from geoopt_gui.learning.comparison.reproduction import Reproduction
    from geoopt_gui.project.project import Project


def add_arguments(parser: ArgumentParser) -> None:
    options.add_dataset_options(parser)
    parser.add_argument(
        "--standard", metavar="FILE", help=_("Grade the table's wells by this grading standard.")
    )
    parser.add_argument("--seed", default=0, metavar="N")
    text = _(CompareSettings.declarations()["common_goal"].help)
    parser.add_argument(
        "--common-goal", default=CompareSettings().common_goal, metavar="N", help=text
    )
    parser.add_argument(
        "--out",
        metavar="P.geoopt",
        help=_("Save the project here. One that is there already keeps its other models."),
    )
    add_export_options(parser)


def run(arguments: Namespace) -> None:
    from geoopt_gui.api import saving
    from geoopt_gui.api.papers import running_paper

    out = arguments.out
    check_outputs([out, arguments.excel, arguments.report], arguments.file, arguments.standard)
    project = replace(_project(arguments), source=str(Path(arguments.file).resolve()))
    reproduced, problems = run_job(running_paper(project, arguments.seed, arguments.common_goal))
    report(problems)
    project = reproduced.project
    if out:
        report(saving.save_joined(project, out)[1])
    write_exports(project, arguments)
    _print(reproduced.reproduction)


def _project(arguments: Namespace) -> "Project":
    from geoopt_gui.api.papers import wells_project
    from geoopt_gui.project.project import Project

    if not arguments.standard:
        dataset = options.dataset_from(arguments)
        return Project(dataset.study, dataset=dataset)
    standard = options.table_at(arguments.standard, cases_in="rows")
    wells = options.table_from(arguments)
    return wells_project(wells, standard, arguments.study, dict(arguments.match))


def _print(result: "Reproduction") -> None:
    from geoopt_gui.export.reproduction import reproduction_tables
    from geoopt_gui.views import reproduction_notes as notes

    print(notes.title(result.study))
    for table in reproduction_tables(result):
        text = table_text(table.frame.fillna(float("nan")))
        print("", table.name, text, *table.notes, sep="\n")
    remarks = notes.caution(result), *notes.method_notes(result), notes.legend()
    print("", *remarks, notes.findings(result), sep="\n")
