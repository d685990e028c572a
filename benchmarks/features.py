"""Each feature through Python, the command line and the window, at two sizes. Linux only.

The command line's figure includes starting Python and reading its files.
"""

import os
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import geoopt_gui as geo
from benchmarks.prediction import synthetic_cases
from benchmarks.timing import seconds
from benchmarks.window import Bench
from geoopt_gui.paths import SAMPLES

PLAN = SAMPLES / "mine_plan.xlsx"
MEASURED_COMMAND = """
import pathlib, sys
from geoopt_gui.cli import main
assert main(sys.argv[1:]) == 0
print(pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
"""


def command(*words):
    """Seconds and peak megabytes."""
    words, printed = [sys.executable, "-c", MEASURED_COMMAND, *words], []
    took = seconds(
        lambda: printed.append(subprocess.check_output(words, stderr=subprocess.DEVNULL))
    )
    return took, int(printed[0].split()[-1]) / 1024


def print_row(feature, size, in_python, words, in_window):
    took, megabytes = command(*words)
    python = "" if in_python is None else f"{seconds(in_python):.2f}"
    cells = (feature, size, python, f"{in_window():.2f}", f"{took:.2f}", f"{megabytes:.0f}")
    print(f"| {' | '.join(cells)} |", flush=True)


def learning_rows(bench, path, size, study):
    project, workbook, report = (bench.folder / f"p.{end}" for end in ("geoopt", "xlsx", "docx"))
    table = geo.read_table(path)
    model = geo.fit(table, study=study)
    commands = bench.window.menus.commands

    def on(page, act):
        def timed():
            bench.seconds(lambda: bench.window.page(page))
            return bench.seconds(lambda: act(bench.window.page(page)))

        return timed

    for feature, in_python, words, in_window in (
        (
            "Read",
            lambda: geo.read_table(path),
            ["inspect", path],
            on("start", lambda page: bench.session.open_file(path)),
        ),
        (
            "Train",
            lambda: geo.fit(table, study=study),
            ["train", path, "--out", project],
            on("train", lambda page: page.train()),
        ),
        (
            "Predict",
            lambda: model.predict(table),
            ["predict", project, path],
            on("predict", lambda page: page.open_dropped(path)),
        ),
        (
            "Workbook",
            lambda: model.export_workbook(workbook, table),
            ["predict", project, path, "--excel", workbook],
            on("results", lambda page: commands["workbook"].trigger()),
        ),
        (
            "Report",
            lambda: geo.export_report(model, report, table),
            ["predict", project, path, "--report", report],
            on("results", lambda page: commands["report"].trigger()),
        ),
        (
            "Compare",
            lambda: geo.compare(table, study=study),
            ["compare", path],
            on("compare", lambda page: page.compare()),
        ),
    ):
        print_row(feature, size, in_python, words, in_window)


def ground_rows(bench):
    page, size = bench.window.page("ground"), "sample plan"
    panels, survey = (geo.read_table(PLAN, sheet) for sheet in (0, 2))
    print_row("Basin", size, None, ["basin", PLAN], lambda: bench.seconds(page.plan.open_sample))
    print_row(
        "Back-analysis",
        size,
        lambda: geo.back_analyse(panels, survey),
        ["back-analyse", PLAN],
        lambda: bench.seconds(bench.window.page("station").fit.click),
    )


def main():
    warnings.simplefilter("ignore", geo.ProblemWarning)
    print("| Feature | Input | Python (s) | Window (s) | Command (s) | Its peak memory (MB) |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        os.environ["GEOOPT_HOME"] = name
        bench = Bench(Path(name))
        bench.warm_up()
        learning_rows(bench, SAMPLES / "subsidence.xlsx", "40 x 6, five targets", "subsidence")
        for rows in (500, 5000):
            path = bench.folder / f"{rows}.xlsx"
            synthetic_cases(rows, 12).to_excel(path, index=False)
            learning_rows(bench, path, f"{rows:,} x 12", "custom")
        ground_rows(bench)
        bench.stall(bench.window.close)


if __name__ == "__main__":
    main()
