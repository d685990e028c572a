"""The angles of a station's lines, from the readings alone. All are from the horizontal."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from scipy.optimize import isotonic_regression

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.surveys.choices import Criteria, StationChoices
from geoopt_gui.ground.surveys.layout import StationLayout
from geoopt_gui.ground.surveys.neighbours import noise, without_spikes
from geoopt_gui.ground.surveys.profiles import Profile, along, profiles
from geoopt_gui.ground.surveys.sections import Edge, MainSection, main_section
from geoopt_gui.ground.surveys.settling import last_dates, last_readings, to_come
from geoopt_gui.ground.surveys.survey import PegLine, Survey

Obstacle = Literal[
    "",
    "not-reached",
    "noise",
    "never",
    "moving",
    "too-soon",
    "no-section",
    "unplaced",
    "undated",
    "other-line",
]
_MOST_ERROR = 5.0
_CLEAR_OF_NOISE = 4.0
_WIDEST_SPACING = 25.0
_SPIKE_SIGMAS = 5
_BOTTOM = 0.9


class Measurement(NamedTuple):
    """A value with its error from the readings' noise, or NaN and what stood in its way."""

    value: float = math.nan
    error: float = math.nan
    obstacle: Obstacle = ""


def missing(obstacle: Obstacle) -> Measurement:
    return Measurement(obstacle=obstacle)


@dataclass(frozen=True)
class SideAngles:
    """The angles on one side of one line.

    `decided_by` is the quantity that gave the movement angle.
    """

    line: str
    side: str
    boundary: Measurement
    movement: Measurement
    deepest: Measurement
    decided_by: str = ""
    has_strain: bool = True


def cleaned(survey: Survey, line: PegLine, choices: StationChoices) -> Floats:
    """(dates, pegs of the line, components), without dropped pegs and spikes.

    The horizontal movement is given along the line.
    """
    own = survey.measured[:, line.pegs].copy()
    own[:, survey.among(choices.dropped)[line.pegs]] = np.nan
    own[..., 3], own[..., 1:3] = along(own, line), np.nan
    as_read = own.copy()
    for layer in (own[..., 0], own[..., 3]):
        least = max(_SPIKE_SIGMAS * noise(layer), 10)
        layer[:] = [without_spikes(date, least) for date in layer]
    # Ground does not rise again, so a reading far above a later or below an earlier one is wrong.
    least = max(_SPIKE_SIGMAS * noise(own[..., 0]), 10)
    for history in own[..., 0].T:
        history[:] = without_spikes(history, least, ends=False)
    return np.where(survey.among(choices.restored)[line.pegs, None], as_read, own)


def side_angles(
    layout: StationLayout, positions: Floats, criteria: Criteria
) -> Iterator[SideAngles]:
    """`positions` are NaN for a line that has no known place."""
    for line in layout.survey.lines:
        is_placed = np.isfinite(positions[line.pegs]).all()
        if is_placed and (section := main_section(layout, line, positions)):
            yield from _both_sides(layout, line, section, criteria)
        else:
            none = missing("no-section" if is_placed else "unplaced")
            yield SideAngles(line.name, "", none, none, none)


def _both_sides(
    layout: StationLayout, line: PegLine, section: MainSection, criteria: Criteria
) -> Iterator[SideAngles]:
    own = cleaned(layout.survey, line, layout.choices)
    taken, last = last_readings(layout.survey)[:, line.pegs], np.full(own.shape[1:], np.nan)
    for component, is_taken in ((0, taken[..., 0]), (3, taken[..., 1:].any(axis=2))):
        for date in last_dates(np.where(is_taken, 0, np.nan))[:1]:
            last[:, component] = own[date, :, component]
    shares = to_come(layout.survey, line, criteria.settled)
    moving = np.zeros(len(line.pegs), bool) if shares is None else shares > 0
    errors = noise(own[..., 0]), noise(own[..., 3])
    deepest = missing("moving") if moving.any() else _deepest(section, last[:, 0])
    deepest = missing("other-line") if section.is_strike else deepest
    half_width = (section.edges[1].place - section.edges[0].place) / 2
    for sign, edge in zip((-1, 1), section.edges, strict=True):
        outward = sign * (section.places - edge.place)
        order, way = (
            np.argsort(outward),
            np.sign(sign * section.axis @ layout.directions[line.pegs[0]]),
        )
        curves, spaced = (
            profiles(last[pegs] * (1, 1, 1, way), PegLine("", pegs, outward[pegs], None))
            for pegs in (order, order[:: _stride(outward[order], criteria, errors)])
        )
        side = flank(curves["W"])
        if moving[outward > -half_width].any() or not _face_has_passed(layout, section, sign):
            yield SideAngles(line.name, edge.side, missing("moving"), missing("moving"), deepest)
        elif len(side.values) < 3 or side.values[-1] > side.values[0] / 2:
            yield SideAngles(
                line.name, edge.side, missing("not-reached"), missing("not-reached"), deepest
            )
        else:
            boundary = _angle(side, edge, criteria.boundary, errors[0])
            movement, cause = _movement(spaced, side.chainage[0], edge, criteria, errors)
            has_strain = len(curves["strain"].values) > 0
            yield SideAngles(line.name, edge.side, boundary, movement, deepest, cause, has_strain)


