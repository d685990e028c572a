"""What each column under a header holds, and of which survey."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from geoopt_gui.ground.imports.survey.headings import (
    MEASURED,
    READINGS,
    TIMES,
    Heading,
    kind_of_words,
)
from geoopt_gui.ground.imports.survey.rows import ReadingBlock, SurveySheet
from geoopt_gui.ground.imports.survey.stamps import Stamp, bare_stamps
from geoopt_gui.ground.surveys.survey import FIRST
from geoopt_gui.tables.cells import Kind, kind_of
from geoopt_gui.tables.units import converts

DATED = "dated"
"""The kind of a column that has only a time above it."""


@dataclass
class SurveyColumn:
    """A column of a survey sheet: what it holds, in which unit, and for which time.

    `closes` is set where the stamp is in the heading itself and reaches no further.
    """

    place: int
    kind: str
    unit: str
    stamp: Stamp
    closes: bool = False


def panes(grid: SurveySheet, block: ReadingBlock) -> list[list[SurveyColumn]]:
    """The tables that stand side by side, each with a column of names of its own."""
    columns = _columns(grid, block)
    _name_by_content(grid, block, columns)
    _share_stamps(columns)
    found: list[list[SurveyColumn]] = [[]]
    for column in columns:
        kinds = {it.kind for it in found[-1]}
        if column.kind == "name" and "name" in kinds and kinds & {*MEASURED, DATED}:
            found.append([])
        found[-1].append(column)
    return found


def _columns(grid: SurveySheet, block: ReadingBlock) -> list[SurveyColumn]:
    rows = [_header_row(grid, row) for row in block.header]
    columns, spanning = [], dict[int, Heading]()
    for place in np.flatnonzero(grid.filled[[*block.header, *block.body]].any(axis=0)).tolist():
        own = {level: row[place] for level, row in enumerate(rows) if place in row}
        # A heading reaches to the right over blank cells, as far as others stand beneath it.
        spanning = {
            level: it
            for level, it in spanning.items()
            if own and level < min(own) and it.kind not in ("name", "line", "serial", "remark")
        }
        parts = [*spanning.values(), *own.values()]
        kinds = (it.kind for it in reversed(own.values()))
        kind = kind_of_words(" ".join(it.words for it in parts if it.words))
        kind = "name" if any(it.kind == "name" for it in own.values()) else kind
        kind = kind or next(filter(None, kinds), "")
        stamp = Stamp()
        for it in reversed(own.values()):
            is_numbered = it.suffix is not None and it.kind in MEASURED
            stamp = stamp.joined(it.stamp).joined(Stamp(number=it.suffix if is_numbered else None))
        unit = next((it.unit for it in reversed(parts) if it.unit), "")
        if stamp and kind in ("", *TIMES):
            kind = DATED
        if "/" in unit and not converts(unit, "m") and kind in (*READINGS, DATED):
            kind = "derived"
        closes = stamp == Stamp(number=FIRST) and any(it.stamp and it.kind for it in own.values())
        columns.append(SurveyColumn(place, kind, unit, stamp, closes))
        spanning = dict(sorted((spanning | own).items()))
    return columns


def _header_row(grid: SurveySheet, row: int) -> dict[int, Heading]:
    """The headings of a row by column, with its bare figures read as times."""
    words = grid.words[row]
    places = [
        place
        for place in np.flatnonzero(grid.filled[row]).tolist()
        if place not in words and kind_of(grid.cells[row, place]) == Kind.NUMBER
    ]
    if not places:
        return words
    above = grid.words[row - 1].values() if row else ()
    label = next((it.kind for it in (*words.values(), *above) if it.kind in TIMES), "")
    were_numbers = not isinstance(grid.cells[row, places[0]], str)
    stamps = bare_stamps([grid.text(row, place) for place in places], label, were_numbers)
    return words | {at: Heading("", "", it, None) for at, it in zip(places, stamps, strict=True)}


def _name_by_content(grid: SurveySheet, block: ReadingBlock, columns: list[SurveyColumn]) -> None:
    """A corner cell may be blank, or name what runs across. A running number yields to names."""

    def holds_names(column: SurveyColumn) -> bool:
        cells = [grid.words[row].get(column.place) for row in block.body]
        names = [it for it in cells if it and not it.stamp]
        is_varied = len({grid.text(row, column.place) for row in block.body}) > 2
        return (is_varied or column.kind != "") and 2 * len(names) > grid.filled[
            block.body, column.place
        ].sum()

    named = [it for it in columns if it.kind == "name"]
    if any(map(holds_names, named)):
        for column in named:
            column.kind = "name" if holds_names(column) else ""
    elif not named:
        is_wide = sum(bool(it.stamp) for it in columns) > 1
        candidates = [
            it for it in columns[:3] if it.kind in ("", "serial", *(TIMES if is_wide else ()))
        ]
        has_place = any(it.kind in ("north", "distance") for it in columns)
        by_place = [it for it in candidates if it.kind in TIMES or not has_place]
        for column in (list(filter(holds_names, candidates)) or by_place)[:1]:
            column.kind = "name"


def _share_stamps(columns: list[SurveyColumn]) -> None:
    """A time stands above the first column of its group, or else above the same one of each."""
    measured = [it for it in columns if it.kind in (*MEASURED, DATED)]
    starts = [at for at, it in enumerate(measured) if it.stamp]
    kinds = [it.kind for it in measured]
    if len(starts) > 1:
        first, second = starts[:2]
        shift = (starts[-1] - starts[-2]) - (len(measured) - starts[-1])
        if 0 < shift <= first and kinds[first - shift : first] == kinds[second - shift : second]:
            for at in starts:
                measured[at - shift].stamp, measured[at].stamp = measured[at].stamp, Stamp()
    _spread_stamps(columns, has_several=len(starts) > 1)
    names = sum(it.kind == "name" for it in columns)
    has_times = any(it.kind in TIMES for it in columns)
    if not (starts or has_times or names > 1) and any(
        count > 1 for kind, count in Counter(kinds).items() if kind in READINGS
    ):
        for at, column in enumerate(measured):
            column.stamp = Stamp(number=kinds[: at + 1].count(column.kind))


def _spread_stamps(columns: list[SurveyColumn], has_several: bool) -> None:
    """A time reaches to the end of its group. A group whose own is missing or illegible gets none,
    and not its neighbour's.
    """
    stamp, group = Stamp(), list[str]()
    for column in columns:
        if column.stamp or column.kind == "name":
            group = []
        elif stamp and has_several and len(set(group)) > 1 and column.kind == group[0]:
            stamp, group = Stamp(doubt=""), []
        group += [column.kind] if column.kind in MEASURED else []
        column.stamp = column.stamp or stamp
        stamp = Stamp() if column.closes else column.stamp
