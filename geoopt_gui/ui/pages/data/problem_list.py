"""Problems by kind, worst first. A click goes to the cell, and opens the others of its kind."""

from collections.abc import Iterable
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem

from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem
from geoopt_gui.ui.theme import colours, icon
from geoopt_gui.ui.widgets.layout import Card
from geoopt_gui.ui.widgets.notices import Notice
from geoopt_gui.ui.widgets.table_view import ROOT, Index, Role
from geoopt_gui.ui.widgets.text import label
from geoopt_gui.views.problems import SEVERITIES, ProblemGroup, described, grouped

SCROLL_BAR_ROOM, ICON_ROOM = 22, 34


class _ProblemModel(QAbstractListModel):
    """A line for each kind of problem, and under the open kind a line for each of its others."""

    def __init__(self, parent: QListView) -> None:
        super().__init__(parent)
        self.lines: list[tuple[ProblemGroup, Problem]] = []
        self.open: ProblemGroup | None = None
        self._icons = {name: icon(name, getattr(colours(), name)) for name in SEVERITIES}
        self._further = icon("right", colours().faint)

    def show(self, groups: list[ProblemGroup]) -> None:
        self.beginResetModel()
        self.lines, self.open = [(group, group.first) for group in groups], None
        self.endResetModel()

    def toggle(self, group: ProblemGroup) -> None:
        closed, self.open = self.open, None if group is self.open else group
        if closed and len(closed.problems) > 1:
            start = self._line_of(closed) + 1
            self.beginRemoveRows(ROOT, start, start + len(closed.problems) - 2)
            del self.lines[start : start + len(closed.problems) - 1]
            self.endRemoveRows()
        if self.open and len(group.problems) > 1:
            start = self._line_of(group) + 1
            self.beginInsertRows(ROOT, start, start + len(group.problems) - 2)
            self.lines[start:start] = [(group, problem) for problem in group.problems[1:]]
            self.endInsertRows()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.lines)

    def data(self, index: Index, role: int = 0) -> Any:
        group, problem = self.lines[index.row()]
        if role == Role.DisplayRole:
            return group.headline if problem is group.first else described(problem)
        if role == Role.DecorationRole:
            return self._icons[problem.severity] if problem is group.first else self._further
        return None

    def _line_of(self, group: ProblemGroup) -> int:
        return next(line for line, (each, _problem) in enumerate(self.lines) if each is group)


class _WrappingDelegate(QStyledItemDelegate):
    """Wrapped text at its full height. Qt's own estimate can cut off the last line."""

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        width = option.widget.width() - SCROLL_BAR_ROOM
        box = QRect(0, 0, width - ICON_ROOM, 0)
        text = option.fontMetrics.boundingRect(box, Qt.TextFlag.TextWordWrap, index.data())
        return QSize(width, text.height() + 4)


class ProblemList(Card):
    """The problems of a table, under a count of them."""

    picked = Signal(Problem)

    def __init__(self) -> None:
        super().__init__()
        self.groups: list[ProblemGroup] = []
        self.title = label("", "heading")
        self.view = QListView(wordWrap=True, spacing=3, batchSize=20)
        self._model = _ProblemModel(self.view)
        self._all_clear = Notice()
        self.view.setModel(self._model)
        self.view.setItemDelegate(_WrappingDelegate(self.view))
        self.view.setLayoutMode(QListView.LayoutMode.Batched)
        self.view.setResizeMode(QListView.ResizeMode.Adjust)
        self.view.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.view.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.view.setMinimumHeight(60)
        self.view.setIconSize(QSize(16, 16))
        self.view.clicked.connect(self._pick)
        self.view.activated.connect(self._pick)
        self.body.addWidget(self.title)
        self.body.addWidget(self._all_clear)
        self.body.addWidget(self.view, 1)
        self.body.addStretch()

    def show_problems(self, problems: Iterable[Problem]) -> None:
        if (groups := grouped(problems)) != self.groups:
            self.groups = groups
            self._model.show(groups)
        notices = sum(group.count for group in groups if group.first.severity == "notice")
        serious = sum(group.count for group in groups) - notices
        counts = _("Problems: {serious}. Notices: {notices}.")
        self.title.setText(
            counts.format(serious=serious, notices=notices) if groups else _("Checks")
        )
        self._all_clear.say("" if groups else _("No problems were found."), "good")
        self.view.setVisible(bool(groups))

    def _pick(self, index: QModelIndex) -> None:
        group, problem = self._model.lines[index.row()]
        if problem is group.first:
            self._model.toggle(group)
        self.picked.emit(problem)
