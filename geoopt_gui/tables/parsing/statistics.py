"""Rows that summarise the cases, such as a mean or a total, and are not cases themselves."""

import re
from collections import Counter
from functools import cache
from itertools import pairwise, takewhile

import numpy as np

from geoopt_gui.arrays import Flags, Floats, Ints
from geoopt_gui.tables.cells import Kind, Kinds, numbers_in
from geoopt_gui.tables.parsing.subtotals import (
    ANY_WORD,
    RowIdentity,
    SubtotalSearch,
    varying_columns,
)
from geoopt_gui.tables.sheet import Cell, Cells, cell_text
from geoopt_gui.tables.spelling import normalised

LONGEST_FOOTER = 10
_LEAST_CASES = 3

_SURE_LABEL = (
    r"(?:overall |arithmetic |group )?(?:mean|avg)|overall average|mittelwert|moyenne"
    r"|(?:sub|grand )-?total|minimum|maximum|median|std|st\.? ?dev|std\.? ?dev|variance"
    r"|standard (?:deviation|error)|skewness|kurtosis|coefficient of variation"
    r"|.*(?:.平均|均值|平均数|[合总小共總][计計])|总和|最[大小]值|中位数|众数|样本数"
    r"|标准偏?差|均?方差|变异系数"
)
# These could also name a site or a class.
_DOUBTFUL_LABEL = (
    r"average|ave|totals?|sum|min|max|range|count|n|s\.?d|var|co?v|mode|(?:25|50|75)%"
    r"|平均|最[大小]|范围|极差"
)
_SPACE_IN_CHINESE = re.compile(r"(?<=[一-鿿]) ")
_SUBTOTAL = re.compile(
    r".{0,30}(?:\b(?:sub|grand)[- ]?total\b|[合小总總][计計])\W*(?:[(:-].{0,30})?", re.IGNORECASE
)
_NO_DIGITS = str.maketrans("0123456789", " " * 10)
_AROUND_A_GROUP = re.compile(r"^[\W值]*(?:(?:of|for) )?|[\W值]+$")
_LABEL = re.compile(
    rf"(?:(?P<sure>{_SURE_LABEL})|{_DOUBTFUL_LABEL})\.?"
    r"(?: ?values?| of .*| ?±.*)?(?: ?\(.*\))? ?:?",
    re.IGNORECASE,
)


@np.errstate(all="ignore")
def statistics_rows(
    cells: Cells, kinds: Kinds, numbers: Floats, rows: Ints, numeric: Flags
) -> list[int]:
    """Those of `rows` that summarise the others.

    `numbers` are the sheet's plain ones, and `numeric` marks the columns of numbers.
    """
    if len(rows) < 2:
        return []
    values = numbers[:, numeric]
    if np.isnan(values[rows]).any():
        values = numbers_in(cells[:, numeric], values)
    labels = _labels(cells, kinds, rows)
    if len(labels) == len(rows):
        return []  # Minimum, Mean and Maximum are then the cases
    classes = _repeated_labels(cells, labels)
    labels = {row: it for row, it in labels.items() if cells[row, it[0]] not in classes}
    found = {
        row
        for row, (column, sure) in labels.items()
        if sure or (numeric[column] and kinds[row, column] == Kind.TEXT)
    }
    words = Counter(cells[row, column] for row, (column, _sure) in labels.items())

    def may_summarise(row: int) -> bool:
        """A class called Average comes up more than once, or beside other text."""
        if row not in labels or row in found:
            return row in found
        column = labels[row][0]
        is_only_text = (kinds[row] == Kind.TEXT).sum() < 2
        return words[cells[row, column]] == 1 and is_only_text and not numeric[column]

    tail = list(takewhile(may_summarise, rows[::-1].tolist()))
    if len(tail) != 1 or _stands_alone(values, kinds, rows):
        found.update(tail)
    is_summary = np.zeros(len(cells), bool)
    is_summary[list(found)] = True
    is_summary[_computed_footer(values, kinds, rows[~is_summary[rows]])] = True
    return sorted(_subtotals(cells, kinds, values, rows, is_summary[rows]))


