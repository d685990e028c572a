"""Which header is which declared column."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from geoopt_gui.i18n import _
from geoopt_gui.tables.columns import Column
from geoopt_gui.tables.spelling import LOOKALIKES, letters_of, plain
from geoopt_gui.tables.units import converts, known_unit

_FILLERS = re.compile(
    "average|mean|measured|observed|actual|effective|value|rock|soil|the|of|avg"
    "|平均|实测|实际|有效|岩石|岩土体|土体|岩体|的|值"
)
# The upper header over a group of symbols, as in "Parameters q".
_GROUP = re.compile(r"^.*(?:参数|尺寸|(?i:parameters|dimensions))(?: ?\(\w+\))? (?=[^(])")
_METRES_FROM = re.compile(r"(?<=\()m ?(?:[NE]|RL|AHD|A?OD)(?=\))")
_CHINESE = re.compile(r"[\u4e00-\u9fff]")
_BRACKETED_END = re.compile(r"(.+?)[\s/,_]*\(([^()]*)\)$")
# (c, kPa) or (H/m), but not (N/m).
_SYMBOL_AND_UNIT = re.compile(r"(?:([^,]+),|([HhMcα-ω]\d?)/)(.+)")
_UNIT_WORD = re.compile(r"^(?:units?|单位) ?:? ?|^in (?=\w)", re.IGNORECASE)
_ALSO_A_SYMBOL = re.compile(r"[a-ln-zA-LN-Z][23]?|m[23]|(?i:min|ms|ha|mi|cc|um|second)|[年月日周]")
_ALSO_A_WORD = re.compile(rf"{_ALSO_A_SYMBOL.pattern}|(?i:in|foot|yard|day|week|month|year|hour)")
_BEFORE_A_UNIT = re.compile(
    r" in (?=\w)|[\s/,_]+|(?<!\d\d)(?=[°%]$)|(?<=[a-z]{3})(?:[-.]|(?=[A-Z]))"
    r"|(?<=[\u4e00-\u9fff])(?=[A-Za-z]{2}|(?:[毫厘千]米|英[尺寸]|[千兆]帕)$)"
)
# Such as `Depth (ft bgs)` and `Thickness (cm) *`.
_UNIT_AND_REMARK = re.compile(
    r"([^()]*?) ?[(<]([^(), ]+)(?:[, ] ?[A-Za-z. ]+)?[)>] ?([^/()]{0,12})"
)
_UNKNOWN_UNIT = re.compile(
    r"[^\W\d]{2,5}\d?/[^\W\d]{1,4}\^?\d?|[×x*]? ?10.*|(?i:tons?|chains?|links?|rods?|mils?|grads?)"
    r"|[kMG][A-Z][a-z]?|市?[尺寸丈里]"
)
_BRACKETED_WORD = re.compile(r"[(\[（]\s*([A-Za-z]{2,})\.?\s*[)\]）]$")
_USUAL_REMARK = re.compile(
    r"(?i)mean|av[eg]\w*|approx|true|grid|local|design|mined|max|min|est|total|net|gross|"
    r"optional|measured|planned|actual|utm|gk|cgcs|wgs|north\w*|east\w*|cum\w*|mbgl"
)

_KEY, _WORDS, _WORDS_AND_SYMBOL, _SYMBOL, _WORDS_WITHIN, _SYMBOL_IN_OTHER_CASE = 7, 6, 5, 4, 3, 2
_FOREIGN_UNIT_PENALTY = 4


@lru_cache(maxsize=4096)
def split_unit(header: str, like: str = "") -> tuple[str, str]:
    """The name and the unit in `采深H/m`, `H (m)` or `H_m`. The unit is "" unless we know it.

    `(s)` and `(d)` are more often symbols, so they count only if they convert to `like`.
    """

    def unit_in(text: str, doubtful: re.Pattern[str] = _ALSO_A_SYMBOL) -> str:
        unit = known_unit(text)
        is_wanted = like and converts(unit, like)
        return unit if is_wanted or not doubtful.fullmatch(text.strip(" ()")) else ""

    text = re.sub(r"(?<=10)⁻?[⁰¹²³⁴-⁹]", r"^\g<0>", header.replace("º", "°"))
    text = unicodedata.normalize("NFKC", text).translate(LOOKALIKES).strip()
    text = _METRES_FROM.sub("m", text)
    bracketed = _BRACKETED_END.match(text)
    if bracketed and (unit := unit_in(_UNIT_WORD.sub("", bracketed[2]))):
        return bracketed[1], unit
    both = _SYMBOL_AND_UNIT.fullmatch(bracketed[2]) if bracketed else None
    if bracketed and both and (unit := unit_in(both[3])):
        return f"{bracketed[1]} {both[1] or both[2]}", unit
    for gap in _BEFORE_A_UNIT.finditer(text):
        name, ending = text[: gap.start()], text[gap.end() :]
        is_whole = name.count("(") == name.count(")") and "(" not in ending[1:]
        # A capital M is the mining thickness, as in "Thickness M" and H/M.
        if name and is_whole and ending not in ("M", "'", "′"):
            is_in_words = gap[0] in ("", " ", "-", ".") and not ending.startswith("(")
            if unit := unit_in(ending, _ALSO_A_WORD if is_in_words else _ALSO_A_SYMBOL):
                return name, unit
    within = _UNIT_AND_REMARK.fullmatch(text)
    if within and (within[1] or within[3]) and (unit := unit_in(within[2])):
        return f"{within[1]} {within[3]}".strip(), unit
    if bracketed and (before_remark := split_unit(bracketed[1], like))[1]:
        return f"{before_remark[0]} ({bracketed[2]})", before_remark[1]
    return text, ""


def stated_unit(header: str, column: Column) -> str:
    """The unit that a header gives to a declared column, even one that cannot be converted."""
    name, unit = split_unit(header, column.unit)
    if not column.unit:
        # A ratio often stands under the unit of its parts, and "Mining degree" has no unit.
        return unit if converts(unit, "") else ""
    if unit:
        # Yearly recharge is often given in plain mm.
        yearly = f"{unit}/yr" if column.unit.endswith("/yr") else unit
        return yearly if converts(yearly, column.unit) else unit
    bracketed = _BRACKETED_END.match(name)
    ending = bracketed[2] if bracketed else ""
    return ending if _UNKNOWN_UNIT.fullmatch(ending) and not _sureness(ending, column) else ""


def is_unit(text: str) -> bool:
    """Whether a header cell is a unit and no more. A lone h, d or L is a symbol."""
    return bool(known_unit(text)) and text.strip("()[]（） ") not in tuple("ahdylL年月日周")


def states_other_unit(header: str, column: Column) -> bool:
    """Whether the header ends in a unit that cannot be converted to the column's."""
    name, unit = split_unit(header, column.unit)
    if unit:
        return not converts(stated_unit(header, column) or unit, column.unit)
    bracketed = _BRACKETED_END.match(name)
    ending = bracketed[2] if bracketed else ""
    return len(plain(ending)) > 1 and not _CHINESE.search(ending) and not _sureness(ending, column)


