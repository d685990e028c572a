"""The real window, driven and timed. Its questions are answered as a user in a hurry would."""

import time
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QEventLoop, Qt, QTimer

from geoopt_gui.ui import dialogs, launch
from geoopt_gui.ui.report_dialog import ReportDialog

HEARTBEAT_MS = 5


class Bench:
    """An open window that writes into `folder`."""

    def __init__(self, folder):
        self.folder = folder
        self.application = launch.start_application()
        self.window = launch.open_window()
        self.session = self.window.session
        self.problems = []
        self.session.reported.connect(self.problems.append)
        dialogs.ask = lambda question, answers: min(answers, key=lambda it: it != "discard")
        dialogs.file_to_save = lambda title, name_filter, name: folder / name
        ReportDialog.exec = lambda dialog: True
        self.stall(lambda: None)

    def timed(self, act, quiet_beats=20):
        """Seconds until all the work that `act` starts has ended, and the longest stall."""
        loop, ticks, quiet, acted = QEventLoop(), [time.perf_counter()], [], []

        def beat():
            ticks.append(time.perf_counter())
            quiet.append(not (self.session.busy or self.window.rebuilding))
            if len(quiet) > quiet_beats and all(quiet[-quiet_beats:]):
                loop.quit()

        timer = QTimer(interval=HEARTBEAT_MS, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(beat)
        timer.start()
        QTimer.singleShot(0, lambda: acted.append(act()))
        loop.exec()
        timer.stop()
        assert acted and not self.problems, self.problems
        stall = max(later - earlier for earlier, later in pairwise(ticks))
        return ticks[-1] - ticks[0] - quiet_beats * HEARTBEAT_MS / 1000, stall

    def stall(self, act, quiet_beats=20):
        return self.timed(act, quiet_beats)[1]

    def timed_tabs(self, tabs):
        """As `timed`, for turning to each tab and back to the first."""
        places = [*range(1, tabs.count()), 0]
        seconds, stalls = zip(
            *(self.timed(partial(tabs.setCurrentIndex, at)) for at in places), strict=True
        )
        return sum(seconds), max(stalls)

    def warm_up(self):
        return self.stall(self.window.warm_up, quiet_beats=4000 // HEARTBEAT_MS)
