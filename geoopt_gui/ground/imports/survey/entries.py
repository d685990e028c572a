"""Every reading on a sheet as one entry: its peg, its time, what it measures, and its cell."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
import pandas as pd

from geoopt_gui.ground.imports.survey.captions import Caption, caption_of, line_in, sheet_caption
from geoopt_gui.ground.imports.survey.columns import DATED, SurveyColumn, panes
from geoopt_gui.ground.imports.survey.headings import MEASURED, PLACES, READINGS, TIMES
from geoopt_gui.ground.imports.survey.rows import ReadingBlock, SurveySheet
from geoopt_gui.ground.imports.survey.stamps import Stamp, bare_stamps, split_stamp
from geoopt_gui.ground.surveys.survey import FIRST, LAST
from geoopt_gui.tables.cells import is_missing

RESET = re.compile(
    r"重[设埋布新]|补[设埋点]|新[设埋点]|恢复|\breset|replaced|\bnew\b", re.IGNORECASE
)
_RESET_NAME = re.compile(r"(.*\d) ?(?:\(?(?:补|新|重设|重埋|补设|补点|new|reset)\)?|['′’]+)", re.I)


@dataclass(frozen=True, eq=False)
class SheetEntries:
    """All that was read from one sheet of a survey.

    `entries` has a row for each cell that was taken. `stamps` are all the times on the sheet.

    Its columns are `block`, `sheet`, `row`, `column`, `name`, `line`, `stamp`, `year`, `kind`,
    `unit`, `title_unit`, `cell` and `reset`.
    """

    entries: list[pd.DataFrame]
    stamps: set[Stamp]


def entries_of(grid: SurveySheet) -> SheetEntries:
    grid = grid.upright()
    *blocks, footer = grid.blocks()
    found = SheetEntries([], set())
    for block, caption in zip(blocks, _captions(grid, blocks, footer), strict=True):
        for pane in panes(grid, block):
            found.stamps.update(it.stamp for it in pane)
            if tables := list(_Pane(grid, block, pane, caption, found.stamps).entries()):
                key = f"{grid.name}!{block.body[0]}:{pane[0].place}"
                found.entries.append(pd.concat(tables).assign(block=key))
    if footer.header and not blocks:
        # A list of the surveys' numbers and dates has no readings, yet it dates the others'.
        found.stamps.update(it.stamp for pane in panes(grid, footer) for it in pane)
    return found


def _captions(
    grid: SurveySheet, blocks: list[ReadingBlock], footer: ReadingBlock
) -> Iterator[Caption]:
    """What a block's own captions leave unsaid carries on from above, or from the sheet's name."""
    own = [caption_of(it.captions, grid.day_first) for it in (*blocks, footer)]
    caption = sheet_caption(grid.name, grid.day_first)
    if own[-1].stamp.day and not (own[0].stamp.day or caption.stamp.day):
        # Each table is dated where it is signed, underneath.
        own = [it._replace(stamp=below.stamp) for it, below in pairwise(own)]
    for place, it in enumerate(own[: len(blocks)]):
        if place == 0:
            it = it._replace(stamp=it.stamp.joined(caption.stamp))
            it = it._replace(subject=caption.subject or it.subject)
        caption = caption._replace(**{key: value for key, value in it._asdict().items() if value})
        yield caption


class _Pane:
    """One table of a block."""

    def __init__(
        self,
        grid: SurveySheet,
        block: ReadingBlock,
        columns: list[SurveyColumn],
        caption: Caption,
        stamps: set[Stamp],
    ) -> None:
        self.grid, self.block, self.columns, self.caption = grid, block, columns, caption
        self.rows = np.array(block.body)
        self.times = {it.place: self._times(it) for it in columns if it.kind in TIMES}
        self._joined: dict[tuple[int, ...], list[Stamp]] = {}
        stamps.update(self._row_stamps(columns[-1]), [caption.stamp])

    def entries(self) -> Iterator[pd.DataFrame]:
        row_kinds = self._row_kinds()
        names = self._names(bool(self.times or row_kinds))
        if names is None:
            return
        marks = zip(names, self._texts("remark"), strict=True)
        rows = pd.DataFrame(
            {
                "name": [plain_name(name) for name in names],
                "line": self._lines(),
                "reset": [plain_name(it) != it or bool(RESET.search(note)) for it, note in marks],
            }
        ).assign(sheet=self.grid.name, year=self.caption.year, title_unit=self.caption.unit)
        # Beside a column of dates there may be anything, such as the weather.
        is_peg = rows["name"].str.contains(r"\d|^[A-Za-z]{1,2}$" if self.grid.turned else ".")
        for column in self.columns:
            if column.kind not in (*MEASURED, DATED):
                continue
            is_bare = column.kind == DATED
            kinds, units = row_kinds if row_kinds and is_bare else (None, None)
            places = (self.rows, column.place)[:: -1 if self.grid.turned else 1]
            table = rows.assign(
                row=places[0],
                column=places[1],
                stamp=pd.Series(self._stamps(column), dtype=object),
                kind=kinds or (self.caption.subject if is_bare else "") or column.kind,
                unit=units or column.unit,
                cell=pd.Series(self.grid.cells[self.rows, column.place], dtype=object),
            )
            is_wanted = table["kind"].isin((*MEASURED, DATED)) & is_peg
            yield table[is_wanted & table["cell"].notna()]

    def _of_kind(self, *kinds: str) -> list[SurveyColumn]:
        return [it for it in self.columns if it.kind in kinds]

    def _texts(self, *kinds: str) -> list[str]:
        columns = self._of_kind(*kinds)
        return [
            " ".join(filter(None, (self.grid.text(row, it.place) for it in columns)))
            for row in self.block.body
        ]

    def _names(self, rows_repeat: bool) -> list[str] | None:
        """Pegs with no names are told apart by their places, and a repeated name is numbered."""
        if named := self._of_kind("name"):
            names = [self.grid.text(row, named[-1].place) for row in self.block.body]
            if rows_repeat:
                return _filled_down(names)
        elif self.caption.peg:
            return [self.caption.peg] * len(self.rows)
        elif not self._of_kind(*PLACES):
            return None
        else:
            names = [""] * len(self.rows)
        places = self._texts(*PLACES)
        if rows_repeat:
            return [str(code + 1) for code in pd.factorize(np.array(places))[0]]
        names = [
            name or (place and str(at + 1))
            for at, (name, place) in enumerate(zip(names, places, strict=True))
        ]
        copies = pd.Series(names).groupby([names, self._lines()]).cumcount()
        return [
            f"{it} ({copy + 1})" if it and copy else it
            for it, copy in zip(names, copies, strict=True)
        ]

    def _lines(self) -> list[str]:
        """A line from a caption starts with a space, since a peg's own prefix comes before it."""
        if self._of_kind("line"):
            return _filled_down(self._texts("line"), always=True)
        span = slice(self.columns[0].place, self.columns[-1].place + 1)
        near = range(max(self.block.header[0] - 1, 0), self.block.header[-1] + 1)
        is_above = self.block.header[-1] + 1 == self.block.body[0]
        above = line_in(" | ".join(self.grid.line_of_text(row, span) for row in near))
        return [" " + ((above if is_above else "") or self.caption.line)] * len(self.rows)

    def _row_kinds(self) -> tuple[list[str], list[str]] | None:
        """Where each peg has a row for its elevation, one for its subsidence and so on."""
        for column in self.columns[:4]:
            cells = [self.grid.words[row].get(column.place) for row in self.block.body]
            kinds = [it.kind if it and it.suffix is None else "" for it in cells]
            is_mostly_kinds = 2 * sum(map(bool, kinds)) > len(kinds)
            if column.kind != "name" and is_mostly_kinds and set(kinds) & set(READINGS):
                return kinds, [it.unit if it else "" for it in cells]
        return None

    def _times(self, column: SurveyColumn) -> list[Stamp]:
        texts = _filled_down([self.grid.text(row, column.place) for row in self.block.body])
        stamps = {text: split_stamp(text, self.grid.day_first)[0] for text in dict.fromkeys(texts)}
        bare = [it for it, stamp in stamps.items() if it and not stamp and not is_missing(it)]
        if bare:
            were_numbers = any(type(it) is float for it in self.grid.cells[self.rows, column.place])
            stamps |= zip(bare, bare_stamps(bare, column.kind, were_numbers), strict=True)
        return [stamps[text] for text in texts]

    def _row_stamps(self, column: SurveyColumn) -> list[Stamp]:
        """From the nearest column of each kind of time on the left, or else the first."""
        times = self._of_kind(*TIMES)
        nearest = {it.kind: it.place for it in reversed(times)}
        nearest |= {it.kind: it.place for it in times if it.place < column.place}
        key = tuple(nearest.values())
        if key not in self._joined:
            stamps = [Stamp()] * len(self.rows)
            for place in key:
                stamps = list(map(_joined, stamps, self.times[place]))
            self._joined[key] = stamps
        return self._joined[key]

    def _stamps(self, column: SurveyColumn) -> list[Stamp]:
        if column.closes:
            return [column.stamp] * len(self.rows)
        if self.times and any(self._row_stamps(column)):
            return [
                _joined(it, column.stamp) or Stamp(number=FIRST) for it in self._row_stamps(column)
            ]
        stamped = [it for it in self._of_kind(*MEASURED, DATED) if it.stamp]
        if any(not it.closes for it in stamped):
            stamp = column.stamp or Stamp(number=FIRST if column.kind == "elevation" else None)
        else:
            stamp = self.caption.stamp or Stamp(number=LAST if stamped else None)
            if (
                column.kind in PLACES
                and stamped
                and not any(it.kind == column.kind for it in stamped)
            ):
                stamp = self.caption.stamp
        return [stamp] * len(self.rows)


@lru_cache(maxsize=4096)
def _joined(one: Stamp, other: Stamp) -> Stamp:
    return one.joined(other)


@lru_cache(maxsize=8192)
def plain_name(name: str) -> str:
    """Without a mark that the peg was set again, as in Q5′ or Q5补."""
    found = _RESET_NAME.fullmatch(name)
    return found[1] if found else name


def _filled_down(texts: list[str], always: bool = False) -> list[str]:
    """Where only the first row of each group is filled in. A few blanks are gaps, and stay so."""
    if not always and 2 * sum(map(bool, texts)) > len(texts):
        return texts
    return pd.Series([text or None for text in texts], dtype=object).ffill().fillna("").tolist()
