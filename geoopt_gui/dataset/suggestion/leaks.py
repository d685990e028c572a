"""Columns that are the target over again, or that determine it alone."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import compress

import numpy as np

from geoopt_gui.arrays import Flags, Floats, Ints
from geoopt_gui.dataset import vocabulary
from geoopt_gui.dataset.roles import ColumnRole
from geoopt_gui.dataset.suggestion.column_kinds import MOST_LEVELS
from geoopt_gui.tables.matching import split_unit
from geoopt_gui.tables.sheet import Table
from geoopt_gui.tables.table_column import TableColumn

_LEAST_ROWS_TO_TELL, _LEAST_ROWS_TO_DETERMINE, _ENOUGH_ROWS_TO_TELL = 10, 20, 2000
_SAME_R2, _DETERMINING_R2 = 0.99998, 0.995
# Of the rows that always naming the commonest class would get wrong.
_DETERMINING_ERROR_SHARE = 0.05
_LEAST_ROWS_OUTSIDE_COMMONEST = 6
_VERDICT = vocabulary.Synonyms("pass|fail|failed|exceed[a-z]*|compliant", "超[标限]|合格|达标")


def copies_of(target: ColumnRole, headers: Sequence[str], table: Table) -> list[str]:
    """Those of the columns that are the target over again: relabelled, rescaled or transformed.

    A cause may determine its effect exactly, so a straight line alone does not make a copy.
    """
    table = table.thinned(_ENOUGH_ROWS_TO_TELL)
    answers, columns = table.columns[target.header], [table.columns[it] for it in headers]
    if target.is_class or answers.is_text:
        return [it.header for it in columns if _is_relabelling(it, answers)]
    order = list(table.columns)
    later = order[order.index(target.header) + 1 :] if order[0] != target.header else []
    found = {it.header for it in columns if _is_grade_of(it, answers, it.header in later)}
    found |= {it.header for it in columns if it.is_text and _is_relabelling(it, answers)}
    numeric = [column for column in columns if not column.is_text]
    name = re.escape(split_unit(target.header)[0].strip())
    names_target = re.compile(f"(?<![a-z]){name}(?![a-z])", re.IGNORECASE).search
    namesakes = [column for column in numeric if names_target(column.header)]
    found |= {it.header for it in _lying_on_a_line(namesakes, answers, by_rank=True)}
    for column in _lying_on_a_line(numeric, answers):
        if column in namesakes or column.header in later or _is_decimal_multiple(column, answers):
            found.add(column.header)
    return [header for header in headers if header in found]


def determining(x: Floats, y: Floats, x_has_levels: Sequence[bool], y_has_levels: bool) -> Flags:
    """Which inputs give the target almost exactly: by cuts, by a look-up or by their order.

    `x` is (inputs, rows).
    """
    found = np.zeros(len(x), bool)
    if not y_has_levels:
        found = _r2(x, y, _LEAST_ROWS_TO_DETERMINE, by_rank=True) > _DETERMINING_R2
    for place, has_levels in enumerate(x_has_levels):
        if has_levels or y_has_levels:
            found[place] = _determines_by_levels(x[place], y, has_levels, y_has_levels)
    return found


def ranks(values: Floats) -> Floats:
    """Within each row, from 1. Equal values share the middle of their places."""
    result = np.empty(values.shape)
    for own, row, order in zip(result, values, values.argsort(), strict=True):
        rising = row[order]
        own[order] = rising.searchsorted(rising) + rising.searchsorted(rising, "right")
    return (result + 1) / 2


def _determines_by_levels(x: Floats, y: Floats, x_has_levels: bool, y_has_levels: bool) -> bool:
    rows = _telling_rows(np.isfinite(x) & np.isfinite(y))
    if len(rows) < _LEAST_ROWS_TO_DETERMINE:
        return False
    y = y[rows]
    values, places = np.unique(x[rows], return_inverse=True)
    if len(values) < 2 or (x_has_levels and 4 * len(values) > len(y)):
        return False
    if y_has_levels:
        return _determines_classes(places, np.unique(y, return_inverse=True)[1], x_has_levels)
    means = np.bincount(places, y) / np.bincount(places)
    return _r2(means[None, places], y, _LEAST_ROWS_TO_DETERMINE)[0] > _DETERMINING_R2


def _determines_classes(places: Ints, classes: Ints, is_look_up: bool) -> bool:
    if classes.max() >= MOST_LEVELS:
        return False
    counts = np.zeros((classes.max() + 1, places.max() + 1))
    np.add.at(counts, (classes, places), 1)
    right = counts.max(axis=0).sum() if is_look_up else _most_right_by_cuts(counts)
    uncommon = len(classes) - counts.sum(axis=1).max()
    is_telling = uncommon >= _LEAST_ROWS_OUTSIDE_COMMONEST
    return bool(is_telling and len(classes) - right <= _DETERMINING_ERROR_SHARE * uncommon)


def _most_right_by_cuts(counts: Floats) -> float:
    """`counts` is (classes, rising values). Each class gets one stretch of the values."""
    middles = counts @ np.arange(counts.shape[1]) / counts.sum(axis=1)
    best = np.zeros(counts.shape[1] + 1)
    for of_class in counts[np.argsort(middles)]:
        below = np.append(0, of_class.cumsum())
        best = below + np.maximum.accumulate(best - below)
    return float(best[-1])


def _is_grade_of(cells: TableColumn, target: TableColumn, is_later: bool) -> bool:
    """A grade that was read off the target. Rock types may part strengths as cleanly, and stay."""
    header = cells.header
    is_grade = vocabulary.CLASS.occurs_in(header) or (is_later and _VERDICT.occurs_in(header))
    if not is_grade or vocabulary.DESCRIPTION.occurs_in(header):
        return False
    grades = np.where(cells.filled, cells.codes, np.nan)
    return _determines_by_levels(target.values, grades, x_has_levels=False, y_has_levels=True)


def _lying_on_a_line(
    columns: list[TableColumn], target: TableColumn, by_rank: bool = False
) -> list[TableColumn]:
    if not columns:
        return []
    r2 = _r2(np.array([it.values for it in columns]), target.values, _LEAST_ROWS_TO_TELL, by_rank)
    return list(compress(columns, (r2 > _SAME_R2).tolist()))


def _is_decimal_multiple(cells: TableColumn, target: TableColumn) -> bool:
    both = cells.filled & target.filled
    ours, theirs = cells.values[both], target.values[both]
    tenfold = 10 ** np.round(np.log10(ours.std() / theirs.std()))
    return np.allclose(abs(ours), tenfold * abs(theirs), 0.01, 0.02 * ours.std())


@np.errstate(all="ignore")
def _r2(x: Floats, y: Floats, least_rows: int, by_rank: bool = False) -> Floats:
    """The squared correlation of each row of `x` with `y`, where both are known; else 0."""
    # Those with the same gaps, which in most tables is all of them, are done together.
    known = np.isfinite(x) & np.isfinite(y)
    by_gaps = defaultdict(list)
    for place, flags in enumerate(known):
        by_gaps[flags.tobytes()].append(place)
    r2 = np.zeros(len(x))
    for places in by_gaps.values():
        if len(rows := _telling_rows(known[places[0]])) >= least_rows:
            values = np.concatenate([x[places], y[None]]).take(rows, axis=1)
            values = ranks(values) if by_rank else values
            values -= values.sum(axis=1, keepdims=True) / len(rows)
            products = values @ values.T
            r2[places] = products[-1, :-1] ** 2 / products.diagonal()[:-1] / products[-1, -1]
    return r2


def _telling_rows(known: Flags) -> Ints:
    rows = known.nonzero()[0]
    return rows[:: len(rows) // _ENOUGH_ROWS_TO_TELL + 1]


def _is_relabelling(cells: TableColumn, target: TableColumn) -> bool:
    both = cells.filled & target.filled
    rows, count = np.count_nonzero(both), len(target.distinct)
    if rows < _LEAST_ROWS_TO_TELL or not 1 < count <= min(MOST_LEVELS, rows / 4):
        return False
    if len(cells.distinct) != count:
        return False
    pairs = np.zeros((count, count))
    np.add.at(pairs, (cells.codes[both], target.codes[both]), 1)
    return len(set(pairs.argmax(axis=1))) == count and pairs.max(axis=1).sum() >= 0.99 * rows
