"""Sheets from Excel, WPS and OpenDocument workbooks."""

import datetime
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from io import BytesIO
from typing import Any
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile

import numpy as np
import python_calamine as calamine

from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError
from geoopt_gui.tables import limits
from geoopt_gui.tables.cells import NO_STORED_VALUE, text_cell
from geoopt_gui.tables.formats import ods, xlsx
from geoopt_gui.tables.formats.archive import rewritten
from geoopt_gui.tables.formats.display import Display
from geoopt_gui.tables.formats.grid import enlarged, stacked
from geoopt_gui.tables.limits import not_a_table
from geoopt_gui.tables.notation import PERCENTAGE
from geoopt_gui.tables.sheet import Cell, Cells, Remark, Sheet, Span

ZIP, COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(start: bytes) -> bool:
    return start.startswith((ZIP, COMPOUND_FILE))


class Workbook:
    """An open workbook. `names` are its worksheets, the hidden ones last."""

    def __init__(self, data: bytes) -> None:
        self._remarks: list[Remark] = []
        self._parts: dict[str, str] = {}
        self._ods: ods.BookScan | None = None
        self._xls = data if data.startswith(COMPOUND_FILE) else None
        with _damage_explained():
            if data.startswith(ZIP):
                self._book = self._open_archive(data)
            elif "EncryptedPackage".encode("utf-16-le") in data:
                raise calamine.PasswordError
            else:
                self._book = calamine.load_workbook(BytesIO(data))
        sheets = [
            s for s in self._book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet
        ]
        self.hidden = {s.name for s in sheets if s.visible != calamine.SheetVisibleEnum.Visible}
        self.names = tuple(sorted((s.name for s in sheets), key=self.hidden.__contains__))

    def _open_archive(self, data: bytes) -> calamine.CalamineWorkbook:
        self._archive = archive = ZipFile(BytesIO(data))
        parts = archive.namelist()
        limits.check_bytes(sum(item.file_size for item in archive.infolist()), limits.MAX_BYTES)
        if ods.CONTENT in parts:
            if b"encryption-data" in archive.read("META-INF/manifest.xml"):
                raise calamine.PasswordError
            self._ods = ods.BookScan(archive)
            if self._ods.far:
                data = rewritten(archive, {ods.CONTENT: self._ods.trimmed()}).getvalue()
        elif "xl/workbook.xml" in parts:
            self._parts = xlsx.sheet_parts(archive)
        elif "encrypted-package" in parts:
            raise calamine.PasswordError
        elif "xl/workbook.bin" not in parts:
            raise not_a_table()
        try:
            return calamine.load_workbook(BytesIO(data))
        except calamine.CalamineError:
            self._archive = ZipFile(copy := rewritten(archive, {"xl/styles.xml": None}))
            self._remarks.append(("damaged-styles", None, None))
            return calamine.load_workbook(BytesIO(copy.getvalue()))

    def sheet(self, name: str) -> Sheet:
        book = self._book
        formulas: list[tuple[int, int]] = []
        far: list[tuple[int, int]] = []
        display: Display | None = None
        with _damage_explained():
            if part := self._parts.get(name):
                scan = xlsx.scan(self._archive, part)
                formulas, display = scan.bare_formulas, scan.display
                if scan.bounds:
                    content = xlsx.trimmed(self._archive, part, scan.bounds, far)
                    book = calamine.load_workbook(rewritten(self._archive, {part: content}))
            source = book.get_sheet_by_name(name, load_merged_cells=not self._ods)
            if self._ods:
                spans, far = self._ods.spans[name], self._ods.far.get(name, [])
                display = self._ods.displays[name]
            else:
                spans = [(*first, *last) for first, last in source.merged_cell_ranges]
            cells, remarks = stacked(_rows(source))
        cells = _with_formulas(cells, sorted(set(formulas) - set(far)))
        remarks += [("far-cell", row, column) for row, column in far]
        if self._xls:
            from geoopt_gui.tables.formats import xls

            display = xls.display(self._xls, name)
        remarks += display.apply(cells) if display else [("unread-formats", None, None)]
        merged = _spread(cells, spans)
        return Sheet(name, cells, None, self.names, merged, (*self._remarks, *remarks))


@contextmanager
def _damage_explained() -> Iterator[None]:
    try:
        yield
    except calamine.PasswordError:
        message = _("The workbook has a password. Open it in Excel and save a copy without one.")
        raise ProblemError("encrypted", message) from None
    except ProblemError:
        raise
    except (
        calamine.CalamineError,
        BadZipFile,
        ParseError,
        ExpatError,
        zlib.error,
        EOFError,
        KeyError,
        OSError,
        RuntimeError,
        ValueError,
    ) as error:
        message = _(
            "The file is damaged, incomplete or not a workbook. If Excel can open it, "
            "save it again as .xlsx."
        )
        raise ProblemError("damaged-file", message) from error


def _rows(source: calamine.CalamineSheet) -> Iterator[list[Cell]]:
    # Rows come from the top of the sheet, but columns only from the first that is used.
    margin: list[Cell] = [None] * (source.start[1] if source.start else 0)
    for row in source.iter_rows(preserve_errors=True, empty_as_none=True):
        yield margin + [v if type(v) is float or v is None else as_cell(v) for v in row]


def _with_formulas(cells: Cells, formulas: list[tuple[int, int]]) -> Cells:
    if formulas:
        places = np.array(formulas)
        cells = enlarged(cells, *places.max(axis=0) + 1)
        cells[tuple(places.T)] = NO_STORED_VALUE
    return cells


def as_cell(value: Any) -> Cell:
    match value:
        case str():
            return text_cell(value)
        case bool():
            return str(value).upper()
        case int() | float() | Decimal():
            return float(value)
        case calamine.CellError():
            return value.value
        case datetime.datetime():
            return value.isoformat(" ").removesuffix(" 00:00:00")
    return str(value)


def _spread(cells: Cells, spans: Iterable[Span]) -> tuple[Span, ...]:
    """Give a merged cell's value to each of its rows, and a number to each of its columns too.

    Text stays in its first column, or a title would look like a header. Returns those spans.
    """
    across = []
    for top, left, bottom, right in spans:
        if top < cells.shape[0] and left < cells.shape[1]:
            value = cells[top, left]
            is_number = isinstance(value, float) or PERCENTAGE.fullmatch(value or "")
            cells[top : bottom + 1, left : (right if is_number else left) + 1] = value
            if right > left:
                across.append((top, left, bottom, right))
    return tuple(across)
