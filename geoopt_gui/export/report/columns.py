"""A table as columns of text that fit the width of a page."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.export.table import ExportTable, formatted
from geoopt_gui.export.text import text_width

# All in digits of the tables' font.
DIGITS_PER_CM, PADDING, LONGEST_WORD, NARROWEST_WRAP, LONGEST_LINE = 5.66, 1.9, 20, 14, 60
SHORT_HEADER = 8
_FIGURE = re.compile(r"[\d\s.,()*°%≤>+–-]*")


@dataclass(frozen=True)
class TextColumn:
    """One column of a table, as it is printed."""

    header: str
    texts: Sequence[str]
    is_number: bool = False

    @cached_property
    def wanted(self) -> float:
        """The width at which no text below the header wraps."""
        lines = [line for text in set(self.texts) for line in text.splitlines()]
        return min(max(map(text_width, lines), default=0), LONGEST_LINE) + PADDING

    @cached_property
    def needed(self) -> float:
        """The width at which no word breaks. Chinese may wrap anywhere."""
        in_bold = _longest_word(self.header) + 1
        word = min(max(in_bold, _longest_word(" ".join(set(self.texts)))), LONGEST_WORD)
        header = min(max(text_width(self.header) / 3, 4), LONGEST_WORD)
        return max(word + PADDING, header + PADDING, min(self.wanted, NARROWEST_WRAP + PADDING))


def text_columns(table: ExportTable) -> Iterator[TextColumn]:
    """Those that hold anything."""
    for place, (header, column) in enumerate(table.frame.items()):
        digits = table.format_of(str(header), column)
        texts = [formatted(value, digits) for value in column.tolist()]
        are_figures = place > 0 and all(map(_FIGURE.fullmatch, set(texts)))
        if any(texts):
            is_number = column.dtype.kind in "fiu" or are_figures
            yield TextColumn(str(header), texts, is_number)


def page_shares(columns: Sequence[TextColumn], page: float) -> Floats:
    """Spare room goes to the columns whose text, or whose short header, would wrap."""
    needed = np.array([column.needed for column in columns])
    wanted = [
        max(it.wanted, min(text_width(it.header), SHORT_HEADER) + PADDING + 1) for it in columns
    ]
    extra = np.maximum(wanted - needed, 0)
    widths = needed + extra * np.clip((page - needed.sum()) / max(extra.sum(), 1), 0, 1)
    return widths / widths.sum()


def page_parts(columns: list[TextColumn], keys: int, page: float) -> list[list[TextColumn]]:
    """As few even parts as fit the page. Each repeats the first `keys` columns."""
    repeated, rest = columns[:keys], columns[keys:]
    room = page - sum(column.needed for column in repeated)
    needed = np.array([column.needed for column in rest])
    for count in range(1, len(rest) + 1):
        groups = np.array_split(np.arange(len(rest)), count)
        if count == len(rest) or all(needed[group].sum() <= room for group in groups):
            return [[*repeated, *(rest[at] for at in group)] for group in groups]
    return [columns]


def _longest_word(text: str) -> int:
    return max(map(len, re.findall(r"[^\s\u2e80-\uffef]+", text)), default=0)
