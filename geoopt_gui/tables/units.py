"""The one vocabulary of units, for headers and cells alike, and the conversions between them."""

import math
import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.tables.columns import Column

FRACTION = "m/m"
RUN_PER_RISE = "1:n"
# A header is read in these anyway.
USUAL_UNITS = ("m", "°", FRACTION)

_GRAVITY = 9.81
_POUND, _FOOT, _INCH, _GALLON = 4.4482216e-3, 0.3048, 0.0254, 3.785412e-3


@dataclass(frozen=True)
class _Size:
    """How much a unit is in m, kN, days and degrees, with the power of each.

    A mass counts as its weight, so a density converts to a unit weight.
    """

    scale: float
    powers: tuple[int, ...]

    def times(self, other: "_Size", power: int) -> "_Size":
        powers = tuple(a + power * b for a, b in zip(self.powers, other.powers, strict=True))
        return _Size(self.scale * other.scale**power, powers)


_RATIO, _ANGLE = (0, 0, 0, 0), (0, 0, 0, 1)
# By powers: each unit's name and other spellings, and its size. Plurals need not be listed.
# fmt: off
_SIMPLE: dict[tuple[int, ...], dict[str, float]] = {
    (1, 0, 0, 0): {
        "m 米 公尺 metre meter м": 1, "mm 毫米 公厘 millimetre millimeter мм": 1e-3,
        "cm 厘米 公分 centimetre centimeter см": 1e-2, "dm 分米": 0.1, "μm um 微米 micron": 1e-6,
        "km 千米 公里 kilometre kilometer км": 1e3, "ft feet foot 英尺 呎": _FOOT,
        "in inch inches 英寸": _INCH, "yd yard 码": 3 * _FOOT, "mi mile 英里": 5280 * _FOOT,
        "fathom": 6 * _FOOT,
    },
    (2, 0, 0, 0): {"ha hectare 公顷": 1e4, "acre": 4046.856, "亩": 1e4 / 15},
    (3, 0, 0, 0): {"L l litre liter 升": 1e-3, "mL cc 毫升": 1e-6, "gal gallon": _GALLON},
    (0, 1, 0, 0): {
        "N 牛 牛顿": 1e-3, "kN 千牛 кН": 1, "MN 兆牛": 1e3, "mg 毫克": _GRAVITY / 1e9,
        "μg ug 微克": _GRAVITY / 1e12, "g 克 gram": _GRAVITY / 1e6,
        "kg kgf 千克 公斤 公斤力 kilogram": _GRAVITY / 1e3, "t tf tonne 吨": _GRAVITY,
        "lb pound 磅": 0.45359237 * _GRAVITY / 1e3, "lbf": _POUND, "kip": 1e3 * _POUND,
    },
    (-2, 1, 0, 0): {
        "Pa 帕 帕斯卡 pascal": 1e-3, "hPa": 0.1, "kPa 千帕 kilopascal кПа": 1,
        "MPa 兆帕 megapascal МПа": 1e3, "GPa 吉帕": 1e6, "bar 巴": 100, "mbar": 0.1, "kbar": 1e5,
        "atm": 101.325, "psi": _POUND / _INCH**2, "ksi": 1e3 * _POUND / _INCH**2,
        "psf": _POUND / _FOOT**2, "ksf": 1e3 * _POUND / _FOOT**2, "tsf": 2e3 * _POUND / _FOOT**2,
        "ksc": 10 * _GRAVITY,
    },
    (-3, 1, 0, 0): {"pcf": _POUND / _FOOT**3, "kcf": 1e3 * _POUND / _FOOT**3},
    (0, 0, 1, 0): {
        "s sec second 秒": 1 / 86400, "ms 毫秒": 1e-3 / 86400, "min minute 分钟": 1 / 1440,
        "h hr hour 小时": 1 / 24, "d day 天 日": 1, "week 周": 7, "month 月 个月": 365.25 / 12,
        "yr a y year 年": 365.25,
    },
    (0, 0, -1, 0): {"Hz 赫兹": 86400, "kHz": 864e5},
    (1, 1, 0, 0): {"J 焦 焦耳": 1e-3, "kJ 千焦": 1, "MJ 兆焦": 1e3},
    (3, 0, -1, 0): {"gpd": _GALLON, "gpm": 1440 * _GALLON},
    _ANGLE: {"° deg degree 度": 1, "rad radian 弧度": 180 / math.pi, "gon": 0.9},
    _RATIO: {"% pct percent": 0.01, "‰ permille": 1e-3},
}
# What the user can choose from, by quantity. Any other compound of simple units is read too.
_OFFERED = (
    ("m", "mm", "cm", "km", "ft", "in", "yd", "mi"),
    ("kPa", "MPa", "GPa", "Pa", "bar", "psi", "ksi", "psf", "ksf", "tsf", "t/m²", "kg/cm²"),
    ("kN/m³", "MN/m³", "N/m³", "kg/m³", "t/m³", "g/cm³", "pcf"),
    ("°", "rad", "gon", "%", RUN_PER_RISE),
    ("", "%", "‰"),
    ("%", "‰", FRACTION, "°"),
    ("m/d", "m/s", "cm/s", "ft/d", "gpd/ft²", "in/yr", "m/yr", "mm/yr", "mm/d"),
    ("mg/L", "μg/L"),
)
# These convert to nothing, but they are units.
_UNCONVERTED = {"°c": "°C", "°f": "°F", "ppm": "ppm", "db": "dB", "rpm": "rpm", "kw": "kW",
                "1:n": RUN_PER_RISE, "1:m": RUN_PER_RISE, "1:x": RUN_PER_RISE,
                "h:v": RUN_PER_RISE, "m/m": FRACTION, "ft/ft": FRACTION, "fraction": FRACTION}
