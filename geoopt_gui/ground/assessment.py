"""Everything that is worked out for a site, in steps. The map comes first, being the quickest."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from geoopt_gui.arrays import Floats, Ints
from geoopt_gui.ground.limits import Limits, limits_with
from geoopt_gui.ground.objects.checks import object_problems
from geoopt_gui.ground.objects.damage import (
    BuildingStates,
    Damage,
    chances_of_grades,
    damage_of,
    peaks_by_reading,
    state_of,
)
from geoopt_gui.ground.objects.kinds import grade_limits
from geoopt_gui.ground.objects.lines import LineMovement, line_movements
from geoopt_gui.ground.objects.towers import TowerMovements, tower_movements
from geoopt_gui.ground.panel import Position
from geoopt_gui.ground.scenarios.changes import coal_taken, mined_panels, scenario_names
from geoopt_gui.ground.seam import frame_of
from geoopt_gui.ground.site import Site
from geoopt_gui.ground.timeline import PointHistory, Stage, deepest_point, point_history, stages_of
from geoopt_gui.ground.trough.checks import plan_problems
from geoopt_gui.ground.trough.maps import (
    FAIR_CELLS_PER_RADIUS,
    Grid,
    Section,
    Trough,
    grid_over,
    profiles,
    section_lines,
    smallest_radius,
    trough_on,
    zones_on,
)
from geoopt_gui.ground.trough.readings import Readings, worse_of
from geoopt_gui.ground.trough.uncertainty import (
    BAND,
    is_uncertain,
    sampled_fields,
    sampled_readings,
)
from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.progress import Job, Progress, within


@dataclass(frozen=True)
class View:
    """How a site is looked at. With no `azimuth`, the worst one; with no `day`, once settled.

    Sections cross the panel whose id is `panel`, or else the first. The history is that of
    `point`, or else of the deepest one.
    """

    azimuth: float | None = None
    day: date | None = None
    panel: str = ""
    cell: float | None = None
    point: Position | None = None


@dataclass(frozen=True, eq=False)
class Assessment:
    """The results for a site's chosen scenario in one view. Later steps fill the optional parts.

    `final` and `on_day` are the buildings' states, and `grade_by_day` the worst that each has
    reached by then. `zones` are as `zones_on` gives them, for brick-concrete buildings.
    """

    site: Site
    view: View
    readings: Readings
    grid: Grid
    trough: Trough
    sections: dict[str, Section]
    problems: tuple[Problem, ...]
    pegs: Sequence[Floats] = ()
    damage: Damage | None = None
    lines: tuple[LineMovement, ...] = ()
    towers: TowerMovements | None = None
    zones: Floats | None = None
    stages: tuple[Stage, ...] = ()
    final: BuildingStates | None = None
    on_day: BuildingStates | None = None
    grade_by_day: Ints | None = None
    history: PointHistory | None = None

    @property
    def limits(self) -> Limits:
        return self.readings.limits

    @property
    def shown_grades(self) -> Ints | None:
        """Each building's worst grade, by the chosen day or in all."""
        return self.grade_by_day if self.view.day or not self.damage else self.damage.grade

    @property
    def section_panel(self) -> int:
        return _section_panel(self.site, self.view, self.readings)


Step = Callable[[Assessment], Job[Assessment]]


def readings_of(site: Site) -> Readings:
    return Readings(mined_panels(site), limits_with(site.limits), site.assumptions)


def deciding_parts(site: Site) -> tuple[object, ...]:
    """Sites that have these equal give the same results."""
    objects = site.buildings, site.lines, site.towers
    choices = site.limits, site.kind_limits, site.assumptions, site.scenarios, site.scenario
    return site.panels, objects, choices


def assess(
    site: Site, view: View, steps: Sequence[Step] | None = None, earlier: Assessment | None = None
) -> Job[Assessment]:
    """The map, and then all later steps or some."""
    assessment = yield from within(map_out(site, view, earlier), 0, 0.1)
    steps = LATER_STEPS if steps is None else steps
    for step, start in zip(steps, np.linspace(0.1, 1, len(steps) + 1), strict=False):
        assessment = yield from within(step(assessment), start, start + 0.9 / len(steps))
    return assessment


def map_out(site: Site, view: View, earlier: Assessment | None = None) -> Job[Assessment]:
    """What an `earlier` assessment knows of the same plan is not worked out again."""
    yield Progress(0.0, _("Working out the trough"))
    if earlier and not (
        earlier.view.cell == view.cell and deciding_parts(earlier.site) == deciding_parts(site)
    ):
        earlier = None
    readings = earlier.readings if earlier else readings_of(site)
    if view.day and not readings.period():
        view = replace(view, day=None)
    grid = grid_over(readings.sources, view.cell)
    if earlier and (earlier.view.azimuth, earlier.view.day) == (view.azimuth, view.day):
        trough = earlier.trough
    else:
        trough = yield from trough_on(grid, readings, view.azimuth, view.day)
    sections = _sections(site, view, readings)
    if earlier:
        kept = replace(earlier, site=site, view=view, sections=sections, history=None)
        if trough is earlier.trough:
            return kept
        return replace(kept, trough=trough, final=None, on_day=None, grade_by_day=None)
    problems = [*object_problems(site, readings.standing), *plan_problems(readings)]
    if grid.cell > smallest_radius(readings.sources) / FAIR_CELLS_PER_RADIUS:
        message = _(
            "Cells of {cell:g} m are coarse for this trough, so contours and areas are rough. "
            "Sections and buildings do not depend on the grid."
        )
        problems.append(Problem("coarse-grid", message.format(cell=grid.cell)))
    return Assessment(site, view, readings, grid, trough, sections, tuple(problems))


