"""The angles of a station's lines, from the readings. All are from the horizontal."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from geoopt_gui.arrays import Flags, Floats, Ints
from geoopt_gui.ground.surveys.analysis import BackAnalysis
from geoopt_gui.ground.surveys.choices import Criteria
from geoopt_gui.ground.surveys.layout import StationLayout
from geoopt_gui.ground.surveys.profiles import (
    Profile,
    deformation,
    flank,
    noise,
    outer_crossing,
    without_outliers,
)
from geoopt_gui.ground.surveys.sections import Edge, MainSection, main_section
from geoopt_gui.ground.surveys.settling import last_readings, to_come
from geoopt_gui.ground.surveys.survey import HORIZONTAL, VERTICAL, PegLine

Obstacle = Literal[
    "",
    "not-reached",
    "noise",
    "gap",
    "slide",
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
_BOTTOM = 0.9
_NEAR = 2.5
"""Spacings. Pegs this near an angle's point bear on it, and pegs further apart leave a gap."""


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

    `decided_by` is the quantity that gave the movement angle. The `suspects` are the pegs beyond
    the goaf's edge that moved unlike a trough, as they do in a slide.
    """

    side: str
    boundary: Measurement
    movement: Measurement
    decided_by: str = ""
    has_strain: bool = True
    suspects: tuple[int, ...] = ()


class LineAngles(NamedTuple):
    """A line's angles on each side, and its angle of largest subsidence."""

    sides: tuple[SideAngles, ...]
    deepest: Measurement
    may_be_moving: bool = False


class _LineOutward(NamedTuple):
    """A line's last readings, in order `outward` from one edge, with movement outward positive."""

    pegs: Ints
    outward: Floats
    subsidence: Floats
    movement: Floats
    fitted: Floats
    is_misfit: Flags

    @property
    def spacing(self) -> float:
        return max(float(np.ptp(self.outward)) / max(len(self.pegs) - 1, 1), 0.1)


class _Noise(NamedTuple):
    """The standard deviations of one line's readings, in mm."""

    levelling: float
    horizontal: float

    def of_differences(self, spacing: float) -> dict[str, float]:
        return {
            "tilt": self.levelling * math.sqrt(2) / spacing,
            "curvature": self.levelling * math.sqrt(6) / spacing**2,
            "strain": self.horizontal * math.sqrt(2) / spacing,
        }


def line_angles(
    layout: StationLayout,
    line: PegLine,
    positions: Floats,
    criteria: Criteria,
    analysis: BackAnalysis | None,
) -> LineAngles:
    """`positions` are NaN for a line of unknown place. The `analysis` only shows slides."""
    is_placed = np.isfinite(positions[line.pegs]).all()
    if not (is_placed and (section := main_section(layout, line, positions))):
        none = missing("no-section" if is_placed else "unplaced")
        return LineAngles((SideAngles("", none, none),), none)
    survey = layout.survey
    subsidence, movement = without_outliers(survey, line, layout.choices)
    errors = _Noise(noise(subsidence), noise(movement))
    is_last = last_readings(survey)[:, line.pegs]
    subsidence = _on_last_date(subsidence, is_last[..., VERTICAL])
    movement = _on_last_date(movement, is_last[..., HORIZONTAL])
    fitted, is_misfit = np.full(len(line.pegs), np.nan), np.zeros(len(line.pegs), bool)
    if analysis:
        fitted = _on_last_date(analysis.fitted[:, line.pegs, 0], is_last[..., VERTICAL])
        is_misfit = np.asarray((analysis.misfits[:, line.pegs] & is_last).any(axis=(0, 2)))
    shares = to_come(survey, line, criteria.settled)
    moving = np.zeros(len(line.pegs), bool) if shares is None else shares > 0

    sides, middle = [], (section.edges[0].place + section.edges[1].place) / 2
    for sign, edge in zip((-1, 1), section.edges, strict=True):
        is_moving = moving[sign * (section.places - middle) > 0].any()
        if is_moving or not _face_has_passed(layout, sign * section.axis):
            sides.append(SideAngles(edge.side, missing("moving"), missing("moving")))
            continue
        outward = sign * (section.places - edge.place)
        way = np.sign(sign * section.axis @ layout.directions[line.pegs[0]])
        columns = line.pegs, outward, subsidence, way * movement, fitted, is_misfit
        last = _LineOutward._make(it[np.argsort(outward)] for it in columns)
        side = _side_angles(last, edge, criteria, errors)
        sides.append(_checked_for_slide(side, last, edge, criteria, errors))
    deepest = missing("moving") if moving.any() else _deepest(section, subsidence)
    deepest = missing("other-line") if section.is_strike else deepest
    is_known = shares is not None or layout.choices.has_settled
    if analysis and analysis.state == "timed":
        is_known |= bool(analysis.to_come[line.pegs].max() < criteria.boundary)
    return LineAngles(tuple(sides), deepest, may_be_moving=not is_known)


