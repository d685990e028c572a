"""Columns that are the target over again, or that determine it alone."""

import re

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Floats, Ints
from geoopt_gui.dataset import vocabulary
from geoopt_gui.dataset.column_kinds import MOST_LEVELS
from geoopt_gui.dataset.labels import is_text
from geoopt_gui.tables.matching import split_unit

_LEAST_ROWS_TO_TELL, _LEAST_ROWS_TO_DETERMINE, _ENOUGH_ROWS_TO_TELL = 10, 20, 2000
_SAME_R2, _DETERMINING_R2 = 0.99998, 0.995
# Of the rows that always naming the commonest class would get wrong.
_DETERMINING_ERROR_SHARE = 0.05
_LEAST_ROWS_OUTSIDE_COMMONEST = 6


def gives_away(frame: pd.DataFrame, header: str, target: str, target_is_class: bool) -> bool:
    """Whether a column is the target over again: relabelled, rescaled or transformed.

    A cause may determine its effect exactly, so a straight line alone does not make a copy.
    """
    cells, answers = frame[header], frame[target]
    if step := len(frame) // _ENOUGH_ROWS_TO_TELL:
        cells, answers = cells.iloc[::step], answers.iloc[::step]
    if target_is_class or is_text(answers):
        return _is_relabelling(cells, answers)
    if _is_grade_of(cells, answers):
        return True
    if is_text(cells):
        return _is_relabelling(cells, answers)
    pairs = np.array([cells.to_numpy(), answers.to_numpy()])
    pairs = pairs.compress(~np.isnan(pairs).any(axis=0), axis=1)
    if pairs.shape[1] < _LEAST_ROWS_TO_TELL:
        return False
    if _is_named_after(header, target):
        return _is_linear(pairs) or _is_linear(_ranks(pairs))
    if not _is_linear(pairs):
        return False
    ours, theirs = pairs
    tenfold = 10 ** np.round(np.log10(ours.std() / theirs.std()))
    is_decimal_multiple = np.allclose(abs(ours), tenfold * abs(theirs), 0.01, 0.02 * ours.std())
    return is_decimal_multiple or bool(
        0 < frame.columns.get_loc(target) < frame.columns.get_loc(header)
    )


def determines(x: Floats, y: Floats, x_has_levels: bool, y_has_levels: bool) -> bool:
    """Whether one input gives the target almost exactly: by cuts, by a look-up or by its order."""
    both = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
    both = both[:: len(both) // _ENOUGH_ROWS_TO_TELL + 1]
    if len(both) < _LEAST_ROWS_TO_DETERMINE:
        return False
    y = y[both]
    values, places = np.unique(x[both], return_inverse=True)
    if len(values) < 2 or (x_has_levels and 4 * len(values) > len(y)):
        return False
    if y_has_levels:
        return _determines_classes(places, np.unique(y, return_inverse=True)[1], x_has_levels)
    if x_has_levels:
        means = np.bincount(places, y) / np.bincount(places)
        return _is_linear(np.array([means[places], y]), _DETERMINING_R2)
    return _is_linear(_ranks(np.array([places, y])), _DETERMINING_R2)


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


def _is_grade_of(cells: pd.Series, target: pd.Series) -> bool:
    """A grade that was read off the target. Rock types may part strengths as cleanly, and stay."""
    header = str(cells.name)
    if not vocabulary.CLASS.names(header) or vocabulary.DESCRIPTION.names(header):
        return False
    codes = pd.factorize(cells)[0]
    return determines(target.to_numpy(), np.where(codes < 0, np.nan, codes), False, True)


def _is_named_after(header: str, target: str) -> bool:
    name = re.escape(split_unit(target)[0].strip())
    return bool(re.search(f"(?<![a-z]){name}(?![a-z])", header, re.I))


def _ranks(pairs: Floats) -> Floats:
    """Within each row. Equal values share the middle of their places."""
    rows = zip(pairs, np.sort(pairs), strict=True)
    return np.array([up.searchsorted(row) + up.searchsorted(row, "right") for row, up in rows]) / 2


def _is_linear(pairs: Floats, least_r2: float = _SAME_R2) -> bool:
    ours, theirs = pairs - pairs.mean(axis=1, keepdims=True)
    with np.errstate(all="ignore"):
        return bool((ours @ theirs) ** 2 / (ours @ ours) / (theirs @ theirs) > least_r2)


def _is_relabelling(cells: pd.Series, target: pd.Series) -> bool:
    (ours, labels), (theirs, classes) = pd.factorize(cells), pd.factorize(target)
    both = (ours >= 0) & (theirs >= 0)
    rows, count = both.sum(), len(classes)
    if rows < _LEAST_ROWS_TO_TELL or not 1 < count == len(labels) <= min(MOST_LEVELS, rows / 4):
        return False
    pairs = np.bincount(ours[both] * count + theirs[both], minlength=count**2).reshape(count, -1)
    return len(set(pairs.argmax(axis=1))) == count and pairs.max(axis=1).sum() >= 0.99 * rows
