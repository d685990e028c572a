"""A look inside an .xls for what calamine does not give: its number formats and hidden rows."""

import struct
from io import StringIO

import xlrd
from xlrd.compdoc import CompDocError

from geoopt_gui.tables.formats.display import Display, suffix_of


def display(data: bytes, name: str) -> Display | None:
    """None where xlrd cannot follow a file that calamine has read."""
    try:
        return _display(data, name)
    except (xlrd.XLRDError, CompDocError, struct.error, AssertionError, LookupError, ValueError):
        return None


def _display(data: bytes, name: str) -> Display:
    book = xlrd.open_workbook(
        file_contents=data,
        logfile=StringIO(),
        formatting_info=True,
        on_demand=True,
        ragged_rows=True,
        ignore_workbook_corruption=True,
    )
    sheet = book.sheet_by_name(name)
    formats = {key: suffix_of(it.format_str or "") for key, it in book.format_map.items()}
    styles = [formats.get(style.format_key, "") for style in book.xf_list]
    suffixes = {
        (row, column): suffix
        for row in range(sheet.nrows if any(styles) else 0)
        for column in range(sheet.row_len(row))
        if (suffix := styles[sheet.cell_xf_index(row, column)])
    }
    return Display(suffixes, sorted(row for row, it in sheet.rowinfo_map.items() if it.hidden))
