"""Where the table is on a sheet: its header, its columns, and the rows that are not cases."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from geoopt_gui.arrays import Flags, Ints
from geoopt_gui.tables.cells import Kind, Kinds, is_missing, kinds_of, parse_number, plain_numbers
from geoopt_gui.tables.matching import is_unit
from geoopt_gui.tables.parsing.headers import joined_headers
from geoopt_gui.tables.parsing.statistics import statistics_rows
from geoopt_gui.tables.sheet import Layout, Reason, Sheet, cell_text
from geoopt_gui.tables.spelling import normalised

MOST_HEADER_ROWS = 4

_NOTE = re.compile(
    r"(?:notes?|remarks?|sources?|references?|continued|table \d+)\b|#+ |//|\*+ ?\w"
    r"|(?:[续續接]上?表|表 ?\d|[备附]?注(?:[ :\d]|$)|说明|(?:数据|资料)来源)|[^:]*[^\d:]:(?!//)",
    re.IGNORECASE,
)
# Under a header: a ruled line, a dash for each unit, or the columns' numbers in brackets.
_RULE = re.compile(r"[-=:+ ]*[-=]{3}[-=:+ ]*|\(1\)\(2\)(?:\(\d+\))*")


def guess_layout(sheet: Sheet, header_rows: tuple[int, ...] | None = None) -> Layout:
    """`header_rows` is the user's choice; an empty one means that there is no header."""
    numbers = plain_numbers(sheet.cells)
    profile = _SheetProfile(sheet, kinds_of(sheet.cells, numbers))
    if not profile.rows.size:
        return Layout((), ())
    if header_rows:
        start, end = max(header_rows) + 1, len(sheet.cells)
    else:
        found, start, end = profile.main_table()
        if header_rows is not None:
            start, found = min(found, default=start), ()
        header_rows = found
    body = profile.rows[(profile.rows >= start) & (profile.rows < end)]
    left_out: dict[int, Reason] = {
        row: "other-table" if profile.is_case[row] else "title" if row < start else "note"
        for row in np.setdiff1d(profile.rows, body).tolist()
        if row not in header_rows
    }
    left_out |= profile.interruptions(body, header_rows)
    cases = body[~np.isin(body, list(left_out))]
    columns = profile.columns(cases, header_rows)
    inside = np.isin(np.arange(sheet.cells.shape[1]), columns)
    cases = cases[profile.filled[cases][:, inside].any(axis=1)]
    summaries = statistics_rows(
        sheet.cells, profile.kinds, numbers, cases, profile.numeric & inside
    )
    left_out |= dict.fromkeys(summaries, "statistics")
    return Layout(header_rows, columns, dict(sorted(left_out.items())))


