"""How fast and how long the ground moved on each line, from the readings alone."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.surveys.angles import (
    Measurement,
    Obstacle,
    cleaned,
    flank,
    missing,
    outer_crossing,
)
from geoopt_gui.ground.surveys.choices import Criteria
from geoopt_gui.ground.surveys.layout import StationLayout
from geoopt_gui.ground.surveys.neighbours import noise
from geoopt_gui.ground.surveys.profiles import Profile, speeds
from geoopt_gui.ground.surveys.sections import MainSection, main_section
from geoopt_gui.ground.surveys.settling import SIX_MONTHS
from geoopt_gui.ground.surveys.survey import PegLine

_MONTH = SIX_MONTHS / 6


@dataclass(frozen=True)
class LinePace:
    """The largest speed in mm/d, its lag in m and lag angle, the angle of advance influence, and
    the days for which the deepest peg moved and was active.
    """

    speed: Measurement
    lag: Measurement
    lag_angle: Measurement
    advance_angle: Measurement
    duration: Measurement
    active: Measurement


def paces(layout: StationLayout, positions: Floats, criteria: Criteria) -> Iterator[LinePace]:
    """One for each of the survey's lines."""
    survey = layout.survey
    dated = survey.is_dated & (survey.clock != "order")
    for line in survey.lines:
        subsidence = cleaned(survey, line, layout.choices)[dated, :, 0]
        days = survey.times[dated]
        if (np.isfinite(subsidence).sum(axis=0) < 3).all():
            yield LinePace(*[missing("undated")] * 6)
            continue
        fastest = max(speeds(days, it).values.max(initial=0) for it in subsidence.T)
        complete = np.isfinite(subsidence).sum(axis=0)
        depth = np.where(complete >= complete.max() - 1, np.fmax.reduce(subsidence), -np.inf)
        periods = _periods(days, subsidence[:, np.nanargmax(depth)], criteria)
        lag, lag_angle, ahead = _behind_the_face(layout, line, positions, subsidence, criteria)
        yield LinePace(Measurement(float(fastest)), lag, lag_angle, ahead, *periods)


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
    active = (
        missing("moving") if is_active[-1] else Measurement(float(np.diff(days)[is_active].sum()))
    )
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
    """Medians over the surveys during which the face was passing under the line."""
    face = layout.goafs.faces[layout.nearest]
    is_placed = np.isfinite(positions[line.pegs]).all()
    section = main_section(layout, line, positions) if is_placed else None
    obstacle: Obstacle = "other-line" if is_placed else "unplaced"
    if section is None or abs(section.axis @ face.directions[0]) < 0.9:
        return (missing(obstacle),) * 3
    if layout.days is None:
        return (missing("undated"),) * 3
    days, depth = layout.days[layout.survey.is_dated], layout.panel.seam.depth
    way = (
        _way(section, subsidence)
        if face.goes_either_way
        else np.sign(section.axis @ face.directions[0])
    )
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
    return (
        distance
        if distance.obstacle
        else Measurement(math.degrees(math.atan2(depth, distance.value)))
    )
