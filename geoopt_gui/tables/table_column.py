"""One column of a table, as it was read."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geoopt_gui.arrays import Flags, Floats, Ints


@dataclass(frozen=True, eq=False)
class CellUnits:
    """The units that the cells of one column state for themselves.

    `values` has, for each unit, the numbers stated in it and NaN in the other rows. `unit` is that
    of the column's numbers, or "" if its header has none and some cells go without.
    """

    unit: str
    values: dict[str, Floats]

    @property
    def rows(self) -> Flags:
        return np.isfinite(np.array(list(self.values.values()))).any(axis=0)


@dataclass(frozen=True, eq=False)
class TableColumn:
    """The values under one header: floats with NaN for a gap, or texts with None.

    `unreadable` marks the gaps whose cells were meant to give a value, if there are any. It
    `is_unsettled` while numbers wait for the choice of a decimal mark, and it `is_categorical` if
    a DataFrame's own type says so.
    """

    header: str
    values: NDArray[Any]
    units: CellUnits | None = None
    unreadable: Flags | None = None
    is_unsettled: bool = False
    is_categorical: bool = False

    @property
    def is_text(self) -> bool:
        return self.values.dtype.hasobject

    @cached_property
    def filled(self) -> Flags:
        return self.values.astype(bool) if self.is_text else ~np.isnan(self.values)

    @cached_property
    def count(self) -> int:
        return int(np.count_nonzero(self.filled))

    @property
    def known(self) -> NDArray[Any]:
        """The values without the gaps."""
        return self.values[self.filled]

    @cached_property
    def distinct(self) -> list[Any]:
        """Each value once, in the order of the rows."""
        return list(dict.fromkeys(self.known.tolist()))

    @cached_property
    def codes(self) -> Ints:
        """Each row's place in `distinct`, and -1 for a gap."""
        places = {value: place for place, value in enumerate(self.distinct)}
        return np.array([places.get(value, -1) for value in self.values.tolist()], np.int64)

    @cached_property
    def holds_whole_numbers(self) -> bool:
        if self.is_text or not self.count:
            return False
        return np.count_nonzero(np.rint(self.values) == self.values) == self.count

    def take(self, rows: Flags | slice) -> "TableColumn":
        units = self.units and CellUnits(
            self.units.unit, {unit: values[rows] for unit, values in self.units.values.items()}
        )
        unreadable = None if self.unreadable is None else self.unreadable[rows]
        return replace(self, values=self.values[rows], units=units, unreadable=unreadable)
