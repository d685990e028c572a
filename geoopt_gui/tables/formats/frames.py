"""Cells from a DataFrame and from Python's own values."""

import re
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Floats
from geoopt_gui.tables.formats.workbook import as_cell
from geoopt_gui.tables.sheet import Cell, Cells, Sheet

_BLOCK_ROWS = 5000


class FrameSheet(Sheet):
    """A DataFrame as a sheet: a header row, the frame's rows, then `notes`.

    `numbers` is (rows, columns), with NaN in the columns that are not numeric. `others` has those
    by place. Predicting never needs the cells, so they are made only when asked for.
    """

    headers: list[str]
    numbers: Floats
    others: dict[int, pd.Series]
    notes: tuple[str, ...]

    @classmethod
    def of(cls, frame: pd.DataFrame) -> Self:
        kinds = [dtype.kind for dtype in frame.dtypes.tolist()]
        others = {at: frame.iloc[:, at] for at, kind in enumerate(kinds) if kind not in "fiu"}
        numeric = [place for place in range(len(kinds)) if place not in others]
        numbers = np.full(frame.shape, np.nan, order="F")
        part = frame.iloc[:, numeric] if others else frame
        numbers[:, numeric] = part.to_numpy(float, na_value=np.nan)
        numbers.flags.writeable = False
        origin = frame.attrs.get("origin", "").splitlines()
        sheet = cls.__new__(cls)
        vars(sheet).update(
            name="",
            headers=list(map(str, frame.columns.tolist())),
            numbers=numbers,
            others=others,
            notes=("SYNTHETIC", *origin) if frame.attrs.get("synthetic") else (),
        )
        return sheet

    @cached_property
    def cells(self) -> Cells:
        rows, columns = self.numbers.shape
        cells = np.empty((1 + rows + len(self.notes), columns), object)
        cells[0] = self.headers
        # In blocks, since NumPy keeps other threads waiting while it makes objects.
        for top in range(0, rows, _BLOCK_ROWS):
            block = self.numbers[top : top + _BLOCK_ROWS]
            cells[1 + top : 1 + top + len(block)] = _number_cells(block)
        for place in self.others:
            cells[1 : rows + 1, place] = self.column_cells(place)
        cells[rows + 1 :, :1] = np.array(self.notes, object)[:, None]
        return cells

    def column_cells(self, place: int) -> Cells:
        """Those of one column's cases."""
        if place in self.others:
            return self._other_cells[place]
        return _number_cells(self.numbers[:, place])

    @cached_property
    def _other_cells(self) -> dict[int, Cells]:
        return {place: _object_cells(column) for place, column in self.others.items()}


def _object_cells(column: pd.Series) -> Cells:
    if column.dtype == object:
        return np.array([given_cell(value) for value in column.tolist()], object)
    codes, distinct = column.factorize()
    return np.array([*map(given_cell, distinct.tolist()), None], object)[codes]


def _number_cells(values: Floats) -> Cells:
    cells = values.astype(object)
    cells[np.isnan(values)] = None
    cells[np.isinf(values)] = "inf"
    return cells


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
