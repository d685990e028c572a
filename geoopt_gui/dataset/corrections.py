"""The record of which cells the user has typed over, and of what the file had there."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from geoopt_gui.tables.sheet import Cell, Cells, cell_text


@dataclass(frozen=True)
class Corrections:
    """The cells that differ from the file: the sheet row and column of each, and the file's value.

    Unless they `are_complete`, other cells may have been typed before any record was kept.
    """

    originals: tuple[tuple[int, int, Cell], ...] = ()
    are_complete: bool = True

    def undone(self, cells: Cells) -> Cells:
        """The cells as the file had them."""
        cells = cells.copy()
        for row, column, original in self.originals:
            cells[row, column] = original
        return cells


UNRECORDED = Corrections(are_complete=False)


def recorded(
    corrections: Corrections, places: Iterable[tuple[int, int]], old: Cells, new: Cells
) -> Corrections:
    """A cell that is typed back to the file's value is no longer a correction."""
    originals = {(row, column): cell for row, column, cell in corrections.originals}
    for row, column in places:
        originals.setdefault((row, column), old[row, column] if column < old.shape[1] else None)
    differing = (
        (*place, cell)
        for place, cell in sorted(originals.items())
        if cell_text(cell) != cell_text(new[place])
    )
    return replace(corrections, originals=tuple(differing))
