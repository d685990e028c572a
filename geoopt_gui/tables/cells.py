"""What one cell holds: a number however it was typed, a mark for a missing value, or text."""

import math
import re
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError
from geoopt_gui.tables.notation import DECIMAL_COMMA, PERCENTAGE, decimal_readings, stated_value
from geoopt_gui.tables.sheet import Cell, Cells, DecimalMark
from geoopt_gui.tables.spelling import INVISIBLE, normalised
from geoopt_gui.tables.units import convert, converts

NO_STORED_VALUE = "#NO VALUE!"
_MOST_READ_ROUGHLY = 50_000

_MISSING = re.compile(
    r"[-_/\\*?.…]{1,4}|n[./]?a\.?|n\.d\.?|nan|<na>|null|missing|缺|缺失|缺测|未测|#[a-z/0_ ]+[!?]"
    r"|#n/a|#{3,}|err:\d+",
    re.IGNORECASE,
)
# Missing among numbers, but a label among labels.
_NOTHING = re.compile(r"none|nil|nd|unknown|无|無|无数据|暂无|空|未知|不详", re.IGNORECASE)
_ALMOST_A_NUMBER = re.compile(
    r"(?:[<>≤≥≈~±$€£¥(]=?|约|大于|小于|ca\.|about|approx\.?)? ?[-+]?[\d.,]*\d"
    r"(?: ?(?:[-~±^/⁄,、至]|to) ?[-+]?[\d.,]*\d)? ?(?:[a-z]|[*#?+)-]+|左右|以上|以下|\(.*\))?",
    re.IGNORECASE,
)
# IDs such as ZK12 all differ, so no cache helps with them.
_CODE = re.compile(r"[A-Za-z]+[-_]?\d")
# Loggers and databases write numbers such as -9999 where there is no value.
_NINES = [float("9" * count + end) for count in range(2, 10) for end in ("", ".9", ".99", ".999")]
_GAP_CODES = {*(-it for it in _NINES), *(it for it in _NINES if it >= 999), -999.25, -32768}
_FEWEST_TO_COMPARE = 3
# A gap code is at least this many times as large as any real value.
_FAR = 3


class Kind(IntEnum):
    """What a cell seems to hold, before its column is read."""

    EMPTY = 0
    MISSING = 1
    NUMBER = 2
    TEXT = 3


Kinds = NDArray[np.int8]


def text_cell(text: str) -> Cell:
    """A cell with nothing to see in it is empty."""
    return text if text.strip().strip(INVISIBLE) else None


def is_missing(text: str) -> bool:
    return bool(_MISSING.fullmatch(normalised(text)))


def is_unknown(text: str) -> bool:
    """Whether a marker of a gap says that there is a value, which nobody knows."""
    return bool(
        re.fullmatch(r"\?+|n\.d\.?|missing|缺[失测]?|未测", normalised(text), re.IGNORECASE)
    )


def parse_number(text: str, decimal: DecimalMark = "") -> float | None:
    """Anything typed as a number. None for other text, and for `1,234` with no `decimal` mark."""
    with_point, with_comma, suffix = decimal_readings(text)
    if suffix and (angle := stated_value(text)) and angle.form == "minutes":
        return angle.value
    if decimal == "," or with_point is None:
        value = with_point if with_comma is None else with_comma
    elif not decimal and "," in normalised(text) and with_comma is not None:
        return None
    else:
        value = with_point
    if value is None or suffix not in ("", "°", "度", "%"):
        return None
    return value / 100 if suffix == "%" else value


def parse_in_unit(text: str, unit: str) -> float | None:
    """A typed value in `unit`, whatever unit it was typed in. With no `unit`, 35% is 0.35."""
    found = stated_value(text)
    if not (found and found.unit and unit):
        is_range = found and found.form == "range" and not found.unit and "," not in text
        return found.value if found and is_range else parse_number(text)
    if not converts(found.unit, unit):
        message = _("“{text}” cannot be converted to {unit}.").format(text=text, unit=unit)
        raise ProblemError("foreign-unit", message)
    if "," in text and found != stated_value(text, comma=True):
        return None
    return float(f"{convert(np.array(found.value), found.unit, unit):.15g}")


