"""A sheet's readings as records: a row for each cell, with its peg, its time and what it measures.

The columns are `table`, `sheet`, `row`, `column`, `name`, `line`, `has_line_column`, `reset`,
`when`, `year`, `kind`, `unit`, `title_unit` and `cell`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
import pandas as pd

from geoopt_gui.ground.imports.survey.blocks import ReadingBlock, SurveySheet
from geoopt_gui.ground.imports.survey.captions import TableCaption, caption_of, line_in
from geoopt_gui.ground.imports.survey.columns import DATED, SurveyColumn, side_by_side
from geoopt_gui.ground.imports.survey.headings import MEASURED, PLACES, READINGS, TIMES
from geoopt_gui.ground.imports.survey.times import (
    UNDATED_FIRST,
    SurveyTime,
    bare_times,
    joined,
    split_time,
)
from geoopt_gui.ground.surveys.survey import LAST
from geoopt_gui.problems import Problem, ProblemError, Severity
from geoopt_gui.tables.cells import is_missing

RESET = re.compile(
    r"重[设埋布新]|补[设埋点]|新[设埋点]|恢复|\breset|replaced|\bnew\b", re.IGNORECASE
)
_TIME_OF_DAY = re.compile(r"\d\d?:\d\d.*")
_UNDATED_LAST = SurveyTime(number=LAST)
_RESET_NAME = re.compile(r"(.*\d) ?(?:\(?(?:补|新|重设|重埋|补设|补点|new|reset)\)?|['′’]+)", re.I)


def records_of(sheet: SurveySheet, title: str) -> tuple[list[pd.DataFrame], set[SurveyTime]]:
    """The records of each column, and every time that the sheet or its `title` names."""
    sheet = sheet.with_dates_joined().upright()
    *blocks, footer = sheet.blocks()
    records, times = list[pd.DataFrame](), set[SurveyTime]()
    for block, caption in zip(blocks, _captions(title, blocks, footer), strict=True):
        for columns in side_by_side(sheet, block, caption.when):
            table = _ReadingTable(sheet, block, columns, caption)
            records += table.records()
            times.update(
                table.row_times(columns[-1]),
                [caption.when, caption.first],
                (it.when for it in columns),
            )
    if footer.header and not blocks:
        # A list of the surveys' numbers and dates has no readings, yet it dates the others'.
        times.update(it.when for own in side_by_side(sheet, footer, SurveyTime()) for it in own)
    return records, times


def problem_at(
    records: pd.DataFrame, code: str, message: str, severity: Severity = "warning"
) -> Problem:
    """It points at the first record's cell."""
    first = records.iloc[0]
    return Problem(code, message, severity, first["sheet"], int(first["row"]), int(first["column"]))


def refusal_at(records: pd.DataFrame, code: str, message: str) -> ProblemError:
    return ProblemError.of(problem_at(records, code, message))


def _captions(
    title: str, blocks: list[ReadingBlock], footer: ReadingBlock
) -> Iterator[TableCaption]:
    """What a block's own captions leave unsaid carries on from above, or from the sheet's name."""
    own = [caption_of(it.captions) for it in (*blocks, footer)]
    caption = TableCaption.of_sheet(title)
    if own[-1].when.day and not (own[0].when.day or caption.when.day):
        # Each table is dated where it is signed, underneath.
        own = [it._replace(when=below.when) for it, below in pairwise(own)]
    for place, it in enumerate(own[: len(blocks)]):
        if place == 0:
            when = joined(it.when, caption.when) or it.first
            it = it._replace(when=when, subject=caption.subject or it.subject)
        caption = caption._replace(**{key: value for key, value in it._asdict().items() if value})
        yield caption


