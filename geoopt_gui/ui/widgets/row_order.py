"""Which rows of a table are shown, and in what order."""

import operator
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geoopt_gui.arrays import Flags, Floats, Ints
from geoopt_gui.tables.spelling import folded

Values = Sequence[Any] | NDArray[Any]

_NUMBER = r"\s*([+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)\s*"
_COMPARISON = re.compile(rf"(<=|>=|≤|≥|<|>|=|){_NUMBER}")
_SPAN = re.compile(rf"{_NUMBER}(?:\.\.|~|–|-|to|至){_NUMBER}")
_WHOLE_NUMBER = re.compile(r"(?<![.\d])(\d+)")
_TEXTS_AT_ONCE = 10_000
_COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    **dict.fromkeys(("<=", "≤"), operator.le),
    **dict.fromkeys((">=", "≥"), operator.ge),
    "<": operator.lt,
    ">": operator.gt,
}


def is_missing(value: object) -> bool:
    return value is None or (isinstance(value, float | np.floating) and np.isnan(value))


def sort_keys(values: Values) -> Floats:
    """Numbers come before text, `P2` before `P10`, and an empty cell is NaN."""
    if _is_numeric(values):
        return np.asarray(values, float)
    distinct = dict.fromkeys(values)
    texts = [it for it in distinct if isinstance(it, str) and it]
    others = [it for it in distinct if not (isinstance(it, str) or is_missing(it))]
    numbers = sorted(filter(_is_number, others))
    texts += [it for it in others if not _is_number(it)]
    ranks = {it: rank for rank, it in enumerate([*numbers, *_in_natural_order(texts)])}
    return np.array([ranks.get(it, np.nan) for it in values], float)


def sorted_rows(keys: Floats, is_descending: bool) -> Ints:
    """Equal rows keep their order, and empty ones go last either way."""
    return np.argsort(-keys if is_descending else keys, kind="stable")


def passing(values: Values, wanted: str) -> Flags:
    """`wanted` is a comparison such as `>1.3`, a span such as `2..5`, or text.

    Text is found anywhere in a cell, or is the whole cell after `=`. `*` is any cell that is not
    empty, and `!` before any of these turns it round.
    """
    wanted = folded(wanted)
    if wanted.startswith("!"):
        return ~passing(values, wanted[1:])
    comparison, span = _COMPARISON.fullmatch(wanted), _SPAN.fullmatch(wanted)
    if comparison and comparison[1] in _COMPARISONS:
        return _COMPARISONS[comparison[1]](_numbers(values), float(comparison[2]))
    if _is_numeric(values):
        is_for_numbers = bool(comparison or span or wanted in ("", "*"))
        return _among(_numbers(values), comparison, span) & is_for_numbers
    found = {value: _holds(value, wanted) for value in set(values)}
    texts = np.array([found.get(value, False) for value in values], bool)
    return texts | _among(_numbers(values), comparison, span) if span else texts


def _among(numbers: Floats, equal: re.Match[str] | None, span: re.Match[str] | None) -> Flags:
    if equal:
        # Numbers are shown rounded, so a typed fraction stands for all that round to it.
        decimals = len(equal[2].partition(".")[2])
        slack = 0.5 * 10.0**-decimals if decimals and "e" not in equal[2] else 0
        return np.abs(numbers - float(equal[2])) <= slack
    low, high = sorted(map(float, span.groups())) if span else (-np.inf, np.inf)
    return (numbers >= low) & (numbers <= high)


def _holds(value: object, wanted: str) -> bool:
    text = "" if is_missing(value) else folded(str(value))
    if wanted == "*":
        return bool(text)
    return text == wanted[1:].strip() if wanted.startswith("=") else wanted in text


def _is_numeric(values: Values) -> bool:
    if isinstance(values, np.ndarray) and values.dtype != object:
        return values.dtype.kind in "fiu"
    return all(value is None or _is_number(value) for value in values)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | np.number) and not isinstance(value, bool)


def _numbers(values: Values) -> Floats:
    if _is_numeric(values):
        return np.asarray(values, float)
    return np.array([value if _is_number(value) else np.nan for value in values], float)


def _in_natural_order(values: list[Any]) -> list[Any]:
    keys: list[bytes] = []
    # Many texts in one pass are twice as quick, but no other thread runs during a pass.
    for start in range(0, len(values), _TEXTS_AT_ONCE):
        texts = (str(it).replace("\0", "") for it in values[start : start + _TEXTS_AT_ONCE])
        parts = _WHOLE_NUMBER.split("\0".join(texts).casefold())
        parts[1::2] = [digits.zfill(16) for digits in parts[1::2]]
        keys += "".join(parts).encode(errors="replace").split(b"\0")
    return [values[place] for place in np.array(keys, "S128").argsort(kind="stable").tolist()]
