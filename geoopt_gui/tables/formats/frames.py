"""Cells from a DataFrame and from Python's own values."""

import re
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from geoopt_gui.tables.formats.workbook import as_cell
from geoopt_gui.tables.sheet import Cell, Cells, Sheet


class FrameSheet(Sheet):
    """A DataFrame as a sheet: a header row, the frame's rows, then `notes`.

    Predicting never needs the cells, so they are made only when asked for.
    """

    _frame: pd.DataFrame

    @classmethod
    def of(cls, frame: pd.DataFrame) -> Self:
        sheet = cls.__new__(cls)
        vars(sheet).update(name="", _frame=frame.copy(deep=False))
        return sheet

    @property
    def notes(self) -> tuple[str, ...]:
        attrs = self._frame.attrs
        notes = ["SYNTHETIC", *attrs.get("origin", "").splitlines()]
        return tuple(notes) if attrs.get("synthetic") else ()

    @property
    def height(self) -> int:
        return 1 + len(self._frame) + len(self.notes)

    @cached_property
    def cells(self) -> Cells:
        rows, columns = self._frame.shape
        cells = np.empty((self.height, columns), object)
        for place, (header, column) in enumerate(self._frame.items()):
            cells[0, place] = str(header)
            cells[1 : rows + 1, place] = column_cells(column)
        cells[rows + 1 :, 0] = self.notes
        return cells


def column_cells(column: pd.Series) -> Cells:
    if column.dtype.kind in "fiu":
        values = column.to_numpy(float, na_value=np.nan)
        cells = np.where(np.isnan(values), np.array(None), values)
        cells[np.isinf(values)] = "inf"
        return cells
    if column.dtype == object:
        return np.array([given_cell(value) for value in column.tolist()], object)
    codes, distinct = column.factorize()
    return np.array([*map(given_cell, distinct), None], object)[codes]


def holds_numerals(column: pd.Series) -> bool:
    """Whether it is text such as "1" and "2", which names classes."""
    values = column.dropna()
    return len(values) > 1 and all(type(it) is str and re.fullmatch("-?[0-9]", it) for it in values)


def given_cell(value: Any) -> Cell:
    if isinstance(value, np.generic):
        value = value.item()
    if pd.isna(value) is True:
        return None
    is_word = isinstance(value, bool) or (isinstance(value, float) and np.isinf(value))
    return str(value) if is_word else as_cell(value)