@dataclass
class _ReadingTable:
    """One of the tables that stand side by side in a block."""

    sheet: SurveySheet
    block: ReadingBlock
    columns: list[SurveyColumn]
    caption: TableCaption

    def __post_init__(self) -> None:
        self.rows = np.array(self.block.body)
        self.time_columns = {it.place: self._read_times(it) for it in self._of_kind(*TIMES)}

    def records(self) -> Iterator[pd.DataFrame]:
        row_kinds = self._row_kinds()
        names = self._names(pegs_repeat=bool(self.time_columns or row_kinds))
        header = [self.sheet.line_of_text(row) for row in self.block.header[:1]]
        marks = zip(names, self._texts("remark"), strict=True)
        pegs = pd.DataFrame(
            {
                "table": f"{self.sheet.name}!{self.rows[0]}:{self.columns[0].place}",
                "sheet": self.sheet.name,
                "name": [_unmarked(name) for name in names],
                "line": self._lines(),
                "has_line_column": bool(self._of_kind("line")),
                "reset": [_unmarked(it) != it or bool(RESET.search(note)) for it, note in marks],
                "year": self.caption.year or caption_of(header).year,
                "title_unit": self.caption.unit,
            }
        )
        # Beside a column of dates there may be anything, such as the weather.
        is_peg = pegs["name"].str.contains(r"\d|^[A-Za-z]{1,2}$" if self.sheet.turned else ".")
        for column in self._of_kind(*MEASURED, DATED):
            kind: str | list[str] = column.kind
            unit: str | list[str] = column.unit
            if kind == DATED:
                kind, unit = row_kinds or (self.caption.subject or DATED, unit)
            records = pegs.assign(
                row=column.place if self.sheet.turned else self.rows,
                column=self.rows if self.sheet.turned else column.place,
                when=pd.Series(self._times(column), dtype=object),
                kind=kind,
                unit=unit,
                cell=pd.Series(self.sheet.cells[self.rows, column.place], dtype=object),
            )
            is_wanted = records["kind"].isin((*MEASURED, DATED)) & is_peg
            yield records[is_wanted & records["cell"].notna()]

    def row_times(self, column: SurveyColumn) -> list[SurveyTime]:
        """From the nearest column of each kind of time on the left, or else the first."""
        candidates = [it for it in self._of_kind(*TIMES) if any(self.time_columns[it.place])]
        nearest = {it.kind: it.place for it in reversed(candidates)}
        nearest |= {it.kind: it.place for it in candidates if it.place < column.place}
        untimed = [SurveyTime()] * len(self.rows)
        return list(map(joined, untimed, *(self.time_columns[it] for it in nearest.values())))

    def _of_kind(self, *kinds: str) -> list[SurveyColumn]:
        return [it for it in self.columns if it.kind in kinds]

    def _texts(self, *kinds: str) -> list[str]:
        places = [it.place for it in self._of_kind(*kinds)]
        return [" ".join(self.sheet.text(row, at) for at in places).strip() for row in self.rows]

    def _names(self, pegs_repeat: bool) -> list[str]:
        """Pegs with no names are told apart by their places, and a repeated name is numbered."""
        names = [self.caption.peg] * len(self.rows)
        places = [it.place for it in self._of_kind(*PLACES)]
        if named := self._of_kind("name"):
            names = [self.sheet.text(row, named[-1].place) for row in self.block.body]
        elif self.caption.peg or not places:
            return names
        elif pegs_repeat:
            return [str(code + 1) for code in pd.factorize(np.array(self._texts(*PLACES)))[0]]
        if pegs_repeat:
            return _filled_down(names)
        is_placed = np.asarray(self.sheet.filled[self.rows][:, places].any(axis=1))
        names = [it or (str(at + 1) if is_placed[at] else "") for at, it in enumerate(names)]
        counts = pd.Series(names).groupby([names, self._lines()]).cumcount() + 1
        return [f"{it} ({n})" if it and n > 1 else it for it, n in zip(names, counts, strict=True)]

    def _lines(self) -> list[str]:
        """From a column of lines, or else from the text over this table, or else the caption."""
        if self._of_kind("line"):
            return _filled_down(self._texts("line"), always=True)
        header, line = self.block.header, ""
        if header[-1] + 1 == self.rows[0]:
            span = slice(self.columns[0].place, self.columns[-1].place + 1)
            above = range(max(header[0] - 1, 0), header[-1] + 1)
            line = line_in(" | ".join(self.sheet.line_of_text(row, span) for row in above))
        return [line or self.caption.line] * len(self.rows)

    def _row_kinds(self) -> tuple[list[str], list[str]] | None:
        """Each row's kind and unit, where a peg has one row for X, one for Y and so on."""
        for column in self.columns[:4]:
            cells = [self.sheet.words[row].get(column.place) for row in self.block.body]
            kinds = [it.kind if it and it.suffix is None else "" for it in cells]
            is_mostly_kinds = 2 * sum(map(bool, kinds)) > len(kinds)
            if column.kind != "name" and is_mostly_kinds and set(kinds) & set(READINGS):
                return kinds, [it.unit if it else "" for it in cells]
        return None

    def _read_times(self, column: SurveyColumn) -> list[SurveyTime]:
        texts = _filled_down([self.sheet.text(row, column.place) for row in self.block.body])
        times = {text: split_time(text)[0] for text in dict.fromkeys(texts)}
        unread = (it for it, when in times.items() if it and not when)
        if bare := [it for it in unread if not (is_missing(it) or _TIME_OF_DAY.fullmatch(it))]:
            cells = self.sheet.cells[self.rows, column.place]
            were_numbers = any(type(it) is float for it in cells)
            times |= zip(bare, bare_times(bare, column.kind, were_numbers), strict=True)
        return [times[text] for text in texts]

    def _times(self, column: SurveyColumn) -> list[SurveyTime]:
        """The time of each of a column's readings: from its row, its header or the caption."""
        if column.is_initial:
            return [column.when] * len(self.rows)
        if any(by_row := self.row_times(column)):
            return [joined(it, column.when) or UNDATED_FIRST for it in by_row]
        measured, when = self._of_kind(*MEASURED, DATED), self.caption.when
        initial = {it.kind for it in measured if it.is_initial}
        if {it.when for it in measured} - {SurveyTime(), UNDATED_FIRST, _UNDATED_LAST}:
            # Beside dated columns, undated elevations are the initial ones.
            when = column.when or (UNDATED_FIRST if column.kind == "elevation" else SurveyTime())
        elif column.when or column.kind in initial or (initial and column.kind not in PLACES):
            # Beside initial values, the others are the latest.
            when = when or _UNDATED_LAST
        elif column.kind == "elevation" and any(it.when for it in measured):
            when = UNDATED_FIRST
        return [when] * len(self.rows)


@lru_cache(maxsize=8192)
def _unmarked(name: str) -> str:
    """Without a mark that the peg was set again, as in Q5′ or Q5补."""
    found = _RESET_NAME.fullmatch(name)
    return found[1] if found else name


def _filled_down(texts: list[str], always: bool = False) -> list[str]:
    """Where only the first row of each group is filled in. A few blanks are gaps, and stay so."""
    if not always and 2 * sum(map(bool, texts)) > len(texts):
        return texts
    return pd.Series([text or None for text in texts], dtype=object).ffill().fillna("").tolist()
