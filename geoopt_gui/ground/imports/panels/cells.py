"""The cells of a table of panels as values by key. One that cannot be read is refused."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from geoopt_gui.ground.imports.corners import CornerColumns
from geoopt_gui.ground.imports.matched import MatchedTable
from geoopt_gui.ground.imports.panels.columns import (
    BY_KEY,
    CHOICE_WORDS,
    DEPTH,
    FLOOR,
    NAME_KEYS,
    SURFACE,
    seam_key,
)
from geoopt_gui.ground.panel import DECLARATIONS, PART_OF
from geoopt_gui.i18n import _, name_list
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.tables import notation
from geoopt_gui.tables.columns import Column
from geoopt_gui.tables.dates import period_in
from geoopt_gui.tables.edits import edited
from geoopt_gui.tables.matching import split_unit
from geoopt_gui.tables.sheet import Table
from geoopt_gui.tables.spelling import plain
from geoopt_gui.tables.units import converts

Values = dict[str, Any]

_DATES, _DIRECTIONS = ("start", "end"), ("strike_azimuth", "dip_direction")
_TEXT_KEYS = (*NAME_KEYS, *_DATES, *CHOICE_WORDS, "attitude", "stand_ins")
_COMPASS = dict(zip(("N", "NE", "E", "SE", "S", "SW", "W", "NW"), range(0, 360, 45), strict=True))
_COMPASS |= {name[::-1]: azimuth for name, azimuth in _COMPASS.items()}
_COMPASS_LETTERS = str.maketrans("北东南西", "NESW", "偏向正- ")
_QUADRANT = re.compile(r"([NS])(?:([EW])(\d.*)|(\d.*?)([EW]))")
_WORDED = re.compile(r"(?i)[NESW北东南西正]|\d.*[-~～至]")
_SIGNED_RANGE = re.compile(r"(?:±|\+/?-) ?([^%]+)")
_DAYS_IN = {"月": 365.25 / 12, "年": 365.25}
_TOP_COAL = re.compile(r"(?i)放煤|顶煤|综放|采放比|top.?coal|LTCC")
# What a header must not say to be each of these, whatever else it says.
_NOT = {
    "strike_azimuth": r"倾|dip|推进|advance|下山|上山",
    "dip": r"方[向位]|伪|视|apparent|地[面表形]|surface|ground",
    "thickness": r"等[价效]|equiv|松散|基岩|表土",
    "depth": r"最[大小]|m(?:ax|in)(?!in[ge])|[上下]山",
    "seam_name": r"厚|深|角|标高|走向|倾|产状",
    "start": r"结束|[停终]采|end|finish",
}
_DIP_WORDS = re.compile(r"倾|斜度|坡|dip|incl|slope|grad|pitch|tilt|angle|neig|pend|^[aα]$")
_OTHER_ANGLES = re.compile(r"移动|边界|裂缝|影响|下沉|摩擦|draw|limit|frict|β|θ|地[面表形]|surface")


class PanelCells:
    """A table of panels, read cell by cell.

    `rows` has the values of each row's filled cells, under the keys of `columns.BY_KEY`.
    """

    def __init__(self, table: Table) -> None:
        self.table = table = _without_range_signs(table)
        self.wide = CornerColumns(table.frame.columns, (DEPTH, FLOOR, SURFACE))
        self.matched = matched = MatchedTable(table, list(BY_KEY.values()), self._suits, _TEXT_KEYS)
        self.rows: list[Values] = [{} for _place in range(len(matched))]
        for key in matched.matches:
            for place, values in enumerate(self._column(key)):
                self.rows[place] |= values

    def candidates(self, key: str) -> list[str]:
        """The unused columns whose values could be the dip or θ, if that has no column."""
        low, high = {"dip": (0, 90), "theta": (40, 95)}[key]
        unused = [] if key in self.matched else self.matched.unused(self.wide.headers)
        angles = {header: self.table.numbers(header, "°") for header in unused}
        return [header for header, it in angles.items() if ((low < it) & (it <= high)).any()]

    def refuse_hidden_dip(self, place: int) -> None:
        """A seam is not flat if its cell says "unknown", or if a column looks like the dip."""
        if "dip" in self.matched:
            typed = self.table.typed(self.matched.header("dip"))[place]
            if notation.normalised(typed).strip("-/ "):
                message = _("“{text}” is not a dip. Give one, with 0 for a flat seam.")
                raise self.matched.refusal("not-a-number", message.format(text=typed), place, "dip")
            return
        angles = [header for header in self.candidates("dip") if self.table.unit_of(header) == "°"]
        for header in self.matched.unused(self.wide.headers):
            name = plain(split_unit(header)[0])
            is_alike = _DIP_WORDS.search(name) or sorted(name) == sorted("dip")
            if (is_alike or header in angles) and not _OTHER_ANGLES.search(name):
                message = _(
                    "The table has no column for the dip, and “{header}” could be it. If so, name "
                    "it “{dip}”. If not, add a column for the dip, with 0 for a flat seam."
                ).format(header=header, dip=_(BY_KEY["dip"].label))
                column = self.table.sheet_column(header)
                raise ProblemError("which-column", message, self.table.sheet.name, column=column)

    def problems(self) -> Iterator[Problem]:
        yield from self.matched.problems()
        lengths = (it for key, it in self.matched.matches.items() if BY_KEY[key].unit == "m")
        units = {header: self.table.unit_of(header) for header in lengths}
        bare = [header for header, unit in units.items() if not unit]
        if bare and {"ft", "in", "yd"} & set(units.values()):
            message = _(
                "Other lengths are in feet or inches, but these are read as metres: {names}."
            )
            yield Problem("mixed-units", message.format(names=name_list(bare)))
        height = self.matched.header("thickness")
        if re.search("采高|(?i:cut)", height) and _TOP_COAL.search(self.table.frame.to_csv()):
            message = _(
                "The table speaks of top-coal caving, and the thickness is read from {column} "
                "alone. If that is only the cut, add the top coal to it."
            )
            yield Problem("top-coal", message.format(column=height))
        yield from self.matched.unused_problems(self.wide.headers)

    def _is_length(self, header: str) -> bool:
        return bool(unit := self.table.unit_of(header)) and converts(unit, "m")

    def _suits(self, header: str, column: Column) -> bool:
        key, name = column.key, plain(split_unit(header)[0])
        if header in self.wide.headers or header == key:
            return header == key and header not in self.wide.headers
        if key.endswith("_range") != _is_range(header):
            return False
        if key in _NOT and re.search(_NOT[key], name):
            return False
        cells, is_length = self.table.frame[header], self._is_length(header)
        if name in ("走向", "倾向"):
            # Alone, each word can be a direction or a length.
            is_length = is_length or (cells.dtype == float and cells.max() > 360)
            return (column.unit == "m") == is_length
        if key in ("s_over_H", "offset") and "拐点" in header and cells.dtype == float:
            return (is_length or cells.abs().max() > 1) == (key == "offset")
        return True

    def _column(self, key: str) -> Iterator[Values]:
        matched = self.matched
        if key in _DATES:
            return self._dates(key)
        if key in _TEXT_KEYS or (
            key in _DIRECTIONS and any(map(_WORDED.match, matched.texts(key)))
        ):
            texts = enumerate(matched.labels(key, seam_key if key == "seam_name" else None))
            return (self._worded(key, text, place) if text else {} for place, text in texts)
        header, column = matched.header(key), BY_KEY[key]
        days, period = 1.0, key == "advance_rate" and re.search("([日天月年])均?[推进]", header)
        if period and (self._is_length(header) or not self.table.unit_of(header)):
            # 月进尺 (m) has its time in the name.
            column, days = replace(column, unit="m"), _DAYS_IN.get(period[1], 1)
        # Converting a unit leaves noise in the last digits.
        numbers = (float(f"{it / days:.14g}") for it in matched.numbers_as(header, column))
        return ({} if np.isnan(it) else {key: it} for it in numbers)

    def _dates(self, key: str) -> Iterator[Values]:
        """A period under the start gives the end too."""
        is_period = [len(period_in(text)) > 1 for text in self.matched.texts(key)]
        ends = self.matched.dates(key, last=True) if any(is_period) else []
        for place, day in enumerate(self.matched.dates(key, last=key == "end")):
            yield ({key: day} if day else {}) | ({"end": ends[place]} if is_period[place] else {})

    def _worded(self, key: str, text: str, place: int) -> Values:
        if key in NAME_KEYS:
            return {key: text}
        if key == "stand_ins":
            return {key: tuple(word for word in re.findall(r"\w+", text) if word in PART_OF)}
        if key in CHOICE_WORDS:
            return {key: self._choice(key, text, place)}
        if key == "attitude":
            direction, _sign, dip = (part.strip() for part in text.replace("/", "∠").partition("∠"))
            azimuth, angle = _azimuth(direction), notation.stated_value(dip)
            if azimuth is not None and angle and angle.unit in ("", "°"):
                return {"dip_direction": azimuth, "dip": angle.value}
            message = _("“{text}” is not a dip direction and a dip, such as 160°∠8°.")
        elif (azimuth := _azimuth(text)) is not None:
            return {key: azimuth}
        else:
            message = _("“{text}” is not a direction, such as 70° or N70°E.")
        raise self.matched.refusal("not-a-number", message.format(text=text), place, key)

    def _choice(self, key: str, text: str, place: int) -> str:
        choices = DECLARATIONS[key].choices
        for choice, label in choices.items():
            if plain(text) in (choice, plain(label), plain(_(label))):
                return choice
        if key == "undermining" and text == "1":
            # The first time under a count, but "yes" under a question.
            return "first" if re.search("次数|times", self.matched.header(key)) else "repeated"
        for choice, pattern in CHOICE_WORDS[key].items():
            if re.search(pattern, plain(text)):
                return choice
        message = _("“{text}” in {column} is not one of: {choices}.").format(
            text=text, column=self.matched.header(key), choices=name_list(map(_, choices.values()))
        )
        raise self.matched.refusal("bad-value", message, place, key)


def _is_range(header: str) -> bool:
    return "±" in header or split_unit(header)[0].endswith("_range")


def _without_range_signs(table: Table) -> Table:
    """In a column of ranges, ±0.1 is 0.1. ±10% stays unread, since it has two meanings."""
    changes = {}
    for header in filter(_is_range, table.frame.columns):
        for row, text in zip(table.frame.index, table.typed(header), strict=True):
            if signed := _SIGNED_RANGE.fullmatch(notation.normalised(text)):
                changes[row, table.sheet_column(header)] = signed[1]
    return edited(table, changes)


def _azimuth(text: str) -> float | None:
    """From 70°, NE, N70°E or 北偏东70°."""
    if (angle := notation.stated_value(text)) and angle.unit in ("", "°") and not angle.symbol:
        # The middle of 70°~250° or of 350°~10° is not the direction that is meant.
        first = notation.decimal_readings(text)[0] or 0
        return angle.value if angle.form == "minutes" or abs(angle.value - first) <= 45 else None
    letters = notation.normalised(text).upper()
    letters = re.sub("NORTH|EAST|SOUTH|WEST", lambda word: word[0][0], letters)
    letters = letters.translate(_COMPASS_LETTERS)
    if letters in _COMPASS:
        return _COMPASS[letters]
    found = _QUADRANT.fullmatch(letters)
    angle = notation.stated_value(found[3] or found[4]) if found else None
    if not (found and angle and angle.unit in ("", "°")):
        return None
    quadrant = found[1] + (found[2] or found[5])
    if found[2] and abs(angle.value - _COMPASS[quadrant]) <= 45 and angle.value > 90:
        return angle.value  # SE160° names the quadrant of an azimuth.
    turn = angle.value if quadrant in ("NE", "SW") else -angle.value
    return (_COMPASS[found[1]] + turn) % 360 if angle.value <= 90 else None
