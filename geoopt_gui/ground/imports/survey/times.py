"""When a reading was taken, in any of the ways that surveyors write it."""

import re
import unicodedata
from collections.abc import Collection
from contextlib import suppress
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from geoopt_gui.ground.surveys.survey import FIRST, LAST
from geoopt_gui.tables import dates
from geoopt_gui.tables.dates import DATE, MONTH, date_in, full_year
from geoopt_gui.tables.spelling import simplified

LEAP_YEAR = 2000
_FIRST = re.compile(
    r"\b(?:first|initial|original|before|baseline)\b|首[次期测]|初[次始测]|原始|原(?=[高标坐])|采前"
)
OTHER_DATE = re.compile(
    r"(?:(?:开采|回采|始采|停采|制表|报告|填表|打印|建站|设站|埋[设点]|检[定校]|上[次期]|前次|首次|初[始次])"
    r"\D{0,4}(?:日期|时间|观测)|\b(?:previous|baseline|initial|issue|print|calibrat|install|commenc)"
    rf"[a-z ,]{{0,20}}?)[: ]*(?:{DATE.pattern})",
    re.IGNORECASE,
)
"""A date in a title that is not that of the survey below it."""

_MONTH_NAME = rf"({MONTH})(?![a-z])"
_SHORT_YEAR = re.compile(r"(?<![\d.-])(\d\d)[.年-](\d\d?)[.月-](\d\d?)[日号]?(?![\d.-])")
_SPACED_DATE = re.compile(r"(?<![\d.])((?:19|20)\d\d)[ _](\d\d?)[ _](\d\d?)(?![\d.])")
_SHORT_DATE = re.compile(r"(?<![\d./-])((\d\d?)[-/.](\d\d?)[-/.])(\d\d?)(?![\d./-])")
_YEAR_LAST = re.compile(r"(?<!\d)\d\d?[-/／]\d\d?[-/／]\d{4}")
_MONTH_AND_DAY = re.compile(r"(?<![\d~-])(\d\d?) ?月 ?(\d\d?)(?: ?[日号])?(?![\d月])")
_NAMED_MONTH = re.compile(rf"(\d\d?)[ -]?{_MONTH_NAME}|{_MONTH_NAME}[ -]?(\d\d?)(?!\d)")
_YEAR_AND_MONTH = re.compile(r"((?:19|20)\d\d)(?: ?年 ?(\d\d?) ?月份?|[-/](\d\d?)$)")
_BARE_MONTH_AND_DAY = re.compile(r"(\d\d?)[-/.](\d\d?)")
_DAYS = re.compile(
    r"(?:第|t ?= ?)?(\d+(?:\.\d+)?) ?(天|个月|d(?:ays?)?(?![a-z]))|\b(?:day|t ?=) ?(\d+)"
)
_NUMBER = re.compile(
    r"第? ?([\d一二三四五六七八九十]+) ?[次期]|\b(?:survey|epoch|campaign|cycle) ?#?(\d+)"
)
_LAST = re.compile(r"\b(?:last|final|latest|after)\b|末[次期]|最终|最后|采后")
_MOST_DAYS, _MOST_YEARS = 25_569, 12


class SurveyTime(NamedTuple):
    """A survey's time, as far as a header, a cell or a title gives it.

    `yearless` is a month and a day, `elapsed` is days since the start, and `number` is the survey's
    place in order, or `FIRST` or `LAST`. `unclear` is text that looks like a date but names no day.
    """

    day: date | None = None
    yearless: tuple[int, int] | None = None
    elapsed: float | None = None
    number: float | None = None
    unclear: str | None = None

    def __bool__(self) -> bool:
        return self.count(None) < len(self)

    @property
    def is_timed(self) -> bool:
        """Whether it says more than the survey's number."""
        return bool(self._replace(number=None))


UNDATED_FIRST = SurveyTime(number=FIRST)


@lru_cache(maxsize=4096)
def joined(*times: SurveyTime) -> SurveyTime:
    """Each part from the first of them that has it."""
    parts = zip(SurveyTime(), *times, strict=True)
    return SurveyTime._make(next((it for it in part if it is not None), None) for part in parts)


def tidy(text: str) -> str:
    return " ".join(simplified(unicodedata.normalize("NFKC", text)).replace("_", " ").split())


def plain_dates(texts: Collection[str]) -> dict[str, str]:
    """Each text, with dates such as 07/09/23 rewritten in the order that all of them show."""
    short = [tuple(map(int, it[1:])) for text in texts for it in _SHORT_DATE.findall(text)]
    firsts, middles, lasts = zip(*short or [(0, 0, 0)], strict=True)
    may_start_with_year = max(firsts) - min(firsts) <= _MOST_YEARS and max(middles) <= 12
    full = [_SPACED_DATE.sub(r"\1-\2-\3", it) for it in texts]
    if not may_start_with_year and max(lasts) - min(lasts) <= _MOST_YEARS:
        full = [_SHORT_DATE.sub(lambda it: f"{it[1]}{full_year(int(it[4]))}", it) for it in full]
    day_first = dates.day_first_in(full)
    plain = (_YEAR_LAST.sub(lambda it: str(date_in(it[0], day_first) or it[0]), it) for it in full)
    return dict(zip(texts, plain, strict=True))


