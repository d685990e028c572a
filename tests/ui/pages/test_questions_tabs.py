from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPointF, Qt

import geoopt_gui as geo
from geoopt_gui.api.tables import table_of
from geoopt_gui.project.questions import chance
from geoopt_gui.studies import STUDIES, bishop
from geoopt_gui.ui.plots import batch
from geoopt_gui.ui.plots.answer_plot import CALM_TO_ALARMING, CHECK, MODEL

pytestmark = pytest.mark.filterwarnings("ignore::geoopt_gui.problems.ProblemWarning")
SLOPE = {"unit_weight": 20, "cohesion": 25, "friction_angle": 27, "slope_angle": 35, "height": 25}


@cache
def model(study, is_misled=False):
    table = geo.read_table(STUDIES[study].sample_path)
    if is_misled:
        table.iloc[:, -1] += 1
    return geo.fit(table, study=study, members=5, iterations=3, epochs=15)


@pytest.fixture
def open_tab(window, qtbot, idle, monkeypatch):
    monkeypatch.setattr(bishop, "MOST_SEARCHED", 10)
    monkeypatch.setattr(chance, "SAMPLES", 500)

    def open_tab(trained, cases, name):
        window.session.start_on(replace(trained.project, new_cases=table_of(cases)), page="predict")
        tabs = window.page("predict").tabs
        idle()
        tab, bar = getattr(tabs, name), tabs.tabBar()
        qtbot.mouseClick(
            bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(tabs.indexOf(tab)).center()
        )
        idle()
        return tab

    return open_tab


def tunnel():
    stress = np.linspace(5, 95, 60)
    places = {"里程": [f"K3+{10 * at:03}" for at in range(60)], "X": stress * 3, "Y": stress % 7}
    rock = {"sigma_theta": stress, "sigma_c": 100, "sigma_t": stress / 12 + 2, "Wet": stress / 12}
    return pd.DataFrame(places | rock)


def test_the_card_leads_with_bishop_where_the_model_sounds_safer(open_tab, window):
    open_tab(model("slope", True), SLOPE | {"slope_angle": 44, "ru": 0.3}, "answer")
    cards = window.page("predict").cards
    card = cards.targets["factor_of_safety"]
    assert card.value.text() == cards.check.results["bishop_factor"].text() < "1"
    assert "The model disagrees, and says 1." in card.disagreement.text()
    assert (card.limit.text(), card.value.property("hazard")) == (
        "Below the limit of 1",
        "alarming",
    )


def test_the_models_page_gives_the_checks_disagreement_beside_the_answer(open_tab, window, idle):
    case = SLOPE | {"slope_angle": 44, "ru": 0.3}
    open_tab(model("slope", True), case, "answer")
    table = window.page("models").predictions
    idle()
    (cells,) = table.cells([0], range(len(table.headers)))
    shown = dict(zip(table.headers, cells, strict=True))
    factor = geo.classical_check(case, "slope").bishop_factor[0]
    assert (
        shown["Governing answer"] == pytest.approx(factor) and factor < 1 < shown["Model's answer"]
    )
    assert "on either side of 1" in shown["Marks"]


def test_of_0_and_1_none_is_the_worst_until_the_user_says(
    open_tab, window, qtbot, idle, count_pixels
):
    table = geo.read_table(STUDIES["slope"].sample_path)
    slopes = table.iloc[:, :-1]
    stands = slopes.assign(status=(table.iloc[:, -1] > 1.3) * 1)
    trained = geo.fit(stands, study="slope", members=5, iterations=3, epochs=15)
    cases = slopes.assign(chainage=range(len(slopes)))
    assert count_pixels(open_tab(trained, cases, "profile").plot, CALM_TO_ALARMING[-1]) == 0
    tab, page = open_tab(trained, cases, "cases"), window.page("predict")
    assert tab.unranked.isVisible() and not tab.worst_cases.isVisible()
    tab.worst_class.choose("0")
    idle()
    assert tab.worst_cases.isVisible() and tab.worst_class.isVisible()
    looks = []
    for row in tab.batch.ranking[[0, -1]]:
        tab.table.selectRow(row)
        card = page.cards.targets["status"]
        looks.append((card.value.text(), card.value.property("hazard"), card.meter.grade))
    assert looks == [("0", "alarming", 1), ("1", "", 0)]
    assert table.iloc[tab.batch.ranking[:10], -1].max() < 1.3
    physics = window.page("results").physics
    qtbot.waitUntil(lambda: physics.latest.result is not None, timeout=30_000)
    assert physics.trends.model().rowCount() == 6 and physics.scores.model().rowCount() > 1


