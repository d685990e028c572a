"""Each feature through Python, the window and the command line, small and ten times larger.

Linux only. Name some groups, such as `plan station`, to time only those.
"""

import gc
import os
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pandas as pd

import geoopt_gui as geo
from benchmarks import inputs
from benchmarks.bench import Bench
from benchmarks.timing import seconds
from geoopt_gui.project.file import save_project
from geoopt_gui.project.new_face import NewFace
from geoopt_gui.project.question_setup import Axis, Event, Goal, Uncertain, WhatIf
from geoopt_gui.ui import dialogs, exports
from geoopt_gui.ui.pages.predict.questions.tab import change_questions

MEASURED_COMMAND = """
import pathlib
from geoopt_gui.cli import main
assert main() == 0
print(pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
"""


class Feature(NamedTuple):
    """One job by each way in that has it.

    `act` takes the window's `page`, which is then `done`. With none, each of its tabs is visited.
    """

    title: str
    python: Callable | None
    words: list | None
    page: str
    act: Callable | None
    done: Callable = lambda page: True


def python_report(bench):
    """Python reports on a plan, a station or an estimate from a saved project."""
    save_project(bench.session.project, path := bench.folder / "reported.geoopt")
    return partial(geo.export_report, path, bench.folder / "p.docx")


def learning(bench, scale):
    folder, session = bench.folder, bench.session
    path, new, batch = folder / "cases.xlsx", folder / "new.xlsx", folder / "batch.csv"
    project, workbook, report = (folder / f"p.{end}" for end in ("geoopt", "xlsx", "docx"))
    table, few = inputs.cases("slope", 80 * scale), inputs.cases("slope", 8 * scale, seed=1)
    many, case = inputs.cases("slope", 10_000 * scale, seed=2).iloc[:, :-1], few.iloc[:1, :-1]
    table.to_excel(path, index=False)
    few.to_excel(new, index=False)
    many.to_csv(batch, index=False)
    model, asking = geo.fit(table, study="slope"), [project, new, "--row", "2"]
    dialogs.file_to_open = lambda title, name_filter: new

    def question(title, python, words, tab, **asked):
        def act(page):
            change_questions(session, **asked)
            page.tabs.setCurrentWidget(getattr(page.tabs, tab))

        return Feature(
            title, python, words, "predict", act, lambda page: getattr(page.tabs, tab).latest.result
        )

    yield Feature(
        "Read 80 slopes", partial(geo.read_table, path), ["inspect", path],
        "start", lambda page: session.open_file(path),
    )  # fmt: skip
    yield Feature(
        "Train", partial(geo.fit, table, study="slope"), ["train", path, "--out", project],
        "train", lambda page: page.train(), lambda page: session.project.model,
    )  # fmt: skip
    yield Feature(
        "Predict 8 cases", partial(model.predict, few), ["predict", project, new],
        "predict", lambda page: page.open_dropped(new), lambda page: page.answers,
    )  # fmt: skip
    yield question(
        "What if, over two inputs", partial(model.sweep, case, ["slope_angle", "height"]),
        ["sweep", *asking, "--vary", "slope_angle", "--vary", "height"],
        "what_if", what_if=WhatIf("map", across=Axis("slope_angle"), up=Axis("height")),
    )  # fmt: skip
    yield question(
        "Tornado", partial(model.tornado, case), ["tornado", *asking],
        "what_if", what_if=WhatIf("tornado"),
    )  # fmt: skip
    yield question(
        "Solve", partial(model.solve, case, "slope_angle", value=1.3),
        ["solve", *asking, "--vary", "slope_angle", "--value", "1.3"],
        "goal", goal=Goal(vary="slope_angle", value=1.3),
    )  # fmt: skip
    cohesion = Uncertain("cohesion", "normal", 25, 6)
    yield question(
        "Chance", partial(model.chance, case, below=1.3, uncertain={"cohesion": (25, 6)}),
        ["chance", *asking, "--below", "1.3", "--uncertain", "cohesion=25,6"],
        "chance", event=Event(side="below", limit=1.3, uncertain=(cohesion,)),
    )  # fmt: skip
    yield Feature(
        "Test on those 8 cases", partial(model.score, few), ["score", project, new],
        "predict", lambda page: page.tabs.setCurrentWidget(page.tabs.test),
        lambda page: page.tabs.test.scores.model().rowCount(),
    )  # fmt: skip
    yield Feature(
        "Workbook", partial(model.export_workbook, workbook, few),
        ["predict", project, new, "--excel", workbook],
        "results", lambda page: exports.workbook(session),
    )  # fmt: skip
    yield Feature(
        "Model's report", partial(geo.export_report, model, report, few),
        ["predict", project, new, "--report", report],
        "results", lambda page: exports.report(session),
    )  # fmt: skip
    yield Feature(
        "Compare", partial(geo.compare, table, study="slope"), ["compare", path],
        "compare", lambda page: page.compare(), lambda page: session.project.comparison,
    )  # fmt: skip
    yield Feature(
        "Find the hidden size", partial(geo.find_hidden_size, table, study="slope"),
        ["compare", path, "--find-hidden"],
        "compare", lambda page: page.hidden_size.find_button.click(),
        lambda page: session.project.size_searches,
    )  # fmt: skip
    yield Feature(
        "The paper's comparison", partial(geo.reproduce_paper, table), ["paper", path],
        "compare", lambda page: page.reproduce(), lambda page: session.project.reproduction,
    )  # fmt: skip
    yield Feature(
        "Append 8 cases", None, None, "data", lambda page: page.updates.append_file(),
        lambda page: len(session.project.dataset.table.frame) == 88 * scale,
    )  # fmt: skip
    inputs.write_sheets(path, {"Sheet1": table.iloc[scale:]})
    yield Feature(
        "Reload", None, None, "data", lambda page: page.updates.reload(),
        lambda page: len(session.project.dataset.table.frame) < 88 * scale,
    )  # fmt: skip
    bench.window.page("data").updates.report.hide()
    bench.stall(bench.window.page("train").train)
    save_project(session.project, both := folder / "both.geoopt")
    names = [each.name for each in session.project.models]
    yield Feature(
        "Two models side by side", lambda: [geo.load(both, name).predict(few) for name in names],
        ["models", both, "--predict", new],
        "results", lambda page: session.show_page("models"), lambda page: len(names) == 2,
    )  # fmt: skip
    alone = folder / "alone.geoopt"
    yield Feature(
        "Hand a model over", partial(model.hand_over, alone),
        ["models", both, "--hand-over", folder / f"alone{scale}.geoopt"],
        "models", lambda page: page.hand_over.click(),
    )  # fmt: skip
    yield Feature(
        "Predict 10,000 cases", partial(model.predict, many), ["predict", project, batch],
        "predict", lambda page: page.open_dropped(batch),
        lambda page: len(page.answers.table.frame) == len(many),
    )  # fmt: skip


