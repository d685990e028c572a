import re
import time
from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt, QTimer
from PySide6.QtWidgets import QMenu

from geoopt_gui.ground.panel import Mining, Panel, Ranges, Rectangle
from geoopt_gui.ground.protected import Buildings, Line, Tower
from geoopt_gui.ground.site import BaseLayer, Site
from geoopt_gui.progress import Progress
from geoopt_gui.project.file import load_project, save_project
from geoopt_gui.project.predicted_face import PredictedFace
from geoopt_gui.ui.pages.ground.sending import send_prediction
from geoopt_gui.ui.plots.ground_objects import GRADE_COLOURS
from geoopt_gui.ui.plots.ground_plan import Labels
from geoopt_gui.ui.plots.pictures import svg_bytes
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


HOUSES = Buildings(("house", "lost"), np.array([(600.0, 100), (39_000_100, 100)]))


@pytest.fixture
def page(window):
    return window.page("ground")


@pytest.fixture
def type_in(type_into, idle):
    def type_(editor, text):
        type_into(editor, text)
        idle()

    return type_


@pytest.fixture
def open_site(session, page, idle):
    def open_(tab, *panels, **parts):
        session.update(site=Site(panels or (Panel("A"),), **parts))
        page.show_tab(tab)
        idle()

    return open_


def deepest(page):
    return page.assessor.assessment.trough.extremes["W"].value


def column(view, header):
    model = view.model()
    place = [view.header_text(at) for at in range(model.columnCount())].index(header)
    return [model.index(row, place).data() for row in range(model.rowCount())]


def labels_on(plot):
    items = (it for it in plot.plotItem.items if isinstance(it, Labels))
    return {text: (place, item.zValue()) for item in items for place, text in item.labels}


def other_work():
    while True:
        time.sleep(0.01)
        yield Progress(0.0)


def test_the_sample_from_one_click_to_exports(window, page, idle, user, tmp_path, count_pixels):
    page.empty.buttons[0].click()
    idle()
    plot = page.map.map
    assert count_pixels(plot, "#4a85c2") > 1500 and count_pixels(plot, GRADE_COLOURS[3]) > 50
    assert plot.width() * plot.height() > 0.45 * page.width() * page.height()
    assert {"10", "1000"} < set(labels_on(plot))
    assert not re.search(rb' d="[^"]*e\+0', svg_bytes(plot))  # no coordinate lost its digits
    page.map.line.choose("dip")
    assert count_pixels(page.map.section, series_colour(0)) > 200
    assert page.assessor.assessment.sections["dip"].band

    page.show_tab(page.buildings)
    first = [column(page.buildings.table, it)[0] for it in ("Name", "Grade", "Chance\n≥ II")]
    assert first == ["School", "IV", "100%"]
    for at in range(page.tabs.count()):
        page.tabs.setCurrentIndex(at)
        idle()
        assert page.height() < window.height() - 80

    user.files += [tmp_path / name for name in ("a.dxf", "a.asc", "a.xlsx")]
    for action in page.export.menu().actions()[1:]:
        action.trigger()
        idle()
    assert all((tmp_path / name).stat().st_size > 5000 for name in ("a.dxf", "a.asc", "a.xlsx"))


def test_typing_redraws_and_a_wrong_plan_hides_its_results(page, idle, type_in, open_site):
    open_site(page.map, base=(BaseLayer("roads", np.array([(0.0, 0), (900, 900)])),))
    before, size, forms = deepest(page), page.map.map.size(), page.editor.forms
    type_in(forms["parameters"].editors["q"], "0.375")
    assert deepest(page) == pytest.approx(before / 2)
    assert f"{before / 2:,.0f} mm" in page.map.headline.text()
    type_in(forms["ranges"].editors["b_range"], "±0.05")
    assert page.editor.panel.ranges.b_range == 0.05
    page.map.quantity.choose("strain")
    low, high = page.map.map.image.getLevels()
    assert low == -high
    type_in(page.map.levels, "0.5, 1")
    assert page.plan.site.contour_levels == {"strain": (0.5, 1)}

    type_in(forms["parameters"].editors["s_over_H"], "0.2")
    assert "half the width" in page.messages.text and page.map.map.size() == size
    assert "(without offsets)" in page.map.headline.text()
    worse = deepest(page)
    page.view_bar.assumptions["offsets"].choose("kept")
    idle()
    assert deepest(page) < worse / 3 and "(with offsets)" in page.map.headline.text()

    page.plan.change(panels=(Panel("A").given(depth=10, dip=30),))
    idle()
    assert page.failure.codes == ["above-ground"]
    assert not page.map.isVisible() and not page.export.isEnabled() and page.editor.isVisible()
    page.session.undo()
    idle()
    assert page.map.isVisible() and deepest(page) < worse / 3


