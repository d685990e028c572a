"""Writes the sample station: a synthetic field book, kept as a surveyor would keep it."""

from pathlib import Path

import numpy as np
import openpyxl

from geoopt_gui.export.ground.plan import SYNTHETIC_NOTE, part_table
from geoopt_gui.ground.site import Site
from geoopt_gui.i18n import LANGUAGES, _, sample_file, set_language
from scripts.synthetic_station import MINING, made_station, panels_of, spoilt

DAYS = (0, 40, 65, 90, 115, 140, 165, 195, 230, 400, 600)
SHEET_NAMES = {"en": "Survey {}", "zh_CN": "观测{}"}


def write(path: Path, language: str) -> None:
    station, book = spoilt(made_station(days=DAYS), seed=3, lost=2, blunders=2), openpyxl.Workbook()
    panels = part_table(Site(panels_of(MINING)), "panels")
    book.active.title = panels.name
    for row in ([_(SYNTHETIC_NOTE)], list(panels.frame), *panels.frame.to_numpy().tolist()):
        book.active.append(row)
    for number, dates in enumerate(([0, 1, 2, 3, 4, 5], [0, 6, 7, 8, 9, 10]), 1):
        sheet = book.create_sheet(SHEET_NAMES[language].format(number))
        sheet.append([_(SYNTHETIC_NOTE)])
        sheet.append(
            [_("Name"), *(it for date in dates for it in (station.dates[date], None, None))]
        )
        sheet.append([None, *("X (m)", "Y (m)", "Z (m)") * len(dates)])
        for peg, name in enumerate(station.names):
            readings = station.readings[dates, peg].ravel()
            sheet.append([name, *np.where(np.isnan(readings), None, readings)])
        for column in range(2, 2 + 3 * len(dates), 3):
            sheet.merge_cells(None, 2, column, 2, column + 2)
        for (cell,) in sheet.iter_cols(min_row=3, max_row=3):
            sheet.column_dimensions[cell.column_letter].width = 13
    book.save(path)


if __name__ == "__main__":
    for language in LANGUAGES:
        set_language(language)
        write(sample_file("station.xlsx"), language)
