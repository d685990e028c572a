from dataclasses import replace

import pytest

from geoopt_gui.project.file import load_project
from geoopt_gui.tables.reading import table_from_rows
from geoopt_gui.ui import dialogs
from geoopt_gui.ui.page_list import PAGES

NEW_CASES = table_from_rows(["a", "b", "z"], [[1.2, 1.8, 3.2], [1.5, 1.1, 1.2]])


def names(session):
    return [model.name for model in session.project.models]


def cells(view, header):
    table = view.model()
    return [row[0] for row in view.cells(range(table.rowCount()), [view.headers.index(header)])]


@pytest.fixture
def page(window, idle, make_project):
    project = make_project(["y (m)"]).with_model(make_project(["y (m)"], hidden=1, seed=3).chosen)
    window.session.start_on(replace(project, new_cases=NEW_CASES))
    page = window.page("models")
    idle()
    return page


def test_training_adds_a_model_and_replaces_none(window, idle, make_project):
    window.session.start_on(first := make_project(["y (m)"]))
    window.workspace.train()
    idle()
    assert names(window.session) == ["Model 1", "Model 2"]
    assert window.session.project.models[0] is first.chosen


def test_models_stand_side_by_side_and_the_chosen_one_answers(window, page, idle):
    assert cells(page.scores, "Model") == ["Model 1", "Model 1 (2)"]
    assert cells(page.predictions, "Case") == ["1", "1", "2", "2"]
    values = cells(page.predictions, "Model's answer")
    assert values[0] != values[1]
    for place in (0, 1):
        window.page("models").list.selectRow(place)
        page.use.click()
        predict = window.page("predict")
        idle()
        assert list(predict.answers.estimates[0].values) == pytest.approx(values[place::2])


def test_renaming_and_deleting_can_be_undone(page, session, monkeypatch):
    typed, problems = iter(["Model 1", " 北区  模型 "]), []
    monkeypatch.setattr(dialogs, "ask_text", lambda *_texts: next(typed))
    session.reported.connect(problems.append)
    page.rename.click()
    page.rename.click()
    assert (names(session), problems[0].code) == (["Model 1", "北区 模型"], "bad-name")
    page.delete.click()
    assert (names(session), session.project.chosen.name) == (["Model 1"], "Model 1")
    session.undo()
    assert session.project.chosen.name == "北区 模型"


def test_a_handed_over_model_answers_alone_on_every_page(window, page, idle, user, tmp_path):
    session, path, expected = window.session, tmp_path / "m.geoopt", cells(page.predictions, "To")
    user.answers.append("save")
    user.files.append(path)
    page.hand_over.click()
    idle()
    assert "It keeps each column's name" in user.questions[0]
    alone = load_project(path)
    assert (alone.dataset, alone.source, alone.new_cases, len(alone.model.cases)) == (
        (None, "", None, 0)
    )
    problems = []
    session.reported.connect(problems.append)
    session.start_on(replace(alone, new_cases=NEW_CASES))
    for key in PAGES:
        window.page(key)
        idle()
    assert list(window.page("predict").answers.estimates[0].high) == pytest.approx(expected[1::2])
    for command, name in (("workbook", "a.xlsx"), ("report", "a.docx")):
        user.files.append(tmp_path / name)
        window.menus.commands[command].trigger()
        idle()
        assert (tmp_path / name).exists()
    assert not problems

    user.files.append(path)
    window.page("models").add.click()
    idle()
    assert names(session) == ["Model 1 (2)", "Model 1 (2) (2)"]
