"""What each column under a header holds, and of which survey."""

import re
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from geoopt_gui.ground.imports.survey.blocks import ReadingBlock, SurveySheet
from geoopt_gui.ground.imports.survey.headings import MEASURED, READINGS, TIMES, ColumnHeading
from geoopt_gui.ground.imports.survey.times import UNDATED_FIRST, SurveyTime, bare_times, joined
from geoopt_gui.tables.cells import Kind, kind_of
from geoopt_gui.tables.units import converts

DATED = "dated"
"""The kind of a column that has only a time above it."""

_FINAL = re.compile(
    "累[计积]|cumul|total|平均|平差|改正后|adjusted|corrected|mean|this|current [rle]"
)


@dataclass
class SurveyColumn:
    """A column of a survey sheet: what it holds, in which unit, and for which time.

    One that `is_initial`, such as 初始高程, keeps its time to itself. Any other's time reaches over
    the rest of its group.
    """

    place: int
    words: str
    kind: str
    unit: str
    when: SurveyTime
    is_initial: bool = False


def side_by_side(
    sheet: SurveySheet, block: ReadingBlock, when: SurveyTime
) -> list[list[SurveyColumn]]:
    """The tables side by side, each with its own column of names. `when` is the caption's time."""
    columns = _columns(sheet, block)
    _name_by_content(sheet, block, columns)
    _share_times(columns, when.is_timed)
    found: list[list[SurveyColumn]] = [[]]
    for column in columns:
        kinds = {it.kind for it in found[-1]}
        if column.kind == "name" and "name" in kinds and kinds & {*MEASURED, DATED}:
            found.append([])
        found[-1].append(column)
    return [_without_rivals(it) for it in found]


def _without_rivals(columns: list[SurveyColumn]) -> list[SurveyColumn]:
    """Of one survey's columns of one kind, the total, the mean or the plainest counts."""
    dates = accumulate(it.kind in TIMES for it in columns)
    keyed = [((it.kind, it.when, date), it) for it, date in zip(columns, dates, strict=True)]
    ranked = sorted(keyed, key=lambda pair: (not _FINAL.search(pair[1].words), len(pair[1].words)))
    best = {key: it.words for key, it in reversed(ranked)}
    return [it for key, it in keyed if it.kind not in MEASURED or it.words == best[key]]


def _columns(sheet: SurveySheet, block: ReadingBlock) -> list[SurveyColumn]:
    rows = [_header_row(sheet, row) for row in block.header]
    columns, spanning = [], dict[int, ColumnHeading]()
    for place in np.flatnonzero(sheet.filled[[*block.header, *block.body]].any(axis=0)).tolist():
        own = {level: row[place] for level, row in enumerate(rows) if place in row}
        # A heading reaches to the right over blank cells, as far as others stand beneath it.
        spanning = {
            level: it
            for level, it in spanning.items()
            if own and level < min(own) and it.kind not in ("name", "line", "serial", "remark")
        }
        columns.append(_column(place, list(spanning.values()), list(own.values())))
        spanning = dict(sorted((spanning | own).items()))
    return columns


def _column(place: int, spanning: list[ColumnHeading], own: list[ColumnHeading]) -> SurveyColumn:
    """From the headings that reach over it from the left and its own, each from the top down."""
    numbers = [SurveyTime(number=it.suffix) for it in reversed(own) if it.kind in MEASURED]
    when = joined(*(it.when for it in reversed(own)), *numbers)
    is_initial = joined(when, *(it.when for it in spanning)) == UNDATED_FIRST
    when = UNDATED_FIRST if is_initial else when
    unit = next((it.unit for it in reversed(spanning + own) if it.unit), "")
    whole = ColumnHeading(" ".join(it.words for it in spanning + own if it.words))
    kind = whole.kind or next((it.kind for it in reversed(own) if it.kind), "")
    if any(it.kind == "name" for it in own):
        kind = "name"
    elif when and kind in ("", *TIMES):
        kind = DATED
    if "/" in unit and not converts(unit, "m") and kind in (*READINGS, DATED):
        kind = "derived"
    return SurveyColumn(place, whole.words, kind, unit, when, is_initial)


