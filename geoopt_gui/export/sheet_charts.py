"""Native Excel charts beside a table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from openpyxl.chart import BarChart, Reference, ScatterChart, Series
from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.chart.title import Title, title_maker
from openpyxl.drawing.line import LineProperties
from openpyxl.drawing.text import CharacterProperties
from openpyxl.utils import get_column_letter
from openpyxl.worksheet._write_only import WriteOnlyWorksheet

from geoopt_gui.arrays import Floats
from geoopt_gui.export.text import plain_text
from geoopt_gui.i18n import _

COLOURS = ("0072B2", "D55E00", "009E73", "CC79A7", "E69F00", "56B4E9")
MOST_POINTS = 5000
ROWS_PER_CHART = 19
WIDE = 7


@dataclass(frozen=True)
class Chart:
    """`x` and `ys` are places among the table's columns. `agreement` adds the line y = x."""

    kind: Literal["agreement", "lines", "bars"]
    title: str
    x: int
    ys: Sequence[int]
    y_label: str
    logarithmic: bool = False
    downward: bool = False


def add_charts(
    sheet: WriteOnlyWorksheet, charts: Sequence[Chart], frame: pd.DataFrame, header_row: int
) -> None:
    """Beside the table, or beneath one that is wider than it is long."""
    rows, columns = frame.shape
    beneath = columns > max(rows, WIDE)
    column, top = (1, header_row + rows) if beneath else (columns + 2, header_row)
    for place, chart in enumerate(charts):
        anchor = f"{get_column_letter(column)}{top + 2 + place * ROWS_PER_CHART}"
        sheet.add_chart(_native(sheet, chart, frame, header_row), anchor)


def _native(sheet: WriteOnlyWorksheet, chart: Chart, frame: pd.DataFrame, header_row: int) -> Any:
    def cells(place: int) -> Reference:
        last = header_row + min(len(frame), MOST_POINTS)
        return Reference(sheet, place + 1, header_row + 1, place + 1, last)

    native = BarChart() if chart.kind == "bars" else ScatterChart(scatterStyle="lineMarker")
    for number, place in enumerate(chart.ys):
        x = None if chart.kind == "bars" else cells(chart.x)
        series = Series(cells(place), x, title=plain_text(str(frame.columns[place])))
        native.series.append(_painted(series, chart.kind, COLOURS[number % len(COLOURS)]))
    heights = frame.iloc[:, list(chart.ys)].to_numpy(float)
    if chart.kind == "bars":
        native.set_categories(cells(chart.x))
        native.y_axis.scaling.min = None if (heights < 0).any() else 0
    if chart.kind == "agreement":
        diagonal = Series(cells(chart.x), cells(chart.x), title="1:1")
        native.series.append(_painted(diagonal, "lines", "999999"))
        for axis in (native.x_axis, native.y_axis):
            axis.scaling.min, axis.scaling.max = _ends(np.append(heights, frame.iloc[:, chart.x]))

    title = chart.title
    if len(frame) > MOST_POINTS:
        title = _("{title} (the first {count:,} rows)").format(title=title, count=MOST_POINTS)
    native.title = _title(title, 12)
    native.width, native.height, native.varyColors, native.roundedCorners = 16, 9, False, False
    for axis, label in ((native.x_axis, frame.columns[chart.x]), (native.y_axis, chart.y_label)):
        axis.title, axis.delete, axis.tickLblPos = _title(str(label), 10), False, "low"
        axis.number_format = "General"
        axis.numFmt.sourceLinked = False
        if axis.majorGridlines:
            axis.majorGridlines.spPr = GraphicalProperties(ln=LineProperties(solidFill="E3E3E3"))
    native.x_axis.axPos = "b"
    native.y_axis.scaling.logBase = 10 if chart.logarithmic else None
    native.y_axis.scaling.orientation = "maxMin" if chart.downward else "minMax"
    native.legend.position, native.legend.overlay = "b", False
    if len(chart.ys) == 1:
        native.legend = None
    return native


def _ends(values: Floats) -> tuple[float, float]:
    """Round numbers on either side of the values."""
    step = 10.0 ** math.floor(math.log10(np.ptp(values) / 2 or 1))
    return step * (math.ceil(values.min() / step) - 1), step * (math.floor(values.max() / step) + 1)


def _painted(series: Any, kind: str, colour: str) -> Any:
    look = series.graphicalProperties
    if kind == "bars":
        look.solidFill, series.invertIfNegative = colour, False
    elif kind == "lines":
        look.line.solidFill, look.line.width = colour, 19_050
        series.marker.symbol, series.smooth = "none", False
    else:
        look.line.noFill = True
        series.marker.symbol, series.marker.size = "circle", 6
        series.marker.graphicalProperties = GraphicalProperties(solidFill=colour)
    return series


def _title(text: str, points: int) -> Title:
    title = title_maker(plain_text(text))
    title.overlay = False
    for paragraph in title.tx.rich.p:
        paragraph.pPr.defRPr = CharacterProperties(sz=100 * points, b=False)
    return title
