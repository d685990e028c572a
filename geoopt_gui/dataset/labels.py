"""Classes and categories: from the user's spellings to places in a tuple of levels, and back."""

import re
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from geoopt_gui.arrays import Floats
from geoopt_gui.dataset import vocabulary
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Label
from geoopt_gui.tables.columns import Column
from geoopt_gui.tables.sheet import cell_text
from geoopt_gui.tables.spelling import folded, plain
from geoopt_gui.tables.table_column import TableColumn

_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
_CHINESE_NUMERALS = tuple("一二三四五六七八九十")
_AROUND_A_GRADE = re.compile(
    r"rockbursts?|burst|grade|class|level|hazard|risk|vulnerability|slope"
    r"|岩爆|边坡|危险[性度]?|脆弱性|^第|等级|[级类区]"
)


def levels_of(cells: TableColumn, column: Column | None) -> tuple[Label, ...]:
    """Each level once, as it is first spelt: by rising hazard if that is known, else sorted."""
    spellings: dict[Hashable, Label] = {}
    for cell in cells.distinct:
        spellings.setdefault(_identity(cell, column), cell)
    labels = list(spellings.values())
    if not cells.is_text and all(float(label).is_integer() for label in labels):
        labels = [int(label) for label in labels]
    elif set(labels) <= {"True", "False"}:
        labels = [label == "True" for label in labels]
    ranks = hazard_ranks(labels, column) or labels
    return tuple(label for _rank, label in sorted(zip(ranks, labels, strict=True)))


def hazard_ranks(labels: Sequence[Label], column: Column | None) -> list[int] | None:
    """How hazardous each label is, if all are the study's words or all are numerals."""
    if column is None or not column.is_class:
        return None
    ranks = [level_of(label, column) for label in labels]
    # Of two classes, 1 means stable in one table and failed in the next.
    if None in ranks and len(column.levels) > 2:
        ranks = [_numeral(label) for label in labels]
    return None if None in ranks else [rank or 0 for rank in ranks]


def plain_hazard_ranks(labels: Sequence[Label], header: str) -> list[int] | None:
    """The same without a study, from words such as stable and failed, or yes under `Liquefied`."""
    scales: list[Sequence[vocabulary.Synonyms]] = [vocabulary.HAZARD_SCALE]
    is_event, is_state = vocabulary.EVENT.occurs_in(header), vocabulary.STATE.occurs_in(header)
    if is_event and not is_state:
        scales.append(vocabulary.NO_AND_YES)
    for scale in scales:
        ranks = [_step(str(label), scale) for label in labels]
        if None in ranks or len(set(ranks)) < max(len(ranks), 2):
            continue
        # High is the safe end of a strength, so words of degree alone do not show a hazard.
        if is_event or 0 in ranks:
            return [rank or 0 for rank in ranks]
    return None


def _step(label: str, scale: Sequence[vocabulary.Synonyms]) -> int | None:
    for word in (label, _AROUND_A_GRADE.sub("", label.casefold()).replace("damage", "")):
        for step, synonyms in enumerate(scale):
            if synonyms.is_all_of(word):
                return step
    return None


def places(labels: ArrayLike, levels: Sequence[Label], column: Column | None) -> Floats:
    """Each label's place among the levels; NaN for a gap, or where it is none of them."""
    known = {_identity(level, column): place for place, level in enumerate(levels)}
    return _each(labels, lambda label: known.get(_identity(label, column)))


def as_numbers(values: NDArray[Any], column: Column | None) -> Floats:
    """Numbers as they are, and the study's words as the number of their level; else NaN."""
    if values.dtype == float:
        return values
    if column is None or not column.levels:
        return _each(values, _number)
    if not column.is_class:
        return _each(values, lambda label: level_of(label, column))
    return _each(values, lambda label: level_of(label, column) or _numeral(label))


def site_names(cells: TableColumn) -> list[str]:
    """As text, with each site spelt as it first is, whatever its case and spacing; else ""."""
    spellings: dict[str, str] = {}
    texts = (" ".join(cell_text(cell).split()) for cell in cells.distinct)
    names = [spellings.setdefault(folded(text), text) for text in texts]
    return np.array([*names, ""], object)[cells.codes].tolist()


def _each(labels: ArrayLike, value_of: Callable[[Label], float | None]) -> Floats:
    listed = np.asarray(labels, object).tolist()
    values = {it: value_of(it) for it in set(listed) if it is not None and it == it}
    return np.array(list(map(values.get, listed)), float)


def _number(label: Label) -> float | None:
    try:
        number = float(label)
    except ValueError:
        return None
    # Python reads 1_2 as twelve.
    return number if np.isfinite(number) and "_" not in str(label) else None


def _identity(label: Label, column: Column | None) -> Hashable:
    if column and (level := level_of(label, column)):
        return ("level", level)
    if column and column.is_class and (numeral := _numeral(label)) is not None:
        return numeral
    text = folded(str(label))
    number = _number(text)
    return text if number is None else number


def level_of(label: Label, column: Column) -> int | None:
    word = _bare(str(label))
    for number, level in enumerate(column.levels, 1):
        if word in map(_bare, (level.label, _(level.label), *level.spellings)):
            return number
    return None


def _numeral(label: Label) -> int | None:
    if not isinstance(label, str):
        return int(label) if float(label).is_integer() else None
    word = _bare(label.partition("(")[0].partition("（")[0])
    for numerals in (_ROMAN, _CHINESE_NUMERALS):
        if word in numerals:
            return numerals.index(word) + 1
    return int(word) if word.isdecimal() else None


def _bare(label: str) -> str:
    """`Slight rockburst` is `slight`, and `第Ⅱ级` is `ii`."""
    return _AROUND_A_GRADE.sub("", plain(label))
