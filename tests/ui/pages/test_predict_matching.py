from PySide6.QtCore import Qt

from geoopt_gui.project.file import load_project, save_project


def test_other_headers_get_a_matching_step(window, make_project, idle, qtbot, tmp_path):
    session, path = window.session, tmp_path / "new.csv"
    session.start_on(make_project(targets=["y (m)"], folds=0))
    path.write_text("Chainage,b,first,z\n12050,1.5,1.2,2\n12100,1.1,1.8,1.3\n", encoding="utf-8")
    page = window.page("predict")
    page.open_dropped(path)
    idle()
    card = page.matching
    assert card.use.isVisible() and not card.use.isEnabled() and page.answers.prediction is None
    card.form.choices["a"].choose("first")
    qtbot.mouseClick(card.use, Qt.MouseButton.LeftButton)
    idle()
    assert "a ← first" in card.summary.text() and not card.use.isVisible()
    assert page.answers.values.matrix(page.answers.predictor.inputs)[:, 0].tolist() == [1.2, 1.8]
    assert page.latest.result.columns["Chainage"].tolist() == [12050, 12100]
    save_project(session.project, tmp_path / "p.geoopt")
    assert load_project(tmp_path / "p.geoopt").matches == {"a": "first"}
    session.undo()
    idle()
    assert card.use.isVisible() and page.answers.prediction is None
