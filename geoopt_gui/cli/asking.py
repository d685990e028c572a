"""What the commands that ask about cases share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from geoopt_gui.cli import options
from geoopt_gui.cli.console import print_csv, report, run_job
from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.progress import Job, Progress

if TYPE_CHECKING:
    import pandas as pd

    from geoopt_gui.project.project import Project
    from geoopt_gui.project.questions.case import Case

Question = Callable[["Case"], tuple["pd.DataFrame", Iterable[Problem]]]
MOST_CASES = 1000


def add_model_options(parser: ArgumentParser) -> None:
    parser.add_argument("project", metavar="P.geoopt", help=_("A project with a trained model."))
    options.add_table_options(parser)
    options.add_match_option(parser)
    parser.add_argument("--model", help=_("The model to use, if not the project's chosen one."))
    parser.add_argument("--level", type=float, help=_("The level of the intervals, such as 0.9."))


def add_case_options(parser: ArgumentParser, has_target: bool = True) -> None:
    add_model_options(parser)
    meaning = _("The sheet's row of the case to ask about. Left out, every case is asked about.")
    parser.add_argument("--row", type=int, metavar="N", help=meaning)
    if has_target:
        parser.add_argument("--target", help=_("The target, if the model has several."))


def named_pair(text: str) -> tuple[str, tuple[float, float]]:
    """Such as `cohesion=20,4`."""
    name, _equals, numbers = text.rpartition("=")
    try:
        first, second = map(float, numbers.split(","))
    except ValueError:
        name = ""
    if not name:
        raise ArgumentTypeError(_("Write an input and two numbers, such as cohesion=20,4."))
    return name, (first, second)


def project_from(arguments: Namespace) -> "Project":
    from geoopt_gui.project.file import load_project

    project = load_project(arguments.project).with_chosen(arguments.model)
    return project if arguments.level is None else replace(project, level=arguments.level)


def ask(arguments: Namespace, supplied: Iterable[str], question: Question) -> None:
    """Print each case's answer, after its row and its name."""
    import pandas as pd

    from geoopt_gui.api.questions import cases_in

    project, table = project_from(arguments), options.table_from(arguments)
    cases, problems = cases_in(project, table, supplied, dict(arguments.match))
    numbered = zip((table.frame.index + 1).tolist(), cases, strict=True)
    wanted = [(row, case) for row, case in numbered if arguments.row in (None, row)]
    if not 0 < len(wanted) <= MOST_CASES:
        message = _("Choose a case with --row, from {first} to {last}.")
        first, last = table.frame.index[[0, -1]] + 1 if len(cases) else (0, 0)
        raise ProblemError("no-such-row", message.format(first=first, last=last))
    frames = run_job(_asking(wanted, question, problems))
    report(problems)
    print_csv(pd.concat(frames))


def _asking(
    cases: Sequence[tuple[int, "Case"]], question: Question, problems: list[Problem]
) -> Job[list["pd.DataFrame"]]:
    frames = []
    for place, (row, case) in enumerate(cases):
        yield Progress(place / len(cases), _("Varying the case"))
        frame, found = question(case)
        frame.insert(0, "case", case.name, allow_duplicates=True)
        frame.insert(0, "row", row, allow_duplicates=True)
        frames.append(frame)
        for problem in found:
            is_of_this_row = len(cases) > 1 and problem.severity != "notice"
            problems.append(replace(problem, row=row - 1) if is_of_this_row else problem)
    return frames
