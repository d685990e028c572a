"""A sheet of cells, the layout of the table on it, and the table that the two give."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray

from geoopt_gui.arrays import Flags, Floats, Ints
from geoopt_gui.problems import Problem
from geoopt_gui.tables.matching import split_unit
from geoopt_gui.tables.notation import stated_value
from geoopt_gui.tables.table_column import TableColumn
from geoopt_gui.tables.units import convert, converts

if TYPE_CHECKING:
    import pandas as pd

Cell = float | str | None
Cells = NDArray[np.object_]
Reason = Literal["title", "note", "statistics", "repeated-header", "other-table", "hidden"]
DecimalMark = Literal["", ".", ","]
Span = tuple[int, int, int, int]
Orientation = Literal["", "rows", "columns"]
Remark = tuple[
    Literal["far-cell", "short-line", "damaged-styles", "unread-formats", "hidden-row", "turned"],
    int | None,
    int | None,
]

TURNED: Remark = ("turned", None, None)

# How each of GeoOpt's marks on synthetic data starts, in every language and version.
_SYNTHETIC = re.compile(
    r"^SYNTHETIC$|\bSYNTHETIC\W*(?:[Dd]emonstration data|made-up data|rows\W+drawn from"
    r"|演示数据|合成的演示数据|为演示而虚构|模型的训练样本由)"
)


@dataclass(frozen=True, eq=False)
class Sheet:
    """The cells of one worksheet or text file, before anything is made of them.

    `cells` is (rows, columns) from A1, with dates as ISO text and errors as Excel spells them.
    `merged` holds (top, left, bottom, right), inclusive. `remarks` are what reading the file
    noticed that the cells no longer show, each with its row and column.
    """

    name: str
    cells: Cells
    encoding: str | None = None
    sheet_names: tuple[str, ...] = ()
    merged: tuple[Span, ...] = ()
    remarks: tuple[Remark, ...] = ()

    @property
    def turned(self) -> bool:
        """Whether the file has as columns what are rows here."""
        return TURNED in self.remarks

    @property
    def hidden_rows(self) -> list[int]:
        return [row for code, row, _at in self.remarks if code == "hidden-row" and row is not None]


@dataclass(frozen=True)
class Layout:
    """Where a table lies on its sheet. Every row that is not a header, left out or blank is a case.

    With no `decimal` mark, the cells themselves must show which one they use.
    """

    header_rows: tuple[int, ...]
    columns: tuple[int, ...]
    left_out: dict[int, Reason] = field(default_factory=dict)
    decimal: DecimalMark = ""
    keep_blank_rows: bool = False


@dataclass(frozen=True, eq=False)
class Table:
    """The cases on a sheet, with what reading them found.

    `rows` are the cases' rows on the sheet, and `columns` are by header, in the sheet's order.
    """

    sheet: Sheet
    layout: Layout
    rows: Ints
    columns: dict[str, TableColumn]
    problems: tuple[Problem, ...] = ()
    notes: tuple[str, ...] = ()

    @cached_property
    def frame(self) -> "pd.DataFrame":
        """The columns for pandas, indexed by sheet row, with NaN for a gap."""
        import pandas as pd

        columns = {
            header: pd.array(column.values, "str") if column.is_text else column.values
            for header, column in self.columns.items()
        }
        return pd.DataFrame(columns, self.rows)

    @property
    def has_header(self) -> bool:
        return bool(self.layout.header_rows)

    @property
    def synthetic(self) -> bool:
        return any(map(has_synthetic_mark, self.notes))

    @property
    def skips_hidden(self) -> bool:
        return "hidden" in self.layout.left_out.values()

    def sheet_column(self, header: str) -> int:
        return self._sheet_columns[header]

    def take(self, rows: Flags | slice) -> "Table":
        columns = {header: column.take(rows) for header, column in self.columns.items()}
        return replace(self, rows=self.rows[rows], columns=columns)

    def thinned(self, most_rows: int) -> "Table":
        """Evenly spaced rows, which tell as much about a long table's columns as all would."""
        step = len(self.rows) // most_rows + 1
        return self if step == 1 else self.take(slice(None, None, step))

    def unit_of(self, header: str) -> str:
        """The unit of a column's values, whether its header or its cells state it; else ""."""
        stated = self.columns[header].units
        return stated.unit if stated else split_unit(header)[1]

    def numbers(self, header: str, wanted: str, assumed: str = "") -> Floats:
        """A column in the unit `wanted`, with NaN for what cannot be read or converted.

        Cells with no unit of their own are in `assumed`, else in the column's, else in `wanted`.
        """
        column = self.columns[header]
        stated = column.units
        assumed = assumed or (stated.unit if stated else split_unit(header, wanted)[1])
        if column.is_text:
            values = [_in_unit(text, wanted, assumed) for text in column.distinct]
            return np.array([*values, np.nan])[column.codes]
        numbers = convert(column.values, assumed, wanted)
        if stated is None:
            return numbers
        numbers = np.where(stated.rows, np.nan, numbers)
        for unit, own in stated.values.items():
            if converts(unit, wanted):
                numbers = np.where(np.isnan(own), numbers, convert(own, unit, wanted))
        return numbers

    def unread(self, header: str, numbers: Floats | None = None) -> Flags:
        """Where a cell is given but yields no value, in its column or in the converted `numbers`.

        A blank, a dash or `n/a` is not given.
        """
        column = self.columns[header]
        given = column.filled | (column.units.rows if column.units else False)
        if column.unreadable is not None:
            given |= column.unreadable
        return given & (~column.filled if numbers is None else np.isnan(numbers))

    def typed(self, header: str) -> list[str]:
        """A column's cells as they stand on the sheet."""
        return list(map(cell_text, self.sheet.cells[self.rows, self.sheet_column(header)]))

    @cached_property
    def _sheet_columns(self) -> dict[str, int]:
        return dict(zip(self.columns, self.layout.columns, strict=True))


def _in_unit(text: str, wanted: str, assumed: str) -> float:
    found = stated_value(text)
    if found is None or found.symbol or ("," in text and found != stated_value(text, comma=True)):
        return np.nan
    return float(convert(np.array(found.value), found.unit or assumed, wanted))


def has_synthetic_mark(text: str) -> bool:
    return bool(_SYNTHETIC.search(text))


def cell_text(cell: Cell) -> str:
    """A cell as Excel would show it in full."""
    if cell is None:
        return ""
    return cell if isinstance(cell, str) else f"{cell:.15g}"
