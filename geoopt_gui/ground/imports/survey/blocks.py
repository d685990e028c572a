"""A sheet's rows, sorted into captions, headers and the rows that hold readings."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.ground.imports.survey.headings import (
    MEASURED,
    READINGS,
    TIMES,
    ColumnHeading,
    heading_of,
)
from geoopt_gui.ground.imports.survey.times import OTHER_DATE, tidy
from geoopt_gui.tables.cells import Kind, kind_of, plain_numbers
from geoopt_gui.tables.formats.grid import filled
from geoopt_gui.tables.sheet import Cells, cell_text

PEG = re.compile(r"[^\W\d]{1,4}[- ]?\d{1,5}(?:-\d+)?\D{0,6}|\d+[#号]点?")
NAMED_PEG = re.compile(
    r"(?:点号|点名|测点|point|peg)(?:编号|名称| id| no\.?)? ?: ?(\S+)", re.IGNORECASE
)
_ASIDE = re.compile(
    r"最[大小]|平均|[合小总]计|.*推进|工作面位置|.*间隔|.*(?:[者人员]|签字|天气|仪器)(?:$|:)|记录|计算|[检审复校]核"
    r"|备?注|说明|(?:max|min)(?:imum)?\b|mean\b|average|total|notes?\b|face (?:pos|adv|chain)",
    re.IGNORECASE,
)
_NOTE = re.compile(r"备?注|说明|notes?\b", re.IGNORECASE)
_FORM_LINE = re.compile(":|本次(?:观测)?(?:日期|时间)")
_LEADING_COLUMNS = 4

Role = Literal["caption", "header", "body", "aside"]
"""An aside, such as a row of maxima or a note, is passed over."""


class ReadingBlock(NamedTuple):
    """Rows of readings under one header. `captions` are the lines of text just above them."""

    captions: list[str]
    header: list[int]
    body: list[int]


class _RowHeadings(NamedTuple):
    """What the words of one row name: their kinds, and how many times and measured quantities."""

    kinds: list[str]
    times: int
    measured: int

    @classmethod
    def of(cls, words: Collection[ColumnHeading]) -> "_RowHeadings":
        kinds = [it.kind for it in words if it.suffix is None]
        times = {it.when for it in words if it.when}
        return cls(kinds, len(times), sum(it.kind in MEASURED for it in words))

    @property
    def has_key(self) -> bool:
        """Whether they name what tells a table's rows apart."""
        return bool({"name", *TIMES} & set(self.kinds)) or {"north", "east"} <= set(self.kinds)

    @property
    def is_lone_date(self) -> bool:
        return self.times == 1 and not self.measured and set(self.kinds) <= {"", *TIMES}


def _heads_a_history(row: dict[int, ColumnHeading]) -> bool:
    """Whether it heads a column of dates and the readings of one peg."""
    kinds = Counter(it.kind for it in row.values())
    return "date" in kinds and "distance" not in kinds and max(kinds[it] for it in READINGS) == 1


