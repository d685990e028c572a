"""Whether a sheet has a column for each case, and the sheet turned so that it has a row."""

import re

import numpy as np

from geoopt_gui.tables.cells import Kind, kind_of, kinds_of, numbers_in
from geoopt_gui.tables.dates import DATE
from geoopt_gui.tables.formats.grid import filled
from geoopt_gui.tables.limits import MOST_TURNED_ROWS
from geoopt_gui.tables.matching import is_unit, split_unit
from geoopt_gui.tables.sheet import TURNED, Cells, Sheet, cell_text

_ENOUGH_COLUMNS = 100
_VARIABLE = re.compile(r"(?:[xyv]|var|variable|feature|input|factor)[ _]?\d", re.IGNORECASE)


def turned(sheet: Sheet) -> Sheet:
    """Rows for columns. Turning it again gives the sheet back."""
    remarks = [(code, column, row) for code, row, column in sheet.remarks if code != TURNED[0]]
    merged = [(left, top, right, bottom) for top, left, bottom, right in sheet.merged]
    remarks += [] if sheet.turned else [TURNED]
    cells = sheet.cells.T.copy()
    return Sheet(sheet.name, cells, sheet.encoding, sheet.sheet_names, (*merged,), (*remarks,))


def has_cases_in_columns(sheet: Sheet) -> bool | None:
    """Quantities are named down the first column, and each row has numbers of its own size.

    None where that may be so, but the sheet could also be a few cases.
    """
    if not 1 < len(sheet.cells) <= MOST_TURNED_ROWS:
        return False
    cells = sheet.cells[:, :_ENOUGH_COLUMNS]
    cells = cells[filled(cells).sum(axis=1) > 1]
    cells = cells[:, filled(cells).sum(axis=0) > 1]
    if min(cells.shape) < 2:
        return False
    kinds = kinds_of(cells)
    # Names, symbols and units can each have a column.
    start = int((2 * (kinds == Kind.NUMBER).sum(axis=0) >= len(cells) - 1).argmax())
    is_measured = 2 * (kinds[:, start:] == Kind.NUMBER).sum(axis=1) > cells.shape[1] - start
    if not 0 < start <= 3 or is_measured.sum() < 2:
        return False
    names = [" ".join(map(cell_text, row)).strip() for row in cells[is_measured, :start]]
    heads = [cell_text(cell) for cell in cells[: is_measured.argmax(), start:].flat if cell]
    if len(set(names)) < len(names) or _are_serial(names) or any(map(DATE.search, heads + names)):
        return False
    if any(_has_unit(head) or is_unit(head) for head in heads):
        return False
    cases = cells.shape[1] - start
    are_numbered = not heads or (_are_serial(heads[:cases]) and not _VARIABLE.match(heads[0]))
    is_wide = cases > (1 if are_numbered else 2) * len(cells)
    if 2 * sum(map(_has_unit, names)) >= max(len(names), 3):
        return are_numbered or cases > len(names) or _rows_differ(cells[is_measured, start:])
    if len(names) > 2 and _rows_differ(cells[is_measured, start:]):
        return is_wide or None
    return None if cases > 3 * len(cells) and are_numbered else False


def _has_unit(text: str) -> bool:
    """`Depth (m)` has one, and the sample `BH1 at 5 m` has none."""
    name, unit = split_unit(text)
    return bool(unit) and kind_of(name.split()[-1]) != Kind.NUMBER


def _are_serial(names: list[str]) -> bool:
    """Such as Case 1, Case 2, or A, B, C."""
    stems = {re.sub(r"\d+|\b[A-Z]\b", "#", name) for name in names}
    return len(stems) == 1 and "#" in stems.pop()


def _rows_differ(cells: Cells) -> bool:
    """Whether the row says far more about a number's size than the column does."""
    sizes = np.ma.log(np.abs(np.ma.masked_invalid(numbers_in(cells))))
    if sizes.count() < 6 or not (total := sizes.var()):
        return False
    return bool(sizes.mean(axis=1).var() > 0.6 * total and sizes.mean(axis=0).var() < 0.15 * total)
