"""The one kind of table that workbooks and reports are written from."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pandas as pd

from geoopt_gui.i18n import _
from geoopt_gui.views.ground.listing import Listing

AS_IT_IS = ".10g"
"""The format of numbers that keep their own digits."""


@dataclass(frozen=True)
class Chart:
    """A chart of a table's columns, at the places `x` and `ys`. `agreement` adds y = x."""

    kind: Literal["agreement", "lines", "bars"]
    title: str
    x: int
    ys: Sequence[int]
    y_label: str
    logarithmic: bool = False
    downward: bool = False


@dataclass(frozen=True, eq=False)
class ExportTable:
    """A named table with its notes, for a sheet or for a report.

    `formats` are Python's, such as `.2f`, by header. Only a sheet has `charts`. Only a report
    shades the `alarming` rows, and repeats the first `keys` columns in each part of a wide table.
    """

    name: str
    frame: pd.DataFrame
    notes: tuple[str, ...] = ()
    formats: Mapping[str, str] = field(default_factory=dict)
    charts: tuple[Chart, ...] = ()
    keys: int = 1
    alarming: Sequence[bool] = ()

    @property
    def size(self) -> int:
        return self.frame.size

    def format_of(self, header: str, column: pd.Series) -> str:
        """Empty for a column that is not all numbers."""
        if header in self.formats and pd.api.types.infer_dtype(column) != "string":
            return self.formats[header]
        return number_format(column.to_numpy(float)) if column.dtype.kind in "fiu" else ""


def listing_table(listing: Listing, name: str, *notes: str, keys: int = 1) -> ExportTable:
    formats = {}
    for key, header in listing.headers.items():
        if key in listing.decimals:
            formats[header] = f".{listing.decimals[key]}f"
        elif key in listing.shares:
            formats[header] = ".0%"
        elif any(isinstance(it, float) for it in listing.columns[key][:50]):
            formats[header] = AS_IT_IS
    frame, said = listing.frame().rename(columns=listing.headers), tuple(filter(None, notes))
    return ExportTable(name, frame, said, formats, keys=keys, alarming=listing.alarming)


def facts_table(name: str, rows: Sequence[tuple[str, Any]]) -> ExportTable:
    texts = [(item, str(value)) for item, value in rows]
    return ExportTable(name, pd.DataFrame(texts, columns=[_("Item"), _("Value")]))


def number_format(values: np.ndarray) -> str:
    """About four significant digits for a column's typical value, less any trailing zeros."""
    sizes = np.abs(values[np.isfinite(values) & (values != 0)])
    if np.all(sizes == np.round(sizes)):
        return ".0f"
    magnitude = math.floor(math.log10(np.median(sizes)))
    if magnitude < -4:
        return ".2e"
    decimals = min(max(3 - magnitude, 1), 6)
    while decimals > 1 and np.allclose(sizes, np.round(sizes, decimals - 1), rtol=1e-12, atol=0):
        decimals -= 1
    return f".{decimals}f"


def formatted(value: Any, spec: str = "") -> str:
    """A cell as text. A gap is empty."""
    if pd.isna(value):
        return ""
    if isinstance(value, bool | np.bool_) or not isinstance(value, int | float | np.number):
        return str(value)
    return format(value, f"z{spec or AS_IT_IS}")