@dataclass(frozen=True, eq=False)
class SurveySheet:
    """A sheet's cells with the pegs running down. If `turned`, they ran across the sheet."""

    name: str
    cells: Cells
    turned: bool = False
    titles: list[str] = field(default_factory=list)

    @cached_property
    def filled(self) -> Flags:
        return filled(self.cells)

    @cached_property
    def numbers(self) -> Floats:
        return np.column_stack([plain_numbers(column) for column in self.cells.T])

    @cached_property
    def words(self) -> list[dict[int, ColumnHeading]]:
        """For each row, by column, the cells that are neither numbers nor marks of a gap."""
        rows: list[dict[int, ColumnHeading]] = [{} for _row in self.cells]
        for row, column in np.argwhere(self.filled & np.isnan(self.numbers)).tolist():
            text = self.cells[row, column]
            kind = kind_of(text) if isinstance(text, str) else None
            may_be_date = kind == Kind.NUMBER and re.search(r"\d[-/.]\d+[-/.]\d|[天d年月]", text)
            if kind == Kind.TEXT or (may_be_date and heading_of(text).when):
                rows[row][column] = heading_of(text)
        return rows

    def text(self, row: int, column: int) -> str:
        return tidy(cell_text(self.cells[row, column]))

    def line_of_text(self, row: int, columns: slice = slice(None)) -> str:
        return tidy(" ".join(dict.fromkeys(map(cell_text, self.cells[row, columns]))))

    def with_dates_joined(self) -> "SurveySheet":
        """Columns of the year, the month and the day become one of dates."""
        for row, words in enumerate(self.words):
            for at in (column for column, it in words.items() if it.words in ("年", "year")):
                if self.line_of_text(row, slice(at + 1, at + 3)).lower() in ("月 日", "month day"):
                    cells = self.cells.copy()
                    parts = pd.DataFrame(self.numbers[:, at : at + 3])
                    cells[row:, at : at + 3], cells[row, at] = None, "date"
                    for below, *day in parts.ffill()[parts[2].notna()].loc[row:].itertuples():
                        cells[below, at] = "{:g}-{:g}-{:g}".format(*day)
                    return replace(self, cells=cells)
        return self

    def upright(self) -> "SurveySheet":
        if re.fullmatch(r"[A-Za-z]{1,3}-?\d+", self.name) and any(
            map(_heads_a_history, self.words)
        ):
            return replace(self, titles=[f"peg: {self.name}"])
        if not self._has_pegs_across():
            return self
        is_title = (self.filled.sum(axis=1) == 1) & [bool(words) for words in self.words]
        titles = [self.line_of_text(row) for row in np.flatnonzero(is_title).tolist()]
        cells = self.cells.copy()
        cells[is_title] = None
        return SurveySheet(self.name, cells.T, True, titles)

    def blocks(self) -> Iterator[ReadingBlock]:
        """The last has no body: its captions are what stands under the table."""
        block, has_new_header = ReadingBlock(list(self.titles), [], []), False
        for row in np.flatnonzero(self.filled.any(axis=1)).tolist():
            role = self._role(row, block)
            if role in ("caption", "header") and block.body:
                yield block
                block, has_new_header = ReadingBlock([], block.header, []), False
            if role == "caption":
                block.captions.append(self.line_of_text(row))
            elif role == "header":
                block = block._replace(header=[*block.header, row] if has_new_header else [row])
                has_new_header = True
            elif role == "body" and block.header:
                block.body.append(row)
        if block.body:
            yield block
        yield ReadingBlock([] if block.body else block.captions, block.header, [])

    def _role(self, row: int, block: ReadingBlock) -> Role:
        """What a row is, after those of the `block` that is being gathered."""
        words, columns = self.words[row], np.flatnonzero(self.filled[row]).tolist()
        others = (self.cells[row, column] for column in columns if column not in words)
        has_numbers = any(kind_of(cell) == Kind.NUMBER for cell in others)
        headings = _RowHeadings.of(words.values())
        first = self.text(row, columns[0]) if columns[0] in words else ""
        if _ASIDE.match(first) and "name" not in headings.kinds:
            return "aside" if has_numbers or _NOTE.match(first) else "caption"
        if headings.has_key and not headings.is_lone_date and self._is_of_a_peg(row, block):
            # Its remark, such as "peg lost", is no heading.
            return "body"
        role_of = self._role_with_numbers if has_numbers else self._role_of_text
        return role_of(row, columns, headings, block)

    def _role_with_numbers(
        self, row: int, columns: list[int], headings: _RowHeadings, block: ReadingBlock
    ) -> Role:
        if headings.has_key:
            return "caption" if headings.is_lone_date else "header"
        is_first_header = headings.kinds[:1] == ["distance"] and not block.header
        if is_first_header or self._continues_header(row, block):
            return "header"
        numbers_the_columns = self.numbers[row, columns].tolist() == [*range(1, len(columns) + 1)]
        return "aside" if numbers_the_columns and len(columns) > 3 and not block.body else "body"

    def _role_of_text(
        self, row: int, columns: list[int], headings: _RowHeadings, block: ReadingBlock
    ) -> Role:
        text, is_one_cell, times = self.line_of_text(row), len(columns) == 1, headings.times
        is_form_line = _FORM_LINE.search(re.sub(r"\d:\d", "", text))
        if is_one_cell and block.header and not block.body and not is_form_line:
            return "header" if columns[0] > self._first_column(block.header) else "caption"
        if is_one_cell or (is_form_line and times - len(OTHER_DATE.findall(text)) < 2):
            return "body" if block.body and PEG.fullmatch(text) and not times else "caption"
        if (headings.has_key and not headings.is_lone_date) or times > 1 or headings.measured > 1:
            return "header"
        if block.body:
            # A lost peg has only words in its row.
            return "body" if self._pegs_in(row) else "caption"
        is_header = self._continues_header(row, block) or (headings.measured and times)
        return "header" if is_header else "caption"

    def _is_of_a_peg(self, row: int, block: ReadingBlock) -> bool:
        names = (self.text(row, column) for column in self._columns_of(block.header, "name"))
        return any(it.isdigit() or (PEG.fullmatch(it) and not heading_of(it).when) for it in names)

    def _columns_of(self, header: list[int], *kinds: str) -> list[int]:
        return [at for row in header for at, it in self.words[row].items() if it.kind in kinds]

    def _pegs_in(self, row: int) -> int:
        untimed = (column for column, it in self.words[row].items() if not it.when)
        return sum(bool(PEG.fullmatch(self.text(row, column))) for column in untimed)

    def _first_column(self, header: list[int]) -> int:
        return int(self.filled[header].any(axis=0).argmax())

    def _continues_header(self, row: int, block: ReadingBlock) -> bool:
        """Whether the row follows the header and has nothing under the columns that name a peg."""
        header = block.header
        if block.body or not header or row != header[-1] + 1:
            return False
        keys = self._columns_of(header, "name", "distance") or [self._first_column(header)]
        return not self.filled[row, keys].any()

    def _has_pegs_across(self) -> bool:
        """Whether times run down a column, and no other column tells which peg a row is of."""
        leading = np.flatnonzero(self.filled.any(axis=0))[:_LEADING_COLUMNS].tolist()
        times = [column for column in leading if self._holds_times(column)]
        if not times:
            return False
        for row, words in enumerate(self.words):
            others = {column: it for column, it in words.items() if column not in times}
            kinds = {it.kind for it in others.values() if it.suffix is None}
            dates = {it.when for it in others.values() if it.when.is_timed}
            if {"name", "distance"} & kinds or {"north", "east"} <= kinds or len(dates) > 1:
                return False
            if any(NAMED_PEG.search(self.text(row, column)) for column in list(words)[:2]):
                return False
        return True

    def _holds_times(self, column: int) -> bool:
        words = [row[column] for row in self.words if column in row]
        figures = self.numbers[np.isfinite(self.numbers[:, column]), column]
        times = {it.when for it in words if it.when and it.kind not in MEASURED}
        pegs = sum(bool(PEG.fullmatch(cell_text(cell))) for cell in self.cells[:, column])
        if len(times) > max(1, pegs / 2, len(figures) / 2):
            return True
        if pegs > 1:
            return False
        has_corner = any(it.kind == "name" for it in words)
        if any(it.kind in TIMES for it in words) and not has_corner:
            return True
        # Under a corner that says only "point", numbers that leap are days and not pegs.
        is_leaping = has_corner and len(figures) > 1 and np.median(np.diff(figures)) > 2
        return bool(is_leaping) and any(self._pegs_in(row) > 2 for row in range(len(self.cells)))
