"""Runs the real program in a process of its own, for test_launch.py: driver.py SCENARIO [FILE]."""

import gc
import sys
import time

from PySide6.QtCore import QObject
from shiboken6 import isValid

from geoopt_gui.ui import dialogs, errors, launch, recovery

errors.start_log()
application = launch.start_application()
recovery.DELAY_MS = 0
window = launch.open_window()
session = window.session
dialogs.ask = lambda question, answers: "discard"


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        application.processEvents()
        time.sleep(0.001)


def train_page(**settings):
    session.open_file(sys.argv[2], page="train")
    until(lambda: not session.busy)
    session.update(settings=session.project.settings.adjusted(**settings))
    return window.page("train")


def close_during(stage, **settings):
    page = train_page(**settings)
    page.train()
    until(lambda: page.live.plots[stage].histories)
    assert page.training
    window.close()
    application.exec()


def close_in_swarm():
    close_during("swarm", iterations=100_000)


def close_in_bp():
    close_during("bp", trainer="gd", epochs=100_000, goal=0, iterations=1)


def start_and_stop():
    window.warm_up()
    page = train_page(iterations=100_000, members=5)
    # The pages were imported on workers, where no Qt object may be born.
    gc.unfreeze()
    objects = [each for each in gc.get_objects() if issubclass(type(each), QObject)]
    assert all(QObject.thread(each) is application.thread() for each in filter(isValid, objects))
    for cycle in range(20):
        page.train()
        assert page.training
        if cycle % 7 == 0:
            until(lambda: page.live.plots["swarm"].histories)
        session.stop()
        assert not session.busy
    session.update(settings=session.project.settings.adjusted(iterations=2, epochs=2))
    page.train()
    until(lambda: session.project.model)
    window.close()
    application.exec()


def wait_to_be_killed():
    train_page(seed=42)
    until(window.autosave.copy.exists)
    print("kept", flush=True)
    application.exec()


def fail_without_a_console():
    sys.stdout = sys.stderr = None
    window.menus.addAction("", lambda: 1 / 0).trigger()
    assert "ZeroDivisionError" in window.workspace.reply.text
    session.update(level=0.8)
    window.close()
    application.exec()


def list_modules():
    application.processEvents()
    print(*sys.modules)
    window.close()


globals()[sys.argv[1]]()