def plan(bench, scale):
    sheets, session = inputs.plan(2 * scale), bench.session
    path, report = inputs.write_sheets(bench.folder / "plan.xlsx", sheets), bench.folder / "p.docx"

    def movements():
        """Python gives the movements, and no grades or chances."""
        found = geo.read_plan(path)
        for points in (found.buildings, found.towers):
            geo.ground_movement(found.panels, points)
        for _name, line in found.lines.groupby("name"):
            geo.along_line(found.panels, line)

    def export(title, option, name, place):
        return Feature(
            title, None, ["basin", path, option, bench.folder / name],
            "ground", lambda page: page.export.menu().actions()[place].trigger(),
        )  # fmt: skip

    def search(page):
        page.show_tab(page.scenarios)
        card = page.scenarios.search
        card.objects.setCurrentIndex(card.objects.model().index(0, 0))
        card.find_button.click()

    yield Feature(
        "2 panels, 200 buildings, a road and 4 towers", movements, ["basin", path],
        "ground", lambda page: page.open_dropped(path), lambda page: page.assessor.complete,
    )  # fmt: skip
    yield Feature(
        "Each of the plan's tabs", None, None, "ground", None
    )  # fmt: skip
    yield Feature(
        "Ground movement's report", python_report(bench), ["basin", path, "--report", report],
        "ground", lambda page: exports.report(session),
    )  # fmt: skip
    yield export("Its drawing", "--dxf", "out.dxf", 1)
    yield export("Its raster", "--raster", "out.asc", 2)
    yield export("Its workbook", "--excel", "out.xlsx", 3)
    yield Feature(
        "Stopping-line search, and its scenario", None, ["basin", path, "--protect", "School"],
        "ground", search, lambda page: session.project.site.scenarios,
    )  # fmt: skip
    bench.window.page("ground").tabs.setCurrentIndex(0)


