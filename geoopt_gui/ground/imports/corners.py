"""Corners that stand side by side in one row, as X1, Y1, X2, Y2 and so on."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.imports.matched import EAST, NORTH, MatchedTable
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError
from geoopt_gui.tables.columns import Column
from geoopt_gui.tables.matching import match_columns, split_unit
from geoopt_gui.tables.spelling import normalised

_CORNER_WORD = re.compile(r"(?i)角点|拐点|顶点|坐标|第|号|点|corner|vertex|point|\bpt?(?=\d)")
_NAMED_CORNERS = (
    (r"起始?|始|\b(?:start|from)\b", r"终止?|止|\b(?:end|to)\b"),
    (r"西南|\bsw\b", r"东南|\bse\b", r"东北|\bne\b", r"西北|\bnw\b"),
    ("左下|lower left", "右下|lower right", "右上|upper right", "左上|upper left"),
)
_NUMBERED = re.compile(r"(\D*)(\d{1,3})(\D*)")
_LETTERED = re.compile(
    r"([A-F])[\s_]*([XYZHxyz]|[\s_]\w+|[^ -~]+)|([XYZxyz]|\w+[\s_])[\s_]*([A-Fa-f])"
)


class CornerColumns:
    """The headers of each corner by key, in order around the outline. `others` go by corner too."""

    def __init__(self, headers: Iterable[str], others: Sequence[Column] = ()) -> None:
        by_corner: dict[int, dict[str, str]] = defaultdict(dict)
        for header in headers:
            if split := _corner_and_rest(split_unit(header)[0]):
                by_corner[split[0]][split[1]] = header
        self._others = others
        self.corners: list[dict[str, str]] = []
        for _number, by_rest in sorted(by_corner.items()):
            matches = match_columns(by_rest, (NORTH, EAST, *others))
            if "north" in matches or "east" in matches:
                self.corners.append({key: by_rest[it] for key, it in matches.items()})
        if len(self.corners) < 2:
            self.corners = []
        self.headers = {header for corner in self.corners for header in corner.values()}

    def positions(self, matched: MatchedTable) -> Floats:
        """(rows, corners, 2) of east and north, with NaN where a row has fewer corners.

        A table with no such columns has one corner in each row.
        """
        if not self.corners:
            return matched.positions()[:, None]
        for corner in self.corners:
            if not {"north", "east"} <= corner.keys():
                message = _("{column} has no column for the corner's other coordinate.")
                text = message.format(column=corner.get("north") or corner["east"])
                raise ProblemError("missing-column", text, matched.table.sheet.name)
        pairs = [matched.positions_under(it["north"], it["east"], True) for it in self.corners]
        return np.stack(pairs, axis=1)

    def values(self, matched: MatchedTable) -> dict[str, Floats]:
        """(rows, corners) for each of the other columns that some corner has."""
        gap = np.full(len(matched), np.nan)
        return {
            column.key: np.column_stack(
                [
                    matched.numbers_as(it[column.key], column) if column.key in it else gap
                    for it in self.corners
                ]
            )
            for column in self._others
            if any(column.key in corner for corner in self.corners)
        }


def _corner_and_rest(name: str) -> tuple[int, str] | None:
    """The corner that a header names, counted from 1, and what is left of the header."""
    name = _CORNER_WORD.sub("", normalised(name)).strip(" _-").replace("_", " ")
    for words in _NAMED_CORNERS:
        for number, pattern in enumerate(words, 1):
            rest, count = re.subn(rf"(?i)(?:{pattern})角?", "", name)
            if count:
                return number, rest.strip(" _-")
    if found := _NUMBERED.fullmatch(name):
        return int(found[2]), (found[1] + found[3]).strip(" _-")
    if found := _LETTERED.fullmatch(name):
        letter, rest = found[1] or found[4], found[2] or found[3]
        return ord(letter.upper()) - ord("A") + 1, rest.strip(" _-")
    return None
