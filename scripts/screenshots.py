"""Makes the docs' screenshots from the samples: python -m scripts.screenshots [FOLDER]."""

import os
import sys
import tempfile
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer

from geoopt_gui.i18n import LANGUAGES
from geoopt_gui.ui import dialogs, launch
from geoopt_gui.ui.pages.ground.plan import OpenSite
from geoopt_gui.ui.preferences import preferences
from geoopt_gui.ui.window import MainWindow

SIZE = (1366, 740)


def settle(window):
    loop, quiet_spells = QEventLoop(), 0
    while quiet_spells < 2:
        QTimer.singleShot(200, loop.quit)
        loop.exec()
        quiet_spells = 0 if window.session.busy else quiet_spells + 1


def walk_through(window):
    """Does the main job, and yields a name whenever a page is worth a picture."""
    yield "start"
    window.page("start").cards["subsidence"].sample.click()
    settle(window)
    window.page("data")
    yield "data"
    window.page("train").train()
    yield "train"
    window.page("results")
    yield "results"
    window.page("predict").case.typical.click()
    yield "predict"
    window.page("compare").compare()
    yield "compare"
    window.page("ground")
    settle(window)
    window.page("ground").findChild(OpenSite).open_sample()
    yield "ground"


def main():
    folder = Path(sys.argv[1] if sys.argv[1:] else Path(__file__).parents[1] / "docs" / "images")
    folder.mkdir(parents=True, exist_ok=True)
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    dialogs.ask = lambda question, answers: "discard"
    launch.start_application()
    for language in LANGUAGES:
        with tempfile.TemporaryDirectory() as home:
            os.environ["GEOOPT_HOME"] = home
            preferences().setValue("language", language)
            preferences().setValue("appearance", "light")
            window = MainWindow()
            window.showNormal()
            window.resize(*SIZE)
            for name in walk_through(window):
                settle(window)
                suffix = "" if language == "en" else f"-{language}"
                window.grab().save(str(folder / f"{name}{suffix}.png"))
            window.close()
            settle(window)


if __name__ == "__main__":
    main()
