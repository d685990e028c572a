"""geoopt tornado"""

from argparse import ArgumentParser, Namespace

from geoopt_gui.cli import asking
from geoopt_gui.i18n import _


def add_arguments(parser: ArgumentParser) -> None:
    asking.add_case_options(parser)
    meaning = _("Move each input by this share, such as 0.1, and not over its known range.")
    parser.add_argument("--change", type=float, metavar="SHARE", help=meaning)


def run(arguments: Namespace) -> None:
    from geoopt_gui.api.questions import swings

    asking.ask(arguments, (), lambda case: swings(case, arguments.target, arguments.change))
