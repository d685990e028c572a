from dataclasses import replace

import pytest
from PySide6.QtCore import Qt

from geoopt_gui.ground.panel import Panel
from geoopt_gui.ground.site import Site
from geoopt_gui.problems import ProblemError
from geoopt_gui.tables.reading import table_from_rows


def excluding(row):
    return lambda dataset: dataset.with_row_states([row], "wrong")


def test_slow_and_quick_edits_are_all_made_in_order(session, idle, make_project):
    session.start_on(make_project(trained=False))
    edits = session.table_edits
    for row, slow in ((1, True), (2, False), (3, True)):
        edits.apply(excluding(row), slow)

    def edit_again_during_the_third(dataset):
        if len(dataset.row_states) == 2:
            edits.then(lambda: edits.apply(excluding(4)))

    edits.applied.connect(edit_again_during_the_third)
    session.update(level=0.5)
    idle()
    assert (list(session.project.dataset.row_states), session.project.level) == ([1, 2, 3, 4], 0.5)


def test_an_edit_that_fails_takes_no_other_with_it(session, idle, make_project):
    def refuse(_dataset):
        raise ProblemError("refused", "No.")

    session.start_on(make_project(trained=False))
    session.table_edits.apply(refuse, slow=True)
    session.table_edits.apply(excluding(2))
    idle()
    assert list(session.project.dataset.row_states) == [2]


def test_undo_takes_back_an_edit_that_is_still_under_way(session, idle, make_project):
    session.start_on(make_project(trained=False))
    session.update(level=0.5)
    session.table_edits.apply(excluding(2), slow=True)
    session.undo()
    idle()
    assert (session.project.dataset.row_states, session.project.level) == ({}, 0.5)


@pytest.mark.parametrize("look", ["language_zh_CN", "appearance_dark"])
def test_one_history_covers_everything_and_outlasts_the_look(window, qtbot, make_project, look):
    session, trained = window.session, make_project()
    session.start_on(replace(trained, models=()), page="start")
    states = [session.project]
    for edit in (
        lambda: session.table_edits.apply(lambda old: old.with_role("b", role="ignored")),
        lambda: session.update(settings=trained.settings.adjusted(hidden=7)),
        lambda: session.edit(lambda project: project.with_model(trained.chosen)),
        lambda: session.update(site=Site((Panel("A"),))),
        lambda: session.update(new_cases=table_from_rows(["a", "b"], [[1.0, 2.0]])),
    ):
        edit()
        states.append(session.project)
    before = window.workspace
    window.menus.commands[look].trigger()
    qtbot.waitUntil(lambda: window.workspace is not before)
    for state in reversed(states[:-1]):
        window.workspace.heading.undo.click()
        assert session.project is state
    assert not session.modified and not window.workspace.heading.undo.isEnabled()
    for state in states[1:]:
        window.menus.commands["redo"].trigger()
        assert session.project is state


def test_a_typed_topology_outlasts_a_change_of_method(window, qtbot, make_project, type_into):
    session = window.session
    session.start_on(make_project(trained=False, hidden=8))
    page = window.page("train")
    nodes = page.panels.topology.nodes
    type_into(nodes, "11, 4")
    page.method.choose("gwo-bp")
    settings = session.project.settings
    assert (settings.method, settings.network.hidden) == ("gwo-bp", (11, 4))

    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    nodes.setFocus()
    for _step in range(2):
        qtbot.keyClick(window.windowHandle(), Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert (page.method.key, nodes.text()) == ("recommended", "8")


def test_undo_brings_back_a_loaded_batch(window, idle, make_project):
    session, batch = window.session, table_from_rows(["a", "b"], [[1.0, 2.0], [1.5, 1.0]])
    session.start_on(replace(make_project(), new_cases=batch))
    page = window.page("predict")
    idle()
    page.case.type_instead.click()
    assert len(page.answers.table.frame) == 1
    session.undo()
    idle()
    assert page.answers.table is batch and page.case.type_instead.isVisible()
