"""Telling names, sites and remarks from columns that are worth learning from."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np

from geoopt_gui.dataset import vocabulary
from geoopt_gui.dataset.labels import site_names
from geoopt_gui.dataset.vocabulary import Synonyms, words_of
from geoopt_gui.learning.cases import LEAST_ROWS
from geoopt_gui.tables.dates import DATE
from geoopt_gui.tables.matching import split_unit
from geoopt_gui.tables.sheet import Table
from geoopt_gui.tables.table_column import TableColumn

MOST_LEVELS = 50
_MOST_CODES = 12
_MOST_SHARE_OF_ONE_SITE = 0.8

_ID = re.compile(r"(^| )(id|serial)$|^unnamed \d+$|^(idx|seq|row|s n)$|序号|编号|代号")
_NUMBERED = re.compile(r"(^| )(no|nr|name|#)$|^(number|index)$|名称$|[孔点样面站井组环桩炮洞]号")
_NAME_ENDING = re.compile(r" ?((?<![a-z])(id|no|nr|num|number|name|code)s?|#|名称?|[编代序]?号)$")
_CASE = Synonyms("case|sample|specimen|test|record", "样本|样品|试样|案例")
# With rising whole numbers in the first column, these name the case too.
_ITEM = Synonyms("blast|shot|round|pile|ring|point|trial|run|mix|pillar|stope", "桩|环|炮次|配比")
# With numbers under them, these words mean a size or a position.
_MAY_BE_MEASURED = Synonyms("area|field|location|earthquake|quake|event", "位置|地震")
_MEASURING = Synonyms(
    r"^[xyzth]\d*$|depth|height|length|distance|angle|dip|time|age|day|year|cycle|load",
    "深|距|[高厚长角温]度|倾角|时间|天数|龄期|次数",
)
_MATERIAL = re.compile(r"(^| )(rock|soil|lithology) |soil$|^(岩[石性层土]|土层)")
_RESULT = Synonyms(
    "pred|predicted|prediction|forecast|fitted|(?:relative|absolute) error",
    "(?<!待)预测(?!目标)|预计|(?:相对|绝对)误差",
)
_WHEN = Synonyms(
    "date|day|time|when|start|end|surveyed|tested|sampled|drilled|recorded|logged|built|blasted"
    "|started|completed|cast",
    "日期|时间",
)
_REMARK = Synonyms("remark|note|comment|date|time", "备注|说明|日期|时间")


def is_remark(cells: TableColumn) -> bool:
    if not cells.is_text:
        return _holds_date_numbers(cells)
    first = list(filter(None, cells.values[:50]))
    is_date = first and all(map(DATE.fullmatch, first))
    header = cells.header
    return bool(is_date or _REMARK.occurs_in(header) or _is_called_a_source(header))


def is_result(header: str) -> bool:
    """Papers' tables often hold an earlier model's answers beside the measured ones."""
    return _RESULT.occurs_in(header)


def is_called_a_name(header: str) -> bool:
    """A rock's name is its type, and so no name of a case."""
    words = words_of(header)
    is_name = _ID.search(words) or _NUMBERED.search(words) or words.startswith("name ")
    is_name = is_name or words.endswith("名") or _CASE.is_all_of(_thing(header))
    return bool(is_name or _is_called_a_place(header)) and not _MATERIAL.search(words)


def is_identifier(cells: TableColumn, table: Table) -> bool:
    header = cells.header
    if cells.is_text:
        levels = len(cells.distinct)
        is_varied = levels > MOST_LEVELS or (levels > 5 and 2 * levels > cells.count)
        return is_varied or (is_called_a_name(header) and not _holds_answers(cells))
    if not cells.holds_whole_numbers or split_unit(header)[1] or _holds_answers(cells):
        return False
    words, values, is_first = words_of(header), cells.known, header == next(iter(table.columns))
    if _ID.search(words) or _numbers_an_origin(header) or _CASE.is_all_of(_thing(header)):
        return True
    if _NUMBERED.search(words):
        # "Rebound No." is a measurement: it repeats, and stands among the other measurements.
        return is_first or len(header) <= 4 or len(cells.distinct) >= 0.9 * len(values)
    if len(values) < 5 or _MEASURING.occurs_in(header):
        return False
    is_item = is_first and _ITEM.is_all_of(header) and not words.endswith("s")
    if is_item and (np.diff(values) > 0).all():
        return True
    steps = np.diff(values) * np.sign(values[-1] - values[0])
    counts_rows = ((steps == 1) | (steps == np.diff(table.rows[cells.filled]))).mean() >= 0.9
    return counts_rows and steps.min() > 0 and (is_first or values.min() <= 1)