def outer_crossing(profile: Profile, limit: float) -> float:
    """Where the values last fall below a limit: -inf if they never reach it, inf if never leave."""
    places, values = profile
    reached = np.flatnonzero(values >= limit)
    if not len(reached) or reached[-1] == len(values) - 1:
        return math.inf if len(reached) else -math.inf
    inner, outer = values[reached[-1] : reached[-1] + 2]
    # The flank of a trough dies away nearly as an exponential does.
    share = (
        math.log(inner / limit) / math.log(inner / outer)
        if outer > limit / 4
        else (inner - limit) / (inner - outer)
    )
    return float(places[reached[-1]] + share * (places[reached[-1] + 1] - places[reached[-1]]))


def flank(profile: Profile) -> Profile:
    """From the largest value outward, smoothed so that it nowhere rises."""
    if not len(profile.values):
        return profile
    start = int(np.argmax(profile.values))
    smoothed = isotonic_regression(profile.values[start:], increasing=False).x
    return Profile(profile.chainage[start:], smoothed)


def _face_has_passed(layout: StationLayout, section: MainSection, sign: int) -> bool:
    face = layout.goafs.faces[layout.nearest]
    if layout.days is None or face.schedule is None or layout.days[-1] >= face.schedule.days[-1]:
        return True
    return bool(sign * section.axis @ face.directions[0] < 0.5)


def _movement(
    curves: dict[str, Profile],
    bottom: float,
    edge: Edge,
    criteria: Criteria,
    errors: tuple[float, float],
) -> tuple[Measurement, str]:
    """The flattest of the angles by tilt, convex curvature and tension. If one cannot be told, it
    might be the flattest, so neither can the movement angle.
    """
    spacing, found = float(np.median(np.diff(curves["W"].chainage))), {}
    for key, error in _scatter(spacing, errors).items():
        limit, (chainage, values) = getattr(criteria, key), curves[key]
        is_outside = chainage > bottom
        own = Profile(chainage[is_outside], (-values if key == "tilt" else values)[is_outside])
        if len(own.values):
            # Noise alone could pass for the outermost point that reaches the limit.
            found[key] = _angle(
                flank(own) if _CLEAR_OF_NOISE * error > limit else own, edge, limit, error
            )
    for it in found.values():
        if it.obstacle not in ("", "never"):
            return it, ""
    measured = {key: it for key, it in found.items() if not it.obstacle}
    if not measured:
        return missing("never"), ""
    key = min(measured, key=lambda key: measured[key].value)
    return measured[key], key


def _scatter(spacing: float, errors: tuple[float, float]) -> dict[str, float]:
    return {
        "tilt": errors[0] * math.sqrt(2) / spacing,
        "curvature": errors[0] * math.sqrt(6) / spacing**2,
        "strain": errors[1] * math.sqrt(2) / spacing,
    }


def _stride(places: Floats, criteria: Criteria, errors: tuple[float, float]) -> int:
    """Noise swamps the differences between close pegs, so only every so many are then taken."""
    spacing = max(float(np.ptp(places)) / max(len(places) - 1, 1), 0.1)
    most = max(min(int(_WIDEST_SPACING / spacing), len(places) // 10), 1)
    for stride in range(1, most):
        scatter = _scatter(stride * spacing, errors)
        if all(_CLEAR_OF_NOISE * it <= getattr(criteria, key) for key, it in scatter.items()):
            return stride
    return most


def _angle(curve: Profile, edge: Edge, limit: float, error: float) -> Measurement:
    if error >= limit:
        return missing("noise")
    place = outer_crossing(curve, limit)
    if math.isinf(place):
        return missing("not-reached" if place > 0 else "never")
    places = [place, *(outer_crossing(curve, limit + sign * error) for sign in (-1, 1))]
    angles = [math.degrees(math.atan2(edge.depth, it)) for it in places if math.isfinite(it)]
    spread = float(np.ptp(angles)) / max(len(angles) - 1, 1)
    return missing("noise") if spread > _MOST_ERROR else Measurement(angles[0], spread)


def _deepest(section: MainSection, subsidence: Floats) -> Measurement:
    """The deepest point is the middle of the trough's bottom, which noise hardly moves."""
    known, ends = np.isfinite(subsidence), []
    for sign in (-1, 1):
        order = np.argsort(sign * section.places[known])
        side = Profile(sign * section.places[known][order], subsidence[known][order])
        ends.append(sign * outer_crossing(side, _BOTTOM * side.values.max(initial=1)))
    if not np.isfinite(ends).all():
        return missing("not-reached")
    lower, upper = section.edges
    down_the_dip = (lower.place + upper.place - sum(ends)) / 2
    return Measurement(math.degrees(math.atan2((lower.depth + upper.depth) / 2, down_the_dip)))
