"""How fast and how long the ground moved on each line, from the readings alone."""

import math
from typing import NamedTuple

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.surveys.angles import Measurement, Obstacle, missing
from geoopt_gui.ground.surveys.choices import Criteria, StationChoices
from geoopt_gui.ground.surveys.layout import StationLayout
from geoopt_gui.ground.surveys.profiles import (
    Profile,
    flank,
    noise,
    outer_crossing,
    speeds,
    without_outliers,
)
from geoopt_gui.ground.surveys.sections import MainSection, main_section
from geoopt_gui.ground.surveys.settling import SIX_MONTHS
from geoopt_gui.ground.surveys.survey import PegLine, Survey

_MONTH = SIX_MONTHS / 6


class LineTiming(NamedTuple):
    """The largest speed in mm/d, its lag in m and lag angle, the angle of advance influence, and
    the days for which the deepest peg moved and was active.
    """

    max_speed: Measurement
    lag: Measurement
    lag_angle: Measurement
    advance_angle: Measurement
    duration: Measurement
    active_days: Measurement


def largest_speeds(survey: Survey, choices: StationChoices) -> Floats | None:
    """Each peg's in mm a day, if the surveys are dated."""
    if survey.clock == "order" or survey.is_dated.sum() < 2:
        return None
    fastest = np.zeros(len(survey.names))
    for line in survey.lines:
        fastest[line.pegs] = _fastest(*_dated(survey, line, choices))
    return fastest


def line_timing(
    layout: StationLayout, line: PegLine, positions: Floats, criteria: Criteria
) -> LineTiming:
    days, subsidence = _dated(layout.survey, line, layout.choices)
    counts = np.isfinite(subsidence).sum(axis=0)
    if layout.survey.clock == "order" or counts.max() < 3:
        return LineTiming(*[missing("undated")] * len(LineTiming._fields))
    depths = np.where(counts >= counts.max() - 1, np.fmax.reduce(subsidence), -np.inf)
    return LineTiming(
        Measurement(max(_fastest(days, subsidence))),
        *_behind_the_face(layout, line, positions, subsidence, criteria),
        *_periods(days, subsidence[:, np.nanargmax(depths)], criteria),
    )


def _dated(survey: Survey, line: PegLine, choices: StationChoices) -> tuple[Floats, Floats]:
    subsidence, _movement = without_outliers(survey, line, choices)
    return survey.times[survey.is_dated], subsidence[survey.is_dated]


def _fastest(days: Floats, subsidence: Floats) -> list[float]:
    return [float(speeds(days, history).values.max(initial=0)) for history in subsidence.T]


def _periods(
    days: Floats, subsidence: Floats, criteria: Criteria
) -> tuple[Measurement, Measurement]:
    """From the boundary value until six months add no more than the settled one."""
    days, subsidence = days[np.isfinite(subsidence)], subsidence[np.isfinite(subsidence)]
    subsidence = np.maximum.accumulate(subsidence)
    if subsidence[0] > criteria.boundary or subsidence[-1] <= criteria.boundary:
        return missing("not-reached"), missing("not-reached")
    start = -outer_crossing(Profile(-days[::-1], subsidence[::-1]), criteria.boundary)
    is_active = np.diff(subsidence) / np.diff(days) * _MONTH > criteria.active
    active = missing("moving") if is_active[-1] else Measurement(float(np.diff(days) @ is_active))
    # Ground that is slowing down adds no more after the last survey than its last speed would.
    last_speed = (subsidence[-1] - subsidence[-2]) / (days[-1] - days[-2])
    each = np.arange(math.floor(start), days[-1] + 1)
    days = np.append(days, days[-1] + SIX_MONTHS)
    subsidence = np.append(subsidence, subsidence[-1] + last_speed * SIX_MONTHS)
    added = np.interp(each + SIX_MONTHS, days, subsidence) - np.interp(each, days, subsidence)
    if added[-1] > criteria.settled:
        return missing("too-soon"), active
    end = each[added > criteria.settled].max(initial=start)
    return Measurement(float(end - start)), active


def _behind_the_face(
    layout: StationLayout, line: PegLine, positions: Floats, subsidence: Floats, criteria: Criteria
) -> tuple[Measurement, Measurement, Measurement]:
    """The lag, its angle and the advance angle: medians while the face passed under the line."""
    face = layout.face
    is_placed = np.isfinite(positions[line.pegs]).all()
    section = main_section(layout, line, positions) if is_placed else None
    obstacle: Obstacle = "other-line" if is_placed else "unplaced"
    if section is None or abs(cosine := section.axis @ face.directions[0]) < 0.9:
        return (missing(obstacle),) * 3
    if layout.days is None:
        return (missing("undated"),) * 3
    days, depth = layout.days[layout.survey.is_dated], layout.panel.seam.depth
    way = _way(section, subsidence) if face.goes_either_way else np.sign(cosine)
    ends = [face.line_at(share).mean(axis=0) @ section.axis * way for share in (0, 1)]
    shares = face.share_on(days)
    faces, order = min(ends) + shares * np.ptp(ends), np.argsort(way * section.places)
    places, subsidence = (way * section.places)[order], subsidence[:, order]
    # The trough takes its travelling shape once the face has gone about as far as it is deep.
    is_passing = (shares < 1) & (shares * np.ptp(ends) > min(0.75 * depth, np.ptp(ends) / 2))

    leads, lags, error = [], [], noise(subsidence)
    for date in np.flatnonzero(is_passing):
        known = np.isfinite(subsidence[date])
        front = flank(Profile(places[known] - faces[date], subsidence[date, known]))
        leads.append(outer_crossing(front, criteria.boundary))
        if date:
            peak = _peak(places, subsidence[date] - subsidence[date - 1])
            lags.append(faces[date - 1 : date + 1].mean() - peak)
    lead, lag = (_median(it) for it in (leads, lags))
    ahead = missing("noise") if error >= criteria.boundary else _angle(lead, depth)
    return lag, _angle(lag, depth), ahead


def _way(section: MainSection, subsidence: Floats) -> float:
    """1 if the pegs further along the section's axis sink later."""
    deepest = np.fmax.reduce(subsidence)
    deep = deepest > np.nanmax(deepest) / 4
    waited = (subsidence[:, deep] < deepest[deep] / 2).sum(axis=0)
    return math.copysign(1, (waited - waited.mean()) @ section.places[deep])


def _peak(places: Floats, change: Floats) -> float:
    """The top of a parabola through the largest change and its neighbours, or NaN at an end."""
    places, change = places[np.isfinite(change)], change[np.isfinite(change)]
    top = int(np.argmax(change)) if len(change) else 0
    if not 0 < top < len(change) - 1:
        return math.nan
    square, slope, _level = np.polyfit(
        places[top - 1 : top + 2] - places[top], change[top - 1 : top + 2], 2
    )
    return float(places[top] - slope / (2 * square))


def _median(values: list[float]) -> Measurement:
    known = [it for it in values if math.isfinite(it)]
    return Measurement(float(np.median(known))) if known else missing("not-reached")


def _angle(distance: Measurement, depth: float) -> Measurement:
    if distance.obstacle:
        return distance
    return Measurement(math.degrees(math.atan2(depth, distance.value)))
