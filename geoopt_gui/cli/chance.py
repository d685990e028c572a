"""geoopt chance"""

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
    event = parser.add_mutually_exclusive_group(required=True)
    event.add_argument("--above", metavar="LIMIT", help=_("The chance of lying above this."))
    event.add_argument("--below", metavar="LIMIT", help=_("The chance of lying below this."))
    event.add_argument("--equals", metavar="CLASS", help=_("The model's confidence in this class."))
    for flag, shape, meaning in (
        (
            "--uncertain",
            "INPUT=MEAN,SD",
            _("An input with a normal scatter. Repeat it for several."),
        ),
        ("--range", "INPUT=FROM,TO", _("An input anywhere in a range. Repeat it for several.")),
    ):
        parser.add_argument(
            flag, action="append", default=[], type=asking.named_pair, metavar=shape, help=meaning
        )
    meaning = _("The required factor of safety for Bishop's chance, where the target is a class.")
    parser.add_argument("--required", type=float, metavar="F", help=meaning)


def run(arguments: Namespace) -> None:
    from geoopt_gui.api.questions import chance_of
    from geoopt_gui.views.questions.chance import chance_frame, chance_problems

    limits = {side: getattr(arguments, side) for side in ("above", "below", "equals")}
    normal, ranges = dict(arguments.uncertain), dict(arguments.range)

    def question(case: "Case") -> tuple["pd.DataFrame", list[Problem]]:
        chance = chance_of(case, arguments.target, limits, normal, ranges, arguments.required)
        return chance_frame(chance), list(chance_problems(chance))

    asking.ask(arguments, [*normal, *ranges], question)