def test_time_slider_cursor_clicked_point_and_dragged_line(page, session, idle, open_site, type_in):
    dated = Panel("A", start=date(2025, 1, 1), mining=Mining(advance_rate=4))
    open_site(page.map, dated, buildings=HOUSES)
    settled, plot = deepest(page), page.map.map
    plot.scene().sigMouseMoved.emit(plot.plotItem.vb.mapViewToScene(QPointF(400, 100)))
    assert float(page.map.readout.text().split()[-2]) == pytest.approx(settled, rel=0.003)

    for days in (20, 40, 60):
        page.view_bar.slider.setValue(days)
    idle()
    assert page.assessor.assessment.view.day == date(2025, 3, 2)
    assert 0 < deepest(page) < settled / 2
    assert {"Face on the day", "Grade I (1)"} < {name.text for _it, name in plot.legend.items}
    type_in(page.view_bar.date, "2025年7月1日")
    assert "Grade IV (1)" in {name.text for _it, name in plot.legend.items}

    plot.clicked.emit(200, 100)
    page.show_tab(page.time)
    idle()
    assert page.time.text.text().startswith("North 100, east 200 sinks fastest on 2025-03")
    type_in(page.time.point, "house")
    assert page.assessor.assessment.history.position == (600, 100)

    page.show_tab(page.map)
    page.map.line.choose("line")
    idle()
    east, north = session.project.site.section[0]
    plot.line.translate(50, 0)
    idle()
    assert page.assessor.assessment.sections["line"].points[0] == pytest.approx((east + 50, north))


def test_mending_kinds_and_limits_change_the_grades(page, idle, open_site, type_in):
    open_site(page.buildings, buildings=HOUSES)
    table = page.buildings.table
    assert column(table, "Grade") == ["IV", ""] and page.messages.codes[0] == "misplaced"
    page.buildings.mend.click()
    idle()
    assert column(table, "Grade") == ["IV", "IV"] and not page.buildings.mend.isVisible()
    table.selectRow(1)
    type_in(page.buildings.kind, "timber")
    assert column(table, "Why no grade") == ["", "No limits for its kind"]

    grid = page.limits.buildings
    grid.item(0, 2).setText("1")
    assert not page.plan.site.limits and grid.item(0, 2).text() == "6"
    grid.item(0, 2).setText("20")
    for place, text in enumerate(("50", "60", "70")):
        grid.item(5, place).setText(text)
    idle()
    assert column(table, "Grade") == ["III", "I"]


def test_lines_and_towers_are_judged_by_typed_limits(page, idle, open_site, type_in, count_pixels):
    line, tower = Line("road", ((400, -400), (400, 600))), Tower("mast", (400, 0))
    open_site(page.lines, lines=(line,), towers=(tower,))
    assert column(page.lines.summary, "Verdict") == ["Not judged"]
    page.limits.others.item(1, 0).setText("5")
    idle()
    page.lines.quantity.choose("tilt_along")
    assert len(column(page.lines.stretches, "Limit")) == 2
    assert count_pixels(page.lines.plot, series_colour(0)) > 200

    page.show_tab(page.towers)
    page.towers.towers.selectRow(0)
    type_in(page.towers.height_box, "30")
    assert float(column(page.towers.towers, "Shift of the top,\nfinal\n(mm)")[0]) > 600

    # The panel's name moves away from a tower, and lies over every mark.
    page.show_tab(page.map)
    usual, _height = labels_on(page.map.map)["A"]
    page.plan.change(towers=(Tower("mast", usual.toTuple()),))
    idle()
    place, height = labels_on(page.map.map)["A"]
    marks = [it for it in page.map.map.plotItem.items if hasattr(it, "setSymbol")]
    assert abs(place.x() - usual.x()) > 100 and max(it.zValue() for it in marks) < height

    road = page.plan.site.lines[0].name
    usual, _height = labels_on(page.map.map)[road]
    page.plan.change(towers=(Tower("mast", usual.toTuple()),))
    idle()
    place, line_height = labels_on(page.map.map)[road]
    assert (place - usual).manhattanLength() > 50 and line_height == height


