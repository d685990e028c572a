"""A look inside an .xlsx before calamine reads it.

calamine fills the whole rectangle up to the farthest cell, which one stray cell can make
gigabytes, it reads a formula with no stored result as an empty cell, and it gives no formats.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from xml.etree import ElementTree
from zipfile import ZipFile

from geoopt_gui.tables import limits
from geoopt_gui.tables.formats.archive import pieces
from geoopt_gui.tables.formats.display import Display, suffix_of

_ROW = re.compile(rb'row\b[^>]*? r="(\d+)"')
_HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row\b(?=[^>]* hidden="(?:1|true)")[^>]*? r="(\d+)"')
_PLACED_CELL = re.compile(rb'<(?:\w+:)?c\b[^>]*? r="([A-Z]{1,3})(\d+)"[^>]*(?<!/)>')
_WIDE_CELL = re.compile(rb'r="([A-Z][A-Z]+)\d')
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d+)"[^>]*(?<!/)>')
_WHOLE_CELL = re.compile(
    rb'<(?:\w+:)?c\b[^>]* r="([A-Z]{1,3})(\d+)"[^>]*(?<!/)>.*?</(?:\w+:)?c>', re.DOTALL
)
_BARE_FORMULA = re.compile(
    rb'<c r="([A-Z]{1,3})(\d+)"(?![^>]*t="str")[^>]*><f\b[^>]*(?:/>|>[^<]*</f>)'
    rb"(?:<v ?/>|<v></v>)?</c>"
)


@dataclass(frozen=True)
class SheetScan:
    """What a sheet's XML shows that calamine does not.

    `bounds` is the (rows, columns) to keep, when cells lie so far out that they must go.
    """

    bounds: tuple[int, int] | None
    bare_formulas: list[tuple[int, int]]
    display: Display


def sheet_parts(archive: ZipFile) -> dict[str, str]:
    """The file inside the archive that holds each sheet."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    names = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
    return {
        sheet.attrib["name"]: names["xl/" + targets[link].lower().lstrip("/").removeprefix("xl/")]
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        for attribute, link in sheet.attrib.items()
        if attribute.endswith("}id") and link in targets
    }


def scan(archive: ZipFile, part: str) -> SheetScan:
    height, width = 0, 26
    formulas = []
    display, suffixes = Display(), _suffixes(archive)
    styled = re.compile(rb' s="(%s)"' % b"|".join(suffixes))
    for piece in pieces(archive, part, b"row>"):
        height = max([height, *map(int, _ROW.findall(piece))])
        width = max([width, *(_column(letters) + 1 for letters in set(_WIDE_CELL.findall(piece)))])
        if b'hidden="1"' in piece or b'hidden="true"' in piece:
            display.hidden_rows.extend(int(row) - 1 for row in _HIDDEN_ROW.findall(piece))
        for style in styled.finditer(piece) if suffixes else ():
            if cell := _PLACED_CELL.match(piece, piece.rfind(b"<", 0, style.start())):
                display.suffixes[int(cell[2]) - 1, _column(cell[1])] = suffixes[style[1]]
        if b"<f" in piece:
            formulas += [(int(r) - 1, _column(c)) for c, r in _BARE_FORMULA.findall(piece)]
            limits.check_table_size(len(formulas) // 25, 25)
    is_small = height <= limits.MAX_ROWS and height * width <= limits.MAX_CELLS
    return SheetScan(None if is_small else _bounds(archive, part), formulas, display)


def _suffixes(archive: ZipFile) -> dict[bytes, str]:
    """By the number of each cell style that shows a % or a unit."""
    try:
        styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    except (KeyError, ElementTree.ParseError):
        return {}
    formats: dict[str | None, str] = {"9": "0%", "10": "0.00%"}
    for own in styles.iterfind("{*}numFmts/{*}numFmt"):
        formats[own.get("numFmtId")] = own.get("formatCode", "")
    return {
        b"%d" % number: suffix
        for number, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        if (suffix := suffix_of(formats.get(style.get("numFmtId"), "")))
    }


def _bounds(archive: ZipFile, part: str) -> tuple[int, int] | None:
    rows: Counter[bytes] = Counter()
    columns: Counter[bytes] = Counter()
    for piece in pieces(archive, part, b"row>"):
        found = _FILLED_CELL.findall(piece)
        columns.update(letters for letters, _row in found)
        rows.update(row for _letters, row in found)
        limits.check_sheet_size(len(rows), columns.total() // max(len(rows), 1))
    by_row = {int(row) - 1: count for row, count in rows.items()}
    by_column = {_column(letters): count for letters, count in columns.items()}
    height, width = limits.bounds(by_row, by_column)
    is_whole = (height, width) == (max(by_row, default=-1) + 1, max(by_column, default=-1) + 1)
    return None if is_whole else (height, width)


def trimmed(
    archive: ZipFile, part: str, bounds: tuple[int, int], removed: list[tuple[int, int]]
) -> Iterator[bytes]:
    """The sheet without the cells beyond `bounds`, whose places are added to `removed`."""

    def kept(cell: re.Match[bytes]) -> bytes:
        row, column = int(cell[2]) - 1, _column(cell[1])
        if row < bounds[0] and column < bounds[1]:
            return cell[0]
        removed.append((row, column))
        return b""

    for piece in pieces(archive, part, b"row>"):
        yield _WHOLE_CELL.sub(kept, piece)


@cache
def _column(letters: bytes) -> int:
    return (_column(letters[:-1]) + 1) * 26 + letters[-1] - ord("A") if letters else -1
