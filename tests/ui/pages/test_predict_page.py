from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel

from geoopt_gui.api.train import new_project, train_project
from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.learning.model.prediction import predict
from geoopt_gui.progress import finish
from geoopt_gui.project.file import load_project, save_project
from geoopt_gui.project.project import Project
from geoopt_gui.studies import STUDIES
from geoopt_gui.tables.reading import open_table
from geoopt_gui.ui.pages.predict.standard_panel import StandardPanel
from geoopt_gui.ui.theme import colours

FACE = {"f": 4.2, "M": 3.1, "H": 420, "loose_layer": 60, "alpha": 12, "n": 0.9}


@cache
def trained(study):
    dataset = Dataset.suggest(finish(open_table(STUDIES[study].sample_path)))
    project = new_project(dataset, "recommended", members=5, iterations=3, epochs=15)
    return project.with_model(finish(train_project(project)))


def texts(widget):
    QApplication.processEvents()
    return [it.text() for it in widget.findChildren(QLabel) if it.isVisible()]


@pytest.fixture
def page_on(window):
    def page_on(project):
        window.session.start_on(project, page="predict")
        return window.page("predict")

    return page_on


@pytest.fixture
def type_in(qtbot):
    def type_in(page, **values):
        for name, value in values.items():
            editor = page.case.form.editors[name]
            editor.selectAll()
            qtbot.keyClicks(editor, str(value))
        qtbot.keyClick(editor, Qt.Key.Key_Return)

    return type_in


def test_a_typed_face_gets_cards_with_intervals_that_follow_the_level(
    page_on, type_in, count_pixels, qtbot
):
    project = trained("subsidence")
    page = page_on(project)
    assert page.details.currentWidget() is page.details.no_case
    type_in(page, **FACE)
    assert list(page.cards.targets) == ["q", "b", "tan_beta", "s_over_H", "theta"]
    for level in (0.9, 0.5):
        page.level.choose(level)
        q = predict(project.model, np.array([list(FACE.values())]), level).estimates[0]
        card = page.cards.targets["q"]
        shown = [card.value.text(), *card.interval.text().split(" – ")]
        assert list(map(float, shown)) == pytest.approx([*q.values, *q.low, *q.high], abs=0.006)
    assert "Typical|0.55 – 0.84" in "|".join(texts(card))
    assert page.cards.targets["theta"].value.text().endswith("°")
    assert page.details.currentWidget() is page.details.similar
    assert page.details.similar.model().rowCount() == 5
    qtbot.waitUntil(lambda: count_pixels(card, colours().accent) > 100)


def test_an_input_that_was_filled_in_is_said_beside_the_answers(page_on, type_in):
    page = page_on(trained("subsidence"))
    type_in(page, **FACE)
    assert not any("Missing" in it for it in texts(page.cards))
    type_in(page, M=" ")
    assert any("Missing" in it and "M" in it.split(":")[-1] for it in texts(page.cards))


def test_marks_and_mistakes_stand_beside_their_input(page_on, type_in):
    page = page_on(trained("subsidence"))
    type_in(page, **FACE | {"H": 1500})
    assert page.marks.text == "Far outside the training range: do not use this answer. Cause: H."
    assert page.cards.targets["q"].interval.text() == "No interval"
    assert "Outside" in page.case.form.messages["H"].text()
    type_in(page, M="thick", H="1,200")
    assert "not a number" in page.case.form.messages["M"].text()
    assert "1200 or 1.2" in page.case.form.messages["H"].text()
    assert page.answers is None and not page.export.isEnabled()
    page.case.clear.click()
    assert page.session.project.new_cases is None
    assert page.marks.text == page.case.form.messages["M"].text() == ""


def test_full_width_digits_count_without_enter_being_pressed(qtbot, window, page_on):
    page = page_on(trained("subsidence"))
    window.activateWindow()
    editor = page.case.form.editors["M"]
    editor.setFocus()
    qtbot.waitUntil(editor.hasFocus)
    editor.insert("３．２")
    qtbot.mouseClick(window.workspace.rail.buttons["results"], Qt.MouseButton.LeftButton)
    assert 3.2 in window.session.project.new_cases.frame.iloc[0].tolist()


def test_an_out_of_date_model_is_said_to_be_and_trains_again(
    follow, window, session, page_on, idle
):
    project = trained("subsidence")
    page_on(replace(project, settings=project.settings.adjusted(seed=1)))
    assert window.workspace.heading.out_of_date.isVisible()
    follow("Train again")
    idle()
    window.page("predict")
    assert session.project.model is not project.model
    assert not window.workspace.retrain.text


def test_wide_cards_wrap_rather_than_leave_the_window(qtbot, page_on, make_project, tmp_path):
    names = [f"y{place} (kg/m³)" for place in range(6)]
    values = np.random.default_rng(0).normal(-5e6, 1e6, (20, 7))
    path = tmp_path / "wide.csv"
    np.savetxt(
        path, values, "%.0f", ",", header=",".join(["a", *names]), comments="", encoding="utf-8"
    )
    page = page_on(make_project(targets=names, path=path, epochs=2))
    page.case.typical.click()
    qtbot.wait(50)
    for card in page.cards.targets.values():
        assert card.mapTo(page.window(), card.rect().topRight()).x() < page.window().width()
    assert " to " in card.interval.text()


