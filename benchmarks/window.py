"""The window: its start against bare Qt, training in it against without, and its longest stalls.

Set QT_QPA_PLATFORM=offscreen where there is no display.
"""

import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import median

from PySide6.QtCore import QEventLoop

from benchmarks.bench import Bench
from benchmarks.timing import seconds
from geoopt_gui.paths import SAMPLES
from geoopt_gui.progress import finish
from geoopt_gui.studies import STUDIES
from geoopt_gui.ui.page_list import PAGES

REPEATS = 5
LARGE_ROWS = 50_000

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


class WindowBench(Bench):
    """The measurements of this file."""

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

    def open_ground_samples(self):
        """So that every page has something to draw."""
        stalls = []
        for key, name in (("ground", "mine_plan.xlsx"), ("station", "station.xlsx")):
            self.stall(partial(self.window.page, key))
            stalls.append(self.stall(partial(self.window.page(key).open_dropped, SAMPLES / name)))
        return max(stalls)

    def change_look(self, *commands):
        """On each page in turn, and for as long as the other pages take to be built again."""
        stalls = []
        for key, command in zip(PAGES, cycle(commands)):
            self.stall(partial(self.window.page, key))
            stalls.append(self.stall(self.window.menus.commands[command].trigger, quiet_beats=150))
        self.stall(self.window.menus.commands[commands[-1]].trigger, quiet_beats=150)
        return max(stalls)

    def stalls(self, path, is_small, **settings):
        yield "Import", self.stall(partial(self.session.open_file, path))
        self.adjust(**settings)
        self.stall(partial(self.window.page, "train"))
        yield "Training, with live plots", self.train()
        self.stall(partial(self.window.page, "data"))
        yield "Reloading the table", self.stall(self.window.page("data").updates.reload)
        self.window.page("data").updates.report.hide()
        self.stall(partial(self.window.page, "predict"))
        yield (
            "Predicting its rows",
            self.stall(partial(self.window.page("predict").open_dropped, path)),
        )
        yield "Opening the sample plan and station", self.open_ground_samples()
        visits = [self.stall(partial(self.window.page, key)) for key in PAGES]
        yield "Going to each page", max(visits)
        yield "Changing the colours", self.change_look("appearance_dark", "appearance_light")
        if is_small:
            yield "Changing the language", self.change_look("language_zh_CN", "language_en")
            self.stall(partial(self.window.page, "compare"))
            yield "Comparison", self.stall(self.window.page("compare").compare)
            assert self.session.project.comparison
        for title, command in (
            ("Saving the project", "save"),
            ("Exporting the workbook", "workbook"),
            ("Exporting the report", "report"),
        ):
            yield title, self.stall(self.window.menus.commands[command].trigger)

    def edit_row(self):
        from benchmarks import inputs

        self.stall(self.session.new_project)
        self.stall(partial(self.window.page, "ground"))
        page, path = self.window.page("ground"), self.folder / "plan.xlsx"
        self.stall(partial(page.open_dropped, inputs.write_sheets(path, inputs.plan(20))))
        loop = QEventLoop()
        page.assessor.advanced.connect(lambda found: found.damage and loop.quit())

        def edit(q):
            page.plan.put_panels([page.plan.site.panels[0].given(q=q)])
            loop.exec()
            self.application.processEvents()
            assert page.assessor.assessment.site is page.plan.site

        took = median(seconds(partial(edit, 0.6 + step / 100)) for step in range(REPEATS))
        title = "From an edit to the map and grades of 20 panels and 2,000 buildings"
        return f"| {title} | {took:.2f} s | | | 0.3 s |"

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

        bench = WindowBench(folder)
        small = {"Loading the pages, just after the start": bench.warm_up()}
        small |= bench.stalls(STUDIES["subsidence"].sample_path, is_small=True)
        big = dict(bench.stalls(large, is_small=False, members=5, iterations=5, epochs=3))
        print("| Work | Window | Peer | Ratio | At most |\n|---|---|---|---|---|")
        print(start, *bench.training_rows(), bench.edit_row(), sep="\n")
        print(f"\n| Longest stall (under 100 ms) | 40 rows, first use | {LARGE_ROWS:,} rows |")
        print("|---|---|---|")
        for title, stall in small.items():
            other = f"{1000 * big[title]:.0f} ms" if title in big else "not run"
            print(f"| {title} | {1000 * stall:.0f} ms | {other} |")
        bench.stall(bench.window.close)


if __name__ == "__main__":
    main()