# fmt: on
_RESPELLINGS = (
    (r"(?:平方|sq\.? ?|square )([^\W\d]+)", r"\g<1>2"),
    (r"(?:立方|cu\.? ?|cubic )([^\W\d]+)", r"\g<1>3"),
    (r" per |每", "/"),
    (r"^(?:Mg|T)(?=[/·])", "t"),
    (r"(?<=[/·])M(?=\^?-?[23]$)", "m"),
    (r"(?i)^tons?/ft\^?2$", "tsf"),
)
_SIGNS = {"M": "m", "'": "ft", "′": "ft", '"': "in", "′′": "in", "''": "in", "”": "in"}
_TERM = re.compile(r"([/·⋅*. ]*)([^\W\d_]+|[°%‰])\^?(-[1-3]|[23])?")
_MULTIPLE = re.compile(r"[×x*]? ?(?:10\^?(-\d|(?<=\^)\d)|(万)) ?(?=\D)")
_UNUSUAL = re.compile(r"ft|\bin\b|yd|\bmi\b|lb|[pkt][sc][ifc]|bar|[cd]m|t/m|rad|gon|1:n")

# Values can point to these alone: they lie so far from the usual unit that no doubt is left.
_DENSITIES = ("kg/m³", "t/m³")
_TELLTALE_UNITS = ("mm", "Pa", *_DENSITIES)
_LEAST_VALUES_TO_TELL = 5
_FIT_SHARE = 0.8


def _folded(spelling: str) -> str:
    """Case tells one-letter units from symbols, as in h and H. KPA and Kpa are plain enough."""
    return spelling.casefold() if len(spelling) > 1 else spelling


_BY_SPELLING = {
    _folded(spelling): (spellings.split()[0], _Size(scale, powers))
    for powers, units in _SIMPLE.items()
    for spellings, scale in units.items()
    for spelling in spellings.split()
}
# As programs write them in headers: kN_m3, kgm3.
_RUN_TOGETHER = {
    unicodedata.normalize("NFKC", unit).casefold().replace("/", gap): unit
    for units in _OFFERED
    for unit in (*units, "kN/m²", "N/mm²", "m/day", "mm/year")
    for gap in ("_", " ", "")
    if "/" in unit and unit != FRACTION and (gap or len(unit) > 3)
}


@lru_cache(maxsize=4096)
def known_unit(text: str) -> str:
    """Our spelling of a unit, or "" if it is none that we know."""
    text = re.sub(r"(?<=10)[⁻]?[⁰¹²³⁴-⁹]", r"^\g<0>", text.replace("º", "°").replace("˚", "°"))
    text = unicodedata.normalize("NFKC", text).replace("−", "-").strip(" .()[]")
    if text in _SIGNS:
        return _SIGNS[text]
    # M/m is a symbol and its unit.
    if text != "M/m" and (name := _UNCONVERTED.get(text.casefold())):
        return name
    name, size = _parsed(_RUN_TOGETHER.get(text.casefold(), text))
    offered = [unit for units in _OFFERED for unit in units if unit]
    if size is None or name in offered or "/" not in name or size.powers == _RATIO:
        return name
    return next((unit for unit in offered if _is_same(_size(unit), size)), name)


