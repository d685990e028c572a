import openpyxl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from geoopt_gui.i18n import sample_file
from geoopt_gui.project.file import load_project, save_project
from geoopt_gui.ui.theme import series_colour
from scripts.synthetic_station import TRUTH


def test_from_a_raw_workbook_to_the_map_of_a_new_face(
    window, user, idle, type_into, count_pixels, tmp_path
):
    session, start = window.session, window.page("start")
    start.cards["subsidence"].records.click()
    page = window.page("station")
    user.files += [sample_file("station.xlsx")] * 2
    page.empty.buttons[0].click()
    idle()
    assert page.records.dates.count() == 11 and page.messages.codes[0] == "no-panels"
    page.open_panels.click()
    idle()
    assert len(session.project.site.stations) == 1
    assert count_pixels(page.records.plan, series_colour(1), 80) > 100
    ground = window.page("ground")
    idle()
    legend = {text.text: sample.item for sample, text in ground.map.map.legend.items}
    assert len(legend["Station pegs"].data) == len(page.latest.result.survey.names)
    window.page("station")
    for late in (9, 10):
        page.records.dates.item(late).setCheckState(Qt.CheckState.Unchecked)
    page.fit.click()
    idle()
    assert len(page.analysis.survey.times) == 9
    assert page.analysis.values == pytest.approx(TRUTH, rel=0.02)
    assert "still to come" in page.parameters.summary.text()

    page.show_tab(page.pegs)
    page.pegs.drop.click()
    idle()
    assert page.messages.codes[0] == "fit-outdated" and not page.keep.isEnabled()
    session.undo()
    idle()
    save_project(session.project, tmp_path / "saved.geoopt")
    site = load_project(tmp_path / "saved.geoopt").site
    assert site.stations[0].current_analysis(site.panels).estimates == page.analysis.estimates
    user.files.append(tmp_path / "fit.xlsx")
    page.save.click()
    page.use.click()
    page.keep.click()
    idle()
    assert {"Back-analysis", "Line Q"} <= {
        *openpyxl.load_workbook(tmp_path / "fit.xlsx").sheetnames
    }
    assert page.analysis and session.project.site.panels[0].source == "fitted"

    estimate = window.page("estimate")
    typed = {"name": "2202", "M": "3.2", "H": "320", "alpha": "0", "width": "300", "length": "900"}
    for key, text in typed.items():
        type_into(estimate.form.editors[key], text)
    idle()
    card = estimate.cards["q"]
    assert 0.72 < float(card.value.text()) < 0.8 and "one station" in card.basis.text()
    estimate.send.click()
    menu = estimate.send.findChildren(QMenu)[-1]
    menu.actions()[-1].trigger()
    menu.close()
    idle()
    ground = window.page("ground")
    idle()
    panel = session.project.site.panels[-1]
    assert (panel.name, panel.seam.depth, panel.residuals.shape) == ("2202", 320, (200, 5))
    assert panel.parameters.q == pytest.approx(float(card.value.text()), abs=0.005)
    assert len(ground.assessor.assessment.site.panels) == 2 and ground.map.isVisible()
    assert page.analysis, "a face that is only estimated leaves the fit up to date"


def test_a_face_with_no_table_and_then_a_typed_station(window, idle, type_into):
    window.page("start").cards["subsidence"].estimate.click()
    page = window.page("estimate")
    page.form.editors["overburden"].choose("hard")
    idle()
    card = page.cards["q"]
    assert (card.basis.text(), page.cards["theta"].value.text()) == ("Typical values only", "–")
    before = float(card.value.text())
    page.type_station.click()
    page.dialog.add.click()
    idle()
    assert "at least one" in page.dialog.error.text()
    type_into(page.dialog.parameters.editors["q"], "0.6")
    page.dialog.add.click()
    idle()
    assert before + 0.05 < float(card.value.text()) < 0.6 and page.stations.isVisible()
    assert page.stations.model().index(0, 1).data() == "0.60"
    window.session.undo()
    idle()
    assert float(card.value.text()) == before
