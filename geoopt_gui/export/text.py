"""Text that every exported document shares."""

import re
import unicodedata
from collections.abc import Iterable

from geoopt_gui.i18n import _

_SYNTHETIC = "SYNTHETIC"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def plain_text(text: str) -> str:
    """Without the characters that XML cannot hold."""
    return _NOT_XML.sub(" ", text)


def demonstration_mark(from_standard: bool = False) -> str:
    """The first word is not translated, since it marks the table when it is imported again."""
    if from_standard:
        return f"{_SYNTHETIC}: " + _("rows drawn from your grading standard train the model")
    return f"{_SYNTHETIC}: " + _("Demonstration data, not for design")


def without_marks(notes: Iterable[str]) -> list[str]:
    """For a document that marks synthetic data in its own way."""
    return [note for note in notes if not note.startswith(_SYNTHETIC)]


def text_width(text: str) -> int:
    """In letters, of which a Chinese character takes two."""
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)
