import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextDocumentFragment

from geoopt_gui.ui.widgets import symbols, table_view
from geoopt_gui.ui.widgets.table import FrameView
from geoopt_gui.views.numbers import number


@pytest.fixture
def view():
    view = FrameView()
    view.set_frame(
        pd.DataFrame({"name": ["=1+1", "<b>x</b>", "a\tb"], "q": [-0.123456, np.nan, 2.0]})
    )
    return view


def test_numbers_line_up_and_text_stays_text(view):
    model = view.model()
    assert [model.index(row, 1).data() for row in range(3)] == ["-0.123", "", "2.000"]
    tip = model.index(1, 0).data(Qt.ItemDataRole.ToolTipRole)
    assert QTextDocumentFragment.fromHtml(tip).toPlainText() == "<b>x</b>"


def test_only_a_column_that_names_inputs_draws_subscripts(view, monkeypatch):
    drawn = set()
    monkeypatch.setattr(
        symbols, "draw_typeset", lambda *place_and_text: drawn.add(place_and_text[-1])
    )
    view.set_frame({"Input": ["σθ (MPa)", "H"], "Ground": ["Wet", "D1"]})
    view.typeset_column(0)
    view.grab()
    assert drawn == {"σθ (MPa)"} and view.model().index(0, 0).data() == "σθ (MPa)"


def test_the_whole_table_copies_with_headers_full_numbers_and_no_formula(qapp, view):
    view.copy_selection()
    assert qapp.clipboard().text() == 'name\tq\n\'=1+1\t-0.123456\n<b>x</b>\t\n"a\tb"\t2.0\n'


def test_a_long_copy_takes_turns_and_keeps_to_the_table_as_it_was(qtbot, qapp, view, monkeypatch):
    monkeypatch.setattr(table_view, "COPYING_TURN_SECONDS", -1)
    view.set_frame({"n": [1, 2, 3]})
    view.copy_all()
    assert qapp.clipboard().text() == ""
    view.set_frame({"m": [4]})
    qtbot.waitUntil(lambda: qapp.clipboard().text() == "n\n1\n2\n3\n")


def test_a_selection_copies_by_itself(qapp, view):
    view.selectRow(1)
    view.copy_selection()
    assert qapp.clipboard().text() == "<b>x</b>\t\n"


@pytest.mark.parametrize(
    ("value", "text"), [(0.123456, "0.1235"), (123456.7, "123457"), (-0.0, "0"), (np.nan, "")]
)
def test_number(value, text):
    assert number(value) == text


@pytest.fixture
def wells(qtbot):
    view = FrameView()
    qtbot.addWidget(view)
    view.set_frame({"well": ["P10", "P2", None, "p1"], "F": np.array([1.304, np.nan, 0.9, 2])})
    view.setSelectionBehavior(FrameView.SelectionBehavior.SelectRows)
    view.show()
    yield view
    view.hide()


def test_a_click_sorts_and_callers_keep_their_row_numbers(qtbot, qapp, wells):
    def click(column):
        header = wells.horizontalHeader()
        place = QPoint(header.sectionViewportPosition(column) + 20, 8)
        qtbot.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=place)
        return wells.shown_rows.tolist()

    wells.selectRow(3)
    assert click(0) == [3, 1, 0, 2]
    assert [click(1), click(1), click(1), click(1)][:3] == [
        [2, 0, 3, 1],
        [3, 0, 2, 1],
        [0, 1, 2, 3],
    ]
    assert (wells.current_row(), wells.selected_rows()) == (3, [3])
    with qtbot.waitSignal(wells.row_chosen) as chosen:
        wells.setCurrentIndex(wells.model().index(0, 0))
    assert chosen.args == [2]
    wells.set_filter(1, ">1")
    wells.copy_all()
    assert qapp.clipboard().text() == "well\tF\nP10\t1.304\np1\t2.0\n"
    assert wells.selected_rows() == []
    wells.set_frame({"other": [5, 4]})
    assert wells.shown_rows.tolist() == [0, 1]


@pytest.mark.parametrize(
    ("column", "wanted", "rows"),
    [
        (0, "P1", [0, 3]),
        (0, "=p1", [3]),
        (0, "!*", [2]),
        (1, "＜１", [2]),
        (1, "1.30", [0]),
        (1, "0.9..1.5", [0, 2]),
        (1, "!>=2", [0, 1, 2]),
        (1, "(", []),
    ],
)
def test_filters(wells, column, wanted, rows):
    wells.set_filter(column, wanted)
    assert wells.shown_rows.tolist() == rows
    wells.show_all.trigger()
    assert wells.model().rowCount() == 4
