import docx
import openpyxl
from PySide6.QtGui import QImage

import geoopt_gui as geo
from geoopt_gui.ground.panel import Panel
from geoopt_gui.ground.site import Site
from geoopt_gui.ui import exports
from geoopt_gui.ui.report_figures import PLOTS
from geoopt_gui.ui.theme import LIGHT, SERIES
from geoopt_gui.ui.worker import Worker


def pictures(path):
    document = docx.Document(path)
    links = (
        shape._inline.graphic.graphicData.pic.blipFill.blip for shape in document.inline_shapes
    )
    return [QImage.fromData(document.part.related_parts[link.embed].blob) for link in links]


def test_the_window_exports_both_files(session, user, idle, make_project, count_pixels, tmp_path):
    session.start_on(make_project(["z"]))
    session.update(site=Site((Panel("A"),)))
    user.files += [tmp_path / "a.xlsx", tmp_path / "a.docx"]

    def fill_in(dialog):
        dialog.cover.editors["client"].setText("East Mine")
        dialog.ticks["sections"].click()
        return True

    user.fill_in = fill_in
    exports.workbook(session)
    exports.report(session)
    idle()
    assert {"Calculator", "Extremes"} < set(openpyxl.load_workbook(tmp_path / "a.xlsx").sheetnames)
    drawn = pictures(tmp_path / "a.docx")
    assert len(drawn) == 5 + 2 + 2
    assert all(count_pixels(picture.scaledToWidth(500), SERIES[0], 70) > 30 for picture in drawn)
    assert docx.Document(tmp_path / "a.docx").tables[0].cell(1, 1).text == "East Mine"
    assert session.project.report.left_out == ("sections",)
    session.undo()
    assert session.project.report.cover.client == ""


def test_long_names_of_inputs_are_drawn(made_up, count_pixels, tmp_path):
    frame = made_up().rename(columns=lambda name: f"{name} has a rather long name")
    model = geo.fit(frame, [frame.columns[-1]], method="bp", epochs=5, folds=2)
    geo.export_report(model, tmp_path / "a.docx")
    importance = pictures(tmp_path / "a.docx")[1]
    margin = importance.copy(0, 150, importance.width() // 4, importance.height() - 350)
    assert count_pixels(margin, LIGHT.muted, 15) > 1000


def test_a_report_stopped_amid_its_figures_leaves_nothing(
    session, user, qtbot, make_project, tmp_path, monkeypatch
):
    folder = tmp_path / "out"
    folder.mkdir()
    session.start_on(make_project(["z"]))
    user.files.append(folder / "a.docx")
    draws = []
    for stage in ("swarm", "bp"):
        make = PLOTS[stage][0]
        monkeypatch.setitem(PLOTS, stage, (make, lambda *_data: draws.append(session.stop())))
    exports.report(session)
    qtbot.waitUntil(lambda: Worker.threads_alive == 0, timeout=30_000)
    assert len(draws) == 1
    assert not list(folder.iterdir())
