"""Ground movement and back-analysis from Python."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Floats
from geoopt_gui.export.ground.fit import estimates_frame, points_listing
from geoopt_gui.ground.imports.buildings import COLUMNS
from geoopt_gui.ground.imports.matched import Matched
from geoopt_gui.ground.imports.panels import read_panels
from geoopt_gui.ground.imports.survey import read_survey
from geoopt_gui.ground.limits import MOST_POINTS, refuse_over, shipped_limits
from geoopt_gui.ground.panel import FARTHEST
from geoopt_gui.ground.site import Site, SurveyLine
from geoopt_gui.ground.surveys import back_analysis
from geoopt_gui.ground.surveys.unknowns import as_bounds
from geoopt_gui.ground.trough import fields
from geoopt_gui.ground.trough.basin import Basin
from geoopt_gui.ground.trough.checks import plan_problems
from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem
from geoopt_gui.progress import finish
from geoopt_gui.tables.reading import table_from_frame
from geoopt_gui.views.problems import warn_of

_POINTS_AT_A_TIME = 50_000


@dataclass(frozen=True, eq=False)
class SurveyFit:
    """`parameters` has a row for each unknown, and `points` has measured beside fitted.

    `sum_of_squares` (mm²) and `rms` (mm) leave out the blunders that `points` marks.
    """

    parameters: pd.DataFrame
    points: pd.DataFrame
    sum_of_squares: float
    rms: float


def ground_movement(panels: Any, points: Any, azimuth: float | None = None) -> pd.DataFrame:
    """The settled movement at each point, along an azimuth or else in the worst direction.

    Both tables are DataFrames, or anything that makes one. The columns are in
    docs/ground-movement.md. What needs a second look comes as a `ProblemWarning`.
    """
    azimuth = fields.checked_azimuth(azimuth)
    plan, problems = read_panels(table_from_frame(pd.DataFrame(panels)), need_parameters=True)
    basin, points = Basin.of(plan), pd.DataFrame(points)
    positions, remarks = _positions(points)
    warn_of([*problems, *plan_problems(basin, shipped_limits()), *remarks])
    values = np.empty((len(fields.ALL_QUANTITIES), len(positions)))
    for start in range(0, len(positions), _POINTS_AT_A_TIME):
        part = slice(start, start + _POINTS_AT_A_TIME)
        values[:, part] = list(
            fields.all_quantities(basin.final(positions[part]), azimuth).values()
        )
    return pd.DataFrame(values.T, points.index, list(fields.ALL_QUANTITIES), copy=False)


def back_analyse(
    panels: Any, survey: Any, bounds: Mapping[str, Any] | None = None, **line: float
) -> SurveyFit:
    """Fit one set of parameters to a survey of settled ground.

    Each of `bounds` is (low, high), or one number to fix that parameter. `line` places a survey
    that is given by distance: `line_north`, `line_east` and `line_azimuth`.
    """
    plan, problems = read_panels(table_from_frame(pd.DataFrame(panels)), need_parameters=False)
    measured, remarks = read_survey(table_from_frame(pd.DataFrame(survey)))
    site = Site(
        plan, survey=measured, line=SurveyLine.checked(**line), bounds=as_bounds(bounds or {})
    )
    analysis = finish(back_analysis.back_analyse(site))
    warn_of([*problems, *remarks, *analysis.problems])
    return SurveyFit(
        estimates_frame(analysis),
        points_listing(analysis).frame(),
        analysis.sum_of_squares,
        analysis.rms,
    )


def _positions(points: pd.DataFrame) -> tuple[Floats, list[Problem]]:
    """Plain numbers under the usual names need no reading, which matters for a large grid."""
    refuse_over(len(points), MOST_POINTS, _("points"))
    plain = points.select_dtypes("number")
    if plain.columns.is_unique and {"east", "north"} <= set(plain.columns):
        positions = plain[["east", "north"]].to_numpy(float, na_value=np.nan)
        if (abs(positions) <= FARTHEST).all():
            return positions, []
    matched = Matched(table_from_frame(points), COLUMNS)
    return matched.positions(), matched.problems()
