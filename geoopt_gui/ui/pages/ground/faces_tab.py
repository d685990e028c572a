"""All faces in one table, to type in and to paste into."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from geoopt_gui.ground.imports.panels.edits import (
    pasted_cells,
    pasted_table,
    with_cells,
    with_pasted_table,
)
from geoopt_gui.ground.site import Site
from geoopt_gui.i18n import _, prose
from geoopt_gui.problems import ProblemError
from geoopt_gui.ui.pages.ground.faces_model import KEYS, FacesModel
from geoopt_gui.ui.pages.ground.inputs import CHOICES, ChoiceCells
from geoopt_gui.ui.pages.ground.plan import OpenSite
from geoopt_gui.ui.widgets.controls import button
from geoopt_gui.ui.widgets.layout import STRETCH, column, row
from geoopt_gui.ui.widgets.table_view import Index, TableView
from geoopt_gui.ui.widgets.text import label, restyle

Cell = tuple[int, int]


class _FacesView(TableView):
    """Stand-ins copy as empty cells, so that they cannot come back from Excel as given values."""

    def __init__(self) -> None:
        super().__init__()
        self.faces = FacesModel(self)
        self.setModel(self.faces)
        self.setItemDelegate(ChoiceCells(self))
        self.setTabKeyNavigation(True)
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.horizontalHeader().setSortIndicatorClearable(True)
        self.horizontalHeader().setResizeContentsPrecision(8)
        self.setSortingEnabled(True)

    def cells(self, rows: Sequence[int], columns: Sequence[int]) -> Iterable[Sequence[object]]:
        faces = self.faces
        return [
            ["" if faces.is_stand_in(row, at) else faces.text(row, at) for at in columns]
            for row in rows
        ]


class FacesTab(QWidget):
    """The table of faces with its commands. `selected` gives the place of a panel in the plan."""

    selected = Signal(int)

    def __init__(self, plan: OpenSite) -> None:
        super().__init__()
        self.plan, self.table = plan, _FacesView()
        self.model = self.table.faces
        self.model.typed.connect(self._take_typed)
        self.table.clicked.connect(self._open_choice)
        self.filter = QLineEdit(
            placeholderText=_("Filter by name or seam"), clearButtonEnabled=True
        )
        self.filter.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 28)
        self.filter.textChanged.connect(self.model.set_filter)
        self.status = label(role="muted")
        self.status.setFixedHeight(2 * self.fontMetrics().height() + 4)
        self.status.setAlignment(Qt.AlignmentFlag.AlignTop)
        commands = (
            (_("Paste"), self.paste, QKeySequence.StandardKey.Paste),
            (_("Fill down"), self.fill_down, "Ctrl+D"),
            (_("Confirm stand-ins"), self.confirm, ""),
            (_("Remove faces"), self.remove, ""),
            (_("Clear"), self.clear, QKeySequence.StandardKey.Delete),
        )
        for text, act, keys in commands:
            action = QAction(text, self.table, shortcut=QKeySequence(keys))
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            action.triggered.connect(act)
            self.table.addAction(action)
        self.buttons = [button(text, act) for text, act, _keys in commands[:-1]]
        bar = row(*self.buttons, STRETCH, self.filter, gap=6)
        self.setLayout(column(bar, (self.table, 1), self.status, gap=6))
        self._shown: tuple[object, ...] = ()

    def refresh(self) -> None:
        panels = self.plan.site.panels
        if panels == self._shown or not self.isVisible():
            return
        current = self.table.currentIndex()
        cursor = self.model.panels[current.row()].id if current.isValid() else None
        is_new, self._shown = len(panels) != len(self._shown), panels
        self.model.show_panels(panels)
        ids = [it.id for it in self.model.panels]
        if cursor in ids and not self.table.currentIndex().isValid():
            self.table.setCurrentIndex(self.model.index(ids.index(cursor), current.column()))
        if is_new:
            self.table.resizeColumnsToContents()
        hint = _(
            "Type into all selected cells of a column at once, or paste from Excel. Cells pasted "
            "with their headers find their faces by name."
        )
        if count := sum(key in KEYS for it in panels for key in it.stand_ins):
            hint = prose([_("Stand-ins (marked ?): {count}.").format(count=count), hint])
        self._say(hint, "muted")

    def showEvent(self, event: object) -> None:
        self.refresh()

    def hideEvent(self, event: object) -> None:
        """The map then opens on the face that the cursor was in."""
        panels, current = self.plan.site.panels, self.table.currentIndex()
        if current.isValid() and (panel := self.model.panels[current.row()]) in panels:
            self.selected.emit(panels.index(panel))

    def paste(self) -> None:
        self._reporting(lambda: self._paste(QApplication.clipboard().text()))

    def fill_down(self) -> None:
        """The top selected cell of each column goes into those below it."""
        cells = self._selected()
        tops = {at: row for row, at in reversed(cells)}
        self._put({(row, at): self.model.text(tops[at], at) for row, at in cells})

    def clear(self) -> None:
        self._put(dict.fromkeys(self._selected(), ""))

    def confirm(self) -> None:
        """The selected stand-ins become their panels' own values."""
        cells = set(self._selected())
        if not any(self.model.is_stand_in(*cell) for cell in cells):
            self._say(_("Select the cells with ? whose values are right."), "warning")
            return
        self.plan.put_panels(
            panel.confirming([key for at, key in enumerate(KEYS) if (place, at) in cells])
            for place, panel in enumerate(self.model.panels)
        )

    def remove(self) -> None:
        if rows := self.table.selected_rows():
            self.plan.remove_panels([self.model.panels[row] for row in rows])

    def _paste(self, text: str) -> None:
        if table := pasted_table(text):
            panels, problems, are_new = with_pasted_table(self.plan.site.panels, table)
            if are_new:
                self.plan.take(Site(panels), {"panels": problems})
            else:
                self.plan.put_panels(panels, problems)
            if missed := [it for it in problems if it.code in ("unknown-panel", "unused-columns")]:
                self._say(prose(it.message for it in missed), "warning")
            return
        block, selected = pasted_cells(text), self._selected()
        if not block or not selected:
            message = _(
                "Copy some cells in Excel, and click the cell here where they should start."
            )
            raise ProblemError("nothing-to-paste", message)
        top, left = selected[0]
        if len(block) == 1 and len(block[0]) == 1:
            self._put(dict.fromkeys(selected, block[0][0]))
        elif top + len(block) > len(self.model.panels) or left + len(block[0]) > len(KEYS):
            message = _(
                "{rows} rows of {columns} cells do not fit from this cell on. To add faces, copy "
                "their headers and coordinates too."
            )
            raise ProblemError("too-large", message.format(rows=len(block), columns=len(block[0])))
        else:
            self._put(
                {
                    (row, at): cell
                    for row, cells in enumerate(block, top)
                    for at, cell in enumerate(cells, left)
                }
            )

    def _selected(self) -> list[Cell]:
        return sorted((it.row(), it.column()) for it in self.table.selectedIndexes())

    def _take_typed(self, row: int, at: int, text: str) -> None:
        others = [cell for cell in self._selected() if cell[1] == at and KEYS[at] != "name"]
        self._put(dict.fromkeys(others if (row, at) in others else [(row, at)], text))

    def _put(self, texts: Mapping[Cell, str]) -> None:
        """All of the cells, or none if one cannot be read."""
        typed: dict[int, dict[str, str]] = {}
        for (place, at), text in texts.items():
            typed.setdefault(place, {})[KEYS[at]] = text
        edits = {self.model.panels[place]: cells for place, cells in typed.items()}
        if edits:
            self._reporting(lambda: self.plan.put_panels(with_cells(edits)))

    def _reporting(self, change: Callable[[], None]) -> None:
        try:
            change()
        except ProblemError as error:
            self._say(_("Nothing was changed. {cause}").format(cause=error), "error")

    def _say(self, text: str, role: str) -> None:
        self.status.setText(text)
        restyle(self.status, "role", role)

    def _open_choice(self, index: Index) -> None:
        if index.data(CHOICES) and len(self.table.selectedIndexes()) == 1:
            self.table.edit(index)
