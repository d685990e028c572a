"""What the rows and columns of a sheet look like, before any of them is read."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from geoopt_gui.arrays import Flags, Ints
from geoopt_gui.tables.cells import Kind, Kinds
from geoopt_gui.tables.sheet import Sheet, cell_text
from geoopt_gui.tables.spelling import normalised

MOST_HEADER_ROWS = 4

_NOTE = re.compile(
    r"(?:notes?|remarks?|sources?|references?|continued|table \d+)\b|#+ |//|\*+ ?\w"
    r"|(?:[续續接]上?表|表 ?\d|[备附]?注(?:[ :\d]|$)|说明|(?:数据|资料)来源)|[^:]*[^\d:]:(?!//)",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class SheetProfile:
    """The kinds of a sheet's cells, summed up by row and by column.

    Each array covers every row or every column of the sheet.
    """

    sheet: Sheet
    kinds: Kinds

    @cached_property
    def filled(self) -> Flags:
        return self.kinds != Kind.EMPTY

    @cached_property
    def rows(self) -> Ints:
        return np.flatnonzero(self.filled.any(axis=1))

    @cached_property
    def widths(self) -> Ints:
        return self.filled.sum(axis=1)

    @cached_property
    def is_wide(self) -> Flags:
        """Rows with at least half as many cells as the row that a typical cell is in."""
        with_numbers = (self.kinds == Kind.NUMBER).any(axis=1)
        widths = np.sort(self.widths[with_numbers if with_numbers.any() else self.rows])
        typical = widths[np.searchsorted(widths.cumsum(), widths.sum() / 2)]
        return self.widths >= max(typical / 2, min(typical, 2))

    @cached_property
    def numeric(self) -> Flags:
        kinds = self.kinds[self.is_wide & (self.kinds == Kind.NUMBER).any(axis=1)]
        numbers = (kinds == Kind.NUMBER).sum(axis=0)
        mostly_numbers = (numbers > 0) & (numbers >= (kinds == Kind.TEXT).sum(axis=0))
        # A few numbers among labels do not make a table of numbers.
        return mostly_numbers & (4 * len(kinds) >= self.is_wide.sum() - MOST_HEADER_ROWS)

    @cached_property
    def numbers(self) -> Ints:
        return (self.kinds[:, self.numeric] == Kind.NUMBER).sum(axis=1)

    @cached_property
    def words(self) -> Ints:
        """How many cells of each row hold text where numbers belong."""
        return (self.kinds[:, self.numeric] == Kind.TEXT).sum(axis=1)

    @cached_property
    def is_case(self) -> Flags:
        """Rows that are plainly cases. Others may be cases with gaps."""
        return self.is_wide & (self.numbers > self.words)

    def texts(self, row: int) -> list[str]:
        return [normalised(cell_text(cell)) for cell in self.sheet.cells[row, self.filled[row]]]

    def is_note(self, row: int) -> bool:
        return bool(_NOTE.match(self.texts(row)[0]))

    def repeats_header(self, row: int, header_rows: tuple[int, ...]) -> bool:
        def words(row: int) -> set[str]:
            return {text.casefold().replace(" ", "") for text in self.texts(row)}

        own = words(row)
        return any(
            2 * len(own & words(header)) > max(len(own), len(words(header)))
            for header in header_rows
        )


def pattern_of(text: str) -> str:
    """With `a` for each run of words and `9` for each of digits: ZK12-3 is `a9-9`."""
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d]+(?: [^\W\d]+)*", "a", normalised(text)))