def _subtotals(cells: Cells, kinds: Kinds, values: Floats, rows: Ints, known: Flags) -> list[int]:
    """The `known` summaries, and others anywhere by a label such as East Total or by value."""
    kinds = kinds[rows]
    is_text = kinds == Kind.TEXT
    labels: dict[int, str] = {}
    starts = set((np.flatnonzero(rows[1:] > rows[:-1] + 1) + 1).tolist())
    for column in np.flatnonzero(is_text.any(axis=0)).tolist():
        own = cells[rows, column]
        texts = set(own[is_text[:, column]])
        if len(changes := np.flatnonzero(own[1:] != own[:-1]) + 1) <= 2 * len(rows) / 3:
            starts.update(changes.tolist() if len(changes) <= 3 * len(texts) else ())
        # Without their digits, IDs come down to a few stems.
        if not ANY_WORD.search("\n".join(set("\n".join(texts).translate(_NO_DIGITS).split()))):
            continue
        worded = {text for text in texts if ANY_WORD.search(text)}
        uses = Counter(own.tolist())
        for place, text in enumerate(own.tolist()):
            if text in worded:
                labels[place] = text
                beside = own[max(place - 1, 0) : place + 2].tolist() if uses[text] == 1 else []
                known[place] |= _is_subtotal(text, beside)

    @cache
    def usual_columns() -> tuple[Flags, Flags]:
        """Those that most cases fill, and those of them that hold names."""
        usual = (kinds != Kind.EMPTY).mean(axis=0) > 0.6
        return usual, usual & (is_text.mean(axis=0) > 0.5)

    def identity(place: int) -> RowIdentity:
        (usual, names), lacking = usual_columns(), kinds[place] == Kind.EMPTY
        return RowIdentity(
            has_id=any(re.search(r"\d", cell_text(cell)) for cell in cells[rows[place], names]),
            is_unnamed=bool(lacking[names].any() or lacking[usual][:1].any()),
        )

    columns = varying_columns(values[rows])
    search = SubtotalSearch(columns, known, sorted(starts), dict(sorted(labels.items())), identity)
    return rows[search.summaries()].tolist()


def _is_subtotal(text: str, beside: list[Cell]) -> bool:
    """Subtotal can be nothing else, and nor can East Total under cases of East."""
    text = _SPACE_IN_CHINESE.sub("", normalised(text))
    group = _AROUND_A_GROUP.sub("", ANY_WORD.sub("", text))
    is_of_group = group in beside and not re.search("max|min|最", text, re.IGNORECASE)
    return is_of_group or bool(_SUBTOTAL.fullmatch(text))


def ends_with_mean(values: Floats) -> bool:
    """A last row that is only near the mean may be a case, so it stays, and the user is asked."""
    if len(values) < 6:
        return False
    above, last = values[:-1], values[-1]
    spread = np.fmax.reduce(above) - np.fmin.reduce(above)
    total = np.nansum(above, axis=0)
    mean = total / np.maximum(np.isfinite(above).sum(axis=0), 1)
    varies = spread > 0
    # A mean is usually rounded. The more columns agree, the less of a chance it can be.
    tolerance = spread * (0.02 if varies.sum() > 3 else 0.004)
    return varies.sum() > 1 and any(
        (np.abs(last - statistic) <= tolerance)[varies].all() for statistic in (mean, total)
    )


def _labels(cells: Cells, kinds: Kinds, rows: Ints) -> dict[int, tuple[int, bool]]:
    """Rows labelled with a statistic's name: its column, and whether it can be nothing else."""
    kinds = kinds[rows]
    starts = (kinds >= Kind.NUMBER).argmax(axis=1)
    may_be_label = kinds[np.arange(len(rows)), starts] == Kind.TEXT
    may_be_label[-LONGEST_FOOTER:] = True  # 25% is the label of a quartile
    labels = {}
    places = rows[may_be_label], starts[may_be_label]
    for row, column, cell in zip(*(it.tolist() for it in places), cells[places], strict=True):
        if match := _label(cell):
            labels[row] = column, bool(match["sure"])
    # The last row's label may stand at its end, under Remarks.
    column = int(kinds[-1].nonzero()[0][-1])
    if _label(cells[rows[-1], column]) and 2 * np.count_nonzero(kinds[:, column]) <= len(rows):
        labels.setdefault(int(rows[-1]), (column, False))
    return labels


