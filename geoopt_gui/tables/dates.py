"""Dates as people type them, in cells and in headers."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import date

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?<![a-z])(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_YEAR = r"(?:19|20)\d\d"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_GAP = r"[-/., ]*"

# It has no groups, so it can be part of another pattern. Use it with re.IGNORECASE there.
DATE = re.compile(
    rf"(?<!\d)(?:{_YEAR} ?[-/.、。年]\s*\d\d? ?[-/.、。月]\s*\d\d?(?: ?[日号])?"
    rf"|{_YEAR}[01]\d[0-3]\d"
    rf"|{_YEAR}{_GAP}{_MONTH}{_GAP}{_DAY}|{_DAY}(?: of)?{_GAP}{_MONTH}{_GAP}(?:{_YEAR}|\d\d)"
    rf"|{_MONTH}{_GAP}{_DAY}[-/., ]+{_YEAR}|\d\d?[-/.]\d\d?[-/.]{_YEAR})(?!\d)"
    r"(?:[ T]\d\d?:\d\d\S*)?",
    re.IGNORECASE,
)


def date_in(text: str, day_first: bool | None = None) -> date | None:
    """The first date in the text. 3/4/2025 could be either of two days, unless `day_first` says."""
    days = _meanings(text)
    if day_first in days:
        return days[day_first]
    return next(iter(days.values())) if len(set(days.values())) == 1 else None


def dates_in(texts: Iterable[str]) -> list[date | None]:
    """The dates of a column, in which one 25/3/2025 shows the order of day and month for all."""
    texts = list(texts)
    meanings = [_meanings(text) for text in set(texts)]
    orders = {order for days in meanings if len(days) == 1 for order in days} - {None}
    day_first = orders.pop() if len(orders) == 1 else None
    days = {text: date_in(text, day_first) for text in set(texts)}
    return [days[text] for text in texts]


def _meanings(text: str) -> dict[bool | None, date]:
    """By whether the day comes first, or by None where that is no question."""
    if not (found := DATE.search(unicodedata.normalize("NFKC", text))):
        return {}
    digits = re.findall(r"\d+", found[0])
    if len(digits[0]) == 8:
        digits = [digits[0][:4], digits[0][4:6], digits[0][6:]]
    first, second, third = (*map(int, digits), 0)[:3]
    orders: dict[bool | None, tuple[int, int, int]]
    if name := re.search(_MONTH, found[0], re.IGNORECASE):
        year, day = (first, second) if first > 31 else (second, first)
        year += 0 if year > 99 else 2000 if year < 69 else 1900
        orders = {None: (year, _MONTHS.index(name[0][:3].lower()) + 1, day)}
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
