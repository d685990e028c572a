"""geoopt solve"""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from geoopt_gui.cli import asking
from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem

if TYPE_CHECKING:
    import pandas as pd

    from geoopt_gui.project.questions.case import Case


def add_arguments(parser: ArgumentParser) -> None:
    asking.add_case_options(parser)
    parser.add_argument("--vary", required=True, metavar="INPUT", help=_("The input to solve for."))
    parser.add_argument("--value", required=True, help=_("The value or the class that is wanted."))
    meaning = _("The side of the value that the target must stay on. It sets the cautious end.")
    parser.add_argument("--stay", choices=["above", "below"], help=meaning)


def run(arguments: Namespace) -> None:
    from geoopt_gui.api.questions import solved_for
    from geoopt_gui.views.questions.solve import solutions_frame, solve_problems

    def question(case: "Case") -> tuple["pd.DataFrame", list[Problem]]:
        solved = solved_for(case, arguments.vary, arguments.target, arguments.value, arguments.stay)
        return solutions_frame(solved), list(solve_problems(solved))

    asking.ask(arguments, [arguments.vary], question)
