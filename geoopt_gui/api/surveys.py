"""The jobs on an observation station, as every front end starts them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from shapely import Polygon

from geoopt_gui.api.library import geology_of
from geoopt_gui.dataset.estimate.stations import Stations, one_face
from geoopt_gui.ground.imports.survey.reading import read_station
from geoopt_gui.ground.panel import PARAMETERS, Panel
from geoopt_gui.ground.seam import plan_outline
from geoopt_gui.ground.surveys.analysis import BackAnalysis, Interval
from geoopt_gui.ground.surveys.angles import line_angles
from geoopt_gui.ground.surveys.back_analysis import back_analyse
from geoopt_gui.ground.surveys.choices import OVERBURDEN, PegKey
from geoopt_gui.ground.surveys.layout import StationLayout, chosen_part, layout_of
from geoopt_gui.ground.surveys.settling import SIX_MONTHS
from geoopt_gui.ground.surveys.station import Station
from geoopt_gui.ground.surveys.survey import Survey, time_label
from geoopt_gui.ground.surveys.timing import largest_speeds, line_timing
from geoopt_gui.ground.trough.face import SETTLED
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import Job, Progress, within
from geoopt_gui.project.project import Project
from geoopt_gui.settings import check_choice
from geoopt_gui.studies.subsidence import SUBSIDENCE
from geoopt_gui.tables.dates import date_in, typed_date
from geoopt_gui.views.station.results import Forecast, StationResults

_FORECAST_STEPS = 160
_LEAST_Q_OF_BACKFILL = 0.01


def measuring_station(station: Station, panels: Sequence[Panel]) -> Job[StationResults]:
    """Read and measure a station."""
    reading = yield from within(read_station(station), 0, 0.7)
    yield Progress(0.7, _("Measuring the angles"))
    survey, choices, criteria = reading.survey, station.choices, station.criteria
    analysis = station.current_analysis(panels)
    outlines: tuple[tuple[str, Polygon], ...] = ()
    try:
        outlines = tuple((panel.name, plan_outline(panel)) for panel in panels)
        survey = analysis.survey if analysis else chosen_part(survey, choices)
        layout = layout_of(analysis) if analysis else StationLayout(panels, survey, choices)
    except ProblemError as error:
        speeds = largest_speeds(survey, choices)
        return StationResults(station, reading, survey, speeds, outlines, obstacle=error.problem)
    unknown_centres = dict.fromkeys(layout.centres, np.nan)
    positions = analysis.positions if analysis else layout.positions(unknown_centres)
    speeds, angles, timing = largest_speeds(survey, choices), {}, {}
    for line in survey.lines:
        angles[line.name] = line_angles(layout, line, positions, criteria, analysis)
        timing[line.name] = line_timing(layout, line, positions, criteria)
    forecast = _forecast(layout, analysis, criteria.settled) if analysis else None
    results = StationResults(station, reading, survey, speeds, outlines, layout)
    return replace(results, analysis=analysis, angles=angles, timing=timing, forecast=forecast)


def analysing(station: Station, panels: Sequence[Panel], known: Project) -> Job[BackAnalysis]:
    """The `known` project's cases give the estimate that holds what the survey leaves open."""
    survey = (yield from within(read_station(station), 0, 0.1)).survey
    cases = known.dataset
    if cases and (cases.study != SUBSIDENCE.key or cases.table.synthetic > station.synthetic):
        cases = None
    stations = Stations.of(cases, known.thresholds)
    estimator = partial(_expected, stations, station.choices.overburden)
    return (yield from within(back_analyse(panels, survey, station.choices, estimator), 0.1, 1))


def fitting_station(
    station: Station, panels: Sequence[Panel], known: Project
) -> Job[StationResults]:
    """With the station's own back-analysis if that is up to date, and else a new one."""
    if not station.current_analysis(panels):
        analysis = yield from within(analysing(station, panels, known), 0, 0.9)
        station = replace(station, analysis=analysis)
    return (yield from within(measuring_station(station, panels), 0.9, 1))


