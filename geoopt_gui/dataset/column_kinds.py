"""Telling names, sites and remarks from columns that are worth learning from."""

import re

import numpy as np
import pandas as pd

from geoopt_gui.dataset import vocabulary
from geoopt_gui.dataset.labels import is_text
from geoopt_gui.dataset.vocabulary import Synonyms, words_of
from geoopt_gui.learning.cases import LEAST_ROWS
from geoopt_gui.tables.matching import split_unit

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
_DATE = re.compile(r"\d{4}[-/]\d\d?[-/]\d")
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


def is_remark(cells: pd.Series) -> bool:
    if not is_text(cells):
        return _holds_date_numbers(cells)
    first = cells.iloc[:50].dropna().tolist()
    is_date = first and all(map(_DATE.match, first))
    header = str(cells.name)
    return bool(is_date or _REMARK.names(header) or _is_called_a_source(header))


def is_result(header: str) -> bool:
    """Papers' tables often hold an earlier model's answers beside the measured ones."""
    return _RESULT.names(header)


def is_called_a_name(header: str) -> bool:
    """A rock's name is its type, and so no name of a case."""
    words = words_of(header)
    is_name = _ID.search(words) or _NUMBERED.search(words) or words.startswith("name ")
    is_name = is_name or words.endswith("名") or _CASE.is_all_of(_thing(header))
    return bool(is_name or _is_called_a_place(header)) and not _MATERIAL.search(words)


def is_identifier(cells: pd.Series, is_first: bool) -> bool:
    header = str(cells.name)
    if is_text(cells):
        levels = cells.nunique()
        is_varied = levels > MOST_LEVELS or (levels > 5 and 2 * levels > cells.count())
        return is_varied or (is_called_a_name(header) and not _holds_answers(cells))
    if not holds_whole_numbers(cells) or split_unit(header)[1] or _holds_answers(cells):
        return False
    words, values = words_of(header), cells.dropna().to_numpy()
    if _ID.search(words) or _numbers_an_origin(header) or _CASE.is_all_of(_thing(header)):
        return True
    if _NUMBERED.search(words):
        # "Rebound No." is a measurement: it repeats, and stands among the other measurements.
        return is_first or len(header) <= 4 or cells.nunique() >= 0.9 * len(values)
    if len(values) < 5 or _MEASURING.names(header):
        return False
    is_item = is_first and _ITEM.is_all_of(header) and not words.endswith("s")
    if is_item and (np.diff(values) > 0).all():
        return True
    steps = np.diff(values) * np.sign(values[-1] - values[0])
    counts_rows = ((steps == 1) | (steps == np.diff(cells.dropna().index))).mean() >= 0.9
    return counts_rows and steps.min() > 0 and (is_first or values.min() <= 1)


def holds_whole_numbers(cells: pd.Series) -> bool:
    if is_text(cells):
        return False
    fractions = cells.to_numpy() % 1
    return bool((fractions == 0).any() and not (fractions > 0).any())


def holds_codes(cells: pd.Series) -> bool:
    """Whether its values could stand for classes: a few whole numbers, with no unit."""
    has_unit = split_unit(str(cells.name))[1]
    if has_unit or not holds_whole_numbers(cells):
        return False
    return 1 < cells.nunique() <= min(_MOST_CODES, max(cells.count() / 2, 2))


def is_coded_category(cells: pd.Series) -> bool:
    """Such as a rock type of 1, 2 or 3, where 2 does not lie between the others."""
    header = str(cells.name)
    is_nominal = vocabulary.NOMINAL.names(header) and not vocabulary.COUNT.names(header)
    return is_nominal and holds_codes(cells) and cells.nunique() > 2


def names_origin(cells: pd.Series) -> bool:
    """Whether the column says where each case comes from: a site, an earthquake or a reference."""
    header = str(cells.name)
    if is_text(cells):
        is_origin = _is_called_a_place(header) or _is_called_a_source(header)
    else:
        is_code = holds_whole_numbers(cells) and not split_unit(header)[1]
        is_origin = is_code and _numbers_an_origin(header)
    return is_origin and not _holds_answers(cells)


