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

from geoopt_gui.backups import EXPORT_MARK, export_time
from geoopt_gui.export import sheet_pages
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
WIDEST_COLUMN = 70
WIDEST_HEADER, HEADER_LINES = 14, 3
RULED: Style = {"bottom": 1, "bottom_color": "#D9D9D9"}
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
        header_row, formats, widths = len(self.notes), [], []
        # Not every spreadsheet program makes a row taller for its wrapped text.
        lines: dict[int, int] = defaultdict(int)
        for place, (header, column) in enumerate(self.frame.items()):
            sample = [str(header), *column.iloc[:SAMPLED_ROWS]]
            sizes = [text_width(value) if isinstance(value, str) else 0 for value in sample]
            shown = self.format_of(str(header), column)
            least = _header_width(str(header)), _number_width(column, shown)
            width = min(max(*least, *sizes[1:]), WIDEST_COLUMN)
            sheet.set_column(place, place, width + 3)
            widths.append(sheet_pages.column_pixels(width + 3))
            for row, size in enumerate(sizes, header_row):
                if size > width:
                    lines[row] = max(lines[row], _line_count(size, width))
            wrapping = {"text_wrap": width == WIDEST_COLUMN}
            formats.append(
                book.add_format(RULED | ({"num_format": shown} if shown else TEXT_STYLE | wrapping))
            )
        across, room = sheet_pages.note_columns(widths)
        for row, note in enumerate(self.notes):
            lines[row] = _line_count(text_width(note), room // 7)
        for row, height in lines.items():
            sheet.set_row(row, LINE_POINTS * height)
        sheet.freeze_panes(header_row + 1, 0)
        charts = add_charts(book, sheet, self.charts, self.frame, header_row)
        above = sum(lines.get(row, 1) for row in range(header_row + 1)) * sheet_pages.ROW_PIXELS
        sheet_pages.paginate(sheet, widths, header_row, above, charts)

        noted, heading = book.add_format(NOTE_STYLE), book.add_format(HEADER_STYLE)
        wrapped = book.add_format(NOTE_STYLE | {"text_wrap": True, "valign": "top"})
        for row, note in enumerate(self.notes):
            if lines[row] > 1 and across > 1:
                sheet.merge_range(row, 0, row, across - 1, "", wrapped)
            yield [(note, wrapped if lines[row] > 1 else noted)]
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
        book.set_properties({"author": "GeoOpt", "category": EXPORT_MARK, "created": export_time()})
        scratch.callback(_close_scratch_files, book)
        dates = _Dates(book)
        for each in worksheets:
            text = _("Writing {sheet}").format(sheet=each.name)
            sheet = book.add_worksheet(_free_name(book, each.name))
            sheet_pages.set_paper(sheet)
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
        self._day = book.add_format(RULED | TEXT_STYLE | {"num_format": "yyyy-mm-dd"})
        self._moment = book.add_format(RULED | TEXT_STYLE | {"num_format": "yyyy-mm-dd hh:mm"})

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


def _header_width(header: str) -> int:
    """A header wraps, so that a table of short numbers stays narrow enough to print."""
    longest_word = max(map(text_width, header.split()), default=0)
    return min(max(longest_word, math.ceil(text_width(header) / HEADER_LINES)), WIDEST_HEADER)


def _number_width(column: pd.Series, shown: str) -> int:
    """Too narrow a column would show #### in place of a number or a date."""
    if column.dtype.kind not in "fiu" or not re.fullmatch(r"0(\.0+)?", shown):
        moments = any(isinstance(it, datetime) for it in column.iloc[:SAMPLED_ROWS])
        return 15 if moments else 10
    sizes = np.abs(column.to_numpy(float))
    return max(len(f"{sizes[np.isfinite(sizes)].max(initial=0):.0f}") + len(shown), 5)


def _line_count(letters: int, width: int) -> int:
    """Wrapping at words wastes the end of each line."""
    return 1 if letters <= width else math.ceil(1.1 * letters / width)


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
