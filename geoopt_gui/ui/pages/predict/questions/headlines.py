"""A question's answers in large type."""

from collections.abc import Sequence

from PySide6.QtCore import Qt

from geoopt_gui.ui.widgets.layout import Card, clear, column, row
from geoopt_gui.ui.widgets.symbols import symbol_label
from geoopt_gui.ui.widgets.text import label, restyle, tooltip
from geoopt_gui.views.questions.case import Headline

# In pixels of ordinary type.
WIDEST_IN_LARGE_TYPE = 112


class Headlines(Card):
    """Answers side by side. One that is in doubt is in the colour of warnings, and says why."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: Sequence[Headline] = ()
        self._row = row(gap=14)
        self.body.addLayout(self._row)
        self.body.setContentsMargins(14, 6, 14, 6)
        self.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + 48)

    def show_lines(self, lines: Sequence[Headline]) -> None:
        self.lines = lines
        clear(self._row)
        for line in lines:
            is_short = self.fontMetrics().horizontalAdvance(line.text) <= WIDEST_IN_LARGE_TYPE
            value = symbol_label(line.text, "value" if is_short else "heading")
            value.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            value.setToolTip(tooltip(line.title))
            restyle(value, "disputed", bool(line.doubt))
            parts = label(line.title, "muted"), (value, 1), label(line.doubt, "warning")
            self._row.addLayout(column(*parts, gap=0), 1)
