"""What a column of a station's workbook holds, from the words above it."""

import re
from functools import lru_cache
from typing import NamedTuple

from geoopt_gui.ground.imports.survey.times import SurveyTime, split_time
from geoopt_gui.tables.columns import Column
from geoopt_gui.tables.matching import split_unit, stated_unit
from geoopt_gui.tables.units import converts, known_unit

PLACES = ("north", "east", "distance", "spacing")
MOVEMENTS = ("U_east", "U_north", "U")
READINGS = ("elevation", "W", "increment", *MOVEMENTS)
MEASURED = (*PLACES, *READINGS)
TIMES = ("date", "day", "number")


def _token(letters: str) -> str:
    return rf"(?<![a-zδ])(?:{letters})(?![a-z])"


_SINKING = "下沉|沉降|沉陷|subsid|settle"
_MOVING = "位移|移动|偏移|坐标差|变化|movement|displacement|shift"
_EAST, _NORTH = f"东|横坐标|east|{_token('y')}", f"北|纵坐标|north|{_token('x')}"
_SINCE_LAST = re.compile(r"本[次期]|[单当]次|增量|increment|\bthis\b|since")
# The first that matches decides.
# fmt: off
_KINDS = tuple((kind, re.compile(pattern)) for kind, pattern in {
    "line": r"(?:测线|线)(?:号|名|别|编号|名称)$|^观?测线$"
            r"|^(?:line|path|profile)(?: id| name| no\.?)?$",
    "name": r"(?:^| )(?:\D{0,6}(?:点号|点名|点位|桩号|编号|名称|测点|沉降点)|name|point|peg|id"
            r"|no\.?|station|label|mark(?:er)?|monument)(?:$|[ \\/])",
    "serial": r"序号",
    "remark": r"备注|说明|状态|remark|\bnotes?\b|comment",
    "derived": r"速[度率]|倾斜(?!.?.?线)|曲率|水平变形|应变|[较误限合]差|^高差|[上前]次"
               r"|预[计测]|拟合|理论|间隔|推进|距工作面|工作面距|横向|\brate\b|veloc"
               r"|speed|tilt|curvature|strain|\bfit|predict|residual|previous|interval"
               r"|最[大小]|\bmax|\bmin(?:imum)?\b|\bface\b|\bdiff"
               r"|[前后]视|[视前后]距|视线|仪器|天线|精度|sight|collim|instrument|antenna"
               r"|\b(?:sd|std|rms)\b",
    "W": rf"(?:{_SINKING})(?!.*高程)"
         rf"|(?:垂直|竖[向直]|vertical|{_token('[zh]')}).*(?:{_MOVING}|变形)"
         rf"|(?:{_MOVING}).*{_token('[zh]')}|高程(?:变化|差)|{_token('w|[δd][hz]')}"
         r"|^(?:累[计积]|本[次期])(?:变化|变形)?[值量]?$|^cumulative$"
         r"|(?:level|height|elevation|rl) change|change (?:in|of) (?:level|height|elevation|rl)",
    "U_east": rf"{_token('u[ey]|[δd][ey]')}|(?:{_MOVING}|^u ).*(?:{_EAST})"
              rf"|(?:{_EAST}).*(?:{_MOVING})",
    "U_north": rf"{_token('u[nx]|[δd][nx]')}|(?:{_MOVING}|^u ).*(?:{_NORTH})"
               rf"|(?:{_NORTH}).*(?:{_MOVING})",
    "U": rf"{_MOVING}|{_token('u')}",
    "north": rf"北|纵坐标|north|(?:^|标 ?)n$|^(?!.*(?:东|east)).*{_token('x')}",
    "east": rf"{_EAST}|(?:^|标 ?)e$",
    "elevation": rf"高程|标高|elev|height|level|{_token('z|h|rl')}",
    "spacing": r"间距|边长|点距$|段长|spacing",
    "distance": r"距|里程|distance|chainage|^l$",
    "day": r"天数|历时|\bdays?\b|(?:时间|time|^t) ?[(/ ] ?(?:d|天)\)?$",
    "date": r"日期|时间|\bdate\b|\btime\b|^t$",
    "number": r"[次期]数|期次|测次|^观?测期$|\bepoch\b|^survey(?: no\.?)?$|campaign|cycle",
}.items())
# fmt: on
_SUFFIX = re.compile(r"(?<=[a-z\u4e00-\u9fff]) ?#?(\d{1,3})$", re.IGNORECASE)
_JOINED_UNIT = re.compile(r"(.*[\u4e00-\u9fff])(mm|cm|m|毫米|厘米)")
_SPACED_OUT = re.compile(r"(?<=[一-鿿]) (?=[一-鿿])")
_FACE_NOTE = re.compile(r"\(?[^()]*(?:推进|进尺|回采|切眼|advance)[^()]*\)?", re.IGNORECASE)
_LENGTH = Column("length", "", "", "m")
_LONGEST_CHINESE = 14


class ColumnHeading(NamedTuple):
    """One header cell. `words` are in lower case, and `suffix` is the 1 of Z1."""

    words: str = ""
    unit: str = ""
    when: SurveyTime = SurveyTime()
    suffix: float | None = None

    @property
    def kind(self) -> str:
        return _kind_of(self.words)


@lru_cache(maxsize=8192)
def heading_of(text: str) -> ColumnHeading:
    when, rest = split_time(text)
    rest = _SPACED_OUT.sub("", _FACE_NOTE.sub("", rest) if when else rest)
    rest = re.sub("[△∆]", "Δ", rest).strip(" /-,")
    is_sentence = ":" in rest.rstrip(":") or len(re.findall("[一-鿿]", rest)) > _LONGEST_CHINESE
    if is_sentence:
        return ColumnHeading(when=when)
    # Alone, these letters more likely stand for a thickness, days and a time than for a unit.
    if rest not in ("M", "d", "t") and converts(known_unit(rest) or "?", "m"):
        return ColumnHeading("", known_unit(rest), when)
    if _kind_of(rest.casefold()) in TIMES:
        return ColumnHeading(rest.casefold(), "", when)
    name, unit = split_unit(rest, "m")[0], stated_unit(rest, _LENGTH)
    if joined := _JOINED_UNIT.fullmatch(name):
        name, unit = joined[1], known_unit(joined[2])
    if not (suffix := _SUFFIX.search(name)):
        return ColumnHeading(name.casefold(), unit, when)
    words = name[: suffix.start()].casefold()
    if _kind_of(words) == "name":
        # Such as Peg 5, which is a peg's own name and no header.
        return ColumnHeading("", unit, when)
    return ColumnHeading(words, unit, when, float(suffix[1]))


@lru_cache(maxsize=8192)
def _kind_of(words: str) -> str:
    """One of `MEASURED` or `TIMES`, "name", "line", "serial", "remark" or "derived"; else ""."""
    kind = next((kind for kind, pattern in _KINDS if pattern.search(words)), "")
    if _SINCE_LAST.search(words) and not re.search("累[计积]|cumul|total|start|first", words):
        return "increment" if kind == "W" else "derived" if kind in MOVEMENTS else kind
    return kind
