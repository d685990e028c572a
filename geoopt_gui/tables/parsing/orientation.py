"""Whether a sheet has a column for each case, and the sheet turned so that it has a row."""

import re

import numpy as np

from geoopt_gui.tables.cells import Kind, kind_of, kinds_of, numbers_in
from geoopt_gui.tables.dates import DATE
from geoopt_gui.tables.formats.grid import filled
from geoopt_gui.tables.limits import MAX_COLUMNS, MOST_TURNED_ROWS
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
    numbers = (kinds == Kind.NUMBER).sum(axis=0)
    start = int((2 * numbers > numbers.max()).argmax())
    cases = cells.shape[1] - start
    is_measured = 2 * (kinds[:, start:] == Kind.NUMBER).sum(axis=1) > cases
    if not 0 < start <= 3 or is_measured.sum() < 2:
        return False
    names = [" ".join(map(cell_text, row)).strip() for row in cells[is_measured, :start]]
    heads = [cell_text(cell) for cell in cells[: is_measured.argmax(), start:].flat if cell]
    if len(set(names)) < len(names) or _are_serial(names) or any(map(DATE.search, names)):
        return None if not heads and cases > max(3 * len(cells), 12) else False
    if 5 * sum(_has_unit(head) or is_unit(head) for head in heads) > len(heads):
        return False
    # Headers of quantities are all different, and are more than a numbering.
    are_repeated = cases > 8 and 2 * len(set(heads[-cases:])) < cases
    are_numbered = _are_serial(heads[:cases]) and not _VARIABLE.match(heads[0])
    head_cases = not heads or are_repeated or are_numbered
    differ = _rows_differ(cells[is_measured, start:])
    if 2 * sum(map(_has_unit, names)) >= max(len(names), 3):
        return head_cases or cases > len(names) or differ
    if any(map(DATE.search, heads)):
        return False
    if sheet.cells.shape[1] > MAX_COLUMNS or (head_cases and cases > max(3 * len(cells), 12)):
        return True
    if len(names) > 2 and differ:
        return cases > (1 if head_cases else 2) * len(cells) or None
    return None if cases > 4 * len(cells) > 20 else False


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