def measuring_angles(
    station: Station, panels: Sequence[Panel], known: Project
) -> Job[StationResults]:
    """A fit shows slides and places lines of unknown origin. Other angles can do without one."""
    try:
        return (yield from fitting_station(station, panels, known))
    except ProblemError:
        results = yield from measuring_station(station, panels)
        if results.layout is None or results.layout.centres:
            raise
        return results


def _expected(stations: Stations, overburden: int, panel: Panel) -> dict[str, Interval]:
    face = one_face({"repeated": 1} | geology_of(panel, overburden))
    sources = dict.fromkeys(PARAMETERS, stations)
    if stations.apparent_q:
        # The fit finds the q of full mining, which a table of Wmax/(M·cos α) does not give.
        sources["q"] = Stations(thresholds=stations.thresholds)
    shares = np.array([0.5, 0.025, 0.975])
    expected = {
        key: Interval(*source.distribution(key, face).quantile(shares).tolist())
        for key, source in sources.items()
    }
    if panel.extraction.method != "caving" and not panel.extraction.equivalent_height:
        expected["q"] = replace(expected["q"], low=_LEAST_Q_OF_BACKFILL)
    return expected


def _forecast(layout: StationLayout, analysis: BackAnalysis, settled: float) -> Forecast | None:
    if layout.days is None:
        return None
    schedules = [face.schedule for face in layout.goafs.faces if face.schedule]
    mined_by = max(schedule.days[-1] for schedule in schedules)
    first = layout.days[0] if layout.survey.has_baseline else min(it.days[0] for it in schedules)
    end = max(mined_by + SETTLED / 2 / analysis.values["time_factor"], layout.days[-1])
    days = np.linspace(first, min(end, mined_by + 20 * SIX_MONTHS), _FORECAST_STEPS)
    now, later = (layout.modelled(analysis.values, it)[..., 0] for it in (days, days + SIX_MONTHS))
    is_moving = (later - now).max(axis=1) > settled
    return Forecast(days, now, float(days[is_moving].max(initial=days[0])))


def with_named_choices(
    station: Station,
    drop: Sequence[str] = (),
    restore: Sequence[str] = (),
    day_zero: Any = None,
    overburden: str = "",
    skip_lines: Sequence[str] = (),
    skip_dates: Sequence[str] = (),
) -> Job[Station]:
    """Add to the station's choices. A peg is its name, or `line:name` if two lines share one."""
    if overburden:
        check_choice(overburden, OVERBURDEN)
        station = station.with_choices(overburden=OVERBURDEN.index(overburden) + 1)
    if day_zero is not None:
        station = station.with_choices(day_zero=typed_date(str(day_zero)))
    survey = (yield from read_station(station)).survey
    for line in skip_lines:
        check_choice(line, [it.name for it in survey.lines])
    station = station.marking("skipped_lines", skip_lines)
    station = station.marking("skipped_times", (_time(survey, text) for text in skip_dates))
    station = station.marking("dropped", _pegs(survey, drop))
    return station.marking("restored", _pegs(survey, restore))


def _pegs(survey: Survey, names: Sequence[str]) -> Iterator[PegKey]:
    for name in map(str, [names] if isinstance(names, str) else names):
        if not (keys := [key for key in survey.keys if name in (key[1], ":".join(key))]):
            raise ProblemError("no-peg", _("The survey has no peg “{name}”.").format(name=name))
        yield from keys


def _time(survey: Survey, text: str) -> float:
    """The time of the survey that `text` names by its date, its day or its number."""
    is_counted = survey.clock in ("days", "order")
    times = {
        f"{it:g}" if is_counted else time_label(survey.clock, it): it
        for it in survey.times.tolist()
    }
    name = str(date_in(text) or text)
    check_choice(name, times)
    if survey.has_baseline and times[name] == survey.times[0]:
        message = _("The first survey cannot be left out, since all movements count from it.")
        raise ProblemError("baseline", message)
    return times[name]
