"""Saying which of a table's columns is which input."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from geoopt_gui.dataset.new_cases import Matching
from geoopt_gui.i18n import _, name_list
from geoopt_gui.ui.plots.plot import shortened
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets.controls import Choice, button
from geoopt_gui.ui.widgets.layout import Card, clear, holder, row
from geoopt_gui.ui.widgets.text import label, tooltip

CHOICE_WIDTH, LONGEST_NAME = 190, 36


class MatchingForm(QWidget):
    """A list of the table's columns for each input. `changed` tells whether it is complete."""

    changed = Signal(bool)

    def __init__(self, pairs_per_line: int = 1) -> None:
        super().__init__()
        self.choices: dict[str, Choice] = {}
        self._pairs_per_line = pairs_per_line
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(12)
        self._grid.setColumnStretch(2 * pairs_per_line, 1)

    @property
    def matches(self) -> dict[str, str]:
        return {name: it.key for name, it in self.choices.items() if it.key is not None}

    def show_matching(self, matching: Matching) -> None:
        clear(self._grid)
        self.choices = {}
        options = {it: shortened(it, LONGEST_NAME) for it in matching.headers}
        for place, (name, title) in enumerate(matching.titles.items()):
            choice = self.choices[name] = Choice(options | {"": _("None of them")})
            choice.setPlaceholderText(_("Choose a column"))
            choice.setFixedWidth(CHOICE_WIDTH)
            choice.setCurrentIndex(-1)
            choice.set_key(matching.proposed.get(name))
            choice.chosen.connect(lambda header, name=name: self._choose(name, header))
            line, pair = divmod(place, self._pairs_per_line)
            title_label = label(shortened(title, LONGEST_NAME), wrap=False)
            self._grid.addWidget(title_label, line, 2 * pair, Qt.AlignmentFlag.AlignRight)
            self._grid.addWidget(choice, line, 2 * pair + 1)
        self.changed.emit(len(self.matches) == len(self.choices))

    def _choose(self, name: str, header: str) -> None:
        """A column can be only one input."""
        for other, choice in self.choices.items():
            if header and other != name and choice.key == header:
                choice.setCurrentIndex(-1)
        self.changed.emit(len(self.matches) == len(self.choices))


class MatchingCard(Card):
    """The matching step of new cases. Once it is settled, it shrinks to a line."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._matching: Matching | None = None
        self.form = MatchingForm(pairs_per_line=2)
        self.use = button(_("Use these columns"), self._use, "primary")
        self.change = button(_("Change"), lambda: self._set_open(True), "link")
        self.summary = label("", "muted", wrap=False)
        self._question = label(_("Which column holds each of these inputs?"), "heading", wrap=False)
        self._note = label(
            _("Check the suggestions. With “None of them”, the answers go without that input."),
            "muted",
            wrap=False,
        )
        for line in (self.summary, self._note):
            line.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._open = self._question, self.form, holder(row((self._note, 1), self.use))
        self._closed = holder(row((self.summary, 1), self.change))
        for widget in (*self._open, self._closed):
            self.body.addWidget(widget)
        self.form.changed.connect(self.use.setEnabled)
        self.hide()

    def show_matching(self, matching: Matching | None) -> None:
        if matching == self._matching:
            return
        self._matching = matching
        self.setVisible(bool(matching and matching.titles and matching.headers))
        if matching:
            self.form.show_matching(matching)
            pairs = (
                f"{matching.titles[name]} ← {header or _('None of them')}"
                for name, header in matching.proposed.items()
            )
            self.summary.setText(
                _("Columns matched by you: {pairs}").format(pairs=name_list(pairs))
            )
            self.summary.setToolTip(tooltip(self.summary.text()))
            self._set_open(not matching.is_settled)

    def _set_open(self, is_open: bool) -> None:
        for widget in self._open:
            widget.setVisible(is_open)
        self._closed.setVisible(not is_open)

    def _use(self) -> None:
        self._set_open(False)
        self._session.update(matches=self.form.matches)
