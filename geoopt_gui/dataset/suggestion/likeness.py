"""Which unmatched column could be an absent input. It is only ever offered, never assumed."""

import re
from collections.abc import Iterable, Mapping, Sequence
from difflib import SequenceMatcher

import numpy as np

from geoopt_gui.dataset import vocabulary
from geoopt_gui.dataset.labels import as_numbers, places
from geoopt_gui.dataset.roles import ColumnRole
from geoopt_gui.dataset.suggestion.column_kinds import is_remark, is_result
from geoopt_gui.dataset.suggestion.recognition import absent_inputs
from geoopt_gui.dataset.values import TableValues
from geoopt_gui.dataset.vocabulary import Synonyms, words_of
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Variable
from geoopt_gui.tables.columns import Column
from geoopt_gui.tables.units import converts

_ALIKE, _INITIALS, _SAME_UNIT = 0.5, 0.4, 0.3
_CLEAR_LEAD = 0.2
_LONGEST_SYMBOL = 3
_UNTELLING = re.compile(r"\b(of|the|to|per|in|at|value|mean|average|avg)\b|平均|系数|的|值|度")
_UNNAMED = re.compile(r"(column|unnamed|x|var|feature|特征) ?\d+")
# Pure numbers that stand in many tables, and are none of the studies' inputs.
_OTHER_RATIO = Synonyms(
    "void|poisson|seismic|kh|kv|pga|porosity|saturation|plasticity|ndvi",
    "孔隙[比率]|泊松|地震|饱和",
)


def open_inputs(values: TableValues) -> dict[str, list[str]]:
    """For each absent input of the study, the unmatched headers that could be it, best first."""
    study = values.study
    keys = {role.key for role in values.roles if role.key}
    found = {}
    for column in absent_inputs(study, keys):
        is_optional = study.check is not None and column.key in study.check.optional
        is_assumed = is_optional and column.key not in study.alternatives
        likenesses = {
            role.header: _likeness(values, role, column)
            for role in _unmatched(values)
            if column.key not in role.unlike and _could_be(values, role, column, is_assumed)
        }
        if likenesses:
            found[column.key] = sorted(likenesses, key=lambda header: -likenesses[header])
    return found


def likely_matches(
    values: TableValues, absent: Sequence[Variable], taken: Iterable[str]
) -> dict[str, str]:
    """A header for each of a model's absent inputs, where one stands out from the others."""
    used = set(taken)
    free = [role for role in _unmatched(values) if role.name not in used]
    pairs: dict[tuple[str, str], float] = {}
    for it in absent:
        column = values.study.columns.get(it.name) or Column(it.name, it.symbol, it.name, it.unit)
        for role in free:
            if _suits(values, role, it, column):
                pairs[it.name, role.header] = _likeness(values, role, column)
    matches: dict[str, str] = {}
    while pair := _standing_out(pairs):
        name, header = pair
        matches[name] = header
        pairs = {it: points for it, points in pairs.items() if it[0] != name and it[1] != header}
    return {it.name: matches[it.name] for it in absent if it.name in matches}


def _standing_out(pairs: Mapping[tuple[str, str], float]) -> tuple[str, str] | None:
    for (name, header), points in sorted(pairs.items(), key=lambda item: -item[1]):
        rivals = [it for pair, it in pairs.items() if (pair[0] == name) != (pair[1] == header)]
        if not rivals or points - max(rivals) > _CLEAR_LEAD:
            return name, header
    return None


def _unmatched(values: TableValues) -> list[ColumnRole]:
    return [
        role
        for role in values.roles
        if not role.key
        and role.role in ("input", "ignored")
        and values.table.columns[role.header].count
        and not (is_result(role.header) or is_remark(values.table.columns[role.header]))
        and not values.study.is_hindsight(role.header)
    ]


def _could_be(values: TableValues, role: ColumnRole, column: Column, is_assumed: bool) -> bool:
    """Where a check would assume a value for the input, a column is doubted more readily."""
    header, words = role.header, words_of(role.header)
    if not _is_convertible(role, column) or _OTHER_RATIO.occurs_in(header):
        return False
    likeness = _name_likeness(header, column)
    numbers = values.table.numbers(header, column.unit, role.unit)
    numbers = numbers[np.isfinite(numbers)]
    if not len(numbers) or 2 * column.impossible(numbers).sum() > len(numbers):
        return is_assumed and likeness > _ALIKE
    if likeness >= _ALIKE or _UNNAMED.fullmatch(words):
        return True
    known = vocabulary.CONDITION, vocabulary.RESPONSE, vocabulary.PROPERTY, vocabulary.CLASS
    if any(synonyms.occurs_in(header) for synonyms in known):
        return is_assumed and likeness > 0
    is_symbol = len(words) <= _LONGEST_SYMBOL and not re.search("[\u4e00-\u9fff]", words)
    return is_assumed or is_symbol or bool(role.unit and column.unit)


def _suits(values: TableValues, role: ColumnRole, variable: Variable, column: Column) -> bool:
    cells = values.table.columns[role.header]
    if variable.levels:
        return bool(np.isfinite(places(cells.values, variable.levels, column)).any())
    if cells.is_text and np.isnan(as_numbers(cells.values, None)).all():
        return False
    is_unitless = not column.unit and variable.name not in values.study.columns
    return is_unitless or _is_convertible(role, column)


def _is_convertible(role: ColumnRole, column: Column) -> bool:
    return not role.unit or converts(role.unit, column.unit)


def _likeness(values: TableValues, role: ColumnRole, column: Column) -> float:
    numbers = values.table.numbers(role.header, column.unit, role.unit)
    unit = _SAME_UNIT * (bool(role.unit and column.unit) + (role.unit == column.unit)) / 2
    return _name_likeness(role.header, column) + unit - float(column.impossible(numbers).mean())


def _name_likeness(header: str, column: Column) -> float:
    """From 0 to 1: the share of words in common with the nearest of the column's names."""
    ours = _parts(header)
    names = column.key, column.label, _(column.label), *column.aliases
    shares = [
        2 * sum(any(_is_same_word(a, b) for b in theirs) for a in ours) / len(ours + theirs)
        for theirs in map(_parts, names)
        if theirs
    ]
    # B may be the burden, and CPD the charge per delay.
    initials = {"".join(word[0] for word in words_of(name).split()) for name in names}
    shares.append(_INITIALS * (words_of(header).replace(" ", "") in initials))
    return min(max(shares), 1.0)


def _parts(name: str) -> list[str]:
    """Words, and Chinese characters one by one, with a common quantity under one name."""
    words = _UNTELLING.sub(" ", vocabulary.in_english(words_of(name)))
    return re.findall(r"[\u4e00-\u9fff]|[^\W\u4e00-\u9fff]+", words)


def _is_same_word(one: str, other: str) -> bool:
    """Allowing for an abbreviation or a slip of the keys."""
    short, long = sorted((one, other), key=len)
    if len(short) < 3:
        return one == other
    return long.startswith(short) or SequenceMatcher(None, one, other).ratio() >= 0.8
