"""Text as it was written: nothing here reads `<b>` or `&` as markup."""

import html

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget


def label(text: str = "", role: str = "", wrap: bool = True) -> QLabel:
    """`role` is one of title, heading, value, muted, warning, error and badge."""
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setWordWrap(wrap)
    widget.setProperty("role", role)
    return widget


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so it always gets markup, with the text escaped."""
    return f"<qt>{html.escape(text)}</qt>".replace("\n", "<br>") if text else ""


def caption(text: str) -> str:
    """For a button, tab or menu item, where `&` would mark a shortcut."""
    return text.replace("&", "&&")


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Change a property that the style sheet selects on."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
