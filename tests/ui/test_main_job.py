"""The main job, by mouse and keyboard."""

import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook
from PySide6.QtCore import Qt

from geoopt_gui.ui.theme import SERIES

FACE = {"f": "4.5", "M": "3", "H": "420", "loose_layer": "60", "alpha": "12", "n": "0.8"}


@pytest.fixture
def click(qtbot, idle):
    def press(button, wait=True):
        assert button.isVisible() and button.isEnabled()
        qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
        if wait:
            idle()

    return press


@pytest.fixture
def go_to(window, click):
    def go(key):
        click(window.workspace.rail.buttons[key])
        return window.workspace.page(key)

    return go


@pytest.fixture
def set_role(go_to, idle, session):
    def choose(header, role):
        page = go_to("data")
        page.view.selectColumn(session.project.dataset.table.sheet_column(header))
        page.columns.role.choose(role)
        idle()

    return choose


def cards(page):
    return {name: card.value.text() for name, card in page.cards.targets.items()}


def predictions(page):
    return np.array([(each.values, each.low, each.high) for each in page.answers.estimates])


def test_from_the_sample_to_five_parameters_and_back_from_the_file(
    qtbot, window, session, user, idle, click, go_to, set_role, type_into, count_pixels, tmp_path
):
    click(go_to("start").cards["subsidence"].sample)
    dataset = session.project.dataset
    assert [each.name for each in dataset.cases.inputs] == list(FACE)
    dip = next(role.header for role in dataset.roles if role.key == "alpha")
    for role, inputs in (("ignored", 5), ("input", 6)):
        set_role(dip, role)
        assert len(session.project.dataset.cases.inputs) == inputs

    train = go_to("train")
    type_into(train.panels.topology.nodes, "5")
    assert train.panels.topology.weights.text() == "6-5-1: 41 weights for 40 rows"
    for stage, length, rest in (("swarm", "iterations", "bayes"), ("bp", "epochs", "gd")):
        train.panels.bp.kind.choose(rest)
        editor = getattr(train.panels, stage).form.editors[length]
        usual, plot = editor.text(), train.live.plots[stage]
        type_into(editor, "100000")
        click(train.train_button, wait=False)
        plot.legend.setOpacity(0)  # its sample of the line is not a curve
        assert count_pixels(plot, SERIES[0], 10) == 0
        qtbot.waitUntil(lambda plot=plot: count_pixels(plot, SERIES[0], 10) > 20, timeout=30_000)
        assert train.training and window.status.bar.isVisible()
        click(train.stop_button)
        type_into(editor, usual)
    train.panels.bp.kind.choose("bayes")
    click(train.train_button)

    click(window.workspace.heading.next)
    results = window.workspace.page("results")
    scores = results.review.scores
    assert scores["Target"] == ["q", "b", "tanβ", "s/H", "θ (°)"]
    assert {"RMSE", "MAPE (%)", "Largest relative error (%)", "Willmott's index"} < set(scores)
    assert min(scores["R²"]) > 0.5
    assert results.fit.table.model().rowCount() == 40
    assert count_pixels(results.fit.agreement, SERIES[0], 70) > 300

    click(window.workspace.heading.next)
    predict = window.workspace.page("predict")
    for key, text in FACE.items():
        type_into(predict.case.form.editors[key], text)
    idle()
    shown, predicted = cards(predict), predictions(predict)
    assert list(shown) == ["q", "b", "tan_beta", "s_over_H", "theta"]
    assert 0.55 < float(shown["q"]) < 0.84  # typical of a medium overburden

    user.files += [tmp_path / "results.xlsx", tmp_path / "mine.geoopt"]
    for command in ("workbook", "save", "new"):
        window.menus.commands[command].trigger()
        idle()
    cells = [
        cell
        for sheet in load_workbook(tmp_path / "results.xlsx")
        for row in sheet.values
        for cell in row
    ]
    numbers = np.array([cell for cell in cells if isinstance(cell, float)])
    assert all(np.isclose(numbers, value, 1e-9).any() for value in predicted.ravel())

    assert session.project.model is None
    click(go_to("start").recent[0])
    assert cards(go_to("predict")) == shown
    np.testing.assert_array_equal(predictions(predict), predicted)


@pytest.mark.parametrize(("name", "targets"), [("blast_flyrock_262", 1), ("concrete_slump_103", 3)])
def test_real_tables(real_data, window, user, click, go_to, set_role, tmp_path, name, targets):
    table = pd.read_csv(real_data / "cases" / f"{name}.csv")
    unseen = table.iloc[::5]
    table.drop(unseen.index).to_excel(tmp_path / "known.xlsx", index=False)
    unseen.iloc[:, :-targets].to_excel(tmp_path / "new.xlsx", index=False)
    user.files += [tmp_path / "known.xlsx", tmp_path / "new.xlsx"]

    click(go_to("start").cards["custom"].own)
    for header in table.columns[-targets:]:
        set_role(header, "target")
    click(go_to("train").train_button)
    assert go_to("results").review.verdicts[-1].beats_mean
    predict = go_to("predict")
    click(predict.case.load)

    assert list(cards(predict)) == list(table.columns[-targets:])
    measured = unseen.iloc[:, -1]
    errors = predict.answers.estimates[-1].values - measured
    assert np.sqrt(np.mean(errors**2)) < 0.9 * measured.std()
