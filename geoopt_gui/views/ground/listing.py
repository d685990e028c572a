"""A table of results, before it is shown in the window, printed or exported."""

from copy import copy
from typing import Any

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Ints
from geoopt_gui.ground.trough.fields import Quantity
from geoopt_gui.i18n import _

HECTARE = 10_000


class Listing:
    """Columns that have both a stable key and a translated header.

    `decimals` are by key. `shares` are the keys of columns from 0 to 1, which show as percentages.
    `alarming` marks the rows that should stand out.
    """

    def __init__(self) -> None:
        self.columns: dict[str, Any] = {}
        self.headers: dict[str, str] = {}
        self.decimals: dict[str, int] = {}
        self.shares: set[str] = set()
        self.alarming: list[bool] = []

    def add(self, key: str, header: str, values: Any, decimals: int | None = None) -> None:
        """A key or header that is taken, as a user's own may be, gets a mark."""
        while key in self.columns:
            key += "*"
        while header in self.headers.values():
            header += "*"
        self.columns[key], self.headers[key] = values, header
        if decimals is not None:
            self.decimals[key] = decimals

    def add_quantity(self, key: str, quantity: Quantity, values: Any, wording: str = "") -> None:
        name = _(wording).format(quantity=_(quantity.label)) if wording else _(quantity.label)
        self.add(key, f"{name} ({quantity.unit})", values, quantity.decimals)

    def add_positions(self, points: Any) -> None:
        east, north = np.reshape(points, (-1, 2)).T
        self.add("north", _("North (m)"), north, 2)
        self.add("east", _("East (m)"), east, 2)

    def only(self, *keys: str) -> "Listing":
        """Those of these columns that it has, in this order."""
        part = copy(self)
        part.columns = {key: self.columns[key] for key in keys if key in self.columns}
        part.headers = {key: self.headers[key] for key in part.columns}
        return part

    def without(self, *keys: str) -> "Listing":
        return self.only(*(key for key in self.columns if key not in keys))

    def in_order(self, rows: Ints) -> "Listing":
        ordered = copy(self)
        ordered.columns = {key: np.asarray(it)[rows] for key, it in self.columns.items()}
        ordered.alarming = self.alarming and [self.alarming[row] for row in rows]
        return ordered

    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.columns)


def rounded(value: float, quantity: Quantity) -> float:
    """For a column whose rows hold different quantities."""
    return round(float(value), quantity.decimals + 1) + 0.0