@dataclass(frozen=True, eq=False)
class _SheetProfile:
    """What the rows and columns of a sheet look like. Flags cover every row or every column."""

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

    def main_table(self) -> tuple[tuple[int, ...], int, int]:
        """The header rows, first row and end of the table that has most numbers."""
        height = len(self.kinds)
        if not self.is_case.any():
            wide = np.flatnonzero(self.is_wide).tolist()
            header = max(wide[:10], key=lambda row: (not self.is_note(row), self.widths[row]))
            return (header,), header + 1, height
        tables = self._tables()
        ends = [min(header, default=start) for header, start in tables[1:]] + [height]
        sizes = [
            self.numbers[start:end].sum() for (_, start), end in zip(tables, ends, strict=True)
        ]
        best = int(np.argmax(sizes))
        return *tables[best], ends[best]

    def _tables(self) -> list[tuple[tuple[int, ...], int]]:
        """The header rows and first row of each table, from the top down."""
        cases = np.flatnonzero(self.is_case)
        first = int(cases[0])
        header = self._header_above(first, -1) or self._numbered_header(first)
        tables = [(header, max(header) + 1 if header else self._first_with_numbers(first))]
        for place in np.flatnonzero(np.diff(cases) > 1).tolist():
            previous, following = cases[place : place + 2].tolist()
            header = self._header_above(following, previous)
            if not header or any(self._repeats(row, tables[-1][0]) for row in header):
                continue
            set_apart = not self.is_wide[header[0] - 1] and not self.numbers[header[0] - 1]
            under_preamble = not tables[-1][0] and place < 10
            if under_preamble or (set_apart and not self.numbers[header[-1]]):
                tables.append((header, max(header) + 1))
        return tables

    def _first_with_numbers(self, case: int) -> int:
        above = self.rows[self.rows < case].tolist()
        while above and self.numbers[above[-1]] > self.words[above[-1]]:
            if self.is_note(above[-1]):
                break
            case = above.pop()
        return case

    def _header_above(self, case: int, limit: int) -> tuple[int, ...]:
        def may_head(row: int) -> bool:
            texts = self.texts(row)
            is_title = len(texts) == 1 and self.filled[row, self.filled[case].argmax()]
            is_details = 2 * sum(":" in text for text in texts) >= len(texts)
            return bool(self.words[row]) and not is_details and (self.is_wide[row] or not is_title)

        rows = [row for row in range(limit + 1, case) if self.widths[row] and may_head(row)]
        while len(rows) > 1 and self._has_label_of_a_case(rows[-1]):
            rows.pop()
        anchors = [row for row in rows if self.is_wide[row] and len(set(self.texts(row))) > 1]
        anchors = anchors or [row for row in rows if self.widths[row] + 1 >= self.widths[case]]
        if not anchors:
            return ()
        # Of several rows of words, one that also has numbers is a case with remarks in it.
        top = bottom = max(anchors, key=lambda row: (not self.numbers[row], row))
        while bottom + 1 in rows and (not self.numbers[bottom + 1] or self._is_units(bottom + 1)):
            bottom += 1
        while top - 1 in rows and self.widths[top - 1] > 1 and bottom - top + 1 < MOST_HEADER_ROWS:
            top -= 1
        while top < bottom and self._only_groups(top, bottom):
            top += 1
        return tuple(range(top, bottom + 1))

    def _is_units(self, row: int) -> bool:
        """A ratio's unit is sometimes written as 1."""
        texts = self.texts(row)
        return 2 * sum(is_unit(text) or text == "1" for text in texts) > len(texts)

    def _has_label_of_a_case(self, row: int) -> bool:
        """Whether a row of words has a class that cases have, or an ID like theirs."""
        cases = np.flatnonzero(self.is_case)[:200]
        for column in np.flatnonzero(~self.numeric & self.filled[row]).tolist():
            own = cell_text(self.sheet.cells[row, column])
            others = set(map(cell_text, self.sheet.cells[cases, column]))
            is_id = "9" in _shape(own) and _shape(own) in map(_shape, others)
            if is_id or (own in others and not is_missing(own)):
                return True
        return False

    def _only_groups(self, top: int, bottom: int) -> bool:
        """Whether a row such as `Inputs ... Output` adds nothing to the names below it."""
        columns = np.flatnonzero(self.filled[top : bottom + 1].any(axis=0)).tolist()
        names = joined_headers(self.sheet, range(top + 1, bottom + 1), columns)
        if not all(names) or len(set(names)) < len(names):
            return False
        has_units = any(re.search(r"[(/]", text) for text in self.texts(top))
        has_units |= 2 * sum(map(is_unit, names)) >= len(names)
        is_sparse = 3 * self.widths[top] <= 2 * len(columns)
        return self.is_note(top) or (is_sparse and not has_units)

    def _numbered_header(self, row: int) -> tuple[int, ...]:
        """A header such as `Point, 2019, 2020` or `Mix, 7d, 28d`."""

        def values(row: int) -> list[float]:
            texts = map(cell_text, self.sheet.cells[row, self.numeric])
            return [value for text in texts if (value := parse_number(text, ".")) is not None]

        own = np.array(values(row))
        if not own.size:
            return (row,) if any(map(values, range(row + 1, len(self.kinds))[:3])) else ()
        rising = len(own) > 1 and (np.diff(own) > 0).all() and not (own % 1).any()
        years = rising and own[0] >= 1900 and own[-1] <= 2100 and not self.numeric.all()
        return (row,) if years or (rising and self.words[row]) else ()

    def _repeats(self, row: int, header_rows: tuple[int, ...]) -> bool:
        def words(row: int) -> set[str]:
            return {text.casefold().replace(" ", "") for text in self.texts(row)}

        own = words(row)
        return any(
            2 * len(own & words(header)) > max(len(own), len(words(header)))
            for header in header_rows
        )

    def interruptions(self, body: Ints, header_rows: tuple[int, ...]) -> dict[int, Reason]:
        """Repeated headers and notes among and below the cases."""
        cases = body[self.is_case[body]] if self.is_case.any() else body[self.is_wide[body]]
        last = int(cases[-1]) if cases.size else len(self.kinds)
        gaps = body[1:][(np.diff(body) > 1) & (body[1:] > last)]
        footer = int(gaps[0]) if gaps.size else len(self.kinds)
        shapes = self._shapes(cases)
        found: dict[int, Reason] = {}
        if header_rows and body.size and _RULE.fullmatch("".join(self.texts(body[0]))):
            found[int(body[0])] = "note"
        for row in body[~self.is_case[body] | (self.words[body] > 0)].tolist():
            if self.numbers[row] <= self.numbers[list(header_rows)].max(initial=0) and (
                self._repeats(row, header_rows)
            ):
                found[row] = "repeated-header"
            elif not self.is_case[row] and self._is_aside(row, row >= footer, shapes):
                found[row] = "note"
        return found

    def _shapes(self, cases: Ints) -> dict[tuple[int, str], int]:
        """The greatest length of each pattern of letters and digits in each text column."""
        longest: dict[tuple[int, str], int] = {}
        for column in np.flatnonzero(~self.numeric).tolist():
            for cell in set(self.sheet.cells[cases[:: len(cases) // 500 + 1], column]) - {None}:
                key = column, _shape(cell_text(cell))
                longest[key] = max(longest.get(key, 0), len(cell_text(cell)))
        return longest

    def _is_aside(self, row: int, in_footer: bool, shapes: dict[tuple[int, str], int]) -> bool:
        """Whether a row that is not plainly a case is a note, and not a case with gaps."""
        fits = any(
            0 < len(text) <= shapes.get((column, _shape(text)), -2) + 2
            for column, text in enumerate(map(cell_text, self.sheet.cells[row]))
        )
        if self.numbers[row] > self.words[row]:
            alone = self.widths[row] == 1 and not self.widths[max(row - 3, 0) : row].any()
            return (in_footer and alone) or (self.is_note(row) and not fits)
        if self.is_note(row) and not (self.is_wide[row] and not self.numeric.any()):
            return True
        if self.numbers[row] or not (self.kinds[row] == Kind.TEXT).any():
            return in_footer and bool(self.words[row])
        if self.is_wide[row] and not self.words[row] and not in_footer:
            return False
        return not fits or (in_footer and self.widths[row] == 1)

    def columns(self, cases: Ints, header_rows: tuple[int, ...]) -> tuple[int, ...]:
        """Columns with a header or with values, without remarks scribbled beside the table."""
        headed = self.filled[list(header_rows)].sum(axis=0) > 0
        counts = self.filled[cases].sum(axis=0)
        if self.sheet.turned:
            headed &= counts > 0  # the titles and notes of the file stand in the header now
        full = 2 * counts > len(cases)
        used = np.flatnonzero(headed | (counts > 0))
        kept: list[int] = []
        for run in np.split(used, np.flatnonzero(np.diff(used) > 1) + 1):
            named = headed[run] if header_rows else self.numeric[run] & (len(run) > 1)
            is_next = run[0] - kept[-1] <= 2 if kept else named.sum() > 1
            if full[run].any() or (is_next and ((counts[run] > 0) & named).any()):
                kept += run[named | full[run]].tolist()
        return tuple(kept or used.tolist())


def _shape(text: str) -> str:
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d]+(?: [^\W\d]+)*", "a", normalised(text)))