@lru_cache(maxsize=8192)
def split_time(text: str) -> tuple[SurveyTime, str]:
    """The time in a text, and the rest of the text. Of a range of dates, the last counts."""
    rest, when = tidy(text), SurveyTime()

    def taken(pattern: re.Pattern[str]) -> re.Match[str] | None:
        nonlocal rest
        found = list(re.finditer(pattern.pattern, rest, re.IGNORECASE))
        rest = re.sub(pattern.pattern, " ", rest, flags=re.IGNORECASE) if found else rest
        return found[-1] if found else None

    if found := taken(DATE):
        day = date_in(found[0])
        when = SurveyTime(day, unclear=None if day else found[0])
    elif found := taken(_SHORT_YEAR):
        year, month, day_of_month = map(int, found.groups())
        when = _dated(full_year(year), month, day_of_month, found[0])
    elif found := taken(_SHORT_DATE):
        when = SurveyTime(unclear=found[0])
    elif found := taken(_YEAR_AND_MONTH):
        when = _dated(int(found[1]), int(found[2] or found[3]), 15, found[0])
    elif found := taken(_MONTH_AND_DAY):
        when = _yearless(int(found[1]), int(found[2]), found[0])
    elif found := taken(_NAMED_MONTH):
        month = dates.month_number(found[2] or found[3])
        when = _yearless(month, int(found[1] or found[4]), found[0])
    if found := taken(_DAYS):
        days_each = 365.25 / 12 if found[2] == "个月" else 1
        when = when._replace(elapsed=float(found[1] or found[3]) * days_each)
    for pattern, number in ((_FIRST, FIRST), (_LAST, LAST)):
        when = when._replace(number=number) if taken(pattern) else when
    if found := taken(_NUMBER):
        when = when._replace(number=_whole_number(found[1] or found[2]))
    return when, " ".join(re.sub(r"\(\s*\)", " ", rest).split())


def bare_times(texts: list[str], label: str, were_numbers: bool) -> list[SurveyTime]:
    """Figures that stand where times do: 20230504, 45050, 5.4, 5-4, 30 days, or survey 3.

    `label` is "date", "day" or "number" if a heading says which, and else "".
    """
    texts = list(map(tidy, texts))
    if not all(re.fullmatch(r"\d+(\.\d+)?|\d\d?[-/]\d\d?", text) for text in texts):
        return [SurveyTime(unclear=text) for text in texts]
    pairs = [_BARE_MONTH_AND_DAY.fullmatch(text) for text in texts]
    if any(re.search("[-/]", text) for text in texts) or (all(pairs) and label != "day"):
        return [_month_and_day(*each, were_numbers) for each in zip(pairs, texts, strict=True)]
    values = list(map(float, texts))
    distinct = sorted(set(values))
    are_running = distinct[0] <= 1 and distinct == [distinct[0] + k for k in range(len(distinct))]
    if label == "number" or (are_running and label != "day"):
        return [SurveyTime(number=value) for value in values]
    return [_from_number(value, text, label) for value, text in zip(values, texts, strict=True)]


def _month_and_day(pair: re.Match[str] | None, text: str, was_number: bool) -> SurveyTime:
    # Excel keeps 5.10 as 5.1.
    if pair is None or (was_number and pair[2] in ("1", "2", "3")):
        return SurveyTime(unclear=text)
    return _yearless(int(pair[1]), int(pair[2]), text)


def _from_number(value: float, text: str, label: str) -> SurveyTime:
    if day := date_in(text) or dates.from_serial(value):
        return SurveyTime(day)
    is_year_and_month = label != "day" and 1950 < value < 2100 and value % 1
    if is_year_and_month or value > _MOST_DAYS:
        return SurveyTime(unclear=text)
    return SurveyTime(elapsed=value)


def _dated(year: int, month: int, day: int, text: str) -> SurveyTime:
    with suppress(ValueError):
        return SurveyTime(date(year, month, day))
    return SurveyTime(unclear=text)


def _yearless(month: int, day: int, text: str) -> SurveyTime:
    dated = _dated(LEAP_YEAR, month, day, text)
    return SurveyTime(yearless=(month, day)) if dated.day else dated


def _whole_number(text: str) -> float:
    if text.isascii():
        return float(text)
    tens, ten, ones = text.rpartition("十")
    tens_digit, ones_digit = ("一二三四五六七八九".find(it) + 1 if it else 0 for it in (tens, ones))
    return float(10 * (tens_digit or bool(ten)) + ones_digit)
