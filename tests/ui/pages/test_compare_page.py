import numpy as np
import openpyxl
import pandas as pd
import pytest
from PySide6.QtCore import Qt

from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.learning.methods import configure
from geoopt_gui.project.file import load_project, save_project
from geoopt_gui.project.project import Project
from geoopt_gui.studies import STUDIES
from geoopt_gui.tables.dataframes import table_from_frame
from geoopt_gui.ui.theme import series_colour


def synthetic(rows=40):
    table = pd.DataFrame(np.random.default_rng(0).uniform(1, 2, (rows, 2)), columns=["a", "b"])
    table["y"], table["z"] = table.a + table.b, table.a / table.b
    return Dataset.suggest(table_from_frame(table), "custom").choose(["y", "z"])


def set_seeds(page, seeds):
    box = page.choices.form.editors["seeds"]
    box.setText(str(seeds))
    box.editingFinished.emit()


@pytest.fixture
def page(window, session):
    session.start_on(Project(dataset=synthetic(), settings=configure("bp", epochs=20, hidden=3)))
    return window.page("compare")


@pytest.fixture
def click(qtbot):
    return lambda widget: qtbot.mouseClick(widget, Qt.MouseButton.LeftButton)


@pytest.fixture
def compared(page, click, qtbot):
    page.choices.tick("pso", "own", "mean")
    set_seeds(page, 1)
    click(page.compare_button)
    qtbot.waitUntil(lambda: bool(page.rankings), timeout=60_000)
    return page


def test_without_a_table_it_says_what_to_do(window):
    page = window.page("compare")
    assert page.empty.isVisible() and "Open a table" in page.empty.text.text()


def test_every_view_is_drawn_and_a_method_is_adopted(compared, session, click, count_pixels):
    page = compared
    assert page.ranking.isVisible() and "optimistic" in page.ranking.verdict.text
    assert page.ranking.table.model().index(0, 0).data() == "PSO"
    assert count_pixels(page.ranking.plot, series_colour(0)) > 40
    page.tabs.setCurrentWidget(page.convergence)
    for by_evaluations, last in ((True, 40 * 201), (False, 200)):
        page.convergence.axis.choose(by_evaluations)
        assert page.convergence.plot.plotItem.listDataItems()[0].xData[-1] == last
        assert count_pixels(page.convergence.plot, series_colour(1)) > 100
    page.tabs.setCurrentWidget(page.runs)
    errors = [page.runs.runs.model().index(0, 3).data()]
    page.target.choose(1)
    assert page.runs.runs.model().rowCount() == 15
    assert page.runs.runs.model().index(0, 3).data() not in errors
    page.tabs.setCurrentWidget(page.schedules)
    page.choices.tick("pso", "gwo-bp", "igwo-bp")
    assert [len(plot.plotItem.listDataItems()) for plot in page.schedules.plots] == [1, 2]
    page.tabs.setCurrentWidget(page.ranking)
    click(page.ranking.adopt)
    assert session.project.settings == configure("pso", hidden=3)


def test_it_is_exported_saved_and_marked_out_of_date(
    compared, session, user, click, idle, tmp_path
):
    user.files.append(tmp_path / "r.xlsx")
    click(compared.export_button)
    idle()
    assert "Comparison, every run" in openpyxl.load_workbook(tmp_path / "r.xlsx").sheetnames
    shown = compared.rankings[1].ranking
    save_project(session.project, tmp_path / "p.geoopt")
    session.start_on(load_project(tmp_path / "p.geoopt"), page="compare")
    idle()
    pd.testing.assert_frame_equal(compared.rankings[1].ranking, shown)
    assert compared.problems.codes == []
    session.update(dataset=synthetic(rows=41))
    assert compared.problems.codes == ["stale-comparison"]


def test_stop_keeps_the_previous_comparison(compared, session, click):
    previous = session.project.comparison
    set_seeds(compared, 50)
    click(compared.compare_button)
    assert session.busy
    click(compared.stop_button)
    assert not session.busy and compared.compare_button.isVisible()
    assert session.project.comparison is previous


def test_ticks_and_seeds_are_saved_and_undone(page, session, tmp_path):
    usual, seeds = page.choices.keys, page.choices.form.editors["seeds"]
    page.choices.boxes["bp"].click()
    set_seeds(page, 7)
    save_project(session.project, tmp_path / "p.geoopt")
    session.undo()
    assert (seeds.text(), "bp" in page.choices.keys) == ("3", False)
    session.undo()
    assert page.choices.keys == usual and not session.modified
    session.start_on(load_project(tmp_path / "p.geoopt"), page="compare")
    assert (seeds.text(), set(usual) - set(page.choices.keys)) == ("7", {"bp"})


def test_problems_appear_on_the_page(page, session, click, idle):
    page.choices.tick()
    click(page.compare_button)
    assert page.problems.codes == ["nothing-to-compare"]
    session.update(dataset=synthetic(rows=8))
    page.choices.tick("mean")
    click(page.compare_button)
    idle()
    assert page.problems.codes == ["too-few-rows"]


def test_a_hidden_size_is_found_and_used(page, session, click, idle, count_pixels):
    tab = page.hidden_size
    page.tabs.setCurrentWidget(tab)
    click(tab.find_button)
    idle()
    assert count_pixels(tab.plot, series_colour(0)) > 100
    sizes = {search.target.name: (search.size,) for search in session.project.size_searches}
    click(tab.use_button)
    assert {name: session.project.settings.network.widths_for(name) for name in "yz"} == sizes


def test_an_entry_gets_its_own_settings_with_undo(page, session, click, idle):
    page.choices.tick("bp", "own")
    page.tabs.setCurrentWidget(page.entries)
    nodes = page.entries.panels.topology.nodes
    nodes.setText("2")
    nodes.editingFinished.emit()
    assert session.project.settings.network.hidden == (3,)
    set_seeds(page, 1)
    click(page.compare_button)
    idle()
    entrants = [entry.entrant for entry in session.project.comparison.entries]
    assert [(it.title, it.settings.network.hidden) for it in entrants] == [
        ("BP (edited)", (2,)),
        ("My settings", (3,)),
    ]
    for _step in ("comparison", "seeds", "nodes"):
        session.undo()
    page.tabs.setCurrentWidget(page.entries)
    assert nodes.text() == "3" and not page.paper_button.isVisible()


def test_one_click_runs_the_papers_comparison(window, session, click, idle, count_pixels):
    session.open_file(STUDIES["seismic"].sample_path, "seismic")
    idle()
    page = window.page("compare")
    assert "published" in page.choices.boxes
    click(page.paper_button)
    idle()
    tab = page.paper
    assert tab.isVisible() and tab.cases.model().rowCount() == 10
    assert tab.scores.model().index(1, 3).data() == "5.78"
    for place, plot in ((1, tab.answers), (2, tab.errors)):
        tab.views.setCurrentIndex(place)
        assert count_pixels(plot, series_colour(1)) > 30
    low, high = tab.errors.plotItem.viewRange()[1]
    drawn = np.log10(np.hstack([item.yData for item in tab.errors.plotItem.listDataItems()]))
    assert np.ptp(drawn) > 0.85 * (high - low)
    tab.views.setCurrentIndex(3)
    click(tab.use_cuts)
    assert "seismic_grades" in session.project.thresholds and not tab.use_cuts.isEnabled()
    assert page.problems.codes == []
    session.update(dataset=session.project.dataset.with_row_states([10], "wrong"))
    assert page.problems.codes == ["stale-comparison"]
