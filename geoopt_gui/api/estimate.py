"""The five parameters for a mine with few stations or none."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from geoopt_gui.api.tables import as_frame, dataset_of
from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.dataset.estimate.estimation import Estimation, estimate, faces_in
from geoopt_gui.dataset.estimate.stations import Stations, one_face
from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem
from geoopt_gui.progress import Job, Progress, finish
from geoopt_gui.project.project import Project
from geoopt_gui.studies.subsidence import SUBSIDENCE
from geoopt_gui.studies.thresholds import Thresholds
from geoopt_gui.tables.dataframes import table_from_frame
from geoopt_gui.tables.sheet import Table
from geoopt_gui.views.estimate import basis_notes, estimate_frame
from geoopt_gui.views.problems import warn_of


def estimate_parameters(faces: Any, stations: Any = None, level: float = 0.9) -> pd.DataFrame:
    """q, b, tanβ, s/H and θ with their intervals, in a row for each face.

    `stations` is the mine's table of cases, of any length. Each `<name>_basis` is "prior",
    "stations" or "model", and `attrs["notes"]` says the same in words.
    """
    frame = as_frame(faces)
    has_stations = stations is not None and len(as_frame(stations))
    dataset = dataset_of(stations, SUBSIDENCE.key) if has_stations else None
    estimation = finish(estimating(table_from_frame(frame), dataset, {}, level))
    warn_of(estimation.problems)
    results = estimate_frame(estimation).set_axis(frame.index)
    results.attrs["notes"] = basis_notes(estimation)
    return results


def estimating(
    table: Table,
    cases: Dataset | None,
    thresholds: Thresholds,
    level: float,
    matches: Mapping[str, str] | None = None,
) -> Job[Estimation]:
    yield Progress(0.0, _("Estimating the parameters"))
    faces, remarks = faces_in(table, matches)
    estimation = yield from estimate(faces, Stations.of(cases, thresholds), level)
    return replace(estimation, problems=(*remarks, *estimation.problems))


@dataclass(frozen=True, eq=False)
class FaceEstimate:
    """The estimate of a project's face from its `cases`, and each interval without them."""

    cases: Dataset | None
    estimation: Estimation
    prior_intervals: dict[str, tuple[float, float]]


def estimating_face(project: Project, earlier: FaceEstimate | None = None) -> Job[FaceEstimate]:
    """An `earlier` estimate from the same stations saves training on them again."""
    yield Progress(0.0, _("Estimating the parameters"))
    cases, thresholds, face = project.dataset, project.thresholds, one_face(project.face.values())
    is_other_study = cases is not None and cases.study != SUBSIDENCE.key
    stations = Stations.of(None if is_other_study else cases, thresholds)
    trial = None
    if earlier and earlier.cases is cases and earlier.estimation.stations.thresholds == thresholds:
        trial = earlier.estimation.trial
    estimation = yield from estimate(face, stations, project.level, trial)
    if is_other_study:
        message = _("The open table belongs to another study, so no station is used.")
        problems = *estimation.problems, Problem("other-study", message, "notice")
        estimation = replace(estimation, problems=problems)
    no_stations = Stations(thresholds=thresholds, apparent_q=stations.apparent_q)
    alone = (yield from estimate(face, no_stations, project.level)).parameters
    prior_intervals = {key: (it.low[0], it.high[0]) for key, it in alone.items()}
    return FaceEstimate(cases, estimation, prior_intervals)
