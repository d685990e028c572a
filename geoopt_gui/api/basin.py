"""Ground movement from Python, and the jobs on a site that every front end shares."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from geoopt_gui.api.tables import as_frame, table_of
from geoopt_gui.arrays import Floats
from geoopt_gui.ground.assumptions import Assumptions
from geoopt_gui.ground.azimuths import checked_azimuth
from geoopt_gui.ground.imports.matched import EAST, NAME, NORTH, MatchedTable
from geoopt_gui.ground.imports.panels.table import read_panels
from geoopt_gui.ground.limits import MOST_LINE_VERTICES, MOST_POINTS, refuse_over, shipped_limits
from geoopt_gui.ground.objects.lines import USUAL_STEP, route_of
from geoopt_gui.ground.objects.misplaced import FAULTS, far_placement
from geoopt_gui.ground.panel import FARTHEST
from geoopt_gui.ground.protected import Line
from geoopt_gui.ground.scenarios.changes import fingerprint
from geoopt_gui.ground.scenarios.goal import ProtectionGoal
from geoopt_gui.ground.scenarios.search import search
from geoopt_gui.ground.site import Scenario, Site
from geoopt_gui.ground.trough import fields
from geoopt_gui.ground.trough.checks import plan_problems
from geoopt_gui.ground.trough.readings import Readings
from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem
from geoopt_gui.progress import Job
from geoopt_gui.tables.dataframes import table_from_frame
from geoopt_gui.views.ground.scenarios import solution_text
from geoopt_gui.views.problems import warn_of

_POINTS_AT_A_TIME = 50_000


def ground_movement(
    panels: Any, points: Any, azimuth: float | None = None, **assumptions: str
) -> pd.DataFrame:
    """The settled movement at each point, along an azimuth or else in the worst direction.

    Both tables are DataFrames, or anything that makes one. The columns are in
    docs/ground-movement.md. Where the plan allows several readings, each value is the worse of
    them, unless `pillars` or `offsets` settles it. What needs a second look comes as a
    `ProblemWarning`.
    """
    azimuth = checked_azimuth(azimuth)
    readings, problems = _readings(panels, assumptions)
    points = as_frame(points)
    refuse_over(len(points), MOST_POINTS, _("points"))
    positions, remarks = _positions(points, readings)
    warn_of([*problems, *remarks])
    values = np.empty((len(fields.ALL_QUANTITIES), len(positions)))
    for start in range(0, len(positions), _POINTS_AT_A_TIME):
        part = slice(start, start + _POINTS_AT_A_TIME)
        values[:, part] = list(readings.final(positions[part], azimuth).values())
    return pd.DataFrame(values.T, points.index, list(fields.ALL_QUANTITIES), copy=False)


def along_line(
    panels: Any, line: Any, step: float = USUAL_STEP, **assumptions: str
) -> pd.DataFrame:
    """The settled movement every `step` metres along a line, and at its end.

    `line` has the north and east of its vertices. Across is along + 90°, to the right.
    """
    readings, problems = _readings(panels, assumptions)
    line = as_frame(line)
    refuse_over(len(line), MOST_LINE_VERTICES, _("vertices"))
    vertices, remarks = _positions(line, readings)
    warn_of([*problems, *remarks])
    route = route_of(Line("1", tuple(map(tuple, vertices.tolist()))), step)
    east, north = route.points.T
    places = {"chainage": route.chainage, "north": north, "east": east}
    return pd.DataFrame(places | route.settled(readings))


def find_scenario(
    site: Site, goal: ProtectionGoal, objects: Sequence[str], panels: Sequence[str] = ()
) -> Job[Scenario]:
    """The scenario that protects the named objects, with a note that says how."""
    solution = yield from search(site, goal, objects, panels)
    note = solution_text(site, goal, objects, solution)
    return replace(solution.scenario, note=note, found_for=fingerprint(site))


def _readings(panels: Any, assumptions: dict[str, str]) -> tuple[Readings, list[Problem]]:
    plan, problems = read_panels(table_of(panels), need_parameters=True)
    readings = Readings(plan, shipped_limits(), Assumptions.checked(**assumptions))
    return readings, [*problems, *plan_problems(readings)]


def _positions(points: pd.DataFrame, readings: Readings) -> tuple[Floats, list[Problem]]:
    """Plain numbers under the usual names need no reading, which matters for a large grid."""
    plain, problems = points.select_dtypes("number"), []
    positions = np.full((1, 2), np.nan)
    if plain.columns.is_unique and {"east", "north"} <= set(plain.columns):
        positions = plain[["east", "north"]].to_numpy(float, na_value=np.nan)
    if not (abs(positions) <= FARTHEST).all():
        matched = MatchedTable(table_from_frame(points), (NAME, NORTH, EAST))
        positions, problems = matched.positions(), matched.problems()
    placement = far_placement(readings.standing, positions)
    if len(wrong := np.flatnonzero(placement.is_wrong)):
        message = _("{fault}, at point {number}. Points like that: {count:,}.")
        fault = _(FAULTS[placement.faults[wrong[0]]])
        text = message.format(fault=fault, number=wrong[0] + 1, count=len(wrong))
        problems.append(Problem("misplaced", text))
    return positions, problems