def test_a_typed_case_is_saved_with_the_project(page_on, type_in, tmp_path):
    page = page_on(trained("subsidence"))
    page.case.form.name.setText("<b>3207</b>")
    type_in(page, **FACE)
    shown = page.cards.targets["q"].value.text()
    save_project(page.session.project, tmp_path / "p.geoopt")
    page.case.clear.click()
    page = page_on(load_project(tmp_path / "p.geoopt"))
    assert page.case.form.editors["H"].text() == "420"
    assert page.cards.targets["q"].value.text() == shown
    assert page.heading.text() == "<b>3207</b>"


def test_a_sheet_of_cases_and_one_that_lacks_an_input(page_on, user, idle, tmp_path):
    good, bad = tmp_path / "good.csv", tmp_path / "bad.csv"
    good.write_text("Name,Wet,σt,σc,σθ\nquiet,1,2,100,10\nloud,7,10,100,80\n", "utf-8")
    bad.write_text("σt,σc,σθ\n2,100,10\n3,90,20\n", "utf-8")
    page = page_on(trained("rockburst"))
    user.files += [good, bad]
    page.case.load.click()
    idle()
    assert page.cards.targets["grade"].value.text() == "none"
    page.tabs.cases.table.selectRow(1)
    assert page.heading.text() == "Case 2 of 2: loud"
    assert page.cards.targets["grade"].value.text() == "strong"
    assert page.cards.check.results["by_Wet"].text() == "strong"
    assert page.case.form.editors["stress_ratio"].placeholderText() == "= 0.8"
    assert page.case.form.editors["Wet"].isReadOnly()

    loaded = page.session.project.new_cases
    page.case.load.click()
    idle()
    assert page.notices.codes == ["missing-input"]
    assert page.session.project.new_cases is loaded
    page.case.type_instead.click()
    assert page.heading.text() == "loud"
    assert not page.case.form.editors["Wet"].isReadOnly()


def test_the_check_and_similar_cases_need_no_model(page_on, type_in):
    page = page_on(replace(trained("subsidence"), models=()))
    type_in(page, f=2, H=300)
    assert {"Typical", "Nearest case"} < set(texts(page.cards.targets["q"]))
    assert page.untrained.text and not page.send.isVisible()


def test_the_check_needs_no_table(page_on, type_in):
    page = page_on(Project())
    assert page.empty.isVisible()
    page.first_study.choose("slope")
    type_in(
        page, unit_weight=18.82, cohesion=41.65, friction_angle=15, slope_angle=33.69, height=20
    )
    assert page.cards.check.results["bishop_factor"].text() == "1.40"


def test_thresholds_are_edited_refused_and_restored(page_on, type_in):
    page = page_on(Project("rockburst"))
    type_in(page, Wet=4)
    panel = page.details.thresholds

    def grade():
        return page.cards.check.results["by_Wet"].text()

    assert "Unconfirmed" in panel.note.text()
    panel.cells.item(2, 2).setText("3.8")
    assert grade() == "strong"
    panel.cells.item(2, 2).setText("1")
    assert "rise" in panel.error.text
    assert page.session.project.thresholds["rockburst_criteria"][2] == (2, 3.5, 3.8)
    panel.restore.click()
    assert (grade(), page.session.project.thresholds) == ("moderate", {})


def test_the_seismic_grade_follows_from_the_degree(page_on, type_in):
    page = page_on(trained("seismic"))
    type_in(page, E=15, slope_hazards=5, fault_length=25, steep_share=70)
    assert page.cards.targets["grade"].value.text() == "very high"


def test_training_from_a_grading_standard(page_on, window, user, idle, type_in, tmp_path):
    path = tmp_path / "standard.csv"
    path.write_text("Indicator,I,II\nDepth to water (m),>10,<10\nCover,5~9,0~5\n", "utf-8")
    user.files.append(path)
    page_on(Project()).empty.buttons[1].click()
    idle()
    cases = window.session.project.dataset.cases
    assert cases.synthetic and len(cases) == 80
    page = window.page("predict")
    type_in(page, **{"Depth to water (m)": 3, "Cover": 1})
    assert page.cards.check.results["fuzzy_grade"].text() == "II"


def test_a_prediction_goes_to_ground_movement(page_on, window, type_in, idle):
    page = page_on(trained("subsidence"))
    page.details.options["apparent_q"].click()
    idle()
    assert window.session.project.dataset.options == ("apparent_q",)
    assert not window.session.project.model_is_stale
    type_in(page, **FACE)
    page.send.click()
    idle()
    (panel,) = window.session.project.site.panels
    assert (panel.seam.depth, panel.seam.thickness) == (420, 3.1)
    assert window.workspace.current == "ground"


def test_a_blank_standard_can_be_saved(page_on, user, idle, tmp_path):
    user.files.append(tmp_path / "standard.xlsx")
    page_on(trained("groundwater")).findChild(StandardPanel).template.click()
    idle()
    assert (tmp_path / "standard.xlsx").exists()


def test_a_typed_unit_is_converted_or_refused(page_on, type_in):
    page = page_on(trained("subsidence"))
    type_in(page, **FACE | {"M": "310 cm", "H": "400~440", "alpha": "12d30m"})
    assert page.case.form.table().frame.iloc[0].tolist() == [4.2, 3.1, 420, 60, 12.5, 0.9]
    type_in(page, M="3 kPa")
    assert page.case.form.table() is None
    assert "cannot be converted to m" in page.case.form.messages["M"].text()
