"""Back-analysis from Python."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from geoopt_gui.api.plans import as_frame
from geoopt_gui.export.ground.fit import estimates_frame, points_listing
from geoopt_gui.ground.imports.panels import read_panels
from geoopt_gui.ground.imports.survey import read_survey
from geoopt_gui.ground.site import Site, SurveyLine
from geoopt_gui.ground.surveys import back_analysis
from geoopt_gui.ground.surveys.unknowns import as_bounds
from geoopt_gui.progress import finish
from geoopt_gui.tables.reading import table_from_frame
from geoopt_gui.views.problems import warn_of


@dataclass(frozen=True, eq=False)
class SurveyFit:
    """`parameters` has a row for each unknown, and `points` has measured beside fitted.

    `sum_of_squares` (mm²) and `rms` (mm) leave out the blunders that `points` marks.
    """

    parameters: pd.DataFrame
    points: pd.DataFrame
    sum_of_squares: float
    rms: float


def back_analyse(
    panels: Any, survey: Any, bounds: Mapping[str, Any] | None = None, **line: float
) -> SurveyFit:
    """Fit one set of parameters to a survey of settled ground.

    Each of `bounds` is (low, high), or one number to fix that parameter. `line` places a survey
    that is given by distance: `line_north`, `line_east` and `line_azimuth`.
    """
    plan, problems = read_panels(table_from_frame(as_frame(panels)), need_parameters=False)
    measured, remarks = read_survey(table_from_frame(as_frame(survey)))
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
