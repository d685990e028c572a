"""Observation stations from Python."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from geoopt_gui.api.surveys import fitting_station, measuring_angles, with_named_choices
from geoopt_gui.api.tables import as_frame, dataset_of, table_of
from geoopt_gui.ground.imports.panels.face_positions import with_positions
from geoopt_gui.ground.imports.panels.table import read_panels
from geoopt_gui.ground.imports.survey.reading import open_station, read_station, station_of
from geoopt_gui.ground.panel import Panel
from geoopt_gui.ground.surveys.choices import Criteria, SurveyLine
from geoopt_gui.ground.surveys.station import Station
from geoopt_gui.ground.surveys.unknowns import as_bounds
from geoopt_gui.problems import Problem
from geoopt_gui.progress import finish
from geoopt_gui.project.project import Project
from geoopt_gui.studies.subsidence import SUBSIDENCE
from geoopt_gui.tables.formats.frames import FrameSheet
from geoopt_gui.views.problems import warn_of
from geoopt_gui.views.station.angles import angles_listing, angles_note, slide_problems
from geoopt_gui.views.station.findings import station_problems
from geoopt_gui.views.station.tables import (
    estimates_frame,
    pegs_listing,
    points_listing,
    survey_frame,
)


@dataclass(frozen=True, eq=False)
class SurveyFit:
    """The result of a back-analysis.

    `parameters` has a row for each unknown, `points` has measured beside fitted, and `pegs` has
    what each peg will come to. `sum_of_squares` (mm²) and `rms` (mm) leave out the blunders.
    """

    parameters: pd.DataFrame
    points: pd.DataFrame
    sum_of_squares: float
    rms: float
    pegs: pd.DataFrame


def read_survey(
    path: str | Path, sheets: str | int | Sequence[str | int] | None = None
) -> pd.DataFrame:
    """A station's workbook, with a row for each peg on each date.

    `sheets` are names or positions from 0. What was understood comes as `ProblemWarning`s.
    """
    station = finish(open_station(path, [sheets] if isinstance(sheets, str | int) else sheets))
    reading = finish(read_station(station))
    warn_of(reading.problems)
    return survey_frame(reading.survey)


def back_analyse(
    panels: Any,
    survey: Any,
    bounds: Mapping[str, Any] | None = None,
    *,
    advance: Any = None,
    stations: Any = None,
    overburden: str = "",
    drop: Sequence[str] = (),
    restore: Sequence[str] = (),
    day_zero: Any = None,
    settled: bool = False,
    **line: float,
) -> SurveyFit:
    """Fit one set of parameters to a survey, over all its dates if the panels are dated too.

    Each of `bounds` is (low, high), or one number to fix that parameter. `advance` is a table of
    face positions. The mine's `stations` and its `overburden` give the estimate that holds what
    the survey leaves open. `settled` vouches that the ground had stopped, where the surveys cannot
    show it. `line` places a survey that has no coordinates.
    """
    plan, problems = _panels(panels, advance)
    station = _station(survey, line, bounds=as_bounds(bounds or {}), has_settled=settled)
    station = finish(with_named_choices(station, drop, restore, day_zero, overburden))
    cases = None if stations is None else dataset_of(stations, SUBSIDENCE.key)
    results = finish(fitting_station(station, plan, Project(dataset=cases)))
    warn_of([*problems, *station_problems(results)])
    analysis = results.analysis
    assert analysis
    return SurveyFit(
        estimates_frame(analysis),
        points_listing(analysis).frame(),
        analysis.sum_of_squares,
        analysis.rms,
        pegs_listing(results).frame(),
    )


def movement_angles(
    panels: Any,
    survey: Any,
    criteria: Mapping[str, float] | None = None,
    *,
    advance: Any = None,
    drop: Sequence[str] = (),
    day_zero: Any = None,
    **line: float,
) -> pd.DataFrame:
    """The measured angles in degrees, the largest speed and the duration, by line and side.

    What cannot be told is NaN, and `note` says why. `criteria` replace the critical values.
    """
    plan, problems = _panels(panels, advance)
    station = replace(_station(survey, line), criteria=Criteria.checked(**criteria or {}))
    station = finish(with_named_choices(station, drop, day_zero=day_zero))
    results = finish(measuring_angles(station, plan, Project()))
    placing = [it for it in station_problems(results) if it.code == "line-assumed"]
    warn_of([*problems, *slide_problems(results), *results.reading.problems, *placing])
    angles = angles_listing(results).frame()
    angles.attrs["notes"] = [angles_note()]
    return angles


def _panels(panels: Any, advance: Any) -> tuple[Sequence[Panel], list[Problem]]:
    plan, problems = read_panels(table_of(panels), need_parameters=False)
    if advance is None or as_frame(advance).empty:
        return plan, problems
    plan, remarks = with_positions(plan, table_of(advance))
    return plan, [*problems, *remarks]


def _station(survey: Any, line: Mapping[str, float], **choices: Any) -> Station:
    if isinstance(survey, str | Path):
        station = finish(open_station(survey))
    else:
        frame = as_frame(survey)
        units = {key: f"{key} ({unit})" for key, unit in frame.attrs.get("units", {}).items()}
        station = station_of("", [FrameSheet.of(frame.rename(columns=units))])
    return station.with_choices(placements={"": SurveyLine.checked(**line)}, **choices)
