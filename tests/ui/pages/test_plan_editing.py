import ezdxf
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QApplication

import geoopt_gui as geo
from geoopt_gui.ground.panel import Panel
from geoopt_gui.ground.site import Site
from geoopt_gui.ui.pages.ground.assessor import Assessor
from geoopt_gui.ui.pages.ground.faces_model import KEYS
from geoopt_gui.ui.widgets.notices import Notice


@pytest.fixture
def page(window, monkeypatch):
    monkeypatch.setattr(Assessor, "want", lambda *_request: None)
    return window.page("ground")


@pytest.fixture
def drawing(tmp_path):
    document = ezdxf.new()
    space = document.modelspace()
    for layer, name, bottom in [
        ("9煤工作面", "9301", 30),
        ("3煤工作面", "3301", 0),
        ("3煤工作面", "3302", 220),
        ("3煤工作面", "3303", 440),
        ("Layer7", "", 700),
    ]:
        corners = [(0, bottom), (800, bottom), (800, bottom + 200), (0, bottom + 200)]
        space.add_lwpolyline(corners, close=True, dxfattribs={"layer": layer})
        space.add_text(name, dxfattribs={"layer": layer, "insert": (400, bottom + 100)})
    space.add_line((0, -500), (900, -500), {"layer": "3煤工作面"})
    document.saveas(tmp_path / "plan.dxf")
    return tmp_path / "plan.dxf"


def values(page, key):
    return [it.value(key) for it in page.faces.model.panels]


def click(qtbot, table, row, column, modifier=Qt.KeyboardModifier.NoModifier):
    place = table.visualRect(table.model().index(row, column)).center()
    qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, modifier, place)


def paste(page, text):
    QApplication.clipboard().setText(text)
    page.faces.buttons[0].click()


def test_a_drawing_is_never_read_as_a_table(window, session, idle, drawing):
    window.page("start")
    session.open_file(drawing)
    idle()
    assert window.workspace.current == "ground" and session.project.dataset is None
    picker = window.page("ground").plan.picker
    assert picker.chosen
    picker.reject()
    with pytest.raises(geo.ProblemError, match="is a drawing"):
        geo.read_table(drawing)


def test_from_a_drawing_to_a_filled_table_of_faces(page, qtbot, idle, user, drawing):
    page.plan.open_drawing(drawing)
    idle()
    picker = page.plan.picker
    (notice,) = picker.notices.findChildren(Notice)
    assert "close no outline" in notice.text
    click(qtbot, picker.layers, 2, 1)
    picker.layers.indexWidget(picker.layers.currentIndex()).choose("buildings")
    idle()
    inside = picker.plot.mapFromScene(picker.plot.plotItem.vb.mapViewToScene(QPointF(100, 540)))
    qtbot.mouseClick(picker.plot.viewport(), Qt.MouseButton.LeftButton, pos=inside)
    picker.add.click()
    assert page.faces.isVisible() and "open-polylines" in page.messages.codes
    assert page.plan.site.buildings.names == ("Layer7 1",)
    assert values(page, "name") == ["3301", "3302", "9301"]

    table, thickness = page.faces.table, KEYS.index("thickness")
    assert table.model().index(0, thickness).data() == "3 ?"
    click(qtbot, table, 0, thickness)
    click(qtbot, table, 1, thickness, Qt.KeyboardModifier.ShiftModifier)
    table.edit(table.currentIndex())
    editor = table.indexWidget(table.currentIndex())
    qtbot.keyClicks(editor, "250 cm")
    qtbot.keyClick(editor, Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: values(page, "thickness") == [2.5, 2.5, 3])

    paste(page, "工作面\t倾角\t采深\r\n9301工作面\t8°30′\t480\r\n3301\t8\t385\r\n3399\t1\t1\r\n")
    assert (values(page, "depth"), values(page, "dip")) == ([385, 400, 480], [8, 0, 8.5])
    assert "3399" in page.faces.status.text()
    click(qtbot, table, 1, KEYS.index("q"))
    paste(page, "0.6\t0.25\n0.7\tabout right\n")
    assert "9301" in page.faces.status.text() and values(page, "q") == [0.75] * 3
    paste(page, "0.6\t0.25\n0.7\t0.35\n")
    assert values(page, "b") == [0.3, 0.25, 0.35]

    table.copy_all()
    paste(page, QApplication.clipboard().text())
    assert ["q" in it for it in values(page, "stand_ins")] == [True, False, False]

    user.answers.append("replace")
    page.plan.open_drawing(drawing)
    idle()
    qtbot.keyClick(page.plan.picker, Qt.Key.Key_Return)
    assert values(page, "depth") == [385, 400, 400, 480]
    assert ["depth" in it for it in values(page, "stand_ins")] == [False, True, True, False]


def test_the_form_marks_stand_ins_until_they_are_typed(page, qtbot):
    page.plan.add_panel()
    editors = page.editor.forms["seam"].editors
    assert editors["depth"].property("standIn") and page.editor.confirm.isVisible()
    for key, text in (("depth", "400"), ("dip", "10")):
        editors[key].selectAll()
        qtbot.keyClicks(editors[key], text)
        qtbot.keyClick(editors[key], Qt.Key.Key_Return)
    qtbot.keyClick(editors["thickness"], Qt.Key.Key_Return)
    marked = [key for key, editor in editors.items() if editor.property("standIn")]
    assert marked == ["thickness", "strike_azimuth"]
    assert page.editor.panel.parameters.theta == 84
    page.editor.confirm.click()
    assert not page.editor.panel.stand_ins


def test_corners_with_depths_and_face_positions_are_typed_as_lines(page, session, qtbot):
    session.update(site=Site((Panel("A", ((0, 0), (9, 0), (9, 9))),)))
    typed = "0 0 400\n0\t800\t400\n200, 800, 300\n200 0 300"
    page.editor.corners.setPlainText(typed)
    qtbot.waitUntil(lambda: page.editor.panel.seam.depth == 350)
    assert (page.editor.panel.seam.dip, page.editor.panel.seam.strike_azimuth) == (26.57, 90)
    assert page.editor.corners.toPlainText() == typed
    page.editor.positions.setPlainText("4 Mar 2025 120\n2025/4/30\t0.3 km")
    page.editor.positions.edited.emit()
    assert [(it.day.day, it.distance) for it in page.editor.panel.positions] == [
        (4, 120),
        (30, 300),
    ]
