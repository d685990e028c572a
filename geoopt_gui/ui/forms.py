"""Forms, built from the declarations of any `Settings`."""

import re
import unicodedata
from collections.abc import Collection
from typing import Any, get_origin

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLabel, QLineEdit, QWidget

from geoopt_gui.i18n import _, unit_caption
from geoopt_gui.problems import ProblemError
from geoopt_gui.settings import Declaration, Settings
from geoopt_gui.tables.cells import parse_in_unit, parse_number
from geoopt_gui.ui.widgets.controls import Choice
from geoopt_gui.ui.widgets.layout import Fold, clear, column, holder
from geoopt_gui.ui.widgets.symbols import symbol_label
from geoopt_gui.ui.widgets.text import caption, label, restyle, tooltip


class SettingsForm(QWidget):
    """A box for each of some settings. A valid edit emits `edited`; a wrong one is explained.

    `editors` and `errors` are by setting name. An optional value is left out by emptying its box.
    """

    edited = Signal(object)

    def __init__(self, settings: Settings | None = None, omit: Collection[str] = ()) -> None:
        super().__init__()
        self.settings: Any = None
        self.editors: dict[str, Any] = {}
        self.errors: dict[str, str] = {}
        self.fold: Fold | None = None
        self._messages: dict[str, QLabel] = {}
        self._omit = omit
        self._body = column(gap=2)
        self.setLayout(self._body)
        self.set_settings(settings)

    def set_settings(self, settings: Settings | None) -> None:
        """Show these without emitting. Settings of another class get other fields."""
        if settings is self.settings:
            return
        earlier, self.settings = self.settings, settings
        if type(settings) is not type(earlier):
            self._build()
        elif settings == earlier:
            return
        for name in self.editors:
            self._show(name)

    def _build(self) -> None:
        self.editors, self.errors, self._messages, self.fold = {}, {}, {}, None
        clear(self._body)
        if self.settings is None:
            return
        usual, advanced = form_grid(), form_grid()
        for name, declaration in self.settings.declarations().items():
            if name not in self._omit:
                self._add(advanced if declaration.advanced else usual, name, declaration)
        self._body.addLayout(usual)
        if advanced.count():
            self.fold = Fold(_("Advanced"), holder(advanced))
            self._body.addWidget(self.fold)

    def _add(self, grid: QGridLayout, name: str, declaration: Declaration) -> None:
        title = unit_caption(_(declaration.label), declaration.unit)
        editor: QWidget
        if declaration.choices:
            editor = Choice({key: _(text) for key, text in declaration.choices.items()})
            editor.chosen.connect(lambda: self._commit(name))
        elif isinstance(getattr(self.settings, name), bool):
            editor, title = QCheckBox(caption(title)), ""
            editor.clicked.connect(lambda: self._commit(name))
        else:
            editor = QLineEdit()
            editor.setPlaceholderText(_("not set") if self.settings.is_optional(name) else "")
            editor.editingFinished.connect(lambda: self._commit(name))
        editor.setObjectName(name)
        self.editors[name] = editor
        self._messages[name] = add_field(grid, title, editor, _help(declaration))

    def _show(self, name: str) -> None:
        editor, value = self.editors[name], getattr(self.settings, name)
        if isinstance(editor, Choice):
            editor.set_key(value)
        elif isinstance(editor, QCheckBox):
            editor.setChecked(value)
        else:
            editor.setText(as_text(value))
        self._set_error(name, "")

    def _value(self, name: str) -> Any:
        editor = self.editors[name]
        if isinstance(editor, Choice):
            return editor.key
        if isinstance(editor, QCheckBox):
            return editor.isChecked()
        text = editor.text().strip()
        kind = type(self.settings).model_fields[name].annotation
        if text == as_text(getattr(self.settings, name)):
            return getattr(self.settings, name)
        if kind is str:
            return text
        if not text and self.settings.is_optional(name):
            return None
        if get_origin(kind) is tuple:
            return typed_numbers(text)
        declaration = self.settings.declarations()[name]
        if declaration.label.endswith("±") and not text.endswith("%"):
            text = text.removeprefix("±")
        return typed_number(text, declaration.unit)

    def _commit(self, name: str) -> None:
        if name not in self.editors:  # a box of earlier settings, losing the focus as it goes
            return
        earlier = self.settings
        # A value that clashed with another setting may be right now that the other has changed.
        for each in dict.fromkeys([name, *self.errors]):
            try:
                self.settings = self.settings.changed(**{each: self._value(each)})
                self._show(each)
            except ProblemError as error:
                self._set_error(each, error.problem.message)
        if self.settings != earlier:
            self.edited.emit(self.settings)

    def _set_error(self, name: str, message: str) -> None:
        self.errors.pop(name, None)
        if message:
            self.errors[name] = message
        show_error(self.editors[name], self._messages[name], message)


def form_grid() -> QGridLayout:
    grid = QGridLayout()
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setVerticalSpacing(5)
    grid.setColumnStretch(0, 1)
    grid.setColumnStretch(1, 1)
    return grid


def add_field(grid: QGridLayout, title: str, editor: QWidget, help: str = "") -> QLabel:
    """Add a row to a `form_grid`, and return the hidden label for its error."""
    at = grid.rowCount()
    editor.setToolTip(tooltip(help))
    editor.setAccessibleDescription(help)
    if title:
        name = symbol_label(title)
        name.setToolTip(tooltip(help))
        editor.setAccessibleName(title)
        grid.addWidget(name, at, 0)
        grid.addWidget(editor, at, 1)
    else:
        grid.addWidget(editor, at, 0, 1, 2)
    message = label(role="error")
    message.hide()
    grid.addWidget(message, at + 1, 0, 1, 2)
    return message


def show_error(editor: QWidget, message: QLabel, text: str) -> None:
    message.setText(text)
    message.setVisible(bool(text))
    restyle(editor, "invalid", bool(text))


def as_text(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(as_text, value))
    if isinstance(value, float):
        return f"{value:.12g}"
    return "" if value is None else str(value)


def typed_number(text: str, unit: str = "") -> float | int:
    """In the box's `unit`, if another was typed."""
    value = parse_in_unit(text, unit)
    if value is None and parse_number(text, ".") is not None:
        message = _("“{text}” could mean {whole:g} or {fraction:g}. Type it without the comma.")
        meanings = {"whole": parse_number(text, "."), "fraction": parse_number(text, ",")}
        raise ProblemError("not-a-number", message.format(text=text, **meanings))
    if value is None:
        message = _("“{text}” is not a number.") if text else _("Type a number here.")
        raise ProblemError("not-a-number", message.format(text=text))
    return int(value) if value.is_integer() and abs(value) < 1e15 else value


def typed_numbers(text: str) -> tuple[float | int, ...]:
    """Such as `10, 5`, `10 5` or `10-5`."""
    parts = re.split(r"[,;、\s]+|(?<=\d)-", unicodedata.normalize("NFKC", text).strip(" ,，"))
    return tuple(map(typed_number, parts))


def _help(declaration: Declaration) -> str:
    allowed = "" if declaration.choices else declaration.allowed()
    limits = _("Allowed: {allowed}.").format(allowed=allowed) if allowed else ""
    return f"{_(declaration.help)}\n{limits}".strip()
