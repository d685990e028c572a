"""From a survey of settled ground back to the parameters, one set for all panels."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import shapely

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.ground.panel import PARAMETERS, Offsets, Panel, Rectangle
from geoopt_gui.ground.site import Site, Survey
from geoopt_gui.ground.surveys.fitting import Fitting
from geoopt_gui.ground.surveys.unknowns import UNKNOWNS, bounds_for
from geoopt_gui.ground.trough import fields
from geoopt_gui.ground.trough.basin import Basin
from geoopt_gui.ground.trough.checks import why_far
from geoopt_gui.ground.trough.goaf import Goafs
from geoopt_gui.ground.trough.sources import Terms
from geoopt_gui.i18n import _, name_list
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.progress import Job, Progress, within

_ON_BOUND = 1e-3
_POOR_FIT = 0.15
_SHARP_TURN = math.radians(30)


class Estimate(NamedTuple):
    """`low` to `high` is the 95 % interval, cut off at the bounds."""

    value: float
    low: float
    high: float
    fixed: bool = False
    on_bound: bool = False
    determined: bool = False


@dataclass(frozen=True, eq=False)
class BackAnalysis:
    """`fitted` and `blunders` are shaped like `survey.measured`.

    `panel` lies nearest the survey, and `basin` is the fitted trough.
    """

    survey: Survey
    panel: Panel
    basin: Basin
    estimates: dict[str, Estimate]
    positions: Floats
    fitted: Floats
    blunders: Flags
    problems: tuple[Problem, ...] = ()

    @property
    def synthetic(self) -> bool:
        return self.survey.synthetic or self.panel.synthetic

    @property
    def residuals(self) -> Floats:
        """Measured minus fitted, without gaps and blunders."""
        left = (self.survey.measured - self.fitted)[~self.blunders]
        return left[~np.isnan(left)]

    @property
    def sum_of_squares(self) -> float:
        return float(self.residuals @ self.residuals)

    @property
    def rms(self) -> float:
        return math.sqrt(self.sum_of_squares / len(self.residuals))

    @property
    def undetermined(self) -> list[str]:
        """The fitted parameters that the survey leaves open. A line's place is no parameter."""
        return [
            key
            for key, it in self.estimates.items()
            if not (it.fixed or it.determined or key == "centre")
        ]

    def parameters(self, determined_only: bool = False) -> dict[str, float]:
        """Those of the five that were fitted or fixed, with an offset in metres turned into s/H."""
        values = {
            key: it.value
            for key, it in self.estimates.items()
            if it.determined or not determined_only
        }
        if "offset" in values:
            goafs = self.basin.goafs
            values["s_over_H"] = values["offset"] / goafs.depths[goafs.panels.index(self.panel)]
        return {name: values[name] for name in PARAMETERS if name in values}

    def applied_to(self, panel: Panel) -> Panel:
        """The whole set goes together, since its members make up for one another.

        If some are undetermined, the panel counts as having stand-ins until it is confirmed.
        """
        sides = {key: it.value for key, it in self.estimates.items() if key in Offsets.model_fields}
        values = {key: float(f"{value:.4g}") for key, value in self.parameters().items()}
        return replace(
            panel,
            parameters=panel.parameters.changed(**values),
            offsets=panel.offsets.changed(**sides if isinstance(panel.shape, Rectangle) else {}),
            residuals=None,
            source="assumed" if self.undetermined or panel.source == "assumed" else "fitted",
            synthetic=panel.synthetic or self.survey.synthetic,
        )


class _Model:
    """What the survey would read for given values of the unknowns."""

    def __init__(self, site: Site, survey: Survey) -> None:
        self.goafs, self.survey, self.line = Goafs(site.panels), survey, site.line
        self.origin_is_free = False
        if survey.positions is not None:
            self.points = survey.positions
            self.directions = _line_directions(self.points)
        else:
            self._lay_line(survey.chainage)
        if not self.origin_is_free and (cause := why_far(self.goafs, self.points)):
            message = _("Every survey point is far from every panel. {cause}")
            raise ProblemError("survey-far", message.format(cause=cause))

    def positions(self, values: Mapping[str, float]) -> Floats:
        return self.points - values.get("centre", 0) * self.directions

    def basin(self, values: Mapping[str, float]) -> Basin:
        panels = zip(self.goafs.panels, self.goafs.depths, strict=True)
        return Basin(self.goafs, [_terms(panel, depth, values) for panel, depth in panels])

    def readings(self, values: Mapping[str, float]) -> Floats:
        found = self.basin(values).final(self.positions(values))
        movement = found[fields.MOVEMENT]
        along = (self.directions.T * movement).sum(axis=0)
        return np.vstack([found[fields.W], movement, along]).T

    def nearest_panel(self, positions: Floats) -> Panel:
        deepest = shapely.Point(positions[_trough_point(self.survey)])
        return self.goafs.panels[np.argmin(shapely.distance(self.goafs.outlines, deepest))]

    def _lay_line(self, distances: Floats) -> None:
        line, frame = self.line, self.goafs.frames[0]
        given = line.line_azimuth
        direction = frame.axes[1] if given is None else fields.heading(given)
        if line.line_north is not None and line.line_east is not None:
            origin = np.array([line.line_east, line.line_north])
        elif line.line_north is None and line.line_east is None and len(set(self.goafs.group)) == 1:
            origin = np.array(shapely.union_all(self.goafs.outlines).centroid.coords[0])
            self.origin_is_free = True
        else:
            message = _(
                "The survey gives distances along a line. Give both north and east of the line's "
                "origin; it can be fitted only when all panels form one goaf."
            )
            raise ProblemError("line-origin", message)
        self.points, self.directions = origin + np.outer(distances, direction), direction[None]


