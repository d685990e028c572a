import pytest
from PySide6.QtCore import Qt

from geoopt_gui.network import TRAINERS
from geoopt_gui.studies import STUDIES
from geoopt_gui.swarm import OPTIMISERS


@pytest.fixture
def page(window, make_project):
    window.session.start_on(make_project(trained=False))
    return window.page("train")


def test_with_no_usable_table_it_says_what_to_do(window, session, make_project):
    page = window.page("train")
    assert page.empty.isVisible()
    dataset = make_project(targets=["z"], trained=False).dataset
    session.update(dataset=dataset.with_role("z", role="ignored"))
    assert page.blocked.isVisible() and "target" in page.blocked.text.text()


def test_too_few_rows_are_refused_before_train_is_pressed(page, session):
    session.table_edits.apply(lambda dataset: dataset.with_row_states(range(9, 31), "wrong"))
    assert page.blocked.isVisible() and "there are 8" in page.blocked.text.text()
    assert page.blocked.buttons[1].isVisible()


def test_a_slow_edit_does_not_wait_for_training_or_reach_the_next_project(
    qtbot, page, session, idle, make_project
):
    session.update(settings=session.project.settings.adjusted(iterations=10_000))
    page.train()
    session.table_edits.apply(lambda dataset: dataset.with_row_states([1], "wrong"), slow=True)
    qtbot.waitUntil(lambda: session.project.dataset.row_states == {1: "wrong"})
    assert page.training
    session.table_edits.apply(lambda dataset: dataset.with_row_states([2], "wrong"), slow=True)
    other = make_project(trained=False)
    session.start_on(other)
    idle()
    assert session.project is other


def test_any_swarm_pairs_with_any_bp_stage_but_one_of_them_is_needed(page, session):
    for panel, section, kinds in (
        (page.panels.swarm, "swarm", OPTIMISERS),
        (page.panels.bp, "bp", TRAINERS),
    ):
        for key, kind in kinds.items():
            panel.kind.choose(key)
            assert type(getattr(session.project.settings, section)) is kind
            assert list(panel.form.editors) == list(kind.declarations())
    page.panels.swarm.kind.choose("none")
    page.panels.bp.kind.choose("none")
    assert session.project.settings.bp and page.panels.bp.error.isVisible()


def test_each_target_can_have_its_own_layers(page, session, type_into):
    topology = page.panels.topology
    type_into(topology.nodes, "6")
    topology.target.choose("z")
    topology.layers.choose(2)
    network = session.project.settings.network
    assert (network.widths_for("y (m)"), network.widths_for("z")) == ((6,), (6, 6))
    assert topology.weights.text() == f"2-6-6-1: {3 * 6 + 7 * 6 + 7} weights for 30 rows"
    topology.form.editors["joint"].click()
    assert topology.drawing.widths == (2, 6, 2)
    assert "2n + 1 = 5" in topology.hints.text() and "= 39" in topology.hints.text()


def test_a_mistake_blocks_training(page, session, type_into):
    type_into(page.panels.topology.nodes, "0")
    page.train_button.click()
    assert (session.busy, page.problems.codes) == (False, ["bad-setting"])
    assert "Hidden nodes" in page.problems.problems[0].message
    page.reset.click()
    assert not page.panels.mistakes


@pytest.mark.parametrize(
    ("study", "shape"), [("rockburst", "3-9-4: 76 "), ("seismic", "4-10-2: 72 ")]
)
def test_as_published_gives_the_papers_network(window, session, idle, study, shape):
    session.open_file(STUDIES[study].sample_path, study)
    idle()
    page, own = window.page("train"), session.project.dataset
    page.method.choose("published")
    idle()
    assert page.method.key == "published"
    assert page.panels.topology.weights.text().startswith(shape)
    page.method.choose("recommended")
    assert session.project.dataset is own


def test_tab_follows_the_layout_after_a_form_is_rebuilt(qtbot, window, page):
    page.panels.swarm.kind.choose("gwo")
    window.activateWindow()
    page.panels.swarm.kind.setFocus()
    form = page.panels.swarm.form
    qtbot.waitUntil(form.editors["population"].isVisible)
    for stop in (
        *map(form.editors.get, ["population", "iterations"]),
        form.fold.toggle,
        page.panels.bp.kind,
    ):
        qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Tab)
        assert window.focusWidget() is stop


def test_stop_keeps_the_previous_model(qtbot, window, page, session, idle, type_into):
    page.train_button.click()
    idle()
    model = session.project.model
    assert model and not window.workspace.heading.out_of_date.isVisible()
    type_into(page.panels.swarm.form.editors["iterations"], "100000")
    page.train_button.click()
    qtbot.waitUntil(lambda: window.status.text.text().endswith("swarm search"))
    window.status.stop.click()
    assert (session.busy, session.project.model, page.problems.codes) == (False, model, ["stopped"])
    assert window.workspace.heading.out_of_date.isVisible() and page.train_button.isEnabled()


def test_divergence_is_reported_and_gives_no_model(page, session, idle, type_into):
    page.method.choose("bp")
    type_into(page.panels.bp.form.editors["rate"], "10")
    page.train_button.click()
    idle()
    assert (page.problems.codes, session.project.model) == (["diverged"], None)
