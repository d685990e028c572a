"""What the titles above a table, and its sheet's name, say of its readings."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from geoopt_gui.ground.imports.survey.blocks import NAMED_PEG
from geoopt_gui.ground.imports.survey.times import (
    OTHER_DATE,
    SurveyTime,
    bare_times,
    joined,
    split_time,
    tidy,
)
from geoopt_gui.ground.surveys.survey import FIRST
from geoopt_gui.tables.dates import DATE
from geoopt_gui.tables.units import converts, known_unit

_LINE = re.compile(
    r"(?:测线|\bline) ?: ?(\S+)|((?:走向|倾[向斜])(?:观?测)?线? ?[a-z]?\d*(?=线|$|[ (观下沉]))"
    r"|((?:[a-z]\d*|\d+)号?(?:观?测)?线|测线 ?(?:[a-z]\d*|\d+)|\bline ?(?:[a-z]\d*|\d+)\b"
    r"|\b(?:strike|dip|cross|transverse|longitudinal|cent(?:re|er)|main)[ -]?line"
    r"|\b(?-i:[A-Z]\d*) line)",
    re.IGNORECASE,
)
_UNIT = re.compile(
    r"(?:单位|units?) ?[:为]? ?([^|)]*)|\(([^|()]*)\)"
    r"|(?<![\da-z])(?<!\d )(feet|ft|inches|[mc]m|(?:milli|centi)?met(?:re|er)s)(?![a-z/])",
    re.IGNORECASE,
)
_SUBJECTS = {
    "": r"下沉|沉降|高程|subsid|settle|elevation",
    "derived": r"倾斜(?!.?.?线|方向|长)|曲率|水平变形|\btilt|curvature|strain",
    "U": r"水平[移位][动移]|horizontal",
    "north": r"x ?坐标|坐标 ?x|北坐标|northing|^x$",
    "east": r"y ?坐标|坐标 ?y|东坐标|easting|^y$",
}


class TableCaption(NamedTuple):
    """What the text above a block of readings says of them.

    `first` is the date of the station's first survey. `subject` is what columns hold that have only
    a date above them.
    """

    when: SurveyTime
    first: SurveyTime
    line: str
    peg: str
    unit: str
    subject: str
    year: int | None

    @staticmethod
    def of_sheet(name: str) -> "TableCaption":
        caption = caption_of([name])
        name = re.sub(r"^(0\d|1[012])([0-3]\d)$", r"\1-\2", name.strip())
        if re.fullmatch(r"\d\d?(?:[-.]\d\d?)?", name):
            when = bare_times([name], "number" if name.isdigit() else "date", False)[0]
            return caption._replace(when=when._replace(unclear=None))
        return caption._replace(year=int(name)) if re.fullmatch(r"(19|20)\d\d", name) else caption


def caption_of(texts: Sequence[str]) -> TableCaption:
    """The later of the texts stand nearer the table, and have the last word."""
    texts = [tidy(text) for text in reversed(texts)]
    times = (_time_in(OTHER_DATE.sub(" ", text)) for text in texts)
    whole = " | ".join(texts)
    firsts = (it for it in map(_time_in, OTHER_DATE.findall(whole)) if it.number == FIRST)
    peg, year = NAMED_PEG.search(whole), re.search(r"(?<![\d.])((?:19|20)\d\d) ?年", whole)
    subjects = (_subject(text.casefold()) for text in texts)
    return TableCaption(
        joined(*times),
        next(firsts, SurveyTime()),
        line_in(whole),
        peg[1] if peg else "",
        _unit(whole),
        next((it for it in subjects if it is not None), ""),
        int(year[1]) if year else None,
    )


def line_in(text: str) -> str:
    found = _LINE.search(text)
    name = next(filter(None, found.groups())).strip() if found else ""
    return re.sub(r"^(走向|倾[向斜])(?:观?测)?线? ?", r"\1线", name)


def _time_in(text: str) -> SurveyTime:
    """A title that spans several surveys gives no time, though one survey may take some days."""
    spans = re.search(r"[\d月日次期] ?(?:[~至到—–]|-(?=第))|[月日次期] ?-|第\d+-|以[后前来]", text)
    is_one = re.search("(?i)日期|时间|date", text) if spans else len(DATE.findall(text)) < 2
    return split_time(text)[0] if is_one else SurveyTime()


def _subject(text: str) -> str | None:
    if re.search("速[度率]|velocity", text):
        return "derived"
    if re.search("本次下沉|本次沉降", text) and "累" not in text:
        return "increment"
    return next((kind for kind, words in _SUBJECTS.items() if re.search(words, text)), None)


def _unit(text: str) -> str:
    """One length for the whole table. A title that names two says nothing."""
    stated = _UNIT.findall(re.sub(r"(?i)\bin (?=\w)", "", text))
    words = re.findall(r"[a-zA-Z]+|[毫厘]?米", " ".join(map("".join, stated)))
    units = {unit for unit in map(known_unit, words) if unit and converts(unit, "m")}
    return units.pop() if len(units) == 1 else ""