def _header_row(sheet: SurveySheet, row: int) -> dict[int, ColumnHeading]:
    """The headings of a row by column, with its bare figures read as times."""
    words = sheet.words[row]
    places = [
        place
        for place in np.flatnonzero(sheet.filled[row]).tolist()
        if place not in words and kind_of(sheet.cells[row, place]) == Kind.NUMBER
    ]
    if not places:
        return words
    above = sheet.words[row - 1].values() if row else ()
    label = next((it.kind for it in (*words.values(), *above) if it.kind in TIMES), "")
    were_numbers = not isinstance(sheet.cells[row, places[0]], str)
    times = bare_times([sheet.text(row, place) for place in places], label, were_numbers)
    return words | {at: ColumnHeading(when=it) for at, it in zip(places, times, strict=True)}


def _name_by_content(sheet: SurveySheet, block: ReadingBlock, columns: list[SurveyColumn]) -> None:
    """A corner cell may be blank, or name what runs across. A running number yields to names."""

    def holds_names(column: SurveyColumn) -> bool:
        cells = [sheet.words[row].get(column.place) for row in block.body]
        names = [it for it in cells if it and not (it.when or "+" in it.words)]
        is_varied = len({sheet.text(row, column.place) for row in block.body}) > 2
        filled = sheet.filled[block.body, column.place].sum()
        return (is_varied or column.kind != "") and 2 * len(names) > filled

    named = [it for it in columns if it.kind == "name"]
    if any(map(holds_names, named)):
        for column in named:
            column.kind = "name" if holds_names(column) else ""
    elif not named:
        is_wide = sum(bool(it.when) for it in columns) > 1
        candidates = [
            it for it in columns[:3] if it.kind in ("", "serial", *(TIMES if is_wide else ()))
        ]
        has_place = any(it.kind in ("north", "distance") for it in columns)
        by_place = [it for it in candidates if it.kind in TIMES or not has_place]
        for column in (list(filter(holds_names, candidates)) or by_place)[:1]:
            column.kind = "name"


def _share_times(columns: list[SurveyColumn], is_dated: bool) -> None:
    """A time stands above the first column of its group, or else above the same one of each."""
    measured = [it for it in columns if it.kind in (*MEASURED, DATED)]
    starts = [at for at, it in enumerate(measured) if it.when]
    kinds = [it.kind for it in measured]
    if len(starts) > 1:
        first, second = starts[:2]
        # The last group lacks as many columns after its time as each has before it.
        shift = (starts[-1] - starts[-2]) - (len(measured) - starts[-1])
        if 0 < shift <= first and kinds[first - shift : first] == kinds[second - shift : second]:
            for at in starts:
                measured[at - shift].when, measured[at].when = measured[at].when, SurveyTime()
    _spread_times(columns, has_several=len(starts) > 1)
    names = sum(it.kind == "name" for it in columns)
    has_times = any(it.kind in TIMES for it in columns)
    alike = [it.words if is_dated else it.kind for it in measured if it.kind in READINGS]
    if len(set(alike)) < len(alike) and not (starts or has_times or names > 1):
        # With no time anywhere, columns that repeat are the surveys in order.
        for at, column in enumerate(measured):
            column.when = SurveyTime(number=kinds[: at + 1].count(column.kind))


def _spread_times(columns: list[SurveyColumn], has_several: bool) -> None:
    """A time reaches to the end of its group. A group whose own is missing or illegible gets none,
    and not its neighbour's.
    """
    when, group = SurveyTime(), list[str]()
    for column in columns:
        if column.when or column.kind == "name":
            group = []
        elif when and has_several and len(set(group)) > 1 and column.kind == group[0]:
            when, group = SurveyTime(unclear=""), []
        group += [column.kind] if column.kind in MEASURED else []
        column.when = column.when or when
        when = SurveyTime() if column.is_initial else column.when
