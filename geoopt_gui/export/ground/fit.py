"""A back-analysis as plain tables."""

from pathlib import Path

import numpy as np
import pandas as pd

from geoopt_gui.export.ground.plan import SYNTHETIC_NOTE
from geoopt_gui.export.ground.tables import sheet_table
from geoopt_gui.export.sheets import SheetTable, write_workbook
from geoopt_gui.ground.imports.survey import MOVEMENTS, SUBSIDENCE
from geoopt_gui.ground.surveys.back_analysis import BackAnalysis, Estimate
from geoopt_gui.ground.surveys.unknowns import UNKNOWNS
from geoopt_gui.ground.trough.fields import Quantity
from geoopt_gui.i18n import N_, _
from geoopt_gui.progress import Job
from geoopt_gui.views.ground.listing import Listing


def write_fit_workbook(analysis: BackAnalysis, path: str | Path) -> Job[None]:
    yield from write_workbook(path, fit_tables(analysis))


def fit_tables(analysis: BackAnalysis) -> list[SheetTable]:
    mark = _(SYNTHETIC_NOTE) if analysis.synthetic else ""
    estimates = analysis.estimates
    listing = Listing()
    listing.add("parameter", _("Parameter"), [UNKNOWNS[key].caption for key in estimates])
    for key, header in (("value", _("Value")), ("low", _("95 % from")), ("high", _("95 % to"))):
        listing.add(key, header, [getattr(it, key) for it in estimates.values()], 3)
    listing.add("verdict", _("Verdict"), list(map(verdict, estimates.values())))
    notes = (mark, fit_text(analysis), *map(str, analysis.problems))
    return [
        sheet_table(listing, _("Back-analysis"), *notes),
        sheet_table(points_listing(analysis), _("Measured and fitted"), mark),
    ]


def fit_text(analysis: BackAnalysis) -> str:
    return _("Σv² = {total:,.0f} mm², RMS = {rms:.1f} mm. Measurements used: {count}.").format(
        total=analysis.sum_of_squares, rms=analysis.rms, count=len(analysis.residuals)
    )


def verdict(estimate: Estimate) -> str:
    if estimate.fixed:
        return _("Fixed")
    if estimate.on_bound:
        return _("On a bound")
    return _("Well determined") if estimate.determined else _("Not determined")


def estimates_frame(analysis: BackAnalysis) -> pd.DataFrame:
    index = pd.Index(list(analysis.estimates), name="parameter")
    return pd.DataFrame(list(analysis.estimates.values()), index)


def points_listing(analysis: BackAnalysis) -> Listing:
    listing = Listing()
    listing.add("name", _("Name"), analysis.survey.names)
    listing.add("distance", _("Distance (m)"), analysis.survey.chainage, 1)
    listing.add_positions(analysis.positions)
    readings = zip(
        (SUBSIDENCE, *MOVEMENTS), analysis.survey.measured.T, analysis.fitted.T, strict=True
    )
    for column, measured, fitted in readings:
        if not np.isnan(measured).all():
            key, quantity = column.key, Quantity(column.label, "mm", 1)
            listing.add_quantity(key, quantity, measured, N_("{quantity}, measured"))
            listing.add_quantity(f"{key}_fitted", quantity, fitted, N_("{quantity}, fitted"))
            listing.add_quantity(
                f"{key}_residual", quantity, measured - fitted, N_("{quantity}, residual")
            )
    listing.add("blunder", _("Blunder"), analysis.blunders.any(axis=1))
    return listing
