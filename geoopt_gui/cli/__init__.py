"""The geoopt command. Each command is a module with `add_arguments` and `run`."""

import argparse
import atexit
import errno
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from geoopt_gui import __version__
from geoopt_gui.i18n import LANGUAGES, N_, _, set_language, system_locale
from geoopt_gui.problems import ProblemError
from geoopt_gui.ui.errors import not_loaded
from geoopt_gui.views.problems import with_remedy

COMMANDS = {
    "inspect": N_("Print a table as it was read, and its problems."),
    "train": N_("Train on a table of cases, and print the scores."),
    "predict": N_("Predict new cases with a saved project."),
    "sweep": N_("Sweep one or two inputs of a case."),
    "tornado": N_("Move each input of a case in turn."),
    "solve": N_("Find the value of an input that gives a wanted answer."),
    "chance": N_("Find the chance of passing a limit, with uncertain inputs."),
    "score": N_("Score a saved model on an outside table."),
    "models": N_("List, compare, rename, delete or hand over a project's models."),
    "compare": N_("Compare methods and baselines on the same folds."),
    "paper": N_("Run the comparison of the study's paper, case by case."),
    "check": N_("Apply a study's classical check. No model is needed."),
    "template": N_("Write a study's blank Excel template."),
    "standard": N_("Draw synthetic training rows from a grading standard."),
    "basin": N_("Compute ground movement above mined panels."),
    "back-analyse": N_("Fit the parameters to a survey."),
}

# argparse's own words, which `main` has it look up in our catalogue.
ARGPARSE_WORDS = (
    N_("usage: "),
    N_("positional arguments"),
    N_("options"),
    N_("show this help message and exit"),
    N_("the following arguments are required: %s"),
    N_("unrecognized arguments: %s"),
    N_("argument %(argument_name)s: %(message)s"),
    N_("expected one argument"),
    N_("invalid choice: %(value)r (choose from %(choices)s)"),
    N_("invalid %(type)s value: %(value)r"),
)
# A reader such as `head` has seen enough, and closed its pipe.
READER_LEFT = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)


class _Parser(argparse.ArgumentParser):
    """An argument parser whose errors take one line."""

    def error(self, message: str) -> NoReturn:
        sys.exit(_fail(f"{message} ({self.prog} --help)", 2))


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:
        # Looking for garbage among the libraries took a fifth of a short command's time.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
    words = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    chosen, words = _language_parser().parse_known_args(words)
    set_language(chosen.language or system_locale())
    vars(argparse)["_"] = _
    try:
        arguments = _parser(words, _language_parser()).parse_args(words)
        arguments.run(arguments)
        print(end="", flush=True)
    except ProblemError as error:
        return _fail(str(with_remedy(error.problem, in_python=False)))
    except KeyboardInterrupt:
        return _fail(_("Stopped."), 130)
    except ImportError as error:
        return _fail(not_loaded(str(error)))
    except OSError as error:
        return _fail(str(error)) if error.filename else _output_failed(error)
    return 0


def _output_failed(error: OSError) -> int:
    if sys.stdout:  # keep the flush at exit from failing too
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if error.errno in READER_LEFT:
        return 0
    return _fail(_("The results could not be printed: {cause}").format(cause=error.strerror))


def _language_parser() -> _Parser:
    parser = _Parser("geoopt", add_help=False, allow_abbrev=False)
    meaning = _("The language of messages and exports. It follows the system.")
    parser.add_argument("--language", choices=LANGUAGES, help=meaning)
    return parser


def _parser(words: list[str], language: _Parser) -> _Parser:
    """Only the command that was asked for is imported."""
    parser = _Parser(
        "geoopt",
        description=_("Predictions from geotechnical case histories. geoopt-gui opens the window."),
        parents=[language],
    )
    parser.add_argument(
        "--version", action="version", version=__version__, help=_("Print the version.")
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(
            name, help=_(summary), description=_(summary), parents=[language]
        )
        if words[:1] == [name]:
            module = import_module(f"{__name__}.{name.replace('-', '_')}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def _fail(message: str, status: int = 1) -> int:
    print("geoopt:", *message.splitlines(), file=sys.stderr)
    return status
