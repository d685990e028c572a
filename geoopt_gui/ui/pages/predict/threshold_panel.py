"""Viewing and editing the figures behind a study's classical check."""

from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QWidget

from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError
from geoopt_gui.studies.thresholds import Rows, Thresholds, ThresholdTable
from geoopt_gui.ui.forms import as_text, typed_number
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets.controls import Choice, button
from geoopt_gui.ui.widgets.layout import STRETCH, column, row
from geoopt_gui.ui.widgets.notices import Notice
from geoopt_gui.ui.widgets.table_view import TableView
from geoopt_gui.ui.widgets.text import label


def set_figures(session: Session, key: str, rows: Rows | None) -> None:
    """None takes the user's own figures for that table away."""
    others = {each: it for each, it in session.project.thresholds.items() if each != key}
    session.update(thresholds=others if rows is None else others | {key: rows})


class ThresholdPanel(QWidget):
    """One threshold table at a time, to type over."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: tuple[tuple[ThresholdTable, ...], Thresholds] = (), {}
        self.choice, self.note, self.error = Choice(), label(role="muted"), Notice()
        self.restore = button(_("Restore the shipped figures"), self._restore)
        self.cells = QStandardItemModel(self)
        self._view = TableView()
        self._view.setModel(self.cells)
        hint = label(_("Type over a figure to change it. Changes are saved with the project."))
        side = column(self.choice, self.note, hint, self.restore, STRETCH, gap=6)
        self.setLayout(row((side, 1), (column(self.error, self._view, gap=4), 2)))
        self.choice.chosen.connect(self._show_table)
        self.cells.itemChanged.connect(self._take_edit)

    def show_tables(self, tables: tuple[ThresholdTable, ...], edits: Thresholds) -> None:
        if (tables, edits) != self._shown:
            self._shown = tables, edits
            self.choice.set_options({table: _(table.title) for table in tables})
            if tables:
                self._show_table()

    def _show_table(self) -> None:
        table, edits = self.choice.key, self._session.project.thresholds
        self.cells.clear()
        for figures in table.figures(edits).tolist():
            self.cells.appendRow([QStandardItem(as_text(figure)) for figure in figures])
        self.cells.setHorizontalHeaderLabels([_(title) for title in table.column_titles])
        self.cells.setVerticalHeaderLabels([_(title) for title in table.row_titles])
        self._view.horizontalHeader().setMinimumSectionSize(56)
        self._view.resizeColumnsToContents()
        self._show_state(table)

    def _show_state(self, table: ThresholdTable) -> None:
        is_edited = table.key in self._session.project.thresholds
        self.note.setText(_("These are your own figures.") if is_edited else _(table.note))
        self.restore.setEnabled(is_edited)
        self.error.say("")

    def _take_edit(self) -> None:
        """Figures that break the table's rule stay in view, to be mended by further edits."""
        table, cells = self.choice.key, self.cells
        places = range(cells.columnCount())
        try:
            rows = tuple(
                tuple(float(typed_number(cells.item(at, place).text())) for place in places)
                for at in range(cells.rowCount())
            )
            table.checked(rows)
        except ProblemError as error:
            text = _("{problem} The earlier figures still apply.").format(problem=error)
            self.error.say(text, "error")
            self.restore.setEnabled(True)
            return
        self._shown = self._shown[0], self._session.project.thresholds | {table.key: rows}
        self._session.update(thresholds=self._shown[1])
        self._show_state(table)

    def _restore(self) -> None:
        set_figures(self._session, self.choice.key.key, None)
        self._show_table()
