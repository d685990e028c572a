"""What the rows and columns of a sheet look like, and so which rows head its table."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from geoopt_gui.arrays import Flags, Ints
from geoopt_gui.tables.cells import Kind, Kinds, is_missing, parse_number
from geoopt_gui.tables.matching import is_unit
from geoopt_gui.tables.parsing.headers import joined_headers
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


def main_table(profile: SheetProfile) -> tuple[tuple[int, ...], int, int]:
    """The header rows, first row and end of the table that has most numbers."""
    height = len(profile.kinds)
    if not profile.is_case.any():
        wide = np.flatnonzero(profile.is_wide).tolist()
        header = max(wide[:10], key=lambda row: (not profile.is_note(row), profile.widths[row]))
        return (header,), header + 1, height
    tables = _tables(profile)
    ends = [min(header, default=start) for header, start in tables[1:]] + [height]
    sizes = [profile.numbers[start:end].sum() for (_, start), end in zip(tables, ends, strict=True)]
    best = int(np.argmax(sizes))
    return *tables[best], ends[best]


def _tables(profile: SheetProfile) -> list[tuple[tuple[int, ...], int]]:
    """The header rows and first row of each table, from the top down."""
    cases = np.flatnonzero(profile.is_case)
    first = int(cases[0])
    header = _header_above(profile, first, -1) or _numbered_header(profile, first)
    tables = [(header, max(header) + 1 if header else _first_with_numbers(profile, first))]
    for place in np.flatnonzero(np.diff(cases) > 1).tolist():
        previous, following = cases[place : place + 2].tolist()
        header = _header_above(profile, following, previous)
        if not header or any(profile.repeats_header(row, tables[-1][0]) for row in header):
            continue
        set_apart = not profile.is_wide[header[0] - 1] and not profile.numbers[header[0] - 1]
        under_preamble = not tables[-1][0] and place < 10
        if under_preamble or (set_apart and not profile.numbers[header[-1]]):
            tables.append((header, max(header) + 1))
    return tables


def _first_with_numbers(profile: SheetProfile, case: int) -> int:
    above = profile.rows[profile.rows < case].tolist()
    while above and profile.numbers[above[-1]] > profile.words[above[-1]]:
        if profile.is_note(above[-1]):
            break
        case = above.pop()
    return case


def _header_above(profile: SheetProfile, case: int, limit: int) -> tuple[int, ...]:
    def may_head(row: int) -> bool:
        texts = profile.texts(row)
        is_title = len(texts) == 1 and profile.filled[row, profile.filled[case].argmax()]
        is_details = 2 * sum(":" in text for text in texts) >= len(texts)
        return (
            bool(profile.words[row]) and not is_details and (profile.is_wide[row] or not is_title)
        )

    rows = [row for row in range(limit + 1, case) if profile.widths[row] and may_head(row)]
    while len(rows) > 1 and _has_label_of_a_case(profile, rows[-1]):
        rows.pop()
    anchors = [row for row in rows if profile.is_wide[row] and len(set(profile.texts(row))) > 1]
    anchors = anchors or [row for row in rows if profile.widths[row] + 1 >= profile.widths[case]]
    if not anchors:
        return ()
    # Of several rows of words, one that also has numbers is a case with remarks in it.
    top = bottom = max(anchors, key=lambda row: (not profile.numbers[row], row))
    while bottom + 1 in rows and (
        not profile.numbers[bottom + 1] or _is_units(profile, bottom + 1)
    ):
        bottom += 1
    while top - 1 in rows and profile.widths[top - 1] > 1 and bottom - top + 1 < MOST_HEADER_ROWS:
        top -= 1
    while top < bottom and _only_groups(profile, top, bottom):
        top += 1
    return tuple(range(top, bottom + 1))


def _is_units(profile: SheetProfile, row: int) -> bool:
    """A ratio's unit is sometimes written as 1."""
    texts = profile.texts(row)
    return 2 * sum(is_unit(text) or text == "1" for text in texts) > len(texts)


def _has_label_of_a_case(profile: SheetProfile, row: int) -> bool:
    """Whether a row of words has a class that cases have, or an ID like theirs."""
    cases = np.flatnonzero(profile.is_case)[:200]
    for column in np.flatnonzero(~profile.numeric & profile.filled[row]).tolist():
        own = cell_text(profile.sheet.cells[row, column])
        others = set(map(cell_text, profile.sheet.cells[cases, column]))
        is_id = "9" in pattern_of(own) and pattern_of(own) in map(pattern_of, others)
        if is_id or (own in others and not is_missing(own)):
            return True
    return False


def _only_groups(profile: SheetProfile, top: int, bottom: int) -> bool:
    """Whether a row such as `Inputs ... Output` adds nothing to the names below it."""
    columns = np.flatnonzero(profile.filled[top : bottom + 1].any(axis=0)).tolist()
    names = joined_headers(profile.sheet, range(top + 1, bottom + 1), columns)
    if not all(names) or len(set(names)) < len(names):
        return False
    has_units = any(re.search(r"[(/]", text) for text in profile.texts(top))
    has_units |= 2 * sum(map(is_unit, names)) >= len(names)
    is_sparse = 3 * profile.widths[top] <= 2 * len(columns)
    return profile.is_note(top) or (is_sparse and not has_units)


def _numbered_header(profile: SheetProfile, row: int) -> tuple[int, ...]:
    """A header such as `Point, 2019, 2020` or `Mix, 7d, 28d`."""

    def values(row: int) -> list[float]:
        texts = map(cell_text, profile.sheet.cells[row, profile.numeric])
        return [value for text in texts if (value := parse_number(text, ".")) is not None]

    own = np.array(values(row))
    if not own.size:
        return (row,) if any(map(values, range(row + 1, len(profile.kinds))[:3])) else ()
    rising = len(own) > 1 and (np.diff(own) > 0).all() and not (own % 1).any()
    years = rising and own[0] >= 1900 and own[-1] <= 2100 and not profile.numeric.all()
    return (row,) if years or (rising and profile.words[row]) else ()


def pattern_of(text: str) -> str:
    """With `a` for each run of words and `9` for each of digits: ZK12-3 is `a9-9`."""
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d]+(?: [^\W\d]+)*", "a", normalised(text)))
