"""Plain formatted tables as worksheets. Text always stays text, whatever it starts with."""

import math
import re
import time
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Protocol
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd
from openpyxl import Workbook
from openpyxl.cell import Cell, WriteOnlyCell
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet._write_only import WriteOnlyWorksheet
from openpyxl.worksheet._writer import WorksheetWriter
from openpyxl.writer.excel import ExcelWriter

from geoopt_gui.export.sheet_charts import Chart, add_charts
from geoopt_gui.export.text import plain_text
from geoopt_gui.files import replacing
from geoopt_gui.i18n import _
from geoopt_gui.progress import LAST_CHANCE, Job, Progress

HEADER_STYLE = {
    "font": Font(name="Calibri", size=11, bold=True, color="FFFFFF"),
    "fill": PatternFill("solid", fgColor="1F4E79"),
    "alignment": Alignment(horizontal="center", vertical="center", wrap_text=True),
}
NOTE_STYLE = {"font": Font(name="Calibri", size=11, italic=True, color="7F3F00")}
TEXT_STYLE = {"alignment": Alignment(horizontal="left", vertical="top", indent=1)}
WRAPPED_STYLE = {
    "alignment": Alignment(horizontal="left", vertical="top", indent=1, wrap_text=True)
}
WIDEST_COLUMN = 80
WIDEST_HEADER = 24
LINE_POINTS = 15
SAMPLED_ROWS = 200
CELLS_PER_EVENT = 500

Row = list[Cell | None]


class Worksheet(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def size(self) -> int:
        """Roughly, in cells."""

    def lay_out(self, sheet: WriteOnlyWorksheet) -> Iterable[Row]:
        """Set the sheet up, and give its rows."""


@dataclass(frozen=True, eq=False)
class SheetTable:
    """`notes` stand above the header. `formats` are Excel number formats by header."""

    name: str
    frame: pd.DataFrame
    notes: tuple[str, ...] = ()
    formats: Mapping[str, str] = field(default_factory=dict)
    charts: tuple[Chart, ...] = ()

    @property
    def size(self) -> int:
        return self.frame.size

    def lay_out(self, sheet: WriteOnlyWorksheet) -> Iterator[Row]:
        header_row, styles = len(self.notes) + 1, []
        # Not every spreadsheet program makes a row taller for its wrapped text.
        lines: dict[int, int] = defaultdict(int)
        for place, (header, column) in enumerate(self.frame.items(), 1):
            sample = [str(header), *column.iloc[:SAMPLED_ROWS]]
            sizes = [text_width(value) if isinstance(value, str) else 0 for value in sample]
            width = min(max(10, min(sizes[0], WIDEST_HEADER), *sizes[1:]), WIDEST_COLUMN)
            sheet.column_dimensions[get_column_letter(place)].width = width + 4
            for row, size in enumerate(sizes, header_row):
                if size > width:
                    lines[row] = max(lines[row], math.ceil(size / width))
            if shown := self.format_of(str(header), column):
                styles.append({"number_format": shown})
            else:
                styles.append(WRAPPED_STYLE if width == WIDEST_COLUMN else TEXT_STYLE)
        for row, count in lines.items():
            sheet.row_dimensions[row].height = LINE_POINTS * count
        sheet.freeze_panes = f"A{header_row + 1}"
        add_charts(sheet, self.charts, self.frame, header_row)
        return self._rows(sheet, styles)

    def format_of(self, header: str, column: pd.Series) -> str:
        """Empty for a column that is not all numbers."""
        if header in self.formats:
            return self.formats[header]
        return number_format(column.to_numpy(float)) if column.dtype.kind in "fiu" else ""

    def _rows(self, sheet: WriteOnlyWorksheet, styles: list[dict[str, Any]]) -> Iterator[Row]:
        for note in self.notes:
            yield [cell(sheet, note, **NOTE_STYLE)]
        yield [cell(sheet, str(header), **HEADER_STYLE) for header in self.frame.columns]
        # Styling a cell costs more than writing it, so each column uses one cell over and over.
        cells = [cell(sheet, None, **style) for style in styles]
        for values in self.frame.itertuples(index=False, name=None):
            yield list(map(_filled, cells, values))


def write_workbook(path: str | Path, worksheets: Iterable[Worksheet]) -> Job[None]:
    book, worksheets = Workbook(write_only=True), list(worksheets)
    book.properties.creator = "GeoOpt"
    total, written, told = sum(each.size for each in worksheets), 0, 0
    with (
        replacing(path) as temporary,
        TemporaryDirectory(prefix="geoopt", ignore_cleanup_errors=True) as folder,
    ):
        for number, each in enumerate(worksheets):
            text = _("Writing {sheet}").format(sheet=each.name)
            sheet = book.create_sheet(re.sub(r"[\\/*?:\[\]'\s]", " ", plain_text(each.name))[:28])
            sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
            sheet.sheet_properties.pageSetUpPr.fitToPage = True
            rows = each.lay_out(sheet)
            with _Spool(sheet, Path(folder, f"{number}.xml")):
                for row in rows:
                    sheet.append(row)
                    written += len(row)
                    if written > told + CELLS_PER_EVENT:
                        told = written
                        yield Progress(0.95 * written / max(total, written), text)
                        time.sleep(0.001)  # lets the window's thread have the interpreter
        yield Progress(0.95, _("Saving {file}").format(file=Path(path).name))
        # Workbook.save leaves its file open when it fails, and Windows cannot delete an open file.
        with ZipFile(temporary, "w", ZIP_DEFLATED) as archive:
            ExcelWriter(book, archive).write_data()
        yield LAST_CHANCE


class _Spool(WorksheetWriter):
    """Streams a sheet to a file of ours.

    openpyxl's own files stay until the program ends, and a full disk there is no `OSError`.
    """

    def __init__(self, sheet: WriteOnlyWorksheet, path: Path) -> None:
        self._path, self._file = path, path.open("wb")
        super().__init__(sheet, self._file)
        sheet._writer = self

    def __enter__(self) -> None:
        self.write_top()

    def __exit__(self, failure: type[BaseException] | None, *_details: object) -> None:
        with self._file, suppress(Exception) if failure else nullcontext():
            self.ws.close()
        self.out = self._path

    def cleanup(self) -> None:
        """The file goes with its folder."""


def cell(sheet: WriteOnlyWorksheet, value: Any, **style: Any) -> Cell:
    """A value, never a formula. `style` holds cell attributes such as `font` or `number_format`."""
    result = WriteOnlyCell(sheet)
    _filled(result, value)
    for name, setting in style.items():
        setattr(result, name, setting)
    return result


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
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


def _filled(target: Cell, value: Any) -> Cell | None:
    """None for a missing value."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, str):
        target.value = plain_text(value)
        target.data_type = "s"
        return target if value else None
    if not math.isfinite(value) if isinstance(value, float) else pd.isna(value):
        return None
    target.value = value
    return target
