"""The jobs on an observation station, as every front end starts them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from shapely import Polygon

from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.dataset.estimate.stations import Stations, one_face
from geoopt_gui.ground.imports.survey.workbook import read_station
from geoopt_gui.ground.panel import PARAMETERS, Panel
from geoopt_gui.ground.predicted import SEAM_KEYS
from geoopt_gui.ground.seam import plan_outline
from geoopt_gui.ground.surveys.analysis import BackAnalysis, Interval
from geoopt_gui.ground.surveys.angles import side_angles
from geoopt_gui.ground.surveys.back_analysis import back_analyse
from geoopt_gui.ground.surveys.layout import StationLayout, chosen
from geoopt_gui.ground.surveys.model import layout_of, modelled_readings
from geoopt_gui.ground.surveys.settling import SIX_MONTHS
from geoopt_gui.ground.surveys.station import Station
from geoopt_gui.ground.surveys.timing import paces
from geoopt_gui.ground.trough.face import SETTLED
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import Job, Progress, within
from geoopt_gui.studies.subsidence import SUBSIDENCE
from geoopt_gui.studies.thresholds import Thresholds
from geoopt_gui.views.station.results import Forecast, StationResults

_FORECAST_STEPS = 160
_LEAST_Q_OF_BACKFILL = 0.01


def measuring_station(station: Station, panels: Sequence[Panel]) -> Job[StationResults]:
    """Read and measure a station."""
    reading = yield from within(read_station(station), 0, 0.7)
    yield Progress(0.7, _("Measuring the angles"))
    survey, analysis = reading.survey, station.current_analysis(panels)
    outlines: tuple[tuple[str, Polygon], ...] = ()
    try:
        outlines = tuple((panel.name, plan_outline(panel)) for panel in panels)
        survey = analysis.survey if analysis else chosen(survey, station.choices)
        layout = layout_of(analysis) if analysis else StationLayout(panels, survey, station.choices)
    except ProblemError as error:
        return StationResults(station, reading, survey, outlines, obstacle=error.problem)
    unknown_centres = dict.fromkeys(layout.centres, np.nan)
    positions = analysis.positions if analysis else layout.positions(unknown_centres)
    angles = tuple(side_angles(layout, positions, station.criteria))
    pace = tuple(paces(layout, positions, station.criteria))
    forecast = _forecast(layout, analysis, station.criteria.settled) if analysis else None
    return StationResults(
        station, reading, survey, outlines, layout, None, analysis, angles, pace, forecast
    )


def analysing(
    station: Station,
    panels: Sequence[Panel],
    cases: Dataset | None = None,
    thresholds: Thresholds | None = None,
) -> Job[BackAnalysis]:
    """The mine's `cases` give the estimate that holds what the survey leaves open."""
    survey = (yield from within(read_station(station), 0, 0)).survey
    is_usable = (
        cases and cases.study == SUBSIDENCE.key and cases.table.synthetic <= station.synthetic
    )
    stations = Stations.of(cases if is_usable else None, thresholds or {})
    expecting = partial(_expected, stations, station.choices.overburden)
    return (yield from back_analyse(panels, survey, station.choices, expecting))


def fitting_station(
    station: Station,
    panels: Sequence[Panel],
    cases: Dataset | None = None,
    thresholds: Thresholds | None = None,
) -> Job[StationResults]:
    """With the station's own back-analysis if that is up to date, and else a new one."""
    results = yield from within(measuring_station(station, panels), 0, 0.2)
    if results.analysis:
        return results
    analysis = yield from within(analysing(station, panels, cases, thresholds), 0.2, 0.9)
    job = measuring_station(replace(station, analysis=analysis), panels)
    return (yield from within(job, 0.9, 1))


def _expected(stations: Stations, overburden: int, panel: Panel) -> dict[str, Interval]:
    given = {key: getattr(panel.seam, name) for key, name in SEAM_KEYS.items()}
    given["repeated"] = 1 + (panel.extraction.undermining == "repeated")
    given["overburden"] = overburden or np.nan
    face = one_face(given)
    expected = {}
    for key in PARAMETERS:
        # The fit finds the q of full mining, which a table of Wmax/(M·cos α) does not give.
        source = (
            Stations(thresholds=stations.thresholds)
            if key == "q" and stations.apparent_q
            else stations
        )
        quantiles = source.distribution(key, face).quantile(np.array([0.5, 0.025, 0.975]))
        expected[key] = Interval(*quantiles.tolist())
    if panel.extraction.method != "caving" and not panel.extraction.equivalent_height:
        expected["q"] = replace(expected["q"], low=_LEAST_Q_OF_BACKFILL)
    return expected


def _forecast(layout: StationLayout, analysis: BackAnalysis, settled: float) -> Forecast | None:
    if layout.days is None:
        return None
    courses = [face.schedule for face in layout.goafs.faces if face.schedule]
    mined_by = max(course.days[-1] for course in courses)
    first = layout.days[0] if layout.survey.has_baseline else min(it.days[0] for it in courses)
    end = max(mined_by + SETTLED / 2 / analysis.values["time_factor"], layout.days[-1])
    days = np.linspace(first, min(end, mined_by + 20 * SIX_MONTHS), _FORECAST_STEPS)
    now, later = (
        modelled_readings(layout, analysis.values, it)[..., 0] for it in (days, days + SIX_MONTHS)
    )
    is_moving = (later - now).max(axis=1) > settled
    return Forecast(days, now, float(days[is_moving].max(initial=days[0])))
