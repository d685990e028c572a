"""Native Excel charts beside a table."""

import math
from collections.abc import Sequence
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from geoopt_gui.arrays import Floats
from geoopt_gui.export.table import Chart
from geoopt_gui.export.text import plain_text
from geoopt_gui.i18n import _

COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
PIXELS = {"width": 605, "height": 340}
MOST_POINTS = 5000
ROWS_PER_CHART = 19


class ChartPlaces(NamedTuple):
    """Where a sheet's charts start."""

    column: int
    rows: Sequence[int]


def add_charts(
    book: Workbook, sheet: Worksheet, charts: Sequence[Chart], frame: pd.DataFrame, header_row: int
) -> ChartPlaces:
    """Beside the table, or beneath one that is short or wide. Rows count from 0."""
    rows, columns = frame.shape
    beneath = rows < ROWS_PER_CHART or columns > rows
    column, top = (0, header_row + rows) if beneath else (columns + 1, header_row)
    last = header_row + min(rows, MOST_POINTS)
    cells = [[sheet.name, header_row + 1, place, last, place] for place in range(columns)]
    places = ChartPlaces(column, [top + 2 + at * ROWS_PER_CHART for at in range(len(charts))])
    for row, chart in zip(places.rows, charts, strict=True):
        native = book.add_chart({"type": "column" if chart.kind == "bars" else "scatter"})
        _add_series(native, chart, frame, cells)
        _label(native, chart, frame)
        _keep_text_off_the_plot(native)
        sheet.insert_chart(row, column, native)
    return places


def _add_series(native: Any, chart: Chart, frame: pd.DataFrame, cells: list[list[Any]]) -> None:
    series = [
        (str(frame.columns[place]), place, _paint(chart.kind, colour))
        for place, colour in zip(chart.ys, cycle(COLOURS))
    ]
    if chart.kind == "agreement":
        series.append(("1:1", chart.x, _paint("lines", "#999999")))
    for name, place, paint in series:
        native.add_series(
            {"name": _inert(name), "categories": cells[chart.x], "values": cells[place], **paint}
        )


def _label(native: Any, chart: Chart, frame: pd.DataFrame) -> None:
    title = chart.title
    if len(frame) > MOST_POINTS:
        title = _("{title} (the first {count:,} rows)").format(title=title, count=MOST_POINTS)
    x, y = _axis(str(frame.columns[chart.x])), _axis(chart.y_label)
    heights = frame.iloc[:, list(chart.ys)].to_numpy(float)
    if chart.kind == "bars":
        x["major_gridlines"], y["min"] = None, None if (heights < 0).any() else 0
    if chart.kind == "agreement":
        x["min"], x["max"] = y["min"], y["max"] = _ends(np.append(heights, frame.iloc[:, chart.x]))
    native.set_title(_title(title, 12))
    native.set_x_axis(x)
    native.set_y_axis(
        y | {"log_base": 10 if chart.logarithmic else None, "reverse": chart.downward}
    )
    native.set_legend({"position": "bottom", "none": len(chart.ys) == 1})
    native.set_size(
        PIXELS | ({"width": PIXELS["height"] + 20} if chart.kind == "agreement" else {})
    )


def _keep_text_off_the_plot(native: Any) -> None:
    """Office may lay a legend or title over the plot unless told not to. XlsxWriter never tells."""
    write_layout = native._write_layout

    def with_overlay(layout: Any, kind: str) -> None:
        write_layout(layout, kind)
        if kind in ("legend", "text"):
            native._xml_empty_tag("c:overlay", [("val", 0)])

    native._write_layout = with_overlay


def _axis(label: str) -> dict[str, Any]:
    grid = {"visible": True, "line": {"color": "#E3E3E3"}}
    plain = {"label_position": "low", "num_format": "General", "num_format_linked": False}
    return _title(label, 10) | plain | {"major_gridlines": grid}


def _ends(values: Floats) -> tuple[float, float]:
    """Round numbers on either side of the values."""
    step = 10.0 ** math.floor(math.log10(np.ptp(values) / 2 or 1))
    return step * (math.ceil(values.min() / step) - 1), step * (math.floor(values.max() / step) + 1)


def _paint(kind: str, colour: str) -> dict[str, Any]:
    filled = {"fill": {"color": colour}, "border": {"none": True}}
    if kind == "bars":
        return filled
    if kind == "lines":
        return {"line": {"color": colour, "width": 1.5}, "marker": {"type": "none"}}
    return {"marker": {"type": "circle", "size": 6, **filled}}


def _title(text: str, points: int) -> dict[str, Any]:
    return {"name": _inert(text), "name_font": {"size": points, "bold": False}}


def _inert(text: str) -> str:
    """XlsxWriter would take a name such as `a!B2` for a reference to a cell."""
    return plain_text(text).replace("!", "!\N{ZERO WIDTH SPACE}")
