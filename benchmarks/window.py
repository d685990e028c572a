"""The window: its start against bare Qt, training in it against without, and its longest stalls.

Set QT_QPA_PLATFORM=offscreen where there is no display.
"""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from itertools import cycle, pairwise
from pathlib import Path
from statistics import median

from PySide6.QtCore import QEventLoop, Qt, QTimer

from benchmarks.timing import seconds
from geoopt_gui.progress import finish
from geoopt_gui.studies import STUDIES
from geoopt_gui.ui import dialogs, launch
from geoopt_gui.ui.page_list import PAGES

REPEATS = 7
LARGE_ROWS = 50_000
HEARTBEAT_MS = 5

BARE = """
from PySide6.QtWidgets import QApplication, QMainWindow
import pyqtgraph
application, window, plot = QApplication([]), QMainWindow(), pyqtgraph.PlotWidget()
plot.plot([1, 2, 3])
window.setCentralWidget(plot)
window.resize(1366, 700)
window.show()
"""
OURS = """
from geoopt_gui.ui import launch
application = launch.start_application()
window = launch.open_window()
"""
UNTIL_PAINTED = """
while not window.windowHandle().isExposed():
    application.processEvents()
application.processEvents()
import os
os._exit(0)
"""


def side_by_side(title, ours, peer, target):
    pairs = [(seconds(ours), seconds(peer)) for _ in range(REPEATS)]
    own, other = map(median, zip(*pairs, strict=True))
    return f"| {title} | {own:.2f} s | {other:.2f} s | {own / other:.2f}x | {target}x |"


def python(code):
    subprocess.run([sys.executable, "-c", code], check=True)


class Bench:
    def __init__(self, folder):
        self.folder = folder
        self.application = launch.start_application()
        self.window = launch.open_window()
        self.session = self.window.session
        self.problems = []
        self.session.reported.connect(self.problems.append)
        dialogs.ask = lambda question, answers: "discard"
        dialogs.file_to_save = lambda title, name_filter, name: folder / name
        self.stall(lambda: None)

    def stall(self, act, quiet_beats=20):
        """Do something and wait for its end. Returns the longest gap between a timer's ticks."""
        loop, ticks, quiet = QEventLoop(), [time.perf_counter()], []

        def beat():
            ticks.append(time.perf_counter())
            quiet.append(not (self.session.busy or self.window.rebuilding))
            if len(quiet) > quiet_beats and all(quiet[-quiet_beats:]):
                loop.quit()

        timer = QTimer(interval=HEARTBEAT_MS, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(beat)
        timer.start()
        QTimer.singleShot(0, act)
        loop.exec()
        timer.stop()
        assert not self.problems, self.problems
        return max(later - earlier for earlier, later in pairwise(ticks))

    def seconds(self, act, quiet_beats=20):
        return seconds(lambda: self.stall(act, quiet_beats)) - quiet_beats * HEARTBEAT_MS / 1000

    def warm_up(self):
        return self.stall(self.window.warm_up, quiet_beats=4000 // HEARTBEAT_MS)

    def adjust(self, **settings):
        self.session.update(settings=self.session.project.settings.adjusted(**settings))

    def train(self):
        earlier = self.session.project.model
        stall = self.stall(self.window.page("train").train)
        assert self.session.project.model is not earlier
        return stall

    def train_until_shown(self):
        loop, earlier = QEventLoop(), self.session.project.model
        self.session.changed.connect(loop.quit)
        self.window.page("train").train()
        loop.exec()
        self.application.processEvents()
        assert self.session.project.model is not earlier

    def change_look(self, *commands):
        """On each page in turn, and for as long as the other pages take to be built again."""
        stalls = []
        for key, command in zip(PAGES, cycle(commands)):
            self.stall(partial(self.window.page, key))
            stalls.append(self.stall(self.window.menus.commands[command].trigger, quiet_beats=150))
        self.stall(self.window.menus.commands[commands[-1]].trigger, quiet_beats=150)
        return max(stalls)

    def stalls(self, path, compare, **settings):
        yield "Import", self.stall(partial(self.session.open_file, path))
        self.adjust(**settings)
        self.stall(partial(self.window.page, "train"))
        yield "Training, with live plots", self.train()
        visits = [self.stall(partial(self.window.page, key)) for key in PAGES]
        yield "Going to each page", max(visits)
        yield "Changing the colours", self.change_look("appearance_dark", "appearance_light")
        yield "Changing the language", self.change_look("language_zh_CN", "language_en")
        if compare:
            self.stall(partial(self.window.page, "compare"))
            yield "Comparison", self.stall(self.window.page("compare").compare)
            assert self.session.project.comparison
        for title, command in (
            ("Saving the project", "save"),
            ("Exporting the workbook", "workbook"),
            ("Exporting the report", "report"),
        ):
            yield title, self.stall(self.window.menus.commands[command].trigger)

    def training_rows(self):
        from geoopt_gui.api.train import as_published, train_project

        self.stall(partial(self.session.open_file, STUDIES["subsidence"].sample_path))
        usual = self.session.project
        for title, project in (
            ("recommended", usual),
            ("as published", as_published(usual)),
            ("2,000 iterations", replace(usual, settings=usual.settings.adjusted(iterations=2000))),
        ):
            self.session.start_on(project, page="train")
            self.train()
            yield side_by_side(
                f"Training the subsidence sample, {title}, against no window",
                self.train_until_shown,
                lambda project=project: finish(train_project(project)),
                1.3,
            )


def main():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        os.environ["GEOOPT_HOME"] = name
        large = folder / "large.xlsx"
        # In another process, so that this one meets its first table with nothing loaded.
        python(f"from benchmarks.reading import *; write_cases({str(large)!r}, {LARGE_ROWS})")
        starts = [partial(python, code + UNTIL_PAINTED) for code in (OURS, BARE)]
        start = side_by_side(
            "Start to a painted window, against bare Qt and one plot", *starts, 1.5
        )

        bench = Bench(folder)
        small = {"Loading the pages, just after the start": bench.warm_up()}
        small |= bench.stalls(STUDIES["subsidence"].sample_path, compare=True)
        big = dict(bench.stalls(large, compare=False, members=5, iterations=5, epochs=3))
        print("| Work | Window | Peer | Ratio | At most |\n|---|---|---|---|---|")
        print(start, *bench.training_rows(), sep="\n")
        print(f"\n| Longest stall (under 100 ms) | 40 rows, first use | {LARGE_ROWS:,} rows |")
        print("|---|---|---|")
        for title, stall in small.items():
            other = f"{1000 * big[title]:.0f} ms" if title in big else "not run"
            print(f"| {title} | {1000 * stall:.0f} ms | {other} |")
        bench.stall(bench.window.close)


if __name__ == "__main__":
    main()