def unknown_unit(header: str, column: Column) -> str:
    """A word in brackets where the unit belongs, unless it is a usual remark."""
    found = _BRACKETED_WORD.search(header)
    is_foreign = found and column.unit and states_other_unit(header, column)
    return found[1] if found and is_foreign and not _USUAL_REMARK.fullmatch(found[1]) else ""


def match_columns(
    headers: Iterable[str],
    columns: Sequence[Column],
    suits: Callable[[str, Column], bool] = lambda header, column: True,
    is_likely: Callable[[str, Column], bool] = lambda header, column: True,
) -> dict[str, str]:
    """The header of each column that is found, by its key. The surest are paired first.

    By their values, `suits` can refuse a pair, and `is_likely` can put it behind the sure ones.
    """
    pairs = []
    for header in headers:
        for order, column in enumerate(columns):
            name, unit = split_unit(header, column.unit)
            sureness = _KEY if header == column.key else _sureness(_GROUP.sub("", name), column)
            if unit and not converts(unit, column.unit):
                # In "Hazard degree" it is no unit at all.
                sureness = max(sureness, _sureness(header, column)) - _FOREIGN_UNIT_PENALTY
            if sureness <= 0 or not suits(header, column):
                continue
            likely = is_likely(header, column)
            if likely or sureness != _SYMBOL_IN_OTHER_CASE:
                rank = (likely and sureness >= _SYMBOL, sureness, -order, -_place(name, column))
                pairs.append((rank, column.key, header))
    matches: dict[str, str] = {}
    for _rank, key, header in sorted(pairs, key=lambda pair: pair[0], reverse=True):
        if key not in matches and header not in matches.values():
            matches[key] = header
    return {column.key: matches[column.key] for column in columns if column.key in matches}


def _sureness(name: str, column: Column) -> float:
    aliases = (column.key, column.symbol, column.label, _(column.label), *column.aliases)
    words = [plain(alias) for alias in aliases if _CHINESE.search(alias) or len(plain(alias)) > 3]
    symbols = {letters_of(alias) for alias in aliases if plain(alias) not in words}
    folded_symbols = {symbol.casefold() for symbol in symbols}

    rest, found = plain(name), []
    for word in sorted(words, key=lambda word: (-len(word), word)):
        if word in rest:
            rest = rest.replace(word, "")
            found.append(word)
    if not found:
        # What stands in brackets after a symbol is a unit that we do not know, or a remark.
        symbol = letters_of(_BRACKETED_END.sub(r"\1", name))
        if symbol in symbols or letters_of(name) in symbols:
            return _SYMBOL
        return _SYMBOL_IN_OTHER_CASE if symbol.casefold() in folded_symbols else 0

    # "Thickness" wins over "Rock thickness".
    handicap = bool(_FILLERS.search(rest)) / 2
    rest = _FILLERS.sub("", rest)
    if not rest or rest in folded_symbols:
        return _WORDS - handicap
    if len(rest) <= 2 and not _CHINESE.search(rest):
        return _WORDS_AND_SYMBOL
    is_telling = len(found[0]) >= (3 if _CHINESE.search(found[0]) else 10)
    is_all_but_a_remark = plain(name.partition("(")[0]) == found[0]
    return _WORDS_WITHIN if is_telling or is_all_but_a_remark else 0


def _place(name: str, column: Column) -> int:
    """Of the first alias in the name, so that 采厚 wins over 煤厚 in a table that has both."""
    words = [plain(alias) for alias in (column.label, *column.aliases) if len(plain(alias)) > 1]
    return next((place for place, word in enumerate(words) if word in plain(name)), len(words))
