"""An observation station: its lines, curves, angles and fit."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from geoopt_gui.export.contents import Contents
from geoopt_gui.export.report.blocks import (
    Blocks,
    Figure,
    Findings,
    Subheading,
    Text,
    drawing,
    in_brief,
)
from geoopt_gui.export.table import ExportTable, listing_table
from geoopt_gui.ground.surveys.analysis import BackAnalysis
from geoopt_gui.ground.surveys.profiles import profiles
from geoopt_gui.ground.surveys.unknowns import unknown
from geoopt_gui.ground.trough.fields import QUANTITIES
from geoopt_gui.i18n import _, about, name_list, prose
from geoopt_gui.problems import Problem
from geoopt_gui.views.ground.listing import Listing
from geoopt_gui.views.numbers import span
from geoopt_gui.views.station import findings as sentences
from geoopt_gui.views.station.angles import angles_note, angles_table, figure_sentence
from geoopt_gui.views.station.results import StationResults, line_title
from geoopt_gui.views.station.tables import estimates_listing, pegs_listing

_MOST_LINES_DRAWN = 8
# The findings and the chapters say these in their own places.
_SAID = ("forecast", "timed", "settled", "declared-settled", "synthetic")


def problems_of(results: StationResults) -> list[Problem]:
    said = *_SAID, results.obstacle and results.obstacle.code
    return [it for it in sentences.station_problems(results) if it.code not in said]


def findings(results: StationResults, is_evidence: bool) -> Findings:
    """A station that `is_evidence` for a prediction gives only its parameters."""
    found, analysis = Findings(limits=list(in_brief(problems_of(results)))), results.analysis
    fitted = prose(_fitted(analysis)) if analysis else ""
    if analysis and analysis.state == "declared-settled":
        found.limits.append(sentences.state_text(analysis))
    if is_evidence:
        name = results.title
        limits = [_("{name}. {text}").format(name=name, text=prose(found.limits))]
        values = [_("{name}. {text}").format(name=name, text=fitted)]
        return Findings(values * bool(fitted), limits=limits * bool(found.limits))
    figures = "movement_angle", "boundary_angle", "max_speed", "duration"
    angles = prose(filter(None, (figure_sentence(results, key) for key in figures)))
    parts = _measured(results), angles, fitted, sentences.forecast_text(results)
    found.results = list(filter(None, parts))
    if results.angles:
        found.limits.append(angles_note())
    if analysis:
        text = _("The fitted trough differs from the readings by {rms:.1f} mm (root mean square).")
        found.uncertainty = [text.format(rms=analysis.rms)]
    found.conclusions = list(_conclusions(results))
    return found


def _chapter(part: Callable[[StationResults], Blocks]) -> Callable[[Contents], Blocks]:
    """A chapter has that part of each station, under its name if there are several."""

    def chapter(contents: Contents) -> Blocks:
        for results in contents.stations:
            if blocks := list(part(results)):
                yield from [Subheading(results.title)] * (len(contents.stations) > 1)
                yield from blocks

    return chapter


@_chapter
def pegs(results: StationResults) -> Blocks:
    yield listing_table(pegs_listing(results), _("Every peg"))


@_chapter
def lines(results: StationResults) -> Blocks:
    survey, latest, listing = results.survey, np.nan_to_num(results.kept.latest), Listing()
    if len(survey.times) > 1:
        yield Text(_("The surveys: {dates}.").format(dates=name_list(survey.date_labels)))
    deepest = [it.pegs[latest[it.pegs].argmax()] for it in survey.lines]
    lengths = [np.ptp(it.chainage) if survey.is_placed(it) else np.nan for it in survey.lines]
    listing.add("line", _("Line"), [it.name for it in survey.lines])
    listing.add("pegs", _("Pegs"), [len(it.pegs) for it in survey.lines], 0)
    ends = (" – ".join(survey.names[peg] for peg in it.pegs[[0, -1]]) for it in survey.lines)
    listing.add("ends", _("First and last peg"), list(ends))
    listing.add("length", _("Length (m)"), lengths, 0)
    listing.add("peg", _("Deepest peg"), [survey.names[peg] for peg in deepest])
    listing.add("W", _("Last W (mm)"), latest[deepest], 0)
    yield listing_table(listing, _("Observation lines"))
    if results.analysis:
        panel, seam = results.analysis.panel, results.analysis.panel.seam
        text = _(
            "The nearest panel is {name}: depth {depth:.4g} m, mining height {height:.4g} m, "
            "dip {dip:.3g}°."
        )
        yield Text(
            text.format(name=panel.name, depth=seam.depth, height=seam.thickness, dip=seam.dip)
        )
    if results.analysis or np.isfinite(survey.positions).all():
        yield Figure(_("The pegs and the panels"), [drawing("pegs", results)], "map")


@_chapter
def curves(results: StationResults) -> Blocks:
    survey, latest = results.survey, np.nan_to_num(results.kept.latest)
    dates = results.later_dates
    if results.analysis:
        yield Text(_("Points are readings, and smooth lines are the fitted trough."))
    if len(survey.lines) > _MOST_LINES_DRAWN:
        yield Text(_("The figures show the lines that are affected most."))
    by_depth = sorted(survey.lines, key=lambda it: -latest[it.pegs].max())
    drawn = {it.name for it in by_depth[:_MOST_LINES_DRAWN]}
    for line in (it for it in survey.lines if it.name in drawn):
        name = line_title(line)
        caption = about(name, _("subsidence at each survey"))
        yield Figure(caption, [drawing("peg_line", results, line, "W", dates)])
        read = [at for at in dates if np.isfinite(survey.measured[at, line.pegs]).any()]
        if read and survey.is_placed(line):
            last = profiles(survey.measured[read[-1], line.pegs], line)
            keys = [key for key in list(QUANTITIES)[1:] if np.isfinite(last[key].values).any()]
            plots = [drawing("last_survey", results, line, key, read[-1:]) for key in keys]
            if plots:
                yield Figure(about(name, _("deformation at the last survey")), plots, "half")
    if len(dates) > 1:
        peg = int(latest.argmax())
        caption = _("The deepest peg, {name}, against time").format(name=survey.names[peg])
        yield Figure(caption, [drawing("peg", results, peg, it) for it in (False, True)], "half")


@_chapter
def angles(results: StationResults) -> Blocks:
    if not results.angles:
        return
    yield listing_table(angles_table(results), _("Angles and speeds"), angles_note(), keys=2)
    criteria = results.station.criteria
    rows = [
        (about(_(it.label), _(it.help)), f"{getattr(criteria, name):g}", it.unit)
        for name, it in criteria.declarations().items()
    ]
    frame = pd.DataFrame(rows, columns=[_("Item"), _("Value"), _("Unit")])
    yield ExportTable(_("The critical values"), frame)


@_chapter
def fit(results: StationResults) -> Blocks:
    if analysis := results.analysis:
        yield Text(prose([sentences.state_text(analysis), sentences.fit_text(analysis)]))
        yield listing_table(estimates_listing(analysis), _("Parameters fitted to the survey"))


def _measured(results: StationResults) -> str:
    survey, latest = results.survey, np.nan_to_num(results.kept.latest)
    peg = latest.argmax()
    text = _(
        "Station {name} has {pegs:,} pegs. Lines: {lines}. Surveys: {dates}. The largest measured "
        "subsidence is {W:,.0f} mm, at peg {peg}."
    )
    return text.format(
        name=results.station.name,
        pegs=len(survey.names),
        lines=len(survey.lines),
        dates=len(survey.times),
        W=latest[peg],
        peg=survey.names[peg],
    )


def _fitted(analysis: BackAnalysis) -> Iterator[str]:
    if not analysis.determined:
        yield _("The survey determines no parameter.")
        return
    values = _("; ").join(_value(analysis, key, with_interval=True) for key in analysis.determined)
    yield _("The survey determines, with 95 % intervals: {values}.").format(values=values)
    if names := sentences.undetermined_names(analysis):
        yield _("It does not determine {names}.").format(names=names)


def _value(analysis: BackAnalysis, key: str, with_interval: bool = False) -> str:
    it, declared = analysis.estimates[key], unknown(key)
    text = f"{declared.caption} = {declared.text(it.value)}"
    if with_interval:
        text += f" ({span(declared.text(it.low), declared.text(it.high))})"
    return sentences.with_caveat(analysis, key, text)


def _conclusions(results: StationResults) -> Iterator[str]:
    if not (analysis := results.analysis):
        yield _("No parameters were fitted, so the station gives only what was measured.")
        return
    if values := name_list(_value(analysis, key) for key in analysis.determined):
        text = _("For panels that are mined alike under the same overburden, take {values}.")
        yield text.format(values=values)
    if angles := figure_sentence(results, "movement_angle"):
        yield angles
    if names := sentences.undetermined_names(analysis):
        yield _("This station is no basis for {names}.").format(names=names)
    settles_later = results.forecast and results.forecast.settled_on > analysis.days[-1]
    if settles_later or analysis.state in ("moving", "nearly-settled"):
        yield _("The ground had not settled at the last survey, so the surveys should go on.")