def with_damage(assessment: Assessment) -> Job[Assessment]:
    site, readings, day = assessment.site, assessment.readings, assessment.view.day
    if not site.buildings.names:
        return assessment
    damage = assessment.damage or (yield from damage_of(site, readings))
    by_day = None
    if day:
        peaks = yield from peaks_by_reading(damage.grader, readings, day)
        by_day = damage.grader.grade(peaks.max(axis=0))
    return replace(assessment, damage=damage, grade_by_day=by_day)


def with_objects(assessment: Assessment) -> Job[Assessment]:
    """The buildings' states, and the lines and towers."""
    site, readings, view = assessment.site, assessment.readings, assessment.view
    if (damage := assessment.damage) and not assessment.final:
        final = yield from state_of(damage.grader, readings, view.azimuth, None)
        assessment = replace(assessment, final=final)
        if view.day:
            state = yield from state_of(damage.grader, readings, view.azimuth, view.day)
            assessment = replace(assessment, on_day=state)
    if site.lines and not assessment.lines:
        assessment = replace(assessment, lines=(yield from line_movements(site, readings)))
    if site.towers and not assessment.towers:
        assessment = replace(assessment, towers=(yield from tower_movements(site, readings)))
    return assessment


def with_zones(assessment: Assessment) -> Job[Assessment]:
    if assessment.zones is not None:
        return assessment
    job = zones_on(assessment.grid, assessment.readings, grade_limits(assessment.limits))
    return replace(assessment, zones=(yield from job))


def with_stages(assessment: Assessment) -> Job[Assessment]:
    if assessment.stages:
        return assessment
    job = stages_of(assessment.readings, assessment.damage.grader if assessment.damage else None)
    return replace(assessment, stages=(yield from job))


def with_history(assessment: Assessment) -> Job[Assessment]:
    readings, view = assessment.readings, assessment.view
    if not readings.period():
        return assessment
    yield Progress(0.0, _("Following the stages"))
    point = view.point or deepest_point(readings)
    return replace(assessment, history=point_history(readings, point, view.azimuth))


def with_pegs(assessment: Assessment) -> Job[Assessment]:
    if not (assessment.site.stations or assessment.pegs):
        return assessment
    # It brings in much of SciPy, which a plan without stations does not need.
    from geoopt_gui.ground.imports.survey.reading import peg_positions

    return replace(assessment, pegs=(yield from peg_positions(assessment.site.stations)))


def with_chances(assessment: Assessment) -> Job[Assessment]:
    damage = assessment.damage
    if not damage or damage.chances is not None or not is_uncertain(assessment.readings):
        return assessment
    chances = yield from chances_of_grades(damage.grader, assessment.readings)
    return replace(assessment, damage=replace(damage, chances=chances))


def with_bands(assessment: Assessment) -> Job[Assessment]:
    if not is_uncertain(assessment.readings):
        return assessment
    ensembles, sections = sampled_readings(assessment.readings), {}
    for done, (key, section) in enumerate(assessment.sections.items()):
        each = []
        for ensemble in ensembles:
            yield Progress(done / len(assessment.sections), _("Carrying the uncertainty through"))
            components = sampled_fields(ensemble, section.points, assessment.view.day)
            each.append(profiles(section.points, components))
        band = {name: np.quantile(it, BAND, axis=-1) for name, it in worse_of(each).items()}
        sections[key] = replace(section, band=band)
    return replace(assessment, sections=sections)


LATER_STEPS: tuple[Step, ...] = (
    *(with_damage, with_objects, with_pegs, with_history),
    *(with_zones, with_stages, with_bands, with_chances),
)


def _section_panel(site: Site, view: View, readings: Readings) -> int:
    wanted = view.panel or site.panels[0].id
    return next((k for k, it in enumerate(readings.panels) if it.id == wanted), 0)


def _sections(site: Site, view: View, readings: Readings) -> dict[str, Section]:
    index = _section_panel(site, view, readings)
    sections = {}
    lines = section_lines(readings[0].basin, readings.sources, index, site.section)
    for key, line in lines.items():
        each = {it.title: profiles(line, it.basin.on_day(line, view.day)) for it in readings}
        sections[key] = Section(line, worse_of(each.values()), each if len(each) > 1 else {})
    return sections


@dataclass(frozen=True, eq=False)
class Outcome:
    """What one scenario does.

    `coal` is the m³ that it takes. A scenario that mines nothing has no `assessment`.
    """

    name: str
    coal: float
    assessment: Assessment | None


def compare_scenarios(site: Site) -> Job[tuple[Outcome, ...]]:
    """The plan itself comes first."""
    outcomes = []
    names = scenario_names(site)
    starts = np.linspace(0, 1, len(names) + 1).tolist()
    for (key, name), start, end in zip(names.items(), starts, starts[1:], strict=False):
        chosen = replace(site, scenario=key)
        try:
            panels = mined_panels(chosen)
        except ProblemError as error:
            if error.problem.code != "nothing-mined":
                raise
            outcomes.append(Outcome(name, 0, None))
            continue
        job = assess(chosen, View(), (with_damage, with_objects))
        assessment = yield from within(job, start, end, _("Comparing the scenarios"))
        coal = sum(coal_taken(it, frame_of(it).outline.area) for it in panels)
        outcomes.append(Outcome(name, coal, assessment))
    return tuple(outcomes)