def kind_of(cell: Cell) -> Kind:
    """Ranges, bounds and numbers with a unit or a footnote count as numbers: they mark a case."""
    if cell is None:
        return Kind.EMPTY
    if not isinstance(cell, str):
        return Kind.NUMBER
    if _CODE.match(cell):
        return Kind.TEXT
    is_numeral = DECIMAL_COMMA.fullmatch(cell) or PERCENTAGE.fullmatch(cell)
    return Kind.NUMBER if is_numeral else _kind_of_text(cell)


@lru_cache(maxsize=4096)
def _kind_of_text(text: str) -> Kind:
    text = normalised(text)
    if not text:
        return Kind.EMPTY
    if _MISSING.fullmatch(text) or _NOTHING.fullmatch(text):
        return Kind.MISSING
    if _ALMOST_A_NUMBER.fullmatch(text[:80]):
        return Kind.NUMBER
    with_point, with_comma, suffix = decimal_readings(text)
    is_number = (with_point, with_comma) != (None, None) and not suffix
    return Kind.NUMBER if is_number or stated_value(text) else Kind.TEXT


def plain_numbers(cells: Cells) -> Floats:
    """The cells of a column or a grid that are numbers as they stand, and NaN for the rest."""
    values, height = np.empty(cells.shape), len(cells)
    # Headers and notes spoil the quick conversion, so the ends are blocks of their own.
    edges = [0, *range(32, height - 32, 2048), max(height - 32, 0), height]
    for start, end in pairwise(edges):
        values[start:end] = _as_floats(cells[start:end])
    values[np.isinf(values)] = np.nan
    return values


def _as_floats(block: Cells) -> Floats:
    try:
        return block.astype(float)
    except ValueError:
        if block.ndim > 1:
            return np.transpose([_as_floats(column) for column in block.T])
        return np.array([_float_or_nan(cell) for cell in block])


def _float_or_nan(cell: Cell) -> float:
    if cell is None or (isinstance(cell, str) and cell[:1].isalpha()):
        return math.nan
    try:
        return float(cell)
    except ValueError:
        return math.nan


def numbers_in(cells: Cells, numbers: Floats | None = None) -> Floats:
    """A rough reading of every cell, whatever its unit. `numbers` are the `plain_numbers`."""
    numbers = plain_numbers(cells) if numbers is None else numbers.copy()
    others = np.isnan(numbers)
    if others.sum() <= _MOST_READ_ROUGHLY:
        found = (isinstance(it, str) and stated_value(it, "." not in it) for it in cells[others])
        numbers[others] = [it.value if it else None for it in found]
    return numbers


def kinds_of(cells: Cells, numbers: Floats | None = None) -> Kinds:
    """`numbers` are the `plain_numbers`, where they are at hand."""
    numbers = plain_numbers(cells) if numbers is None else numbers
    kinds = np.full(cells.shape, Kind.NUMBER, np.int8)
    others = np.isnan(numbers)
    for column in np.flatnonzero(others.any(axis=0)):
        rows = others[:, column]
        kinds[rows, column] = [kind_of(cell) for cell in cells[rows, column]]
    return kinds


def may_hold_gap_codes(values: Floats) -> list[bool]:
    """For each column of (rows, columns), whether either of its ends is a code for a gap."""
    lows, highs = np.fmin.reduce(values, initial=0), np.fmax.reduce(values, initial=0)
    return [
        not _GAP_CODES.isdisjoint(ends) for ends in zip(lows.tolist(), highs.tolist(), strict=True)
    ]


def gap_codes(values: Floats) -> Flags:
    """Where a column holds a code for a gap. A depth of 999 m among 600 and 800 is a depth."""
    found = np.zeros(len(values), bool)
    if not may_hold_gap_codes(values[:, None])[0]:
        return found
    is_code = np.isin(values, list(_GAP_CODES))
    others = values[~is_code & np.isfinite(values)]
    largest = np.abs(others).max(initial=0)
    for code in set(values[is_code].tolist()):
        if code > 0:
            is_far = len(others) >= _FEWEST_TO_COMPARE and code > _FAR * largest
        elif len(others) < _FEWEST_TO_COMPARE:
            is_far = code <= -999 and -code > _FAR * largest
        else:
            is_far = code < _FAR * others.min() or (code <= -9999 and code < 1.5 * others.min())
        if is_far:
            found |= values == code
    return found