def site_column(columns: dict[str, pd.Series]) -> str | None:
    """The column whose repeating values should keep rows together in a fold, if there is one."""
    ranks = {}
    for header, cells in columns.items():
        if not names_origin(cells) or 2 * cells.count() < len(cells):
            continue
        sizes = site_names(cells).replace("", None).value_counts()
        most = min(len(cells) - LEAST_ROWS, _MOST_SHARE_OF_ONE_SITE * len(cells))
        if 1 < len(sizes) <= 0.9 * cells.count() and sizes.max() <= most:
            # Of a mine and its boreholes, a new case is more likely to come from a new mine.
            is_source = vocabulary.SOURCE.names(str(header))
            ranks[str(header)] = (
                2 * len(sizes) > cells.count(),
                len(sizes) < 4,
                is_source,
                len(sizes),
            )
    return min(ranks, key=ranks.__getitem__, default=None)


def site_names(cells: pd.Series) -> pd.Series:
    """As text, with each site spelt as it first is, whatever its case and spacing; else ""."""
    spellings: dict[str, str] = {}
    names = {}
    for cell in cells.dropna().unique().tolist():
        text = " ".join(cell.split()) if isinstance(cell, str) else f"{cell:.15g}"
        names[cell] = spellings.setdefault(text.casefold(), text)
    return cells.astype(object).map(names).fillna("")


def _holds_date_numbers(cells: pd.Series) -> bool:
    """Excel's count of days, for 1950 to 2064, or dates such as 20250304."""
    if not _WHEN.names(str(cells.name)) or split_unit(str(cells.name))[1]:
        return False
    low, high = cells.min(), cells.max()
    return bool(18_264 <= low <= high < 60_000 or 19_500_000 < low <= high < 21_000_000)


def _thing(header: str) -> str:
    """`Borehole No.` is a borehole."""
    return _NAME_ENDING.sub("", words_of(header))


def _is_called_a_place(header: str) -> bool:
    """`Mine site` is a place, and `Site class` is not."""
    thing = _thing(header)
    endings = [*thing.split()[-1:], *(thing[-count:] for count in (2, 3, 4) if not thing.isascii())]
    return any(map(vocabulary.PLACE.is_all_of, endings)) and not vocabulary.NOMINAL.names(thing)


def _is_called_a_source(header: str) -> bool:
    return vocabulary.SOURCE.names(header) and not vocabulary.TARGET.names(header)


def _holds_answers(cells: pd.Series) -> bool:
    """Yes and no under `Earthquake`, or 1 to 4 under `Class ID`, name nothing."""
    labels = cells.iloc[:200].dropna().unique().tolist()
    if not 1 < len(labels) <= min(_MOST_CODES, cells.count() / 4):
        return False
    thing = _thing(str(cells.name))
    if vocabulary.CLASS.names(thing) or vocabulary.TARGET.names(thing):
        return True
    texts = [label if isinstance(label, str) else f"{label:g}" for label in labels]
    return all(any(it.is_all_of(text) for it in vocabulary.NO_AND_YES) for text in texts)


def _numbers_an_origin(header: str) -> bool:
    """`Station` and `Site no.` number places. `Distance to site` and `Hole (Nos)` do not."""
    thing = _thing(header)
    is_plural = thing.endswith("s") or words_of(header).endswith("numbers")
    if is_plural or vocabulary.COUNT.names(header):
        return False
    if thing == words_of(header) and _MAY_BE_MEASURED.is_all_of(thing):
        return False
    if thing != words_of(header) and _is_called_a_place(header):
        return True
    return vocabulary.PLACE.is_all_of(thing) or vocabulary.SOURCE.is_all_of(thing)
