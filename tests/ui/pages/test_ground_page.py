import time
from dataclasses import replace
from datetime import date

import ezdxf
import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QMenu

from geoopt_gui.ground import assessment
from geoopt_gui.ground.panel import Mining, Panel, Ranges
from geoopt_gui.ground.site import Site
from geoopt_gui.ground.trough import uncertainty
from geoopt_gui.progress import Progress
from geoopt_gui.project.file import load_project, save_project
from geoopt_gui.ui.pages.ground.sending import send_prediction
from geoopt_gui.ui.theme import series_colour

CASE = {
    "M": 3,
    "H": 500,
    "alpha": 0,
    "width": 300,
    "q": 0.6,
    "b": 0.25,
    "tan_beta": 2,
    "s_over_H": 0.04,
    "theta": 87,
}


@pytest.fixture
def page(window, monkeypatch):
    monkeypatch.setattr(assessment, "sampled_basins", lambda it: uncertainty.sampled_basins(it, 8))
    return window.page("ground")


@pytest.fixture
def type_in(qtbot, idle):
    def type_(editor, text):
        editor.setText(text)
        qtbot.keyClick(editor, Qt.Key.Key_Return)
        idle()

    return type_


def deepest(page):
    return page.calculator.assessment.trough.extremes["W"].value


def column(view, header):
    model = view.model()
    headers = [model.headerData(at, Qt.Orientation.Horizontal) for at in range(model.columnCount())]
    return [model.index(row, headers.index(header)).data() for row in range(model.rowCount())]


def test_an_earlier_trough_is_hidden_while_the_new_one_waits(qtbot, session, page, idle):
    def other_work():
        while True:
            time.sleep(0.01)
            yield Progress(0.0)

    page.plan.add_panel()
    idle()
    session.run(other_work(), print)
    page.plan.add_panel(page.editor.panel)
    assert not page.map.isVisible() and "running work" in page.failure.text
    session.stop()
    idle()
    assert page.map.isVisible() and not page.failure.text
    assert len(page.calculator.assessment.site.panels) == 2
    page.tabs.setCurrentIndex(1)
    qtbot.waitUntil(lambda: len(page.sections.plots) == 5)
    assert all(plot.plotItem.listDataItems() for plot in page.sections.plots.values())


def test_the_sample_from_one_click_to_exports_and_a_new_case(
    window, page, idle, user, tmp_path, count_pixels
):
    page.empty.buttons[0].click()
    idle()
    assert count_pixels(page.map.map, "#2a70b8") > 1500
    assert count_pixels(page.map.section, series_colour(0)) > 200
    assert page.calculator.assessment.sections["dip"].band

    page.tabs.setCurrentIndex(2)
    table = page.buildings.table
    assert [column(table, it)[0] for it in ("Name", "Grade", "Final grade")] == [
        "School",
        "IV",
        "I",
    ]
    assert column(table, "Chance\n≥ II")[0] == "100%"

    user.files += [tmp_path / name for name in ("a.dxf", "a.asc", "a.xlsx")]
    for action in page.export.menu().actions():
        action.trigger()
        idle()
    assert all((tmp_path / name).stat().st_size > 5000 for name in ("a.dxf", "a.asc", "a.xlsx"))


def test_typing_redraws_and_a_wrong_plan_hides_its_results(page, idle, type_in):
    page.empty.buttons[1].click()
    idle()
    before, editors = deepest(page), page.editor.forms["parameters"].editors
    type_in(editors["q"], "0.375")
    assert deepest(page) == pytest.approx(before / 2)
    assert page.map.deepest.text() == f"{before / 2:,.0f} mm"

    page.map.quantity.choose("strain")
    low, high = page.map.map.plotItem.items[0].getLevels()
    assert low == -high

    type_in(editors["s_over_H"], "0.2")
    assert "half the width" in page.warning.text
    assert page.map.without_offsets.isVisible()
    type_in(editors["s_over_H"], "0.3")
    assert "leave nothing" in page.failure.text
    assert not page.map.isVisible() and not page.export.isEnabled()
    page.session.undo()
    idle()
    assert page.map.isVisible() and editors["s_over_H"].text() == "0.2"