def test_a_search_makes_a_scenario_that_is_compared_and_undone(
    page, session, idle, open_site, type_in
):
    tab = page.scenarios
    open_site(tab, Panel("A", ranges=Ranges(q_range=0.1)), buildings=HOUSES)
    tab.search.objects.selectAll()
    tab.search.find_button.click()
    idle()
    assert "misplaced or without limits: lost" in tab.search.message.text()
    tab.search.filter.setText("hou")
    tab.search.find_button.click()
    idle()
    assert tab.note.text().startswith("Stop A 3") and "samples" in tab.note.text()
    row = column(tab.comparison, "Result").index("Buildings of grade I")
    assert [column(tab.comparison, it)[row] for it in ("As planned", tab.name.text())] == ["0", "1"]
    assert page.assessor.assessment.damage.chances[0, 0] <= 0.1

    page.plan.change(panels=(page.plan.site.panels[0].given(q=0.9),))
    assert "have changed since" in tab.note.text()
    tab.add.click()
    type_in(tab.name, "fill")
    tab.changes.item(0, 3).setText("80")
    idle()
    row = column(tab.comparison, "Result").index("Subsidence (mm)")
    assert float(column(tab.comparison, "fill")[row]) == pytest.approx(deepest(page), abs=0.1)
    assert deepest(page) < 500
    tab.delete.click()
    session.undo()
    assert [it.name for it in page.plan.site.scenarios] == ["Stopping line, grade I", "fill"]


def test_a_prediction_reaches_a_panel_and_is_saved_with_its_residuals(
    window, page, session, idle, tmp_path
):
    residuals = {"q": np.array([0.05, np.nan, -0.05]), "b": np.array([0.01, 0.02, 0.03])}
    window.page("start")
    send_prediction(session, window, PredictedFace(CASE, residuals, "<b>new</b>", synthetic=True))
    idle()
    idle()
    (panel,) = session.project.site.panels
    assert (panel.seam.depth, panel.parameters.theta, panel.synthetic) == (500, 90, True)
    assert page.isVisible() and page.assessor.assessment.sections["dip"].band

    session.update(site=replace(session.project.site, panels=(Panel("old"), panel)))
    send_prediction(session, page.editor.remove, PredictedFace(CASE | {"q": 0.9}, residuals))
    menu = page.editor.remove.findChild(QMenu)
    menu.actions()[0].trigger()
    menu.close()
    idle()
    assert [it.parameters.q for it in session.project.site.panels] == [0.9, 0.6]

    save_project(session.project, tmp_path / "p.geoopt")
    saved = load_project(tmp_path / "p.geoopt").site.panels[1]
    np.testing.assert_array_equal(saved.residuals, panel.residuals)


def test_a_prediction_sent_during_another_job_and_an_edit_leaves_one_panel(page, session, idle):
    session.update(site=Site((Panel("A"),)))
    session.run(other_work(), print)
    send_prediction(session, page.editor.remove, PredictedFace(CASE, {}))
    menu = page.editor.remove.findChild(QMenu)
    menu.actions()[0].trigger()
    menu.close()
    page.plan.change(panels=(page.plan.site.panels[0].given(strike_length=900),))
    session.stop()
    idle()
    (panel,) = session.project.site.panels
    assert (panel.shape, panel.parameters.q) == (Rectangle(strike_length=900), 0.6)


def test_stopping_the_slow_part_keeps_the_map_and_says_so(follow, page, session, idle):
    page.assessor.advanced.connect(
        lambda: QTimer.singleShot(0, session.stop), Qt.ConnectionType.SingleShotConnection
    )
    session.update(site=Site((Panel("A", ranges=Ranges(q_range=0.1)),)))
    idle()
    assert page.failure.codes == ["stopped"]
    assert page.map.isVisible() and not page.assessor.assessment.sections["dip"].band
    follow("Try again")
    idle()
    assert not page.failure.codes and page.assessor.assessment.sections["dip"].band
