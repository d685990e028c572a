"""A survey set out against the mine plan: where its pegs stand, and on which days it was read."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

import numpy as np
import shapely

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.azimuths import heading
from geoopt_gui.ground.extraction import as_caved
from geoopt_gui.ground.limits import shipped_limits
from geoopt_gui.ground.panel import Offsets, Panel, Rectangle
from geoopt_gui.ground.seam import plan_outline
from geoopt_gui.ground.surveys.analysis import BackAnalysis, mined_panels
from geoopt_gui.ground.surveys.choices import StationChoices
from geoopt_gui.ground.surveys.survey import FIRST, LAST, PegLine, Survey
from geoopt_gui.ground.trough import fields
from geoopt_gui.ground.trough.basin import Basin
from geoopt_gui.ground.trough.checks import why_far
from geoopt_gui.ground.trough.face import Face
from geoopt_gui.ground.trough.goaf import Goafs
from geoopt_gui.ground.trough.sources import Terms
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError

_ALONG_THE_STRIKE = re.compile("走向|strike|longitud", re.IGNORECASE)
_DEPTHS_IN_REACH = 4
_YEAR = 365.25
_ANY_START = date(2000, 1, 1)
Unknowns = Mapping[str, float]


def chosen_part(survey: Survey, choices: StationChoices) -> Survey:
    """The first date always stays if the movements count from it."""
    dates = ~np.isin(survey.times, choices.skipped_times)
    dates[0] |= survey.has_baseline
    pegs = np.array([line not in choices.skipped_lines for line in survey.line_names])
    if not (survey.measured[dates][:, pegs, 0] > 0).any():
        raise ProblemError("no-subsidence", _("No peg has subsided on the chosen dates and lines."))
    part = survey.part(dates, pegs)
    distances = part.distances.copy()
    for line in part.lines:
        spacing = choices.placement(line.name).line_spacing
        if spacing and not part.is_placed(line):
            distances[line.pegs] = spacing * np.arange(len(line.pegs))
    return replace(part, distances=distances)


def with_panel(panels: Sequence[Panel], changed: Panel) -> list[Panel]:
    return [changed if it.id == changed.id else it for it in panels]


class StationLayout:
    """The pegs on the plan, the panels that can move them, and the days of the surveys.

    `plan` is the panels as given, and `goafs` those in reach, of which one is `nearest`.
    `centres` are the lines whose origins are unknown, by the key of the distance at which each
    passes the goaf's centre. `days` is None if the survey or its panel is not dated.
    """

    def __init__(self, panels: Sequence[Panel], survey: Survey, choices: StationChoices) -> None:
        if not panels:
            raise ProblemError(
                "no-panels", _("The angles and the fit need the mined panel. Open or type it.")
            )
        self.plan, self.survey, self.choices = tuple(panels), survey, choices
        panels = mined_panels(panels, survey)
        if survey.clock == "days" and not any(panel.first_day for panel in panels):
            # Days since the start need no calendar.
            panels = [
                replace(it, start=_ANY_START) if it.mining.advance_rate else it for it in panels
            ]
        self.goafs = Goafs([as_caved(it, shipped_limits()) for it in self._in_reach(panels)])
        self.centres: dict[str, PegLine] = {}
        self.points, self.directions = survey.positions.copy(), np.zeros_like(survey.positions)
        for line in survey.lines:
            self._lay(line)
        deepest = self.positions(self.likely_centres())[_trough_peg(survey.latest)]
        self.nearest = int(np.argmin(shapely.distance(self.goafs.outlines, shapely.Point(deepest))))
        if not self.centres and (cause := why_far(self.goafs, self.points)):
            message = _("Every survey point is far from every panel. {cause}")
            raise ProblemError("survey-far", message.format(cause=cause))
        self.days = self._days()

    @property
    def panel(self) -> Panel:
        return self.goafs.panels[self.nearest]

    @property
    def given_panel(self) -> Panel:
        return next(it for it in self.plan if it.id == self.panel.id)

    @property
    def face(self) -> Face:
        return self.goafs.faces[self.nearest]

    @property
    def depth(self) -> float:
        """The depth to which the nearest panel's offsets refer."""
        return self.goafs.depths[self.nearest]

    def likely_centres(self) -> dict[str, float]:
        return {
            key: float(line.chainage[_trough_peg(self.survey.latest[line.pegs])])
            for key, line in self.centres.items()
        }

    def positions(self, centres: Unknowns) -> Floats:
        points = self.points.copy()
        for key, line in self.centres.items():
            points[line.pegs] -= centres[key] * self.directions[line.pegs]
        return points

    def basin(self, values: Unknowns) -> Basin:
        panels = zip(self.goafs.panels, self.goafs.depths, strict=True)
        return Basin(self.goafs, [_terms(panel, depth, values) for panel, depth in panels])

    def modelled(self, values: Unknowns, days: Floats | None) -> Floats:
        """What the pegs would read: (days, pegs, components), or the settled ground as one date.

        Where the survey counts from its first date, so do these.
        """
        basin, points = self.basin(values), self.positions(values)
        if days is None or self.days is None:
            found = basin.final(points)[:, None]
        else:
            found = basin.history(points, np.append(self.days[0], days), values["time_factor"])
            found = found[:, 1:] - self.survey.has_baseline * found[:, :1]
        east, north = found[fields.MOVEMENT]
        along = east * self.directions[:, 0] + north * self.directions[:, 1]
        return np.stack([found[fields.W], east, north, along], axis=-1)

    def _in_reach(self, panels: Sequence[Panel]) -> Sequence[Panel]:
        if np.isnan(self.survey.positions).any():
            return panels
        pegs = shapely.multipoints(self.survey.positions)
        depths_away = {it.id: plan_outline(it).distance(pegs) / it.seam.depth for it in panels}
        return [it for it in panels if depths_away[it.id] < _DEPTHS_IN_REACH] or panels

    def _lay(self, line: PegLine) -> None:
        if line.direction is not None:
            self.directions[line.pegs] = line.direction
            return
        if not self.survey.is_placed(line):
            message = _(
                "The pegs of line “{name}” have neither north and east nor a distance along the "
                "line. Add one of those to the workbook, or give the pegs' spacing."
            )
            raise ProblemError("missing-column", message.format(name=line.name))
        placement, (strike, rise) = self.choices.placement(line.name), self.goafs.frames[0].axes
        names = {it.name for it in self.survey.lines}
        is_strike = _ALONG_THE_STRIKE.search(line.name) or (line.name == "Z" and "Q" in names)
        direction = strike if is_strike else rise
        if placement.line_azimuth is not None:
            direction = heading(placement.line_azimuth)
        given = placement.line_east, placement.line_north
        if None not in given:
            origin = np.array(given, float)
        elif given == (None, None) and len(set(self.goafs.group)) == 1:
            origin = np.array(shapely.union_all(self.goafs.outlines).centroid.coords[0])
            self.centres[f"centre {line.name}" if self.centres else "centre"] = line
        else:
            message = _(
                "The survey gives distances along a line. Give both north and east of the line's "
                "origin; it can be fitted only when all panels form one goaf."
            )
            raise ProblemError("line-origin", message)
        self.points[line.pegs] = origin + np.outer(line.chainage, direction)
        self.directions[line.pegs] = direction

    def _days(self) -> Floats | None:
        survey, schedule = self.survey, self.face.schedule
        if schedule is None or survey.clock == "order" or survey.times[-1] == LAST:
            return None
        start, days = schedule.days[0], survey.times.copy()
        if survey.clock == "days":
            days += self.choices.day_zero.toordinal() if self.choices.day_zero else start
        elif survey.clock == "yearless":
            # The ground cannot move before the face starts, and does so within a year of that.
            deepest = np.fmax.reduce(survey.measured[..., 0], axis=1)
            first_moved = days[np.argmax(deepest > max(deepest[-1] / 20, 0))]
            years = int(np.ceil((start - first_moved) / _YEAR))
            days = np.array([_years_later(day, years) for day in days])
        earliest = min(face.schedule.days[0] for face in self.goafs.faces if face.schedule)
        return np.where(survey.times == FIRST, min(earliest, days[-1]) - 1, days)


def _trough_peg(subsidence: Floats) -> int:
    """A peg near the bottom, which one blunder cannot move far."""
    deepest = np.argsort(np.nan_to_num(subsidence))[-max(len(subsidence) // 5, 3) :]
    return int(np.sort(deepest)[len(deepest) // 2])


def _years_later(ordinal: float, years: int) -> float:
    if ordinal == FIRST:
        return ordinal
    day = date.fromordinal(int(ordinal))
    return date(day.year + years, day.month, 1).toordinal() + day.day - 1.0


def layout_of(analysis: BackAnalysis) -> StationLayout:
    """With the face going the way that the fit found."""
    return StationLayout(
        with_panel(analysis.plan, analysis.panel), analysis.survey, analysis.choices
    )


def _terms(panel: Panel, depth: float, values: Unknowns) -> Terms:
    offset = values.get("offset", values.get("s_over_H", 0) * depth)
    sides = [values.get(side, offset if own is None else own) for side, own in panel.offsets]
    if not isinstance(panel.shape, Rectangle):
        sides = [offset] * len(Offsets.model_fields)
    q, tan_beta, theta = values["q"], values["tan_beta"], values["theta"]
    return Terms(q, values.get("b", 0), tan_beta, theta, tuple(sides), depth)