def holds_codes(cells: TableColumn) -> bool:
    """Whether its values could stand for classes: a few whole numbers, with no unit."""
    if not cells.holds_whole_numbers or split_unit(cells.header)[1]:
        return False
    return 1 < len(cells.distinct) <= min(_MOST_CODES, max(cells.count / 2, 2))


def is_coded_category(cells: TableColumn) -> bool:
    """Such as a rock type of 1, 2 or 3, where 2 does not lie between the others."""
    if not holds_codes(cells) or len(cells.distinct) <= 2:
        return False
    header = cells.header
    return vocabulary.NOMINAL.occurs_in(header) and not vocabulary.COUNT.occurs_in(header)


def holds_origins(cells: TableColumn) -> bool:
    """Whether the column says where each case comes from: a site, an earthquake or a reference."""
    header = cells.header
    if cells.is_text:
        is_origin = _is_called_a_place(header) or _is_called_a_source(header)
    else:
        is_code = cells.holds_whole_numbers and not split_unit(header)[1]
        is_origin = is_code and _numbers_an_origin(header)
    return is_origin and not _holds_answers(cells)


def site_column(columns: Iterable[TableColumn]) -> str | None:
    """The column whose repeating values should keep rows together in a fold, if there is one."""
    ranks = {}
    for cells in filter(holds_origins, columns):
        rows, sizes = len(cells.values), Counter(filter(None, site_names(cells)))
        most = min(rows - LEAST_ROWS, _MOST_SHARE_OF_ONE_SITE * rows)
        is_shared = 1 < len(sizes) <= 0.9 * cells.count and max(sizes.values()) <= most
        if is_shared and 2 * cells.count >= rows:
            # Of a mine and its boreholes, a new case is more likely to come from a new mine.
            is_source = vocabulary.SOURCE.occurs_in(cells.header)
            are_small, are_few = 2 * len(sizes) > cells.count, len(sizes) < 4
            ranks[cells.header] = are_small, are_few, is_source, len(sizes)
    return min(ranks, key=ranks.__getitem__, default=None)


def _holds_date_numbers(cells: TableColumn) -> bool:
    """Excel's count of days, for 1950 to 2064, or dates such as 20250304."""
    if not _WHEN.occurs_in(cells.header) or split_unit(cells.header)[1] or not cells.count:
        return False
    low, high = cells.known.min(), cells.known.max()
    return bool(18_264 <= low <= high < 60_000 or 19_500_000 < low <= high < 21_000_000)


def _thing(header: str) -> str:
    """`Borehole No.` is a borehole."""
    return _NAME_ENDING.sub("", words_of(header))


def _is_called_a_place(header: str) -> bool:
    """`Mine site` is a place, and `Site class` is not."""
    thing = _thing(header)
    endings = [*thing.split()[-1:], *(thing[-count:] for count in (2, 3, 4) if not thing.isascii())]
    return any(map(vocabulary.PLACE.is_all_of, endings)) and not vocabulary.NOMINAL.occurs_in(thing)


def _is_called_a_source(header: str) -> bool:
    return vocabulary.SOURCE.occurs_in(header) and not vocabulary.TARGET.occurs_in(header)


def _holds_answers(cells: TableColumn) -> bool:
    """Yes and no under `Earthquake`, or 1 to 4 under `Class ID`, name nothing."""
    labels = cells.take(slice(200)).distinct
    if not 1 < len(labels) <= min(_MOST_CODES, cells.count / 4):
        return False
    thing = _thing(cells.header)
    if vocabulary.CLASS.occurs_in(thing) or vocabulary.TARGET.occurs_in(thing):
        return True
    texts = [label if isinstance(label, str) else f"{label:g}" for label in labels]
    return all(any(it.is_all_of(text) for it in vocabulary.NO_AND_YES) for text in texts)


def _numbers_an_origin(header: str) -> bool:
    """`Station` and `Site no.` number places. `Distance to site` and `Hole (Nos)` do not."""
    thing = _thing(header)
    is_plural = thing.endswith("s") or words_of(header).endswith("numbers")
    if is_plural or vocabulary.COUNT.occurs_in(header):
        return False
    if thing == words_of(header) and _MAY_BE_MEASURED.is_all_of(thing):
        return False
    if thing != words_of(header) and _is_called_a_place(header):
        return True
    return vocabulary.PLACE.is_all_of(thing) or vocabulary.SOURCE.is_all_of(thing)
