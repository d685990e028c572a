"""A sheet's rows, sorted into captions, headers and the rows that hold readings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.ground.imports.survey.headings import MEASURED, TIMES, Heading, heading_of
from geoopt_gui.ground.imports.survey.stamps import OTHER_DATE, tidy
from geoopt_gui.tables.cells import Kind, kind_of, plain_numbers
from geoopt_gui.tables.formats.grid import filled
from geoopt_gui.tables.sheet import Cells, cell_text

PEG = re.compile(r"[^\W\d]{1,4}[- ]?\d{1,5}(?:-\d+)?\D{0,6}|\d+[#号]点?")
NAMED_PEG = re.compile(r"(?:点号|点名|测点|point|peg) ?: ?(\S+)", re.IGNORECASE)
_ASIDE = re.compile(
    r"最[大小]|平均|[合小总]计|.*推进|工作面位置|.*间隔|.*(?:[者人员]|签字|天气|仪器)(?:$|:)|记录|计算|[检审复校]核"
    r"|备?注|说明|(?:max|min)(?:imum)?\b|mean\b|average|total|notes?\b",
    re.IGNORECASE,
)
_NOTE = re.compile(r"备?注|说明|notes?\b", re.IGNORECASE)
_LEADING_COLUMNS = 4


class ReadingBlock(NamedTuple):
    """Rows of readings under one header. `captions` are the lines of text just above them."""

    captions: list[str]
    header: list[int]
    body: list[int]


@dataclass(frozen=True, eq=False)
class SurveySheet:
    """A sheet's cells with the pegs running down. If `turned`, they ran across the sheet."""

    name: str
    cells: Cells
    day_first: bool | None = None
    turned: bool = False
    titles: list[str] = field(default_factory=list)

    @cached_property
    def filled(self) -> Flags:
        return filled(self.cells)

    @cached_property
    def numbers(self) -> Floats:
        return np.column_stack([plain_numbers(column) for column in self.cells.T])

    @cached_property
    def words(self) -> list[dict[int, Heading]]:
        """For each row, by column, the cells that are neither numbers nor marks of a gap."""
        rows: list[dict[int, Heading]] = [{} for _row in self.cells]
        for row, column in np.argwhere(self.filled & np.isnan(self.numbers)).tolist():
            text = self.cells[row, column]
            if not isinstance(text, str):
                continue
            kind = kind_of(text)
            may_be_date = kind == Kind.NUMBER and re.search(r"\d[-/.]\d+[-/.]\d|[天d年月]", text)
            if kind == Kind.TEXT or (may_be_date and heading_of(text, self.day_first).stamp):
                rows[row][column] = heading_of(text, self.day_first)
        return rows

    def text(self, row: int, column: int) -> str:
        return tidy(cell_text(self.cells[row, column]))

    def line_of_text(self, row: int, columns: slice = slice(None)) -> str:
        return tidy(" ".join(dict.fromkeys(map(cell_text, self.cells[row, columns]))))

    def upright(self) -> "SurveySheet":
        if not self._has_pegs_across():
            return self
        is_title = (self.filled.sum(axis=1) == 1) & [bool(words) for words in self.words]
        titles = [self.line_of_text(row) for row in np.flatnonzero(is_title).tolist()]
        cells = self.cells.copy()
        cells[is_title] = None
        return SurveySheet(self.name, cells.T, self.day_first, True, titles)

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

    def _role(self, row: int, block: ReadingBlock) -> str:
        words, count = self.words[row], int(self.filled[row].sum())
        columns = np.flatnonzero(self.filled[row])
        has_numbers = any(
            kind_of(self.cells[row, column]) == Kind.NUMBER
            for column in columns
            if column not in words
        )
        kinds = [it.kind for it in words.values() if it.suffix is None]
        is_keyed = bool({"name", *TIMES} & set(kinds)) or {"north", "east"} <= set(kinds)
        is_aside = columns[0] in words and _ASIDE.match(self.text(row, columns[0]))
        if is_aside and not (is_keyed and "name" in kinds):
            return "aside" if has_numbers or _NOTE.match(self.text(row, columns[0])) else "caption"
        stamps = {it.stamp for it in words.values() if it.stamp}
        measured = sum(it.kind in MEASURED for it in words.values())
        is_lone_date = len(stamps) == 1 and not measured and set(kinds) <= {"", *TIMES}
        if has_numbers:
            if is_keyed and is_lone_date:
                return "caption"
            if is_keyed or (kinds[:1] == ["distance"] and not block.header):
                return "header"
            if not block.body and block.header and self._is_under_header(row, block.header):
                return "header"
            is_running = np.array_equal(self.numbers[row, columns], np.arange(count) + 1)
            return "aside" if is_running and count > 3 and not block.body else "body"
        text = self.line_of_text(row)
        is_labelled = ":" in re.sub(r"\d:\d", "", text) or re.search(
            "本次(?:观测)?(?:日期|时间)", text
        )
        if count == 1 and block.header and not block.body and not is_labelled:
            return "header" if columns[0] > self._first_column(block.header) else "caption"
        if count == 1 or (is_labelled and len(stamps) - len(OTHER_DATE.findall(text)) < 2):
            return "body" if block.body and PEG.fullmatch(text) and not stamps else "caption"
        if (is_keyed and not is_lone_date) or len(stamps) > 1 or measured > 1:
            return "header"
        if block.body:
            is_lost_peg = any(
                PEG.fullmatch(self.text(row, it)) for it in words if not words[it].stamp
            )
            return "body" if is_lost_peg else "caption"
        is_continued = block.header and self._is_under_header(row, block.header)
        return "header" if is_continued or (measured and stamps) else "caption"

    def _first_column(self, header: list[int]) -> int:
        return int(self.filled[header].any(axis=0).argmax())

    def _is_under_header(self, row: int, header: list[int]) -> bool:
        """Whether the row follows the header and has nothing under the columns that name a peg."""
        keys = [
            column
            for above in header
            for column, it in self.words[above].items()
            if it.kind in ("name", "distance")
        ]
        keys = keys or [self._first_column(header)]
        return row == header[-1] + 1 and not self.filled[row, keys].any()

    def _has_pegs_across(self) -> bool:
        """Whether times run down a column, and no other column tells which peg a row is of."""
        leading = np.flatnonzero(self.filled.any(axis=0))[:_LEADING_COLUMNS].tolist()
        times = [column for column in leading if self._holds_times(column)]
        if not times:
            return False
        for row, words in enumerate(self.words):
            others = {column: it for column, it in words.items() if column not in times}
            kinds = {it.kind for it in others.values() if it.suffix is None}
            if {"name", "distance"} & kinds or {"north", "east"} <= kinds:
                return False
            if len({it.stamp for it in others.values() if it.stamp.is_timed}) > 1:
                return False
            if any(NAMED_PEG.search(self.text(row, column)) for column in list(words)[:2]):
                return False
        return True

    def _holds_times(self, column: int) -> bool:
        words = [row[column] for row in self.words if column in row]
        figures = self.numbers[np.isfinite(self.numbers[:, column]), column]
        stamps = {it.stamp for it in words if it.stamp and it.kind not in MEASURED}
        pegs = sum(bool(PEG.fullmatch(cell_text(cell))) for cell in self.cells[:, column])
        if len(stamps) > max(1, pegs / 2, len(figures) / 2):
            return True
        if pegs > 1:
            return False
        if any(it.kind in TIMES for it in words) and not any(it.kind == "name" for it in words):
            return True
        # Under a corner that says only "point", numbers that leap are days and not pegs.
        is_leaping = len(figures) > 1 and np.median(np.diff(figures)) > 2
        return bool(is_leaping) and any(it.kind == "name" for it in words) and self._lists_pegs()

    def _lists_pegs(self) -> bool:
        return any(
            sum(bool(PEG.fullmatch(self.text(row, it))) and not words[it].stamp for it in words) > 2
            for row, words in enumerate(self.words)
        )
