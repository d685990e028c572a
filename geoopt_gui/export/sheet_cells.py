"""A sheet's cells and their looks. Text always stays text, whatever it starts with."""

import math
from collections.abc import Iterable
from datetime import date, datetime
from typing import Any

import numpy as np
import pandas as pd
from xlsxwriter import Workbook
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from geoopt_gui.export.text import plain_text

Style = dict[str, Any]
"""XlsxWriter's format properties."""

HEADER_STYLE: Style = {
    "bold": True,
    "font_color": "#FFFFFF",
    "bg_color": "#1F4E79",
    "align": "center",
    "valign": "vcenter",
    "text_wrap": True,
}
NOTE_STYLE: Style = {"italic": True, "font_color": "#7F3F00"}
TEXT_STYLE: Style = {"align": "left", "indent": 1}
# Text and numbers both stand at the top, so that a tall row still reads as one.
RULED: Style = {"bottom": 1, "bottom_color": "#D9D9D9", "valign": "top"}

BLANK = object()
"""The value of a cell that is to have its format and nothing in it."""

Cell = tuple[Any, Format | None]
Row = Iterable[Cell]


class Formula(str):
    """A formula, without its equals sign. Any other text on the sheet stays text."""


def excel_format(spec: str) -> str:
    """Excel's for one of Python's, such as `0.00` for `.2f`."""
    decimals, kind = int(spec[1:-1]), spec[-1]
    digits = f"0.{'0' * decimals}" if decimals else "0"
    return {"f": digits, "%": f"{digits}%", "e": f"{digits}E+00", "g": "General"}[kind]


class CellWriter:
    """Writes each value of one workbook as what it is. A gap leaves its cell empty."""

    def __init__(self, book: Workbook) -> None:
        self._day = book.add_format(RULED | TEXT_STYLE | {"num_format": "yyyy-mm-dd"})
        self._moment = book.add_format(RULED | TEXT_STYLE | {"num_format": "yyyy-mm-dd hh:mm"})

    def write(
        self, sheet: Worksheet, row: int, column: int, value: Any, look: Format | None
    ) -> None:
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, bool):
            sheet.write_boolean(row, column, value, look)
        elif isinstance(value, float | int):
            if math.isfinite(value):
                sheet.write_number(row, column, value, look)
        elif isinstance(value, Formula):
            # With an empty result, LibreOffice works the formula out too, and shows no false 0.
            sheet.write_formula(row, column, value, look, "")
        elif value is BLANK:
            sheet.write_blank(row, column, None, look)
        elif pd.isna(value) or value == "":
            return
        elif isinstance(value, date):
            has_time = isinstance(value, datetime) and (value.hour or value.minute)
            sheet.write_datetime(row, column, value, self._moment if has_time else self._day)
        else:
            sheet.write_string(row, column, plain_text(str(value)), look)
