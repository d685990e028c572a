import numpy as np
import pytest

from geoopt_gui.tables.edits import edited
from geoopt_gui.ui.plots.answer_plot import CALM_TO_ALARMING
from geoopt_gui.ui.theme import SERIES


@pytest.fixture
def show(window, idle, make_project):
    def show(**details):
        window.session.start_on(make_project(**details))
        idle()
        return window.page("results")

    return show


def column(view, header):
    model = view.model()
    return model.columns[model.headers.index(header)]


def test_the_scores_are_those_of_the_rows_beneath_them(show, count_pixels):
    page = show()
    page.scores.selectRow(1)
    errors = column(page.fit.table, "Measured") - column(page.fit.table, "Predicted")
    assert (page.target.currentText(), len(errors)) == ("z", 30)
    assert column(page.scores, "RMSE")[1] == pytest.approx(np.sqrt(np.mean(errors**2)))
    assert page.verdict.text.startswith("Beats the mean")
    for plot in (page.fit.agreement, page.fit.residuals):
        assert count_pixels(plot, SERIES[0], 70) > 300


def test_the_response_starts_at_the_most_important_input(show, idle, count_pixels):
    page = show()
    page.tabs.setCurrentWidget(page.drivers)
    for target, driver in enumerate("ab"):
        page.target.choose(target)
        idle()
        assert page.drivers.input.currentText() == driver
        assert count_pixels(page.drivers.importance, SERIES[0]) > 2000
        assert count_pixels(page.drivers.response, SERIES[0]) > 300


@pytest.mark.parametrize(("state", "rows_left"), [("poor_fit", 30), ("wrong", 29)])
def test_excluding_the_worst_row(window, session, show, idle, state, rows_left):
    page = show()
    page.tabs.setCurrentWidget(page.worst)
    page.worst.table.selectRow(0)
    sheet_row = column(page.worst.table, "Row")[0] - 1
    page.worst.buttons[state].click()
    idle()
    assert session.project.dataset.row_states == {sheet_row: state}
    assert len(session.project.dataset.cases) == rows_left
    assert column(page.worst.table, "Note")[0].startswith("Excluded")
    assert window.workspace.heading.out_of_date.isVisible()


def test_a_row_that_now_holds_another_case_is_not_excluded(window, session, show):
    page = show()
    page.tabs.setCurrentWidget(page.worst)
    changed, untouched = column(page.worst.table, "Row")[:2] - 1
    session.table_edits.apply(lambda old: old.with_table(edited(old.table, {(changed, 0): "1.5"})))
    page.worst.table.selectRow(0)
    page.worst.buttons["wrong"].click()
    assert session.project.dataset.row_states == {}
    assert "has changed since training" in window.workspace.reply.text
    for state, states in (("wrong", {untouched: "wrong"}), (None, {})):
        page.worst.table.selectRow(1)
        page.worst.buttons[state].click()
        assert session.project.dataset.row_states == states


def test_another_project_starts_at_the_first_tab(show):
    page = show()
    page.tabs.setCurrentWidget(page.notes)
    assert show().tabs.currentWidget() is page.fit


def test_classes_get_a_confusion_matrix(show, tmp_path):
    path = tmp_path / "classes.csv"
    rows = [f"{a * 0.37:.2f},{a % 7},{'<b>low</b>' if a < 12 else 'high'}" for a in range(30)]
    path.write_text("\n".join(["a,b,state", *rows]), encoding="utf-8")
    page = show(path=path, targets=["state"])
    assert page.fit.confusion.isVisible() and not page.fit.agreement.isVisible()
    assert set(column(page.fit.table, "Measured")) == {"<b>low</b>", "high"}


def test_components_and_held_out_rows(show):
    page = show(pca_components=1, holdout_last=4)
    page.tabs.setCurrentWidget(page.components)
    assert column(page.components.table, "Cumulative (%)")[-1] == pytest.approx(100)
    assert column(page.scores, "Rows") == [26, 4, 26, 4]


def test_a_model_without_folds_claims_no_score(show, idle):
    page = show(folds=0, members=1)
    idle()
    assert page.verdict.text.startswith("Not validated")
    assert not page.scores.isVisible() and not page.fit.isVisible()


def test_a_missed_class_its_roc_and_the_kinds_are_shown(show, made_up, tmp_path, count_pixels):
    table = made_up(80).assign(y=lambda rows: np.where(rows.a > 2, "minor", "stable"))
    table.loc[::20, "y"] = "collapse"
    table.to_csv(tmp_path / "rare.csv", index=False)
    page = show(path=tmp_path / "rare.csv", targets=["y"])
    assert column(page.scores, "Verdict") == ["Often misses collapse"]
    assert page.verdict.property("severity") == "warning"
    page.tabs.setCurrentWidget(page.classes)
    recalls = zip(*(column(page.classes.table, it) for it in ("Class", "Recall (%)")), strict=True)
    assert dict(recalls)["collapse"] == 0
    assert count_pixels(page.classes.roc, CALM_TO_ALARMING[-1]) > 100
    page.tabs.setCurrentWidget(page.kinds)
    assert list(column(page.kinds.table, "Kind of member")) == ["BP networks", "Extra trees"]
    assert sum(column(page.kinds.table, "Share (%)")) == pytest.approx(100, abs=0.2)
