"""A look inside an .ods for what calamine does not give: merged cells, formats and true size."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import product
from xml.parsers import expat
from zipfile import ZipFile

import numpy as np

from geoopt_gui.tables import limits
from geoopt_gui.tables.formats.archive import pieces
from geoopt_gui.tables.formats.display import PER_CENT, Display, unit_suffix
from geoopt_gui.tables.notation import decimal_readings
from geoopt_gui.tables.sheet import Span

CONTENT = "content.xml"

_SIGNS = re.compile(rb'-spanned="|-rows-repeated="\d{4}|-columns-repeated="(?:[5-9]\d|\d{3})')
_DISPLAY_SIGNS = (b'-type="percentage"', b'visibility="collapse"', b'visibility="filter"')
_NUMBER_AND_TEXT = re.compile(rb'-type="float"[^>]*><text:p>[-\d.,]+[^-\d.,<E]')
_CELLS = ("table:table-cell", "table:covered-table-cell")


def _needs_scan(piece: bytes) -> bool:
    is_plain = not (_SIGNS.search(piece) or _NUMBER_AND_TEXT.search(piece))
    return not is_plain or any(sign in piece for sign in _DISPLAY_SIGNS)


class BookScan:
    """What the XML shows that calamine does not: merged and stray cells and display, by sheet."""

    def __init__(self, archive: ZipFile) -> None:
        self.spans: dict[str, list[Span]] = defaultdict(list)
        self.far: dict[str, list[tuple[int, int]]] = defaultdict(list)
        self.displays: dict[str, Display] = defaultdict(Display)
        self._number: tuple[range, range] | None = None
        self._archive = archive
        self._far_offsets: list[int] = []
        if any(map(_needs_scan, pieces(archive, CONTENT, b"</table:table-cell>"))):
            self._parser = expat.ParserCreate()
            self._parser.StartElementHandler = self._start
            self._parser.CharacterDataHandler = self._shown
            self._parser.buffer_text = True
            self._begin_sheet("")
            for piece in pieces(archive, CONTENT):
                self._parser.Parse(piece)
            self._end_sheet()

    def trimmed(self) -> Iterator[bytes]:
        """The content with each stray cell emptied, so that calamine does not reach for it."""
        content = bytearray(self._archive.read(CONTENT))
        for offset in self._far_offsets:
            end = content.index(b">", offset)
            content[offset:end] = content[offset:end].replace(b"office:", b"unused:")
        yield bytes(content)

    def _begin_sheet(self, name: str) -> None:
        self._name = name
        self._row = self._next_row = self._column = 0
        self._rows: Counter[int] = Counter()
        self._columns: Counter[int] = Counter()
        self._filled = array("q")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in _CELLS:
            self._cell(attributes)
        elif tag == "table:table-row":
            self._row, self._column = self._next_row, 0
            self._next_row += int(attributes.get("table:number-rows-repeated", 1))
            if attributes.get("table:visibility", "visible") != "visible":
                hidden = range(self._row, min(self._next_row, limits.MAX_ROWS))
                self.displays[self._name].hidden_rows.extend(hidden)
        elif tag == "table:table":
            self._end_sheet()
            self._begin_sheet(attributes.get("table:name", ""))

    def _cell(self, attributes: dict[str, str]) -> None:
        row, column = self._row, self._column
        self._column += int(attributes.get("table:number-columns-repeated", 1))
        self._number = None
        if not (kind := attributes.get("office:value-type")):
            return
        height, width = self._next_row - row, self._column - column
        limits.check_sheet_size(len(self._rows) + height, max(len(self._columns), width))
        for covered in range(row, self._next_row):
            self._rows[covered] += width
        for covered in range(column, self._column):
            self._columns[covered] += height
        if kind in ("float", "percentage"):
            self._number = range(row, self._next_row), range(column, self._column)
        if kind == "percentage":
            self._add_suffix(PER_CENT)
        self._filled.extend((row, column, self._parser.CurrentByteIndex))
        rows = int(attributes.get("table:number-rows-spanned", 1))
        columns = int(attributes.get("table:number-columns-spanned", 1))
        if rows * columns > 1:
            self.spans[self._name].append((row, column, row + rows - 1, column + columns - 1))

    def _shown(self, text: str) -> None:
        if (
            self._number
            and not text[-1].isdigit()
            and (unit := unit_suffix(decimal_readings(text)[2]))
        ):
            self._add_suffix(unit)

    def _add_suffix(self, suffix: str) -> None:
        if self._number:
            self.displays[self._name].suffixes.update(dict.fromkeys(product(*self._number), suffix))
        self._number = None

    def _end_sheet(self) -> None:
        height, width = limits.bounds(self._rows, self._columns)
        cells = np.array(self._filled).reshape(-1, 3)
        for row, column, offset in cells[(cells[:, :2] >= (height, width)).any(axis=1)].tolist():
            self.far[self._name].append((row, column))
            self._far_offsets.append(offset)
