"""Dates as people type them, in cells and in headers."""

import re
import unicodedata
from calendar import monthrange
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta

from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH = (
    r"(?<![a-z])(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_YEAR = r"(?:19|20)\d\d"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_GAP = r"[-/., ]*"
_EXCEL_ORIGIN, _EXCEL_1970, _EXCEL_2100 = date(1899, 12, 30), 25_569, 73_050

# It has no groups, so it can be part of another pattern. Use it with re.IGNORECASE there.
DATE = re.compile(
    rf"(?<!\d)(?:{_YEAR} ?[-/.、年]\s*\d\d? ?[-/.、月]\s*\d\d?(?: ?[日号])?"
    rf"|{_YEAR}[01]\d[0-3]\d"
    rf"|{_YEAR}{_GAP}{MONTH}{_GAP}{_DAY}|{_DAY}(?: of)?{_GAP}{MONTH}{_GAP}(?:{_YEAR}|\d\d)"
    rf"|{MONTH}{_GAP}{_DAY}[-/., ]+{_YEAR}|\d\d?[-/.]\d\d?[-/.]{_YEAR})(?!\d)"
    r"(?:[ T]\d\d?:\d\d\S*)?",
    re.IGNORECASE,
)
# A spreadsheet keeps 2025.10 as 2025.1, so that could be January or October.
_WHOLE_MONTH = (
    rf"{_YEAR}(?!\.1$)(?: ?[-/.年] ?\d\d? ?(?:月份?)?|[01]\d)|(?:\d\d?[-/.]|{MONTH}{_GAP}){_YEAR}"
)
_TIME = f"({DATE.pattern}|{_WHOLE_MONTH})"
_PERIOD = re.compile(rf"{_TIME} ?(?:[-~—–至到]+|to) ?{_TIME}", re.IGNORECASE)


def date_in(text: str, day_first: bool | None = None) -> date | None:
    """The first date in the text. 3/4/2025 could be either of two days, unless `day_first` says."""
    days = _meanings(text)
    if day_first in days:
        return days[day_first]
    return next(iter(days.values())) if len(set(days.values())) == 1 else None


def dates_in(texts: Iterable[str]) -> list[date | None]:
    """The dates of a column, in which one 25/3/2025 shows the order of day and month for all."""
    texts = list(texts)
    day_first = day_first_in(texts)
    days = {text: date_in(text, day_first) for text in set(texts)}
    return [days[text] for text in texts]


def period_in(text: str) -> tuple[str, ...]:
    """The two ends of a period such as 2025.03~2025.10, or else the text alone."""
    found = _PERIOD.fullmatch(unicodedata.normalize("NFKC", text))
    return found.groups() if found else (text,)


def day_of_month(text: str, last: bool) -> date | None:
    """The first or the last day, if the text is a month with its year and no more."""
    if not re.fullmatch(_WHOLE_MONTH, text := unicodedata.normalize("NFKC", text), re.IGNORECASE):
        return None
    before, year, after = re.split(f"({_YEAR})", text, maxsplit=1)
    month = int(re.sub(r"\D", "", before + after) or month_number(before))
    if not 1 <= month <= 12:
        return None
    return date(int(year), month, monthrange(int(year), month)[1] if last else 1)


def day_first_in(texts: Iterable[str]) -> bool | None:
    """Whether the day comes before the month, if some of these dates show it and they agree."""
    meanings = [_meanings(text) for text in set(texts)]
    orders = {order for days in meanings if len(days) == 1 for order in days} - {None}
    return orders.pop() if len(orders) == 1 else None


def typed_date(text: str) -> date:
    if (day := date_in(text)) is None:
        message = _("“{text}” is not a date, or could be two. Write it as 2025-03-31.")
        raise ProblemError("bad-date", message.format(text=text))
    return day


def from_serial(number: float) -> date | None:
    """A date that lost its format in Excel shows as the days since the end of 1899."""
    return _EXCEL_ORIGIN + timedelta(int(number)) if _EXCEL_1970 < number < _EXCEL_2100 else None


def full_year(year: int) -> int:
    return year if year > 99 else year + (2000 if year < 69 else 1900)


def month_number(name: str) -> int:
    return _MONTHS.index(name[:3].lower()) + 1


def _meanings(text: str) -> dict[bool | None, date]:
    """By whether the day comes first, or by None where that is no question."""
    if not (found := DATE.search(unicodedata.normalize("NFKC", text))):
        return {}
    digits = re.findall(r"\d+", found[0])
    if len(digits[0]) == 8:
        digits = [digits[0][:4], digits[0][4:6], digits[0][6:]]
    first, second, third = (*map(int, digits), 0)[:3]
    orders: dict[bool | None, tuple[int, int, int]]
    if name := re.search(MONTH, found[0], re.IGNORECASE):
        year, day = (first, second) if first > 31 else (second, first)
        orders = {None: (full_year(year), month_number(name[0]), day)}
    elif first > 31:
        orders = {None: (first, second, third)}
    elif re.match(r"\d+\.", found[0]):
        # Nobody who writes 4.3.2025 puts the month first.
        orders = {None: (third, second, first)}
    else:
        orders = {True: (third, second, first), False: (third, first, second)}
    days = {}
    for order, parts in orders.items():
        with suppress(ValueError):
            days[order] = date(*parts)
    return days