def back_analyse(site: Site) -> Job[BackAnalysis]:
    text = _("Fitting the survey")
    yield Progress(0.0, text)
    survey = site.survey
    if survey is None:
        raise ProblemError("no-survey", _("There is no survey to fit."))
    model, known = _Model(site, survey), ~np.isnan(survey.measured)
    bounds = bounds_for(site)
    if model.origin_is_free:
        distances = survey.chainage
        middle, reach = distances[_trough_point(survey)], np.ptp(distances)
        bounds["centre"] = (middle - reach, middle + reach)
    free = [key for key, (low, high) in bounds.items() if low < high]
    low, high = np.reshape([bounds[key] for key in free], (-1, 2)).T
    if known.sum() < len(free) + 2:
        message = _(
            "Too few measurements: {count}. Fitting these unknowns takes at least {needed}. "
            "Add points, or fix some parameters."
        )
        raise ProblemError("too-few", message.format(count=known.sum(), needed=len(free) + 2))

    def values_at(scaled: Floats) -> dict[str, float]:
        fitted = dict(zip(free, (low + scaled * (high - low)).tolist(), strict=True))
        return {key: fitted.get(key, ends[0]) for key, ends in bounds.items()}

    fitting = Fitting(lambda at: (survey.measured - model.readings(values_at(at))).T[known.T], text)
    size = max(float(np.nanquantile(survey.measured[:, 0], 0.9, method="lower")), 10)
    guess = np.array([0.5 if key == "centre" else np.nan for key in free])
    best, left_out = yield from within(fitting.best(guess, size), 0, 0.3)
    ends = yield from within(fitting.without(left_out).intervals(best), 0.3, 1)

    values, blunders = values_at(best), np.zeros_like(known)
    blunders.T[known.T] = left_out
    positions = model.positions(values)
    panel = model.nearest_panel(positions)
    result = BackAnalysis(
        survey, panel, model.basin(values), {}, positions, model.readings(values), blunders
    )
    is_poor = result.rms > _POOR_FIT * size or left_out.mean() > 0.25
    estimates = {key: Estimate(value, value, value, fixed=True) for key, value in values.items()}
    for key, at, (first, last) in zip(free, best, ends, strict=True):
        start, span = bounds[key][0], bounds[key][1] - bounds[key][0]
        is_close = (last - first) * span / 2 <= UNKNOWNS[key].tolerance(panel.seam.depth)
        estimates[key] = Estimate(
            values[key],
            float(start + first * span),
            float(start + last * span),
            on_bound=bool(min(at, 1 - at) < _ON_BOUND),
            determined=bool(is_close and first > 0 and last < 1 and not is_poor),
        )
    result = replace(result, estimates=estimates)
    return replace(result, problems=tuple(_findings(result, model, is_poor)))


def _line_directions(points: Floats) -> Floats:
    """The way that each point's line runs. A sharp turn in the list starts another line."""
    steps = np.diff(points @ (1, 1j)) if len(points) > 1 else np.zeros(1)
    line = np.append(0, np.cumsum(abs(np.angle(steps[1:] * steps[:-1].conj())) > _SHARP_TURN))
    before, after, counts = np.append(0, line), np.append(line, line[-1]), np.bincount(line)
    own = np.where(counts[before] >= counts[after], before, after)
    angles = np.arctan2(np.bincount(line, steps.imag), np.bincount(line, steps.real))[own]
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _terms(panel: Panel, depth: float, values: Mapping[str, float]) -> Terms:
    offset = values.get("offset", values.get("s_over_H", 0) * depth)
    sides = [values.get(side, offset if own is None else own) for side, own in panel.offsets]
    if not isinstance(panel.shape, Rectangle):
        sides = [offset] * len(sides)
    q, tan_beta, theta = values["q"], values["tan_beta"], values["theta"]
    return Terms(q, values.get("b", 0), tan_beta, theta, tuple(sides), depth)


def _trough_point(survey: Survey) -> int:
    """A point near the bottom, which one blunder cannot move far."""
    subsidence = np.nan_to_num(survey.measured[:, 0])
    deepest = np.argsort(subsidence)[-max(len(subsidence) // 5, 3) :]
    return int(np.sort(deepest)[len(deepest) // 2])


def _findings(result: BackAnalysis, model: _Model, is_poor: bool) -> Iterator[Problem]:
    if is_poor:
        message = _(
            "The trough does not fit this survey, so no parameter counts as determined. Check the "
            "panels, the bounds, north and east, and that the ground has settled."
        )
        yield Problem("poor-fit", message)
    for key, it in result.estimates.items():
        words = {"name": _(UNKNOWNS[key].label), "low": it.low, "high": it.high, "value": it.value}
        if key in result.undetermined and not is_poor:
            message = _(
                "These data do not determine {name}: within the bounds, values from {low:.3g} to "
                "{high:.3g} fit about as well."
            )
            yield Problem("undetermined", message.format(**words))
        if it.on_bound:
            message = _(
                "{name} sits on its bound, {value:.3g}. The other values depend on that bound."
            )
            yield Problem("on-bound", message.format(**words))
    if len(rows := np.flatnonzero(result.blunders.any(axis=1))):
        names = name_list(result.survey.names[row] for row in rows[:20])
        message = _("Points with a blunder, left out of the fit: {count} ({names}).")
        yield Problem("blunders", message.format(count=len(rows), names=names))
    if model.origin_is_free:
        message = _(
            "The line is taken to cross the panel's centre at an azimuth of {azimuth:.0f}°. That "
            "centre is fitted at distance {centre:.1f} m."
        ).format(
            azimuth=fields.azimuth_of(model.directions[0]), centre=result.estimates["centre"].value
        )
        yield Problem("line-assumed", message, "notice")
