"""Writing a workbook, a few rows at a time."""

import re
import time
import traceback
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from io import BytesIO
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.worksheet import Worksheet

from geoopt_gui.export import sheet_pages
from geoopt_gui.export.sheet_cells import CellWriter, Row
from geoopt_gui.export.sheet_layout import table_rows
from geoopt_gui.export.table import ExportTable
from geoopt_gui.export.text import plain_text
from geoopt_gui.files import replacing
from geoopt_gui.i18n import _
from geoopt_gui.progress import LAST_CHANCE, Job, Progress

CELLS_PER_EVENT = 1000


class OwnSheet(Protocol):
    """A sheet that is no table, and lays itself out."""

    @property
    def name(self) -> str: ...

    @property
    def size(self) -> int:
        """Roughly, in cells."""

    def lay_out(self, book: Workbook, sheet: Worksheet) -> Iterable[Row]:
        """Set the sheet up, and give its rows."""


def write_workbook(path: str | Path, worksheets: Iterable[ExportTable | OwnSheet]) -> Job[None]:
    worksheets, content = list(worksheets), BytesIO()
    total, written, told = sum(each.size for each in worksheets), 0, 0
    with replacing(path) as temporary, ExitStack() as scratch:
        folder = TemporaryDirectory(prefix="geoopt", ignore_cleanup_errors=True)
        book = Workbook(content, {"constant_memory": True, "tmpdir": scratch.enter_context(folder)})
        book.set_properties({"author": "GeoOpt"})
        scratch.callback(_close_scratch_files, book)
        cells = CellWriter(book)
        for each in worksheets:
            text = _("Writing {sheet}").format(sheet=each.name)
            sheet = book.add_worksheet(_free_name(book, each.name))
            sheet_pages.set_paper(sheet)
            for number, row in enumerate(_rows(each, book, sheet)):
                for place, (value, look) in enumerate(row):
                    cells.write(sheet, number, place, value, look)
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


def _rows(content: ExportTable | OwnSheet, book: Workbook, sheet: Worksheet) -> Iterable[Row]:
    if isinstance(content, ExportTable):
        return table_rows(content, book, sheet)
    return content.lay_out(book, sheet)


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