def _on_last_date(values: Floats, is_last: Flags) -> Floats:
    """Of (dates, pegs), the date of the last readings."""
    dates = np.flatnonzero(is_last.any(axis=(1, 2)))
    return values[dates[-1]] if len(dates) else np.full(values.shape[1], np.nan)


def _face_has_passed(layout: StationLayout, outward: Floats) -> bool:
    """A face that is still under way has no edge yet on the side toward which it goes."""
    face, days = layout.face, layout.days
    if days is None or face.schedule is None or days[-1] >= face.schedule.days[-1]:
        return True
    return bool(outward @ face.directions[0] < 0.5)


def _side_angles(last: _LineOutward, edge: Edge, criteria: Criteria, errors: _Noise) -> SideAngles:
    curves = deformation(last.outward, last.subsidence, last.movement)
    side = flank(curves["W"])
    if len(side.values) < 3 or side.values[-1] > side.values[0] / 2:
        return SideAngles(edge.side, missing("not-reached"), missing("not-reached"))
    boundary = _angle(side, edge, criteria.boundary, errors.levelling)
    # If one of these cannot be told, it might be the flattest, so neither can the movement angle.
    angles = dict(_critical_angles(last, side.chainage[0], edge, criteria, errors))
    hidden = [it for it in angles.values() if it.obstacle not in ("", "never")]
    reached = [key for key, it in angles.items() if not it.obstacle]
    if hidden or not reached:
        return SideAngles(edge.side, boundary, hidden[0] if hidden else missing("never"))
    key = min(reached, key=lambda key: angles[key].value)
    return SideAngles(edge.side, boundary, angles[key], key, len(curves["strain"].values) > 0)


def _critical_angles(
    last: _LineOutward, bottom: float, edge: Edge, criteria: Criteria, errors: _Noise
) -> Iterator[tuple[str, Measurement]]:
    """The angles by tilt, convex curvature and tension."""
    every = slice(None, None, _stride(last, criteria, errors))
    curves = deformation(last.outward[every], last.subsidence[every], last.movement[every])
    spacing = float(np.median(np.diff(curves["W"].chainage)))
    for key, error in errors.of_differences(spacing).items():
        limit, (chainage, values) = getattr(criteria, key), curves[key]
        is_outside = chainage > bottom
        own = Profile(chainage[is_outside], (-values if key == "tilt" else values)[is_outside])
        if len(own.values):
            # Noise alone could pass for the outermost point that reaches the limit.
            own = flank(own) if _CLEAR_OF_NOISE * error > limit else own
            yield key, _angle(own, edge, limit, error)


def _stride(last: _LineOutward, criteria: Criteria, errors: _Noise) -> int:
    """Noise swamps the differences between close pegs, so only every so many are then taken."""
    most = max(min(int(_WIDEST_SPACING / last.spacing), len(last.pegs) // 10), 1)
    for stride in range(1, most):
        scatter = errors.of_differences(stride * last.spacing)
        if all(_CLEAR_OF_NOISE * it <= getattr(criteria, key) for key, it in scatter.items()):
            return stride
    return most


def _angle(curve: Profile, edge: Edge, limit: float, error: float) -> Measurement:
    if error >= limit:
        return missing("noise")
    place = outer_crossing(curve, limit)
    if math.isinf(place):
        return missing("not-reached" if place > 0 else "never")
    inner, outer = curve.chainage[np.flatnonzero(curve.values >= limit)[-1] :][:2]
    is_gap = outer - inner > _NEAR * np.median(np.diff(curve.chainage))
    if is_gap and edge.angle_to(inner) - edge.angle_to(outer) > 2 * _MOST_ERROR:
        return missing("gap")
    places = [place, *(outer_crossing(curve, limit + sign * error) for sign in (-1, 1))]
    angles = [edge.angle_to(it) for it in places if math.isfinite(it)]
    spread = float(np.ptp(angles)) / max(len(angles) - 1, 1)
    return missing("noise") if spread > _MOST_ERROR else Measurement(angles[0], spread)


def _checked_for_slide(
    side: SideAngles, last: _LineOutward, edge: Edge, criteria: Criteria, errors: _Noise
) -> SideAngles:
    """Without the angles that a slide may have set.

    It shows as a misfit that reaches the end of the trough. Other pegs that leave the fitted
    trough may show its true shape, and are only suspects.
    """
    is_outside, least = last.outward > 0, max(2 * criteria.boundary, 5 * errors.levelling)
    sank_further = is_outside & (last.subsidence > 1.5 * last.fitted + least)
    is_suspect = (is_outside & last.is_misfit) | (sank_further & (sank_further.sum() > 1))
    side = replace(side, suspects=tuple(last.pegs[is_suspect].tolist()))
    misfits, near = last.outward[is_outside & last.is_misfit], _NEAR * last.spacing
    end = last.outward[last.subsidence >= criteria.boundary].max(initial=0)
    if not (misfits > end - near).any():
        return side
    steepest = edge.angle_to(misfits.min() - near)
    boundary, movement = (
        it if it.value > steepest else missing("slide") for it in (side.boundary, side.movement)
    )
    return replace(side, boundary=boundary, movement=movement)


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