def _repeated_labels(cells: Cells, labels: dict[int, tuple[int, bool]]) -> set[Cell]:
    """A class called Maximum often stands in two rows running, and a summary hardly does."""
    pairs = Counter(
        cells[row, column]
        for row, (column, _sure) in labels.items()
        if row - 1 in labels and cells[row - 1, column] == cells[row, column]
    )
    return {label for label, count in pairs.items() if count > 1}


def _label(cell: Cell) -> re.Match[str] | None:
    if not isinstance(cell, str) or (cell[-1:].isdigit() and cell.isalnum()):
        return None  # a number, or an ID
    text = cell.strip()
    return _LABEL.fullmatch(text if text.isascii() else _SPACE_IN_CHINESE.sub("", normalised(text)))


def _stands_alone(values: Floats, kinds: Kinds, rows: Ints) -> bool:
    """Whether a last row called Max or Total is more than a case of that name."""
    if _footer_starts(kinds, rows, len(rows) - 1):
        return True
    values = values[rows]
    return bool(_matches(values[-1:], values[:-1], share=0.5).any())


def _footer_starts(kinds: Kinds, rows: Ints, first: int) -> list[int]:
    """The places from `first` on at which the last rows are set apart from those above.

    They follow a blank row, or each of them lacks what every case has.
    """
    starts = []
    last_is_whole = kinds[rows[-1]].all()
    for start, (above, row) in enumerate(pairwise(rows[first - 1 :].tolist()), first):
        follows_blank = row > above + 1 and not (kinds[rows[start:]] == Kind.TEXT).any()
        if follows_blank or not (last_is_whole or _has_whole_row(kinds, rows, start)):
            starts.append(start)
    return starts


def _has_whole_row(kinds: Kinds, rows: Ints, start: int) -> bool:
    """Whether a row from `start` on fills each column that all the rows above `start` fill."""
    always_filled = kinds[rows[:start]].all(axis=0)
    return bool(kinds[rows[start:]][:, always_filled].all(axis=1).any())


def _computed_footer(values: Floats, kinds: Kinds, rows: Ints) -> list[int]:
    """Last rows with no label, when each repeats a statistic of the rows above them."""
    if len(rows) <= _LEAST_CASES:
        return []
    for start in _footer_starts(kinds, rows, max(len(rows) - LONGEST_FOOTER, _LEAST_CASES)):
        matches = _matches(values[rows[start:]], values[rows[:start]], share=0.8)
        # A real case can equal the least or greatest values, so those alone prove nothing.
        if matches.any(axis=1).all() and matches[:, :4].any():
            return rows[start:].tolist()
    return []


def _matches(footer: Floats, cases: Floats, share: float) -> Flags:
    """Whether each row of `footer` equals a statistic of `cases` in a `share` of its columns.

    The statistics are the mean, the sum, both standard deviations, least, greatest and median.
    """
    cases = np.ma.masked_invalid(cases)
    low, high = cases.min(axis=0), cases.max(axis=0)
    spreads = [cases.std(axis=0, ddof=ddof) for ddof in (0, 1)]
    statistics = [cases.mean(axis=0), cases.sum(axis=0), *spreads, low, high]
    statistics.append(np.ma.median(cases, axis=0))
    varies = np.ma.filled(high > low, False)
    close = np.abs(footer[:, None] - np.ma.stack(statistics)) <= 0.01 * (high - low)
    needed = np.maximum(share * (np.isfinite(footer) & varies).sum(axis=1), 2)
    return (np.ma.filled(close, False) & varies).sum(axis=2) >= needed[:, None]
