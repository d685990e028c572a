"""geoopt sweep"""

from argparse import ArgumentParser, Namespace

from geoopt_gui.cli import asking
from geoopt_gui.i18n import _


def add_arguments(parser: ArgumentParser) -> None:
    asking.add_case_options(parser, has_target=False)
    parser.add_argument(
        "--vary",
        action="append",
        required=True,
        type=_axis,
        metavar="INPUT[=FROM,TO]",
        help=_("An input to sweep, over its known range unless you give one. Give one or two."),
    )
    parser.add_argument("--points", type=int, metavar="N", help=_("The points along each input."))


def run(arguments: Namespace) -> None:
    from geoopt_gui.api.questions import swept

    vary = dict(arguments.vary)
    asking.ask(arguments, vary, lambda case: swept(case, vary, arguments.points))


def _axis(text: str) -> tuple[str, tuple[float, float] | None]:
    return asking.named_pair(text) if "=" in text else (text, None)