def _parsed(text: str) -> tuple[str, _Size | None]:
    """The name and size of a simple unit, or of a product or quotient of them."""
    text = unicodedata.normalize("NFKC", text)
    for words, short in _RESPELLINGS:
        text = re.sub(words, short, text)
    size, multiple = _Size(1, _RATIO), ""
    if start := _MULTIPLE.match(text):
        exponent = int(start[1] or 4)
        size, multiple, text = _Size(10.0**exponent, _RATIO), f"10^{exponent} ", text[start.end() :]
    text = re.sub(r"^1(?=/)", "", text)
    terms = list(_TERM.finditer(text))
    # In h/m and s/d the letters are symbols, and so is the first in "H m".
    are_symbols = re.fullmatch(r"[^\Wm]/[cm]?m|[shdayl]/[a-z]|\w[ .]\w+", text, re.A)
    if not terms or "".join(term[0] for term in terms) != text or are_symbols:
        return "", None
    above: list[str] = []
    below: list[str] = []
    for gap, word, raised in (term.groups() for term in terms):
        singular = word[:-1] if len(word) > 2 and word[-1] in "sS" else word
        if not (unit := _BY_SPELLING.get(_folded(word)) or _BY_SPELLING.get(_folded(singular))):
            return "", None
        power = int(raised or 1)
        if (gap == " " and power > 0) or (not gap and (above or below)):
            return "", None
        power = -abs(power) if "/" in gap or below else power
        (above if power > 0 else below).append(unit[0] + ("", "²", "³")[abs(power) - 1])
        size = size.times(unit[1], power)
    return multiple + "/".join(["·".join(above) or ("" if multiple else "1"), *below]), size


@lru_cache(maxsize=1024)
def _size(unit: str) -> _Size | None:
    return _parsed(unit)[1] if unit else _Size(1, _RATIO)


def _is_same(one: _Size | None, other: _Size) -> bool:
    return bool(one and one.powers == other.powers and math.isclose(one.scale, other.scale))


def _powers(unit: str) -> tuple[int, ...] | None:
    size = _size(unit)
    return size.powers if size else None


def _is_slope(unit: str) -> bool:
    return unit in (RUN_PER_RISE, "%", "‰", FRACTION) or _powers(unit) == _ANGLE


def converts(unit: str, wanted: str) -> bool:
    """Whether values in `unit` can be given in `wanted`, where "" is a plain ratio."""
    is_alike = _powers(unit) is not None and _powers(unit) == _powers(wanted)
    return unit == wanted or is_alike or (_is_slope(unit) and _is_slope(wanted))


def convert(values: Floats, unit: str, wanted: str) -> Floats:
    """Values with no `unit` stay as they are, and those in a foreign one become NaN."""
    if not unit or unit == wanted:
        return values
    if not converts(unit, wanted):
        return np.full(np.shape(values), np.nan)
    if _powers(unit) == _powers(wanted):
        return values * factor(unit, wanted)
    with np.errstate(all="ignore"):
        if unit == RUN_PER_RISE:
            angle = np.arctan2(1, values)
        elif _powers(unit) == _ANGLE:
            angle = values * factor(unit, "rad")
        else:
            angle = np.arctan(values * factor(unit, ""))
        if wanted == RUN_PER_RISE:
            return np.where(angle == 0, np.nan, 1 / np.tan(angle))
    if _powers(wanted) == _ANGLE:
        return angle * factor("rad", wanted)
    return np.tan(angle) / factor(wanted, "")


def factor(unit: str, wanted: str) -> float:
    """What turns a value in `unit` into one in `wanted`; 1 if `unit` is unstated or foreign.

    It is NaN between an angle and a slope, which only `convert` can turn into each other.
    """
    size, other = _size(unit), _size(wanted)
    if not (unit and size and other and size.powers == other.powers):
        return math.nan if unit != wanted and _is_slope(unit) and _is_slope(wanted) else 1.0
    return float(f"{size.scale / other.scale:.15g}")


def is_unusual(unit: str) -> bool:
    """Whether nobody would assume this unit, as in 350 ft among 300 and 400."""
    return bool(_UNUSUAL.search(unit))


def units_like(unit: str) -> tuple[str, ...]:
    """The units to offer for a column that is wanted in `unit`, itself first."""
    menus = sorted((units for units in _OFFERED if unit in units), key=lambda it: it.index(unit))
    return (unit, *(other for units in menus[:1] for other in units if other != unit))


def judged_unit(values: Floats, stated: str, column: Column) -> str:
    """The unit that the values are in: the stated one, unless that makes most of them impossible.

    Headers are often wrong in this, as when values in kN/m³ stand under kg/m³.
    """
    values = values[np.isfinite(values)]
    believed = stated if stated and converts(stated, column.unit) else column.unit

    def possible_share(unit: str) -> float:
        return 1 - float(column.impossible(convert(values, unit, column.unit)).mean())

    if not len(values) or possible_share(believed) >= 0.5:
        return believed
    # One depth of 6000 is a slip or a deep mine, and not millimetres.
    telltales = _TELLTALE_UNITS if len(values) >= _LEAST_VALUES_TO_TELL else _DENSITIES
    rivals = (column.unit, *(unit for unit in telltales if unit in units_like(column.unit)))
    return next((unit for unit in rivals if possible_share(unit) >= _FIT_SHARE), believed)
