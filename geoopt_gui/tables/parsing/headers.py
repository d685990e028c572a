"""Column names from the header rows."""

from collections.abc import Sequence
from itertools import pairwise

from geoopt_gui.tables.cells import is_missing
from geoopt_gui.tables.matching import is_unit
from geoopt_gui.tables.sheet import Sheet, cell_text
from geoopt_gui.tables.spelling import normalised

_NO_UNIT = ("1", "unit", "units", "单位", "无量纲")


def joined_headers(sheet: Sheet, rows: Sequence[int], columns: Sequence[int]) -> list[str]:
    """Each column's header cells from the top down. A name may be empty or repeated."""
    grid = [[" ".join(cell_text(sheet.cells[r, c]).split()) for c in columns] for r in rows]
    for top, left, bottom, right in sheet.merged:
        for level, row in enumerate(rows):
            if top <= row <= bottom and left in columns:
                for place, column in enumerate(columns):
                    if left < column <= right:
                        grid[level][place] = grid[level][columns.index(left)]
    # Text files lose merges: a group's name stands over the first of its columns only.
    for upper, lower in pairwise(grid):
        for place in range(1, len(columns)):
            starts_group = upper[place - 1] != lower[place - 1] and lower[place - 1]
            if not upper[place] and lower[place] and starts_group:
                upper[place] = upper[place - 1]
    return [_joined([level[place] for level in grid]) for place in range(len(columns))]


def _joined(parts: list[str]) -> str:
    name, *rest = list(dict.fromkeys(filter(None, parts))) or [""]
    for part in rest:
        bare = normalised(part).strip("()[]")
        is_stated = normalised(name).endswith((f"({bare})", f"/{bare}"))
        if not (is_stated or is_missing(bare) or bare.casefold() in _NO_UNIT):
            # M or M/m under 采厚 is its symbol, not metres.
            is_symbol = part[0].isupper() and part[1:2] in ("", "/")
            is_bare_unit = is_unit(part) and not is_symbol and bare == normalised(part)
            name += f" ({part})" if is_bare_unit else f" {part}"
    return name


def unique_names(headers: Sequence[str]) -> list[str]:
    """Projects refer to columns by these names, so they are never translated."""
    names: list[str] = []
    for place, header in enumerate(headers):
        stem = name = header or f"Column {place + 1}"
        copy = 1
        while name in names or (name != header and name in headers):
            copy += 1
            name = f"{stem} #{copy}"
        names.append(name)
    return names
