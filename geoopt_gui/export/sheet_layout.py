"""A table laid out on its sheet: notes, then the header, then the rows."""

import math
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime

import numpy as np
import pandas as pd
from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from geoopt_gui.export import sheet_pages
from geoopt_gui.export.sheet_cells import (
    HEADER_STYLE,
    NOTE_STYLE,
    RULED,
    TEXT_STYLE,
    Row,
    excel_format,
)
from geoopt_gui.export.sheet_charts import add_charts
from geoopt_gui.export.table import ExportTable
from geoopt_gui.export.text import text_width

WIDEST_COLUMN, COLUMN_PADDING = 70, 3
WIDEST_HEADER, HEADER_LINES = 14, 3
LINE_POINTS = 15
SAMPLED_ROWS = 200


def table_rows(table: ExportTable, book: Workbook, sheet: Worksheet) -> Iterator[Row]:
    """Set the sheet up, and give its rows."""
    header_row, looks, pixels = len(table.notes), [], []
    # Not every spreadsheet program makes a row taller for its wrapped text.
    lines: dict[int, int] = defaultdict(int)
    for place, (header, column) in enumerate(table.frame.items()):
        spec = table.format_of(str(header), column)
        sample = [str(header), *column.iloc[:SAMPLED_ROWS]]
        sizes = [text_width(value) if isinstance(value, str) else 0 for value in sample]
        least = _header_width(str(header)), _number_width(column, spec)
        width = min(max(*least, *sizes[1:]), WIDEST_COLUMN)
        sheet.set_column(place, place, width + COLUMN_PADDING)
        pixels.append(sheet_pages.column_pixels(width + COLUMN_PADDING))
        for row, size in enumerate(sizes, header_row):
            if size > width:
                lines[row] = max(lines[row], _line_count(size, width))
        as_text = TEXT_STYLE | {"text_wrap": width == WIDEST_COLUMN}
        style = {"num_format": excel_format(spec)} if spec else as_text
        looks.append(book.add_format(RULED | style))

    across, room = sheet_pages.note_columns(pixels)
    for row, note in enumerate(table.notes):
        lines[row] = _line_count(text_width(note), room // sheet_pages.LETTER_PIXELS)
    for row, count in lines.items():
        sheet.set_row(row, LINE_POINTS * count)
    sheet.freeze_panes(header_row + 1, 0)
    charts = add_charts(book, sheet, table.charts, table.frame, header_row)
    above = sum(lines.get(row, 1) for row in range(header_row + 1)) * sheet_pages.ROW_PIXELS
    sheet_pages.paginate(sheet, pixels, header_row, above, charts)

    noted, heading = book.add_format(NOTE_STYLE), book.add_format(HEADER_STYLE)
    wrapped = book.add_format(NOTE_STYLE | {"text_wrap": True, "valign": "top"})
    for row, note in enumerate(table.notes):
        if lines[row] > 1 and across > 1:
            sheet.merge_range(row, 0, row, across - 1, "", wrapped)
        yield [(note, wrapped if lines[row] > 1 else noted)]
    yield [(str(header), heading) for header in table.frame.columns]
    for values in table.frame.itertuples(index=False, name=None):
        yield zip(values, looks, strict=True)


def _header_width(header: str) -> int:
    """A header wraps, so that a table of short numbers stays narrow enough to print."""
    longest_word = max(map(text_width, header.split()), default=0)
    return min(max(longest_word, math.ceil(text_width(header) / HEADER_LINES)), WIDEST_HEADER)


def _number_width(column: pd.Series, spec: str) -> int:
    """Too narrow a column would show #### in place of a number or a date."""
    if column.dtype.kind not in "fiu" or not spec.endswith("f"):
        moments = any(isinstance(it, datetime) for it in column.iloc[:SAMPLED_ROWS])
        return 15 if moments else 10
    sizes = np.abs(column.to_numpy(float))
    return max(len(f"{sizes[np.isfinite(sizes)].max(initial=0):.0f}") + len(excel_format(spec)), 5)


def _line_count(letters: int, width: int) -> int:
    """Wrapping at words wastes the end of each line."""
    return 1 if letters <= width else math.ceil(1.1 * letters / width)
