"""The five parameters for a mine with few stations or none."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from geoopt_gui.api.model import as_frame, dataset_of
from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.dataset.estimate.contest import hold_contest
from geoopt_gui.dataset.estimate.estimation import Estimation, estimate
from geoopt_gui.dataset.estimate.faces import faces_in
from geoopt_gui.dataset.estimate.stations import Stations
from geoopt_gui.i18n import _
from geoopt_gui.progress import Job, Progress, finish
from geoopt_gui.studies.subsidence import SUBSIDENCE
from geoopt_gui.studies.thresholds import Thresholds
from geoopt_gui.tables.reading import table_from_frame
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
    stations: Dataset | None,
    thresholds: Thresholds,
    level: float,
    matches: Mapping[str, str] | None = None,
) -> Job[Estimation]:
    yield Progress(0.0, _("Estimating the parameters"))
    faces, remarks = faces_in(table, matches)
    contest = yield from hold_contest(Stations.of(stations, thresholds))
    estimation = estimate(faces, contest, level)
    return replace(estimation, problems=(*remarks, *estimation.problems))
