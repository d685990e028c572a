"""`geoopt-gui [FILE]`. Qt is imported late, so that a failure to start can be explained."""

import argparse
import gc
import os
import signal
import sys
from typing import Any

from geoopt_gui import __version__
from geoopt_gui.i18n import _, set_language, system_locale
from geoopt_gui.ui.errors import as_problem, log, log_path, not_loaded, start_log

# Python's default of 5 ms is paid many times over in one repaint while a job runs. On Windows it
# waits whole milliseconds, so that anything shorter is no wait at all, and threads spin.
THREAD_SWITCH_SECONDS = 0.001 if sys.platform == "win32" else 0.0005
# GeoOpt.exe shows a message of its own after status 1, which is Python's for an unhandled error.
EXPLAINED_IN_A_BOX = 3
MB_ICONERROR = 0x10
SELDOM = 1000


def main(argv: list[str] | None = None) -> int:
    set_language(system_locale())
    parser = argparse.ArgumentParser(prog="geoopt-gui", description=_("Open the GeoOpt window."))
    parser.add_argument("file", nargs="?", metavar="FILE", help=_("a table or a project"))
    parser.add_argument("--version", action="version", version=__version__)
    arguments = parser.parse_args(argv)
    start_log()
    try:
        application = start_application()
        window = open_window()
    except Exception as error:
        log.exception("Could not start")
        return _explain(not_loaded(str(error)) if isinstance(error, ImportError) else repr(error))
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    application.processEvents()
    window.warm_up()
    if arguments.file:
        window.session.open_file(arguments.file)
    return application.exec()


def start_application() -> Any:
    from PySide6.QtCore import QtMsgType, qInstallMessageHandler
    from PySide6.QtWidgets import QApplication

    messages: list[str] = []

    def listen(kind: QtMsgType, context: object, message: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            log.error("Could not start: %s", "\n".join([*messages, message]))
            os._exit(_explain(_why_qt_gave_up(messages)))  # Qt would abort on return
        messages.append(message)

    qInstallMessageHandler(listen)
    application = QApplication(["geoopt-gui"])
    qInstallMessageHandler(None)
    application.setApplicationName("GeoOpt")
    application.setStyle("Fusion")
    return application


def open_window() -> Any:
    from geoopt_gui.ui.window import MainWindow

    gc.disable()
    window = MainWindow()
    window.show()
    # What is loaded by now stays for good, and later collections need not walk through it.
    gc.freeze()
    gc.set_threshold(*gc.get_threshold()[:2], SELDOM)  # workers see to the full collections
    gc.enable()
    sys.setswitchinterval(THREAD_SWITCH_SECONDS)
    sys.excepthook = lambda kind, error, trace: window.session.report(as_problem(error))
    return window


def _why_qt_gave_up(messages: list[str]) -> str:
    display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    unreachable = not display or any("could not connect to display" in line for line in messages)
    if sys.platform == "linux" and unreachable:
        return _(
            "GeoOpt's window needs a display, and none could be reached. Run it from a desktop, "
            "or use the geoopt command, which needs none."
        )
    return not_loaded("\n".join(messages))


def _explain(cause: str) -> int:
    """Tell the user why there is no window, and give the exit status."""
    title = _("GeoOpt could not start")
    text = cause + "\n\n" + _("The log is {file}").format(file=log_path())
    if sys.platform == "win32":  # where a program with a window has no stderr
        import ctypes

        ctypes.windll.user32.MessageBoxW(None, text, title, MB_ICONERROR)
        return EXPLAINED_IN_A_BOX
    print(title, text, sep="\n", file=sys.stderr, flush=True)
    return 1
