"""Plain formatted tables as worksheets. Text always stays text, whatever it starts with."""

import math
import re
import time
import traceback
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from io import BytesIO
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Protocol

import numpy as np
import pandas as pd
from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet as Sheet

from geoopt_gui.export.sheet_charts import Chart, add_charts
from geoopt_gui.export.text import plain_text
from geoopt_gui.files import replacing
from geoopt_gui.i18n import _
from geoopt_gui.progress import LAST_CHANCE, Job, Progress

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
TEXT_STYLE: Style = {"align": "left", "valign": "top", "indent": 1}
WIDEST_COLUMN = 80
WIDEST_HEADER = 24
LINE_POINTS = 15
SAMPLED_ROWS = 200
CELLS_PER_EVENT = 1000

BLANK = object()
"""The value of a cell that is to have its format and nothing in it."""

Cell = tuple[Any, Format | None]
Row = Iterable[Cell]


class Formula(str):
    """A formula, without its equals sign. Any other text on the sheet stays text."""


class Worksheet(Protocol):
    """Something that can fill one sheet of a workbook."""

    @property
    def name(self) -> str: ...

    @property
    def size(self) -> int:
        """Roughly, in cells."""

    def lay_out(self, book: Workbook, sheet: Sheet) -> Iterable[Row]:
        """Set the sheet up, and give its rows."""


@dataclass(frozen=True, eq=False)
class SheetTable:
    """A table for a sheet. `notes` stand above it, and `formats` are Excel's, by header."""

    name: str
    frame: pd.DataFrame
    notes: tuple[str, ...] = ()
    formats: Mapping[str, str] = field(default_factory=dict)
    charts: tuple[Chart, ...] = ()

    @property
    def size(self) -> int:
        return self.frame.size

    def lay_out(self, book: Workbook, sheet: Sheet) -> Iterator[Row]:
        header_row, formats = len(self.notes), []
        # Not every spreadsheet program makes a row taller for its wrapped text.
        lines: dict[int, int] = defaultdict(int)
        for place, (header, column) in enumerate(self.frame.items()):
            sample = [str(header), *column.iloc[:SAMPLED_ROWS]]
            sizes = [text_width(value) if isinstance(value, str) else 0 for value in sample]
            width = min(max(10, min(sizes[0], WIDEST_HEADER), *sizes[1:]), WIDEST_COLUMN)
            sheet.set_column(place, place, width + 3)
            for row, size in enumerate(sizes, header_row):
                if size > width:
                    lines[row] = max(lines[row], math.ceil(size / width))
            if shown := self.format_of(str(header), column):
                formats.append(book.add_format({"num_format": shown}))
            else:
                formats.append(book.add_format(TEXT_STYLE | {"text_wrap": width == WIDEST_COLUMN}))
        for row, height in lines.items():
            sheet.set_row(row, LINE_POINTS * height)
        sheet.freeze_panes(header_row + 1, 0)
        add_charts(book, sheet, self.charts, self.frame, header_row)

        noted, heading = book.add_format(NOTE_STYLE), book.add_format(HEADER_STYLE)
        yield from ([(note, noted)] for note in self.notes)
        yield [(str(header), heading) for header in self.frame.columns]
        for values in self.frame.itertuples(index=False, name=None):
            yield zip(values, formats, strict=True)

    def format_of(self, header: str, column: pd.Series) -> str:
        """Empty for a column that is not all numbers."""
        if header in self.formats:
            return self.formats[header]
        return number_format(column.to_numpy(float)) if column.dtype.kind in "fiu" else ""


def write_workbook(path: str | Path, worksheets: Iterable[Worksheet]) -> Job[None]:
    worksheets, content = list(worksheets), BytesIO()
    total, written, told = sum(each.size for each in worksheets), 0, 0
    with replacing(path) as temporary, ExitStack() as scratch:
        folder = TemporaryDirectory(prefix="geoopt", ignore_cleanup_errors=True)
        book = Workbook(content, {"constant_memory": True, "tmpdir": scratch.enter_context(folder)})
        book.set_properties({"author": "GeoOpt"})
        scratch.callback(_close_scratch_files, book)
        dates = _Dates(book)
        for each in worksheets:
            text = _("Writing {sheet}").format(sheet=each.name)
            sheet = book.add_worksheet(_free_name(book, each.name))
            sheet.set_landscape()
            sheet.fit_to_pages(1, 0)
            for number, row in enumerate(each.lay_out(book, sheet)):
                for place, (value, look) in enumerate(row):
                    _write(sheet, number, place, value, look, dates)
                    written += 1
                if written > told + CELLS_PER_EVENT:
                    told = written
                    yield Progress(0.95 * written / max(total, written), text)
                    time.sleep(0.001)  # lets the window's thread have the interpreter
        yield Progress(0.95, _("Saving {file}").format(file=Path(path).name))
        try:
            book.close()
        except FileCreateError as error:
            (cause,) = error.args
            traceback.clear_frames(cause.__traceback__)  # closes the archive before its buffer
            raise cause from None
        temporary.write_bytes(content.getbuffer())
        yield LAST_CHANCE


class _Dates:
    """A workbook's formats for a day, and for a day with its time."""

    def __init__(self, book: Workbook) -> None:
        self._day = book.add_format(TEXT_STYLE | {"num_format": "yyyy-mm-dd"})
        self._moment = book.add_format(TEXT_STYLE | {"num_format": "yyyy-mm-dd hh:mm"})

    def format_of(self, value: date) -> Format:
        has_time = isinstance(value, datetime) and (value.hour or value.minute)
        return self._moment if has_time else self._day


def _write(
    sheet: Sheet, row: int, column: int, value: Any, look: Format | None, dates: _Dates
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
        sheet.write_datetime(row, column, value, dates.format_of(value))
    else:
        sheet.write_string(row, column, plain_text(str(value)), look)


def _free_name(book: Workbook, name: str) -> str:
    """One that Excel allows, and that no sheet has yet."""
    stem = re.sub(r"[\\/*?:\[\]'\s\U00010000-\U0010ffff]", " ", plain_text(name))[:28]
    taken = {sheet.name.lower() for sheet in book.worksheets()}
    return next(it for n in count() if (it := f"{stem}{n or ''}").lower() not in taken)


def _close_scratch_files(book: Workbook) -> None:
    """After a stop or a failure they are still open, and Windows cannot delete an open file."""
    for sheet in book.worksheets():
        with suppress(OSError):
            sheet.row_data_fh.close()


def number_format(values: np.ndarray) -> str:
    """About four significant digits for a column's typical value, less any trailing zeros."""
    sizes = np.abs(values[np.isfinite(values) & (values != 0)])
    if np.all(sizes == np.round(sizes)):
        return "0"
    magnitude = math.floor(math.log10(np.median(sizes)))
    if magnitude < -4:
        return "0.00E+00"
    decimals = min(max(3 - magnitude, 1), 6)
    while decimals > 1 and np.allclose(sizes, np.round(sizes, decimals - 1), rtol=1e-12, atol=0):
        decimals -= 1
    return "0." + "0" * decimals


def text_width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)
