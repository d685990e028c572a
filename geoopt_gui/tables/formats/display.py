"""What a workbook's formats add to its values: a % or a unit after a number, and hidden rows."""

import re
from dataclasses import dataclass, field

from geoopt_gui.tables.sheet import Cells, Remark
from geoopt_gui.tables.units import known_unit

PER_CENT = "%"

_LITERAL = re.compile(r'"[^"]*"|\\.')
_NUMBER_AND_TEXT = re.compile(r"(?:General|[#0,.?]*[#0?])([^#0?,][^#0?]*)", re.IGNORECASE)


@dataclass(frozen=True)
class Display:
    """How Excel shows a sheet. `suffixes` follow the numbers, by row and column.

    `PER_CENT` also multiplies its number by 100. A suffix that starts with a space does not.
    """

    suffixes: dict[tuple[int, int], str] = field(default_factory=dict)
    hidden_rows: list[int] = field(default_factory=list)

    def apply(self, cells: Cells) -> list[Remark]:
        """Write those numbers as they are shown, but with every digit."""
        height, width = cells.shape
        for (row, column), suffix in self.suffixes.items():
            if row < height and column < width and isinstance(value := cells[row, column], float):
                cells[row, column] = f"{value * (100 if suffix == PER_CENT else 1):.15g}{suffix}"
        return [("hidden-row", row, None) for row in self.hidden_rows if row < height]


def suffix_of(number_format: str) -> str:
    """What a format such as `0.0%` or `0" cm"` puts after a number, if that is a unit."""
    positive = re.sub(r"\[[^\]]*\]|[_*].", "", number_format.partition(";")[0])
    if PER_CENT in _LITERAL.sub("", positive):
        return PER_CENT
    found = _NUMBER_AND_TEXT.fullmatch(positive)
    return unit_suffix(re.sub(r'["\\]', "", found[1])) if found else ""


def unit_suffix(text: str) -> str:
    # The 2020年 of a year and the 3M of three million state no unit.
    unit = "" if text.strip() in ("年", "月", "日", "M") else known_unit(text)
    return unit and f" {unit}"
