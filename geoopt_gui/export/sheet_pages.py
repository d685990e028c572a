"""How a sheet prints: on A4, never too small to read, and with its headers on every page."""

from collections.abc import Sequence
from itertools import accumulate

from xlsxwriter.worksheet import Worksheet

from geoopt_gui.export.sheet_charts import PIXELS, ROWS_PER_CHART, ChartPlaces

A4 = 9
SIDE_MARGIN, END_MARGIN = 0.4, 0.6
# In pixels, within the margins.
PORTRAIT, LANDSCAPE = (717, 1007), (1045, 678)
LETTER_PIXELS, ROW_PIXELS, USUAL_COLUMN = 7, 20, 64
# Text of 11 points then prints at 8.
LEAST_SCALE = 0.73
WIDEST_PAGE = int(LANDSCAPE[0] / LEAST_SCALE)


def column_pixels(letters: float) -> int:
    return round(LETTER_PIXELS * letters + 5)


def set_paper(sheet: Worksheet) -> None:
    """One page wide, with the sheet's name above and the page's number below."""
    sheet.set_paper(A4)
    sheet.set_margins(SIDE_MARGIN, SIDE_MARGIN, END_MARGIN, END_MARGIN)
    sheet.set_header("&L&A")
    sheet.set_footer("&C&P / &N")
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)


def note_columns(widths: Sequence[int]) -> tuple[int, int]:
    """The count and the width of the columns that a note above a table may run across."""
    edges = [*accumulate(widths)]
    edges = [edge for edge in edges if edge <= LANDSCAPE[0]] or edges[:1] or [USUAL_COLUMN]
    while edges[-1] + USUAL_COLUMN <= PORTRAIT[0] and len(edges) >= len(widths):
        edges.append(edges[-1] + USUAL_COLUMN)
    return len(edges), edges[-1]


def paginate(
    sheet: Worksheet, widths: Sequence[int], header_row: int, above: int, charts: ChartPlaces
) -> None:
    """`widths` are the table's columns, and `above` is its height down to the header, in pixels."""
    width = sum(widths)
    if charts.rows:
        beside = width + USUAL_COLUMN if charts.column else 0
        width = max(width, beside + PIXELS["width"])
    paper = PORTRAIT if width <= PORTRAIT[0] / 0.9 else LANDSCAPE
    scale = min(max(paper[0] / width, LEAST_SCALE), 1) if width else 1
    if paper is PORTRAIT:
        sheet.set_portrait()
    if charts.column or not charts.rows:  # a table above its charts is short
        sheet.repeat_rows(header_row)
    if width > WIDEST_PAGE:
        sheet.set_print_scale(round(100 * LEAST_SCALE))
        # A case is known by its row and name, and a point by its line and chainage.
        sheet.repeat_columns(0, int(sum(widths[:2]) < WIDEST_PAGE / 4))
        if charts.rows and charts.column:
            sheet.set_v_pagebreaks([charts.column])
    sheet.set_h_pagebreaks(_chart_breaks(charts.rows, header_row, above, paper[1] / scale))


def _chart_breaks(rows: Sequence[int], header_row: int, above: int, height: float) -> list[int]:
    """A new page starts at each chart that the end of a page would cut."""
    breaks, top = [], header_row + 1
    for row in rows:
        if above + (row + ROWS_PER_CHART - top) * ROW_PIXELS > height:
            breaks.append(top := row)
    return breaks
