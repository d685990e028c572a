"""Unexpected errors go to a log file, and become a short problem for the user."""

import logging
import re
import sys
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from geoopt_gui import __version__
from geoopt_gui.i18n import _, prose
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.ui.data_folder import data_folder

LINUX_LIBRARIES = (
    "libegl1 libgl1 libxkbcommon0 libdbus-1-3 libfontconfig1 libglib2.0-0 libxcb-cursor0 "
    "libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxkbcommon-x11-0"
)

log = logging.getLogger("geoopt")


def log_path() -> Path:
    return data_folder() / "geoopt.log"


def start_log() -> None:
    # A folder that cannot be written must not keep the window from opening.
    with suppress(OSError):
        data_folder().mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(log_path(), maxBytes=2**20, backupCount=1, encoding="utf-8")
        logging.basicConfig(
            handlers=[handler], format=f"%(asctime)s GeoOpt {__version__} %(message)s"
        )
        logging.captureWarnings(True)


def as_problem(error: BaseException) -> Problem:
    if isinstance(error, ProblemError):
        return error.problem
    log.error("Unexpected error", exc_info=error)
    if isinstance(error, ImportError):
        return Problem("not-loaded", not_loaded(str(error)), "error")
    message = _(
        "Something went wrong ({error}). Your project is still open and can be saved. "
        "Help > Open the log shows the details."
    )
    return Problem("unexpected", message.format(error=type(error).__name__), "error")


def not_loaded(detail: str) -> str:
    """What to tell a user when a library cannot be imported."""
    sentences = [_("A library could not be loaded ({detail}).").format(detail=detail.strip())]
    if sys.platform == "win32":
        sentences.append(
            _(
                "Smart App Control or a virus scanner may have blocked one of its files: see "
                "Windows Security, or ask your administrator. If neither did, install GeoOpt again."
            )
        )
    elif sys.platform == "linux" and re.search(r"Qt|xcb|lib\S+\.so", detail):
        advice = _("On Debian or Ubuntu, install Qt's libraries with: sudo apt install {packages}")
        sentences.append(advice.format(packages=LINUX_LIBRARIES))
    return prose(sentences)
