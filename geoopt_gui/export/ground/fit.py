"""A station and its back-analysis as a workbook."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from geoopt_gui.export.ground.plan import SYNTHETIC_NOTE
from geoopt_gui.export.sheets import write_workbook
from geoopt_gui.export.table import Chart, ExportTable, listing_table
from geoopt_gui.ground.surveys.profiles import profiles
from geoopt_gui.ground.surveys.survey import PegLine
from geoopt_gui.ground.trough.fields import QUANTITIES
from geoopt_gui.i18n import _
from geoopt_gui.progress import Job
from geoopt_gui.views.ground.listing import Listing
from geoopt_gui.views.problems import problem_rows
from geoopt_gui.views.station.angles import angles_note, angles_table
from geoopt_gui.views.station.findings import fit_text, station_problems
from geoopt_gui.views.station.results import StationResults, line_title
from geoopt_gui.views.station.tables import estimates_listing, pegs_listing, points_listing

_MOST_LINES_DRAWN = 12


def write_station_workbook(results: StationResults, path: str | Path) -> Job[None]:
    mark = (_(SYNTHETIC_NOTE),) if results.synthetic else ()
    tables = [replace(it, notes=(*mark, *it.notes)) for it in station_tables(results)]
    yield from write_workbook(path, tables)


def station_tables(results: StationResults) -> Iterator[ExportTable]:
    title, problems = results.title, station_problems(results)
    if analysis := results.analysis:
        # Whatever bears on the numbers stands above them.
        notes = (it.message for it in problems if it not in results.reading.problems)
        estimates = estimates_listing(analysis, as_text=False)
        yield listing_table(estimates, _("Back-analysis"), title, fit_text(analysis), *notes)
        yield listing_table(points_listing(analysis, labelled=True), _("Measured and fitted"))
    if results.angles:
        angles = angles_table(results, as_text=False)
        yield listing_table(angles, _("Angles and speeds"), angles_note())
    yield listing_table(pegs_listing(results), _("Pegs"), title)
    for line in results.survey.lines[:_MOST_LINES_DRAWN]:
        yield _line_table(results, line)
    yield listing_table(_deformation(results), _("Measured deformation"), title)
    yield ExportTable(_("Station messages"), pd.DataFrame(problem_rows(problems)), (title,))


def _line_table(results: StationResults, line: PegLine) -> ExportTable:
    survey, listing = results.survey, Listing()
    listing.add("name", _("Name"), [survey.names[peg] for peg in line.pegs])
    listing.add("distance", _("Distance (m)"), line.chainage, 1)
    for label, subsidence in zip(survey.date_labels, survey.measured[:, line.pegs, 0], strict=True):
        listing.add(label, label, subsidence, 0)
    title, caption = line_title(line), QUANTITIES["W"].caption
    chart = Chart("lines", title, 1, range(2, 2 + len(survey.times)), caption, downward=True)
    return replace(listing_table(listing, title, results.title, caption), charts=(chart,))


def _deformation(results: StationResults) -> Listing:
    """Every quantity on every date, at the pegs or between them, without what is left out."""
    survey, labels, parts = results.kept, results.survey.date_labels, []
    for line in filter(survey.is_placed, survey.lines):
        for date in results.later_dates:
            curves = profiles(survey.measured[date, line.pegs], line)
            columns = {
                key: pd.Series(it.values, it.chainage.round(2)) for key, it in curves.items()
            }
            table = pd.DataFrame(columns).rename_axis("distance").reset_index()
            parts.append(table.assign(line=line.name, date=labels[date]))
    listing = Listing()
    every = pd.concat(parts) if parts else pd.DataFrame(columns=["line", "date", "distance"])
    listing.add("line", _("Survey line"), every["line"].tolist())
    listing.add("date", _("Date"), every["date"].tolist())
    listing.add("distance", _("Distance (m)"), every["distance"].to_numpy(float), 1)
    for key, quantity in QUANTITIES.items():
        if key in every and np.isfinite(values := every[key].to_numpy(float)).any():
            listing.add_quantity(key, quantity, values)
    return listing