def drawing(bench, scale):
    path = inputs.write_drawing(bench.folder / "plan.dxf", 2 * scale)
    values = [f"{key}={value}" for key, value in inputs.FACE_VALUES.items()]
    yield Feature(
        "A drawing of 1,200 lines", partial(geo.read_plan, path, **inputs.FACE_VALUES),
        ["basin", path, "--set", *values], "ground", lambda page: page.open_dropped(path),
        lambda page: len(page.plan.picker.chosen) == 2 * scale,
    )  # fmt: skip
    yield Feature(
        "Adding it to the plan", None, None, "ground", lambda page: page.plan.picker.add.click(),
        lambda page: page.plan.site.panels,
    )  # fmt: skip


def station(bench, scale):
    sheets, report = inputs.station(25 / scale), bench.folder / "p.docx"
    path = inputs.write_sheets(bench.folder / "station.xlsx", sheets)
    bench.stall(partial(bench.window.page("ground").plan.open_panels, path))
    yield Feature(
        "Read a station of 69 pegs on 11 dates", partial(geo.read_survey, path), None,
        "station", lambda page: page.open_survey(path), lambda page: page.station,
    )  # fmt: skip
    yield Feature(
        "Its angles", partial(geo.movement_angles, *sheets.values()),
        ["back-analyse", path, "--print", "angles"],
        "station", lambda page: page.show_tab(page.angles),
    )  # fmt: skip
    yield Feature(
        "Back-analysis", partial(geo.back_analyse, *sheets.values()), ["back-analyse", path],
        "station", lambda page: page.fit.click(), lambda page: page.analysis,
    )  # fmt: skip
    yield Feature("Each of the station's tabs", None, None, "station", None)
    yield Feature(
        "Station's report", python_report(bench), ["back-analyse", path, "--report", report],
        "station", lambda page: page.report.click(),
    )  # fmt: skip


def estimate(bench, scale):
    face = {"f": 4, "M": 3, "H": 400, "loose_layer": 80, "alpha": 8, "width": 300}
    path, new = bench.folder / "known.xlsx", bench.folder / "face.xlsx"
    pd.DataFrame([face]).to_excel(new, index=False)
    for count in (8, 50):
        known = inputs.cases("subsidence", count * scale)
        known.to_excel(path, index=False)
        bench.stall(bench.session.new_project)
        bench.stall(partial(bench.session.open_file, path))
        bench.session.update(face=NewFace(**face))
        yield Feature(
            f"Estimate from {count} stations", partial(geo.estimate_parameters, [face], known),
            ["check", new, "--study", "subsidence", "--known", path],
            "data", lambda page: bench.session.show_page("estimate"),
            lambda page: bench.window.page("estimate").latest.result,
        )  # fmt: skip
    yield Feature(
        "Estimate's report", python_report(bench), None,
        "estimate", lambda page: exports.report(bench.session),
    )  # fmt: skip


def measured(bench, feature):
    """The cells of the table's columns."""
    python = f"{seconds(feature.python):.2f}" if feature.python else ""
    command = memory = ""
    if feature.words:
        words, printed = [sys.executable, "-c", MEASURED_COMMAND, *feature.words], []
        run = partial(subprocess.run, words, capture_output=True, encoding="utf-8")
        command = f"{seconds(lambda: printed.append(run())):.1f}"
        assert not printed[0].returncode, printed[0].stderr
        memory = f"{int(printed[0].stdout.split()[-1]) / 1024:.0f}"
    gc.collect()  # what making the inputs and the run in Python left is not the window's
    bench.stall(partial(bench.window.page, feature.page))
    page = bench.window.page(feature.page)
    took, stall = (
        bench.timed(partial(feature.act, page)) if feature.act else bench.timed_tabs(page.tabs)
    )
    assert feature.done(page), feature.title
    return python, f"{took:.2f}", f"{1000 * stall:.0f}", command, memory


def main():
    warnings.simplefilter("ignore", geo.ProblemWarning)
    print(
        "| Feature | Python (s) | Window (s) | Longest stall (ms) | Command (s) | Its memory (MB) |"
    )
    print("|---" * 6 + "|")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        os.environ["GEOOPT_HOME"] = name
        bench = Bench(Path(name))
        bench.warm_up()
        for group in (learning, plan, drawing, station, estimate):
            if sys.argv[1:] and group.__name__ not in sys.argv[1:]:
                continue
            sizes = []
            for scale in (1, 10):
                bench.stall(bench.session.new_project)
                sizes.append({it.title: measured(bench, it) for it in group(bench, scale)})
            for title, small in sizes[0].items():
                cells = (
                    " / ".join(filter(None, it)) for it in zip(small, sizes[1][title], strict=True)
                )
                print(f"| {title} | {' | '.join(cells)} |", flush=True)
        bench.stall(bench.window.close)


if __name__ == "__main__":
    main()