def test_a_sweep_is_drawn_saved_and_undone(open_tab, session, idle, type_into, count_pixels):
    tab = open_tab(model("slope"), SLOPE | {"ru": 0.2}, "what_if")
    assert count_pixels(tab.curve, MODEL) > 200 and count_pixels(tab.curve, CHECK) > 200
    type_into(tab.across.low, "60")
    idle()
    assert tab.failure.codes == ["bad-range"]
    session.undo()
    tab.kind.choose("tornado")
    idle()
    assert session.project.questions.what_if.kind == "tornado" and tab.across.low.text() == ""
    assert tab.table.model().rowCount() == 6 and count_pixels(tab.tornado, MODEL) > 2000


def test_a_value_and_a_chance_match_pythons(open_tab, idle, type_into, count_pixels):
    case = SLOPE | {"ru": 0.2}
    tab = open_tab(model("slope"), case, "goal")
    type_into(tab.value, "1.3")
    idle()
    angle = model("slope").solve(case, vary="slope_angle", value=1.3)
    assert tab.headlines.lines[0].text == f"β ≤ {angle:.4g}°"
    tab = open_tab(model("slope"), case, "chance")
    kind, _mean, deviation = tab.inputs["cohesion"]
    kind.choose("normal")
    type_into(deviation, "6")
    idle()
    assert tab.latest.result.chance == model("slope").chance(
        case, below=1, uncertain={"cohesion": (25, 6)}
    )
    assert count_pixels(tab.circle, CHECK) > 100


def test_a_sorted_and_filtered_batch_still_shows_the_right_case(open_tab, window, qtbot):
    tab, page = open_tab(model("rockburst"), tunnel(), "cases"), window.page("predict")
    grade = next(at for at, it in enumerate(tab.table.headers) if it.startswith("Rockburst grade"))
    tab.table.horizontalHeader().setSortIndicator(grade, Qt.SortOrder.DescendingOrder)
    grades = [tab.table.model().index(line, grade).data() for line in range(60)]
    assert list(dict.fromkeys(grades)) == ["strong", "moderate", "light", "none"]
    assert tab.counts.model().index(0, 1).data() == str(grades.count("strong"))
    tab.column.choose(tab.table.headers.index("Case"))
    qtbot.keyClicks(tab.filter, "+590")
    tab.table.setCurrentIndex(tab.table.model().index(0, 0))
    assert page.heading.text().startswith("Case 60 of 60")


def test_a_crowded_map_keeps_the_worst_and_a_click_chooses_a_case(
    open_tab, window, qtbot, count_pixels, monkeypatch
):
    plot = open_tab(model("rockburst"), tunnel(), "profile").plot
    point = plot.plotItem.vb.mapViewToScene(QPointF(3590, 3))
    qtbot.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=plot.mapFromScene(point))
    assert window.page("predict").heading.text().startswith("Case 60 of 60")
    monkeypatch.setattr(batch, "MOST_POINTS", 10)
    monkeypatch.setattr(batch, "CELLS", (1, 1))
    plot = open_tab(model("rockburst"), tunnel(), "map").plot
    assert count_pixels(plot, CALM_TO_ALARMING[-1]) > 40
    assert "worst case of each cell" in plot.plotItem.titleLabel.text


def test_measured_cases_get_a_tab_of_scores(open_tab):
    cases = pd.DataFrame([SLOPE | {"ru": 0.2, "F": 1.14}, SLOPE | {"ru": 0.1, "F": 9}])
    tab = open_tab(model("slope"), cases, "test")
    assert [tab.scores.model().index(0, at).data() for at in (1, 2)] == ["2", "50"]
