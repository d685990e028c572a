"""A station's readings and its fit as tables."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.surveys.analysis import BackAnalysis
from geoopt_gui.ground.surveys.survey import COMPONENTS, Survey
from geoopt_gui.ground.surveys.unknowns import unknown
from geoopt_gui.ground.trough.basin import day_of
from geoopt_gui.i18n import N_, _, name_list
from geoopt_gui.views.ground.listing import Listing
from geoopt_gui.views.station.findings import verdict
from geoopt_gui.views.station.results import StationResults

_KINDS = {
    "north": N_("coordinates"),
    "east": N_("coordinates"),
    "distance": N_("distances"),
    "spacing": N_("distances"),
    "elevation": N_("elevations"),
    "W": N_("subsidence"),
    "increment": N_("subsidence"),
}
_ESTIMATE_COLUMNS = ("value", "low", "high", "fixed", "on_bound", "determined", "held")


def survey_frame(survey: Survey) -> pd.DataFrame:
    """A row for each peg on each date that it was read. It reads back as the same survey."""
    dates, pegs = np.nonzero(np.isfinite(survey.measured).any(axis=2))
    east, north = survey.positions[pegs].T
    columns = {
        "point": np.array(survey.names, object)[pegs],
        "line": np.array(survey.line_names, object)[pegs],
        "date": _dates(survey)[dates],
        "north": north,
        "east": east,
    }
    columns |= _measured(survey, survey.measured[dates, pegs])
    if np.isfinite(survey.distances).any():
        columns["distance"] = survey.distances[pegs]
    frame = pd.DataFrame(columns)
    frame.attrs["units"] = {key: "mm" for key in COMPONENTS if key in frame}
    frame.attrs |= {"synthetic": True} if survey.synthetic else {}
    return frame


def estimates_frame(analysis: BackAnalysis) -> pd.DataFrame:
    index = pd.Index(list(analysis.estimates), name="parameter")
    frame = pd.DataFrame(map(asdict, analysis.estimates.values()), index)[list(_ESTIMATE_COLUMNS)]
    return frame.assign(note=[verdict(analysis, key) for key in analysis.estimates])


def estimates_listing(analysis: BackAnalysis, as_text: bool = True) -> Listing:
    """Each row has its own decimals, which only text can keep."""
    listing, estimates = Listing(), analysis.estimates
    captions = [f"{unknown(key).caption} {key.partition(' ')[2]}".strip() for key in estimates]
    listing.add("parameter", _("Parameter"), captions)
    for part, header in (("value", _("Value")), ("low", _("95 % from")), ("high", _("95 % to"))):
        texts = [unknown(key).text(getattr(it, part)) for key, it in estimates.items()]
        listing.add(part, header, texts if as_text else list(map(float, texts)))
    listing.add("verdict", _("Verdict"), [verdict(analysis, key) for key in estimates])
    listing.alarming = [key in analysis.undetermined for key in estimates]
    return listing


def points_listing(analysis: BackAnalysis, labelled: bool = False) -> Listing:
    """The readings that the fit took or found wrong. Dates are text if `labelled`."""
    survey, listing = analysis.survey, Listing()
    is_dropped = survey.among(analysis.choices.dropped)
    is_fitted = np.asarray((analysis.used | analysis.blunders).any(axis=2))
    is_read = np.isfinite(survey.measured).any(axis=2) & is_fitted.any(axis=1, keepdims=True)
    dates, pegs = np.nonzero(is_fitted | (is_read & is_dropped))
    listing.add("name", _("Name"), np.array(survey.names, object)[pegs])
    listing.add("distance", _("Distance (m)"), survey.chainage[pegs], 1)
    listing.add_positions(analysis.positions[pegs])
    fitted = dict(zip(COMPONENTS, analysis.fitted[dates, pegs].T, strict=True))
    for key, measured in _measured(survey, survey.measured[dates, pegs]).items():
        quantity, residuals = COMPONENTS[key], measured - fitted[key]
        listing.add_quantity(key, quantity, measured, N_("{quantity}, measured"))
        listing.add_quantity(f"{key}_fitted", quantity, fitted[key], N_("{quantity}, fitted"))
        listing.add_quantity(f"{key}_residual", quantity, residuals, N_("{quantity}, residual"))
    listing.add("blunder", _("Blunder"), analysis.blunders[dates, pegs].any(axis=1))
    listing.add("misfit", _("Misfit"), analysis.misfits[dates, pegs].any(axis=1))
    listing.add("dropped", _("Dropped"), is_dropped[pegs])
    listing.add("line", _("Survey line"), np.array(survey.line_names, object)[pegs])
    if len(survey.times) > 1:
        every = np.array(survey.date_labels, object) if labelled else _dates(survey)
        listing.add("date", _("Date"), every[dates])
    return listing


def pegs_listing(results: StationResults) -> Listing:
    """A row for each peg, with its forecast once the fit is timed."""
    survey, analysis, listing = results.survey, results.analysis, Listing()
    listing.add("name", _("Name"), list(survey.names))
    listing.add("line", _("Survey line"), list(survey.line_names))
    listing.add("W", _("Last W (mm)"), survey.latest, 0)
    if analysis and analysis.state == "timed":
        listing.add("W_final", _("Final W, fitted (mm)"), analysis.final[:, 0], 0)
        listing.add("W_to_come", _("To come (mm)"), analysis.to_come, 0)
    if results.speeds is not None:
        listing.add("max_speed", _("Largest speed (mm/d)"), results.speeds, 1)
    listing.add("state", _("Remark"), _peg_remarks(results))
    if analysis:
        is_wrong = np.asarray((analysis.blunders | analysis.misfits).any(axis=(0, 2)))
        listing.alarming = is_wrong.tolist()
    return listing


def sheet_summary(results: StationResults, name: str) -> str:
    """What one sheet of the field book gave."""
    if name in results.station.choices.skipped_sheets:
        return _("Not used")
    if (found := results.reading.sheets.get(name)) is None:
        return _("No readings")
    kinds = dict.fromkeys(_(_KINDS.get(kind, N_("horizontal movement"))) for kind in found.kinds)
    text = _("Pegs: {pegs}. Dates: {dates}. Read: {kinds}.")
    return text.format(pegs=found.pegs, dates=found.dates, kinds=name_list(kinds))


def _peg_remarks(results: StationResults) -> list[str]:
    """Each of these overrides those before it."""
    choices, analysis, survey = results.station.choices, results.analysis, results.survey
    remarks, is_read = np.full(len(survey.names), "", object), np.isfinite(survey.measured[-1])
    for line in survey.lines:
        if is_read[line.pegs].any():
            remarks[line.pegs[~is_read[line.pegs].any(axis=1)]] = _("Lost")
    if analysis:
        remarks[analysis.misfits.any(axis=(0, 2))] = _("Misfit")
        labels, is_blunder = np.array(survey.date_labels), np.asarray(analysis.blunders.any(axis=2))
        for peg in np.flatnonzero(is_blunder.any(axis=0)):
            dates = labels[is_blunder[:, peg]]
            named = name_list(dates[:2]) + ("…" if len(dates) > 2 else "")
            remarks[peg] = _("Blunder: {dates}").format(dates=named)
    remarks[survey.among(choices.restored)] = _("Restored")
    remarks[survey.among(choices.dropped)] = _("Dropped")
    return remarks.tolist()


def _measured(survey: Survey, readings: Floats) -> dict[str, Floats]:
    """The components that the survey has, by key."""
    has = np.asarray(np.isfinite(survey.measured).any(axis=(0, 1)))
    return {key: it for key, it, kept in zip(COMPONENTS, readings.T, has, strict=True) if kept}


def _dates(survey: Survey) -> Any:
    """Dates where the year is known, and else the days, or text that names each survey."""
    times, is_dated = survey.times, survey.is_dated
    if survey.clock == "days":
        return np.where(is_dated, times, np.nan)
    if survey.clock == "calendar" or (len(times) == 1 and not is_dated.any()):
        days = [day_of(it) if known else None for it, known in zip(times, is_dated, strict=True)]
        return pd.to_datetime(days).to_numpy()
    # Programs and the reader need the same words in every language.
    is_order = survey.clock == "order"
    texts = [f"survey {it:g}" if is_order else day_of(it).strftime("%m-%d") for it in times]
    return np.where(is_dated, np.array(texts, object), np.where(times < 0, "first", "last"))