def test_time_slider_cursor_and_dragged_line(page, session, idle):
    session.update(site=Site((Panel("A", start=date(2025, 1, 1), mining=Mining(advance_rate=4)),)))
    idle()
    settled, plot = deepest(page), page.map.map
    plot.scene().sigMouseMoved.emit(plot.plotItem.vb.mapViewToScene(QPointF(400, 100)))
    assert float(page.map.readout.text().split()[-2]) == pytest.approx(settled, rel=0.003)

    for days in (20, 40, 60):
        page.view_bar.slider.setValue(days)
    idle()
    assert page.calculator.assessment.view.day == date(2025, 3, 2)
    assert 0 < deepest(page) < settled / 2

    page.map.line.choose("line")
    idle()
    start = np.array(session.project.site.section[0])
    plot.line.translate(50, 0)
    idle()
    assert page.calculator.assessment.sections["line"].points[0] == pytest.approx(
        start + np.array([50, 0])
    )


def test_panels_picked_from_a_drawing_are_marked_until_confirmed(page, qtbot, idle, user, tmp_path):
    drawing = ezdxf.new()
    for layer, size in (("roads", 900), ("panels", 400)):
        corners = [(0, 0), (size, 0), (size, size), (0, size)]
        drawing.modelspace().add_lwpolyline(corners, close=True, dxfattribs={"layer": layer})
    drawing.saveas(tmp_path / "plan.dxf")
    user.files.append(tmp_path / "plan.dxf")
    page.empty.buttons[3].click()
    idle()
    picker = page.plan.picker
    inside_both = picker.plot.plotItem.vb.mapViewToScene(QPointF(200, 200))
    qtbot.mouseClick(
        picker.plot.viewport(), Qt.MouseButton.LeftButton, pos=picker.plot.mapFromScene(inside_both)
    )
    picker.add.click()
    idle()
    assert [it.shape[2] for it in page.plan.site.panels] == [(400, 400)]
    assert "stand-in" in page.warning.text
    page.editor.confirm.click()
    idle()
    assert not page.warning.text

    page.editor.corners.setPlainText("0 0\n400\t400\n0, 400\n400 0")
    qtbot.waitUntil(lambda: "crosses itself" in page.failure.text)
    assert "\t" in page.editor.corners.toPlainText()


def test_a_prediction_reaches_a_panel_and_is_saved_with_its_residuals(
    window, page, session, idle, tmp_path
):
    residuals = {"q": np.array([0.05, np.nan, -0.05]), "b": np.array([0.01, 0.02, 0.03])}
    window.page("start")
    send_prediction(session, window, CASE, residuals, "<b>new</b>", synthetic=True)
    idle()
    idle()
    (panel,) = session.project.site.panels
    assert (panel.seam.depth, panel.parameters.theta, panel.synthetic) == (500, 90, True)
    assert page.isVisible() and page.calculator.assessment.sections["dip"].band

    session.update(site=replace(session.project.site, panels=(Panel("old"), panel)))
    send_prediction(session, page.editor.remove, CASE | {"q": 0.9}, residuals)
    menu = page.editor.remove.findChild(QMenu)
    menu.actions()[0].trigger()
    menu.close()
    idle()
    assert [it.parameters.q for it in session.project.site.panels] == [0.9, 0.6]

    save_project(session.project, tmp_path / "p.geoopt")
    saved = load_project(tmp_path / "p.geoopt").site.panels[1]
    np.testing.assert_array_equal(saved.residuals, panel.residuals)


def test_edited_limits_change_the_grades(page, idle, type_in, user, tmp_path):
    (tmp_path / "houses.csv").write_text("name,north,east\nhouse,100,400\n", "utf-8")
    page.plan.add_panel()
    page.tabs.setCurrentIndex(2)
    user.files.append(tmp_path / "houses.csv")
    page.plan.open_part("buildings")
    idle()
    assert column(page.buildings.table, "Grade") == ["IV"]
    type_in(page.buildings.limits["strain_III"], "1")
    assert not page.plan.site.limits
    type_in(page.buildings.limits["strain_III"], "20")
    assert column(page.buildings.table, "Grade") == ["III"]


def test_stopping_the_slow_part_keeps_the_map_and_says_so(page, session, idle):
    page.calculator.advanced.connect(session.stop, Qt.ConnectionType.SingleShotConnection)
    session.update(site=Site((Panel("A", ranges=Ranges(q_range=0.1)),)))
    idle()
    assert "stopped" in page.failure.text
    assert page.map.isVisible() and not page.calculator.assessment.sections["dip"].band
    page.failure.buttons[0].click()
    idle()
    assert not page.failure.text and page.calculator.assessment.sections["dip"].band
