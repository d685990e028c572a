"""The ways in which engineers write one value: with a unit, in minutes, as a range, as 0.1H."""

import math
import re
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from geoopt_gui.tables.dates import DATE
from geoopt_gui.tables.spelling import normalised
from geoopt_gui.tables.units import RUN_PER_RISE, convert, converts, known_unit

_QUANTITY = re.compile(r"'?([-+]?) ?([.,]?\d(?:[\d.,' ]*\d)?\.?)(?:[eE]([-+]?\d+))? ?(.*)")
_TIMES_TEN = re.compile(r" ?[×x*] ?10\^\(?([-+]?\d+)\)?")
_DIGITS = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}(?:[,' ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d*))?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,(\d+))?"),
}

# These two fill whole columns, so they get short cuts.
DECIMAL_COMMA = re.compile(r"-?\d{1,15},\d{1,20}", re.ASCII)
PERCENTAGE = re.compile(r"-?\d{1,15}(?:\.\d+)?%", re.ASCII)
_N = r"\d+(?:[.,]\d+)?"
_MINUTES = re.compile(
    rf"(-?)(\d+) ?[°度d] ?({_N}) ?(?:['′‘分m]|$) ?(?:({_N}) ?(?:''|′′|[\"”“秒s])?)?"
)
_FEET_AND_INCHES = re.compile(rf"(\d+) ?(?:['′]|ft\.?)[ -]?({_N}) ?(?:''|′′|[\"”]|in\.?)")
_FRACTION = re.compile(r"(?:(\d+)[ -])?(\d\d?)[/⁄](2|4|8|16|32) ?(\D+)")
_SLOPE = re.compile(rf"1 ?[vV]? ?(?::|∶|in) ?({_N}) ?[hH]?|({_N}) ?[hH] ?: ?1 ?[vV]")
_RANGE = re.compile(r"(.*?\d[^\d~]*?) ?(~|至|到| to |(?<![eE^])-{1,2}|\.{3}) ?([-+]?\d.*)")
# 2.1~3.5(2.8) and 2.1~3.5/2.8 state the mean after the range, and 2.8(2.1~3.5) before it.
_RANGE_AND_MEAN = re.compile(
    rf"(?P<range>.+[~-].+?) ?[(/,] ?(?:平均|均|avg\.?|mean)? ?(?P<mean>{_N}[^\d()]*)\)?"
)
_MEAN_AND_RANGE = re.compile(rf"(?P<mean>{_N}[^\d()]*?) ?\((?P<range>.+[~-].+)\)")
_TOLERANCE = re.compile(rf"(.+?) ?(?:±|\+/-) ?{_N} ?(\D*)")
_FORMULA = re.compile(
    rf"(?:(?P<constant>{_N})? ?°? ?(?P<sign>[-+]) ?)?"
    rf"(?:\(?(?P<times>{_N}(?:[~-]{_N})?)\)? ?[*×·x]? ?)?"
    rf"(?P<symbol>[A-Zα-ωa])\^?0?(?: ?/ ?(?P<over>{_N}))?"
)

Form = Literal["number", "minutes", "range", "hyphen", "formula"]


class StatedValue(NamedTuple):
    """One value as a cell states it. A formula means `constant` + `value` × `symbol`.

    The form `hyphen` is a range such as 3-5, which could also be a name.
    """

    value: float
    unit: str = ""
    form: Form = "number"
    symbol: str = ""
    constant: float = 0


@lru_cache(maxsize=4096)
def decimal_readings(text: str) -> tuple[float | None, float | None, str]:
    """The number with a decimal point, the number with a decimal comma, and what follows it."""
    if DECIMAL_COMMA.fullmatch(text):
        may_group = text[-4:-3] == "," and _DIGITS["."].fullmatch(text.lstrip("-"))
        return float(text.replace(",", "")) if may_group else None, _decimal(text), ""
    match = _QUANTITY.fullmatch(_TIMES_TEN.sub(r"e\1", normalised(text)))
    if not match:
        return None, None, ""
    sign, digits, exponent, suffix = match.groups()

    def read(mark: str) -> float | None:
        if not (parts := _DIGITS[mark].fullmatch(digits)):
            return None
        whole = re.sub(r"\D", "", parts[1])
        value = float(f"{sign}0{whole}.{parts[2] or 0}e{exponent or 0}")
        return value if math.isfinite(value) else None

    return read("."), read(","), suffix


@lru_cache(maxsize=4096)
def stated_value(text: str, comma: bool = False) -> StatedValue | None:
    """What the text states, if it is one value. With `comma`, 1,234 has a decimal comma."""
    if not comma and PERCENTAGE.fullmatch(text):
        return StatedValue(float(text[:-1]), "%")
    if single := _single(text, comma):
        return single
    text = normalised(text)
    if len(text) > 60 or DATE.match(text):
        return None
    if found := _RANGE_AND_MEAN.fullmatch(text) or _MEAN_AND_RANGE.fullmatch(text):
        ends, mean = _ends(found["range"], comma), _single(found["mean"], comma)
        # 3~5,4 has a decimal comma, and 1-12/5 is a name or a date.
        is_other = re.search(r"\d,\d+$|^\d+-\d+/", text)
        if ends and mean and not is_other and ends[0].value <= mean.value <= ends[1].value:
            return StatedValue(mean.value, mean.unit or ends[1].unit, "range")
    if found := _TOLERANCE.fullmatch(text):
        middle = _single(found[1] + found[2], comma) or _single(found[1], comma)
        return middle._replace(form="range") if middle and (middle.unit or not found[2]) else None
    if ends := _ends(text, comma):
        low, high = ends
        return high._replace(value=(low.value + high.value) / 2)
    return _formula(text)


def _single(text: str, comma: bool) -> StatedValue | None:
    with_point, with_comma, suffix = decimal_readings(text)
    value = with_comma if comma and with_comma is not None else with_point
    if value is not None and not suffix:
        return StatedValue(value)
    if value is None:
        # Alone, 3,5 may be a list. With a unit it is a number.
        value = with_comma if suffix else None
    # 2020年 and 3月 are dates, and 0.5a has a footnote.
    unit = "" if suffix == "a" or suffix.startswith(("年", "月", "日")) else known_unit(suffix)
    if value is not None and unit and abs(value) < 1e100 and not suffix.startswith(("(", "/", "1")):
        return StatedValue(value, unit)
    text = normalised(text)
    if found := _MINUTES.fullmatch(text):
        degrees, minutes, seconds = map(_decimal, found.groups("0")[1:])
        if minutes < 60 and seconds < 60:
            angle = degrees + minutes / 60 + seconds / 3600
            return StatedValue(-angle if found[1] else angle, "°", "minutes")
    if found := _FEET_AND_INCHES.fullmatch(text):
        return StatedValue(_decimal(found[1]) + _decimal(found[2]) / 12, "ft")
    if (found := _FRACTION.fullmatch(text)) and known_unit(found[4]) == "in":
        return StatedValue(int(found[1] or 0) + int(found[2]) / int(found[3]), "in")
    # 1:05 is a time.
    if (found := _SLOPE.fullmatch(text)) and not re.search(r":0\d", text):
        return StatedValue(_decimal(found[1] or found[2]), RUN_PER_RISE)
    return None


def _ends(text: str, comma: bool) -> tuple[StatedValue, StatedValue] | None:
    """The two ends of a range, the lower first and both in one unit."""
    if not (found := _RANGE.fullmatch(text)):
        return None
    first, last = _single(found[1], comma), _single(found[3], comma)
    if first is None or last is None:
        return None
    unit = last.unit or first.unit
    if first.unit and not converts(first.unit, unit):
        return None
    values = [float(convert(np.array(first.value), first.unit, unit)), last.value]
    is_hyphen = "-" in found[2] and not unit
    # Such as the face 1301-2, or the month 2020-03. In -365--405, a dash may be a sign.
    if "-" in found[2] and (not 0 <= values[0] < values[1] or re.search(r"(?<![\d.,])0\d", text)):
        return None
    low, high = (
        StatedValue(end, unit, "hyphen" if is_hyphen else "range") for end in sorted(values)
    )
    return low, high


def _formula(text: str) -> StatedValue | None:
    found = _FORMULA.fullmatch(re.sub(r"([A-Z]) ?[~-] ?(?=[\d.]+\1$)", "~", text))
    if not found or not (found["times"] or found["over"] or found["constant"]):
        return None
    symbol = found["symbol"]
    if symbol == "a":
        # It stands for α in 90-0.6a. In 0.5a it marks a footnote.
        if not (found["constant"] and found["times"]):
            return None
        symbol = "α"
    ends = [_decimal(end) for end in re.split("[~-]", found["times"] or "1")]
    constant, sign = _decimal(found["constant"] or "0"), -1 if found["sign"] == "-" else 1
    if sign < 0 < constant < min(ends) and found["times"]:
        ends, constant, sign = [constant, *ends], 0, 1  # 0.1-0.2H is a range
    if not (over := _decimal(found["over"] or "1")):
        return None
    return StatedValue(sign * sum(ends) / len(ends) / over, "", "formula", symbol, constant)


def _decimal(digits: str) -> float:
    return float(digits.replace(",", "."))
