"""Everything that is worked out for a site. The map comes first, since it is the quickest."""

from dataclasses import dataclass, replace
from datetime import date
from functools import partial

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.limits import Limits, limits_with
from geoopt_gui.ground.objects.damage import GRADES, Damage, damage_at, graded
from geoopt_gui.ground.site import Site
from geoopt_gui.ground.trough import fields
from geoopt_gui.ground.trough.basin import Basin, in_parts
from geoopt_gui.ground.trough.checks import building_problems, plan_problems
from geoopt_gui.ground.trough.extremes import Evaluate, Extreme, extremes
from geoopt_gui.ground.trough.grid import (
    FAIR_CELLS_PER_RADIUS,
    Grid,
    contour_levels,
    grid_over,
    smallest_radius,
)
from geoopt_gui.ground.trough.sections import Section, profiles, section_lines
from geoopt_gui.ground.trough.uncertainty import BAND, SAMPLES, is_uncertain, sampled_basins
from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem
from geoopt_gui.progress import Job, Progress, within


@dataclass(frozen=True)
class View:
    """With no `azimuth`, the worst one; with no `day`, the settled trough.

    Sections cross `site.panels[panel]`.
    """

    azimuth: float | None = None
    day: date | None = None
    panel: int = 0
    cell: float | None = None


@dataclass(frozen=True, eq=False)
class Trough:
    """`values` are by quantity, on the grid. `areas` are the m² above each depth in mm."""

    values: dict[str, Floats]
    extremes: dict[str, Extreme]
    areas: dict[float, float]


@dataclass(frozen=True, eq=False)
class Assessment:
    """`without_offsets` is there only if a panel is narrow. `buildings_on_day` holds fields."""

    site: Site
    view: View
    basin: Basin
    grid: Grid
    trough: Trough
    without_offsets: Trough | None
    sections: dict[str, Section]
    problems: tuple[Problem, ...]
    buildings_on_day: Floats | None
    damage: Damage | None = None

    @property
    def limits(self) -> Limits:
        return limits_with(self.site.limits)

    def contours(self, key: str, trough: Trough | None = None) -> dict[float, list[Floats]]:
        values = (trough or self.trough).values
        levels = contour_levels(key, values[key], self.limits["affected_W"])
        if self.view.azimuth is not None or f"{key}_max" not in values:
            return self.grid.contours(values[key], levels)
        # The value of largest size jumps where its sign changes. Each principal value is smooth.
        below = self.grid.contours(values[f"{key}_min"], levels[levels < 0])
        return below | self.grid.contours(values[f"{key}_max"], levels[levels > 0])


def assess(site: Site, view: View) -> Job[Assessment]:
    mapped = yield from within(map_out(site, view), 0, 0.1)
    damaged = yield from within(with_damage(mapped), 0.1, 0.2)
    return (yield from within(with_uncertainty(damaged), 0.2, 1))


def map_out(site: Site, view: View) -> Job[Assessment]:
    yield Progress(0.0, _("Working out the trough"))
    limits, basin = limits_with(site.limits), Basin.of(site.panels)
    problems = plan_problems(basin, limits)
    problems += building_problems(basin.goafs, site.buildings.positions)
    cautious = basin.without_offsets(basin.narrow)
    grid = grid_over(cautious, view.cell)
    if grid.cell > smallest_radius(basin) / FAIR_CELLS_PER_RADIUS:
        message = _(
            "Cells of {cell:g} m are coarse for this trough, so contours and areas are rough. "
            "Sections and buildings do not depend on the grid."
        )
        problems.append(Problem("coarse-grid", message.format(cell=grid.cell)))

    other, depths = None, None
    if cautious is not basin:
        other = yield from within(_trough(cautious, grid, view, limits, None), 0, 0.5)
        depths = list(other.areas)
    trough = yield from within(_trough(basin, grid, view, limits, depths), 0.5, 1)

    sections = {}
    index = basin.goafs.panels.index(site.panels[view.panel])
    for key, line in section_lines(cautious, index, site.section).items():
        sections[key] = Section(
            line,
            profiles(line, _evaluator(basin, view, limits)(line)),
            profiles(line, _evaluator(cautious, view, limits)(line)) if other else None,
        )
    on_day = basin.on_day(site.buildings.positions, view.day, limits) if view.day else None
    return Assessment(site, view, basin, grid, trough, other, sections, tuple(problems), on_day)


def with_damage(assessment: Assessment) -> Job[Assessment]:
    positions = assessment.site.buildings.positions
    if assessment.damage or not len(positions):
        return assessment
    damage = yield from damage_at(assessment.basin, positions, assessment.limits)
    return replace(assessment, damage=damage)


def with_uncertainty(assessment: Assessment) -> Job[Assessment]:
    """Add bands to the sections, and chances to the damage unless it has them already."""
    site, limits, damage = assessment.site, assessment.limits, assessment.damage
    if not any(map(is_uncertain, site.panels)):
        return assessment
    needs_chances = damage is not None and damage.chances is None
    lines = [section.points for section in assessment.sections.values()]
    points, text = np.vstack(lines), _("Carrying the uncertainty through")
    found, grades = [], []
    for done, sample in enumerate(sampled_basins(assessment.basin)):
        yield Progress(done / SAMPLES, text)
        found.append(_evaluator(sample, assessment.view, limits)(points))
        if needs_chances:
            job = _cautious_worst(sample, site.buildings.positions, text)
            worst = yield from within(job, done / SAMPLES, done / SAMPLES)
            grades.append(graded(worst, limits)[0])

    sections = {}
    parts = np.split(np.stack(found, axis=1), np.cumsum(list(map(len, lines)))[:-1], axis=2)
    for (key, section), part in zip(assessment.sections.items(), parts, strict=True):
        sampled = profiles(section.points, part)
        band = {name: np.quantile(values, BAND, axis=0) for name, values in sampled.items()}
        sections[key] = replace(section, band=band)
    if damage and needs_chances:
        reached = np.array(grades) >= np.arange(1, len(GRADES))[:, None, None]
        damage = replace(damage, chances=reached.mean(axis=1))
    return replace(assessment, sections=sections, damage=damage)


def _cautious_worst(basin: Basin, points: Floats, text: str) -> Job[Floats]:
    both = {basin, basin.without_offsets(basin.narrow)}
    return in_parts(lambda part: np.max([it.worst(part) for it in both], axis=0), points, 200, text)


def _evaluator(basin: Basin, view: View, limits: Limits) -> Evaluate:
    return partial(basin.on_day, day=view.day, limits=limits) if view.day else basin.final


def _trough(
    basin: Basin, grid: Grid, view: View, limits: Limits, depths: list[float] | None
) -> Job[Trough]:
    evaluate, points = _evaluator(basin, view, limits), grid.points
    edges = sum(len(source.starts) for source in basin.sources)
    found = yield from in_parts(
        evaluate, points, min(25_000, 4_000_000 // edges), _("Working out the trough")
    )
    values = fields.all_quantities(found, view.azimuth)
    values = {key: value.reshape(grid.shape).copy() for key, value in values.items()}
    if depths is None:
        depths = contour_levels("W", values["W"], limits["affected_W"]).tolist()
    return Trough(
        values,
        extremes(basin, evaluate, view.azimuth, (points, found)),
        {depth: grid.area_above(values["W"], depth) for depth in depths or [limits["affected_W"]]},
    )
