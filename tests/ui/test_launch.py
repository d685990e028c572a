import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtWidgets import QPushButton

from geoopt_gui.ui import errors, recovery
from geoopt_gui.ui.window import MainWindow

DRIVER = [sys.executable, "-X", "faulthandler", Path(__file__).with_name("driver.py")]


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


def logged(home):
    return (home / "geoopt.log").read_text(encoding="utf-8")


@pytest.mark.parametrize("scenario", ["close_in_swarm", "close_in_bp", "start_and_stop"])
def test_the_program_ends_cleanly(home, cases_file, scenario):
    ended = run(*DRIVER, scenario, cases_file)
    assert (ended.returncode, logged(home)) == (0, ""), ended.stderr
    assert "QThread" not in ended.stderr
    assert recovery.left_behind() == []


def test_unsaved_work_is_offered_back_after_a_kill(qtbot, cases_file):
    command = [*DRIVER, "wait_to_be_killed", cases_file]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        said = process.stdout.readline()
        while_running = recovery.left_behind()
        process.kill()
    assert (said, while_running) == ("kept\n", [])
    window = MainWindow()
    offer, session = window.workspace.recovery, window.session
    window.show()
    assert "“cases”" in window.status.strip.headline.text()
    next(it for it in window.status.findChildren(QPushButton) if it.text() == "Restore").click()
    qtbot.waitUntil(lambda: not session.busy, timeout=30_000)
    assert (session.project.settings.validation.seed, session.modified) == (42, True)
    assert window.autosave.copy.exists() and not offer.text
    window.close_without_asking()
    qtbot.waitUntil(lambda: not window.autosave.copy.exists())


def test_an_unexpected_error_is_shown_and_logged_without_a_console(home):
    assert run(*DRIVER, "fail_without_a_console").returncode == 0
    assert "ZeroDivisionError: division by zero" in logged(home)


def test_the_start_page_loads_no_heavy_library():
    loaded = set(run(*DRIVER, "list_modules").stdout.split())
    assert "geoopt_gui.ui.pages.start" in loaded
    assert not loaded & {"pandas", "scipy", "sklearn", "openpyxl", "shapely", "ezdxf", "docx"}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_a_missing_display_is_named():
    bare = {name: value for name, value in os.environ.items() if not name.endswith("DISPLAY")}
    ended = run(sys.executable, "-m", "geoopt_gui", env=bare | {"QT_QPA_PLATFORM": "xcb"})
    assert ended.returncode == 1
    assert "needs a display" in ended.stderr


@pytest.mark.parametrize("blocked", ["PySide6.QtCore", "pydantic"])
def test_a_library_that_cannot_be_loaded_is_named_and_logged(home, blocked):
    code = f"import sys; sys.modules[{blocked!r}] = None; import geoopt_gui.__main__ as m; "
    ended = run(sys.executable, "-c", code + "sys.exit(m.main([]))")
    assert ended.returncode == 1 and "Traceback" not in ended.stderr
    assert blocked in ended.stderr and "geoopt.log" in ended.stderr
    assert blocked in logged(home)


def test_a_library_that_windows_blocks_later_is_explained(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    message = errors.as_problem(ImportError("DLL load failed while importing _fblas")).message
    assert "_fblas" in message and "Smart App Control" in message
