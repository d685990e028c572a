"""The model behind a read-only table."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTableView

from geoopt_gui.arrays import Floats, Ints
from geoopt_gui.i18n import _
from geoopt_gui.ui.theme import colours
from geoopt_gui.ui.widgets.row_order import is_missing, passing, sort_keys, sorted_rows
from geoopt_gui.ui.widgets.table_view import ROOT, Index, Role
from geoopt_gui.ui.widgets.text import tooltip
from geoopt_gui.views.numbers import number

if TYPE_CHECKING:
    import pandas as pd

Frame: TypeAlias = "pd.DataFrame | Mapping[str, Any]"
Formats = Mapping[str, Callable[[Any], str]]

MEASURED_ROWS = 12
_ROLES = {
    Role.DisplayRole,
    Role.ToolTipRole,
    Role.TextAlignmentRole,
    Role.ForegroundRole,
    Role.DecorationRole,
}


class ColumnsModel(QAbstractTableModel):
    """Columns of values, of which `rows` are shown, in that order. `filters` are the view's."""

    def __init__(self, parent: QTableView, filters: Mapping[int, str]) -> None:
        super().__init__(parent)
        self.headers: list[str] = []
        self.columns: list[Any] = []
        self.formats: Formats = {}
        self.tips: Mapping[str, str] = {}
        self.flagged: Sequence[bool] = ()
        self.swatches: dict[int, dict[str, QColor]] = {}
        self.filters = filters
        self.sort_keys: dict[int, Floats] = {}
        self.rows: Ints = np.arange(0)

    def set_columns(self, frame: Frame, formats: Formats) -> None:
        self.headers = [str(header) for header, _values in frame.items()]
        self.columns = [
            values.to_numpy() if hasattr(values, "to_numpy") else values
            for _header, values in frame.items()
        ]
        aligned = zip(self.headers, map(column_format, self.columns), strict=True)
        self.formats = {header: each for header, each in aligned if each} | dict(formats)
        self.flagged, self.sort_keys = (), {}

    def arrange(self, column: int, is_descending: bool) -> None:
        """Choose the `rows` that pass the filters, sorted by `column` unless that is -1."""
        rows = np.arange(len(self.columns[0]) if self.columns else 0)
        if 0 <= column < len(self.columns):
            if column not in self.sort_keys:
                self.sort_keys[column] = sort_keys(self.columns[column])
            rows = sorted_rows(self.sort_keys[column], is_descending)
        for at, wanted in self.filters.items():
            rows = rows[passing(self.columns[at], wanted)[rows]]
        self.rows = rows

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation == Qt.Orientation.Horizontal and section < len(self.headers):
            header = self.headers[section]
            if role == Role.DisplayRole:
                wanted = self.filters.get(section)
                return f"{header} [{wanted}]" if wanted else header
            if role == Role.ToolTipRole:
                hint = _("Click to sort, or right-click to filter.")
                return tooltip(f"{self.tips.get(header, header)}\n{hint}")
            if role == Role.TextAlignmentRole and self.rowCount():
                return self.data(self.index(0, section), role)
        return None

    def data(self, index: Index, role: int = 0) -> Any:
        if role not in _ROLES:  # Qt asks each cell for seven
            return None
        row, column = self.rows[index.row()], index.column()
        if role == Role.ForegroundRole:
            return QColor(colours().error) if len(self.flagged) and self.flagged[row] else None
        value = self.columns[column][row]
        if role == Role.DecorationRole:
            return self.swatches[column].get(str(value)) if column in self.swatches else None
        is_number = isinstance(value, int | float | np.number)
        if role == Role.TextAlignmentRole:
            side = Qt.AlignmentFlag.AlignRight if is_number else Qt.AlignmentFlag.AlignLeft
            return side | Qt.AlignmentFlag.AlignVCenter
        text = self.text(column, value)
        if role == Role.ToolTipRole:
            return None if is_number else tooltip(text)
        return text

    def text(self, column: int, value: Any) -> str:
        if is_missing(value):
            return ""
        usual = number if isinstance(value, float | np.floating) else str
        return self.formats.get(self.headers[column], usual)(value)

    def find_grades(self, colours_by_grade: Mapping[str, str]) -> None:
        """A column that starts with nothing but these grades gets their colours beside them."""
        swatches = {grade: QColor(colour) for grade, colour in colours_by_grade.items()}
        self.swatches = {}
        for place, values in enumerate(self.columns if swatches else ()):
            texts = {
                it if isinstance(it, str) else None for it in values[:200] if not is_missing(it)
            }
            if texts - {""} and texts <= {"", *swatches}:
                self.swatches[place] = swatches

    def sample_texts(self, column: int) -> list[str]:
        """The cells to fit a column's width to: the first, the last, and the extreme numbers."""
        values = self.columns[column]
        cells = [*values[:MEASURED_ROWS], *values[-1:]]
        if cells and isinstance(values, np.ndarray) and values.dtype.kind in "fiu":
            cells += [np.fmin.reduce(values), np.fmax.reduce(values)]
        else:
            cells += [it for it in values[: 500 * MEASURED_ROWS] if isinstance(it, str) and it][:3]
        return [self.text(column, cell) for cell in cells]


def column_format(values: Any) -> Callable[[Any], str] | None:
    """The same decimals all down an array of like numbers, so that their points line up."""
    if not (isinstance(values, np.ndarray) and values.dtype.kind == "f"):
        return None
    sizes = np.abs(values[:1000])
    sizes = sizes[np.isfinite(sizes) & (sizes > 0)]
    if not len(sizes) or not 1e-4 < sizes.max() < min(100 * np.median(sizes), 1e12):
        return None
    most = max(3 - math.floor(math.log10(sizes.max())), 0)
    # Figures as they were typed, such as coordinates, keep a few more.
    known = values[np.isfinite(values)]
    exact = (it for it in range(most + 3) if np.allclose(known.round(it), known, 1e-12, 0))
    return f"{{:z.{next(exact, most)}f}}".format
